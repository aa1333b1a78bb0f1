"""The review policy: when an answer is pending, and is left for a person to grade.

An answer is pending in exactly three cases:

1. `review`: a stage attached a `ReviewReason` whose cause applies to the provisional status.
2. `unreadable`: its text could not be parsed. In `grader check` the student retypes it instead.
3. `grader_error`: the grader itself raised an exception.

Stages attach reasons, and only `decide_status` turns them into a status. A missing answer has the
reason, if there is one, for which some of the submission was not read. Otherwise it is `blank`.

An answer with no reason is final. On a sheet `50 or 60` is plainly two answers, and so `wrong`, but
`50, and this was fun` has an unknown word, and so goes to review. docs/marking.md has more.
"""

from collections.abc import Iterable, Set
from enum import Enum
from typing import NamedTuple, Self

from .codes import Finding, Status
from .codes import FindingCode as Code

# The provisional statuses to which a cause applies. An answer with no value counts as wrong.
ALWAYS = frozenset([Status.CORRECT, Status.PARTIAL, Status.WRONG])
IF_POINTS_LOST = frozenset([Status.PARTIAL, Status.WRONG, Status.FAILED])
IF_ZERO = frozenset([Status.WRONG, Status.FAILED])
IF_WRONG = frozenset([Status.WRONG])


class ReviewCause(Enum):
    """Each member has a description, the finding code that users see, and when it applies."""

    code: Code
    applies_to: Set[Status]

    def __new__(cls, description: str, code: Code, applies_to: Set[Status] = ALWAYS) -> Self:
        cause = object.__new__(cls)
        cause._value_, cause.code, cause.applies_to = description, code, applies_to
        return cause

    # The answer cannot be interpreted with certainty (parsers/, formulas/, kinds/, grading/)
    AMBIGUOUS_TEXT = "The text has several readings, or none that is safe.", Code.NEEDS_REVIEW
    WORDED_WORKING = "Unreadable text has working, or points elsewhere.", Code.NEEDS_REVIEW
    AMBIGUOUS_BRACKETS = "A formula is correct under only some bracketings.", Code.AMBIGUOUS
    UNKNOWN_SYMBOL = "A formula uses an undeclared symbol.", Code.UNKNOWN_SYMBOL
    TOO_COMPLEX = "A formula exceeds a size limit.", Code.TOO_COMPLEX
    RIVAL_ANSWERS = (
        "Of several formulas, or values in a write-up, one may be final.",
        Code.RIVAL_ANSWERS,
    )
    FILES_DIFFER = "Two files give different answers.", Code.FILES_DIFFER
    QUALIFYING_WORDS = "A word near the value is not known to be neutral.", Code.UNCLEAR_ANSWER
    TRAILING_REMARK = "Line 1 alone reads differently.", Code.UNCLEAR_ANSWER, IF_WRONG
    SHARED_WITH_EMPTY_PART = "A value may belong to an empty part.", Code.UNCLEAR_ANSWER

    # Only a person can judge it (kinds/)
    FREE_PROSE = "The answer is prose, to be graded by its rubric.", Code.FREE_PROSE
    FIGURE = "The answer is a figure, to be graded by its rubric.", Code.FIGURE
    EMPTY_FIGURE = "A figure has no data, and may have been closed.", Code.NOTHING_DRAWN
    UNEXPECTED_POINTS = "A plot may use another grid or scale.", Code.WRONG_POINTS
    BORDERLINE_FORM = "A correct formula may not be simplified enough.", Code.NOT_SIMPLIFIED

    # The answer was not located, but the submission may contain it (extraction/, gradebook/)
    NOT_FOUND = "Some content is not attributed to a question.", Code.NOT_FOUND
    NO_IDS = "A file has content outside any answer id.", Code.NO_IDS
    UNPLACED = "The text under one id could not be split by field.", Code.UNPLACED
    BROKEN_FILE = "A file could not be parsed.", Code.BROKEN_FILE
    UNSUPPORTED_FILE = "A file is in a format that is not read.", Code.UNSUPPORTED_FILE
    INCOMPLETE_DOWNLOAD = "Part of the submission was not collected.", Code.NEEDS_REVIEW
    NO_FILE = "The student's work is on paper.", Code.NO_FILE
    NOT_GRADED = "The question was added after the work was graded.", Code.NOT_MARKED

    # The answer was extracted from a write-up (extraction/writeups/)
    UNCLEAR_CANDIDATE = (
        "A choice is hedged, or a value is retracted or misplaced.",
        Code.UNCLEAR_ANSWER,
    )
    STALE_OUTPUT = "Stored output differs from the output of a new run.", Code.STALE_OUTPUT
    UNCERTAIN_CANDIDATE = "It may not be the final answer.", Code.UNCLEAR_ANSWER, IF_POINTS_LOST
    UNCERTAIN_NUMBERING = "Its label may be another's.", Code.UNCLEAR_ANSWER, IF_POINTS_LOST
    UNCERTAIN_RATE = "It may be an accuracy or an error.", Code.UNCLEAR_ANSWER, IF_POINTS_LOST

    # The code may have run differently on the student's machine (sandbox/, extraction/scripts.py)
    MISSING_DEPENDENCY = "The grader lacks a library or a data set.", Code.GRADER_LACKS
    NO_R = "R is not installed.", Code.NO_R
    ENVIRONMENT_DIFFERS = "An error may be due to a version or a file.", Code.CODE_NOT_RUN
    UNFINISHED_VALUE = "The value depends on a step that failed.", Code.UNFINISHED_VALUE
    UNSUPPORTED_CODE = "Some syntax was skipped.", Code.CODE_NOT_RUN, IF_POINTS_LOST
    OTHER_INTERFACE = "A write-up's function or plot may be misread.", Code.UNCLEAR_ANSWER, IF_ZERO
    REASSIGNED_VARIABLE = "Its variable was reused.", Code.UNCLEAR_ANSWER, IF_POINTS_LOST

    # The method audit is inconclusive (audit/)
    METHOD_UNKNOWN = "The method was neither traced nor declared.", Code.METHOD_UNKNOWN
    NO_MATCHING_FIT = "No recorded fit gives the value.", Code.NO_FIT_PRODUCED
    BIASED_TEST_ROWS = "Hard rows or a class were left out of the test.", Code.METHOD_UNKNOWN
    OTHER_PENALTY = "A sound fit differs because of its penalty.", Code.OTHER_PENALTY
    OTHER_CLASS_ORDER = "A table is correct if its classes are swapped.", Code.OTHER_ORDER
    NOT_CONVERGED = "The value is near that of an unconverged fit.", Code.NOT_CONVERGED

    # The score depends on something else that is undecided (grading/)
    FOLLOWS_UNCLEAR_ANSWER = "It follows from an unclear answer.", Code.UNCLEAR_ANSWER
    MAY_FOLLOW_PENDING_ANSWER = "It may follow a pending one.", Code.UNCLEAR_ANSWER, IF_WRONG
    OTHER_VARIANT = "The student may have had other numbers.", Code.OTHER_VARIANT


class ReviewReason(NamedTuple):
    cause: ReviewCause
    message: str  # for the student

    @property
    def finding(self) -> Finding:
        return Finding(self.cause.code, self.message)


def decide_status(
    provisional: Status, reasons: Iterable[ReviewReason]
) -> tuple[Status, ReviewReason | None]:
    """Return `REVIEW` and the first reason that applies to `provisional`, or else `provisional`."""
    for reason in reasons:
        if provisional in reason.cause.applies_to:
            return Status.REVIEW, reason
    return provisional, None
