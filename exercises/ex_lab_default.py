from collections.abc import Callable, Sequence

from grader.kinds import Number, Reason
from grader.spec import Exercise, Follows, Mistake

from ..reference.logistic import LogisticRegression
from ..reference.metrics import Confusion
from ..reference.odds import logistic, logit, to_odds
from ..reference.penalized import create_library_models
from ..reference.solutions.lab_default import (
    compute_default_probabilities,
    compute_lda_auc,
    compute_naive_bayes_tables,
    compute_standard_errors,
    fit_coefficients,
    load_customers,
)
from .computed import defer_values, map_values
from .kinds.auditors import DefaultPenaltyAuditor
from .scoring import ACCURACY_RATE, SENSITIVITY, ClassifierPart
from .terms import AREA, PROBABILITY

type Tables = Callable[[float], list[Confusion]]  # from a threshold
CLASSES = ("No", "Yes")
LOW_THRESHOLD = 0.2
FULL_MODELS = [("balance", "income", "student"), ("balance", "dollars", "student")]


def create_coefficient_field(
    id: str, prompt: str, solution: str, *models: Sequence[str], index: int
) -> Number:
    """`models` are equally correct lists of predictors. `index` 0 is the intercept."""

    def get_coefficients(*fits: LogisticRegression) -> list[float]:
        return [
            [*fit_coefficients(fit, *names).values()][index] for fit in fits for names in models
        ]

    expected = defer_values(lambda: get_coefficients(LogisticRegression()))
    reversed_class = "The sign is reversed. Check which level is coded 1: it should be Yes."
    return Number(
        f"lab.default.{id}",
        prompt,
        expected,
        solution,
        mistakes=[Mistake("levels_reversed", map_values(lambda b: -b, expected), reversed_class)],
        method=DefaultPenaltyAuditor(
            expected, defer_values(lambda: get_coefficients(*create_library_models()))
        ),
    )


def create_probability_field(balance: int) -> Number:
    expected = defer_values(lambda: compute_default_probabilities(balance))
    return Number(
        f"lab.default.balance.p{balance}",
        f"By that fit, what is the probability of default at a balance of ${balance:,}?",
        expected,
        f"The log odds are the intercept plus {balance} slopes. Apply the logistic function.",
        quantity=PROBABILITY,
        words=str(balance),
        follows=Follows(
            ["lab.default.balance.intercept", "lab.default.balance.slope"],
            lambda intercept, slope: logistic(intercept + slope * balance),
        ),
        mistakes=[
            Mistake("log_odds_given", map_values(logit, expected), "Those are the log odds."),
            Mistake(
                "odds_given_as_probability", map_values(to_odds, expected), "Those are the odds."
            ),
        ],
    )


def create_default_threshold_part(id: str, task: str, tables: Tables) -> ClassifierPart:
    return ClassifierPart(
        f"lab.default.{id}", task, CLASSES, defer_values(lambda: tables(0.5)), words=task
    )


def create_low_threshold_part(id: str, tables: Tables) -> ClassifierPart:
    expected = defer_values(lambda: tables(LOW_THRESHOLD))
    mistakes = [
        Mistake(
            "threshold_not_lowered", defer_values(lambda: tables(0.5)), "That is the table for 0.5."
        ),
        Mistake(
            "inequality_reversed",
            map_values(lambda t: Confusion(t.fp, t.tn, t.tp, t.fn), expected),
            "That flags those below the threshold. Who is the more likely to default?",
        ),
        Mistake(
            "threshold_on_other_class",
            defer_values(lambda: tables(1 - LOW_THRESHOLD)),
            "That puts the threshold on the probability of No.",
        ),
    ]
    task = f"With the same fit, predict Yes wherever its probability is above {LOW_THRESHOLD}."
    return ClassifierPart(
        f"lab.default.{id}.lowered", task, CLASSES, expected, mistakes, words=task
    )


def compute_lda_tables(threshold: float) -> list[Confusion]:
    return load_customers("balance", "student").compute_tables("lda", threshold=threshold)


