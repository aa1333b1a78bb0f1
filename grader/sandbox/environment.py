"""The interface through which a pack adapts the sandbox to its subject.

A pack's `exercises/environment/__init__.py` defines `ENVIRONMENT`, and any `.R` files beside it
extend the R harness. Students' code shares a process with them, so they must hold no key, and must
import nothing else from the pack.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..model.errors import SpecError


class Library(NamedTuple):
    """A module that is imported, and passed to each of `setup`, before the sandbox is applied."""

    module: str
    # Space-separated words, any of which in the student's code selects the library. "a.b" requires
    # both words. If empty, the library is always selected.
    triggers: str
    setup: Sequence[Callable[[ModuleType], None]] = ()


class Classifier(NamedTuple):
    """A class with scikit-learn's interface, whose fits and predictions are recorded."""

    path: str  # as in "sklearn.tree.DecisionTreeClassifier"
    kind: str
    # These take the attributes of a fitted model. Only a standard model is recomputed by the audit.
    is_standard: Callable[[Mapping[str, Any]], bool] = lambda attributes: True
    is_penalized: Callable[[Mapping[str, Any]], bool] = lambda attributes: False


class ForbiddenCalls(NamedTuple):
    """Library functions that would do the work of a programming exercise."""

    modules: Sequence[str]
    name_prefixes: tuple[str, ...]


class DependencyHint(NamedTuple):
    """An exception of these types whose message matches `pattern` is not the student's fault."""

    error_types: tuple[type[BaseException], ...]
    pattern: str
    dependency: str  # completes "The grader lacks ..."


class DatasetVersion(NamedTuple):
    """`replacement` is supplied as `name` if the code or its stored output matches `pattern`."""

    name: str
    replacement: str
    pattern: str


class Environment(NamedTuple):
    classifiers: Sequence[Classifier] = ()
    libraries: Sequence[Library] = ()
    implied_triggers: Sequence[tuple[str, str]] = ()  # the first word also counts as the second
    forbidden_in_classifiers: Sequence[ForbiddenCalls] = ()
    forbidden_in_functions: Sequence[ForbiddenCalls] = ()
    dependency_hints: Sequence[DependencyHint] = ()
    dataset_versions: Sequence[DatasetVersion] = ()
    optional_datasets: Sequence[str] = ()  # reading an absent one raises `FileNotFoundError`


@cache
def load_environment(directories: tuple[str, ...]) -> Environment:
    """Return the environments in `directories`, with their fields concatenated."""
    fields = zip(Environment(), *map(import_environment, directories), strict=True)
    return Environment._make(tuple(chain.from_iterable(values)) for values in fields)


@cache
def import_environment(directory: str) -> Environment:
    """Import `directory` as a top-level package, so that no other part of its pack is loaded."""
    if not (file := Path(directory, "__init__.py")).is_file():
        return Environment()
    name = f"grader_environment_{sha256(bytes(file)).hexdigest()[:16]}"
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise SpecError(f"{file}: {type(error).__name__}: {error}") from error
    if not isinstance(environment := getattr(module, "ENVIRONMENT", None), Environment):
        raise SpecError(f"{file} must set ENVIRONMENT to an Environment.")
    return environment
