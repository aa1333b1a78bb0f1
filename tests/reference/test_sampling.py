import numpy as np
from grader.reference.sampling import sample_like_r, split_like_sklearn
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import train_test_split


def test_r_draws_the_lab_sheets_rows():
    rows = np.add(sample_like_r(1, 392, 196), 1)
    assert rows[:5].tolist() == [324, 167, 129, 299, 270]
    assert sorted(rows)[:8] == [1, 9, 13, 14, 15, 16, 17, 19]
    assert (len(set(rows)), rows.sum()) == (196, 39573)


@given(
    st.integers(0, 999),
    st.sampled_from([None, 0.2, 0.33, 100]),
    st.sampled_from([None, 0.5]),
    st.booleans(),
    st.sampled_from([2, 3, 4]),
)
def test_splits_equal_those_of_scikit_learn(seed, test, train, stratify, period):
    y = np.arange(392) % period == 0
    expected = train_test_split(
        np.arange(392),
        train_size=train,
        test_size=test,
        random_state=seed,
        stratify=y if stratify else None,
    )
    assert all(
        map(
            np.array_equal,
            split_like_sklearn(y, train, test, seed, stratify),
            expected,
            strict=True,
        )
    )
