"""Runs a student's steps in order, and traces each failure to its root cause."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import figures, limits
from .classification import classify_error, is_environmental
from .environment import DependencyHint
from .messages import (
    ANSWERS_VARIABLE,
    AnswerValue,
    Failure,
    FailureCause,
    Load,
    Raised,
    Step,
    StepOutput,
    to_short_text,
)
from .recorder import recorder
from .steps import (
    Provenance,
    Statement,
    compile_steps,
    get_read_names,
    iter_bound_names,
    iter_mutated_names,
)


class ShellStub:
    """The result of `get_ipython()`: every magic and shell command does nothing."""

    def __getattr__(self, name: str) -> Callable[..., list[str]]:
        return lambda *arguments, **options: []


class BoundedOutput(io.StringIO):
    """Replaces stdout for one step, and discards text beyond the limit."""

    def write(self, text: str) -> int:
        super().write(text[: limits.MAX_STEP_OUTPUT_LENGTH + 1 - self.tell()])
        return len(text)


def display(*values: object, **options: object) -> None:
    """IPython's `display`, in plain text."""
    for value in values:
        with suppress(Exception):  # a value that cannot be displayed has still been computed
            is_markup = type(value).__module__ == "IPython.core.display"
            print(vars(value)["data"] if is_markup else repr(value))


def list_indicators(value: Any) -> list[str]:
    """Return, as JSON, each column of `value` that has both 0 and 1, and nothing else."""
    is_array = isinstance(value, list) or hasattr(value, "ndim")
    if not is_array or not 0 < np.size(value) <= limits.MAX_RECORDED_CELLS or not np.ndim(value):
        return []
    columns = np.asarray(value, object).reshape(len(value), -1).T
    return [str(list(map(int, column))) for column in columns if set(column) == {0, 1}]


