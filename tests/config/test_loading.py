from pathlib import Path

import pytest

DEADLINE = 'time_zone = "America/New_York"\ndeadline = 2026-10-31 23:59:00\n'


def test_assign_writes_defaults_and_valid_examples(run_cli, load_toml):
    title = 'Week "4" \\ é'
    assert run_cli("assign", "4.6", "--title", title, "--out", "a.toml").exit_code == 0
    text = Path("a.toml").read_text("utf-8")
    assignment = load_toml(text)
    assert (assignment.title, assignment.exercises, assignment.deadline) == (title, ["4.6"], None)
    lines = text.replace('zone = ""', 'zone = "UTC"').splitlines()
    uncommented = (line.removeprefix("# ") if " = " in line else line for line in lines)
    assert load_toml("\n".join(uncommented)).late.max_days == 3
    assert run_cli("assign", "4.7", "--out", "a.toml").exit_code == 2


def test_case_nonbreaking_spaces_and_unquoted_ids_are_accepted(load_toml):
    assignment = load_toml(
        "Exercises = [4.6, 'roc']\nEdition\xa0= 1\nFeedback = 'Marks'\n[Variables]\n4.6a = 'x'"
    )
    assert (assignment.exercises, assignment.edition) == (["4.6", "roc"], "1")
    assert (assignment.feedback, assignment.variables) == ("marks", {"4.6a": "x"})


def test_only_options_that_are_set_override_the_file(load_toml):
    assignment = load_toml("exercises = [4.6]\nseed = 3\ntimeout = 20", only=["4.7"], seed=0)
    assert (assignment.exercises, assignment.seed, assignment.timeout) == (["4.7"], "0", 20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exercise = []", "Is it 'exercises'"),
        ("exercises = '4.6'", "exercises"),
        ("[variables]\n'4.6z' = 'x'", "nearest id"),
        ("[variables]\n'4.6a' = 'x y'", "write lines such as"),
        ("[variables", "was not read"),
        ("format = 2", "later version"),
        ("feedback = 'all'", "marks, hints, solutions"),
        ("timeout = nan", "timeout"),
        ("[points]\n'4.6' = -1", "Points must be"),
        ("[points]\n'4.6' = 1\n'4.6a' = 2", "more than its total"),
        ("deadline = 2026-10-05", "needs a time zone"),
        ("deadline = 2026-10-05\ntime_zone = 'Mars'", "not 'Mars'"),
        ("deadline = 2026-10-05\ntime_zone = 'EST'", "not 'EST'"),
        (DEADLINE + "[extensions]\ns01 = 2025-11-02", "before the deadline"),
        ("deadline = '05/10/2026'\ntime_zone = 'UTC'", "year first"),
        ("[late]\npercent_per_day = 5", "needs a deadline"),
        (DEADLINE + "[late]\npercent = 5", "Is it 'percent_per_day'"),
        ("variants = true\nseed = 3", "not both"),
    ],
)
def test_invalid_file_is_rejected_with_the_cause(run_cli, write_toml, text, message):
    outcome = run_cli("list", "--assignment", write_toml(text))
    assert outcome.exit_code == 2
    assert message in outcome.stderr
