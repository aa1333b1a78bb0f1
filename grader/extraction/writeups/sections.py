"""Group the best path through a write-up into sections, and judge how certain each one is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from ...text.terms import compile_terms
from ..attribution import NUMBERED_HEADING, SETUP_CODE, SIGN_OF_VALUE, find_content, is_heading
from .alignment import Path
from .labels import Label, LabelStyle, parse_label
from .observations import Observation
from .spans import SpanKind, TextSpan
from .topics import OFF_TOPIC, UNKNOWN

MIN_TERM_COUNT = 3  # that identifies an exercise without its number
DECIMAL = re.compile(r"\.\d\d")
INTRODUCTION = compile_terms(("chapter", "homework*", "assignment", "isl*", "notebook", "book"))


@dataclass(eq=False)
class Visit:
    """Consecutive observations in one part."""

    path: Path
    observations: Sequence[Observation]

    @cached_property
    def content(self) -> list[Observation]:
        has_label = self.path.previous and self.observations[0].label
        return [each for each in self.observations[bool(has_label) :] if each.is_content]


class Section:
    """Consecutive visits to one exercise."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        path = visits[0].path
        self.visits, self.key, self.is_numbered = visits, path.part.exercise, path.is_numbered
        self.label = get_opening_label(path)
        self.is_named = self.is_numbered and self.label.style is LabelStyle.NAMED
        self.previous_label = get_opening_label(path.previous)
        self.content = [each for visit in visits for each in visit.content]
        self.term_count = sum(o.topics[self.key] for visit in visits for o in visit.observations)

    @property
    def is_unconfirmed(self) -> bool:
        """Whether only a number identifies it, which may be the homework's own."""
        return self.is_numbered and not (self.term_count or (self.is_named and self.label.chapter))

    @property
    def is_inferred(self) -> bool:
        """Whether it has no number, and has few terms or interrupts a numbered exercise."""
        interrupts = self.previous_label.number > 0 and not self.label.number
        return not self.is_numbered and (self.term_count < MIN_TERM_COUNT or interrupts)


def get_opening_label(path: Path | None) -> Label:
    return (path and path.opening and path.opening.label) or Label()


def list_sections(path: Path, observations: Sequence[Observation]) -> list[Section]:
    visits = [Visit(path, observations[path.position :])]
    while previous := path.previous:
        visits.append(Visit(previous, observations[previous.position : path.position]))
        path = previous
    groups = groupby(reversed(visits), lambda visit: (visit.path.opening, visit.path.part.exercise))
    return [Section(list(group)) for _, group in groups]


def iter_unattributed_spans(sections: Sequence[Section]) -> Iterator[TextSpan]:
    """Yield the spans of one file that may answer a question other than their section's."""
    preamble, *others = sections
    spans = [each.span for each in preamble.content]
    prose = [s for s in spans if s.kind is SpanKind.PROSE and not INTRODUCTION.search(s.text)]
    if (position := find_content(span.text for span in prose)) is not None:
        yield prose[position]
    yield from (s for s in spans if s.kind is SpanKind.OUTPUT and SIGN_OF_VALUE.search(s.text))
    code = (s for s in spans if s.kind is SpanKind.CODE and not SETUP_CODE.match(s.text))
    yield from (s for s in code if not others or DECIMAL.search(s.text))
    seen_keys = {OFF_TOPIC.exercise, UNKNOWN.exercise}
    for section in others:
        if section.key in seen_keys:
            yield from (each.span for each in section.content)
        seen_keys.add(section.key)
        yield from (each.span for each in section.content if not each.is_searched)
        yield from iter_stray_labels(section)
        yield from iter_unknown_starts(section)


def iter_stray_labels(section: Section) -> Iterator[TextSpan]:
    """Yield the content under each label that is repeated or unused, unless it is on topic."""
    for visit in section.visits:
        is_repeated = visit.path.previous and visit.path.part in visit.path.previous.visited
        for each in visit.observations[0 if is_repeated else 1 :]:
            is_stray = each.label and (each.label.number or each.label.letter) and not each.is_item
            if is_stray and not any(section.key in other.topics for other in each.body):
                yield from (other.span for other in each.body if other.is_content)


def iter_unknown_starts(section: Section) -> Iterator[TextSpan]:
    """Yield each unknown heading with text under it, each scan, and each label inside code."""
    spans = [each.span for each in section.content]
    has_code = any(span.kind is not SpanKind.PROSE for span in spans)
    level = get_heading_level(section.label.text) if section.label.text else 0
    for each, following in pairwise(section.content):
        text = each.span.text
        if each.span.kind is SpanKind.PROSE and is_heading(text) and section.key not in each.topics:
            is_subheading = get_heading_level(text) > level and not NUMBERED_HEADING.match(text)
            if not ((has_code and is_subheading) or is_heading(following.span.text)):
                yield each.span
    for span in spans:
        labels = map(parse_label, span.text.split("\n") if span.kind is not SpanKind.PROSE else ())
        is_scan = not has_code and ("![" in span.text or "<img" in span.text)
        if is_scan or any(
            each and each.number and each.style is LabelStyle.NAMED for each in labels
        ):
            yield span


def get_heading_level(heading: str) -> int:
    """Return 1 to 6 for a Markdown heading, and 7 for any other."""
    return len(heading) - len(heading.lstrip("#")) or 7
