"""The command group: its help, and how exceptions become messages and exit codes."""

import re
from pathlib import Path

import pytest
from support.helpers import ROOT

from grader.cli import main

SAMPLES = ROOT / "submissions"


def test_command_names_are_stable():
    assert list(main.commands) == [
        *("list", "show", "new", "check", "extract", "solution", "submit", "practice"),
        *("assign", "handout", "grade", "override", "history", "export", "gradescope"),
        *("doctor", "review", "props", "scaffold", "verify"),
    ]


def test_help_fits_one_screen(run_cli):
    lines = run_cli("--help").stdout.splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) < 80


def test_command_help_exits_with_0(run_cli):
    outcome = run_cli("check", "--help")
    assert (outcome.exit_code, outcome.stderr) == (0, "")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["show", "4.6z"], "The nearest id is 4.6"),
        (["show", "6"], "The nearest id is 4.6."),
        (["show", "13d"], "The nearest id is 4.13d."),
        (["show", "lda"], "The nearest id is build.lda."),
        (["show", "4.6", "--unknown"], "No such option"),
        (["check", "missing.txt"], "does not exist"),
        (["new", "--out", "missing/a.txt"], "No such file"),
        (["grade", SAMPLES / "s01.txt", "--out", "marks"], "is not a folder"),
        (["grade", ".", "--out", "marks"], "no submissions"),
        (["grade", SAMPLES, "--out", SAMPLES], "must not be"),
        (["grade", SAMPLES, "--out", SAMPLES / "s01.txt"], "File exists"),
        (["grade", SAMPLES, "--out", "marks", "--only", "5.1"], "There is no '5.1'"),
    ],
)
def test_bad_request_exits_with_2(run_cli, command, message):
    outcome = run_cli(*command)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_unexpected_exception_is_logged_and_exits_with_3(run_cli, monkeypatch):
    monkeypatch.setattr("grader.cli.students.load_assignment", lambda options: 1 / 0)
    outcome = run_cli("list")
    assert (outcome.exit_code, outcome.stdout) == (3, "")
    pattern = r"Error: The grader failed \(ZeroDivisionError\)\. The traceback is in (.+)\.\n"
    log_path = Path(re.fullmatch(pattern, outcome.stderr)[1])
    assert "in select_exercises" in log_path.read_text("utf-8")
