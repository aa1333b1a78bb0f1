"""Opens the gradebook database, with its settings and its change log. See `schema.sql`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from ..model.errors import UsageError
from ..model.results import Event, Question

GRADEBOOK_FILENAME = "gradebook.sqlite"
SCHEMA_VERSION = 1
LOCK_TIMEOUT_SECONDS = 60
# An SQL condition on a join of the two tables: the manual grade was given for another answer.
IS_OUTDATED_SQL = "instr(hand_marks.answer || ' ', marks.answer || ' ') != 1"

type Gradebook = sqlite3.Connection


def encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def is_lock_error(error: sqlite3.Error) -> bool:
    # An error that Python's driver raises has no code. The low byte is the primary result code.
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


@contextmanager
def open_database(
    path: Path | None, timeout: float = LOCK_TIMEOUT_SECONDS
) -> Iterator[sqlite3.Connection]:
    """Connect in autocommit mode, and convert every SQLite error to `UsageError`."""
    try:
        connection = sqlite3.connect(path or ":memory:", timeout=timeout, isolation_level=None)
        with closing(connection):
            yield connection
    except sqlite3.Error as error:
        if is_lock_error(error):
            raise UsageError(f"Another run is using {path}. Try again when it ends.") from None
        raise UsageError(f"{path}: {error}. No mark that was stored has been changed.") from None


def has_gradebook(directory: Path) -> bool:
    """Whether `directory` has a gradebook to which at least one run was committed."""
    if not (path := directory / GRADEBOOK_FILENAME).is_file():
        return False
    with open_database(path) as gradebook:
        table = gradebook.execute("SELECT 1 FROM sqlite_master WHERE name = 'settings'").fetchone()
        return bool(table and gradebook.execute("SELECT 1 FROM settings").fetchone())


@contextmanager
def open_gradebook(directory: Path | None, create: bool = False) -> Iterator[Gradebook]:
    """Open the gradebook in `directory`, or an in-memory one if `directory` is None."""
    path = directory and directory / GRADEBOOK_FILENAME
    if directory and not create and not has_gradebook(directory):
        raise UsageError(
            f"{directory} has no marks yet. Run `grader grade` with --out {directory}."
        )
    with open_database(path) as gradebook:
        if create:
            with transaction(gradebook):
                if not gradebook.execute("SELECT 1 FROM sqlite_master").fetchone():
                    create_schema(gradebook)
        if gradebook.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
            raise UsageError(f"{path} was written by a later version of the grader. Upgrade.")
        yield gradebook


def create_schema(gradebook: Gradebook) -> None:
    # `executescript` would commit, so a killed process could leave a partial schema.
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";"):
        gradebook.execute(statement)
    gradebook.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


@contextmanager
def transaction(gradebook: Gradebook) -> Iterator[None]:
    """Take the write lock. Commit on success, and roll back on an exception."""
    gradebook.execute("BEGIN IMMEDIATE")
    with gradebook:
        yield


def get_setting[T](
    gradebook: Gradebook, name: str, value_type: type[T], default_json: str = "null"
) -> T:
    row = gradebook.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return msgspec.json.decode(row[0] if row else default_json, type=value_type)


def set_setting(gradebook: Gradebook, name: str, value: object) -> None:
    gradebook.execute("REPLACE INTO settings VALUES (?, ?)", [name, encode_json(value)])


type RowValues = tuple[Any, ...]  # the columns that follow `student` and `key`

# The tables that `Change.write_row` writes and `undo_change` restores, with their value columns.
EDITABLE_COLUMNS = frozendict(
    hand_marks="points, max_points, answer", comments="text", penalties="percent, reason"
)
# For each stored `history.kind`: its `Event.kind`, and the format of its values.
EVENT_FORMATS = frozendict(
    students=("id", "{0}"),
    enrolment=("enrolment", "{0}"),
    marks=("mark", "{1}/{2} {0}"),
    hand_marks=("hand mark", "{0}/{1}"),
    comments=("comment", "{0!r}"),
    penalties=("penalty", "{0}%"),
)


class Change:
    """The writes of one grading run or one manual decision. Create it inside a transaction."""

    def __init__(self, gradebook: Gradebook) -> None:
        self.gradebook = gradebook
        self.timestamp = datetime.now(UTC).isoformat(timespec="seconds")
        self.number = 1 + (gradebook.execute("SELECT max(change) FROM history").fetchone()[0] or 0)
        self.is_empty = True  # if it stays empty, the next change reuses `number`

    def log_event(
        self, kind: str, student: str, key: str, old: RowValues | None, new: RowValues | None
    ) -> None:
        self.is_empty = False
        row = [self.number, self.timestamp, kind, student, key, encode_json(old), encode_json(new)]
        self.gradebook.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def write_row(self, table: str, student: str, key: str, new: RowValues | None) -> None:
        """Replace a row, or delete it if `new` is None. Log the event if the row changes."""
        execute, selection = self.gradebook.execute, f"FROM {table} WHERE student = ? AND key = ?"
        old = execute(f"SELECT {EDITABLE_COLUMNS[table]} {selection}", [student, key]).fetchone()
        if old == new:
            return
        execute(f"DELETE {selection}", [student, key])
        if new:
            execute(f"INSERT INTO {table} VALUES (?, ?{', ?' * len(new)})", [student, key, *new])
        self.log_event(table, student, key, old, new)


def iter_history(
    gradebook: Gradebook, student: str | None = None, change_number: int | None = None
) -> Iterator[Event]:
    """Yield the events, oldest first, optionally filtered by `student` and `change_number`."""
    questions = get_setting(gradebook, "questions", list[Question])
    ids_by_key = {question.key: question.id for question in questions}
    query = """
        SELECT at, student, key, kind, old, new FROM history
        WHERE student = coalesce(?, student) AND change = coalesce(?, change)
        ORDER BY change, rowid
    """
    rows = gradebook.execute(query, [student, change_number])
    for timestamp, student_id, key, kind, *values in rows:
        event_kind, template = EVENT_FORMATS[kind]
        old, new = (format_row_values(template, msgspec.json.decode(value)) for value in values)
        if old == new:  # only the answer digest or the penalty's reason changed
            if (kind, key) == ("penalties", "late"):
                continue
            new = "confirmed"
        question_id = "" if kind == "penalties" else ids_by_key.get(key, key)
        yield Event(timestamp, student_id, question_id, event_kind, old, new)


def format_row_values(template: str, values: list[str | None] | None) -> str:
    if values is None:
        return "none"
    return "undecided" if values[0] is None else template.format(*values)


def find_later_changes(gradebook: Gradebook, change_number: int) -> set[int]:
    """Return the numbers of later changes to the answers or penalties that this one changed."""
    query = """
        SELECT change FROM history WHERE change > :number AND kind != 'marks'
            AND (student, key) IN (SELECT student, key FROM history WHERE change = :number)
    """
    return {number for (number,) in gradebook.execute(query, {"number": change_number})}


def undo_change(change: Change, undone_number: int) -> set[str]:
    """Restore the rows that change `undone_number` wrote. Return the affected students."""
    query = "SELECT kind, student, key, old FROM history WHERE change = ?"
    students = set()
    for table, student, key, old in change.gradebook.execute(query, [undone_number]).fetchall():
        if table in EDITABLE_COLUMNS:
            old_values = msgspec.json.decode(old, type=tuple[Any, ...] | None)
            change.write_row(table, student, key, old_values)
            students.add(student)
    return students
