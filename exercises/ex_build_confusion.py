from collections.abc import Callable
from typing import Any

import numpy as np

from grader.kinds.program import Program
from grader.properties.functions import FunctionCase, FunctionSuite
from grader.properties.suite import UniformGenerator, invariant
from grader.spec import AnyOf, Exercise, Mistake

from ..reference.solutions.ex_build import confusion_table

STUB = """def confusion_table(truth, predicted):
    raise NotImplementedError


answers["build.confusion"] = confusion_table"""


def draw_labels(uniform: UniformGenerator, row_count: int) -> list[Any]:
    return [[int(uniform() < rate) for _ in range(row_count)] for rate in (0.4, 0.7)]


@invariant("counts_add_up", "Every case is counted exactly once.")
def check_total_count(case: FunctionCase, table: Any, _: object) -> str | None:
    row_count = len(case.arguments[0])
    if table.sum() == row_count:
        return None
    return f"Yours add up to {table.sum():g}, not {row_count}."


def accept_transpose(create_table: Callable[..., Any]) -> AnyOf:
    return AnyOf([create_table, lambda *labels: np.transpose(create_table(*labels))])


def exercise() -> Exercise:
    suite = FunctionSuite(
        accept_transpose(confusion_table),
        draw_arguments=draw_labels,
        result_description="a 2 by 2 table",
        normalize_result=lambda table: [[a, b] for a, b in (table[0], table[1], *table[2:])],
        invariants=[check_total_count],
    )
    field = Program(
        "build.confusion",
        "Write a function of two arrays of 0s and 1s, truth and predicted, that returns the 2 by 2 "
        "table of counts with class 0 first. Either axis may hold the truth. The table is 2 by 2 "
        "even if a class never occurs.",
        confusion_table,
        "Count each of the four pairs of a true class and a predicted one.",
        points=2,
        mistakes=[
            Mistake(
                "classes_swapped",
                accept_transpose(
                    lambda truth, predicted: confusion_table(1 - truth, 1 - predicted)
                ),
                "class 1 comes first in your table.",
            ),
            Mistake(
                "shares_not_counts",
                accept_transpose(
                    lambda *labels: np.divide(confusion_table(*labels), len(labels[0]))
                ),
                "the table holds shares of the cases, not counts.",
            ),
        ],
        suite=suite,
        stub=STUB,
    )
    setting = "A confusion matrix sorts cases by their true class and their predicted one."
    return Exercise(
        "build.confusion",
        "Write a confusion matrix",
        setting,
        [field],
        hint="Each cell counts the cases with one true label and one predicted label.",
    )
