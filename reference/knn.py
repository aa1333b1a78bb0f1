"""K-nearest neighbours, and every prediction that a tie could lead to."""

from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .classifier import Classifier, Floats, Integers, to_matrix

# R's class::knn counts squared distances within this relative gap as equal.
TIE_TOLERANCE = 1e-4


class KNN(Classifier):
    """`predict` breaks ties by taking the earlier training row, then the earlier class."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        validate_k(self.n_neighbors, len(X))
        self._X, self._y = X, y

    def _compute_squared_distances(self, X: Floats) -> Floats:
        return compute_squared_distances(X, self._X)

    def _compute_posteriors(self, X: Floats) -> Floats:
        ranked = np.argsort(self._compute_squared_distances(X), axis=1, kind="stable")
        voters = self._y[ranked[:, : self.n_neighbors]]
        return np.column_stack([(voters == k).mean(axis=1) for k in range(len(self.classes_))])

    def compute_vote_range(self, X: ArrayLike) -> tuple[Integers, Integers]:
        """Return each class's votes per row of X, without and with the rows tied for K-th."""
        return self._find_neighbors(X).compute_vote_range(self.n_neighbors)

    def possible_predictions(self, X: ArrayLike) -> list[set[Any]]:
        """For each row, the labels that win under some tie-break."""
        winners = self._find_neighbors(X).find_possible_winners(self.n_neighbors)
        return [set(compress(self.classes_.tolist(), row)) for row in winners]

    def _find_neighbors(self, X: ArrayLike) -> Neighbors:
        return Neighbors(self._compute_squared_distances(to_matrix(X)), self._y, len(self.classes_))


class Neighbors:
    """The distances from some new rows to the training rows, sorted once for every K."""

    def __init__(self, distances: Floats, y: Integers, classes: int) -> None:
        self.rows = len(y)
        self.by_class = [np.sort(distances.compress(y == k, axis=1)) for k in range(classes)]

    def compute_vote_range(self, k: int) -> tuple[Integers, Integers]:
        validate_k(k, self.rows)
        nearest = np.hstack([distances[:, :k] for distances in self.by_class])
        kth_distance = np.sort(nearest)[:, [k - 1]]
        gap = TIE_TOLERANCE * kth_distance
        lower = [(distances[:, :k] < kth_distance - gap).sum(axis=1) for distances in self.by_class]
        upper = [(distances <= kth_distance + gap).sum(axis=1) for distances in self.by_class]
        return np.column_stack(lower), np.column_stack(upper)

    def find_possible_winners(self, k: int) -> NDArray[np.bool_]:
        """For each new row and each class, whether the class wins under some tie-break.

        Of the rows tied for K-th place, any may vote, as long as at least K rows do.
        A tied vote may go to any of the leaders.
        """
        lower, upper = self.compute_vote_range(k)
        # At best, all of a class's tied rows vote, and no rival gets more votes than it.
        vote_count = np.minimum(upper[:, :, None], upper[:, None, :]).sum(axis=2)
        return np.asarray((upper >= lower.max(axis=1, keepdims=True)) & (vote_count >= k))


def validate_k(k: int, rows: int) -> None:
    if not 1 <= k <= rows:
        raise ValueError(f"n_neighbors must be between 1 and the {rows} training rows")


def compute_squared_distances(A: Floats, B: Floats) -> Floats:
    """Compare each row of A with each row of B, using |a - b|² = |a|² - 2 a·b + |b|²."""
    A, B = A - B[0], B - B[0]  # near the origin, the subtraction loses fewer digits
    lengths = (A**2).sum(axis=1, keepdims=True)
    distances: Floats = -2 * A @ B.T
    distances += lengths
    distances += (B**2).sum(axis=1)
    distances[distances <= 1e-13 * lengths + 1e-20] = 0  # equal rows, but for rounding
    return distances
