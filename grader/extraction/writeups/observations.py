"""Convert a write-up's spans to the evidence that the alignment scores."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile, zip_longest
from pathlib import Path

from ...documents.document import WriteUp
from .labels import Label, LabelStyle, parse_file_label, parse_label
from .outputs import extract_spans
from .questions import count_question_sentences
from .sentences import split_paragraph_sentences
from .spans import SpanKind, SpanOrigin, TextSpan
from .topics import Part, TopicIndex, find_number_topics

MIN_LISTED_QUESTIONS, MAX_LIST_LENGTH = 3, 20
MAX_SENTENCE_RUN = 500  # after this many with no label or code, prose is not searched for terms
QUOTE_MARK = re.compile(r"(?m)^ *(> ?)+")
PLACEHOLDER = re.compile(
    r"(?i)[\W_]*+((your )?(answer|solution|code|question)s?( here)?|todo)?\W*+"
)
NEXT_LABEL = re.compile(r"(?<=[^a-z]\s)(?:\d\d?(?=\(?[b-z][.):] )|(?=\(?[b-z]\) ))\(?([b-z])")
PRINTED_LABEL = re.compile(r"(?i)[-=# ]*+(part \(?[a-z]\b|\([a-z]\))")
ASSIGNMENT = re.compile(r"(?:[\w., \t]++(?:<-|=(?!=)))?")
IDENTIFIER = re.compile(r"[^\W\d][\w.]*")


@dataclass(slots=True, eq=False)
class Observation:
    """A label, a sentence, a line of code or an output."""

    span: TextSpan
    topics: Counter[str] = field(default_factory=Counter)
    models: frozenset[str] = frozenset()  # the topics of the one model that it is about
    is_fit: bool = False  # it assigns a new model to a variable
    follows_label: bool = False
    is_searched: bool = True
    label: Label | None = None
    # The remaining attributes are set only for a label.
    is_item: bool = False  # of a numbered list inside an exercise
    body: list[Observation] = field(default_factory=list)  # up to the next label
    section_topics: set[str] = field(default_factory=set)  # up to the next exercise number

    @property
    def is_content(self) -> bool:
        """Whether it may be or produce an answer, as an unused label such as `50.` may."""
        if label := self.label:
            is_marker = label.style is LabelStyle.LISTED and label.number <= MAX_LIST_LENGTH
            is_value = label.style < LabelStyle.NAMED and not (is_marker and self.body)
            return is_value or (label.text.isupper() and not (label.number or self.body))
        return self.span.kind in (SpanKind.PROSE, SpanKind.OUTPUT) or self.span.is_working_code

    @property
    def is_pasted_output(self) -> bool:
        return self.span.kind is SpanKind.OUTPUT and self.span.origin is SpanOrigin.TYPED


def has_topic(part: Part, observations: Iterable[Observation]) -> bool:
    return any(not part.topics.isdisjoint(each.topics) for each in observations)


def list_observations(write_up: WriteUp, index: TopicIndex) -> list[Observation]:
    """The file's name is the first label, unless the text has another that is as reliable."""
    spans = (piece for span in extract_spans(write_up) for piece in split_span(span, index))
    observations = move_labels_above_code(list(iter_observations(spans, index)))
    name = write_up.document.name
    if label := parse_file_label(Path(name).stem):
        labels = (each.label for each in observations if each.label and each.label.number)
        rivals = (each.number for each in labels if each.style >= label.style)
        if next(rivals, label.number) == label.number:
            span = TextSpan(SpanKind.QUESTION, "", name, 1)
            observations.insert(0, Observation(span, label=label))
    propagate_models(observations)
    annotate_labels(observations, index)
    return drop_question_lists(observations)


def split_span(span: TextSpan, index: TopicIndex) -> Iterator[TextSpan]:
    """Split a span that has several parts, as in "(a) 0.27 (b) 0.19" or the output of a loop."""
    if span.kind is SpanKind.OUTPUT:
        yield from split_output(span, index)
        return
    label = parse_label(span.text.partition("\n")[0]) if span.kind is SpanKind.PROSE else None
    start, letter = 0, label.letter if label else ""
    for match in NEXT_LABEL.finditer(span.text) if letter else ():
        if ord(match[1]) == ord(letter) + 1:
            yield span._replace(text=span.text[start : match.start()])
            start, letter = match.start(), match[1]
    yield span._replace(text=span.text[start:]) if start else span


def split_output(span: TextSpan, index: TopicIndex) -> Iterator[TextSpan]:
    """Split before each printed label and each model's name. A table's rows keep its header."""
    lines = span.text.split("\n")
    models = {n: keys for n, line in enumerate(lines) if (keys := index.find_subject(line))}
    models = models if len(set(models.values())) > 1 else {}
    labels = [n for n, line in enumerate(lines) if PRINTED_LABEL.match(line)]
    above = lines[: min(models, default=0)]
    header = [line for line in above if len(line.split()) > 1 and not find_number_topics(line)][-1:]
    for start, end in pairwise(sorted({0, *models, *labels, len(lines)})):
        is_row = start in models and end == start + 1
        yield span._replace(text="\n".join([*header * is_row, *lines[start:end]]))


