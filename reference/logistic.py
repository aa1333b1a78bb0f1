"""Binary logistic regression by maximum likelihood, with no penalty."""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from .classifier import Classifier, Floats, Integers, has_full_rank, softmax
from .glm import BINOMIAL, maximize_likelihood

# Under separation the fit drives some log odds far past this before it stops.
LARGE_LOG_ODDS = 10


@dataclass(frozen=True)
class Summary:
    """The table that R's `summary` prints. The intercept comes first."""

    coefficients: Floats
    standard_errors: Floats
    p_values: Floats
    deviance: float
    null_deviance: float
    aic: float


class SeparationError(ValueError):
    """A hyperplane splits the classes, so the likelihood has no maximum."""


class LogisticRegression(Classifier):
    """Models the log odds of the second class, in sorted order, as linear in the features.

    Under separation the model still predicts, `separated` is true, and `summary` raises.
    """

    def __init__(self, intercept: bool = True) -> None:
        self.intercept = intercept

    def _create_design_matrix(self, X: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        if len(self.classes_) != 2:
            raise ValueError("logistic regression needs exactly two classes")
        self._X, self._y = self._create_design_matrix(X), y
        if not has_full_rank(self._X):
            raise ValueError("a feature is constant or a combination of the others")
        self.coefficients_ = maximize_likelihood(BINOMIAL, self._X, y)

    def _compute_posteriors(self, X: Floats) -> Floats:
        return compute_class_probabilities(self._create_design_matrix(X) @ self.coefficients_)

    @property
    def separated(self) -> bool:
        extreme = np.abs(self._X @ self.coefficients_).max() > LARGE_LOG_ODDS
        return bool(extreme) and is_separable(self._X, self._y)

    def summary(self) -> Summary:
        if self.separated:
            raise SeparationError(
                "the classes are separated: the coefficients grow without limit, "
                "so they have no standard errors or p-values"
            )
        X, y, beta = self._X, self._y, self.coefficients_
        weights, deviance = BINOMIAL.variance(BINOMIAL.mean(X @ beta)), BINOMIAL.deviance
        errors = np.sqrt(np.diag(np.linalg.inv(X.T @ (X * weights[:, None]))))
        null_log_odds = np.log(y.mean() / (1 - y.mean())) if self.intercept else 0.0
        return Summary(
            coefficients=beta,
            standard_errors=errors,
            p_values=np.array([erfc(abs(z) / sqrt(2)) for z in beta / errors]),  # Pr(|Z| > |z|)
            deviance=deviance(X @ beta, y),
            null_deviance=deviance(np.full(len(y), null_log_odds), y),
            aic=deviance(X @ beta, y) + 2 * len(beta),
        )


def compute_class_probabilities(log_odds: Floats) -> Floats:
    """Return the columns 1 - p and p."""
    return softmax(np.column_stack([np.zeros(len(log_odds)), log_odds]))


def is_separable(X: Floats, y: Integers) -> bool:
    """Whether some hyperplane has no row on its wrong side, and some row off it."""
    from scipy.optimize import linprog  # slow to import and seldom needed

    sides = np.where(y == 1, 1, -1)[:, None] * X / np.abs(X).max(axis=0)
    widest = linprog(-sides.sum(axis=0), A_ub=-sides, b_ub=np.zeros(len(X)), bounds=(-1, 1))
    return widest.fun is not None and -widest.fun > 1e-6
