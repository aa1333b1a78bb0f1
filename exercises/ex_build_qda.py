from grader.properties.classifiers import ClassifierSuite
from grader.properties.invariants import GENERAL_INVARIANTS
from grader.spec import Exercise, Mistake

from ..reference.gaussian import LDA, QDA, NaiveBayes
from .building import (
    accept_either_divisor,
    create_classifier_exercise,
    create_determinant_mistakes,
    create_gaussian_mistakes,
)
from .model_invariants import check_priors, check_quadratic_log_odds, create_affine_invariance


def exercise() -> Exercise:
    invariants = [
        *GENERAL_INVARIANTS,
        create_affine_invariance(),
        check_quadratic_log_odds,
        check_priors,
    ]
    return create_classifier_exercise(
        "build.qda",
        "Write quadratic discriminant analysis",
        "Write QDA for any number of classes and features. Estimate the priors from the training "
        "rows. A class's covariance matrix may divide by its size, or by one less.",
        "Estimate a mean and a covariance matrix per class. The log density now includes half the "
        "log determinant. Add each log prior, and normalise.",
        ClassifierSuite(accept_either_divisor(QDA), invariants),
        [
            *create_gaussian_mistakes(QDA),
            *create_determinant_mistakes(QDA),
            Mistake(
                "covariance_pooled",
                accept_either_divisor(LDA),
                "all classes share one covariance matrix, which is LDA.",
            ),
            Mistake(
                "covariances_ignored",
                accept_either_divisor(NaiveBayes),
                "only the variances are used, which is naive Bayes.",
            ),
        ],
    )
