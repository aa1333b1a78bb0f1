"""Feedback pages, inline feedback in a notebook, and the class report."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from grader.reference.gaussian import LDA
from support.browsing import strip_tags
from support.classifiers.flaws import TEXTBOOK
from support.helpers import index_by_id, read_feedback

import grader
from grader.packs.question_set import get_built_in_questions
from grader.packs.variants import create_seeded_variant
from grader.reports.html.pages import render_feedback_page

TABLE_ANSWER = "4.13d.table: TN=9, FP=34, FN=5, TP=56\n"


def render_feedback(result, feedback_level="hints"):
    return render_feedback_page(result, get_built_in_questions(), feedback_level)


def get_report_text(source, **options):
    """Grade the class in `source`, and return the text of its report."""
    grader.grade(source, source.parent / "marks", jobs=1, **options)
    return strip_tags((source.parent / "marks/report.html").read_text("utf-8"))


def get_seeded_prompt(id, seed):
    question_set = get_built_in_questions().with_variant(create_seeded_variant(seed))
    return question_set.find_target(id).fields[0].prompt


@pytest.mark.parametrize(
    ("id", "expected"), [("4.6a", "0.38"), ("4.6b", "50"), ("4.7", "0.75"), ("4.9a", "0.27")]
)
def test_chart_is_a_hint_and_does_not_label_the_expected_value(check_text, id, expected):
    result = check_text(f"{id}: 0.9", only=[id])
    (figure,) = re.findall(r"(?s)<figure>.*</figure>", render_feedback(result))
    assert expected not in strip_tags(figure)
    assert "<figure>" not in render_feedback(result, "marks")


@pytest.mark.parametrize("answer", ["-1", "0", "1e300", "-1e300", "1e-300", "0.3 or 0.9"])
def test_chart_has_only_finite_coordinates(check_text, answer):
    result = check_text("".join(f"{id}: {answer}\n" for id in ["4.6a", "4.6b", "4.9a", "4.9b"]))
    assert not re.search(r"\bnan\b|\binf\b", render_feedback(result))


def test_rate_is_hidden_until_its_question_is_solved(check_text):
    unsolved = check_text(TABLE_ANSWER)
    assert "62.5%" not in render_feedback(unsolved)
    assert "91.8%" in render_feedback(unsolved)
    assert "62.5%" in render_feedback(unsolved, "solutions")
    assert "62.5%" in render_feedback(check_text(TABLE_ANSWER + "4.13d.accuracy: 0.625"))


@pytest.mark.parametrize(
    ("id", "class_name", "mutation", "shape"),
    [
        ("build.lda", "LDA", (" + np.log(self.priors)", ""), "line"),
        ("build.qda", "QDA", ("np.atleast_2d(np.cov(rows.T))", "np.diag(rows.var(0))"), "region"),
    ],
)
def test_counterexample_has_a_chart(run_cli, write_class, id, class_name, mutation, shape):
    script = f"{TEXTBOOK.replace(*mutation)}\nanswers = {{{id!r}: {class_name}}}"
    run_cli("grade", write_class({"s01.py": script}), "--out", "marks", "--jobs", 1)
    assert f'<path class="{shape}"' in read_feedback("s01")


@pytest.mark.parametrize(
    "script",
    [
        "answers = {'4.7': open('C:/Users/whoever/data.csv').read()}",
        "def whoever(x, a):\n    return 0\nanswers = {'4.15d': whoever}",
        "def f(p):\n    assert p < 0.5, 'whoever'\n    return p\nanswers = {'build.odds': f}",
    ],
)
def test_report_quotes_nothing_from_code(write_class, script):
    assert "whoever" not in get_report_text(write_class({"s1.py": script, "s2.py": script}))


def test_pending_scores_are_excluded_from_the_statistics(write_class, run_cli):
    source = write_class({"s1.txt": "4.6a: 0.378\n4.6b: 120", "s2.pdf": "%PDF"})
    assert "mean 1.0, median 1, lowest 1" in run_cli("grade", source, "-o", "marks").stdout
    report = get_report_text(source)
    for expected in ["Lowest 1", "out 1 student", "1 of 1:"]:
        assert expected in report
    write_class({"s1.txt": "4.6a: See my notes."})
    assert "2 with something pending\n" in run_cli("grade", source, "-o", "marks").stdout
    assert "Mean" not in get_report_text(source)


def test_report_quotes_only_the_assigned_numbers(write_class, run_cli):
    source = write_class({"s1.txt": "4.7: 0.011", "s2.txt": "4.7: 0.011"})
    assert "X = 4" in get_report_text(source)
    assert get_seeded_prompt("4.7", "7") in get_report_text(source, seed=7)
    Path("roster.txt").write_text("s1\ns2")
    run_cli("assign", "4.7", "--variants", "--roster", "roster.txt")
    Path("assignment.secret").write_text("0123456789abcdef")
    report = get_report_text(source, assignment="assignment.toml", new_settings=True)
    assert "X =" not in report
    assert "their own numbers" in report


def test_dict_is_graded_like_a_script_and_has_inline_feedback():
    table = pd.DataFrame([[9, 5], [34, 56]], ["Down", "Up"], ["Down", "Up"])
    answers = {"4.6a": np.float64(0.3775), "4.13d.table": table, "build.lda": LDA, "4.7": object()}
    result = grader.check(answers)
    statuses = [index_by_id(result)[id].status for id in answers]
    assert statuses == ["correct", "correct", "correct", "failed"]
    assert "also checks the method" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)) == result


def test_inline_feedback_shows_the_graded_variant():
    result = grader.check({"variant": "seed 7", "4.9a": 0.5})
    assert get_seeded_prompt("4.9a", "7") in result._repr_html_()


def test_script_that_calls_check_loses_no_points(check_text):
    script = "import grader\nanswers = {'4.7': 0.752}\nprint(grader.check(answers).score)"
    result = check_text(script, "s01.py")
    assert (result.score, result.findings) == (1, ())
