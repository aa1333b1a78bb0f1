"""Statuses and finding codes. Their values are public, and are stored in gradebooks."""

from decimal import Decimal
from enum import StrEnum, auto
from typing import NamedTuple

COUNTEREXAMPLE_SEPARATOR = " To see it:"  # in a finding's message, precedes code to reproduce it


class Status(StrEnum):
    CORRECT = auto()
    PARTIAL = auto()
    WRONG = auto()
    BLANK = auto()
    UNREADABLE = auto()
    FAILED = auto()
    REVIEW = auto()
    GRADER_ERROR = auto()

    @property
    def pending(self) -> bool:
        """Whether the points stay undecided until a person grades the answer."""
        return self in (Status.REVIEW, Status.GRADER_ERROR, Status.UNREADABLE)

    @property
    def is_scored(self) -> bool:
        """Whether the answer was read and compared with the expected one."""
        return self in (Status.CORRECT, Status.PARTIAL, Status.WRONG)


def get_points_status(points: Decimal, max_points: Decimal) -> Status:
    return Status.CORRECT if points == max_points else Status.PARTIAL if points else Status.WRONG


class FindingCode(StrEnum):
    """The engine's codes. Each value is its name in lower case."""

    __repr__ = str.__repr__  # so that a `Finding` prints alike whoever defined its code

    # Files and downloads
    BROKEN_FILE = auto()
    EMPTY_FILE = auto()
    ENCRYPTED = auto()
    FILE_NOT_NAMED = auto()
    FILE_TOO_LARGE = auto()
    LINK = auto()
    NEEDS_PACK = auto()
    NO_FILE = auto()
    NO_IDS = auto()
    ONLY_IN_EARLIER_ATTEMPT = auto()
    TOO_MANY_FILES = auto()
    UNSUPPORTED_FILE = auto()

    # Ids, editions and variants
    NOT_FOUND = auto()
    OTHER_EDITION = auto()
    OTHER_VARIANT = auto()
    REPEATED_ID = auto()
    UNKNOWN_EDITION = auto()
    UNKNOWN_ID = auto()
    UNPLACED = auto()

    # Reading an answer
    AMBIGUOUS = auto()
    FIGURE = auto()
    FILES_DIFFER = auto()
    FREE_PROSE = auto()
    NEEDS_REVIEW = auto()
    RIVAL_ANSWERS = auto()
    STALE_OUTPUT = auto()
    TOO_COMPLEX = auto()
    TOO_LONG = auto()
    UNCLEAR_ANSWER = auto()
    UNKNOWN_SYMBOL = auto()
    UNREADABLE = auto()

    # Comparing an answer
    AXES_SWAPPED = auto()
    CLASSES_SWAPPED = auto()
    FOLLOW_THROUGH = auto()
    FRACTION_AS_PERCENT = auto()
    INCOMPLETE = auto()
    LAST_STEP_SLIP = auto()
    NOT_EQUIVALENT = auto()
    NOT_SIMPLIFIED = auto()
    NOT_THE_LOWEST_ERROR = auto()
    PREDICTIONS_REVERSED = auto()
    ROUNDED_TOO_SOON = auto()
    STEP_DOES_NOT_FOLLOW = auto()
    TOO_FEW_DIGITS = auto()
    TRUNCATED = auto()
    WRONG_TOTAL = auto()
    WRONG_UNIT = auto()

    # Running code
    CODE_FAILED = auto()
    CODE_NOT_RUN = auto()
    GRADER_LACKS = auto()
    LABELS_MISSING = auto()
    LIBRARY_MODEL = auto()
    NO_R = auto()
    NOT_A_FUNCTION = auto()
    NOTHING_DRAWN = auto()
    PRINTED_NOT_RETURNED = auto()
    RETURNED_NOT_PRINTED = auto()
    UNFINISHED_VALUE = auto()
    WRONG_POINTS = auto()
    WRONG_RESULT = auto()

    # The method audit
    ACCURACY_AND_ERROR_SWAPPED = auto()
    DEFAULT_PENALTY = auto()
    METHOD_UNKNOWN = auto()
    NO_FIT_PRODUCED = auto()
    NO_INTERCEPT = auto()
    NOT_AUDITED = auto()
    NOT_CONVERGED = auto()
    NOT_REPRODUCED = auto()
    OTHER_ORDER = auto()
    OTHER_PENALTY = auto()
    RESPONSE_LEAKED = auto()
    SCORED_ON_TRAINING_ROWS = auto()
    TEST_ROWS_IN_FIT = auto()
    TEST_SCALED_SEPARATELY = auto()
    UNSCALED_KNN = auto()
    UNSEEDED_SPLIT = auto()
    WRONG_K = auto()
    WRONG_PERIOD = auto()
    WRONG_PREDICTORS = auto()

    # Students, deadlines and the gradebook
    ANSWER_CHANGED = auto()
    KEPT = auto()
    LATE = auto()
    LATER_ATTEMPT = auto()
    NOT_MARKED = auto()
    PENALTY_OUTDATED = auto()
    RIGHT_FOR_BOOK = auto()
    RIGHT_FOR_CLASSMATE = auto()
    SIMILAR_ID = auto()
    STUDENT_COMMENT = auto()
    UNCLEAR_GROUP = auto()
    UNCLEAR_ORDER = auto()
    UNCLEAR_TIME = auto()
    UNMATCHED = auto()

    # The grader itself, `grader doctor` and `grader verify`
    FAULT = auto()
    GRADER_ERROR = auto()
    NOT_TRIED = auto()
    R = auto()
    UNCONFINED = auto()


class Finding(NamedTuple):
    code: str  # a `FindingCode`, or the code of a pack's mistake or invariant
    message: str
