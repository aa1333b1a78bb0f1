"""Properties of arithmetic parsing over generated input."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds import Number
from grader.model.errors import UnreadableError

FIELD = Number("1", "", 0, "")


def combine_expressions(operands):
    def apply_form(a, b, form):
        template, operation = form
        return template.format(a[0], b[0]), operation(a[1], b[1])

    forms = [
        ("({} + {})", lambda a, b: a + b),
        ("({} × {})", lambda a, b: a * b),
        (r"\left({}\right)\left({}\right)", lambda a, b: a * b),
        (r"\frac{{{}}}{{{}}}", lambda a, b: a / b),
        ("(({})/({}))", lambda a, b: a / b),
        (r"\sqrt{{{} \cdot {}}}", lambda a, b: (a * b) ** 0.5),
    ]
    return st.builds(apply_form, operands, operands, st.sampled_from(forms))


@given(
    st.recursive(
        st.integers(1, 999).map(lambda n: (str(n / 10), n / 10)), combine_expressions, max_leaves=8
    )
)
def test_arithmetic_in_mixed_notation_evaluates_to_its_value(expression):
    text, value = expression
    (reading,) = FIELD.read(text)
    assert reading.likeliest_value == pytest.approx(value)


TOKENS = re.findall(r"\S+", r"0 1 .5 e x ( ) { } [ ] + - * / ^ % = : , _ ² √ \frac or not so pow")


@given(st.lists(st.sampled_from([*TOKENS, " ", "\n"])).map("".join) | st.text())
def test_any_text_is_parsed_or_rejected_with_a_message(text):
    try:
        assert all(value.steps[-1].number.is_finite() for value in FIELD.read(text))
    except UnreadableError as error:
        assert re.search(r"[a-z]+ [a-z]+", str(error))
