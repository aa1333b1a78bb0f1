"""Instructors' commands: set an assignment, grade a class, and review and export its marks."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from ..config.assignment import Assignment
from ..config.loading import Options, load_assignment, parse_deadline
from ..model.codes import Finding, FindingCode
from ..reports.feedback import format_checklist, format_total
from ..reports.terminal import escape_control_characters, format_count
from ..sandbox.limits import DEFAULT_TIMEOUT
from .shared import (
    EXIT_CHECK_FAILED,
    PATH_TYPE,
    assignment_options,
    exit_on_grader_error,
    get_terminal_width,
    ids_argument,
    json_option,
    only_option,
    pass_options,
    print_output,
    question_set_options,
    require_new_path,
    sandbox_options,
    serve_site,
    server_options,
)

# `check` loads none of these.
lazy from ..batch import ProgressCallback, grade_class
lazy from ..gradebook.enrollment import get_dropped_students
lazy from ..gradebook.export import export_marks, load_dropped_students, load_marks
lazy from ..gradebook.overrides import apply_override, find_student
lazy from ..gradebook.queries import list_students, load_results
lazy from ..gradebook.review_queue import load_review_queue
lazy from ..gradebook.store import iter_history, open_gradebook
lazy from ..gradescope.bundle import write_bundle
lazy from ..reports.output_directory import update_outputs
lazy from ..reports.summary import format_class_summary, format_export_summary
lazy from ..sandbox.backends import SANDBOX_ADVICE, diagnose_r, diagnose_sandbox
lazy from ..tasks.handouts import write_assignment, write_handouts
lazy from ..web.review import ReviewSite

commands = click.Group()
assignment_argument = click.argument("assignment", metavar="ASSIGNMENT", type=PATH_TYPE)
directory_argument = click.argument("directory", metavar="DIR", type=PATH_TYPE)
roster_option = click.option(
    "--roster", metavar="FILE", help="The class list, such as the LMS's gradebook export."
)


@commands.command()
@ids_argument
@click.option(
    "-o", "--out", "output_file", metavar="FILE", default="assignment.toml", help="What to write."
)
@click.option("--title", metavar="TEXT", default="", help="Heads the feedback and the reports.")
@click.option("--variants", is_flag=True, help="Give each student on the roster their own numbers.")
@roster_option
@click.option("--deadline", metavar="TIME", help='Such as "2027-01-15 23:59".')
@click.option("--time-zone", metavar="NAME", default="", help="Such as America/New_York.")
@question_set_options
@pass_options
def assign(
    ids: Sequence[str],
    output_file: str,
    title: str,
    variants: bool,
    deadline: str | None,
    time_zone: str,
    options: Options,
) -> None:
    """Write an assignment file that explains each setting.

    \b
    Example:  grader assign 4.6 4.7 roc --variants --roster gradebook.csv
    """
    path = require_new_path(output_file)
    settings = Assignment(
        title=title,
        exercises=ids,
        variants=variants,
        deadline=parse_deadline(deadline) if deadline else None,
        time_zone=time_zone,
    )
    secret_path = write_assignment(load_assignment(options, settings), path)
    print_output(
        f"Wrote {output_file}. Edit it as you like, then run: grader handout {output_file}"
    )
    if secret_path:
        print_output(
            f"Keep {secret_path.name} from students, and do not lose it: marking needs it."
        )


@commands.command()
@assignment_argument
@click.option(
    "-o",
    "--out",
    "directory",
    metavar="DIR",
    type=PATH_TYPE,
    default="handouts",
    help="Where to write.",
)
@click.option("--as", "file_type", metavar="TYPE", help="txt, md, py or ipynb.")
def handout(assignment: Path, directory: Path, file_type: str | None) -> None:
    """Write the file to hand out, or one for each student."""
    paths = write_handouts(assignment, directory, file_type)
    print_output(f"Wrote {format_count(len(paths), 'handout')} in {directory}.")


@commands.command()
@click.argument("source")
@click.option(
    "-o", "--out", "directory", metavar="DIR", required=True, help="Where to keep the results."
)
@only_option
@assignment_options
@roster_option
@click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=os.cpu_count(),
    help="How many processes to use.  [default: one per core]",
)
@click.option("--fresh", is_flag=True, help="Mark even the work that has not changed.")
@click.option("--new-settings", is_flag=True, help="Do without options that the last run had.")
@click.option("--same-class", is_flag=True, help="Add to DIR though no file was graded there.")
@sandbox_options
@json_option
@pass_options
def grade(source: str, directory: str, as_json: bool, options: Options) -> None:
    """Mark a class's folder, LMS download or form responses.

    To regrade, run it again with the same options. Marks that you gave by hand are kept.

    \b
    Examples:  grader grade submissions --out marks
               grader grade download.zip --out marks --assignment assignment.toml

    Exits with 0 once everyone has a row, 2 for a bad request, and 3 if the grader itself
    failed on an answer.
    """
    with show_progress_bar() as progress:
        class_result = grade_class(source, directory, options, progress)
    if as_json:
        print_output(class_result.as_dict())
    else:
        with open_gradebook(Path(directory)) as gradebook:
            queue = load_review_queue(gradebook)
        summary = format_class_summary(class_result, get_terminal_width(), queue)
        print_output(f"{summary}\n\nWrote grades.csv, report.html and feedback/ in {directory}")
    exit_on_grader_error(class_result.results)


@contextmanager
def show_progress_bar() -> Iterator[ProgressCallback]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=100, label="Marking", file=sys.stderr, hidden=hidden) as bar:
        yield lambda done_count, total_count: bar.update(100 * done_count // total_count - bar.pos)


@commands.command()
@directory_argument
@click.argument("student")
@click.argument("id", required=False)
@click.argument("points", required=False)
@click.option("--comment", metavar="TEXT", help="On the answer, or with no ID on the whole work.")
@click.option("--penalty", metavar="PERCENT", help="Takes the place of any late penalty.")
@click.option("--clear", is_flag=True, help="Take back the hand mark, or with no ID the penalty.")
@click.option(
    "--drop/--restore", default=None, help="Leave the student out of every output, or undo that."
)
def override(
    directory: Path,
    student: str,
    id: str | None,
    points: str | None,
    comment: str | None,
    penalty: str | None,
    clear: bool,
    drop: bool | None,
) -> None:
    """Give a mark, comment or penalty, or drop a student.

    ID is an answer, a part, an exercise, or `all` for the whole work.

    \b
    Examples:  grader override marks s06 roc.a 0.5 --comment "One step is missing."
               grader override marks s06 --penalty 0
               grader override marks s07 all 10.5
               grader override marks s08 --drop
    """
    with open_gradebook(directory) as gradebook:
        person = find_student(gradebook, student)
        apply_override(gradebook, person, id, points, comment, penalty, clear, drop)
        update_outputs(gradebook, directory, print_escaped, [person.id])
        results = load_results(gradebook, set(list_students(gradebook)) & {person.id})
        is_dropped = person.id in get_dropped_students(gradebook)
    fallback = "Dropped. --restore brings everything back." if is_dropped else "Nothing handed in."
    summary = next((format_total(r) for r in results if r.student == person.id), fallback)
    print_escaped(f"{person.label}  {summary}")


def print_escaped(text: str) -> None:
    print_output(escape_control_characters(text))


@commands.command()
@directory_argument
@click.argument("student", required=False)
@json_option
def history(directory: Path, student: str | None, as_json: bool) -> None:
    """List every change to marks, comments and penalties."""
    with open_gradebook(directory) as gradebook:
        events = list(iter_history(gradebook, student and find_student(gradebook, student).id))
    if as_json:
        print_output({"history": [event._asdict() for event in events]})
    else:
        print_escaped("\n".join(f"{e.at}  {e}" for e in events) or "Nothing has changed.")


@commands.command()
@directory_argument
@click.argument("gradebook", type=PATH_TYPE)
@click.option(
    "-o",
    "--out",
    "path",
    metavar="FILE",
    type=PATH_TYPE,
    help="[default: DIR/upload.csv or the like]",
)
@click.option("--column", metavar="NAME", help="Which to fill, if there are several.")
@click.option("--include-pending", is_flag=True, help="Count points that are pending as lost.")
def export(
    directory: Path, gradebook: Path, path: Path | None, column: str | None, include_pending: bool
) -> None:
    """Fill in a copy of the LMS's gradebook file, to upload.

    A mark that is still pending is left out. One whose penalty is undecided always is.

    \b
    Example:  grader export marks gradebook.csv --column "Chapter 4"
    """
    path = path or directory / f"upload{gradebook.suffix}"
    marks, dropped = load_marks(directory), load_dropped_students(directory)
    result = export_marks(gradebook, path, marks, column, include_pending, dropped)
    advice = f"Upload {path}" if result.written else "There is nothing to upload yet."
    print_output(f"{format_export_summary(result, get_terminal_width())}\n\n{advice}")


@commands.command()
@assignment_argument
@click.option(
    "-o", "--out", "output_file", metavar="FILE", default="autograder.zip", help="What to write."
)
@pass_options
def gradescope(output_file: str, options: Options) -> None:
    """Build an autograder to upload to Gradescope."""
    write_bundle(load_assignment(options), require_new_path(output_file))
    print_output(f"Wrote {output_file}. It holds the key and any secret, so keep it from students.")


@commands.command()
@json_option
def doctor(as_json: bool) -> None:
    """Say whether this machine can confine code, and has R.

    Exits with 0 if code can be confined, and 1 if not.
    """
    guarantees, problem = diagnose_sandbox(DEFAULT_TIMEOUT)
    is_confined = not problem and all(guarantees.values())
    r_finding = diagnose_r()
    if as_json:
        report = {"confined": is_confined, "guarantees": guarantees, "problem": problem}
        print_output(report | {"r": r_finding.message})
    else:
        advice = f"Code cannot be confined: {problem or 'see above'}. {SANDBOX_ADVICE}"
        findings = [] if is_confined else [Finding(FindingCode.UNCONFINED, advice)]
        print_output(format_checklist(guarantees, [*findings, r_finding], get_terminal_width()))
    sys.exit(0 if is_confined else EXIT_CHECK_FAILED)


@commands.command()
@directory_argument
@server_options
def review(directory: Path, port: int, no_browser: bool) -> None:
    """Mark what is pending, in a browser.

    \b
    Example:  grader review marks
    """
    serve_site(ReviewSite(directory), port, no_browser)
