"""The reference classifiers, each with one of the mistakes that students make in writing them."""

import numpy as np

from .classifier import Floats, Integers
from .gaussian import LDA, QDA, GaussianClassifier, NaiveBayes
from .knn import KNN
from .logistic import LogisticRegression


class NoPriors(GaussianClassifier):
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X, y)
        self.priors_ = np.ones_like(self.priors_)


class PriorsNotLogged(GaussianClassifier):
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X, y)
        self.priors_ = np.exp(self.priors_)


class NoDeterminant(GaussianClassifier):
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X, y)
        self.priors_ = self.priors_ * np.sqrt(np.linalg.det(self.covariances_))


class DeterminantNotHalved(GaussianClassifier):
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X, y)
        self.priors_ = self.priors_ / np.sqrt(np.linalg.det(self.covariances_))


class DistanceNotHalved(GaussianClassifier):
    def _estimate_covariance(self, deviations: Floats, means_estimated: int) -> Floats:
        return super()._estimate_covariance(deviations, means_estimated) / 2


class StandardDeviationAsVariance(NaiveBayes):
    def _estimate_variance(self, deviations: Floats) -> float:
        return float(super()._estimate_variance(deviations) ** 0.5)


class VarianceAsStandardDeviation(NaiveBayes):
    def _estimate_variance(self, deviations: Floats) -> float:
        return super()._estimate_variance(deviations) ** 2


class TotalCovariance(LDA):
    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X, y)
        self.covariances_ = [self._estimate_covariance(X - X.mean(axis=0), 1)] * len(self.classes_)


class UnweightedPooling(QDA):
    def _estimate_covariances(self, deviations: list[Floats]) -> list[Floats]:
        return [np.mean(super()._estimate_covariances(deviations), axis=0)] * len(deviations)


class PooledOverNMinusOne(LDA):
    def _estimate_covariance(self, deviations: Floats, means_estimated: int) -> Floats:
        return super()._estimate_covariance(deviations, 1)


class DiagonalLDA(LDA):
    def _estimate_covariance(self, deviations: Floats, means_estimated: int) -> Floats:
        return np.diag(np.diag(super()._estimate_covariance(deviations, means_estimated)))


class NoIntercept(LogisticRegression):
    def __init__(self) -> None:
        super().__init__(intercept=False)


class ColumnsSwapped(LogisticRegression):
    def _compute_posteriors(self, X: Floats) -> Floats:
        return super()._compute_posteriors(X)[:, ::-1]


class ManhattanDistance(KNN):
    def _compute_squared_distances(self, X: Floats) -> Floats:
        return np.asarray(np.abs(X[:, None] - self._X).sum(axis=2) ** 2)


class FarthestNeighbors(KNN):
    def _compute_squared_distances(self, X: Floats) -> Floats:
        return 1 / (1 + super()._compute_squared_distances(X))


class StandardizedFeatures(KNN):
    def _compute_squared_distances(self, X: Floats) -> Floats:
        return np.asarray(((X[:, None] - self._X) ** 2 / self._X.var(axis=0)).sum(axis=2))


class NearestSkipped(KNN):
    def _compute_squared_distances(self, X: Floats) -> Floats:
        distances = super()._compute_squared_distances(X)
        distances[np.arange(len(X)), distances.argmin(axis=1)] = np.inf
        return distances


class OneNeighborTooMany(KNN):
    def __init__(self, n_neighbors: int = 5) -> None:
        super().__init__(n_neighbors + 1)


class OneNeighborTooFew(KNN):
    def __init__(self, n_neighbors: int = 5) -> None:
        super().__init__(max(1, n_neighbors - 1))
