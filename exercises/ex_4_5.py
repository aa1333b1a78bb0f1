from grader.kinds import Choice, Contrast, Reason
from grader.spec import Exercise, Mistake

from ..reference.solutions.ex_4_5 import compare_qda_to_lda, select_better_method
from .terms import METHODS, NO_PREFERENCE, ON_TEST_ROWS, TEST_ROWS, TRAINING_ROWS, select_methods

UP = ("increase", "increased", "increasing", "go up", "goes up", "up", "rise", "grow")
DOWN = ("decreas*", "declin*", "go down", "goes down", "down", "fall", "drop")
ERROR = ("error", "error rate", "error will", "error should", "error to")
TRENDS = {
    "improves": ("improv*", "better", "gain", *UP, *(f"{e} {way}" for e in ERROR for way in DOWN)),
    "declines": (
        "worse",
        "worsen",
        "deteriorat*",
        *DOWN,
        *(f"{e} {way}" for e in ERROR for way in UP),
    ),
    "unchanged": ("unchanged", "no change", "same", "constant"),
}
SAMPLE = ("n", "sample", "size", "set")
LESS_DATA = tuple(f"{n} {verb}" for n in SAMPLE for verb in ("shrinks", "decreases", "gets small*"))
MORE_DATA = tuple(f"{n} {verb}" for n in SAMPLE for verb in ("grow*", "increas*", "goes up"))
TRAINING_FIT = ("training accura*", "training perform*", "training error", "training fit")
STRAIGHT = ("is linear", "is straight", "linear boundary", "linear decision", "straight boundary")
CURVED = ("curved", "non linear", "not linear")
NEW_ROWS = (*TEST_ROWS, "new data", "new observations", "generali*")
TRUTH = {
    "true": ("true", "yes", "^t$", "correct$", "holds$", "stands$"),
    "false": ("false", "^f$", "^no$", "^nope", "incorrect$"),
}


def create_comparison_field(
    part: str, linear: bool, on_test: bool, why: str, code: str, hint: str
) -> Choice:
    expected = select_better_method(linear, on_test)
    return Choice(
        f"4.5{part}.{'test' if on_test else 'train'}",
        f"The Bayes decision boundary is {'straight' if linear else 'clearly curved'}. Which "
        f"should do better on {'a test' if on_test else 'the training'} set?",
        expected,
        why,
        points=0.5,
        label=NEW_ROWS if on_test else (*TRAINING_ROWS, "trained", "traning"),
        options=select_methods("LDA", "QDA"),
        unoffered=NO_PREFERENCE,
        contrasts=[Contrast(STRAIGHT, CURVED) if linear else Contrast(CURVED, STRAIGHT)],
        mistakes=[Mistake(code, "QDA" if expected == "LDA" else "LDA", hint)],
    )


def exercise() -> Exercise:
    on_training = (
        "QDA can draw every boundary that LDA can, and more, so it fits the training rows closer.",
        "flexibility_on_training_ignored",
        "Training error rewards following the sample, noise included, whatever the truth is.",
    )
    return Exercise(
        "4.5",
        "LDA or QDA?",
        "LDA and QDA are fitted to the same training set, which is of a fair size.",
        [
            create_comparison_field("a", True, False, *on_training),
            create_comparison_field(
                "a",
                True,
                True,
                "LDA has no bias here, so QDA's extra parameters only add variance.",
                "variance_ignored",
                "What do extra parameters buy when the simpler model is already right?",
            ),
            create_comparison_field("b", False, False, *on_training),
            create_comparison_field(
                "b",
                False,
                True,
                "A straight boundary is biased here. Given data enough, that outweighs variance.",
                "bias_ignored",
                "Low variance is not enough if the model cannot take the boundary's shape.",
            ),
            Choice(
                "4.5c",
                "As the training set grows, what happens to QDA's test accuracy relative to LDA's?",
                compare_qda_to_lda(more_data=True),
                "QDA's weakness is the variance of its many estimates, and that falls as n grows.",
                points=0.5,
                options=TRENDS,
                other_case=(*LESS_DATA, "variance", "bias", "error", "overfit*", "flexib*"),
                contrasts=[
                    Contrast(METHODS["QDA"], METHODS["LDA"]),
                    ON_TEST_ROWS._replace(other=TRAINING_FIT),
                ],
                says=("accura*", "perform*", "qda", "it", "prediction"),
                idioms=(
                    *MORE_DATA,
                    "relative to lda",
                    "compared to lda",
                    "relative to that of lda",
                ),
                unoffered=NO_PREFERENCE,
                mistakes=[
                    Mistake(
                        "overfitting_grows_with_n",
                        compare_qda_to_lda(more_data=False),
                        "Does a model overfit more with few rows, or with many?",
                    ),
                    Mistake(
                        "sample_size_ignored",
                        "unchanged",
                        "The two methods estimate very different numbers of parameters.",
                    ),
                ],
            ),
            Reason(
                "4.5c.why",
                "Why?",
                "More rows cut variance, which matters most to the method with more parameters.",
                "QDA estimates a covariance matrix per class, so it gains most from more rows.",
                points=0.5,
                rubric="ties the sample size to bias or variance, and compares the two methods.",
                mistakes=[
                    Mistake(
                        "bias_falls_with_n",
                        "Bias falls as rows are added, and equally for both methods.",
                        "Does any amount of data let a straight line bend?",
                    ),
                    Mistake(
                        "overfitting_grows_with_n",
                        "A flexible method has more noise to chase in a larger sample.",
                        "What happens to noise when it is averaged over more rows?",
                    ),
                ],
            ),
            Choice(
                "4.5d",
                "True or false: with a straight Bayes boundary, QDA will probably still have the "
                "lower test error, since it can draw a straight line too.",
                str(select_better_method(linear_boundary=True, on_test_data=True) == "QDA").lower(),
                "QDA could draw the line, but it has to estimate that the curvature is zero.",
                points=0.5,
                options=TRUTH,
                says=("statement", "claim"),
                idioms=(
                    "true boundary",
                    "true decision",
                    "true that",
                    "true for",
                    "true of",
                    "true only",
                ),
                contrasts=[ON_TEST_ROWS],
                unoffered=NO_PREFERENCE,
                mistakes=[
                    Mistake(
                        "flexibility_always_wins",
                        "true",
                        "Being able to draw the right boundary is not the same as estimating it.",
                    )
                ],
            ),
            Reason(
                "4.5d.why",
                "Why?",
                "Unneeded flexibility adds variance and removes no bias.",
                "LDA is already unbiased, so QDA's extra parameters can only fit noise.",
                points=0.5,
                rubric="weighs QDA's bias and its variance against LDA's for a straight boundary.",
                mistakes=[
                    Mistake(
                        "flexibility_always_wins",
                        "A model that contains another can never do worse than it.",
                        "That holds for the fit to the training rows. Does it hold for new ones?",
                    ),
                    Mistake(
                        "qda_cannot_be_linear",
                        "QDA's boundary can never be straight.",
                        "What is QDA's boundary when the covariance matrices are equal?",
                    ),
                ],
            ),
        ],
        hint="Ask which method is more flexible, and then what flexibility does to bias, to "
        "variance and to the fit on the training set.",
    )
