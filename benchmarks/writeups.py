"""The time to find the answers in a notebook, as its plots, its output or its prose grow."""

import base64
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import grader
from grader.documents.document import WriteUp
from grader.documents.loading import read_program
from grader.extraction.files import FileContents
from grader.extraction.writeups.answers import find_writeup_answers
from grader.packs.question_set import get_built_in_questions

Cell = dict[str, Any]
MEGABYTES = (5, 10, 25, 50)
PICTURE = base64.b64encode(random.Random(0).randbytes(75_000)).decode()
ROWS = "".join(f"{n:4}  1990  0.816  1.572 -3.936  Down\n" for n in range(60))
SENTENCE = "The returns in one week say little about those in the next, as the plot shows. "


def create_text_cell(source: str) -> Cell:
    return {"cell_type": "markdown", "source": source}


def create_code_cell(source: str, **output: Any) -> Cell:
    return {"cell_type": "code", "source": source, "outputs": [output]}


PADDING = {
    "plots": create_code_cell("plot(weeks)", data={"image/png": PICTURE, "text/plain": "<Figure>"}),
    "output": create_code_cell("weeks", text=ROWS),
    "prose": create_text_cell(SENTENCE * 10),
}
OPENING = [create_text_cell("# Exercise 13"), create_text_cell("(a)")]
ENDING = [
    create_text_cell("(e) LDA"),
    create_code_cell("score", text="[[ 9 34]\n [ 5 56]]\nAccuracy: 0.625"),
]


def extract_answers(path: Path) -> dict[str, str]:
    """The code is not run, since its time depends on what it does and not on the file's size."""
    file = FileContents([], write_up=WriteUp(read_program(path)))
    *_, contents = find_writeup_answers([file], get_built_in_questions())
    return {entry.id: entry.source.text for entry in contents.entries if entry.source}


def measure_extraction(path: Path) -> float:
    start_time = time.process_time()
    if extract_answers(path)["4.13e.accuracy"] != "0.625":
        sys.exit("The answer was not found.")
    return time.process_time() - start_time


def create_notebook(directory: str, padding: Cell, size: int) -> Path:
    cells = [*OPENING, *[padding] * (size // len(json.dumps(padding))), *ENDING]
    path = Path(directory, "s01.ipynb")
    path.write_text(json.dumps({"cells": cells}))
    return path


def measure_sentences(directory: str, size: int) -> float:
    """Every sentence is analyzed, because its part asks for a number."""
    path = Path(directory, "s01.md")
    path.write_text("# Exercise 6\n\n(a) " + f"{SENTENCE}\n\n" * (size // len(SENTENCE)))
    start_time = time.process_time()
    grader.check(path, only=["4.6a"])
    return time.process_time() - start_time


def main() -> None:
    print("| Mostly |", *(f"{size} MB |" for size in MEGABYTES))
    with tempfile.TemporaryDirectory() as directory:
        extract_answers(create_notebook(directory, PADDING["prose"], 0))  # loads the specs
        for name, padding in PADDING.items():
            paths = (create_notebook(directory, padding, size * 10**6) for size in MEGABYTES)
            print(f"| {name} |", *(f"{measure_extraction(path):.2f} s |" for path in paths))
        for size in (9000, 90_000):
            print(f"{size:,} characters in one answer: {measure_sentences(directory, size):.2f} s")


if __name__ == "__main__":
    main()
