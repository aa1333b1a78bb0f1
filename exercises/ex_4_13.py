import random
from itertools import product
from typing import Any

from grader.spec import Exercise

from ..reference.solutions.market import Study
from .applied import MODEL_NAMES
from .market import create_market_part
from .scoring import ACCURACY_RATE
from .weekly_questions import (
    LAGS,
    create_best_method_field,
    create_error_types_field,
    create_experiment_fields,
    create_pattern_field,
    create_significance_field,
)

PARTS = {"logistic": "d", "lda": "e", "qda": "f", "knn": "g", "naive_bayes": "h"}
VARIANTS = [pair for pair in product(range(2002, 2010), LAGS) if pair != (2008, "Lag2")]


def draw(random: random.Random) -> dict[str, Any]:
    year, lag = random.choice(VARIANTS)
    return {"last_training_year": year, "lag": lag}


def exercise(
    last_training_year: int = 2008, lag: str = "Lag2", level: float = 0.05, naive_bayes: bool = True
) -> Exercise:
    full = Study("Weekly")
    held_out = full.with_predictors(lag).split_after(last_training_year)
    refit = "Classify the same weeks with that fit, predicting Up above a probability of 0.5."
    task = (
        f"Train {{model}} on the years up to and including {last_training_year}, with {lag} as the "
        "only predictor. Classify the later weeks."
    )
    training = create_market_part("4.13c", refit, full, "logistic")
    tested = {
        MODEL_NAMES[kind]: create_market_part(
            f"4.13{part}", task, held_out, kind, k=int(kind == "knn")
        )
        for kind, part in PARTS.items()
        if naive_bayes or kind != "naive_bayes"
    }
    return Exercise(
        "4.13",
        "Predicting the market's weekly direction",
        f"The Weekly data (in the ISLR2 and ISLP packages) has {len(full.holdout.y)} weeks of the "
        "S&P 500 from 1990 to 2010. Direction says whether the market went Up or Down, Lag1 to "
        "Lag5 are the returns of the five weeks before, and Volume measures trading.",
        [
            create_pattern_field(),
            create_significance_field(full, level),
            *training.create_fields(ACCURACY_RATE),
            create_error_types_field(training.tables),
            *(field for part in tested.values() for field in part.create_fields(ACCURACY_RATE)),
            create_best_method_field(tested),
            *create_experiment_fields(held_out),
        ],
        hint="Fit on the training years alone, and predict the later ones. Today is the return "
        "that decides Direction, so it is no predictor.",
        words="Weekly week year period market direction movement",
    )
