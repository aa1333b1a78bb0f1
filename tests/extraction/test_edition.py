"""Detecting the textbook edition whose numbering a submission uses."""

import json
from pathlib import Path

import pytest
from support.helpers import get_codes, index_by_id

import grader

WEEKLY = "4.10b: Lag2\n4.10d.table: [[9, 34], [5, 56]]\n4.10h: LDA and logistic regression\n"


def get_correct_ids(result):
    return [answer.id for answer in result.answers if answer.status == "correct"]


@pytest.mark.parametrize(
    ("heading", "options"),
    [
        ("edition: 1\n", {}),
        ("**Edition:** First edition\n", {}),
        ("Edition = ISLR1\n", {"edition": 2}),
        ("", {"edition": 1}),
    ],
)
def test_ids_are_read_in_the_declared_edition(check_text, heading, options):
    result = check_text(heading + WEEKLY, **options)
    assert (result.score, get_codes(result)) == (3, [])


def test_ids_are_reported_in_the_declared_edition(check_text):
    result = check_text(f"edition: 1\n{WEEKLY}4.11d.error: 0.12")
    assert get_correct_ids(result) == ["4.10b", "4.10d.table", "4.10h"]
    assert "4.10i.accuracy" in index_by_id(result)
    assert "4.10h.table" not in index_by_id(result)
    assert "4.11c and 4.11.predictors" in index_by_id(result)["4.11d.error"].findings[0].message


def test_json_and_code_may_declare_an_edition(check_text):
    answers = {"edition": 1, "4.12c.first": 1000}
    for name, text in [("s.json", json.dumps(answers)), ("s.py", f"answers = {answers}")]:
        result = check_text(text, name)
        assert (get_correct_ids(result), get_codes(result)) == (["4.12c.first"], [])


@pytest.mark.parametrize(
    ("sheet", "options", "score"),
    [(WEEKLY, {}, 3), ("4.13d.table: [[9, 34], [5, 56]]", {"edition": 1}, 1)],
)
def test_undeclared_edition_is_graded_with_a_finding(check_text, sheet, options, score):
    result = check_text(sheet, **options)
    assert (result.score, get_codes(result)) == (score, ["other_edition"])


@pytest.mark.parametrize(
    ("sheet", "correct_ids", "review_ids"),
    [
        ("4.10b: Lag2", ["4.10b"], []),
        (
            "4.10a: It grows\n4.10b: Lag2\n4.10d.accuracy: 0.625",
            ["4.10b", "4.10d.accuracy"],
            ["4.10a"],
        ),
        ("4.11b: cylinders, weight, displacement, horsepower\n4.11c: ?", ["4.11b"], []),
        (
            "4.12a: 8\n4.12c: 1000, 2251799813685248, 2248091",
            ["4.12c.first", "4.12c.second", "4.12c.third"],
            ["4.12a"],
        ),
    ],
)
def test_answers_disambiguate_ids_shared_by_both_editions(
    check_text, sheet, correct_ids, review_ids
):
    result = check_text(sheet)
    statuses = {answer.id: answer.status for answer in result.answers if answer.status != "blank"}
    assert statuses == dict.fromkeys(correct_ids, "correct") | dict.fromkeys(review_ids, "review")
    assert get_codes(result) == ["other_edition"]


@pytest.mark.parametrize(
    "sheet",
    [
        "4.10b: mu_k",
        "4.10b: mu_k\n4.10d.accuracy: 0.625",
        "4.11a: prior_ratio - spread/2 = 3",
        "4.12c: 2, -1",
        "4.12c: o0 - a0 = 2, o1 - a1 = -1, and the rest are zero",
    ],
)
def test_invalid_formula_does_not_imply_the_first_edition(check_text, sheet):
    assert "other_edition" not in get_codes(check_text(sheet))


def test_mixed_numbering_needs_review(check_text):
    result = check_text("4.13e.accuracy: 0.625\n4.10d.accuracy: 0.625")
    assert (result.score, index_by_id(result)["4.13d.accuracy"].status) == (1, "review")
    assert "first edition" in result.findings[0].message


def test_class_with_two_editions_shares_its_columns(write_class):
    source = write_class({"s1.txt": "4.10d.accuracy: 0.625", "s2.txt": "4.13d.accuracy: 0.625"})
    assert [get_correct_ids(r) for r in grader.grade(source)] == [["4.13d.accuracy"]] * 2
    assert [get_correct_ids(r) for r in grader.grade(source, edition=1)] == [["4.10d.accuracy"]] * 2


def test_only_option_accepts_the_numbering_of_either_edition(write_class):
    source = write_class({"s1.txt": WEEKLY})
    assert [grader.grade(source, only=[id])[0].score for id in ("4.10", "4.13")] == [3, 3]


def test_first_edition_starter_is_checked_in_that_edition(run_cli):
    assert "Weekly" in run_cli("show", "4.10", "--edition", "1").stdout
    run_cli("new", "4.12", "--edition", "1")
    script = Path("answers.py").read_text().replace("raise NotImplementedError", "print(8)", 1)
    Path("answers.py").write_text(script)
    assert get_correct_ids(grader.check("answers.py")) == ["4.12a"]
    assert "no edition '3'" in run_cli("list", "--edition", "3").stderr
