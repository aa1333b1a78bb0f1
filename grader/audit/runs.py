"""Convert the evidence from a student's code into runs: a fit, with one of its predictions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.special import bdtr  # the binomial distribution function

from ..sandbox.messages import Evidence, FitRecord, PredictionRecord
from .dataset import Array, Dataset
from .training import (
    FlatTable,
    TestSet,
    TrainingSet,
    compute_error_rate,
    count_correct,
    decode_classes,
    decode_matrix,
    match_training_set,
)

type Models = Mapping[str, Callable[..., Any]]  # reference classifiers, by `FitRecord.kind`

MAX_FITS = 400  # the latest are kept, because a search ends with the chosen model
MAX_IMPLIED_RUNS = 20
SIMULATED_SPLIT_COUNT = 40
BIAS_SIGNIFICANCE = 0.001  # the chance that a random sample of test rows is taken for a biased one


class Run(NamedTuple):
    fit: FitRecord
    training_set: TrainingSet
    test_set: TestSet
    X: Array  # the predicted rows
    predicted: Array  # the data set's class indices
    step: int
    is_implicit: bool = False  # the fitted values that come with every statsmodels fit


@dataclass
class Trace:
    """The recorded fits and predictions, matched to one data set."""

    runs: list[Run] = field(default_factory=list)
    fits: list[tuple[FitRecord, TrainingSet]] = field(default_factory=list)
    # The result of `count_predictions` for each prediction whose rows were not identified.
    unmatched_predictions: list[list[int]] = field(default_factory=list)
    is_complete: bool = True


def select_fits(evidence: Evidence, data: Dataset) -> dict[int, FitRecord]:
    """Return the fits by index. One with more classes than `data` has another response."""
    return {
        index: fit
        for index, fit in enumerate(evidence.fits)
        if decode_classes(fit.y).max(initial=0) < data.class_count
    }


def trace_evidence(
    programs: Iterable[Evidence],
    kinds: Collection[str],
    data: Dataset,
    neighbor_count: int | None = None,
) -> Trace:
    trace = Trace()
    for evidence in programs:
        indices = [
            index
            for index, fit in select_fits(evidence, data).items()
            if fit.kind in kinds and neighbor_count in (None, fit.neighbor_count)
        ]
        trace.is_complete &= evidence.is_complete and len(indices) <= MAX_FITS
        training_sets = {
            index: match_fit(evidence.fits[index], evidence, data) for index in indices[-MAX_FITS:]
        }
        trace.fits += [(evidence.fits[i], rows) for i, rows in training_sets.items() if rows]
        for prediction in dict.fromkeys(p for p in evidence.predictions if p.fit in training_sets):
            training_set = training_sets[prediction.fit]
            if training_set and (run := match_prediction(prediction, training_set, evidence)):
                trace.runs.append(run)
            else:
                predicted = decode_classes(prediction.predicted)
                trace.unmatched_predictions.append(count_predictions(predicted, data))
    return trace


def match_fit(fit: FitRecord, evidence: Evidence, data: Dataset) -> TrainingSet | None:
    with suppress(IndexError, ValueError):  # the worker's indices and shapes are untrusted
        return match_training_set(evidence.matrices[fit.X], fit.y, data)
    return None


def match_prediction(
    prediction: PredictionRecord, training_set: TrainingSet, evidence: Evidence
) -> Run | None:
    with suppress(IndexError, ValueError):
        X = decode_matrix(evidence.matrices[prediction.X])
        predicted = training_set.class_mapping[decode_classes(prediction.predicted)]
        if test_set := training_set.match_test_set(X, predicted):
            fit, step = evidence.fits[prediction.fit], prediction.step
            return Run(fit, training_set, test_set, X, predicted, step, prediction.is_implicit)
    return None


def count_predictions(predicted: Array, data: Dataset) -> list[int]:
    """Return the count for each class, sorted so that the order of the classes is irrelevant."""
    return sorted(np.bincount(predicted, minlength=data.class_count).tolist())


def slice_runs(runs: Iterable[Run], test_rows: Array | None) -> Iterator[Run]:
    """Restrict `runs` to `test_rows`, or else to the rows that were not fitted.

    Students often predict every row, and then keep the test rows' predictions.
    """
    for run in runs:
        rows, test_set = run.training_set, run.test_set
        class_counts = rows.unused_counts if test_rows is None else rows.count_rows(test_rows)
        sizes = class_counts.sum(axis=1)
        surplus = test_set.group_sizes - sizes
        if sizes.any() and surplus.any() and (surplus >= 0).all():
            majority_classes = test_set.prediction_counts.argmax(axis=1)
            counts = np.eye(rows.data.class_count, dtype=int)[majority_classes] * sizes[:, None]
            yield run._replace(test_set=rows.create_test_set(counts, test_set.is_rescaled))


def predict_with_reference(
    fit: FitRecord, training_set: TrainingSet, X: Array, models: Models
) -> Array | None:
    """Repeat `fit` with the reference and predict `X`. Return None if it cannot be repeated."""
    is_varying = np.ptp(training_set.X, axis=0) > 0
    with suppress(ValueError):
        if fit.is_standard:
            options = {"n_neighbors": fit.neighbor_count} if fit.neighbor_count else {}
            model = models[fit.kind](**options).fit(training_set.X[:, is_varying], training_set.y)
            return np.asarray(model.predict(X[:, is_varying]))
    return None


def infer_runs(trace: Trace, models: Models, steps: Collection[int] | None) -> Iterator[Run]:
    """Predict each fit's unused rows, as a student may have done from its coefficients."""
    fits = [(fit, rows) for fit, rows in trace.fits if steps is None or fit.step in steps]
    runs = (predict_unused_rows(fit, rows, models) for fit, rows in fits[-MAX_IMPLIED_RUNS:])
    return filter(None, runs)


