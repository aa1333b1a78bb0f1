"""The terminal summaries of `grader grade` and `grader export`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean, median

import click

from ..config.assignment import Assignment
from ..gradebook.enrollment import load_student_records
from ..gradebook.export import ExportResult
from ..gradebook.queries import list_students
from ..gradebook.review_queue import QueuedAnswer
from ..gradebook.store import Gradebook, get_setting
from ..model.codes import Status
from ..model.results import ClassResult, Result, to_json_number
from . import analysis
from .terminal import format_count, wrap_text

MAX_SECTION_LINES = 8
MAX_LINES_PER_CODE = 5
MAX_MESSAGES_PER_LINE = 2
MAX_STUDENTS_PER_EXERCISE = 5
RARE_EXERCISE_FRACTION = 0.1  # of the class. An exercise that one student attempted is always rare.
PENDING_DESCRIPTIONS = frozendict(
    {
        Status.REVIEW: "for you to mark",
        Status.GRADER_ERROR: "that the grader failed on",
        Status.UNREADABLE: "that could not be read",
    }
)
OUTDATED_DESCRIPTION = "whose hand mark you must confirm"


def format_class_summary(run: ClassResult, width: int, queue: Sequence[QueuedAnswer]) -> str:
    results = run.results
    max_score = format_count(to_json_number(results[0].max_score), "point")
    title = f"{format_count(len(results), 'student')}, marked out of {max_score}"
    events = truncate_lines(list(map(str, run.moved)), MAX_SECTION_LINES, "run `grader history`")
    tasks = [*describe_review_queue(queue, results), *run.notices, *describe_findings(results)]
    sections = {
        title: list(format_statistics(run)),
        "Commonest mistakes": list(format_common_mistakes(results, width)),
        "Marks that moved": indent_lines(events, width),
        "Nothing handed in": format_id_list(run.missing, width),
        "Not on the roster": format_id_list(run.unmatched, width),
        "Dropped": format_id_list(run.dropped, width),
        "Needs your attention": indent_lines(tasks, width),
    }
    return format_sections(sections)


def format_statistics(run: ClassResult) -> Iterator[str]:
    if scores := analysis.get_final_scores(run.results):
        yield (
            f"  mean {mean(scores):.1f}, median {median(scores):g}, "
            f"lowest {min(scores):g}, highest {max(scores):g}"
        )
    if pending_count := len(run.results) - len(scores):
        suffix = ", left out of those figures" if scores else ""
        yield f"  {pending_count} with something pending{suffix}"
    if run.reused:
        yield f"  {run.reused} unchanged since the last run"


def format_common_mistakes(results: Sequence[Result], width: int) -> Iterator[str]:
    for id, code, student_count, hint, _ in analysis.find_common_mistakes(results)[
        :MAX_SECTION_LINES
    ]:
        yield f"  {student_count:>4}  {id}  {code}"
        yield wrap_text(hint, width, " " * 8)


def describe_review_queue(
    queue: Sequence[QueuedAnswer], results: Sequence[Result]
) -> Iterator[str]:
    """Yield a count of each kind of queued answer, and a count of the undecided penalties."""
    counts = Counter(
        OUTDATED_DESCRIPTION if is_outdated else PENDING_DESCRIPTIONS[status]
        for _, _, status, is_outdated in queue
    )
    for description in (*PENDING_DESCRIPTIONS.values(), OUTDATED_DESCRIPTION):
        if answer_count := counts[description]:
            yield f"{format_count(answer_count, 'answer')} {description}: run `grader review`"
    if undecided_count := sum(result.penalty_percent is None for result in results):
        students = format_count(undecided_count, "student")
        yield f"{students} whose penalty you must set: run `grader review`"


def describe_findings(results: Sequence[Result]) -> Iterator[str]:
    """Yield a line per student and code. The limit is per code, so that no code hides another."""
    messages_by_code: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for code, message in (*result.findings, *result.flags):
            messages_by_code[code][result.student].append(message)
    for by_student in sorted(messages_by_code.values(), key=len):
        lines = [f"{id}: {join_messages(messages)}" for id, messages in by_student.items()]
        yield from truncate_lines(lines, MAX_LINES_PER_CODE, "see the notes in grades.csv")


def join_messages(messages: Sequence[str]) -> str:
    omitted_count = len(messages) - MAX_MESSAGES_PER_LINE
    suffix = f" And {omitted_count} more like this." if omitted_count > 0 else ""
    return " ".join(messages[:MAX_MESSAGES_PER_LINE]) + suffix


def describe_rare_exercises(gradebook: Gradebook, assignment: Assignment) -> Iterator[str]:
    """Yield a notice if exercises that few students attempted raise everyone's maximum."""
    if assignment.assigned_ids or len(students := list_students(gradebook)) < 2:
        return
    records, students_by_id = load_student_records(gradebook), defaultdict(list)
    question_set = assignment.question_set.with_edition_name(get_setting(gradebook, "edition", str))
    for student in students:
        for id in filter(None, map(question_set.edition.get_id, records[student].attempted)):
            students_by_id[id].append(student)
    ids = [id for id in question_set.ids if id in students_by_id]
    max_student_count = max(1, RARE_EXERCISE_FRACTION * len(students))
    rare_ids = [id for id in ids if len(students_by_id[id]) <= max_student_count]
    if rare_ids and (common_ids := [id for id in ids if id not in rare_ids]):
        selected = question_set.select(rare_ids)
        points = sum(field.points for fields in selected.values() for field in fields)
        labels = (
            f"{id} ({', '.join(students_by_id[id][:MAX_STUDENTS_PER_EXERCISE])})" for id in rare_ids
        )
        yield (
            f"Everyone's maximum includes {format_count(points, 'point')} for what almost nobody "
            f"attempted: {', '.join(labels)}. To leave that out, add --only {','.join(common_ids)}"
        )


