"""`DatasetSuite`: property tests on a pack's own data."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from grader.reference.gaussian import LDA, QDA
from grader.reference.knn import KNN
from support.classifiers import styles, textbook
from support.classifiers.flaws import create_flawed_class
from support.helpers import get_codes

from grader.kinds.program import Program
from grader.model.errors import SpecError
from grader.properties import DatasetSuite, invariant
from grader.properties.checking import check_suite
from grader.spec import AnyOf
from grader.testing import wrap_local_code

REFERENCE_SOURCE = """
import numpy as np


class NearestMean:
    def fit(self, X, y):
        self.classes = np.unique(y)
        self.means = np.array([X[y == label].mean(axis=0) for label in self.classes])
        return self

    def compute_distances(self, X):
        return ((X[:, None] - self.means) ** 2).sum(axis=2)

    def predict_proba(self, X):
        distances = self.compute_distances(X)
        weights = np.exp(distances.min(axis=1, keepdims=True) - distances)
        return weights / weights.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
"""
SPEC_SOURCE = """
from pathlib import Path

import numpy as np

from grader.kinds.program import Program
from grader.properties import DatasetSuite, invariant
from grader.spec import Exercise, Mistake

from ..reference.nearest import NearestMean

DATA = Path(__file__).parents[1] / "reference/data/seeds.csv"
STUB = '''class NearestMean:
    def fit(self, X, y):
        raise NotImplementedError

answers["nearest"] = NearestMean'''


class NotSquared(NearestMean):
    def compute_distances(self, X):
        return super().compute_distances(X) ** 0.5


@invariant(
    "shift",
    "Shifting every row changes nothing.",
    lambda case: case.create_trial(X=case.X + 1, queries=case.queries + 1),
)
def check_shift(case, baseline, actual):
    if not np.allclose(baseline.probabilities, actual.probabilities, atol=0.001):
        return "Your probabilities changed."


def exercise():
    table = np.loadtxt(DATA, delimiter=",", skiprows=1, dtype=str)
    suite = DatasetSuite(NearestMean, table[:, :-1], table[:, -1], invariants=[check_shift])
    field = Program(
        "nearest",
        "Write the nearest-mean classifier.",
        NearestMean,
        "Take the softmax of minus the squared distances to the class means.",
        mistakes=[Mistake("not_squared", NotSquared, "the distances are not squared.")],
        suite=suite,
        stub=STUB,
    )
    return Exercise("nearest", "Nearest mean", "Seeds come in several varieties.", [field])
