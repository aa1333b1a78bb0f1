from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from support.downloads import DOWNLOADS, ONE, Upload
from support.helpers import read_csv_rows, read_feedback

import grader
from grader.config.late_policy import compute_lateness, find_policy_warnings, get_feedback_level
from grader.model.codes import Finding, FindingCode, Status
from grader.model.results import Result, Verdict
from grader.submissions import CollectedClass, Submission

DEADLINE = 'time_zone = "America/New_York"\ndeadline = 2026-10-31 23:59:00\n'
POLICY = "[late]\npercent_per_day = 10\nmax_days = 3\n"
UNCLEAR_TIME = Finding(FindingCode.UNCLEAR_TIME, "")
ON_TIME_AND_TOO_LATE = [
    Upload(ONE, {"a.txt": "4.6a: 0.378"}, datetime(2026, 10, 30)),
    Upload(ONE, {"a.txt": "4.6a: 0.378\n4.6b: 50"}, datetime(2026, 11, 9), comment="I was ill."),
]


def write_download(attempts):
    return DOWNLOADS["blackboard"](Path("download.zip"), attempts)


def create_submission(student, timestamp, partners=()):
    return Submission(student, [], submitted=datetime.fromisoformat(timestamp), partners=partners)


@pytest.mark.parametrize(
    ("timestamp", "percent"),
    [
        ("2026-10-31 23:59:59", 0),
        ("2026-11-01 03:59+00:00", 0),
        ("2026-11-01 04:00+00:00", 10),
        ("2026-11-01 23:59", 10),  # daylight saving time ended, so this is 25 hours late
        ("2026-11-02 00:00", 20),
        ("2026-11-03 23:59", 30),
        ("2026-11-04 00:00", 100),
    ],
)
def test_days_are_counted_in_the_assignment_time_zone(load_toml, timestamp, percent):
    submission = create_submission("s1", timestamp)
    assert compute_lateness(submission, load_toml(DEADLINE + POLICY)).percent == percent


@pytest.mark.parametrize(
    ("student", "partners", "timestamp", "percent"),
    [
        ("s1", [], "2026-11-01 00:04", 0),
        ("s1", [], "2026-11-01 00:05", 10),
        ("s1", [], "2026-11-02 00:04", 10),
        ("s1", [], "2026-11-02 00:05", 20),
        ("s2", [], "2026-11-02 22:00", 0),
        ("s1", ["s2"], "2026-11-02 22:00", 0),
    ],
)
def test_grace_period_and_extensions(load_toml, student, partners, timestamp, percent):
    assignment = load_toml(f"{DEADLINE}{POLICY}grace_minutes = 5\n[extensions]\nS2 = 2026-11-02")
    submission = create_submission(student, timestamp, partners)
    assert compute_lateness(submission, assignment).percent == percent


def test_group_has_its_latest_extension(load_toml):
    assignment = load_toml(f"{DEADLINE}{POLICY}[extensions]\ns1 = 2026-11-02\ns2 = 2026-11-09")
    assert compute_lateness(create_submission("s1", "2026-11-08", ["s2"]), assignment) == (0, "")


@pytest.mark.parametrize(
    ("policy", "attributes", "percent", "has_reason"),
    [
        (POLICY, {}, 0, False),
        (POLICY, {"late": True}, None, True),
        (POLICY, {"findings": [UNCLEAR_TIME]}, None, True),
        ("", {"late": True}, 0, True),
        ("", {"findings": [UNCLEAR_TIME]}, 0, False),
    ],
)
def test_penalty_without_a_timestamp(load_toml, policy, attributes, percent, has_reason):
    lateness = compute_lateness(Submission("s1", [], **attributes), load_toml(DEADLINE + policy))
    assert (lateness.percent, bool(lateness.reason)) == (percent, has_reason)


@pytest.mark.parametrize(
    ("policy", "attributes", "has_warning"),
    [
        (POLICY, {}, True),
        (POLICY, {"late": True}, False),
        (POLICY, {"submitted": datetime(2026, 10, 1)}, False),
        ("[extensions]\ns1 = 2026-11-02", {}, False),
    ],
)
def test_inapplicable_policy_gives_a_warning(load_toml, policy, attributes, has_warning):
    collected = CollectedClass([Submission("s1", [], **attributes), Submission("s2", [])], [], [])
    assert any(find_policy_warnings(load_toml(DEADLINE + policy), collected)) == has_warning


