"""Splits a typed sheet into `ID: answer` entries. An answer runs on to the next id."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from ..model.review_policy import ALWAYS, ReviewReason
from ..spec import Code, Drawing
from ..text.candidates import Decision
from ..text.markup import ANSI_COLOR
from .attribution import find_content, is_heading

AnswerContent = str | Decision[Any] | Code | Drawing | Exception
IsKnown = Callable[[str], bool]

COMMENT = "//"

# The introduction of a starter file.
CHECK = "To see how your answers are read, run: grader check THIS_FILE"
CODE_HELP = f"Put each answer in the dict `answers`. {CHECK}"
# These go in comments that decide nothing in `grade`, so editing them cannot change a mark.
WRITTEN_FOR = "This file is for: "
FROM_PACK = "Your instructor wrote: "

NUMBERED = r"[1-9]\d?(?:[.,_]\d{1,3})?(?:\.?[a-z]\b| ?\([a-z]\)| [a-z](?=[:)]))?"
NAMED = r"[a-z]{1,30}(?:\d{1,3}(?:[a-z]\b)?)?"
SETTINGS = ("edition", "variant")
SETTING_LINE = re.compile(
    r"(?i)[\W_]*+(edition(?=\W+\w[^\n]{0,30}$)|variant(?=\W+(?:seeds?|personal) ))[*_ ]*[:=](.*)"
)
ID_LINE = re.compile(
    r"(?P<heading>\s*+#+)?[\W_]*+(?:\d\d?[.)] +)?"
    r"(?P<lead>(?:(?:answer(?: to| for)?|exercise|question|problem|part|ex|q)\.? ?){0,2})"
    rf"(?P<id>(?:{NUMBERED}|{NAMED})(?:[._][^\W_]{{1,20}}){{0,7}})"
    r"(?P<suffix> \w{1,12}(?=[*_]*:))?[.)\]*_`]{0,4}"
    r"(?:\s*+(?P<colon>[:：])(?:[*_]+(?=\s|$))?|\s*+[=|;,]|\s++[-–—](?=\s)|(?=\s|$))"
    r"(?P<text>.*)",
    re.IGNORECASE,
)
PART_LINE = re.compile(r"(?i)[\s#*_]*+(?:part \(?([a-z])\b\)?|\(?([a-z])\))[:.*_]*(.*)")
EXERCISE_LINE = re.compile(r"(?i)[\s#*_]*+(?:exercise|question|problem|q) ?(\d\d?)[\s*_:.]*+")
EXERCISE_ID, PART_ID = re.compile(r"\d+\.\d+"), re.compile(r"\d+\.\d+[a-z]?")
NEXT_ID = re.compile(r"(?i)(?<=\S)[,;]? (?=([1-9]\.\d\d?[a-z]?(?:\.\w{1,20})?):\s)")
WORD = re.compile(r"[^\W\d_]{2,}")
PASTED = re.compile(r"\w\?|^```\{? ?(r|python)\b|^\W*[a-j]\. ")  # a question, code, a list
INVISIBLE_TEXT = re.compile(rf"(?s)<!--(?:(?!<!--).)*?-->|{ANSI_COLOR}")
DECORATION_LINE = re.compile(
    r"(?i)\s*+(?:```.*|[-=*_~]{3,}+|[#*_ ]*+(?:exercise|question|problem) [\w.()]{1,12}[*_:.]*)\s*"
)
# After "#", a comment or a heading looks like pasted output. These are the signs of output.
PRINTED = re.compile(r"\s*+#++>?\s*+(\[1\]|[{\\&]|=[^=])")
MAYBE_PRINTED = re.compile(r"(\d\s+\d+|[:=]\s*[\d.]+%?|^[#>\s]*[\d.]+%?|^[#>\s]*\d\s.*\s\d+)\s*$")


class AnswerSource(NamedTuple):
    """The location of an answer in a write-up, and the text from which it was extracted."""

    location: str
    quote: str
    text: str = ""  # the answer, as it would be typed on a sheet
    reason: ReviewReason | None = None
    stale: Decision[Any] | None = None  # what the stored output had instead
    is_read: bool = True  # or else only its position is known


class Entry(NamedTuple):
    id: str
    content: AnswerContent
    steps: frozenset[int] | None = None  # of the code that it may come from
    source: AnswerSource | None = None
    reason: ReviewReason | None = None

    @property
    def doubt(self) -> str:
        """The code of the finding for which it is pending whatever its value, or ""."""
        reasons = [self.source and self.source.reason, getattr(self.content, "reason", None)]
        return next((r.cause.code for r in reasons if r and r.cause.applies_to == ALWAYS), "")


class SheetSection(NamedTuple):
    id: str
    lines: list[str]
    heading: bool = False
    colon: bool = False


class Sheet(NamedTuple):
    entries: list[Entry]
    remainder: str = ""  # the text that is under no id, with the other lines left empty
    unread_under: str = ""  # an unknown heading inside an answer, or an id with only a comment


def read_sheet(text: str, is_known: IsKnown) -> Sheet:
    """A write-up may have lines that look like ids. All but its settings is then the remainder."""
    lines = list(iter_content_lines(text, is_known))
    sections: list[SheetSection] = []
    settings: list[Entry] = []
    commented: list[SheetSection] = []  # with a comment where the answer should start
    spans: list[list[int]] = [[]]  # the indices in `lines` of the preamble, and of each section
    for index, line in enumerate(lines):
        current = sections[-1] if sections else None
        if line == COMMENT:
            if current and current.lines == [""]:
                commented.append(current)
            continue
        if setting := SETTING_LINE.match(line):
            settings.append(Entry(setting[1], setting[2]))
            continue
        if section := parse_id_line(line, is_known) or (
            current and parse_continuation(line, current, is_known)
        ):
            sections.append(section)
            spans.append([])
        elif current and not DECORATION_LINE.fullmatch(line):
            current.lines.append(line)
        spans[-1].append(index)
    excess_words = islice(
        WORD.finditer("\n".join(lines)), sum(map(get_word_allowance, sections)), None
    )
    if any(excess_words) or has_only_headings(sections):
        return Sheet(settings, text)

    has_preamble = find_content(lines[index] for index in spans[0]) is not None
    headings = [find_heading([lines[index] for index in span[1:]]) for span in spans[1:]]
    has_other_ids = not all(section.id.isalpha() for section in sections)
    plain_ids = {section.id.lower() for section in sections if not section.heading}
    entries, loose = [], set(spans[0] if has_preamble else ())
    unread_under = next((s.id for s in commented if s.colon and not "".join(s.lines).strip()), "")
    for section, span, heading in zip(sections, spans[1:], headings, strict=True):
        answer = "\n".join(strip_comments(section.lines)).rstrip()
        # "## ROC" and "## 4.8 Exercises" may be a write-up's own headings.
        is_title = has_preamble or heading or (has_other_ids and not section.colon)
        if (section.id.isalpha() and is_title) or (
            heading and section.heading and not section.colon
        ):
            loose.update(span if answer else ())
        # "# 4.6a: ..." is a heading in Markdown, but beside a plain 4.6a it is a comment.
        elif not (section.heading and section.id.lower() in plain_ids):
            entries.append(Entry(section.id, answer))
            unread_under = unread_under or heading
    remainder = "\n".join(line if index in loose else "" for index, line in enumerate(lines))
    return Sheet(settings + entries, remainder.rstrip(), unread_under)


def find_heading(lines: Sequence[str]) -> str:
    """Return the first heading that has text under it, or ""."""
    for line, following in pairwise(filter(str.strip, lines)):
        is_title = is_heading(line) and not is_output(line, after_value=False)
        if is_title and not following.lstrip().startswith(("#", "```")):
            return line.strip()
    return ""


def has_only_headings(sections: Sequence[SheetSection]) -> bool:
    """Return whether the ids are only a write-up's headings, such as "## 4.6" above "(a)"."""
    has_heading = any(s.heading and EXERCISE_ID.fullmatch(s.id) for s in sections)
    return has_heading and all(PART_ID.fullmatch(s.id) and not s.colon for s in sections)


