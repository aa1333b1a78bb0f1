"""Predicting who buys caravan insurance."""

from functools import cache

import numpy as np

from ..classifier import Floats
from ..datasets import MissingDataError, get_numeric_columns, load, stack_columns
from ..logistic import LogisticRegression
from ..metrics import Confusion
from ..penalized import create_library_models
from .applied import Holdout, standardize

SHAPE = (5822, 85)
TEST_ROWS = 1000
NEIGHBOR_COUNTS = (1, 3, 5)


def create_splits(scaled: bool = True) -> list[Holdout]:
    """The R lab tests on the first rows. The Python lab shuffles them first, from seed 0."""
    rows = load("Caravan")
    columns = get_numeric_columns(rows)
    if (len(rows), len(columns)) != SHAPE or "Purchase" not in (rows.dtype.names or ()):
        raise MissingDataError("Caravan")  # some other file would give wrong marks
    X, y = stack_columns(rows, columns), rows["Purchase"] == "Yes"
    X = standardize(X) if scaled else X
    orders = np.arange(len(y)), np.random.RandomState(0).permutation(len(y))
    return [Holdout(X, y, order[TEST_ROWS:], order[:TEST_ROWS]) for order in orders]


@cache  # one sort of the distances serves every K
def compute_knn_tables(scaled: bool) -> dict[int, list[Confusion]]:
    """Return the tables of both splits, by K."""
    splits = create_splits(scaled)
    return {k: [t for s in splits for t in s.compute_knn_tables(k)] for k in NEIGHBOR_COUNTS}


@cache  # one fit serves every threshold
def predict_logistic(as_library: bool) -> list[tuple[Holdout, Floats]]:
    models = create_library_models() if as_library else [LogisticRegression()]
    return [(s, s.predict_probabilities(model)) for s in create_splits() for model in models]


def compute_logistic_tables(threshold: float, as_library: bool = False) -> list[Confusion]:
    return [split.tabulate(p > threshold) for split, p in predict_logistic(as_library)]


def compute_buyer_fraction() -> float:
    return float(create_splits()[0].y.mean())


def count_binary_predictors() -> int:
    return sum(len(np.unique(column)) == 2 for column in create_splits()[0].X.T)
