"""A regrade must repeat the options on which the stored marks depend."""

import shutil
from pathlib import Path

import pytest
from support.gradebook import read_outputs, regrade_first_student
from support.helpers import ROOT

import grader


@pytest.mark.parametrize(
    ("repeated", "omitted"),
    [
        ("", "--assignment hw.toml"),
        ("", "--only 4.4a --only 4.7"),
        ("", "--roster roster.txt --edition 1"),
        ("", "--seed 0"),
        ("", "--timeout 20.0"),
        ("", "--pack first"),
        ("--pack first", "--alone"),
        ("--pack first", "--pack second"),
        ("--assignment hw.toml", "--only 4.4a"),
    ],
)
def test_regrade_that_omits_an_option_changes_nothing(graded_class, run_cli, repeated, omitted):
    Path("hw.toml").write_text("exercises = [4.4, 4.7]")
    Path("roster.txt").write_text("s1\ns2")
    for pack in ("first", "second"):
        shutil.copytree(ROOT / "grader/example", pack)
    Path("class/s2.txt").write_text("spread.a: 1")
    command = ["grade", "class", "-o", "marks", *repeated.split()]
    assert run_cli(*command, *omitted.split()).exit_code == 0
    expected_files = read_outputs(), Path("marks/gradebook.sqlite").read_bytes()
    rejected = run_cli(*command)
    assert rejected.exit_code == 2
    assert set(omitted.split()) <= set(rejected.stderr.replace(",", "").split())
    assert (read_outputs(), Path("marks/gradebook.sqlite").read_bytes()) == expected_files
    assert run_cli(*command, "--new-settings").exit_code == 0
    assert run_cli(*command).exit_code == 0


def test_option_may_change_or_move_into_the_assignment_file(graded_class):
    regrade_first_student(only=["4.4a"], seed=1)
    regrade_first_student(only=["4.4b"], seed=2)
    Path("hw.toml").write_text("exercises = [4.4]")
    with pytest.raises(grader.UsageError, match="had --seed 2, which"):
        regrade_first_student(assignment="hw.toml")
    regrade_first_student(assignment="hw.toml", seed=2)
    Path("hw.toml").write_text("exercises = [4.7]\nseed = 2")
    assert regrade_first_student(assignment="hw.toml").max_score == 1


def test_regrade_may_omit_a_short_timeout(graded_class):
    regrade_first_student(timeout=1)
    assert regrade_first_student().score == 1.5
