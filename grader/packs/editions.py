"""An edition of a textbook: which exercises it has, and how it numbers them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..model.ids import normalize_id
from ..spec import Exercise, Field
from ..text.terms import Terms, compile_terms

ID_IN_TEXT = re.compile(r"\b\d+\.\d+(?:[a-z]\b|(?=\.[a-z]))")
TEXT_ATTRIBUTES = ("prompt", "solution", "stub", "example")  # of a field, which may mention ids


@dataclass(frozen=True, eq=False)
class Edition:
    """A *key* is the id that a spec uses. It is the same in every edition."""

    name: str
    title: str = ""
    spellings: Terms = ()  # its other names, without spaces
    numbers: Mapping[str, str | None] = frozendict()  # ids by key; None if the edition lacks it
    options: Mapping[str, Mapping[str, Any]] = frozendict()  # arguments of `exercise()`, by key

    def has_name(self, text: str) -> bool:
        text = re.sub(r"\b(the|edition|ed)\b|\W", "", text.lower())
        return text == self.name or bool(compile_terms(self.spellings).fullmatch(text))

    def get_id(self, key: str) -> str | None:
        """Return the id of `key` in this edition, or None if this edition lacks it."""
        prefixes = [p for p in self.numbers if normalize_id(key).startswith(normalize_id(p))]
        if not (prefix := max(prefixes, key=len, default="")):
            return key
        id = self.numbers[prefix]
        return id and id + key.removeprefix(prefix)

    def renumber_text(self, text: str) -> str:
        """Replace each key in `text`, such as 4.14b, by its id in this edition."""
        if not self.numbers:
            return text
        return ID_IN_TEXT.sub(lambda match: self.get_id(match[0]) or match[0], text)

    def renumber_exercise(self, exercise: Exercise) -> Exercise:
        if (id := self.get_id(exercise.id)) in (exercise.id, None):
            return exercise
        fields = [self._renumber_field(f) for f in exercise.fields if self.get_id(f.id)]
        return replace(exercise, id=str(id), origin=exercise.id, fields=fields)

    def _renumber_field(self, field: Field[Any]) -> Field[Any]:
        texts: dict[str, Any] = {
            name: self.renumber_text(text)
            for name in TEXT_ATTRIBUTES
            if isinstance(text := getattr(field, name, None), str)
        }
        return replace(field, id=str(self.get_id(field.id)), origin=field.id, **texts)
