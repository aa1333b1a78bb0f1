"""Kills `grade`, fills its disk and runs two at once. Each rerun must equal an uninterrupted run.

Run it as `unshare --map-root-user --mount python benchmarks/interruptions.py`, so that the small
disk which it mounts is its own.
"""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from functools import partial
from pathlib import Path
from typing import Any

import sheets
from timing import GRADER, OUTPUT_DIRECTORY, build_grade_command, measure_commands

KILL_COUNT, PAIR_COUNT, SHEET_COUNT, SCRIPT_COUNT = 50, 10, 250, 4
FREE_BYTES = [0, *(int(4096 * 1.5**n) for n in range(18))]
GRADE = build_grade_command("class.zip")
DISK = Path("disk")
SCRIPT = "open('notes', 'w').write('.' * 200_000)\nanswers = {{'4.6b': {}}}"
# When a student's files were first seen differs from run to run.
STUDENTS = "(SELECT student, json_remove(about, '$.seen') FROM students)"
TABLES = (STUDENTS, "marks", "hand_marks", "comments", "penalties")


def write_submissions(revision: int) -> None:
    """A third of the class changes its sheet between revisions."""
    for n in range(SHEET_COUNT):
        Path(f"class/s{n:03}.txt").write_text(
            sheets.create_student(n + revision * (n % 3 == 0)).sheet
        )
    for n in range(SCRIPT_COUNT):
        Path(f"class/t{n}.py").write_text(SCRIPT.format(50 + n + revision - 1))
    shutil.make_archive("class", "zip", "class")


def read_gradebook() -> list[Any]:
    with closing(sqlite3.connect(Path(OUTPUT_DIRECTORY, "gradebook.sqlite"))) as gradebook:
        rows = [sorted(gradebook.execute(f"SELECT * FROM {table}")) for table in TABLES]
        history = gradebook.execute("SELECT kind, student, key, old, new FROM history").fetchall()
        return [*rows, history]


def read_output_files() -> dict[Path, bytes]:
    files = filter(Path.is_file, Path(OUTPUT_DIRECTORY).rglob("*"))
    return {file: file.read_bytes() for file in files if ".sqlite" not in file.name}


def start_grading(**options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(GRADE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


def wait_for_outcome(process: subprocess.Popen[bytes]) -> str:
    if b"Traceback" in (stderr := process.communicate()[1]):
        sys.exit(stderr.decode())
    return {0: "finished", 2: "refused", -signal.SIGKILL: "killed"}[process.returncode]


def kill_grading(
    delay: float, kill: Callable[[int, int], None], trigger_file: Path = Path()
) -> str:
    """Call `kill` when `trigger_file` has existed for `delay` seconds."""
    process = start_grading(start_new_session=True)
    while not trigger_file.exists() and process.poll() is None:
        time.sleep(0.0005)
    time.sleep(delay)
    if process.poll() is None:
        kill(process.pid, signal.SIGKILL)
    return wait_for_outcome(process)


def grade_on_full_disk(free_bytes: int, temp_directory: Path) -> str:
    filler = DISK / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(DISK).free - free_bytes))
    outcome = wait_for_outcome(
        start_grading(env=os.environ | {"TMPDIR": str(temp_directory.resolve())})
    )
    filler.unlink()
    return outcome


def grade_concurrently(delay: float) -> str:
    first = start_grading()
    time.sleep(delay)
    return " and ".join(sorted(map(wait_for_outcome, [start_grading(), first])))


def iter_faults(seconds: float) -> Iterator[tuple[str, Callable[[], str]]]:
    rng = random.Random(0)
    for _ in range(KILL_COUNT):
        delay = rng.uniform(0, seconds)
        yield "kill", partial(kill_grading, delay, rng.choice([os.kill, os.killpg]))
    for _ in range(KILL_COUNT // 2):  # storing is so brief that few of those fall in it
        journal = Path(OUTPUT_DIRECTORY, "gradebook.sqlite-journal")
        delay = rng.uniform(0, seconds / 8)
        yield "kill while storing", partial(kill_grading, delay, os.kill, journal)
    for free_bytes in FREE_BYTES:
        yield "full disk", partial(grade_on_full_disk, free_bytes, temp_directory=Path())
        yield "full disk, TMPDIR too", partial(grade_on_full_disk, free_bytes, temp_directory=DISK)
    for n in range(PAIR_COUNT):
        yield "two at once", partial(grade_concurrently, n % 2 * rng.uniform(0, seconds))


def main() -> None:
    Path("class").mkdir()
    write_submissions(revision=0)
    measure_commands([(GRADE, Path())])
    for student in ("s000", "s001"):
        decision = ["4.6a", "0.5", "--comment", "Why?", "--penalty", "10"]
        measure_commands([([GRADER, "override", OUTPUT_DIRECTORY, student, *decision], Path())])
    before, start = read_gradebook(), shutil.copytree(OUTPUT_DIRECTORY, "start")
    write_submissions(revision=1)
    seconds = measure_commands([(GRADE, Path())]).seconds
    after, files, outcomes = read_gradebook(), read_output_files(), Counter[str]()
    for kind, inject_fault in iter_faults(seconds):
        shutil.rmtree(DISK / OUTPUT_DIRECTORY)
        shutil.copytree(start, DISK / OUTPUT_DIRECTORY)
        outcome = inject_fault()
        if (state := read_gradebook()) not in (before, after):
            sys.exit(f"{inject_fault} damaged the gradebook.")
        measure_commands([(GRADE, Path())])
        differing = sorted({str(file) for file, _ in read_output_files().items() ^ files.items()})
        if differing or read_gradebook() != after:
            sys.exit(f"After {inject_fault}, the rerun differs in {differing or 'the gradebook'}.")
        outcomes[f"{kind}: {outcome}, with the {'new' if state == after else 'old'} marks"] += 1
    print(*(f"{count:>3}  {outcome}" for outcome, count in sorted(outcomes.items())), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory, chdir(temp_directory):
        DISK.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32M", "tmpfs", DISK], check=True)
        try:
            (DISK / OUTPUT_DIRECTORY).mkdir()
            Path(OUTPUT_DIRECTORY).symlink_to(DISK / OUTPUT_DIRECTORY)
            main()
        finally:
            subprocess.run(["umount", DISK], check=True)
