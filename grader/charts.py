"""A chart that explains an answer, as plain data. `reports/html/answers.py` renders it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

type Point = tuple[float, float]
GRAPH_STEP_COUNT = 48


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: tuple[float, ...] = ()  # a full scale would let the answer be read off


class Series(NamedTuple):
    label: str
    shape: Literal["line", "dashes", "circles", "crosses", "dots", "region", "yours"]
    points: tuple[Point, ...]  # for a region, the opposite corners of each of its boxes in turn


class Chart(NamedTuple):
    caption: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]


def graph(function: Callable[[float], float], axis: Axis) -> tuple[Point, ...]:
    xs = (
        axis.low + (axis.high - axis.low) * step / GRAPH_STEP_COUNT
        for step in range(GRAPH_STEP_COUNT + 1)
    )
    return tuple((x, function(x)) for x in xs)
