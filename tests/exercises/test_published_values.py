"""The reference against R 4.5.3: glm, MASS::lda and qda, class::knn and e1071::naiveBayes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from grader.exercises.applied import load_median_split
from grader.exercises.kinds.splits import parse_split
from grader.reference.datasets import load, stack_columns
from grader.reference.gaussian import LDA, NaiveBayes
from grader.reference.logistic import LogisticRegression
from grader.reference.solutions.applied import FitVariant, Holdout
from grader.reference.solutions.market import Study, compute_volume_trend
from pytest import approx
from support.helpers import get_codes, index_by_id

from grader.packs.question_set import get_built_in_questions
from grader.spec import get_alternatives

WEEKLY = load("Weekly")
HELD_OUT = Study("Weekly", ("Lag2",)).split_after(2008)

NUMBERS = {
    "4.4a": [0.1, 0.0975],
    "4.4b": [0.01, 0.00950625],
    "4.4c": [1e-100, 7.951729e-102],
    "4.4e.p1": [0.1, 0.1026334],
    "4.4e.p2": [0.31622777, 0.34618957],
    "4.4e.p100": [0.97723722, 1.6982532],
    "4.6a": [0.37754067],
    "4.6b": [50],
    "4.7": [0.75185245],
    "4.8.error": [0.36],
    "4.9a": [0.27007299],
    "4.9b": [0.19047619],
    "4.13c.accuracy": [0.561065],
    "4.13d.accuracy": [0.625],
    "4.13e.accuracy": [0.625],
    "4.13f.accuracy": [0.586538],
    "4.13h.accuracy": [0.586538],
    "4.14a": [22.75],
    "4.15c.first": [1000],
    "4.15c.second": [2251799813685248],
    "4.15c.third": [2248091],
    "roc.b.error": [0.25],
    "roc.b.error1": [0.25],
    "roc.b.error0": [0.25],
    "roc.c.auc": [0.8125],
}
OTHERS = {
    "4.5a.train": "QDA",
    "4.5a.test": "LDA",
    "4.5b.train": "QDA",
    "4.5b.test": "QDA",
    "4.5c": "improves",
    "4.5d": "false",
    "4.8.method": "logistic regression",
    "4.13b": {"Lag2"},
    "4.13c.table": (54, 430, 48, 557),
    "4.13d.table": (9, 34, 5, 56),
    "4.13e.table": (9, 34, 5, 56),
    "4.13f.table": (0, 43, 0, 61),
    "4.13h.table": (0, 43, 0, 61),
    "4.13i": {"logistic regression", "LDA"},
    "roc.b.table": (3, 1, 1, 3),
    "roc.c.curve": [
        (x / 4, y / 4)
        for x, y in [(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (4, 4)]
    ],
}


def get_field(id):
    return get_built_in_questions().find_target(id).fields[0]


def fit_model(model, study):
    return study.holdout.fit(model)


@pytest.mark.parametrize("id", NUMBERS)
def test_numbers(id):
    assert list(get_alternatives(get_field(id).answer)) == approx(NUMBERS[id], rel=1e-6, abs=0)


@pytest.mark.parametrize("id", OTHERS)
def test_choices_and_tables(id):
    assert list(get_alternatives(get_field(id).answer)) == [OTHERS[id]]


def test_ties_allow_exactly_ten_tables_for_one_neighbour():
    tables = get_alternatives(get_field("4.13g.table").answer)
    assert sorted((t.fp, t.tp) for t in tables) == list(product([21, 22], range(28, 33)))


@pytest.mark.parametrize(
    ("id", "code", "value"),
    [
        ("4.6b", "gpa_term_dropped", 120),
        ("4.7", "prior_left_out", 0.43099867),
        ("4.7", "variance_as_sd", 0.79876257),
        ("4.9a", "conversion_backwards", 0.58730159),
        ("4.9b", "conversion_backwards", 0.13793103),
        ("4.13d.table", "log_odds_cut_at_half", (41, 2, 56, 5)),
        ("4.13d.table", "no_intercept", (20, 23, 24, 37)),
        ("4.13d.table", "today_leaked", (43, 0, 0, 61)),
    ],
)
def test_mistakes(id, code, value):
    (mistake,) = (mistake for mistake in get_field(id).mistakes if mistake.code == code)
    assert get_alternatives(mistake.value)[0] == approx(value)


def test_glm_on_six_predictors():
    summary = fit_model(LogisticRegression(), Study("Weekly")).summary()
    assert summary.coefficients == approx(
        [
            0.26686414,
            -0.04126894,
            0.058441675,
            -0.016061144,
            -0.02779021,
            -0.014472064,
            -0.022741531,
        ]
    )
    assert summary.standard_errors == approx(
        [0.085929608, 0.026410263, 0.026864994, 0.026662988, 0.026463316, 0.026384776, 0.036898124],
        rel=1e-4,
    )
    assert summary.p_values == approx(
        [0.001898848, 0.11814437, 0.029601361, 0.54692389, 0.29365334, 0.58334824, 0.53767476],
        rel=1e-4,
    )
    assert (summary.deviance, summary.null_deviance, summary.aic) == approx(
        (1486.3571, 1496.2023, 1500.3571)
    )


def test_glm_on_lag2():
    assert fit_model(LogisticRegression(), HELD_OUT).coefficients_ == approx(
        [0.20325743, 0.058095266]
    )


@pytest.mark.parametrize(("unbiased", "scaling"), [(True, 0.44141622), (False, 0.44186504)])
def test_lda_scaling_under_either_divisor(unbiased, scaling):
    assert fit_model(LDA(unbiased), HELD_OUT).covariances_[0].item() ** -0.5 == approx(scaling)


@pytest.mark.parametrize(
    ("unbiased", "variances"), [(True, [4.8378176, 5.3707389]), (False, [4.8268475, 5.3608662])]
)
def test_naive_bayes_variances_under_either_divisor(unbiased, variances):
    assert np.ravel(fit_model(NaiveBayes(unbiased), HELD_OUT).covariances_) == approx(variances)


def test_the_weekly_patterns_and_kinds_of_error():
    assert (compute_volume_trend("Weekly"), HELD_OUT.holdout.y.sum()) == approx((0.84194162, 605))
    assert get_field("4.13c.why").answer.startswith("It says Up")  # 430 false Ups, 48 false Downs


LAG1, LAG2, VOLUME = stack_columns(WEEKLY, ["Lag1", "Lag2", "Volume"]).T
EXPERIMENTS = {
    "square": np.c_[LAG2, LAG2**2],
    "lags": np.c_[LAG1, LAG2, LAG1 * LAG2],
    "volume": np.c_[LAG2, np.log(VOLUME), LAG2 * np.log(VOLUME)],
}


@pytest.mark.parametrize(
    ("terms", "kind", "k", "table"),
    [
        ("square", "logistic", 0, (8, 35, 4, 57)),
        ("square", "lda", 0, (7, 36, 4, 57)),
        ("square", "qda", 0, (7, 36, 3, 58)),
        ("lags", "logistic", 0, (7, 36, 8, 53)),
        ("lags", "lda", 0, (7, 36, 8, 53)),
        ("lags", "qda", 0, (23, 20, 36, 25)),
        ("lags", "knn", 5, (27, 16, 24, 37)),
        ("volume", "logistic", 0, (16, 27, 15, 46)),
        ("volume", "lda", 0, (15, 28, 15, 46)),
        ("volume", "qda", 0, (19, 24, 29, 32)),
        ("volume", "knn", 3, (23, 20, 23, 38)),
    ],
)
def test_experiments_with_the_weekly_data(terms, kind, k, table):
    assert replace(HELD_OUT.holdout, X=EXPERIMENTS[terms]).compute_tables(kind, k) == [table]


def test_the_features_that_track_high_mileage():
    strongest = get_alternatives(get_field("4.14b").answer)[0]
    assert strongest == {"cylinders", "displacement", "horsepower", "weight"}
    assert "cylinders -0.76, displacement -0.75, horsepower -0.67" in get_field("4.14b").solution


SEED_1 = "4.14c: set.seed(1); sample(392, 196)\n4.14.predictors: cylinders, displacement, weight"
EVEN = "4.14c: even years\n4.14.predictors: cylinders, displacement, weight"
ODD = "4.16.split: odd rows\n4.16.model: "
AUTO = ["4.14d", "4.14e", "4.14f", "4.14g"]
BOSTON = ["4.16.logistic", "4.16.lda", "4.16.naive_bayes"]


@pytest.mark.parametrize(
    ("declared", "parts", "errors", "rows"),
    [
        (f"{SEED_1}, origin", AUTO, [25, 23, 23, 24], 196),
        (f"{SEED_1}, horsepower", AUTO, [25, 23, 24, 23], 196),
        (f"{EVEN}, horsepower", AUTO, [23, 24, 22, 23], 182),
        (f"{ODD}all", BOSTON, [22, 32, 47], 253),
        (f"{ODD}nox, rad, dis, age, tax, indus", BOSTON, [35, 36, 43], 253),
        (f"{ODD}all, K = 1", ["4.16.knn"], [24], 253),
        (f"{ODD}all, K = 3", ["4.16.knn"], [25], 253),
        (f"{ODD}all, K = 5", ["4.16.knn"], [25], 253),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_errors_on_declared_splits(check_text, declared, parts, errors, rows):
    texts = {f"{part}.error": f"{n}/{rows}" for part, n in zip(parts, errors, strict=True)}
    sheet = "\n".join([declared, *(f"{id}: {text}" for id, text in texts.items())])
    answers = index_by_id(check_text(sheet))
    assert {(answers[id].status, *get_codes(answers[id])) for id in texts} == {("correct",)}


def count_boston_errors(*variants):
    """Return the logistic model's possible error counts, which depend on the machine's rounding."""
    data = load_median_split("Boston-1e", "crim", "black")
    counts = set()
    for excluded in {"crim"}, {"crim", "black"}:
        X = data.select_columns(data.columns.keys() - excluded)
        holdout = Holdout(X, data.labels, *parse_split("odd rows", data))
        for variant, tables in holdout.generate_tables("logistic", 0):
            counts |= {table.fp + table.fn for table in tables if variant in variants}
    return counts


def test_scikit_learns_default_on_boston_is_near_the_unconverged_fit():
    assert count_boston_errors(FitVariant.UNCONVERGED) >= {34, 36}


def test_an_error_near_the_unconverged_fit_needs_review(check_text):
    accepted = count_boston_errors(FitVariant.TEXTBOOK, FitVariant.LIBRARY)
    errors = max(count_boston_errors(FitVariant.UNCONVERGED) - accepted)
    result = check_text(f"{ODD}all\n4.16.logistic.error: {errors}/253")
    verdict = index_by_id(result)["4.16.logistic.error"]
    assert (verdict.status, get_codes(verdict)) == ("review", ["not_converged"])


def test_the_range_of_knn_errors_on_the_lab_sheets_split():
    auto = load_median_split("Auto", "mpg")
    X = auto.select_columns(["cylinders", "origin", "displacement", "weight"])
    holdout = Holdout(X, auto.labels, *parse_split("R seed 1", auto))
    errors = [[t.fp + t.fn for t in holdout.compute_knn_tables(k)] for k in range(1, 11)]
    assert [min(counts) for counts in errors] == [35, 15, 24, 18, 24, 22, 24, 22, 24, 23]
    assert [max(counts) for counts in errors] == [35, 53, 24, 29, 24, 30, 24, 25, 24, 25]


def test_the_median_crime_rate():
    boston = load_median_split("Boston", "crim")
    assert (np.median(boston.columns["crim"]), boston.labels.sum()) == approx((0.25651, 253))
