"""A substitute for the parts of the ISLP package that chapter 4 uses, if it is not installed.

The real package needs PyTorch, which few graders will want to install.
"""

import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from math import prod
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from grader.sandbox import datasets

MONTHS = ["Jan", "Feb", "March", "April", "May", "June", "July", "Aug", "Sept", "Oct", "Nov", "Dec"]
# The columns that ISLP makes categorical, with the order of the levels where it is not sorted.
FACTORS = dict.fromkeys(["Direction", "Purchase", "default", "student", "weathersit", "hr"]) | {
    "mnth": MONTHS
}


def load_data(dataset: str) -> Any:
    data = datasets.load_frame(dataset)
    data = data.drop(columns="black", errors="ignore")  # only the first edition's Boston has it
    for column in FACTORS.keys() & data.columns:
        data[column] = pd.Categorical(data[column], FACTORS[column])
    # Early versions kept the cars' names as a column, and code that drops it expects that.
    is_name_index = "name" in data and not re.search(r"""['"]name['"]""", datasets.student_source)
    return data.set_index("name") if is_name_index else data


def confusion_table(predicted_labels: Any, true_labels: Any, labels: Any = None) -> Any:
    predicted, truth = np.ravel(predicted_labels), np.ravel(true_labels)
    order = np.union1d(predicted, truth) if labels is None else labels
    table = pd.crosstab(predicted, truth, rownames=["Predicted"], colnames=["Truth"])
    return table.reindex(index=order, columns=order, fill_value=0)


def summarize(results: Any) -> Any:
    statistic = "t" if results.use_t else "z"
    columns = {"coef": results.params, "std err": results.bse, statistic: results.tvalues}
    return pd.DataFrame({**columns, f"P>|{statistic}|": results.pvalues})


class poly(NamedTuple):
    col: str
    degree: int = 1


class contrast(NamedTuple):
    """`method` is "drop", "sum", or None to keep every level."""

    col: str
    method: str | None = "drop"
    drop_level: Any = None

    def build_columns(self, values: Any, levels: Sequence[Any]) -> dict[str, Any]:
        dummies = {str(level): (values == level).astype(float) for level in levels}
        default_level = levels[-1 if self.method == "sum" else 0]
        if self.method:
            dropped = dummies.pop(
                str(default_level if self.drop_level is None else self.drop_level)
            )
        if self.method == "sum":
            dummies = {level: dummy - dropped for level, dummy in dummies.items()}
        return {f"{self.col}[{level}]": dummy for level, dummy in dummies.items()}


class ModelSpec:
    """Terms are column names, `poly`, `contrast`, or tuples of those for interactions."""

    def __init__(self, terms: Any = (), intercept: bool = True) -> None:
        self.terms, self.intercept = list(terms), intercept

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fitted = X.copy()  # its levels apply to whatever is transformed
        return self

    def transform(self, X: Any, y: Any = None) -> Any:
        design = {"intercept": 1.0} if self.intercept else {}
        for term in self.terms:
            design |= self._build_columns(term, X)
        return pd.DataFrame(design, index=X.index)

    def _build_columns(self, term: Any, X: Any) -> dict[str, Any]:
        match term:
            case poly(col, degree):  # plain powers span the same models as orthogonal ones
                return {f"poly({col})[{n}]": X[col] ** (n + 1) for n in range(degree)}
            case contrast(col):
                observed = pd.Categorical(self.fitted[col]).remove_unused_categories()
                return term.build_columns(X[col], observed.categories)
            case tuple():
                factors = [self._build_columns(factor, X) for factor in term]
                names, values = product(*factors), product(*map(dict.values, factors))
                return dict(zip(map(":".join, names), map(prod, values), strict=True))
            case _ if pd.api.types.is_numeric_dtype(self.fitted[term]):
                return {term: X[term].astype(float)}
        return self._build_columns(contrast(term), X)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X).transform(X)


def create_missing_stub(name: str) -> Any:
    """Labs import more than they use, so the rest can be imported, but not called."""

    def raise_missing(*arguments: Any, **options: Any) -> None:
        raise ModuleNotFoundError(f"No module named 'ISLP', and its stand-in has no {name}")

    if name.startswith("__"):
        raise AttributeError(name)
    return raise_missing


def install_substitute() -> None:
    if find_spec("ISLP"):
        return
    package, models = ModuleType("ISLP"), ModuleType("ISLP.models")
    vars(models).update(ModelSpec=ModelSpec, contrast=contrast, poly=poly, summarize=summarize)
    vars(models).update(__getattr__=create_missing_stub)
    vars(package).update(load_data=load_data, confusion_table=confusion_table, models=models)
    sys.modules.update({"ISLP": package, "ISLP.models": models})
