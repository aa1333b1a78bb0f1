"""Extracting answers from sheets and JSON files."""

import pytest
from support.helpers import get_codes, index_by_id

import grader


@pytest.mark.parametrize(
    "line",
    [
        "4.6A: 0.378",
        "4.6a:0.378",
        "• 4.6a: 0.378",
        "\u00a04.6a.: 0.378",
        "(4.6a) 0.378",
        "[4.6a] 0.378",
        "Answer to 4.6a: 0.378",
        "Part 4.6a: 0.378",
        "## 4.6a 0.378",
        "4.7: 0.752 4.6a: 0.378",
        "  4.6a : 0.378",
        "4.6a：0.378",
        "4.6a = 0.378",
        "4.6a\t0.378",
        "4.6a) 0.378",
        "4.6a. 0.378",
        "4.6a - 0.378",
        "4.6a,0.378",
        "4.6(a): 0.378",
        "4.6 (a) 0.378",
        "4.6 a: 0.378",
        "4.6.a: 0.378",
        "Q4.6a: 0.378",
        "Exercise 4.6a: 0.378",
        "- **4.6a**: 0.378",
        "**4.6a:** 0.378",
        "**4.6a: 0.378**",
        "`4.6a`: 0.378",
        "1. 4.6a: 0.378",
        "| 4.6a | 0.378 |",
        "### 4.6a\n\n0.378",
        "## 4.6a: 0.378",
        "4.6a:\n\n    0.378",
        "4.7: 0.752, 4.6a: 0.378",
    ],
)
def test_id_notations(check_text, line):
    assert index_by_id(check_text(f"4.6b: 50\n{line}\n"))["4.6a"].status == "correct"


@pytest.mark.parametrize(
    "separator",
    [
        "# Exercise 7",
        "## 4.7 Dividends",
        "# my first try: 120",
        "# 4.6b: 120",
        "// 4.6b: 120",
        "<!-- 4.6b: 120 -->",
        "Question 7",
        "**Exercise 4.7**",
        "-----",
        "```",
        "\nI was not sure about this one.",
    ],
)
def test_comments_and_headings_are_excluded_from_answers(check_text, separator):
    result = check_text(f"Homework 4, s01\n\n4.6b: 50\n{separator}\n4.7: 0.752\n")
    assert (result.score, get_codes(result)) == (2, [])


@pytest.mark.parametrize(
    "sheet",
    [
        "Exercise 4.6\n(a) 0.378\n(b) 50",
        "4.6a: 0.378\n\n**Part b**\n50",
        "4.8 error: 36%\n4.8 method: logistic",
        '{"4.6": {"a": 0.378, "b": 50}}',
    ],
)
def test_parts_may_be_nested_under_their_exercise(check_text, sheet):
    result = check_text(sheet, "s01.json" if sheet.startswith("{") else "s01.txt")
    assert (result.score, result.max_score, get_codes(result)) == (2, 2, [])


@pytest.mark.parametrize("line", ["4.8.eror 36%", "4.8.eror = 0.36", "4.9c:3"])
def test_mistyped_id_without_a_colon_is_reported(check_text, line):
    result = check_text(f"4.7: 0.752\n{line}")
    assert (result.score, get_codes(result)) == (1, ["unknown_id"])


def test_comment_below_a_blank_answer_leaves_it_blank(check_text):
    result = check_text("4.6a:\n\n# Next: hours for a 50% chance\n4.6b: 50\n")
    assert index_by_id(result)["4.6a"].status == "blank"


@pytest.mark.parametrize(
    ("id", "nearest_id"),
    [("4.6c", "4.6b"), ("4.13d.acuracy", "4.13d.accuracy"), ("rok.b.table", "roc.b.table")],
)
def test_unknown_id_is_reported_without_affecting_other_answers(check_text, id, nearest_id):
    result = check_text(f"4.7: 0.752\n{id}: 12\n")
    assert result.score == 1
    assert result.findings == (
        ("unknown_id", f"{id} is not an id. The nearest id is {nearest_id}."),
    )


