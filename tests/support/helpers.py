"""Helpers for inspecting results and output files."""

import csv
import shutil
from pathlib import Path

import pytest

import grader

ROOT = Path(__file__).parents[2]
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def get_codes(verdict_or_result):
    return [finding.code for finding in verdict_or_result.findings]


def index_by_id(result):
    return {answer.id: answer for answer in result.answers}


def flatten_answers(answers):
    """Convert `{id: [text, ...]}` to a list of `(id, text)` test parameters."""
    return [(id, text) for id, texts in answers.items() for text in texts]


def read_csv_rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_feedback(student, directory="marks"):
    (file,) = Path(directory, "feedback").glob(f"{student}.*")
    return file.read_text("utf-8")


def get_given_answers(result):
    """Return the verdicts on the answers that the submission contains."""
    return [a for a in result.answers if a.status != "blank" and not a.has_finding("not_found")]


def grade_first_answers(directory):
    """Return the verdict on each student's first answer, asserting that no file has a finding."""
    results = grader.grade(directory, jobs=2, timeout=60)
    assert [result.findings for result in results if result.findings] == []
    return {r.student: get_given_answers(r)[0] for r in results}
