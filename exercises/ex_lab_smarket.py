from grader.kinds import Number, Reason
from grader.spec import Exercise, Mistake

from ..reference.gaussian import LDA, QDA, NaiveBayes
from ..reference.logistic import LogisticRegression
from ..reference.solutions.market import Study, compute_volume_trend
from .market import create_market_part
from .scoring import ACCURACY_RATE
from .smarket_estimates import (
    create_first_day_field,
    create_lag1_fields,
    create_lda_fields,
    create_p_value_field,
    create_prediction_fields,
    create_qda_variance_field,
)

ALL_YEARS = Study("Smarket")
SIX_PREDICTORS = ALL_YEARS.split_after(2004)
TWO_LAGS = SIX_PREDICTORS.with_predictors("Lag1", "Lag2")
REFIT = "Classify the same days with that fit, predicting Up above a probability of 0.5."
TASK = "Train {model} on the years before 2005, with %s. Classify the days of 2005."
WITH_SIX, WITH_TWO = TASK % "all six predictors", TASK % "Lag1 and Lag2 as they are"


def exercise() -> Exercise:
    return Exercise(
        "lab.smarket",
        "Lab: the market's daily direction",
        "The Smarket data has the S&P 500 for each trading day from 2001 to 2005. Direction says "
        "whether it went Up or Down, Lag1 to Lag5 are the returns of the five days before, and "
        "Volume measures trading.",
        [
            Number(
                "lab.smarket.correlation",
                "What is the correlation between Year and Volume?",
                compute_volume_trend("Smarket"),
                "It is the only large one in the correlation matrix: trading grew over the years.",
            ),
            create_p_value_field(ALL_YEARS),
            *create_lag1_fields(ALL_YEARS),
            *create_market_part("lab.smarket.full", REFIT, ALL_YEARS, "logistic").create_fields(
                ACCURACY_RATE
            ),
            *create_market_part(
                "lab.smarket.six", WITH_SIX, SIX_PREDICTORS, "logistic"
            ).create_fields(ACCURACY_RATE),
            Reason(
                "lab.smarket.six.why",
                "The same model now has two error rates. Which is the better guide to how it "
                "would do in 2006?",
                "The one for 2005: it is a test error, as those days took no part in the fit.",
                "Scoring the fitted days flatters a model. In 2005, guessing does better.",
                rubric="says which rate is a training error and which a test error, and why.",
                mistakes=[
                    Mistake(
                        "test_error_called_training",
                        "The one for all days: the one for 2005 is only a training error.",
                        "For each rate, were the scored days among those that were fitted?",
                    ),
                    Mistake(
                        "more_rows_preferred",
                        "The one for all days: it rests on five times as many predictions.",
                        "More rows make a rate steadier. Do they remove its bias?",
                    ),
                ],
            ),
            *create_market_part(
                "lab.smarket.logistic", WITH_TWO, TWO_LAGS, "logistic"
            ).create_fields(ACCURACY_RATE),
            create_first_day_field(TWO_LAGS, "logistic", LogisticRegression),
            *create_prediction_fields(TWO_LAGS),
            *create_market_part("lab.smarket.lda", WITH_TWO, TWO_LAGS, "lda").create_fields(
                ACCURACY_RATE
            ),
            create_first_day_field(TWO_LAGS, "lda", LDA),
            *create_lda_fields(TWO_LAGS),
            *create_market_part("lab.smarket.qda", WITH_TWO, TWO_LAGS, "qda").create_fields(
                ACCURACY_RATE
            ),
            create_first_day_field(TWO_LAGS, "qda", QDA),
            create_qda_variance_field(TWO_LAGS),
            *create_market_part(
                "lab.smarket.naive_bayes", WITH_TWO, TWO_LAGS, "naive_bayes"
            ).create_fields(ACCURACY_RATE),
            create_first_day_field(TWO_LAGS, "naive_bayes", NaiveBayes),
            *create_market_part("lab.smarket.k1", WITH_TWO, TWO_LAGS, "knn", k=1).create_fields(
                ACCURACY_RATE
            ),
            *create_market_part("lab.smarket.k3", WITH_TWO, TWO_LAGS, "knn", k=3).create_fields(
                ACCURACY_RATE
            ),
        ],
        hint="Check for each part which years it fits on and which it scores, and which class "
        "the model's probability is for.",
        words="Smarket day year period market direction movement",
    )
