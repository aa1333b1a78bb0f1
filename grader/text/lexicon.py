"""Look up words and phrases in words.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum, auto
from functools import lru_cache
from pathlib import Path

MIN_CORRECTED_LENGTH, MIN_SIMILARITY = 5, 0.87
INFLECTION = re.compile(r"(?<=...)(?:([a-z])(?<=\1\1))?(?:ing|ed|ly|es|e|s|'s)?$")


class Tag(StrEnum):
    """What a token is, or does in its clause. words.toml describes the tags that it lists."""

    LINK = auto()
    PREPOSITION = auto()
    CONCLUSION = auto()
    CONTRAST = auto()
    CONCESSION = auto()
    REASON = auto()
    CONDITION = auto()
    RELATIVE = auto()
    AND = auto()
    OR = auto()
    RUNNER_UP = auto()
    NEGATION = auto()
    COMPARISON = auto()
    BOUND = auto()
    OPERATION = auto()
    MODIFIER = auto()
    HEDGE = auto()
    HEARSAY = auto()
    RETRACTION = auto()
    CRITICISM = auto()
    CHECK = auto()
    ANSWER = auto()
    CHOICE = auto()
    GOOD = auto()
    BAD = auto()
    HIGH = auto()
    LOW = auto()
    COMPARATIVE = auto()
    LOSS = auto()
    GAIN = auto()
    TRAIT = auto()
    ALL = auto()
    REST = auto()
    SAME = auto()
    NEARLY = auto()
    UNIT = auto()
    IDIOM = auto()
    FILLER = auto()
    PLAIN = auto()

    # These come from the question.
    NAME = auto()  # names what is asked for
    OPPOSITE = auto()  # names one minus that
    ASIDE = auto()  # names another quantity
    INPUT = auto()  # part of a named input, such as "a GPA of 3.5"
    OPTION = auto()


def load_lexicon() -> dict[str, frozenset[Tag]]:
    tags_by_phrase = defaultdict(set)
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    for name, phrases in lists.items():
        for phrase in map(str.strip, phrases.split(",")):
            tags_by_phrase[phrase].add(Tag(name))
    return {phrase: frozenset(tags) for phrase, tags in tags_by_phrase.items()}


@lru_cache(maxsize=10_000)
def get_stem(word: str) -> str:
    """Strip an inflection. Snowball would also merge "probably" with "probability"."""
    return INFLECTION.sub("", word, count=1)


LEXICON = load_lexicon()
FILLER_STEMS = {get_stem(word) for word, tags in LEXICON.items() if Tag.FILLER in tags}
PLAIN_STEMS = {get_stem(word) for word, tags in LEXICON.items() if Tag.PLAIN in tags}
PHRASE_STARTS = {phrase.split()[0] for phrase in LEXICON if " " in phrase}
MAX_PHRASE_LENGTH = max(len(phrase.split()) for phrase in LEXICON)


@lru_cache(maxsize=10_000)
def get_word_tags(word: str) -> frozenset[Tag]:
    """Return the tags of `word`, which is in lower case."""
    keys = [word, *(f"{word[:length]}*" for length in range(3, min(len(word), 20) + 1))]
    tags = {tag for key in keys for tag in LEXICON.get(key, ())}
    if word.endswith("n't"):
        tags.add(Tag.NEGATION)
    if get_stem(word) in FILLER_STEMS:
        tags.add(Tag.FILLER)
    if not PLAIN_STEMS.isdisjoint([get_stem(word), word.removesuffix("er").removesuffix("est")]):
        tags.add(Tag.PLAIN)
    return frozenset(tags)


def find_intended_word(word: str, known: Iterable[str]) -> str | None:
    """Return what `word` is a typo for. The first letters must match, so no prefix is dropped."""
    similar = [each for each in known if each[:2] == word[:2] and len(word) >= MIN_CORRECTED_LENGTH]
    return next(iter(get_close_matches(word, similar, n=1, cutoff=MIN_SIMILARITY)), None)
