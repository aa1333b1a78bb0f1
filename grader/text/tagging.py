"""Tag the tokens that are a question's own terms: its names, options, inputs and cases."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import NamedTuple

from .lexicon import Tag
from .question import DECIMAL, Question, find_numbers
from .terms import Terms, compile_terms
from .tokens import Kind, Token, tokenize_text

type TermGroup = Mapping[Hashable, Sequence[Terms]]  # by tag. The longest term that matches wins
type TagMatch = tuple[re.Match[str], Hashable]

LABEL = "label"  # the contrast between the fields of one part
QUESTION_TAGS = frozenset([Tag.NAME, Tag.OPPOSITE, Tag.ASIDE, Tag.INPUT, Tag.OPTION])
GENERAL_TAGS = frozenset(Tag) - QUESTION_TAGS
YEAR = re.compile(r"(?<![\w.,/])(19[5-9]|20[0-4])\d(?![.,]?\d)")
EXCLUDED_ROWS = re.compile(r"(?:[!~]|\[-)[\w.]+")
CODE_SEPARATOR = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|\b[a-z]\b|\b\d+\b")


class Side(NamedTuple):
    """The tag of a term for the question's own case, or for another."""

    contrast: Hashable
    is_own: bool


def tag_text(text: str, question: Question, groups: Sequence[TermGroup]) -> list[Token]:
    tokens = list(tokenize_text(text))
    if all(token.kind is Kind.MATH for token in tokens) and not any(map(str.isalpha, text)):
        return tokens
    ends = [token.end for token in tokens]
    all_groups = [*groups, *list_side_groups(question)]
    terms = (find_terms(text, group, question.idioms) for group in all_groups)
    for match, tag in chain(*terms, find_inputs(text, question)):
        first, last = (bisect_right(ends, offset) for offset in (match.start(), match.end() - 1))
        for token in tokens[first : last + 1]:
            add_tag(token, tag, match.start() <= token.start and token.end <= match.end())
    return tokens


def tag_code(code: str, question: Question, groups: Sequence[TermGroup] = ()) -> list[Token]:
    """Return the words of the names in `code`. In `x[-train]`, "train" is left out."""
    words = CODE_SEPARATOR.sub(" ", EXCLUDED_ROWS.sub("", code))
    return tag_text(words, question._replace(givens=()), groups)


def list_side_groups(question: Question) -> list[TermGroup]:
    other_labels = list(question.labels)
    own_label = [other_labels.pop(question.label_index)] if other_labels else []
    groups: list[TermGroup] = [{Side(LABEL, True): own_label, Side(LABEL, False): other_labels}]
    for each in question.contrasts:
        groups.append({Side(each, True): [each.own], Side(each, False): [each.other]})
    return groups


def find_terms(text: str, group: TermGroup, idioms: Terms) -> Iterator[TagMatch]:
    for match in compile_terms(idioms, *chain(*group.values())).finditer(text):
        matches = {tag: compile_terms(*group[tag]).match(text, match.start()) for tag in group}
        yield (
            match,
            next((t for t, own in matches.items() if own and own[0] == match[0]), Tag.IDIOM),
        )


def find_inputs(text: str, question: Question) -> Iterator[TagMatch]:
    """Yield each named input and each year, with whether its value is the question's."""
    for names, value in question.givens:
        for match in compile_input_pattern(names).finditer(text):
            is_answer = match[0] == text and text[0].isdigit()  # in a wrong unit
            if not (is_answer or compile_terms(question.idioms).fullmatch(match[0])):
                yield match, Tag.INPUT
                yield match, Side(names, Decimal(str(value)) in find_numbers(match[0]))
    for match in YEAR.finditer(text) if any(1950 < n < 2050 for n in question.numbers) else ():
        yield match, Tag.INPUT
        yield match, Side(YEAR, Decimal(match[0]) in question.numbers)


@cache
def compile_input_pattern(names: Terms) -> re.Pattern[str]:
    """Match a value beside one of `names`, as in "GPA of 3.5" and "3.5 GPA"."""
    name, value = f"(?:{compile_terms(names).pattern})", rf"{DECIMAL}(?![\d.]*\d| ?[-+*/^])"
    return re.compile(rf"(?i){name}\}}? ?(?:=|:|of|is|at)? ?{value}|{value}[ -]{name}(?! ?=)")


def add_tag(token: Token, tag: Hashable, is_covered: bool) -> None:
    """A word that is one of the question's terms loses its general meaning."""
    if is_covered:
        token.tags -= GENERAL_TAGS if tag in (Tag.IDIOM, Tag.OPTION, Tag.INPUT) else {Tag.HEARSAY}
    elif token.kind is not Kind.MATH:
        if " " in token.text:  # a longer phrase
            return
    elif tag in (Tag.INPUT, Tag.IDIOM) or (tag is Tag.ASIDE and token.is_formula):
        return
    token.tags |= {tag}


def get_sides(tokens: Iterable[Token]) -> dict[Hashable, bool]:
    """Return, for each contrast that is named before any "than", whether the side is its own."""
    sides: dict[Hashable, bool] = {}
    for token in tokens:
        for side in (tag for tag in token.tags if isinstance(tag, Side)):
            sides[side.contrast] = side.is_own or sides.get(side.contrast, False)
        if token.has_tag(Tag.COMPARISON) and token.kind is Kind.WORD:
            break
    return sides
