"""The quantities and methods that several exercises share, and students' words for them."""

from grader.kinds import Contrast, Quantity

PROBABILITY_NAMES = ("prob", "probabilit*", "chance", "likely", "p", "pr", "phat")
PROBABILITY = Quantity("a probability", PROBABILITY_NAMES, proportion=True)
SHARE = Quantity(
    "a fraction",
    (
        "fraction",
        "share",
        "proportion",
        "percentage",
        "observations",
        "of the data",
        "of the points",
    ),
    proportion=True,
)
LENGTH = Quantity(
    "a length",
    ("length", "long", "wide", "width", "side", "edge", "l", "s", "ell"),
    proportion=True,
    needs_percent_sign=True,
)
AREA = Quantity("an area", ("area", "auc"), proportion=True)
ACCURACY_NAMES = ("accura*", "acc", "correct", "correctly", "right", "success*")
ERROR_NAMES = (
    *("err", "error", "misclassifi*", "missclassifi*", "mislabel*", "mispredict*", "mistake"),
    *("misses", "missed", "fail", "incorrect*", "inaccura*", "wrong", "wrongly"),
)
ERROR_RATE = Quantity("an error rate", ERROR_NAMES, proportion=True)
TEST_ERROR = Quantity(
    "the test error", ERROR_NAMES, proportion=True, opposite=("accuracy", ACCURACY_NAMES)
)
ACCURACY = Quantity(
    "the accuracy", ACCURACY_NAMES, proportion=True, opposite=("error", ERROR_NAMES)
)
ODDS = Quantity("odds, which are a ratio and never a percent", ("odds", "ratio"), ratio=True)
HOURS = Quantity(
    "hours",
    ("study*", "x 1", "h"),
    unit=("hour", "hr", "hrs", "hora", "heure", "stunden", "ore", "小时", "時間", "시간"),
)
LOG_ODDS = ("log odds", "logit", "linear predictor", "exponent", "z", "eta", "η")
# Words that turn the chance of an event into the chance that it does not happen.
COMPLEMENT = (
    *("fail*", "miss", "misses", "missed", "missing", "lose", "losing", "avoid*", "without"),
    *("unable", "short of", "other", "otherwise", "the rest", "remaining"),
    *("opposite", "complement*", "non"),
)
METHODS = {
    "logistic regression": (
        *(
            "logistic",
            "regresión logística",
            "logistique",
            "logistic reg*",
            "logit",
            "log reg*",
            "glm",
            "lr",
        ),
    ),
    "LDA": ("lda", "linear discriminant", "linear discriminant analysis", "linear one", "^linear$"),
    "QDA": (
        "qda",
        "quadratic discriminant",
        "quadratic discriminant analysis",
        "quadratic model",
        "quadratic one",
        "^quadratic$",
    ),
    "KNN": (
        *("knn", "k nn", "1 nn", "k neighbors*"),
        *(f"{k}nearest neighb*" for k in ("", "k ", "1 ", "one ")),
    ),
    "naive Bayes": ("naive bayes", "naïve bayes", "gaussian naive bayes", "gaussian nb", "nb"),
}
MODEL_WORDS = {
    "logistic": "logistic regression LogisticRegression logit glm threshold 0.5",
    "lda": "LDA linear discriminant analysis LinearDiscriminantAnalysis",
    "qda": "QDA quadratic discriminant analysis QuadraticDiscriminantAnalysis",
    "naive_bayes": "naive Bayes NB Gaussian GaussianNB naiveBayes",
    "knn": "KNN nearest neighbor neighbour KNeighborsClassifier",
}
HELD_OUT = "test held out holdout unseen new later validation"
TEST_ROWS = (
    "test",
    "tested",
    "testing",
    "held out",
    "hold out",
    "unseen",
    "validation",
    "out of sample",
)
TRAINING_ROWS = ("train", "training", "in sample")
ON_TEST_ROWS = Contrast(TEST_ROWS, TRAINING_ROWS)
OVER_ALL_CLASSES = Contrast(
    ("overall", "in all", "in total", "up or down", "up and down"),
    ("up", "ups", "down", "upward", "downward", "increas*", "decreas*", "positive", "negative"),
)
BASELINE = (
    *("naive approach", "naive strategy", "dumb", "null", "baseline", "base rate", "base level"),
    *("guessing", "random guess*", "by chance", "coin", "always", "no information", "majority"),
    *("balanced", "pred value", "p value", "ci", "std"),
)
OTHER_SCORES = (
    *("sensitivity", "specificity", "precision", "recall", "kappa", "f1", "auc", "prior"),
    *("f1 score", "auc score", "precision score", "recall score"),
    *("threshold", "cut off", "prevalence", "tp", "tn", "fp", "fn", "chance"),
)
NO_PREFERENCE = {
    "no preference": (
        *("depend", "no preference", "no difference", "not enough information"),
        *(
            f"{modal} {verb}"
            for modal in ("cannot", "can not", "can't", "don't", "impossible to")
            for verb in ("tell", "say", "know", "conclude", "decide")
        ),
    )
}


def select_methods(*names: str) -> dict[str, tuple[str, ...]]:
    return {name: METHODS[name] for name in names}


def contrast_method(name: str) -> Contrast:
    """Return the contrast between the method `name` and all the others."""
    others = (term for other, terms in METHODS.items() if other != name for term in terms)
    return Contrast(METHODS[name], tuple(others))
