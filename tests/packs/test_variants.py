"""Exercise variants, whose parameters are drawn from a seed or a per-student secret."""

import re
from pathlib import Path

import pytest
from support.helpers import get_codes, index_by_id, read_csv_rows

import grader
from grader.kinds import Number
from grader.model.errors import SpecError
from grader.packs.question_set import get_built_in_questions
from grader.packs.variants import create_seeded_variant, draw_exercise
from grader.reports.exercises import format_expected_answer
from grader.spec import Exercise, Mistake

VARIED_IDS = [
    id for id in get_built_in_questions().ids if get_built_in_questions().has_variants(id)
]
ASSIGN_ARGUMENTS = ("assign", "4.6", "4.7", "--variants", "--roster", "roster.csv")


def get_solution_sheet(run_cli, *options):
    lines = run_cli("solution", "4.6", "4.7", *options).stdout.splitlines()
    return "\n".join(line for line in lines if re.match(r"4\.\w+:", line)) + "\n"


@pytest.fixture
def solution_sheets(run_cli):
    """Create an assignment with variants, and return each student's solution sheet."""
    Path("roster.csv").write_text("id\ns01\ns02\ns03\n")
    assert run_cli(*ASSIGN_ARGUMENTS).exit_code == 0
    options = ("--assignment", "assignment.toml", "--student")
    Path("assignment.secret").write_text("0123456789abcdef")
    return {
        student: get_solution_sheet(run_cli, *options, student) for student in ("s01", "s02", "s03")
    }


def grade_by_student(source):
    return {r.student: r for r in grader.grade(source, "out", assignment="assignment.toml")}


@pytest.mark.parametrize("id", VARIED_IDS)
def test_text_depends_only_on_the_seed_and_has_short_numbers(id):
    def render_exercise(seed):
        exercise = (
            get_built_in_questions().with_variant(create_seeded_variant(seed)).get_exercise(id)
        )
        return " ".join([exercise.setting, *(field.prompt for field in exercise.fields)])

    texts = [render_exercise(str(seed)) for seed in range(30)]
    assert len(set(texts)) > 10
    assert render_exercise("7") == texts[7]
    assert not re.search(r"\d\.\d{3}|\de-\d", " ".join(texts))


def test_seed_draws_the_same_numbers_in_every_release():
    selection = (
        get_built_in_questions()
        .with_variant(create_seeded_variant("7"))
        .select(["4.4a", "4.6b", "4.7", "4.8.error", "4.9a"])
    )
    assert [format_expected_answer(field) for fields in selection.values() for field in fields] == [
        "0.32",
        "34",
        "0.281094",
        "0.44",
        "0.2",
    ]


def test_draw_rejects_a_mistake_that_would_be_graded_correct():
    def build_exercise(wrong=0.9):
        return Exercise("q", "", "", [Number("q", "", 0.25, "", 1, [Mistake("slip", wrong, "")])])

    for seed in "abcdefgh":
        exercise = draw_exercise(
            lambda random: {"wrong": random.choice([0.254, 0.5])}, build_exercise, seed
        )
        assert exercise.fields[0].mistakes[0].value == 0.5
    with pytest.raises(SpecError, match="slip would be marked right"):
        draw_exercise(lambda random: {"wrong": 0.254}, build_exercise, "a")


@pytest.mark.parametrize("name", ["answers.txt", "answers.py"])
def test_practice_starter_records_its_seed(run_cli, name):
    run_cli("new", "4.7", "--seed", "7", "--out", name)
    answer = get_solution_sheet(run_cli, "--seed", "7").split()[-1]
    text = Path(name).read_text().replace("4.7: ", f"4.7: {answer}").replace("None", answer)
    Path(name).write_text(text)
    assert grader.check(name).score == 1


def test_class_grading_ignores_the_seed_declared_on_a_sheet(run_cli, write_class):
    source = write_class(
        {"s01.txt": "variant: seed 7\n4.5d: false\n" + get_solution_sheet(run_cli, "--seed", "7")}
    )
    (result,) = grader.grade(source)
    assert (result.score, result.pending, get_codes(result)) == (0.5, 3, ["other_variant"])
    assert grader.grade(source, seed=7)[0].score == 3.5


def test_each_student_is_graded_on_their_variant(run_cli, write_class, solution_sheets):
    files = {
        "s01.txt": solution_sheets["s01"],
        "s02.txt": solution_sheets["s01"],
        "s03.txt": get_solution_sheet(run_cli),
    }
    results = grade_by_student(write_class(files))
    assert [result.score for result in results.values()] == [3, 0, 0]
    assert "4.7 is right for the numbers of s01." in read_csv_rows("out/grades.csv")[1]["notes"]
    assert {flag.code for flag in results["s03"].flags} == {"right_for_book"}
    assert all("s01" not in path.read_text() for path in Path("out/feedback").glob("s02.*"))


def test_other_student_handout_or_unknown_student_is_pending(write_class, solution_sheets):
    files = {
        "s02.txt": "variant: personal s01\n" + solution_sheets["s01"],
        "hw.txt": solution_sheets["s03"],
    }
    assert [(r.score, r.pending) for r in grade_by_student(write_class(files)).values()] == [
        (0, 3),
        (0, 3),
    ]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("4.4d: B", "correct"),
        ("4.4d: A", "wrong"),
        ("4.13b: Lag2", "correct"),
        ("edition: 1\n4.10b: Lag2", "correct"),
        ("4.13d.accuracy: 0.625", "review"),
        ("4.8.method: KNN", "review"),  # may follow from the variant's 4.8.error
    ],
)
def test_only_variant_dependent_answers_need_review(check_text, line, status):
    answers = check_text(f"variant: personal s01\n{line}").answers
    assert [answer.status for answer in answers if answer.written] == [status]


def test_handouts_contain_no_key_and_no_secret(run_cli, solution_sheets):
    assert run_cli("handout", "assignment.toml").exit_code == 0
    handout = Path("handouts/s01.txt").read_text()
    assert handout != Path("handouts/s02.txt").read_text().replace("s02", "s01")
    assert not re.search(r"[0-9a-f]{16}", handout + Path("assignment.toml").read_text())
    assert solution_sheets["s01"].split()[-1][:5] not in handout
    Path("s01.txt").write_text(handout.replace("4.7: ", "4.7: 0.752"))
    answer = index_by_id(grader.check("s01.txt"))["4.7"]
    assert (answer.status, answer.read_as) == ("review", "0.752")


def test_missing_secret_is_a_usage_error(run_cli, write_class, solution_sheets):
    run_cli("handout", "assignment.toml")
    Path("assignment.secret").unlink()
    with pytest.raises(grader.UsageError, match="secret"):
        grade_by_student(write_class({"s01.txt": solution_sheets["s01"]}))
    assert run_cli("handout", "assignment.toml").exit_code == 2


def test_variant_is_selected_by_any_roster_identifier(run_cli):
    Path("class.csv").write_text("id,name,email\ns01,Student One,one@example.edu\ns02,Two,")
    run_cli("assign", "4.7", "--variants", "--roster", "class.csv")
    arguments = ["solution", "4.7", "--assignment", "assignment.toml", "--student"]
    expected, *by_alias, other_student = (
        run_cli(*arguments, n).stdout for n in ["s01", "student one", "S01", "s02"]
    )
    assert by_alias == [expected, expected] != [other_student, other_student]
    assert "no student 's1'" in run_cli(*arguments, "s1").stderr
