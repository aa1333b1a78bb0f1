from grader.properties.classifiers import ClassifierSuite
from grader.properties.invariants import GENERAL_INVARIANTS
from grader.spec import Exercise, Mistake

from ..reference import flawed
from ..reference.gaussian import LDA, QDA
from .building import accept_either_divisor, create_classifier_exercise, create_gaussian_mistakes
from .model_invariants import check_linear_log_odds, check_priors, create_affine_invariance


def exercise() -> Exercise:
    invariants = [
        *GENERAL_INVARIANTS,
        create_affine_invariance(),
        check_linear_log_odds,
        check_priors,
    ]
    return create_classifier_exercise(
        "build.lda",
        "Write linear discriminant analysis",
        "Write LDA for any number of classes and features. Estimate the priors from the training "
        "rows. The pooled covariance matrix may divide by n - K or by n.",
        "Estimate a mean per class and one covariance matrix from the deviations about those "
        "means. Add each log prior to the log density, and normalise.",
        ClassifierSuite(accept_either_divisor(LDA), invariants),
        [
            *create_gaussian_mistakes(LDA),
            Mistake(
                "total_covariance",
                accept_either_divisor(flawed.TotalCovariance),
                "the covariance is taken about the overall mean, not about each class's own.",
            ),
            Mistake(
                "pooling_unweighted",
                accept_either_divisor(flawed.UnweightedPooling),
                "the classes' covariance matrices are averaged without regard to their sizes.",
            ),
            Mistake(
                "pooled_over_n_minus_one",
                flawed.PooledOverNMinusOne,
                "the pooled covariance divides by n - 1, although K means were estimated.",
            ),
            Mistake(
                "covariances_ignored",
                accept_either_divisor(flawed.DiagonalLDA),
                "only the variances are used, and not the covariances between features.",
            ),
            Mistake(
                "covariance_not_pooled",
                accept_either_divisor(QDA),
                "each class has a covariance matrix of its own, which is QDA.",
            ),
        ],
    )
