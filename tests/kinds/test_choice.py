"""Scoring of `Choice` and `Selection` fields."""

import pytest
from support.helpers import get_codes


def test_one_of_two_tied_options_earns_half_credit(grade_answer):
    verdict = grade_answer("4.13i", "LDA")
    assert (verdict.status, verdict.points, get_codes(verdict)) == ("partial", 0.5, ["incomplete"])


@pytest.mark.parametrize(
    ("text", "status", "points"), [("weight, year", "partial", 0.5), ("origin, year", "wrong", 0)]
)
def test_partial_credit_requires_one_of_the_best_options(grade_answer, text, status, points):
    verdict = grade_answer("4.14b", text)
    assert (verdict.status, verdict.points) == (status, points)


@pytest.mark.parametrize(
    ("id", "text", "codes"),
    [
        ("4.5a.test", "QDA or LDA", ["rival_answers"]),
        ("4.13i", "none", []),
        ("4.13i", "LDA and naive Bayes", []),
    ],
)
def test_selecting_both_none_or_an_incorrect_option_is_wrong(grade_answer, id, text, codes):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == ("wrong", codes)
