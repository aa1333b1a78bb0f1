"""Text entries and timestamps."""

from datetime import timedelta, timezone

import pytest
from support.collected import (
    MONDAY,
    collect_download,
    collect_empty_files,
    collect_source,
    read_files,
    write_table,
)
from support.downloads import ONE, Upload
from support.helpers import get_codes

import grader


@pytest.mark.parametrize("lms", ["canvas", "moodle", "blackboard"])
def test_a_text_entry_is_graded(tmp_path, lms):
    html = (
        "<p><b>4.6a:</b>&nbsp;0.378<br>4.6b: 0.5*10<sup>2</sup></p><div>4.7: <s>0.5</s> 0.752</div>"
        '<p>4.9a: <img data-equation-content="\\frac{37}{137}" src="x"></p>'
    )
    (submission,) = collect_download(tmp_path, lms, Upload(ONE, text_entry=html)).submissions
    result = grader.check(*submission.files)
    assert (result.score, get_codes(result)) == (4, [])


@pytest.mark.parametrize("lms", ["canvas", "blackboard"])
def test_html_too_deep_to_convert_is_kept(tmp_path, lms):
    upload = Upload(ONE, text_entry="<div>" * 2000 + "</div>")
    (submission,) = collect_download(tmp_path, lms, upload).submissions
    assert list(read_files(submission)) == ["typed.html"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10/25/26 13:15", MONDAY.replace(day=25)),
        ("2026-10-05T13:15:00", MONDAY),
        ("5 Oct 2026 1:15 PM CST", MONDAY),
        ("2026/10/05 1:15 PM GMT+5:30", MONDAY.replace(tzinfo=timezone(timedelta(hours=5.5)))),
        ("10/5/2026 13:15", None),
        ("13:15", None),
        ("2026-10-05 13:15 +9900", None),
        ("Oct 2026", None),
        ("46300.55", None),
    ],
)
def test_a_timestamp_is_parsed_or_reported(tmp_path, text, expected):
    source = write_table(tmp_path, f"Timestamp,id,4.7\n{text},s01,1")
    (submission,) = collect_source(source).submissions
    assert submission.submitted == expected
    assert get_codes(submission) == ([] if expected else ["unclear_time"])


def test_a_date_in_another_language_is_reported(tmp_path):
    name = "3301-7702 - Student One - 5 okt. 2026 2141/a.txt"
    (submission,) = collect_empty_files(tmp_path, name).submissions
    assert (submission.student, submission.submitted) == ("d2l-3301", None)
    assert get_codes(submission) == ["unclear_time"]
