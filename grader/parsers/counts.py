"""Parse a two-class confusion table, from named cells or from a printed layout."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause
from ..text.markup import Rule, apply_rules, normalize_text

ConfusionCounts = tuple[int, int, int, int]  # tn, fp, fn, tp

CELL_NAMES = [
    r"a|tn|true[ _]neg\w*",
    r"c|fp|false[ _]pos\w*",
    r"b|fn|false[ _]neg\w*",
    r"d|tp|true[ _]pos\w*",
]
CELL = rf"\b(?:{'|'.join(CELL_NAMES)})\b"
COUNT = r"(?<![\w.])\d{1,9}(?!\.?\d| ?%)"
PREDICTED = re.compile(r"pred|fit|hat\b|forecast|estimat|ŷ")
TRUTH = re.compile(r"tru(e|th)|act(ual)?\b|actual|reference|observ|\bobs\b|\breal")
ROLE = rf"\b(?:{PREDICTED.pattern}|{TRUTH.pattern})\w*"
AXIS_IS = re.compile(
    rf"\b(?P<axis>row|col)(?:umn)?s?\W{{1,3}}(?:[a-z]+ ){{0,3}}?(?P<role>{ROLE})|"
    rf"(?P<role_first>{ROLE}) (?:[a-z]+ ){{0,2}}?(?:in|on|as|by|along|down|across) (?:the )?"
    r"(?P<axis_last>row|col)(?:umn)?s?\b"
)
# Outside these phrases, some of their words could negate the table.
TABLE_IDIOMS = r"(not|never) predict\w*|no(?=\W+(\d|yes))|no \w* ?predictions|error(?= rate|\W+\d)"
TABLE_WORDS = re.compile(rf"\b({TABLE_IDIOMS}|{CELL}|(nega|posi)tive)s?\b")
TABLE_CODE_RULES: list[Rule] = [
    (r"(?s)(?<=\n) *accuracy : .*", ""),  # all that caret prints below its table
    (r"(?s)\n *precision recall f1-score.*", ""),  # scikit-learn's classification report
    (r"^.*(a tibble|<\w+>).*$|^(name: .*)?dtype: \w+", ""),
    (r"^.*\b(table|confusion_\w+|confusionmatrix|crosstab|print)\(.*\) *$(?=\n)", ""),
]
NON_COUNT_RULES: list[Rule] = [
    (r"^[^\[\n=:]*: ?(?=\[ ?\[)", ""),  # a caption
    (r"[,;(]? ?\b(accuracy|error)[a-z ]{0,20}[:=≈]? ?[\d.(].*", ""),
    (r"(?<!\w)\(?[kn] ?= ?\d+\)?[,:]?", ""),
    (r", ?(nrow|ncol)? ?=? ?2 ?(,[^()]{0,40})?\)\Z", ")"),
    (r"(?<![\w.])(\d+)\.0*(?![\w.])", r"\1"),
    (r"(?<=[a-z]) ?\([01]\)", ""),
    # A comma marks thousands only where something else separates the counts.
    (r"(?<![\d,])(\d{1,3}),(?=\d{3},? .*\d)", r"\1"),
    (r"((?:\d[ |]+|[=:] ?)\d{1,3}),(?=\d{3}\b(?!,\d))", r"\1"),
    (r"(?<= )-1(?= 1( all)?$)|^ ?-1(?= \d)", "0"),  # classes that are coded -1 and 1
]


class Counts(NamedTuple):
    """Parsed cells. Unless `oriented`, the truth axis is unknown, so fp and fn may be swapped."""

    cells: ConfusionCounts
    oriented: bool


def parse_counts(text: str, classes: tuple[str, str]) -> Counts:
    """Parse a confusion table. `classes` names the negative and the positive class."""
    text = apply_rules(whole := strip_table_code(text), NON_COUNT_RULES)
    if len(re.findall(COUNT, text)) < 2 and len(re.findall(r"\d\.\d|\d%", text)) < 4:
        raise UnreadableError(NO_TABLE_MESSAGE)
    negative, positive = (re.escape(name.lower()) for name in classes)
    if cells := parse_named_cells(text):
        reversed_classes = re.search(
            rf"positive'?( class| label)?( is| means|\W)+{negative}\b(?!\W*\d)|"
            rf"\b{negative}'? ?(=|is|as) ?(the )?'?positive",
            text,
        )
        return Counts(cells[::-1] if reversed_classes and classes[0] != "0" else cells, True)
    table = "\n".join(line for line in text.split("\n") if not is_remark_line(line))
    reject_hedged_table(table)
    layout = parse_layout(replace_class_names(table, negative, positive))
    return orient_counts(layout, whole)


@lru_cache(maxsize=1)  # called for a table, and then for its remarks
def strip_table_code(text: str) -> str:
    return apply_rules(re.sub(r"[ \t]+", " ", normalize_text(text).lower()), TABLE_CODE_RULES)


def get_table_remarks(text: str, classes: tuple[str, str]) -> str:
    """Return `text` without the table's labels. Its axes may be named after any variables."""
    names = "|".join(re.escape(name.lower()) for name in classes)
    header = rf"^ ?([^\s:]+ )?(({names}|[01]|no|yes|true|false|all|sum) ?){{1,3}}$"
    lone_word = r"^ ?[^\s:]+ ?$"
    text = re.sub(rf"(?m)({lone_word}\n)?{header}(\n{lone_word})?", "", strip_table_code(text))
    text = re.sub(rf"\b({names})\b|\b[a-z]+[._$]\w[\w.$]*", " ", AXIS_IS.sub(" ", text))
    return TABLE_WORDS.sub(" ", text)


