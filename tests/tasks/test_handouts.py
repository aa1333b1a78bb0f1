import re
from pathlib import Path

import grader


def test_handout_ids_apply_to_check_but_not_to_grade(run_cli):
    run_cli("assign", "4.4", "4.6", "4.7", "4.13d")
    run_cli("handout", "assignment.toml")
    sheet = Path("handouts/assignment.txt")
    assert grader.check(sheet).max_score == 12
    assert grader.check(sheet, only=["4.6"]).max_score == 2
    sheet.write_text(sheet.read_text().replace("4.7: \n", "") + "4.13e.accuracy: 0.625")
    assert grader.check(sheet).max_score == 13
    sheet.write_text(re.sub("is for: .*", "is for: 4.13e.accuracy, 4.99", sheet.read_text()))
    assert grader.check(sheet).max_score == 1
    assert grader.grade("handouts")[0].max_score == 17


def test_handout_from_another_secret_needs_review(run_cli, write_class):
    Path("roster.txt").write_text("s01")
    Path("hw.toml").write_text("exercises = [4.7]\nvariants = true\nroster = 'roster.txt'")
    Path("hw.secret").write_text("the original secret")
    run_cli("handout", "hw.toml")
    sheet = Path("handouts/s01.txt").read_text().replace("4.7: ", "4.7: 0.5")
    Path("hw.secret").write_text("a replacement secret")
    (result,) = grader.grade(write_class({"s01.txt": sheet}), assignment="hw.toml")
    assert (result.answers[0].status, result.pending) == ("review", 1)