@pytest.mark.parametrize(
    ("percent", "score"), [(0, "0.995"), (1, "0.995"), (15, "0.855"), (100, "0"), (None, "0.995")]
)
def test_partial_penalty_is_rounded_down_to_a_cent(percent, score):
    answer = Verdict("4.7", Status.PARTIAL, Decimal("0.995"), Decimal(1))
    result = Result("s1", (answer,), penalty_percent=percent)
    assert (result.score, result.is_final) == (Decimal(score), percent is not None)


def test_late_submission_gets_a_penalty_and_a_finding(write_toml):
    download = write_download([Upload(ONE, {"a.txt": "4.7: 0.752"}, datetime(2026, 11, 2, 12))])
    (result,) = grader.grade(download, assignment=write_toml(DEADLINE + POLICY))
    assert result.score == Decimal("0.8")
    assert dict(result.findings)["late"].endswith("2 days late.")


def test_attempt_without_credit_does_not_replace_an_earlier_one(run_cli, write_toml):
    download = write_download(ON_TIME_AND_TOO_LATE)
    assert grader.grade(download)[0].score == 2
    path = write_toml(f"{DEADLINE}{POLICY}[extensions]\nnobody = 2026-11-20")
    assert grader.grade(download, assignment=path)[0].score == 1
    output = run_cli("grade", download, "-o", "marks", "--assignment", path).stdout
    assert "'nobody' matches no" in output


def test_skipped_attempt_is_reported_and_an_extension_restores_it(run_cli, write_toml):
    download, path = write_download(ON_TIME_AND_TOO_LATE), write_toml(DEADLINE + POLICY)
    output = run_cli("grade", download, "-o", "marks", "--assignment", path).stdout
    (row,), feedback = read_csv_rows("marks/grades.csv"), read_feedback("s01")
    for report in (" ".join(output.split()), row["notes"]):
        assert all(text in report for text in ["2026-11-09", "add an extension", "I was ill."])
    assert (row["pending"], "2026-11-09" in feedback, "extension" in feedback) == ("0", True, False)
    path = write_toml(f"{DEADLINE}{POLICY}[extensions]\ns01 = 2026-11-09")
    (result,) = grader.grade(download, "marks", assignment=path)
    assert (result.score, result.findings) == (2, ())


def test_history_omits_an_unchanged_penalty(run_cli, write_toml):
    for hour in (9, 10):
        attempt = Upload(ONE, {"a.txt": f"4.7: 0.{hour}"}, datetime(2026, 11, 2, hour))
        grader.grade(write_download([attempt]), "marks", assignment=write_toml(DEADLINE + POLICY))
        run_cli("override", "marks", "s01", "4.7", "1")
    changes = [line.split(": ")[1] for line in run_cli("history", "marks").stdout.splitlines()]
    assert changes == ["none -> 20%", "none -> 1/1", "1/1 -> confirmed"]


@pytest.mark.parametrize(
    ("settings", "has_hint", "has_solution"),
    [
        ("", True, False),
        (DEADLINE, True, False),
        ("feedback = 'marks'", False, False),
        ("feedback = 'solutions'", True, True),
        (f"feedback = 'solutions'\n{DEADLINE}", True, True),
        (f"feedback = 'solutions'\n{DEADLINE}[extensions]\ns9 = 2999-01-01", True, False),
    ],
)
def test_feedback_respects_its_level(write_class, write_toml, settings, has_hint, has_solution):
    grader.grade(write_class({"s1.txt": "4.7: 0.431"}), "marks", assignment=write_toml(settings))
    feedback = read_feedback("s1")
    assert ("equally common" in feedback, "0.7518" in feedback) == (has_hint, has_solution)


@pytest.mark.parametrize(
    ("policy", "days_ago", "level"),
    [
        ("percent_per_day = 10", 8.9, "hints"),
        ("percent_per_day = 10", 9.1, "solutions"),
        ("percent_per_day = 10\nmax_days = 3", 5, "solutions"),
        ("max_days = 3", 2, "hints"),
        ("", 0.1, "solutions"),
        ("", 0, "hints"),  # the deadline's minute is still on time
    ],
)
def test_solutions_are_withheld_while_late_credit_remains(load_toml, policy, days_ago, level):
    deadline = f"time_zone = 'UTC'\ndeadline = {datetime.now(UTC) - timedelta(days_ago)}"
    assignment = load_toml(f"feedback = 'solutions'\n{deadline}\n[late]\n{policy}")
    assert get_feedback_level(assignment) == level
