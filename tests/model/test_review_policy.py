from decimal import Decimal

import pytest

from grader.model.codes import Finding, Status
from grader.model.review_policy import ReviewCause, ReviewReason, decide_status
from grader.model.score import FULL_CREDIT, Score

WORDING = ReviewReason(ReviewCause.QUALIFYING_WORDS, "wording")
CANDIDATE = ReviewReason(ReviewCause.UNCERTAIN_CANDIDATE, "candidate")
REMARK = ReviewReason(ReviewCause.TRAILING_REMARK, "remark")


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        (WORDING, {"correct", "partial", "wrong"}),
        (CANDIDATE, {"partial", "wrong", "failed"}),
        (REMARK, {"wrong"}),
    ],
)
def test_a_reason_applies_to_only_its_provisional_statuses(reason, expected):
    assert {status for status in Status if decide_status(status, [reason])[1]} == expected


def test_the_first_reason_that_applies_is_reported_and_no_points_are_awarded():
    score = Score("3", FULL_CREDIT, [Finding("truncated", "note")], [CANDIDATE, WORDING])
    verdict = score.to_verdict("4.7", Decimal(2))
    assert (verdict.status, verdict.points, verdict.read_as) == ("review", 0, "3")
    assert verdict.findings == (("unclear_answer", "wording"), ("truncated", "note"))
    assert verdict.review_cause is ReviewCause.QUALIFYING_WORDS


def test_a_reason_that_does_not_apply_is_not_reported():
    verdict = Score("3", FULL_CREDIT, reasons=[CANDIDATE]).to_verdict("4.7", Decimal(2))
    assert (verdict.status, verdict.points, verdict.findings) == ("correct", 2, ())


def test_no_cause_is_an_alias_of_another():
    assert list(ReviewCause.__members__) == [cause.name for cause in ReviewCause]
