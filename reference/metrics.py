"""The confusion matrix and its rates, the ROC curve and the area under it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

type Point = tuple[float, float]


class Confusion(NamedTuple):
    tn: int
    fp: int
    fn: int
    tp: int

    @property
    def accuracy(self) -> float:
        return (self.tn + self.tp) / sum(self)

    @property
    def error_rate(self) -> float:
        return (self.fp + self.fn) / sum(self)

    @property
    def false_positive_rate(self) -> float:
        """The error rate among true negatives, or 1 - specificity."""
        return self.fp / (self.tn + self.fp)

    @property
    def false_negative_rate(self) -> float:
        """The error rate among true positives, or 1 - sensitivity."""
        return self.fn / (self.fn + self.tp)

    @property
    def sensitivity(self) -> float:
        return 1 - self.false_negative_rate

    @property
    def specificity(self) -> float:
        return 1 - self.false_positive_rate

    @property
    def precision(self) -> float:
        """The share of positive predictions that are right."""
        return self.tp / (self.fp + self.tp)


def confusion(truth: Iterable[object], predicted: Iterable[object], positive: object) -> Confusion:
    pairs = Counter((y == positive, p == positive) for y, p in zip(truth, predicted, strict=True))
    return Confusion(
        tn=pairs[False, False], fp=pairs[False, True], fn=pairs[True, False], tp=pairs[True, True]
    )


def roc_curve(truth: Iterable[object], scores: Iterable[float], positive: object) -> list[Point]:
    """(false positive rate, true positive rate) as the threshold falls past each score."""
    cases = sorted(zip(scores, (bool(y == positive) for y in truth), strict=True), reverse=True)
    fp, tp, counts = 0, 0, [(0, 0)]
    for _, tied in groupby(cases, key=lambda case: case[0]):  # equal scores cross together
        passed = Counter(is_positive for _, is_positive in tied)
        fp, tp = fp + passed[False], tp + passed[True]
        counts.append((fp, tp))
    if not (fp and tp):
        raise ValueError("a ROC curve needs cases of both classes")
    return [(false / fp, true / tp) for false, true in counts]


def auc(curve: Sequence[Point]) -> float:
    """The area under a curve, as a sum of trapezoids."""
    return sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in pairwise(curve))