def reject_hedged_table(text: str) -> None:
    if re.search(r"\b(not|or|isn't)\b", text):
        raise NeedsReviewError(
            "Give one table, with nothing that denies or hedges it.", ReviewCause.RIVAL_ANSWERS
        )


def parse_named_cells(text: str) -> ConfusionCounts | None:
    """Parse "A=3, B=1, ...", "9 true negatives, ..." or a line of names above a line of counts."""
    names, counts = re.findall(CELL, text), re.findall(COUNT, text)
    if not all(any(re.fullmatch(cell, name) for name in names) for cell in CELL_NAMES):
        return None
    reject_hedged_table(text)
    assigned = re.findall(rf"((?:{CELL}[^\w=:]{{0,3}}[=:] ?){{1,4}})({COUNT})(?! ?[+*])", text)
    pairs = [(name, count) for chain, count in assigned for name in re.findall(CELL, chain)]
    if len(pairs) < len(names) == len(counts) == 4 and not re.search(r"-\d|[<>]", text):
        pairs = list(zip(names, counts, strict=True))
    found = [{int(n) for name, n in pairs if re.fullmatch(cell, name)} for cell in CELL_NAMES]
    if any(len(values) != 1 for values in found):
        raise NeedsReviewError("Give each of the four cells exactly one count.")
    tn, fp, fn, tp = (values.pop() for values in found)
    return tn, fp, fn, tp


def is_remark_line(line: str) -> bool:
    """Return whether `line` is a title, a sentence or a rate, and so not a table row."""
    if re.search(r"(?<![\w.])\d++[ ,|/;]+\d++(?![.%])", line):
        return False
    words = set(re.findall(r"[a-z][\w.]*", line)) - {"down", "up", "total", "all", "y", "class"}
    is_prose = len(words) > 3 and "|" not in line
    return is_prose or bool(re.search(r"(?<![\w.])\d*\.\d|%|: *$|\brows?\b|confusion", line))


def replace_class_names(text: str, negative: str, positive: str) -> str:
    """Replace each class name by `NO` or `YES`. A bare 0 or 1 is kept, as it may be a count."""
    text = re.sub(r"(?<=[a-z])_(?=[a-z])", " ", text)
    # "True" is a class only beside "False" or in a row of its own; otherwise it names an axis.
    if not re.search(r"\bfalse\b|^\W*true \d+ \d+$|^col_0 true\b", text, re.MULTILINE):
        text = re.sub(r"\btrue(?![a-z])", "truth", text)
    for mark, name, synonyms in [(NO, negative, "no|false|neg"), (YES, positive, "yes|true|pos")]:
        own = "" if name.isdigit() else f"|{name}"
        text = re.sub(rf"(?<![\w.])(({synonyms})(ative|itive)?{own})(?!\w|\.\w)", mark, text)
    # "y=0" and "pred 1" name classes if the same word leads the other digit too.
    led = r"\b([a-z]+)(?: ?= ?|[ _])([01])\b"
    found = set(re.findall(led, text))

    def replace_digit_label(match: re.Match[str]) -> str:
        both = {(match[1], "0"), (match[1], "1")} <= found
        return f"{match[1]} {YES if match[2] == '1' else NO}" if both else match[0]

    return re.sub(led, replace_digit_label, text)


