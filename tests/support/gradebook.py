"""Helpers for tests that grade the directory `class` into the directory `marks`."""

import json
from pathlib import Path

import grader

from .helpers import read_csv_rows

PROSE = "4.4d: Hardly any rows are near."


def regrade_first_student(**options):
    return grader.grade("class", "marks", **options)[0]


def read_grades_column(name):
    return {row["student"]: row[name] for row in read_csv_rows("marks/grades.csv")}


def read_outputs(directory="marks"):
    """Return the content of each CSV file and page, by relative path."""
    paths = [*Path(directory).glob("*.csv"), *Path(directory).rglob("*.html")]
    return {path.relative_to(directory): path.read_bytes() for path in paths}


def read_history(run_cli, *arguments):
    return json.loads(run_cli("history", "marks", *arguments, "--json").stdout)["history"]
