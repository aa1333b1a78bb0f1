"""Writes the file to upload to an LMS: the ids from its gradebook file, and our marks.

The upload has no other cells, since an LMS would treat an outdated or empty one as a change.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import NamedTuple

from ..lms import load_systems
from ..lms.system import ColumnRole, Person, System
from ..model.errors import UsageError
from ..model.results import CENT
from ..submissions.matching import match_people
from ..submissions.roster import get_column_role, iter_people
from ..submissions.spreadsheets import Spreadsheet, SpreadsheetRow, copy_cells, read_spreadsheet
from ..utils.files import write_atomically
from .enrollment import get_dropped_students
from .queries import get_student_record, list_people, load_results
from .store import get_setting, open_gradebook, transaction

EXCUSED_CELLS = ("ex", "excused", "exempt", "n/a")
UNGRADED_CELLS = ("", "-", "needs grading", "in progress")


class ExportMark(NamedTuple):
    person: Person
    score: Decimal
    max_score: Decimal
    is_pending: bool
    is_retained: bool = False  # from an earlier download
    has_undecided_penalty: bool = False


class OverwrittenCell(NamedTuple):
    student: str
    old: str
    new: str


class MarkColumn(NamedTuple):
    column_index: int
    heading: str
    title: str
    max_points: str  # empty unless the heading states it
    system: System


@dataclass
class ExportResult:
    column: str  # its heading
    maximum: Decimal | None  # if the file states one
    scaled: bool = False  # some marks had a different maximum
    written: dict[str, Decimal] = field(default_factory=dict)  # by student
    # Subsets of `written`
    changed: list[OverwrittenCell] = field(default_factory=list)
    written_while_pending: list[str] = field(default_factory=list)
    # Marks that were not written
    pending: list[str] = field(default_factory=list)
    undecided_penalty: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)
    without_row: list[Person] = field(default_factory=list)  # they match no row, or several
    # Rows that match no mark
    dropped: list[Person] = field(default_factory=list)
    without_mark: list[Person] = field(default_factory=list)


def load_marks(directory: Path) -> list[ExportMark]:
    with open_gradebook(directory) as gradebook, transaction(gradebook):
        retained_ids = get_setting(gradebook, "kept", set[str])
        return [
            ExportMark(
                get_student_record(gradebook, result.student).person,
                result.score,
                result.max_score,
                is_pending=not result.is_final,
                is_retained=result.student in retained_ids,
                has_undecided_penalty=result.penalty_percent is None,
            )
            for result in load_results(gradebook)
        ]


def load_dropped_students(directory: Path) -> list[Person]:
    with open_gradebook(directory) as gradebook:
        dropped_ids = get_dropped_students(gradebook)
        return [person for person in list_people(gradebook) if person.id in dropped_ids]


def export_marks(
    gradebook_file: Path,
    output_file: Path,
    marks: Sequence[ExportMark],
    column_name: str | None,
    include_pending: bool = False,
    dropped_students: Sequence[Person] = (),
) -> ExportResult:
    """Write the upload. A mark with an undecided penalty is omitted even if `include_pending`."""
    table = read_spreadsheet(gradebook_file, get_column_role)
    if output_file.exists() and output_file.samefile(gradebook_file):
        raise UsageError(f"{output_file} is the gradebook itself. Name another file to write.")
    if not table.text:
        raise UsageError(f"{gradebook_file} is a workbook. Download the gradebook as CSV instead.")
    student_rows = [(row, person) for row, person in iter_people(table) if person.id]
    if not student_rows:
        raise UsageError(f"{gradebook_file} lists no students.")
    rows, roster = zip(*student_rows, strict=True)
    columns = find_mark_columns(table)
    column = select_mark_column(columns, column_name, gradebook_file)
    result = ExportResult(column.heading, parse_max_points(table, column))
    decimal_separator = detect_decimal_separator(table, columns)

    row_indices = match_marks_to_rows(marks, roster)
    marked_indices = set(row_indices.values())
    dropped_indices = {match.row for match in match_people(dropped_students, roster)}
    for index, person in enumerate(roster):
        if index not in marked_indices:
            (result.dropped if index in dropped_indices else result.without_mark).append(person)

    replacements, output_rows = {}, [row for row in table.rows if is_max_points_row(row, column)]
    for mark in marks:
        if (student := mark.person.id) not in row_indices:
            result.without_row.append(mark.person)
            continue
        row = rows[row_indices[student]]
        old_cell = row.get_cell(column.column_index)
        if old_cell.lower() in EXCUSED_CELLS:
            result.excused.append(student)
        elif mark.has_undecided_penalty:
            result.undecided_penalty.append(student)
        elif mark.is_pending and not include_pending:
            result.pending.append(student)
        else:
            if mark.is_pending:
                result.written_while_pending.append(student)
            result.scaled |= result.maximum not in (None, mark.max_score)
            result.written[student] = score = scale_mark(mark, result.maximum)
            output_rows.append(row)
            if parse_points_cell(old_cell) != score:
                new_cell = str(score).replace(".", decimal_separator)
                replacements[row.line_number, column.column_index] = new_cell
                if old_cell.lower() not in UNGRADED_CELLS:
                    result.changed.append(OverwrittenCell(student, old_cell, new_cell))

    assert table.header_row, "`column` has a heading"
    output_rows = [table.header_row, *sorted(output_rows)]
    content = copy_cells(table, output_rows, list_upload_columns(table, column), replacements)
    write_atomically(output_file, content)
    return result


def match_marks_to_rows(marks: Sequence[ExportMark], roster: Sequence[Person]) -> dict[str, int]:
    """Return each student's index in `roster`. A retained mark gets only an unassigned row."""
    students_by_row: dict[int, str] = {}
    for is_retained in (False, True):
        owners = [mark.person for mark in marks if mark.is_retained == is_retained]
        for person, match in zip(owners, match_people(owners, roster), strict=True):
            if match.row is not None:
                students_by_row.setdefault(match.row, person.id)
    return {student: row for row, student in students_by_row.items()}


