"""Finds the review reasons that depend on an answer's score, its wording or other answers."""

import re
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..extraction.attribution import create_unattributed_error
from ..extraction.sheet import PART_LINE
from ..model.codes import FindingCode, Status
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import Score
from ..packs.question_set import QuestionSet
from ..spec import Exercise, Field
from ..text.analysis import Passage, analyze_passages, get_case_evidence
from ..text.candidates import Decision, Rule
from ..text.evidence import Evidence
from ..text.question import WORD, is_neutral_wording

POINTER = re.compile(r"(?i)\b(same as|as in|see|attached)\b|!\[|<img")  # to an answer elsewhere
VALUE_OR_NEWLINE = re.compile(r"\d[\d.]*|\n")
MIN_WORKING_WORD_COUNT = 4
MAX_SHOWN = 4  # rival readings
UNCLEAR_CODES = (
    FindingCode.UNCLEAR_ANSWER,
    FindingCode.RIVAL_ANSWERS,
    FindingCode.STALE_OUTPUT,
    FindingCode.NEEDS_REVIEW,
    FindingCode.FILES_DIFFER,
)

QUALIFYING_WORDS = ReviewReason(
    ReviewCause.QUALIFYING_WORDS, "The words here may change the answer, so a person will look."
)
TRAILING_REMARK = ReviewReason(
    ReviewCause.TRAILING_REMARK, "One of these lines may not be meant as this answer."
)
SHARED_WITH_EMPTY_PART = ReviewReason(
    ReviewCause.SHARED_WITH_EMPTY_PART, "Some of this may be meant for a part that was left empty."
)
UNCERTAIN_RATE = ReviewReason(
    ReviewCause.UNCERTAIN_RATE, "This may be meant as an accuracy or as an error."
)
DEPENDENCY_MESSAGE = "This rests on an answer that a person must look at."


def is_unclear(score: Score) -> bool:
    """Whether the answer is pending because its meaning is uncertain."""
    return score.status.pending and score.has_finding(*UNCLEAR_CODES)


def is_missing(score: Score) -> bool:
    return score.status is Status.BLANK or score.has_finding(FindingCode.NOT_FOUND)


def escalate_if_worded(error: UnreadableError, text: str) -> UnreadableError:
    """Ask for review if unparsed `text` has worded working, or points to an answer elsewhere."""
    word_count = len(re.findall(r"[^\W\d]{2,}", text))
    has_working = word_count >= MIN_WORKING_WORD_COUNT and re.search(r"\d", text)
    if error.code == FindingCode.UNREADABLE and (has_working or POINTER.search(text)):
        return NeedsReviewError(str(error), ReviewCause.WORDED_WORKING)
    return error


def check_rate_direction(score: Score) -> ReviewReason | None:
    """In a write-up, whether a rate is an accuracy or an error is only inferred."""
    return UNCERTAIN_RATE if score.has_finding(FindingCode.ACCURACY_AND_ERROR_SWAPPED) else None


def check_dependencies(
    score: Score, field: Field[Any], unclear_keys: Set[str], pending_keys: Set[str]
) -> ReviewReason | None:
    """Return a reason if follow-through credit depends on an undecided earlier answer."""
    if not field.follows:
        return None
    if score.has_finding(FindingCode.FOLLOW_THROUGH):
        cause, keys = ReviewCause.FOLLOWS_UNCLEAR_ANSWER, unclear_keys
    elif field.method and score.findings:  # a fault in the method stands on its own
        return None
    else:
        cause, keys = ReviewCause.MAY_FOLLOW_PENDING_ANSWER, pending_keys
    return (
        None if keys.isdisjoint(field.follows.earlier) else ReviewReason(cause, DEPENDENCY_MESSAGE)
    )


def flag_empty_parts(
    scores: Mapping[str, Score], exercise: Exercise, question_set: QuestionSet
) -> dict[str, Score]:
    """Flag an exercise's empty fields, and each answer with several values that may fill them."""
    flagged = dict(scores)
    if not (source_keys := [key for key in scores if may_answer_other_part(scores[key])]):
        return flagged
    reason = create_unattributed_error(f"some of the text under {exercise.id}").reason
    for field in exercise.fields:
        is_empty = field.key not in scores or scores[field.key].status is Status.BLANK
        if is_empty and field.points and question_set.is_assigned(field.key):
            flagged[field.key] = Score(reasons=[reason])
            flagged |= {k: scores[k].flag_for_review(SHARED_WITH_EMPTY_PART) for k in source_keys}
    return flagged


