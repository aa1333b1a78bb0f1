"""LDA, QDA and naive Bayes: Bayes' theorem with a normal density for each class.

The three differ only in what they assume about the covariance matrices.
"""

from abc import abstractmethod

import numpy as np

from .classifier import Classifier, Floats, Integers, has_full_rank, softmax


class GaussianClassifier(Classifier):
    """With `unbiased`, variances divide by n - K or n_k - 1, as in the book; else by n or n_k."""

    def __init__(self, unbiased: bool = True) -> None:
        self.unbiased = unbiased

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        groups = [X[y == k] for k in range(len(self.classes_))]
        self.priors_ = np.array([len(group) / len(X) for group in groups])
        self.means_ = np.array([group.mean(axis=0) for group in groups])
        deviations = [group - mean for group, mean in zip(groups, self.means_, strict=True)]
        self.covariances_ = self._estimate_covariances(deviations)

    @abstractmethod
    def _estimate_covariances(self, deviations: list[Floats]) -> list[Floats]:
        """One matrix per class, from each class's deviations from its own mean."""

    def _estimate_covariance(self, deviations: Floats, means_estimated: int) -> Floats:
        # Subtracting a row removes the rounding error that the mean of a constant leaves.
        if not has_full_rank(deviations - deviations[0]):
            raise ValueError(
                "the covariance matrix is singular: there are too few rows, or within a class "
                "a feature is constant or a combination of the others"
            )
        divisor = len(deviations) - (means_estimated if self.unbiased else 0)
        return np.asarray(deviations.T @ deviations / divisor)

    def _compute_posteriors(self, X: Floats) -> Floats:
        classes = zip(self.priors_, self.means_, self.covariances_, strict=True)
        scores = [np.log(prior) + compute_log_density(X, mean, cov) for prior, mean, cov in classes]
        return softmax(np.column_stack(scores))


def compute_log_density(X: Floats, mean: Floats, covariance: Floats) -> Floats:
    """The log of the normal density, less the constant that all classes share."""
    deviations = X - mean
    distances = (deviations * np.linalg.solve(covariance, deviations.T).T).sum(axis=1)
    return np.asarray(-(distances + np.linalg.slogdet(covariance).logabsdet) / 2)


class LDA(GaussianClassifier):
    """All classes share one covariance matrix, so the boundaries are linear."""

    def _estimate_covariances(self, deviations: list[Floats]) -> list[Floats]:
        pooled = self._estimate_covariance(np.vstack(deviations), means_estimated=len(deviations))
        return [pooled] * len(deviations)

    @property
    def slopes(self) -> Floats:
        """Of the log odds of the second class against the first."""
        return np.linalg.solve(self.covariances_[0], self.means_[1] - self.means_[0])

    @property
    def scaling(self) -> Floats:
        """The same direction, scaled to a variance of 1 within a class. Its sign is arbitrary."""
        return np.asarray(self.slopes / np.sqrt(self.slopes @ self.covariances_[0] @ self.slopes))


class QDA(GaussianClassifier):
    """Each class has its own covariance matrix, so the boundaries are quadratic."""

    def _estimate_covariances(self, deviations: list[Floats]) -> list[Floats]:
        return [self._estimate_covariance(rows, means_estimated=1) for rows in deviations]


class NaiveBayes(GaussianClassifier):
    """Features are independent within a class, so each covariance matrix is diagonal."""

    def _estimate_covariances(self, deviations: list[Floats]) -> list[Floats]:
        return [
            np.diag([self._estimate_variance(feature) for feature in rows.T]) for rows in deviations
        ]

    def _estimate_variance(self, deviations: Floats) -> float:
        return self._estimate_covariance(deviations[:, None], means_estimated=1).item()


class SmoothedNaiveBayes(NaiveBayes):
    """As scikit-learn fits it: a billionth of the widest feature's variance is added to each."""

    def __init__(self) -> None:
        super().__init__(unbiased=False)

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        self._smoothing = 1e-9 * float(X.var(axis=0).max())
        super()._estimate_parameters(X, y)

    def _estimate_variance(self, deviations: Floats) -> float:
        return float(deviations.var()) + self._smoothing
