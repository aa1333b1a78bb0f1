"""The exercises of some packs, in one edition and one variant.

A spec is imported only when one of its ids is first used.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Self

from ..model.errors import SpecError, UsageError
from ..model.ids import get_id_prefixes, get_sort_key, normalize_id
from ..spec import Exercise, Field, Target
from .editions import Edition
from .pack import BUILT_IN, Pack
from .variants import Variant, draw_exercise, is_same_in_all

type FieldsByExercise = Mapping[Exercise, Sequence[Field[Any]]]
type Points = Mapping[str, float]  # by field key
SAMPLE_VARIANT_COUNT = 20


class ExerciseLoader:
    """Builds one exercise from its spec, and caches each variant."""

    def __init__(self, pack: Pack, key: str, edition: Edition, points: Points) -> None:
        self.pack, self.key, self.edition, self.points = pack, key, edition, points
        self.id = edition.get_id(key) or ""
        self.build = lru_cache(maxsize=128)(self._build_exercise)

    @cached_property
    def module(self) -> Any:
        return self.pack.import_spec(self.key)

    @property
    def has_variants(self) -> bool:
        return hasattr(self.module, "draw")

    def load_exercise(self, seed: str) -> Exercise:
        draw = self.module.draw if self.has_variants and seed else None
        with self.pack.report_spec_errors(self.key):
            return draw_exercise(draw, self.build, f"{self.key} {seed}") if draw else self.build()

    @cached_property
    def sample_variants(self) -> list[Exercise]:
        """The default variant, and enough others to show which fields depend on the draw."""
        return [self.load_exercise(seed) for seed in ("", *map(str, range(SAMPLE_VARIANT_COUNT)))]

    def _build_exercise(self, **parameters: Any) -> Exercise:
        options = self.edition.options.get(self.key, {}) if self.pack.editions else {}
        exercise = self.module.exercise(**parameters, **options)
        if not isinstance(exercise, Exercise) or normalize_id(exercise.id) != normalize_id(
            self.key
        ):
            raise SpecError(f"exercise() must return an Exercise whose id is {self.key!r}")
        if self.points:
            fields = [replace(f, points=self.points.get(f.id, f.points)) for f in exercise.fields]
            exercise = replace(exercise, fields=fields)
        return self.edition.renumber_exercise(exercise)


class QuestionSet:
    """An exercise in a later pack replaces one with the same id in an earlier pack."""

    def __init__(self, packs: Sequence[Pack], edition: str, points: Points) -> None:
        self.packs, self.points, self.variant = packs, points, Variant()
        self.assigned_ids: tuple[str, ...] = ()  # empty if every exercise may count
        self.editions = [e for pack in packs for e in pack.editions] or [Edition("")]
        matches = [e for e in self.editions if not edition or e.has_name(edition)]
        if not matches:
            names = " and ".join(e.name for e in self.editions)
            raise UsageError(f"There is no edition {edition!r}. There are {names or 'none'}.")
        self.edition = matches[0]
        sources = [
            ExerciseLoader(pack, key, self.edition, points) for pack in packs for key in pack.specs
        ]
        sources.sort(key=lambda source: get_sort_key(source.id))
        self.loaders = {normalize_id(source.id): source for source in sources if source.id}
        self._exercises: dict[ExerciseLoader, Exercise] = {}
        self._by_edition = {self.edition: self}

    def with_edition(self, edition: Edition) -> QuestionSet:
        """Return the same exercises in `edition`, with the default variant."""
        if edition not in self._by_edition:
            self._by_edition[edition] = QuestionSet(self.packs, edition.name, self.points)
        return self._by_edition[edition].with_assigned(self.assigned_ids)

    @lru_cache(maxsize=64)  # noqa: B019
    def with_assigned(self, ids: tuple[str, ...]) -> Self:
        """Return a copy whose keys allow for only `ids` being assigned."""
        if ids == self.assigned_ids:
            return self
        question_set = copy(self)
        question_set.assigned_ids, question_set._exercises = ids, {}
        return question_set

    def with_edition_name(self, name: str) -> QuestionSet:
        """Like `with_edition`. An unknown `name` gives the current edition."""
        return self.with_edition(next((e for e in self.editions if e.name == name), self.edition))

    def with_variant(self, variant: Variant) -> Self:
        if variant == self.variant:
            return self
        question_set = copy(self)
        question_set.variant, question_set._exercises = variant, {}
        return question_set

    @property
    def ids(self) -> list[str]:
        return [source.id for source in self.loaders.values()]

    @property
    def directories(self) -> list[Path]:
        return [directory for pack in self.packs for directory in pack.directories]

    @cached_property
    def datasets(self) -> dict[str, bytes]:
        return {file.stem: file.read_bytes() for pack in self.packs for file in pack.data_files}

    def find_loader(self, id: str) -> ExerciseLoader | None:
        return next((self.loaders[key] for key in get_id_prefixes(id) if key in self.loaders), None)

    def get_exercise(self, id: str) -> Exercise:
        return self._load_exercise(self.loaders[normalize_id(id)])

    def _load_exercise(self, source: ExerciseLoader) -> Exercise:
        if source not in self._exercises:
            exercise = source.load_exercise(self.variant.get_seed(source.key))
            self._exercises[source] = adapt_to_assigned(exercise, self.assigned_ids)
        return self._exercises[source]

    def find_target(self, id: str) -> Target | None:
        return (
            self._load_exercise(source).targets.get(normalize_id(id))
            if (source := self.find_loader(id))
            else None
        )

    def is_custom(self, id: str) -> bool:
        """Whether `id` is from a pack other than the built-in one."""
        source = self.find_loader(id)
        return source is not None and source.pack is not BUILT_IN

    def has_id(self, id: str) -> bool:
        return self.find_target(id) is not None

    def is_assigned(self, key: str) -> bool:
        """Whether any part of the exercise or field `key` may count."""
        normalized = normalize_id(self.edition.get_id(key) or key)
        keys = map(normalize_id, self.assigned_ids)
        return not self.assigned_ids or any(
            k.startswith(normalized) or normalized.startswith(k) for k in keys
        )

    def has_variants(self, id: str) -> bool:
        return self.loaders[normalize_id(id)].has_variants

    def is_fixed(self, key: str) -> bool:
        """Whether the field `key` has the same prompt and answer in every variant."""
        source = self.find_loader(self.edition.get_id(key) or "")
        return not (source and source.has_variants) or is_same_in_all(source.sample_variants, key)

    def expand_group(self, id: str) -> list[str]:
        """Return the ids in a group such as `build`, or else only `id`."""
        return [other for other in self.ids if other.startswith(f"{id.lower()}.")] or [id]

    def has_group(self, id: str) -> bool:
        return all(map(self.has_id, self.expand_group(id)))

    def has_id_in_any_edition(self, id: str) -> bool:
        return self.has_id(id) or any(self.with_edition(e).has_id(id) for e in self.editions)

    def find_nearest_id(self, id: str) -> str:
        """Return the most similar id. `id` may only lack its chapter, as 6b does for 4.6b."""
        for chapter in dict.fromkeys(other.partition(".")[0] for other in self.ids):
            if self.has_id(full_id := f"{chapter}.{id.lower()}"):
                return full_id
        sources = [source] if (source := self.find_loader(id)) else self.loaders.values()
        field_ids = [field.id for source in sources for field in self._load_exercise(source).fields]
        return get_close_matches(id.lower(), field_ids, n=1, cutoff=0)[0]

    def select(self, ids: Iterable[str]) -> FieldsByExercise:
        """Return the fields of `ids`, which name exercises, parts or fields, in textbook order."""
        field_ids: set[str] = set()
        for id in chain.from_iterable(map(self.expand_group, ids)):
            if not (target := self.find_target(id)):
                raise UsageError(f"There is no {id!r}. {self.suggest_id(id)}")
            field_ids.update(field.id for field in target.exercise.select_fields(id))
        loaded = [self._exercises[s] for s in self.loaders.values() if s in self._exercises]
        selected = {
            exercise: [f for f in exercise.fields if f.id in field_ids] for exercise in loaded
        }
        return {exercise: fields for exercise, fields in selected.items() if fields}

    def suggest_id(self, unknown_id: str) -> str:
        for edition in self.editions:
            if self.with_edition(edition).has_id(unknown_id):
                return f"That is how {edition.title} would number it (edition {edition.name})."
        return f"The nearest id is {self.find_nearest_id(unknown_id)}."


@lru_cache(maxsize=256)
def adapt_to_assigned(exercise: Exercise, ids: tuple[str, ...]) -> Exercise:
    keys = {field.key for id in ids for field in exercise.select_fields(id)}
    if not keys or not any(field.for_assigned for field in exercise.fields):
        return exercise
    fields = [replace(f, **f.for_assigned(keys)) if f.for_assigned else f for f in exercise.fields]
    return replace(exercise, fields=fields)


@cache
def get_built_in_questions() -> QuestionSet:
    """Return the built-in exercises, with the default edition and variant."""
    return QuestionSet([BUILT_IN], edition="", points={})
