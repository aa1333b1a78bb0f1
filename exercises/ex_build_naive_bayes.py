from grader.properties.classifiers import ClassifierSuite
from grader.properties.invariants import GENERAL_INVARIANTS
from grader.spec import Exercise, Mistake

from ..reference import flawed
from ..reference.gaussian import QDA, NaiveBayes
from .building import (
    accept_either_divisor,
    create_classifier_exercise,
    create_determinant_mistakes,
    create_gaussian_mistakes,
)
from .model_invariants import UNIT_INVARIANCE, check_additive_log_odds, check_priors


def exercise() -> Exercise:
    invariants = [*GENERAL_INVARIANTS, UNIT_INVARIANCE, check_additive_log_odds, check_priors]
    return create_classifier_exercise(
        "build.naive_bayes",
        "Write Gaussian naive Bayes",
        "Write naive Bayes with a normal density for each feature in each class. Estimate the "
        "priors from the training rows. A variance may divide by the class's size, or by one less.",
        "Estimate a mean and a variance for each feature in each class. Independence makes the "
        "log density a sum over the features. Add each log prior, and normalise.",
        ClassifierSuite(accept_either_divisor(NaiveBayes), invariants),
        [
            *create_gaussian_mistakes(NaiveBayes),
            *create_determinant_mistakes(NaiveBayes),
            Mistake(
                "sd_as_variance",
                accept_either_divisor(flawed.StandardDeviationAsVariance),
                "a standard deviation is used where the density needs a variance.",
            ),
            Mistake(
                "variance_as_sd",
                accept_either_divisor(flawed.VarianceAsStandardDeviation),
                "a variance is used where the density needs a standard deviation.",
            ),
            Mistake(
                "variance_pooled",
                accept_either_divisor(flawed.DiagonalLDA),
                "the classes share their variances. Each should have its own.",
            ),
            Mistake(
                "features_not_independent",
                accept_either_divisor(QDA),
                "covariances between features are used, which is QDA.",
            ),
        ],
    )
