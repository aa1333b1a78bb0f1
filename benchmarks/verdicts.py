"""Print every verdict for some classes, one per line, to compare two revisions with `diff`.

Usage: verdicts.py CLASS_DIRECTORY...

A directory's `assignment.toml`, if it has one, is used as its assignment file.
"""

import json
import sys
from pathlib import Path

import grader

JOB_COUNT = 2


def print_verdicts(directory: Path) -> None:
    assignment_file = directory / "assignment.toml"
    assignment = assignment_file if assignment_file.exists() else None
    for result in grader.grade(directory, jobs=JOB_COUNT, assignment=assignment):
        summary = result.as_dict()
        for record in [*summary.pop("answers"), summary]:
            print(directory.name, result.student, json.dumps(record, ensure_ascii=False))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print_verdicts(Path(argument))
