from decimal import Decimal

import pytest
from support.helpers import index_by_id


def test_points_are_divided_exactly(check_text, write_toml):
    path = write_toml("exercises = [4.4, 4.7]\n[points]\n'4.4' = 10\n'4.7' = 0.1")
    result = check_text("4.4a: 0.1\n4.7: 0.752", assignment=path)
    assert (result.score, result.max_score) == (Decimal("1.52"), Decimal("10.1"))


def test_exercise_points_are_divided_among_assigned_parts(check_text, write_toml):
    path = write_toml(
        'exercises = ["4.13a", "4.13b", "4.13d", "4.13g", "4.13i"]\n[points]\n"4.13" = 10'
    )
    assert check_text("4.13b: Lag2", assignment=path).max_score == 10


@pytest.mark.parametrize("points", ['"4.6" = 10\n"4.6b" = 7', '"4.6b" = 7\n"4.6" = 10'])
def test_part_points_are_deducted_from_the_exercise_total(check_text, write_toml, points):
    result = check_text("4.6a: .378\n4.6b: 50", assignment=write_toml(f"[points]\n{points}"))
    assert [answer.points for answer in result.answers] == [3, 7]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("logistic regression", "correct"),
        ("logistic regression and LDA", "correct"),
        ("KNN", "wrong"),
    ],
)
def test_best_method_is_chosen_among_assigned_parts(run_cli, check_text, answer, status):
    ids = ["4.13d", "4.13g", "4.13i"]
    starter = run_cli("new", *ids, "-o", "-").stdout
    assert "all that apply of: logistic regression, KNN\n" in starter
    sheet = starter.replace("4.13i: ", f"4.13i: {answer}")
    assert index_by_id(check_text(sheet, only=ids))["4.13i"].status == status
    assert index_by_id(check_text(sheet))["4.13i"].status == status
