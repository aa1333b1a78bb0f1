"""Writes a grading run to the gradebook in one transaction. Manual entries are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ..config.assignment import Assignment
from ..config.late_policy import LATER_ATTEMPT_ADVICE, compute_lateness, describe_skipped_attempt
from ..grading import copies
from ..grading.questions import QuestionSelection, list_verdicts, select_class_questions
from ..grading.student import GradedSubmission, Job
from ..model.codes import Finding
from ..model.results import Event, Question
from ..model.review_policy import ReviewCause, ReviewReason
from ..submissions import Person
from ..utils.files import escape_filename
from . import automatic_marks
from .continuity import find_old_ids, rename_students
from .enrollment import (
    StudentRecord,
    get_dropped_students,
    load_student_records,
    write_student_record,
)
from .options import StoredOptions
from .queries import format_receipt_reason
from .store import Change, Gradebook, iter_history, set_setting, transaction

NOT_GRADED_REASON = ReviewReason(
    ReviewCause.NOT_GRADED, "This was added after the work was last marked."
)


def sync_gradebook(
    gradebook: Gradebook,
    source: Path,
    assignment: Assignment,
    options: StoredOptions,
    jobs: Sequence[Job],
    graded: Mapping[str, GradedSubmission],
    missing: Sequence[Person],
) -> list[Event]:
    """Store the run, and return the events to report. Students not in `jobs` keep their marks."""
    with transaction(gradebook):
        change, old_records = Change(gradebook), load_student_records(gradebook)
        if old_ids := find_old_ids(old_records, jobs, missing):
            rename_students(change, old_ids)
            old_records = load_student_records(gradebook)
        absent, dropped = old_records.keys() - graded.keys(), get_dropped_students(gradebook)
        selection = select_class_questions(
            assignment,
            [submission for student, submission in graded.items() if student not in dropped],
            (key for student in absent - dropped for key in old_records[student].attempted),
        )
        questions, now = selection.questions, datetime.now(UTC)
        copy_flags = find_copy_flags(selection, graded)
        for job in jobs:
            student, old_record = job.student, old_records.get(job.student)
            record = create_record(job, graded[student], assignment, copy_flags[student], now)
            if old_record and old_record.receipt != record.receipt:
                pin_manual_penalty(gradebook, student, old_record.receipt)
            elif old_record and old_record.seen:
                record = replace(record, seen=old_record.seen)
            write_student_record(gradebook, student, record)
            write_verdicts(change, student, questions, graded[student], record, old_record)
            percent, reason = compute_lateness(job.submission, assignment, record.seen)
            late_row = (None if percent is None else str(percent), reason) if reason else None
            change.write_row("penalties", student, "late", late_row)
        for student in absent:
            automatic_marks.insert_pending_marks(gradebook, student, questions, NOT_GRADED_REASON)
        settings = {
            "assignment": assignment,
            "edition": selection.question_set.edition.name,
            "questions": questions,
            "not_checked": selection.not_checked,
            "kept": sorted(absent),
            "missing": missing,
            "options": options,
            "source": escape_filename(str(source)),
        }
        for name, value in settings.items():
            set_setting(gradebook, name, value)
        return [
            event
            for event in list_effective_events(change, questions)
            if event.student in old_records and (event.student not in dropped or event.kind == "id")
        ]


def find_copy_flags(
    selection: QuestionSelection, graded: Mapping[str, GradedSubmission]
) -> dict[str, list[Finding]]:
    """Return, by student, a flag for answers that are correct for another variant."""
    traces = {
        student: graded[student].signatures for student in graded if graded[student].variant.seed
    }
    ids_by_key = {question.key: question.id for question in selection.questions}
    varied_ids = (question.id for question in selection.questions if question.varies and traces)
    signatures = copies.get_expected_signatures(selection.question_set.select(varied_ids))
    detector = copies.CopyDetector(signatures, traces)
    return {
        student: list(detector.find_copies(submission.signatures.unexplained, ids_by_key))
        for student, submission in graded.items()
    }


def create_record(
    job: Job,
    graded: GradedSubmission,
    assignment: Assignment,
    copy_flags: Sequence[Finding],
    graded_at: datetime,
) -> StudentRecord:
    submission = job.submission
    attempt_flags = [LATER_ATTEMPT_ADVICE] if submission.rejected_attempt_time else []
    return StudentRecord(
        submission.owner,
        job.fingerprint.receipt,
        graded.variant,
        (*graded.findings, *describe_skipped_attempt(submission, assignment)),
        (*attempt_flags, *submission.instructor_findings, *copy_flags),
        submission.origin,
        graded.attempted,
        graded_at,
    )


def pin_manual_penalty(gradebook: Gradebook, student: str, old_receipt: str) -> None:
    """Tie a manual penalty to the submission for which it was set, which is being replaced."""
    update = "UPDATE penalties SET reason = ? WHERE student = ? AND key = 'hand' AND reason = ''"
    gradebook.execute(update, [format_receipt_reason(old_receipt), student])


def write_verdicts(
    change: Change,
    student: str,
    questions: Sequence[Question],
    graded: GradedSubmission,
    record: StudentRecord,
    old_record: StudentRecord | None,
) -> None:
    has_unread_content, rows = graded.missing.status.pending, {}
    for question, verdict in zip(questions, list_verdicts(questions, graded), strict=True):
        digest = automatic_marks.compute_answer_digest(
            question, verdict, record.receipt, record.variant.seed, has_unread_content
        )
        rows[question.key] = automatic_marks.create_mark_row(verdict, digest)
    if old_record and (old_record.receipt, old_record.variant) == (record.receipt, record.variant):
        automatic_marks.update_manual_digests(change.gradebook, student, rows)
    automatic_marks.write_mark_rows(change, student, rows)


def list_effective_events(change: Change, questions: Sequence[Question]) -> list[Event]:
    """Return the events of `change`, except for automatic marks that a manual grade overrides."""
    ids_by_key = {question.key: question.id for question in questions}
    manual_rows = change.gradebook.execute("SELECT student, key FROM hand_marks")
    overridden = {(student, ids_by_key.get(key), "mark") for student, key in manual_rows}
    events = iter_history(change.gradebook, change_number=change.number)
    return [event for event in events if (event.student, event.id, event.kind) not in overridden]