def iter_observations(spans: Iterable[TextSpan], index: TopicIndex) -> Iterator[Observation]:
    expects_question, run_length = True, 0
    for span in spans:
        line, _, below = span.text.partition("\n")
        label = None if span.kind is SpanKind.CODE else parse_label(line)
        if label and (span.kind is SpanKind.PROSE or label.style is LabelStyle.NAMED):
            yield Observation(span._replace(text=label.text), label=label)
            text = f"{label.rest}\n{below}" if label.rest else below
            span = span._replace(text=text, line=span.line + (not label.rest))
            expects_question, run_length = True, 0
        if span.kind is SpanKind.CODE:
            run_length, topics = 0, index.count_topics(span.text.partition("#")[0])
            yield Observation(span, topics, index.get_model(topics))
        elif span.kind is SpanKind.PROSE and run_length > MAX_SENTENCE_RUN:
            yield Observation(span, is_searched=False)
        elif span.kind is SpanKind.PROSE:
            is_styled = line.lstrip().startswith(("#", "*", "_", ">"))
            for sentence in classify_sentences(span, expects_question or is_styled):
                run_length, topics = run_length + 1, index.count_topics(sentence.text)
                models = index.get_model(topics)
                if sentence.kind is SpanKind.PROSE and not is_styled:
                    expects_question, models = False, models and index.find_subject(sentence.text)
                yield Observation(sentence, topics, models)
        elif span.text.strip():
            models = next(filter(None, map(index.find_subject, span.text.split("\n"))), frozenset())
            yield Observation(span, Counter(models), models)


def classify_sentences(paragraph: TextSpan, may_be_question: bool) -> Iterator[TextSpan]:
    paragraph = paragraph._replace(text=QUOTE_MARK.sub("", paragraph.text))
    spans = [s for s in split_paragraph_sentences(paragraph) if not PLACEHOLDER.fullmatch(s.text)]
    count = count_question_sentences([span.text for span in spans]) if may_be_question else 0
    yield from (span._replace(kind=SpanKind.QUESTION) for span in spans[:count])
    yield from spans[count:]


def move_labels_above_code(observations: Sequence[Observation]) -> list[Observation]:
    """Give a part its code, where the letters stand between code and its pasted output."""
    moved: list[Observation] = []
    start = 0  # the index in `moved` after the last pasted output, or 0 after a label
    for each, following in zip_longest(observations, observations[1:]):
        is_misplaced = start and each.label and following and following.is_pasted_output
        is_remark = 0 < start == len(moved) and each.span.kind is SpanKind.PROSE  # on that output
        moved.insert(start if is_misplaced else len(moved), each)
        if each.label:
            start = 0
        elif each.is_pasted_output or is_remark:
            start = len(moved)
    return moved


def propagate_models(observations: Sequence[Observation]) -> None:
    """Give a line of code that names no model the model from which its variables were computed."""
    by_variable: dict[str, frozenset[str]] = {}
    for line in (each for each in observations if each.span.kind is SpanKind.CODE):
        if not line.span.is_working_code:  # an import, which may give a model another name
            by_variable |= dict.fromkeys(
                IDENTIFIER.findall(line.span.text.partition(" as ")[2]), line.models
            )
            continue
        targets = ASSIGNMENT.match(line.span.text)[0]  # type: ignore[index]
        names = IDENTIFIER.findall(line.span.text, len(targets))
        models = (by_variable.get(name) or by_variable.get(name.split(".")[0]) for name in names)
        inherited = set(filter(None, models))
        line.is_fit = bool(targets and line.models and not inherited)
        if not line.models and len(inherited) == 1:
            line.models = inherited.pop()
            line.topics.update(line.models)
        by_variable |= dict.fromkeys(IDENTIFIER.findall(targets), line.models)


def annotate_labels(observations: Sequence[Observation], index: TopicIndex) -> None:
    """Give each label the context that it has from the labels before it and the text after it."""
    chapter, next_item, exercise = "", 0, Label()
    body: list[Observation] = []
    open_sections: list[Observation] = []  # the last exercise number, and the last "(a)"
    for observation in observations:
        if not (label := observation.label):
            observation.follows_label = not body
            body.append(observation)
            for each in open_sections:
                each.section_topics.update(observation.topics)
            continue
        if not exercise.number and label.text.startswith(tuple(f"# {c}. " for c in index.chapters)):
            label = Label(str(label.number))  # the chapter's title
        body, chapter = observation.body, chapter if label.number else label.chapter or chapter
        label = label._replace(chapter=label.chapter or chapter) if label.number else label
        is_listed = label.style is LabelStyle.LISTED and exercise.number > 0
        observation.is_item = is_listed and label.number in (1, next_item)
        next_item = label.number + 1 if observation.is_item else 0
        if label.repeats_number(exercise) and not observation.is_item:
            label = Label(letter=label.letter)
        if label.number and not observation.is_item:
            exercise, open_sections = label, [observation]
        elif label.letter == "a":
            open_sections[bool(exercise.number) :] = [observation]
        observation.label = label


def drop_question_lists(observations: Sequence[Observation]) -> list[Observation]:
    """Drop a list of questions from (a) on, if code for any of them follows it."""
    dropped: set[Observation] = set()
    run: list[Observation] = []
    for each in observations:
        if each.label and each.label.letter and (run or each.label.letter == "a"):
            run.append(each)
        elif each.is_content and not each.label:
            if len(run) >= MIN_LISTED_QUESTIONS and each.span.kind is SpanKind.CODE:
                dropped.update(
                    run,
                    *(o.body for o in run[:-1]),
                    takewhile(lambda o: not o.is_content, run[-1].body),
                )
            run = []
    return [each for each in observations if each not in dropped]
