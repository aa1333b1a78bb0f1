from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from grader.kinds import Curve, Number, Reason, Table
from grader.spec import Exercise, Follows, Mistake

from ..reference.metrics import Confusion, auc
from ..reference.solutions.ex_roc import Case, compute_curve, compute_table
from .drawing import draw_scatter
from .sketches import plot_labeled_points, plot_roc_curve
from .terms import ACCURACY_NAMES, AREA, ERROR_RATE

ONES = [(3, 1), (4.3, 3), (2.1, 1.5), (2.5, 3.5)]
CASES = [Case(x1, x2, 1) for x1, x2 in ONES] + [Case(x2, x1, 0) for x1, x2 in ONES]


def exercise(cases: Sequence[Case] = CASES) -> Exercise:
    counts, points = compute_table(cases), compute_curve(cases)
    one_threshold = [(0, 0), (counts.false_positive_rate, counts.sensitivity), (1, 1)]

    figure = draw_scatter((case.x1, case.x2, str(case.y)) for case in cases)

    def format_cases(y: int) -> str:
        return "  ".join(f"({case.x1}, {case.x2})" for case in cases if case.y == y)

    def create_rate_field(
        id: str, subject: str, formula: str, wrong: int, read: Callable[[Confusion], float]
    ) -> Number:
        mistakes = [
            Mistake(
                "accuracy_as_error", 1 - read(counts), "That is the share classified correctly."
            ),
            Mistake(
                "wrong_denominator", wrong / len(cases), "Divide by the cases of that class only."
            ),
        ]
        return Number(
            f"roc.b.{id}",
            f"What is the error rate among {subject}?",
            read(counts),
            f"It is {formula} = {read(counts):g}.",
            points=0.5,
            quantity=ERROR_RATE,
            other_case=(*ACCURACY_NAMES, "recall", "sensitivity", "specificity", "precision"),
            givens={("y", "class"): int(id[-1])} if id[-1].isdigit() else {},
            words={"error1": "false negative FNR", "error0": "false positive FPR"}.get(id, ""),
            follows=Follows(
                ["roc.b.table"],
                lambda actual: read(Confusion(*actual)) if sum(actual) == len(cases) else None,
            ),
            mistakes=mistakes[:1] if id == "error" else mistakes,
        )

    return Exercise(
        "roc",
        "Eight points: confusion matrix and ROC curve",
        "A logistic regression on two features has the log odds x1 - x2, and predicts class 1 "
        "when its probability is above 0.5. The figure marks each training case with its true "
        "class, and shows the decision boundary. This exercise is not in the book, and the points "
        "are our own.\n\n"
        f"{figure}\n\n    class 1: {format_cases(1)}\n    class 0: {format_cases(0)}",
        [
            Reason(
                "roc.a",
                "Why is every point with x1 > x2 assigned to class 1?",
                "Its log odds are positive, so its odds exceed 1 and its probability exceeds 0.5.",
                "p > 0.5 just when the odds exceed 1, which is when the log odds exceed 0.",
                rubric="gets from x1 > x2 to the probability threshold, with every step justified.",
                mistakes=[
                    Mistake(
                        "log_odds_as_probability",
                        "Its probability is x1 - x2, which is above 0.5.",
                        "Can x1 - x2 be a probability? Try the point (3, 1).",
                    ),
                    Mistake(
                        "vote_not_model",
                        "Most training cases on that side of the line are of class 1.",
                        "Once it is fitted, the model predicts from its formula alone.",
                    ),
                ],
            ),
            Table(
                "roc.b.table",
                "Fill in the confusion matrix, as A=.., B=.., C=.., D=..\n\n"
                "                true 0   true 1\n"
                "    fitted 0      A        B\n"
                "    fitted 1      C        D\n",
                counts,
                "Points below the line are fitted as 1, and those above it as 0. Counting gives "
                f"A={counts.tn}, B={counts.fn}, C={counts.fp}, D={counts.tp}.",
                words="each side line",
                mistakes=[
                    Mistake(
                        "predictions_reversed",
                        Confusion(counts.fp, counts.tn, counts.tp, counts.fn),
                        "Check which side of the line is fitted as class 1.",
                    ),
                    Mistake(
                        "truth_against_itself",
                        Confusion(counts.tn + counts.fp, 0, 0, counts.fn + counts.tp),
                        "That table has no errors. Is every point on its own class's side?",
                    ),
                ],
            ),
            create_rate_field(
                "error", "all cases", "(B + C) / (A + B + C + D)", 0, lambda c: c.error_rate
            ),
            create_rate_field(
                "error1", "class 1", "B / (B + D)", counts.fn, lambda c: c.false_negative_rate
            ),
            create_rate_field(
                "error0", "class 0", "C / (A + C)", counts.fp, lambda c: c.false_positive_rate
            ),
            Curve(
                "roc.c.curve",
                "Draw the ROC curve, and list its corners as (false positive rate, true positive "
                "rate).",
                points,
                "Rank the cases by x1 - x2, highest first. Starting at (0, 0), step up for each "
                "case of class 1 and right for each case of class 0.",
                chart=plot_roc_curve,
                words="start begin up right end finish join connect vertices threshold cutoff inf "
                "staircase under",
                mistakes=[
                    Mistake(
                        "axes_swapped",
                        [(y, x) for x, y in points],
                        "The false positive rate comes first, and high scores mean class 1.",
                    ),
                    Mistake(
                        "one_threshold",
                        one_threshold,
                        "That is one threshold. The curve has a point for every threshold.",
                    ),
                ],
            ),
            Number(
                "roc.c.auc",
                "What is the area under that curve?",
                auc(points),
                "Add up the rectangles under the steps. The area is also the share of pairs, one "
                "case from each class, in which the case of class 1 scores higher.",
                points=0.5,
                quantity=AREA,
                follows=Follows(["roc.c.curve"], auc),
                mistakes=[
                    Mistake(
                        "area_above_curve", 1 - auc(points), "That is the area above the curve."
                    ),
                    Mistake(
                        "one_threshold",
                        auc(one_threshold),
                        "That is what a single threshold gives. Use the whole curve.",
                    ),
                ],
            ),
        ],
        figure=(figure, plot_labeled_points(cases)),
        hint="Work out x1 - x2 for each point. Its sign gives the prediction, and its rank gives"
        " the ROC curve.",
        words="ROC training true label mistake incorrectly rectangle trapezoid pair four eight",
    )


def draw(random: Random) -> dict[str, Any]:
    """Each class has a point on the wrong side, and no two points have the same log odds."""
    sides = [(1, 1), (1, 1), (1, -1), (0, -1), (0, -1), (0, 1)]
    sides += [(y, 1 if y else -1) for y in random.choices([0, 1], k=2)]
    tenths = random.sample(range(4, 34, 3), len(sides))
    cases = []
    for (y, side), gap in zip(sides, tenths, strict=True):
        low = 5 * random.randint(1, (48 - gap) // 5)
        x1, x2 = (low + gap, low)[::side]
        cases.append(Case(x1 / 10, x2 / 10, y))
    return {"cases": tuple(cases)}
