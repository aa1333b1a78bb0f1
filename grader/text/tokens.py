"""Split normalized text into words, phrases, punctuation and runs of mathematics."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from .lexicon import LEXICON, MAX_PHRASE_LENGTH, PHRASE_STARTS, Tag, get_word_tags

LEXEME = re.compile(
    r"(?P<number>\d+,\d{3}\b|\d+:\d+|(?:\d+(?:\.\d+)?|(?<![\w%)])\.\d+)(?:e[-+]?\d+)?)"
    r"|(?P<function>\\frac|√|∫|\b(?:exp|ln|log|sqrt)(?= *[({]))"
    r"|(?P<symbol>\w{0,30}_\{[^{}]*\}|\w{1,5}_\w{1,2}\b|pi\b|"
    r"[^\W\d_aAI]\d*\b(?!'|[-.][^\W\d]{2}|\.[eg]\b))"
    r"|(?P<word>[^\W\d]\w*(?:['.][^\W\d]\w*|\.\d+|-[^\W\d]{2}\w*)*)"
    r"|(?P<operator>\*\*|[-+*/^])|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<percent>%)"
    r"|(?P<punctuation>[<>!]=|\n|\S)",
)
# A line that ends in a short word, or is full, and is followed by a word in lower case.
SOFT_LINE_BREAK = re.compile(
    r"(?:(?<=\b(?:is|of|to|be|so))|(?<=\b(?:the|and|for))|(?<=[^\n]{60}[\w,])(?= *\n *[a-z(])"
    r"(?! *\n *\S+ ?[=:])) *\n(?=.)"
)


class Kind(StrEnum):
    NUMBER = auto()
    FUNCTION = auto()
    SYMBOL = auto()
    WORD = auto()
    OPERATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    PERCENT = auto()
    PUNCTUATION = auto()
    MATH = auto()  # a run of the kinds above


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    text: str  # in lower case, if it is a word
    start: int
    end: int
    tags: frozenset[Hashable] = frozenset()

    def has_tag(self, *tags: Hashable) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_formula(self) -> bool:
        return self.kind is Kind.MATH and any(operator in self.text for operator in "+-*/^\\")

    @property
    def is_subject(self) -> bool:
        """Whether it may be an answer: an option, or mathematics other than a named input."""
        return Tag.OPTION in self.tags or (self.kind is Kind.MATH and Tag.INPUT not in self.tags)


def has_tag(tokens: Iterable[Token], *tags: Hashable) -> bool:
    return any(not token.tags.isdisjoint(tags) for token in tokens)


def has_text(tokens: Iterable[Token], *texts: str) -> bool:
    return any(token.text in texts for token in tokens)


OPERAND_STARTS = {Kind.NUMBER, Kind.SYMBOL, Kind.WORD, Kind.OPEN, Kind.FUNCTION}
VALUE_ENDS = {Kind.NUMBER, Kind.CLOSE, Kind.PERCENT}


def tokenize_text(text: str) -> Iterator[Token]:
    """Yield the tokens of `text`. Every number is in a `MATH` token."""
    text = SOFT_LINE_BREAK.sub(lambda match: " " * len(match[0]), text)
    lexemes = [create_lexeme(match) for match in LEXEME.finditer(text)]
    closers, index = match_brackets(lexemes), 0
    while index < len(lexemes):
        first = lexemes[index]
        run = lexemes[index : find_run_end(lexemes, index, closers)]
        if first.kind is Kind.NUMBER or (len(run) > 1 and not is_aside(lexemes, index, closers)):
            tags = frozenset(tag for each in run for tag in each.tags if tag is Tag.NEGATION)
            yield Token(Kind.MATH, text[first.start : run[-1].end], first.start, run[-1].end, tags)
            index += len(run)
        else:
            length, token = match_phrase(lexemes[index : index + MAX_PHRASE_LENGTH])
            yield token
            index += length


def create_lexeme(match: re.Match[str]) -> Token:
    text = match[0].lower()
    return Token(Kind(match.lastgroup or ""), text, *match.span(), get_word_tags(text))


def match_phrase(lexemes: Sequence[Token]) -> tuple[int, Token]:
    """Return the longest phrase that `lexemes` start with, and how many of them it covers."""
    first = lexemes[0]
    for length in range(len(lexemes), 1, -1) if first.text in PHRASE_STARTS else ():
        phrase = " ".join(each.text for each in lexemes[:length])
        if tags := LEXICON.get(phrase):
            return length, Token(Kind.WORD, phrase, first.start, lexemes[length - 1].end, tags)
    return 1, first


def match_brackets(lexemes: Sequence[Token]) -> dict[int, int]:
    """Return the index of each closing bracket, by that of its opening one."""
    closers, open_indices = {}, []
    for index, lexeme in enumerate(lexemes):
        if lexeme.kind is Kind.OPEN:
            open_indices.append(index)
        elif lexeme.kind is Kind.CLOSE and open_indices:
            closers[open_indices.pop()] = index
    return closers


def find_run_end(lexemes: Sequence[Token], start: int, closers: dict[int, int]) -> int:
    end = closers.get(start, start) + 1
    if lexemes[start].kind is Kind.OPERATOR and any(
        t.kind is Kind.WORD for t in lexemes[end : end + 1]
    ):
        return end  # a dash
    while end < len(lexemes) and are_joined(*lexemes[end - 1 : end + 2]):
        end = closers.get(end, end) + 1
    return end


def is_aside(lexemes: Sequence[Token], start: int, closers: dict[int, int]) -> bool:
    """Whether a bracket at `start` holds words, or several items, and is no operand."""
    if start not in closers or find_run_end(lexemes, start, closers) > closers[start] + 1:
        return False
    is_one_run = find_run_end(lexemes, start + 1, closers) == closers[start]
    return not is_one_run or lexemes[start + 1].kind in (Kind.WORD, Kind.SYMBOL)


def are_joined(left: Token, right: Token, following: Token | None = None) -> bool:
    """Whether `right` continues the expression that ends in `left`."""
    is_touching = left.end == right.start
    if left.kind in (Kind.OPERATOR, Kind.FUNCTION):
        return right.kind in OPERAND_STARTS or right.text in ("-", "+")
    if left.kind is Kind.OPEN:  # it is never closed
        return is_touching and right.kind in OPERAND_STARTS
    if left.kind is Kind.PUNCTUATION:
        return False
    if left.kind in VALUE_ENDS and right.text in ("+", "/", "^"):  # even if no operand follows
        return True
    if right.kind is Kind.OPERATOR and following:
        is_sign = not is_touching and right.end == following.start and left.kind is Kind.WORD
        is_dash = right.text == "-" and following.kind is Kind.WORD and left.kind is Kind.WORD
        return not (is_sign or is_dash) and are_joined(right, following)
    if right.kind is Kind.OPEN:
        return is_touching or left.text in ("p", "pr") or left.text + right.text == "}{"
    if left.kind not in VALUE_ENDS:
        return False
    if right.kind in (Kind.WORD, Kind.NUMBER):
        return is_touching and Tag.UNIT not in right.tags
    return right.kind in (Kind.PERCENT, Kind.SYMBOL, Kind.FUNCTION)
