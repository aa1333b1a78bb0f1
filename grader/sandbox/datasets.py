"""Supplies the packs' data sets to code that reads them from an absent path, a URL or a package."""

import io
import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

lazy import pandas as pd

from .environment import DatasetVersion

# The other options of `read_csv` describe the student's copy of the file, and are ignored.
LAYOUT_OPTIONS = ("index_col", "usecols", "dtype", "nrows", "parse_dates")
DATA_FILENAME = re.compile(r"(?i)([a-z]+)(?: ?\(\d\))?\.(?:csv|data|txt)(?:\?.*)?$")

# The state of one worker, set by `supply_datasets`.
csv_by_name: dict[str, bytes | None] = {}  # names are in lower case; an absent data set is None
student_source = ""  # shows which columns the code expects


def select_datasets(
    datasets: Mapping[str, bytes], versions: Iterable[DatasetVersion], source: str, output: str
) -> dict[str, bytes]:
    """Return the `datasets` that `source` names, in the versions that it or `output` indicates."""
    selected = {name: csv for name, csv in datasets.items() if name.lower() in source.lower()}
    for name, replacement, pattern in versions:
        if name in selected and re.search(pattern, f"{source}\n{output}"):
            selected[name] = datasets.get(replacement, selected[name])
    return selected


def supply_datasets(datasets: Mapping[str, bytes], optional: Iterable[str], source: str) -> None:
    global student_source
    student_source = source
    csv_by_name.update(dict.fromkeys(map(str.lower, optional)))
    for name, content in datasets.items():
        csv_by_name[name.lower()] = content
        if not (file := Path(f"{name}.csv")).exists():  # for open() and numpy
            file.write_bytes(content)


def find_dataset_name(path: object) -> str | None:
    """Return the data set that `path` stands for, unless it is a different, readable file."""
    if not isinstance(path, str | Path) or not (match := DATA_FILENAME.search(str(path))):
        return None
    if (name := match[1].lower()) not in csv_by_name:
        return None
    try:
        return name if Path(path).read_bytes() == csv_by_name[name] else None
    except OSError, ValueError:
        return name


def load_frame(name: str, as_file: bool = False, **options: Any) -> Any:
    """Return a data set as a data frame. With `as_file`, it may gain a column of row names."""
    if (content := csv_by_name.get(name.lower())) is None:
        raise FileNotFoundError(f"the grader has no data set called {name!r}")
    header, *rows = content.decode().splitlines()
    if as_file and expects_row_names(header.split(","), options):  # as R's write.csv adds them
        header, rows = f'"",{header}', [f"{number},{row}" for number, row in enumerate(rows, 1)]
    return pd.read_csv(io.StringIO("\n".join([header, *rows])), **options)


def expects_row_names(columns: list[str], options: Mapping[str, Any]) -> bool:
    if type(options.get("index_col")) is int and options["index_col"] == 0:
        first = columns[0].strip('"')
        column_use = rf"""\[['"]{first}['"]|['"]{first}['"] ?[],]|\.{first}\b|['"]{first} ?[<>=]"""
        return bool(re.search(column_use, student_source))
    indices = options.get("usecols")
    is_out_of_range = indices is not None and not callable(indices) and len(columns) in indices
    return "Unnamed: 0" in student_source or is_out_of_range


def redirect_reader(read: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(read)
    def read_or_supply(filepath_or_buffer: Any, *arguments: Any, **options: Any) -> Any:
        if not (name := find_dataset_name(filepath_or_buffer)):
            return read(filepath_or_buffer, *arguments, **options)
        layout = {key: options[key] for key in LAYOUT_OPTIONS if key in options}
        return load_frame(name, as_file=True, **layout)

    return read_or_supply


def patch_pandas(pandas: Any) -> None:
    pandas.read_csv = redirect_reader(pandas.read_csv)
    pandas.read_table = redirect_reader(pandas.read_table)


def patch_rdatasets(sm: Any) -> None:
    def get_rdataset(dataname: str, package: str = "datasets", cache: bool = False) -> Any:
        return sm.datasets.utils.Dataset(data=load_frame(dataname), package=package, title=dataname)

    sm.datasets.get_rdataset = get_rdataset
