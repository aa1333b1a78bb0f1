"""Parse normalized text with answer.lark, and evaluate its arithmetic in decimal."""

import decimal
import math
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from importlib.util import cache_from_source
from itertools import accumulate
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lark import PostLex

from ..model.codes import FindingCode
from ..model.errors import UnreadableError

MAX_NESTING = 40
# Decimals keep the typed digits, and overflow immediately on 9^9^9^9.
ARITHMETIC = decimal.Context(
    prec=20,
    Emin=-999,
    Emax=300,
    traps=[decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation],
)


def compute_normal_density(
    x: Decimal, mean: Decimal = Decimal(0), sd: Decimal = Decimal(1)
) -> Decimal:
    return (-(((x - mean) / sd) ** 2) / 2).exp() / (sd * Decimal(math.tau).sqrt())


def compute_logistic(log_odds: Decimal) -> Decimal:
    return 1 / (1 + (-log_odds).exp())


def round_decimal(number: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    return round(number, int(places))


ARITHMETIC_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "exp": lambda x: x.exp(),
    "ln": lambda x: x.ln(),
    "log": lambda x: x.ln(),
    "log10": lambda x: x.log10(),
    "√": lambda x: x.sqrt(),
    "sqrt": lambda x: x.sqrt(),
    "pow": operator.pow,
    "power": operator.pow,
    "round": round_decimal,
    "dnorm": compute_normal_density,
    "norm.pdf": compute_normal_density,
    **dict.fromkeys(["logistic", "sigmoid", "plogis", "expit"], compute_logistic),
}


class NumericValue(NamedTuple):
    """A number. With `percent`, it was typed with the sign: 36% is Value(0.36, True)."""

    number: Decimal
    percent: bool = False

    def __str__(self) -> str:
        number = self.number.scaleb(2) if self.percent else self.number
        is_whole = number == number.to_integral() and abs(number) < 10**16
        digits = f"{number:f}" if is_whole else f"{number:.7g}"
        return f"{digits}%" if self.percent else digits


class Identifier(NamedTuple):
    text: str


class SymbolicExpression(NamedTuple):
    """Arithmetic on names. With `rescales`, it only scales or shifts one, as in 0.05x - 2.5."""

    rescales: bool


class BracketGroup(NamedTuple):
    """Brackets around anything but a single expression."""

    items: tuple[ParsedItem, ...]


ParsedItem = NumericValue | Identifier | SymbolicExpression | BracketGroup | Token


def apply_operation(operation: Callable[..., Decimal], *operands: ParsedItem) -> ParsedItem:
    numbers = [operand.number for operand in operands if isinstance(operand, NumericValue)]
    if len(numbers) == len(operands):
        if not (number := operation(*numbers)).is_finite():  # decimal allows 0^-1 and log(0)
            raise ArithmeticError
        return NumericValue(number)
    unknown, *more = (operand for operand in operands if not isinstance(operand, NumericValue))
    is_plain = isinstance(unknown, Identifier) or unknown == SymbolicExpression(rescales=True)
    return SymbolicExpression(rescales=is_plain and not more and operation in LINEAR)


def multiply_decimals(left: Decimal, right: Decimal) -> Decimal:
    return normalize_power_of_ten(left) * normalize_power_of_ten(right)


LINEAR = (operator.add, operator.sub, operator.neg, operator.truediv, multiply_decimals)


def normalize_power_of_ten(number: Decimal) -> Decimal:
    """Strip a power of ten's trailing zeros, so that multiplying by 100 adds no precision."""
    short = number.normalize()
    return short if short.as_tuple().digits == (1,) else number


