"""Reads a CSV, TSV or .xlsx file, and copies cells from a text one without reformatting them."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import ftfy
lazy import openpyxl

from ..model.errors import UsageError

type HeadingPredicate = Callable[[str], object]

SEPARATORS = ",;\t|"
HEADER_SEARCH_ROWS = 20


class SpreadsheetRow(NamedTuple):
    line_number: int
    cells: list[str]
    span: tuple[int, int] = (0, 0)  # in `Spreadsheet.text`

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Spreadsheet(NamedTuple):
    path: Path
    header: list[str]  # empty if no heading was recognized
    rows: list[SpreadsheetRow]
    text: str = ""  # empty for a workbook
    separator: str = ""
    encoding: str = ""
    header_row: SpreadsheetRow | None = None


class HeaderMatch(NamedTuple):
    heading_count: int
    row_index: int  # -1 if `heading_count` is 0


def read_spreadsheet(path: Path, is_heading: HeadingPredicate) -> Spreadsheet:
    """Choose the header row, and the separator or worksheet, that give the most headings."""
    try:
        content = path.read_bytes()
        if content.startswith(b"PK\3\4"):
            rows = read_workbook_rows(path, content, is_heading)
            return split_header(Spreadsheet(path, [], rows), is_heading)
        text, encoding = ftfy.guess_bytes(content)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "its text is damaged")
        raise UsageError(f"{path} could not be read: {reason}.") from None
    if "\0" in text:
        raise UsageError(f"{path} is not text. Save it as CSV in UTF-8, or as .xlsx.")
    if encoding == "utf-16":  # keep the byte order and its mark, for `copy_cells`
        encoding = "utf-16-be" if content.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
        text = "\ufeff" + text
    separator = max(
        SEPARATORS, key=lambda s: find_header(parse_csv(path, text, s), is_heading).heading_count
    )
    rows = list(parse_csv(path, text, separator))
    return split_header(Spreadsheet(path, [], rows, text, separator, encoding), is_heading)


def find_header(rows: Iterable[SpreadsheetRow], is_heading: HeadingPredicate) -> HeaderMatch:
    best = HeaderMatch(0, -1)
    with suppress(UsageError):  # an incorrect separator makes the quoting invalid
        for index, row in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
            heading_count = sum(bool(cell and is_heading(cell)) for cell in row.cells)
            if heading_count > best.heading_count:
                best = HeaderMatch(heading_count, index)
    return best


def split_header(table: Spreadsheet, is_heading: HeadingPredicate) -> Spreadsheet:
    """Return `table` with its header set, and with only the data rows below that."""
    rows = [row for row in table.rows if re.search(r"\w", "".join(row.cells))]
    if not rows:
        raise UsageError(f"{table.path} is empty.")
    heading_count, header_index = find_header(rows, is_heading)
    header_row = rows[header_index] if heading_count else None
    header = header_row.cells if header_row else []
    rows = [row for row in rows[header_index + 1 :] if row.cells != header]
    for row in rows:
        if header and table.text and any(row.cells[len(header) :]):
            raise UsageError(
                f"{table.path}, line {row.line_number}, has more cells than the header. "
                f"Put quotes round any cell with {table.separator!r} in it."
            )
    return table._replace(header=header, rows=rows, header_row=header_row)


def parse_csv(path: Path, text: str, separator: str) -> Iterator[SpreadsheetRow]:
    stream = io.StringIO(text, newline="")
    start, line_number = stream.seek(text.startswith("\ufeff")), 1
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield SpreadsheetRow(line_number, list(map(strip_cell, cells)), (start, stream.tell()))
            start, line_number = stream.tell(), reader.line_num + 1
    except csv.Error as error:
        message = f"{path}, line {line_number}, is not valid CSV: {error}. Check its quotes."
        raise UsageError(message) from None


def strip_cell(cell: str) -> str:
    return cell.replace("\xa0", " ").strip()


def read_workbook_rows(
    path: Path, content: bytes, is_heading: HeadingPredicate
) -> list[SpreadsheetRow]:
    """Return the rows of the visible worksheet that has the most headings."""
    load_workbook = openpyxl.load_workbook  # an import error must not be reported as damage
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and other unused features
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as workbook,
        ):
            sheets = {
                sheet.title: rows
                for sheet in workbook.worksheets
                if sheet.sheet_state == "visible" and (rows := read_worksheet_rows(sheet))
            }
    except Exception:  # openpyxl propagates whatever its zip and XML readers raise
        raise UsageError(f"{path} is damaged, or is not .xlsx. Save it as .xlsx or CSV.") from None
    counts = {title: find_header(rows, is_heading).heading_count for title, rows in sheets.items()}
    titles = [title for title in counts if counts[title] == max(counts.values())]
    if len(titles) > 1:
        raise UsageError(f"{path} has several sheets that fit: {', '.join(titles)}. Keep only one.")
    return sheets[titles[0]] if titles else []


def read_worksheet_rows(sheet: Any) -> list[SpreadsheetRow]:
    sheet.reset_dimensions()  # some programs understate them, which would drop rows
    rows = (
        SpreadsheetRow(
            number, [format_excel_cell(cell.value, cell.number_format) for cell in cells]
        )
        for number, cells in enumerate(sheet.iter_rows(), 1)
    )
    return [row for row in rows if any(row.cells)]


def format_excel_cell(value: object, number_format: str | None) -> str:
    """Return the digits that Excel displays, since a mark depends on the digits typed."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else strip_cell(str(value))
    style = re.sub(r'"[^"]*"|\[.*?\]|\\.', "", number_format or "").partition(";")[0]
    percent = "%" if "%" in style else ""
    stored = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    number = stored.scaleb(2 if percent else 0)
    match = re.search(r"(0+)(?:\.(0*)(#*))?(E?)", style.upper())
    if not match or match[3] or "/" in style:  # the format does not fix the number of digits
        return f"{number:{'f' if abs(number.adjusted()) < 20 else 'E'}}{percent}"
    integer_digits, decimal_digits, _, exponent = match.groups("")
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{number:.{len(decimal_digits)}{exponent or 'f'}}"
    return text.zfill(len(integer_digits)) + percent


def copy_cells(
    table: Spreadsheet,
    rows: Iterable[SpreadsheetRow],
    column_indices: Sequence[int],
    replacements: Mapping[tuple[int, int], str],
) -> bytes:
    """Return the selected cells, spelled, quoted and encoded as they are in the file.

    The keys of `replacements` are pairs of a line number and a column index.
    """
    separator = re.escape(table.separator)
    cell_pattern = re.compile(rf'{separator}( *+(?:"(?:[^"]|"")*+"|[^{separator}\r\n]*+))')
    lines = ["\ufeff" * table.text.startswith("\ufeff")]
    for row in rows:
        text = table.text[slice(*row.span)]
        content = text.rstrip("\r\n")
        cells = cell_pattern.findall(table.separator + content)
        cells += [""] * (len(table.header) - len(cells))  # a row may omit trailing cells
        for index in column_indices:
            if value := replacements.get((row.line_number, index)):
                is_quoted = cells[index].endswith('"') or table.separator in value
                cells[index] = f'"{value}"' if is_quoted else value
        lines.append(table.separator.join(cells[i] for i in column_indices) + text[len(content) :])
    return "".join(lines).encode(table.encoding)
