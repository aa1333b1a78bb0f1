"""Times whole commands, start-up included, and samples their memory."""

import csv
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

GRADER = Path(sys.executable).with_name("grader")
JOB_COUNT = 2
OUTPUT_DIRECTORY = "out"
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak sum of resident sizes, so shared pages count twice
    cpu_seconds: float  # without students' code, whose processes outlive their parents


def build_grade_command(source: str | Path, *options: str | Path) -> Command:
    return [GRADER, "grade", source, "--out", OUTPUT_DIRECTORY, "--jobs", str(JOB_COUNT), *options]


def get_children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def start_process(
    command: Command, directory: Path, env: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    environment = {**os.environ, **env}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # every tool gets its cached bytecode
    with (directory / "log.txt").open("w") as log:
        return subprocess.Popen(command, cwd=directory, env=environment, stdout=log, stderr=log)


def measure_commands(
    jobs: Sequence[tuple[Command, Path]], env: Mapping[str, str] = frozendict()
) -> Cost:
    """Run every (command, working directory) pair concurrently."""
    start_time, start_cpu, peak_bytes = time.perf_counter(), get_children_cpu_seconds(), 0
    processes = [start_process(command, directory, env) for command, directory in jobs]
    last_sample_time = start_time
    while any(process.poll() is None for process in processes):
        time.sleep(0.002)
        if time.perf_counter() - last_sample_time > 0.05:
            last_sample_time = time.perf_counter()
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                peak_bytes = max(peak_bytes, sum(child.memory_info().rss for child in children))
    for process, (command, directory) in zip(processes, jobs, strict=True):
        if process.returncode not in (0, 1):
            sys.exit(f"{command} failed:\n{(directory / 'log.txt').read_text()}")
    return Cost(
        time.perf_counter() - start_time, peak_bytes / 1e6, get_children_cpu_seconds() - start_cpu
    )


def measure_median(
    command: Command, directory: Path, run_count: int = 5, keep_marks: bool = False
) -> Cost:
    """Return the median times and the peak memory, after one warm-up run."""
    costs = []
    for _ in range(run_count + 1):
        if not keep_marks:  # or this would time a regrade
            shutil.rmtree(directory / OUTPUT_DIRECTORY, ignore_errors=True)
        costs.append(measure_commands([(command, directory)]))
    seconds, megabytes, cpu_seconds = zip(*costs[1:], strict=True)
    return Cost(median(seconds), max(megabytes), median(cpu_seconds))


def require_scores(output_directory: Path, expected: Mapping[str, float]) -> None:
    with (output_directory / "grades.csv").open() as file:
        if {row["student"]: float(row["score"]) for row in csv.DictReader(file)} != expected:
            sys.exit("The marks are not the expected ones.")
