"""The possible answers in a text, and the decision among them. The key plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from ..model.review_policy import ReviewCause, ReviewReason
from .clauses import Clause
from .evidence import EXCLUSIONS, Evidence, compute_score

MAX_SHOWN = 4  # rivals in a message


@dataclass(eq=False)
class Candidate[Value]:
    value: Value
    clause: Clause
    evidence: Evidence

    @property
    def is_asserted(self) -> bool:
        return not self.evidence & EXCLUSIONS

    @property
    def score(self) -> int:
        return compute_score(self.evidence)

    def has_evidence(self, evidence: Evidence) -> bool:
        """Whether it has any of `evidence`."""
        return bool(self.evidence & evidence)


class Rule(Enum):
    """What decided a reading. Each has a description, and the cause of any review."""

    WHOLE_TEXT = "The whole text is the answer.", None
    STATED = "It is stated as the answer, and has no rival.", None
    LIKELY = "This may not be the final answer.", ReviewCause.UNCERTAIN_CANDIDATE
    HEDGED = "This answer is hedged.", ReviewCause.UNCLEAR_CANDIDATE
    RETRACTED = "This may have been taken back.", ReviewCause.UNCLEAR_CANDIDATE
    UNFAMILIAR = (
        "A word beside this answer is not known, and may change it.",
        ReviewCause.QUALIFYING_WORDS,
    )
    UNCLEAR = "The words here may change the answer.", ReviewCause.UNCLEAR_CANDIDATE

    @property
    def reason(self) -> ReviewReason | None:
        description, cause = self.value
        return ReviewReason(cause, description) if cause else None


@dataclass(frozen=True, eq=False)
class Decision[Reading]:
    reading: Reading
    rule: Rule = Rule.WHOLE_TEXT
    selected: Candidate[Any] | None = None
    candidates: Sequence[Candidate[Any]] = ()
    # Readings that are as well supported. The answer is marked only if they are all correct.
    rivals: Sequence[Reading] = ()
    # Readings that lost to it. If one of them is correct, no mark is lost without a person.
    runners_up: Sequence[Reading] = ()

    @property
    def reason(self) -> ReviewReason | None:
        """Why a person may have to look, whatever the answer is."""
        if self.rivals:
            values = dict.fromkeys(str(each.value) for each in self.candidates if each.is_asserted)
            message = f"More than one answer was found: {'; '.join(list(values)[-MAX_SHOWN:])}."
            return ReviewReason(ReviewCause.RIVAL_ANSWERS, message)
        return self.rule.reason

    @cached_property
    def explanation(self) -> str:
        lines = [
            f"{'*' if each is self.selected else '-'} {each.value} ({each.evidence})"
            + f", score {each.score}" * each.is_asserted
            + f': "{each.clause}"' * bool(each.clause.tokens)
            for each in self.candidates
        ]
        rule = "It has a rival, so each must be correct." if self.rivals else self.rule.value[0]
        return "\n".join([*lines, f"Rule: {rule}"])
