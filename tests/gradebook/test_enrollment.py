"""Students who are graded on paper, and students who are dropped."""

from pathlib import Path

import pytest
from support.gradebook import read_grades_column
from support.helpers import read_csv_rows, read_feedback


def test_grade_for_work_on_paper_survives_a_regrade(regrade_roster_class, run_cli, write_class):
    run_cli("override", "marks", "s03", "4.4", "6")
    assert (read_grades_column("score")["s03"], read_grades_column("pending")["s03"]) == ("6", "3")
    assert read_grades_column("4.7")["s03"] == "review"
    assert "Nothing handed in" not in regrade_roster_class()
    assert read_grades_column("notes")["s03"] == "No file was handed in, so this is marked by hand."
    write_class({"s03.txt": "4.4a: 0.1"})
    regrade_roster_class()
    assert "4.4e.p100 changed after" in read_grades_column("notes")["s03"]


@pytest.mark.parametrize("cleared_id", ["all", "4.4"])
def test_clearing_every_grade_makes_the_student_missing(regrade_roster_class, run_cli, cleared_id):
    expected_rows = read_csv_rows("marks/grades.csv")
    assert "from 0 to 7" in run_cli("override", "marks", "s03", "4.4", "8").stderr
    run_cli("override", "marks", "s03", "4.4", "6")
    regrade_roster_class()
    run_cli("override", "marks", "s03", cleared_id, "--clear")
    assert read_csv_rows("marks/grades.csv") == expected_rows
    assert not Path("marks/feedback/s03.html").exists()


def test_dropped_student_is_in_no_output_and_can_be_restored(regrade_roster_class, run_cli):
    run_cli("override", "marks", "s09", "4.6b", "1", "--comment", "Fine.")
    expected_rows = read_csv_rows("marks/grades.csv")
    for student in ("s09", "s03"):
        run_cli("override", "marks", student, "--drop")
    summary = regrade_roster_class()
    assert "Dropped\n  s03, s09" in summary
    assert summary.count("s09") == 1
    assert read_grades_column("max_score") == {"s01": "8", "s02": "8"}
    assert not Path("marks/feedback/s09.html").exists()
    for student in ("s09", "s03"):
        run_cli("override", "marks", student, "--restore")
    regrade_roster_class()
    assert read_csv_rows("marks/grades.csv") == expected_rows
    assert "Fine." in read_feedback("s09")
    assert "enrolled -> dropped" in run_cli("history", "marks", "s09").stdout


def test_export_distinguishes_dropped_from_ungraded_students(regrade_roster_class, run_cli):
    run_cli("override", "marks", "s01", "--drop")
    Path("lms.csv").write_text("ID,A (1)\ns01,\ns02,\ns03,")
    summary = run_cli("export", "marks", "lms.csv").stdout
    assert "dropped them\n  s01\n" in summary
    assert "no mark\n  s03\n" in summary


def test_student_stays_dropped_when_their_id_changes(regrade_roster_class, run_cli):
    run_cli("override", "marks", "s09", "--drop")
    Path("roster.csv").write_text("id,alias\ns01,\ns02,\nn09,s09")
    assert "Dropped\n  n09" in regrade_roster_class()


def test_last_student_cannot_be_dropped(regrade_roster_class, run_cli):
    runs = [run_cli("override", "marks", student, "--drop") for student in ("s01", "s02", "s09")]
    assert [run.exit_code for run in runs] == [0, 0, 2]
