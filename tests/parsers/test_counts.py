"""Parsing confusion tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import get_codes

from grader.parsers.counts import parse_counts

# 4.13d: TN=9, FP=34, FN=5, TP=56.
ORIENTED = [
    "TN=9, FP=34, FN=5, TP=56",
    "tp: 56; tn: 9; fn: 5; fp: 34",
    "A=9, B=5, C=34, D=56",
    "TP=9, FN=34, FP=5, TN=56 (positive = Down)",
    "True negatives (TN): 9\nFalse positives (FP): 34\nFalse negatives (FN): 5\n"
    "True positives (TP): 56",
    "TN: 9, FP: 34, FN: 5, TP: 56 (n = 104)",
    "rows = predicted, columns = actual\n9 5\n34 56",
    "\n         true 0 true 1\nfitted 0   9     5\nfitted 1  34    56",
    "\n          Direction.2009.2010\nglm.pred_1 Down Up\n      Down    9  5\n      Up     34 56",
    "\n    y\npred Down Up\n   0    9  5\n   1   34 56",
    "9 true negatives, 34 false positives, 5 false negatives and 56 true positives",
    "\nTN FP FN TP\n9 34 5 56",
    "\n      actual\nguess  Down Up\n  Down    9  5\n  Up     34 56",
    "\n         pred\nDirection Down Up\n     Down    9 34\n     Up      5 56",
    "\n> table(pred, y)\n      y\npred   Down Up\n  Down    9  5\n  Up     34 56\n"
    "> mean(pred == y)\n[1] 0.625",
    "\n##       y\n## pred   Down Up Sum\n##   Down    9  5  14\n##   Up     34 56  90\n"
    "##   Sum    43 61 104",
    "\n    truth\npred  0  1\n   0  9  5\n   1 34 56",
    "\nConfusion Matrix and Statistics\n\n          Reference\n"
    "Prediction Up Down\n      Up   56   34\n"
    "      Down  5    9\n\n"
    "               Accuracy : 0.625\n                 95% CI : (0.5247, 0.718)\n"
    "    No Information Rate : 0.5865\n\n       'Positive' Class : Up",
    "\nTruth      Up  Down\nPredicted\nUp         56    34\nDown        5     9",
    "\nTrue       Down  Up\nPredicted\nDown          9   5\nUp           34  56",
    "\n| | Predicted Down | Predicted Up |\n|---|---|---|\n| **Actual Down** | 9 | 34 |\n"
    "| **Actual Up** | 5 | 56 |",
    "\n| Predicted \\ Actual | Down | Up |\n|:--|--:|--:|\n| Down | 9 | 5 |\n| Up | 34 | 56 |",
    "\n\tTrue y=0\tTrue y=1\tTotal\nFitted y=0\t9\t5\t14\nFitted y=1\t34\t56\t90\n"
    "Total\t43\t61\t104",
    "\n          Pred 0  Pred 1\nActual 0       9      34\nActual 1       5      56",
    "\n        pred_down  pred_up\ntrue_down  9  34\ntrue_up  5  56",
    "\n             Predicted\n             Down  Up\nActual Down     9  34\n       Up       5  56",
    "\n# A tibble: 4 × 3\n  pred  truth     n\n  <chr> <fct> <int>\n"
    "1 Down  Down      9\n2 Down  Up        5\n"
    "3 Up    Down     34\n4 Up    Up       56",
    "\n  y pred  n\n1 0    0  9\n2 0    1 34\n3 1    0  5\n4 1    1 56",
]

UNLABELED = [
    "[[9, 34], [5, 56]]",
    "[[9,5],[34,56]]",
    "[[ 9 34]\n [ 5 56]]",
    "array([[ 9, 34],\n       [ 5, 56]], dtype=int64)",
    "np.array([[9., 5.], [34., 56.]])",
    "((9, 34), (5, 56))",
    "9 34; 5 56",
    "\ncol_0 False True\nUp\n0 9 34\n1 5 56",
    "\nUp 0 1\nrow_0\nFalse 9 5\nTrue 34 56",
    "\ncol_0 Down Up\nDirection\nDown 9 34\nUp 5 56",
    "\ncol_0 0 1\nrow_0\n0 9 34\n1 5 56",
    "Logistic fit\n Down Up\nDown 9 5\nUp 34 56",
    "Predictions:\n Down Up\nDown 9 5\nUp 34 56",
    "Confusion matrix for 2009-2010:\n[[9 34]\n[5 56]]\n62.5% correct",
    "[[9 34] [5 56]]\nThe model does not predict Down often.",
    "\x1b[1m9\x1b[0m 34\n5 56",
    "9, 5, 34, 56",
    "9/34/5/56",
    "matrix(c(9, 34, 5, 56), nrow = 2)",
    "\n     [,1] [,2]\n[1,]    9    5\n[2,]   34   56",
    r"$\begin{bmatrix} 9 & 34 \\ 5 & 56 \end{bmatrix}$",
    "\n        Down Up\n  FALSE    9  5\n  TRUE    34 56",
    "\n,Down,Up\nDown,9,34\nUp,5,56",
    "\n9 5 14\n34 56 90\n43 61 104",
    "<table><tr><td>9</td><td>5</td></tr><tr><td>34</td><td>56</td></tr></table>",
    "[[9, 34], [5, 56]], accuracy = 0.625",
    "Confusion matrix:\n[[ 9 34]\n [ 5 56]]\nAccuracy: 62.5%",
]


@pytest.mark.parametrize("text", ORIENTED)
def test_labels_determine_the_truth_axis(grade_answer, text):
    verdict = grade_answer("4.13d.table", text)
    assert (verdict.status, verdict.read_as) == ("correct", "TN=9, FP=34, FN=5, TP=56")


@pytest.mark.parametrize("text", UNLABELED)
def test_table_without_axis_names_may_be_transposed(grade_answer, text):
    verdict = grade_answer("4.13d.table", text)
    assert verdict.status == "correct"
    assert "either order" in verdict.read_as


@pytest.mark.parametrize(
    "text",
    [
        "\n    y\npred Down Up\n  Up   43 61",
        "\npred   Up\ntruth\nDown   43\nUp     61",
        "\n       Down Up\n  TRUE   43 61",
        "\n    y\npred  0  1\n   1 43 61",
        "\n     pred\ntruth  1\n    0 43\n    1 61",
        "\ncol_0 1 All\ny\n0 43 43\n1 61 61\nAll 104 104",
        "\ncol_0 1\nDirection\nDown 43\nUp 61",
        "\ncol_0 True\ny\n0 43\n1 61",
        "\ncol_0 1\ny\n-1 43\n1 61",
        "[[0, 0], [43, 61]]",
        "[[0, 43], [0, 61]]",
    ],
)
def test_class_that_is_never_predicted_may_be_omitted(grade_answer, text):
    assert grade_answer("4.13f.table", text).status == "correct"


@pytest.mark.parametrize(
    "text", ["A=3, B=1, C=1, D=3", "A = D = 3 and B = C = 1", "a 3 b 1 c 1 d 3"]
)
def test_cells_may_be_named_by_letters(grade_answer, text):
    assert grade_answer("roc.b.table", text).status == "correct"


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        ("TN=9, FP=5, FN=34, TP=56", "wrong", "axes_swapped"),
        ("\nTruth Down Up\nPredicted\nDown 9 34\nUp 5 56", "wrong", "axes_swapped"),
        ("[[34, 9], [56, 5]]", "wrong", "predictions_reversed"),
        ("[[56, 5], [34, 9]]", "wrong", "classes_swapped"),
        ("\n   Up Down\nUp 9 34\nDown 5 56", "wrong", "classes_swapped"),
        ("[[9, 34], [5, 65]]", "wrong", "wrong_total"),
        ("[[9, 34, 44], [5, 56, 61]]", "review", "needs_review"),
        ("[[9, 34], [5, 56]] or [[0, 43], [0, 61]]", "review", "rival_answers"),
        ("[[9, 34], [5, 56]]\n[[0, 43], [0, 61]]", "review", "needs_review"),
        ("not [[9, 34], [5, 56]]", "review", "rival_answers"),
        ("rows are predicted\n9 34\n5 56", "wrong", "axes_swapped"),
        ("[[9, 34, 5]]", "review", "needs_review"),
        ("[[-9, 34], [5, 56]]", "review", "needs_review"),
        ("[[9.4, 34], [5, 56]]", "review", "needs_review"),
        ("0.625", "unreadable", "unreadable"),
        ("TN=9, FP=34, FN=5, TP=56, TP=57", "review", "needs_review"),
        ("\n Down Down\nDown 9 34\nUp 5 56", "review", "needs_review"),
        ("see my notebook", "review", "needs_review"),
    ],
)
def test_each_fault_has_its_status_and_finding_code(grade_answer, text, status, code):
    verdict = grade_answer("4.13d.table", text)
    assert (verdict.status, verdict.points, get_codes(verdict)) == (status, 0, [code])


TABULATORS = [
    lambda f: pd.crosstab(f.actual, f.predicted),
    lambda f: pd.crosstab(f.predicted, f.actual, margins=True),
    lambda f: pd.crosstab(f.predicted, f.actual).iloc[::-1, ::-1].astype(float),
    lambda f: f.groupby(["actual", "predicted"]).size(),
    lambda f: f.value_counts(),
    lambda f: f.value_counts().reset_index(),
]


@given(
    st.tuples(*[st.integers(1, 600)] * 4),
    st.sampled_from(TABULATORS),
    st.sampled_from([("Down", "Up"), (0, 1), (False, True)]),
)
def test_pandas_output_is_parsed(cells, tabulate, labels):
    actual, predicted = np.repeat([0, 0, 1, 1], cells), np.repeat([0, 1, 0, 1], cells)
    frame = pd.DataFrame(
        {"actual": np.take(labels, actual), "predicted": np.take(labels, predicted)}
    )
    assert parse_counts(str(tabulate(frame)), ("Down", "Up")) == (cells, True)


def test_first_row_of_one_and_zero_is_not_a_header(grade_answer):
    verdict = grade_answer(
        "4.13d.table", "\n      truth\npred  Down Up\n  Down   1  0\n  Up    42 61"
    )
    assert verdict.read_as == "TN=1, FP=42, FN=0, TP=61"


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("False", "True")])
def test_header_with_margins_is_not_prose(no, yes):
    text = f"actual {yes} {no} All\npredicted\n{no} 5 9 14\n{yes} 56 34 90\nAll 61 43 104"
    assert parse_counts(text, ("Down", "Up")) == ((9, 34, 5, 56), True)
