"""`grader.testing` and `grader props`: the search, the counterexamples and the command."""

import json
import textwrap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, find, settings
from support.classifiers import textbook
from support.classifiers.flaws import CLASS_NAMES, FLAWS, TEXTBOOK, create_flawed_class
from support.helpers import get_codes

from grader.testing import cases, check_invariants, get_program, invariant_tests

AGREEMENT_FLAWS = {
    kind: (kind, old, new)
    for kind, code, old, new in FLAWS
    if code in ("agreement", "no_intercept")
}


def test_a_counterexample_is_small_and_runs_as_pasted(capsys):
    model = create_flawed_class("qda", "np.atleast_2d(np.cov(rows.T))", "np.diag(rows.var(axis=0))")
    message = check_invariants(model, "qda", examples=0).findings[1].message
    namespace = {"QDA": model}
    exec(textwrap.dedent(message.partition("To see it:\n")[2]), namespace)
    assert namespace["X"].shape[0] <= 7
    assert namespace["new"].shape == (1, 2)
    assert f"{namespace['model'].predict_proba(namespace['new'])[0, 0]:.4g}" in message
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    ("function", "prefix"),
    [("p / 1 - p", "Failed check: "), ("p / (1 - p) if p > 0.5 else ''+p", "Your code fails on")],
)
def test_a_violation_reads_as_one_and_can_be_pasted_for_a_lambda(check_text, function, prefix):
    script = f"answers = {{'build.odds': lambda p: {function}}}"
    (answer,) = check_text(script, "s01.py", only=["build.odds"]).answers
    description, _, code = answer.findings[0].message.partition("To see it:\n")
    assert description.startswith(prefix)
    assert 'print(answers["build.odds"](' in code


@pytest.mark.parametrize("kind", CLASS_NAMES)
def test_search_passes_a_correct_classifier(kind):
    assert check_invariants(getattr(textbook, CLASS_NAMES[kind]), kind, examples=6).findings == []


@pytest.mark.parametrize(("kind", "old", "new"), AGREEMENT_FLAWS.values())
def test_shrinking_leaves_one_query(kind, old, new):
    report = check_invariants(create_flawed_class(kind, old, new), kind, examples=0)
    (line,) = [line for line in dict(report.findings)["agreement"].splitlines() if "new = " in line]
    assert len(eval(line.partition("=")[2])) == 1


def test_search_finds_a_flaw_that_the_batch_misses():
    def create_table(truth, predicted):
        return np.multiply(
            get_program("confusion").answer(truth, predicted), 1 + (len(truth) in (17, 18))
        )

    assert check_invariants(create_table, "confusion", examples=0).passed
    report = check_invariants(create_table, "confusion")
    assert get_codes(report) == ["agreement", "counts_add_up"]
    assert "add up to 34, not 17" in report.findings[1].message
    assert report == check_invariants(create_table, "confusion")


def test_the_strategy_reaches_unequal_priors_and_overlap():
    def has_imbalance_and_overlap(case):
        sizes = np.bincount(case.y)
        return sizes.max() > 1.5 * sizes.min() and (case.reference.predict(case.X) != case.y).any()

    assert has_imbalance_and_overlap(
        find(cases("lda"), has_imbalance_and_overlap, settings=settings(phases=[Phase.generate]))
    )


def test_the_pytest_helper_fails_with_the_explanation():
    test = invariant_tests(
        create_flawed_class("lda", " + np.log(self.priors)", ""), "lda", examples=0
    )
    test("row_order")
    with pytest.raises(pytest.fail.Exception, match=r"(?s)priors are left out.*To see it"):
        test("priors")


def test_props_on_a_file(run_cli):
    Path("helper.py").write_text(TEXTBOOK)
    Path("mine.py").write_text(
        "from helper import *\nif __name__ == '__main__':\n    while True: pass"
    )
    assert run_cli("props", "mine.py:LDA", "--as", "lda", "--examples", 5).exit_code == 0
    outcome = run_cli("props", "mine.py:QDA", "--as", "lda", "--examples", 5, "--seed", 7, "--json")
    report = json.loads(outcome.stdout)
    assert (outcome.exit_code, report["passed"]) == (1, False)
    assert report["findings"][0]["code"] == "covariance_not_pooled"


@pytest.mark.parametrize(("params", "code"), [([], 1), (["--param", "C=inf"], 0)])
def test_props_on_a_module(run_cli, params, code):
    target = "sklearn.linear_model:LogisticRegression"
    assert run_cli("props", target, "--as", "logistic", "--examples", 0, *params).exit_code == code


@pytest.mark.parametrize(
    ("target", "kind", "message"),
    [
        ("mine.py", "lda", "FILE.py:CLASS"),
        ("mine.py:Missing", "lda", "NameError"),
        ("absent.py:LDA", "lda", "was not read"),
        ("no_such_module:LDA", "lda", "could not be imported"),
        ("mine.py:LDA", "svm", "Choose from"),
    ],
)
def test_props_rejects_invalid_requests(run_cli, target, kind, message):
    Path("mine.py").write_text(TEXTBOOK)
    outcome = run_cli("props", target, "--as", kind)
    assert outcome.exit_code == 2
    assert message in outcome.stderr
