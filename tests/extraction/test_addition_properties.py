"""Unrelated content in a submission never turns a correct answer into a final zero."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support.writeups import create_code_cell, create_notebook, create_text_cell

import grader

ASSIGNED_IDS = ["4.4a", "4.4b", "4.6", "4.7", "4.8.method", "4.9a"]
LOSING_STATUSES = {"wrong", "blank", "failed", "partial"}  # final, with less than full marks

# In each, 4.4b is correct only because it follows from a wrong 4.4a.
SHEET = [
    "4.4a: 0.2",
    "4.4b: 0.04",
    "4.6a: 0.378",
    "4.6b: 50",
    "4.7: 0.752",
    "4.8.method: logistic regression",
    "4.9a: 0.27",
]
WRITEUP = [
    *("## Question 4", "(a) The fraction is 0.2.", "(b) The fraction is 0.04."),
    *("## Question 6", "(a) The probability is 0.378.", "(b) She needs 50 hours."),
    *("## Question 7", "The probability is 0.752."),
    *("## Question 8", "We should prefer logistic regression."),
    *("## Question 9", "(a) 0.27"),
]
SCRIPT = [
    "answers = {'4.4a': 0.2, '4.4b': 0.2**2, '4.7': 0.752}",
    "hours = 50",
    "answers['4.6a'] = 0.378",
    "answers['4.6b'] = hours",
    "answers.update({'4.8.method': 'logistic regression', '4.9a': 0.37 / 1.37})",
]
PRINTING_SCRIPT = [
    *("# Question 6", "# (a)", "chance = 0.378", "print(chance)", "# (b)", "print(50)"),
    *("# Question 7", "print(0.752)"),
]

sentences = st.sampled_from(
    [
        "I worked on this for 3 days.",
        "Sorry that this is late!",
        "Is the exam on 12 March, or is it in the week after that?",
        "Note: my laptop broke.",
        "Use the other door, as room 2.14 is locked.",
        "So the bus costs 2.50.",
        "Thanks",
        "Yes",
        "Hint: read the book",
        "4.8",
        "42",
        "1. Buy milk",
        "![](cat.png)",
        "```",
    ]
)

headings = st.builds(
    str.format,
    st.sampled_from(["# {}", "### {}", "**{}**", "{}:"]),
    st.sampled_from(
        ["ROC", "Notes", "References", "Chapter 5", "4.8 Exercises", "Part B", "Question 6", "Lab"]
    ),
)

prose = sentences | headings

failing_code = st.sampled_from(
    [
        "1 / 0",
        "import not_installed",
        "plot(title='ROC')",
        "def broken(:",
        "print((",
        "hours = undefined",
        "chance += undefined",
        "answers['4.6a'] = undefined",
        "raise SystemExit",
        "import os; os._exit(1)",
    ]
)

extra_files = st.dictionaries(
    st.sampled_from(["notes.txt", "notes.md", "scan.pdf", "old.ipynb", "data.csv", "a.json"]),
    prose,
    max_size=1,
) | st.dictionaries(st.just("scratch.py"), failing_code)


def format_comment(line):
    return f"# {line}"


FORMATS = {
    "sheet": ("hw.txt", SHEET, prose, "\n".join),
    "write-up": ("hw.md", WRITEUP, prose, "\n\n".join),
    "script": ("hw.py", SCRIPT, failing_code | prose.map(format_comment), "\n".join),
    "script that prints": (
        "hw.py",
        PRINTING_SCRIPT,
        failing_code | prose.map(format_comment),
        "\n".join,
    ),
    "notebook": (
        "hw.ipynb",
        list(map(create_code_cell, SCRIPT)),
        failing_code.map(create_code_cell) | prose.map(create_text_cell),
        lambda cells: create_notebook(*cells),
    ),
    "notebook write-up": (
        "hw.ipynb",
        list(map(create_text_cell, WRITEUP)),
        failing_code.map(create_code_cell) | prose.map(create_text_cell),
        lambda cells: create_notebook(*cells),
    ),
}


def get_statuses(files):
    """Grade `files` as one submission, and return each answer's status."""
    with TemporaryDirectory() as directory:
        for name, content in files.items():
            Path(directory, name).write_text(content)
        result = grader.check(directory, only=ASSIGNED_IDS)
    return {answer.id: answer.status for answer in result.answers}


@cache
def get_correct_ids(format_name):
    """Return the ids that are correct before anything is added."""
    file_name, blocks, _, render = FORMATS[format_name]
    statuses = get_statuses({file_name: render(blocks)})
    return [id for id, status in statuses.items() if status == "correct"]


@pytest.mark.slow
@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=settings.default.max_examples // 2)  # most formats fork for each example
@seed(13)
@given(data=st.data())
def test_addition_never_turns_a_correct_answer_into_a_final_zero(format_name, data):
    file_name, blocks, additions, render = FORMATS[format_name]
    correct_ids = get_correct_ids(format_name)
    assert len(correct_ids) >= 3
    blocks = list(blocks)
    for addition in data.draw(st.lists(additions, max_size=3)):
        blocks.insert(data.draw(st.integers(0, len(blocks))), addition)
    statuses = get_statuses({file_name: render(blocks), **data.draw(extra_files)})
    assert "grader_error" not in statuses.values()
    regressions = {id: statuses[id] for id in correct_ids if statuses[id] in LOSING_STATUSES}
    assert regressions == {}, render(blocks)
