"""Checks the built-in invariants on any classifier, for `grader props` or a pytest suite."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample
lazy import pytest

from .kinds.program import Program
from .model.codes import Finding
from .model.errors import CodeFailedError, UsageError
from .packs.question_set import get_built_in_questions
from .properties.checking import RUNS_WITHOUT_ERROR, Violation, check_case, check_suite
from .properties.suite import Case, Invariant
from .sandbox.experiments import run_experiment
from .spec import Code

ID_PREFIX = "build."
DEFAULT_EXAMPLES = 100


class Report(NamedTuple):
    name: str
    kind: str
    invariants: dict[str, bool]  # by code, whether each invariant held
    findings: list[Finding]  # the likely cause, if any, and then each violation

    @property
    def passed(self) -> bool:
        return not self.findings

    def as_dict(self) -> dict[str, Any]:
        findings = [finding._asdict() for finding in self.findings]
        return {**self._asdict(), "passed": self.passed, "findings": findings}


def get_program(kind: str) -> Program:
    """Return the field of the built-in exercise for `kind`, such as "lda"."""
    questions = get_built_in_questions()
    kinds = [id.removeprefix(ID_PREFIX) for id in questions.ids if id.startswith(ID_PREFIX)]
    if (name := kind.lower().replace("-", "_").removeprefix(ID_PREFIX)) not in kinds:
        raise UsageError(f"There is no kind {kind!r}. Choose from {', '.join(kinds)}.")
    (field,) = questions.get_exercise(ID_PREFIX + name).fields
    assert isinstance(field, Program)
    return field


def cases(kind: str) -> st.SearchStrategy[Case]:
    """A Hypothesis strategy for inputs on which `kind` is well defined."""
    suite = get_program(kind).suite
    # Sizes and a seed shrink far better than raw arrays do.
    sizes = [st.integers(*bounds) for bounds in suite.size_ranges.values()]
    return st.builds(suite.create_case, *sizes, seed=st.integers(0, 2**32 - 1))


def check_invariants(
    subject: Any, kind: str, *, examples: int = DEFAULT_EXAMPLES, seed: int = 0
) -> Report:
    """Test `subject`, which is a class, an unfitted model or a function, in this process."""
    code = subject if isinstance(subject, Code) else wrap_local_code(subject)
    field = get_program(kind)
    invariants = [RUNS_WITHOUT_ERROR, *field.suite.invariants]
    try:
        result = check_suite(field.suite, code)
        if result.results and examples:
            remaining = [i for i in invariants if i not in result.violations]
            result.violations.update(search_violations(kind, code, remaining, examples, seed))
    except CodeFailedError as error:
        finding = Finding(RUNS_WITHOUT_ERROR.code, f"It {error}.")
        return Report(code.name, kind, {finding.code: False}, [finding])
    checked = {RUNS_WITHOUT_ERROR, *(i for case in result.results for i in case.plan)}
    passed_by_code = {i.code: i in checked and i not in result.violations for i in invariants}
    return Report(code.name, kind, passed_by_code, field.explain_result(result, code)[0])


def search_violations(
    kind: str, code: Code, invariants: Iterable[Invariant], examples: int, seed: int
) -> dict[Invariant, Violation]:
    """Search beyond the fixed batch with Hypothesis. No score depends on the result."""
    remaining, violations = list(invariants), dict[Invariant, Violation]()
    search_settings = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )

    def record_violations(case: Case) -> bool:
        messages = check_case(case, code, remaining).faults
        latest = {i: Violation(i, case, text) for i, text in messages.items() if i in remaining}
        violations.update(latest)  # Hypothesis ends on the smallest case, so that one is kept
        return bool(latest)

    while remaining:
        try:
            find(cases(kind), record_violations, settings=search_settings, random=Random(seed))
        except NoSuchExample:
            break
        except Flaky:  # `code` is nondeterministic, and the recorded violations still count
            pass
        remaining = [invariant for invariant in remaining if invariant not in violations]
    return violations


def wrap_local_code(subject: Any) -> Code:
    def run_experiments(experiments: list[Any]) -> list[Any]:
        with warnings.catch_warnings(action="ignore"):  # as in a worker, a warning is not an error
            return [run_experiment(subject, experiment) for experiment in experiments]

    return Code(get_subject_name(subject), run_experiments)


def get_subject_name(subject: Any) -> str:
    if isinstance(subject, partial):
        return format_partial(get_subject_name(subject.func), subject.keywords)
    return str(getattr(subject, "__name__", type(subject).__name__)).replace("<lambda>", "subject")


def format_partial(name: str, options: Mapping[str, Any]) -> str:
    arguments = "".join(f", {key}={value!r}" for key, value in options.items())
    return f"partial({name}{arguments})" if options else name


def invariant_tests(
    subject: Any, kind: str, *, examples: int = DEFAULT_EXAMPLES, seed: int = 0
) -> Callable[[str], None]:
    """Return a pytest test with one case per invariant. Assign it to a name like `test_*`."""
    get_report = cache(partial(check_invariants, subject, kind, examples=examples, seed=seed))
    codes = [
        invariant.code for invariant in (RUNS_WITHOUT_ERROR, *get_program(kind).suite.invariants)
    ]

    @pytest.mark.parametrize("invariant", codes)
    def test_invariant(invariant: str) -> None:
        report = get_report()
        if not report.invariants[invariant]:
            messages = [
                f.message for f in report.findings if f.code == invariant or f.code not in codes
            ]
            message = "\n".join(messages) or "The code does not run where this applies."
            pytest.fail(message, pytrace=False)

    return test_invariant
