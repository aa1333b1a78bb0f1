"""A data set, and the matching of an array's columns to it, even if scaled or shuffled."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]

MAX_DUMMY_LEVELS = 25
MIN_RESCALED_LEVELS = 25  # fewer values can be rescaled to fit almost any column
MAX_EXTREME_RANK = 40  # a sample's minimum and maximum are sought among this many of the column's
PROBE_COUNT = 8
CLASS_HASH_WEIGHT = np.uint64(0x9E3779B97F4A7C15)
TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "log({})": np.log,
    "log(1 + {})": np.log1p,
    "sqrt({})": np.sqrt,
    "{}^2": np.square,
    "{}^3": lambda x: x**3,
    "|{}|": np.abs,
    "sqrt(|{}|)": lambda x: np.sqrt(np.abs(x)),
    "1/{}": np.reciprocal,
}


class Column:
    """A possible predictor, computed from the data set's columns named in `inputs`."""

    def __init__(self, name: str, values: Array, inputs: Collection[str]) -> None:
        self.name, self.values, self.inputs = name, values, frozenset(inputs)
        self.tolerance = 1e-6 * np.abs(values).max()  # allows for float32
        ordered = np.sort(values)
        self.levels = ordered[np.append(True, np.diff(ordered) > self.tolerance / 100)]
        self.hash_weight = np.uint64(Random(name).getrandbits(64) | 1)

    def find_nearest_levels(self, values: Array) -> Array:
        """Return an index into `levels` for each of `values`."""
        return np.asarray(np.searchsorted((self.levels[1:] + self.levels[:-1]) / 2, values))

    def contains_values(self, values: Array) -> Array:
        nearest = self.levels[self.find_nearest_levels(values)]
        return np.asarray(np.abs(nearest - values) <= self.tolerance)

    def hash_values(self, values: Array) -> Array:
        """Return hashes whose sum over several columns identifies a row."""
        return (self.find_nearest_levels(values).astype(np.uint64) + 1) * self.hash_weight

    @cached_property
    def hashes(self) -> Array:
        return self.hash_values(self.values)


class Dataset:
    """The numeric `columns` that a model may be given, and each row's class in `labels`.

    Labels are strings, integers or Booleans. `source` names the column that is the response, or
    from which it was made: using it is a leak. Only some copies have the `optional` columns.
    """

    def __init__(
        self,
        columns: Mapping[str, ArrayLike],
        labels: ArrayLike,
        source: str,
        optional: Collection[str] = (),
    ) -> None:
        self.columns = {name: np.asarray(values, float) for name, values in columns.items()}
        self.labels, self.source, self.optional = np.asarray(labels), source, frozenset(optional)
        classes, self.class_indices = np.unique(self.labels, return_inverse=True)
        self.row_count, self.class_count = len(self.labels), len(classes)
        if self.labels.ndim != 1 or self.class_count < 2:
            raise ValueError("labels must be one-dimensional, with at least two classes")
        for name, values in self.columns.items():
            if values.shape != self.labels.shape or not np.isfinite(values).all():
                raise ValueError(f"column {name!r} must have {self.row_count} finite values")

    def select_columns(self, names: Collection[str]) -> Array:
        """Return the columns in `names` as a matrix, in the data set's order."""
        return np.column_stack([self.columns[name] for name in self.columns if name in names])

    @cached_property
    def raw_columns(self) -> list[Column]:
        return [Column(name, values, [name]) for name, values in self.columns.items()]

    @cached_property
    def derived_columns(self) -> list[Column]:
        with np.errstate(all="ignore"):
            return [
                Column(name, values, inputs)
                for name, values, inputs in self._derive_columns()
                if np.isfinite(values).all()
            ]

    def _derive_columns(self) -> Iterator[tuple[str, Array, list[str]]]:
        for name, values in self.columns.items():
            for template, transform in TRANSFORMS.items():
                yield template.format(name), transform(values), [name]
            yield f"{name} > 0", (values > 0).astype(float), [name]
            levels = np.unique(values)
            for level in levels if len(levels) <= MAX_DUMMY_LEVELS else ():
                yield f"{name} = {level:g}", (values == level).astype(float), [name]
        for a, b in combinations(self.columns, 2):
            yield f"{a} * {b}", self.columns[a] * self.columns[b], [a, b]
            yield f"{a} / {b}", self.columns[a] / self.columns[b], [a, b]
            yield f"{b} / {a}", self.columns[b] / self.columns[a], [a, b]