"""


def create_dataset(class_count=3, feature_count=2, class_size=20):
    random = np.random.default_rng(0)
    classes = np.repeat(range(class_count), class_size)
    means = random.normal(size=(class_count, feature_count))
    X = means[classes] + random.normal(size=(len(classes), feature_count))
    return X, np.array([f"variety {label}" for label in classes])


@pytest.fixture(scope="module")
def integer_suite():
    X, y = create_dataset(class_count=5)
    return DatasetSuite(LDA, (100 * X).round(), y)


def find_violations(suite, model):
    return [invariant.code for invariant in check_suite(suite, wrap_local_code(model)).violations]


def get_checked_codes(suite):
    return {invariant.code for case in suite.batch for invariant in case.plan}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("class_count", "feature_count", "scale", "offset"),
    [
        (3, 3, 1e-12, 0),
        (5, 2, [1e-4, 1e5], 0),
        (6, 1, 1, 1e4),
        (2, 10, 1, 0),
        (2, 2, 1e20, 0),  # whole numbers that int64 cannot hold
    ],
)
def test_correct_classifier_passes_at_any_scale(class_count, feature_count, scale, offset):
    X, y = create_dataset(class_count, feature_count)
    suite = DatasetSuite(QDA, X * scale + offset, y)
    assert find_violations(suite, textbook.QDA) == []
    skipped = {invariant.code for invariant in suite.invariants} - get_checked_codes(suite)
    assert skipped == {"whole_numbers", *(["feature_order"] if feature_count == 1 else [])}


@pytest.mark.parametrize(("step", "options"), [(1, {"n_neighbors": 4}), (0.3, {})])
def test_every_tie_break_passes(step, options):
    X, y = create_dataset(class_count=5)
    suite = DatasetSuite(partial(KNN, n_neighbors=3), (X / step).round() * step, y, options=options)
    for model in (styles.RandomTies, styles.AllTiedVote):
        assert find_violations(suite, model) == []


def test_samples_keep_a_rarely_nonzero_feature():
    X, y = create_dataset()
    suite = DatasetSuite(QDA, np.c_[X, np.arange(len(X)) % 10 == 0], y)
    assert all(rows[:, 2].any() for case in suite.batch for rows in case.groups)
    assert find_violations(suite, textbook.QDA) == []


def test_samples_are_not_separable_unless_the_data_set_is():
    X, y = create_dataset(class_count=2)
    X[y == y[0]] += 1
    assert find_violations(DatasetSuite(textbook.Logistic, X, y), styles.Minimizer) == []


def test_invariant_that_the_reference_violates_is_skipped():
    class FirstFeatureLDA(textbook.LDA):
        def fit(self, X, y):
            return super().fit(X[:, :1], y)

        def predict_proba(self, X):
            return super().predict_proba(X[:, :1])

    suite = DatasetSuite(FirstFeatureLDA, *create_dataset())
    assert find_violations(suite, FirstFeatureLDA) == []
    assert "feature_order" not in get_checked_codes(suite)


def test_added_invariant_is_checked_even_if_the_reference_violates_it():
    always_violated = invariant("never", "It never holds.")(lambda *_: "It failed.")
    suite = DatasetSuite(LDA, *create_dataset(), invariants=[always_violated])
    assert find_violations(suite, LDA) == ["never"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("agreement", " + np.log(self.priors)", ""),
        ("far_from_the_data", "scores - scores.max(axis=1, keepdims=True)", "scores"),
        ("label_names", "self.classes[self.predict_proba(X)", "np.r_[self.predict_proba(X)"),
        ("whole_numbers", "X = np.asarray(X, dtype=float)\n", "X = X.copy()\n        X *= 1.0\n"),
    ],
)
def test_flaw_is_detected(integer_suite, code, old, new):
    assert find_violations(integer_suite, create_flawed_class("lda", old, new)) == [code]


def test_cases_are_repeatable_samples_of_the_rows():
    X, y = create_dataset()
    first, second = (DatasetSuite(LDA, X, y).batch for _ in range(2))
    assert [case.experiment for case in first] == [case.experiment for case in second]
    labels = dict(zip(map(tuple, X), np.unique(y, return_inverse=True)[1], strict=True))
    assert all([labels[tuple(row)] for row in case.X] == list(case.y) for case in first)


def test_counterexample_is_charted_at_the_scale_of_the_data():
    X, y = create_dataset(class_count=2)
    suite = DatasetSuite(AnyOf([LDA, partial(LDA, unbiased=False)]), X / 1e6, y)
    field = Program("lda", "Write LDA.", LDA, "", suite=suite, stub="")
    score = field.score_code(wrap_local_code(textbook.QDA))
    assert (score.status, get_codes(score)) == ("partial", ["agreement"])
    assert len(set(score.chart.series[2].points)) == len(score.chart.series[2].points) > 1


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2], ["a", "b"], "2-D array"),
        ([[1], [np.nan]], ["a", "b"], "finite numbers"),
        ([[1], [2]], ["a", "b", "c"], "one label per row"),
        ([[1], [2]], ["a", "a"], "at least two classes"),
        ([[1], [1], [2], [2]], list("aabb"), "the reference raised ValueError"),
    ],
)
def test_invalid_data_is_rejected(X, y, message):
    with pytest.raises(SpecError, match=message):
        DatasetSuite(LDA, X, y)


def test_invariant_codes_must_be_distinct():
    duplicate = invariant("agreement", "")(lambda *_: None)
    with pytest.raises(SpecError, match="share a code"):
        DatasetSuite(LDA, *create_dataset(), invariants=[duplicate])


def test_pack_with_five_classes_verifies_and_grades(run_cli):
    X, y = create_dataset(class_count=5, feature_count=3)
    rows = np.column_stack([X.round(2), y])
    files = {
        "pack/reference/nearest.py": REFERENCE_SOURCE,
        "pack/reference/data/seeds.csv": "\n".join(["a,b,c,variety", *map(",".join, rows)]),
        "pack/exercises/ex_nearest.py": SPEC_SOURCE,
        "s01.py": REFERENCE_SOURCE.replace("** 2).sum(axis=2)", "** 2).sum(axis=2) ** 0.5")
        + "answers = {'nearest': NearestMean}",
    }
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    outcome = run_cli("verify", "pack")
    assert outcome.exit_code == 0, outcome.output
    (answer,) = json.loads(run_cli("check", "s01.py", "--pack", "pack", "--json").stdout)["answers"]
    codes = [finding["code"] for finding in answer["findings"]]
    assert (answer["status"], codes) == ("partial", ["not_squared", "agreement"])