def may_answer_other_part(score: Score) -> bool:
    """Whether a typed answer is unclear because it has several values, or points elsewhere."""
    if score.source or score.has_finding(FindingCode.FILES_DIFFER, FindingCode.FREE_PROSE):
        return False
    if score.status.pending and POINTER.search(score.written):
        return True
    is_disputed = score.status.pending or score.has_finding(FindingCode.RIVAL_ANSWERS)
    is_hedge = " or " in score.written
    return is_disputed and not is_hedge and len(VALUE_OR_NEWLINE.findall(score.written)) > 1


def find_absorbed_answer(
    scores: Mapping[str, Score], question_set: QuestionSet, has_empty_ids: bool
) -> NeedsReviewError | None:
    """An answer runs on to the next id, so it may contain a missing answer that has no id."""
    if any("![" in score.written for score in scores.values() if not score.source):
        return create_unattributed_error("a picture")
    for key, score in scores.items():
        if not has_empty_ids and may_contain_other_answer(score):
            id = question_set.edition.get_id(key) or key
            target = question_set.find_target(id)
            # A model's printed results always include other values.
            if target and not any(field.method for field in target.exercise.fields):
                return create_unattributed_error(f"some of the text under {id}")
    return None


def may_contain_other_answer(score: Score) -> bool:
    if score.source:
        return score.has_finding(FindingCode.RIVAL_ANSWERS)
    if "\n" not in score.written and not PART_LINE.match(score.written):
        return False
    is_unparsed = score.status is Status.UNREADABLE or score.has_finding(FindingCode.UNPLACED)
    return (is_unclear(score) or is_unparsed) and not score.has_finding(FindingCode.FILES_DIFFER)


def create_unplaced_error(field: Field[Any]) -> NeedsReviewError:
    return NeedsReviewError(
        f"Give this its own line, starting `{field.key}:`.", ReviewCause.UNPLACED
    )


def check_other_readings(
    score: Score, decision: Decision[Any], field: Field[Any], score_reading: Callable[[Any], Score]
) -> ReviewReason | None:
    """Return a reason unless the choice among the readings cannot have changed the mark."""

    def is_correct(reading: Any) -> bool:
        return score_reading(reading).status is Status.CORRECT

    if decision.rivals and not (score.credit and all(map(is_correct, decision.rivals))):
        shown = "; ".join(map(field.show, [decision.reading, *decision.rivals][:MAX_SHOWN]))
        return ReviewReason(ReviewCause.RIVAL_ANSWERS, f"More than one answer was found: {shown}.")
    if not score.credit and any(map(is_correct, decision.runners_up)):
        return Rule.LIKELY.reason
    return None


@lru_cache(maxsize=2048)  # students in a class type many identical answers
def check_remarks(text: str, field: Field[Any], exercise: Exercise) -> ReviewReason | None:
    """For a kind that is parsed whole, return a reason if other words may change its meaning."""
    if field.reads_prose or not (field.other_case or WORD.search(text)):
        return None
    question = exercise.describe_field(field)._replace(labels=())
    is_plain = is_neutral_wording(field.get_ignored_words(text), question.stems)
    is_other_case = any(
        Evidence.OTHER_CASE in get_case_evidence(clause, clause.tokens)
        for clause in analyze_passages([Passage(text)], question)
    )
    if is_other_case or not is_plain:
        return QUALIFYING_WORDS
    return TRAILING_REMARK if may_end_in_remark(text, field) else None


def may_end_in_remark(text: str, field: Field[Any]) -> bool:
    """Whether the first line is a whole answer, which later words change without calculation."""
    first_line, _, rest = text.strip().partition("\n")
    if WORD.search(rest) and "=" not in rest and "≈" not in rest:
        with suppress(UnreadableError):
            return field.show(field.read(first_line)) != field.show(field.read(text))
    return False
