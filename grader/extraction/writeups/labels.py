"""Parse the exercise number or part letter that starts a line or is in a file name."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

MAX_TITLE_LENGTH = 80
EXERCISE_WORD = (
    r"exc?erc[iíe][sc]\w{1,2}|q[uestio]{5,7}ns?|problem[ae]?|task|ex|q|aufgabe|übung|ejercicio|"
    r"esercizio|pregunta|questão|opp?gave|zadanie|soal|задача|упражнение|习题|练习|問題|문제"
)
PREFIX_WORD = r"applied|conceptual|exercises(?= q)|isl[rp]?2?|(?:answer|solution)s?(?: to| for)?"
GAP = r"[\s:,.*_–—-]*+"
LETTER = (
    r"(?:(?:part|item|question|exercise)[ _]\(?(?P<named>[a-z])\b\)?|\((?P<bracketed>[a-z])\.?\)|"
    r"(?P<stopped>[a-z])(?:\.?\)|\.(?!\w)|"
    r"(?<=(?-i:[a-z]))(?::|(?=[\s#=_-]*+$| +(?-i:[A-Z][a-z])))))"  # unlike "A:" and "A student"
)
LABEL = re.compile(
    rf"(?i)(?:(?:{PREFIX_WORD}){GAP}|(?:chapter|chap|ch){GAP}(?P<chapter>\d\d?)\b{GAP})*+"
    rf"(?:(?P<word>{EXERCISE_WORD}){GAP}(?:no\.? ?|[#(])?(?=\d))?"
    r"(?:(?P<number>[1-9]\d?(?:(?:\.|_++)\d\d?){0,2}|0[1-9])(?![\d%]|[.,]\d)"
    r"(?:[._-]?(?P<joined>[a-z])(?![\w'(]|[-−]\d| ?[=*/+^])|(?P<stop>[.):]++(?!\d))?))?"
    rf"(?(joined)|(?:{GAP}{LETTER})?)(?:[ :)_*]|\.(?!\d))*+"
)
# The textbook's number after a title or the homework's number: "Problem 2 (4.6)", "Cars (Q14)".
CITATION = re.compile(
    rf"(?i)\b(?:{EXERCISE_WORD}|isl[rp]?2?){GAP}(?=\d\d?\.\d)|\bexercise (?=\d)|"
    rf"\((?:(?=[1-9]\.[\d.]+[a-z]?\)$)|(?:{EXERCISE_WORD}){GAP}(?=\d))"
)
FILE_LABEL = re.compile(
    rf"(?i)(?:.*?(?<![a-z])(?:{EXERCISE_WORD}|applied|conceptual|no)[ _.-]*|"
    rf"\D*ch\D{{0,6}}\d\d?[ _.-]|)"
    r"(?:\d\d?[_.-](?=\d))*(\d\d?)(?!\d)(?:[_.-]?([a-z])(?![a-z]))?"
)
DECORATION = re.compile(r"(?:[\s#>*_`=~•%'-]|<(?!t[dh])[^<>\n]{1,80}>)*+")
TIMES = r"(?<=[\w)%])\\?\*\*?(?=[\w(]|\.\d)| \*\*? "
EMPHASIS = re.compile(rf"(?P<times>{TIMES})|\\(?=[.()])|[*`]|__++(?!\d)|</\w+>")


class LabelStyle(IntEnum):
    """In increasing order of reliability."""

    BARE = auto()  # "6", which may be an answer
    SECTION = auto()  # "4.6 Title", which is also how the textbook numbers its sections
    LISTED = auto()  # "6." or "## 6 Title"
    NAMED = auto()  # "Question 6", "6a", "(a)" or "## 4.6"


class Label(NamedTuple):
    chapter: str = ""
    number: int = 0
    letter: str = ""
    style: LabelStyle = LabelStyle.NAMED
    text: str = ""  # up to the end of the label
    rest: str = ""  # of the line

    def repeats_number(self, other: Label) -> bool:
        """Return whether this only repeats an exercise's number, as 13b does after 13a."""
        is_same = self.number == other.number > 0 and other.chapter in ("", self.chapter)
        may_be_value = self.style is LabelStyle.BARE and bool(other.text)
        return is_same and other.style is LabelStyle.NAMED and not may_be_value


@lru_cache(maxsize=64)
def parse_label(line: str) -> Label | None:
    decoration = DECORATION.match(line)[0]  # type: ignore[index]
    text, is_heading = line.removeprefix(decoration), "#" in decoration or "**" in decoration
    if not (is_heading or LABEL.match(text.replace("\\", "", 1))[0]):  # type: ignore[index]
        return None
    text = EMPHASIS.sub(r"\g<times>", text)
    match = LABEL.match(text)
    assert match  # every group is optional
    is_title = len(text) <= MAX_TITLE_LENGTH and (match["word"] or "#" in decoration)
    if is_title and (citation := CITATION.search(text, match.end())):
        return parse_label(f"exercise {text[citation.end() :]}")
    *chapters, number = map(
        int, (match["number"] or "0").replace("_", " ").replace(".", " ").split()
    )
    chapter = str(chapters[0] if chapters else int(match["chapter"] or 0) or "")
    letter = "".join(filter(None, match.group("joined", "named", "bracketed", "stopped"))).lower()
    rest = text[match.end() :].rstrip(" #=_-")
    if chapter and rest.lower() == "exercises":  # the title of the textbook's section
        return Label(chapter, text=line)
    style = detect_style(match, rest, decoration) if number and not letter else LabelStyle.NAMED
    is_chapter_title = chapter and len(text) <= MAX_TITLE_LENGTH and not rest[:1].islower()
    if style and (number or letter or (is_chapter_title and not chapters)):
        return Label(chapter, number, letter, style, decoration + match[0], rest)
    return None


def detect_style(match: re.Match[str], rest: str, decoration: str) -> LabelStyle | None:
    """Return the style of a number that has no letter, or None if it is a value."""
    is_heading, dot_count = "#" in decoration, match["number"].count(".")
    starts_title = not rest or rest[0].isupper() or (is_heading and rest[0] in "(–-")
    if match["word"] or match["chapter"]:
        is_reference = rest[:1].islower() and not (decoration or match["stop"])
        return LabelStyle.SECTION if is_reference else LabelStyle.NAMED
    if dot_count + is_heading >= 2 and not rest:
        return LabelStyle.NAMED
    if dot_count:
        return LabelStyle.SECTION if match["stop"] or starts_title else None
    if match["stop"] or (is_heading and starts_title):
        return LabelStyle.LISTED
    return None if rest or decoration.strip() in ("-", "*", "•") else LabelStyle.BARE


def parse_file_label(stem: str) -> Label | None:
    """Parse the label in a file stem such as Chapter4_Problem10, applied13f, 04_06_notes or 10."""
    match = FILE_LABEL.match(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem))
    if not match:
        return None
    is_prefix = match.start(1) == 0 and match.end() < len(stem)  # as in 04-classification
    style = LabelStyle.LISTED if is_prefix else LabelStyle.NAMED
    return Label("", int(match[1]), (match[2] or "").lower(), style)
