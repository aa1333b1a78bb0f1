"""Wording that is easy to misparse, in a write-up and on a sheet.

A case may move between `review` and its true status, but never to the opposite status.
"""

import pytest
from support.helpers import flatten_answers

# Each of these includes a second value, which the grader must not select.
CORRECT_WITH_DISTRACTOR = {
    "4.6a": [
        "p = 0.378. So a B is what she will probably get (62%).",
        "The probability is 37.8%. Thus the chance of any other outcome is 62.2%.",
    ],
    "4.6b": ["x1 = 50. Hence she should raise her weekly effort by 10 hours."],
    "4.14a": ["The mean is 23.4 and the median is 22.75."],
    "4.4b": ["We use 1%. So 99% of the observations play no part."],
    "4.8.error": ["The test error is 36%. So the difference is 6%."],
    "4.13b": ["Unlike Lag1, Lag2 is significant.", "Of the lags and Volume, Lag2 is significant."],
    "4.13i": ["Compared with QDA, LDA and logistic regression are best."],
}
WRONG_WITH_DISTRACTOR = {
    "4.6a": ["The probability is 0.622. So the remaining probability is 0.378."],
    "4.6b": ["h = 90. So she should increase her hours by 50."],
    "4.5a.test": ["LDA is unlikely to be better on the test set."],
    "4.5a.train": ["QDA is outperformed on the training set."],
    "4.5c": ["I doubt that QDA's accuracy will improve."],
    "4.8.method": ["There is little reason to prefer logistic regression."],
}
# The wording of these is ambiguous to the grader. A better parser may decide them.
AMBIGUOUS_CORRECT = {
    "4.4a": ["On average 10%. At X = 0 we only use 5% of the observations."],
    "4.5a.test": ["QDA is better only on the training set, not on the test set."],
    "4.6b": [
        "50 hours. So roughly 2 days at the desk.",
        "They need 50 hours in total. So they need 10 hours.",
        "She needs 10 hours besides the 40 she already does.",
    ],
    "4.8.method": [
        "We are tempted to prefer KNN. Yet it errs on 36% of the test rows.",
        "KNN is the better choice on paper, but that would be a mistake.",
        "KNN seems best. Its test error is 36%, though.",
        "KNN only appears to be the better choice.",
        "One would think that KNN is better.",
    ],
    "4.9a": ["27% of people will fail to repay."],
    "4.13d.accuracy": ["The accuracy rose by 6.4% to 62.5%.", "It moved from 56.1% to 62.5%."],
    "4.13i": [
        "LDA is best. Logistic regression matches it exactly.",
    ],
}
AMBIGUOUS_WRONG = {
    "4.4a": ["We discard 10% of the observations.", "We use all but 10% of the data."],
    "4.5d": ["False. But QDA will do well, and so the statement holds."],
    "4.5b.test": ["Some think QDA is better on the test set. I disagree."],
    "4.5c": ["It improves for LDA only."],
    "4.6a": [
        "She fails to earn the A with probability 0.378.",
        "The chance of missing out is 37.8%.",
        "The probability of a B is 0.378.",
    ],
    "4.6b": [
        "The chance has to be 50.",
        "No amount of study gives 50.",
        "I got stuck on the 50 in this part.",
    ],
    "4.7": ["The chance that the company withholds it is 75.2%."],
    "4.8.error": ["KNN classifies 36% of the test set correctly."],
    "4.8.method": [
        "Logistic regression seems better. However its error is 30%, so I choose the other one.",
    ],
    "4.9a": ["About 27% pay the money back.", "27% of the people avoid default."],
    "4.9b": ["The odds of paying on time are 0.19."],
    "4.13b": ["Lag2 falls short of being significant.", "Lag2 has the lowest significance."],
    "4.13i": ["LDA is best, ahead of logistic."],
    "4.14b": ["Weight and displacement are hardly useful."],
}

QUALIFIED = {
    "4.5a.test": ["I expected LDA to be better on the test set, but it is the other way round."],
    "4.4b": ["With a single feature it is 1%."],
    "4.5c": ["It improves when the sample gets smaller."],
    "4.6a": [
        "The probability is 0.378 for a GPA of 2.8.",
        "With a GPA of 2.8, the probability is 0.378.",
        "P(A | X1 = 45, X2 = 3.5) = 0.378",
        "The odds are 0.378.",
        "z = 0.378",
    ],
    "4.6b": [
        "Even 50 hours would be too few.",
        "50 hours is too small.",
        "I tried 50 hours and gave up.",
        "She needs 50 hours a day.",
        "With a GPA of 2.0 she needs 50 hours.",
    ],
    "4.7": ["P(Y = 0 | X = 4) = 0.752", "P(X = 4 | pays) = 0.752", "The prior is 0.752."],
    "4.9a": ["The log odds are 0.27."],
    "4.9b": ["The probability of it is 0.19.", "The chance of it is 0.19."],
    "4.13b": ["All the lags are significant, most of all Lag2."],
    "4.13c.accuracy": ["It is correct in 56.1% of the Up weeks."],
    "4.13d.accuracy": [
        "We hoped for an accuracy of 62.5%.",
        "The accuracy on the training set is 62.5%.",
        "On the training set, the accuracy is 62.5%.",
        "The accuracy for 2007 is 62.5%.",
        "Using Lag1, the accuracy is 62.5%.",
        "QDA has an accuracy of 62.5%.",
    ],
    "4.13g.accuracy": ["With K = 7 the accuracy is 50%."],
    "4.13i": ["LDA is the best and logistic regression is good."],
}


@pytest.fixture
def get_statuses(grade_writeup, grade_answer):
    """Return the status of `prose` in a write-up, and its status on a sheet."""
    return lambda id, prose: (grade_writeup(id, prose).status, grade_answer(id, prose).status)


@pytest.mark.parametrize(("id", "prose"), flatten_answers(CORRECT_WITH_DISTRACTOR))
def test_correct_answer_is_selected_over_a_distractor(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("correct", "correct")


@pytest.mark.parametrize(("id", "prose"), flatten_answers(WRONG_WITH_DISTRACTOR))
def test_wrong_answer_is_selected_over_the_expected_value(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("wrong", "wrong")


@pytest.mark.parametrize(("id", "prose"), flatten_answers(AMBIGUOUS_CORRECT))
def test_ambiguous_correct_answer_needs_review(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("review", "review")


@pytest.mark.parametrize(("id", "prose"), flatten_answers(AMBIGUOUS_WRONG))
def test_ambiguous_wrong_answer_needs_review(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("review", "review")


@pytest.mark.parametrize(("id", "prose"), flatten_answers(QUALIFIED))
def test_qualified_answer_needs_review(get_statuses, id, prose):
    assert get_statuses(id, prose) == ("review", "review")


@pytest.mark.parametrize(
    ("id", "prose", "status"),
    [
        ("4.8.method", "The best choice is anything but KNN.", "correct"),
        ("4.13i", "LDA is best, then logistic regression.", "partial"),
    ],
)
def test_rejected_and_lower_ranked_options_are_not_selected(get_statuses, id, prose, status):
    assert get_statuses(id, prose) == (status, status)
