"""Computes the answers. Students' code can read any CSV files in data/, beside this file."""

from collections.abc import Sequence
from math import sqrt


def compute_variance(values: Sequence[float]) -> float:
    mean = sum(values) / len(values)
    return sum((value - mean) ** 2 for value in values) / (len(values) - 1)


def compute_standard_error(variance: float, n: int) -> float:
    return sqrt(variance / n)
