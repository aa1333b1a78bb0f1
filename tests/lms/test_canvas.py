"""The file names in a Canvas download."""

import pytest
from support.collected import (
    collect_download,
    collect_empty_files,
    get_student_ids,
    read_files,
)
from support.downloads import ONE, Upload


def test_ids_and_late_flags_are_parsed_from_file_names(tmp_path):
    collected = collect_empty_files(
        tmp_path,
        "o_neilé_LATE_4101_90551_12_345_a.txt",
        "LATE_anon_x7Qp2_90590_a.txt",
        "anon_12345_90591_a.txt",
        "twostudent_4102_link.html",
        "by_email.txt",
    )
    assert [(item.student, item.late, *read_files(item)) for item in collected.submissions] == [
        ("4101", True, "12_345_a.txt"),
        ("4102", False, "link.html"),
        ("anon_12345", False, "a.txt"),
        ("anon_x7Qp2", True, "a.txt"),
        ("by_email", False, "by_email.txt"),
    ]


def test_reupload_suffixes_are_removed_unless_names_would_collide(tmp_path):
    files = dict.fromkeys(["helper-1.py", "part-1.txt", "part-2.txt", "data-1.csv"], "")
    (submission,) = collect_download(tmp_path, "canvas", Upload(ONE, files)).submissions
    expected = {"helper.py", "part-1.txt", "part-2.txt", "data-1.csv", "data.csv"}
    assert set(read_files(submission)) == expected


@pytest.mark.parametrize(
    "ids", [["hw_4_1_s01", "hw_4_1_s02"], ["hw_2026_1005_s01", "hw_2026_1005_s02"]]
)
def test_numbered_names_are_not_detected_as_canvas(tmp_path, ids):
    assert get_student_ids(collect_empty_files(tmp_path, *(f"{id}.txt" for id in ids))) == ids
