"""The form that a simplified formula must have. A restated question has only the correct value."""

from collections.abc import Callable
from typing import NamedTuple

from .tree import Operation, Symbol, Tree, find_operations, find_symbols

# In how many of its first operands each operation is a polynomial.
POLYNOMIAL_OPERAND_COUNTS = {"+": 2, "-": 2, "*": 2, "negate": 1, "/": 1, "^": 1}


class Form(NamedTuple):
    is_satisfied: Callable[[Tree], bool]
    advice: str
    is_borderline: Callable[[Tree], bool] = lambda tree: False  # if so, it needs review


ANY_FORM = Form(lambda tree: True, "")


def polynomial_in(name: str) -> Form:
    return Form(
        lambda tree: is_polynomial(Symbol(name), tree),
        f"Go on until {name} is in no logarithm, exponent or denominator.",
    )


def linear_in(name: str) -> Form:
    """A higher power is borderline: it is valid if all classes share it, but is not simplified."""
    return polynomial_in(name)._replace(
        advice=f"Go on until it is linear in {name}.",
        is_borderline=lambda tree: get_degree(Symbol(name), tree) > 1,
    )


def without(*names: str) -> Form:
    """Return a form that forbids the symbols and functions in `names`."""
    return Form(
        lambda tree: find_symbols(tree).isdisjoint(names) and not find_operations(tree, *names),
        f"Go on until there is no {' or '.join(names)} left.",
    )


def limit_exponential_sums(max_count: int, advice: str) -> Form:
    """Each 1 + exp(...) counts toward `max_count`, and so does each sum that contains it."""

    def is_satisfied(tree: Tree) -> bool:
        sums = [s for s in find_operations(tree, "+", "-") if find_operations(s, "exp", "logistic")]
        return len(sums) + len(find_operations(tree, "logistic")) <= max_count

    return Form(is_satisfied, advice)


def get_degree(symbol: Symbol, tree: Tree) -> int:
    """Return the degree of a polynomial as it is written, counting any power as a square."""
    if not isinstance(tree, Operation) or tree.operator == "sum":
        return int(tree == symbol)
    degrees = [get_degree(symbol, operand) for operand in tree.operands]
    return sum(degrees) if tree.operator == "*" else max(degrees) * (1 + (tree.operator == "^"))


def is_polynomial(symbol: Symbol, tree: Tree, allow_symbol: bool = True) -> bool:
    """A sum over the classes is a term that they all share, so its contents are ignored."""
    if not isinstance(tree, Operation) or tree.operator == "sum":
        return allow_symbol or tree != symbol
    operand_count = POLYNOMIAL_OPERAND_COUNTS.get(tree.operator, 0)
    return all(
        is_polynomial(symbol, operand, allow_symbol and index < operand_count)
        for index, operand in enumerate(tree.operands)
    )
