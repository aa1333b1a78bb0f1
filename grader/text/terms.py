"""Match a spec's terms, which are phrases or a regular expression."""

import re
from functools import cache

# Phrases match whole words in any case, with or without a plural "s". A "*" stands for any letters,
# a "^" at the start for the start of the text, and a "$" at the end for the end of a clause.
# A string is a regular expression.
type Terms = tuple[str, ...] | str

WORD_START, WORD_END = r"(?<![^\W_])", r"(?![^\W_]|\.\d)"
GAP, CLAUSE_END = r"[ _.{-]{0,2}", r"(?= ?(?:[.,;:!)\n]|$))"
PHRASE_PIECE = re.compile(r"[^\W\d_]+|[\d.]*\d|\S")


@cache
def compile_terms(*all_terms: Terms) -> re.Pattern[str]:
    """Return a pattern that matches any of `all_terms`, and prefers the longest phrase."""
    patterns = [terms for terms in all_terms if isinstance(terms, str) and terms]
    phrases = {phrase for terms in all_terms if not isinstance(terms, str) for phrase in terms}
    if phrases:
        ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
        patterns.append(f"{WORD_START}(?:{'|'.join(map(translate_phrase, ordered))}){WORD_END}")
    return re.compile("|".join(f"(?:{p})" for p in patterns) or "(?!)", re.IGNORECASE)


def translate_phrase(phrase: str) -> str:
    """Return a pattern in which "lag 2" also matches `lag2`, `lag_{2}` and `lag.2`."""
    words = phrase.removeprefix("^").removesuffix("$")
    pieces = map(re.escape, PHRASE_PIECE.findall(words))
    pattern = GAP.join(pieces).replace(rf"{GAP}\*", r"[^\W_]*")
    plural = "s?" if words[-3:].isalpha() and len(words) > 2 else ""
    return "^" * phrase.startswith("^") + pattern + plural + CLAUSE_END * phrase.endswith("$")
