"""Measure how many answers are marked automatically, and how many are marked wrongly.

Usage: reading.py [--misses] [--labels DIRECTORY] [CLASS_DIRECTORY...]

With no CLASS_DIRECTORY, each answer in `corpus/` is graded on a sheet, in Markdown and in a
notebook. Its model-labelled `expected` status is what a careful marker would give.

A CLASS_DIRECTORY has real work. In the labels DIRECTORY, STUDENT.json maps the id of each answer
that the student gave to {"status": ...}, which is `correct`, `partial`, `wrong` or `unsure`.

`--misses` lists the pending answers too. The exit code is 1 if a final mark differs from its label.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

import grader
from grader import Status, Verdict

CORPUS_DIRECTORY = Path(__file__).with_name("corpus")
OUTCOMES = ("marked", "pending", "mismarked")
EXERCISE_IDS = [f"4.{number}" for number in range(1, 17)]


class Case(NamedTuple):
    group: str
    description: str
    verdict: Verdict
    expected: str

    @property
    def outcome(self) -> str:
        status = self.verdict.status
        if status.pending:
            return "pending"
        if status is Status.BLANK:
            return "marked" if self.expected == status else "mismarked"
        is_same = (status is Status.CORRECT) == (self.expected == Status.CORRECT)
        return "marked" if is_same or self.expected == "unsure" else "mismarked"


def create_submissions(id: str, text: str) -> dict[str, str]:
    """Return the answer in each format, by file name. Labs and `roc` are read only by id."""
    if not (match := re.match(r"(4\.\d+)([a-z]?)", id)):
        return {"sheet.txt": f"{id}: {text}"}
    headings = f"## Exercise {match[1]}\n\n" + (f"### ({match[2]})\n\n" if match[2] else "")
    cells = [{"cell_type": "markdown", "source": source} for source in (headings, text)]
    return {
        "sheet.txt": f"{id}: {text}",
        "markdown.md": headings + text,
        "notebook.ipynb": json.dumps({"cells": cells}),
    }


def iter_corpus_cases() -> Iterator[Case]:
    with TemporaryDirectory() as directory:
        for corpus in sorted(CORPUS_DIRECTORY.glob("*/*.jsonl")):
            for line in corpus.read_text("utf-8").splitlines():
                id, text, expected = json.loads(line).values()
                for name, content in create_submissions(id, text).items():
                    (path := Path(directory, name)).write_text(content, encoding="utf-8")
                    verdict = grader.check(path, only=[id]).answers[0]
                    group = f"{corpus.parent.name}, {corpus.stem}, {path.stem}"
                    yield Case(group, text, verdict, expected)


def iter_class_cases(directories: tuple[Path, ...], labels_directory: Path) -> Iterator[Case]:
    for directory in directories:
        for result in grader.grade(directory, jobs=2, only=EXERCISE_IDS):
            labels = json.loads((labels_directory / f"{result.student}.json").read_text("utf-8"))
            for verdict in (each for each in result.answers if each.id in labels):
                yield Case(directory.name, result.student, verdict, labels[verdict.id]["status"])


@click.command()
@click.option("--misses", is_flag=True)
@click.option("--labels", type=click.Path(path_type=Path), default="labels")
@click.argument("class_directories", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(misses: bool, labels: Path, class_directories: tuple[Path, ...]) -> None:
    counts = defaultdict[str, Counter[str]](Counter)
    cases = (
        iter_class_cases(class_directories, labels) if class_directories else iter_corpus_cases()
    )
    for case in cases:
        counts[case.group][case.outcome] += 1
        if case.outcome == "mismarked" or (misses and case.outcome == "pending"):
            print(f"{case.group}: {case.verdict.id} {case.verdict.status}: {case.description!r}")
    for group, count in counts.items():
        print(f"{group}: {', '.join(f'{count[outcome]} {outcome}' for outcome in OUTCOMES)}")
    sys.exit(any(count["mismarked"] for count in counts.values()))


if __name__ == "__main__":
    main()
