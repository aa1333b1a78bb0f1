"""A submission whose answers are in more than one file."""

from pathlib import Path

import pytest
from support.helpers import get_codes, index_by_id

import grader


@pytest.fixture
def grade_files(write_class):
    """Grade `files` as one student's submission, and return the verdicts by id."""

    def grade_files(files):
        directory = write_class({f"s01/{name}": text for name, text in files.items()})
        return index_by_id(grader.grade(directory)[0])

    return grade_files


@pytest.mark.parametrize(
    ("draft", "final", "status"),
    [
        ("120", "50", "review"),
        ("120", "7", "review"),
        ("120\n4.6b: 50", "50", "review"),
        ("@@", "50", "review"),
        ("50 hours", "50.0", "correct"),
        ("120", "120 hours", "wrong"),
        ("", "50", "correct"),
        ("", "120\n4.6b: 50\n4.6a: 0.378", "wrong"),
    ],
)
def test_repeated_answer_across_files(grade_files, draft, final, status):
    assert (
        grade_files({"a.txt": f"4.6b: {draft}", "b.txt": f"4.6b: {final}"})["4.6b"].status == status
    )


def test_conflicting_answers_are_listed_by_file_name(grade_files):
    files = {"new/a.txt": "4.6b: 50", "old/a.txt": "4.6b: 120", "z.json": '{"4.6b": 7}'}
    answer = grade_files(files)["4.6b"]
    assert answer.written.split() == ["new/a.txt:", "50", "old/a.txt:", "120", "z.json:", "7"]
    assert get_codes(answer) == ["files_differ"]


@pytest.mark.parametrize(
    ("accuracy", "status"), [(0.5, "review"), (0.625, "correct"), (0, "review")]
)
def test_follow_through_from_conflicting_files(grade_files, accuracy, status):
    files = {
        "a.txt": f"4.13d.table: TN=26, FP=26, FN=26, TP=26\n4.13d.accuracy: {accuracy}",
        "b.txt": "4.13d.table: TN=9, FP=34, FN=5, TP=56",
    }
    assert grade_files(files)["4.13d.accuracy"].status == status


@pytest.mark.parametrize("command", ["check", "submit"])
@pytest.mark.parametrize(
    ("code", "dependency"),
    [("from mine import x", "mine.py"), ("x = open('x.csv').read()", "x.csv")],
)
def test_omitted_code_dependency_is_reported(run_cli, command, code, dependency):
    Path("b.py").write_text(f"{code}\nanswers = {{'4.6b': x}}")
    assert "Your code needs" not in run_cli(command, "b.py").stdout
    Path(dependency).write_text("x = 50")
    assert f"Your code needs {dependency}. Name" in run_cli(command, "b.py").stdout
    assert "Your code needs" not in run_cli(command, "b.py", dependency).stdout


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("scan.png", "review"),
        ("IMG_1.HEIC", "review"),
        ("b.rtf", "review"),
        ("a.csv", "review"),
        ("Weekly.csv", "blank"),
    ],
)
def test_missing_answer_beside_an_unread_file(grade_files, name, status):
    verdicts = grade_files({"hw.py": "answers = {'4.6a': 0.378}", name: "..."})
    assert (verdicts["4.6a"].status, verdicts["4.6b"].status) == ("correct", status)
