"""The chapter's models in scikit-learn and statsmodels."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

# The parent process imports this module before it needs numpy.
lazy import numpy as np
lazy import pandas as pd

from grader.sandbox.environment import Classifier, ForbiddenCalls
lazy from grader.sandbox.recorder import recorder

# With any other value of these, a model is not the textbook's, and the audit does not recompute it.
STANDARD_PARAMETERS = frozendict(
    class_weight=None,
    priors=None,
    shrinkage=None,
    covariance_estimator=None,
    reg_param=0,
    var_smoothing=1e-9,
    weights="uniform",
    metric="minkowski",
    p=2,
)


def is_standard(attributes: Mapping[str, Any]) -> bool:
    return all(attributes.get(name, value) == value for name, value in STANDARD_PARAMETERS.items())


def is_penalized(attributes: Mapping[str, Any]) -> bool:
    """scikit-learn 1.8 replaced `penalty` by C=inf, and 1.10 replaced C by alpha = 1 / C."""
    if attributes.get("penalty", "l2") in (None, "none"):
        return False
    inverse = attributes.get("C")
    strength = 1 / float(inverse) if isinstance(inverse, Real) else attributes.get("alpha", 1)
    return bool(strength > 1e-4)


CLASSIFIERS = (
    Classifier("sklearn.linear_model.LogisticRegression", "logistic", is_standard, is_penalized),
    Classifier("sklearn.linear_model.LogisticRegressionCV", "logistic", is_standard, is_penalized),
    Classifier("sklearn.discriminant_analysis.LinearDiscriminantAnalysis", "lda", is_standard),
    Classifier("sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis", "qda", is_standard),
    Classifier("sklearn.naive_bayes.GaussianNB", "naive_bayes", is_standard),
    Classifier("sklearn.neighbors.KNeighborsClassifier", "knn", is_standard),
)

# Utilities such as LabelEncoder, StandardScaler and a neighbor search are allowed.
LIBRARY_MODELS = ForbiddenCalls(
    (
        "sklearn.discriminant_analysis",
        "sklearn.linear_model._logistic",
        "sklearn.linear_model._stochastic_gradient",
        "sklearn.mixture._base",
        "sklearn.naive_bayes",
        "sklearn.neighbors._classification",
        "sklearn.neighbors._regression",
        "statsmodels.discrete.discrete_model",
        "statsmodels.genmod.generalized_linear_model",
    ),
    ("fit", "_fit", "partial_fit", "_partial_fit", "predict", "_logistic_regression_path"),
)
LIBRARY_METRICS = ForbiddenCalls(
    ("sklearn.metrics._classification", "sklearn.metrics._ranking"),
    ("confusion_matrix", "roc_curve", "roc_auc_score"),
)


def instrument_statsmodels(sm: Any) -> None:
    for model_class in (sm.Logit, sm.GLM):
        recorder.instrument_method(model_class, "fit", record_logistic_fit)
        recorder.instrument_method(model_class, "predict", record_logistic_prediction)
    # A first fit imports and caches much more, which every fork then shares.
    data = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]})
    str(sm.GLM.from_formula("y ~ x", data, family=sm.families.Binomial()).fit().summary())


def record_logistic_fit(result: Any, model: Any, *arguments: Any, **options: Any) -> None:
    family = getattr(model, "family", None)
    if family and (type(family).__name__, type(family.link).__name__) != ("Binomial", "Logit"):
        return
    if any(np.ptp(getattr(model, name, 1)) for name in ("freq_weights", "var_weights")):
        return
    recorder.record_fit(model, "logistic", model.exog, model.endog > 0.5, has_intercept=False)
    log_odds = model.exog @ np.asarray(result.params)
    recorder.record_prediction(model, model.exog, log_odds > 0, is_implicit=True)


def record_logistic_prediction(
    result: Any, model: Any, params: Any, exog: Any = None, *arguments: Any, **options: Any
) -> None:
    X = np.asarray(model.exog if exog is None else exog, dtype=float)
    recorder.record_prediction(model, X, X @ np.asarray(params) > 0)