def get_word_allowance(section: SheetSection) -> int:
    """Return how many words a section may have, before the file is taken for a write-up."""
    if not section.colon:
        return 0 if any(map(PASTED.search, section.lines)) else 20
    return 300 if re.search(r"[a-zA-Z]", section.id) else 100


def iter_content_lines(text: str, is_known: IsKnown) -> Iterator[str]:
    """The lines, with comments emptied, cut wherever a second answer starts on one."""
    for line in INVISIBLE_TEXT.sub("", text).splitlines():
        if line.lstrip().startswith(COMMENT):
            yield COMMENT
        else:
            start = ID_LINE.match(line) if ":" in line else None
            cuts = NEXT_ID.finditer(line, start.start("text")) if start else ()
            edges = [0, *(n for cut in cuts if is_known(cut[1]) for n in cut.span()), len(line)]
            yield from (line[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def parse_id_line(line: str, is_known: IsKnown) -> SheetSection | None:
    if not (start := ID_LINE.match(line)):
        return None
    id, text, colon, heading = start.group("id", "text", "colon", "heading")
    if start["lead"] and not is_known(id) and is_known(start["lead"] + id):  # an id such as q1
        id = start["lead"] + id
    if start["suffix"]:  # "4.8 error: ..." may be an id, or an id and a label
        longer = f"{id}.{start['suffix'].strip()}"
        id, text = (longer, text) if is_known(longer) else (id, f"{start['suffix']}:{text}")
        colon = colon if id == longer else None
    if id.isalpha() and not colon and text.strip():  # "ROC curve ..." is a sentence
        return None
    if not is_known(id) and (heading or not is_attempted_id(id, bool(colon), text, is_known)):
        return None
    is_title = heading and not colon and not re.search(r"\d", text)
    edge = "|" if "|" in line[: start.start("text")] else ""  # of a table's row, and not of |A|
    lines = ["" if is_title else text.strip().removesuffix(edge)]
    return SheetSection(id, lines, bool(heading), bool(colon))


def is_attempted_id(id: str, colon: bool, text: str, is_known: IsKnown) -> bool:
    """As opposed to a number, a word or a ratio at the start of a line."""
    if part := re.match(r"(\d+\.\d+)\W?[a-z]", id):
        return colon or is_known(part[1])
    return colon and not re.fullmatch(rf"(?i){NAMED}|\d+", id) and not re.match(r"\d", text)


def parse_continuation(line: str, current: SheetSection, is_known: IsKnown) -> SheetSection | None:
    """A "(b)" goes on from a heading or an answered earlier part, and "Question 7" from 4.6."""
    if not (before := re.match(r"(\d+)\.(\d+)\W*([a-z](?![a-z]))?", current.id.lower())):
        return None
    chapter, number, part = before.groups()
    if (title := EXERCISE_LINE.fullmatch(line)) and int(title[1]) > int(number):
        id = f"{chapter}.{title[1]}"
        return SheetSection(id, [""], heading=True) if is_known(id) else None
    if not (start := PART_LINE.match(line)):
        return None
    letter = (start[1] or start[2]).lower()
    goes_on = not part or (letter > part and any(map(str.strip, current.lines)))
    id = f"{chapter}.{number}{letter}"
    return SheetSection(id, [start[3].strip()]) if goes_on and is_known(id) else None


def strip_comments(lines: Sequence[str]) -> Iterator[str]:
    """A run of "#" lines is kept if it starts the answer or is output. Any other is a comment."""
    at_start, has_value = True, False
    for commented, group in groupby(lines, key=lambda line: line.lstrip().startswith("#")):
        run = list(group)
        if not commented or at_start or any(is_output(line, has_value) for line in run):
            yield from run
        has_value |= not commented and any(map(states_value, run))
        at_start = at_start and run == [""]


def states_value(line: str) -> bool:
    return bool(re.search(r"\d", line)) and not re.search(r"\w\(", line)  # not a pasted command


def is_output(line: str, after_value: bool) -> bool:
    return bool(PRINTED.match(line) or (not after_value and MAYBE_PRINTED.search(line[-200:])))
