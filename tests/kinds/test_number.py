"""Numeric answers that are not fully correct, and their findings."""

import pytest
from support.helpers import flatten_answers, get_codes

WRONG = {
    "4.4a": ["100%", "0.1%", "10 cm"],
    "4.4c": ["0", "0%", "≈ 0", "almost 0", "1e-99", "1e-101", "1e-100%", "10^100", "0.1^10 ≈ 0"],
    "4.6a": [
        "0.379",
        "0.380",
        "0.39",
        "-0.378",
        "−0.378",
        "negative 0.378",
        "0.378%",
        "3.78",
        "0.378 hours",
        "1 - 0.378",
        "log(0.378)",
        "0.378 or 0.622",
        "0.622 or 0.378",
        "0.622 or about 0.378",
        "0.622 or p = 0.378",
        "0.378, 0.622",
        "0.378 0.622",
        "0.378 (or 0.622)",
        "0.378 (0.622)",
        "[0.622, 0.378]",
        "0.378 = 0.622",
        "0.378 / 0.622",
        "0.3-0.378",
        "0.622, not 0.378",
        "~~0.378~~ 0.622",
        "## [1] 0.378 0.622",
    ],
    "4.6b": [
        "minutes = 50",
        "50 (minutes)",
        "50%",
        "50 minutes",
        "50 days",
        "5 0",
        "-50",
        "49",
        "50.4",
        "50 hours or 120 hours",
        "120 hours for a 50% chance",
    ],
    "4.7": ["0.750", "0.753", "0.76", "0.8"],
    "4.8.error": [
        "0.36%",
        "18%-36%",
    ],
    "4.9b": ["19", "21:4", "1:5", "0.2"],
    "4.13d.accuracy": [
        "62.5% wrong",
        "error rate = 62.5%",
        "62.5% error",
        "0.625 (test error)",
        "62.5% were misclassified",
        "0.6",
        "65",
        "0.624",
    ],
    "4.13g.accuracy": ["48/104", "55/104"],
}
REVIEW = {
    "4.6a": [
        "0.378 is wrong",
        "0.378 is not the answer",
        "log odds = 0.378",
        "0.378 so 0.622",
        "0.378\n0.622",
        "first try 0.378, final answer 0.622",
        "0.378? no, 0.622",
        "0.378 or one half",
        "__import__('os').system('echo 0.378')",
    ],
    "4.6b": [
        "50 apples",
        "0.05x = 50",
        "50 = 0.05x - 2.5",
    ],
    "4.7": ["0.752 or 0.8", "0.752 chance of no dividend"],
    "4.8.error": [
        "training 36%, test 0%",
        "36% on the training set",
        "36% accuracy",
        "36% for logistic regression",
        "training error 36%",
    ],
    "4.9b": ["odds against = 0.19"],
    "4.13d.accuracy": ["sensitivity 0.625"],
}
UNREADABLE = {
    "4.4a": ["less than 10%"],
    "4.6a": [
        "from 0.3 to 0.378",
        "0.378 or more",
        "not 0.378",
        "It isn't 0.378",
        "anything but 0.378",
        "p ≠ 0.378",
        "p != 0.378",
        r"p \neq 0.378",
        "p < 0.378",
        ">0.378",
        "P(not A) = 0.378",
        "less than 0.378",
        "at most 0.378",
        "1 minus 0.378",
        "one minus 0.378",
        "half of 0.378",
        "0.378 squared",
        "f(0.378)",
        "0.378x",
        "0.378 + x",
        "between 0.378 and 0.4",
        "between 0.3 and 0.378",
        "0.378 ± 0.2",
        "nan",
        "inf",
        "True",
    ],
    "4.6b": [
        "50 hours longer",
        "increase by 50 hours",
        "another 50 hours",
        "50 more hours",
        "40-50 hours",
        "50k",
        "50 thousand",
        "50,000",
    ],
    "4.8.error": ["up to 36%"],
    "4.9a": ["0.27 to 1", "27:100"],
    "4.7": ["P(No|X=4) = 0.752"],
    "4.9b": ["0.19 against"],
}


@pytest.mark.parametrize(("id", "text"), flatten_answers(WRONG))
def test_incorrect_value_or_unit_is_wrong(grade_answer, id, text):
    assert grade_answer(id, text).status == "wrong"


