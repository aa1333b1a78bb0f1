"""Grades notebooks with otter-grader and nbgrader. Setting up an assignment is not timed."""

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from timing import Command, measure_commands

ENVIRONMENTS = Path(__file__).resolve().parent.parent / ".peers"
OTTER_LOOP = """
import json, sys
from otter.api import grade_submission
students = sys.argv[1:]
scores = {s: grade_submission(s + ".ipynb", "autograder.zip", quiet=True).total for s in students}
open("scores.json", "w").write(json.dumps(scores))
"""


class Assignment(NamedTuple):
    checks: Mapping[str, str]  # variable -> an expression that is true if it is correct
    code: Mapping[str, str]  # student -> the source that sets the variables
    data: Sequence[Path] = ()


class PeerResult(NamedTuple):
    seconds: float
    scores: dict[str, float]


def write_notebook(path: Path, cells: Sequence[tuple[str, dict[str, Any]]]) -> None:
    blank: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "", "language": "python"}},
        "cells": [
            {**blank, "id": f"cell{n}", "source": source, "metadata": metadata}
            for n, (source, metadata) in enumerate(cells)
        ],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))


def create_environment(tool: str, temp_directory: Path) -> dict[str, str]:
    return {
        "PATH": f"{ENVIRONMENTS / tool / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "MPLBACKEND": "Agg",
        "OMP_NUM_THREADS": "1",
        "IPYTHONDIR": str(temp_directory / "ipython"),
        "JUPYTER_DATA_DIR": str(temp_directory / "jupyter"),
    }


def partition_students(assignment: Assignment, directory: Path, jobs: int) -> dict[Path, list[str]]:
    return {directory / str(job): list(assignment.code)[job::jobs] for job in range(jobs)}


def run_otter(assignment: Assignment, temp_directory: Path, jobs: int) -> PeerResult:
    env = create_environment("otter", temp_directory)
    directories = partition_students(assignment, temp_directory / "otter", jobs)
    commands: list[tuple[Command, Path]] = []
    for directory, students in directories.items():
        (directory / "tests").mkdir(parents=True)
        for name, check in assignment.checks.items():
            header = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = '{name}'\n"
            case = f"@test_case(points=1)\ndef test({name}):\n    assert {check}\n"
            (directory / "tests" / f"{name}.py").write_text(header + case)
        copies = [shutil.copy(file, directory) for file in assignment.data]
        measure_commands(
            [(["otter", "generate", *(Path(copy).name for copy in copies)], directory)], env
        )
        for student in students:
            write_notebook(directory / f"{student}.ipynb", [(assignment.code[student], {})])
        commands.append((["python", "-c", OTTER_LOOP, *students], directory))
    seconds = measure_commands(commands, env).seconds
    reports = (json.loads((directory / "scores.json").read_text()) for directory in directories)
    return PeerResult(
        seconds, {student: score for report in reports for student, score in report.items()}
    )


def run_nbgrader(assignment: Assignment, temp_directory: Path, jobs: int) -> PeerResult:
    def create_cell(source: str, id: str, is_test: bool) -> tuple[str, dict[str, Any]]:
        flags = {"grade": is_test, "locked": is_test, "solution": not is_test}
        points = {"points": 1} if is_test else {}
        return source, {"nbgrader": {"schema_version": 3, "grade_id": id, **flags, **points}}

    env = create_environment("nbgrader", temp_directory)
    directories = partition_students(assignment, temp_directory / "nbgrader", jobs)
    tests = [
        create_cell(f"assert {check}", name, True) for name, check in assignment.checks.items()
    ]
    for directory, students in directories.items():
        write_notebook(directory / "source/hw/hw.ipynb", [create_cell("", "work", False), *tests])
        for file in assignment.data:
            shutil.copy(file, directory / "source/hw")
        (directory / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'")
        measure_commands([(["nbgrader", "generate_assignment", "hw"], directory)], env)
        for student in students:
            answer = create_cell(assignment.code[student], "work", False)
            write_notebook(directory / "submitted" / student / "hw/hw.ipynb", [answer, *tests])
    seconds = measure_commands(
        [(["nbgrader", "autograde", "hw"], f) for f in directories], env
    ).seconds
    return PeerResult(
        seconds, {s: score for f in directories for s, score in read_nbgrader_scores(f)}
    )


def read_nbgrader_scores(directory: Path) -> list[tuple[str, float]]:
    with closing(sqlite3.connect(directory / "gradebook.db")) as gradebook:
        return gradebook.execute(
            """SELECT student_id, sum(auto_score) FROM grade
            JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
            JOIN submitted_assignment AS work ON work.id = notebook.assignment_id
            GROUP BY student_id"""
        ).fetchall()


def measure_fastest_peer(
    assignment: Assignment, expected: Mapping[str, int], temp_directory: Path, jobs: int
) -> float:
    """Return the seconds per submission of the faster tool."""
    times = []
    for tool, run_tool in {"otter": run_otter, "nbgrader": run_nbgrader}.items():
        run = run_tool(assignment, temp_directory, jobs)
        if run.scores != expected:
            sys.exit(f"{tool}'s marks are not the expected ones.")
        times.append(run.seconds / len(expected))
        print(f"{tool}, {len(expected)} notebooks, {jobs} jobs: {times[-1]:.3f} s each")
    return min(times)
