"""Rates that are derived from a confusion table."""

from support.helpers import get_codes, index_by_id


def test_rate_from_the_submitted_table_is_follow_through_not_regularization(check_text):
    result = check_text("4.13c.table: TN=49, FP=435, FN=41, TP=564\n4.13c.accuracy: 0.5629")
    assert get_codes(index_by_id(result)["4.13c.accuracy"]) == ["follow_through"]
