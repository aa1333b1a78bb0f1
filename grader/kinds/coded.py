"""Answers that are code, graded by what a call prints, returns or draws."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Any, NoReturn

from ..model.codes import Finding, FindingCode
from ..model.errors import BlankAnswerError, NeedsReviewError
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import FULL_CREDIT, HALF_CREDIT, NO_CREDIT, Score
from ..sandbox.messages import Call, FailureCause, Outcome
from ..spec import Code, Drawing, Field

PRINTED_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")

RETURNED_NOT_PRINTED = Finding(
    FindingCode.RETURNED_NOT_PRINTED, "The value is right, but it should be printed."
)
PRINTED_NOT_RETURNED = Finding(
    FindingCode.PRINTED_NOT_RETURNED, "The value is printed, so no caller can use it."
)
NOT_A_FUNCTION = Finding(FindingCode.NOT_A_FUNCTION, "Give the function itself.")
NOTHING_DRAWN = Finding(FindingCode.NOTHING_DRAWN, "No figure was drawn.")
WRONG_POINTS = Finding(
    FindingCode.WRONG_POINTS, "No line or set of points has the values asked for."
)
EMPTY_FIGURE = ReviewReason(
    ReviewCause.EMPTY_FIGURE,
    "The figure has no lines or points. Was it taken after plt.show() closed it?",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Coded(Field[Any]):
    stub: str
    example: str = ""  # the source of a correct answer
    function_name: str = ""  # by which a write-up's definition is found

    @property
    def instructions(self) -> str:
        return "Python code, in the `answers` dict of a script or a notebook"

    @property
    def starter(self) -> str:
        return self.stub

    def read(self, text: str) -> NoReturn:
        raise NeedsReviewError(
            f"Code is not run from a sheet. `grader new {self.key}` writes a script."
        )

    def show(self, reading: Any) -> str:
        return str(reading)

    def write(self, value: Any) -> str:
        return self.example

    @abstractmethod
    def create_mock(self, value: Any) -> Code:
        """Return code that behaves as `value`, the value of a known mistake, specifies."""


def run_calls(code: Code, calls: Sequence[Sequence[Any]]) -> list[Outcome]:
    """Return the outcome of each call, or raise the error for the first that fails."""
    outcomes: list[Outcome] = code.perform([Call(list(c), capture_output=True) for c in calls])
    if failure := next((outcome.error for outcome in outcomes if outcome.error), None):
        is_starter = failure.cause is FailureCause.NOT_IMPLEMENTED
        raise BlankAnswerError if is_starter else failure.to_error()
    return outcomes


def is_returned(outcome: Outcome, number: float) -> bool:
    return isinstance(outcome.value, int | float) and isclose(outcome.value, number, rel_tol=1e-9)


def is_printed(outcome: Outcome, number: float) -> bool:
    printed = (float(text.replace(",", "")) for text in PRINTED_NUMBER.findall(outcome.printed))
    return any(isclose(value, number, rel_tol=1e-9) for value in printed)


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Coded):
    """`answer` and each mistake's value return the number for a call's arguments."""

    calls: Sequence[Sequence[float]]
    should_print: bool

    def score_code(self, code: Code) -> Score:
        pairs = list(zip(self.calls, run_calls(code, self.calls), strict=True))

        def matches_all(predicate: Callable[..., bool], function: Callable[..., float]) -> bool:
            return all(predicate(outcome, function(*call)) for call, outcome in pairs)

        is_expected = is_printed if self.should_print else is_returned
        if matches_all(is_expected, self.answer):
            return Score(code.name, FULL_CREDIT, [])
        if self.should_print and matches_all(is_returned, self.answer):
            return Score(code.name, HALF_CREDIT, [RETURNED_NOT_PRINTED])
        if matches_all(is_printed, self.answer):
            return Score(code.name, NO_CREDIT, [PRINTED_NOT_RETURNED])
        for mistake in self.mistakes:
            if matches_all(is_printed, mistake.value) or matches_all(is_returned, mistake.value):
                return Score(code.name, NO_CREDIT, [Finding(mistake.code, mistake.hint)])
        call, outcome = next((c, o) for c, o in pairs if not is_expected(o, self.answer(*c)))
        actual = f"printed {outcome.printed.strip()[:40]!r} and returned {str(outcome.value)[:40]}"
        message = f"{code.name}({', '.join(map(str, call))}) {actual}."
        return Score(code.name, NO_CREDIT, [Finding(FindingCode.WRONG_RESULT, message)])

    def create_mock(self, value: Any) -> Code:
        return Code("", lambda calls: [Outcome(value(*call.arguments)) for call in calls])


@dataclass(frozen=True, eq=False, kw_only=True)
class Plot(Coded):
    """A figure, or a function that draws one. `answer` returns the points for a call."""

    calls: Sequence[Sequence[Any]] = ((),)
    needs_labels: bool = False

    def score_drawing(self, drawing: Drawing) -> Score:
        if any(self.calls):
            return Score("a figure", NO_CREDIT, [NOT_A_FUNCTION])
        return self.score_drawings([drawing], "a figure")

    def score_code(self, code: Code) -> Score:
        drawings = [outcome.drawing for outcome in run_calls(code, self.calls) if outcome.drawing]
        if len(drawings) < len(self.calls):
            return Score(code.name, NO_CREDIT, [NOTHING_DRAWN])
        return self.score_drawings(drawings, code.name)

    def create_mock(self, value: Any) -> Code:
        def draw_points(call: Call) -> Outcome:
            return Outcome(drawing=Drawing([value(*call.arguments)], True, True, True, b""))

        return Code("", lambda calls: list(map(draw_points, calls)))

    def score_drawings(self, drawings: Sequence[Drawing], name: str) -> Score:
        def matches_all(get_points: Callable[..., Any]) -> bool:
            pairs = zip(self.calls, drawings, strict=True)
            return all(has_series(drawing, get_points(*call)) for call, drawing in pairs)

        if not any(drawing.series for drawing in drawings):
            return Score(name, reasons=[EMPTY_FIGURE])
        if not matches_all(self.answer):
            for mistake in self.mistakes:
                if matches_all(mistake.value):
                    return Score(name, NO_CREDIT, [Finding(mistake.code, mistake.hint)])
            # A finer grid, or logs of the values, may be correct. A person can tell from the image.
            if drawings[0].png:
                reason = ReviewReason(ReviewCause.UNEXPECTED_POINTS, WRONG_POINTS.message)
                return Score(name, reasons=[reason])
            return Score(name, NO_CREDIT, [WRONG_POINTS])
        _, has_title, has_x_label, has_y_label, _ = drawings[0]
        labels = {"a title": has_title, "an x label": has_x_label, "a y label": has_y_label}
        missing = " and ".join(label for label, is_present in labels.items() if not is_present)
        if self.needs_labels and missing:
            finding = Finding(FindingCode.LABELS_MISSING, f"It lacks {missing}.")
            return Score(name, HALF_CREDIT, [finding])
        return Score(name, FULL_CREDIT, [])


def has_series(drawing: Drawing, points: Sequence[tuple[float, float]]) -> bool:
    def flatten_sorted(series: Sequence[tuple[float, float]]) -> list[float]:
        return [number for point in sorted(series) for number in point]

    candidates = (flatten_sorted(series) for series in drawing.series if len(series) == len(points))
    return any(all(map(isclose, c, flatten_sorted(points), strict=True)) for c in candidates)
