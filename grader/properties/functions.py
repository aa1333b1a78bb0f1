"""Property tests for plain functions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..sandbox.messages import Call, Experiment
from .suite import Case, Invariant, MalformedResultError, Suite, UniformGenerator, invariant

RESULT_TOLERANCE = 5e-4  # so that a result may be rounded to three decimals


class FunctionCase(Case):
    """The arguments of one call. Lists among them are parallel, with one entry per row."""

    suite: FunctionSuite

    def __init__(self, suite: FunctionSuite, arguments: list[Any]) -> None:
        super().__init__(suite)
        self.arguments, self.experiment = arguments, Call(arguments)

    def generate_smaller_cases(self) -> Iterator[FunctionCase]:
        row_count = len(self.arguments[0]) if isinstance(self.arguments[0], list) else 0
        for row in range(row_count if row_count > 1 else 0):
            yield FunctionCase(self.suite, [a[:row] + a[row + 1 :] for a in self.arguments])


class FunctionSuite(Suite):
    """`draw_arguments` takes a generator and a row count. `normalize_result` gives numbers."""

    size_ranges = frozendict(rows=(2, 20))
    batch_sizes = tuple((row_count,) for row_count in (2, 2, 3, 3, 4, 5, 6, 8, 11, 15, 20))

    def __init__(
        self,
        references: Sequence[Callable[..., Any]],
        draw_arguments: Callable[[UniformGenerator, int], list[Any]],
        result_description: str,
        normalize_result: Callable[[Any], Any],
        invariants: Sequence[Invariant] = (),
        format_result: Callable[[Any], str] = lambda result: str(result.tolist()),
    ) -> None:
        super().__init__(references, [check_function_agreement, *invariants])
        self.draw_arguments, self.result_description = draw_arguments, result_description
        self.normalize_result, self.format_result = normalize_result, format_result

    def draw_case(self, uniform: UniformGenerator, *sizes: int) -> FunctionCase:
        return FunctionCase(self, self.draw_arguments(uniform, *sizes))

    def is_valid_case(self, case: FunctionCase) -> bool:
        return case.expected is not None

    def parse_result(self, experiment: Experiment, value: Any) -> Any:
        try:
            return np.array(self.normalize_result(value), dtype=float)
        except TypeError, ValueError, LookupError:
            message = f"It returned {str(value)[:60]}, not {self.result_description}."
            raise MalformedResultError(message) from None

    def are_close(self, first: Any, second: Any) -> bool:
        return first.shape == second.shape and np.allclose(
            first, second, rtol=RESULT_TOLERANCE, atol=RESULT_TOLERANCE
        )

    def is_attempt(self, results: Mapping[Case, Any]) -> bool:
        correct_cases = [case for case, actual in results.items() if case.matches_reference(actual)]
        return len({str(case.expected) for case in correct_cases}) > 2


@invariant("agreement", "The result is the one that the book's definition gives.")
def check_function_agreement(case: FunctionCase, result: Any, _: object) -> str | None:
    if case.matches_reference(result):
        return None
    actual, expected = (case.suite.format_result(r.round(4)) for r in (result, case.expected))
    return f"Yours gives {actual}, where it should give {expected}."
