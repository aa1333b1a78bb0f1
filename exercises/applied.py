"""Shared fields for the applied exercises that have no single correct answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from grader.audit import Dataset, Method, OpenMethodAuditor, compute_error_rate
from grader.kinds import Number
from grader.spec import Field, Later
from grader.text.terms import compile_terms

from ..reference.datasets import get_numeric_columns, load
from ..reference.metrics import Confusion
from ..reference.solutions.applied import MODELS, Holdout, is_above_median
from .kinds.auditors import DeclaredMethodAuditor
from .kinds.declarations import DeclaredModel, DeclaredSplit
from .kinds.splits import parse_split
from .terms import (
    BASELINE,
    HELD_OUT,
    METHODS,
    MODEL_WORDS,
    ON_TEST_ROWS,
    OTHER_SCORES,
    TEST_ERROR,
    contrast_method,
)

MODEL_NAMES = dict(
    zip(MODELS, ["logistic regression", "LDA", "QDA", "naive Bayes", "KNN"], strict=True)
)
MODEL_PATTERNS = {kind: compile_terms(METHODS[name]).pattern for kind, name in MODEL_NAMES.items()}
SHEET_ONLY_NOTE = "Only a typed sheet needs this: code shows it."


@cache  # so that both editions share the audit's caches
def load_median_split(name: str, source: str, *optional: str) -> Dataset:
    columns = get_numeric_columns(load(name))
    return Dataset(columns, is_above_median(columns[source]), source, optional)


@dataclass(frozen=True)
class OpenStudy:
    """The student chooses the split and the predictors. The example is one such choice."""

    data: Dataset
    split_id: str
    model_ids: Sequence[str]
    example_split: str
    example_predictors: Sequence[str]
    accepts_table: bool = False  # see `Method`

    def create_declaration_fields(self, model_prompt: str, k: str = "") -> list[Field[Any]]:
        split = f"Split the rows into a training set and a test set. How did you? {SHEET_ONLY_NOTE}"
        return [
            DeclaredSplit(
                self.split_id, split, self.example_split, "Any split will do.", data=self.data
            ),
            DeclaredModel(
                self.model_ids[0],
                f"{model_prompt} {SHEET_ONLY_NOTE}",
                ", ".join(self.example_predictors) + k,
                f"Any will do but {self.data.source}, from which the response is made.",
                data=self.data,
            ),
        ]

    def create_auditor(self, kind: str, k: int | None = None) -> OpenMethodAuditor:
        models = {kind: MODELS[kind]}
        method = Method(
            self.data,
            models,
            compute_error_rate,
            neighbor_count=k,
            accepts_table=self.accepts_table,
        )
        return OpenMethodAuditor(
            method, DeclaredMethodAuditor(method, self.model_ids, self.split_id)
        )

    def compute_example_table(self, kind: str, k: int = 0) -> Confusion:
        X, split = self.data.select_columns(self.example_predictors), self.example_split
        return Holdout(X, self.data.labels, *parse_split(split, self.data)).compute_tables(kind, k)[
            0
        ]

    def create_error_field(self, id: str, kind: str, k: int = 0) -> Number:
        def format_solution() -> str:
            table = self.compute_example_table(kind, k)
            return (
                "This is only an example, since each split and set of predictors has its own right "
                f"answer. With ours, {table.fp + table.fn} of {sum(table)} test rows are wrong."
            )

        return Number(
            id,
            f"Fit {MODEL_NAMES[kind]} to your training rows. What is its error rate on your test "
            "rows?",
            Later(lambda: self.compute_example_table(kind, k).error_rate),
            Later(format_solution),
            quantity=TEST_ERROR,
            contrasts=[contrast_method(MODEL_NAMES[kind]), ON_TEST_ROWS],
            aside=(*OTHER_SCORES, "k"),
            other_case=BASELINE,
            words=f"{MODEL_WORDS[kind]} {HELD_OUT} {' '.join(self.data.columns)} wrong right",
            method=self.create_auditor(kind),
        )
