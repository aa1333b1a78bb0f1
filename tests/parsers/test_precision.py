"""Comparing typed digits with an expected value."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.parsers.precision import are_confusable, is_acceptable

magnitudes = st.builds(lambda m, e: m * 10.0**e, st.floats(1, 9.99), st.integers(-110, 10))


@given(magnitudes, st.integers(1, 16))
def test_rounding_to_two_or_more_digits_is_acceptable(expected, decimals):
    assert is_acceptable(expected, Decimal(f"{expected:.{decimals}e}"))


@given(magnitudes, st.integers(2, 16), st.sampled_from([0, -1, 0.98, 1.02, 10]))
def test_three_digits_with_two_percent_error_are_rejected(expected, decimals, factor):
    assert not is_acceptable(expected, Decimal(f"{expected * factor:.{decimals}e}"))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("expected", "accepted", "rejected"),
    [
        (1000, ["1000.4", "999.6"], ["1000.6", "999.4"]),  # 0.05% either way
        (0.385, ["0.38", "0.39"], ["0.4"]),  # half-way rounds either way
        (0.3850005, ["0.39"], ["0.38"]),
        (0.37754, ["0.377"], ["0.37", "0.376", "0.379", "0.380", "-0.377"]),
        (0.125, ["0.125"], ["0.124"]),  # the value has no further digit to truncate
    ],
)
def test_tolerance_boundaries(sign, expected, accepted, rejected):
    for text in accepted + rejected:
        assert is_acceptable(sign * expected, sign * Decimal(text)) == (text in accepted), text


def test_values_within_one_unit_of_the_second_digit_are_confusable():
    confusable = [(0.37, 0.38), (-37, -38), (0, 0)]
    distinct = [(0.37, 0.381), (0.095, 0.1), (0, 1e-100)]
    assert [pair for pair in confusable + distinct if are_confusable(*pair)] == confusable
