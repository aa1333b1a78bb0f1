"""Distinguishes content that cannot be an answer from content that may hold a missing one.

A missing answer is `blank` only if every other part of the submission is of the first kind, or
was attributed to a question. The tests here therefore list what is harmless, and nothing else is.
"""

import re
from collections.abc import Iterable

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from ..text.question import find_stems, is_neutral_wording

MAX_TITLE_WORDS = 12
MAX_TITLE_LINES = 3  # such as a title, an author and a date, that are neither headings nor metadata
GREETING_STEMS = find_stems(
    "hello hi dear professor please thanks homework assignment chapter notebook script submission"
)

MARKDOWN_HEADING = re.compile(r" {0,3}(#{1,6} +\S|(\*\*|__)[^*_]{1,80}\2:?\s*$)")
# "Aufgabe 7", in any language, or an id such as roc.c.auc.
NUMBERED_HEADING = re.compile(
    r"[\W_]*+(?:[A-Z][^\W\d]*+[ .#]++){1,3}\d\d?(?:\.\d\d?){0,2}[a-z]?[\W_]*+$|"
    r"[\W_]*+[a-z]++(?:\.\w++)++[*_]*:"
)
METADATA = re.compile(
    r"(?i)[\W_]*+(\w+ )?(name|authors?|student|id|number|e-?mail|date|due|course|class|section|"
    r"group|title|instructor)[*_]*:"
)
SIGN_OF_VALUE = re.compile(
    r"(?<![\w.])0?\.\d|\d ?%|[=≈$]|!\[|^\W*\(?[a-z]\) |^\W*[\d./]+( \w+)?\W*$"
)
SETUP_CODE = re.compile(
    r"\s*(import |from |[%!]|\W*$|(library|require|suppress\w+|install\.packages|options|setwd|rm|"
    r"attach|data|(np\.random\.|random\.|set\.)seed)\(|(knitr|pacman)::|warnings\.|sns\.set|"
    r"plt\.(style|rc)|pd\.(set_option|options)|[\w.]+ *(=|<-) *[\w.:]*(read[._]\w+|load_data)\()"
)


def create_unattributed_error(
    location: str, cause: ReviewCause = ReviewCause.NOT_FOUND
) -> NeedsReviewError:
    message = f"This was not found, but {location} is not tied to a question, and may hold it."
    return NeedsReviewError(message, cause)


def is_heading(line: str) -> bool:
    return bool(MARKDOWN_HEADING.match(line) or NUMBERED_HEADING.match(line))


def find_content(lines: Iterable[str]) -> int | None:
    """Return the index of the first line that is more than a title, a name or a greeting."""
    title_count = 0
    for index, line in enumerate(lines):
        if not re.search(r"\w", line) or METADATA.match(line):
            continue
        title_count += not is_heading(line)
        is_long = len(line.split()) > MAX_TITLE_WORDS
        is_sentence = not is_heading(line) and line.rstrip().endswith((".", "?", "!"))
        is_greeting = is_neutral_wording(line, GREETING_STEMS) and not re.search(r"\d", line)
        is_text = is_long or is_sentence or title_count > MAX_TITLE_LINES
        if (is_text and not is_greeting) or SIGN_OF_VALUE.search(line):
            return index
    return None
