"""What 4.13 and the Smarket lab share: a model of Direction, with its rows and predictors fixed."""

from functools import cache

from grader.audit import Dataset, Method
from grader.kinds import Contrast

from ..reference.datasets import get_numeric_columns, load
from ..reference.penalized import create_library_models
from ..reference.solutions.applied import MODELS
from ..reference.solutions.market import ALL_PREDICTORS, Study, compute_study_tables
from .applied import MODEL_NAMES
from .computed import defer_values
from .market_mistakes import create_mistakes
from .scoring import ClassifierPart
from .terms import HELD_OUT, MODEL_WORDS, TEST_ROWS, TRAINING_ROWS, contrast_method

FULL_MODEL = (
    "full model",
    *(f"all {the}{x}" for the in ("", "the ") for x in ("predictors", "variables", "lags")),
)


@cache  # so that all variants share the audit's caches
def load_market_data(name: str) -> Dataset:
    rows = load(name)
    return Dataset(get_numeric_columns(rows), rows["Direction"] == "Up", source="Today")


def create_method(study: Study, kind: str, k: int = 0) -> Method:
    train, test = study.select_years(study.train), study.select_years(study.test)
    data, predictors = load_market_data(study.data), study.predictors
    return Method(data, {kind: MODELS[kind]}, tuple, predictors, train, test, k or None)


def list_contrasts(study: Study, kind: str) -> list[Contrast]:
    """Return what would attribute a result to another model, or to the training rows."""
    contrasts = [contrast_method(MODEL_NAMES[kind])]
    if study.test != study.train:
        contrasts.append(
            Contrast((*TEST_ROWS, *map(str, study.test)), (*TRAINING_ROWS, str(max(study.train))))
        )
    if len(study.predictors) <= 2:
        others = (name for name in ALL_PREDICTORS if name not in study.predictors)
        contrasts.append(Contrast(tuple(study.predictors), (*others, *FULL_MODEL)))
    return contrasts


def create_market_part(id: str, task: str, study: Study, kind: str, k: int = 0) -> ClassifierPart:
    """`task` may contain the placeholder {model}."""
    library = defer_values(lambda: map(study.holdout.compute_table, create_library_models()))
    rows = "training whole full entire same" if study.test == study.train else HELD_OUT
    years = " ".join(map(str, study.test))
    return ClassifierPart(
        id,
        task.format(model=f"{MODEL_NAMES[kind]} with K = {k}" if k else MODEL_NAMES[kind]),
        ("Down", "Up"),
        defer_values(lambda: compute_study_tables(study, kind, k)),
        create_mistakes(study, kind, k),
        library if kind == "logistic" else None,
        create_method(study, kind, k),
        f"{MODEL_WORDS[kind]} {k} {' '.join(study.predictors)} lags {rows} {years}",
        list_contrasts(study, kind),
        {("k",): k} if k else {("threshold", "cut off"): 0.5},
    )
