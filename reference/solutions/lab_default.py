"""Predicting who defaults on a credit card. Each model is scored on its training rows."""

import numpy as np

from ..classifier import Floats, Integers
from ..datasets import load
from ..gaussian import LDA, NaiveBayes
from ..logistic import LogisticRegression
from ..metrics import Confusion, auc, roc_curve
from ..odds import logistic
from .applied import Holdout


def load_customers(*predictors: str) -> Holdout:
    """`income` is in thousands, as in the book's tables, and `dollars` is as in the data."""
    rows = load("Default")
    columns = {
        "balance": rows["balance"],
        "income": rows["income"] / 1000,
        "dollars": rows["income"],
        "student": rows["student"] == "Yes",
    }
    X, all_rows = np.column_stack([columns[name] for name in predictors]), np.arange(len(rows))
    return Holdout(X.astype(float), rows["default"] == "Yes", all_rows, all_rows)


def fit_coefficients(model: LogisticRegression, *predictors: str) -> dict[str, float]:
    fitted = load_customers(*predictors).fit(model).coefficients_.tolist()
    return dict(zip(["intercept", *predictors], fitted, strict=True))


def compute_standard_errors(*predictors: str) -> Floats:
    return load_customers(*predictors).fit(LogisticRegression()).summary().standard_errors


def compute_default_probabilities(balance: float) -> list[float]:
    """Use both the exact coefficients and the textbook's, which have four decimal places."""
    intercept, slope = fit_coefficients(LogisticRegression(), "balance").values()
    rounded = round(intercept, 4) + round(slope, 4) * balance
    return [logistic(intercept + slope * balance), logistic(rounded)]


def compute_lda_auc() -> float:
    holdout = load_customers("balance", "student")
    return auc(
        roc_curve(holdout.y.tolist(), holdout.predict_probabilities(LDA()).tolist(), positive=True)
    )


class MixedNaiveBayes(NaiveBayes):
    """The last feature is 0 or 1, and gets a proportion in each class in place of a density."""

    def _estimate_parameters(self, X: Floats, y: Integers) -> None:
        super()._estimate_parameters(X[:, :-1], y)
        self.shares_ = np.array([X[y == k, -1].mean() for k in range(len(self.classes_))])

    def _compute_posteriors(self, X: Floats) -> Floats:
        likelihoods = np.where(X[:, -1:], self.shares_, 1 - self.shares_)
        weights = super()._compute_posteriors(X[:, :-1]) * likelihoods
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def compute_naive_bayes_tables(threshold: float) -> list[Confusion]:
    """With student as a category or as a number, and with or without income."""
    tables = []
    for income in [], ["income"], ["dollars"]:
        holdout = load_customers("balance", *income, "student")
        tables += [
            holdout.compute_table(MixedNaiveBayes(unbiased), threshold)
            for unbiased in (True, False)
        ]
        tables += holdout.compute_tables("naive_bayes", threshold=threshold)
    return tables
