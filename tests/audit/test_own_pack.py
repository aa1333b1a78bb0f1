"""The public interface of `grader.audit`, on a data set with three classes."""

from itertools import permutations

import numpy as np
import pytest
from grader.reference.gaussian import LDA
from support.helpers import get_codes, index_by_id

from grader.audit import (
    Dataset,
    FixedMethodAuditor,
    Method,
    OpenMethodAuditor,
    compute_accuracy,
    compute_error_rate,
)
from grader.model.score import FULL_CREDIT, Score
from grader.sandbox.messages import Evidence, FitRecord, MatrixRecord, PredictionRecord
from grader.spec import Context

Y = np.arange(150) % 3
LABELS = np.array(["ash", "elm", "oak"])[Y]
NOISE = np.random.default_rng(0).normal(size=(4, 150))
COLUMNS = {"length": (Y + NOISE[0]).round(3), "width": (NOISE[1] - Y).round(3), "code": Y + 1}
X = np.column_stack([COLUMNS["length"], COLUMNS["width"]])
DATA = Dataset(COLUMNS, LABELS, source="code")
TRAIN = np.arange(150) < 90
TEST = ~TRAIN


def record_fit(X=X, y=Y, train=TRAIN, test=TEST):
    """Return the evidence of a fit and its prediction, and the error rate.

    The predictions use only the first two columns, so that a leak cannot make the fit singular.
    """
    predicted = LDA().fit(X[train, :2], y[train]).predict(X[test, :2])
    matrices = [MatrixRecord(X.shape[1], X[rows].astype(float).tobytes()) for rows in (train, test)]
    fit = FitRecord("lda", 0, bytes(y[train].tolist()), 0)
    prediction = PredictionRecord(0, 1, bytes(predicted.tolist()), 0)
    return Evidence(matrices, [fit], [prediction]), np.mean(predicted != y[test])


def audit_answer(auditor, evidence, answer):
    def matches(values):
        return any(value == pytest.approx(answer) for value in values)

    score = auditor.adjust_score(matches, Score("", FULL_CREDIT), Context({}, evidence))
    verdict = score.to_verdict("", FULL_CREDIT)
    return verdict.status, get_codes(verdict)


def audit_open_method(evidence, answer, data=DATA):
    auditor = OpenMethodAuditor(Method(data, {"lda": LDA}, compute_error_rate))
    return audit_answer(auditor, [evidence], answer)


def test_rates_count_the_diagonal():
    table = (5, 1, 0, 0, 6, 2, 1, 1, 4)
    assert (compute_accuracy(table), compute_error_rate(table)) == (0.75, 0.25)


@pytest.mark.parametrize("labels", [LABELS, Y * 10 - 5], ids=["strings", "integers"])
@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_the_model_may_order_the_classes_in_any_way(labels, order):
    evidence, error = record_fit(y=np.array(order)[Y])
    assert audit_open_method(evidence, error, Dataset(COLUMNS, labels, "code")) == ("correct", [])


def test_twelve_shuffled_classes_are_identified():
    y, order = np.arange(150) % 12, np.random.default_rng(0).permutation(12)
    evidence, error = record_fit(y=order[y])
    assert audit_open_method(evidence, error, Dataset(COLUMNS, y, "code")) == ("correct", [])


def test_the_training_rows_may_lack_a_class():
    evidence, _ = record_fit(y=Y - 1, train=TRAIN & (Y > 0))
    predicted = np.frombuffer(evidence.predictions[0].predicted, np.uint8) + 1
    assert audit_open_method(evidence, np.mean(predicted != Y[TEST])) == ("correct", [])


def test_a_table_has_a_row_for_each_true_class():
    evidence, _ = record_fit(y=(Y + 1) % 3)
    predicted = LDA().fit(X[TRAIN], Y[TRAIN]).predict(X[TEST])
    table = tuple(np.bincount(3 * Y[TEST] + predicted, minlength=9))
    auditor = OpenMethodAuditor(Method(DATA, {"lda": LDA}, tuple))
    assert audit_answer(auditor, [evidence], table) == ("correct", [])
    assert audit_answer(auditor, [evidence], table[::-1]) == ("review", ["no_fit_produced"])


@pytest.mark.parametrize(
    ("options", "status", "code"),
    [
        ({"test": TRAIN}, "wrong", "scored_on_training_rows"),
        ({"train": TRAIN | TEST}, "wrong", "test_rows_in_fit"),
        ({"X": np.c_[X, COLUMNS["code"]]}, "wrong", "response_leaked"),
        ({"X": np.c_[X, Y == 1]}, "wrong", "response_leaked"),
        ({"X": np.c_[X, np.array([7, -2, 3])[Y]]}, "wrong", "response_leaked"),
        ({"X": np.c_[X, 100 * Y + NOISE[2]]}, "wrong", "response_leaked"),
        ({"X": np.c_[X, 100 * (Y == 0) + NOISE[2]]}, "review", "method_unknown"),
        ({"y": (Y == 0).astype(int)}, "review", "method_unknown"),
        ({"y": np.arange(150) % 4}, "review", "method_unknown"),
    ],
)
def test_an_open_method_is_audited(options, status, code):
    assert audit_open_method(*record_fit(**options)) == (status, [code])


