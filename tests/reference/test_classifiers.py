"""Invariants of the reference classifiers and metrics."""

from itertools import combinations, product

import numpy as np
import pytest
from grader.reference.gaussian import LDA, QDA, NaiveBayes
from grader.reference.knn import KNN
from grader.reference.logistic import LogisticRegression, SeparationError
from grader.reference.metrics import auc, confusion, roc_curve
from grader.reference.solutions.ex_build import roc
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import mannwhitneyu

from grader.testing import cases, invariant_tests

test_logistic = invariant_tests(LogisticRegression, "logistic", examples=30)
test_lda = invariant_tests(LDA, "lda", examples=30)
test_qda = invariant_tests(QDA, "qda", examples=30)
test_naive_bayes = invariant_tests(NaiveBayes, "naive_bayes", examples=30)
test_knn = invariant_tests(KNN, "knn", examples=30)
test_roc = invariant_tests(roc, "roc", examples=30)


def compute_log_odds(model, rows):
    probabilities = model.predict_proba(rows)
    return np.log(probabilities[:, 1] / probabilities[:, 0])


@given(cases("qda"))
def test_doubling_a_class_adds_log_two_to_its_log_odds(case):
    X, y, queries = case.X, case.y, case.groups[0].mean(axis=0, keepdims=True)
    doubled = QDA(unbiased=False).fit(np.vstack([X, X[y == 1]]), np.append(y, y[y == 1]))
    shift = compute_log_odds(doubled, queries) - compute_log_odds(
        QDA(unbiased=False).fit(X, y), queries
    )
    assert_allclose(shift, np.log(2))


@given(cases("logistic"))
def test_the_logistic_fit_solves_the_score_equations_to_seven_places(case):
    X, y = case.X, case.y
    model = LogisticRegression().fit(X, y)
    residuals = y - model.predict_proba(X)[:, 1]
    assert_allclose([residuals.sum(), *(X.T @ residuals)], 0, atol=1e-7)
    assert model.summary().deviance <= model.summary().null_deviance + 1e-9


@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, 2, 3], [-1e6, 0, 1e-2, 1e6]])
def test_separation_is_reported_and_still_classifies(x):
    model = LogisticRegression().fit(np.c_[x], [0, 0, 1, 1])
    assert model.separated
    assert model.predict([[x[0]], [x[-1]]]).tolist() == [0, 1]
    with pytest.raises(SeparationError, match="separated"):
        model.summary()


def test_a_far_outlier_is_not_separation():
    assert not LogisticRegression().fit(np.c_[[1, 2, 3, 4, 500]], [0, 1, 0, 1, 1]).separated


@pytest.mark.parametrize("model", [LogisticRegression, LDA, QDA, NaiveBayes])
def test_a_constant_feature_is_rejected(model):
    with pytest.raises(ValueError, match="constant"):
        model().fit(np.c_[[1, 2, 3, 4, 5, 6], [0.1] * 6], [0, 1, 0, 1, 1, 0])


@given(
    st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 2)), min_size=4, max_size=8), st.data()
)
def test_possible_predictions_are_those_of_every_tie_break(rows, data):
    x, y = map(np.array, zip(*rows, strict=True))
    k = data.draw(st.integers(1, len(rows)))
    edge = np.sort(abs(x))[k - 1]
    inner, tied = y[abs(x) < edge].tolist(), y[abs(x) == edge].tolist()
    sizes = range(k - len(inner), len(tied) + 1)
    votes = [np.bincount([*inner, *extra]) for n in sizes for extra in combinations(tied, n)]
    winners = {label for vote in votes for label in np.flatnonzero(vote == vote.max())}
    model = KNN(k).fit(np.c_[x], y)
    assert model.possible_predictions([[0]]) == [winners]
    assert model.predict([[0]])[0] in winners


scores = st.lists(st.integers(0, 5), min_size=1, max_size=12)


@given(scores, scores)
def test_roc_is_monotone_and_its_area_is_the_mann_whitney_statistic(negatives, positives):
    truth = [0] * len(negatives) + [1] * len(positives)
    curve = roc_curve(truth, negatives + positives, positive=1)
    assert (curve[0], curve[-1]) == ((0, 0), (1, 1))
    assert (np.diff(curve, axis=0) >= 0).all()
    wins = mannwhitneyu(positives, negatives, method="exact").statistic
    assert auc(curve) == pytest.approx(wins / len(negatives) / len(positives))


@given(st.tuples(*[st.integers(1, 9)] * 4))
def test_the_rates_agree_with_the_cases(cells):
    truth, predicted = np.repeat(list(product([0, 1], repeat=2)), cells, axis=0).T
    table = confusion(truth, predicted, positive=1)
    assert table == cells
    assert_allclose(
        [table.accuracy, table.error_rate, table.sensitivity, table.specificity, table.precision],
        [
            np.mean(truth == predicted),
            np.mean(truth != predicted),
            predicted[truth == 1].mean(),
            1 - predicted[truth == 0].mean(),
            truth[predicted == 1].mean(),
        ],
    )
