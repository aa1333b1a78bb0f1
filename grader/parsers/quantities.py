"""What a number measures, and one value that a student gives for it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..text.terms import Terms, compile_terms
from .expression import NumericValue
from .precision import count_digits, rounds_to, truncates_to

SAME_VALUE = 0.05  # restatements of one value differ by less, however they were rounded
MAX_ROUNDING = 0.15  # relative; 0.4 may restate 0.378, but 1 does not restate 0.6
TINY = 0.001  # "about 0" may restate anything smaller


class Quantity(NamedTuple):
    """What a number measures. `names` are the words that students use for it."""

    name: str
    names: Terms = ()
    unit: Terms = ()  # its spellings, where `name` is a unit of measure
    proportion: bool = False  # may be a percent, with or without the sign
    ratio: bool = False  # may be typed as 4:21
    whole: bool = False  # so a comma in it groups thousands
    opposite: tuple[str, Terms] | None = None  # the name of one minus it, and the words for that
    needs_percent_sign: bool = False  # a proportion that is not usually given as a percent

    def has_unit(self, unit: str) -> bool:
        return bool(compile_terms(self.unit).fullmatch(unit))


class QuantityValue(NamedTuple):
    """One value that the student gives for a quantity, with the steps that led to it."""

    quantity: Quantity
    steps: tuple[NumericValue, ...]
    unit: str
    opposite: bool

    @property
    def digit_count(self) -> int:
        return count_digits(self.final_values[0].number)

    @property
    def final_values(self) -> tuple[NumericValue, ...]:
        """The last value, preceded by the previous one if the last only rounds it to one digit."""
        if not is_one_digit_rounding(*self.steps[-2:]):
            return self.steps[-1:]
        return match_percent_scale(self.steps[-1], self.steps[-2]), self.steps[-1]

    @property
    def has_wrong_unit(self) -> bool:
        foreign = self.unit and not self.quantity.has_unit(self.unit)
        return bool(foreign) or (self.steps[-1].percent and not self.quantity.proportion)

    @property
    def may_be_unsigned_percent(self) -> bool:
        return self.quantity.proportion and not self.quantity.needs_percent_sign

    @property
    def numbers(self) -> Iterator[Decimal]:
        """The possible values of the typed digits, since a percent may lack its sign."""
        for value in self.final_values:
            yield value.number
            if self.may_be_unsigned_percent and not value.percent:
                yield value.number.scaleb(-2)

    @property
    def likeliest_value(self) -> float:
        """The likeliest value of the quantity."""
        value = self.final_values[0]
        unsigned_percent = self.may_be_unsigned_percent and not value.percent and value.number > 1
        number = float(value.number) / (100 if unsigned_percent else 1)
        return 1 - number if self.opposite else number

    def __str__(self) -> str:
        text = f"{' ≈ '.join(map(str, self.final_values))} {self.unit}".strip()
        if self.quantity.opposite and self.opposite:
            return f"{self.quantity.opposite[0]} {text}"
        in_own_unit = self.quantity.has_unit(self.quantity.name) and not self.unit
        return f"{text} {self.quantity.name}" if in_own_unit and not self.has_wrong_unit else text


def are_consistent(values: Sequence[QuantityValue], within: float = SAME_VALUE) -> bool:
    meant = [value.likeliest_value for value in values]
    return max(meant) - min(meant) <= within * abs(max(meant))


def are_same_value(one: QuantityValue, other: QuantityValue) -> bool:
    return one.has_wrong_unit == other.has_wrong_unit and (
        is_rounding_of(one, other) or is_rounding_of(other, one)
    )


def is_rounding_of(rough: QuantityValue, exact: QuantityValue) -> bool:
    value = 1 - exact.likeliest_value if rough.opposite else exact.likeliest_value
    typed = [each.number for each in rough.final_values]
    return any(
        (rounds_to(value, number) or (count_digits(number) > 1 and truncates_to(value, number)))
        and abs(value - float(number)) <= (MAX_ROUNDING * abs(value) if number else TINY)
        for number in rough.numbers
        if number in typed or typed[0] > 1
    )


def is_one_digit_rounding(earlier: NumericValue, later: NumericValue | None = None) -> bool:
    """Return whether `later` is `earlier` rounded to one significant digit."""
    if later is None or count_digits(later.number) > 1 or later.number == earlier.number:
        return False
    return rounds_to(float(match_percent_scale(later, earlier).number), later.number)


def match_percent_scale(later: NumericValue, earlier: NumericValue) -> NumericValue:
    """Return `earlier` on the scale of `later`.

    In 9.75 ≈ 10% the earlier value is a percent too, and in 0.0975 ≈ 10% it is not.
    """
    percent = NumericValue(earlier.number.scaleb(-2), True)
    lacks_its_sign = later.percent and not earlier.percent and later.number
    return percent if lacks_its_sign and rounds_to(float(percent.number), later.number) else earlier