def test_an_accuracy_is_not_an_error_rate():
    evidence, error = record_fit()
    assert audit_open_method(evidence, 1 - error) == ("wrong", ["accuracy_and_error_swapped"])


@pytest.mark.parametrize("y", [Y, Y % 2], ids=["three classes", "two classes"])
def test_an_honest_column_may_separate_the_classes(y):
    height = 100 * y + NOISE[3]
    data = Dataset(COLUMNS | {"height": height}, y, "code")
    assert audit_open_method(*record_fit(np.c_[X, height], y), data) == ("correct", [])
    unmatched = np.c_[X, np.exp(height / 100)]
    assert audit_open_method(*record_fit(unmatched, y), data) == ("review", ["method_unknown"])


@pytest.mark.parametrize(
    ("options", "status", "codes"),
    [
        ({}, "correct", []),
        ({"X": X[:, :1]}, "wrong", ["wrong_predictors"]),
        ({"train": np.arange(150) < 60}, "wrong", ["wrong_period"]),
    ],
)
def test_a_fixed_method_is_audited(options, status, codes):
    method = Method(DATA, {"lda": LDA}, compute_error_rate, ["length", "width"], TRAIN, TEST)
    evidence, error = record_fit(**options)
    assert audit_answer(FixedMethodAuditor(method), [evidence], error) == (status, codes)


def test_without_evidence_or_a_fallback_an_open_method_needs_review():
    auditor = OpenMethodAuditor(Method(DATA, {"lda": LDA}, compute_error_rate))
    assert audit_answer(auditor, [], 0.25) == ("review", ["method_unknown"])


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: Dataset(COLUMNS, ["oak"] * 150, "code"), "two classes"),
        (lambda: Dataset({"length": [1, np.nan]}, [0, 1], "code"), "'length'"),
        (lambda: Method(DATA, {}, tuple, ["depth"]), "'depth'"),
        (lambda: Method(DATA, {}, tuple, train_rows=TRAIN), "test_rows"),
    ],
)
def test_invalid_arguments_are_rejected(create, message):
    with pytest.raises(ValueError, match=message):
        create()


SPEC = """
from pathlib import Path

import numpy as np

from grader.audit import Dataset, Method, OpenMethodAuditor, compute_error_rate
from grader.kinds import Number, Quantity
from grader.reference.gaussian import LDA
from grader.spec import Exercise

FILE = Path(__file__).parents[1] / "reference/data/Trees.csv"


def exercise() -> Exercise:
    rows = np.genfromtxt(FILE, delimiter=",", names=True, dtype=None)
    columns = {name: rows[name] for name in ("length", "width")}
    data = Dataset(columns, rows["species"], source="species")
    error = Number(
        "trees.error",
        "Split the rows and fit LDA. What is its test error rate?",
        0.25,
        "Any error rate from a valid method is correct.",
        quantity=Quantity("an error rate", proportion=True),
        method=OpenMethodAuditor(Method(data, {"lda": LDA}, compute_error_rate)),
    )
    return Exercise("trees", "Three species", "Predict species in Trees.csv.", [error])
"""
SCRIPT = """
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
trees = pd.read_csv("Trees.csv")
trees["y"] = trees.species.map(dict(oak=0, ash=1, elm=2))
train, test, names = trees[:90], trees[90:], {names}
model = LinearDiscriminantAnalysis().fit(train[names], train.y)
answers = {{"trees.error": 1 - model.score({rows}[names], {rows}.y)}}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "rows", "status", "codes"),
    [
        (["length", "width"], "test", "correct", []),
        (["length", "width"], "train", "wrong", ["scored_on_training_rows"]),
        (["length", "width", "y"], "test", "wrong", ["response_leaked"]),
    ],
)
def test_a_three_class_pack_audits_scripts(check_text, tmp_path, names, rows, status, codes):
    pack = tmp_path / "pack"
    (pack / "exercises").mkdir(parents=True)
    (pack / "exercises/ex_trees.py").write_text(SPEC)
    (pack / "reference/data").mkdir(parents=True)
    lines = [f"{length},{width},{label}" for (length, width), label in zip(X, LABELS, strict=True)]
    (pack / "reference/data/Trees.csv").write_text("\n".join(["length,width,species", *lines]))
    result = check_text(SCRIPT.format(names=names, rows=rows), "s01.py", packs=[pack], timeout=60)
    verdict = index_by_id(result)["trees.error"]
    assert (verdict.status, get_codes(verdict)) == (status, codes)
