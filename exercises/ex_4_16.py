from grader.kinds import Reason
from grader.spec import Exercise, Mistake

from .applied import OpenStudy, load_median_split

EXAMPLE_K = 3


def exercise(naive_bayes: bool = True) -> Exercise:
    # In R, MASS's Boston may mask the second edition's, so either edition may use either copy.
    data = load_median_split("Boston-1e", "crim", "black")
    predictors = ["indus", "nox", "age", "dis", "rad", "tax"]
    study = OpenStudy(
        data, "4.16.split", ["4.16.model"], "odd rows", predictors, accepts_table=True
    )
    kinds = ["logistic", "lda", *["naive_bayes"] * naive_bayes, "knn"]
    return Exercise(
        "4.16",
        "Predicting high crime",
        f"The Boston data has {data.row_count} census tracts. Make a response that is 1 where the "
        "crime rate, crim, is above its median. Try some sets of predictors with each method "
        "below, and report one test error for each.",
        [
            *study.create_declaration_fields(
                "Which predictors and which K do you use?", f", K = {EXAMPLE_K}"
            ),
            *(study.create_error_field(f"4.16.{kind}.error", kind, EXAMPLE_K) for kind in kinds),
            Reason(
                "4.16.why",
                "You try many models, and keep the one with the lowest test error. Is that error "
                "a fair estimate of how it will do on new tracts?",
                "No, it is too low: the winner was partly lucky on these test rows.",
                "Choosing by the test rows fits the choice to them. A fresh set would be fair.",
                rubric="says whether choosing by test error biases that error, and why.",
                mistakes=[
                    Mistake(
                        "selection_ignored",
                        "Yes: no model was fitted to the test rows.",
                        "Did the test rows really play no part in getting this model?",
                    ),
                    Mistake(
                        "bias_reversed",
                        "No, it is too high: each further model tried adds error.",
                        "What happens to the smallest of many noisy numbers as more are drawn?",
                    ),
                ],
            ),
        ],
        hint="Make the response first, and leave out the column that it was made from. Score "
        "each model on rows that it was not fitted to.",
    )
