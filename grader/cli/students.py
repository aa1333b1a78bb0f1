"""Students' commands: read the exercises, and check and submit answers."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
lazy import shlex

import click

from ..api import check_files
from ..config.loading import Options, load_assignment
from ..model.errors import UsageError
from ..packs.question_set import FieldsByExercise, QuestionSet
from ..reports.feedback import format_feedback, format_parsed_answers
from ..reports.starters import create_starter, get_default_suffix
from .shared import (
    EXIT_CHECK_FAILED,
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
lazy from ..reports.exercises import (
    format_catalog,
    format_questions,
    format_solutions,
    serialize_exercise,
)
lazy from ..tasks.extract import extract_sheet
lazy from ..tasks.submit import write_submission_archive
lazy from ..web.practice import PracticeSite

commands = click.Group()
files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True)
student_option = click.option(
    "--student", metavar="ID", default="", help="Use this student's personal numbers."
)


class ExerciseSelection(NamedTuple):
    question_set: QuestionSet
    fields: FieldsByExercise
    ids: Sequence[str]  # empty if every exercise is selected


def select_exercises(ids: Sequence[str], options: Options) -> ExerciseSelection:
    """Select `ids`, or else the assignment's exercises, or else every exercise."""
    assignment = load_assignment(options)
    if assignment.variants and not options.student:
        raise UsageError("This assignment's numbers are personal. Say whose, with --student.")
    question_set = assignment.question_set.with_variant(assignment.find_variant(options.student))
    question_set = question_set.with_assigned(tuple(assignment.assigned_ids or ids))
    ids = ids or assignment.assigned_ids
    return ExerciseSelection(question_set, question_set.select(ids or question_set.ids), ids)


def serialize_exercises(fields: FieldsByExercise) -> dict[str, Any]:
    return {"exercises": [serialize_exercise(*item) for item in fields.items()]}


@commands.command("list")
@assignment_options
@student_option
@json_option
@pass_options
def list_exercises(as_json: bool, options: Options) -> None:
    """List the exercises and their answer ids."""
    fields, width = select_exercises([], options).fields, get_terminal_width()
    print_output(serialize_exercises(fields) if as_json else format_catalog(fields, width))


@commands.command()
@ids_argument
@assignment_options
@student_option
@json_option
@pass_options
def show(ids: Sequence[str], as_json: bool, options: Options) -> None:
    """Show the text of an exercise or a part.

    \b
    Examples:  grader show 4.6
               grader show 4.10 --edition 1
    """
    fields, width = select_exercises(ids, options).fields, get_terminal_width()
    print_output(serialize_exercises(fields) if as_json else format_questions(fields, width))


@commands.command()
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option(
    "-o",
    "--out",
    "output_file",
    metavar="FILE",
    help="Where to write, or - to print.  [default: answers.txt or .py]",
)
@assignment_options
@student_option
@pass_options
def new(ids: Sequence[str], output_file: str | None, options: Options) -> None:
    """Write a starter sheet, script or notebook.

    With no ids, it has every exercise that the file's type can hold.

    \b
    Examples:  grader new 4.6 4.7 roc --out homework.txt
               grader new 4.6 --seed 7
               grader new 4.13 4.14 --out homework.ipynb
    """
    question_set, fields, ids = select_exercises(ids, options)
    default_suffix = get_default_suffix(fields) if ids or options.assignment else ".txt"
    if output_file == "-":
        click.echo(create_starter(question_set, fields, default_suffix, ids=ids), nl=False)
        return
    path = require_new_path(output_file or f"answers{default_suffix}")
    path.write_text(create_starter(question_set, fields, path.suffix, ids=ids), encoding="utf-8")
    print_output(f"Wrote {path}. Fill it in, then run: grader check {path}")


@commands.command()
@files_argument
@only_option
@assignment_options
@student_option
@sandbox_options
@json_option
@click.option("--explain", is_flag=True, help="Show how each answer was picked out of its text.")
@pass_options
def check(files: Sequence[str], as_json: bool, explain: bool, options: Options) -> None:
    """Mark one student's answers, with hints.

    \b
    Examples:  grader check answers.txt
               grader check answers.json --only 4.6 --json

    Exits with 0 if no mark was lost, 1 if one was or nothing could be marked, 2 for a bad
    request, and 3 if the grader itself failed.
    """
    result = check_files(list(map(Path, files)), load_assignment(options), options)
    print_output(
        result.as_dict() if as_json else format_feedback(result, get_terminal_width(), explain)
    )
    exit_on_grader_error([result])
    if not result.answers or result.score + result.pending < result.max_score:
        sys.exit(EXIT_CHECK_FAILED)


@commands.command()
@files_argument
@click.option(
    "-o",
    "--out",
    "output_file",
    metavar="FILE",
    default="-",
    help="Where to write.  [default: print]",
)
@assignment_options
@student_option
@sandbox_options
@pass_options
def extract(files: Sequence[str], output_file: str, options: Options) -> None:
    """Write the answers found in a write-up as a sheet.

    \b
    Example:  grader extract homework.ipynb -o answers.txt
    """
    path = None if output_file == "-" else require_new_path(output_file)
    sheet = extract_sheet(list(map(Path, files)), options)
    if not path:
        click.echo(sheet.text, nl=False)
        return
    path.write_text(sheet.text, encoding="utf-8")
    arguments = shlex.join([str(path), *(files if sheet.has_code else ())])
    print_output(f"Wrote {path}. Correct it, then run: grader check {arguments}")


@commands.command()
@ids_argument
@assignment_options
@student_option
@pass_options
def solution(ids: Sequence[str], options: Options) -> None:
    """Show the worked solution of an exercise or a part.

    \b
    Example:  grader solution 4.6b
    """
    print_output(format_solutions(select_exercises(ids, options).fields, get_terminal_width()))


@commands.command()
@files_argument
@click.option(
    "-o", "--out", "output_file", metavar="FILE", default="submission.zip", help="What to write."
)
@only_option
@assignment_options
@sandbox_options
@pass_options
def submit(files: Sequence[str], output_file: str, options: Options) -> None:
    """Write the file to upload, and show what is in it.

    \b
    Example:  grader submit answers.txt
    """
    notice = f"Replaced the earlier {output_file}. " if Path(output_file).exists() else ""
    result = write_submission_archive(list(map(Path, files)), Path(output_file), options)
    print_output(
        f"{format_parsed_answers(result, get_terminal_width())}\n\n"
        f"{notice}Upload {output_file}. Its receipt is {result.receipt}."
    )


@commands.command()
@click.option(
    "--file", metavar="FILE", default="practice.json", help="Where to keep what you type."
)
@question_set_options
@server_options
@pass_options
def practice(file: str, port: int, no_browser: bool, options: Options) -> None:
    """Practise in a browser, with hints and fresh numbers."""
    # The site draws further variants, so the seed is its first one and not the assignment's.
    assignment = load_assignment(replace(options, seed=None))
    seed = None if options.seed is None else str(options.seed)
    serve_site(PracticeSite(assignment, Path(file), seed), port, no_browser)
