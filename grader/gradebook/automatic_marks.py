"""The `marks` table, which holds the grader's verdicts apart from any manual grade."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from ..grading.review_reasons import POINTER
from ..model.codes import FindingCode, Status
from ..model.results import Question, Verdict
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import Score
from .store import IS_OUTDATED_SQL, Change, Gradebook, encode_json

FOLLOW_THROUGH_CAUSES = (ReviewCause.FOLLOWS_UNCLEAR_ANSWER, ReviewCause.MAY_FOLLOW_PENDING_ANSWER)


class MarkRow(NamedTuple):
    """The columns of `marks` that follow `student` and `key`, in order. See `schema.sql`."""

    status: str
    points: str
    max_points: str
    answer_digest: str
    answer_text: str
    read_as: str
    findings_json: str
    picture: bytes
    source: str
    chart_json: str | None
    chart_values: str


MARK_VALUES_SQL = f"VALUES (?, ?{', ?' * len(MarkRow._fields)})"


def create_mark_row(verdict: Verdict, answer_digest: str) -> MarkRow:
    return MarkRow(
        verdict.status.value,
        f"{verdict.points.normalize():f}",
        f"{verdict.max_points.normalize():f}",
        answer_digest,
        verdict.written,
        verdict.read_as,
        encode_json(verdict.findings),
        verdict.picture,
        verdict.source,
        encode_json(verdict.chart) if verdict.chart else None,
        verdict.chart_values,
    )


def compute_answer_digest(
    question: Question, verdict: Verdict, receipt: str, seed: str, has_unread_content: bool
) -> str:
    """Return a digest that is equal for answers that deserve the same grade.

    It covers the text, and also `receipt` if the grade may depend on the rest of the submission.
    Digests are stored with manual grades, which become outdated if the digest changes.
    """
    depends_on_submission = (
        question.audited
        or verdict.source
        or POINTER.search(verdict.written)
        or (has_unread_content and verdict.status.pending)  # it may refer to a photo
        or (not verdict.written and verdict.status is not Status.BLANK)
        or verdict.has_finding(FindingCode.FILES_DIFFER)
        or verdict.review_cause in FOLLOW_THROUGH_CAUSES
    )
    parts = [receipt if depends_on_submission else "", seed if question.varies else ""]
    return sha256(" ".join([*parts, *verdict.written.split()]).encode()).hexdigest()[:16]


def load_mark_rows(gradebook: Gradebook, student: str) -> dict[str, MarkRow]:
    """Return the rows of `student`, by question key."""
    rows = gradebook.execute("SELECT * FROM marks WHERE student = ?", [student])
    return {row[1]: MarkRow._make(row[2:]) for row in rows}


def write_mark_rows(change: Change, student: str, rows: Mapping[str, MarkRow]) -> None:
    """Write the rows that differ, and log those whose status, points or maximum changed."""
    old_rows = load_mark_rows(change.gradebook, student)
    changed = [(student, key, *row) for key, row in rows.items() if old_rows.get(key) != row]
    change.gradebook.executemany(f"REPLACE INTO marks {MARK_VALUES_SQL}", changed)
    for key, row in rows.items():
        if key in old_rows and old_rows[key][:3] != row[:3]:
            change.log_event("marks", student, key, old_rows[key][:3], row[:3])


def insert_pending_marks(
    gradebook: Gradebook, student: str, questions: Iterable[Question], reason: ReviewReason
) -> None:
    """Add a pending mark for each of `questions` for which `student` has no row."""
    digest = student.encode().hex().upper()  # an unknown answer matches no other student's
    for question in questions:
        verdict = Score(reasons=[reason]).to_verdict(question.id, question.max_points)
        row = [student, question.key, *create_mark_row(verdict, digest)]
        gradebook.execute(f"INSERT OR IGNORE INTO marks {MARK_VALUES_SQL}", row)


def update_manual_digests(gradebook: Gradebook, student: str, rows: Mapping[str, MarkRow]) -> None:
    """Keep manual grades current when a digest changes only because the grader has changed.

    Call it before `write_mark_rows`, and only if the student's files and variant are unchanged.
    """
    query = f"""
        SELECT key, marks.answer, written FROM hand_marks JOIN marks USING (student, key)
        WHERE student = ? AND NOT {IS_OUTDATED_SQL}
    """
    update = "UPDATE hand_marks SET answer = replace(answer, ?, ?) WHERE student = ? AND key = ?"
    for key, old_digest, old_text in gradebook.execute(query, [student]).fetchall():
        if key in rows and rows[key].answer_text == old_text:
            gradebook.execute(update, [old_digest, rows[key].answer_digest, student, key])
