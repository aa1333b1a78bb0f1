"""Converts the plain text of prompts, hints and solutions to HTML, and formulas to MathML."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from textwrap import dedent

from markupsafe import Markup, escape

from ..terminal import PREFORMATTED_INDENT, escape_control_characters

GREEK_GLYPHS = {
    **{"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "theta": "θ", "lambda": "λ"},
    **{"mu": "μ", "pi": "π", "rho": "ρ", "sigma": "σ", "Sigma": "Σ"},
}
INLINE_SYMBOL = re.compile(
    rf"\b(?:({'|'.join(GREEK_GLYPHS)})(?:_(\w{{1,8}}))?|([a-z])_([a-zA-Z\d]{{1,3}}))\b"
)
INLINE_CODE = re.compile(r"`([^`]+)`")

SERIES = {"sum": "∑", "prod": "∏"}
SIGNS = {ast.Add: "+", ast.Sub: "−", ast.USub: "−"}
MATHML_PARENTHESES = Markup(
    '<mrow><mo lspace="0" rspace="0">(</mo>{}<mo lspace="0" rspace="0">)</mo></mrow>'
)
SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)  # precedence levels, lowest first
PRECEDENCE = {ast.Add: SUM, ast.Sub: SUM, ast.Mult: PRODUCT, ast.Div: FRACTION, ast.Pow: POWER}


@lru_cache(maxsize=4096)  # prompts and most hints are repeated across a class
def render_prose(text: str) -> Markup:
    """Render each line of `text` as a paragraph, unless it is preformatted."""
    blocks = []
    lines = escape_control_characters(text).split("\n")
    for is_preformatted, group in groupby(lines, lambda line: line.startswith(PREFORMATTED_INDENT)):
        if is_preformatted:
            blocks.append(render_preformatted(dedent("\n".join(group))))
        else:
            paragraphs = (render_inline(line) for line in group if line.strip())
            blocks += map(Markup("<p>{}</p>").format, paragraphs)
    return Markup().join(blocks)


def render_preformatted(text: str) -> Markup:
    formulas = [render_formula(line) for line in text.split("\n")]
    if all(formulas):
        return Markup().join(map(Markup('<div class="wide">{}</div>').format, formulas))
    return Markup("<pre>{}</pre>").format(text)


def render_inline(text: str) -> Markup:
    """Escape `text`, and then mark up its code spans and its mathematical symbols."""
    spans = INLINE_CODE.split(escape(text))
    spans[::2] = map(render_symbols, spans[::2])
    spans[1::2] = map("<code>{}</code>".format, spans[1::2])
    return Markup("".join(spans))


def render_symbols(html: str) -> str:
    def render_symbol(match: re.Match[str]) -> str:
        letter, subscript = GREEK_GLYPHS.get(match[1], match[3]), match[2] or match[4]
        return f"<var>{letter}</var>" + (f"<sub>{subscript}</sub>" if subscript else "")

    html = re.sub(r"(?<=[\w)])\^(-?\d+(?:\.\d+)?|[a-zT])\b", r"<sup>\1</sup>", html)
    html = re.sub(r"(?<=[\w)>])( ?)\*\1(?=[\w(])", r"\1·\1", html)
    return INLINE_SYMBOL.sub(render_symbol, html)


@lru_cache(maxsize=1024)
def render_formula(text: str) -> Markup | None:
    """Return MathML, or None if `text` is not a formula. It is parsed as Python, and never run."""
    source = text.strip().replace("^", "**").replace("'", ".T").replace("=", "==")
    with suppress(SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        if re.fullmatch(r"[\w\s+*/=.,()\[\]-]+", source):
            body = render_term(ast.parse(source, mode="eval").body)
            return Markup('<math displaystyle="true" alttext="{}">{}</math>').format(text, body)
    return None


def render_term(node: ast.expr, min_precedence: int = SUM) -> Markup:
    """Render `node`, in parentheses if its precedence is below `min_precedence`."""
    mathml = render_node(node)
    return MATHML_PARENTHESES.format(mathml) if get_precedence(node) < min_precedence else mathml


def get_precedence(node: ast.expr) -> int:
    match node:
        case ast.BinOp(op=operator):
            return PRECEDENCE[type(operator)]
        case ast.Attribute() | ast.Call(ast.Name(id="inv" | "sum" | "prod")):
            return POWER
        case ast.UnaryOp() | ast.Compare() | ast.Tuple():
            return SUM
    return ATOM


def render_node(node: ast.expr) -> Markup:
    match node:
        case ast.Constant(value=int() | float() as value):
            return make_tag("mn", str(value))
        case ast.Name(id=name):
            return make_tag("msub", *render_name(name)) if "_" in name else render_name(name)[0]
        case ast.BinOp(ast.Name(id=name), ast.Pow(), exponent) if "_" in name:
            return make_tag("msubsup", *render_name(name), render_term(exponent))
        case ast.BinOp(numerator, ast.Div(), denominator):
            return make_tag("mfrac", render_term(numerator), render_term(denominator))
        case ast.BinOp(base, ast.Pow(), exponent):
            return make_tag("msup", render_term(base, ATOM), render_term(exponent))
        case ast.BinOp(left, ast.Mult(), right):
            return join_terms("⋅", render_term(left, PRODUCT), render_term(right, PRODUCT))
        case ast.BinOp(left, sign, right):
            return join_terms(SIGNS[type(sign)], render_term(left), render_term(right, PRODUCT))
        case ast.UnaryOp(sign, operand):
            return join_terms(SIGNS[type(sign)], "", render_term(operand, PRODUCT))
        case ast.Compare(left, _, comparators):
            return join_terms("=", *map(render_term, [left, *comparators]))
        case ast.Tuple(items):
            return join_terms(",", *map(render_term, items))
        case ast.Attribute(matrix, "T"):
            return make_tag("msup", render_term(matrix, ATOM), make_tag("mtext", "T"))
        case ast.Subscript(matrix, index):
            base_mathml = MATHML_PARENTHESES.format(render_term(matrix))
            return make_tag("msub", base_mathml, render_term(index))
        case ast.Call(ast.Name(id="sqrt"), [argument], []):
            return make_tag("msqrt", render_term(argument))
        case ast.Call(ast.Name(id="inv"), [argument], []):
            return make_tag("msup", render_term(argument, ATOM), make_tag("mn", "−1"))
        case ast.Call(ast.Name(id=name), [argument], []):
            function = make_tag("mo" if name in SERIES else "mi", SERIES.get(name, name))
            return make_tag("mrow", function, MATHML_PARENTHESES.format(render_term(argument)))
    raise ValueError(f"{type(node).__name__} is not supported in a formula")


def render_name(name: str) -> list[Markup]:
    """Return an element for the base of `name`, and another for its subscript if it has one."""
    return [make_tag("mi", GREEK_GLYPHS.get(part, part)) for part in name.split("_", 1)]


def join_terms(operator: str, *terms: str) -> Markup:
    return make_tag("mrow", make_tag("mo", operator).join(terms))


def make_tag(name: str, *children: str) -> Markup:
    return Markup(f"<{name}>{{}}</{name}>").format(Markup().join(children))
