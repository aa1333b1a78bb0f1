"""`grader extract`: formats the answers in a student's files as a sheet, without grading them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..api import open_student_job
from ..config.loading import Options, load_assignment
from ..extraction.answers import list_answer_entries
from ..extraction.sheet import COMMENT, AnswerSource, Entry
from ..grading.student import extract_submission
from ..model.errors import BlankAnswerError, UsageError
from ..reports.starters import StarterBlock, format_blocks, get_sheet_settings
from ..reports.terminal import escape_control_characters
from ..text.candidates import Decision

SHEET_INSTRUCTIONS = (
    "These are the answers that were found. Correct any that were misread, and fill in those left "
    "empty. Hand in your code with this sheet, so that its method can be checked."
)


class ExtractedSheet(NamedTuple):
    text: str
    has_code: bool  # if so, the method audit needs the original files too


def extract_sheet(paths: Sequence[Path], options: Options) -> ExtractedSheet:
    assignment = load_assignment(options)
    with open_student_job(paths, assignment, options) as (job, runner):
        files, question_set, *_ = extract_submission(assignment, job, runner)
    entries = [e for e in list_answer_entries(files) if not isinstance(e.content, BlankAnswerError)]
    if not entries:
        messages = (finding.message for file in files for finding in file.findings)
        raise UsageError(" ".join(messages) or "No answer was found.")
    settings = (f"{name}: {value}" for name, value in get_sheet_settings(question_set).items())
    blocks = [(SHEET_INSTRUCTIONS, "\n".join(settings)), *map(format_entry, entries)]
    text = escape_control_characters(format_blocks(blocks, COMMENT))
    return ExtractedSheet(text, bool(job.submission.code))


def format_entry(entry: Entry) -> StarterBlock:
    """Leave an uncertain answer blank, since a sheet would present it as certain."""
    comments = [f"From {entry.source.location}."] if entry.source else []
    answer = ""
    match entry.content, entry.source:
        case str(text), _:
            answer = text
        case Exception() as error, _:
            comments.append(str(error))
        case Decision() as decision, AnswerSource(text=text) as source:
            if reason := source.reason or entry.reason or decision.reason:
                comments.append(f"{reason.message} It was read as: {' '.join(text.split())}")
            else:
                answer = text
        case _:
            comments.append("This is code or a figure, which a sheet cannot hold.")
    separator = "\n" if "\n" in answer else " "
    return " ".join(comments), f"{entry.id}:{separator}{answer}".rstrip()
