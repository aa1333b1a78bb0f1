"""Figures drawn in characters, so that they fit in a terminal and in a sheet."""

from collections.abc import Iterable

COLUMNS_PER_UNIT, ROWS_PER_UNIT, UNITS = 10, 4, 5


def draw_scatter(points: Iterable[tuple[float, float, str]]) -> str:
    """Draw each (x1, x2, mark) on axes from 0 to 5, with the line x2 = x1 dotted."""
    top, expected = UNITS * ROWS_PER_UNIT, UNITS * COLUMNS_PER_UNIT
    grid = [[" "] * (expected + 1) for _ in range(top + 1)]
    diagonal = [(row / ROWS_PER_UNIT, row / ROWS_PER_UNIT, ".") for row in range(top + 1)]
    for x1, x2, mark in [*diagonal, *points]:
        grid[round(x2 * ROWS_PER_UNIT)][round(x1 * COLUMNS_PER_UNIT)] = mark
    ticks = {unit * ROWS_PER_UNIT: f"{unit} +" for unit in range(UNITS + 1)}
    lines = [
        "x2",
        *(ticks.get(row, "  |") + "".join(grid[row][1:]) for row in range(top, 0, -1)),
        "0 +" + "+".rjust(COLUMNS_PER_UNIT, "-") * UNITS + " x1",
        "  0" + "".join(str(unit).rjust(COLUMNS_PER_UNIT) for unit in range(1, UNITS + 1)),
    ]
    return "\n".join(f"    {line}".rstrip() for line in lines)
