"""Property tests for a classifier on samples of a pack's data set.

Real data has ties, constant features and separable classes, on which correct implementations
differ. The reference is used to detect these, so that no invariant is checked where it may fail.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import ceil
from random import Random
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..model.errors import SpecError
from ..sandbox.experiments import run_experiment
from ..sandbox.messages import Experiment
from ..spec import get_alternatives
from .checking import ExperimentResult
from .classifiers import (
    QUERY_COUNT,
    Array,
    ClassifierCase,
    ClassifierSuite,
    draw_class_sizes,
    draw_normal,
)
from .invariants import GENERAL_INVARIANTS
from .suite import Invariant, UniformGenerator

MAX_ATTEMPTS, GROWTH_FACTOR = 30, 1.3  # each rejected sample is followed by a larger one
PERTURBATION, JITTER_COUNT = 1e-5, 2  # the perturbation is in standard deviations
LARGE_SAMPLE_SIZE = 500  # bounds the rows that are used to find overlap between classes
MIN_DISTINCT_ROWS = 8  # in a class; with fewer, repeated rows are what distinguishes it
MAX_ROW_DELETIONS = 12  # per shrinking step


class SampleCase(ClassifierCase):
    @property
    def center(self) -> Array:
        return np.asarray(self.X.mean(axis=0))

    @property
    def scale(self) -> Array:
        return np.where(np.ptp(self.X, axis=0) > 0, self.X.std(axis=0), 1)

    @property
    def other_rows(self) -> Array:
        return 2 * self.X  # exact at any scale, and it preserves signs

    @cached_property
    def ranks(self) -> list[int]:
        """The dimension that each class spans. A lower one makes a covariance matrix singular."""
        offsets = ((rows - rows[:1]) / self.scale for rows in self.groups)
        return [int(np.linalg.matrix_rank(o, tol=1e-6)) if len(o) else -1 for o in offsets]

    @cached_property
    def cluster_count(self) -> int:
        """The number of sets of classes that the reference never confuses with one another."""
        rows = slice(None, None, ceil(len(self.y) / LARGE_SAMPLE_SIZE))
        trial = self.create_trial(queries=self.X[rows])
        is_linked = np.eye(len(self.groups), dtype=bool)
        if result := self.suite.run_trusted(self.suite.references[0], trial):
            is_linked[self.y[rows], np.array(result.labels, dtype=int)] = True
        is_connected = np.linalg.matrix_power(is_linked | is_linked.T, len(is_linked))
        return len(np.unique(is_connected, axis=0))

    def is_applicable(self, invariant: Invariant, experiment: Experiment | None) -> bool:
        """A general invariant applies only where every reference satisfies it."""
        if not super().is_applicable(invariant, experiment):
            return False
        for reference in self.suite.references if invariant in GENERAL_INVARIANTS else []:
            baseline = self.get_result(reference)
            actual = (
                self.suite.run_trusted(reference, experiment)
                if experiment
                else ExperimentResult(baseline, False)
            )
            if actual is None or invariant.check(self, baseline, actual):
                return False
        return True

    def generate_smaller_cases(self) -> Iterator[Self]:
        """Keep every class and feature, since an exercise may fix their number."""
        yield from self.split_queries()
        yield self.delete_rows(slice(0, None, 2))
        for start in range(min(len(self.y), MAX_ROW_DELETIONS)):
            yield self.delete_rows(slice(start, None, MAX_ROW_DELETIONS))


class DatasetSuite(ClassifierSuite):
    """Compares a classifier with `reference` on fixed samples of the rows `X` and labels `y`.

    `reference` is a class, or an `AnyOf` of equally correct ones. `invariants` are added to the
    general ones. `options` are integer arguments for the constructor of every classifier.
    """

    size_ranges = frozendict(extra_rows=(2, 20))
    batch_sizes = tuple((extra_rows,) for extra_rows in (2, 3, 4, 5, 6, 8, 10, 12, 16, 20))

    def __init__(
        self,
        reference: Any,
        X: ArrayLike,
        y: ArrayLike,
        *,
        invariants: Sequence[Invariant] = (),
        options: Mapping[str, int] = frozendict(),
        tolerance: float = ClassifierSuite.tolerance,
    ) -> None:
        super().__init__(get_alternatives(reference), [*GENERAL_INVARIANTS, *invariants])
        rows = np.array(X, dtype=float)
        labels, classes = np.unique(y, return_inverse=True)
        if rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
            raise SpecError("X must be a 2-D array of finite numbers")
        if classes.shape != (len(rows),) or len(labels) < 2:
            raise SpecError("y must have one label per row of X, and at least two classes")
        if len({invariant.code for invariant in self.invariants}) < len(self.invariants):
            raise SpecError("two invariants share a code")
        self.tolerance = tolerance
        groups = [remove_duplicates(rows[classes == label]) for label in range(len(labels))]
        self.dataset = SampleCase(self, *stack_groups(groups), rows[:1], options)
        _ = self.batch  # so that an unusable reference fails when the spec is loaded

    def create_case(self, *sizes: int, seed: int) -> ClassifierCase:
        uniform = Random(seed).random
        for attempt in range(MAX_ATTEMPTS):
            case = self.draw_case(uniform, round(sizes[0] * GROWTH_FACTOR**attempt))
            if case.ranks == self.dataset.ranks and self.has_enough_overlap(case):
                is_stable = self.find_stable_queries(case, case.queries)
                case = case.replace_data(case.X, case.y, case.queries[is_stable])
                if is_stable.any():
                    return case
        error = run_experiment(self.references[0], self.dataset.experiment).error
        raise SpecError(
            f"the reference {error.description} on X and y"
            if error
            else "the reference's probabilities must be finite, repeatable and continuous in X"
        )

    def draw_case(self, uniform: UniformGenerator, *sizes: int) -> SampleCase:
        groups = self.dataset.groups
        row_counts = draw_class_sizes(uniform, len(groups), self.dataset.X.shape[1], *sizes)
        queries_per_class = ceil(QUERY_COUNT / len(groups))
        samples, held_out = [], []
        for rows, row_count in zip(groups, row_counts, strict=True):
            shuffled = rows[np.argsort([uniform() for _ in rows], kind="stable")]
            samples.append(shuffled[:row_count])
            held_out.append(shuffled[-queries_per_class:])  # training rows, if the class is small
        X, y = stack_groups(samples)
        queries = draw_queries(uniform, X, np.vstack(held_out), queries_per_class)
        return self.dataset.replace_data(X, y, queries)

    def has_enough_overlap(self, case: SampleCase) -> bool:
        """Classes that are separable only in a small sample leave a likelihood with no maximum."""
        is_large = len(case.y) >= min(LARGE_SAMPLE_SIZE, len(self.dataset.y))
        return is_large or case.cluster_count <= self.dataset.cluster_count

    def is_valid_case(self, case: Any) -> bool:
        has_full_rank = case.ranks == self.dataset.ranks
        return has_full_rank and bool(self.find_stable_queries(case, case.queries).all())

    def find_stable_queries(self, case: ClassifierCase, queries: Array) -> Array:
        """Return a mask of the `queries` whose probabilities survive every small perturbation."""
        trials = [case.create_trial(X=X, queries=queries) for X in generate_perturbations(case)]
        is_stable = np.ones(len(queries), dtype=bool)
        for reference in self.references:
            results = [self.run_trusted(reference, trial) for trial in trials]
            if any(result is None for result in results):
                return np.zeros_like(is_stable)
            with np.errstate(invalid="ignore"):  # a range of NaN is unstable
                ranges = np.ptp([result.probabilities for result in results], axis=0)
            is_stable &= ranges.max(axis=1) <= self.tolerance / 2
        return is_stable


def remove_duplicates(rows: Array) -> Array:
    """Equal rows of one class tie in a way that no perturbation reveals."""
    distinct_rows = np.unique(rows, axis=0)
    return distinct_rows if len(distinct_rows) >= MIN_DISTINCT_ROWS else rows


def stack_groups(groups: Sequence[Array]) -> tuple[Array, Array]:
    """Return `X` and `y` for the rows of classes 0, 1, ..."""
    return np.vstack(groups), np.repeat(range(len(groups)), [len(rows) for rows in groups])


def draw_queries(uniform: UniformGenerator, X: Array, rows: Array, rows_per_class: int) -> Array:
    """Return points near `rows`, which are sorted by class, and points between their classes."""
    # Most rows have probabilities near 0 or 1, so midpoints reveal more errors.
    points = np.vstack([rows, (rows + np.roll(rows, rows_per_class, axis=0)) / 2])
    # On a grid, distances tie. A step toward a random mixture of `X` leaves the grid, and stays
    # within the range of the data.
    weights = np.array([[uniform() for _ in X] for _ in points])
    mixtures = weights @ X / weights.sum(axis=1, keepdims=True)
    return np.asarray(points + 0.1 * (mixtures - points))


def generate_perturbations(case: ClassifierCase) -> Iterator[Array]:
    """Yield `case.X`, then copies that break any tie in different ways."""
    X, y, uniform = case.X, case.y, Random(0).random
    step = PERTURBATION * X.std(axis=0) * (np.ptp(X, axis=0) > 0)
    yield X
    # Moving one class separates equal rows with different labels. Jitter covers other ties.
    shift = draw_normal(uniform, X.shape[1])
    offsets = [np.outer(y == label, shift) for label in range(len(case.groups))]
    offsets += [draw_normal(uniform, *X.shape) for _ in range(JITTER_COUNT)]
    for offset in offsets:
        yield X + step * offset
        yield X - step * offset
