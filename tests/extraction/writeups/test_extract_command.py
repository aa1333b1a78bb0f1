"""`grader extract`, which converts a write-up to a sheet."""

from pathlib import Path

from support.helpers import ROOT
from support.writeups import (
    LDA,
    LOAD,
    summarize_answers,
)

import grader


def test_extracted_sheet_has_the_same_verdicts(run_cli):
    writeup_path = ROOT / "submissions/s09.md"
    assert run_cli("extract", writeup_path, "-o", "sheet.txt").exit_code == 0
    assert "// From line" in Path("sheet.txt").read_text()
    assert summarize_answers(grader.check("sheet.txt")) == summarize_answers(
        grader.check(writeup_path)
    )
    assert run_cli("extract", writeup_path, "-o", "sheet.txt").exit_code == 2


def test_conflicting_candidates_leave_the_answer_empty(run_cli):
    Path("s01.md").write_text("Question 7\n\nThe probability is 0.75. The probability is 0.25.")
    sheet = run_cli("extract", "s01.md").stdout
    assert sheet.endswith("\n4.7:\n")
    assert "0.75" in sheet and "0.25" in sheet


def test_file_without_answers_is_rejected(run_cli):
    Path("s01.md").write_text("Nothing yet.")
    result = run_cli("extract", "s01.md")
    assert (result.exit_code, "No answer was found in s01.md" in result.output) == (2, True)


def test_uncertain_candidate_leaves_the_answer_empty(run_cli):
    Path("s01.md").write_text(
        "Question 8\n\nLogistic regression, which is the worse choice, is out.\nSo KNN, perhaps."
    )
    sheet = run_cli("extract", "s01.md").stdout
    assert sheet.endswith("\n4.8.method:\n")
    assert "KNN" in sheet


def test_suggested_check_command_includes_the_code_file(run_cli):
    leaking_code = LDA.replace("early", "weeks")
    Path("s01.py").write_text(f"# Exercise 13\n{LOAD}# (e)\n{leaking_code}")
    output = run_cli("extract", "s01.py", "-o", "sheet.txt").stdout
    assert output.endswith("grader check sheet.txt s01.py\n")
    assert "test_rows_in_fit" in run_cli("check", "sheet.txt", "s01.py", "--json").stdout
