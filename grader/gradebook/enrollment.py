"""The class's students: their stored records, and who is dropped, missing or graded on paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from ..config.assignment import Assignment
from ..model.codes import Finding
from ..model.errors import UsageError
from ..model.results import Question
from ..model.review_policy import ReviewCause, ReviewReason
from ..packs.variants import Variant
from ..submissions import Person
from .automatic_marks import insert_pending_marks
from .store import EDITABLE_COLUMNS, Change, Gradebook, encode_json, get_setting, set_setting

NO_FILE_REASON = ReviewReason(
    ReviewCause.NO_FILE, "No file was handed in, so this is marked by hand."
)


@dataclass(frozen=True)
class StudentRecord:
    """The JSON in `students.about`. The field names are part of the stored format."""

    person: Person
    receipt: str  # the digest of the submitted files
    variant: Variant
    findings: tuple[Finding, ...]
    flags: tuple[Finding, ...]
    origin: str  # the submitter's id in the download
    attempted: Sequence[str]  # exercise keys
    seen: datetime | None = None  # when the files with this receipt were first graded


RECORD_DECODER = msgspec.json.Decoder(StudentRecord)


def load_student_records(gradebook: Gradebook) -> dict[str, StudentRecord]:
    rows = gradebook.execute("SELECT student, about FROM students")
    return {student: RECORD_DECODER.decode(record) for student, record in rows}


def write_student_record(gradebook: Gradebook, student: str, record: StudentRecord) -> None:
    gradebook.execute("REPLACE INTO students VALUES (?, ?)", [student, encode_json(record)])


def get_graded_students(gradebook: Gradebook) -> set[str]:
    """Return the students who have a record, including those who are dropped."""
    return {student for (student,) in gradebook.execute("SELECT student FROM students")}


def get_dropped_students(gradebook: Gradebook) -> set[str]:
    """Return the students whose rows are kept, but omitted from every output."""
    return get_setting(gradebook, "dropped", set[str], "[]")


def get_missing_students(gradebook: Gradebook) -> list[Person]:
    """Return the students on the roster who are neither graded nor dropped."""
    excluded = get_graded_students(gradebook) | get_dropped_students(gradebook)
    missing = get_setting(gradebook, "missing", list[Person])
    return [person for person in missing if person.id not in excluded]


def set_dropped(change: Change, student: str, is_dropped: bool) -> None:
    old_dropped = get_dropped_students(change.gradebook)
    new_dropped = old_dropped | {student} if is_dropped else old_dropped - {student}
    if get_graded_students(change.gradebook) <= new_dropped:
        raise UsageError(f"{student} is the only student left with marks.")
    if new_dropped != old_dropped:
        set_setting(change.gradebook, "dropped", sorted(new_dropped))
        old, new = ("enrolled", "dropped") if is_dropped else ("dropped", "enrolled")
        change.log_event("enrolment", student, "", (old,), (new,))


def add_placeholder_record(gradebook: Gradebook, person: Person) -> None:
    """If `person` has no record, add one with no files and with every answer pending."""
    if person.id not in get_graded_students(gradebook):
        variant = get_setting(gradebook, "assignment", Assignment).get_variant(person.id)
        record = StudentRecord(person, "", variant, (NO_FILE_REASON.finding,), (), "", ())
        write_student_record(gradebook, person.id, record)
        questions = get_setting(gradebook, "questions", list[Question])
        insert_pending_marks(gradebook, person.id, questions, NO_FILE_REASON)


def remove_unused_placeholder(gradebook: Gradebook, student: str, record: StudentRecord) -> None:
    """Undo `add_placeholder_record` if `student` has no manual grade, comment or penalty."""
    has_entries = any(
        gradebook.execute(f"SELECT 1 FROM {table} WHERE student = ?", [student]).fetchone()
        for table in EDITABLE_COLUMNS
    )
    is_placeholder = NO_FILE_REASON.cause.code in dict(record.findings)
    is_last = get_graded_students(gradebook) - get_dropped_students(gradebook) == {student}
    if is_placeholder and not has_entries and not is_last:
        for table in ("students", "marks"):
            gradebook.execute(f"DELETE FROM {table} WHERE student = ?", [student])
