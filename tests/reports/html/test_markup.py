import pytest
from support.browsing import strip_tags

from grader.packs.question_set import get_built_in_questions
from grader.reports.exercises import format_expected_answer
from grader.reports.html.markup import render_formula, render_prose

QUESTION_SET = get_built_in_questions()
FORMULA_FIELDS = [
    field
    for fields in QUESTION_SET.select(QUESTION_SET.ids).values()
    for field in fields
    if field.is_formula
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - (b + c)", "a−(b+c)"),
        ("a - b + c", "a−b+c"),
        ("(a + b)*c", "(a+b)⋅c"),
        ("-(a + b)", "−(a+b)"),
        ("(-a)^2", "(−a)2"),
        ("(a/b)^2", "(ab)2"),
        ("(a^b)^c", "(ab)c"),
        ("a*(-b)", "a⋅(−b)"),
        ("(mu_k - mu_K)'*inv(Sigma)", "(μk−μK)T⋅Σ−1"),
        ("sum(y_i - p_i) = 0", "∑(yi−pi)=0"),
    ],
)
def test_formula_keeps_necessary_parentheses(text, expected):
    assert strip_tags(render_formula(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["<b>x</b>", "a if b else c", "(" * 500, "-" * 9000 + "x", "a**"],
    ids=lambda text: text[:20],
)
def test_invalid_formula_is_not_rendered(text):
    assert render_formula(text) is None


@pytest.mark.parametrize("field", FORMULA_FIELDS, ids=lambda field: field.id)
def test_every_expected_formula_is_rendered(field):
    assert render_formula(field.show(field.read(format_expected_answer(field))))


def test_prose_is_escaped_before_symbols_are_rendered():
    assert render_prose("mu_k^2 <b> `a_b*c`") == (
        "<p><var>μ</var><sub>k</sub><sup>2</sup> &lt;b&gt; <code>a_b*c</code></p>"
    )
