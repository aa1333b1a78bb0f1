"""The parts of the Smarket lab about the parameters of a fitted model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import copysign, isclose
from typing import Any

import numpy as np

from grader.kinds import Number
from grader.model.codes import Finding
from grader.model.score import NO_CREDIT, Score
from grader.spec import Context, Later, Mistake

from ..reference.classifier import Classifier
from ..reference.gaussian import LDA, QDA, GaussianClassifier
from ..reference.logistic import LogisticRegression
from ..reference.odds import logit
from ..reference.solutions.market import Study
from .computed import defer_values, get_first_value, map_values, remove_ambiguous_values
from .terms import PROBABILITY

NEW_DAYS = {"first": (1.2, 1.1), "second": (1.5, -0.8)}
DOWN, UP = 0, 1
OTHER_CLASS_HINT = "That is the value for the other class. The classes are in the order Down, Up."


def defer_estimates(
    study: Study, model: type[GaussianClassifier], read: Callable[[Any], list[float]]
) -> Later:
    """Defer `read` of the fitted `model`, under either divisor for the variances."""
    fits = [partial(model, unbiased) for unbiased in (True, False)]
    return defer_values(lambda: (float(v) for fit in fits for v in read(study.holdout.fit(fit()))))


def create_p_value_field(full: Study) -> Number:
    p_values = Later(lambda: full.p_values().values())
    return Number(
        "lab.smarket.full.p",
        "Fit a logistic regression of Direction on the five lags and Volume, using every day. "
        "What is the smallest of the predictors' p-values?",
        Later(lambda: min(p_values.get())),
        "It is Lag1's, and is still too large to be evidence of a real relation.",
        words="Lag1 lowest minimum",
        mistakes=[
            Mistake(
                "coefficient_for_p_value",
                defer_values(lambda: [full.summary().coefficients[1]]),
                "That is a coefficient. The p-values are in the summary's last column.",
            )
        ],
    )


def create_lag1_fields(full: Study) -> Iterator[Number]:
    coefficient = defer_values(lambda: [float(full.summary().coefficients[1])])
    yield Number(
        "lab.smarket.full.lag1",
        "What is Lag1's coefficient, with Up coded 1?",
        coefficient,
        "It is negative: after a rise, another is a little less likely.",
        mistakes=[
            Mistake("levels_reversed", map_values(lambda b: -b, coefficient), OTHER_CLASS_HINT)
        ],
    )
    yield Number(
        "lab.smarket.full.se",
        "What is its standard error?",
        defer_values(lambda: [float(full.summary().standard_errors[1])]),
        "The coefficient is less than two standard errors from zero.",
    )


def create_first_day_field(study: Study, kind: str, model: Callable[[], Classifier]) -> Number:
    expected = defer_values(lambda: [float(study.holdout.predict_probabilities(model())[0])])
    return Number(
        f"lab.smarket.{kind}.posterior",
        "What probability of Up does that fit give to the first day of 2005?",
        expected,
        "It is close to a half, as on every day: the lags say little about the direction.",
        quantity=PROBABILITY,
        mistakes=[Mistake("other_class", map_values(lambda p: 1 - p, expected), OTHER_CLASS_HINT)],
    )


def create_prediction_fields(study: Study) -> Iterator[Number]:
    def predict_up(day: tuple[float, float]) -> list[float]:
        return [float(study.holdout.fit(LogisticRegression()).predict_proba([day])[0, UP])]

    for name, day in NEW_DAYS.items():
        expected = defer_values(partial(predict_up, day))
        yield Number(
            f"lab.smarket.logistic.{name}",
            "By that fit, what is the probability of Up when Lag1 = {} and Lag2 = {}?".format(*day),
            expected,
            "Put the lags into the fitted log odds, and apply the logistic function.",
            quantity=PROBABILITY,
            aside=("lag 1", "lag 2"),
            mistakes=[
                Mistake("other_class", map_values(lambda p: 1 - p, expected), OTHER_CLASS_HINT),
                Mistake("log_odds_given", map_values(logit, expected), "Those are the log odds."),
            ],
        )


def create_lda_fields(study: Study) -> Iterator[Number]:
    lda = partial(defer_estimates, study, LDA)
    yield Number(
        "lab.smarket.lda.prior",
        "What prior probability does LDA give to Up?",
        lda(lambda fit: [fit.priors_[UP]]),
        "It is the share of Up days among the training days.",
        quantity=PROBABILITY,
        mistakes=[Mistake("other_class", lda(lambda fit: [fit.priors_[DOWN]]), OTHER_CLASS_HINT)],
    )
    yield Number(
        "lab.smarket.lda.mean",
        "What is its estimate of the mean of Lag1 on Down days?",
        lda(lambda fit: [fit.means_[DOWN, 0]]),
        "It is the average of Lag1 over the training days that went Down.",
        mistakes=[Mistake("other_class", lda(lambda fit: [fit.means_[UP, 0]]), OTHER_CLASS_HINT)],
    )
    yield (lag1 := create_scaling_field(study, 0))
    yield create_scaling_field(study, 1, partner=lag1)


def create_scaling_field(study: Study, column: int, partner: Number | None = None) -> Number:
    name = study.predictors[column]
    return ScalingCoefficient(
        f"lab.smarket.lda.{name.lower()}",
        f"Scale the linear discriminant to a variance of 1 within a class. What is {name}'s "
        "coefficient?",
        defer_estimates(study, LDA, lambda fit: [fit.scaling[column], -fit.scaling[column]]),
        "R calls these the scaling, and scikit-learn scalings_. Both signs may be flipped at once.",
        mistakes=[
            Mistake(
                "log_odds_slope_given",
                defer_estimates(study, LDA, lambda fit: [fit.slopes[column]]),
                "That is the slope of the log odds (coef_), which is on another scale.",
            )
        ],
        partner=partner,
    )


@dataclass(frozen=True, eq=False)
class ScalingCoefficient(Number):
    """A direction may be reversed, but not one coefficient of it alone."""

    partner: Number | None = None  # the other coefficient, which has the same sign

    def adjust_score(self, reading: Any, score: Score, context: Context) -> Score:
        if self.partner and score.credit:
            opposite = -copysign(get_first_value(self.partner.answer), reading[-1].likeliest_value)
            partner_values = context.earlier_values.get(self.partner.id, [])
            if any(isclose(value, opposite, rel_tol=0.01) for value in partner_values):
                fault = Finding("signs_differ", "Flip both coefficients' signs, or neither.")
                return Score(score.read_as, NO_CREDIT, [fault])
        return score


def create_qda_variance_field(study: Study) -> Number:
    qda = partial(defer_estimates, study, QDA)
    expected = qda(lambda fit: [fit.covariances_[DOWN][0, 0]])

    def compute_scalings(fit: QDA) -> list[float]:
        """R keeps a matrix that whitens the rows, and scikit-learn the eigenvalues."""
        whitening = fit.covariances_[DOWN][0, 0] ** -0.5
        return [whitening, -whitening, *np.linalg.eigvalsh(fit.covariances_[DOWN])]

    mistakes = [
        Mistake(
            "scaling_as_covariance", qda(compute_scalings), "QDA's scaling is no covariance matrix."
        ),
        Mistake(
            "spread_for_variance", map_values(np.sqrt, expected), "That is the standard deviation."
        ),
        Mistake("other_class", qda(lambda fit: [fit.covariances_[UP][0, 0]]), OTHER_CLASS_HINT),
    ]
    return Number(
        "lab.smarket.qda.variance",
        "What is QDA's estimate of the variance of Lag1 on Down days?",
        expected,
        Later(
            lambda: (
                f"It is {get_first_value(expected):.4f}, the first entry of that class's "
                "covariance matrix. Dividing by n in place of n - 1 is as right. Naive Bayes has "
                "the same estimate."
            )
        ),
        mistakes=remove_ambiguous_values(mistakes, expected),
    )
