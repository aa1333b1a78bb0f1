"""The base class of the reference classifiers, with scikit-learn's three methods."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Labels = NDArray[Any]


class Classifier(ABC):
    """X has a row per observation and a column per feature. Labels are integers or strings."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows = to_matrix(X)
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        if classes.shape != (len(rows),):
            raise ValueError("y needs one label for each row of X")
        self._estimate_parameters(rows, classes)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Pr(Y = k | X = x) for each row, with the classes in sorted order."""
        return self._compute_posteriors(to_matrix(X))

    def predict(self, X: ArrayLike) -> Labels:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    @abstractmethod
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        """Estimate the parameters. Here the classes are numbered 0, 1, ..."""

    @abstractmethod
    def _compute_posteriors(self, X: Floats) -> Floats: ...


def to_matrix(X: ArrayLike) -> Floats:
    rows = np.array(X, dtype=float)
    if rows.ndim != 2 or not np.isfinite(rows).all():
        raise ValueError("X must be a table of finite numbers, with one row per observation")
    return rows


def has_full_rank(X: Floats) -> bool:
    """Whether no column is zero or a linear combination of the others."""
    return bool(X.any() if X.shape[1] == 1 else np.linalg.matrix_rank(X) == X.shape[1])


def softmax(scores: Floats) -> Floats:
    """Exponentiate each row and scale it to sum to one."""
    # Far from the data every exp(score) underflows to 0, so start from the largest score.
    weights: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
