"""Logistic regression as scikit-learn fits it by default, which is not the book's model."""

import numpy as np
lazy from scipy.optimize import minimize

from .classifier import Floats, Integers
from .glm import BINOMIAL
from .logistic import LogisticRegression

MAX_STEPS = 30


class PenalizedLogisticRegression(LogisticRegression):
    """Half the sum of the squared slopes is added to the loss."""

    def __init__(self, liblinear: bool = False) -> None:
        """liblinear, which was once the default, shrinks the intercept too."""
        super().__init__()
        self.liblinear = liblinear

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        design = self._create_design_matrix(X)
        penalty, beta = np.diag([self.liblinear] + [1] * X.shape[1]), np.zeros(design.shape[1])
        for _ in range(MAX_STEPS):
            p = BINOMIAL.mean(design @ beta)
            curvature = design.T @ (design * BINOMIAL.variance(p)[:, None]) + penalty
            step = np.linalg.solve(curvature, design.T @ (y - p) - penalty @ beta)
            beta = beta + step
            if np.abs(step).max() < 1e-6:
                break
        self.coefficients_ = beta


class EarlyStoppedLogisticRegression(LogisticRegression):
    """With scikit-learn's solver and limits, which stop short of the minimum, penalised or not."""

    def __init__(self, penalty: float = 1) -> None:
        super().__init__()
        self.penalty = penalty

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        design = self._create_design_matrix(X)

        def compute_loss_and_gradient(beta: Floats) -> tuple[float, Floats]:
            log_odds, penalty_gradient = design @ beta, np.append(0, self.penalty * beta[1:])
            loss = (BINOMIAL.deviance(log_odds, y) + float(penalty_gradient @ beta)) / 2
            return loss / len(y), (
                design.T @ (BINOMIAL.mean(log_odds) - y) + penalty_gradient
            ) / len(y)

        result = minimize(
            compute_loss_and_gradient,
            np.zeros(design.shape[1]),
            method="L-BFGS-B",
            jac=True,
            options={"maxiter": 100, "maxls": 50, "gtol": 1e-4, "ftol": 2**-46},
        )
        self.coefficients_, self.converged = result.x, result.success


def create_library_models() -> list[LogisticRegression]:
    """Return scikit-learn's variants: converged, default, with no penalty, and liblinear."""
    return [
        PenalizedLogisticRegression(),
        EarlyStoppedLogisticRegression(),
        EarlyStoppedLogisticRegression(penalty=0),
        PenalizedLogisticRegression(liblinear=True),
    ]
