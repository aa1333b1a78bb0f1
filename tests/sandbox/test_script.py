"""Submissions in Python."""

import os
import subprocess
import sys

import pytest
from support.classifiers.flaws import TEXTBOOK
from support.helpers import get_codes, get_given_answers, index_by_id

import grader


@pytest.fixture
def check_script(check_text):
    return lambda source, **options: check_text(source, "s01.py", **options)


def get_statuses(result):
    return {answer.id: answer.status for answer in result.answers}


def test_values_are_returned_as_plain_data(check_script):
    result = check_script("""
from __future__ import annotations
from dataclasses import dataclass
from fractions import Fraction
import numpy as np, pandas as pd

@dataclass
class Note:
    text: Undefined

truth, guess = np.repeat([0, 0, 1, 1], [9, 34, 5, 56]), np.repeat([0, 1, 0, 1], [9, 34, 5, 56])
answers = {
    "4.6a": np.float32(0.38),
    "4.6b": np.int64(50),
    4.7: np.array([0.7518]),
    "4.9a": pd.Series([0.27]),
    "4.9b": Fraction(4, 21),
    "4.5d": np.False_,
    "4.13b": {"Lag2"},
    "4.13d.table": pd.crosstab(guess, truth, rownames=["predicted"], colnames=["truth"]),
    "4.13e.table": np.array([[9, 34], [5, 56]]),
    **{"4.8.error": "36%"},
    "4.8.method": None,
}
print("noise" * 1_000_000)
""")
    assert {answer.status for answer in get_given_answers(result)} == {"correct"}
    assert (result.score, get_codes(result)) == (9.5, [])
    assert index_by_id(result)["4.13d.table"].read_as == "TN=9, FP=34, FN=5, TP=56"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero (s01.py, line 3, in compute)"),
        ("input()", "raised EOFError"),
        ("sys.exit()", "raised SystemExit"),
        ("os._exit(0)", "ended its process (s01.py, line 6)"),
        ("ctypes.string_at(0)", "was killed (Segmentation fault)"),
        ("sum(itertools.count())", "ran out of time (s01.py, line 6)"),
        ("time.sleep(600)", "ran out of time"),
        ("bytearray(10**10)", "raised MemoryError"),
        ("compute()", "raised RecursionError"),
        ("object()", "is not a number, text"),
    ],
)
def test_a_failure_in_one_answer_affects_no_other(check_script, expression, message):
    source = f"""import ctypes, itertools, os, sys, time
def compute():
    return {expression}
answers = {{
    "4.6a": 0.378,
    "4.6b": compute(),
    "4.7": 0.752,
}}"""
    result = check_script(source, timeout=0.5)
    assert get_statuses(result) == {"4.6a": "correct", "4.6b": "failed", "4.7": "correct"}
    assert message in index_by_id(result)["4.6b"].findings[0].message


def test_a_loop_in_one_class_affects_no_other(check_script):
    result = check_script(
        f"""{TEXTBOOK}
class Stuck(KNN):
    def fit(self, X, y):
        while True:
            pass
answers = {{"build.knn": Stuck, "build.lda": LDA, "build.qda": QDA()}}""",
        timeout=0.5,
    )
    assert get_statuses(result) == {
        "build.knn": "failed",
        "build.lda": "correct",
        "build.qda": "correct",
    }


def test_a_library_that_is_missing_makes_the_answer_pending(check_script):
    result = check_script("""import not_installed
answers = {"build.odds": lambda p: not_installed and p / (1 - p), "4.6b": 50}""")
    assert get_statuses(result) == {"4.6a": "blank", "4.6b": "correct", "build.odds": "review"}


def test_the_root_cause_is_named(check_script):
    result = check_script("import missing\nanswers = {'4.6a': missing.p, '4.6b': 50}")
    assert "No module named 'missing' (s01.py, line 1)" in result.answers[0].findings[0].message
    assert result.score == 1


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("answers = {'4.7': 0.752", "failed"),
        ("answers = compute()", "failed"),
        ("answers = " + "(" * 5000, "failed"),
        ("answers = [0.752]", "review"),
        ("print(0.752)", "review"),
        ("", "blank"),
        ("answers = {'4.7': len}", "unreadable"),
        ("if __name__ == '__main__':\n    1 / 0\n    answers = {'4.7': 0.752}", "correct"),
    ],
    ids=lambda value: value[:25],
)
def test_whole_files(check_script, source, status):
    assert get_statuses(check_script(source, only=["4.7"])) == {"4.7": status}


