"""Splitting the text under a part's id among the fields of that part."""

import pytest
from support.helpers import get_codes, index_by_id

CELLS = "TP=56, TN=9, FP=34, FN=5"
GRID = "guess Down Up\nDown 9 5\nUp 34 56"


@pytest.mark.parametrize(
    ("text", "train", "test"),
    [
        ("Train: QDA\nTest: LDA", "QDA", "LDA"),
        ("test - QDA; training - LDA", "LDA", "QDA"),
        ("QDA on the training set and LDA on the test set.", "QDA", "LDA"),
        ("For training, QDA. For testing, LDA.", "QDA", "LDA"),
        ("QDA (train), LDA (test)", "QDA", "LDA"),
        ("QDA", "QDA", "QDA"),
        ("If the boundary is linear, QDA on training but LDA on test", "QDA", "LDA"),
        ("QDA, LDA", "QDA", "LDA"),
        ("LDA for both", "LDA", "LDA"),
        ("QDA on the training and test sets", "QDA", "QDA"),
        ("QDA for both training and test", "QDA", "QDA"),
    ],
)
def test_train_and_test_choices_under_one_id(check_text, text, train, test):
    answers = index_by_id(check_text(f"4.5a: {text}"))
    assert (answers["4.5a.train"].read_as, answers["4.5a.test"].read_as) == (train, test)


@pytest.mark.parametrize("text", ["p=1: 0.1, p=2: 0.316, p=100: 0.977", "0.1, 0.316, 0.977"])
def test_three_numbers_under_one_id(check_text, text):
    assert check_text(f"4.4e: {text}").score == 3


def test_field_that_the_text_of_its_part_omits_needs_review(check_text):
    result = check_text("4.8: logistic, clearly")
    assert [(a.status, *get_codes(a)) for a in result.answers] == [
        ("review", "unplaced"),
        ("correct",),
    ]


@pytest.mark.parametrize(
    ("part", "text", "statuses"),
    [
        ("4.13d", f"{CELLS}; accuracy: 62.5%", "correct correct"),
        ("4.13d", f"\n{GRID}\nThe error rate is 62.5%.", "correct wrong"),
        ("4.13d", f"With QDA, {CELLS}; accuracy: 62.5%", "review review"),
        ("4.13d", f"{CELLS}; accuracy: 62.5%, both copied from a friend", "review review"),
        ("4.8", "The test error is 36%, hence logistic regression.", "correct correct"),
        ("4.8", "0.36, KNN", "correct wrong"),
        ("4.12d", "c(-1.8, -2.6)", "correct correct"),
        ("4.5a", "If the boundary is curved, QDA on training and LDA on test", "review review"),
        ("4.5a", "People wrongly claim train: QDA, test: LDA", "review review"),
    ],
)
def test_each_field_of_a_part_is_graded(check_text, part, text, statuses):
    answers = check_text(f"{part}: {text}").answers
    assert [a.status for a in answers if a.id.startswith(f"{part}.")] == statuses.split()
