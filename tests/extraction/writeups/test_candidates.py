"""Write-ups with indirect phrasing or with more than one candidate answer."""

import pytest
from support.helpers import flatten_answers, index_by_id

INDIRECT = {
    "4.4e.p2": [
        "p = 1: x = 0.1\n\np = 2: x^2 = 0.1 so x = 0.316",
        "For p = 1 the shape in question is a piece of a line. Its length is 0.1.\n\n"
        "For p = 2 the shape in question is an ordinary square. Its side is 0.316.",
        "for p = 1 the side is 0.1\nfor p = 2 the side is 0.316",
        "p = 1\n\nThe side is 0.1.\n\np = 2\n\nNow we have a 2-dimensional cube to find.\n\n"
        "The side is 0.316.",
    ],
    "4.4b": ["One hundredth of the observations."],
    "4.5c": [
        "QDA's accuracy should improve versus LDA.",
        "We would expect the test accuracy of QDA to improve relative to that of LDA\n"
        "This is because its variance falls",
    ],
    "4.5a.test": ["If the boundary is linear we would expect LDA to win on the test set."],
    "4.5b.test": ["Training is as in the previous part. In this case QDA wins on the test set."],
    "4.5b.train": ["QDA is more accurate on both the training set and the test set."],
    "4.5d": ["False, for the same reason that I gave in the first part."],
    "4.8.method": ["We would go with the logisitc model."],
    "4.13d.accuracy": ["```r\npct_correct(counts)\n```\n\n```\n## [1] 62.5\n```"],
    "4.13g.accuracy": [
        "```\n##      Truth.0910\n## said Down Up\n## Down   21 30\n## Up     22 31\n```\n\n"
        "```r\nmean(said == Truth.0910)\n```\n\n```\n## [1] 0.5\n```",
        "```r\nfit <- knn(early, late, up)\n```\n\n> K=1, accuracy 50%",
    ],
}

RATIO = "```r\n65 / 104\n```\n\n```\n## [1] 0.625\n```"

CONFLICTING = {
    "4.4a": ["We use 10%. So the fraction is one fifth."],
    "4.4e.p1": ["For p = 1 we use 10% of the observations."],
    "4.5a.test": ["LDA might do better on the test set, but I expect the opposite."],
    "4.5b.train": ["QDA is better on the test set, but both are the same on the training set."],
    "4.6a": ["p = 0.622\n\nq = 1 - 0.622 = 0.378"],
    "4.6b": ["She needs 90 hours. So 90 - 40 = 50 hours."],
    "4.8.method": [
        "Logistic regression may be better. But I would take KNN.",
        "Logistic regression is better on the test set, but KNN is my answer.",
    ],
    "4.9b": ["The odds are 5.25. So 1/5.25 = 0.19."],
    "4.13b": [
        "Lag2 is significant. Volume too.",
        "Lag2 is significant. Volume too. I had guessed Lag2 beforehand.",
        "Lag2 is significant. The same goes for all the other lags.",
        "Lag2 and all the lags except Lag1 are significant.",
    ],
    "4.13c.accuracy": ["The accuracy is 52%. Therefore, the error rate is 43.9%."],
    "4.13d.accuracy": [f"The error rate is:\n\n{RATIO}", f"{RATIO}\n\nThat is the test error."],
    "4.13i": ["LDA and logistic regression are best. QDA does just as well."],
}

WITH_MENTIONS = {
    "4.4c": ["1e-100", "7.95e-102 of the observations"],
    "4.13b": ["Lag2 is the one significant predictor out of Lag1, Lag2, Lag3 and Volume."],
    "4.13i": ["Logistic regression and LDA perform best, then naive Bayes and QDA."],
    "4.14b": ["Horsepower and weight are the most correlated with mpg."],
}


@pytest.mark.parametrize(("id", "prose"), flatten_answers(INDIRECT))
def test_indirectly_phrased_answer_is_correct(grade_writeup, id, prose):
    assert grade_writeup(id, prose).status == "correct"


def test_answer_beside_an_unknown_word_is_shown_for_review(grade_writeup):
    answer = grade_writeup("4.4a", "The odd point lands in it with P(|U - x| < 0.05) = 0.1.")
    assert (answer.status, answer.read_as) == ("review", "0.1")


@pytest.mark.parametrize(("id", "prose"), flatten_answers(CONFLICTING))
def test_expected_value_beside_another_candidate_needs_review(grade_writeup, id, prose):
    assert grade_writeup(id, prose).status == "review"


def test_value_followed_by_a_contrast_needs_review(grade_writeup):
    prose = "We expect to use 90% of the observations, but the second feature counts as well."
    assert grade_writeup("4.4b", prose).status == "review"


@pytest.mark.parametrize(("id", "prose"), flatten_answers(WITH_MENTIONS))
def test_mentioned_alternative_is_not_selected(grade_writeup, id, prose):
    assert grade_writeup(id, prose).status == "correct"


def test_formula_finding_announces_manual_grading(check_text):
    result = check_text("## Question 12\n\nSoftmax\n\n(a) $b_0 + b_1 x$", "s01.md")
    answer = index_by_id(result)["4.12a"]
    assert "a person will mark" in answer.findings[0].message


@pytest.mark.parametrize(
    ("id", "source", "output"),
    [
        ("4.13e.accuracy", "mean(guess == Direction[!train])", "[1] 0.625"),
        ("4.13e.accuracy", "1-LDA().fit(X, y).score(X2, y2)", "0.375"),
        ("4.13e.table", "crosstab(guess, y)", "true   0   1\npred\n0      9   5\n1     34  56"),
    ],
)
def test_identifiers_in_code_and_output_do_not_hide_a_result(grade_writeup, id, source, output):
    assert grade_writeup(id, f"```r\n{source}\n```\n\n```\n{output}\n```").status == "correct"
