"""How write-ups refer to each exercise and part. No cue may hint at an answer."""

from grader.cues import Cue

LOGISTIC = Cue(("glm*", "logit*", "logistic*", "logreg*", "log reg", "multinom"), is_model=True)
LDA = Cue(("lda*", "linear discriminant*"), is_model=True)
QDA = Cue(("qda*", "quadratic discriminant*"), is_model=True)
KNN = Cue(("knn*", "kknn", "k nn", "1 nn", "k neighbo*", "nearest neighbo*"), is_model=True)
NAIVE_BAYES = Cue(
    ("naive bayes*", "naïve bayes*", "gaussian nb", "bernoulli nb", "nb"), is_model=True
)
OTHER_MODELS = Cue(("svc", "svm", "random forest*", "decision tree*"), is_model=True)
# The word alone is also a library's option, as in solver="auto".
AUTO = ("auto data*", "auto csv", "data('auto", 'data("auto', "attach(auto", "summary(auto")
POWER = ("def power", "power <- function", "power = function")
LAGS = ("lag 1", "lag 2", "lag 5")  # Weekly and Smarket both have them

CUES = {
    "": Cue(("smarket", "caravan", "bikeshare", "2005", *LAGS)),  # labs are marked only by id
    "4.1": Cue(("logit representation", "little bit of algebra")),
    "4.2": Cue(("discriminant function is maximi*",)),
    "4.3": Cue(("in fact quadratic", "class specific mean", "class specific variance")),
    "4.4": Cue(("curse of dimensionality", "hyper cube", "uniformly", "available observations")),
    "4.4b": Cue(("p = 2", "two features", "2 features", "two predictors", "two dimensions")),
    "4.4c": Cue(("p = 100", "100 features", "100 predictors", "100 dimensions")),
    "4.4d": Cue(("drawback", "very few", "number of features", "number of predictors")),
    "4.4e": Cue(("hyper cube",)),
    "4.5": Cue(
        (
            *("boundary is linear", "boundary is non linear", "between lda and qda"),
            *("lda or qda", "qda relative to lda"),
        )
    ),
    "4.5a": Cue(("is linear", "boundary is linear")),
    "4.5b": Cue(("non linear", "not linear")),
    "4.5c": Cue(("sample size", "n increases", "n grows")),
    "4.5d": Cue(("true or false", "is it true")),
    "4.6": Cue(("gpa", "hours studied", "how many hours", "get* an a", "receiv* an a")),
    "4.6b": Cue(("50 %", "how many hours")),
    "4.7": Cue(("dividend", "percent* profit")),
    "4.8": Cue(("equal* sized", "1 nearest", "average error rate")),
    "4.9": Cue(("odds of 0.37", "defaulting", "credit card", "to do with odds", "16 % chance")),
    "4.10": Cue(("4.32", "simpler setting")),
    "4.11": Cue(("4.33", "detailed forms")),
    "4.12": Cue(("softmax", "orange versus apple", "orange vs apple", "apples")),
    "4.13": Cue(("weekly*", "2008", "2009", *LAGS)),
    "4.13b": Cue(LOGISTIC.topic),
    "4.13c": Cue(("confusion*", "pred table", "predict")),
    "4.13d": Cue(("2008", "2009", "held out", "train")),
    "4.13e": LDA,
    "4.13f": QDA,
    "4.13g": KNN,
    "4.13h": NAIVE_BAYES,
    "4.13i": Cue(("which of these", "best", "ranking", "better method", "better model")),
    "4.13j": Cue(
        (
            *("experiment*", "interaction", "transformation", "other predictors", "poly"),
            *("lag 1 : lag 2", "lag 2 : lag 1", "i ( lag 2"),
            *(f"{name} = {k}" for name in ("k", "neighbors") for k in (3, 5, 10)),
        )
    ),
    "4.14": Cue(("mpg*", "mileage", "horsepower", "cylinders", *AUTO)),
    "4.14b": Cue(("box plot", "pair plot", "pairs", "scatter*", "cor", "corr", "graphically")),
    "4.14c": Cue(("split", "sample")),
    "4.14d": LDA,
    "4.14e": QDA,
    "4.14f": LOGISTIC,
    "4.14g": NAIVE_BAYES,
    "4.14h": KNN,
    "4.15": Cue(("power 2", "power 3", "plot power", "writing functions", *POWER)),
    "4.15b": Cue(("power 2",)),
    "4.15c": Cue(("10 , 3", "8 , 17", "131")),
    "4.15d": Cue(("power 3",)),
    "4.15e": Cue(("plot", "plt")),
    "4.15f": Cue(("plot power",)),
    "4.16": Cue(("boston", "crim*", "medv", "nox")),
    "4.16.logistic": LOGISTIC,
    "4.16.lda": LDA,
    "4.16.naive_bayes": NAIVE_BAYES,
    "4.16.knn": KNN,
    # These have no field. They keep other models' results out of the fields above.
    "4.16.qda": QDA,
    "4.16.other": OTHER_MODELS,
}
