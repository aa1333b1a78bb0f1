"""An answer that is a ROC curve, given in specs as a list of (x, y) points."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from ..charts import Point
from ..model.errors import NeedsReviewError, UnreadableError
from ..parsers.expression import (
    BracketGroup,
    Identifier,
    NumericValue,
    ParsedItem,
    parse_expressions,
)
from ..parsers.precision import is_acceptable
from ..spec import AnyOf, Field
from ..text.markup import Rule, apply_rules, normalize_text

type TypedPoints = tuple[tuple[Decimal, Decimal], ...]
COLLINEAR_TOLERANCE = 1e-3  # a smaller bend is a rounding error
MIN_NUMBERS = 4  # with this many, unparsed text may still be a curve
AXES = {"fpr": 0, "x": 0, "tpr": 1, "y": 1, "sensitivity": 1}
RATES = r"[\d.]++(?:[, ]++[\d.]++){2,}"
OPENS, CLOSES = r"(?:array|c)?[(\[]*", r" *[\])]*"
NOTATION: list[Rule] = [
    (r"(?i)false[ -]positive rate|1 ?- ?specificity", "fpr"),
    (r"(?i)true[ -]positive rate", "tpr"),
    (r"(?i)\b(auc|area)\b.*|\bnp\.|^[-|: ]+$", ""),
    (r"^ *\d+ +([\d.]+ +[\d.]+) *$", r"\1"),  # a data frame's index
    (r"^ *\d+[.)] +(?=\()", ""),  # a numbered list
    (rf"\A{OPENS}({RATES}){CLOSES}(?:[\])],? *|\n+){OPENS}({RATES}){CLOSES}\Z", r"fpr \1 tpr \2"),
    (r"\([\d, ]+;[\d, ]+\)", lambda point: point[0].replace(",", ".")),
    (r"⇒|(?<=\))\s*-?\s*(?=\()|(?<=\d)\.(?=[\s,\]])", " , "),
]


@dataclass(frozen=True, eq=False)
class Curve(Field[TypedPoints]):
    """Points may come in any order. The two ends, and points on a straight run, are optional."""

    @property
    def instructions(self) -> str:
        return "points, as (x, y), (x, y), ..."

    def read(self, text: str) -> TypedPoints:
        try:
            return parse_points(apply_rules(drop_threshold_column(normalize_text(text)), NOTATION))
        except UnreadableError as error:
            has_points = len(re.findall(r"[\d.]+", text)) >= MIN_NUMBERS
            raise (NeedsReviewError(str(error)) if has_points else error) from None

    def get_ignored_words(self, text: str) -> str:
        return re.sub(
            rf"(?i)\b({'|'.join(AXES)}|1 ?- ?specificity|auc|area)\b", " ", normalize_text(text)
        )

    def get_values(self, reading: TypedPoints) -> list[list[Point]]:
        return [find_vertices([(float(x), float(y)) for x, y in reading])]

    def matches(self, reading: TypedPoints, values: AnyOf) -> bool:
        typed_rates = {float(rate): rate for point in reading for rate in point}
        actual = [
            typed_rates.get(r, Decimal(r)) for point in self.get_values(reading)[0] for r in point
        ]
        curves = ([rate for point in find_vertices(curve) for rate in point] for curve in values)
        return any(
            len(expected) == len(actual) and all(map(is_acceptable, expected, actual, strict=True))
            for expected in curves
        )

    def show(self, reading: TypedPoints) -> str:
        return self.write(self.get_values(reading)[0])

    def write(self, value: Sequence[Point]) -> str:
        return ", ".join(f"({x:.4g}, {y:.4g})" for x, y in value)


def parse_points(text: str) -> TypedPoints:
    items = list(flatten_items(parse_expressions(text)))
    words = [item.text for item in items if isinstance(item, Identifier)]
    numbers = [item.number for item in items if isinstance(item, NumericValue)]
    header = takewhile(lambda item: not isinstance(item, NumericValue), items)
    first = next((AXES[i.text] for i in header if isinstance(i, Identifier) and i.text in AXES), 0)
    xs, ys = split_by_axis(items) or (numbers[first::2], numbers[1 - first :: 2])
    if not xs or len(xs) != len(ys) or {"not", "or"}.intersection(words):
        raise UnreadableError("Give the curve as points, as (x, y), (x, y), ...")
    if not all(0 <= rate <= 1 for rate in numbers):
        raise UnreadableError("Each point is two rates between 0 and 1.")
    return tuple(sorted(zip(xs, ys, strict=True)))


def drop_threshold_column(text: str) -> str:
    """Columns are counted from the right, since a data frame's index has no heading."""
    rows = [re.findall(r"[^\s|,]+", line) for line in text.split("\n")]
    for index, header in enumerate(rows):
        matches = [i for i, cell in enumerate(header) if re.match("(?i)thresh|cut", cell)]
        if matches and len(header) == 3:
            column = matches[0] - 3
            remainder = (row[:column] + row[column:][1:] for row in rows[index:] if len(row) >= 3)
            return "\n".join(map(" ".join, remainder))
    return text


def flatten_items(items: Sequence[ParsedItem]) -> Iterator[ParsedItem]:
    for item in items:
        if isinstance(item, BracketGroup):
            yield from flatten_items(item.items)
        elif isinstance(item, NumericValue | Identifier | str):
            yield item
        else:
            raise UnreadableError("The points must be numbers.")


def split_by_axis(items: Sequence[ParsedItem]) -> tuple[list[Decimal], list[Decimal]] | None:
    """Return the two lists of `fpr = [...], tpr = [...]`, if the curve has that form."""
    lists: tuple[list[Decimal], list[Decimal]] = [], []
    current: list[Decimal] = []
    for item in items:
        if isinstance(item, Identifier) and item.text in AXES:
            current = lists[AXES[item.text]]
        elif isinstance(item, NumericValue):
            current.append(item.number)
    return lists if all(lists) else None


def find_vertices(points: Sequence[Point]) -> list[Point]:
    """Return the sorted points, with both ends added and collinear points removed."""
    vertices: list[Point] = []
    for x, y in sorted({(0, 0), *points, (1, 1)}):
        if len(vertices) >= 2:
            (x0, y0), (x1, y1) = vertices[-2:]
            if abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < COLLINEAR_TOLERANCE:
                vertices.pop()
        vertices.append((x, y))
    return vertices
