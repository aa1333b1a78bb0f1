"""Fitting and testing a classifier, as the applied exercises and the labs do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from itertools import product

import numpy as np

from ..classifier import Classifier, Floats, Labels
from ..gaussian import LDA, QDA, NaiveBayes, SmoothedNaiveBayes
from ..knn import KNN, Neighbors, compute_squared_distances
from ..logistic import LogisticRegression
from ..metrics import Confusion
from ..penalized import EarlyStoppedLogisticRegression, PenalizedLogisticRegression

type Model = Callable[..., Classifier]
MODELS: dict[str, Model] = {
    "logistic": LogisticRegression,
    "lda": LDA,
    "qda": QDA,
    "naive_bayes": NaiveBayes,
    "knn": KNN,
}
# The textbook's form of each model comes first. Libraries use the others, which are also correct.
MODEL_FORMS: dict[str, list[Model]] = {
    "logistic": [LogisticRegression],
    "lda": [LDA, partial(LDA, unbiased=False)],
    "qda": [QDA, partial(QDA, unbiased=False)],
    "naive_bayes": [NaiveBayes, partial(NaiveBayes, unbiased=False), SmoothedNaiveBayes],
}
MAX_UNCONVERGED_DRIFT = (
    0.03  # of the test rows; how far rounding errors can move a fit that has not converged
)


class FitVariant(Enum):
    TEXTBOOK = auto()
    LIBRARY = auto()  # scikit-learn's penalty or stopping rule
    UNCONVERGED = auto()  # near where scikit-learn's solver gives up


def is_above_median(values: Floats) -> Labels:
    return np.asarray(values > np.median(values))


def standardize(X: Floats) -> Floats:
    return np.asarray((X - X.mean(axis=0)) / X.std(axis=0))


@dataclass(frozen=True, eq=False)
class Holdout:
    """`y` is Boolean. `train` and `test` are row indices or masks."""

    X: Floats
    y: Labels
    train: Labels
    test: Labels

    def fit[Fitted: Classifier](self, model: Fitted) -> Fitted:
        return model.fit(self.X[self.train], self.y[self.train])

    def predict_probabilities(self, model: Classifier) -> Floats:
        return self.fit(model).predict_proba(self.X[self.test])[:, 1]

    def tabulate(self, predicted: Labels) -> Confusion:
        return Confusion(*np.bincount(2 * self.y[self.test] + predicted, minlength=4).tolist())

    def compute_table(self, model: Classifier, threshold: float = 0.5) -> Confusion:
        return self.tabulate(self.predict_probabilities(model) > threshold)

    def compute_tables(self, kind: str, k: int = 0, threshold: float = 0.5) -> list[Confusion]:
        """Return every correct confusion matrix for this kind of model, the textbook's first."""
        if kind == "knn":
            return self.compute_knn_tables(k)
        return list(
            dict.fromkeys(self.compute_table(form(), threshold) for form in MODEL_FORMS[kind])
        )

    def compute_knn_tables(self, k: int) -> list[Confusion]:
        """Return the confusion matrix for each possible tie-break."""
        may_be_false, may_be_true = self._neighbors.find_possible_winners(k).T
        lower, upper = self.tabulate(~may_be_false), self.tabulate(may_be_true)
        negatives, positives = upper.tn + upper.fp, upper.fn + upper.tp
        counts = product(range(lower.fp, upper.fp + 1), range(lower.tp, upper.tp + 1))
        return [Confusion(negatives - fp, fp, positives - tp, tp) for fp, tp in counts]

    def generate_tables(self, kind: str, k: int) -> Iterator[tuple[FitVariant, list[Confusion]]]:
        """Lazily yield the tables that a student may get, scaled or not, the likeliest first."""
        if self.y[self.train].all() or not self.y[self.train].any():
            raise ValueError("the training rows are all of one class")
        yield from (
            (FitVariant.TEXTBOOK, [self.compute_table(form())])
            for form in MODEL_FORMS.get(kind, [])
        )
        # Only distances and a penalty depend on the features' scales.
        if kind == "knn":
            yield FitVariant.TEXTBOOK, self.compute_knn_tables(k)
            yield from (
                (FitVariant.TEXTBOOK, holdout.compute_knn_tables(k)) for holdout in self._rescaled
            )
        elif kind == "logistic":
            yield from self._generate_library_tables()

    def _generate_library_tables(self) -> Iterator[tuple[FitVariant, list[Confusion]]]:
        for holdout in (self, *self._rescaled):
            yield FitVariant.LIBRARY, [holdout.compute_table(PenalizedLogisticRegression())]
        yield FitVariant.LIBRARY, [self.compute_table(PenalizedLogisticRegression(liblinear=True))]
        yield FitVariant.LIBRARY, [self.compute_table(EarlyStoppedLogisticRegression(penalty=0))]
        yield (
            FitVariant.LIBRARY,
            [table := self.compute_table(default := EarlyStoppedLogisticRegression())],
        )
        for holdout in self._rescaled[:2]:
            yield FitVariant.LIBRARY, [holdout.compute_table(EarlyStoppedLogisticRegression())]
        if not default.converged:
            max_shift = round(MAX_UNCONVERGED_DRIFT * sum(table))
            shifts = range(-max_shift, max_shift + 1)
            tables = [table._replace(tn=table.tn - n, fp=table.fp + n) for n in shifts]
            yield FitVariant.UNCONVERGED, tables

    @cached_property
    def _neighbors(self) -> Neighbors:
        distances = compute_squared_distances(self.X[self.test], self.X[self.train])
        return Neighbors(distances, self.y[self.train], classes=2)

    @cached_property
    def _rescaled(self) -> list[Holdout]:
        """Scaled by the standard deviation, then by the range, of all or the training rows."""
        samples = self.X, self.X[self.train]
        scales = [(rows.mean(axis=0), rows.std(axis=0)) for rows in samples]
        scales += [(rows.min(axis=0), np.ptp(rows, axis=0)) for rows in samples]
        return [replace(self, X=(self.X - zero) / np.where(unit, unit, 1)) for zero, unit in scales]
