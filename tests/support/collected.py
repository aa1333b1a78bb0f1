"""Builds sources of submissions, collects them, and inspects the result."""

from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from grader.packs.question_set import get_built_in_questions
from grader.submissions import collect_class, get_column_id

from .downloads import DOWNLOADS, write_zip

SHEET = {"ch4.txt": "4.7: 0.752"}
MONDAY, TUESDAY = datetime(2026, 10, 5, 13, 15), datetime(2026, 10, 6, 1, 20)


def collect_source(source, **options):
    """Call `collect_class`, and unpack into a new directory beside `source`."""
    options.setdefault("column_id", partial(get_column_id, get_built_in_questions().has_id, {}))
    return collect_class(source, Path(mkdtemp(dir=source.parent)), **options)


def collect_download(directory, lms, *uploads, **options):
    return collect_source(DOWNLOADS[lms](directory / "class.zip", uploads), **options)


def collect_empty_files(directory, *names, **options):
    return collect_source(write_zip(directory / "class.zip", dict.fromkeys(names, "")), **options)


def write_table(directory, text):
    (path := directory / "table.csv").write_text(text, encoding="utf-8")
    return path


def read_files(submission):
    return {file.name: file.read_text(encoding="utf-8") for file in submission.files}


def get_student_ids(collected):
    return [submission.student for submission in collected.submissions]
