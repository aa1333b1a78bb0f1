"""Every built-in spec, graded from files like those that students submit."""

import re

import pytest
from support.helpers import get_codes, index_by_id
from support.lab_notebook import skip_without_caravan

from grader.kinds import Number
from grader.packs.question_set import get_built_in_questions
from grader.sandbox.messages import Outcome
from grader.spec import Code, Drawing, get_alternatives
from grader.tasks.verify import verify_pack

QUESTIONS = get_built_in_questions()
FIELDS = [field for fields in QUESTIONS.select(QUESTIONS.ids).values() for field in fields]
NUMBER_FIELDS = {f.id: f for f in FIELDS if isinstance(f, Number) and f.mistakes}
NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?(?: ?/ ?\d+)?%?")


@pytest.fixture(scope="module")
def verification():
    return verify_pack(None, [], variants=3)


@pytest.mark.slow
@pytest.mark.parametrize("id", QUESTIONS.ids)
def test_the_reference_gets_all_a_blank_none_and_each_mistake_its_code(verification, id):
    passed, findings = verification
    if id not in passed:
        pytest.skip("its data set is not installed")
    assert passed[id], findings


def find_revealed_answers(field, hint):
    """Return the numbers in `hint` that would be accepted as the answer, with either sign."""
    expected = get_alternatives(field.answer)
    return [
        number
        for number in NUMBER.findall(hint)
        if any(field.matches(field.read(sign + number), expected) for sign in ("", "-"))
    ]


@pytest.mark.parametrize("id", skip_without_caravan(NUMBER_FIELDS))
def test_hints_do_not_reveal_the_answer(id):
    field = NUMBER_FIELDS[id]
    assert [m.hint for m in field.mistakes if find_revealed_answers(field, m.hint)] == []


@pytest.mark.parametrize(
    ("id", "number"),
    [
        ("4.6a", "0.38"),
        ("4.6a", "0.378"),
        ("4.6a", "37.75%"),
        ("4.4a", "10%"),
        ("4.15c.first", "1,000"),
        ("4.13d.accuracy", "65/104"),
        ("lab.default.balance.intercept", "10.65"),
    ],
)
def test_a_revealed_answer_is_detected(id, number):
    assert find_revealed_answers(NUMBER_FIELDS[id], f"Expect {number}, not 7.") == [number]


def test_a_hint_from_a_value_alone_does_not_say_what_the_student_did(grade_answer):
    hints = {mistake.hint for field in FIELDS for mistake in field.mistakes}
    assert not [hint for hint in hints if re.search(r"\bYou |(among|from) your|comes from", hint)]
    assert "Does yours?" in grade_answer("4.13g.accuracy", "50/50").findings[0].message


@pytest.mark.parametrize(
    ("earlier", "id", "text"),
    [
        ("4.4a: 5%", "4.4b", "0.0025"),
        ("4.4a: .09", "4.4c", "2.656e-105"),
        ("4.6a: 4.74%", "4.6b", "100 hours"),
        ("4.8.error: 18", "4.8.method", "KNN"),
        ("4.13d.table: [[31, 12], [44, 17]]", "4.13d.accuracy", "0.46"),
        ("4.13f.accuracy: 0.7", "4.13i", "QDA"),
        ("roc.b.table: A=2, B=1, C=2, D=3", "roc.b.error0", "0.5"),
        ("roc.c.curve: (0.25, 0.75)", "roc.c.auc", "0.75"),
    ],
)
def test_a_slip_is_charged_once(check_text, earlier, id, text):
    result = check_text(f"{id}: {text}\n{earlier}")
    assert get_codes(index_by_id(result)[id]) == ["follow_through"]
    assert result.score == index_by_id(result)[id].max_points
    assert check_text(f"{id}: {text}").score == 0


def test_building_on_an_accepted_rounding_costs_nothing(check_text):
    assert check_text("4.4a: 0.098\n4.4b: 0.0096").score == 2


@pytest.mark.parametrize(
    "sheet",
    [
        "4.4a: 0\n4.4b: 0\n4.4c: 0",
        "4.4a: 100%\n4.4b: 100%\n4.4c: 100%",
        "4.4a: 10% or 5%\n4.4b: 0.0025",
        "4.6a: 0.0474\n4.6a: 0.5\n4.6b: 120",
        "4.6a: -0.5\n4.6b: 120",
        "4.6a: 0.0474\n4.6b: 120",
        "4.8.error: 40%\n4.8.method: KNN",
        "4.13d.table: [[0, 0], [0, 0]]\n4.13d.accuracy: 0",
        "4.13d.table: [[1, 0], [0, 1]]\n4.13d.accuracy: 1",
    ],
)
def test_what_does_not_follow_earns_nothing(check_text, sheet):
    result = check_text(sheet)
    assert (result.score, result.pending) == (0, 0)


POWERS = {field.id: field for field in QUESTIONS.get_exercise("4.15").fields}
SQUARES = [(x, x**2) for x in range(1, 11)]


def create_drawing(*series, titled=True, png=b""):
    return Drawing(list(series), titled, True, True, png)


def plot_cubes(xs, a):
    return Outcome(drawing=create_drawing([(x, x**3) for x in xs]))


@pytest.mark.parametrize(
    ("id", "behavior", "credit", "codes"),
    [
        ("4.15b", lambda x, a: Outcome(x**a), 0.5, ["returned_not_printed"]),
        ("4.15b", lambda x, a: Outcome(printed=str(x * a)), 0, ["product_for_power"]),
        ("4.15b", lambda x, a: Outcome(printed=str(x**a * 1.00001)), 0, ["wrong_result"]),
        ("4.15d", lambda x, a: Outcome(x**a * 1.00001), 0, ["wrong_result"]),
        ("4.15d", lambda x, a: Outcome(x**a * (1 + 1e-15)), 1, []),
        ("4.15d", lambda x, a: Outcome(x**8), 0, ["wrong_result"]),
        ("4.15f", plot_cubes, 0, ["wrong_points"]),
    ],
)
def test_a_function_must_be_correct_in_every_call(id, behavior, credit, codes):
    score = POWERS[id].score_code(Code("f", lambda calls: [behavior(*c.arguments) for c in calls]))
    assert (score.credit, get_codes(score)) == (credit, codes)


@pytest.mark.parametrize(
    ("id", "figure", "status", "codes"),
    [
        ("4.15e", create_drawing(SQUARES[::-1]), "correct", []),
        ("4.15e", create_drawing([(x, x) for x in range(1, 11)], SQUARES), "correct", []),
        ("4.15e", create_drawing(SQUARES, titled=False), "partial", ["labels_missing"]),
        ("4.15e", create_drawing([*SQUARES[:9], (10, 99)]), "wrong", ["wrong_points"]),
        ("4.15e", create_drawing(SQUARES[:5], png=b"a picture"), "review", ["wrong_points"]),
        ("4.15e", create_drawing(SQUARES[:9], png=b"a picture"), "wrong", ["stops_at_nine"]),
        ("4.15e", create_drawing(), "review", ["nothing_drawn"]),
        ("4.15f", create_drawing(SQUARES), "wrong", ["not_a_function"]),
    ],
)
def test_a_figure_must_hold_every_point(id, figure, status, codes):
    verdict = POWERS[id].score_drawing(figure).to_verdict(id, POWERS[id].max_points)
    assert (verdict.status, get_codes(verdict)) == (status, codes)
