"""Linear and Poisson regression for the number of bikes hired in an hour."""

from functools import cache
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..classifier import Floats
from ..datasets import load
from ..glm import Family, maximize_likelihood

BASELINES = {"mnth": "Jan", "hr": 0, "weathersit": "clear"}


class Regression(NamedTuple):
    coefficients: dict[str, float]  # a level's name is as in "mnth[Feb]"
    fitted: Floats
    deviance: float

    def compute_mean_effect(self, factor: str) -> float:
        others = [b for name, b in self.coefficients.items() if name.startswith(f"{factor}[")]
        return fmean([0, *others])

    @property
    def intercepts(self) -> list[float]:
        """Under each usual coding. Another coding only moves a constant into the intercept.

        Sum coding moves a factor's mean effect. Months read as plain text start from April.
        """
        months = 0, self.compute_mean_effect("mnth"), self.coefficients["mnth[April]"]
        shifts = product(months, [0, self.compute_mean_effect("hr")])
        return [self.coefficients["intercept"] + month + hour for month, hour in shifts]

    @property
    def r_squared(self) -> float:
        bikers = load("Bikeshare")["bikers"]
        return float(1 - np.mean((bikers - self.fitted) ** 2) / bikers.var())


@cache
def fit_regression(
    family: Family, hour_as_number: bool = False, logged: bool = False
) -> Regression:
    rows = load("Bikeshare")
    numbers = ["workingday", "temp", *["hr"] * hour_as_number]
    columns = {"intercept": np.ones(len(rows))} | {name: rows[name] for name in numbers}
    for factor, baseline in BASELINES.items():
        if factor not in numbers:
            levels = [level for level in np.unique(rows[factor]) if level != baseline]
            columns |= {f"{factor}[{level}]": rows[factor] == level for level in levels}
    X = np.column_stack(list(columns.values()))
    y = np.log(rows["bikers"]) if logged else rows["bikers"]
    beta = maximize_likelihood(family, X, y)
    coefficients = dict(zip(columns, beta.tolist(), strict=True))
    return Regression(coefficients, family.mean(X @ beta), family.deviance(X @ beta, y))