class ColumnMatch(NamedTuple):
    """`X[:, position]` equals `column * scale + shift`."""

    position: int
    column: Column
    scale: float = 1
    shift: float = 0

    def unscale(self, X: Array) -> Array:
        return np.asarray((X[:, self.position] - self.shift) / self.scale)

    def hash_rows(self, X: Array) -> Array:
        return self.column.hash_values(self.unscale(X))


def match_columns(X: Array, y: Array | None, data: Dataset) -> list[ColumnMatch]:
    """Identify as many columns of `X` as possible.

    Each must agree, row by row, with the earlier matches and with the class indices `y`, if given.
    """
    hashes, data_hashes = np.zeros(len(X), np.uint64), np.zeros(data.row_count, np.uint64)
    if y is not None:
        hashes = y.astype(np.uint64) * CLASS_HASH_WEIGHT
        data_hashes = data.class_indices.astype(np.uint64) * CLASS_HASH_WEIGHT
    matches: list[ColumnMatch] = []
    levels = [np.unique(column) for column in X.T]
    for position in sorted(range(len(levels)), key=lambda position: -len(levels[position])):
        if len(levels[position]) < (2 if matches else 3):  # dummies alone cannot identify rows
            break
        for match in propose_matches(position, levels[position], data):
            joint_hashes = hashes + match.hash_rows(X), data_hashes + match.column.hashes
            if is_submultiset(*joint_hashes):
                hashes, data_hashes = joint_hashes
                matches.append(match)
                break
    return matches


def is_submultiset(sample: Array, population: Array) -> bool:
    """Whether each value occurs in `population` at least as often as in `sample`."""
    values, counts = np.unique(sample, return_counts=True)
    ordered = np.sort(population)
    available = np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values)
    return bool((counts <= available).all())


def propose_matches(position: int, levels: Array, data: Dataset) -> Iterator[ColumnMatch]:
    """Yield the columns that could have the distinct values `levels`, the likeliest first."""

    def search_columns(columns: list[Column]) -> Iterator[ColumnMatch]:
        yield from (ColumnMatch(position, c) for c in columns if c.contains_values(levels).all())
        for column in columns:
            if len(levels) >= min(MIN_RESCALED_LEVELS, len(column.levels) / 2):
                yield from find_rescalings(position, levels, column)

    yield from search_columns(data.raw_columns)
    yield from search_columns(data.derived_columns)  # costly, so computed only if reached


def find_rescalings(position: int, levels: Array, column: Column) -> Iterator[ColumnMatch]:
    """Try each pair of `column`'s extreme values as the originals of the extremes of `levels`."""
    depth = min(MAX_EXTREME_RANK, len(column.levels) - len(levels) + 1)
    if depth < 1 or len(levels) < 2:
        return
    lows, highs = np.meshgrid(column.levels[:depth], column.levels[::-1][:depth])
    lows, spans = lows[highs > lows], (highs - lows)[highs > lows]
    fractions = (levels - levels[0]) / (levels[-1] - levels[0])
    for fraction in fractions[1 : -1 : max(1, len(fractions) // PROBE_COUNT)]:
        is_possible = column.contains_values(lows + fraction * spans)
        if not len(lows := lows[is_possible]):
            return
        spans = spans[is_possible]
    for low, span in zip(lows, spans, strict=True):
        if column.contains_values(low + fractions * span).all():
            scale = (levels[-1] - levels[0]) / span
            yield ColumnMatch(position, column, scale, levels[0] - scale * low)