def get_axis_role(words: str) -> str | None:
    """Return "predicted" or "truth" if `words` names exactly one of the two."""
    named = [name for name, p in (("predicted", PREDICTED), ("truth", TRUTH)) if p.search(words)]
    return named[0] if len(named) == 1 else None


def orient_counts(layout: TableLayout, text: str) -> Counts:
    """Order the cells by the table's labels and by what `text` says of its rows and columns."""
    roles = {"row": get_axis_role(layout.row_words), "col": get_axis_role(layout.column_words)}
    for match in AXIS_IS.finditer(text):
        name, role = (
            match["axis"] or match["axis_last"],
            get_axis_role(match["role"] or match["role_first"]),
        )
        if roles[name] not in (None, role):
            raise NeedsReviewError(
                "The words and the labels disagree about which axis is the truth."
            )
        roles[name] = role
    rows, columns = roles.values()
    a, b, c, d = (layout.counts.get(cell, 0) for cell in [(0, 0), (0, 1), (1, 0), (1, 1)])
    truth_in_rows = rows == "truth" or columns == "predicted"
    return Counts((a, b, c, d) if truth_in_rows else (a, c, b, d), oriented=rows != columns)


NO, YES = "⊖", "⊕"  # placeholders for the names of the two classes
TOTAL = re.compile(r"\b(totals?|all|sums?)\b")
NO_TABLE_MESSAGE = (
    "Could not find a 2 by 2 table of counts. Paste one, or type TN=.., FP=.., FN=.., TP=.."
)


class TableLayout(NamedTuple):
    counts: dict[tuple[int, int], int]  # by the row's class and the column's
    row_words: str
    column_words: str


class TableLine(NamedTuple):
    classes: list[int]
    numbers: list[int]
    words: str


def parse_layout(text: str) -> TableLayout:
    if re.search(r"(?<![\w.])\d*\.\d|%|(?<![\w-])-\d|\d{10}", text):
        raise NeedsReviewError("A confusion table holds whole counts of cases.")
    rows = re.split(r"\]\s*,?\s*\[|\)\s*,\s*\(|[;\n]", text)
    lines = [line for line in map(parse_table_line, rows) if any(line)]
    return parse_long_table(lines) or parse_grid(lines)


def parse_table_line(line: str) -> TableLine:
    return TableLine(
        classes=[int(mark == YES) for mark in re.findall(f"[{NO}{YES}]", line)],
        numbers=[int(number) for number in re.findall(r"(?<![\w.])\d+", line)],
        words=" ".join(re.findall(r"[^\W\d][\w.]*", line)),
    )


def parse_long_table(lines: Sequence[TableLine]) -> TableLayout | None:
    """Parse a table with one row per pair of classes, as dplyr's count and value_counts print."""
    rows = [line for line in lines if line.numbers]
    if len(rows) == 4 and len(rows[0].numbers) >= 3:
        labels = [row.numbers[-3:-1] for row in rows]
        if all(pair and max(pair) <= 1 for pair in labels):  # the classes are 0 and 1
            rows = [
                TableLine(p, r.numbers[-1:], r.words) for p, r in zip(labels, rows, strict=True)
            ]
    if not rows or len(rows[0].classes) != 2 or any(len(row.numbers) > 2 for row in rows):
        return None
    counts: dict[tuple[int, int], int] = {}
    pair = rows[0].classes
    for row in rows:
        pair = [*pair[:1], *row.classes][-2:]  # pandas leaves out a repeated first label
        if len(row.classes) not in (1, 2) or (pair[0], pair[1]) in counts:
            raise NeedsReviewError(NO_TABLE_MESSAGE)
        counts[pair[0], pair[1]] = row.numbers[-1]
    names = (rows[0].words or lines[0].words).split()
    return TableLayout(counts, " ".join(names[:1]), " ".join(names[1:]))


