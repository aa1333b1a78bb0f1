"""Linear, logistic and Poisson regression are one method, with three families of response."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .classifier import Floats

type Response = NDArray[Any]
MAX_STEPS = 200


class Family(NamedTuple):
    """`eta` is the linear predictor, X @ beta."""

    mean: Callable[[Floats], Floats]  # from eta
    variance: Callable[[Floats], Floats]  # from the mean
    deviance: Callable[[Floats, Response], float]  # from eta and y


def compute_poisson_deviance(eta: Floats, y: Response) -> float:
    log_y = np.log(np.where(y > 0, y, 1))  # 0 log 0 counts as 0
    with np.errstate(over="ignore"):  # a step that overshoots so far is halved like any other
        return float(2 * (y * (log_y - eta) - y + np.exp(eta)).sum())


NORMAL = Family(
    mean=lambda eta: eta,
    variance=np.ones_like,
    deviance=lambda eta, y: float(((y - eta) ** 2).sum()),
)
BINOMIAL = Family(
    mean=lambda eta: (1 + np.tanh(eta / 2)) / 2,  # the logistic function, with no overflow
    variance=lambda p: p * (1 - p),
    deviance=lambda eta, y: float(2 * np.logaddexp(0, np.where(y, -eta, eta)).sum()),
)
POISSON = Family(mean=np.exp, variance=lambda mean: mean, deviance=compute_poisson_deviance)


def maximize_likelihood(family: Family, X: Floats, y: Response) -> Floats:
    """Newton's method on the score equations X'(y - mean) = 0."""
    beta = np.zeros(X.shape[1])
    before = family.deviance(X @ beta, y)
    for _ in range(MAX_STEPS):
        mean = family.mean(X @ beta)
        # Each step is a least-squares fit weighted by the variances, kept clear of zero.
        root = np.sqrt(np.maximum(family.variance(mean), 1e-15))
        step = np.linalg.lstsq(X * root[:, None], (y - mean) / root, rcond=None)[0]
        while (after := family.deviance(X @ (beta + step), y)) > before + 1e-9:  # overshot
            step /= 2
        beta = beta + step
        if before - after < 1e-11:
            break
        before = after
    return beta
