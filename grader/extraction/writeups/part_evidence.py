"""Relate one part of a write-up to the record of running its code."""

from collections.abc import Iterator, Sequence, Set
from typing import Any

from ...model.review_policy import ReviewCause, ReviewReason
from ...sandbox.messages import AnswerValue
from ...spec import Field
from ..recording import Recording
from ..sheet import AnswerContent, AnswerSource, Entry
from .spans import MAX_QUOTED, SpanKind, SpanOrigin, TextSpan

INFERRED = ReviewReason(
    ReviewCause.UNCERTAIN_CANDIDATE, "This was inferred from your code, so a person will look."
)


class PartEvidence:
    def __init__(self, spans: Sequence[TextSpan], recordings: Sequence[Recording]) -> None:
        self.spans, self.code = spans, [span for span in spans if span.kind is SpanKind.CODE]
        text = [span for span in spans if span.kind in (SpanKind.PROSE, SpanKind.OUTPUT)]
        self.typed = [span for span in text if span.origin is SpanOrigin.TYPED]
        self.stored = [s for s in text if s.origin in (SpanOrigin.STORED, SpanOrigin.STALE)]
        self.steps: dict[Recording, set[int]] = {}  # that ran the part's code
        for recording in recordings:
            own = (span for span in self.code if span.file == recording.document.name)
            lines = {(s.cell, s.line + n) for s in own for n in range(s.text.count("\n") + 1)}
            self.steps[recording] = {n for n, at in recording.positions.items() if at in lines}

    @property
    def has_failure(self) -> bool:
        return any(f.step.index in s for r, s in self.steps.items() for f in r.script.failed_steps)

    def list_values(self, anywhere: bool = False) -> list[tuple[Recording, AnswerValue]]:
        """Return the values that the part made, preceded by all others if `anywhere` is true."""
        values = [(recording, value) for recording in self.steps for value in recording.values]
        own = [(r, value) for r, value in values if self.steps[r].intersection(value.steps)]
        return values + own if anywhere else own

    def iter_outputs(
        self, recording: Recording, steps: Set[int], plots: bool
    ) -> Iterator[tuple[str, str, Set[int]]]:
        """Yield each text that may show a result of the part, with its code and source steps."""
        for output in recording.outputs:
            if sources := steps & set(output.steps):
                yield output.text, recording.get_source_line(output), sources
        yield from ((span.text, span.code, steps) for span in self.stored)
        for _, value in self.list_values() if plots else ():
            for series in value.drawing.series if value.drawing else ():
                heights = " ".join(str(y) for _, y in series)
                yield heights, " ".join(span.text for span in self.code), steps

    def create_entry(
        self, field: Field[Any], content: AnswerContent, reason: ReviewReason | None = INFERRED
    ) -> Entry:
        quote = "\n".join(span.text for span in self.spans)[:MAX_QUOTED]
        location = (self.code or self.spans)[0].location if self.spans else "the code"
        return Entry(field.id, content, source=AnswerSource(location, quote, reason=reason))
