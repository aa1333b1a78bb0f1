"""Logistic regression against 1-NN, given only 1-NN's mean of training and test error."""


def compute_knn_test_error(mean_error: float, training_error: float = 0) -> float:
    # The training error is 0 because each training row is its own nearest neighbour.
    return 2 * mean_error - training_error


def select_better_method(logistic_test_error: float, knn_test_error: float) -> str:
    if logistic_test_error == knn_test_error:
        return "no preference"
    return "logistic regression" if logistic_test_error < knn_test_error else "KNN"
