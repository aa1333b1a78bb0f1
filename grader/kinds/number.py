"""An answer that is one number."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from math import isclose
from typing import ClassVar, Self

from ..model.codes import Finding, FindingCode
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.score import Score
from ..parsers import precision
from ..parsers.expression import NumericValue
from ..parsers.numbers import NumberReading, select_number
from ..parsers.quantities import Quantity, QuantityValue, are_consistent
from ..spec import AnyOf, Context, Field, get_alternatives
from ..text.analysis import Passage
from ..text.candidates import Decision
from ..text.markup import normalize_text
from ..text.question import Question, is_prose

COUNT_DECORATION = r"(?<=\d)(,(?=\d{3}\b)| (out )?of (the )?\d+(,\d{3})*\b)"  # 1,089, or 5 of 85
RESTATEMENT_TOLERANCE = 0.1  # relative; 1 in 4 may restate 0.27
ROUNDING_TOLERANCE = 0.005  # relative; the error from rounding intermediate steps
LEADING_DASH = re.compile(r"\s*[-–—] +")
FRACTION_MARKER = re.compile(
    r"(?i)\b(fraction|proportion|decimal)|\\frac|[\d)}] ?(\*\*?|[/^x+]) ?[-({]*\.?\d"
)
PERCENT_MARKER = re.compile(r"(?i)%|per ?cent|pct|[*x] ?100\b(?! ?\^)|(?<![\d.^])100 ?[-*x]")
DEFAULT_QUANTITY = Quantity("a number")


@dataclass(frozen=True, eq=False)
class Number(Field[NumberReading]):
    """Every value that the student asserts must be correct, so hedging earns nothing."""

    quantity: Quantity = DEFAULT_QUANTITY
    asks_opposite: bool = False
    reads_prose: ClassVar[bool] = True

    @property
    def instructions(self) -> str:
        return "a decimal, percent or calculation" if self.quantity.proportion else "a number"

    @property
    def aliases(self) -> dict[str, Self]:
        if not self.quantity.opposite:
            return {}
        part = self.id.rpartition(".")[0]
        return {f"{part}.{self.quantity.opposite[0]}": replace(self, asks_opposite=True)}

    def read(self, text: str) -> NumberReading:
        return self.select_answer([Passage(text)], Question()).reading

    def select_answer(
        self, passages: Sequence[Passage], question: Question
    ) -> Decision[NumberReading]:
        if self.quantity.whole:
            passages = [p._replace(text=re.sub(COUNT_DECORATION, "", p.text)) for p in passages]
        question = question._replace(asks_opposite=self.asks_opposite)
        return select_number(passages, question, self.quantity)

    def get_values(self, reading: NumberReading) -> list[float]:
        return [reading[-1].likeliest_value] if are_consistent(reading) else []

    def matches(self, reading: NumberReading, values: AnyOf) -> bool:
        return all(matches_any(actual, values) for actual in reading)

    def are_confusable(self, value: float, other: float) -> bool:
        unsigned_percent = [value / 100] if self.quantity.proportion and value < 1 else []
        return any(precision.are_confusable(v, other) for v in [value, *unsigned_percent])

    def get_notes(self, reading: NumberReading) -> list[Finding]:
        expected = get_alternatives(self.answer)
        notes = [
            Finding(mistake.code, f"A step in your working comes to {step}. {mistake.hint}")
            for step in get_intermediate_values(reading[-1])
            for mistake in self.mistakes
            if not matches_any(step, expected)
            and matches_any(step, get_alternatives(mistake.value))
        ]
        if not all(matches_any(actual, expected, precision.is_accurate) for actual in reading):
            notes.append(
                Finding(FindingCode.TRUNCATED, "The last digit is cut off. Round it instead.")
            )
        return notes

    def diagnose(self, reading: NumberReading) -> Finding | None:
        expected, last = get_alternatives(self.answer), reading[-1]
        number, percent = last.steps[-1]
        if (
            percent
            and NumericValue(number) in last.steps
            and any(matches_any(s, expected) for s in get_intermediate_values(last))
        ):
            raise NeedsReviewError("The percent may only restate the value before it. Remove it.")
        if are_consistent(reading, RESTATEMENT_TOLERANCE) and any(
            matches_any(actual, expected) for actual in reading
        ):
            raise NeedsReviewError("One of these values may only restate the other. Give just one.")
        if any(actual.has_wrong_unit for actual in reading):
            return Finding(
                FindingCode.WRONG_UNIT, f"Wrong unit. The question asks for {self.quantity.name}."
            )
        if not are_consistent(reading):
            return Finding(FindingCode.RIVAL_ANSWERS, "These are different values. Give just one.")
        if any(matches_any(actual, expected, precision.is_too_coarse) for actual in reading):
            return Finding(
                FindingCode.TOO_FEW_DIGITS, "Too few digits. Round to three significant digits."
            )
        if percent and matches_any(
            last._replace(steps=(NumericValue(number.scaleb(2), True),)), expected
        ):
            return Finding(
                FindingCode.FRACTION_AS_PERCENT, "To make a fraction a percent, multiply by 100."
            )
        if any(matches_any(step, expected) for step in get_intermediate_values(last)):
            return Finding(
                FindingCode.LAST_STEP_SLIP, "The last value does not equal the working before it."
            )
        if get_intermediate_values(last) and any(
            isclose(last.likeliest_value, value, rel_tol=ROUNDING_TOLERANCE) for value in expected
        ):
            return Finding(
                FindingCode.ROUNDED_TOO_SOON, "This is near. Keep more digits in your working."
            )
        return None

    def adjust_score(self, reading: NumberReading, score: Score, context: Context) -> Score:
        if score.credit and self._is_hundredfold(reading, context.text):
            raise NeedsReviewError("If this is a percent, add the % sign. If not, it is too large.")
        dash = LEADING_DASH.match(context.text)
        if not score.credit and dash and self._is_correct(f"-{context.text[dash.end() :]}"):
            raise NeedsReviewError("The dash may be a bullet or a minus sign. Remove the space.")
        return super().adjust_score(reading, score, context)

    def _is_hundredfold(self, reading: NumberReading, text: str) -> bool:
        """Whether it is correct only as an unsigned percent, though `text` has a fraction."""
        last, expected = reading[-1], get_alternatives(self.answer)
        if not last.may_be_unsigned_percent or last.steps[-1].percent:
            return False
        literal = last._replace(quantity=self.quantity._replace(needs_percent_sign=True))
        is_percent = last.steps[-1].number > 1 or (
            matches_any(last, expected) > matches_any(literal, expected)
        )
        text = normalize_text(text)
        is_fraction = FRACTION_MARKER.search(text) or (last.steps[-1].number < 1 and is_prose(text))
        return bool(is_percent and is_fraction and not PERCENT_MARKER.search(text))

    def _is_correct(self, text: str) -> bool:
        with suppress(UnreadableError):
            return self.matches(self.read(text), get_alternatives(self.answer))
        return False

    def show(self, reading: NumberReading) -> str:
        return " or ".join(dict.fromkeys(map(str, reading)))

    def write(self, value: float) -> str:
        if self.quantity.whole:
            return f"{value:.0f}"
        could_be_percent = self.quantity.proportion and value >= 1
        return f"{100 * value:.6g}%" if could_be_percent else f"{value:.6g}"


def matches_any(
    actual: QuantityValue,
    values: AnyOf,
    test: Callable[[float, Decimal], bool] = precision.is_acceptable,
) -> bool:
    # Whole numbers have no rounding of intermediate steps to allow for.
    if actual.quantity.whole and all(value % 1 == 0 for value in values):
        return any(precision.is_rounded(v, n) for n in actual.numbers for v in values)
    expected = [1 - value for value in values] if actual.opposite else values
    return not actual.has_wrong_unit and any(test(e, n) for n in actual.numbers for e in expected)


def get_intermediate_values(actual: QuantityValue) -> list[QuantityValue]:
    return [actual._replace(steps=(step,)) for step in dict.fromkeys(actual.steps[:-1])]
