"""Split text and code into spans, and parse the exercise or part label that starts each."""

import re
from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from itertools import groupby
from typing import NamedTuple

from .labels import parse_label

MAX_LINE, MAX_STATEMENT = 5000, 500
WRAP_WIDTH = 125  # a longer line was not wrapped
OUTPUT_PREFIX = re.compile(r"^ *(?:##|#>) ?")
SIGN_OF_OUTPUT = re.compile(r"\d[ |&]+-?\.?\d|\[1\]|\w : \d")
VALUE_LINE = re.compile(r" *\[1\] ")
TABLE_ROW = re.compile(r" *(\|.*\| *$|[^.=%(]{0,30}?\d+(\.0?)?[ ,|&\t]+\d+[\d ,.|&\t\]\\)]*$)")
UNFENCED_CODE = re.compile(
    r" *(>>> |> [\w.]+(\(| ?<-| ?= ?[\w.]+[(\[])|[\w.$\[\]]+ ?<- |(library|print|table)\()"
)
REFERS = re.compile(r" (in|of|from|parts?|and|to|as|see|[Rr]epeat)$")
BLOCK_START = re.compile(r"[ >]*(#{1,6} |[-*+] |\d\d?[.)] )")
SEPARATOR_LINE = re.compile(r"[\s>]*([-=*_#~]\s*)*|\s*(<!--.*-->|%%.*)\s*")
MAX_QUOTED = 2000  # characters of one part
IMPORT = re.compile(r"\s*(import|from|library|require)\b|[\s(]*\w+( as \w|[,)]\s*$)")
CODE_COMMENT = re.compile(r"""\s*#(?:'|(?=[^#>]))? ?(.*)""")
TRAILING_COMMENT = re.compile(r"""((?:[^#"']|"[^"]*+"|'[^']*+')*+)#++ ?(.*\d.*)""")
DOCSTRING = re.compile(r'''r?("""|\'\'\')''')


class SpanKind(Enum):
    PROSE = auto()
    QUESTION = auto()  # prose that repeats what was asked
    CODE = auto()
    OUTPUT = auto()


class SpanOrigin(IntEnum):
    """Of two spans that agree, the one with the greater origin is cited."""

    STALE = auto()  # stored, but not reproduced by the rerun
    TYPED = auto()
    STORED = auto()
    RERUN = auto()


class TextSpan(NamedTuple):
    kind: SpanKind
    text: str
    file: str
    line: int
    cell: str = ""  # in a notebook, where lines are not counted
    origin: SpanOrigin = SpanOrigin.TYPED
    code: str = ""  # the statement that it is the output of, or a comment on
    steps: frozenset[int] | None = None

    @property
    def is_working_code(self) -> bool:
        return self.kind is SpanKind.CODE and not IMPORT.match(self.text)

    @property
    def position(self) -> str:
        return self.cell or f"line {self.line}"

    @property
    def location(self) -> str:
        return f"{self.position} of {self.file}"


def split_paragraphs(whole: TextSpan) -> Iterator[TextSpan]:
    """Split text into paragraphs, which may include pasted code and output with no fence."""
    numbered = enumerate((line[:MAX_LINE] for line in whole.text.split("\n")), whole.line)
    for is_gap, group in groupby(numbered, lambda pair: bool(SEPARATOR_LINE.fullmatch(pair[1]))):
        if not is_gap:
            numbers, lines = zip(*group, strict=True)
            yield from classify_lines(list(lines), whole._replace(line=numbers[0]))


def classify_lines(lines: list[str], whole: TextSpan) -> Iterator[TextSpan]:
    if all(map(OUTPUT_PREFIX.match, lines)) and any(map(is_output_line, lines)):
        yield convert_to_output(whole._replace(text="\n".join(lines), origin=SpanOrigin.STORED))
        return
    starts = [n for n, line in enumerate(lines) if not n or starts_new_span(lines[n - 1], line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text, line = "\n".join(lines[start:end]), whole.line + start
        yield whole._replace(kind=detect_span_kind(lines[start:end]), text=text, line=line)


def is_output_line(line: str) -> bool:
    return bool(SIGN_OF_OUTPUT.search(line)) and not parse_label(line)


def convert_to_output(span: TextSpan) -> TextSpan:
    lines = (OUTPUT_PREFIX.sub("", line[:MAX_LINE]) for line in span.text.rstrip().split("\n"))
    return span._replace(kind=SpanKind.OUTPUT, text="\n".join(lines))


def starts_new_span(before: str, line: str) -> bool:
    if label := parse_label(line):  # unless it is "as in part\n(a) above"
        is_wrapped = len(before) > 50 and re.search(r"[a-z,]$", before)
        return not (is_wrapped and (re.match(r"[a-z,.–-]|$", label.rest) or REFERS.search(before)))
    if any(map(UNFENCED_CODE.match, [before, line])) or VALUE_LINE.match(line):
        return True
    ends_table = TABLE_ROW.match(before) and len(line.split()) > 6 and not TABLE_ROW.match(line)
    ends_paragraph = len(before) > WRAP_WIDTH and before.endswith((".", "\\]"))
    return bool(ends_table or ends_paragraph or BLOCK_START.match(line) or before.startswith("# "))


def detect_span_kind(lines: list[str]) -> SpanKind:
    if UNFENCED_CODE.match(lines[0]):
        return SpanKind.CODE
    is_table = sum(bool(TABLE_ROW.match(line)) for line in lines) >= 2
    return SpanKind.OUTPUT if is_table or VALUE_LINE.match(lines[0]) else SpanKind.PROSE


def split_code_lines(whole: TextSpan) -> Iterator[TextSpan]:
    """Yield each line of code, and the paragraphs of its comments."""
    numbered = enumerate(tag_comment_lines(whole.text), whole.line)
    for is_remark, group in groupby(numbered, lambda pair: pair[1][0]):
        lines = [whole._replace(text=text, line=number) for number, (_, text) in group]
        if is_remark:
            remark = lines[0]._replace(text=strip_comment_markers([line.text for line in lines]))
            yield from (each for each in split_paragraphs(remark) if each.kind is not SpanKind.CODE)
            continue
        for line in filter(lambda line: line.text.strip(), lines):
            yield line
            if comment := TRAILING_COMMENT.match(line.text):
                yield line._replace(
                    kind=SpanKind.PROSE, text=comment[2], code=summarize_statement(line.text)
                )


def summarize_statement(statement: str) -> str:
    """Keep only the first sentence of the statement's comment, as the rest may be unrelated."""
    code, _, comment = statement.partition("#")
    return f"{code} {re.split(r'[.;] ', comment)[0]}"[:MAX_STATEMENT]


def strip_comment_markers(lines: list[str]) -> str:
    """Strip leading # characters, except where they mark a heading or pasted output."""
    is_output = any(map(is_output_line, lines))
    return "\n".join(
        line if is_output or parse_label(line) else line.lstrip("# ") for line in lines
    )


def tag_comment_lines(code: str) -> Iterator[tuple[bool, str]]:
    """Yield, for each line, whether it is a comment or in a bare string, and its text."""
    in_string = False
    for line in code.split("\n"):
        line = line[:MAX_LINE]
        quotes = len(DOCSTRING.findall(line))
        if in_string or (DOCSTRING.match(line) and line[3:].strip() != ")"):
            yield True, DOCSTRING.sub("", line)
            in_string ^= quotes == 1
        elif comment := CODE_COMMENT.match(line):
            yield True, line.strip() if OUTPUT_PREFIX.match(line) else comment[1]
        else:
            yield False, line
