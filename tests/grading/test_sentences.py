"""Answers typed on a sheet as sentences."""

import pytest
from support.helpers import flatten_answers, get_codes

NEUTRAL = {
    "4.4a": ["a tenth", "One tenth of the observations", "We use 10% of the data, on average."],
    "4.4b": ["With two features, 1% of the points fall inside the square."],
    "4.4c": ["1e-100, virtually none"],
    "4.4e.p2": ["The length of each side is 0.316."],
    "4.4e.p100": ["the 100th root of 0.1", "To hold 10% of the data, the side must be 0.977."],
    "4.5a.test": ["LDA, less variance", "LDA thanks to its rigidity"],
    "4.5c": ["It doesn't decline, it improves."],
    "4.6a": [
        "Her chance of earning the top grade is 38%.",
        "P(A | X1 = 40, X2 = 3.5) = 0.378",
        "0.378, because the sigmoid squashes whatever it is fed",
    ],
    "4.6b": ["50 hours (10 more than now)", "It works out at 50 hours of studying."],
    "4.8.error": ["36% not 18%", "36% (since the training error is 0)"],
    "4.9b": ["0.19\n\n0091001", "A 16% probability means odds of 0.19."],
    "4.12d.b0": ["minus 1.8", "b0 is negative 1.8"],
    "4.13d.accuracy": [
        "65 of the 104 weeks are classified correctly.",
        "Using Lag2, logistic regression is right for 62.5% of the test weeks in 2009-2010.",
    ],
    "4.13g.accuracy": ["With K = 1 the accuracy is 50%."],
    "4.14b": ["everything but acceleration, year and origin"],
    "lab.bikeshare.linear.negative": ["833 of the 8,645 fitted values"],
    "roc.b.error1": ["The false negative rate is 25%."],
    "4.5d": ["True for the training set. False for the test set."],
    "4.13b": ["Lag2 is significant, whereas Volume and the other lags are not."],
    "4.13c.accuracy": ["611 correct, or 56.1%"],
}

AMBIGUOUS = {
    "4.4a": ["A tenth of the data, though near an edge it drops to 7%."],
    "4.4e.p2": ["The diagonal is 0.316.", "l^2 = 0.316", "The cube holds 31.6% of the data."],
    "4.5a.test": ["LDA, given a curved boundary", "LDA? nah", "LDA, but that is a mistake"],
    "4.6a": ["0.378, or roughly 3 in 8", "0.378, but it is not", "0.378, according to a friend"],
    "4.6b": ["I tried 50 hours but then got stuck.", "50 hours for each grade point"],
    "4.8.error": ["36% is the mean of the two."],
    "4.4b": ["0.01 with three features"],
    "4.9b": [
        "The log odds are 0.19.",
    ],
    "4.12d.b0": ["The slope is -1.8.", "exp(b0) = -1.8"],
    "4.13i": ["QDA is the best of the rest."],
    "lab.bikeshare.linear.negative": ["833 (9.6%)", "833 of the residuals"],
    "lab.default.balance.slope": ["Its standard error is 0.0055."],
    "lab.default.lda.accuracy": ["97.25% of the customers defaulted."],
    "lab.default.multiple.se": ["The p-value is 0.236."],
    "roc.b.error1": ["The error rate for class 0 is 25%.", "25% are correct."],
    "roc.c.auc": ["The area above the curve is 0.8125."],
}


@pytest.mark.parametrize(("id", "text"), flatten_answers(NEUTRAL))
def test_sentence_in_the_question_vocabulary_is_correct(grade_answer, id, text):
    assert grade_answer(id, text).status == "correct"


@pytest.mark.parametrize(("id", "text"), flatten_answers(AMBIGUOUS))
def test_ambiguous_sentence_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


@pytest.mark.parametrize(
    ("id", "lines", "status"),
    [
        ("4.9b", ["1 - 0.16 = 0.84", "0.16/0.84 = 0.19"], "correct"),
        ("4.9b", ["1 - 0.16", "0.16/0.84"], "correct"),
        ("4.9b", ["1 + 0.16 = 1.16", "0.16/1.16 = 0.138"], "wrong"),
        ("4.6a", ["odds = exp(-0.5) = 0.607", "p = 0.607/1.607 = 0.378"], "correct"),
        ("4.6a", ["1. the log odds are -0.5", "2. p = 0.378"], "correct"),
        ("4.6a", ["p = 0.622", "q = 1 - 0.622 = 0.378"], "review"),
        ("4.6a", [">>> z", "-0.5", ">>> expit(z)", "0.3775"], "correct"),
        ("4.6b", ["0 = -6 + 0.05h + 3.5", "2.5 = 0.05h", "h = 50"], "correct"),
        ("4.6b", ["x = 50", "Check: -6 + 0.05(50) + 3.5 = 0"], "correct"),
        ("4.6b", ["50", "-6 + 0.05*50 + 3.5 = 0"], "review"),
        ("4.7", ["0.8*0.0403 = 0.0322", "0.2*0.0532 = 0.0106", "0.0322/0.0428 = 0.752"], "correct"),
        ("4.9b", ["q = 1 - p = 0.84", "p/q = 0.19"], "correct"),
    ],
)
def test_calculation_over_several_lines(grade_answer, id, lines, status):
    assert grade_answer(id, "\n".join(lines)).status == status


@pytest.mark.parametrize(
    ("trailing_text", "status"),
    [
        ("The dividend puzzle", "correct"),
        ("Thanks for marking!", "correct"),
        ("That is only the odds.", "review"),
        ("Sorry, wrong.", "review"),
    ],
)
def test_trailing_title_or_signature_is_ignored(grade_answer, trailing_text, status):
    assert grade_answer("4.6a", f"0.378\n\n{trailing_text}").status == status


def test_neutral_sentence_with_an_incorrect_value_is_wrong(grade_answer):
    assert grade_answer("4.6b", "The student needs to study for 70 hours.").status == "wrong"


def test_known_mistake_keeps_its_hint_under_review(grade_answer):
    verdict = grade_answer("4.6b", "Cramming for 120 hours should secure the grade.")
    assert (verdict.status, get_codes(verdict)) == (
        "review",
        ["unclear_answer", "gpa_term_dropped"],
    )


@pytest.mark.parametrize("earlier_answer", ["18%, says a friend", "a = 18%, b = 9%"])
def test_possible_follow_through_from_a_pending_answer_needs_review(check_text, earlier_answer):
    result = check_text(f"4.8.error: {earlier_answer}\n4.8.method: KNN")
    assert [answer.status for answer in result.answers] == ["review", "review"]


def test_correct_answer_does_not_depend_on_a_pending_answer(check_text):
    assert check_text("4.8.error: 18%, says a friend\n4.8.method: logistic").score == 1
