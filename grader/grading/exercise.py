"""Scores all the fields of one exercise: repeated answers, and answers that depend on others."""

from collections.abc import Sequence
from typing import Any

from ..extraction.answers import Answer, AnswerSet
from ..extraction.sheet import AnswerSource
from ..model.codes import Finding, FindingCode, Status
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import Score
from ..spec import Exercise, Field
from . import review_reasons
from .answer import AnswerScorer, attach_text, score_error

MAX_REPEAT_COUNT = 10
CONFLICTING_ANSWERS = Finding(FindingCode.RIVAL_ANSWERS, "The answers differ. Delete all but one.")


class ExerciseGrader:
    def __init__(self, exercise: Exercise, answer_set: AnswerSet) -> None:
        self.exercise, self.answer_set = exercise, answer_set
        self.scorer = AnswerScorer(exercise, answer_set.evidence)

    def score_fields(self) -> dict[str, Score]:
        """Return the score of each field that has an answer, by key."""
        scores: dict[str, Score] = {}
        unclear_keys: set[str] = set()
        pending_keys: set[str] = set()  # of answers for which a person may yet find a value
        for field in self.exercise.fields:
            if score := self._score_field(field):
                reason = review_reasons.check_dependencies(score, field, unclear_keys, pending_keys)
                scores[field.key] = score = score.flag_for_review(reason)
                if review_reasons.is_unclear(score):
                    unclear_keys.add(field.key)
            if not score or review_reasons.is_missing(score):
                pending_keys.update([field.key] if self.answer_set.read_error else [])
            elif score.status.pending:
                pending_keys.add(field.key)
        return scores

    def _score_field(self, field: Field[Any]) -> Score | None:
        answers = self.answer_set.answers_by_key.get(field.key, [])
        match remove_duplicate_answers(answers):
            case [Answer(source=None) as answer]:
                return self.scorer.score_answer(answer)
            case [Answer(source=AnswerSource() as source) as answer]:
                return self._score_extracted_answer(answer, source)
            case distinct if len(distinct) > MAX_REPEAT_COUNT:
                score = score_error(UnreadableError("This is answered too many times."))
                return attach_text(score, join_texts(distinct))
            case [_, *_]:
                return self._score_across_files(field, answers)
        if field.key not in self.answer_set.unplaced:
            return None
        score = score_error(review_reasons.create_unplaced_error(field))
        return attach_text(score, self.answer_set.unplaced[field.key])

    def _score_extracted_answer(self, answer: Answer, source: AnswerSource) -> Score:
        """Score an answer from a write-up. Stale output is only noted if it is correct too."""
        stale = source.stale and self.scorer.score_answer(Answer(answer.field, source.stale))
        score = self.scorer.score_answer(answer)._replace(
            source=source.location, written=source.quote
        )
        if stale and source.reason and not score.has_finding(FindingCode.FOLLOW_THROUGH):  # noqa: SIM102
            if score.status is stale.status is Status.CORRECT:
                return score._replace(read_as=stale.read_as, findings=[source.reason.finding])
        return score.flag_for_review(source.reason, review_reasons.check_rate_direction(score))

    def _score_across_files(self, field: Field[Any], answers: Sequence[Answer]) -> Score:
        """If the files disagree, one may be a draft, and only a person can tell which."""
        by_file, values = {}, []
        for file in dict.fromkeys(answer.file for answer in answers):
            score = self._score_within_file(field, [a for a in answers if a.file == file])
            if score.status is not Status.BLANK:
                by_file[file] = score
            values += self.scorer.values.get(field.key, [])
        if are_equivalent(list(by_file.values())):
            return next(reversed(by_file.values()), score)
        self.scorer.values[field.key] = values
        texts = (f"{file}:\n{s.written or s.read_as or s.status}" for file, s in by_file.items())
        message = f"The answers in {' and '.join(by_file)} differ, so a person will choose."
        score = Score(reasons=[ReviewReason(ReviewCause.FILES_DIFFER, message)])
        return attach_text(score, "\n\n".join(texts))

    def _score_within_file(self, field: Field[Any], answers: Sequence[Answer]) -> Score:
        answers = remove_duplicate_answers(answers)
        scores = list(map(self.scorer.score_answer, answers))
        scores = [score for score in scores if score.status is not Status.BLANK] or scores[:1]
        readings = dict.fromkeys(score.read_as for score in scores)
        has_one_outcome = len({(s.status, s.awarded_credit) for s in scores}) == 1
        if len(scores) == 1 or (has_one_outcome and "" not in readings):
            return scores[-1]
        self.scorer.values[field.key] = []
        if "" in readings:
            score = score_error(NeedsReviewError("Not all of these answers can be read."))
        else:
            score = Score(" or ".join(readings), findings=[CONFLICTING_ANSWERS])
        return attach_text(score, join_texts(answers))


def remove_duplicate_answers(answers: Sequence[Answer]) -> list[Answer]:
    """Keep the first of any answers that differ only in their file."""
    contents = [answer._replace(file="") for answer in answers] if answers[1:] else answers
    return [a for index, a in enumerate(answers) if contents[index] not in contents[:index]]


def join_texts(answers: Sequence[Answer]) -> str:
    return "\n".join(answer.content for answer in answers if isinstance(answer.content, str))


def are_equivalent(scores: Sequence[Score]) -> bool:
    """Correct answers are equivalent however they are worded."""
    outcomes = {(s.status, s.awarded_credit, s.read_as or s.written) for s in scores}
    return len(outcomes) <= 1 or all(score.status is Status.CORRECT for score in scores)