@v_args(inline=True)
class ArithmeticEvaluator(Transformer[Token, tuple[ParsedItem, ...]]):
    """Lark calls the method that is named after each rule or alias in answer.lark."""

    def start(self, *items: ParsedItem) -> tuple[ParsedItem, ...]:
        return items

    def number(self, token: Token) -> ParsedItem:
        return NumericValue(ARITHMETIC.create_decimal(token))

    def constant(self, token: Token) -> ParsedItem:
        return NumericValue(+Decimal(math.e if token == "e" else math.pi))

    def name(self, token: Token) -> ParsedItem:
        return Identifier(token.lower())

    def call(self, name: Token, arguments: ParsedItem) -> ParsedItem:
        """Treat P(no | X), or an unknown function such as f(0.378), as a label."""
        items = arguments.items if isinstance(arguments, BracketGroup) else [arguments]
        return Identifier(
            " ".join([name.lower(), *(i.text for i in items if isinstance(i, Identifier))])
        )

    def group(self, *items: ParsedItem) -> ParsedItem:
        return (
            items[0] if len(items) == 1 and not isinstance(items[0], Token) else BracketGroup(items)
        )

    def function(self, name: Token, argument: ParsedItem) -> ParsedItem:
        # The other names in the grammar only wrap a value, as np.float64 does.
        if not (function := ARITHMETIC_FUNCTIONS.get(name.lower())):
            return argument
        arguments = argument.items[::2] if isinstance(argument, BracketGroup) else [argument]
        try:
            return apply_operation(function, *arguments)
        except TypeError:  # the wrong number of arguments
            return SymbolicExpression(rescales=False)

    def add(self, left: ParsedItem, right: ParsedItem) -> ParsedItem:
        return apply_operation(operator.add, left, right)

    def subtract(self, left: ParsedItem, right: ParsedItem) -> ParsedItem:
        return apply_operation(operator.sub, left, right)

    def multiply(self, left: ParsedItem, right: ParsedItem) -> ParsedItem:
        product = apply_operation(multiply_decimals, left, right)
        if isinstance(product, NumericValue) and isinstance(right, NumericValue):
            return NumericValue(product.number, right.percent)  # 8 * 10^-100% is a percent
        return product

    def divide(self, left: ParsedItem, right: ParsedItem) -> ParsedItem:
        return apply_operation(operator.truediv, left, right)

    def negate(self, operand: ParsedItem) -> ParsedItem:
        return apply_operation(operator.neg, operand)

    def raise_to(self, base: ParsedItem, exponent: ParsedItem) -> ParsedItem:
        return apply_operation(operator.pow, base, exponent)

    def root(self, index: ParsedItem, operand: ParsedItem) -> ParsedItem:
        return apply_operation(lambda n, x: x ** (1 / n), index, operand)

    def percent(self, operand: ParsedItem) -> ParsedItem:
        return (
            NumericValue(operand.number.scaleb(-2), True)
            if isinstance(operand, NumericValue)
            else operand
        )


class ImplicitProductInserter(PostLex):
    """Insert the * of 2x, 0.05(40) and 0.8 e^2, but not of "50 hours" or "0.38 (38%)"."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        previous = Token("BREAK", "")
        depth = 0
        arguments_due: list[int] = []  # \frac{a}{b} and √[n]{x} are not products
        for token in stream:
            if arguments_due and arguments_due[-1] == depth and previous.type == "_CLOSE":
                arguments_due.pop()
            elif previous.type in ("WORD", "SYMBOL") and is_followed_by_bracket(previous, token):
                yield Token("_OF", "")
            elif self.is_product(previous, token, bracketed=depth > 0):
                yield Token("_TIMES", "*")
            if token.type in ("_FRAC", "_ROOT"):
                arguments_due.append(depth)
            depth += (token.type in ("_OPEN", "_ROOT")) - (token.type == "_CLOSE")
            previous = token
            yield token

    @staticmethod
    def is_product(left: Token, right: Token, bracketed: bool) -> bool:
        touching = left.end_pos == right.start_pos
        if left.type not in ("NUMBER", "CONSTANT", "_CLOSE"):
            return False
        if right.type == "_OPEN":  # a space starts an aside, except deep in a formula
            return touching or (bracketed and left.type != "NUMBER")
        if right.type == "SYMBOL":
            return touching or right not in "aAI"
        if right.type == "NUMBER":
            return touching and left.type == "_CLOSE"
        return right.type in ("CONSTANT", "FUNCTION", "_FRAC", "_ROOT")


def is_followed_by_bracket(name: Token, token: Token) -> bool:
    return token in ("(", "[") and name.end_pos == token.start_pos


@cache
def get_parser(builder: type[Transformer[Token, Any]]) -> Lark:
    # Building the parse table takes longer than grading a sheet, so it is cached like bytecode.
    return Lark.open(
        "answer.lark",
        rel_to=__file__,
        parser="lalr",
        lexer="basic",
        postlex=ImplicitProductInserter(),
        transformer=builder(),
        cache=f"{cache_from_source(__file__)}.lark",
    )


def parse_expressions(text: str) -> tuple[ParsedItem, ...]:
    if max(accumulate((c in "([{") - (c in ")]}") for c in text), default=0) > MAX_NESTING:
        raise UnreadableError(
            f"Brackets are nested more than {MAX_NESTING} deep.", FindingCode.TOO_COMPLEX
        )
    try:
        with decimal.localcontext(ARITHMETIC):
            return get_parser(ArithmeticEvaluator).parse(text)  # type: ignore[return-value]
    except UnexpectedInput as error:
        ended = getattr(error, "token", None) == ""
        where = "its end" if ended else repr(text[error.pos_in_stream :][:20])
        raise UnreadableError(
            f"Could not read this at {where}. Check the brackets and signs."
        ) from None
    except decimal.Overflow, decimal.Underflow:
        raise UnreadableError(
            "A number here is too large or too small.", FindingCode.TOO_COMPLEX
        ) from None
    except ArithmeticError:
        raise UnreadableError("The arithmetic has no value, as when dividing by zero.") from None
