from typing import Any

import numpy as np

from grader.kinds.curve import find_vertices
from grader.kinds.program import Program
from grader.properties.functions import RESULT_TOLERANCE, FunctionCase, FunctionSuite
from grader.properties.suite import UniformGenerator, invariant
from grader.spec import AnyOf, Exercise, Mistake

from ..reference.solutions.ex_build import roc

STUB = """def roc(truth, scores):
    raise NotImplementedError  # return fpr, tpr, auc


answers["build.roc"] = roc"""


def draw_scored_labels(uniform: UniformGenerator, row_count: int) -> list[Any]:
    truth = [int(uniform() < 0.5) for _ in range(row_count)]
    coarse = [round(3 * uniform() + y) - 1 for y in truth]  # ties, and values outside 0 to 1
    return [truth, [round(0.7 * score + 0.001 * (uniform() < 0.4), 3) for score in coarse]]


def normalize_curve(result: Any) -> list[Any]:
    """Return the curve's corners, then one row with the area and whether the points are sorted."""
    fpr, tpr, area = result
    points = [(round(x, 7), round(y, 7)) for x, y in zip(fpr, tpr, strict=True)]
    steps = np.diff(points, axis=0)
    return [*find_vertices(points), (area, (steps >= 0).all() or (steps <= 0).all())]


@invariant("monotone", "From one threshold to the next, both rates move the same way.")
def check_monotonicity(case: FunctionCase, rows: Any, _: object) -> str | None:
    return None if rows[-1, 1] else "Yours go up and down."


@invariant(
    "mann_whitney",
    "The area is the chance that a random case of class 1 outscores one of class 0, with ties "
    "counting half: the Mann-Whitney statistic.",
)
def check_mann_whitney(case: FunctionCase, rows: Any, _: object) -> str | None:
    truth, scores = map(np.array, case.arguments)
    expected = (np.sign(scores[truth == 1, None] - scores[truth == 0]).mean() + 1) / 2
    area = rows[-1, 0]
    if abs(area - expected) <= RESULT_TOLERANCE:
        return None
    return f"Yours is {area:.4g}, not {expected:.4g}."


def format_curve(rows: Any) -> str:
    order = "" if rows[-1, 1] else ", out of order,"
    return f"the corners {rows[:-1].tolist()}{order} with the area {rows[-1, 0]}"


def compute_swapped_roc(truth: Any, scores: Any) -> Any:
    return roc(1 - truth, scores)


def exercise() -> Exercise:
    suite = FunctionSuite(
        [roc],
        draw_arguments=draw_scored_labels,
        result_description="fpr, tpr, auc",
        normalize_result=normalize_curve,
        invariants=[check_monotonicity, check_mann_whitney],
        format_result=format_curve,
    )
    field = Program(
        "build.roc",
        "Write a function of two arrays, truth (0s and 1s) and scores, that returns fpr, tpr, auc: "
        "the false and the true positive rates at each threshold in turn, and the area under that "
        "curve. Scores are any numbers, and may tie. A high one points to class 1.",
        roc,
        "Lower the threshold past one distinct score at a time, and add up the trapezoids.",
        points=2,
        mistakes=[
            Mistake(
                "axes_swapped",
                compute_swapped_roc,
                "the two rates, or the two classes, are swapped.",
            ),
            Mistake(
                "one_threshold",
                lambda truth, scores: roc(truth, scores > 0.5),
                "only the threshold 0.5 is used.",
            ),
            Mistake(
                "ties_split",
                AnyOf(
                    lambda truth, scores, step=step: roc(
                        truth, scores + step * np.arange(len(truth))
                    )
                    for step in (1e-9, -1e-9)
                ),
                "cases with equal scores cross the threshold one at a time, not together.",
            ),
        ],
        suite=suite,
        stub=STUB,
    )
    setting = "A ROC curve shows what every threshold on a classifier's scores would give."
    return Exercise(
        "build.roc",
        "Write a ROC curve",
        setting,
        [field],
        hint="Try each distinct score as the threshold, so that tied scores move together.",
    )
