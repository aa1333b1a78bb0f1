"""Splits one side of a formula into the tokens of answer.lark, using the declared symbols."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lark import Token

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from ..text.markup import compile_multiline
from .notation import HAT

FUNCTIONS = {
    "exp": r"(?i:exp)\^?|e ?\^",
    "sqrt": r"sqrt|√",
    "abs": r"abs",
    "logit": r"logit",
    "logistic": r"logistic|sigmoid|plogis|expit",
    "log": r"(?i:log_e|ln|log)(?![\d_])",
    "power": r"pow(?:er)?",
}
SERIES_FUNCTIONS = {"sum": r"[sS]um|Sigma", "prod": r"prod(?:uct)?", "mean": r"mean"}
MATRIX_FUNCTIONS = {"det": r"det", "inverse": r"inv(?:erse)?|solve", "transpose": r"t(?=\()"}
POSTFIXES = {
    "transpose": r"'|\.T\b|\^ ?(?:[Tt']|[{(] ?[Tt'] ?[})])",
    "[j,l]": r"_j,?l|\[j(?:, ?|\]\[)l\]",
    "[l,j]": r"_l,?j|\[l(?:, ?|\]\[)j\]",
    "[j]": r"_j(?!\w)|\[j\]",
    "[l]": r"_l(?!\w)|\[l\]",
}
# No longer token starts with one of these characters.
PUNCTUATION = {
    character: Token(token_type, character)
    for token_type, characters in {
        "PLUS": "+",
        "MINUS": "-",
        "_TIMES": "*",
        "SLASH": "/",
        "_OPEN": "({",
        "_CLOSE": ")]}",
        "BREAK": ",",
        "BAR": "|",
    }.items()
    for character in characters
}
OTHER_PATTERNS = {
    "NUMBER": r"(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?",
    "_POWER": r"\^",
    "_OPEN": r"\[(?!\d+\])",  # v[1] is an entry, not a product
    "_FRAC": r"\\frac",
}
SYMBOL_END = r"(?![\d_])"  # so that beta_12 is not beta_1 times 2
OPERAND_END_TYPES = ("NUMBER", "SYMBOL", "CONSTANT", "POSTFIX", "_CLOSE")


def create_subscript_pattern(stem: str, subscript: str) -> str:
    """Return a pattern for beta_0, beta0, beta.0, beta[0] and beta^0 (a pasted hat)."""
    return rf"(?:{stem}){HAT}?(?:(?:\^? ?_ ?|[.^])?(?:{subscript}){HAT}?|\[(?:{subscript})\])"


def create_symbol_pattern(name: str, extra_pattern: str) -> str:
    stem, _, subscript = name.partition("_")
    pattern = create_subscript_pattern(stem, subscript) if subscript else f"{stem}{HAT}?"
    return f"(?:{extra_pattern}|{pattern}){SYMBOL_END}" if extra_pattern else pattern + SYMBOL_END


class Terminal(NamedTuple):
    token_type: str
    value: str | None  # None keeps the matched text
    pattern: str


class Tokenizer:
    """`symbols` maps each symbol's name to a pattern for its unusual spellings, or to ""."""

    def __init__(self, symbols: Mapping[str, str], indexed: set[str], has_matrices: bool) -> None:
        self.indexed, self.has_matrices = indexed, has_matrices
        functions = FUNCTIONS | (SERIES_FUNCTIONS if indexed else {})
        functions |= MATRIX_FUNCTIONS if has_matrices else {}
        self.terminals = [
            *(Terminal("SYMBOL", s, create_symbol_pattern(s, symbols[s])) for s in symbols),
            *(Terminal("FUNCTION", name, pattern) for name, pattern in functions.items()),
            *(Terminal("CONSTANT", name, name + SYMBOL_END) for name in ("pi", "e")),
            *(Terminal("POSTFIX", *postfix) for postfix in POSTFIXES.items() if has_matrices),
            *(Terminal(name, None, pattern) for name, pattern in OTHER_PATTERNS.items()),
        ]
        # Lookaheads try every terminal in one call. The patterns must not contain capturing groups.
        self.pattern = compile_multiline("".join(f"(?=({t.pattern})|)" for t in self.terminals))

    def is_token(self, word: str) -> bool:
        return word in self._match_terminals(word, 0)

    def _match_terminals(self, text: str, position: int) -> tuple[str, ...]:
        return self.pattern.match(text, position).groups("")  # type: ignore[union-attr]

    def tokenize(self, text: str) -> list[Token]:
        return list(self._replace_bars(self._scan_tokens(text)))

    def _scan_tokens(self, text: str) -> Iterator[Token]:
        """The longest match wins, so `prod` is not p times something, nor `log odds` a call."""
        position = 0
        while position < len(text):
            if token := PUNCTUATION.get(text[position]):
                yield token
            if token or text[position].isspace():
                position += 1
                continue
            matches = self._match_terminals(text, position)
            if not (longest := max(matches, key=len)):
                raise create_unknown_symbol_error(text, position)
            token_type, value, _ = self.terminals[matches.index(longest)]
            yield Token(token_type, value or longest)
            position += len(longest)

    def _replace_bars(self, tokens: Iterator[Token]) -> Iterator[Token]:
        """Rewrite |x| as det(x) or abs(x)."""
        is_open = False
        for token in tokens:
            if token.type != "BAR":
                yield token
            elif is_open := not is_open:
                yield Token("FUNCTION", "det" if self.has_matrices else "abs")
                yield Token("_OPEN", "(")
            else:
                yield Token("_CLOSE", ")")


def create_unknown_symbol_error(text: str, position: int) -> NeedsReviewError:
    word = next(w[0] for w in re.finditer(rf"[\w{HAT}]+|\S", text) if w.end() > position)
    return NeedsReviewError(
        f"{word[:30]!r} is not a symbol of this question.", ReviewCause.UNKNOWN_SYMBOL
    )
