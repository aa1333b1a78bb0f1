"""Identify the rows that a model was fitted to, and those that it predicted.

Rows that are equal in the matched columns form a *group*. They are indistinguishable, so they are
only counted, and an overlap is reported only if the counts prove it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise, product
from math import isqrt
from typing import NamedTuple

import numpy as np

from ..sandbox.messages import MatrixRecord
from .dataset import Array, ColumnMatch, Dataset, find_rescalings, is_submultiset, match_columns

# K * K counts, with a row per true class in sorted label order: (tn, fp, fn, tp) if K is 2.
type FlatTable = tuple[int, ...]

MIN_ROW_COUNT = 20  # fewer could match by chance
MAX_COLUMN_COUNT = 200
MAX_TABLES = 5000
MAX_RESCALINGS, MAX_GUESSES = 8, 100  # for one column, and for all columns together
MAX_CLASS_MAPPINGS = 6


def count_correct(table: FlatTable) -> int:
    return sum(table[:: isqrt(len(table)) + 1])


def compute_accuracy(table: FlatTable) -> float:
    return count_correct(table) / sum(table)


def compute_error_rate(table: FlatTable) -> float:
    return (sum(table) - count_correct(table)) / sum(table)


class TestSet(NamedTuple):
    """The rows of one prediction."""

    prediction_counts: Array  # by group and predicted class
    tables: list[FlatTable]  # the confusion tables that the predictions may have given
    overlap: int  # a lower bound on the rows that are also training rows
    is_rescaled: bool  # scaled differently from the training rows

    @property
    def group_sizes(self) -> Array:
        return np.asarray(self.prediction_counts.sum(axis=1))


class TrainingSet:
    """The rows and columns of one fit.

    `class_mapping[i]` is the data set's index for the model's class `i`. `y` is already mapped.
    """

    def __init__(
        self, X: Array, y: Array, class_mapping: Array, matches: list[ColumnMatch], data: Dataset
    ) -> None:
        self.X, self.y, self.class_mapping = X, y, class_mapping
        self.matches, self.data = matches, data
        hashes = np.sum([match.column.hashes for match in matches], axis=0)
        self.group_hashes, self.first_rows, self.data_groups = np.unique(hashes, True, True)
        self.data_counts = self._count_classes(self.data_groups, data.class_indices)
        self.counts = self._count_classes(self._find_groups(X, matches), y)
        self.unused_counts = self.data_counts - self.counts

    def _find_groups(self, X: Array, matches: Sequence[ColumnMatch]) -> Array:
        """Return each row's group, or -1 if the row is not in the data set."""
        hashes = np.sum([match.hash_rows(X) for match in matches], axis=0)
        groups = np.searchsorted(self.group_hashes, hashes).clip(max=len(self.group_hashes) - 1)
        return np.where(self.group_hashes[groups] == hashes, groups, -1)

    def _count_classes(self, groups: Array, y: Array) -> Array:
        """Return counts with a row per group and a column per class."""
        k = self.data.class_count
        return np.bincount(k * groups + y, minlength=k * len(self.group_hashes)).reshape(-1, k)

    def count_rows(self, rows: Array) -> Array:
        """Count the data set's `rows` by group and class."""
        return self._count_classes(self.data_groups[rows], self.data.class_indices[rows])

    @cached_property
    def unmatched_columns(self) -> list[Array]:
        """The columns of unknown origin, other than constants."""
        matched = {match.position for match in self.matches}
        return [x for i, x in enumerate(self.X.T) if i not in matched and np.ptp(x) > 0]

    @cached_property
    def has_leak(self) -> bool:
        """Whether a column is computed from the response's source, or is a disguised response.

        A matched column is judged by its origin alone, since an honest one may separate classes.
        """
        data = self.data
        if any(data.source in match.column.inputs for match in self.matches):
            return True
        if any(is_function_of_class(x, self.y) for x in self.unmatched_columns):
            return True
        # Separation is no evidence if a transform of an honest column could explain it.
        honest_columns = (x for name, x in data.columns.items() if name != data.source)
        return any(separates_classes(x, self.y) for x in self.unmatched_columns) and not any(
            separates_classes(x, data.class_indices) for x in honest_columns
        )

    @cached_property
    def spans_constant(self) -> bool:
        """Whether the columns supply an intercept, as a full set of dummies does."""
        weights = np.linalg.lstsq(self.X, np.ones(len(self.X)), rcond=None)[0]
        return bool(np.allclose(self.X @ weights, 1))

    @cached_property
    def unused_rows(self) -> Array | None:
        """The rest of the data set in this fit's columns, if those are all matched."""
        rows = np.repeat(self.first_rows, self.unused_counts.sum(axis=1))
        if self.unmatched_columns or not len(rows):
            return None
        X: Array = np.tile(self.X[0], (len(rows), 1))
        for match in self.matches:
            X[:, match.position] = match.column.values[rows] * match.scale + match.shift
        return X

    def match_test_set(self, X: Array, predicted: Array) -> TestSet | None:
        """Identify the rows of `X`, if possible. `predicted` has the data set's class indices."""
        has_valid_shape = X.shape == (len(predicted), self.X.shape[1]) and len(X) >= MIN_ROW_COUNT
        if not has_valid_shape or not np.isfinite(X).all():
            return None
        guesses = [guess_scalings(X, match) for match in self.matches]
        for matches in islice(product(*guesses), MAX_GUESSES):
            if (groups := self._find_groups(X, matches)).min() >= 0:
                prediction_counts = self._count_classes(groups, predicted)
                if (prediction_counts.sum(axis=1) <= self.data_counts.sum(axis=1)).all():
                    return self.create_test_set(prediction_counts, list(matches) != self.matches)
        return None

    def create_test_set(self, prediction_counts: Array, is_rescaled: bool) -> TestSet:
        group_sizes = prediction_counts.sum(axis=1)
        overlap = int((group_sizes - self.unused_counts.sum(axis=1)).clip(min=0).sum())
        if not overlap:
            class_counts = self.unused_counts
        elif (group_sizes == self.counts.sum(axis=1)).all():
            class_counts = self.counts
        else:
            class_counts = self.data_counts
        tables = enumerate_tables(prediction_counts, class_counts)
        return TestSet(prediction_counts, tables, overlap, is_rescaled)


