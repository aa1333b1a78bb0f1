"""Split prose into sentences."""

import re
from collections.abc import Iterator

from .spans import WRAP_WIDTH, TextSpan

MAX_SENTENCE = 3000
END = re.compile(
    r"(?<!i\.e|e\.g| vs|rox| eq)(?:[?!]|\.(?![*_)\"”]* +[a-z]))[*_)\"”]*\s+|\n|\\\] (?=[A-Z])"
)
CARRIES_ON = re.compile(r"\s*(?:&?\s*(?:[=≈]|\\approx)|[{}])")
WRAPS = re.compile(r"(?:[-+*/=≈({]|\b(?:is|of|the|an?|and|or|to|be|so|[Ff]or|that))\Z")
SENTENCE_OPENER = re.compile(r" *(?:This|The|We|I|It|So|Therefore|Thus)\b")


def split_paragraph_sentences(paragraph: TextSpan) -> Iterator[TextSpan]:
    text, start, line = f"{paragraph.text}\n", 0, paragraph.line
    for end in END.finditer(text):
        sentence = text[start : end.end()]
        is_open = end[0] == "\n" and len(sentence) < MAX_SENTENCE and end.end() < len(text)
        if is_open and (
            sentence.count("{") > sentence.count("}") or is_soft_line_break(text, end.start())
        ):
            continue
        if re.search(r"\w", sentence):
            yield paragraph._replace(text=" ".join(sentence.split())[:MAX_SENTENCE], line=line)
        start, line = end.end(), line + sentence.count("\n")


def is_soft_line_break(text: str, at: int) -> bool:
    """Return whether the line break at index `at` only wraps prose or a multi-line formula."""
    line, following = text[text.rfind("\n", 0, at) + 1 : at], text[at + 1 : at + 40]
    if CARRIES_ON.match(following) or WRAPS.search(line.rstrip()[-9:]):
        return True
    if (
        SENTENCE_OPENER.match(following) or line.split()[:2] == following.split()[:2]
    ):  # as in a list
        return False
    is_full = WRAP_WIDTH // 2 <= len(line) <= WRAP_WIDTH and len(re.findall("[a-z]{2} ", line)) > 3
    goes_on = re.match(r" *[a-z]{2,}[ .,](?! ?=)", following) and re.search("[a-z]{2}", line)
    starts_maths = re.match(r" *(\$\$|\\begin|\\\[|\S+ ?=)", following)
    return bool(goes_on or (is_full and re.search(r"[\w,`)$%] ?$", line[-3:]) and not starts_maths))
