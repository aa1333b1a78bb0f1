"""The symbols of exercise 4.12's two models, and students' spellings of them."""

from functools import cache

from grader.formulas.notation import HAT
from grader.formulas.scope import Defined, Scope, SymbolDeclaration, Variable, between
from grader.formulas.tokenizer import create_subscript_pattern

from ..reference.solutions.ex_4_12 import LOGISTIC_LOG_ODDS, SOFTMAX_LOG_ODDS, Line
from .symbols import BETAS, OF_X, X, create_probability_pattern, define_log_odds


def declare_alpha(fruit: str, n: int) -> Variable:
    name = f"(?i:{fruit}|{fruit[0]})"
    below = create_subscript_pattern("alpha|a", rf"{name}[_,.]? ?{n}|{n}{name}")
    above = create_subscript_pattern("alpha|a", str(n)) + rf" ?\^(?:\{{ ?{name} ?\}}|\({name}\))"
    return Variable(f"alpha_{fruit}{n}", between(-2, 2), f"{above}|{below}|(?i:{fruit})_?{n}")


def create_fruit_scope(line: str, *symbols: SymbolDeclaration) -> Scope:
    orange = rf"{create_probability_pattern('[oO]range')}|[pP]{HAT}?(?:_orange)?{OF_X}"
    return Scope(
        X,
        *symbols,
        define_log_odds(line),
        Defined("odds", "exp(log_odds)"),
        Defined("p_apple", "1 - p_orange", create_probability_pattern("[aA]pple")),
        Defined("p_orange", "logistic(log_odds)", orange),
    )


ALPHAS = [declare_alpha(fruit, n) for fruit in ("orange", "apple") for n in (0, 1)]
ORANGE, APPLE = (f"alpha_{fruit}0 + alpha_{fruit}1*x" for fruit in ("orange", "apple"))
LOGISTIC = create_fruit_scope(LOGISTIC_LOG_ODDS, *BETAS)
SOFTMAX = create_fruit_scope(SOFTMAX_LOG_ODDS, *ALPHAS, Defined("u", ORANGE), Defined("v", APPLE))


@cache
def create_scope_for_fit(fit: Line) -> Scope:
    bindings = zip(BETAS, fit, strict=True)
    return Scope(*ALPHAS, *(Defined(b.name, f"{n:g}", b.also, shorthand=True) for b, n in bindings))
