"""Spreadsheets of form responses."""

import json
from datetime import datetime

import openpyxl
import pytest
from support.collected import (
    MONDAY,
    collect_source,
    get_student_ids,
    read_files,
    write_table,
)
from support.downloads import (
    ONE,
)
from support.helpers import get_codes

import grader
from grader import UsageError
from grader.submissions import Person


def read_answers(submission):
    return json.loads(read_files(submission)["answers.json"])


def test_google_forms_responses_are_grouped_by_email(tmp_path):
    source = write_table(
        tmp_path,
        "Timestamp,Email Address,Score,4.6(a) Estimate it,4.6(a) [Score],Question 4.7\n"
        '25/10/2026 9:00:00,S01@example.edu,,"0.30\nor so",1,\n'
        "5/10/2026 9:00:00,s01@example.edu,,0.1,0,0.752\n",
    )
    (submission,) = collect_source(source).submissions
    assert submission.student == ONE.email
    assert read_answers(submission) == {"4.6(a)": "0.30\nor so", "4.7": ""}
    assert submission.earlier_attempts[0].submitted == datetime(2026, 10, 5, 9)
    assert "has 4.7" in submission.findings[0].message


def test_unusual_headings_are_kept_and_a_total_row_is_skipped(tmp_path):
    source = write_table(tmp_path, "Timestamp;id;４,７;4.6z\n;s01;0,752;1\nTotal;;1;1\n```")
    (submission,) = collect_source(source).submissions
    result = grader.check(*submission.files)
    assert (result.score, get_codes(result)) == (1, ["unknown_id"])


def test_responses_of_two_students_are_never_merged(tmp_path):
    rows = ["s01,Student One", "s01,Student Two", ",Student Three", ",Student Three", ",", "../a,"]
    source = write_table(tmp_path, "Student ID,Name,4.7\n" + "".join(f"{row},1\n" for row in rows))
    expected = {"s01", "s01 (2)", "Student Three", "Student Three (2)", "row-6", "%2E.%2Fa"}
    assert set(get_student_ids(collect_source(source))) == expected


def test_excel_cells_are_read_as_displayed(tmp_path):
    cells_by_text = {
        "0.380": (0.38, "0.000"),
        "37.8%": (0.37754, "0.0%"),
        "0.13": (0.125, "#,##0.00"),
        "0.3": (0.1 + 0.2, "General"),
        "1E-100": (1e-100, "General"),
        "1.20E-5": (1.2e-5, "0.00E+00"),
        "007": (7, "000"),
        "": (datetime(2026, 1, 3), "d-mmm"),
    }
    workbook = openpyxl.Workbook()
    workbook.active.append(["ID", "Completion time", "Email", 4.1, "Points - 4.10"])
    workbook.active["D1"].number_format = "0.00"
    for n, (value, number_format) in enumerate(cells_by_text.values(), 1):
        workbook.active.append([9 - n, MONDAY, f"s{n}@example.edu", value, 1])
        workbook.active.cell(n + 1, 4).number_format = number_format
    workbook.save(source := tmp_path / "responses.xlsx")
    get_id = {"4.10": "4.10"}.get
    submissions = collect_source(source, column_id=get_id).submissions
    assert list(map(read_answers, submissions)) == [{"4.10": text} for text in cells_by_text]
    assert (submissions[0].person, submissions[0].submitted) == (Person("s1@example.edu"), MONDAY)
    assert get_codes(submissions[-1]) == ["broken_file"]
    workbook.active["D1"].number_format = "General"
    workbook.save(source)
    with pytest.raises(UsageError, match=r"makes of 4\.10"):
        collect_source(source, column_id=get_id)
