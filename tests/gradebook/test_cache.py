"""What a regrade reuses, and recovery from a corrupt or locked cache."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.gradebook import regrade_first_student

import grader
from grader.batch import grade_class
from grader.gradebook.cache import open_cache


def test_only_changed_inputs_are_graded_again(graded_class, write_class, run_cli):
    def regrade(*options):
        return json.loads(run_cli("grade", "class", "-o", "marks", "--json", *options).stdout)

    output = regrade()
    assert output["reused"] == 2
    assert not any(output[key] for key in ("moved", "missing", "unmatched", "notices", "dropped"))
    write_class({"s2.txt": "4.4a: 0.1"})
    assert regrade()["reused"] == 1
    write_class({"s3.txt": "4.4a: 0.1"})
    assert regrade()["reused"] == 2
    assert regrade("--seed", 7)["reused"] == 0
    assert regrade("--seed", 7, "--timeout", 5)["reused"] == 0


def test_grader_error_is_retried(write_class, monkeypatch, tmp_path):
    source = write_class({"s1.txt": "4.7: 0.752"})
    with monkeypatch.context() as patch:
        patch.setattr("grader.kinds.Number.matches", lambda *_: 1 / 0)
        assert grader.grade(source, tmp_path / "marks")[0].answers[0].status == "grader_error"
    assert grader.grade(source, tmp_path / "marks")[0].score == 1


def test_code_that_ran_on_a_full_disk_is_not_cached(graded_class, write_class, monkeypatch):
    write_class({"s3.py": "answers = {'4.4a': 0.1}"})
    with monkeypatch.context() as patch:
        patch.setattr("grader.batch.disk_usage", lambda path: SimpleNamespace(free=4096))
        with pytest.raises(grader.UsageError, match="Make room"):
            regrade_first_student()
    assert grade_class("class", "marks").reused == 2


def overwrite_file(path):
    path.write_text("nonsense" * 100)


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:5000])


def corrupt_values(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE marked SET value = 'nonsense'")


def corrupt_text_encoding(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE marked SET inputs = CAST(x'ff' AS TEXT)")


@pytest.mark.parametrize(
    "corrupt", [overwrite_file, truncate_file, corrupt_values, corrupt_text_encoding]
)
def test_corrupt_cache_is_rebuilt(graded_class, corrupt):
    corrupt(Path("marks/cache.sqlite"))
    assert [result.score for result in grader.grade("class", "marks")] == [1.5, 0]


def test_concurrent_run_is_rejected(graded_class, run_cli, monkeypatch):
    monkeypatch.setattr("grader.gradebook.cache.CACHE_LOCK_TIMEOUT_SECONDS", 0)
    with open_cache(Path("marks")):
        second_run = run_cli("grade", "class", "-o", "marks")
    assert second_run.exit_code == 2
    assert "Another run" in second_run.stderr
    assert regrade_first_student().score == 1.5