def format_export_summary(export: ExportResult, width: int) -> str:
    destination = f"In {export.column}."
    if export.maximum is None:
        destination += " The file states no maximum, so marks are not scaled."
    elif export.scaled:
        destination += f" Scaled to {export.maximum} points."
    changes = [f"{student}: {old} -> {new}" for student, old, new in export.changed]
    sections = {
        f"{format_count(len(export.written), 'mark')} written": indent_lines([destination], width),
        "Marks that were there already, and have changed": indent_lines(changes, width),
    }
    ids_by_title = {
        "Written as they stand, with pending points as lost": export.written_while_pending,
        "Left out, as pending": export.pending,
        "Left out until you set their penalty, in `grader review`": export.undecided_penalty,
        "Left as excused": export.excused,
        "Left as they were, since you dropped them": [person.id for person in export.dropped],
        "Left as they were, with no mark": [person.id for person in export.without_mark],
        "Marked, but with no row of their own": [person.id for person in export.without_row],
    }
    sections |= {title: format_id_list(ids, width) for title, ids in ids_by_title.items()}
    return format_sections(sections)


def format_sections(sections: Mapping[str, Sequence[str]]) -> str:
    """Join the sections that have lines, each under its title."""
    return "\n\n".join(
        "\n".join([click.style(title, bold=True), *lines])
        for title, lines in sections.items()
        if lines
    )


def format_id_list(ids: Sequence[str], width: int) -> list[str]:
    return indent_lines([", ".join(ids)], width) if ids else []


def indent_lines(lines: Sequence[str], width: int) -> list[str]:
    return [wrap_text(line, width, "  ") for line in lines]


def truncate_lines(lines: Sequence[str], max_count: int, hint: str) -> list[str]:
    """Return at most `max_count` lines, and then a count of the rest with `hint`."""
    footer = [f"and {len(lines) - max_count} more: {hint}"] if len(lines) > max_count else []
    return [*lines[:max_count], *footer]
