"""Select a field's answer from the spans of its part, as from the text on a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...cues import Cue
from ...model.errors import NeedsReviewError, UnreadableError
from ...model.review_policy import ReviewCause, ReviewReason
from ...spec import AnyOf, Exercise, Field
from ...text.analysis import Passage
from ...text.candidates import Decision, Rule
from ...text.question import Question
from ..sheet import AnswerSource, Entry
from .printouts import split_output_lines
from .spans import SpanKind, SpanOrigin, TextSpan

MAX_SEARCHED = 100_000  # characters of one part
STORED_ONLY = ", from stored output only"
STALE = "The stored output is not what the code gives when run from the top:"


def can_select_answer(field: Field[Any]) -> bool:
    return field.reads_prose


def select_entry(
    field: Field[Any], exercise: Exercise, cue: Cue, spans: Sequence[TextSpan]
) -> Entry | None:
    """Return the entry for the answer that `spans` state, or None if they state none."""
    if not field.reads_prose or sum(len(span.text) for span in spans) > MAX_SEARCHED:
        return None
    question = exercise.describe_field(field, is_shared=True)
    question = question._replace(
        names=(*question.names, cue.says), asides=(*question.asides, cue.aside)
    )
    fresh = merge_entries(field, question, [s for s in spans if s.origin is not SpanOrigin.STALE])
    stale = merge_entries(field, question, [s for s in spans if s.origin is SpanOrigin.STALE])
    if not (stale and stale.source and isinstance(stale.content, Decision)):
        return fresh
    rerun = fresh.source if fresh and fresh.steps and not fresh.doubt else None
    if rerun and rerun.text == stale.source.text:
        return fresh
    shown = f"{rerun.text} (rerun); " if rerun else ""
    message = f"{STALE} {shown}{stale.source.text} (stored)."
    if not (fresh and rerun):
        return stale._replace(content=NeedsReviewError(message, ReviewCause.STALE_OUTPUT))
    reason = ReviewReason(ReviewCause.STALE_OUTPUT, message)
    return fresh._replace(source=rerun._replace(reason=reason, stale=stale.content))


def merge_entries(field: Field[Any], question: Question, spans: Sequence[TextSpan]) -> Entry | None:
    """Read each file by itself. An answer that differs from the best file's is its rival."""
    files = (list(group) for _, group in groupby(spans, lambda span: span.file))
    found = [
        (e, e.content)
        for file in files
        if (e := find_entry(field, question, file)) and isinstance(e.content, Decision)
    ]
    if not found:
        return None
    entry, best = min(
        found,
        key=lambda pair: (bool(pair[1].rivals), list(Rule).index(pair[1].rule), not pair[0].steps),
    )
    values = AnyOf(field.get_values(best.reading))
    others = [d.reading for _, d in found if d is not best and not d.reason]
    rivals = [each for each in others if not field.matches(each, values)]
    return entry._replace(content=replace(best, rivals=[*best.rivals, *rivals]))


def find_entry(field: Field[Any], question: Question, spans: Sequence[TextSpan]) -> Entry | None:
    pairs = [(span, passage) for span in spans for passage in create_passages(span, field)]
    try:
        decision = (
            field.select_answer([passage for _, passage in pairs], question) if pairs else None
        )
    except UnreadableError:
        return None
    if not (decision and decision.selected):
        return None
    span, passage = pairs[decision.selected.clause.passage_index]
    location = span.location + STORED_ONLY * (span.origin is SpanOrigin.STORED)
    text = str(decision.selected.value) if field.is_printed_table else field.show(decision.reading)
    quote = text if field.is_printed_table else passage.text
    return Entry(field.id, decision, span.steps, AnswerSource(location, quote, text))


def create_passages(span: TextSpan, field: Field[Any]) -> Iterator[Passage]:
    passage = Passage(span.text, span.code, span.kind is SpanKind.OUTPUT)
    if passage.is_output and not field.is_printed_table:
        yield from split_output_lines(passage)
    elif span.kind is not SpanKind.CODE:
        yield passage
