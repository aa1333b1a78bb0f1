"""Variants: an exercise's parameters, drawn from a seed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple
lazy import hmac
lazy from urllib.parse import parse_qsl, urlencode

from ..model.errors import NeedsReviewError, SpecError
from ..spec import Exercise, Field, Later, get_alternatives

MAX_DRAWS = 1000


class Variant(NamedTuple):
    """The default is the textbook's numbers. Only the label is ever shown to a student."""

    seed: str = ""
    label: str = ""
    seeds: tuple[tuple[str, str], ...] = ()  # for practice: an exercise's key, and its own seed

    def get_seed(self, key: str) -> str:
        return dict(self.seeds).get(key, self.seed)


def create_seeded_variant(seed: str) -> Variant:
    return Variant(seed, f"seed {seed}") if seed else Variant()


def combine_seeds(seeds: Mapping[str, str]) -> Variant:
    """Return the variant in which each exercise, by key, has its own seed."""
    if len(distinct := set(seeds.values())) <= 1:
        return create_seeded_variant(*distinct or [""])
    pairs = tuple((key, seed) for key, seed in seeds.items() if seed)
    return Variant("", f"seeds {urlencode(pairs)}", pairs)


def parse_label(label: str) -> Variant | None:
    """Return the variant that `create_seeded_variant` or `combine_seeds` gave `label`, if any."""
    kind, _, rest = label.partition(" ")
    if kind.lower() == "seeds":
        return Variant("", label, tuple(parse_qsl(rest)))
    return create_seeded_variant(rest) if kind.lower() == "seed" else None


def create_personal_variant(secret: str, student: str) -> Variant:
    seed = hmac.digest(secret.encode(), student.casefold().encode(), "sha256").hex()
    # The last digits expose a handout that was made with another secret.
    return Variant(seed, f"personal {student} {seed[:4]}")


def draw_exercise(
    draw: Callable[[Random], dict[str, Any]], build: Callable[..., Exercise], seed: str
) -> Exercise:
    """Return the first draw in which the answer and all the known mistakes are distinguishable."""
    random = Random(seed)
    for _ in range(MAX_DRAWS):
        exercise = build(**draw(random))
        if list_points(exercise) != list_points(build()):
            raise SpecError("every variant must have the same ids and points")
        if not (
            collision := next(
                (c for field in exercise.fields for c in find_collisions(field)), None
            )
        ):
            return exercise
    raise SpecError(f"{collision}, and none of {MAX_DRAWS} draws was free of such a clash")


def is_same_in_all(draws: Sequence[Exercise], key: str) -> bool:
    """Compare the field `key` across `draws`. Answers come last, as they may need a model fit."""
    first, *others = (field for draw in draws for field in draw.fields if field.key == key)
    if any((f.prompt, f.instructions) != (first.prompt, first.instructions) for f in others):
        return False
    if first.follows and not all(is_same_in_all(draws, id) for id in first.follows.earlier):
        return False
    try:
        return all(get_alternatives(f.answer) == get_alternatives(first.answer) for f in others)
    except NeedsReviewError, ValueError:  # its data is missing, or it is an array
        return False


def list_points(exercise: Exercise) -> list[tuple[str, float]]:
    return [(field.id, field.points) for field in exercise.fields]


def find_collisions(field: Field[Any]) -> Iterator[str]:
    """Describe each pair of confusable values. `Later` ones are left to `grader verify`."""
    if isinstance(field.answer, Later):
        return
    eager = [m for m in field.mistakes if not isinstance(m.value, Later)]
    wrong = [
        (mistake.code, value) for mistake in eager for value in get_alternatives(mistake.value)
    ]
    for (code, value), expected in product(wrong, get_alternatives(field.answer)):
        if field.are_confusable(value, expected):
            yield f"field {field.id}: the mistake {code} would be marked right"
    for (code, value), (other_code, other_value) in combinations(wrong, 2):
        if code != other_code and field.are_confusable(value, other_value):
            yield f"field {field.id}: the mistakes {code} and {other_code} give the same answer"
