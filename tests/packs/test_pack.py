"""Loading, validating and using an instructor's exercise pack."""

import json
from pathlib import Path

import pytest
from support.helpers import get_codes, index_by_id

import grader

SPEC_PATH = Path("mine/exercises/ex_spread.py")
SHEET = "spread.variance: 18.5\nspread.se: 2.15\n4.7: 0.752"


@pytest.fixture(autouse=True)
def scaffold_pack(run_cli):
    assert run_cli("scaffold", "mine").exit_code == 0


def edit_spec(old, new):
    assert old in SPEC_PATH.read_text()
    SPEC_PATH.write_text(SPEC_PATH.read_text().replace(old, new))


def test_scaffold_passes_verify_and_is_never_overwritten(run_cli):
    assert run_cli("verify", "mine").exit_code == 0
    assert run_cli("scaffold", "mine").exit_code == 2


def test_pack_is_used_with_or_without_the_built_in_pack(run_cli, check_text):
    result = check_text(SHEET, packs=["mine"])
    assert [get_codes(a) for a in result.answers] == [[], ["divided_by_n"], ["follow_through"]]
    assert get_codes(check_text(SHEET, packs=["mine"], alone=True)) == ["unknown_id"]
    exercises = json.loads(run_cli("list", "--pack", "mine", "--alone", "--json").stdout)[
        "exercises"
    ]
    assert [exercise["id"] for exercise in exercises] == ["spread"]


@pytest.mark.parametrize("id", ["q1", "hw2", "5.2", "4.7"])
def test_exercise_id_formats(run_cli, check_text, id):
    edit_spec('"spread', f'"{id}')
    SPEC_PATH.rename(SPEC_PATH.with_name(f"ex_{id.replace('.', '_')}.py"))
    assert check_text(f"{id}.variance: 24.7", packs=["mine"]).score == 1


def test_pack_among_the_submissions_is_never_loaded(run_cli, write_class):
    spec = f"open({str(Path('loaded').resolve())!r}, 'w')"
    grader.grade(
        write_class({"s1/exercises/ex_4_7.py": spec, "s1/reference/a.py": "", "s2.txt": SHEET})
    )
    assert not Path("loaded").exists()


def test_student_code_cannot_read_a_pack(check_text):
    script = f"answers = {{'spread.variance': open({str(SPEC_PATH.resolve())!r}).read() and 24.7}}"
    assert check_text(script, "s1.py", packs=["mine"]).answers[0].status == "failed"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"spread.se"', '"other.se"', "field other.se: its id"),
        ("follows=", "points=-1, follows=", "field spread.se: points"),
        ('["spread.variance"]', '["spread.later"]', "field spread.se: it can only follow"),
        ("            spread,\n", '            "many",\n', "field spread.variance: its answer"),
        ("mistakes=[", "mistakes=[3, ", "field spread.variance: each of its mistakes"),
        ("mistakes=[", 'mistakes=[Mistake("divided_by_n", 1, ""), ', "share a code"),
        ("len(values)", "length(values)", "line 12: NameError"),
        ("def exercise", "def exercize", "no attribute 'exercise'"),
        ("return Exercise", "return Exercise(", "never closed"),
        ('Exercise("spread"', 'Exercise(""', "its id"),
    ],
)
def test_invalid_spec_fails_on_load_with_its_file_and_field(run_cli, old, new, message):
    edit_spec(old, new)
    result = run_cli("check", __file__, "--pack", "mine")
    assert result.exit_code == 2
    assert "ex_spread.py" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("spread * (n - 1) / n", "spread", "divided_by_n is marked correct"),
        ("random.sample(range(1, 30), 4)", "[1]", "ZeroDivisionError"),
        ('"spread.se"', '"spread.s e!"', "spread.s e!"),
    ],
)
def test_verify_reports_faults_that_loading_cannot(run_cli, old, new, message):
    edit_spec(old, new)
    result = run_cli("verify", "mine")
    assert result.exit_code == 1
    assert message in " ".join(result.stdout.split())


@pytest.mark.parametrize("suffix", ["txt", "ipynb"])
@pytest.mark.parametrize("command", ["check", "submit"])
def test_missing_pack_is_reported_as_an_instructor_exercise(run_cli, command, suffix):
    run_cli("assign", "spread", "4.7", "--pack", "mine")
    run_cli("handout", "assignment.toml", "--as", suffix)
    file = Path(f"handouts/assignment.{suffix}")
    file.write_text(file.read_text("utf-8").replace("variance: ", "variance: 1"), "utf-8")
    output = run_cli(command, file).stdout
    assert "instructor wrote spread" in output
    assert "not an id" not in output
    assert "4.7" in output
    output = run_cli(command, file, "--assignment", "assignment.toml").stdout
    assert "instructor wrote" not in output


def test_replaced_exercise_is_not_checked_against_the_built_in_key(check_text):
    result = check_text("// Your instructor wrote: 4.7\n4.7: 0.5\n4.6a: 0.378\n4.6z: 1")
    assert (list(index_by_id(result)), get_codes(result)) == (
        ["4.6a", "4.6b"],
        ["unknown_id", "needs_pack"],
    )
    Path("hw.toml").write_text("exercises = [4.7]")
    assert check_text("// Your instructor wrote: 4.7", assignment="hw.toml").max_score == 1
