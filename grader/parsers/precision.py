"""Compare typed digits with an expected value. Every comparison is relative."""

from decimal import Decimal
from math import floor, log10

RELATIVE_TOLERANCE = 0.0005  # allows for rounding in intermediate steps
SLACK = 1e-9  # so that a value exactly half-way may be rounded up or down


def count_digits(typed: Decimal) -> int:
    return len(typed.as_tuple().digits) if typed else 0


def get_last_digit_unit(typed: Decimal) -> float:
    return 10.0 ** int(typed.as_tuple().exponent)


def rounds_to(true: float, typed: Decimal) -> bool:
    return abs(true - float(typed)) <= get_last_digit_unit(typed) * (0.5 + SLACK)


def truncates_to(true: float, typed: Decimal) -> bool:
    dropped = abs(true) - abs(float(typed))
    return (true < 0) == (typed < 0) and 0 <= dropped < get_last_digit_unit(typed) * (1 - SLACK)


def is_rounded(true: float, typed: Decimal) -> bool:
    return true == typed or (count_digits(typed) >= 2 and rounds_to(true, typed))


def is_accurate(true: float, typed: Decimal) -> bool:
    close = abs(true - float(typed)) <= RELATIVE_TOLERANCE * abs(true)
    return close or is_rounded(true, typed)


def is_acceptable(true: float, typed: Decimal) -> bool:
    return is_accurate(true, typed) or (count_digits(typed) >= 3 and truncates_to(true, typed))


def is_too_coarse(true: float, typed: Decimal) -> bool:
    return count_digits(typed) in (1, 2) and (rounds_to(true, typed) or truncates_to(true, typed))


def are_confusable(one: float, other: float) -> bool:
    """Return whether the values differ by at most one unit in the second significant digit."""
    if not (smaller := min(abs(one), abs(other))):
        return one == other
    return abs(one - other) <= 10.0 ** (floor(log10(smaller)) - 1) * (1 + SLACK)