class Execution:
    def __init__(
        self,
        request: Load,
        hints: Sequence[DependencyHint],
        report: Callable[[Step | Raised], None],
    ) -> None:
        self.request, self.hints, self.report = request, hints, report
        self.student_files = {name for name, _ in request.cells} | set(request.files)
        module = sys.modules[request.module] = ModuleType(request.module)
        self.namespace = vars(module)
        if request.is_notebook:
            show = display if request.transcribe else lambda *values, **options: None
            self.namespace.update(get_ipython=ShellStub, display=show)
        else:
            self.namespace["__file__"] = request.cells[0][0]
        self.failure_by_name: dict[str, Failure] = {}  # names that a failed step would have set
        self.answers_at_exit: dict[Any, Any] = {}
        self.step_count, self.provenance = 0, Provenance()
        self.transcript: list[StepOutput] = []
        self.transcript_length = 0
        self.values: list[AnswerValue] = []
        self.functions: dict[str, FunctionType] = {}  # by the id in `values`

    def run(self) -> None:
        for statement in compile_steps(self.request):
            self.step_count, recorder.step_index = self.step_count + 1, statement.step.index
            dependencies, output = self.provenance.record(statement), BoundedOutput()
            with redirect_stdout(output) if self.request.transcribe else nullcontext():
                failure = self.run_step(statement.step, partial(self.execute, statement), statement)
            if not output.closed:
                self.record_output(statement, sorted(dependencies), output.getvalue())
            if self.request.transcribe and not failure:
                with suppress(Exception):  # a value that cannot be copied is omitted
                    self.record_values(statement)
            if failure or self.failure_by_name:
                self.record_effects(statement, failure)
            if statement.ends_cell and self.request.is_notebook:
                figures.close_figures()  # as Jupyter does

    def execute(self, statement: Statement) -> None:
        if isinstance(statement.code, Exception):
            raise statement.code
        id = statement.step.id
        try:
            if not id:
                if (value := eval(statement.code, self.namespace)) is not None:
                    display(value)
                return
            # If `answers[id] = f(x)` assigns None, the answer is the text that `f` printed.
            with redirect_stdout(io.StringIO()) as printed:
                exec(statement.code, self.namespace)
            if self.namespace[ANSWERS_VARIABLE].get(id, "") is None:
                self.namespace[ANSWERS_VARIABLE][id] = printed.getvalue() or None
        except SystemExit:
            if not id and isinstance(answers := self.namespace.get(ANSWERS_VARIABLE), Mapping):
                self.answers_at_exit = {**answers, **self.answers_at_exit}
            raise

    def run_step(
        self, step: Step, action: Callable[[], None], statement: Statement | None = None
    ) -> Failure | None:
        """Report `step` to the parent, call `action`, and return the root cause if it raises."""
        if summary := self.request.fatal_steps.get(step.index):
            return Failure(FailureCause.TERMINATED, summary, step.location)
        self.report(step)
        try:
            action()
        except BaseException as error:  # sys.exit() also ends only its step
            inputs = get_read_names(statement.node) if statement else set()
            inputs |= {error.name or "", "*"} if isinstance(error, NameError) else set()
            earlier = [failure for name, failure in self.failure_by_name.items() if name in inputs]
            failure = earlier[0] if earlier else self.find_root_failure(error)
            is_guarded = (
                isinstance(error, NameError) and error.name in self.provenance.guarded_names
            )
            is_excused = is_guarded or is_environmental(error, self.student_files)
            self.report(Raised(failure, bool(earlier), is_excused))
            return failure
        return None

    def find_root_failure(self, error: BaseException) -> Failure:
        """Classify `error`, or return the failure that left the name in a `NameError` unbound."""
        if isinstance(error, NameError) and error.name in self.failure_by_name:
            return self.failure_by_name[error.name]
        return classify_error(error, self.student_files, self.hints)

    def record_output(self, statement: Statement, steps: list[int], text: str) -> None:
        if len(text) > limits.MAX_STEP_OUTPUT_LENGTH:  # cut at a newline, never inside a number
            text = text[: text.rfind("\n", 0, limits.MAX_STEP_OUTPUT_LENGTH) + 1]
        if text.strip() and self.transcript_length < limits.MAX_TRANSCRIPT_LENGTH:
            self.transcript_length += len(text) + len(steps) + 100
            text = text.encode(errors="replace").decode()
            self.transcript.append(StepOutput(statement.cell, statement.node.lineno, steps, text))

    def record_values(self, statement: Statement) -> None:
        if len(self.values) >= limits.MAX_RECORDED_VALUES:
            return
        node, steps = statement.node, [statement.step.index]
        if drawing := figures.capture_changed_figure():
            self.values.append(AnswerValue("", drawing=drawing, steps=steps))
        for name in dict.fromkeys([*iter_bound_names(node), *iter_mutated_names(node)]):
            value, id = self.namespace.get(name), f"#{len(self.values)}"
            if isinstance(value, FunctionType) and value.__module__ == self.request.module:
                self.functions[id] = value
                self.values.append(AnswerValue(id, name=to_short_text(name), steps=steps))
            known = {each.json for each in self.values}
            indicators = (text for text in list_indicators(value) if text not in known)
            self.values += [AnswerValue("", text, steps=steps) for text in indicators]

    def record_effects(self, statement: Statement, failure: Failure | None) -> None:
        """Store `failure` for each name that `statement` would have bound or mutated."""
        bound_names = set(iter_bound_names(statement.node)) - {ANSWERS_VARIABLE}
        if not failure:
            for name in bound_names:
                self.failure_by_name.pop(name, None)
            return
        for name in bound_names.union(iter_mutated_names(statement.node)) - {ANSWERS_VARIABLE}:
            self.failure_by_name.setdefault(name, failure)
        self.provenance.add_to_mutated_answers(statement)
        # A function that failed part-way may have left a collection half filled.
        names = self.provenance.get_function_inputs(statement) - {ANSWERS_VARIABLE}
        collections = (n for n in names if isinstance(self.namespace.get(n), list | dict | set))
        self.provenance.add_steps(collections, {statement.step.index})

    def iter_answers(self) -> Iterator[tuple[str, Any]]:
        """Yield ids and values. A variable that a failure left unbound gives its `Failure`."""
        for id, name in self.request.variables.items():
            if name in self.namespace:
                yield id, self.namespace[name]
            elif name in self.failure_by_name:
                yield id, self.failure_by_name[name]
        if isinstance(answers := self.namespace.get(ANSWERS_VARIABLE), Mapping):
            # Steps after sys.exit() may add answers, but Python would never have changed one.
            frozen = {id: value for id, value in self.answers_at_exit.items() if value is not None}
            yield from ((to_short_text(id), value) for id, value in {**answers, **frozen}.items())
