"""Records the fits and predictions of a student's code.

It only copies their data. `grader.audit` interprets the records, in the parent process.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from typing import Any

import numpy as np
from msgspec.structs import replace

from . import limits
from .environment import Classifier
from .messages import MAX_CLASSES, MAX_RECORDS, Evidence, FitRecord, MatrixRecord, PredictionRecord

FIT_INDEX_ATTRIBUTE = "_grader_fit"  # set on a model; an index into `Evidence.fits`


class Recorder:
    def __init__(self) -> None:
        self.is_active, self.step_index = False, 0
        self.evidence = Evidence([], [], [])
        self.matrix_indices: dict[MatrixRecord, int] = {}
        self.remaining_bytes = limits.MAX_EVIDENCE_BYTES

    @contextmanager
    def set_active(self, is_active: bool) -> Iterator[None]:
        previous, self.is_active = self.is_active, is_active
        try:
            yield
        finally:
            self.is_active = previous

    def instrument_method(self, owner: type, name: str, callback: Callable[..., None]) -> None:
        """After each outermost call of a method, pass its result and arguments to `callback`."""
        method = getattr(owner, name)

        @wraps(method)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            if not self.is_active:
                return method(*arguments, **options)
            with self.set_active(False):
                result = method(*arguments, **options)
                with suppress(Exception):  # data that cannot be copied is omitted from the evidence
                    callback(result, *arguments, **options)
            return result

        setattr(owner, name, wrapper)

    def store_matrix(self, values: Any) -> int:
        """Return the matrix's index. Raise `OverflowError` if the evidence is full."""
        rows = np.asarray(values.toarray() if hasattr(values, "toarray") else values, dtype=float)
        matrix = MatrixRecord(rows.shape[1], rows.tobytes())
        is_new = matrix not in self.matrix_indices
        self.remaining_bytes -= rows.nbytes * is_new + len(rows)
        record_count = len(self.evidence.fits) + len(self.evidence.predictions)
        if self.remaining_bytes < 0 or record_count >= MAX_RECORDS:
            self.evidence.is_complete = False
            raise OverflowError
        if is_new:
            self.matrix_indices[matrix] = len(self.evidence.matrices)
            self.evidence.matrices.append(matrix)
        return self.matrix_indices[matrix]

    def record_fit(self, model: Any, kind: str, X: Any, class_indices: Any, **fields: Any) -> None:
        """`fields` are the optional fields of `Fit`."""
        y = np.asarray(class_indices, np.uint8).tobytes()
        self.evidence.fits.append(
            FitRecord(kind, self.store_matrix(X), y, self.step_index, **fields)
        )
        setattr(model, FIT_INDEX_ATTRIBUTE, len(self.evidence.fits) - 1)

    def record_prediction(
        self, model: Any, X: Any, class_indices: Any, is_implicit: bool = False
    ) -> None:
        fit_index, fits = getattr(model, FIT_INDEX_ATTRIBUTE), self.evidence.fits
        matrix_index, k = self.store_matrix(X), getattr(model, "n_neighbors", 0)
        if k != fits[fit_index].neighbor_count:  # K can be changed without a new fit
            fits.append(replace(fits[fit_index], neighbor_count=int(k)))
            fit_index = len(fits) - 1
        predicted = np.asarray(class_indices, np.uint8).tobytes()
        self.evidence.predictions.append(
            PredictionRecord(fit_index, matrix_index, predicted, self.step_index, is_implicit)
        )


recorder = Recorder()


def instrument_classifier(model_class: Any, classifier: Classifier) -> None:
    if not hasattr(model_class.predict, "__instrumented__"):  # a subclass inherits the wrappers
        recorder.instrument_method(model_class, "predict", record_labels)
        for method, threshold in (("predict_proba", 0.5), ("decision_function", 0)):
            if hasattr(model_class, method):
                recorder.instrument_method(model_class, method, partial(record_scores, threshold))
        model_class.predict.__instrumented__ = True
    recorder.instrument_method(model_class, "fit", partial(record_classifier_fit, classifier))


def record_classifier_fit(
    classifier: Classifier, result: Any, model: Any, X: Any, y: Any, *rest: Any, **options: Any
) -> None:
    attributes = vars(model)
    attributes.pop(FIT_INDEX_ATTRIBUTE, None)
    # Sample weights can exclude rows, which the audit would not detect.
    has_weights = any(argument is not None for argument in (*rest, *options.values()))
    if has_weights or not 2 <= len(model.classes_) <= MAX_CLASSES:
        return
    recorder.record_fit(
        model,
        classifier.kind,
        X,
        get_class_indices(model, y),
        has_intercept=bool(attributes.get("fit_intercept", True)),
        neighbor_count=int(attributes.get("n_neighbors", 0)),
        is_penalized=bool(classifier.is_penalized(attributes)),
        is_standard=bool(classifier.is_standard(attributes)),
    )


def get_class_indices(model: Any, labels: Any) -> Any:
    return np.argmax([np.ravel(labels) == label for label in model.classes_], axis=0)


def record_labels(labels: Any, model: Any, X: Any) -> None:
    recorder.record_prediction(model, X, get_class_indices(model, labels))


def record_scores(threshold: float, scores: Any, model: Any, X: Any) -> None:
    """With two classes, the second is predicted if its score exceeds `threshold`."""
    columns = np.reshape(scores, (len(scores), -1))
    indices = columns[:, -1] > threshold if len(model.classes_) == 2 else columns.argmax(axis=1)
    recorder.record_prediction(model, X, indices)
