"""Finding the attempts in a source, and selecting each student's latest."""

import subprocess
import sys

import pytest
from support.collected import (
    MONDAY,
    SHEET,
    TUESDAY,
    collect_download,
    collect_empty_files,
    collect_source,
    get_student_ids,
    read_files,
)
from support.downloads import ONE, Upload, create_zip
from support.helpers import get_codes

from grader import UsageError
from grader.submissions import Person


def test_a_zip_of_a_directory_is_collected_like_the_directory(tmp_path):
    names = ["class/s10.txt", "class/s2/a.txt", "class\\s2.md", "__MACOSX/class/._s2.md"]
    submissions = collect_empty_files(tmp_path, *names).submissions
    assert [(item.student, len(item.files)) for item in submissions] == [("s2", 2), ("s10", 1)]


@pytest.mark.parametrize("lms", ["blackboard", "brightspace"])
def test_the_latest_attempt_is_selected_and_an_omitted_file_is_reported(tmp_path, lms):
    first = Upload(ONE, {"ch4.txt": "old", "more.txt": "4.6b: 50"}, MONDAY)
    (submission,) = collect_download(tmp_path, lms, Upload(ONE, SHEET, TUESDAY), first).submissions
    assert (read_files(submission), submission.submitted) == (SHEET, TUESDAY)
    assert get_codes(submission) == ["only_in_earlier_attempt"]
    assert "more.txt" in submission.findings[0].message
    (attempt,) = submission.earlier_attempts
    assert (read_files(attempt), attempt.submitted) == (first.files, MONDAY)


def test_ids_that_differ_in_case_stay_distinct(tmp_path):
    roster = [Person("s01"), Person("s02")]
    collected = collect_empty_files(tmp_path, "s01.txt", "S01.txt", "S02.txt", roster=roster)
    assert get_student_ids(collected) == ["S01 (2)", "s01", "s02"]
    assert collected.unmatched == ["S01 (2)"]
    collected = collect_empty_files(tmp_path, "s01.txt", "S01.txt", "s01 (2).txt")
    assert sorted(get_student_ids(collected)) == ["S01 (3)", "s01", "s01 (2)"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", b"PK\3\4", "damaged"),
        ("a.zip", create_zip({".DS_Store": ""}), "no submissions"),
        ("a.zip", create_zip({"submission_1/a": "", "submission_metadata.yml": "- ["}), "metadata"),
        ("a.txt", b"4.7: 1", "grader check"),
        ("a.xlsx", create_zip(SHEET), "not .xlsx"),
        ("a.xls", b"\xd0\xcf\0\0", "not text"),
        ("a.csv", b"4.7\n1", "who a row is about"),
        ("a.csv", b"id,comments\ns01,1", "no column headed"),
        ("a.csv", b"id,4.6a,4.6(a)\ns01,1,2", "two columns"),
        ("a.csv", b"id,4.7\ns01,0,752", "line 2, has more cells"),
        ("a.csv", b'id,4.7\ns01,"1\ns02,2', "line 2, is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",  # a zip's bytes include the time
)
def test_an_invalid_source_raises_a_usage_error(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        collect_source(tmp_path / name)


def test_importing_loads_no_lms_and_no_library_for_downloads():
    modules = {"zipfile", "openpyxl", "yaml", "dateutil", "bs4", "grader.lms.canvas"}
    script = f"import grader.submissions, sys; print({modules} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
