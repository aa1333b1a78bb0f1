"""Students' own classifiers: the shared batch beside @given and pytest for each student."""

import csv
import random
import runpy
import sys
import tempfile
from pathlib import Path

from timing import (
    GRADER,
    JOB_COUNT,
    OUTPUT_DIRECTORY,
    Command,
    build_grade_command,
    measure_commands,
    measure_median,
)

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
SAMPLES = runpy.run_path(str(BENCHMARK_DIRECTORY.parent / "tests/support/classifiers/flaws.py"))
NAMES: dict[str, str] = SAMPLES["CLASS_NAMES"]
CLASS_SIZE, BASELINE_SIZE = 100, 10
ONE_THREAD = {"OMP_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
PYTEST_LOOP = 'for f; do SUBMISSION=$f "$0" -m pytest -q --tb=short -p no:cacheprovider {}; done'


def write_student(path: Path, flaw_rate: float) -> set[str]:
    """Write five classifiers, each flawed with probability `flaw_rate`. Return those kinds."""
    rng, flawed = random.Random(path.stem), set()
    parts = ["answers = {}"]
    for kind, name in NAMES.items():
        source = SAMPLES["TEXTBOOK"]
        if rng.random() < flaw_rate:
            flaws = [flaw[2:] for flaw in SAMPLES["FLAWS"] if flaw[0] == kind]
            source = SAMPLES["edit_textbook_source"](*rng.choice(flaws))
            flawed.add(kind)
        (path.parent / f"{path.stem}_{kind}.py").write_text(source)
        parts.append(f"import {path.stem}_{kind} as m\nanswers['build.{kind}'] = m.{name}")
    path.write_text("\n".join(parts))
    return flawed


def compare_with_baselines(flaw_rate: float, temp_directory: Path) -> None:
    files = [temp_directory / "class" / f"s{n:03}" / f"s{n:03}.py" for n in range(CLASS_SIZE)]
    expected = {}
    for file in files:
        file.parent.mkdir(parents=True)
        expected[file.stem] = write_student(file, flaw_rate)
    cost = measure_median(build_grade_command("class"), temp_directory, run_count=1)
    with (temp_directory / OUTPUT_DIRECTORY / "grades.csv").open() as table:
        rows = csv.DictReader(table)
        actual = {row["student"]: {k for k in NAMES if row[f"build.{k}"] != "4"} for row in rows}
    if actual != expected:
        sys.exit("The marks are not the expected ones.")
    per_student = cost.seconds / CLASS_SIZE
    print(f"{flaw_rate:.0%} flawed: grade {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")

    suite, sample = BENCHMARK_DIRECTORY / "given_suite.py", files[:BASELINE_SIZE]
    env = ONE_THREAD | {"PYTHONPATH": ":".join(str(file.parent) for file in sample)}
    baselines: dict[str, Command] = {
        "@given per student": [sys.executable, suite],
        "pytest per student": ["sh", "-c", PYTEST_LOOP.format(suite), sys.executable],
    }
    for name, command in baselines.items():
        jobs = [
            ([*command, *sample[job::JOB_COUNT]], sample[job].parent) for job in range(JOB_COUNT)
        ]
        baseline_time = measure_commands(jobs, env).seconds / BASELINE_SIZE
        ratio = baseline_time / per_student
        print(f"  {name}: {baseline_time:.2f} s each, against {per_student:.3f} s: {ratio:.1f}x")
    cost = measure_median([GRADER, "check", files[0].parent], temp_directory)
    print(f"  check: {cost.seconds:.2f} s")
    target = f"{files[0].with_suffix('')}_lda.py:LDA"
    cost = measure_median([GRADER, "props", target, "--as", "lda"], temp_directory)
    print(f" props: {cost.seconds:.2f} s")


if __name__ == "__main__":
    for rate in (0.3, 0):
        with tempfile.TemporaryDirectory() as temp_directory:
            compare_with_baselines(rate, Path(temp_directory))
