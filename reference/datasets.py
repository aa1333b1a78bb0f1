"""The book's data sets. See data/NOTICE for their source and licence."""

import csv
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .classifier import Floats
from .locations import files

type Rows = NDArray[Any]


class MissingDataError(Exception):
    """A data set that may not be bundled has not been supplied."""


@cache
def load(name: str) -> Rows:
    """A read-only record array: `load("Weekly")["Lag2"]` is a column."""
    if not (path := next((path for path in files() if path.stem == name), None)):
        raise MissingDataError(name)
    with path.open(encoding="utf-8-sig", newline="") as file:
        texts = zip(*filter(None, csv.reader(file)), strict=True)
    # R writes its row names first, under an empty heading.
    columns = {heading: parse_column(cells) for heading, *cells in texts if heading}
    rows = np.empty(len(next(iter(columns.values()))), [(c, v.dtype) for c, v in columns.items()])
    for heading, values in columns.items():
        rows[heading] = values
    rows.flags.writeable = False
    return rows


def parse_column(cells: Sequence[str]) -> NDArray[Any]:
    with suppress(ValueError):
        return np.array(cells, dtype=float)
    return np.array(cells)


def stack_columns(rows: Rows, names: Iterable[str]) -> Floats:
    return np.column_stack([rows[name] for name in names])


def get_numeric_columns(rows: Rows) -> dict[str, Floats]:
    return {name: rows[name] for name in rows.dtype.names or () if rows[name].dtype.kind == "f"}
