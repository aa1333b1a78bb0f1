"""The suite and the invariants of K-nearest neighbors."""

from functools import lru_cache
from typing import Any

import numpy as np

from grader.properties import ClassifierCase, Prediction, invariant
from grader.properties.classifiers import Array, ClassifierSuite
from grader.properties.invariants import create_symmetry, find_first_true, format_vector
from grader.properties.suite import UniformGenerator
from grader.sandbox.messages import FitPredict

from .model_invariants import create_rotation, transform_features


class KNNSuite(ClassifierSuite):
    """No query has a tie for the K-th neighbor. `check_ties` covers those."""

    def draw_case(self, uniform: UniformGenerator, *sizes: int) -> ClassifierCase:
        case = super().draw_case(uniform, *sizes)
        options = {"n_neighbors": 2 + int(uniform() * min(14, len(case.y) // 2))}
        model = self.references[0](**options).fit(case.X, case.y)
        queries = case.queries[find_untied_queries(model, case.queries)]
        return ClassifierCase(self, case.X, case.y, queries, options)

    def is_valid_case(self, case: ClassifierCase) -> bool:
        if case.options["n_neighbors"] > len(case.y) or not len(case.queries):
            return False
        return super().is_valid_case(case) and all(
            find_untied_queries(case.reference, case.queries)
        )

    def find_stable_queries(self, case: ClassifierCase, queries: Array) -> Array:
        """This is called for far queries, from which all neighbors are nearly tied."""
        return np.zeros(len(queries), dtype=bool)

    def matches_mistake(self, subject: Any, case: ClassifierCase, actual: Prediction) -> bool:
        """A flawed distance has different ties, which the student may break in another way."""
        model = subject(**case.options).fit(case.X, case.y)
        errors = np.abs(case.get_result(subject).probabilities - actual.probabilities)
        return bool((errors[find_untied_queries(model, case.queries)] <= self.tolerance).all())


def find_untied_queries(model: Any, queries: Array) -> Array:
    """Return a mask of the `queries` where every tie-break gives the same probabilities."""
    _, max_votes = model.compute_vote_range(queries)
    is_unanimous = (max_votes > 0).sum(axis=1) == 1
    return np.asarray((max_votes.sum(axis=1) == model.n_neighbors) | is_unanimous)


RIGID_INVARIANCE = create_symmetry(
    "rigid_invariance",
    "Shifting, turning, mirroring or shrinking all the points together changes no vote.",
    lambda case: transform_features(case, create_rotation(case) / 100, shift=0.5),
)


@lru_cache(maxsize=256)
def select_unambiguous_rows(case: ClassifierCase) -> Array:
    """Return the indices of a few training rows that equal no row of another class."""
    conflicts = (case.X[:, None] == case.X).all(axis=2) & (case.y[:, None] != case.y)
    return np.flatnonzero(~conflicts.any(axis=1))[::2][:6]


def create_training_row_trial(case: ClassifierCase) -> FitPredict | None:
    queries = case.X[select_unambiguous_rows(case)]
    return case.create_trial(queries=queries, options={"n_neighbors": 1}) if len(queries) else None


@invariant(
    "no_training_error",
    "With K = 1 each training row is its own nearest neighbour: the training error is 0.",
    create_training_row_trial,
)
def check_training_error(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    rows = select_unambiguous_rows(case)
    if (index := find_first_true(case.y[rows] != actual.labels)) is None:
        return None
    row = rows[index]
    return (
        f"The row {format_vector(case.X[row])} is of class {case.y[row]}, "
        f"not {actual.labels[index]}."
    )


def create_tied_queries(case: ClassifierCase) -> Array:
    """Return queries on the half-integer grid, where distances to the rows often tie."""
    return np.asarray((2 * case.queries[:5]).round() / 2 + 0.0)


@invariant(
    "ties",
    "Ties for K-th place may be broken in any way, but all nearer rows vote, and no farther one.",
    lambda case: case.create_trial(queries=create_tied_queries(case)),
)
def check_ties(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    queries, table = create_tied_queries(case), actual.probabilities
    min_votes, max_votes = case.reference.compute_vote_range(queries)
    voter_counts = np.arange(case.options["n_neighbors"], max_votes.sum(axis=1).max() + 1)
    low = min_votes / voter_counts[:, None, None] - case.suite.tolerance
    high = max_votes / voter_counts[:, None, None] + case.suite.tolerance
    is_possible = ((low <= table) & (table <= high)).all(axis=2).any(axis=0)
    row = find_first_true(~is_possible & ~find_untied_queries(case.reference, queries))
    if row is None:
        return None
    return (
        f"At {format_vector(queries[row])} the classes have between "
        f"{format_vector(min_votes[row])} and {format_vector(max_votes[row])} votes, "
        f"which cannot give {format_vector(table[row])}."
    )
