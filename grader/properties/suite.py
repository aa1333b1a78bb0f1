"""The parts of a property test: a suite has cases, and invariants that must hold on each case."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from ..sandbox.experiments import run_experiment
from ..sandbox.messages import Experiment

type InvariantCheck = Callable[[Any, Any, Any], str | None]
type ExperimentFactory = Callable[[Any], Experiment | None]
type UniformGenerator = Callable[[], float]  # draws from [0, 1)


class MalformedResultError(Exception):
    """A result does not have the required type or shape. The message is for the student."""


class Invariant(NamedTuple):
    """`check(case, baseline, actual)` returns a description of the violation, or None.

    `baseline` is the result of `case.experiment`, and `actual` that of `create_experiment(case)`.
    If that returns None, the invariant does not apply to `case`. Without `create_experiment`,
    `actual` is the whole record of the baseline run.
    """

    code: str  # public, and stored in gradebooks
    statement: str
    check: InvariantCheck
    create_experiment: ExperimentFactory | None = None
    needs_baseline: bool = False  # reproducing a violation takes both experiments


def invariant(
    code: str, statement: str, create_experiment: ExperimentFactory | None = None
) -> Callable[[InvariantCheck], Invariant]:
    """Return a decorator that turns a check function into an `Invariant`."""
    return lambda check: Invariant(code, statement, check, create_experiment)


class Case(ABC):
    """One input. Its derived values are cached, since all students share the same cases."""

    experiment: Experiment

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self._results: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.experiment})"

    @cached_property
    def plan(self) -> dict[Invariant, Experiment | None]:
        """The invariants that apply to this case, each with its experiment if it has one."""
        plan = {}
        for invariant in self.suite.invariants:
            experiment = invariant.create_experiment and invariant.create_experiment(self)
            if self.is_applicable(invariant, experiment):
                plan[invariant] = experiment
        return plan

    def is_applicable(self, invariant: Invariant, experiment: Experiment | None) -> bool:
        return bool(experiment) or not invariant.create_experiment

    def get_result(self, subject: Any) -> Any:
        """Return the cached result of the trusted `subject` on this case, or None if it raises."""
        if subject not in self._results:
            self._results[subject] = self.suite.run_trusted(subject, self.experiment)
        return self._results[subject]

    @property
    def expected(self) -> Any:
        return self.get_result(self.suite.references[0])

    def matches_reference(self, actual: Any) -> bool:
        suite = self.suite
        return any(suite.are_close(self.get_result(r), actual) for r in suite.references)

    @cached_property
    def smaller_cases(self) -> list[Case]:
        return list(self.generate_smaller_cases())

    @abstractmethod
    def generate_smaller_cases(self) -> Iterator[Case]:
        """Yield cases with a part removed, the largest removal first. They need not be valid."""

    @cached_property
    def is_valid(self) -> bool:
        return self.suite.is_valid_case(self)


class Suite(ABC):
    size_ranges: Mapping[str, tuple[int, int]]  # the bounds of each size argument of `draw_case`
    batch_sizes: Sequence[Sequence[int]]  # those arguments for each case of `batch`, ascending

    def __init__(self, references: Sequence[Any], invariants: Sequence[Invariant]) -> None:
        """`invariants[0]` must be agreement with one of `references`."""
        self.references, self.invariants = references, invariants

    @cached_property
    def batch(self) -> list[Case]:
        """The cases that determine the score. They are the same on every machine."""
        return [self.create_case(*sizes, seed=seed) for seed, sizes in enumerate(self.batch_sizes)]

    def create_case(self, *sizes: int, seed: int) -> Case:
        # `Random.random` is the only generator whose sequence Python guarantees not to change.
        uniform = Random(seed).random
        while not (case := self.draw_case(uniform, *sizes)).is_valid:
            pass
        return case

    def run_trusted(self, subject: Any, experiment: Experiment) -> Any:
        """Run `subject` in this process. Return its parsed result, or None if it raises."""
        outcome = run_experiment(subject, experiment)
        return None if outcome.error else self.parse_result(experiment, outcome.value)

    def matches_mistake(self, subject: Any, case: Any, actual: Any) -> bool:
        """Whether `subject`, the implementation of a declared mistake, gives `actual` on `case`."""
        result = case.get_result(subject)
        return result is not None and self.are_close(result, actual)

    @abstractmethod
    def draw_case(self, uniform: UniformGenerator, *sizes: int) -> Case: ...

    @abstractmethod
    def is_valid_case(self, case: Any) -> bool:
        """Whether `case` meets the preconditions of the invariants."""

    @abstractmethod
    def parse_result(self, experiment: Experiment, value: Any) -> Any:
        """Convert `value` to the type that the invariants take, or raise `MalformedResultError`."""

    @abstractmethod
    def are_close(self, first: Any, second: Any) -> bool: ...

    @abstractmethod
    def is_attempt(self, results: Mapping[Case, Any]) -> bool:
        """Whether `results` qualify for partial credit. A constant satisfies most invariants."""
