"""The curse of dimensionality, for features that are uniform on [0, 1]."""

from math import sqrt


def compute_clipped_width(width: float) -> float:
    """The mean length of a window that is cut off where it passes 0 or 1."""
    # A share `width` of the centres lie near an edge, and lose a quarter of it on average.
    return width - width**2 / 4


def compute_nearby_fraction(width: float, features: int) -> float:
    return width**features


def compute_cube_side(share: float, features: int) -> float:
    return float(share ** (1 / features))


def compute_clipped_cube_side(share: float, features: int) -> float:
    """The side that holds `share` on average once clipped: `compute_clipped_width` inverted."""
    return 2 - 2 * sqrt(1 - compute_cube_side(share, features))
