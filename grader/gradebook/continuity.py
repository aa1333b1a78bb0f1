"""Matches a run's submissions to the stored students.

It rejects a run for another class or assignment, and moves a student's rows when their id changes,
as it does when a roster is added, corrected or omitted, or the download is from another source.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..config.assignment import Assignment
from ..grading.student import GradedSubmission, Job
from ..model.errors import UsageError
from ..submissions import Person, fold_case, is_anonymous_id
from ..utils.files import escape_filename
from .enrollment import StudentRecord, get_dropped_students, load_student_records
from .store import Change, Gradebook, get_setting, set_setting

STUDENT_TABLES = ("students", "marks", "hand_marks", "comments", "penalties", "history")


def require_same_class(
    gradebook: Gradebook,
    source: Path,
    assignment: Assignment,
    jobs: Sequence[Job],
    graded: Mapping[str, GradedSubmission],
) -> None:
    """Raise `UsageError` unless `jobs` may be a regrade, late work or resubmissions."""
    records = load_student_records(gradebook)
    if not records or is_mostly_unchanged(records, jobs):
        return
    stored_source = get_setting(gradebook, "source", str, '""')
    is_same_source = stored_source in ("", escape_filename(str(source)))
    stored_people = [record.person for record in records.values()]
    stored_people += get_setting(gradebook, "missing", list[Person])
    titles = {get_setting(gradebook, "assignment", Assignment).title, assignment.title}
    is_one_file_added = is_same_source and len(jobs) == 1 and jobs[0].student not in records
    if len(titles - {""}) > 1:
        reason = "has another title"
    elif has_other_exercises(records, graded) and not is_one_file_added:
        reason = "answers other exercises"
    elif is_one_file_added or is_same_class(stored_people, jobs, is_same_source):
        return
    else:
        reason = "may be another class's"
    raise UsageError(
        f"The output folder has marks for other work: this {reason}, and most of its files are "
        "new there. No mark was changed.\nGive another --out or, if this is late or "
        "resubmitted work for the same assignment, add --same-class."
    )


def is_mostly_unchanged(records: Mapping[str, StudentRecord], jobs: Sequence[Job]) -> bool:
    """Whether at least half of the returning students have their stored receipt.

    One match is not enough, since correct answers are often identical.
    """
    receipts = {
        fold_case(id): record.receipt
        for record in records.values()
        for id in (record.origin, *record.person.ids)
        if record.attempted
    }
    anonymous_receipts = {receipt for id, receipt in receipts.items() if is_anonymous_id(id)}
    matches = []
    for job in jobs:
        ids = map(fold_case, (job.submission.origin, *job.submission.owner.ids))
        stored_receipts = {receipts[id] for id in ids if id in receipts} or anonymous_receipts
        if job.fingerprint.receipt and stored_receipts:
            matches.append(job.fingerprint.receipt in stored_receipts)
    return any(matches) and 2 * sum(matches) >= len(matches)


def has_other_exercises(
    records: Mapping[str, StudentRecord], graded: Mapping[str, GradedSubmission]
) -> bool:
    """Whether most students attempt no exercise that they, or else the class, attempted before."""
    class_keys = {key for record in records.values() for key in record.attempted}
    keys_by_student = {student: set(record.attempted) for student, record in records.items()}
    mismatches = [
        (keys_by_student.get(student) or class_keys).isdisjoint(submission.attempted)
        for student, submission in graded.items()
        if submission.attempted and class_keys
    ]
    return 2 * sum(mismatches) > len(mismatches)


def is_same_class(
    stored_people: Sequence[Person], jobs: Sequence[Job], is_same_source: bool
) -> bool:
    """Ids such as s01 recur in other classes, so they count only with a name or the same source."""
    names = {id: person.name for person in stored_people for id in person.ids}
    owners = [job.submission.owner for job in jobs]
    name_pairs = [(names[id], owner.name) for owner in owners for id in owner.ids if id in names]
    if name_matches := [old == new for old, new in name_pairs if old and new]:
        return any(name_matches) or is_same_source
    is_small_addition = 2 * len(jobs) <= len(stored_people) and len(name_pairs) <= 1
    return is_small_addition or (bool(name_pairs) and is_same_source)


def find_old_ids(
    records: Mapping[str, StudentRecord], jobs: Sequence[Job], missing: Sequence[Person]
) -> dict[str, str]:
    """Map each changed id to its stored id. The members of a group may share a stored id."""
    origins = {job.student: job.submission.origin for job in jobs}
    current_ids = {*origins, *(person.id for person in missing)}
    old_ids = {}

    # Match by origin: the same entry in the download now belongs to another student.
    old_ids_by_origin = {
        record.origin: student
        for student, record in records.items()
        if record.origin in record.person.ids and record.origin != origins.get(student)
    }
    for job in jobs:
        origin, record = job.submission.origin, records.get(job.student)
        old_id = None if record and record.origin == origin else old_ids_by_origin.get(origin)
        # A student who is still in the class loses their rows only if the files are identical.
        if old_id and (
            old_id not in current_ids or records[old_id].receipt == job.fingerprint.receipt
        ):
            old_ids[job.student] = old_id

    # Match the remaining stored ids to new students by alias, and anonymous ones by receipt.
    unmatched = {fold_case(id): id for id in records.keys() - current_ids - {*old_ids.values()}}
    anonymous_ids = defaultdict(list)
    for student in filter(is_anonymous_id, sorted(unmatched.values())):
        anonymous_ids[records[student].receipt].append(student)
    for job in (job for job in jobs if job.student not in records):
        aliases = map(fold_case, job.submission.owner.ids)
        if old_id := next(filter(None, map(unmatched.get, aliases)), None):
            old_ids.setdefault(job.student, old_id)
        if candidates := anonymous_ids[job.fingerprint.receipt]:
            old_ids.setdefault(job.student, candidates.pop())
    return old_ids


def rename_students(change: Change, old_ids: Mapping[str, str]) -> None:
    """Apply the result of `find_old_ids` in one step, since two students may swap ids."""
    gradebook, new_ids = change.gradebook, defaultdict(list)
    for new_id, old_id in old_ids.items():
        new_ids[old_id].append(new_id)
    for table in STUDENT_TABLES:
        cursor = gradebook.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid")
        columns = [column[0] for column in cursor.description]
        index = columns.index("student")
        rows = [row for row in cursor if row[index] in new_ids]
        gradebook.executemany(f"DELETE FROM {table} WHERE rowid = ?", (row[:1] for row in rows))
        gradebook.executemany(
            f"REPLACE INTO {table} VALUES ({', '.join('?' for _ in columns[1:])})",
            ((*row[1:index], id, *row[index + 1 :]) for row in rows for id in new_ids[row[index]]),
        )
    dropped = get_dropped_students(gradebook)
    renamed = {new_id for new_id, old_id in old_ids.items() if old_id in dropped}
    set_setting(gradebook, "dropped", sorted((dropped - {*old_ids, *old_ids.values()}) | renamed))
    for new_id, old_id in old_ids.items():
        change.log_event("students", new_id, "", (old_id,), (new_id,))
