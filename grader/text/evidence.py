"""The named evidence for and against a candidate answer, and the score that ranks it."""

from enum import Flag, auto
from functools import cache


class Evidence(Flag):
    NONE = 0

    # For it
    NAMED = auto()  # its clause names what is asked for
    ANSWER = auto()  # it is called the answer
    BARE = auto()  # its clause has no word that could change the subject
    LABELED = auto()  # it has the field's label
    CONCLUSION = auto()
    CALCULATED = auto()  # it ends a chain or a calculation
    LAST = auto()
    OUTPUT = auto()
    CONFIRMED = auto()  # prose and output agree on it

    # Against it
    GIVEN = auto()  # the question has this number
    EQUATED = auto()  # it is set equal to a formula, and not to a name
    OPERAND = auto()  # a later calculation uses it
    REASON = auto()
    BRACKETED = auto()
    OTHER_SUBJECT = auto()  # it is called something that the question does not mention
    COUNT = auto()  # of rows or the like
    IMPLAUSIBLE = auto()  # out of range, or in another unit
    MENTIONED = auto()  # an option that is neither selected nor rejected
    HEDGED = auto()
    ALTERNATIVE = auto()  # it follows "or"

    # It is not asserted as the answer
    NEGATED = auto()
    COMPARED = auto()  # a bound, a difference, or what the answer is compared with
    UNSOLVED = auto()  # a side of an equation, as in 0.05x = 2.5
    OTHER_CASE = auto()  # another quantity, input, model or field
    HEARSAY = auto()
    SUPPOSED = auto()
    ASKED = auto()
    CHECK = auto()

    def __str__(self) -> str:
        return ", ".join(str(each.name).lower().replace("_", " ") for each in self)


EXCLUSIONS = (
    Evidence.NEGATED
    | Evidence.COMPARED
    | Evidence.UNSOLVED
    | Evidence.OTHER_CASE
    | Evidence.HEARSAY
    | Evidence.SUPPOSED
    | Evidence.ASKED
    | Evidence.CHECK
)
UNFIT = Evidence.COUNT | Evidence.IMPLAUSIBLE
PARENTHETICAL = Evidence.REASON | Evidence.BRACKETED
WEIGHTS = {
    Evidence.NAMED: 3,
    Evidence.ANSWER: 3,
    Evidence.BARE: 1,
    Evidence.LABELED: 3,
    Evidence.CONCLUSION: 1,
    Evidence.CALCULATED: 1,
    Evidence.LAST: 2,
    Evidence.OUTPUT: 2,
    Evidence.CONFIRMED: 6,
    Evidence.GIVEN: -5,
    Evidence.EQUATED: -2,
    Evidence.OPERAND: -4,
    Evidence.REASON: -4,
    Evidence.BRACKETED: -3,
    Evidence.OTHER_SUBJECT: -2,
    Evidence.COUNT: -10,
    Evidence.IMPLAUSIBLE: -6,
}


@cache
def compute_score(evidence: Evidence) -> int:
    return sum(WEIGHTS.get(each, 0) for each in evidence)


def collect_evidence(**is_present: object) -> Evidence:
    """Return the evidence whose name has a true argument."""
    return Evidence(sum(Evidence[name].value for name, value in is_present.items() if value))
