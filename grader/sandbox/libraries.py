"""Imports and patches the libraries that a submission names: in the fork server, if one exists."""

import io
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from . import datasets, figures
from .environment import Classifier, Environment, Library
from .recorder import instrument_classifier


def forbid_chained_assignment(pd: Any) -> None:
    """Before pandas 3 it changed the frame. It now only warns, and students filter warnings."""

    def raise_error(self: Warning, *arguments: object) -> None:
        raise TypeError("chained assignment does nothing since pandas 3. Use .loc")

    pd.errors.ChainedAssignmentError.__init__ = raise_error


# The first use of a library imports and caches much more. A warm-up does so once for all forks.
def warm_up_pandas(pd: Any) -> None:
    frame = pd.read_csv(io.StringIO("a,b\n1.5,x\n2.5,y"))
    repr([frame.describe(), frame[frame.b == "x"], frame[["a"]].corr()])
    repr(pd.crosstab(frame.a, frame.b))


def warm_up_pyplot(plt: Any) -> None:
    plt.subplots()[1].plot([0, 1])
    plt.savefig(io.BytesIO())
    plt.close("all")


def set_up_classifiers(classifiers: Sequence[Classifier], module: Any) -> None:
    """Instrument `classifiers`, which are defined in `module`, and warm up the first."""
    classes = [getattr(module, classifier.path.rpartition(".")[2]) for classifier in classifiers]
    for model_class, classifier in zip(classes, classifiers, strict=True):
        instrument_classifier(model_class, classifier)
    with suppress(Exception):  # the class may require arguments, or more rows
        pd, metrics = import_module("pandas"), import_module("sklearn.metrics")
        X, y = pd.DataFrame({"x": [1, 2, 3, 5, 4, 7]}), pd.Series([0, 1] * 3)
        metrics.confusion_matrix(y, classes[0]().fit(X, y).predict(X))


UNPATCHED_MODULES = """
    seaborn scipy.special scipy.optimize scipy.spatial scipy.stats
    sklearn.metrics sklearn.preprocessing sklearn.model_selection sklearn.pipeline
"""
COMMON_LIBRARIES = (
    Library("numpy.ma", ""),
    Library("numpy.random", ""),
    Library(
        "pandas",
        "pandas seaborn statsmodels sklearn",
        (datasets.patch_pandas, forbid_chained_assignment, warm_up_pandas),
    ),
    Library(
        "matplotlib.pyplot",
        "matplotlib seaborn pylab pandas.plotting pandas.plot pandas.hist pandas.boxplot",
        (figures.patch_pyplot, warm_up_pyplot),
    ),
    Library("statsmodels.api", "statsmodels", (datasets.patch_rdatasets,)),
    Library("statsmodels.formula.api", "statsmodels"),
    Library("IPython.core.inputtransformer2", "% ! IPython"),
    *(Library(module, module) for module in UNPATCHED_MODULES.split()),
)


def list_libraries(environment: Environment) -> list[Library]:
    by_module: dict[str, list[Classifier]] = {}
    for classifier in environment.classifiers:
        by_module.setdefault(classifier.path.rpartition(".")[0], []).append(classifier)
    model_libraries = (
        Library(module, module, (partial(set_up_classifiers, tuple(classifiers)),))
        for module, classifiers in by_module.items()
    )
    return [*COMMON_LIBRARIES, *model_libraries, *environment.libraries]


def select_libraries(source: str, environment: Environment) -> list[int]:
    """Return indices into `list_libraries`, so that a submission cannot name a module to import."""
    words = {*re.findall(r"\w+", source), *re.findall(r"(?m)^ *([%!])", source)}
    words |= {implied for word, implied in environment.implied_triggers if word in words}
    return [
        index
        for index, (_, triggers, _) in enumerate(list_libraries(environment))
        if not triggers or any(words.issuperset(name.split(".")) for name in triggers.split())
    ]


loaded_indices: set[int] = set()  # a process has only one environment


def load_libraries(indices: Sequence[int], environment: Environment) -> None:
    for index, library in enumerate(list_libraries(environment)):
        if index in indices and index not in loaded_indices:
            loaded_indices.add(index)
            with suppress(ImportError), warnings.catch_warnings(action="ignore"):
                module = import_module(library.module)
                for set_up in library.setup:
                    set_up(module)
