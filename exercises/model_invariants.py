"""Invariants of logistic regression, LDA, QDA and naive Bayes, and the logistic suite."""

from collections.abc import Sequence
from math import log

import numpy as np

from grader.properties import ClassifierCase, Prediction, invariant
from grader.properties.classifiers import Array, ClassifierSuite
from grader.properties.invariants import create_symmetry, format_vector
from grader.properties.suite import Invariant
from grader.sandbox.messages import FitPredict

LOG_ODDS_TOLERANCE = 0.02
PRIOR_RATIO = 3
FEATURE_FACTORS = (-0.2, 30, 0.5, 1)
DECIMALS = 9  # removes rounding error from the arrays that a counterexample prints


class LogisticSuite(ClassifierSuite):
    """Two classes that overlap, so that the likelihood has a maximum."""

    size_ranges = frozendict(ClassifierSuite.size_ranges, classes=(2, 2))
    batch_sizes = tuple((2, p, extra_rows + 1) for _, p, extra_rows in ClassifierSuite.batch_sizes)
    tolerance = 5e-3  # an iterative solver stops before the exact maximum

    def is_valid_case(self, case: ClassifierCase) -> bool:
        return super().is_valid_case(case) and case.reference.predict_proba(case.X).min() > 0.01


def transform_features(case: ClassifierCase, matrix: Array, shift: float) -> FitPredict:
    X, queries = ((rows @ matrix + shift).round(DECIMALS) for rows in (case.X, case.queries))
    return case.create_trial(X=X, queries=queries)


def create_scaling(case: ClassifierCase, factors: Sequence[float] = FEATURE_FACTORS) -> Array:
    return np.diag(factors[: case.X.shape[1]])


def create_rotation(case: ClassifierCase) -> Array:
    matrix = -np.eye(case.X.shape[1])
    if len(matrix) > 1:
        matrix[:2, :2] = [[0.6, 0.8], [-0.8, 0.6]]
    return matrix


def create_affine_invariance(factors: Sequence[float] = FEATURE_FACTORS) -> Invariant:
    return create_symmetry(
        "affine_invariance",
        "Shifting, rescaling or mixing the features leaves the probabilities as they were.",
        lambda c: transform_features(c, create_rotation(c) @ create_scaling(c, factors), shift=1),
    )


UNIT_INVARIANCE = create_symmetry(
    "unit_invariance",
    "Shifting or rescaling a feature leaves the probabilities as they were.",
    lambda case: transform_features(case, create_scaling(case), shift=1),
)


def compute_log_odds(prediction: Prediction) -> Array | None:
    """Return the log odds of class 1 against 0, or None if rounding or clipping may affect them."""
    pair = prediction.probabilities[:, :2]
    return np.log(pair[:, 1] / pair[:, 0]) if (pair > 1e-3).all() else None


def get_endpoints(case: ClassifierCase) -> tuple[Array, Array]:
    """Return a point near the mean of class 0, and one near that of class 1."""
    return case.groups[0].mean(axis=0).round() - 0.5, case.groups[1].mean(axis=0).round() + 0.7


def create_line_trial(case: ClassifierCase) -> FitPredict:
    return case.create_trial(queries=np.linspace(*get_endpoints(case), 4).round(DECIMALS))


def describe_excess_degree(actual: Prediction, degree: int) -> str | None:
    log_odds = compute_log_odds(actual)
    if log_odds is None or np.abs(np.diff(log_odds, degree + 1)).max() <= LOG_ODDS_TOLERANCE:
        return None
    return f"At four evenly spaced points on a line, yours are {format_vector(log_odds)}."


@invariant("linear_log_odds", "The log odds are linear in x.", create_line_trial)
def check_linear_log_odds(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    return describe_excess_degree(actual, degree=1)


@invariant("quadratic_log_odds", "The log odds are quadratic in x.", create_line_trial)
def check_quadratic_log_odds(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    return describe_excess_degree(actual, degree=2)


def create_rectangle_trial(case: ClassifierCase) -> FitPredict | None:
    a, b = get_endpoints(case)
    corners = np.array([a, b, [a[0], *b[1:]], [b[0], *a[1:]]])
    return case.create_trial(queries=corners.round(DECIMALS)) if len(a) > 1 else None


@invariant(
    "additive_log_odds",
    "The log odds are a sum of one term for each feature, with no interactions.",
    create_rectangle_trial,
)
def check_additive_log_odds(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    log_odds = compute_log_odds(actual)
    if log_odds is None or abs(log_odds @ [1, 1, -1, -1]) <= LOG_ODDS_TOLERANCE:
        return None
    return (
        f"At a rectangle's corners yours are {format_vector(log_odds)}; "
        "both diagonals should have one sum."
    )


def create_equal_density_trial(case: ClassifierCase) -> FitPredict | None:
    """Make class 1 a shifted copy of class 0, and query the midpoint of their means."""
    if case.X.shape[1] > 1:
        return None
    rows, shift = np.tile(case.groups[0], (2, 1)), 1
    X = np.vstack([rows, *[rows + shift] * PRIOR_RATIO])
    y = np.repeat([0, 1], [len(rows), PRIOR_RATIO * len(rows)])
    return case.create_trial(X, y, np.full((2, 1), rows.mean() + shift / 2).round(DECIMALS))


@invariant(
    "priors",
    "Where two classes have equal densities, the log odds are the log of the ratio of the priors.",
    create_equal_density_trial,
)
def check_priors(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    log_odds = compute_log_odds(actual)
    # The two variance divisors change the log odds by less than 0.25.
    if log_odds is not None and abs(log_odds[0] - log(PRIOR_RATIO)) <= 0.25:
        return None
    return (
        f"With {PRIOR_RATIO} times as many rows in class 1, the odds there should be about "
        f"{PRIOR_RATIO} to 1, but your probabilities are {format_vector(actual.probabilities[0])}."
    )


@invariant(
    "score_equations",
    "At the maximum of the likelihood, the sums of y - p and of x(y - p) are zero. "
    "So the fitted probabilities add up to the number of ones.",
    lambda case: case.create_trial(queries=case.X),
)
def check_score_equations(case: ClassifierCase, _: Prediction, actual: Prediction) -> str | None:
    design = np.column_stack([np.ones(len(case.y)), case.X])
    scores = design.T @ (case.y - actual.probabilities[:, 1])
    if (np.abs(scores) <= case.suite.tolerance / 2 * np.abs(design).sum(axis=0)).all():
        return None
    return f"Your sums are {format_vector(scores)}. Has the fit converged, with no penalty?"
