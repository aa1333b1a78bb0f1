"""The exercises and parts that a write-up may answer, and the terms that identify them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

from ...cues import NEVER_MATCHES, Cue
from ...model.ids import get_id_prefixes, normalize_id
from ...packs.editions import Edition
from ...packs.question_set import QuestionSet
from ...spec import Field
from ...text.terms import compile_terms

SUBJECT_WORD_COUNT = 3
PROMPT_NUMBER = re.compile(r"\d*\.\d+|\d\d+")
NUMBERED_ID = re.compile(r"(?:(\d+)\.|[a-z]*)(\d+)")


@dataclass(frozen=True, eq=False)
class Part:
    """A state of the alignment. Part 0 of an exercise holds what is in none of its other parts."""

    exercise: str  # its key
    key: str = ""
    index: int = 0
    topics: frozenset[str] = frozenset()  # the key of its cue, or numbers from its prompt
    is_model: bool = False


OFF_TOPIC = Part("")  # such as another chapter. Its cue has the empty id
UNKNOWN = Part("?")


class TopicIndex:
    """The cues of a question set. A topic is the key of a cue, or a number."""

    def __init__(self, question_set: QuestionSet) -> None:
        # The first edition listed has every part, under its key.
        complete = question_set.with_edition(question_set.editions[0])
        self.question_set = complete.with_variant(question_set.variant)
        loaders = complete.loaders.values()
        self.cues = {key: cue for pack in complete.packs for key, cue in pack.cues.items()}
        self.cues |= {s.key: Cue((s.load_exercise("").title,)) for s in loaders if not s.pack.cues}
        self.terms = {key: c.topic for key, c in self.cues.items() if c.topic != NEVER_MATCHES}
        # Matching lowercase text is several times faster than ignoring case.
        lowered = (
            f"(?i:{t})" if isinstance(t, str) else tuple(map(str.lower, t))
            for t in self.terms.values()
        )
        self.any_term = re.compile(compile_terms(*lowered).pattern)
        self.keys_by_term: dict[str, list[str]] = {}
        self.exercise_keys = {OFF_TOPIC.exercise, *(loader.key for loader in loaders)}
        self.assigned_keys = set(filter(question_set.is_assigned, self.exercise_keys - {""}))
        self.numbers = {edition: self._get_numbers(edition) for edition in complete.editions}
        self.chapters = {"", *(c for each in self.numbers.values() for c, _ in each.values())}
        self.list_parts, self.get_letters = cache(self._list_parts), cache(self._get_letters)

    def count_topics(self, text: str) -> Counter[str]:
        """Count the distinct terms of each topic in `text`."""
        text = text.lower()
        starts = {match[0]: match.start() for match in self.any_term.finditer(text)}
        for term in starts.keys() - self.keys_by_term.keys():
            keys = (k for k, t in self.terms.items() if compile_terms(t).match(text, starts[term]))
            self.keys_by_term[term] = list(keys)
        return Counter(chain(find_number_topics(text), *map(self.keys_by_term.__getitem__, starts)))

    def get_model(self, topics: Iterable[str]) -> frozenset[str]:
        """Return the model topics among `topics`, or none if they are of different models."""
        keys = frozenset(key for key in topics if key in self.terms and self.cues[key].is_model)
        return keys if len({self.terms[key] for key in keys}) == 1 else frozenset()

    def find_subject(self, text: str) -> frozenset[str]:
        """Return the topics of the model that the first words of `text` name."""
        words = " ".join(text[:100].lower().split()[:SUBJECT_WORD_COUNT])
        has_term = self.any_term.search(words)  # most lines of output have none
        return self.get_model(self.count_topics(words)) if has_term else frozenset()

    def get_field_cue(self, field: Field[Any]) -> Cue:
        """Return a cue whose terms come from the nearest id prefix that has some."""
        by_id = {normalize_id(key): cue for key, cue in self.cues.items()}
        cues = [by_id[key] for key in get_id_prefixes(field.key) if key in by_id]
        return Cue(
            says=next((cue.says for cue in cues if cue.says != NEVER_MATCHES), NEVER_MATCHES),
            aside=next((cue.aside for cue in cues if cue.aside != NEVER_MATCHES), NEVER_MATCHES),
        )

    def get_part(self, exercise_key: str, field: Field[Any]) -> Part:
        first, *others = self.list_parts(exercise_key)
        prefixes = get_id_prefixes(field.key)
        return next((part for part in others if normalize_id(part.key) in prefixes), first)

    def _list_parts(self, key: str) -> list[Part]:
        """A part has a letter or a cue. Without a cue, its prompt's own numbers are its topics."""
        if key in (OFF_TOPIC.exercise, UNKNOWN.exercise):
            return [UNKNOWN if key else OFF_TOPIC]
        exercise = self.question_set.get_exercise(self.question_set.edition.get_id(key) or key)
        numbers: dict[str, set[str]] = defaultdict(set)
        for field in exercise.fields:
            if letter := get_letter(field.key, key):
                numbers[key + letter] |= find_number_topics(field.prompt)
        counts = Counter(chain(find_number_topics(exercise.setting), *numbers.values()))
        parts = [Part(key, key)]
        for name in [*numbers, *(name for name in self.terms if name.startswith(f"{key}."))]:
            topics = [name] if name in self.terms else [n for n in numbers[name] if counts[n] == 1]
            parts.append(
                Part(key, name, len(parts), frozenset(topics), bool(self.get_model([name])))
            )
        return parts

    def _get_letters(self, first: Part, edition: Edition) -> dict[str, Part]:
        """Return the parts after `first` in its exercise, by their letters in `edition`."""
        id, parts = edition.get_id(first.key) or "", self.list_parts(first.exercise)[1:]
        return {x: part for part in parts if (x := get_letter(edition.get_id(part.key) or "", id))}

    def _get_numbers(self, edition: Edition) -> dict[str, tuple[str, int]]:
        """Return the chapter and the number in `edition` of each exercise that has a number."""
        ids = {key: NUMBERED_ID.fullmatch(edition.get_id(key) or "") for key in self.exercise_keys}
        return {key: (id[1] or "", int(id[2])) for key, id in sorted(ids.items()) if id}


def get_letter(id: str, exercise_id: str) -> str:
    """Return "d" for 4.13d.table, and "" for 4.10.a."""
    suffix = id.removeprefix(exercise_id).partition(".")[0]
    return suffix if len(suffix) == 1 else ""


def find_number_topics(text: str) -> set[str]:
    """The prefix distinguishes a number from the key of a cue."""
    return {f"#{number.lstrip('0')}" for number in PROMPT_NUMBER.findall(text)}