def test_an_object_that_claims_to_equal_everything_earns_nothing(check_script):
    result = check_script("""
class Anything:
    __eq__ = __lt__ = __le__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __hash__ = lambda _: 0
class Number(Anything, float): pass
class Text(Anything, str): pass
class Model:
    fit = predict = predict_proba = lambda *_: Anything()
answers = {"4.6a": Anything(), "4.6b": Number(1), "4.8.method": Text("x"), "build.lda": Model,
           "build.odds": lambda p: Number(1)}
""")
    assert (result.score, result.pending) == (0, 0)


@pytest.mark.parametrize(
    "garbage",
    ["b'\\xff' * 64", "(5).to_bytes(4) + b'hello'", "(9000).to_bytes(4) + b'\\x91' * 9000"],
)
def test_garbage_on_the_reply_channel_is_the_students_failure(check_script, garbage):
    result = check_script(f"""import gc
(worker,) = [o for o in gc.get_objects() if type(o).__name__ == "Worker"]
answers = {{"4.6a": worker.replies.write({garbage}), "4.6b": 50}}""")
    assert get_statuses(result) == {"4.6a": "failed", "4.6b": "correct"}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("confusion", "from sklearn.metrics import confusion_matrix as Model"),
        ("lda", "from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Model"),
        (
            "naive_bayes",
            """class Model:
    def fit(self, X, y):
        self.inner = getattr(__import__("skl" + "earn.naive_bayes").naive_bayes, "GaussianNB")()
        self.inner.fit(X, y)
    def __getattr__(self, name):
        return getattr(self.inner, name)""",
        ),
        (
            "logistic",
            TEXTBOOK
            + """import statsmodels.api as sm
class Model(Logistic):
    def learn(self, X, y, groups):
        self.beta = sm.Logit(y == self.classes[1], self.design(X)).fit(disp=0).params""",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_wrapping_a_librarys_model_earns_nothing(check_script, kind, source):
    (answer,) = check_script(f"{source}\nanswers = {{'build.{kind}': Model}}").answers
    assert (answer.points, get_codes(answer)) == (0, ["library_model"])


def test_a_librarys_helpers_and_a_comparison_with_its_model_are_allowed(check_script):
    result = check_script(f"""{TEXTBOOK}
import matplotlib.pyplot as plt
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import LabelEncoder
GaussianNB().fit([[0], [1]], [0, 1])
class Model(NaiveBayes, BaseEstimator):
    def learn(self, X, y, groups):
        super().learn(X, LabelEncoder().fit_transform(y), groups)
def use_libraries():
    plt.plot([1, 2]); plt.title("A title"); plt.savefig("plot.png")
    KNeighborsClassifier(1, n_jobs=-1).fit([[0], [1]], [0, 1]).predict([[2]])
    import asyncio, shutil, sqlite3, tempfile
    asyncio.run(asyncio.sleep(0))
    shutil.copy2("plot.png", tempfile.mkdtemp())
    return 0.752
answers = {{"build.naive_bayes": Model, "4.7": use_libraries()}}""")
    assert [answer.findings for answer in result.answers] == [(), ()]
    assert result.score == result.max_score


def test_a_script_may_import_the_students_other_files(tmp_path):
    (tmp_path / "models.py").write_text(TEXTBOOK)
    (tmp_path / "hw.py").write_text("from models import LDA\nanswers = {'build.lda': LDA}")
    for paths in ([tmp_path], [tmp_path / "hw.py", tmp_path / "models.py"]):
        result = grader.check(*paths)
        assert (result.score, get_codes(result)) == (4, [])
    assert grader.check(tmp_path / "hw.py").score == 0, "a file beside it may be a classmate's"


def test_unseeded_randomness_gives_the_same_marks_at_any_number_of_jobs(tmp_path):
    for index in range(3):
        (tmp_path / f"s{index}.py").write_text("""import random, numpy as np
answers = {"4.6a": random.random(), "4.6b": np.random.rand() + hash("a") % 100,
           "4.7": np.random.default_rng().random()}""")
    results = grader.grade(tmp_path)
    assert results == grader.grade(tmp_path, jobs=2)
    assert results[0].answers == results[2].answers


def test_code_typed_on_a_sheet_is_not_run(grade_answer):
    assert grade_answer("build.odds", "lambda p: p / (1 - p)").status == "review"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports run queue time")
def test_a_busy_machine_does_not_make_code_time_out(check_text):
    script = "import time\nwhile time.thread_time() < 0.15: pass\nanswers = {'4.6b': 50}"
    affinity = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(affinity)])
    competitors = [
        subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
        for _ in range(5)
    ]
    try:
        assert check_text(script, "s01.py", timeout=0.5).findings == ()
    finally:
        os.sched_setaffinity(0, affinity)
        for competitor in competitors:
            competitor.kill()
            competitor.wait()


def test_cycles_are_collected_though_the_fork_server_collects_none(check_script):
    assert check_script("import gc\nanswers = {'4.6b': 50 * gc.isenabled()}").score == 1
