"""No file or decision in an output directory is lost."""

from pathlib import Path

import pytest
from support.gradebook import PROSE, read_grades_column, read_outputs, regrade_first_student
from support.helpers import read_feedback


@pytest.fixture
def commented_class(run_cli, write_class):
    """A class in `marks`, with one manual grade and one comment."""
    run_cli("grade", write_class({"s01.txt": PROSE, "s02.txt": "4.4a: 0.1"}), "-o", "marks")
    run_cli("override", "marks", "s01", "4.4d", "0.5", "--comment", "See me.")


def truncate_file(path):
    path.write_bytes(b"")


@pytest.mark.parametrize("destroy", [Path.unlink, truncate_file])
def test_lost_gradebook_is_not_recreated(commented_class, run_cli, destroy):
    path, expected_outputs = Path("marks/gradebook.sqlite"), read_outputs()
    backup = path.read_bytes()
    destroy(path)
    for _ in range(2):
        rejected = run_cli("grade", "class", "-o", "marks")
        assert rejected.exit_code == 2
        assert "missing or empty" in rejected.stderr
    assert read_outputs() == expected_outputs
    path.write_bytes(backup)
    assert regrade_first_student().score == 0.5


@pytest.mark.parametrize("stem", ["report", "feedback/s01"])
def test_page_that_the_grader_did_not_write_is_backed_up_once(run_cli, write_class, stem):
    Path("marks/feedback").mkdir(parents=True)
    Path(f"marks/{stem}.html").write_text("My notes")
    for _ in range(2):
        run_cli("grade", write_class({"s01.txt": PROSE}), "-o", "marks")
    assert [path.read_text() for path in Path("marks").glob(f"{stem}.?.html")] == ["My notes"]


def test_override_succeeds_even_if_an_output_cannot_be_written(commented_class, run_cli):
    Path("marks/report.html").unlink()
    Path("marks/report.html").mkdir()
    override = run_cli("override", "marks", "s01", "4.4d", "1")
    assert override.exit_code == 0
    assert "is stored" in override.stdout
    Path("marks/report.html").rmdir()
    run_cli("grade", "class", "-o", "marks")
    assert read_grades_column("4.4d")["s01"] == "1"
    assert "See me." in read_feedback("s01")
