"""Runs an experiment on a class or a function, in the process that holds it."""

import copy
import io
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from . import figures
from .classification import classify_error
from .environment import Environment, ForbiddenCalls
from .messages import Call, Experiment, Failure, FitPredict, Outcome, to_short_text

MAX_PRINTED_LENGTH = 10_000
type ErrorClassifier = Callable[[BaseException], Failure]


def run_experiment(
    subject: Any, experiment: Experiment, classify: ErrorClassifier = classify_error
) -> Outcome:
    inputs: list[tuple[Any, Any]] = []

    def create_array(values: Any) -> Any:
        """Return a new array for each use, so that a mutation is detected and has no effect."""
        inputs.append((np.array(values), values))
        return inputs[-1][0]

    if isinstance(experiment, Call) and experiment.capture_output:
        function, call = partial(call_for_scalar, subject), Call(experiment.arguments)
        with figures.capture_figures() as drawn, redirect_stdout(io.StringIO()) as printed:
            outcome = run_experiment(function, call, classify)
        outcome.printed = printed.getvalue()[:MAX_PRINTED_LENGTH].encode(errors="replace").decode()
        outcome.drawing = figures.to_drawing(drawn[-1], render_png=False) if drawn else None
        return outcome
    try:
        with np.errstate(all="ignore"):
            if isinstance(experiment, Call):
                arguments = experiment.arguments
                value = subject(*(create_array(a) if isinstance(a, list) else a for a in arguments))
            else:
                value = fit_and_predict(subject, experiment, create_array)
        changed_input = any(array.tolist() != original for array, original in inputs)
        return Outcome(to_plain_data(value), changed_input=changed_input)
    except (Exception, SystemExit) as error:
        return Outcome(error=classify(error))


def run_traced_experiment(
    subject: Any, experiment: Experiment, environment: Environment, classify: ErrorClassifier
) -> Outcome:
    """Like `run_experiment`, but also set `Outcome.forbidden_call`."""
    is_call = isinstance(experiment, Call)
    rules = environment.forbidden_in_functions if is_call else environment.forbidden_in_classifiers
    with trace_forbidden_calls(rules) as calls:
        outcome = run_experiment(subject, experiment, classify)
    outcome.forbidden_call = to_short_text(calls[0]) if calls else ""
    return outcome


@contextmanager
def trace_forbidden_calls(rules: Sequence[ForbiddenCalls]) -> Iterator[list[str]]:
    """Yield a list that collects the names of the functions that are called and match `rules`."""
    calls: list[str] = []
    # Tracing slows every call, so it is skipped unless a forbidden module is loaded.
    if not any(module in sys.modules for rule in rules for module in rule.modules):
        yield calls
        return

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        for modules, name_prefixes in rules:
            if frame.f_code.co_name.startswith(name_prefixes) and (
                (module := frame.f_globals.get("__name__", "")) in modules
            ):
                calls.append(f"{module.partition('.')[0]}'s {frame.f_code.co_qualname}")

    sys.settrace(on_call)
    threading.settrace(on_call)
    try:
        yield calls
    finally:
        sys.settrace(None)
        threading.settrace(None)


def call_for_scalar(function: Any, *arguments: Any) -> Any:
    """Discard any other result, since a function that draws may return its axes, for example."""
    value = function(*arguments)
    return value if isinstance(value, int | float | str | np.number) else None


def fit_and_predict(
    subject: Any, trial: FitPredict, to_array: Callable[[Any], Any]
) -> tuple[Any, Any]:
    model = create_model(subject, trial.options)
    if trial.other:
        model.fit(*map(to_array, trial.other))
        model.predict_proba(to_array(trial.queries))
    model.fit(to_array(trial.X), to_array(trial.y))
    if trial.other:
        create_model(subject, trial.options).fit(*map(to_array, trial.other))
    return model.predict(to_array(trial.queries)), model.predict_proba(to_array(trial.queries))


def create_model(subject: Any, options: Mapping[str, int]) -> Any:
    """`subject` is a class, a factory, or an instance that was submitted for its class."""
    if isinstance(subject, type) or not hasattr(subject, "fit"):
        return subject(**options)
    if not all(hasattr(subject, name) for name in options):
        return type(subject)(**options)
    model = copy.deepcopy(subject)
    for name, value in options.items():
        setattr(model, name, value)
    return model


def to_plain_data(value: Any) -> Any:
    """Convert to built-in types, so that no method of a student takes part in a comparison."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU" and value.itemsize <= 8:
        return value.tolist()
    if isinstance(value, np.floating):
        return float(str(value))  # a float32 0.38 is not 0.3799999952
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, int | np.integer):
        return int(value) if abs(int(value)) < 2**63 else str(value)
    if isinstance(value, str):
        return str.encode(value, errors="replace").decode()
    if isinstance(value, Mapping):
        return {str(key): to_plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [to_plain_data(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(to_plain_data, value), key=str)
    if isinstance(value, np.ndarray | np.generic):
        return to_plain_data(value.tolist())
    if hasattr(value, "__array__"):
        return to_plain_data(np.asarray(value))
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"a {type(value).__name__} is not a number, text, a list or an array")
