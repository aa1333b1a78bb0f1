"""What a regrade keeps, changes and reports."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.downloads import GRADEBOOKS, ONE, Upload, read_mark_cells, write_canvas_download
from support.gradebook import PROSE, regrade_first_student
from support.helpers import index_by_id

import grader
from grader.batch import grade_class

LATE_POLICY = 'deadline = 2026-10-05\ntime_zone = "UTC"\n[late]\npercent_per_day = 10\n'
CORRECT_SHEET, WRONG_SHEET = "4.7: 0.752", "4.7: 0.5"


def test_manual_grade_is_kept_and_flagged_only_if_its_answer_changed(graded_class, write_class):
    write_class({"s1.txt": f"{PROSE}\n4.4a: 0.3"})
    result = regrade_first_student(fresh=True)
    assert (result.score, result.flags) == (0.5, ())
    write_class({"s1.txt": "4.4d: B"})
    result = regrade_first_student()
    assert (result.score, [flag.code for flag in result.flags]) == (0.5, ["answer_changed"])


def test_manual_grade_survives_omitting_renumbering_and_reweighting_its_question(graded_class):
    assert regrade_first_student(only=["4.4a"]).score == 1
    Path("hw.toml").write_text("exercises = [4.4]\nedition = 1\n[points]\n4.4d = 3")
    assert index_by_id(regrade_first_student(assignment="hw.toml"))["4.4d"].points == 1.5


def test_rescaled_manual_grade_is_rounded_to_two_decimals(graded_class, run_cli):
    Path("hw.toml").write_text("exercises = [4.4]\n[points]\n4.4d = 3")
    regrade_first_student(assignment="hw.toml")
    run_cli("override", "marks", "s1", "4.4d", "2")
    assert str(index_by_id(regrade_first_student(new_settings=True))["4.4d"].points) == "0.67"


def test_summary_lists_changed_marks(graded_class, write_class, run_cli):
    write_class({"s2.txt": "4.4a: 0.1"})
    summary = run_cli("grade", "class", "-o", "marks").stdout
    assert "s2  mark 4.4a: 0/1 wrong -> 1/1 correct" in summary


def test_change_under_a_manual_grade_is_not_reported(graded_class, write_class):
    run = grade_class(write_class({"s1.txt": "4.4d: B\n4.4a: 0.3"}), "marks")
    assert [event.id for event in run.moved] == ["4.4a"]


def test_student_absent_from_a_later_download_keeps_their_marks(graded_class, write_class):
    Path("class/s1.txt").unlink()
    write_class({"s2.txt": "4.4a: 0.1\n4.7: 0.752"})
    result = regrade_first_student()
    assert (result.score, result.pending, result.flags[0].code) == (1.5, 1, "kept")
    added = index_by_id(result)["4.7"]
    assert (added.status, added.findings[0].code) == ("review", "not_marked")


def test_download_of_only_late_work_removes_no_exercise(run_cli, write_class):
    grader.grade(write_class({"s1.txt": "4.7: 0.752"}), "marks")
    Path("class/s1.txt").unlink()
    results = grader.grade(write_class({"s2.txt": "4.6a: 0.378"}), "marks")
    assert [(result.score, result.max_score) for result in results] == [(1, 3), (1, 3)]


def grade_download(sheet, late=True, settings=""):
    Path("hw.toml").write_text(LATE_POLICY + settings)
    write_canvas_download(Path("download.zip"), [Upload(ONE, {"a.txt": sheet}, late=late)])
    return grader.grade("download.zip", "marks", assignment="hw.toml")[0]


@pytest.fixture
def export_score(run_cli):
    """A function that runs `grader export`, and returns the exported cell and the summary."""
    lms_file = GRADEBOOKS["canvas"](Path("gradebook.csv"), [ONE], maximum=1)

    def export_score(*options):
        summary = run_cli("export", "marks", lms_file, *options).stdout
        return "".join(read_mark_cells(Path("marks/upload.csv"))), summary

    return export_score


def test_manual_penalty_applies_only_to_its_submission(run_cli, export_score):
    grade_download(WRONG_SHEET)
    run_cli("override", "marks", "4101", "--penalty", "0")
    assert grade_download(WRONG_SHEET).is_final
    for _ in range(2):
        flags = dict(grade_download(CORRECT_SHEET).flags)
        assert "since you set a penalty of 0%" in flags["penalty_outdated"]
    assert export_score()[0] == ""
    assert grade_download(WRONG_SHEET).is_final
    grade_download(CORRECT_SHEET)
    run_cli("override", "marks", "4101", "--penalty", "0")
    assert (grade_download(CORRECT_SHEET).flags, export_score()[0]) == ((), "1.00")


@pytest.mark.parametrize(("percent", "is_final"), [("0", True), ("20", False)])
def test_manual_penalty_applies_to_a_resubmission_if_the_policy_agrees(run_cli, percent, is_final):
    grade_download(WRONG_SHEET)
    run_cli("override", "marks", "4101", "--penalty", percent)
    assert grade_download(CORRECT_SHEET, late=False).is_final == is_final


def test_outdated_manual_grade_is_not_exported_until_confirmed(run_cli, export_score):
    grade_download(WRONG_SHEET, late=False)
    run_cli("override", "marks", "4101", "4.7", "0.5")
    assert grade_download(CORRECT_SHEET, late=False).score == 0.5
    assert (export_score()[0], export_score("--include-pending")[0]) == ("", "0.50")
    run_cli("override", "marks", "4101", "4.7", "0.5")
    assert export_score()[0] == "0.50"


def test_include_pending_waives_no_penalty_and_names_who_lost_points(run_cli, export_score):
    grade_download(PROSE)
    cell, summary = export_score("--include-pending")
    assert cell == ""
    assert "set their penalty" in summary
    run_cli("override", "marks", "4101", "--penalty", "0")
    cell, summary = export_score("--include-pending")
    assert cell == "0.00"
    assert "points as lost\n  4101" in summary


def test_submission_graded_before_its_extension_ended_is_never_late(run_cli, monkeypatch):
    extension = f"[extensions]\n4101 = {datetime.now(UTC).date() + timedelta(2)}"
    assert grade_download(CORRECT_SHEET, settings=extension).is_final

    class NextWeek(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(7)

    monkeypatch.setattr("grader.gradebook.sync.datetime", NextWeek)
    assert grade_download(CORRECT_SHEET, settings=extension).is_final
    resubmitted = grade_download("4.7: 0.7518", settings=extension)
    assert not resubmitted.is_final
    assert "by extension" in dict(resubmitted.findings)["late"]