def predict_unused_rows(fit: FitRecord, training_set: TrainingSet, models: Models) -> Run | None:
    if (X := training_set.unused_rows) is not None:
        predicted = predict_with_reference(fit, training_set, X, models)
        if predicted is not None and (test_set := training_set.match_test_set(X, predicted)):
            return Run(fit, training_set, test_set, X, predicted, fit.step)
    return None


def has_biased_test_rows(run: Run, models: Models) -> bool:
    """Whether rows were left out of both sets, and the test rows are unlike a sample of the rest.

    That is so if they lack a class, or have far fewer errors than all the unfitted rows have.
    """
    data, row_count = run.training_set.data, len(run.X)
    if row_count >= run.training_set.unused_counts.sum():
        return False
    tables = np.reshape(run.test_set.tables, (-1, data.class_count, data.class_count))
    absent_rows = ~tables.any(axis=(0, 2))[data.class_indices]
    if (1 - absent_rows.mean()) ** row_count < BIAS_SIGNIFICANCE:
        return True
    if not (full_run := predict_unused_rows(run.fit, run.training_set, models)):
        return False
    error_rate = min(map(compute_error_rate, full_run.test_set.tables))
    error_count = row_count - min(map(count_correct, run.test_set.tables))
    return bool(bdtr(error_count, row_count, error_rate) < BIAS_SIGNIFICANCE)


@lru_cache(maxsize=256)
def simulate_tables(
    model: Callable[..., Any], rows: TrainingSet, neighbor_count: int, test_count: int
) -> list[FlatTable]:
    """Return the reference's tables for random splits with the sizes and columns of `rows`."""
    X = np.column_stack([match.column.values * match.scale for match in rows.matches])
    y, k = rows.data.class_indices, rows.data.class_count
    options, tables = {"n_neighbors": neighbor_count} if neighbor_count else {}, []
    for seed in range(SIMULATED_SPLIT_COUNT):
        order = np.random.RandomState(seed).permutation(len(y))
        train, test = order[: len(rows.y)], order[-test_count:]
        with suppress(ValueError):  # a column may be constant in these rows
            predicted = model(**options).fit(X[train], y[train]).predict(X[test])
            tables.append(tuple(np.bincount(k * y[test] + predicted, minlength=k * k).tolist()))
    return tables
