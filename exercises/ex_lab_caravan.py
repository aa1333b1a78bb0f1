from grader.kinds import Choice, Number, Quantity
from grader.spec import Exercise, Follows, Mistake

from ..reference.solutions.lab_caravan import (
    compute_buyer_fraction,
    compute_knn_tables,
    compute_logistic_tables,
    count_binary_predictors,
)
from .computed import defer_values, get_first_value, map_values
from .scoring import PRECISION, ClassifierPart
from .terms import SHARE, select_methods

CLASSES = ("No", "Yes")
LOW_THRESHOLD = 0.25


def create_knn_part(k: int) -> ClassifierPart:
    unscaled = Mistake(
        "not_standardised",
        defer_values(lambda: compute_knn_tables(scaled=False)[k]),
        "That is what the raw predictors give, where the widest decide who is near.",
    )
    task = f"Classify the test customers by KNN with K = {k}."
    tables = defer_values(lambda: compute_knn_tables(scaled=True)[k])
    return ClassifierPart(f"lab.caravan.k{k}", task, CLASSES, tables, [unscaled], words=f"{task} ")


def create_logistic_part(id: str, threshold: float, *mistakes: Mistake) -> ClassifierPart:
    return ClassifierPart(
        id,
        f"Fit a logistic regression on every predictor, and predict Yes above {threshold}.",
        CLASSES,
        defer_values(lambda: compute_logistic_tables(threshold)),
        mistakes,
        defer_values(lambda: compute_logistic_tables(threshold, as_library=True)),
        words=f"logistic regression threshold {threshold}",
    )


def select_more_precise(knn_precision: float, logistic_precision: float) -> str:
    return "KNN" if knn_precision > logistic_precision else "logistic regression"


def exercise() -> Exercise:
    at_half, three_neighbors = create_logistic_part("lab.caravan.logistic", 0.5), create_knn_part(3)
    not_lowered = Mistake("threshold_not_lowered", at_half.tables, "That is the table for 0.5.")
    lowered = create_logistic_part("lab.caravan.lowered", LOW_THRESHOLD, not_lowered)
    share = defer_values(lambda: [compute_buyer_fraction()])
    compared = three_neighbors.tables, lowered.tables
    return Exercise(
        "lab.caravan",
        "Lab: who buys caravan insurance",
        "The Caravan data has 85 predictors for each customer, and Purchase says whether they "
        "bought. Standardise the predictors over all the rows. Then test on the first 1000 rows, "
        "or on those of train_test_split(test_size=1000, random_state=0), and train on the rest.",
        [
            Number(
                "lab.caravan.share",
                "What fraction of all the customers bought?",
                share,
                "So always predicting No is seldom wrong, and the error rate says little here.",
                quantity=SHARE,
                says=("bought", "buy*", "purchas*", "customers"),
                mistakes=[
                    Mistake("other_class", map_values(lambda p: 1 - p, share), "Those did not buy.")
                ],
            ),
            Number(
                "lab.caravan.binary",
                "How many of the predictors take only two values?",
                defer_values(lambda: [count_binary_predictors()]),
                "The rest are counts and graded bands, on different scales.",
                quantity=Quantity(
                    "a count", ("predictor", "column", "variable", "binary"), whole=True
                ),
                mistakes=[Mistake("all_taken_as_binary", 85, "Count each column's values.")],
            ),
            *create_knn_part(1).create_fields(PRECISION),
            *three_neighbors.create_fields(PRECISION),
            *create_knn_part(5).create_fields(PRECISION),
            at_half.create_table_field(),
            *lowered.create_fields(PRECISION),
            Choice(
                "lab.caravan.better",
                "A seller visits only those who are predicted to buy. Does a larger share of the "
                "visits succeed under KNN with K = 3, or under logistic regression at "
                f"{LOW_THRESHOLD}?",
                defer_values(
                    lambda: [
                        select_more_precise(
                            *(get_first_value(tables).precision for tables in compared)
                        )
                    ]
                ),
                "Compare the two precisions. Both are well above the share of buyers.",
                options=select_methods("KNN", "logistic regression"),
                givens={("k",): 3, ("at", "threshold"): LOW_THRESHOLD},
                follows=Follows(
                    [f"{p.id}.precision" for p in (three_neighbors, lowered)], select_more_precise
                ),
                mistakes=[
                    Mistake("comparison_reversed", "KNN", "Put the two precisions side by side.")
                ],
            ),
        ],
        hint="Few customers buy, so look at those who are predicted Yes, and not at the overall "
        "error.",
        words="Caravan customer people test buy bought buyer purchase insurance policy",
    )
