"""What chapter 4 adds to the sandbox. Students' code can read this package, so it holds no key."""

from importlib import import_module
from typing import Any

from grader.sandbox.datasets import load_frame
from grader.sandbox.environment import DatasetVersion, DependencyHint, Environment, Library

from . import models
lazy from .islp import install_substitute

# The first edition's Boston also has the column `black`.
BOSTON_COLUMN = "(crim|zn|indus|chas|nox|rm|age|dis|rad|tax|ptratio|lstat|medv)"
FIRST_EDITION_BOSTON_PATTERNS = [
    r"load_boston|get_rdataset\([^)]{0,50}MASS|MASS/Boston",
    r"usecols ?= ?(list\()?range\(1, ?15\)",
    # "black" as a column, and not as a color: in a list, a heading, a formula or a subscript.
    rf"""{BOSTON_COLUMN}['"],\s*['"]black\b|\bblack['"],\s*['"]{BOSTON_COLUMN}""",
    r"ptratio\s+black|black\s+lstat",
    r"([.$]|[~+-] ?)black\b|\bblack ?\+",
    r"""([\w\]]\[[\[:, ]{0,3}|\b(drop|pop)\(\[?|\b(columns|x|y) ?= ?\[?)['"]black\b""",
]


def restore_load_boston(sklearn_datasets: Any) -> None:
    """scikit-learn removed it in 1.2."""

    def load_boston(return_X_y: bool = False) -> Any:
        features = load_frame("Boston").rename(columns=str.upper).rename(columns={"BLACK": "B"})
        target = features.pop("MEDV").to_numpy()
        bunch = import_module("sklearn.utils").Bunch(
            data=features.to_numpy(),
            target=target,
            feature_names=features.columns.to_numpy(str),
            DESCR="",
        )
        return (bunch.data, target) if return_X_y else bunch

    sklearn_datasets.load_boston = load_boston


ENVIRONMENT = Environment(
    classifiers=models.CLASSIFIERS,
    libraries=[
        Library("pandas", "ISLP", [lambda pandas: install_substitute()]),
        Library("ISLP.models", "ISLP"),
        Library("statsmodels.api", "statsmodels", [models.instrument_statsmodels]),
        Library("sklearn.datasets", "load_boston", [restore_load_boston]),
    ],
    implied_triggers=[("ISLP", "pandas")],
    forbidden_in_classifiers=[models.LIBRARY_MODELS],
    forbidden_in_functions=[models.LIBRARY_METRICS],
    dependency_hints=[
        DependencyHint(
            (ImportError,),
            "No module named 'ISLP'",
            "the whole ISLP package (pip install --no-deps ISLP)",
        ),
        DependencyHint(
            (KeyError, AttributeError), "'(black|CRIM)'", "a copy of Boston with that column"
        ),
        DependencyHint(
            (FileNotFoundError,),
            "(?i)caravan",
            "the Caravan data (pip install --no-deps ISLP, or set ISLR_DATA to a folder with "
            "Caravan.csv)",
        ),
    ],
    dataset_versions=[
        DatasetVersion("Boston", "Boston-1e", "|".join(FIRST_EDITION_BOSTON_PATTERNS))
    ],
    optional_datasets=["Caravan"],
)
