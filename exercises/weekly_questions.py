"""The parts of 4.13 that are not a confusion matrix and its accuracy."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import product
from typing import Any

from grader.audit import OpenMethodAuditor
from grader.kinds import Number, Reason, Selection
from grader.spec import Field, Follows, Later, Mistake, get_alternatives

from ..reference.solutions.applied import MODELS
from ..reference.solutions.market import (
    Study,
    compute_study_tables,
    compute_volume_trend,
    select_best_methods,
)
from .applied import MODEL_PATTERNS, SHEET_ONLY_NOTE
from .computed import defer_values, get_first_value
from .kinds.auditors import DeclaredMethodAuditor
from .kinds.declarations import DeclaredModel
from .market import create_method
from .scoring import ACCURACY_RATE, ClassifierPart
from .terms import (
    ACCURACY,
    BASELINE,
    HELD_OUT,
    MODEL_WORDS,
    ON_TEST_ROWS,
    OTHER_SCORES,
    OVER_ALL_CLASSES,
    select_methods,
)

ORDINALS = ["first", "second", "third", "fourth", "fifth"]
LAGS = {f"Lag{n}": (f"lag {n}", f"{nth} lag") for n, nth in enumerate(ORDINALS, 1)}


def create_pattern_field() -> Reason:
    return Reason(
        "4.13a",
        "Summarise and plot the data. What pattern stands out? In code, you may give a figure.",
        "Volume grows over the years, and little else is related.",
        f"Year and Volume have a correlation of {compute_volume_trend('Weekly'):.2f}. The "
        "returns are nearly uncorrelated with one another.",
        rubric="reports the strongest relation among the columns, and says how weak the rest are.",
        mistakes=[
            Mistake(
                "momentum_assumed",
                "Each week's return closely follows the one before.",
                "Look at the correlation of Today with Lag1.",
            ),
            Mistake(
                "trend_in_returns",
                "Returns climb steadily over the years.",
                "Prices and returns are different things. Plot Today against Year.",
            ),
        ],
    )


def create_significance_field(full: Study, level: float) -> Selection:
    p_values = Later(full.p_values)

    def get_significant() -> frozenset[str]:
        return frozenset(name for name, p in p_values.get().items() if p < level)

    def format_solution() -> str:
        summary = ", ".join(f"{name} {p:.3f}" for name, p in p_values.get().items())
        return f"The p-values are {summary}. Those below {level} are significant."

    return Selection(
        "4.13b",
        "Fit a logistic regression of Direction on the five lags and Volume, using every week. "
        f"Which predictors are significant at the {level:.0%} level?",
        Later(get_significant),
        Later(format_solution),
        options=LAGS | {"Volume": ("volume",)},
        optional=("intercept", "const", "constant"),
        says=("signific*", "star", "asterisk"),
        givens={("level",): level},
        idioms=(f"{1 - level:.0%} level",),  # of confidence
        mistakes=[
            Mistake(
                "large_p_values_chosen",
                Later(lambda: frozenset(full.predictors) - get_significant()),
                "Is it a large p-value or a small one that counts against a zero coefficient?",
            ),
            Mistake("none_found", frozenset(), f"Compare each p-value with {level} again."),
        ],
    )


def create_error_types_field(results: Later) -> Reason:
    return Reason(
        "4.13c.why",
        "What does that table say about the kinds of error that the model makes?",
        "It says Up nearly every week, so it misses most of the Down weeks.",
        Later(
            lambda: (
                f"It is right in {get_first_value(results).sensitivity:.0%} of the Up weeks and "
                f"{get_first_value(results).specificity:.0%} of the Down weeks. The accuracy "
                "hides this."
            )
        ),
        rubric="compares the errors in Up weeks with those in Down weeks, from the table.",
        mistakes=[
            Mistake(
                "axes_misread",
                "It says Down nearly every week, so it misses most of the Up weeks.",
                "Check which axis holds the predictions.",
            ),
            Mistake(
                "overall_rate_only",
                "Its errors fall about evenly on Up weeks and Down weeks.",
                "Work out the error rate within each true class.",
            ),
        ],
    )


def create_best_method_field(parts: Mapping[str, ClassifierPart]) -> Selection:
    def generate_accuracies() -> Iterator[dict[str, float]]:
        """Yield the methods' accuracies for each tie-break and library default."""
        for accuracies in product(
            *(part.get_accepted_values(ACCURACY_RATE.compute) for part in parts.values())
        ):
            yield dict(zip(parts, accuracies, strict=True))

    expected = defer_values(lambda: map(select_best_methods, generate_accuracies()))

    def get_worst() -> list[frozenset[str]]:
        worst_sets = (
            select_best_methods({name: -a for name, a in outcome.items()})
            for outcome in generate_accuracies()
        )
        return [
            names
            for names in worst_sets
            if not any(map(names.intersection, get_alternatives(expected)))
        ]

    def select_from_student_accuracies(*accuracies: float) -> frozenset[str]:
        return frozenset(
            name for name, a in zip(parts, accuracies, strict=True) if are_tied(a, max(accuracies))
        )

    def format_solution() -> str:
        summary = ", ".join(
            f"{name} {accuracy:.1%}" for name, accuracy in next(generate_accuracies()).items()
        )
        return f"The accuracies are {summary}. KNN's varies a little with how ties are broken."

    def restrict_to_assigned(keys: Set[str]) -> dict[str, Any]:
        """Compare only the assigned methods. A student who tried them all may compare them all."""
        assigned = {
            name: part for name, part in parts.items() if any(k.startswith(part.id) for k in keys)
        }
        if len(assigned) in (0, len(parts)):
            return {}
        narrowed = create_best_method_field(assigned)
        return {
            "answer": defer_values(
                lambda: [*get_alternatives(narrowed.answer), *get_alternatives(expected)]
            ),
            "unlisted": [name for name in parts if name not in assigned],
            **{name: getattr(narrowed, name) for name in ("solution", "follows", "mistakes")},
        }

    return Selection(
        "4.13i",
        "Which of these methods did best on the held-out weeks? Name all that tie.",
        expected,
        Later(format_solution),
        options=select_methods(*parts),
        contrasts=[ON_TEST_ROWS, OVER_ALL_CLASSES],
        aside=OTHER_SCORES,
        words="result",
        for_assigned=restrict_to_assigned,
        follows=Follows(
            [f"{part.id}.accuracy" for part in parts.values()], select_from_student_accuracies
        ),
        mistakes=[
            Mistake(
                "highest_error_chosen",
                defer_values(get_worst),
                "That method has the highest error rate. Are your figures errors or accuracies?",
            )
        ],
    )


