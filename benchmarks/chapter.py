"""Whole-chapter sheets with personal variants, beside the peers' time for five answers.

`chapter.py [STUDENTS]`. A sheet answers every part of 4.1 to 4.16, mle and roc that is not code,
in the notation of the worked solutions.
"""

import json
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from random import Random
from statistics import median

from sheets import PEER_CLASS_SIZE, measure_peers
from timing import GRADER, JOB_COUNT, measure_commands, require_scores

from grader.config.assignment import Assignment
from grader.config.loading import Options, load_assignment
from grader.packs.question_set import get_built_in_questions
from grader.reports.exercises import format_expected_answer
from grader.spec import get_alternatives

RUN_COUNT, TARGET_RATIO = 3, 30
EXERCISES = [id for id in get_built_in_questions().ids if not id.startswith(("build.", "lab."))]


def create_assignment(students: list[str], temp_directory: Path) -> Assignment:
    selected = get_built_in_questions().select(EXERCISES)
    text_ids = [field.id for fields in selected.values() for field in fields if not field.starter]
    (temp_directory / "roster.csv").write_text("\n".join(["id", *students]))
    (temp_directory / "chapter.secret").write_text("the same for every run")
    settings = f'exercises = {json.dumps(text_ids)}\nroster = "roster.csv"\nvariants = true\n'
    (temp_directory / "chapter.toml").write_text(settings)
    return load_assignment(Options(assignment=temp_directory / "chapter.toml"))


def create_sheet(assignment: Assignment, student: str) -> tuple[str, Decimal]:
    """Return the text and its score. 30% of answers without dependents are known mistakes."""
    rng = Random(student)
    question_set = assignment.question_set.with_variant(assignment.get_variant(student))
    lines, score = [], Decimal()
    for fields in question_set.select(assignment.assigned_ids).values():
        dependency_ids = {id for field in fields if field.follows for id in field.follows.earlier}
        for field in fields:
            mistakes = [value for m in field.mistakes for value in get_alternatives(m.value)[:1]]
            if mistakes and field.id not in dependency_ids and rng.random() < 0.3:
                lines.append(f"{field.id}: {field.write(rng.choice(mistakes))}")
            else:
                lines.append(f"{field.id}: {format_expected_answer(field)}")
                score += field.max_points
    return "\n".join(lines), score


def measure_seconds_per_sheet(size: int, temp_directory: Path) -> float:
    students = [f"s{n:05}" for n in range(size)]
    assignment = create_assignment(students, temp_directory)
    sheets = {student: create_sheet(assignment, student) for student in students}
    (temp_directory / "class").mkdir()
    for student, (text, _) in sheets.items():
        (temp_directory / "class" / f"{student}.txt").write_text(text, encoding="utf-8")
    costs = []
    for directory in (f"out{n}" for n in range(RUN_COUNT)):  # a reused one would have a cache
        options = ["--assignment", "chapter.toml", "--out", directory, "--jobs", str(JOB_COUNT)]
        costs.append(measure_commands([([GRADER, "grade", "class", *options], temp_directory)]))
        require_scores(
            temp_directory / directory, {name: float(score) for name, (_, score) in sheets.items()}
        )
    seconds = median(cost.seconds for cost in costs)
    answer_count = len(assignment.assigned_ids)
    print(
        f"grade, {len(set(sheets.values()))} distinct sheets of {answer_count} answers: "
        f"{seconds:.1f} s, {max(cost.megabytes for cost in costs):.0f} MB"
    )
    return seconds / size


def main(size: int = 1000) -> None:
    with tempfile.TemporaryDirectory() as temp_directory:
        grader_time = measure_seconds_per_sheet(size, Path(temp_directory))
        ratio = measure_peers(PEER_CLASS_SIZE, JOB_COUNT, Path(temp_directory)) / grader_time
    print(f"{1000 * grader_time:.1f} ms a sheet, {ratio:.0f}x the peers' rate.", end=" ")
    print(f"The target is {TARGET_RATIO}x.")
    sys.exit(ratio < TARGET_RATIO)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
