"""The symbols that several derivations share, and students' spellings of them."""

import re

from grader.formulas.notation import HAT
from grader.formulas.scope import Defined, SymbolDeclaration, Variable, between
from grader.formulas.tokenizer import create_subscript_pattern

from ..reference.solutions.normal import format_density

OF_X = r"(?: ?\( ?[xX] ?\))?"
BETA = "[bB]eta|[bB]|ß"
X = Variable("x", between(-3, 3), "X")
BETAS = [Variable(f"beta_{n}", between(-1.5, 1.5), create_subscript_pattern(BETA, n)) for n in "01"]
SIGMA: list[SymbolDeclaration] = [
    Variable("sigma", between(0.7, 2.5), r"(?:sd?)\b"),
    Defined("variance", "sigma^2", r"sigma(?:2|_?sq(?:uared)?)|s2|var(?:iance)?\b", shorthand=True),
]
SHARED_TERM = Variable("C", between(0.5, 2), r"const(?:ant)?|c\b")


def substitute_x(formula: str, x: int) -> str:
    return "({})".format(re.sub(r"\bx\b", f"({x})", formula))


def create_probability_pattern(outcome: str) -> str:
    """Return a pattern for Pr(Y = outcome | X = x), and its shorter forms."""
    condition = r"(?:\| ?[xX](?:_?i)? ?(?:= ?x(?:_?i)? ?)?)?"
    return rf"(?:Pr|[pP]){HAT}? ?[(\[] ?(?:[yY](?:_?i)? ?= ?)?(?:{outcome}) ?{condition}[)\]]"


def create_label_pattern(name: str) -> str:
    """Return a pattern for a field's label in raw text, where an equals sign follows it."""
    return rf"(?<![a-z]){name}(?=[\s$&*]*[=:])"


def declare_mean(k: str, also: str = "") -> Variable:
    return Variable(
        f"mu_{k}", between(-2, 2), create_subscript_pattern("[mM]u|[um]", f"[{k}{also}]")
    )


def declare_prior(k: str) -> Variable:
    return Variable(f"pi_{k}", between(0.05, 0.45), create_subscript_pattern("Pi|prior", k))


def declare_normal_class(k: str, sd: str) -> list[SymbolDeclaration]:
    """An answer may keep f_l, which stands only in the sum that all classes share."""
    f_k = format_density(f"mu_{k}", sd)
    return [
        declare_mean(k),
        declare_prior(k),
        Defined(f"f_{k}", f_k, create_subscript_pattern("f", k) + OF_X, k == "l"),
    ]


def define_posterior(k: str, means: str) -> Defined:
    return Defined(
        f"p_{k}",
        means,
        f"{create_subscript_pattern('[pP]', k)}{OF_X}|{create_probability_pattern(k)}",
    )


def define_discriminant(k: str, means: str) -> Defined:
    return Defined(
        f"delta_{k}", means, f"(?:{create_subscript_pattern('delta|d', k)}|delta|score){OF_X}"
    )


def define_log_odds(means: str) -> Defined:
    versus = r"(?: of \w+ (?:vs\.?|versus|against|to|over) \w+)?"
    return Defined("log_odds", means, rf"[lL]og[-_ .]?[oO]dds{versus}{OF_X}|logit(?! ?[(\w])")
