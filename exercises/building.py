"""Shared parts of the five exercises in which the student implements a classifier."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from grader.kinds.program import Program
from grader.properties.classifiers import ClassifierSuite
from grader.spec import AnyOf, Exercise, Mistake

from ..reference import flawed
from ..reference.gaussian import GaussianClassifier

SETTING = (
    "Write a class with scikit-learn's three methods. fit(X, y) takes an array with a row per "
    "observation, and labels that are integers or strings. predict(X) gives a label for each row. "
    "predict_proba(X) gives a row of probabilities for each, with the classes in sorted order. "
    "Use numpy and scipy as you like, but not a library's own classifier."
)
STUB = """class {name}:{constructor}
    def fit(self, X, y):
        raise NotImplementedError

    def predict_proba(self, X):
        raise NotImplementedError

    def predict(self, X):
        raise NotImplementedError


answers["{id}"] = {name}"""
HINT = (
    "Keep np.unique(y) and your estimates in fit. In predict_proba, work out a score for each row "
    "and class, and make each row add up to one. Then let predict pick the largest."
)


def create_classifier_exercise(
    id: str,
    title: str,
    prompt: str,
    solution: str,
    suite: ClassifierSuite,
    mistakes: Sequence[Mistake],
    constructor_stub: str = "",
) -> Exercise:
    reference = suite.references[0]
    stub = STUB.format(id=id, name=reference.__name__, constructor=constructor_stub)
    field = Program(id, prompt, reference, solution, 4, mistakes, suite=suite, stub=stub)
    return Exercise(id, title, SETTING, [field], hint=HINT)


def accept_either_divisor(*bases: type[Any]) -> AnyOf:
    """Combine `bases` (optionally a flaw mixin, then a model), with either variance divisor."""
    model = bases[0] if len(bases) == 1 else type(bases[0].__name__, bases, {})
    return AnyOf([model, partial(model, unbiased=False)])


def create_gaussian_mistakes(model: type[GaussianClassifier]) -> list[Mistake]:
    return [
        Mistake(
            "prior_left_out",
            accept_either_divisor(flawed.NoPriors, model),
            "the priors are left out, so every class counts as equally common.",
        ),
        Mistake(
            "prior_not_logged",
            accept_either_divisor(flawed.PriorsNotLogged, model),
            "the prior is added to the log density. Its log should be.",
        ),
        Mistake(
            "half_missing",
            accept_either_divisor(flawed.DistanceNotHalved, model),
            "the factor 1/2 is missing from the exponent of the normal density.",
        ),
    ]


def create_determinant_mistakes(model: type[GaussianClassifier]) -> list[Mistake]:
    return [
        Mistake(
            "log_determinant_missing",
            accept_either_divisor(flawed.NoDeterminant, model),
            "the density's constant is dropped. It holds the variances, so it differs by class.",
        ),
        Mistake(
            "log_determinant_not_halved",
            accept_either_divisor(flawed.DeterminantNotHalved, model),
            "the density divides by the variances' determinant, not by its square root.",
        ),
    ]
