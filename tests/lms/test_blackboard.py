"""The receipts in a Blackboard download."""

from support.collected import (
    MONDAY,
    collect_empty_files,
    collect_source,
    get_student_ids,
    read_files,
)
from support.downloads import write_zip
from support.helpers import get_codes


def test_usernames_come_from_the_receipt_header(tmp_path):
    name = "Ch_4_{}_attempt_2026-10-05-21-41-07.txt"
    receipt = (
        "Name: Student One ({})\r\n\r\nSubmission Field:\r\nName: X (s09)\r\n\r\nComments:\r\n"
    )
    usernames = ["a_s", "b_s"]
    files = {name.format(username): receipt.format(username) for username in usernames}
    assert get_student_ids(collect_source(write_zip(tmp_path / "a.zip", files))) == usernames


def test_a_missing_receipt_is_reported(tmp_path):
    name = "Ch4_s01_attempt_2026-10-05-13-15-00_a.txt"
    (submission,) = collect_empty_files(tmp_path, name).submissions
    assert (submission.student, submission.submitted) == ("Ch4_s01", MONDAY)
    assert (list(read_files(submission)), get_codes(submission)) == (["a.txt"], ["broken_file"])
