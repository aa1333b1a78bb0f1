"""Another class's run is rejected, and a manual grade follows its submission to a new id."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from support.downloads import (
    DOWNLOADS,
    GRADEBOOKS,
    ONE,
    THREE,
    TWO,
    Upload,
    get_roster_id,
    read_mark_cells,
    write_canvas_download,
    write_zip,
)
from support.gradebook import PROSE, read_outputs
from support.helpers import read_csv_rows

import grader

HALF = Decimal("0.5")


def write_sheets(directory, sheets):
    Path(directory).mkdir(exist_ok=True)
    for student, text in sheets.items():
        Path(directory, f"{student}.txt").write_text(text)
    return directory


@pytest.mark.parametrize(
    ("directory", "sheets"),
    [
        ("other", {"t1": "4.4a: 0.1", "t2": "4.4a: 0.2"}),
        ("other", {"s1": "4.4d: A", "s2": "4.4a: 0.3"}),
        ("other", {"s1": "4.7: 0.752"}),
        ("class", {"s1": "4.7: 0.752", "s2": "4.7: 0.5"}),
        ("class", {"t1": "4.4a: 0.1", "t2": "4.4a: 0.2"}),
    ],
)
def test_another_class_or_assignment_is_rejected(graded_class, run_cli, directory, sheets):
    expected_outputs = read_outputs()
    shutil.rmtree("class")
    rejected = run_cli("grade", write_sheets(directory, sheets), "-o", "marks")
    assert rejected.exit_code == 2
    assert "--same-class" in rejected.stderr
    assert read_outputs() == expected_outputs
    assert run_cli("grade", directory, "-o", "marks", "--same-class").exit_code == 0


@pytest.mark.parametrize(
    ("directory", "sheets"),
    [
        ("other", {"s01": "4.7: 0.752", "s02": "4.7: 0.1", "s03": "4.7: 0.2", "s04": ""}),
        ("other", {"s02": "4.7: 0.1", "s03": "4.7: 0.2"}),
        ("class", {"s01": "4.9a: 0.27", "s02": "4.9a: 0.2", "s03": "4.9a: 1\n4.7: 1", "s04": ""}),
    ],
)
def test_coincidental_match_does_not_admit_another_class(run_cli, directory, sheets):
    old_sheets = {"s01": "4.7: 0.752", "s02": "4.7: 0.5", "s03": "4.7: 0.6", "s04": ""}
    run_cli("grade", write_sheets("class", old_sheets), "-o", "marks")
    assert run_cli("grade", write_sheets(directory, sheets), "-o", "marks").exit_code == 2


@pytest.mark.parametrize(
    "sheets", [{"s3": "4.4a: 0.1"}, {"s1": "4.4d: A"}, {"s1": "4.4d: A", "s2": "4.4a: 0.2"}]
)
def test_late_work_and_resubmissions_are_accepted(graded_class, run_cli, sheets):
    assert run_cli("grade", write_sheets("later", sheets), "-o", "marks").exit_code == 0


def test_named_students_may_all_resubmit_but_another_title_is_rejected(run_cli):
    def grade_download(filename, answer, title):
        handins = [Upload(student, {"a.txt": f"4.7: {answer}"}) for student in (ONE, TWO, THREE)]
        Path("hw.toml").write_text(f'title = "{title}"')
        source = write_canvas_download(Path(filename), handins)
        return run_cli("grade", source, "-o", "marks", "--assignment", "hw.toml")

    assert grade_download("a.zip", 0.1, "A").exit_code == 0
    assert grade_download("b.zip", 0.2, "A").exit_code == 0
    assert grade_download("c.zip", 0.3, "B").exit_code == 2


def grade_with_roster(roster=None, source="class"):
    """Grade 4.4d, and return each student's score, or None if it is not final."""
    if roster:
        Path("roster.csv").write_text(roster)
    results = grader.grade(source, "marks", roster=roster and "roster.csv", only=["4.4d"])
    return {result.student: result.score if result.is_final else None for result in results}


