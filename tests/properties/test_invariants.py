"""The built-in invariants detect every flaw, and pass every correct implementation."""

import json
from copy import copy
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import metrics
from support.classifiers import textbook
from support.classifiers.flaws import CLASS_NAMES, FLAWS, create_flawed_class
from support.classifiers.styles import CORRECT_CLASSIFIERS
from support.helpers import get_codes

from grader.properties.checking import RUNS_WITHOUT_ERROR, SuiteResult
from grader.properties.suite import Case
from grader.spec import get_alternatives
from grader.testing import check_invariants, get_program, wrap_local_code

KINDS = [*CLASS_NAMES, "odds", "confusion", "roc"]
MISTAKES = {f"{kind}-{m.code}": (kind, m) for kind in KINDS for m in get_program(kind).mistakes}
GENERAL_CODES = (
    "agreement sum_to_one far_from_the_data predict_agrees row_order feature_order label_names "
    "queries_apart refitting_forgets whole_numbers inputs_unchanged"
)


@pytest.fixture
def no_shrinking(monkeypatch):
    """Shrinking takes most of the time, and changes no finding code."""
    monkeypatch.setattr(Case, Case.smaller_cases.attrname, property(lambda case: []))


@cache
def create_agreement_program(kind):
    """Return the field with only its first invariant, which alone identifies a mistake."""
    field = get_program(kind)
    suite = copy(field.suite)
    suite.invariants = suite.invariants[:1]
    vars(suite).pop("batch", None)
    return replace(field, suite=suite)


def grade_subject(kind, subject):
    return get_program(kind).score_code(wrap_local_code(subject))


@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("logistic", f"{GENERAL_CODES} affine_invariance linear_log_odds score_equations"),
        ("lda", f"{GENERAL_CODES} affine_invariance linear_log_odds priors"),
        ("qda", f"{GENERAL_CODES} affine_invariance quadratic_log_odds priors"),
        ("naive_bayes", f"{GENERAL_CODES} unit_invariance additive_log_odds priors"),
        ("knn", f"{GENERAL_CODES} rigid_invariance no_training_error ties"),
        ("odds", "agreement"),
        ("confusion", "agreement counts_add_up"),
        ("roc", "agreement monotone mann_whitney"),
    ],
    ids=KINDS,
)
def test_invariant_codes_are_stable(kind, codes):
    report = check_invariants(get_program(kind).answer, kind, examples=0)
    assert list(report.invariants.items()) == [(code, True) for code in ["runs", *codes.split()]]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "model"), CORRECT_CLASSIFIERS)
def test_correct_classifiers_pass(kind, model):
    assert check_invariants(model, kind, examples=0).findings == []


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize(("kind", "code", "old", "new"), FLAWS)
def test_batch_detects_each_flaw(kind, code, old, new):
    score = grade_subject(kind, create_flawed_class(kind, old, new))
    assert code in get_codes(score)
    assert score.credit < 1


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize("name", MISTAKES)
def test_each_declared_mistake_gets_its_code(name):
    kind, mistake = MISTAKES[name]
    for model in get_alternatives(mistake.value):
        score = create_agreement_program(kind).score_code(wrap_local_code(model))
        assert get_codes(score) == [mistake.code, "agreement"]


def test_references_are_correct_and_starters_are_blank(run_cli):
    def get_statuses(file):
        answers = json.loads(run_cli("check", file, "--json").stdout)["answers"]
        return {answer["id"]: answer["status"] for answer in answers}

    fields = {get_program(kind).id: get_program(kind) for kind in KINDS}
    for id, field in fields.items():
        Path("reference.py").write_text(field.write(field.answer))
        assert get_statuses("reference.py") == {id: "correct"}
    run_cli("new", *fields)
    assert get_statuses("answers.py") == dict.fromkeys(fields, "blank")


class Constant(textbook.KNN):
    def predict_proba(self, X):
        return np.tile((self.y[:, None] == self.classes).mean(axis=0), (len(X), 1))


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize("kind", CLASS_NAMES)
def test_a_classifier_that_ignores_the_features_earns_nothing(kind):
    assert grade_subject(kind, Constant).credit == 0


@pytest.mark.parametrize(
    ("kind", "function"),
    [("odds", lambda p: 1), ("roc", lambda *_: ([0, 1], [0, 1], 0.5))],
)
def test_a_constant_function_earns_nothing(kind, function):
    assert grade_subject(kind, function).credit == 0


def compute_rounded_roc(truth, scores):
    fpr, tpr, _ = metrics.roc_curve(truth, scores)
    return fpr, tpr, round(metrics.auc(fpr, tpr), 3)


@pytest.mark.parametrize(
    ("kind", "subject"),
    [
        ("roc", compute_rounded_roc),
        ("odds", lambda p: round(p / (1 - p), 3)),
        ("knn", textbook.KNN()),
    ],
)
def test_rounding_fewer_points_and_instances_cost_nothing(kind, subject):
    assert check_invariants(subject, kind, examples=20).findings == []


@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda y, s: compute_rounded_roc(y, np.digitize(s, np.linspace(0, 1, 100))), "agreement"),
        (
            lambda y, s: (
                *np.roll(compute_rounded_roc(y, s)[:2], 1, axis=1),
                compute_rounded_roc(y, s)[2],
            ),
            "monotone",
        ),
    ],
)
def test_threshold_grid_and_unsorted_curve_are_detected(function, code):
    assert code in get_codes(check_invariants(function, "roc", examples=0))


@pytest.mark.usefixtures("no_shrinking")
def test_code_that_seldom_runs_or_always_predicts_one_class_earns_little():
    failing_model = create_flawed_class(
        "lda", "self.classes = ", "assert len(y) < 12\n        self.classes = "
    )
    constant_model = create_flawed_class("lda", ".argmax(axis=1)]", ".argmax(axis=1) * 0]")
    assert grade_subject("lda", failing_model).credit < 0.2
    assert grade_subject("lda", constant_model).credit == 0


@pytest.mark.usefixtures("no_shrinking")
def test_a_small_flaw_costs_less_than_a_wrong_model():
    overflow = create_flawed_class("lda", "scores - scores.max(axis=1, keepdims=True)", "scores")
    credits = [grade_subject("lda", model).credit for model in (overflow, textbook.QDA)]
    assert 1 > credits[0] > 0.9 > 0.6 > credits[1] > 0.3


@pytest.mark.parametrize(
    ("agrees", "violation_count", "run_count", "credit"),
    [
        (True, 0, 10, "1"),
        (False, 0, 10, "0.6"),
        (True, 1, 10, "0.91"),  # 0.4 + 0.6 * 6/7, rounded down
        (False, 2, 10, "0.42"),  # 0.6 * 5/7
        (True, 0, 5, "0.3"),  # code that crashes does not agree
        (True, 0, 0, "0"),
    ],
)
def test_credit_is_shared_among_the_invariants(agrees, violation_count, run_count, credit):
    suite = SimpleNamespace(invariants=range(8), batch=range(10), is_attempt=lambda results: True)
    failed = [0] * (not agrees) + [1, 2][:violation_count] + [RUNS_WITHOUT_ERROR] * (run_count < 10)
    result = SuiteResult(suite, dict.fromkeys(range(run_count)), dict.fromkeys(failed), "")
    assert result.credit == Decimal(credit)
