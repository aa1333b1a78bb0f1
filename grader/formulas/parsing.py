"""Parses one side of a formula with answer.lark, once for each way to insert omitted brackets."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from lark import Token, Transformer, UnexpectedInput

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from ..parsers.expression import get_parser
from .tokenizer import OPERAND_END_TYPES, Tokenizer
from .tree import SERIES, Numeral, Operation, Symbol, Tree, apply_operator

MAX_TOKENS = 300  # which also bounds the depth of the tree
MAX_TOTAL_TOKENS = 2000  # over all bracketings
OPERAND_START_TYPES = ("SYMBOL", "CONSTANT", "FUNCTION", "_OPEN", "_FRAC")
OPEN, CLOSE, IMPLICIT_TIMES = Token("_OPEN", "("), Token("_CLOSE", ")"), Token("_TIMES", " ")
ONE = Numeral("1")
SYNTAX_ADVICE = "Check the brackets and signs."


def parse_trees(text: str, tokenizer: Tokenizer) -> list[Tree]:
    """Return each tree that `text` may mean. The first follows the usual operator precedence."""
    trees: list[Tree] = []
    for tokens in generate_bracketings(tokenizer.tokenize(text), tokenizer):
        interactive = get_parser(TreeBuilder).parse_interactive("")
        try:
            for token in tokens:
                interactive.feed_token(token)
            trees.append(interactive.feed_eof())  # type: ignore[no-untyped-call]
        except UnexpectedInput:
            raise NeedsReviewError(f"Could not read {text[:60]!r}. {SYNTAX_ADVICE}") from None
    return list(dict.fromkeys(trees))


class ArgumentPair(tuple[Tree, Tree]):
    """Two formulas in one pair of brackets, which only a function may take."""


def build_operation(operator: str, *operands: Tree | ArgumentPair) -> Tree:
    if any(isinstance(operand, ArgumentPair) for operand in operands):
        raise NeedsReviewError(f"A comma is out of place. {SYNTAX_ADVICE}")
    return Operation(operator, operands)  # type: ignore[arg-type]


def build_inverse(matrix: Tree) -> Tree:
    return build_operation("^", matrix, apply_operator("negate", ONE))


class TreeBuilder(Transformer[Token, Tree]):
    """Each method is named after a rule of answer.lark."""

    def start(self, items: list[Tree]) -> Tree:
        if len(items) != 1 or isinstance(items[0], ArgumentPair | Token):
            raise NeedsReviewError(f"This is not one formula. {SYNTAX_ADVICE}")
        return items[0]

    def group(self, items: list[Tree]) -> Tree | ArgumentPair:
        if len(items) == 3 and isinstance(items[1], Token):
            return ArgumentPair((self.start(items[:1]), self.start(items[2:])))
        return self.start(items)

    def number(self, tokens: list[Token]) -> Tree:
        return Numeral(tokens[0].value)

    def name(self, tokens: list[Token]) -> Tree:
        return Symbol(tokens[0].value)

    def constant(self, tokens: list[Token]) -> Tree:
        return apply_operator("exp", ONE) if tokens[0] == "e" else Symbol("pi")

    def function(self, items: tuple[Token, Tree | ArgumentPair]) -> Tree:
        name, operand = items
        if isinstance(operand, ArgumentPair) and name == "power":
            return apply_operator("^", *operand)
        if isinstance(operand, ArgumentPair) and name == "inverse":  # R's solve(A, b)
            return apply_operator("*", build_inverse(operand[0]), operand[1])
        if name == "power" or isinstance(operand, ArgumentPair):
            raise NeedsReviewError(f"{name} has the wrong number of arguments.")
        return build_inverse(operand) if name == "inverse" else apply_operator(name.value, operand)

    def postfix(self, items: tuple[Tree, Token]) -> Tree:
        return build_operation(items[1].value, items[0])

    def add(self, operands: list[Tree]) -> Tree:
        return build_operation("+", *operands)

    def subtract(self, operands: list[Tree]) -> Tree:
        return build_operation("-", *operands)

    def multiply(self, operands: list[Tree]) -> Tree:
        return build_operation("*", *operands)

    def divide(self, operands: list[Tree]) -> Tree:
        return build_operation("/", *operands)

    def negate(self, operands: list[Tree]) -> Tree:
        return build_operation("negate", *operands)

    def raise_to(self, operands: list[Tree]) -> Tree:
        return build_operation("^", *operands)


class OperandExtent(NamedTuple):
    """Which operators an operand without brackets may include, as in 1/2σ or log a/b."""

    operators: Collection[str]  # it may end at one of these, or include it
    later_operators: Collection[str] = ()  # the same, once it has included another operator


DENOMINATOR = OperandExtent([IMPLICIT_TIMES])
ARGUMENT = OperandExtent([IMPLICIT_TIMES, "/"])
EXPONENT = OperandExtent([IMPLICIT_TIMES, "+", "-"], later_operators=["*"])


def generate_bracketings(tokens: Sequence[Token], tokenizer: Tokenizer) -> Iterator[list[Token]]:
    tokens = list(insert_products(tokens))
    ends_by_start = {
        start: ends
        for start, token in enumerate(tokens[:-1], 1)
        if token.type in ("SLASH", "PREFIX", "FUNCTION")
        if (ends := find_operand_ends(tokens, start, tokenizer))
    }
    bracketing_count = prod(map(len, ends_by_start.values()))
    if len(tokens) > MAX_TOKENS or len(tokens) * bracketing_count > MAX_TOTAL_TOKENS:
        raise NeedsReviewError(
            "This is too long, or has too few brackets, to check.", ReviewCause.TOO_COMPLEX
        )
    for close_counts in map(Counter, product(*ends_by_start.values())):
        bracketed = []
        for index, token in enumerate(tokens):
            bracketed += [OPEN, token] if index in ends_by_start else [token]
            bracketed += [CLOSE] * close_counts.get(index + 1, 0)
        yield bracketed


def insert_products(tokens: Sequence[Token]) -> Iterator[Token]:
    """Insert implicit multiplication, and give a function without brackets the type PREFIX."""
    depth, previous_type = 0, ""
    fraction_depths: list[int] = []  # the two groups of \frac{a}{b} are not multiplied
    for token, next_token in zip(tokens, [*tokens[1:], CLOSE], strict=False):
        if previous_type == "_CLOSE" and fraction_depths[-1:] == [depth]:
            fraction_depths.pop()
        elif previous_type in OPERAND_END_TYPES and token.type in OPERAND_START_TYPES:
            yield IMPLICIT_TIMES
        if token.type == "_FRAC":
            fraction_depths.append(depth)
        depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        previous_type = token.type
        is_prefix = token.type == "FUNCTION" and next_token.type != "_OPEN" and token not in SERIES
        yield Token("PREFIX", token.value) if is_prefix else token


def find_operators(tokens: Sequence[Token], start: int) -> Iterator[tuple[int, str]]:
    """Yield each binary operator from `start` to its closing bracket, then "" for that bracket."""
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        if depth < 0:
            yield index, ""
            return
        is_binary = not depth and index > start and tokens[index - 1].type in OPERAND_END_TYPES
        if is_binary and token.type in ("PLUS", "MINUS", "_TIMES", "SLASH", "BREAK"):
            yield index, token.value
    yield len(tokens), ""


def find_operand_ends(tokens: Sequence[Token], start: int, tokenizer: Tokenizer) -> list[int]:
    """Return the indices where the operand at `start` may end, or [] if the grammar suffices."""
    head = tokens[start - 1]
    if head.value in SERIES:
        return [find_series_end(tokens, start, tokenizer.indexed)]
    is_closed = head.type == "FUNCTION" or tokens[start].value in SERIES
    if is_closed or is_one_half(tokens, start, tokenizer) or is_whole_denominator(tokens, start):
        return []
    extent = DENOMINATOR if head.type == "SLASH" else EXPONENT if head.value == "exp" else ARGUMENT
    ends: list[int] = []
    for index, operator in find_operators(tokens, start):
        ends.append(index)
        is_later = len(ends) > 1 and operator in extent.later_operators
        may_extend = operator in extent.operators or is_later
        if not may_extend or any(map(is_new_operand, tokens[index + 1 : index + 2])):
            break
    return ends if len(ends) > 1 else []


def is_new_operand(token: Token) -> bool:
    """The log of 1/2 log(a) is not in the denominator, but the root of 1/σ√(2π) may be."""
    return token.type in ("FUNCTION", "PREFIX") and token.value != "sqrt"


def is_one_half(tokens: Sequence[Token], start: int, tokenizer: Tokenizer) -> bool:
    """In 1/2 (a + b), and in 1/2 before a vector, the denominator is only the 2."""
    if [token.value for token in tokens[max(start - 2, 0) : start + 2]] != ["1", "/", "2", " "]:
        return False
    return tokenizer.has_matrices or is_group_with(tokens, start + 2, "+", "-")


def is_whole_denominator(tokens: Sequence[Token], start: int) -> bool:
    """A product in brackets, as in 1/(2σ)(a + b), is the whole denominator."""
    is_product = is_group_with(tokens, start, "*", IMPLICIT_TIMES)
    if tokens[start - 1].type != "SLASH" or not is_product or is_group_with(tokens, start, *"+-"):
        return False
    *_, (close_index, _) = find_operators(tokens, start + 1)
    return "^" not in tokens[close_index + 1 : close_index + 2]


def is_group_with(tokens: Sequence[Token], start: int, *operators: str) -> bool:
    """Whether a bracket opens at `start` with one of `operators` directly inside it."""
    inner_operators = (operator for _, operator in find_operators(tokens, start + 1))
    return tokens[start].type == "_OPEN" and any(o in operators for o in inner_operators)


def find_series_end(tokens: Sequence[Token], start: int, indexed: Collection[str]) -> int:
    """A series extends to its last indexed symbol: `Σ y_i - p_i` is one sum, `Σ y_i - n` is not."""
    last_indexed = start
    for index in range(start, len(tokens)):
        if tokens[index].value in SERIES:
            break
        last_indexed = index if tokens[index].value in indexed else last_indexed
    operators = find_operators(tokens, start)
    return next(index for index, operator in operators if index > last_indexed or not operator)