def parse_grid(lines: Sequence[TableLine]) -> TableLayout:
    lines = convert_digit_labels(lines)
    start = next((n for n, line in enumerate(lines) if line.numbers), len(lines))
    rows = [line for line in lines[start:] if line.numbers]
    # An axis may be named like a class, as when the column is called "Up".
    labelled = [n for n in reversed(range(start)) if lines[n].classes]
    header = max(labelled, key=lambda n: len(lines[n].classes), default=None)
    columns = [0, 1] if header is None else lines[header].classes[-2:]
    if header is None and len(rows) in (1, 4):  # four counts in a row, or in a column
        flat = [number for row in rows for number in row.numbers]
        rows = [TableLine([], flat[:2], ""), TableLine([], flat[2:], "")]
    body = strip_totals(rows, len(columns))
    labels = [row.classes for row in body] if any(row.classes for row in body) else [[0], [1]]
    if (
        len(labels) != len(body)
        or sorted(labels) not in ([[0], [1]], [[0]], [[1]])
        or sorted(columns) not in ([0, 1], [0], [1])
    ):
        raise NeedsReviewError(NO_TABLE_MESSAGE)
    counts = {
        (label[0], column): count
        for label, row in zip(labels, body, strict=True)
        for column, count in zip(columns, row.numbers, strict=True)
    }
    return TableLayout(counts, *get_axis_names(lines[:start], header, body))


def convert_digit_labels(lines: Sequence[TableLine]) -> list[TableLine]:
    """Reinterpret 0 and 1 in the header and in row names as class labels, not counts."""
    lines = list(lines)
    first, *rest = [n for n, line in enumerate(lines) if line.numbers] or [0]
    has_header = any(len(line.classes) == 2 for line in lines[:first])
    digits = lines[first].numbers if rest and not has_header else []
    has_labels = any(len(lines[n].numbers) > len(digits) or lines[n].classes for n in rest)
    if has_labels and sorted(digits) in ([0, 1], [0], [1]):  # one class may never be predicted
        lines[first] = TableLine(digits, [], lines[first].words)
    width = max((len(line.classes) for line in lines[: first + 1] if not line.numbers), default=0)
    return [convert_row_label(line, min(width, 2)) for line in lines] if width else lines


def convert_row_label(line: TableLine, width: int) -> TableLine:
    starts_with_label = len(line.numbers) > width and line.numbers[0] <= 1
    if line.classes or TOTAL.search(line.words) or not starts_with_label:
        return line
    return TableLine(line.numbers[:1], line.numbers[1:], line.words)


def strip_totals(rows: Sequence[TableLine], width: int) -> list[TableLine]:
    body = list(rows)
    totals = body.pop().numbers if len(body) == 3 or (body and TOTAL.search(body[-1].words)) else []
    if not body or any(len(row.numbers) not in (width, width + 1) for row in body):
        raise NeedsReviewError(NO_TABLE_MESSAGE)
    counts = [row.numbers[:width] for row in body]
    sums = [sum(column) for column in zip(*counts, strict=True)]
    stated = [(totals, sums), *((row.numbers, row.numbers[:width]) for row in body)]
    if any(given not in ([], right, [*right, sum(right)]) for given, right in stated):
        raise NeedsReviewError("This is not a 2 by 2 table, or its totals do not add up.")
    return [row._replace(numbers=row.numbers[:width]) for row in body]


def get_axis_names(
    above: Sequence[TableLine], header: int | None, body: Sequence[TableLine]
) -> tuple[str, str]:
    """Return the words that name the rows, and those that name the columns."""
    beside = " ".join(row.words for row in body).strip()
    if header is None:
        return beside, ""
    corner = TOTAL.sub("", above[header].words).split()
    over = above[header - 1].words if header else ""
    under = " ".join(line.words for line in above[header + 1 :])
    if len(set(corner)) < len(corner):  # "predicted Down, predicted Up"
        return beside, " ".join(corner)
    if under or (beside and corner):  # pandas names the columns on the header line
        return f"{under} {beside}", " ".join(corner)
    if over and (corner or beside):  # R names the rows there, and the columns on the line above
        return f"{' '.join(corner)} {beside}", over
    if len(corner) == 2 and {"actual", "truth"}.intersection(corner):  # "predicted \ actual"
        return corner[0], corner[1]
    return beside, over if " " not in over else ""
