import json
import re
import shlex
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from support.downloads import (
    DOWNLOADS,
    GRADEBOOKS,
    ONE,
    THREE,
    TWO,
    Student,
    Upload,
    get_roster_id,
    read_mark_cells,
)
from support.helpers import ROOT, read_csv_rows, read_feedback

SAMPLES = ROOT / "submissions"
FOUR = Student(4, "Student", "Four")
ON_TIME, LATE = datetime(2026, 10, 5, 23, 59), datetime(2026, 10, 7, 9, 30)
REFERENCE_PATH = "mine/reference/spread.py"


def replace_in_file(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


def read_scores():
    return [row["score"] for row in read_csv_rows("marks/grades.csv")]


def test_grade_as_json(run_cli):
    outcome = run_cli("grade", SAMPLES, "--out", "marks", "--json", "--jobs", 1)
    assert len(json.loads(outcome.stdout)["students"]) == len(list(SAMPLES.iterdir()))
    assert (outcome.exit_code, outcome.stderr) == (0, "")


def test_grade_summary_ranks_mistakes(run_cli):
    assert "3  4.6b  gpa_term_dropped" in run_cli("grade", SAMPLES, "--out", "marks").stdout


def test_grade_summary_shows_a_rare_finding_beside_frequent_ones(run_cli, write_class):
    sheet = "4.7: 0.752\n4.7x: 1\n4.7y: 1\n4.7z: 1"
    source = write_class({f"s{n:02}.txt": sheet for n in range(1, 21)} | {"s21.pdf": "%PDF"})
    output = run_cli("grade", source, "-o", "marks").stdout
    assert output.count("s01:") == 1
    assert "s21.pdf was not read" in output
    assert "and 15 more" in output


def test_student_comment_is_escaped_and_shown_only_to_the_instructor(run_cli):
    comment = "<p>In hospital &amp; late.</p>\n4.6b: 50 \x1b[2J" + "x" * 5000
    attempts = [
        Upload(ONE, {"a.txt": "4.6a: 0.378"}, comment=comment),
        Upload(TWO, comment="4.6b: 50"),
    ]
    download = DOWNLOADS["blackboard"](Path("download.zip"), attempts)
    assert "hospital" in run_cli("grade", download, "-o", "marks").stdout
    assert "hospital" not in read_feedback("s01")
    first, second = read_csv_rows("marks/grades.csv")
    assert first["notes"].startswith('The student wrote: "In hospital & late. 4.6b: 50 \ufffd[2J')
    assert len(first["notes"]) < 1100
    assert (first["score"], first["pending"]) == ("1", "0")
    assert (second["score"], second["notes"]) == ("1", "")


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_workflow_from_handout_to_upload(run_cli, lms):
    def run_command(*arguments):
        outcome = run_cli(*arguments)
        assert outcome.exit_code == 0, outcome.output
        return outcome.stdout

    def grade_download():
        options = ("--out", "marks", "--assignment", "assignment.toml", "--json")
        return json.loads(run_command("grade", "download.zip", *options))

    def submit_handout(student, replacements):
        """Fill in the student's handout with the expected answers, except for `replacements`."""
        options = ("--assignment", "assignment.toml", "--student", ids[student])
        solution = run_command("solution", "spread", "4.4d", *options)
        sheet = Path(f"handouts/{ids[student]}.txt").read_text()
        for id, answer in (dict(re.findall(r"(?m)^(\S+): (.*)", solution)) | replacements).items():
            sheet = sheet.replace(f"\n{id}: \n", f"\n{id}: {answer}\n")
        Path("answers.txt").write_text(sheet)
        receipts[student] = run_command("submit", "answers.txt").split()[-1].rstrip(".")
        return {"submission.zip": Path("submission.zip").read_bytes()}

    # Write the handouts.
    gradebook_lms = "canvas" if lms == "gradescope" else lms
    students, receipts = [ONE, TWO, THREE, FOUR], {}
    ids = {student: get_roster_id(gradebook_lms, student) for student in students}
    gradebook = GRADEBOOKS[gradebook_lms](Path("gradebook.csv"), students, maximum=30)
    run_command("scaffold", "mine")
    run_command(
        *("assign", "spread", "4.4d", "--pack", "mine", "--variants", "--roster", gradebook),
        *("--deadline", "2026-10-05", "--time-zone", "UTC"),
    )
    replace_in_file("assignment.toml", "# percent_per_day = 10", "percent_per_day = 25")
    run_command("handout", "assignment.toml")

    # Collect and grade, with an error in the reference solution.
    attempts = [
        Upload(ONE, submit_handout(ONE, {}), ON_TIME),
        Upload(TWO, submit_handout(TWO, {"4.4d": "Hardly any rows are near."}), ON_TIME),
        Upload(THREE, submit_handout(THREE, {}), LATE, late=True),
    ]
    DOWNLOADS[lms](Path("download.zip"), attempts)
    replace_in_file(REFERENCE_PATH, "- 1)", "+ 1)")
    assert grade_download()["missing"] == [ids[FOUR]]
    has_timestamps = lms not in ("canvas", "moodle")
    assert read_scores() == ["2", "1", "1" if has_timestamps else "2", ""]
    assert receipts[ONE] in read_feedback(ids[ONE])

    # Override a mark, fix the reference solution, and regrade.
    run_command("override", "marks", ids[TWO], "4.4d", "0.5", "--comment", "Say why that matters.")
    replace_in_file(REFERENCE_PATH, "+ 1)", "- 1)")
    assert {event["id"] for event in grade_download()["moved"]} == {"spread.variance"}
    assert read_scores() == ["3", "2.5", "1.5" if has_timestamps else "3", ""]
    run_command("export", "marks", gradebook)
    late_cells = {"canvas": [], "moodle": ["30.00"]}.get(lms, ["15.00"])
    assert read_mark_cells(Path("marks/upload.csv")) == ["30.00", "25.00", *late_cells]

    # Extend a deadline. Canvas has no timestamps, so the instructor sets the penalty.
    extension = f"{ids[THREE]} = 2026-10-07 12:00:00"
    replace_in_file("assignment.toml", "# s01 = 2027-01-22 23:59:00", extension)
    assert grade_download()["reused"] == 3
    if lms == "canvas":
        run_command("override", "marks", ids[THREE], "--penalty", "0")
    run_command("export", "marks", gradebook)
    assert read_mark_cells(Path("marks/upload.csv")) == ["30.00", "25.00", "30.00"]
    assert "Say why that matters." in read_feedback(ids[TWO])


def test_commands_in_the_instructors_manual_run_in_order(run_cli):
    shutil.copytree(SAMPLES, "submissions")
    Path("answers.txt").write_text(sheet := "4.4d: Hardly any rows are near.\n4.7: 0.752")
    GRADEBOOKS["canvas"](Path("gradebook.csv"), [ONE, TWO], maximum=8)
    attempts = [Upload(student, {"answers.txt": sheet}) for student in (ONE, TWO)]
    DOWNLOADS["canvas"](Path("download.zip"), attempts)
    for line in re.findall(r"(?m)^grader (.*)", (ROOT / "docs/instructors.md").read_text("utf-8")):
        assert run_cli(*shlex.split(line)).exit_code == 0, line
    assert read_mark_cells(Path("marks/upload.csv")) == ["1.50"]
    assert all(Path(name).exists() for name in ("handouts", "submission.zip", "autograder.zip"))