def is_function_of_class(x: Array, y: Array) -> bool:
    return all(np.ptp(x[y == k]) == 0 for k in np.unique(y))


def separates_classes(x: Array, y: Array) -> bool:
    """Whether no two classes' ranges of `x` overlap."""
    ranges = sorted((x[y == k].min(), x[y == k].max()) for k in np.unique(y))
    return all(high < next_low for (_, high), (next_low, _) in pairwise(ranges))


def guess_scalings(X: Array, match: ColumnMatch) -> list[ColumnMatch]:
    """Return `match` if it also holds for `X`, or else other scalings of the same column."""
    if match.column.contains_values(match.unscale(X)).all():
        return [match]
    levels = np.unique(X[:, match.position])
    return list(islice(find_rescalings(match.position, levels, match.column), MAX_RESCALINGS))


def enumerate_tables(prediction_counts: Array, class_counts: Array) -> list[FlatTable]:
    """Return up to `MAX_TABLES` confusion tables for predicted rows drawn from `class_counts`.

    There are several only if it is unknown which of a group's rows received a prediction.
    """
    other_class_counts = class_counts.sum(axis=1, keepdims=True) - class_counts
    columns = []
    for sizes in prediction_counts.T:
        lows = (sizes[:, None] - other_class_counts).clip(min=0).sum(axis=0).tolist()
        highs = np.minimum(sizes[:, None], class_counts).sum(axis=0).tolist()
        columns.append(islice(generate_compositions(int(sizes.sum()), lows, highs), MAX_TABLES))
    return [
        tuple(chain.from_iterable(zip(*table_columns, strict=True)))
        for table_columns in islice(product(*columns), MAX_TABLES)
    ]


def generate_compositions(
    total: int, lows: list[int], highs: list[int]
) -> Iterator[tuple[int, ...]]:
    """Yield each tuple that sums to `total`, with entries between `lows` and `highs` inclusive."""
    if not lows:
        yield ()
        return
    (*other_lows, low), (*other_highs, high) = lows, highs
    # These bounds leave no dead ends, so the time is proportional to the tuples consumed.
    for last in range(max(low, total - sum(other_highs)), min(high, total - sum(other_lows)) + 1):
        for others in generate_compositions(total - last, other_lows, other_highs):
            yield (*others, last)


def decode_matrix(matrix: MatrixRecord) -> Array:
    return np.frombuffer(matrix.floats).reshape(-1, matrix.columns)


def decode_classes(class_indices: bytes) -> Array:
    return np.frombuffer(class_indices, np.uint8)


@lru_cache(maxsize=512)  # students fit the same few arrays
def match_training_set(
    matrix: MatrixRecord, class_indices: bytes, data: Dataset
) -> TrainingSet | None:
    X, y = decode_matrix(matrix), decode_classes(class_indices)
    has_valid_shape = MIN_ROW_COUNT <= len(X) == len(y) <= data.row_count
    if not has_valid_shape or X.shape[1] > MAX_COLUMN_COUNT:
        return None
    if not np.ptp(y) or not np.isfinite(X).all():
        return None
    best = None
    for class_mapping in map(np.array, propose_class_mappings(X, y, data)):
        matches = match_columns(X, class_mapping[y], data)
        if len(matches) > (len(best.matches) if best else 0):
            best = TrainingSet(X, class_mapping[y], class_mapping, matches, data)
            if not best.unmatched_columns:
                break
    return best


def propose_class_mappings(X: Array, y: Array, data: Dataset) -> Iterator[tuple[int, ...]]:
    """Yield guesses at the data set's index for each of the model's classes, in any order."""
    identity = tuple(range(int(y.max()) + 1))
    yield identity
    if data.class_count == 2:
        yield (1, 0)
    elif matches := match_columns(X, None, data):
        # K! orders are too many to try, so look for the classes that contain each class's rows.
        hashes = np.sum([match.hash_rows(X) for match in matches], axis=0)
        data_hashes = np.sum([match.column.hashes for match in matches], axis=0)
        by_class = [data_hashes[data.class_indices == k] for k in range(data.class_count)]
        candidates = [
            [k for k, rows in enumerate(by_class) if is_submultiset(hashes[y == index], rows)]
            for index in identity
        ]
        guesses = islice(product(*candidates), MAX_GUESSES)
        mappings = (m for m in guesses if len(set(m)) == len(m) and m != identity)
        yield from islice(mappings, MAX_CLASS_MAPPINGS)
