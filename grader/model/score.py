"""What the stages have determined about one answer, before the review policy is applied."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from ..charts import Chart
from .codes import Finding, Status, get_points_status
from .results import Verdict
from .review_policy import ReviewReason, decide_status

FULL_CREDIT, HALF_CREDIT, NO_CREDIT = Decimal(1), Decimal("0.5"), Decimal(0)


class Score(NamedTuple):
    read_as: str = ""
    credit: Decimal = NO_CREDIT  # the fraction of the points, unless a reason applies
    findings: Sequence[Finding] = ()
    reasons: Sequence[ReviewReason] = ()
    error_status: Status | None = None  # set if the answer is blank, or could not be read or run
    # These are passed on to the `Verdict`.
    chart: Chart | None = None
    picture: bytes = b""
    written: str = ""
    source: str = ""
    chart_values: str = ""
    explanation: str = ""

    @property
    def provisional_status(self) -> Status:
        return self.error_status or get_points_status(self.credit, FULL_CREDIT)

    @property
    def status(self) -> Status:
        return decide_status(self.provisional_status, self.reasons)[0]

    @property
    def awarded_credit(self) -> Decimal:
        return self.credit if self.status.is_scored else NO_CREDIT

    @property
    def reported_findings(self) -> tuple[Finding, ...]:
        """The finding of the reason that applies, if any, and then `findings`."""
        _, reason = decide_status(self.provisional_status, self.reasons)
        return (reason.finding, *self.findings) if reason else tuple(self.findings)

    def has_finding(self, *codes: str) -> bool:
        return any(finding.code in codes for finding in self.reported_findings)

    def flag_for_review(self, *reasons: ReviewReason | None) -> Self:
        """Return a copy with `reasons` attached. The policy decides whether any applies."""
        if not any(reasons):
            return self
        return self._replace(reasons=(*self.reasons, *filter(None, reasons)))

    def to_verdict(self, id: str, max_points: Decimal) -> Verdict:
        status, reason = decide_status(self.provisional_status, self.reasons)
        return Verdict(
            id,
            status,
            max_points * self.credit if self.credit and not reason else NO_CREDIT,
            max_points,
            self.written,
            self.read_as,
            self.reported_findings,
            self.picture,
            source=self.source,
            chart=self.chart,
            chart_values=self.chart_values,
            explanation=self.explanation,
            review_cause=reason.cause if reason else None,
        )
