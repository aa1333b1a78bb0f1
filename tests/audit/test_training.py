import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.audit.training import MAX_TABLES, enumerate_tables

# Each row is its group, its true class, its predicted class, and whether it is a test row.
rows = st.lists(st.tuples(*[st.integers(0, 2)] * 3, st.booleans()), max_size=12)


@given(rows)
def test_the_true_table_is_among_those_enumerated(rows):
    class_counts, prediction_counts, table = np.zeros((3, 3, 3), int)
    for group, true_class, predicted_class, is_test_row in rows:
        class_counts[group, true_class] += 1
        prediction_counts[group, predicted_class] += is_test_row
        table[true_class, predicted_class] += is_test_row
    assert tuple(table.flat) in enumerate_tables(prediction_counts, class_counts)


def test_enumeration_is_bounded():
    prediction_counts, class_counts = np.full((1, 10), 500), np.full((1, 10), 1000)
    assert len(enumerate_tables(prediction_counts, class_counts)) == MAX_TABLES
