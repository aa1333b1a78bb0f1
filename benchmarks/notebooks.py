"""Notebooks that load Weekly, plot, and fit five models: sandboxed and audited, beside the peers.

`notebooks.py [STUDENTS...]`
"""

import random
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import peers
from timing import (
    GRADER,
    JOB_COUNT,
    OUTPUT_DIRECTORY,
    Command,
    Cost,
    build_grade_command,
    measure_commands,
    measure_median,
    require_scores,
)

WEEKLY = Path(__file__).resolve().parent.parent / "reference/data/Weekly.csv"
PEER_CLASS_SIZE = 12
MAX_REPEATED = 1000  # a larger class is graded just once
GRADE = build_grade_command("class", "--assignment", "hw.toml")
PREAMBLE = """\
import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.api as sm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

weeks = pd.read_csv("Weekly.csv").sample(frac=1, random_state={seed})
weeks["rose"] = weeks.Direction.eq("Up").astype(int)
past, recent = weeks[weeks.Year < 2009], weeks[weeks.Year >= 2009]
print(weeks.describe())
plt.plot(weeks.Volume.sort_index())
plt.xlabel("Week")
plt.ylabel("Volume")
plt.savefig("volume.png")

def counts(rows, guesses):
    return confusion_matrix(rows.rose, guesses, labels=[0, 1]).tolist()

def logistic(columns, rows):
    design = sm.add_constant(rows[columns])
    return sm.GLM(rows.rose, design, family=sm.families.Binomial()).fit()

def tested(model, columns):
    return counts(recent, model.fit(past[columns], past.rose).predict(recent[columns]))

six = ["Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume"]
"""
# variable: (id, its code, the correct argument, a wrong one, the peers' check)
QUESTIONS = {
    "whole": (
        "4.13c.table",
        "fit = logistic(six, weeks)\nprint(fit.summary())\n"
        "whole = counts(weeks, fit.predict() > {})",
        *("0.5", "0.6", "whole == [[54, 430], [48, 557]]"),
    ),
    "held": (
        "4.13d.table",
        "rows = {}\nchances = logistic(['Lag2'], past).predict(sm.add_constant(rows[['Lag2']]))\n"
        "held = counts(rows, chances > 0.5)",
        *("recent", "past", "held == [[9, 34], [5, 56]]"),
    ),
    "linear": (
        "4.13e.table",
        "linear = tested(LinearDiscriminantAnalysis(), {})",
        *("['Lag2']", "six", "linear == [[9, 34], [5, 56]]"),
    ),
    "curved": (
        "4.13f.table",
        "curved = tested(QuadraticDiscriminantAnalysis(), {})",
        *("['Lag2']", "['Today']", "curved == [[0, 43], [0, 61]]"),
    ),
    "near": (
        "4.13g.table",
        "near = tested(KNeighborsClassifier({}), ['Lag2'])",
        *("1", "51", "near[0][1] in (21, 22) and 28 <= near[1][1] <= 32"),
    ),
}


def create_student(seed: int) -> tuple[str, int]:
    """70% of the answers are correct. Each seed shuffles the rows, so no two fits are equal."""
    rng, code, score = random.Random(seed), [PREAMBLE.format(seed=seed)], 0
    for _, template, correct, wrong, _ in QUESTIONS.values():
        is_correct = rng.random() < 0.7
        code.append(template.format(correct if is_correct else wrong))
        score += is_correct
    return "\n".join(code), score


def measure_class(size: int, temp_directory: Path) -> Cost:
    students = {f"s{n:04}": create_student(n) for n in range(size)}
    bindings = (f'"{question[0]}" = "{name}"' for name, question in QUESTIONS.items())
    (temp_directory / "hw.toml").write_text("\n".join(["[variables]", *bindings]))
    for name, (code, _) in students.items():
        peers.write_notebook(temp_directory / "class" / f"{name}.ipynb", [(code, {})])
    cost = (
        measure_commands([(GRADE, temp_directory)])
        if size > MAX_REPEATED
        else measure_median(GRADE, temp_directory, run_count=1)
    )
    require_scores(
        temp_directory / OUTPUT_DIRECTORY, {name: score for name, (_, score) in students.items()}
    )
    return cost


def measure_peers(temp_directory: Path) -> float:
    students = {f"s{n:04}": create_student(n) for n in range(PEER_CLASS_SIZE)}
    checks = {name: question[-1] for name, question in QUESTIONS.items()}
    assignment = peers.Assignment(
        checks, {name: code for name, (code, _) in students.items()}, [WEEKLY]
    )
    return peers.measure_fastest_peer(
        assignment, {n: score for n, (_, score) in students.items()}, temp_directory, JOB_COUNT
    )


def measure_bare_forks(temp_directory: Path) -> float:
    """Return the seconds for the whole class, divided among `JOB_COUNT` jobs."""
    notebooks = sorted(temp_directory.glob("class/*"))
    directories = [temp_directory / f"fork{n}" for n in range(JOB_COUNT)]
    for directory in directories:
        directory.mkdir()
        shutil.copy(WEEKLY, directory)
    command = [sys.executable, str(Path(__file__).with_name("bare_fork.py"))]
    jobs: list[tuple[Command, Path]] = [
        ([*command, *notebooks[n::JOB_COUNT]], directory) for n, directory in enumerate(directories)
    ]
    measure_commands(
        jobs, {"MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
    )
    return max(float((directory / "log.txt").read_text()) for directory in directories)


def main(temp_directory: Path, sizes: Sequence[int]) -> None:
    baseline_time = measure_peers(temp_directory)
    for size in sizes:
        seconds, megabytes, _ = measure_class(size, temp_directory)
        ratio = baseline_time * size / seconds
        print(f"grade, {size} notebooks: {seconds:.1f} s, {megabytes:.0f} MB, {ratio:.1f}x each")
    if size <= MAX_REPEATED:
        floor = measure_bare_forks(temp_directory)
        serial = measure_median([*GRADE, "--jobs", "1"], temp_directory, run_count=1)
        print(f"  bare forks: {floor:.1f} s. We take {seconds / floor:.2f}x as long")
        print(f"  one job: {serial.seconds:.1f} s. Two are {serial.seconds / seconds:.2f}x as fast")
    check: Command = [GRADER, "check", "class/s0000.ipynb", "--assignment", "hw.toml"]
    print(
        f"check, one notebook: {measure_median(check, temp_directory, run_count=3).seconds:.1f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        main(Path(temp_directory), [*map(int, sys.argv[1:])] or [30, 200])