@pytest.mark.parametrize(("id", "text"), flatten_answers(REVIEW))
def test_value_with_ambiguous_wording_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


@pytest.mark.parametrize(("id", "text"), flatten_answers(UNREADABLE))
def test_text_that_asserts_no_single_value_is_unreadable(grade_answer, id, text):
    assert grade_answer(id, text).status == "unreadable"


@pytest.mark.parametrize(
    ("id", "text", "status", "code"),
    [
        ("4.6b", "120 hours", "wrong", "gpa_term_dropped"),
        ("4.6b", r"\[0=-6+0.05\cdot X1+3.5\Rightarrow X_1=120\]", "wrong", "gpa_term_dropped"),
        ("4.6a", "0.377", "correct", "truncated"),
        ("4.9b", "0.16/(1+0.16)", "wrong", "conversion_backwards"),
        ("4.9b", "0.16/(1+0.16) = 0.14", "wrong", "conversion_backwards"),
        ("4.9b", r"\frac{0.16}{1+0.16} = 0.19", "correct", "conversion_backwards"),
        ("4.6a", "0.4", "wrong", "too_few_digits"),
        ("4.6a", "0.37", "wrong", "too_few_digits"),
        ("4.6a", "0.378%", "wrong", "fraction_as_percent"),
        ("4.6a", "0.378 or 0.622", "wrong", "rival_answers"),
        ("4.4b", "0.1*0.1 = 0.01%", "wrong", "fraction_as_percent"),
        ("4.4a", "1/10 = 0.1%", "wrong", "fraction_as_percent"),
        ("4.4c", "0.1^100 = 1e-100%", "wrong", "fraction_as_percent"),
        ("4.7", "0.0322/0.0428 = 0.7523", "wrong", "rounded_too_soon"),
        ("4.9b", "5.25 to 1 against", "unreadable", "unreadable"),
        ("4.6a", "plogis(-0.5) = 0.387", "wrong", "last_step_slip"),
        ("4.6b", "50 minutes", "wrong", "wrong_unit"),
        ("4.9b", "19%", "wrong", "wrong_unit"),
        ("4.6a", "a = 0.378, b = 0.9", "review", "rival_answers"),
        ("4.6b", "50 fortnights", "review", "unclear_answer"),
        ("4.6b", "50,000", "unreadable", "unreadable"),
        ("4.6a", "1/0", "unreadable", "unreadable"),
        ("4.13g.accuracy", "0^-1 0.5", "review", "unclear_answer"),
        ("4.6a", "(0.378", "unreadable", "unreadable"),
        ("4.6a", "9^9^9^9", "unreadable", "too_complex"),
        ("4.6a", "exp(exp(exp(99)))", "unreadable", "too_complex"),
        ("4.6a", "1e99999999999999999999", "unreadable", "too_complex"),
        pytest.param(
            "4.6a", "(" * 900 + "0.378" + ")" * 900, "unreadable", "too_complex", id="deep"
        ),
        pytest.param("4.6a", "0+" * 9000 + "0.378", "unreadable", "too_long", id="long"),
        pytest.param("4.6a", "0.378" + "0" * 400, "unreadable", "too_long", id="long word"),
    ],
)
def test_each_fault_has_its_status_and_finding_code(grade_answer, id, text, status, code):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == (status, [code])


@pytest.mark.parametrize(
    ("id", "text"), [("4.6a", "0"), ("4.6a", "0.00378"), ("4.15c.third", "2248092")]
)
def test_unrecognized_wrong_value_has_no_finding(grade_answer, id, text):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == ("wrong", [])


def test_prose_without_a_value_is_unreadable(grade_answer):
    assert grade_answer("4.6a", "I skipped this part").status == "unreadable"


@pytest.mark.parametrize(
    ("id", "text", "status"),
    [
        ("4.12d.b0", "- 1.8", "review"),
        ("4.12d.b0", "– 1.8", "review"),
        ("4.6a", "0.3775 / 0.38", "correct"),
        ("4.9b", "4/21 / 0.19", "correct"),
        ("4.5d", "Flase", "review"),
        ("4.4b", "1", "correct"),
        ("4.4b", "10/10", "review"),
        ("4.4e.p2", "31.6", "wrong"),
        ("4.4e.p1", "10", "wrong"),
    ],
)
def test_ambiguous_signs_and_separators(grade_answer, id, text, status):
    assert grade_answer(id, text).status == status
