"""Schema versions, and runs that are killed or that fill the disk."""

import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.gradebook import read_history, read_outputs, regrade_first_student
from support.helpers import read_csv_rows, read_feedback

import grader
from grader.batch import grade_class

# For each method or function named, fork a regrade that gets SIGKILL after the second call to it.
KILL_SCRIPT = """
import os, pkgutil, signal, sys
import grader

def call_then_kill(*arguments, **keywords):
    results.append(function(*arguments, **keywords))
    if len(results) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return results[-1]

grader.grade("class", "warmup")  # so that the forks share the loaded packs and templates
for owner_name, _, name in (target.rpartition(".") for target in sys.argv[1:]):
    owner = pkgutil.resolve_name(owner_name)
    function, results = getattr(owner, name), []
    if os.fork() == 0:
        setattr(owner, name, call_then_kill)
        grader.grade("class", "marks", fresh=True)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
KILL_POINTS = [
    "grader.gradebook.cache.compute_checksum",  # with uncommitted cache entries
    "grader.gradebook.automatic_marks.write_mark_rows",  # with some marks written
    "grader.gradebook.sync.set_setting",  # with all marks written, but not committed
    "grader.reports.output_directory.write_atomically",  # before a CSV file's digest is stored
    "grader.reports.output_directory.write_feedback",  # with some pages written
    "pathlib.Path.write_bytes",  # before a temporary file is renamed
]


def test_newer_gradebook_is_rejected(graded_class):
    with closing(sqlite3.connect("marks/gradebook.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(grader.UsageError, match="later version"):
        regrade_first_student()


def test_corrupt_gradebook_is_rejected_and_unchanged(graded_class):
    Path("marks/gradebook.sqlite").write_text("not a database" * 99)
    with pytest.raises(grader.UsageError, match="not a database"):
        regrade_first_student()
    assert Path("marks/gradebook.sqlite").read_text() == "not a database" * 99


def test_schema_version_1_keeps_its_history_grades_and_comments(run_cli, write_class):
    Path("marks").mkdir()
    script = Path(__file__).with_name("gradebook_format_1.sql").read_text("utf-8")
    with closing(sqlite3.connect("marks/gradebook.sqlite")) as connection:
        connection.executescript(script)
    kinds = {event["kind"] for event in read_history(run_cli)}
    assert kinds == {"id", "mark", "hand mark", "comment", "penalty"}
    run_cli("override", "marks", "s02", "4.4d", "1")
    rows = read_csv_rows("marks/grades.csv")
    scores = [(row["student"], row["score"], row["penalty"]) for row in rows]
    assert scores == [("s01", "1.35", "0.15"), ("s02", "0.5", "0.5"), ("s03", "", "")]
    write_class({"s01.txt": "4.4d: Few are near.\n4.7: 0.752"})
    with pytest.raises(grader.UsageError, match="had --assignment"):
        regrade_first_student()
    result = regrade_first_student(only=["4.4d", "4.7"], new_settings=True)
    assert (result.score, result.flags) == (1.5, ())
    assert "Say why." in read_feedback("s01")


@pytest.fixture
def expected_outputs(graded_class, write_class, run_cli):
    """Add students to `class`, and return the outputs of an uninterrupted run."""
    write_class({f"t{index}.txt": f"4.4a: 0.{index}\n4.4d: reason {index}" for index in range(30)})
    grader.grade("class", "expected")
    run_cli("override", "expected", "s1", "4.4d", "0.5", "--comment", "=Why?")
    return read_outputs("expected")


@pytest.mark.slow
def test_killed_runs_lose_nothing(expected_outputs):
    output = subprocess.check_output([sys.executable, "-c", KILL_SCRIPT, *KILL_POINTS], text=True)
    assert output.split() == [str(-signal.SIGKILL)] * len(KILL_POINTS)
    assert regrade_first_student().score == 1.5
    assert read_outputs() == expected_outputs


# The first two limits stop the write to the cache, and the last the write to the gradebook.
@pytest.mark.parametrize(("max_file_bytes", "cached_count"), [(0, 2), (9_000, 2), (60_000, 32)])
def test_full_disk_loses_nothing(expected_outputs, run_cli, max_file_bytes, cached_count):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes, limits[1]))  # Python ignores SIGXFSZ
    try:
        failed_run = run_cli("grade", "class", "-o", "marks")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert failed_run.exit_code == 2
    run = grade_class("class", "marks")
    assert (run.results[0].score, run.reused) == (1.5, cached_count)
    assert read_outputs() == expected_outputs
