"""Prose that accompanies a typed table, curve, formula or declaration."""

import pytest
from support.helpers import flatten_answers, index_by_id

CELLS, ARRAY = "TP=56, TN=9, FP=34, FN=5", "[[9, 34], [5, 56]]"
GRID = "guess Down Up\nDown 9 5\nUp 34 56"
CORNERS = "(0, 1/2), (1/4, 1/2), (1/4, 3/4), (1/2, 3/4), (1/2, 1)"
SLOPE = "(mu_k - mu_K)/sigma^2"
SPLIT = "set.seed(1); sample(392, 196)"
PREDICTORS = "weight, origin, cylinders, displacement"
ERRORS = "K=1: 0.179, K=3: 0.122, K=7: 0.122"

NEUTRAL = {
    "4.13d.table": [
        f"Logistic regression on Lag2, for 2009 and 2010: {ARRAY}",
        f"Trained up to 2008 and tested on the later years: {CELLS}",
        f"\n   outcomes\n{GRID}\nIt rarely predicts Down.",
        f"{ARRAY}\nThe columns show the predictions.",
        f"{ARRAY}\n precision recall f1-score support\nDown 0.64 0.21 0.32 43",
        "With Down as positive, TP=9, TN=56, FP=5, FN=34",
    ],
    "4.13f.table": ["For the 104 weeks, FP = 43, TP = 61 and FN = TN = 0"],
    "4.13c.table": ["For the training weeks: [[54,430],[48,557]]"],
    "lab.default.lda.table": ["TP=81, FP=23, FN=252, TN=9,644", "9,644 23\n252 81"],
    "roc.c.curve": [
        f"It joins {CORNERS}. The AUC is 0.8125.",
        "\n>>> fpr\narray([0., .25, .25, .5, .5])\n>>> tpr\narray([.5, .5, .75, .75, 1.])",
        "\n0 .25 .25 .5 .5\n.5 .5 .75 .75 1",
        "[0, .25, .25, .5, .5] [.5, .5, .75, .75, 1]",
        "\ncutoff fpr tpr\n1.3 0 .5\n1 .25 .5\n.6 .25 .75\n-.6 .5 .75\n-1 .5 1",
        "\n1) (0, .5)\n2) (.25, .5)\n3) (.25, .75)\n4) (.5, .75)\n5) (.5, 1)",
    ],
    "4.10.b": [f"slope: {SLOPE}"],
    "mle.b0": ["For the intercept: sum(y_i) = sum(p_i)"],
    "4.4d": ["I think it's B", "B is correct"],
}

AMBIGUOUS = {
    "4.13d.table": [
        f"For the training set, {CELLS}",
        f"in sample: {ARRAY}",
        f"2008: {ARRAY}",
        f"Evaluated on 1990-2008, not the test years: {ARRAY}",
        f"\nKNN\n{GRID}",
        f"With Lag3: {ARRAY}",
        f"With all predictors: {ARRAY}",
        f"With a cutoff of 0.4, {CELLS}",
        f"A classmate has {CELLS}",
        f"\n{GRID}\nThis one is a mistake.",
        f"{ARRAY}, accuracy 62.5%, though I doubt it",
        f"\n  truth\n{GRID}\nThe columns are the predictions.",
        CELLS.replace("=", " < "),
        CELLS.replace(",", "%,"),
        CELLS + "*2",
    ],
    "4.13g.table": ["K = 5: [[22, 21], [32, 29]]"],
    "roc.c.curve": [f"It misses {CORNERS}", f"{CORNERS}\nArea: unknown, as I invented these"],
    "4.1": ["exp(b0 + b1*x) cancels", "Probabilities: exp(b0 + b1*x)"],
    "4.1.factor": ["The chance is multiplied by exp(b1)"],
    "4.2.boundary": ["their midpoint", "The midpoint."],
    "4.10.b": [f"The intercept: {SLOPE}", f"{SLOPE} (the constant)"],
    "mle.log": ["It is minus this log-sum: sum(y_i*log(p_i) + (1 - y_i)*log(1 - p_i))"],
    "4.12a": ["log odds of apple vs orange = b0 + b1*x"],
    "mle.b1": ["For b0: sum(x_i*(y_i - p_i)) = 0", "Second derivative: sum(x_i*(y_i - p_i)) = 0"],
}


@pytest.mark.parametrize(("id", "text"), flatten_answers(NEUTRAL))
def test_neutral_remark_leaves_the_answer_correct(grade_answer, id, text):
    assert grade_answer(id, text).status == "correct"


@pytest.mark.parametrize(("id", "text"), flatten_answers(AMBIGUOUS))
def test_ambiguous_remark_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


@pytest.mark.parametrize(
    "text",
    [f"{ARRAY}\nPredictions go down the rows.", f"{CELLS}, where Down is the positive class"],
)
def test_remark_that_mislabels_a_table_makes_it_wrong(grade_answer, text):
    assert grade_answer("4.13d.table", text).status == "wrong"


@pytest.mark.parametrize(
    ("id", "text", "status"),
    [
        ("4.14h.errors", "0.179 at K=1, 0.122 at K=3, 0.122 at K=7", "correct"),
        ("4.14h.errors", f"{ERRORS}. K = 3 is the best.", "correct"),
        ("4.14h.errors", "\n1 3 7\n0.179 0.122 0.122", "correct"),
        ("4.14h.errors", "1: 82.1% correct, 3: 87.8% correct, 7: 87.8% correct", "correct"),
        ("4.14h.errors", f"On the training rows, {ERRORS}", "review"),
        ("4.14h.errors", f"I never saw {ERRORS}", "review"),
        ("4.14h.errors", f"{ERRORS}, K=7: 0.3", "review"),
        ("4.14h.errors", ERRORS.replace(":", " >"), "review"),
        ("4.14c", f"We used {SPLIT} to train, and the rest to test", "correct"),
        ("4.14c", f"{SPLIT} picks the test set", "review"),
        ("4.14c", f"{SPLIT} gives the test set", "review"),
        ("4.14c", f"I abandoned {SPLIT}", "review"),
        ("4.14c", f"{SPLIT}; sample(392, 100)", "review"),
        ("4.14c", "set.seed(1); train = -sample(392, 196)", "review"),
        ("4.14.predictors", f"We only use {PREDICTORS}", "correct"),
        ("4.14.predictors", "all predictors except horsepower, year, acceleration", "correct"),
        ("4.14.predictors", f"the logs of {PREDICTORS}\n4.14b: horsepower, weight", "review"),
    ],
)
def test_remarks_on_an_error_table_or_its_declarations(check_text, id, text, status):
    answers = {"4.14c": SPLIT, "4.14.predictors": PREDICTORS, "4.14h.errors": ERRORS, id: text}
    result = check_text("\n".join(f"{id}: {text}" for id, text in answers.items()))
    assert index_by_id(result)["4.14h.errors"].status == status


def test_split_may_name_the_set_after_its_rows(grade_answer):
    assert grade_answer("4.16.split", "even rows for testing").read_as.startswith(
        "253 training rows (1, 3"
    )
