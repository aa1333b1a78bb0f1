"""The summary, `review.csv` and the review page count the same answers."""

import re
from pathlib import Path

import pytest
from support.helpers import read_csv_rows

from grader.web.review import ReviewSite


def sum_matches(pattern, text):
    return sum(map(int, re.findall(pattern, text)))


def assert_queue_size(summary, expected_count):
    site = ReviewSite(Path("marks"))
    html = site.test_client().get(f"http://127.0.0.1:5000/?token={site.token}").text
    counts = {
        "summary": sum_matches(r"(\d+) answers? .*: run `grader review`", summary),
        "review.csv": len(read_csv_rows("marks/review.csv")),
        "page total": sum_matches(r"(\d+) answers? to mark", html),
        "page rows": sum_matches(r"(\d+) to mark", html),
    }
    assert counts == dict.fromkeys(counts, expected_count)


@pytest.mark.parametrize(
    ("override", "new_files", "expected_count"),
    [
        pytest.param("s02 4.7 1", {}, 9, id="manual_grade"),
        pytest.param("s02 all 8", {}, 0, id="total"),
        pytest.param("s02 all 8", {"s02.pdf": "%PDF again"}, 10, id="total_then_new_scan"),
        pytest.param("s01 all 8", {"s01.txt": "4.4a: 0.1\n4.7: 0.7"}, 11, id="total_then_edit"),
        pytest.param("s01 4.7 0", {"s01.txt": "4.4a: 0.1\n4.7: 0.7"}, 11, id="changed_answer"),
        pytest.param("s01 4.7 0", {"s01.txt": "4.4a: 0.3\n4.7: 0.752"}, 10, id="other_answer"),
        pytest.param("s03 4.4 6", {}, 13, id="work_on_paper"),
        pytest.param("s02 --drop", {}, 0, id="dropped_student"),
    ],
)
def test_counts_agree_after_an_override_and_a_regrade(
    regrade_roster_class, run_cli, write_class, override, new_files, expected_count
):
    assert run_cli("override", "marks", *override.split()).exit_code == 0
    write_class(new_files)
    assert_queue_size(regrade_roster_class(), expected_count)


def test_outdated_grade_is_queued_until_confirmed(graded_class, run_cli, write_class):
    write_class({"s1.txt": "4.4d: Few rows are near.", "s2.txt": "4.4a: 0.1 +"})
    summary = run_cli("grade", "class", "-o", "marks").stdout
    assert "1 answer whose hand mark you must confirm" in summary
    assert "1 answer that could not be read" in summary
    assert_queue_size(summary, 2)
    row = read_csv_rows("marks/review.csv")[0]
    assert (row["id"], row["status"]) == ("4.4d", "partial")
    assert row["why"] == "This answer has changed since it was marked."
    run_cli("override", "marks", "s1", "4.4d", "0.5")
    assert_queue_size(run_cli("grade", "class", "-o", "marks").stdout, 1)


def test_queued_answer_without_points_has_a_row(run_cli, write_class):
    Path("hw.toml").write_text("exercises = [4.4]\n[points]\n4.4d = 0")
    source = write_class({"s1.txt": "4.4d: Few rows are near."})
    assert_queue_size(run_cli("grade", source, "-o", "marks", "--assignment", "hw.toml").stdout, 1)
