"""Convert printed output to lines that read as statements, such as "p = 2, side = 0.316"."""

import re
from collections.abc import Iterator

from ...text.analysis import Passage
from ...text.question import is_prose

MAX_LINES, MAX_OUTPUT_WIDTH = 200, 1000
SUPPORT = re.compile(r"^( *[a-z]+ +0\.\d+) +\d+$")  # scikit-learn's report ends a row with a count
NUMBER_START = re.compile(r"(?<![\w.])\d")
TUPLE = re.compile(r"\([\w.(), ]{0,200}\.\d[\w.(), ]{0,200}\)")
OUTER_COMMA = re.compile(r",(?![^()[\]]*[)\]])")
# Between a label and its value, or inside a sentence.
BROKEN = re.compile(
    r"(?m)(?<=[:=]) ?\n(?= *[\d.]+%? *$)|(?<=[a-z] [a-z]{2}|[a-z]{4}) ?\n(?=[a-z]+ [a-z]+ |[\d.]+%)"
)
ADJACENT_RESULTS = re.compile(
    r"(?i)(\.\d+%?) +(?=[a-z][a-z ]{2,20}[:=] ?\d)"
)  # "Error: 0.1 Accuracy: 0.9"
TABLE_DECORATION = re.compile(r"[\s|:+=-]*|\s*<\w+> .*|# .*")


def split_output_lines(output: Passage) -> Iterator[Passage]:
    if TUPLE.fullmatch(output.text):
        yield from unpack_tuple(output)
        return
    text = ADJACENT_RESULTS.sub(r"\1; ", BROKEN.sub(" ", output.text))
    lines = [
        line[:MAX_OUTPUT_WIDTH] for line in text.split("\n") if not TABLE_DECORATION.fullmatch(line)
    ][:MAX_LINES]
    code, header = output.code if len(lines) <= 2 else "", ""
    for line in lines:
        if is_header_row(line):
            header = line
            if not is_prose(line):
                continue
        elif report := SUPPORT.match(line):
            line = report[1]
        elif row := label_row_cells(line, header):
            line = row
        elif not is_prose(line) and len(NUMBER_START.findall(line)) > 3:  # a printout of data
            continue
        yield output._replace(text=line, code=code)


def label_row_cells(row: str, header: str) -> str:
    """Pair cells with column names. A name may have a space, and a row may start with an index."""
    cells = split_row_cells(row) if ":" not in row else []
    for names in (split_row_cells(header), re.split(r"  +", header.strip(" \\"))):
        if len(names) > 1 and len(cells) - len(names) in (0, 1):
            pairs = zip(names, cells[-len(names) :], strict=True)
            return ", ".join(f"{name} = {cell}" for name, cell in pairs)
    return ""


def unpack_tuple(output: Passage) -> Iterator[Passage]:
    """Yield each value of a printed tuple, with the expression that produced it."""
    values = OUTER_COMMA.split(output.text[1:-1])
    expressions = OUTER_COMMA.split(output.code.rpartition("\n")[2])
    expressions = expressions if len(expressions) == len(values) else [""] * len(values)
    for value, code in zip(values, expressions, strict=True):
        yield output._replace(text=value.strip(), code=code)


def is_header_row(line: str) -> bool:
    return len(split_row_cells(line)) > 1 and not (
        NUMBER_START.search(line) or TABLE_DECORATION.fullmatch(line)
    )


def split_row_cells(line: str) -> list[str]:
    if "|" in line:
        return [cell.strip(" $*") for cell in line.strip(" |").split("|")]
    return line.rstrip(" \\").split() if re.search(r"^ |  |\t", line) else []
