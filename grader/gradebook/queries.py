"""Reads results from the gradebook. A manual grade or penalty overrides the automatic one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import msgspec

from ..charts import Chart
from ..model.codes import Finding, FindingCode, Status, get_points_status
from ..model.ids import get_sort_key
from ..model.results import CENT, Question, Result, Verdict
from ..submissions import Person
from .automatic_marks import MarkRow, load_mark_rows
from .enrollment import (
    RECORD_DECODER,
    StudentRecord,
    get_dropped_students,
    get_graded_students,
    load_student_records,
)
from .store import IS_OUTDATED_SQL, Gradebook, get_setting

KEPT_FLAG = Finding(
    FindingCode.KEPT, "Not in the latest download. These marks are from an earlier run."
)


class ManualGrade(NamedTuple):
    points: str
    max_points: str  # the question's maximum when the grade was given
    total_name: str  # empty unless the grade is a share of a total
    is_outdated: bool  # the answer has changed since the grade was given


class Penalty(NamedTuple):
    percent: Decimal | None  # None if a person must decide
    findings: tuple[Finding, ...] = ()
    flags: tuple[Finding, ...] = ()


def list_students(gradebook: Gradebook) -> list[str]:
    """Return the graded students who are not dropped, in natural order."""
    students = get_graded_students(gradebook) - get_dropped_students(gradebook)
    return sorted(students, key=lambda id: (get_sort_key(id), id))


def list_questions(gradebook: Gradebook) -> list[Question]:
    return get_setting(gradebook, "questions", list[Question])


def get_student_record(gradebook: Gradebook, student: str) -> StudentRecord:
    query = "SELECT about FROM students WHERE student = ?"
    return RECORD_DECODER.decode(gradebook.execute(query, [student]).fetchone()[0])


def list_people(gradebook: Gradebook) -> list[Person]:
    """Return every student, whether graded, missing or dropped."""
    missing = {person.id: person for person in get_setting(gradebook, "missing", list[Person])}
    records = load_student_records(gradebook)
    graded = {id: record.person._replace(id=id) for id, record in records.items()}
    return list((missing | graded).values())


def load_results(gradebook: Gradebook, students: Iterable[str] | None = None) -> list[Result]:
    """Return the results of `students`, or by default of `list_students`."""
    questions, absent = list_questions(gradebook), get_setting(gradebook, "kept", set[str])
    not_checked = get_setting(gradebook, "not_checked", tuple[str, ...])
    return [
        load_result(gradebook, student, questions, not_checked, student in absent)
        for student in (list_students(gradebook) if students is None else students)
    ]


def load_result(
    gradebook: Gradebook,
    student: str,
    questions: Sequence[Question],
    not_checked: tuple[str, ...] = (),
    is_absent: bool = False,
) -> Result:
    """`is_absent` is true if the latest download has no submission from `student`."""
    record, marks = get_student_record(gradebook, student), load_mark_rows(gradebook, student)
    manual_grades = load_manual_grades(gradebook, student)
    query = "SELECT key, text FROM comments WHERE student = ?"
    comments = dict(gradebook.execute(query, [student]))
    penalty = load_penalty(gradebook, student, record.receipt)
    verdicts = (
        create_verdict(q, marks[q.key], manual_grades.get(q.key), comments.get(q.key, ""))
        for q in questions
    )
    resolved = find_resolved_codes(questions, marks, manual_grades) if manual_grades else set()
    findings = (finding for finding in record.findings if finding.code not in resolved)
    kept_flags = [KEPT_FLAG] if is_absent and record.receipt else []
    outdated_flags = describe_outdated_grades(questions, manual_grades)
    return Result(
        student,
        tuple(verdicts),
        (*findings, *penalty.findings),
        not_checked,
        name=record.person.name,
        receipt=record.receipt,
        comment=comments.get("", ""),
        flags=(*record.flags, *kept_flags, *penalty.flags, *outdated_flags),
        penalty_percent=penalty.percent,
    )


def load_manual_grades(gradebook: Gradebook, student: str) -> dict[str, ManualGrade]:
    """Return the manual grades of `student`, by question key."""
    query = f"""
        SELECT key, hand_marks.points, hand_marks.max_points, hand_marks.answer, {IS_OUTDATED_SQL}
        FROM hand_marks JOIN marks USING (student, key) WHERE student = ?
    """
    return {
        key: ManualGrade(points, max_points, answer.partition(" ")[2], bool(is_outdated))
        for key, points, max_points, answer, is_outdated in gradebook.execute(query, [student])
    }


def create_verdict(
    question: Question, mark: MarkRow, manual: ManualGrade | None, comment: str
) -> Verdict:
    grade = manual or mark
    points = rescale_points(grade.points, grade.max_points, question.max_points)
    return Verdict(
        question.id,
        get_points_status(points, question.max_points) if manual else Status(mark.status),
        points,
        question.max_points,
        written=mark.answer_text,
        read_as=mark.read_as,
        findings=() if manual else decode_findings(mark.findings_json),  # hints could contradict it
        picture=mark.picture,
        by_hand=bool(manual),
        comment=comment,
        source=mark.source,
        chart=msgspec.json.decode(mark.chart_json, type=Chart) if mark.chart_json else None,
        chart_values=mark.chart_values,
        share_of=manual.total_name if manual else "",
    )


@lru_cache(maxsize=4096)
def decode_findings(findings_json: str) -> tuple[Finding, ...]:
    return msgspec.json.decode(findings_json, type=tuple[Finding, ...])


@lru_cache(maxsize=4096)
def rescale_points(stored_points: str, stored_max_points: str, max_points: Decimal) -> Decimal:
    """Return the same fraction of `max_points`, for a question whose maximum may have changed."""
    points, old_max = Decimal(stored_points), Decimal(stored_max_points)
    return points if old_max in (max_points, 0) else (points * max_points / old_max).quantize(CENT)


def find_resolved_codes(
    questions: Sequence[Question],
    marks: Mapping[str, MarkRow],
    manual_grades: Mapping[str, ManualGrade],
) -> set[str]:
    """Return the codes of findings whose pending answers have all been graded manually.

    Such a finding, for example that a file was not read, no longer applies to the result.
    """
    resolved: set[str] = set()
    unresolved: set[str] = {FindingCode.NO_FILE}  # it is true even after manual grading
    for question in questions:
        mark = marks[question.key]
        if question.max_points and Status(mark.status).pending:
            codes = resolved if question.key in manual_grades else unresolved
            codes.update(finding.code for finding in decode_findings(mark.findings_json))
    return resolved - unresolved


def describe_outdated_grades(
    questions: Sequence[Question], manual_grades: Mapping[str, ManualGrade]
) -> Iterator[Finding]:
    keys = {key for key, grade in manual_grades.items() if grade.is_outdated}
    if ids := [question.id for question in questions if question.key in keys]:
        subject = "The work" if 1 < len(ids) == len(questions) else ", ".join(ids)
        message = f"{subject} changed after you marked it. Your mark is kept: confirm it in review."
        yield Finding(FindingCode.ANSWER_CHANGED, message)


def format_receipt_reason(receipt: str) -> str:
    """Return the `reason` that ties a manual penalty to a replaced submission."""
    return f"receipt {receipt}"


def load_penalty(gradebook: Gradebook, student: str, receipt: str) -> Penalty:
    """Return the manual penalty if there is one, and otherwise the late policy's.

    A manual penalty for another receipt is undecided, unless it equals the policy's.
    """
    query = "SELECT key, percent, reason FROM penalties WHERE student = ?"
    rows = {
        key: (percent and Decimal(percent), reason)
        for key, percent, reason in gradebook.execute(query, [student])
    }
    late_percent, late_reason = rows.get("late", (Decimal(), ""))
    findings = (Finding(FindingCode.LATE, late_reason),) if late_reason else ()
    if "hand" not in rows:
        return Penalty(late_percent, findings)
    percent, reason = rows["hand"]
    if reason in ("", format_receipt_reason(receipt)) or percent == late_percent:
        # A finding that the late penalty is undecided no longer applies.
        return Penalty(percent, () if late_percent is None else findings)
    policy = "" if late_percent is None else f" The late policy gives {late_percent}%."
    message = f"The work has changed since you set a penalty of {percent}%.{policy} Set it again."
    return Penalty(None, findings, (Finding(FindingCode.PENALTY_OUTDATED, message),))
