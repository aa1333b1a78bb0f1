"""Writes the CSV files and HTML pages in a class's output directory, from its gradebook."""

import csv
import io
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from ..config.assignment import Assignment
from ..config.late_policy import get_feedback_level
from ..gradebook import enrollment, queries
from ..gradebook.review_queue import QueuedAnswer, load_review_queue
from ..gradebook.store import (
    GRADEBOOK_FILENAME,
    Gradebook,
    get_setting,
    has_gradebook,
    set_setting,
    transaction,
)
from ..model.errors import UsageError
from ..model.results import Result, to_json_number
from ..packs.variants import Variant
from ..submissions import Person
from ..utils.files import write_atomically
from ..utils.pool import map_in_processes
from .html.pages import render_class_report, render_feedback_page
from .terminal import escape_control_characters

PAGE_SIGNATURE = b'<body class="grader">'  # in every page that the grader writes
OUTDATED_GRADE_MESSAGE = "This answer has changed since it was marked."

type CsvRow = Sequence[str | float]
type Notify = Callable[[str], None]


def require_gradebook(directory: Path) -> None:
    """Raise `UsageError` if `directory` has generated pages but a missing or empty gradebook."""
    pages = chain(directory.glob("report.html"), directory.glob("feedback/*.html"))
    if not has_gradebook(directory) and any(map(is_generated_page, pages)):
        raise UsageError(
            f"{directory} was graded before, but its {GRADEBOOK_FILENAME} is missing or empty. "
            "That file has your hand marks and comments, so nothing was changed.\n"
            "Put it back from a backup or the bin or, to start again, give another --out."
        )


def update_outputs(
    gradebook: Gradebook, directory: Path, notify: Notify, students: Collection[str]
) -> None:
    """Call `write_outputs` after a committed decision, and report a failure as a notice."""
    try:
        write_outputs(gradebook, directory, notify, students)
    except (UsageError, OSError, sqlite3.Error) as error:
        notify(f"Your decision is stored. Run `grader grade` to update the outputs, since {error}")


def write_outputs(
    gradebook: Gradebook,
    directory: Path,
    notify: Notify,
    students: Collection[str] | None = None,
    jobs: int = 1,
) -> list[Result]:
    """Write the CSV files, the report, and the feedback of `students` (by default, everyone)."""
    with transaction(gradebook):  # so that no decision is committed between reading and writing
        results = queries.load_results(gradebook)
        grade_rows = iter_grade_rows(results, enrollment.get_missing_students(gradebook))
        write_csv(gradebook, directory / "grades.csv", grade_rows, notify)
        review_rows = iter_review_rows(results, load_review_queue(gradebook))
        write_csv(gradebook, directory / "review.csv", review_rows, notify)

        assignment = get_setting(gradebook, "assignment", Assignment)
        edition = get_setting(gradebook, "edition", str)
        report = render_class_report(results, assignment, edition)
        notices = write_page(directory / "report.html", report)

        (directory / "feedback").mkdir(exist_ok=True)
        enrolled = {result.student for result in results}
        for student in enrollment.get_dropped_students(gradebook).union(students or ()) - enrolled:
            remove_feedback(directory, student)
        items = [
            (result, queries.get_student_record(gradebook, result.student).variant)
            for result in results
            if students is None or result.student in students
        ]
        write_item = partial(write_feedback, directory, assignment, edition)
        for notice in chain(notices, *map_in_processes(write_item, items, jobs)):
            notify(notice)
    return results


def get_feedback_filename(student: str) -> str:
    return f"feedback/{student}.html"


def write_feedback(
    directory: Path, assignment: Assignment, edition: str, item: tuple[Result, Variant]
) -> list[str]:
    result, variant = item
    question_set = assignment.question_set.with_edition_name(edition).with_variant(variant)
    level = get_feedback_level(assignment)
    html = render_feedback_page(result, question_set, level, assignment.title)
    return write_page(directory / get_feedback_filename(result.student), html)


def remove_feedback(directory: Path, student: str) -> None:
    if is_generated_page(path := directory / get_feedback_filename(student)):
        path.unlink()


def is_generated_page(path: Path) -> bool:
    return path.is_file() and PAGE_SIGNATURE in path.read_bytes()


def write_page(path: Path, html: str) -> list[str]:
    """Write `html`. Back up an existing file that the grader did not write, and return a notice."""
    notices = []
    if path.is_file() and not is_generated_page(path):
        notices.append(f"{path.name} was not the grader's, and is kept as {move_to_backup(path)}.")
    write_atomically(path, html.encode())
    return notices


def move_to_backup(path: Path) -> str:
    """Rename `report.html`, say, to the first unused `report.N.html`, and return that name."""
    backups = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    return path.rename(next(backup for backup in backups if not backup.exists())).name


def write_csv(gradebook: Gradebook, path: Path, rows: Iterable[CsvRow], notify: Notify) -> None:
    """Write `rows`, and store the file's digest. Back up a file that was edited since then."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(escape_cell, row) for row in rows)
    content = buffer.getvalue().encode()
    digest, old_digest = sha256(content).hexdigest(), get_setting(gradebook, path.name, str, '""')
    if path.exists() and sha256(path.read_bytes()).hexdigest() not in (digest, old_digest):
        backup = move_to_backup(path)
        notify(f"{path.name} had been edited, and is kept as {backup}. Use `grader override`.")
    write_atomically(path, content)
    set_setting(gradebook, path.name, digest)


def escape_cell(cell: str | float) -> str | float:
    """Replace control characters, and quote text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    prefix = "'" if cell.lstrip().startswith(("=", "+", "-", "@")) else ""
    return prefix + escape_control_characters(cell)


def iter_grade_rows(results: Sequence[Result], missing: Sequence[Person]) -> Iterator[CsvRow]:
    ids = [answer.id for answer in results[0].answers]
    yield ["student", "score", "max_score", "pending", *ids, "penalty", "name", "notes"]
    for result in results:
        totals = map(to_json_number, (result.score, result.max_score, result.pending))
        points = (
            answer.status.value if answer.status.pending else to_json_number(answer.points)
            for answer in result.answers
        )
        penalty = "review" if result.penalty_percent is None else to_json_number(result.penalty)
        notes = " ".join(finding.message for finding in (*result.findings, *result.flags))
        yield [result.student, *totals, *points, penalty, result.name, notes]
    for person in missing:
        yield [person.id, *[""] * (len(ids) + 4), person.name, "Nothing was handed in."]


def iter_review_rows(results: Sequence[Result], queue: Sequence[QueuedAnswer]) -> Iterator[CsvRow]:
    yield ["student", "id", "status", "max_points", "written", "why"]
    queued = {(answer.student, answer.question_id) for answer in queue}
    for result in results:
        figure_text = f"A figure: see {get_feedback_filename(result.student)}"
        for answer in result.answers:
            if (result.student, answer.id) in queued:
                text = figure_text if answer.picture else answer.written
                messages = " ".join(finding.message for finding in answer.findings)
                reason = OUTDATED_GRADE_MESSAGE if answer.by_hand else messages
                max_points = to_json_number(answer.max_points)
                yield [result.student, answer.id, answer.status.value, max_points, text, reason]
