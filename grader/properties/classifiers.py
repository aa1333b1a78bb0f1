"""Cases and suites for classifiers, with small synthetic data sets of whole numbers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from statistics import NormalDist, mean
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..sandbox.messages import Experiment, FitPredict
from .suite import Case, MalformedResultError, Suite, UniformGenerator

type Array = NDArray[Any]

QUERY_COUNT = 10
MIN_VARIANCE = 0.2  # within each class, in any direction
MIN_BALANCED_ACCURACY = 0.65  # against the reference's labels; a constant scores at most 0.5


class Prediction(NamedTuple):
    labels: list[Any]
    probabilities: Array


class ClassifierCase(Case):
    """Training rows `X`, their classes `y` (0, 1, ...), `queries` and constructor `options`."""

    suite: ClassifierSuite

    def __init__(
        self, suite: ClassifierSuite, X: Array, y: Array, queries: Array, options: Mapping[str, int]
    ) -> None:
        super().__init__(suite)
        self.X, self.y, self.queries, self.options = X, y, queries, dict(options)

    @cached_property
    def experiment(self) -> FitPredict:  # type: ignore[override]
        return self.create_trial()

    def create_trial(
        self,
        X: Array | None = None,
        y: Array | None = None,
        queries: Array | None = None,
        **changes: Any,
    ) -> FitPredict:
        """Return the trial of this case, with the parts that are passed replaced."""
        return FitPredict(
            (self.X if X is None else X).tolist(),
            (self.y if y is None else y).tolist(),
            (self.queries if queries is None else queries).tolist(),
            **{"options": self.options, **changes},
        )

    def replace_data(self, X: Array, y: Array, queries: Array) -> Self:
        return type(self)(self.suite, X, y, queries, self.options)

    @cached_property
    def groups(self) -> list[Array]:
        """The training rows of each class."""
        return [self.X[self.y == label] for label in range(self.y.max() + 1)]

    @cached_property
    def reference(self) -> Any:
        """The first reference, fitted to the training rows."""
        model = self.suite.references[0](**self.options)
        model.fit(self.X, self.y)
        return model

    @property
    def center(self) -> Array:
        """With `scale`, the approximate location and spread of each feature."""
        return np.zeros(self.X.shape[1])

    @property
    def scale(self) -> Array:
        return np.ones(self.X.shape[1])

    @property
    def other_rows(self) -> Array:
        """Rows that differ from `X`, and are equally valid to fit."""
        return 1 - self.X

    def generate_smaller_cases(self) -> Iterator[Self]:
        X, y, queries = self.X, self.y, self.queries
        yield from self.split_queries()
        if y.max() > 1:
            yield self.delete_rows(y == y.max())
        for column in range(X.shape[1] if X.shape[1] > 1 else 0):
            yield self.replace_data(np.delete(X, column, 1), y, np.delete(queries, column, 1))
        if len(y) > 20:
            yield self.delete_rows(slice(0, None, 2))
        yield from map(self.delete_rows, range(len(y)))

    def split_queries(self) -> list[Self]:
        halves = np.array_split(self.queries, 2) if len(self.queries) > 1 else []
        return [self.replace_data(self.X, self.y, half) for half in halves]

    def delete_rows(self, rows: int | slice | Array) -> Self:
        return self.replace_data(np.delete(self.X, rows, 0), np.delete(self.y, rows), self.queries)


class ClassifierSuite(Suite):
    """Draws Gaussian classes whose covariance matrices are well conditioned."""

    size_ranges: Mapping[str, tuple[int, int]] = frozendict(
        classes=(2, 4), features=(1, 4), extra_rows=(0, 12)
    )
    batch_sizes: Sequence[Sequence[int]] = (
        *[(2, 1, 0), (2, 1, 1), (2, 2, 0), (3, 1, 1), (2, 2, 3)],
        *[(3, 2, 2), (2, 3, 4), (4, 3, 2), (3, 3, 5), (2, 4, 20)],
    )
    # On probabilities. It allows float32, and the 1e-6 that some code adds to a variance.
    tolerance = 1e-3

    def draw_case(self, uniform: UniformGenerator, *sizes: int) -> ClassifierCase:
        class_count, feature_count, _ = sizes
        # Class sizes, means, variances and correlations all differ, so every model term matters.
        row_counts = draw_class_sizes(uniform, *sizes)
        groups = []
        for row_count in row_counts:
            rows = draw_normal(uniform, row_count, feature_count)
            mixing = np.eye(feature_count) * (1 + uniform())
            mixing += 0.3 * draw_normal(uniform, feature_count, feature_count)
            groups.append(rows @ mixing + draw_normal(uniform, feature_count))
        X = np.vstack(groups).round() + 0.0  # adding 0.0 turns -0.0 into 0.0
        y = np.repeat(range(class_count), row_counts)
        indices = [int((n + uniform()) * len(X) / QUERY_COUNT) for n in range(QUERY_COUNT)]
        queries = X[indices] + 0.7 * draw_normal(uniform, QUERY_COUNT, feature_count)
        return ClassifierCase(self, X, y, queries.round(1) + 0.0, {})

    def is_valid_case(self, case: ClassifierCase) -> bool:
        return all(len(rows) > case.X.shape[1] for rows in case.groups) and all(
            np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T)))[0] > MIN_VARIANCE
            for rows in case.groups
        )

    def find_stable_queries(self, case: ClassifierCase, queries: Array) -> Array:
        """Return a mask of the `queries` whose result does not depend on how ties are broken."""
        return np.ones(len(queries), dtype=bool)

    def parse_result(self, experiment: Experiment, value: Any) -> Prediction:
        assert isinstance(experiment, FitPredict)
        classes, query_count = set(experiment.y), len(experiment.queries)
        try:
            labels, probabilities = value[0], np.array(value[1], dtype=float)
            has_label_per_query = isinstance(labels, list) and len(labels) == query_count
            has_valid_labels = has_label_per_query and classes.issuperset(labels)
        except TypeError, ValueError, LookupError:
            raise MalformedResultError(
                "predict must give a flat list of labels, and predict_proba a table of numbers."
            ) from None
        if probabilities.shape != (expected_shape := (query_count, len(classes))):
            raise MalformedResultError(
                f"predict_proba gave the shape {probabilities.shape}, not {expected_shape}: "
                "a row for each new row, and a column for each class."
            )
        if not has_valid_labels:
            raise MalformedResultError(
                f"predict gave {str(labels)[:60]}, not one of y's labels for each row."
            )
        return Prediction(labels, probabilities)

    def are_close(self, first: Prediction, second: Prediction) -> bool:
        return bool(np.abs(first.probabilities - second.probabilities).max() <= self.tolerance)

    def is_attempt(self, results: Mapping[Case, Any]) -> bool:
        accuracies = []
        for case, actual in results.items():
            expected = np.array(case.expected.labels)
            if len(classes := set(expected.tolist())) > 1:
                is_correct = np.array(actual.labels) == expected
                accuracies.append(mean(float(is_correct[expected == k].mean()) for k in classes))
        return bool(accuracies) and mean(accuracies) >= MIN_BALANCED_ACCURACY


def draw_class_sizes(
    uniform: UniformGenerator, class_count: int, feature_count: int, extra_rows: int
) -> list[int]:
    """Return unequal sizes, each large enough to estimate a covariance matrix."""
    offset, step = int(uniform() * class_count), 1 + extra_rows // 2
    min_size = feature_count + 2 + extra_rows
    return [min_size + (label + offset) % class_count * step for label in range(class_count)]


def draw_normal(uniform: UniformGenerator, *shape: int) -> Array:
    draws = [NormalDist().inv_cdf(0.001 + 0.998 * uniform()) for _ in range(np.prod(shape))]
    return np.reshape(draws, shape)