def exercise() -> Exercise:
    lda = "Fit LDA on balance and student, and classify at a threshold of 0.5."
    bayes = "Do the same with naive Bayes. You may add income, and treat student either way."
    area = defer_values(lambda: [compute_lda_auc()])
    return Exercise(
        "lab.default",
        "Lab: who defaults on a credit card",
        "The Default data has each customer's balance and income, whether they are a student, and "
        "whether they defaulted. Code Yes as 1. Fit and score each model on all the customers.",
        [
            create_coefficient_field(
                "balance.intercept",
                "Fit a logistic regression of default on balance. What is the intercept?",
                "It is the log odds of default at a balance of zero.",
                ["balance"],
                index=0,
            ),
            create_coefficient_field(
                "balance.slope",
                "What is the slope?",
                "Each dollar of balance adds this much to the log odds.",
                ["balance"],
                index=1,
            ),
            create_probability_field(1000),
            create_probability_field(2000),
            create_coefficient_field(
                "student",
                "Fit one on student alone. What is student's coefficient?",
                "It is positive: taken as a group, students default more often.",
                ["student"],
                index=1,
            ),
            create_coefficient_field(
                "multiple.income",
                "Fit one on balance, income and student. What is income's coefficient?",
                "This is per thousand dollars. Per dollar is as right. It is not significant.",
                *FULL_MODELS,
                index=2,
            ),
            create_coefficient_field(
                "multiple.student",
                "What is student's coefficient now?",
                "It is negative: at the same balance and income, a student defaults less often.",
                *FULL_MODELS,
                index=3,
            ),
            Number(
                "lab.default.multiple.se",
                "What is its standard error?",
                defer_values(lambda: [float(compute_standard_errors(*FULL_MODELS[0])[3])]),
                "The coefficient is nearly three standard errors from zero, so it is significant.",
            ),
            create_confounding_field(),
            *create_default_threshold_part("lda", lda, compute_lda_tables).create_fields(
                ACCURACY_RATE
            ),
            *create_low_threshold_part("lda", compute_lda_tables).create_fields(SENSITIVITY),
            Number(
                "lab.default.lda.auc",
                "What is the area under that model's ROC curve?",
                area,
                "Sweep the threshold over the posteriors, and add up the trapezoids.",
                quantity=AREA,
                mistakes=[
                    Mistake(
                        "other_class",
                        map_values(lambda auc: 1 - auc, area),
                        "That ranks the customers by the probability of No.",
                    ),
                    Mistake(
                        "labels_for_scores",
                        defer_values(
                            lambda: (
                                (t.sensitivity + t.specificity) / 2 for t in compute_lda_tables(0.5)
                            )
                        ),
                        "That is what predicted classes give. Use the probabilities.",
                    ),
                ],
            ),
            create_default_threshold_part(
                "naive_bayes", bayes, compute_naive_bayes_tables
            ).create_table_field(),
            create_low_threshold_part(
                "naive_bayes", compute_naive_bayes_tables
            ).create_table_field(),
        ],
        hint="Set the threshold on the probability of Yes. Before you compute a rate, say which "
        "cases are in its denominator.",
        words="customer people default defaulter coefficient per dollar threshold training glm "
        "dummy indicator",
    )


def create_confounding_field() -> Reason:
    return Reason(
        "lab.default.multiple.why",
        "Why do the two fits disagree about students?",
        "Students carry higher balances, and it is the balance that raises the risk.",
        "Alone, student stands in for balance. The larger model compares equal balances.",
        rubric="explains the change by how student is related to another predictor.",
        mistakes=[
            Mistake(
                "wrong_confounder",
                "Students have lower incomes, and it is the income that raises the risk.",
                "Look at which of the other two predictors is significant.",
            ),
            Mistake(
                "put_down_to_chance",
                "Students are too few, so their coefficient is only noise in both fits.",
                "Compare each coefficient with its standard error.",
            ),
        ],
    )
