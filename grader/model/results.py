"""The results of grading: of one answer, one student, and a class."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from ..charts import Chart
from .codes import Finding, FindingCode, Status
from .review_policy import ReviewCause

CENT = Decimal("0.01")


class Question(NamedTuple):
    """A field that counts toward the score."""

    key: str
    id: str
    max_points: Decimal
    varies: bool = False  # its numbers depend on the variant
    audited: bool = False


@dataclass(frozen=True)
class Verdict:
    """The result for one answer."""

    id: str
    status: Status
    points: Decimal
    max_points: Decimal
    written: str = ""
    read_as: str = ""
    findings: tuple[Finding, ...] = ()
    picture: bytes = field(default=b"", repr=False)  # a PNG file, if the answer is a figure
    by_hand: bool = False
    comment: str = ""
    source: str = ""  # the answer's location in a write-up
    chart: Chart | None = None  # of the behavior of the student's code
    chart_values: str = ""  # JSON: the answer's possible values, if its field draws them
    share_of: str = ""  # names the manual total of which these points are only a share
    # These are not in the gradebook.
    explanation: str = field(default="", compare=False, repr=False)  # of how it was read
    review_cause: ReviewCause | None = field(default=None, compare=False)

    def has_finding(self, code: str) -> bool:
        return any(finding.code == code for finding in self.findings)

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status.value,
            "points": to_json_number(self.points),
            "max_points": to_json_number(self.max_points),
            "written": self.written,
            "read_as": self.read_as,
            "source": self.source,
            "findings": [finding._asdict() for finding in self.findings],
            "by_hand": self.by_hand,
            "is_share": bool(self.share_of),
            "comment": self.comment,
        }


@dataclass(frozen=True)
class Result:
    """The result for one student. `findings` are about files and ids, not about one answer."""

    student: str
    answers: tuple[Verdict, ...]
    findings: tuple[Finding, ...] = ()
    not_checked: tuple[str, ...] = ()
    name: str = ""
    receipt: str = ""
    comment: str = ""
    flags: tuple[Finding, ...] = ()  # for the instructor alone
    penalty_percent: Decimal | None = Decimal()  # None until a person has decided

    @cached_property
    def earned(self) -> Decimal:
        return sum((answer.points for answer in self.answers), Decimal())

    @property
    def penalty(self) -> Decimal:
        """The points deducted, rounded in the student's favor."""
        if not self.penalty_percent:
            return Decimal()
        if self.penalty_percent == 100:
            return self.earned
        return (self.earned * self.penalty_percent / 100).quantize(CENT, "ROUND_DOWN")

    @property
    def score(self) -> Decimal:
        return self.earned - self.penalty

    @property
    def is_final(self) -> bool:
        is_confirmed = FindingCode.ANSWER_CHANGED not in dict(self.flags)
        return not self.pending and is_confirmed and self.penalty_percent is not None

    @cached_property
    def max_score(self) -> Decimal:
        return sum((answer.max_points for answer in self.answers), Decimal())

    @cached_property
    def pending(self) -> Decimal:
        return sum((a.max_points for a in self.answers if a.status.pending), Decimal())

    def as_dict(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "score": to_json_number(self.score),
            "max_score": to_json_number(self.max_score),
            "pending": to_json_number(self.pending),
            "penalty": to_json_number(self.penalty),
            "final": self.is_final,
            "answers": [answer.as_dict() for answer in self.answers],
            "findings": [finding._asdict() for finding in self.findings],
            "not_checked": list(self.not_checked),
            "flags": [finding._asdict() for finding in self.flags],
            **{name: getattr(self, name) for name in ("name", "receipt", "comment")},
        }


class Event(NamedTuple):
    """A recorded change to a grade, a comment or a penalty."""

    at: str
    student: str
    id: str
    kind: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.student}  {self.kind} {self.id}".rstrip() + f": {self.old} -> {self.new}"


class ClassResult(NamedTuple):
    """The results for a class, and the other outcomes of one `grade` run."""

    results: list[Result]
    moved: list[Event]  # the changes since the previous run
    missing: list[str]
    unmatched: list[str]
    notices: list[str]
    reused: int  # the number of students whose cached verdicts were used
    dropped: list[str]

    def as_dict(self) -> dict[str, Any]:
        fields = {**self._asdict(), "moved": [event._asdict() for event in self.moved]}
        return {"students": [result.as_dict() for result in fields.pop("results")], **fields}


def to_json_number(points: Decimal) -> int | float:
    return int(points) if points == int(points) else float(points)
