"""Classifies an exception from a student's code, in the process that raised it."""

import re
import sys
from collections.abc import Collection, Iterable
from inspect import getmodule
from pathlib import Path
from traceback import walk_tb
from types import FrameType

from .environment import DependencyHint
from .messages import MAX_TEXT_LENGTH, Failure, FailureCause, Location, to_short_text

COURSE_EXTRA = ("IPython", "matplotlib", "pandas", "plotly", "seaborn", "sklearn", "statsmodels")
IPYTHON_NAME = re.compile(r"_+|_i?\d+|In|Out")
# Libraries report a removed feature with various exception types.
REMOVED_FEATURE = re.compile(r"module '[\w.]+' has no attribute|was removed")


def classify_error(
    error: BaseException, student_files: Collection[str] = (), hints: Iterable[DependencyHint] = ()
) -> Failure:
    message = str(error).partition("\n")[0].replace(sys.prefix, "...")[: MAX_TEXT_LENGTH // 2]
    summary = f"raised {type(error).__name__}" + (f": {message}" if message else "")
    if dependency := find_missing_dependency(error, message, hints):
        cause = FailureCause.MISSING_DEPENDENCY
    elif isinstance(error, NotImplementedError):
        cause = FailureCause.NOT_IMPLEMENTED
    else:
        cause = FailureCause.EXCEPTION
    location = locate_error(error, student_files)
    missing_files = tuple(map(to_short_text, list_missing_files(error)))
    return Failure(
        cause, to_short_text(summary), location, to_short_text(dependency), missing_files
    )


def locate_error(error: BaseException, student_files: Collection[str]) -> Location | None:
    """Return the innermost traceback entry that is in one of `student_files`."""
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if (file := Path(frame.f_code.co_filename).name) in student_files:
            function = frame.f_code.co_name if frame.f_code.co_name.isidentifier() else ""
            return Location(to_short_text(file), line or 0, to_short_text(function))
    return None


def find_missing_dependency(
    error: BaseException, message: str, hints: Iterable[DependencyHint]
) -> str:
    """Return the text that completes "The grader lacks ...", or "" if nothing is missing."""
    for hint in hints:
        if isinstance(error, hint.error_types) and re.search(hint.pattern, message):
            return hint.dependency
    if module := get_missing_module(error):
        if module in COURSE_EXTRA:
            return "a library of its `course` extra"
        return "that module. If it is a file of your own, hand it in too"
    if isinstance(error, ImportError) or REMOVED_FEATURE.search(message):
        return "that version of the library"
    if type(error).__name__ == "URLError":  # compared by name, since urllib is slow to import
        return "a network, and knows no data set at that address"
    return ""


def get_missing_module(error: BaseException) -> str:
    if not isinstance(error, ImportError):
        return ""
    # A library that re-raises the error seldom sets `error.name`.
    match = re.search(r"No module named '?([\w.]+)", str(error))
    return match[1] if match else ""


def list_missing_files(error: BaseException) -> list[str]:
    """Return the names that the module or file which `error` reports could have on disk."""
    if package := get_missing_module(error).partition(".")[0]:
        return [f"{package}.py", package]
    return [str(error.filename)] if isinstance(error, FileNotFoundError) and error.filename else []


def is_environmental(error: BaseException, student_files: Collection[str]) -> bool:
    """Whether `error` may be due to a library's version or to a missing file.

    A library that has changed can raise anything, so any error from inside one counts, as does
    a wrong type, value or index in code that uses one.
    """
    match error:
        case ImportError() | FileNotFoundError():
            return True
        case NameError(name=str(name)):
            return bool(IPYTHON_NAME.fullmatch(name))
        case PermissionError() | MemoryError() | RecursionError() | KeyError(args=[str()]):
            return False
        case AttributeError(obj=owner) if is_library(type(owner).__module__):
            return True
    has_library_frame = False
    for frame, _ in reversed(list(walk_tb(error.__traceback__))):
        if Path(frame.f_code.co_filename).name in student_files:
            is_misuse = isinstance(error, TypeError | ValueError | IndexError)
            return has_library_frame or (is_misuse and uses_library(frame))
        has_library_frame |= is_library(str(frame.f_globals.get("__name__")))
    return False


def uses_library(frame: FrameType) -> bool:
    """Whether the code of `frame` names a library's module, function or value."""
    names = {*frame.f_code.co_names, *frame.f_code.co_varnames}
    variables = {**frame.f_globals, **frame.f_locals}
    modules = (getmodule(v) or getmodule(type(v)) for name, v in variables.items() if name in names)
    return any(is_library(module.__name__) for module in modules if module)


def is_library(module: str) -> bool:
    return module.partition(".")[0] not in {"__main__", *sys.stdlib_module_names}
