"""Locates the data sets' files, without importing a numerical library."""

import os
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

BUNDLED_DIRECTORY = Path(__file__).parent / "data"


def files() -> Iterable[Path]:
    """Return the bundled files, and Caravan.csv if the user has supplied it."""
    candidates = (directory / "Caravan.csv" for directory in iter_search_directories())
    supplied = [path for path in candidates if path.is_file()]
    return [*sorted(BUNDLED_DIRECTORY.glob("*.csv")), *supplied[:1]]


def iter_search_directories() -> Iterator[Path]:
    if directory := os.environ.get("ISLR_DATA"):
        yield Path(directory)
    if (islp := find_spec("ISLP")) and islp.origin:  # importing it would take a second
        yield Path(islp.origin).parent / "data"
