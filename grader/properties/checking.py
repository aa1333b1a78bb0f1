"""Checks a suite's invariants on some code, and shrinks the cases where they fail."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_DOWN, Decimal
from typing import Any, NamedTuple

from ..model.codes import COUNTEREXAMPLE_SEPARATOR, Finding
from ..model.errors import CodeFailedError
from ..sandbox.messages import Call, Experiment, Failure, Outcome
from ..spec import Code
from .suite import Case, Invariant, MalformedResultError, Suite

RUNS_WITHOUT_ERROR = Invariant(
    "runs", "The code runs, and gives results of the form asked for.", lambda *_: None
)
AGREEMENT_WEIGHT = Decimal("0.4")  # the other invariants share the rest equally
MAX_SHRINK_ATTEMPTS = 100


class ExperimentResult(NamedTuple):
    value: Any
    changed_input: bool


class CaseResult(NamedTuple):
    base: ExperimentResult | None
    faults: dict[Invariant, str]
    forbidden_call: str
    failure: Failure | None = None  # raised by the case's base experiment


class Violation(NamedTuple):
    invariant: Invariant
    case: Case
    fault: str


class SuiteResult(NamedTuple):
    suite: Suite
    results: dict[Case, Any]  # for the cases on which the code ran
    violations: dict[Invariant, Violation]  # each on the first case that shows it
    forbidden_call: str
    failure: Failure | None = None  # the exception, if any, that violated `RUNS_WITHOUT_ERROR`

    @property
    def credit(self) -> Decimal:
        if not self.violations:
            return Decimal(1)
        if not self.results or not self.suite.is_attempt(self.results):
            return Decimal()
        agreement, *others = self.suite.invariants
        agrees = agreement not in self.violations and RUNS_WITHOUT_ERROR not in self.violations
        satisfied_count = Decimal(sum(invariant not in self.violations for invariant in others))
        credit = AGREEMENT_WEIGHT * agrees + (1 - AGREEMENT_WEIGHT) * satisfied_count / max(
            len(others), 1
        )
        completed_fraction = Decimal(len(self.results)) / len(self.suite.batch)
        return (credit * completed_fraction).quantize(Decimal("0.01"), ROUND_DOWN)

    def behaves_like(self, subject: Any) -> bool:
        matches = (self.suite.matches_mistake(subject, *pair) for pair in self.results.items())
        return bool(self.results) and all(matches)


def check_suite(suite: Suite, code: Code) -> SuiteResult:
    """Raise `CodeFailedError` if `code` exceeds a limit or terminates its process."""
    results, violations, forbidden_call = {}, dict[Invariant, Violation](), ""
    failure = None
    for case in suite.batch:
        observation = check_case(case, code, case.plan)
        forbidden_call = forbidden_call or observation.forbidden_call
        if RUNS_WITHOUT_ERROR not in violations:
            failure = observation.failure
        if observation.base:
            results[case] = observation.base.value
        for invariant, fault in observation.faults.items():
            violations.setdefault(invariant, Violation(invariant, case, fault))
    ordered = {i: violations[i] for i in (RUNS_WITHOUT_ERROR, *suite.invariants) if i in violations}
    return SuiteResult(suite, results, ordered, forbidden_call, failure)


def check_case(case: Case, code: Code, invariants: Iterable[Invariant]) -> CaseResult:
    plan = {invariant: case.plan[invariant] for invariant in invariants if invariant in case.plan}
    outcomes = code.perform([case.experiment, *filter(None, plan.values())])
    forbidden_call, remaining = max(outcome.forbidden_call for outcome in outcomes), iter(outcomes)
    try:
        base = parse_outcome(case.suite, case.experiment, next(remaining))
    except MalformedResultError as error:
        return CaseResult(None, {RUNS_WITHOUT_ERROR: str(error)}, forbidden_call, outcomes[0].error)
    faults = {}
    for invariant, experiment in plan.items():
        try:
            actual = parse_outcome(case.suite, experiment, next(remaining)) if experiment else base
            if message := invariant.check(case, base.value, actual.value if experiment else actual):
                faults[invariant] = message
        except MalformedResultError as error:
            faults[invariant] = str(error)
    return CaseResult(base, faults, forbidden_call)


def parse_outcome(suite: Suite, experiment: Experiment, outcome: Outcome) -> ExperimentResult:
    if outcome.error:
        raise MalformedResultError(f"It {outcome.error.description}.")
    return ExperimentResult(suite.parse_result(experiment, outcome.value), outcome.changed_input)


def shrink_violation(violation: Violation, code: Code) -> Violation:
    """Remove rows, features and queries while the invariant still fails. No mark depends on it."""
    invariant, remaining_attempts = violation.invariant, MAX_SHRINK_ATTEMPTS
    candidates: Sequence[Case] = violation.case.smaller_cases
    with suppress(CodeFailedError):
        while candidates and remaining_attempts:
            case, *candidates = candidates
            if case.is_valid:
                remaining_attempts -= 1
                if fault := check_case(case, code, [invariant]).faults.get(invariant):
                    violation, candidates = Violation(invariant, case, fault), case.smaller_cases
    return violation


def explain_violation(violation: Violation, name: str) -> Finding:
    invariant, case, fault = violation
    experiment = case.plan.get(invariant) or case.experiment
    experiments = [case.experiment, experiment] if invariant.needs_baseline else [experiment]
    lines = [
        "import numpy as np",
        *(line for e in experiments for line in generate_reproducer(e, name)),
    ]
    if name.startswith("partial("):
        lines = ["from functools import partial", "from math import inf", *lines]
    code = "\n".join(f"    {line}" for line in lines)
    heading = (
        "Your code fails on some input."
        if invariant is RUNS_WITHOUT_ERROR
        else f"Failed check: “{invariant.statement}”"
    )
    return Finding(invariant.code, f"{heading} {fault}{COUNTEREXAMPLE_SEPARATOR}\n{code}")


def generate_reproducer(experiment: Experiment, name: str) -> Iterator[str]:
    def format_literal(value: object) -> str:
        return f"np.array({value})" if isinstance(value, list) else repr(value)

    if isinstance(experiment, Call):
        yield f"print({name}({', '.join(map(format_literal, experiment.arguments))}))"
        return
    model = f"{name}({', '.join(f'{key}={value}' for key, value in experiment.options.items())})"
    yield f"X = {format_literal(experiment.X)}"
    yield f"y = {format_literal(experiment.y)}"
    yield f"new = {format_literal(experiment.queries)}"
    yield f"model = {model}"
    if experiment.other:
        yield f"other = {', '.join(map(format_literal, experiment.other))}"
        yield "model.fit(*other)"
        yield "model.predict_proba(new)"
    yield "model.fit(X, y)"
    if experiment.other:
        yield f"{model}.fit(*other)"
    yield "print(model.predict(new), model.predict_proba(new))"
