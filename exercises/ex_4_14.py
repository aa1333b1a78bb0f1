from itertools import combinations

import numpy as np

from grader.kinds import Selection
from grader.spec import AnyOf, Exercise, Later, Mistake

from .applied import OpenStudy, load_median_split
from .kinds.computed_values import Threshold
from .kinds.sweep import BestK, ErrorsByK
from .terms import ACCURACY_NAMES, ERROR_NAMES, HELD_OUT, MODEL_WORDS, ON_TEST_ROWS

MIN_STRONG_CORRELATION = 0.6  # in correlation with mpg01
SWEEP_WORDS = "NN accuracy acc correct err misclassification best lowest name scaled standardised"
PARTS = {"d": "lda", "e": "qda", "f": "logistic", "g": "naive_bayes"}


def exercise(naive_bayes: bool = True) -> Exercise:
    data = load_median_split("Auto", "mpg")
    mpg, features = data.columns["mpg"], [name for name in data.columns if name != "mpg"]
    high_count = data.labels.sum()
    correlations = {name: np.corrcoef(data.columns[name], data.labels)[0, 1] for name in features}
    strong = frozenset(
        name for name in features if abs(correlations[name]) > MIN_STRONG_CORRELATION
    )
    subsets = [
        frozenset(names) for n in range(2, len(features)) for names in combinations(features, n)
    ]
    study = OpenStudy(
        data,
        "4.14c",
        ["4.14.predictors", "4.14b"],
        f"set.seed(1); sample({len(mpg)}, {len(mpg) // 2})",
        ["cylinders", "displacement", "weight", "origin"],
    )
    errors = Later(
        lambda: {k: study.compute_example_table("knn", k).error_rate for k in (1, 3, 5, 7)}
    )
    parts = {part: kind for part, kind in PARTS.items() if naive_bayes or kind != "naive_bayes"}
    return Exercise(
        "4.14",
        "Predicting high mileage",
        f"The Auto data has {len(mpg)} cars. Make a response mpg01 that is 1 where mpg is above "
        "its median, and 0 elsewhere. Then predict it from the other columns.",
        [
            Threshold(
                "4.14a",
                "What is the median of mpg?",
                float(np.median(mpg)),
                f"It splits the cars into {high_count} above and {len(mpg) - high_count} below.",
                says=("median",),
                aside=("mean", "average"),
                idioms=("miles per gallon",),
                mistakes=[Mistake("mean_for_median", mpg.mean(), "That is the mean.")],
                data=data,
            ),
            Selection(
                "4.14b",
                "Plot mpg01 against the other columns. Which seem the most useful for predicting "
                "it? Name at least two.",
                AnyOf([strong, *(names for names in subsets if len(names & strong) >= 2)]),
                "The correlations with mpg01 are "
                + ", ".join(f"{name} {r:.2f}" for name, r in correlations.items())
                + f". Any choice with two of the {len(strong)} strongest is accepted.",
                options={name: (name,) for name in data.columns},
                says=(
                    "useful",
                    "associat*",
                    "correlat*",
                    "relat*",
                    "predict*",
                    "separat*",
                    "split",
                ),
                idioms=tuple(
                    f"{word} mpg"
                    for word in ("with", "for", "of", "to", "predict*", "high*", "low*")
                ),
                only_if_named=[data.source],
                mistakes=[
                    Mistake(
                        "response_leaked",
                        AnyOf(names | {"mpg"} for names in subsets),
                        "mpg01 is made from mpg, so mpg is not a fair predictor of it.",
                    )
                ],
            ),
            *study.create_declaration_fields(
                "Which predictors do you use below, if not those of 4.14b?"
            ),
            *(study.create_error_field(f"4.14{part}.error", kind) for part, kind in parts.items()),
            ErrorsByK(
                "4.14h.errors",
                "Run KNN with several values of K. What is the test error for each?",
                errors,
                "This is only an example, for our split and predictors, unscaled.",
                create_auditor=lambda k: study.create_auditor("knn", k),
                words=f"{MODEL_WORDS['knn']} {HELD_OUT} {' '.join(features)} {SWEEP_WORDS}",
                contrasts=[ON_TEST_ROWS],
            ),
            BestK(
                "4.14h.k",
                "Which K does best?",
                Later(lambda: min(errors.get(), key=errors.get().get)),
                "Any K that ties for the lowest error is right.",
                table_id="4.14h.errors",
                says=("k", "neighb*", "nearest"),
                aside=(*ERROR_NAMES, *ACCURACY_NAMES),
                words=f"{MODEL_WORDS['knn']} test error lowest smallest minimum optimal",
            ),
        ],
        hint="Split once, and use that split for every model. Leave mpg out of the predictors, "
        "since it decides the response.",
    )
