"""LDA against QDA, by the bias-variance trade-off."""


def select_better_method(linear_boundary: bool, on_test_data: bool) -> str:
    # QDA's freedom always helps it fit the training rows. On new rows it costs variance,
    # which pays off only if LDA's straight boundary is biased.
    return "LDA" if linear_boundary and on_test_data else "QDA"


def compare_qda_to_lda(more_data: bool) -> str:
    # QDA's handicap is variance, which shrinks as n grows. Bias does not.
    return "improves" if more_data else "declines"
