"""Parse a declared split into training and test rows. Text that is not fully parsed is rejected."""

import operator
import re
from typing import NamedTuple

import numpy as np

from grader.audit import Dataset
from grader.model.errors import NeedsReviewError, UnreadableError
from grader.parsers.expression import NumericValue, parse_expressions

from ...reference.classifier import Integers
from ...reference.sampling import sample_like_r, split_like_sklearn

MIN_ROW_COUNT = 10
COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, "≤": operator.le, "==": operator.eq, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "≥": operator.ge, "!=": operator.ne},
}
ROW_COUNT_PATTERN = r"(nrow|length|len)\([\w$.]+\)|dim\(\w+\)\[1\]|\bn\b"
IGNORED_R_SYNTAX = r"\b1:|seq_len|size *= *|, *replace *= *f\w*|floor|as\.integer"
SET_NAME = r"\b(train|test)(?:ing)?(?: set| rows)? *(?:<-|=(?!=)|:)"
TRAILING_SET_NAME = (
    r"(?:^|[,;]| and) *([^,;:]+?) (?:for|as|to) (?:the )?(train|test)(?:ing)?(?: set)?\b"
)
SPLIT_FORMS = (
    "`set.seed(1); sample(n, size)`, `train_test_split(test_size=.., random_state=..)`, a "
    "condition such as `year < 76`, or a list of the training rows"
)


class Split(NamedTuple):
    train: Integers
    test: Integers


def parse_split(text: str, data: Dataset) -> Split:
    text = text.strip().strip("`").lower()
    is_sklearn = re.search(r"train_test_split|random_state|test_size|train_size", text)
    try:
        if is_sklearn:
            split = parse_sklearn_split(text, data)
        else:
            sets = parse_r_sample(text, data) if "seed" in text else parse_description(text, data)
            other_rows = np.setdiff1d(np.arange(data.row_count), next(iter(sets.values())))
            split = Split(sets.get("train", other_rows), sets.get("test", other_rows))
    except ValueError, ArithmeticError, UnreadableError:
        raise NeedsReviewError(f"This split cannot be made again. Give {SPLIT_FORMS}.") from None
    if min(map(len, split)) < MIN_ROW_COUNT or np.intersect1d(*split).size:
        raise UnreadableError(
            f"The two sets must not overlap, and each needs {MIN_ROW_COUNT} rows or more."
        )
    return split


def parse_sklearn_split(text: str, data: Dataset) -> Split:
    argument = r"\b(test_size|train_size|random_state|shuffle|stratify) *= *([\w./]+ ?%?)"
    arguments = {name: value.strip() for name, value in re.findall(argument, text)}
    is_shuffled = arguments.get("shuffle") != "false"
    if re.search(r"(?<![\w.])\.?\d", re.sub(argument, "", text)):  # a positional size
        raise ValueError
    train, test = (
        parse_number(arguments[k]) if k in arguments else None for k in ("train_size", "test_size")
    )
    seed = int(arguments.get("random_state", "")) if is_shuffled else None
    stratify = arguments.get("stratify", "none") != "none"
    return Split(*split_like_sklearn(data.labels, train, test, seed, stratify))


def parse_r_sample(text: str, data: Dataset) -> dict[str, Integers]:
    """Return the sampled rows, under "train" or "test". A seed alone samples half of the rows."""
    row_count = data.row_count
    text = re.sub(IGNORED_R_SYNTAX, "", re.sub(ROW_COUNT_PATTERN, str(row_count), text))
    seed = re.search(r"seed\W{1,3}(\d{1,10})", text)
    size = r"(?:[\d\s.*/]|(?:round)?\([\d\s.*/]+\))+"
    call = re.search(
        rf"(?:([\w.]+) *(?:<-|=) *)?(?:sort\()?sample(?:\.int)?\(\(?{row_count}\)?,({size})\)", text
    )
    if not seed or (not call and re.search(r"sample|\d|test", text.replace(seed[0], ""))):
        raise ValueError
    name = re.escape(call[1] or "?") if call else "?"
    sample_size = int(parse_number(call[2])) if call else row_count // 2
    sample = sample_like_r(int(seed[1]), row_count, min(row_count, sample_size))
    is_test = re.match("test", name) or re.search(
        rf"\btest[\w.]* *(<-|=) *\w+\[{name}\b|^test", text
    )
    return {"test" if is_test else "train": np.unique(sample)}


def parse_description(text: str, data: Dataset) -> dict[str, Integers]:
    """Parse `year < 76` or `train: 1-300, test: 301-392`. Unnamed rows are the training rows."""
    unnamed, *named = re.split(SET_NAME, re.sub(TRAILING_SET_NAME, r" \2: \1", text))
    parts = dict(zip(named[::2], named[1::2], strict=True)) or {"train": unnamed}
    if named and (re.search(r"\w", unnamed) or len(parts) < len(named) // 2):
        raise ValueError
    return {name: parse_rows(part.strip(" ,;.\n"), data) for name, part in parts.items()}


def parse_rows(text: str, data: Dataset) -> Integers:
    is_condition = re.search("[<>=≤≥]|even|odd", text)
    return parse_condition(text, data) if is_condition else parse_row_list(text, data)


def parse_condition(text: str, data: Dataset) -> Integers:
    columns = {name.lower(): values for name, values in data.columns.items()}
    columns["row"] = np.arange(1.0, data.row_count + 1)
    text = re.sub(r"\w+[$.](?=[a-z])|\w*\[['\"]|['\"]\]|[()]", "", text)
    if parity := re.fullmatch(r"(even|odd)[- ](?:numbered |model )?([a-z]+?)s?", text):
        text = f"{parity[2]} % 2 == {int(parity[1] == 'odd')}"
    condition = re.fullmatch(r"(\w+) *(?:%%? *([1-9]\d*))? *([<>=!]=|[<>=≤≥]) *(-?[\d.]+)", text)
    if not condition or condition[1] not in columns:
        raise ValueError
    name, modulus, comparison, threshold = condition.groups()
    values = columns[name] % int(modulus) if modulus else columns[name]
    return np.flatnonzero(COMPARISONS[comparison](values, float(threshold)))


def parse_row_list(text: str, data: Dataset) -> Integers:
    """Parse rows and ranges, which count from 1 unless row 0 is listed."""
    text = re.sub(r"(?m)^[# ]*\[\d+\] |\b(the|rows?|c|array)\b", " ", text.replace("first ", "1-"))
    spans = [(int(a), int(b or a)) for a, b in re.findall(r"(\d+)(?: *(?:[-–:]|to) *(\d+))?", text)]
    if not spans or re.search(r"[a-z%/]|\d\.\d", text.replace("to", "")):
        raise ValueError
    start = 0 if min(spans)[0] == 0 else 1
    if max(end for _, end in spans) - start >= data.row_count:
        raise ValueError
    return np.unique([row - start for first, last in spans for row in range(first, last + 1)])


def parse_number(text: str) -> float:
    match parse_expressions(text):
        case [NumericValue() as value]:
            return float(value.number)
    raise ValueError
