"""Checkboxes, strikethrough and punctuation that change the value of an answer."""

import pytest
from support.helpers import index_by_id
from support.writeups import add_headings

CASES = [
    ("4.8.method", "- [x] KNN\n- [ ] logistic regression", "wrong"),
    ("4.8.method", "- [ ] KNN\n- [X] logistic regression", "correct"),
    ("4.8.method", "- [] KNN\n- [*] logistic regression", "correct"),
    ("4.8.method", "☐ KNN ☑ logistic regression", "correct"),
    ("4.8.method", "KNN [x] logistic regression [ ]", "wrong"),
    ("4.8.method", "KNN\n\n[x] logistic regression", "review"),
    ("4.6a", "0.378 / 37.8%", "correct"),
    ("4.6a", "0.378(37.8%)", "correct"),
    ("4.9b", "16% / 0.84", "correct"),
    ("4.9b", "odds = 0.19 = 19%", "review"),
    ("4.6b", "– 50 hours", "correct"),
    ("4.6b", "−50 hours", "wrong"),
    ("4.6a", "0.378 👍", "correct"),
    ("4.6a", "~~It is 0.62. I think.~~ 0.378", "correct"),
    ("4.6a", "0̶.̶6̶2̶ 0.378", "correct"),
    ("4.6a", r"$\cancel{0.62}$ 0.378", "correct"),
    ("4.4c", "10^-100^", "correct"),
    ("4.4b", "The fraction is 10/10 = 1", "review"),
    ("4.4c", "The fraction is 10^-98", "review"),
    ("4.6a", "The probability is 37.8", "correct"),
    ("4.6a", "The probability is 0.378 * 100 = 37.8", "correct"),
]


@pytest.mark.parametrize(("id", "text", "status"), CASES)
def test_markup_is_read_identically_on_a_sheet_and_in_a_writeup(
    check_text, grade_answer, id, text, status
):
    writeup_verdict = index_by_id(check_text(add_headings(id, text), "hw.md"))[id]
    assert (grade_answer(id, text).status, writeup_verdict.status) == (status, status)
