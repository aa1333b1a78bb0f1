"""Vectors and matrices in two dimensions, which is enough for products not to commute.

Importing numpy would take longer than grading a sheet. Mismatched shapes raise `TypeError`.
"""

from dataclasses import dataclass
from operator import add, mul


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: tuple[tuple[float, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def __add__(self, other: Value) -> Matrix:
        if not isinstance(other, Matrix) or self.shape != other.shape:
            raise TypeError
        pairs = zip(self.rows, other.rows, strict=True)
        return Matrix(tuple([tuple(map(add, *pair, strict=True)) for pair in pairs]))

    def __sub__(self, other: Value) -> Matrix:
        return self + -other

    def __neg__(self) -> Matrix:
        return -1.0 * self

    def __rmul__(self, factor: float) -> Matrix:
        return Matrix(tuple([tuple([factor * entry for entry in row]) for row in self.rows]))

    def __truediv__(self, divisor: float) -> Matrix:
        return 1 / divisor * self

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Matrix):
            return other * self
        if len(self.rows[0]) != len(other.rows):
            raise TypeError
        columns = list(zip(*other.rows, strict=True))
        rows = [
            tuple([sum(map(mul, row, column, strict=True)) for column in columns])
            for row in self.rows
        ]
        return rows[0][0] if len(rows) == len(columns) == 1 else Matrix(tuple(rows))


type Value = float | Matrix


def get_entries(value: Value) -> list[float]:
    return [entry for row in value.rows for entry in row] if isinstance(value, Matrix) else [value]


def get_square_entries(value: Value) -> list[float]:
    if not isinstance(value, Matrix) or value.shape != (2, 2):
        raise TypeError
    return get_entries(value)


def compute_determinant(value: Value) -> float:
    a, b, c, d = get_square_entries(value)
    return a * d - b * c


def invert_matrix(value: Value) -> Matrix:
    a, b, c, d = get_square_entries(value)
    determinant = a * d - b * c
    return Matrix(((d / determinant, -b / determinant), (-c / determinant, a / determinant)))


def transpose_value(value: Value) -> Value:
    return Matrix(tuple(zip(*value.rows, strict=True))) if isinstance(value, Matrix) else value


def get_entry(index: int, entry_count: int, value: Value) -> float:
    if len(get_entries(value)) != entry_count:
        raise TypeError
    return get_entries(value)[index]
