"""Parsing the options that a short answer selects or rejects."""

import pytest
from support.helpers import flatten_answers

CORRECT = {
    "4.5a.test": [
        "lda",
        "**LDA**",
        "LDA.",
        "Linear discriminant analysis (LDA)",
        "I'd expect LDA to perform better on the test set",
        "LDA, not QDA",
        "LDA rather than QDA",
        "not QDA",
        "QDA is worse",
        "QDA is worse than LDA",
        "QDA < LDA",
        "LDA beats QDA",
        "LDA outperforms QDA",
        "LDA has the lower test error",
        "QDA has higher error",
        "LDA, because QDA would overfit the noise",
        "LDA (QDA overfits)",
        "LDA. QDA would overfit.",
        "Since QDA has more variance, LDA",
        "QDA is too flexible, so LDA",
        "QDA on the training set, LDA on the test set",
    ],
    "4.5c": [
        "improve",
        "It improves.",
        "Increases",
        "gets better",
        "the test error decreases",
        "QDA improves relative to LDA",
        "Improve, since variance matters less",
        "We expect the test prediction accuracy of QDA relative to LDA to improve.",
    ],
    "4.5d": [
        "F",
        "no",
        "No.",
        "false!",
        "> False.",
        "Incorrect",
        "not true",
        "The statement is false",
        "False, because it is true only for training data",
        "False. QDA has no less bias and more variance.",
        "No, the extra flexibility does not help",
    ],
    "4.8.method": [
        "Logistic",
        "logit",
        "logistic, KNN overfits",
        "Logistic regression. KNN has 36% test error.",
        "regresión logística",
        "logisitic regression",
        "(b) Solution: logistic",
        "LR",
        "glm",
        "logistic_regression",
        "We should prefer logistic regression for new observations",
        "logistic regression over 1-NN",
        "Logistic regression (30% < 36%)",
        "logistic, not KNN",
        "not KNN",
        "Logistic regression, as KNN's test error is 36%",
    ],
    "4.13b": [
        "Lag2",
        "`Lag2`",
        "lag_2",
        "Only Lag2",
        "Lag2 only",
        "Lag2 (Lag1 p = 0.118)",
        "['Lag2']",
        'c("Lag2")',
        "the second lag",
        "Lag2 (p = 0.0296)",
        "Lag2 and the intercept",
        "Yes, Lag2 appears to be statistically significant",
        "Lag2 is significant, the others are not",
        "Lag2 is significant and Lag1 is not",
        "Lag2, but not Volume",
        "none except Lag2",
        "None but Lag2",
        "No predictors, except Lag2, are significant at the 5% level",
        "Lag1 and Volume are not significant. Lag2 is.",
    ],
    "4.13i": [
        "logistic, LDA",
        "LDA & logistic",
        "LDA/logit",
        "Logistic regression and LDA (tied at 62.5%)",
        "both LDA and logistic regression",
        "LDA and logistic are better than QDA, KNN and naive Bayes",
        "- LDA\n- logistic regression",
    ],
    "4.4d": ["B", "b", "(B)", "**B**", "Option B.", "The answer is B"],
}

WRONG = {
    "4.5a.test": [
        "LDA error > QDA error",
        "LDA is outperformed",
        "LDA is beaten by QDA",
        "LDA underperforms",
        "LDA is hopeless",
        "QDA",
        "not LDA",
        "LDA is worse",
        "LDA is not better",
        "LDA won't win",
        "LDA < QDA",
        "QDA > LDA",
        "QDA, not LDA",
        "LDA or QDA",
        "LDA/QDA",
        "LDA and QDA",
        "anything but LDA",
        "LDA has higher error",
        "QDA, because LDA is too rigid",
        "LDA because it is simple, or QDA",
        "LDA for training, QDA for test",
    ],
    "4.5c": [
        "does not improve",
        "doesn't improve",
        "improves or declines",
        "test error goes up",
        "no change",
    ],
    "4.5d": [
        "It is false that this is false",
        "True",
        "not false",
        "True or false",
    ],
    "4.8.method": ["not logistic regression", "KNN over logistic", "not LDA"],
    "4.13b": [
        "Lag1",
        "Lag1 and Lag2",
        "Lag2 and Lag_{1}",
        "all",
        "all but Lag2",
        "everything except Lag2",
        "none",
        "the intercept",
    ],
    "4.13i": [
        "QDA",
        "LDA and QDA",
        "logistic, LDA and KNN",
        "logistic, LDA, nearest neighbor",
        "all",
    ],
    "4.4d": ["A", "B or C", "A, B, C"],
}
REVIEW = {
    "4.5a.test": [
        "LDA, but it depends",
        "LDA\nQDA",
        "neither LDA nor QDA",
        "LDA. Actually QDA.",
        "LDA on the training set",
        "LDA? No.",
        "LDA or both",
        "LDA (or maybe not)",
    ],
    "4.5c": ["LDA improves"],
    "4.5d": [
        "no, I don't know",
        "No idea",
    ],
    "4.8.method": ["KNN 18% < logistic 30%", "logistic 30% > KNN 18%", "not KNN, not logistic"],
    "4.13b": [
        "Lag 1, 2",
        "Lag2 and 3",
        "Lags 1 and 2",
        "Lag2, Year",
        "Lag2 and Today",
        "Lag20",
        "None. Lag2 has p = 0.03",
        "Lag2 and all the others",
        "Lag2 is not significant",
        "Lag2 is insignificant",
        "Lag2, but it is not significant",
        "Lag2 or Lag1",
    ],
    "4.13i": ["logistic, LDA, random forest", "LDA and logistic are worst"],
    "4.4d": ["not B", "D"],
}
UNREADABLE = {
    "4.5a.test": ["both", "LDAQDA"],
    "4.8.method": ["either", "regression"],
}


@pytest.mark.parametrize(("id", "text"), flatten_answers(CORRECT))
def test_phrasings_of_the_expected_option_are_correct(grade_answer, id, text):
    assert grade_answer(id, text).status == "correct"


@pytest.mark.parametrize(("id", "text"), flatten_answers(WRONG))
def test_rejecting_or_hedging_the_expected_option_is_wrong(grade_answer, id, text):
    assert grade_answer(id, text).status == "wrong"


@pytest.mark.parametrize(("id", "text"), flatten_answers(REVIEW))
def test_ambiguous_choice_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


@pytest.mark.parametrize(("id", "text"), flatten_answers(UNREADABLE))
def test_single_word_that_names_no_option_is_unreadable(grade_answer, id, text):
    assert grade_answer(id, text).status == "unreadable"


@pytest.mark.parametrize(
    ("id", "text"),
    [
        ("4.8.method", "logistic regression 30% < KNN 36%"),
        ("4.13i", "LDA and logistic (62.5%); QDA 58.7%; KNN 50%"),
        ("4.5a.train", "QDA overfits"),
    ],
)
def test_mentioning_a_second_option_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


def test_selection_joined_by_or_needs_review(grade_answer):
    assert grade_answer("4.13i", "LDA or logistic regression").status == "review"
