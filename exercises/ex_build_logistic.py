from grader.properties.invariants import GENERAL_INVARIANTS
from grader.spec import Exercise, Mistake

from ..reference import flawed
from ..reference.gaussian import LDA
from ..reference.logistic import LogisticRegression
from ..reference.penalized import PenalizedLogisticRegression
from .building import accept_either_divisor, create_classifier_exercise
from .model_invariants import (
    LogisticSuite,
    check_linear_log_odds,
    check_score_equations,
    create_affine_invariance,
)


def exercise() -> Exercise:
    # Plain gradient descent converges only if the features have similar scales.
    affine_invariance = create_affine_invariance(factors=(-0.5, 1.5, 0.5, 1))
    invariants = [
        *GENERAL_INVARIANTS,
        affine_invariance,
        check_linear_log_odds,
        check_score_equations,
    ]
    return create_classifier_exercise(
        "build.logistic",
        "Write logistic regression",
        "Write logistic regression for two classes, with an intercept and no penalty. Maximise the "
        "likelihood by any method, until the probabilities are right to within 0.005. The classes "
        "will always overlap.",
        "Newton's method solves the score equations in a few steps, each of them a weighted "
        "least-squares fit.",
        LogisticSuite([LogisticRegression], invariants),
        [
            Mistake("no_intercept", flawed.NoIntercept, "the model has no intercept."),
            Mistake(
                "columns_swapped",
                flawed.ColumnsSwapped,
                "the two columns are the wrong way round, or the log odds have the wrong sign.",
            ),
            Mistake(
                "penalised",
                PenalizedLogisticRegression,
                "the slopes are shrunk by a penalty, as scikit-learn does by default.",
            ),
            Mistake(
                "not_maximum_likelihood",
                accept_either_divisor(LDA),
                "the coefficients come from class means and covariances, which is LDA.",
            ),
        ],
    )
