"""The labs against R 4.5.3, statsmodels 0.15 and scikit-learn 1.9, on sheets and in notebooks."""

import json
import os
import subprocess
import sys
from itertools import product

import pytest
from pytest import approx
from support.helpers import get_codes, index_by_id
from support.lab_notebook import LABS, get_lab_cells, skip_without_caravan

from grader.packs.question_set import get_built_in_questions
from grader.spec import get_alternatives


def get_field(id):
    return get_built_in_questions().find_target(f"lab.{id}").fields[0]


def enumerate_tables(negatives, positives, fp_range, tp_range):
    """Return the tables that ties allow. `fp_range` and `tp_range` are inclusive bounds."""
    counts = product(range(fp_range[0], fp_range[1] + 1), range(tp_range[0], tp_range[1] + 1))
    return [(negatives - fp, fp, positives - tp, tp) for fp, tp in counts]


def create_notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": code} for code in sources]})


TABLES = {
    "smarket.full": [(145, 457, 141, 507)],
    "smarket.six": [(77, 34, 97, 44)],
    "smarket.logistic": [(35, 76, 35, 106)],
    "smarket.lda": [(35, 76, 35, 106)],
    "smarket.qda": [(30, 81, 20, 121)],
    "smarket.naive_bayes": [(28, 83, 20, 121), (29, 82, 20, 121)],
    "smarket.k1": [(43, 68, 58, 83)],
    "smarket.k3": enumerate_tables(111, 141, (63, 63), (85, 87)),
    "caravan.k1": enumerate_tables(941, 59, (60, 74), (9, 10))
    + enumerate_tables(933, 67, (51, 61), (8, 9)),
    "caravan.k3": enumerate_tables(941, 59, (19, 21), (5, 5))
    + enumerate_tables(933, 67, (15, 20), (3, 3)),
    "caravan.k5": enumerate_tables(941, 59, (10, 11), (4, 4))
    + enumerate_tables(933, 67, (6, 6), (1, 1)),
    "caravan.logistic": [(934, 7, 59, 0), (931, 2, 67, 0)],
    "caravan.lowered": [(919, 22, 48, 11), (913, 20, 58, 9)],
    "default.lda": [(9644, 23, 252, 81)],
    "default.lda.lowered": [(9432, 235, 138, 195), (9431, 236, 138, 195)],
}
NAIVE_BAYES = {
    "default.naive_bayes": [
        (9621, 46, 244, 89),
        (9615, 52, 241, 92),
        (9618, 49, 239, 94),
        (9618, 49, 238, 95),
    ],
    "default.naive_bayes.lowered": [
        (9339, 328, 130, 203),
        (9320, 347, 128, 205),
        (9328, 339, 130, 203),
    ],
}
NUMBERS = {
    "smarket.correlation": [0.53900647],
    "smarket.full.p": [0.14522721],
    "smarket.full.lag1": [-0.073073746],
    "smarket.full.se": [0.050167387],
    "smarket.logistic.posterior": [0.50982745],
    "smarket.lda.posterior": [0.50982075],
    "smarket.qda.posterior": [0.51267566],
    "smarket.naive_bayes.posterior": [0.51268359],
    "smarket.full.accuracy": [0.5216],
    "smarket.six.accuracy": [0.480159],
    "smarket.naive_bayes.accuracy": [0.59127, 0.595238],
    "smarket.logistic.first": [0.47914624],
    "smarket.logistic.second": [0.49609387],
    "smarket.lda.prior": [0.50801603],
    "smarket.lda.mean": [0.042790224],
    "smarket.lda.lag1": [-0.64201904, 0.64201904, -0.64266332, 0.64266332],
    "smarket.lda.lag2": [-0.51352928, 0.51352928, -0.51404461, 0.51404461],
    "smarket.qda.variance": [1.5066228, 1.5035543],
    "caravan.share": [348 / 5822],
    "caravan.binary": [5],
    "caravan.lowered.precision": [11 / 33, 9 / 29],
    "default.balance.intercept": [-10.651331],
    "default.balance.slope": [0.0054989169],
    "default.balance.p1000": [0.0057521451, 0.0057585],
    "default.balance.p2000": [0.58576937, 0.586302],
    "default.student": [0.40488708],
    "default.multiple.income": [0.0030334501, 3.0334501e-6],
    "default.multiple.student": [-0.64677581],
    "default.multiple.se": [0.23625253],
    "default.lda.accuracy": [0.9725],
    "default.lda.lowered.sensitivity": [195 / 333],
    "default.lda.auc": [0.94955843],
    "bikeshare.linear.workingday": [1.2696006],
    "bikeshare.linear.temp": [157.20937],
    "bikeshare.linear.rain": [-66.494365],
    "bikeshare.linear.cloudy": [-12.890266],
    "bikeshare.linear.storm": [-109.74458],
    "bikeshare.linear.r2": [0.6745328],
    "bikeshare.linear.negative": [833],
    "bikeshare.poisson.workingday": [0.014665336],
    "bikeshare.poisson.temp": [0.78529194],
    "bikeshare.poisson.rain": [-0.57579997],
    "bikeshare.poisson.cloudy": [-0.075231323],
    "bikeshare.poisson.storm": [-0.92628665],
    "bikeshare.poisson.factor": [0.562255],
    "bikeshare.poisson.deviance": [228040.99],
}


