"""An answer that is a class or a function, graded by the invariants that it satisfies."""

import inspect
import re
import sys
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

from ..charts import Chart
from ..model.codes import Finding, FindingCode
from ..model.errors import BlankAnswerError
from ..model.score import Score
from ..properties.boundary import draw_boundary
from ..properties.checking import (
    RUNS_WITHOUT_ERROR,
    SuiteResult,
    check_suite,
    explain_violation,
    shrink_violation,
)
from ..properties.suite import Suite
from ..sandbox.experiments import run_experiment
from ..sandbox.messages import Failure, FailureCause
from ..spec import Code, get_alternatives
from .coded import Coded


@dataclass(frozen=True, eq=False, kw_only=True)
class Program(Coded):
    """`answer` is the reference, and each mistake's value is a flawed implementation."""

    suite: Suite

    def score_code(self, code: Code) -> Score:
        result = check_suite(self.suite, code)
        if call := result.forbidden_call:
            message = f"This calls {call}. The exercise is to write the method yourself."
            return Score(code.name, findings=[Finding(FindingCode.LIBRARY_MODEL, message)])
        if failure := result.failure:
            if not result.results and is_starter_failure(failure):
                raise BlankAnswerError
            if not result.results or failure.is_missing_dependency:
                raise failure.to_error()
        read_as, invariant_count = code.name, len(self.suite.invariants)
        if RUNS_WITHOUT_ERROR not in result.violations:
            satisfied_count = invariant_count - len(result.violations)
            read_as += f", which keeps {satisfied_count} of {invariant_count} invariants"
        findings, chart = self.explain_result(result, code)
        return Score(read_as, result.credit, findings, chart=chart)

    def explain_result(self, result: SuiteResult, code: Code) -> tuple[list[Finding], Chart | None]:
        """Return the likely cause, if any, and each violation on a shrunk case, with a chart."""
        shrunk = {
            invariant: shrink_violation(v, code) for invariant, v in result.violations.items()
        }
        # A lambda or a partial has no name by which to call it.
        name = f'answers["{self.id}"]' if code.name in ("<lambda>", "partial") else code.name
        findings = [explain_violation(violation, name) for violation in shrunk.values()]
        if not (disagreement := shrunk.get(self.suite.invariants[0])):
            return findings, None
        similar_mistakes = (
            m for m in self.mistakes if any(map(result.behaves_like, get_alternatives(m.value)))
        )
        causes = [Finding(m.code, f"Likely cause: {m.hint}") for m in islice(similar_mistakes, 1)]
        return causes + findings, draw_boundary(disagreement.case, code)

    def create_mock(self, value: Any) -> Code:
        return Code("", lambda experiments: [run_experiment(value, e) for e in experiments])

    def write(self, value: Any) -> str:
        """Return a submission with the source of `value` and of the modules that it imports."""
        modules = dict.fromkeys(list_module_dependencies(sys.modules[value.__module__]))
        source = "\n\n".join(inspect.getsource(module) for module in modules)
        source = re.sub(r"(?m)^from \.+\w+ import .*\n", "", source)
        return f'{source}\n\nanswers = {{"{self.id}": {value.__name__}}}\n'


def is_starter_failure(failure: Failure) -> bool:
    """An unimplemented `predict` or `predict_proba` follows a `fit` that the student wrote."""
    is_in_predict = failure.location and failure.location.function.startswith("predict")
    return failure.cause is FailureCause.NOT_IMPLEMENTED and not is_in_predict


def list_module_dependencies(module: Any) -> list[Any]:
    """Return `module`, after the modules that it imports from its own package."""
    names = re.findall(r"(?m)^from (\.+\w+) import", inspect.getsource(module))
    imported = (import_module(name, module.__package__) for name in names)
    return [
        *(dependency for other in imported for dependency in list_module_dependencies(other)),
        module,
    ]
