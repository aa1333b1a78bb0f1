"""Find the values in a clause. In a chain such as `p = 0.37/1.37 ≈ 0.27`, the last is asserted."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..model.errors import UnreadableError
from ..text.lexicon import Tag
from ..text.question import find_numbers
from ..text.tokens import Kind, Token, has_tag, has_text
from .expression import NumericValue, ParsedItem, SymbolicExpression, parse_expressions

COMPARISON_REACH = 4  # tokens between "than" and a value
QUALIFIERS = {"the", "a", "an", "of", "about", "around", "roughly", "approximately", "only", "just"}
AMBIGUOUS_NUMBER = re.compile(r"(\d+)([,:])(\d+)")
FUNCTION_OF_UNKNOWN = re.compile(r"(?i)(exp|log|ln|sqrt|e\^) ?[({]?[a-z]\w*[)}]?|[a-z]\w*\^\S+")


class Chain(NamedTuple):
    steps: tuple[NumericValue, ...]
    lead: Sequence[Token]  # from the previous chain, or the start of the clause
    first_token: Token
    tail: Sequence[Token]  # up to the next chain, or the end of the clause
    is_first: bool
    is_last: bool

    @property
    def own_lead(self) -> Sequence[Token]:
        """Words between two chains belong to the first, unless they lead up to the second."""
        return self.lead if self.is_first or leads_on(self.lead) else self.lead[-1:]

    @property
    def own_tail(self) -> Sequence[Token]:
        tail = self.tail
        if not self.is_last and leads_on(tail):
            return tail[:1] if has_tag(tail[:1], Tag.UNIT, Tag.NAME, Tag.OPPOSITE) else ()
        return tail[: next((i + 1 for i, t in enumerate(tail) if t.has_tag(Tag.COMPARISON)), None)]

    @property
    def unit(self) -> str:
        labels = [*self.tail[:1], *(self.lead[:1] if len(self.lead) == 2 else ())]  # "hours = 50"
        return next((token.text for token in labels if token.has_tag(Tag.UNIT)), "")

    @property
    def is_calculated(self) -> bool:
        return len(self.steps) > 1 or len(find_numbers(self.first_token.text)) > 1

    @property
    def is_compared(self) -> bool:
        """Whether it is a bound, a difference, an end of a range, or an object of comparison."""
        words = (token for token in reversed(self.lead) if token.text not in QUALIFIERS)
        before = list(takewhile(lambda token: not token.has_tag(Tag.LINK), words))
        after = [token for token in self.tail[:2] if not token.has_tag(Tag.UNIT)][:1]
        gaps = [() if self.is_first else self.lead, () if self.is_last else self.tail]
        return (
            has_tag(before[:COMPARISON_REACH], Tag.COMPARISON)
            or has_tag(before[:1], Tag.BOUND, Tag.OPERATION)
            or (has_tag(after, Tag.MODIFIER) and not has_tag(after, Tag.NAME))
            or any(len(gap) == 1 and has_text(gap, "to", "and") for gap in gaps)
        )

    @property
    def formula(self) -> Token | None:
        """The other end of its equation, if that is a formula and not a name."""
        sides = [side for side, token in pairwise(self.lead) if token.text in ("=", "≈")]
        sides += self.tail[1:2] if has_text(self.tail[:1], "=", "≈") else ()
        is_symbolic = sides and isinstance(evaluate_token(sides[0]), SymbolicExpression)
        return sides[0] if is_symbolic and not sides[0].has_tag(Tag.IDIOM) else None

    @property
    def is_unsolved(self) -> bool:
        """Whether it equals a function of the unknown, as in 0.05x = 2.5."""
        return (
            self.formula is not None
            and (
                evaluate_token(self.formula) == SymbolicExpression(rescales=True)
                or bool(FUNCTION_OF_UNKNOWN.fullmatch(self.formula.text))
            )
            and (len(self.steps) == 1 or not self.steps[-1].number)
        )


def leads_on(tokens: Sequence[Token]) -> bool:
    return has_tag(tokens[-1:], Tag.LINK, Tag.NEGATION) or has_text(tokens[-1:], "of")


@lru_cache(maxsize=4096)
def parse_math(text: str) -> ParsedItem | None:
    """Return the one expression that `text` is, if it is one."""
    if match := AMBIGUOUS_NUMBER.fullmatch(text):
        readings = f"{match[1]}.{match[3]} or {match[1]}{match[3]}"
        raise UnreadableError(
            f"{text} could be {readings}. Type one of those."
            if match[2] == ","
            else "A ratio is ambiguous here. Give a decimal or a fraction."
        )
    items = parse_expressions(text)
    return items[0] if len(items) == 1 else None


def evaluate_token(token: Token) -> ParsedItem | None:
    """Return None for a word, and for mathematics that has a syntax error or no value."""
    try:
        return parse_math(token.text) if token.kind is Kind.MATH else None
    except UnreadableError:
        return None


def find_chains(tokens: Sequence[Token]) -> Iterator[Chain]:
    values = {
        index: value
        for index, token in enumerate(tokens)
        if token.is_subject and isinstance(value := evaluate_token(token), NumericValue)
    }
    groups: list[list[int]] = []
    for index in values:
        if not (groups and is_link(tokens[groups[-1][-1] + 1 : index])):
            groups.append([])
        groups[-1].append(index)
    starts = [0, *(group[-1] + 1 for group in groups)]
    ends = [*(group[0] for group in groups[1:]), len(tokens)]
    for group, start, end in zip(groups, starts, ends, strict=False):
        steps = tuple(values[index] for index in group)
        lead, tail = tokens[start : group[0]], tokens[group[-1] + 1 : end]
        yield Chain(steps, lead, tokens[group[0]], tail, group is groups[0], group is groups[-1])


def is_link(between: Sequence[Token]) -> bool:
    """Whether `between` joins two values into one chain. Its first token may be a unit."""
    between = between[1:] if has_tag(between[:1], Tag.UNIT) else between
    has_word = any(token.kind is Kind.WORD and not token.has_tag(Tag.LINK) for token in between)
    return not has_word and has_tag(between[:1], Tag.LINK) and has_tag(between[-1:], Tag.LINK)