@pytest.mark.parametrize("id", skip_without_caravan(TABLES))
def test_exactly_the_published_tables_are_correct(id):
    assert list(get_alternatives(get_field(f"{id}.table").answer)) == TABLES[id]


@pytest.mark.parametrize("id", NAIVE_BAYES)
def test_each_form_of_naive_bayes_is_correct(id):
    expected = get_alternatives(get_field(f"{id}.table").answer)
    assert expected[0] == NAIVE_BAYES[id][0]
    assert set(expected) >= set(NAIVE_BAYES[id])


@pytest.mark.parametrize("id", skip_without_caravan(NUMBERS))
def test_numbers(id):
    assert list(get_alternatives(get_field(id).answer)) == approx(NUMBERS[id], rel=4e-5, abs=0)


UNLABELLED = "default.lda.lowered.table: [[9432, 235], [138, 195]]"
SHEETS = [
    ("smarket.full.table: TN=144, FP=458, FN=141, TP=507", "correct", "default_penalty"),
    ("smarket.full.accuracy: 651/1250", "correct", "default_penalty"),
    ("smarket.full.error: 47.84%", "correct", ""),
    ("smarket.full.error: 52.2%", "wrong", "accuracy_and_error_swapped"),
    ("smarket.six.error: 0.51", "correct", "default_penalty"),  # 129/252, by scikit-learn
    ("smarket.logistic.accuracy: 44.0%", "wrong", "accuracy_and_error_swapped"),
    ("smarket.six.why: C", "wrong", "test_error_called_training"),
    ("smarket.correlation: The correlation between Year and Volume is 0.539", "correct", ""),
    ("smarket.full.p: Lag1, p = 0.145", "correct", ""),
    ("smarket.logistic.first: Lag1 = 1.2, Lag2 = 1.1, p = 0.479", "correct", ""),
    ("smarket.k3.accuracy: K = 3: 53.6%", "correct", ""),
    ("smarket.qda.variance: -0.8147", "wrong", "scaling_as_covariance"),
    ("smarket.lda.lag1: 0.642\nlab.smarket.lda.lag2: Lag2 0.514", "correct", ""),
    ("smarket.lda.lag1: 0.642\nlab.smarket.lda.lag2: -0.514", "wrong", "signs_differ"),
    ("smarket.lda.lag1: 0.3\nlab.smarket.lda.lag2: -0.514", "correct", ""),
    ("caravan.lowered.table: TN=917, FP=24, FN=48, TP=11", "correct", "default_penalty"),
    ("caravan.lowered.precision: 11/33 = 33.3%", "correct", ""),
    ("caravan.k3.precision: 5/26", "correct", ""),
    ("caravan.share: about 6.0% bought", "correct", ""),
    ("caravan.binary: 5 of the 85 predictors", "correct", ""),
    ("caravan.binary: 85", "wrong", "all_taken_as_binary"),
    ("caravan.better: KNN with K = 3", "wrong", "comparison_reversed"),
    ("caravan.better: logistic regression at 0.25", "correct", ""),
    ("default.balance.p1000: 0.00576", "correct", ""),
    ("default.balance.p2000: 58.6% at a balance of $2,000", "correct", ""),
    ("default.balance.p2000: 1/(1 + exp(10.6513 - 0.0055*2000))", "correct", ""),
    ("default.balance.slope: 0.005\nlab.default.balance.p2000: 0.343", "correct", "follow_through"),
    ("default.student: 0.3996", "correct", "default_penalty"),
    ("default.student: 0.396", "correct", "default_penalty"),
    ("default.multiple.student: -0.6468", "correct", ""),
    ("default.lda.error: 2.75%", "correct", ""),
    ("default.lda.lowered.table: TN=235, FP=9432, FN=195, TP=138", "wrong", "inequality_reversed"),
    (f"{UNLABELLED}\nlab.default.lda.lowered.sensitivity: 195/333", "correct", ""),
    (f"{UNLABELLED}\nlab.default.lda.lowered.sensitivity: 195/430", "wrong",
     "precision_for_sensitivity"),
    ("bikeshare.linear.intercept: -68.63", "correct", ""),
    ("bikeshare.linear.intercept: 73.60", "correct", ""),
    ("bikeshare.poisson.intercept: 2.694", "correct", ""),
    ("bikeshare.poisson.intercept: 4.118", "correct", ""),
    ("bikeshare.linear.r2: R^2 = 0.6745", "correct", ""),
    ("bikeshare.linear.negative: 832", "wrong", ""),
    ("bikeshare.poisson.deviance: 228,041", "correct", ""),
    ("bikeshare.poisson.deviance: 228040.986665299", "correct", ""),  # another machine's last digit
    ("bikeshare.poisson.deviance: 2.2804e+05", "correct", ""),
    ("bikeshare.poisson.temp: 157.2", "wrong", "family_left_out"),
]  # fmt: skip


