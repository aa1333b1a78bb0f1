"""What a reader may know about a question. It never includes the answer."""

import re
from collections.abc import Set
from decimal import Decimal
from typing import NamedTuple

from .lexicon import FILLER_STEMS, Tag, get_stem
from .terms import Terms
from .tokens import Kind, Token

DECIMAL = r"(?<![\w.^])(\d{0,20}\.?\d{1,20})( ?%)?"
DECIMAL_PATTERN = re.compile(DECIMAL)
WORD_GAP, MIN_WORD_GAPS = re.compile(r"[a-z]{2} [a-z]"), 3
WORD = re.compile(r"[^\W\d_]{2,}\d*")


class Contrast(NamedTuple):
    """Terms for the case that a question asks about, and for others that may be mistaken for it."""

    own: Terms
    other: Terms


class Question(NamedTuple):
    numbers: frozenset[Decimal] = frozenset()  # that its text has
    stems: frozenset[str] = frozenset()  # of the words that say what it is about
    givens: tuple[tuple[Terms, float], ...] = ()  # each input's names, and its value
    contrasts: tuple[Contrast, ...] = ()
    names: tuple[Terms, ...] = ()
    asides: tuple[Terms, ...] = ()
    idioms: Terms = ()
    labels: tuple[Terms, ...] = ()  # of each field of its part, if labels tell them apart
    label_index: int = 0
    asks_opposite: bool = False  # an unnamed value is one minus the quantity
    is_shared: bool = False  # the text answers the other fields of the part too

    def is_known(self, token: Token) -> bool:
        """Whether `token` is no word, or a word that cannot change what a clause is about."""
        if token.kind is not Kind.WORD or not token.tags <= OPEN_TAGS:
            return True
        return all(get_stem(word) in self.stems for word in WORD.findall(token.text))


# A word that has only these tags may change what its clause is about.
OPEN_TAGS = set(Tag) - {
    *(Tag.FILLER, Tag.IDIOM, Tag.LINK, Tag.PREPOSITION, Tag.ANSWER, Tag.NEGATION, Tag.UNIT),
    *(Tag.NAME, Tag.OPPOSITE, Tag.INPUT, Tag.OPTION),
}


def find_numbers(text: str) -> frozenset[Decimal]:
    pairs = DECIMAL_PATTERN.findall(text)
    return frozenset(Decimal(digits) / (100 if percent else 1) for digits, percent in pairs)


def find_stems(text: str) -> frozenset[str]:
    return frozenset(map(get_stem, WORD.findall(text.lower())))


def is_prose(text: str) -> bool:
    return len(WORD_GAP.findall(text)) >= MIN_WORD_GAPS


def is_neutral_wording(text: str, stems: Set[str]) -> bool:
    """Whether each word of `text` is filler, or has one of `stems`."""
    return find_stems(text) <= FILLER_STEMS | stems