def are_tied(a: float, b: float) -> bool:
    """Whether `a` and `b` may be one accuracy rounded in two ways, as are 0.62 and 0.625."""
    has_two_digits = any(abs(x - round(x, 2)) < 1e-9 for x in (a, b))
    return abs(a - b) < (0.006 if has_two_digits else 0.001)


def create_experiment_fields(study: Study) -> list[Field[Any]]:
    method = replace(
        create_method(study, "lda"),
        models=MODELS,
        measure=ACCURACY_RATE.compute,
        predictors=None,
        accepts_table=True,
    )
    return [
        DeclaredModel(
            "4.13j.model",
            "On the same training and test years, try other predictors, transformations and values "
            f"of K. Which method and predictors did best? {SHEET_ONLY_NOTE}",
            f"LDA on {study.predictors[0]}",
            "Few choices beat one lag by much. Today is no fair predictor: Direction is its sign.",
            data=method.data,
            model_patterns=MODEL_PATTERNS,
        ),
        Number(
            "4.13j.accuracy",
            "What is the accuracy of your best model on the held-out weeks?",
            Later(lambda: compute_study_tables(study, "lda")[0].accuracy),
            "Any accuracy that a sound model gives is right.",
            quantity=ACCURACY,
            contrasts=[ON_TEST_ROWS, OVER_ALL_CLASSES],
            aside=(*OTHER_SCORES, "k"),
            other_case=BASELINE,
            words=" ".join([*MODEL_WORDS.values(), *LAGS, HELD_OUT, "Volume interaction right"]),
            method=OpenMethodAuditor(method, DeclaredMethodAuditor(method, ["4.13j.model"])),
        ),
    ]
