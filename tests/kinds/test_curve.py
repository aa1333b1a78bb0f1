"""ROC curves typed as lists of points."""

import pytest

CORNERS = "(0, 0.5), (0.25, 0.5), (0.25, 0.75), (0.5, 0.75), (0.5, 1)"


@pytest.mark.parametrize(
    "text",
    [
        CORNERS,
        CORNERS + "\nAUC = 0.8125",
        "(0; 0,5) (0,25; 0,5) (0,25; 0,75) (0,5; 0,75) (0,5; 1)",
        "\n   fpr  tpr\n0  0.0  0.5\n1  0.25  0.5\n2  0.25  0.75\n3  0.5  0.75\n4  0.5  1.0",
        "(0,0) (0,¼) (0,½) (¼,½) (¼,¾) (½,¾) (½,1) (¾,1) (1,1)",
        "(1,1) -> (1/2,1) -> (1/2,3/4) -> (1/4,3/4) -> (1/4,1/2) -> (0,1/2) -> (0,0)",
        "[[0, 0.5], [0.25, 0.5], [0.25, 0.75], [0.5, 0.75], [0.5, 1]]",
        "fpr = [0, 0.25, 0.25, 0.5, 0.5], tpr = [0.5, 0.5, 0.75, 0.75, 1]",
        "tpr: array([0.5 , 0.5 , 0.75, 0.75, 1.  ])\nfpr: array([0.  , 0.25, 0.25, 0.5 , 0.5 ])",
        "\n| FPR | TPR |\n|---|---|\n| 0 | 50% |\n| 25% | 50% |\n| 25% | 75% |\n"
        "| 50% | 75% |\n| 50% | 100% |",
        "x = [0, 0.25, 0.25, 0.5, 0.5] and y = [0.5, 0.5, 0.75, 0.75, 1]",
        "\nsensitivity FPR\n0.5 0\n0.5 0.25\n0.75 0.25\n0.75 0.5\n1 0.5",
        "Points: " + CORNERS,
        "\nTPR FPR\n0.5 0\n0.5 0.25\n0.75 0.25\n0.75 0.5\n1 0.5",
    ],
)
def test_curve_with_the_expected_corners_is_correct(grade_answer, text):
    assert grade_answer("roc.c.curve", text).status == "correct"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (CORNERS + ", (0.1, 0.9)", "wrong"),
        (CORNERS[10:], "wrong"),
        (CORNERS.replace("0.75", "0.8"), "wrong"),
        ("(0, 0), (1, 1)", "wrong"),
        ("0.8125", "unreadable"),
        ("a staircase", "unreadable"),
        ("not " + CORNERS, "review"),
        (CORNERS + ", (1, 2)", "review"),
    ],
)
def test_other_curves_earn_no_credit(grade_answer, text, status):
    assert grade_answer("roc.c.curve", text).status == status
