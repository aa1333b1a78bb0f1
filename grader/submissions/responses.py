"""Reads a spreadsheet with one row per response, as Google Forms and Microsoft Forms export."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ..lms.parsing import add_timestamp, detect_day_first, sanitize_id
from ..lms.system import Attempt, ColumnRole, Person, SourceFile
from ..model.codes import Finding, FindingCode
from ..model.errors import UsageError
from ..model.ids import normalize_id
from .matching import get_name_key
from .roster import get_column_role, iter_people
from .spreadsheets import Spreadsheet, SpreadsheetRow, read_spreadsheet

type ColumnIdGetter = Callable[[str], str | None]

TIMESTAMP_HEADING = r"(?i)time ?stamp|completion[ _]time|submitted([ _]at)?|submission[ _]time"
QUIZ_SCORE_HEADING = r"(?is)(points|feedback) - .*|.*\[(score|feedback)\]"
LEADING_ID = r"(?i)(?:(?:question|exercise|q)\.? ?)?((?:\d,(?=\d))?[\w.]*(?: ?\([a-z]\)[\w.]*)?)"


def get_column_id(
    is_answer_id: Callable[[str], bool], headings_by_id: Mapping[str, str], heading: str
) -> str | None:
    """Return the answer id that is configured for `heading`, or with which `heading` starts.

    An invalid id such as 4.6z is returned too, so that it is reported as unknown.
    """
    for id, configured_heading in headings_by_id.items():
        if configured_heading.split() == heading.split():
            return id
    if is_answer_id(first_word := re.split(r"[\s:]", heading)[0]):  # LEADING_ID reduces q1 to 1
        return first_word
    match = re.match(LEADING_ID, unicodedata.normalize("NFKC", heading))
    id = match[1].rstrip(".") if match else ""
    return id if is_answer_id(id) or re.match(r"\d+[.,]\d.", id) else None


def read_responses(path: Path, column_id: ColumnIdGetter) -> list[Attempt]:
    table = read_spreadsheet(path, get_column_role)
    if "completion time" in map(str.lower, table.header):
        # Microsoft's ID column numbers the responses, not the students.
        header = ["" if get_column_role(text) is ColumnRole.ID else text for text in table.header]
        table = table._replace(header=header)
    respondents = list(identify_respondents(table))
    columns = find_answer_columns(table, column_id)
    time_columns = [
        i for i, text in enumerate(table.header) if re.fullmatch(TIMESTAMP_HEADING, text)
    ]
    timestamps = [row.get_cell(time_columns[0]) if time_columns else "" for row, _ in respondents]
    day_first = detect_day_first(timestamps)
    return [
        add_timestamp(parse_response(row, person, columns), timestamp, day_first)
        for (row, person), timestamp in zip(respondents, timestamps, strict=True)
    ]


def parse_response(row: SpreadsheetRow, person: Person, columns: Mapping[str, int]) -> Attempt:
    answers, findings = {id: row.get_cell(index) for id, index in columns.items()}, []
    for id, answer in answers.items():
        if re.fullmatch(r"\d{4}-\d\d-\d\d 00:00:00", answer):  # 1/3 becomes 3 January
            message = f"The spreadsheet made {id} into a date."
            findings.append(Finding(FindingCode.BROKEN_FILE, message))
            answers[id] = ""
    file = SourceFile.from_text("answers.json", json.dumps(answers))
    answered_ids = [id for id, answer in answers.items() if answer]
    return Attempt([person], [file], findings=findings, answered_ids=answered_ids)


def find_answer_columns(table: Spreadsheet, column_id: ColumnIdGetter) -> dict[str, int]:
    """Return the index of each answer id's column."""
    columns: dict[str, int] = {}
    for index, heading in enumerate(table.header):
        if not heading or re.fullmatch(QUIZ_SCORE_HEADING, heading):
            continue
        if id := column_id(heading):
            if normalize_id(id) in map(normalize_id, columns):
                raise UsageError(f"{table.path} has two columns for {id}. Rename or remove one.")
            columns[id] = index
        elif re.fullmatch(r"\d+\.\d", heading) and column_id(f"{heading}0"):
            raise UsageError(
                f"{table.path} has a column {heading}, which is what a spreadsheet makes of "
                f"{heading}0. Format the heading as text and type it again."
            )
    if not columns:
        raise UsageError(f"{table.path} has no column headed with an answer's id, such as 4.6a.")
    return columns


def identify_respondents(table: Spreadsheet) -> Iterator[tuple[SpreadsheetRow, Person]]:
    """Give two rows the same id only if their emails, or both their ids and names, are equal."""
    numbers_by_id: dict[str, dict[int | str, int]] = defaultdict(dict)
    for row, person in iter_people(table):
        # The form records the email itself, so it is more reliable than a typed id.
        if email := next((id for id in person.ids if "@" in id), None):
            aliases = tuple(id for id in person.ids if id != email)
            yield row, person._replace(id=sanitize_id(email), aliases=aliases)
        elif not person.id:
            yield row, Person(f"row-{row.line_number}")
        else:
            has_only_name = person.id == sanitize_id(person.name)
            key = row.line_number if has_only_name else get_name_key(person.name)
            numbers = numbers_by_id[person.id]
            if (number := numbers.setdefault(key, len(numbers) + 1)) > 1:
                person = person._replace(id=f"{person.id} ({number})", aliases=person.ids)
            yield row, person
