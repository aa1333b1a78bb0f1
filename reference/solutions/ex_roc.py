"""Eight points classified by the log odds x1 - x2."""

from collections.abc import Sequence
from typing import NamedTuple

from ..metrics import Confusion, Point, confusion, roc_curve


class Case(NamedTuple):
    x1: float
    x2: float
    y: int

    @property
    def log_odds(self) -> float:
        return self.x1 - self.x2


def compute_table(cases: Sequence[Case], log_odds_above: float = 0) -> Confusion:
    fitted = [int(case.log_odds > log_odds_above) for case in cases]
    return confusion([case.y for case in cases], fitted, positive=1)


def compute_curve(cases: Sequence[Case]) -> list[Point]:
    return roc_curve([case.y for case in cases], [case.log_odds for case in cases], positive=1)
