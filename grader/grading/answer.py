"""Scores one answer: parse it, compare it with the expected value, and audit it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import Any

from ..extraction.answers import MAX_ANSWER_LENGTH, Answer
from ..model.codes import Finding, FindingCode, Status
from ..model.errors import (
    BlankAnswerError,
    CodeFailedError,
    NeedsReviewError,
    UnreadableError,
    log_internal_error,
)
from ..model.score import FULL_CREDIT, Score
from ..spec import AnyOf, Code, Context, Drawing, Exercise, Field, Follows, get_alternatives
from ..text.analysis import Passage
from ..text.candidates import Decision
from . import review_reasons

PNG_SIGNATURE = b"\x89PNG"


class AnswerScorer:
    """Scores one student's answers to one exercise, and keeps their values for follow-through."""

    def __init__(self, exercise: Exercise, evidence: list[Any]) -> None:
        self.exercise, self.evidence = exercise, evidence
        self.fields = {field.key: field for field in exercise.fields}
        self.values: dict[str, list[Any]] = {}  # by field key; empty if the answer was not parsed
        self.unexplained_keys: list[str] = []  # of wrong answers that match no known mistake

    def score_answer(self, answer: Answer) -> Score:
        text = answer.content if isinstance(answer.content, str) else ""
        try:
            score = self._score_content(answer)
        except UnreadableError as error:
            score = score_error(review_reasons.escalate_if_worded(error, text))
        except Exception as error:  # an internal error must not become a zero, or stop a class
            score = score_error(error)
        return attach_text(score, text).flag_for_review(answer.reason)

    def _score_content(self, answer: Answer) -> Score:
        match answer.content:
            case Exception() as error:
                return score_error(error)
            case Code() as code:
                return answer.field.score_code(code)
            case Drawing() as drawing:
                picture = drawing.png if drawing.png.startswith(PNG_SIGNATURE) else b""
                return answer.field.score_drawing(drawing)._replace(picture=picture)
            case Decision() as decision:
                return self._score_decision(answer, decision)
            case text:
                self.values.setdefault(answer.field.key, [])
                decision = parse_answer(text, answer.field, self.exercise, answer.is_shared)
                score = self._score_decision(answer, decision)
                return score.flag_for_review(
                    review_reasons.check_remarks(text, answer.field, self.exercise)
                )

    def _score_decision(self, answer: Answer, decision: Decision[Any]) -> Score:
        field = answer.field
        self.values[field.key] = values = field.get_values(decision.reading)
        text = answer.source.quote if answer.source else str(answer.content)
        context = Context(self.values, self.evidence, answer.steps, text)

        def score_reading(reading: Any) -> Score:
            try:
                return field.adjust_score(reading, self._compare_reading(field, reading), context)
            except NeedsReviewError as error:
                return score_error(error)

        score = score_reading(decision.reading)
        reason = review_reasons.check_other_readings(score, decision, field, score_reading)
        score = score.flag_for_review(reason, decision.rule.reason)
        if field.has_chart and score.status.is_scored:
            score = score._replace(chart_values=json.dumps(values))
        return score._replace(explanation=decision.explanation)

    def _compare_reading(self, field: Field[Any], reading: Any) -> Score:
        read_as = field.show(reading)
        if field.matches(reading, get_alternatives(field.answer)):
            return Score(read_as, FULL_CREDIT, field.get_notes(reading))
        follows = field.follows
        if follows and field.matches(
            reading, compute_follow_through(follows, self.fields, self.values)
        ):
            earlier_ids = ", ".join(id for id in follows.earlier if self.values.get(id))
            message = f"This follows from your {earlier_ids}. A slip there is charged only once."
            return Score(read_as, FULL_CREDIT, [Finding(FindingCode.FOLLOW_THROUGH, message)])
        # Two digits can match several mistakes, and a wrong diagnosis is worse than none.
        match [m for m in field.mistakes if field.matches(reading, get_alternatives(m.value))]:
            case [mistake]:
                return Score(read_as, findings=[Finding(mistake.code, mistake.hint)])
        self.unexplained_keys.append(field.key)
        diagnosis = field.diagnose(reading)
        return Score(read_as, field.get_partial_credit(reading), [diagnosis] if diagnosis else [])


@lru_cache(maxsize=2048)  # students in a class type many identical answers
def parse_answer(
    text: str, field: Field[Any], exercise: Exercise, is_shared: bool
) -> Decision[Any]:
    try:
        return field.select_answer([Passage(text)], exercise.describe_field(field, is_shared))
    except UnreadableError:
        if is_shared:
            raise review_reasons.create_unplaced_error(field) from None
        raise


def compute_follow_through(
    follows: Follows, fields: Mapping[str, Field[Any]], values: Mapping[str, list[Any]]
) -> AnyOf:
    """Compute an answer from the student's earlier `values`, or the expected ones if missing."""
    inputs = [values.get(id) or get_alternatives(fields[id].answer)[:1] for id in follows.earlier]
    results = []
    for arguments in product(*inputs):
        with suppress(ArithmeticError, ValueError):  # the student's value is out of the domain
            results.append(follows.compute(*arguments))
    return AnyOf(result for result in results if result is not None)


def score_error(error: Exception | None) -> Score:
    """Return the score of an answer that `error` prevented from being compared. None is blank."""
    match error:
        case None | BlankAnswerError():
            return Score(error_status=Status.BLANK)
        case NeedsReviewError():
            return Score(reasons=[error.reason])
        case UnreadableError():
            return Score(findings=[error.finding], error_status=Status.UNREADABLE)
        case CodeFailedError():
            finding = Finding(FindingCode.CODE_FAILED, f"Your code {error}.")
            return Score(findings=[finding], error_status=Status.FAILED)
    message = f"{log_internal_error(error)} A person will mark this."
    finding = Finding(FindingCode.GRADER_ERROR, message)
    return Score(findings=[finding], error_status=Status.GRADER_ERROR)


def attach_text(score: Score, text: str) -> Score:
    """Return `score` with `text` as what the student wrote."""
    if score.error_status is Status.BLANK:
        return score
    return score._replace(written=text.strip("\n")[:MAX_ANSWER_LENGTH])
