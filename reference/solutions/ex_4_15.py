"""Powers, and their graphs."""

from collections.abc import Iterable


def compute_power(x: float, a: float) -> float:
    return x**a  # type: ignore[no-any-return]


def compute_power_curve(xs: Iterable[float], a: float) -> list[tuple[float, float]]:
    return [(x, compute_power(x, a)) for x in xs]