@pytest.mark.parametrize(("sheet", "status", "code"), skip_without_caravan(SHEETS))
def test_typed_answers(check_text, sheet, status, code):
    id = f"lab.{sheet}".rpartition("\n")[2].partition(":")[0].removeprefix("lab.")
    verdict = index_by_id(check_text(f"lab.{sheet}"))[get_field(id).id]
    assert (verdict.status, " ".join(get_codes(verdict))) == (status, code)


@pytest.mark.slow
@pytest.mark.parametrize("lab", skip_without_caravan(LABS))
def test_the_textbook_code_gets_full_marks(check_text, lab):
    result = check_text(create_notebook(*get_lab_cells(lab)), "s01.ipynb", timeout=60)
    assert result.findings == ()
    assert [
        (a.id, *get_codes(a)) for a in result.answers if a.status != "correct" or a.findings
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "model", "rows", "status", "codes"),
    [
        ("lda", "LinearDiscriminantAnalysis()", "old", "correct", []),
        ("lda", "LinearDiscriminantAnalysis()", ":", "wrong", ["test_rows_in_fit"]),
        ("six", "LogisticRegression()", "old", "correct", ["default_penalty"]),
        ("six", "LogisticRegression(C=np.inf)", "old", "correct", ["default_penalty"]),
        ("six", "LogisticRegression(solver='liblinear')", "old", "correct", ["default_penalty"]),
        ("six", "LogisticRegression(C=0.01)", "old", "review", ["other_penalty"]),
    ],
)
def test_smarket_code_is_audited(check_text, part, model, rows, status, codes):
    code = f"""
d = load_data("Smarket")
X, y, old = d.iloc[:, 1 : {7 if part == "six" else 3}], d.Direction, d.Year < 2005
predicted = {model}.fit(X[{rows}], y[{rows}]).predict(X[~old])
answers["lab.smarket.{part}.table"] = confusion_table(predicted, y[~old])
"""
    verdict = index_by_id(
        check_text(create_notebook(*get_lab_cells(), code), "s01.ipynb", timeout=60)
    )[f"lab.smarket.{part}.table"]
    assert (verdict.status, get_codes(verdict)) == (status, codes)


LOADERS = {
    "path": "pd.read_csv('data/Caravan.csv')",
    "url": "pd.read_csv('https://example.invalid/caravan.csv')",
    "rdataset": "sm.datasets.get_rdataset('Caravan', 'ISLR').data",
    "open": "open('Caravan.csv').readlines()",
}
CARAVAN_FILES = {
    "sheet.txt": "lab.caravan.binary: 85\nlab.caravan.k1.precision: 0.1\nlab.caravan.better: KNN",
    "lab.ipynb": create_notebook(*get_lab_cells("caravan")),
} | {
    f"{name}.ipynb": create_notebook(
        *get_lab_cells(), f"d = {loader}", "answers['lab.caravan.share'] = len(d)"
    )
    for name, loader in LOADERS.items()
}


def run_without_caravan(*arguments):
    """Run the command line in a new process, in which only the bundled data can be found."""
    program = "import sys; sys.modules['ISLP'] = None; from grader.cli import main; main()"
    command = [sys.executable, "-c", program, *arguments, "--json"]
    process = subprocess.run(command, env=os.environ | {"ISLR_DATA": ""}, capture_output=True)
    return json.loads(process.stdout)


@pytest.fixture(scope="module")
def results_without_caravan(tmp_path_factory):
    directory, output_directory = map(tmp_path_factory.mktemp, ["class", "marks"])
    for name, content in CARAVAN_FILES.items():
        (directory / name).write_text(content)
    results = run_without_caravan("grade", directory, "--out", output_directory, "--jobs", "1")
    return {result["student"]: result for result in results["students"]}


def test_without_caravan_it_is_still_listed():
    exercises = run_without_caravan("list")["exercises"]
    assert "lab.caravan" in [exercise["id"] for exercise in exercises]


@pytest.mark.slow
@pytest.mark.parametrize("student", ["sheet", "lab", *LOADERS])
def test_without_caravan_answers_need_review(results_without_caravan, student):
    answers = [a for a in results_without_caravan[student]["answers"] if a["status"] != "blank"]
    assert {answer["status"] for answer in answers} == {"review"}
    assert all("ISLR_DATA" in answer["findings"][0]["message"] for answer in answers)


def test_caravan_is_found_in_islp_without_importing_it(tmp_path):
    (tmp_path / "ISLP/data").mkdir(parents=True)
    (tmp_path / "ISLP/__init__.py").write_text("raise SystemExit")
    (tmp_path / "ISLP/data/Caravan.csv").write_text("a,Purchase\n1,No\n")
    (tmp_path / "s01.txt").write_text("lab.caravan.binary: 5")
    program = (
        "import grader; from grader.reference.datasets import load\n"
        "print(len(load('Caravan')), grader.check('s01.txt').pending)"
    )
    environment = os.environ | {"ISLR_DATA": ""}
    process = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True
    )
    assert process.stdout.split() == [b"1", b"1"]  # found, but too unlike Caravan to mark by