@pytest.mark.parametrize("lms", GRADEBOOKS)
def test_entries_follow_a_student_when_a_roster_is_added_and_omitted(run_cli, lms):
    download = DOWNLOADS["brightspace"](Path("d.zip"), [Upload(ONE, {"a.txt": PROSE})])
    grader.grade(download, "marks", only=["4.4d"])
    run_cli("override", "marks", "d2l-3301", "4.4d", "1", "--comment", "Good.", "--penalty", "50")
    roster = GRADEBOOKS[lms](Path("gradebook.csv"), [ONE, TWO])
    for options, expected_id in [
        ({"roster": roster}, get_roster_id(lms, ONE)),
        ({"new_settings": True}, "d2l-3301"),
    ]:
        (result,) = grader.grade(download, "marks", only=["4.4d"], **options)
        assert (result.student, result.score, result.flags) == (expected_id, HALF, ())
        assert result.answers[0].comment == "Good."
        history = run_cli("history", "marks", expected_id).stdout.splitlines()
        assert "hand mark" in history[0]
        assert history[-1].endswith(f"-> {expected_id}")


def test_misattributed_submission_leaves_no_grade_behind(run_cli, write_class):
    write_class({"x.txt": PROSE})
    grade_with_roster("id,alias\ns01,x\ns02,")
    run_cli("override", "marks", "s01", "4.4d", "0.5")
    assert grade_with_roster("id,alias\ns01,\ns02,x") == {"s02": HALF}
    assert read_csv_rows("marks/grades.csv")[-1]["notes"] == "Nothing was handed in."
    assert [path.stem for path in Path("marks/feedback").iterdir()] == ["s02"]


def test_two_students_swap_ids(run_cli, write_class):
    write_class({"x.txt": PROSE, "y.txt": "4.4d: No idea."})
    grade_with_roster("id,alias\ns01,x\ns02,y")
    run_cli("override", "marks", "s01", "4.4d", "0.5")
    assert grade_with_roster("id,alias\ns01,y\ns02,x") == {"s01": None, "s02": HALF}


def test_different_submission_with_the_same_filename_inherits_no_grade(run_cli, write_class):
    write_class({"homework.txt": PROSE})
    grade_with_roster("id,alias\ns01,homework\ns02,")
    run_cli("override", "marks", "s01", "4.4d", "0.5")
    write_class({"homework.txt": "4.4d: No idea."})
    assert grade_with_roster("id,alias\ns01,\ns02,homework") == {"s01": HALF, "s02": None}


def test_group_grade_is_copied_to_each_member(run_cli, write_class):
    write_class({"Team A.txt": PROSE})
    grade_with_roster()
    run_cli("override", "marks", "Team A", "4.4d", "0.5")
    assert grade_with_roster("id,group\ns01,Team A\ns02,Team A") == {"s01": HALF, "s02": HALF}


def test_grade_follows_a_submission_to_another_source(run_cli, write_class):
    write_class({"S01.txt": PROSE})
    grade_with_roster()
    run_cli("override", "marks", "S01", "4.4d", "0.5")
    download = DOWNLOADS["canvas"](Path("d.zip"), [Upload(ONE, {"a.txt": PROSE})])
    assert grade_with_roster("id,username\n4101,s01", download) == {"4101": HALF}


def test_grade_follows_an_anonymous_submission_to_its_author(run_cli):
    run_cli("grade", write_zip(Path("a.zip"), {"anon_x7Qp2_90551_a.txt": PROSE}), "-o", "marks")
    run_cli("override", "marks", "anon_x7Qp2", "4.4d", "0.5")
    (result,) = grader.grade(write_zip(Path("b.zip"), {"one_4101_90551_a.txt": PROSE}), "marks")
    assert (result.student, result.score, result.is_final) == ("4101", 0.5, True)


def test_grade_follows_an_id_that_is_renamed_for_a_case_collision(run_cli, write_class):
    write_class({"S01.txt": PROSE})
    grade_with_roster()
    run_cli("override", "marks", "S01", "4.4d", "0.5")
    write_class({"s01.md": "4.4d: No idea."})
    assert grade_with_roster() == {"s01": None, "S01 (2)": HALF}
    assert "two students" in Path("marks/grades.csv").read_text()


def test_removed_duplicate_does_not_block_the_export(run_cli, write_class):
    write_class({"Student One.txt": "4.7: 0.752", "One, Student.txt": "4.7: 0.5"})
    lms_file = GRADEBOOKS["canvas"](Path("gradebook.csv"), [ONE])
    for expected_cells in ([], ["20.00"]):
        grader.grade("class", "marks")
        run_cli("export", "marks", lms_file)
        assert read_mark_cells(Path("marks/upload.csv")) == expected_cells
        Path("class/One, Student.txt").unlink(missing_ok=True)
