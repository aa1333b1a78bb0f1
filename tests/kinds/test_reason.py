"""`Reason` fields, which accept an option letter or free text."""

import pytest
from support.helpers import index_by_id

from grader.kinds import Reason
from grader.model.errors import NeedsReviewError


@pytest.mark.parametrize(
    "prose",
    [
        "In high dimensions the nearest rows are far away.",
        "A neighbour is far.",
        "banana",
        "I pick",
    ],
)
def test_free_text_needs_review_and_shows_the_rubric(check_text, prose):
    result = check_text(f"4.4d: {prose}", only=["4.4d"])
    assert (result.answers[0].status, result.score, result.pending) == ("review", 0, 1)
    assert not result.is_final
    assert "Rubric: says how" in result.answers[0].findings[0].message


def test_reason_without_mistakes_does_not_print_its_answer():
    field = Reason("q.why", "Why?", "Tosses are independent.", "", rubric="says why.")
    assert "independent" not in field.question
    assert field.read(field.write(field.answer)) == (field.answer,)
    with pytest.raises(NeedsReviewError):
        field.read("A")


def test_reason_typed_under_its_choice_needs_review(check_text):
    answers = index_by_id(check_text("4.5c: Improves, because variance falls.\n4.5d: False"))
    statuses = [answers[id].status for id in ("4.5c", "4.5c.why", "4.5d", "4.5d.why")]
    assert statuses == ["correct", "review", "correct", "blank"]
