"""The general invariants, which hold for any classifier."""

from functools import lru_cache

import numpy as np

from ..sandbox.messages import FitPredict
from .checking import ExperimentResult
from .classifiers import Array, ClassifierCase, Prediction
from .suite import ExperimentFactory, Invariant, invariant

FAR_DISTANCE, MEDIUM_DISTANCE = 1000, 30  # in units of `case.scale`
MAX_INTEGER = 10**6  # sums of squares of larger values may overflow int64


def format_vector(numbers: Array) -> str:
    return f"[{', '.join(f'{number:.4g}' for number in numbers)}]"


def find_first_true(mask: Array) -> int | None:
    return int(mask.argmax()) if mask.any() else None


def find_differing_row(case: ClassifierCase, first: Array, second: Array) -> int | None:
    """Return the first row where two tables of probabilities differ. NaN differs from any value."""
    return find_first_true(~(np.abs(first - second).max(axis=1) <= case.suite.tolerance))


def check_unchanged(case: ClassifierCase, baseline: Prediction, actual: Prediction) -> str | None:
    before, after = baseline.probabilities[: len(actual.labels)], actual.probabilities
    if (row := find_differing_row(case, before, after)) is not None:
        if not np.isfinite(before).all():  # `check_sum_to_one` reports this
            return None
        return (
            f"At {format_vector(case.queries[row])} the probabilities went from "
            f"{format_vector(before[row])} to {format_vector(after[row])}."
        )
    # A label may change only between classes whose probabilities are nearly tied.
    for row, (old, new) in enumerate(zip(baseline.labels, actual.labels, strict=False)):
        if old != new and before[row, int(old)] - before[row, int(new)] > 3 * case.suite.tolerance:
            query = format_vector(case.queries[row])
            return f"At {query} the prediction went from class {old} to {new}."
    return None


def create_symmetry(code: str, statement: str, transform: ExperimentFactory) -> Invariant:
    """Return the invariant that the trial `transform(case)` has the same result as `case`."""
    return Invariant(code, statement, check_unchanged, transform, needs_baseline=True)


@invariant("agreement", "The probabilities are the ones that the book's method gives.")
def check_agreement(case: ClassifierCase, baseline: Prediction, _: object) -> str | None:
    if case.matches_reference(baseline):
        return None
    actual, expected = baseline.probabilities, case.expected.probabilities
    row = find_differing_row(case, actual, expected) or 0
    return (
        f"At {format_vector(case.queries[row])} yours are {format_vector(actual[row])}, "
        f"where the method gives {format_vector(expected[row])}."
    )


def describe_invalid_probabilities(table: Array, queries: Array) -> str | None:
    is_valid = (table >= -1e-6).all(axis=1) & (np.abs(table.sum(axis=1) - 1) <= 1e-3)
    if (row := find_first_true(~is_valid)) is None:
        return None
    return f"At {format_vector(queries[row])} yours are {format_vector(table[row])}."


@invariant("sum_to_one", "Posterior probabilities are finite, never negative, and sum to one.")
def check_sum_to_one(case: ClassifierCase, baseline: Prediction, _: object) -> str | None:
    return describe_invalid_probabilities(baseline.probabilities, case.queries)


def create_far_queries(case: ClassifierCase, distance: float = FAR_DISTANCE) -> Array:
    signs = np.sign((case.queries[:2] - case.center) / case.scale + 0.01)
    directions = signs * [[1], [-1]][: len(signs)]
    return np.asarray(case.center + distance * case.scale * directions)


@lru_cache(maxsize=256)
def find_certain_classes(case: ClassifierCase) -> Array:
    """Return a mask, by far query and class, of where every reference is nearly certain."""
    queries = create_far_queries(case)
    trial = case.create_trial(queries=np.r_[queries, create_far_queries(case, MEDIUM_DISTANCE)])
    is_certain = case.suite.find_stable_queries(case, queries)[:, None]
    for reference in case.suite.references:
        result = case.suite.run_trusted(reference, trial)
        far, medium = np.split(result.probabilities, 2) if result else (0, 0)
        is_certain = is_certain & (np.minimum(far, medium) > 0.999)
    return is_certain


