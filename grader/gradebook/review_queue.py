"""The review queue: what an instructor has yet to decide, and its groups of identical answers.

An enrolled student's answer is in the queue if it is pending and has no manual grade, or if it has
changed since it was graded manually. `QUEUED_ANSWERS_SQL` is the only definition of that rule: the
summary of `grader grade`, `review.csv` and the review pages all use it.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from hashlib import sha256
from typing import NamedTuple

from ..model.codes import Status
from ..model.ids import get_sort_key
from ..model.results import Question
from . import queries
from .enrollment import StudentRecord
from .store import EDITABLE_COLUMNS, IS_OUTDATED_SQL, Gradebook, encode_json

MAX_RUBRIC_ITEMS = 20
SUBMISSION_KEYS = ("", "late", "hand")  # the keys of the general comment and of the penalties

# The queries take `:keys`, a JSON list of question keys.
IS_SELECTED_SQL = """
    key IN (SELECT value FROM json_each(:keys)) AND student NOT IN (
        SELECT value FROM json_each((SELECT value FROM settings WHERE name = 'dropped'))
    )
"""
ALL_ANSWERS_SQL = f"""
    SELECT key, student, marks.answer, status, marks.points, hand_marks.points AS manual_points
    FROM marks LEFT JOIN hand_marks USING (student, key) WHERE {IS_SELECTED_SQL}
"""
# With a union, each half can use an index. With OR, every mark would be read.
QUEUED_ANSWERS_SQL = f"""
    {ALL_ANSWERS_SQL} AND hand_marks.points IS NULL
        AND status IN {tuple(status.value for status in Status if status.pending)}
    UNION ALL
    SELECT key, student, marks.answer, status, marks.points, hand_marks.points
    FROM hand_marks CROSS JOIN marks USING (student, key)
    WHERE {IS_SELECTED_SQL} AND {IS_OUTDATED_SQL}
"""
# It includes the comment, since a page shows only one and a decision replaces it for the group.
GROUP_ID_SQL = "printf('%s %s %s %s %s', answer, status, points, manual_points, hex(text))"


class QueuedAnswer(NamedTuple):
    student: str
    question_id: str
    automatic_status: Status
    has_outdated_grade: bool


class AnswerGroup(NamedTuple):
    """Students with the same answer digest, grade and comment, so one decision suits them all."""

    id: str  # it changes with the answer or the grade, so that a stale page matches no student
    size: int
    first_student: str


def load_review_queue(gradebook: Gradebook) -> list[QueuedAnswer]:
    ids_by_key = {question.key: question.id for question in queries.list_questions(gradebook)}
    query = f"SELECT student, key, status, manual_points FROM ({QUEUED_ANSWERS_SQL})"
    rows = gradebook.execute(query, {"keys": encode_json(list(ids_by_key))})
    return [
        QueuedAnswer(student, ids_by_key[key], Status(status), manual_points is not None)
        for student, key, status, manual_points in rows
    ]


def count_queued_answers(gradebook: Gradebook) -> Counter[str]:
    """Return the number of answers in the queue, by question id."""
    return Counter(answer.question_id for answer in load_review_queue(gradebook))


def list_fully_pending_students(gradebook: Gradebook) -> list[str]:
    """Return the students for whom each of several answers is pending and queued, as for a scan."""
    ids = {question.id for question in queries.list_questions(gradebook) if question.max_points}
    counts = Counter(
        answer.student
        for answer in load_review_queue(gradebook)
        if answer.question_id in ids and answer.automatic_status.pending
    )
    return sorted((id for id in counts if 1 < counts[id] == len(ids)), key=get_sort_key)


def iter_undecided_penalties(
    gradebook: Gradebook,
) -> Iterator[tuple[StudentRecord, queries.Penalty]]:
    penalized = {student for (student,) in gradebook.execute("SELECT student FROM penalties")}
    for student in queries.list_students(gradebook):
        if student in penalized:
            record = queries.get_student_record(gradebook, student)
            penalty = queries.load_penalty(gradebook, student, record.receipt)
            if penalty.percent is None:
                yield record, penalty


def get_answer_group(
    gradebook: Gradebook, key: str, index: int, include_all: bool
) -> AnswerGroup | None:
    """Return the group at `index`, largest first. `include_all` adds answers outside the queue."""
    query = f"""
        SELECT {GROUP_ID_SQL}, count(*), min(student)
        FROM ({ALL_ANSWERS_SQL if include_all else QUEUED_ANSWERS_SQL})
        LEFT JOIN comments USING (student, key) GROUP BY status, answer, points, manual_points, text
        ORDER BY 2 DESC, answer, 3 LIMIT 1 OFFSET :index
    """
    row = gradebook.execute(query, {"keys": encode_json([key]), "index": index}).fetchone()
    return AnswerGroup(*row) if row else None


def list_group_members(
    gradebook: Gradebook, key: str, group_id: str, include_all: bool
) -> list[str]:
    query = f"""
        SELECT student FROM ({ALL_ANSWERS_SQL if include_all else QUEUED_ANSWERS_SQL})
        LEFT JOIN comments USING (student, key) WHERE answer = :digest AND {GROUP_ID_SQL} = :id
    """
    parameters = {"keys": encode_json([key]), "id": group_id, "digest": group_id.partition(" ")[0]}
    return [student for (student,) in gradebook.execute(query, parameters)]


def list_rubric_items(gradebook: Gradebook, question: Question) -> list[tuple[Decimal, str]]:
    """Return (points, comment) for full, half and no credit, then for earlier manual grades.

    Shares of a total are omitted.
    """
    query = """
        SELECT points, max_points, coalesce(text, '')
        FROM hand_marks LEFT JOIN comments USING (student, key)
        WHERE key = ? AND NOT instr(answer, ' ') GROUP BY 1, 2, 3 ORDER BY min(hand_marks.rowid)
    """
    items = [(question.max_points, ""), (question.max_points / 2, ""), (Decimal(), "")]
    for points, max_points, comment in gradebook.execute(query, [question.key]):
        items.append((queries.rescale_points(points, max_points, question.max_points), comment))
    return list(dict.fromkeys(items))[:MAX_RUBRIC_ITEMS]


def compute_rows_version(
    gradebook: Gradebook,
    students: Collection[str],
    questions: Sequence[Question],
    extra_keys: Sequence[str] = (),
) -> str:
    """Return a digest of `questions` and of the rows that a decision on them reads or replaces.

    A form carries the digest, so that a write from a stale page can be rejected.
    """
    keys = [*(question.key for question in questions), *extra_keys]
    parameters = [encode_json(list(students)), encode_json(keys)]
    state: list[object] = [questions]
    for table, columns in {"marks": "status, points, answer", **EDITABLE_COLUMNS}.items():
        query = f"""
            SELECT student, key, {columns} FROM {table}
            WHERE student IN (SELECT value FROM json_each(?))
                AND key IN (SELECT value FROM json_each(?))
            ORDER BY student, key
        """
        state.append(gradebook.execute(query, parameters).fetchall())
    return sha256(encode_json(state).encode()).hexdigest()[:16]


def compute_submission_version(
    gradebook: Gradebook, questions: Sequence[Question], record: StudentRecord
) -> str:
    """Return the version for a total or a penalty, which applies to a whole submission."""
    students = [record.person.id]
    return record.receipt + compute_rows_version(gradebook, students, questions, SUBMISSION_KEYS)
