"""Answers and mistakes that require a fit, and so are computed lazily."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import isclose
from typing import Any

from grader.model.errors import NeedsReviewError
from grader.model.review_policy import ReviewCause
from grader.spec import AnyOf, Later, Mistake, get_alternatives

from ..reference.datasets import MissingDataError

MIN_RELATIVE_DIFFERENCE = (
    0.002  # relative; three significant digits may not tell two such numbers apart
)


def defer_values(compute: Callable[[], Iterable[Any]]) -> Later:
    """Defer `compute`, whose values are all accepted. Missing data makes the answer pending."""

    def compute_alternatives() -> AnyOf:
        try:
            return AnyOf(remove_duplicates(compute()))
        except MissingDataError as name:
            raise NeedsReviewError(
                f"The grader lacks the {name} data, which it may not bundle. Run `pip install "
                f"--no-deps ISLP`, or set ISLR_DATA to a folder with ISLP's {name}.csv, and mark "
                "this again.",
                ReviewCause.MISSING_DEPENDENCY,
            ) from None

    return Later(compute_alternatives)


def map_values(function: Callable[[Any], Any], alternatives: Later) -> Later:
    return defer_values(lambda: map(function, get_alternatives(alternatives)))


def get_first_value(alternatives: Later) -> Any:
    return get_alternatives(alternatives)[0]


def remove_ambiguous_values(mistakes: Sequence[Mistake], *expected: Later) -> list[Mistake]:
    """Return `mistakes`, without any value that is also in `expected` or in another mistake."""

    def get_unique_values(mistake: Mistake) -> list[Any]:
        rivals = [*expected, *(other.value for other in mistakes if other is not mistake)]
        rival_values = {value for rival in rivals for value in get_alternatives(rival)}
        return [
            value
            for value in get_alternatives(mistake.value)
            if not is_close_to_any(value, rival_values)
        ]

    return [
        mistake._replace(value=defer_values(partial(get_unique_values, mistake)))
        for mistake in mistakes
    ]


def is_close_to_any(value: Any, others: set[Any]) -> bool:
    if isinstance(value, float):
        return any(isclose(value, other, rel_tol=MIN_RELATIVE_DIFFERENCE) for other in others)
    return value in others


def remove_duplicates(alternatives: Iterable[Any]) -> Iterator[Any]:
    """Floats that differ only by rounding error are duplicates."""
    floats: list[float] = []
    for value in dict.fromkeys(alternatives):
        if isinstance(value, float):
            if any(isclose(value, other) for other in floats):
                continue
            floats.append(value)
        yield value