@invariant(
    "far_from_the_data",
    "The probabilities stay right far from the data, where exp overflows or densities round to 0.",
    lambda case: case.create_trial(queries=create_far_queries(case)),
)
def check_far_queries(case: ClassifierCase, baseline: Prediction, actual: Prediction) -> str | None:
    queries, table = create_far_queries(case), actual.probabilities
    if message := describe_invalid_probabilities(table, queries):
        if describe_invalid_probabilities(baseline.probabilities, case.queries):
            return None  # `check_sum_to_one` reports this
        return f"{message} Work with logs, and subtract the largest before you exponentiate."
    row = find_first_true((find_certain_classes(case) & (table < 0.9)).any(axis=1))
    if row is None or not case.matches_reference(baseline):  # `check_agreement` reports that
        return None
    return (
        f"At {format_vector(queries[row])} one class is all but certain, "
        f"and yours are {format_vector(table[row])}."
    )


@invariant("predict_agrees", "predict gives the class with the highest probability.")
def check_predicted_labels(case: ClassifierCase, baseline: Prediction, _: object) -> str | None:
    labels, table = baseline
    label_probabilities = table[np.arange(len(table)), np.array(labels, dtype=int)]
    row = find_first_true(table.max(axis=1) - label_probabilities > case.suite.tolerance)
    if row is None:
        return None
    return (
        f"At {format_vector(case.queries[row])} it gave {labels[row]}, "
        f"but the probabilities are {format_vector(table[row])}."
    )


def get_new_labels(case: ClassifierCase) -> list[str] | list[int]:
    """Return descending labels. The numbers sort differently as text, and words vary in length."""
    class_count = len(case.groups)
    if case.X.shape[1] % 2:
        extra_words = sorted((f"Class {n}" for n in range(class_count)), reverse=True)
        return ["yes", "no", "maybe", "Don't know", *extra_words][:class_count]
    return [10, 2, -1, *range(-7, -7 - class_count, -1)][:class_count]


def check_relabeling(case: ClassifierCase, baseline: Prediction, actual: Prediction) -> str | None:
    labels = list(map(get_new_labels(case).index, actual.labels))
    return check_unchanged(case, baseline, Prediction(labels, actual.probabilities[:, ::-1]))


@invariant(
    "inputs_unchanged",
    "fit, predict and predict_proba leave the arrays that they are given as they were.",
)
def check_inputs_unchanged(
    case: ClassifierCase, baseline: Prediction, run: ExperimentResult
) -> str | None:
    message = "Yours changed one: `X -= ...` does, and `X = X - ...` does not."
    return message if run.changed_input else None


def shuffle_rows(case: ClassifierCase) -> FitPredict:
    reversed_order = np.arange(len(case.y))[::-1]
    order = np.concatenate([reversed_order[::2], reversed_order[1::2]])
    return case.create_trial(X=case.X[order], y=case.y[order])


def reverse_features(case: ClassifierCase) -> FitPredict | None:
    if case.X.shape[1] == 1:
        return None
    return case.create_trial(X=case.X[:, ::-1], queries=case.queries[:, ::-1])


def add_other_fits(case: ClassifierCase) -> FitPredict:
    other_labels = case.y.max() + 1 - case.y
    return case.create_trial(other=(case.other_rows.tolist(), other_labels.tolist()))


def convert_to_integers(case: ClassifierCase) -> FitPredict | None:
    is_exact = (case.X % 1 == 0).all() and np.abs(case.X).max() <= MAX_INTEGER
    return case.create_trial(X=case.X.astype(int)) if is_exact else None


GENERAL_INVARIANTS = (
    check_agreement,
    check_sum_to_one,
    check_far_queries,
    check_predicted_labels,
    create_symmetry("row_order", "The order of the training rows does not matter.", shuffle_rows),
    create_symmetry(
        "feature_order", "The order of the features does not matter.", reverse_features
    ),
    create_symmetry(
        "label_names",
        "Classes may have any names: predict gives those, and the columns are in their order.",
        lambda case: case.create_trial(y=np.array(get_new_labels(case))[case.y]),
    )._replace(check=check_relabeling),
    create_symmetry(
        "queries_apart",
        "A row's prediction does not depend on which other rows are predicted with it.",
        lambda case: case.create_trial(queries=case.queries[:1]),
    ),
    create_symmetry(
        "refitting_forgets",
        "A fit depends only on its own data, not on an earlier fit or on another model's.",
        add_other_fits,
    ),
    create_symmetry(
        "whole_numbers",
        "Training rows stored as integers give the same fit as those stored as floats.",
        convert_to_integers,
    ),
    check_inputs_unchanged,
)
