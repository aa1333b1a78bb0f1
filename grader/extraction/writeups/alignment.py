"""Align a write-up to the parts of a question set, by the Viterbi algorithm.

Each state is a `Part`. A path gains the score of the evidence for each of its transitions, and
`TOPIC` for each term that it reads while in that term's exercise. The best path wins.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...packs.editions import Edition
from ..attribution import is_heading
from .labels import Label, LabelStyle
from .observations import Observation, has_topic
from .spans import SpanKind
from .topics import OFF_TOPIC, UNKNOWN, Part, TopicIndex

# The scores of the evidence for an exercise
TOPIC, MAX_TERM_COUNT = 3.0, 2
NAMED_NUMBER, UNASSIGNED_NUMBER, ASCENDING_NUMBER, UNLIKELY_NUMBER = 5.0, 2.0, 0.2, -2.0
FIRST_TOPIC, OTHER_NUMBER, NO_NUMBER, LEAVING_LETTER = -1.0, -4.0, -6.5, -5.0
# The scores of the evidence for a part
LETTER, LIST_ITEM, QUESTION_TOPIC, FITTED_MODEL, BODY_TOPIC = 2.5, 0.2, 3.0, 3.0, 0.5
TITLE_TOPIC, CODE_TOPIC, CAPTION_TOPIC, REMARK_TOPIC, REPEATED_MODEL = 1.1, 1.0, 0.5, 0.1, 0.01
SKIPPED_PART, MISORDERED_FACTOR = -0.15, 0.2

MAX_CAPTION_WORDS = MAX_ANSWER_SENTENCES = 12
BEAM_WIDTH = 25.0  # a path that is further below the best is dropped


class Path(NamedTuple):
    """The last transition of a path."""

    part: Part = UNKNOWN
    opening: Observation | None = None  # that started the exercise
    is_numbered: bool = False  # `opening` has the exercise's number
    label: Label | None = None  # that started the part
    position: int = 0  # the index of the observation that it was made on
    visited: frozenset[Part] = frozenset()
    previous: Path | None = None

    def open_exercise(self, part: Part, opening: Observation, is_numbered: bool = False) -> Path:
        return Path(part, opening, is_numbered, None, self.position, self.visited)

    def count_skipped(self, part: Part) -> int:
        """Work before any label is usually for the first part, so that one is never skipped."""
        reached = (each.index for each in self.visited if each.exercise == part.exercise)
        return max(0, part.index - max([1, *reached]) - 1)


type Transition = tuple[float, Path]


def align_observations(
    observations: Sequence[Observation], index: TopicIndex, edition: Edition
) -> Transition:
    """Return the best path and its score. Ties go to the earlier transition."""
    best: dict[Part, Transition] = {UNKNOWN: (0, Path())}
    relevant_topics = set(index.exercise_keys)  # and those of the exercises that a path has reached
    for position, observation in enumerate(observations):
        if not observation.label and relevant_topics.isdisjoint(observation.topics):
            continue
        candidates = []
        for score, path in best.values():
            for gain, new in iter_transitions(path, observation, index, edition):
                if new is not path:
                    if new.part.exercise != path.part.exercise:
                        relevant_topics.update(
                            *(p.topics for p in index.list_parts(new.part.exercise))
                        )
                    visited = path.visited | {new.part}
                    new = new._replace(position=position, visited=visited, previous=path)
                term_count = min(observation.topics[new.part.exercise], MAX_TERM_COUNT)
                candidates.append((round(score + gain + TOPIC * term_count, 2), new))
        candidates.sort(key=lambda pair: (pair[0], -pair[1].position))
        minimum = candidates[-1][0] - BEAM_WIDTH
        best = {path.part: (score, path) for score, path in candidates if score >= minimum}
    return max(best.values(), key=lambda pair: (pair[0], -pair[1].position))


def iter_transitions(
    path: Path, observation: Observation, index: TopicIndex, edition: Edition
) -> Iterator[Transition]:
    for score, opened in iter_exercise_transitions(path, observation, index, edition):
        yield score, opened
        parts = index.list_parts(opened.part.exercise)
        if observation.label:
            scores = score_letters(opened, observation, index.get_letters(parts[0], edition))
        else:
            scores = score_topics(opened, observation, parts)
        for gain, part in scores:
            is_labeled = observation.label and (observation.label.letter or gain > LIST_ITEM)
            if gain > 0:
                label = observation.label if is_labeled else None
                yield score + gain, opened._replace(part=part, label=label)


def iter_exercise_transitions(
    path: Path, observation: Observation, index: TopicIndex, edition: Edition
) -> Iterator[Transition]:
    label, current = observation.label or Label(), path.part.exercise
    topics = index.exercise_keys & {*observation.topics, *observation.section_topics}
    is_named = label.style is LabelStyle.NAMED and bool(label.number or label.chapter)
    is_foreign = label.chapter not in index.chapters
    if not (is_named and label.number):
        yield 0, path
    if is_named and is_foreign:
        yield UNASSIGNED_NUMBER, path.open_exercise(OFF_TOPIC, observation, is_numbered=True)
    elif is_named and (label.number or path.part is OFF_TOPIC):
        yield 0, path.open_exercise(UNKNOWN, observation)
    elif path.part is OFF_TOPIC and path.is_numbered:
        return
    for key, (chapter, number) in index.numbers[edition].items() if label.number else ():
        is_chapter = label.chapter in ("", chapter) or key in topics  # it may be mistyped
        if number == label.number and is_chapter and (is_named or key != current):
            score = NAMED_NUMBER if key in index.assigned_keys else UNASSIGNED_NUMBER
            score = score if is_named else score_plain_number(path, observation, label, key)
            yield score, path.open_exercise(index.list_parts(key)[0], observation, True)
    score = OTHER_NUMBER if label.number else NO_NUMBER + LEAVING_LETTER * bool(path.label)
    if path.part is UNKNOWN or (label.number and not path.is_numbered):
        score = FIRST_TOPIC
    for key in sorted(topics) if not is_foreign else ():
        if key != current or is_named:
            yield (
                0 if is_named else score,
                path.open_exercise(index.list_parts(key)[0], observation),
            )


def score_plain_number(path: Path, observation: Observation, label: Label, key: str) -> float:
    """Score the number of exercise `key` in a `label` that may be a list item or a value."""
    last = (path.opening and path.opening.label) or Label(style=LabelStyle.LISTED)
    is_next = label.number == last.number + 1
    is_ascending = is_next or (label.number > last.number and label.style > LabelStyle.BARE)
    is_notes = label.style is LabelStyle.SECTION and len(observation.body) > MAX_ANSWER_SENTENCES
    is_series = last.style < LabelStyle.NAMED or (is_next and label.style is LabelStyle.LISTED)
    is_series = path.part is UNKNOWN or (path.is_numbered and is_series)
    is_value = label.style is LabelStyle.BARE and not observation.body and bool(path.label)
    fits = key in observation.section_topics or (
        is_series and is_ascending and not (is_notes or is_value)
    )
    return ASCENDING_NUMBER if fits and not observation.is_item else UNLIKELY_NUMBER


def score_letters(
    path: Path, observation: Observation, parts: dict[str, Part]
) -> Iterator[tuple[float, Part]]:
    """Score `parts` for a label. Its pasted question or its code may overrule its letter."""
    label, body = observation.label or Label(), observation.body
    own, own_score = parts.get(label.letter), LETTER
    if label.style is LabelStyle.LISTED and not (path.label and path.label.letter):
        # Knitting turns (a) and (b) into the list items 1. and 2., or into 1. and 1.
        following = [part for part in parts.values() if part.index > path.part.index]
        is_next = label.number in (1, len(parts) - len(following) + 1)
        own = following[0] if following and is_next and observation is not path.opening else None
        own_score = LIST_ITEM
    if parts and label.letter == chr(ord(max(parts)) + 1):
        yield LIST_ITEM, UNKNOWN
    if not own or (own is path.part and path.label):
        return
    asked = [each for each in body[:1] if each.span.kind is SpanKind.QUESTION]
    code = [each for each in body if each.span.is_working_code and own.is_model]
    for part in parts.values():
        score = QUESTION_TOPIC * has_topic(part, asked)
        score += FITTED_MODEL * (part.is_model and has_topic(part, code))
        score += (part is own) * (own_score + BODY_TOPIC * has_topic(part, body))
        if part in path.visited or part.index < path.part.index:
            yield score * MISORDERED_FACTOR * (part is own or part not in path.visited), part
        else:
            yield score + SKIPPED_PART * path.count_skipped(part), part


def score_topics(
    path: Path, observation: Observation, parts: Sequence[Part]
) -> Iterator[tuple[float, Part]]:
    """Score the `parts` that unlabeled text names. Only models may be out of order."""
    current, span = path.part, observation.span
    named = [part for part in parts if not part.topics.isdisjoint(observation.topics)]
    is_work = observation.is_content and span.kind is not SpanKind.PROSE
    if not named or (current in named and (current.is_model or not is_work)):
        return
    if path.label and (observation.follows_label or not observation.is_content):
        return
    if is_work or span.kind is SpanKind.CODE:
        score = CODE_TOPIC * is_work
    elif span.kind is SpanKind.QUESTION or is_heading(span.text):
        score = TITLE_TOPIC
    else:
        score = CAPTION_TOPIC if len(span.text.split()) <= MAX_CAPTION_WORDS else REMARK_TOPIC
    is_unordered = not path.label and (current.is_model or not current.index)
    for part in named:
        is_new = part.index > current.index and part not in path.visited
        if not part.is_model:
            yield is_new * (score + SKIPPED_PART * path.count_skipped(part)), part
        elif part.key not in observation.models or not (is_new or is_unordered):
            continue
        elif part not in path.visited and score >= CODE_TOPIC:
            yield score, part
        elif parts[-1].is_model or span.kind is SpanKind.OUTPUT:
            yield REPEATED_MODEL * is_unordered * bool(score), part
        elif is_work and current.index:
            # A model that is fitted again may be for the last part, so it goes to neither.
            yield REPEATED_MODEL, parts[0] if observation.is_fit else part
