"""Answers in which the most prominent value or option is not the student's conclusion."""

import pytest
from support.helpers import flatten_answers, index_by_id
from support.writeups import add_headings, create_notebook, create_text_cell

NEEDS_REVIEW = {
    "4.4b": ["1%, no sorry, 10%."],
    "4.4e.p100": [
        r"$\ell = 0.1^{1/100} \approx 0.9772$. "
        "So the cube spans nearly the whole range just to capture 10%."
    ],
    "4.4e.p2": ["Taking the root gives 0.316, but we should square instead: 0.01."],
    "4.5a.train": [
        "QDA and LDA do exactly as well as each other.",
    ],
    "4.9a": ["About 0.27 of them, so out of 1000 people roughly 270."],
    "4.9b": ["0.16/0.84 = 0.19, and taking the log gives the odds, -1.66."],
    "4.13b": ["Lag2 would be significant at the 10% level, but at 5% nothing is."],
}


@pytest.fixture
def get_statuses(grade_answer, check_text):
    """Return the status of `prose` on a sheet, and its status in a notebook."""

    def get_statuses(id, prose):
        notebook = create_notebook(create_text_cell(add_headings(id, prose)))
        verdict = index_by_id(check_text(notebook, "s01.ipynb"))[id]
        return grade_answer(id, prose).status, verdict.status

    return get_statuses


@pytest.mark.parametrize(("id", "prose"), flatten_answers(NEEDS_REVIEW))
def test_answer_with_a_competing_value_needs_review(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("review", "review")


@pytest.mark.parametrize(
    ("id", "prose", "expected"),
    [
        ("4.4a", "0.1 of one percent of the observations.", ("wrong", "wrong")),
        ("4.4b", "Anything but 1%.", ("unreadable", "review")),
        ("4.8.error", "18% or 36%", ("wrong", "wrong")),
    ],
)
def test_mention_of_the_expected_value_earns_no_credit(get_statuses, id, prose, expected):
    assert get_statuses(id, prose) == expected
