"""Predicting the market's Direction: by the week in 4.13, and by the day in the Smarket lab."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..classifier import Labels
from ..datasets import load, stack_columns
from ..logistic import LogisticRegression, Summary
from ..metrics import Confusion
from .applied import Holdout, standardize

ALL_PREDICTORS = ("Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume")
ALL_YEARS = range(1990, 2011)


class Study(NamedTuple):
    """What to fit and to score. Nothing is read or fitted until it is needed."""

    data: str
    predictors: tuple[str, ...] = ALL_PREDICTORS
    train: range = ALL_YEARS
    test: range = ALL_YEARS
    is_scaled_separately: bool = False  # each period is standardised by its own mean and spread

    def with_predictors(self, *predictors: str) -> Study:
        return self._replace(predictors=predictors)

    def split_after(self, year: int) -> Study:
        train, test = range(ALL_YEARS.start, year + 1), range(year + 1, ALL_YEARS.stop)
        return self._replace(train=train, test=test)

    def select_years(self, years: range) -> Labels:
        year = load(self.data)["Year"]
        return np.asarray((years.start <= year) & (year < years.stop))

    @property
    def holdout(self) -> Holdout:
        rows, train, test = (
            load(self.data),
            self.select_years(self.train),
            self.select_years(self.test),
        )
        X = stack_columns(rows, self.predictors)
        if self.is_scaled_separately:
            X[train], X[test] = standardize(X[train]), standardize(X[test])
        return Holdout(X, rows["Direction"] == "Up", train, test)

    def summary(self) -> Summary:
        return self.holdout.fit(LogisticRegression()).summary()

    def p_values(self) -> dict[str, float]:
        return dict(zip(self.predictors, self.summary().p_values[1:].tolist(), strict=True))


@lru_cache(maxsize=1024)  # variants have many of their mistakes in common
def compute_study_tables(study: Study, kind: str, k: int = 0) -> list[Confusion]:
    return study.holdout.compute_tables(kind, k)


def compute_volume_trend(data: str) -> float:
    """Return the correlation of Volume with Year."""
    return float(np.corrcoef(load(data)["Year"], load(data)["Volume"])[0, 1])


def select_best_methods(accuracies: Mapping[str, float]) -> frozenset[str]:
    best = max(accuracies.values())
    return frozenset(name for name, accuracy in accuracies.items() if accuracy == best)
