"""Typed sheets: this grader beside otter-grader and nbgrader, on the same five questions."""

import random
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import peers
from timing import (
    GRADER,
    JOB_COUNT,
    OUTPUT_DIRECTORY,
    Cost,
    build_grade_command,
    measure_median,
    require_scores,
)

PEER_CLASS_SIZE = 20
# id: (the peers' variable, the correct value, a wrong one)
NUMBERS = {
    "4.6a": ("chance", 0.3775406688, 0.6224593312),
    "4.6b": ("hours", 50, 120),
    "4.7": ("dividend", 0.7518524533, 0.4309986741),
    "4.8.error": ("error", 0.36, 0.18),
}
IDS = [*NUMBERS, "roc.b.table"]
STYLES = ["{0}", "x = {0}", "## [1] {0}", "np.float64({0})", r"$\frac{{{1}}}{{2}} \approx {0}$"]
TABLE_STYLES = [
    "A={}, B={}, C={}, D={}",
    "[[{}, {}], [{}, {}]]",
    "\n    truth\npred 0 1\n   0 {} {}\n   1 {} {}",
]
CHECKS = {name: f"abs({name} / {correct} - 1) < 5e-4" for name, correct, _ in NUMBERS.values()}
CHECKS["table"] = "table == [3, 1, 1, 3]"


class Student(NamedTuple):
    sheet: str
    code: str
    score: int


def create_student(seed: int) -> Student:
    """70% of the answers are correct. Every number is jittered, so no two are equal."""
    rng = random.Random(seed)
    sheet, code, score = [], [], 0
    for id, (name, correct, wrong) in NUMBERS.items():
        is_correct = rng.random() < 0.7
        value = round((correct if is_correct else wrong) * rng.uniform(0.9999, 1.0001), 12)
        sheet.append(f"{id}: {rng.choice(STYLES).format(value, 2 * value)}")
        code.append(f"{name} = {value}")
        score += is_correct
    is_correct = rng.random() < 0.7
    cells = [3, 1, 1, 3] if is_correct else [rng.randint(4, 9) for _ in range(4)]
    sheet.append(f"roc.b.table: {rng.choice(TABLE_STYLES).format(*cells)}")
    return Student("\n".join(sheet), "\n".join([*code, f"table = {cells}"]), score + is_correct)


def measure_class(size: int, temp_directory: Path) -> Cost:
    students = {f"s{n:05}": create_student(n) for n in range(size)}
    directory = temp_directory / f"class{size}"
    directory.mkdir()
    for name, sample in students.items():
        (directory / f"{name}.txt").write_text(sample.sheet)
    cost = measure_median(build_grade_command(directory), temp_directory, run_count=3)
    require_scores(
        temp_directory / OUTPUT_DIRECTORY, {name: sample.score for name, sample in students.items()}
    )
    return cost


def measure_peers(size: int, jobs: int, temp_directory: Path) -> float:
    """Return the seconds per submission of the faster peer."""
    students = {f"s{n:05}": create_student(n) for n in range(size)}
    assignment = peers.Assignment(CHECKS, {name: sample.code for name, sample in students.items()})
    expected = {name: sample.score for name, sample in students.items()}
    return peers.measure_fastest_peer(assignment, expected, temp_directory / f"peers{size}", jobs)


def main(temp_directory: Path) -> None:
    batch = measure_peers(PEER_CLASS_SIZE, JOB_COUNT, temp_directory)
    single = measure_peers(1, 1, temp_directory)
    for size in (30, 1000, 10_000):
        seconds, megabytes, _ = measure_class(size, temp_directory)
        ratio = batch * size / seconds
        print(f"grade, {size} sheets: {seconds:.2f} s, {megabytes:.0f} MB, {ratio:.0f}x per sheet")
    seconds = measure_median(
        [GRADER, "check", "class30/s00000.txt"], temp_directory, run_count=15
    ).seconds
    print(
        f"check, five answers: {seconds:.3f} s, {single / seconds:.1f}x the peers on one notebook, "
        f"{batch / seconds:.1f}x their rate in a batch"
    )
    (temp_directory / "weekly.txt").write_text("4.13d.table: [[9, 34], [5, 56]]")
    shutil.copy(Path(__file__).parent.parent / "submissions/s09.md", temp_directory / "write-up.md")
    for arguments in (["check", "weekly.txt"], ["check", "write-up.md"], ["list"], ["--help"]):
        seconds = measure_median([GRADER, *arguments], temp_directory).seconds
        print(f"{' '.join(arguments)}: {seconds:.3f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        main(Path(temp_directory))
