from random import Random
from typing import Any

from grader.kinds import Choice, Contrast, Number
from grader.spec import Exercise, Follows, Mistake

from ..reference.solutions.ex_4_8 import compute_knn_test_error, select_better_method
from .terms import (
    ACCURACY_NAMES,
    ERROR_RATE,
    NO_PREFERENCE,
    TEST_ROWS,
    TRAINING_ROWS,
    contrast_method,
    select_methods,
)

ON_NEW_ROWS = Contrast((*TEST_ROWS, "new"), (*TRAINING_ROWS, "averag*", "mean", "sum", "overall"))


def exercise(training: float = 0.2, test: float = 0.3, knn_mean: float = 0.18) -> Exercise:
    knn = compute_knn_test_error(knn_mean)
    return Exercise(
        "4.8",
        "Logistic regression or 1-NN?",
        "A data set is cut into a training half and a test half. Logistic regression gets "
        f"{training:.0%} of the training half wrong, and {test:.0%} of the test half. For KNN with "
        f"K = 1 we know only the mean of its two error rates: {knn_mean:.0%}.",
        [
            Number(
                "4.8.error",
                "What is the test error rate of 1-NN?",
                knn,
                "Each training row is its own nearest neighbour, so the training error is 0. "
                f"Then (0 + test) / 2 = {knn_mean:.0%} makes the test error {knn:.0%}.",
                quantity=ERROR_RATE,
                givens={("k",): 1},
                contrasts=[contrast_method("KNN"), ON_NEW_ROWS],
                other_case=(*ACCURACY_NAMES, "properly", "difference"),
                mistakes=[
                    Mistake(
                        "mean_as_test_error",
                        knn_mean,
                        "That is the mean of two rates. How does 1-NN do on its own training rows?",
                    ),
                    Mistake(
                        "mean_halved",
                        knn_mean / 2,
                        "Write the mean as (training + test) / 2, and solve for the test error.",
                    ),
                    Mistake(
                        "logistic_training_error_used",
                        compute_knn_test_error(knn_mean, training),
                        "That training error is logistic regression's. What is 1-NN's?",
                    ),
                ],
            ),
            Choice(
                "4.8.method",
                "Which method should classify new observations?",
                select_better_method(test, knn),
                f"Only test error tells how new rows will fare: {test:.0%} against {knn:.0%}.",
                options=select_methods("logistic regression", "KNN"),
                unoffered=NO_PREFERENCE | select_methods("LDA", "QDA", "naive Bayes"),
                givens={("k",): 1},
                contrasts=[ON_NEW_ROWS],
                follows=Follows(["4.8.error"], lambda own: select_better_method(test, own)),
                mistakes=[
                    Mistake(
                        "mean_compared_with_test_error",
                        select_better_method(test, knn_mean),
                        "Compare like with like: test error against test error.",
                    ),
                    Mistake(
                        "training_error_thought_unknown",
                        "no preference",
                        "There is enough to decide. Which row is nearest to a training row?",
                    ),
                ],
            ),
        ],
        hint="Which training row is nearest to a training row? That settles one of the two rates"
        " in the mean.",
        words="KNN nearest neighbor neighbour half held out twice double",
    )


def draw(random: Random) -> dict[str, Any]:
    """The mean favours 1-NN, and the test errors do not."""
    mean = random.choice([*range(9, 17), *range(20, 25)])
    test = random.randint(mean + 3, 2 * mean - 3)
    training = random.randint(test // 2, test - 2)
    return {"training": training / 100, "test": test / 100, "knn_mean": mean / 100}
