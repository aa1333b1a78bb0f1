"""Runs the autograder with the current interpreter. `.ci/check-gradescope` also runs setup.sh."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

import pytest

from grader.gradescope import autograde

AUTOGRADER = Path("autograder")
ON_TIME = "2026-10-05T20:59:30.365935-07:00"
DEADLINE = 'deadline = 2026-10-05\ntime_zone = "America/New_York"\n[late]\npercent_per_day = 25\n'


@pytest.fixture
def install_bundle(run_cli, monkeypatch):
    """A function that builds the bundle for an assignment and unpacks it as Gradescope does."""
    monkeypatch.setattr("grader.gradescope.bundle.ZIP_DEFLATED", ZIP_STORED)  # compression is slow

    def install_bundle(settings):
        Path("hw.toml").write_text(settings)
        assert run_cli("gradescope", "hw.toml").exit_code == 0
        with ZipFile("autograder.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(AUTOGRADER / "source")
        Path(shutil.copy(AUTOGRADER / "source/run_autograder", AUTOGRADER)).chmod(0o755)
        (AUTOGRADER / "results").mkdir()

    return install_bundle


def write_submission(files, users=("s01",), timestamp=ON_TIME):
    shutil.rmtree(AUTOGRADER / "submission", ignore_errors=True)
    (AUTOGRADER / "submission").mkdir()
    for name, content in files.items():
        (AUTOGRADER / "submission" / name).write_text(content)
    records = [{"email": f"{user}@example.edu", "id": 1, "name": user} for user in users]
    metadata = {"created_at": timestamp, "users": records}
    (AUTOGRADER / "submission_metadata.json").write_text(json.dumps(metadata))


def read_results():
    return json.loads((AUTOGRADER / "results/results.json").read_text())


def grade_in_process(files, users=("s01",), timestamp=ON_TIME):
    write_submission(files, users, timestamp)
    with chdir(AUTOGRADER):
        autograde.main()
    return read_results()


def run_autograder_script():
    subprocess.run("./run_autograder", cwd=AUTOGRADER, check=True, capture_output=True)
    return read_results()


def extract_answers(solution, id_prefix):
    return "\n".join(line for line in solution.splitlines() if line.startswith(id_prefix))


def test_script_shows_marks_and_hints_but_no_solutions(install_bundle):
    install_bundle("exercises = [4.6, 4.7]\nfeedback = 'solutions'")
    (AUTOGRADER / "env").symlink_to(sys.prefix)
    write_submission({"a.txt": "4.6a: 0.378\n4.7: 0.431"})
    results = run_autograder_script()
    marks = [(t["name"], t["score"], t["max_score"], t["visibility"]) for t in results["tests"]]
    assert marks == [("4.6a", 1, 1, "visible"), ("4.6b", 0, 1, "visible"), ("4.7", 0, 1, "visible")]
    assert results["output"] == "Total: 1 of 3\nBlank or unreadable: 4.6b."
    assert results["output_format"] == "text"  # the default would render a student's HTML
    assert "equally common" in str(results)
    assert "0.75" not in str(results)


def test_script_writes_fallback_results_if_python_does_not_start(install_bundle):
    install_bundle("exercises = [4.7]")
    write_submission({"a.txt": "4.7: 0.752"})
    assert "not your mark" in run_autograder_script()["output"]


def test_hints_can_be_withheld(install_bundle):
    install_bundle("exercises = [4.7]\nfeedback = 'marks'")
    assert "equally common" not in str(grade_in_process({"a.txt": "4.7: 0.431"}))


def test_pending_answer_has_no_score(install_bundle):
    install_bundle("exercises = ['4.4d']")
    results = grade_in_process({"a.txt": "4.4d: Hardly any rows are near."})
    (test,) = results["tests"]
    assert (test["name"], "score" in test) == ("4.4d (not marked yet)", False)
    assert "waiting for a person" in results["output"]


def test_penalty_uses_the_timestamp_and_partner_extensions(install_bundle):
    install_bundle(f"exercises = [4.7]\n{DEADLINE}[extensions]\n's02@example.edu' = 2026-10-09")
    files, timestamp = {"a.txt": "4.7: 0.752"}, "2026-10-05T21:00:00-07:00"
    on_time, late = grade_in_process(files), grade_in_process(files, timestamp=timestamp)
    extended = grade_in_process(files, ["s01", "s02"], timestamp)
    assert (on_time["score"], late["score"], extended["score"]) == (1, 0.75, 1)
    assert "1 day late" in late["output"]


def test_personal_variants_use_the_roster_and_hide_marks(install_bundle, run_cli):
    Path("roster.csv").write_text("id,email\n1,s01@example.edu\n2,s02@example.edu")
    Path("hw.secret").write_text("0123456789abcdef")
    install_bundle("exercises = [4.7]\nvariants = true\nroster = 'roster.csv'")
    solution = run_cli("solution", "4.7", "--assignment", "hw.toml", "--student", "1").stdout
    files = {"a.txt": extract_answers(solution, "4.7:")}
    author, classmate, unknown = (grade_in_process(files, [user]) for user in ("s01", "s02", "s09"))
    assert (author["score"], classmate["score"]) == (1, 0)
    assert author["output"] == classmate["output"]
    assert [test["visibility"] for test in author["tests"]] == ["after_due_date"]
    assert unknown["tests"][0]["name"] == "4.7 (not marked yet)"


def test_custom_pack_is_bundled_and_hides_marks(install_bundle, run_cli):
    run_cli("scaffold", "mine")
    install_bundle("exercises = ['spread']\npacks = ['mine']")
    solution = run_cli("solution", "spread", "--pack", "mine").stdout
    shutil.rmtree("mine")
    results = grade_in_process({"a.txt": extract_answers(solution, "spread.")})
    assert results["score"] == 2
    assert {test["visibility"] for test in results["tests"]} == {"after_due_date"}


@pytest.mark.fresh_runner  # the shared one ignores the autograder's private paths and user
def test_broken_submissions_get_results(install_bundle):
    install_bundle("exercises = [4.7]")
    for files in ({}, {"a.json": "{"}, {"a.py": "import os; os._exit(0)"}):
        results = grade_in_process(files)
        assert (results["score"], len(results["tests"])) == (0, 1)


def test_internal_error_is_logged_and_reported_in_the_results(install_bundle):
    install_bundle("exercises = [4.7]")
    with pytest.raises(ValueError, match="no time"):
        grade_in_process({"a.txt": "4.7: 0.752"}, timestamp="no time")
    pattern = r"The traceback is in (.+)\. This is not your mark"
    log_path = Path(re.search(pattern, read_results()["output"])[1])
    assert "in create_gradescope_job" in log_path.read_text("utf-8")