def scale_mark(mark: ExportMark, max_points: Decimal | None) -> Decimal:
    if max_points and not mark.max_score:
        raise UsageError(f"{mark.person.id} was marked out of 0, which cannot be scaled.")
    score = mark.score * max_points / mark.max_score if max_points else mark.score
    return score.quantize(CENT, ROUND_HALF_UP)


def find_mark_columns(table: Spreadsheet) -> list[MarkColumn]:
    columns = []
    for index, heading in enumerate(table.header):
        for system in load_systems():
            if heading and (match := re.fullmatch(f"(?i){system.mark_heading_pattern}", heading)):
                title, max_points = match["title"] or heading, match.groupdict("").get("max", "")
                columns.append(MarkColumn(index, heading, title, max_points, system))
                break
    return columns


def select_mark_column(columns: Sequence[MarkColumn], name: str | None, path: Path) -> MarkColumn:
    """Return the only column whose heading or title is `name`, or else the only column."""
    if not columns:
        *names, last = sorted(lms.name for lms in load_systems() if lms.mark_heading_pattern)
        raise UsageError(
            f"{path} has no column of points. Create the assignment in {', '.join(names)} or "
            f"{last}, shown as points, and download the gradebook again."
        )
    key = (name or "").strip().casefold()
    matches = [c for c in columns if not key or key in (c.heading.casefold(), c.title.casefold())]
    if len(matches) == 1:
        return matches[0]
    problem = "several columns that fit" if matches else f"no column of points called {name}"
    headings = "".join(f"\n  {column.heading}" for column in matches or columns)
    raise UsageError(f"{path} has {problem}. Name one of these:{headings}")


def list_upload_columns(table: Spreadsheet, column: MarkColumn) -> list[int]:
    """Return the indices of `column`, the identity columns, and those that the LMS requires."""
    return [
        index
        for index, heading in enumerate(table.header)
        if index == column.column_index
        or get_column_role(heading) not in (None, ColumnRole.GROUP, *column.system.omitted_roles)
        or heading.lower() in column.system.required_headings
    ]


def is_max_points_row(row: SpreadsheetRow, column: MarkColumn) -> bool:
    pattern = column.system.max_points_row_pattern
    return bool(pattern) and any(re.fullmatch(f"(?i){pattern}", cell) for cell in row.cells)


def find_max_points_cells(table: Spreadsheet, column: MarkColumn) -> set[str]:
    cells = {
        row.get_cell(column.column_index) for row in table.rows if is_max_points_row(row, column)
    }
    for index, heading in enumerate(table.header):
        if heading and heading.lower() == column.system.max_points_heading:
            cells |= {row.get_cell(index) for row in table.rows}
    return {column.max_points, *cells} - {""}


def parse_max_points(table: Spreadsheet, column: MarkColumn) -> Decimal | None:
    cells = find_max_points_cells(table, column)
    values = set(map(parse_points_cell, cells))
    if len(values) > 1 or not all(values):
        raise UsageError(
            f"{table.path} says that {column.heading} is out of {' or '.join(sorted(cells))}. "
            "Marks can be scaled only to one plain number above 0, such as 20 or 1000.00."
        )
    return values.pop() if values else None


def parse_points_cell(cell: str) -> Decimal | None:
    """Return `None` unless `cell` is one number. 1,000 and 1.000 could each be 1000 or 1."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", cell):
        cell = cell.replace(min(".,", key=cell.index), "")
    is_number = re.fullmatch(r"-?\d+([.,](?!\d{3}$)\d+)?", cell)
    return Decimal(cell.replace(",", ".")) if is_number else None


def detect_decimal_separator(table: Spreadsheet, columns: Sequence[MarkColumn]) -> str:
    cells = [row.get_cell(column.column_index) for column in columns for row in table.rows]
    cells += [cell for column in columns for cell in find_max_points_cells(table, column)]
    has_comma = any(re.search(r",\d+$", c) and parse_points_cell(c) is not None for c in cells)
    return "," if has_comma else "."
