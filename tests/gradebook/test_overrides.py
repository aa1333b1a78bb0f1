"""Manual grades and totals, and finding a student by name."""

from decimal import Decimal

import pytest
from support.gradebook import read_grades_column, read_history, regrade_first_student
from support.helpers import index_by_id, read_csv_rows, read_feedback

import grader
from grader.reports import analysis
from grader.submissions import Person, find_person

PEOPLE = [Person("s01", "Één, Student"), Person("s02", "Student Two"), Person("s03", "threepupil")]


def test_manual_grade_updates_the_outputs_immediately(graded_class):
    row = read_csv_rows("marks/grades.csv")[0]
    assert (row["4.4d"], row["score"], row["pending"]) == ("0.5", "1.5", "0")
    assert "=Why?" in read_feedback("s1")
    assert not read_csv_rows("marks/review.csv")


def test_clear_restores_the_automatic_mark_and_is_logged(graded_class, run_cli):
    run_cli("override", "marks", "s1", "4.4d", "--clear")
    assert index_by_id(regrade_first_student())["4.4d"].status == "review"
    events = read_history(run_cli, "s1")
    assert [(event["kind"], event["old"], event["new"]) for event in events] == [
        ("hand mark", "none", "0.5/1"),
        ("comment", "none", "'=Why?'"),
        ("hand mark", "0.5/1", "none"),
    ]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["marks", "s9", "4.4d", "1"], "no student 's9'"),
        (["marks", "s1", "4.7", "1"], "was not marked"),
        (["marks", "s1", "4.4d", "2"], "from 0 to 1"),
        (["marks", "s1", "4.4d", "nan"], "from 0 to 1"),
        (["marks", "s1", "4.4d", "1", "--penalty", "101"], "from 0 to 100"),
        (["marks", "s1", "4.4d"], "Give the points"),
        (["class", "s1", "4.4d", "1"], "no marks yet"),
    ],
)
def test_invalid_override_changes_nothing(graded_class, run_cli, arguments, expected_message):
    assert expected_message in run_cli("override", *arguments).stderr
    assert regrade_first_student().score == 1.5


@pytest.mark.parametrize(
    ("id", "points", "pending"),
    [("4.4", "7", 3), ("4.4", "6.9999", 3), ("4.4e", "1", 7), ("all", "0.01", 0), ("ALL", "0", 0)],
)
def test_shares_of_a_total_sum_exactly(regrade_roster_class, run_cli, id, points, pending):
    run_cli("override", "marks", "s02", id, points, "--comment", "See the scan.")
    result = grader.grade("class", "marks", roster="roster.csv")[1]
    assert (result.score, result.pending) == (Decimal(points), pending)
    assert all(0 <= answer.points <= answer.max_points for answer in result.answers)
    assert read_feedback("s02").count("See the scan.") == 1
    run_cli("override", "marks", "s02", id, "--clear")
    assert read_grades_column("pending")["s02"] == "10"


def test_feedback_and_analysis_show_a_total_but_not_its_shares(regrade_roster_class, run_cli):
    run_cli("override", "marks", "s02", "all", "8.5")
    results = grader.grade("class", "marks", roster="roster.csv")
    html = read_feedback("s02")
    assert "The whole work: 8.5 of 10, marked by hand." in html
    assert not any(text in html for text in ["Partly right", "0.85", "was not read"])
    assert next(analysis.compute_part_statistics(results)) == ("4.4a", 0.5, None, 2, 1, 0)
    run_cli("override", "marks", "s02", "4.6", "1")
    run_cli("override", "marks", "s02", "4.7", "0.25")
    html = read_feedback("s02")
    assert "4.6a, 4.6b: 1 of 2, marked" in html
    assert html.count("<article") == 1


def test_unread_file_is_reported_while_any_answer_is_pending(regrade_roster_class, run_cli):
    run_cli("override", "marks", "s02", "4.4", "6")
    assert "was not read" in read_feedback("s02")


def test_scan_replaced_after_its_total_gets_one_note(regrade_roster_class, run_cli, write_class):
    run_cli("override", "marks", "s02", "all", "8.5")
    write_class({"s02.pdf": "%PDF again"})
    assert regrade_roster_class().count("s02:") == 1
    assert read_grades_column("notes")["s02"].count("changed") == 1
    run_cli("override", "marks", "s02", "all", "8.5")
    assert read_grades_column("notes")["s02"] == ""


@pytest.mark.parametrize(
    ("name", "expected_id"),
    [("student een", "s01"), ("Één", "s01"), ("Two, Student", "s02"), ("Pupil Three", "s03")],
)
def test_name_may_be_reordered_or_partial(name, expected_id):
    assert find_person(name, PEOPLE).id == expected_id


@pytest.mark.parametrize(
    ("name", "expected_message"),
    [
        ("Student", r"could be Één, Student \(s01\) or Student Two \(s02\)"),
        ("Twoo", r"Is it Student Two \(s02\)\?$"),
        ("Nobody", r"no student 'Nobody'\.$"),
        (",", "no student"),
    ],
)
def test_ambiguous_or_unknown_name_is_rejected(name, expected_message):
    with pytest.raises(grader.UsageError, match=expected_message):
        find_person(name, PEOPLE)
