"""Rewrite the many notations for numbers and operators to the few that the grammar accepts."""

import re
from contextlib import suppress

from ..model.errors import UnreadableError
from ..text.markup import Rule, apply_rules
from .expression import NumericValue, parse_expressions
from .precision import is_rounded

SMALL = "zero one two three four five six seven eight nine ten"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: str(n) for n, word in enumerate(SMALL.split())},
    **{word: str(10 * n) for n, word in enumerate(TENS.split(), 2)},
}
PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10, "hundredth": 100}


def convert_comma_number(match: re.Match[str]) -> str:
    whole, rest = match[1], match[2]
    before, after = match.string[: match.start()], match.string[match.end() :]
    if len(rest) != 3 or whole.startswith("0") or after.lstrip().startswith("%"):
        return f"{whole}.{rest}"
    if re.search(r"(/|\}\s*\{|\bof|\bin)\s*$", before[-10:]):  # a count, as in 611/1,089
        return whole + rest
    return match[0]  # ambiguous


def convert_range(match: re.Match[str]) -> str:
    """Keep a range from being read as a subtraction. A range of years is named by its first."""
    return match[1] or f"{match[2]} to {match[3]}"


def join_restatement(match: re.Match[str]) -> str:
    """Rewrite "0.378 / 37.8%", where the slash separates two forms of one value."""
    first, second = match["first"], match["second"]
    if first == second:
        return match[0]
    with suppress(UnreadableError):
        (one, *_), (other, *_) = parse_expressions(first), parse_expressions(second)
        if isinstance(one, NumericValue) and isinstance(other, NumericValue):
            pairs = [(one.number, other.number), (other.number, one.number)]
            if any(is_rounded(float(exact), rounded) for exact, rounded in pairs):
                return f"{match['lead']}{first} ({second})"
    return match[0]


def convert_number_word(match: re.Match[str]) -> str:
    return NUMBER_WORDS[match[0].lower()]


NUMBER_WORD = rf"(?i)\b(?:{'|'.join(NUMBER_WORDS)})\b"
NUMBER_WORD_RULES: list[Rule] = [
    (rf"(?i)\b(?:an?|one)[ -]({'|'.join(PARTS)})\b", lambda match: f"1/{PARTS[match[1].lower()]}"),
    (
        rf"(?i)\b({'|'.join(TENS.split())})[ -](?={NUMBER_WORD[4:]})",
        lambda m: NUMBER_WORDS[m[1].lower()] + "+",
    ),
    # Beside digits, "one" and "two" are seldom values.
    (rf"(?i)(?!(?:one|two)\b(?! (?:per ?cent|in|out)\b)){NUMBER_WORD[4:]}", convert_number_word),
]
NOISE_RULES: list[Rule] = [
    (r"(?i)\b(np|numpy|math|scipy|special|stats)\.(?=\w)|(?<!\w)'|'(?!\w)", " "),
    (r"(?i)\b(i\.e|e\.g|approx|vs)\.", r"\1"),
    (r"(?<=[*+]) *(\.{3}|⋯) *(?=[*+])", " (and so on) "),
    (r"\.{2,}|\bc(?=\()", " "),
    (
        r"\b((?:19|20)\d\d) ?[-/:] ?(?:19|20)?\d\d\b(?!\.\d)|\b(\d+)-(\d+)(?= (?:hours|days))",
        convert_range,
    ),
    (r"(?i)\bw/(?= [a-z]{2})", "with"),
    (r"(?i)\b(to )?(\d|two|three|four) ?(d\.? ?p|s\.? ?f|sig\w*\.? \w+|decimal( place)?s?)\b", ""),
    (r"(?i)\b(eq\.?|equation|page|pp?\.|figure|section|exercise|slide) (\d[\d.]*|\([\d.]+\))", ""),
    (r"(?im)\bstep \d\b|^\d[.)] (?=[a-z])", ""),
    (r"(?i)\(\s*(in )?%\s*\)", " "),
    (r"(?<=\d)\.(?=[\])])", ""),
]
NUMBERS: list[Rule] = [
    (r"(?i)(?<=\d) of (an?|one|1) ?(per ?cent\b|%)", "%"),
    (r"(?i)(% ?)?\b(per ?cent|pct)\b|(?<=\d)(percent|pct)\b", "%"),
    (r"(?i)(^|[^\d\s)}\]%]) *%", r"\1 "),  # a percent sign with no number is only a word
    (r"(?<=\d)(?<!\.\d\d) ?h\b", " hours"),  # but 0.05h is a product
    (r"(?<![\d.,])(\d+),(\d+)(?![.,]?\d)", convert_comma_number),
]
OPERATOR_RULES: list[Rule] = [
    (r"(?i)(?<![\d./])(\d+)( (?!instead)[a-z]+)? (in|out of|of)( every| the)? (?=\d)", r"\1/"),
    (r"(?i)(\d/\d+) (?=(week|day)s\b)", r"\1 of the "),  # a count of items, not a unit
    (r"(?i)(?<![\d.])(\d+) [a-z]+ ([a-z]+) out of (\d+)", r"\1/\3 \2"),
    (r"(?<=[\d%)}]) +([xX]|times) +(?=[\d(.])|(?<=%) of (?=\d)", "*"),
    (r"(?<=[\d%)])x(?=\d[\d.%]|[03-9(.])", "*"),  # but 0.05x1 is a variable
    (r"(?<=[\d%)]) divided by (?=[\d(.])", "/"),
    (r"(?i)\b(the )?(square root of|sqrt) (?=[\d.])", "√"),
    (r"(?i)\b(the )?(\d+)th root of (\d*\.?\d+)", r"\3^(1/\2)"),
    (r"(?i)(^\W*|[=≈:] ?|\b(?:is|equals?(?: to)?) )(?:minus|negative) (?=\.?\d)", r"\1-"),
]
SIMPLE_VALUE = r"(?:\d{1,9}/\d{1,9}(?![\d.])|\d{0,9}\.?\d{1,20}(?: ?%)?)"
PUNCTUATION_RULES: list[Rule] = [
    (
        rf"(?P<lead>^|[=≈:] ?|[a-z] )(?P<first>{SIMPLE_VALUE})(?: ?/ ?| - |(?P<bracket>\())"
        rf"(?P<second>{SIMPLE_VALUE})(?(bracket)\))(?![\d%]|\.\d| ?[-*/^+=≈(])",
        join_restatement,
    ),
    (r"(?i)(?<=[a-z]{2})( - (?=[\d.≈])| (?=-[\d.]))", ": "),
    (r"(?i) -+ (?=[a-z]+ [a-z])", "; "),
    (r"(?<=[-+*/=≈:({]) *\n\s*|\n\s*(?=[=≈)}{/*])", " "),  # a continuation line
]


def normalize_notation(text: str, ratios: bool) -> str:
    """Rewrite `text` for the grammar. With `ratios`, 4:21 and "4 to 21" are divisions."""
    text = apply_rules(text, NUMBER_WORD_RULES)
    if not re.search(r"\d", text):
        text = re.sub(NUMBER_WORD, convert_number_word, text)
    text = apply_rules(text, NOISE_RULES + NUMBERS + OPERATOR_RULES + PUNCTUATION_RULES)
    return re.sub(r"(?<=\d)(:| : | to )(?=\.?\d)", "/", text) if ratios else text