@pytest.mark.parametrize(
    ("second", "status"),
    [("0.752", "correct"), ("75.2%", "correct"), ("0.431", "wrong"), ("ask me", "review")],
)
@pytest.mark.parametrize("template", ["4.7: {}\n4.7: {}", '{{"4.7": "{}", "4.7": "{}"}}'])
def test_repeated_id_is_reported_and_graded_in_either_order(check_text, template, second, status):
    name = "s01.json" if template.startswith("{") else "s01.txt"
    for answers in [("0.752", second), (second, "0.752")]:
        result = check_text(template.format(*answers), name)
        assert result.answers[0].status == status
        assert get_codes(result) == ([] if second == "0.752" else ["repeated_id"])


@pytest.mark.parametrize(
    ("answers", "status"),
    [
        (["todo", "0.752"], "correct"),
        (["todo", "skip"], "blank"),
        (["0.752"] * 11, "correct"),
        ([f"0.{n}1" for n in range(10)], "wrong"),
        ([f"0.{n}1" for n in range(11)], "unreadable"),
    ],
)
def test_repeat_limit_is_ten_distinct_answers(check_text, answers, status):
    sheet = "".join(f"4.7: {answer}\n" for answer in answers)
    assert check_text(sheet, only=["4.7"]).answers[0].status == status


@pytest.mark.parametrize(
    ("bodies", "status"),
    [
        (["raise NotImplementedError", "return x**a"], "correct"),
        (["return x**a", "raise NotImplementedError"], "correct"),
        (["raise NotImplementedError", "return x * a"], "wrong"),
        (["raise NotImplementedError", "raise NotImplementedError"], "blank"),
    ],
)
def test_starter_submitted_beside_a_solution_is_ignored(write_class, bodies, status):
    scripts = (f"def f(x, a): {body}\nanswers = {{'4.15d': f}}" for body in bodies)
    directory = write_class(dict(zip(["one.py", "two.py"], scripts, strict=True)))
    assert grader.check(*sorted(directory.iterdir()), only=["4.15d"]).answers[0].status == status


def test_answer_below_an_empty_slot_is_not_a_repeat(check_text):
    result = check_text("4.7:\n\n4.7: 0.752")
    assert (result.score, get_codes(result)) == (1, [])


@pytest.mark.parametrize(
    ("id", "value", "status"),
    [
        ("4.6a", "3.78e-1", "correct"),
        ("4.6a", "0.380", "wrong"),
        ("4.6a", "null", "blank"),
        ("4.6a", "[]", "unreadable"),
        ("4.6a", "NaN", "unreadable"),
        ("4.6a", "true", "unreadable"),
        ("4.6a", "1" + "0" * 5000, "unreadable"),
        ("4.5d", "false", "correct"),
        ("4.13b", '["Lag2"]', "correct"),
        ("4.13i", '["LDA", "logistic"]', "correct"),
        ("4.5a", '{"test": "LDA", "train": "QDA"}', "correct"),
        ("roc.b.table", "[[3.0, 1.0], [1.0, 3.0]]", "correct"),
        ("roc.b.table", '{"D": 3, "C": 1, "B": 1, "A": 3}', "correct"),
        ("4.13d.table", '{"Down": {"Down": 9, "Up": 34}, "Up": {"Down": 5, "Up": 56}}', "correct"),
    ],
    ids=lambda value: value[:30],
)
def test_json_values(check_text, id, value, status):
    result = check_text(f'{{"{id}": {value}}}', "s01.JSON", only=[id])
    assert result.answers[0].status == status


def test_overly_complex_answer_does_not_affect_other_answers(check_text):
    nested_list = "[" * 600 + "1" + "]" * 600
    assert check_text(f'{{"4.6a": {nested_list}, "4.6b": 50}}', "s01.json").score == 1
    assert check_text("4.6a: 9^9^9^9\n4.6b: 50").score == 1


def test_ansi_colors_do_not_hide_an_id(check_text):
    assert check_text("\x1b[32m4.7: 0.752\x1b[0m").score == 1


def test_later_exercise_heading_ends_an_answer(check_text):
    assert check_text("4.6a: 0.378\n4.6b: 50\n\nQuestion 7\n0.752").score == 3


def test_custom_question_number_is_not_a_textbook_number(check_text):
    result = check_text("4.6a: 0.378\n4.6b: 50\n\nQuestion 2\n4.7: 0.752")
    assert (result.score, result.max_score) == (3, 3)
