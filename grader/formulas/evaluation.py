"""Evaluates a formula at many points at once, and compares the values. NaN equals nothing."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from . import matrix
from .matrix import Matrix, Value, get_entries
from .tree import Numeral, Symbol, Tree

RELATIVE_TOLERANCE = 1e-8  # far above rounding error, and far below any error in algebra
ABSOLUTE_TOLERANCE = 1e-11  # the rounding error that remains when terms cancel

# A formula's value at each point, or NaN where it is undefined. If the scope has an index, each
# point has a group of consecutive values: one for each observation or class.
type Values = Sequence[Any]


def compute_power(base: Any, exponent: float) -> Value:
    is_inverse = isinstance(base, Matrix) and exponent == -1
    return matrix.invert_matrix(base) if is_inverse else math.pow(base, exponent)


OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": compute_power,
    "negate": operator.neg,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "abs": abs,
    "logit": lambda p: math.log(p / (1 - p)),
    "logistic": lambda z: 1 / (1 + math.exp(-z)),
    "det": matrix.compute_determinant,
    "transpose": matrix.transpose_value,
    # j is the first dimension, and l the second.
    "[j]": partial(matrix.get_entry, 0, 2),
    "[l]": partial(matrix.get_entry, 1, 2),
    "[j,l]": partial(matrix.get_entry, 1, 4),
    "[l,j]": partial(matrix.get_entry, 2, 4),
}
AGGREGATES: dict[str, Callable[[Values], float]] = {
    "sum": sum,
    "prod": math.prod,
    "mean": lambda terms: sum(terms) / len(terms),
}


def split_values(values: Values, group_size: int) -> list[Values]:
    return [values[start : start + group_size] for start in range(0, len(values), group_size)]


def evaluate_tree(
    tree: Tree, look_up_symbol: Callable[[str], Values], value_count: int, group_size: int
) -> Values:
    """Raise `TypeError` if the shapes of vectors and matrices do not match."""
    if isinstance(tree, Numeral):
        return [float(tree.digits)] * value_count
    if isinstance(tree, Symbol):
        return [math.pi] * value_count if tree.name == "pi" else look_up_symbol(tree.name)
    operands = [evaluate_tree(o, look_up_symbol, value_count, group_size) for o in tree.operands]
    if aggregate := AGGREGATES.get(tree.operator):
        groups = split_values(operands[0], group_size)
        return [total for terms in groups for total in [aggregate(terms)] * group_size]
    operation = OPERATIONS[tree.operator]
    try:
        return list(map(operation, *operands, strict=True))
    except ArithmeticError, ValueError:
        return list(map(partial(compute_or_nan, operation), *operands, strict=True))


def compute_or_nan(operation: Callable[..., Value], *operands: Value) -> Value:
    try:
        return operation(*operands)
    except ArithmeticError, ValueError:
        return math.nan


def flatten_values(values: Values) -> Values:
    """Replace each matrix by its entries, so that a row vector equals its transpose."""
    has_matrix = Matrix in map(type, values)
    return [entry for value in values for entry in get_entries(value)] if has_matrix else values


def are_equal(first: Values, second: Values) -> bool:
    first, second = flatten_values(first), flatten_values(second)
    is_close = partial(math.isclose, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    return len(first) == len(second) and all(map(is_close, first, second, strict=True))


def is_zero(values: Values) -> bool:
    return all(abs(value) < ABSOLUTE_TOLERANCE for value in flatten_values(values))


def compute_dot_product(first: Values, second: Values) -> float:
    return float(sum(map(operator.mul, first, second, strict=True)))


def subtract_mean(values: Values) -> Values:
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def is_positive_affine(actual: Values, expected: Values) -> bool:
    """Whether `actual` is a positive multiple of `expected`, plus a constant."""
    actual, expected = subtract_mean(actual), subtract_mean(expected)
    is_positive = compute_dot_product(actual, expected) > 0
    return is_positive and not is_zero(actual) and is_in_span(actual, [expected])


def is_in_span(target: Values, vectors: Iterable[Values]) -> bool:
    """Whether `target` is a linear combination of `vectors`, by Gram-Schmidt."""
    basis: list[Values] = []
    for vector in vectors:
        residual = compute_residual(vector, basis)
        norm = math.hypot(*residual)
        if norm > RELATIVE_TOLERANCE * math.hypot(*vector) + ABSOLUTE_TOLERANCE:
            basis.append([value / norm for value in residual])
    max_error = RELATIVE_TOLERANCE * math.hypot(*target)
    return math.isfinite(max_error) and math.hypot(*compute_residual(target, basis)) <= max_error


def compute_residual(vector: Values, basis: Sequence[Values]) -> Values:
    for unit in basis:
        coefficient = compute_dot_product(vector, unit)
        vector = [value - coefficient * entry for value, entry in zip(vector, unit, strict=True)]
    return vector


def have_same_span(first: Sequence[Values], second: Sequence[Values]) -> bool:
    return all(is_in_span(v, second) for v in first) and all(is_in_span(v, first) for v in second)
