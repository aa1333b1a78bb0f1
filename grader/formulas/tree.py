"""A formula as an immutable tree, and as plain text that parses back to the same tree."""

from collections.abc import Iterator
from typing import NamedTuple


class Numeral(NamedTuple):
    digits: str


class Symbol(NamedTuple):
    name: str  # as the spec declares it, or "pi"


class Operation(NamedTuple):
    operator: str  # a key of `INFIX` or `POSTFIX`, "negate", or the name of a function
    operands: tuple[Tree, ...]


type Tree = Numeral | Symbol | Operation

LIST, EQUATION, TERM, FACTOR, SIGNED, POWER, ATOM = range(7)  # precedence, lowest first
INFIX = {",": LIST, "=": EQUATION, "+": TERM, "-": TERM, "*": FACTOR, "/": FACTOR, "^": POWER}
# The transpose, and the entries of a vector or a matrix.
POSTFIX = {"transpose": "'"} | {entry: entry for entry in ("[j]", "[l]", "[j,l]", "[l,j]")}
SERIES = ("sum", "prod")


def apply_operator(operator: str, *operands: Tree) -> Operation:
    return Operation(operator, operands)


def walk_tree(tree: Tree) -> Iterator[Tree]:
    stack = [tree]
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Operation):
            stack += node.operands


def find_symbols(tree: Tree) -> set[str]:
    return {node.name for node in walk_tree(tree) if isinstance(node, Symbol)}


def find_operations(tree: Tree, *operators: str) -> list[Operation]:
    return [n for n in walk_tree(tree) if isinstance(n, Operation) and n.operator in operators]


def get_precedence(tree: Tree) -> int:
    if not isinstance(tree, Operation):
        return ATOM
    if tree.operator in POSTFIX:
        return POWER
    return SIGNED if tree.operator == "negate" else INFIX.get(tree.operator, ATOM)


def format_tree(tree: Tree, min_precedence: int = LIST) -> str:
    """Return `tree` as text, in brackets if its precedence is below `min_precedence`."""
    if not isinstance(tree, Operation):
        return tree[0]
    operator, operands = tree
    if operator == ",":
        text = ", ".join(map(format_tree, operands))
    elif operator in INFIX:
        text = format_infix(operator, *operands)
    elif operator in POSTFIX:
        text = format_tree(operands[0], ATOM) + POSTFIX[operator]
    elif operator == "negate":
        text = f"-{format_tree(operands[0], POWER)}"
    else:
        text = f"{operator}({format_tree(operands[0])})"
    is_open_series = operator in SERIES and min_precedence == ATOM
    return f"({text})" if get_precedence(tree) < min_precedence or is_open_series else text


def format_infix(operator: str, left: Tree, right: Tree) -> str:
    if operator == "^":
        exponent = f"({format_tree(right)})" if isinstance(right, Operation) else right[0]
        return f"{format_tree(left, ATOM)}^{exponent}"
    precedence = INFIX[operator]
    is_arithmetic = precedence > EQUATION
    is_signed = is_arithmetic and get_precedence(right) == SIGNED
    right_text = format_tree(right, POWER if is_signed else precedence + 1)
    # Without brackets, a series in `left` would extend over `right`, up to the next series.
    extends = is_arithmetic and not right_text.startswith(SERIES) and find_operations(left, *SERIES)
    left_text = format_tree(left, ATOM if extends else precedence)
    return ("" if precedence == FACTOR else " ").join([left_text, operator, right_text])
