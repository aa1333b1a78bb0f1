from pathlib import Path

import pytest
from support.helpers import index_by_id

import grader


def test_submit_lists_parsed_answers_and_its_archive_is_graded(run_cli):
    Path("work/lib").mkdir(parents=True)
    Path("work/lib/odds.py").write_text("HOURS = 50")
    Path("work/main.py").write_text("from lib.odds import HOURS\nanswers = {'4.6b': HOURS}")
    for is_second_run in (False, True):  # the second archive must not contain the first
        output = run_cli("submit", "work", "--out", "work/s1.zip").stdout
        assert ("Replaced the earlier work/s1.zip" in output) == is_second_run
    assert "4.6a  BLANK" in output
    assert "read as 50 hours" in output
    assert "correct" not in output
    Path("class").mkdir()
    Path("work/s1.zip").rename("class/s1.zip")
    (result,) = grader.grade("class")
    assert (index_by_id(result)["4.6b"].status, result.findings) == ("correct", ())
    assert result.receipt in output


def test_submit_reports_an_entirely_blank_exercise(run_cli):
    Path("a.txt").write_text("4.6a:\n4.6b:\n4.7: 0.752")
    assert "2 answers left blank" in run_cli("submit", "a.txt").stdout


@pytest.mark.parametrize("output_file", ["a.txt", "other.zip"])
def test_submit_overwrites_no_other_file(run_cli, output_file):
    for name in ("a.txt", "other.zip"):
        Path(name).write_text("4.7: 0.752")
    assert run_cli("submit", "a.txt", "-o", output_file).exit_code == 2
    assert Path(output_file).read_text() == "4.7: 0.752"
