"""The HTML fragments that all pages share: a setting, a question, a verdict and a solution."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from math import isclose
from typing import Any

from markupsafe import Markup

from ...charts import Axis, Chart, Point, Series
from ...kinds.table import Table
from ...model.codes import Status
from ...model.errors import UnreadableError
from ...model.results import Verdict
from ...spec import Exercise, Field, get_alternatives
from ..exercises import format_expected_answer
from .markup import render_prose
from .rendering import render_template

LONG_DECIMAL = re.compile(r"(\.0*\d{4})\d+")

type FieldTuple = tuple[Field[Any], ...]  # hashable, to serve as a cache key


@lru_cache(maxsize=1024)
def render_setting(exercise: Exercise) -> Markup:
    text_figure, chart = exercise.figure or ("", None)
    text = exercise.setting.replace(text_figure, "")
    return render_template("setting.html", text=text, figure=render_chart(chart))


def render_question(field: Field[Any]) -> Markup:
    """Render the prompt and any lettered options, which follow the first line of instructions."""
    return render_prose("\n".join([field.prompt, *field.instructions.split("\n")[1:]]))


@lru_cache(maxsize=1024)
def render_solution(field: Field[Any]) -> Markup:
    try:
        return render_template("solution.html", field=field, expected=format_expected_answer(field))
    except UnreadableError as error:  # a data set is not installed
        return Markup("<p>{}</p>").format(error)


def render_answer(
    verdict: Verdict, exercise: Exercise, field: Field[Any], verdicts_by_id: Mapping[str, Verdict]
) -> Markup:
    """Render `verdict`. `verdicts_by_id` holds the same student's verdicts.

    A table omits any rate that would reveal an answer which that student has not yet solved.
    """
    unsolved_fields: FieldTuple = ()
    if isinstance(field, Table):
        unsolved_ids = {id for id, v in verdicts_by_id.items() if v.status is not Status.CORRECT}
        unsolved_fields = tuple(
            other
            for other in exercise.fields
            if other.id in unsolved_ids
            and other.follows
            and [*other.follows.earlier] == [field.key]
        )
    return render_verdict(verdict, field, unsolved_fields)


@lru_cache(maxsize=4096)
def render_verdict(
    verdict: Verdict, field: Field[Any] | None = None, unsolved_fields: FieldTuple = ()
) -> Markup:
    # Digits beyond a figure's resolution are dropped, for more cache hits.
    if field and (values_json := LONG_DECIMAL.sub(r"\1", verdict.chart_values)):
        figure = render_answer_figure(field, values_json, unsolved_fields)
    else:
        figure = render_chart(verdict.chart)
    return render_template("answer.html", verdict=verdict, field=field, figure=figure)


@lru_cache(maxsize=1024)
def render_answer_figure(
    field: Field[Any], values_json: str, unsolved_fields: FieldTuple
) -> Markup:
    if values := json.loads(values_json):
        with suppress(ArithmeticError, ValueError):  # a value outside the domain has no figure
            if isinstance(field, Table):
                return render_confusion_matrix(field, [*map(tuple, values)], unsolved_fields)
            return render_chart(field.chart(values[0]) if field.chart else None)
    return Markup()


def render_confusion_matrix(
    field: Table, orientations: list[Any], unsolved_fields: FieldTuple
) -> Markup:
    """An unlabeled table has several `orientations`. The accepted one is shown, if there is one."""
    cells = next((c for c in orientations if c in get_alternatives(field.answer)), orientations[0])
    answers = [other.follows.compute(cells) for other in unsolved_fields if other.follows]
    hidden_rates = [rate for x in answers if isinstance(x, float) for rate in (x, 1 - x)]
    rates = [
        (name, formula, None if any(isclose(rate, hidden) for hidden in hidden_rates) else rate)
        for name, formula, rate in iter_confusion_rates(*cells)
    ]
    return render_template("table.html", classes=field.classes, cells=cells, rates=rates)


def iter_confusion_rates(tn: int, fp: int, fn: int, tp: int) -> Iterator[tuple[str, str, float]]:
    for name, formula, numerator, denominator in [
        ("Accuracy", "(TN + TP) / all", tn + tp, tn + fp + fn + tp),
        ("Sensitivity", "TP / (TP + FN)", tp, tp + fn),
        ("Specificity", "TN / (TN + FP)", tn, tn + fp),
        ("Precision", "TP / (TP + FP)", tp, tp + fp),
    ]:
        if denominator:
            yield name, formula, numerator / denominator


LEFT, RIGHT, TOP, BOTTOM = 52, 392, 8, 196  # the plot area, in the viewBox of chart.html
# The SVG path that is drawn at each point of a scatter series, by shape.
MARKER_PATHS = {
    "circles": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "crosses": "m-4-4l8 8m0-8l-8 8",
    "dots": "h.1",
    "yours": "m0-7l7 7l-7 7l-7-7z",
}


@lru_cache(maxsize=256)
def render_chart(chart: Chart | None) -> Markup:
    if not chart:
        return Markup()
    return render_template(
        "chart.html",
        chart=chart,
        plot_area=(LEFT, RIGHT, TOP, BOTTOM),
        x_ticks=[(tick, scale_value(tick, chart.x, LEFT, RIGHT)) for tick in chart.x.ticks],
        y_ticks=[(tick, scale_value(tick, chart.y, BOTTOM, TOP)) for tick in chart.y.ticks],
        format_series_path=format_series_path,
        format_legend_path=format_legend_path,
    )


def scale_value(value: float, axis: Axis, start: int, end: int) -> float:
    """Map `value` from the range of `axis` to the coordinates from `start` to `end`."""
    fraction = (value - axis.low) / ((axis.high - axis.low) or 1)
    return round(start + (end - start) * fraction, 1)


@lru_cache(maxsize=256)
def format_series_path(series: Series, x_axis: Axis, y_axis: Axis) -> str:
    points = [
        (scale_value(x, x_axis, LEFT, RIGHT), scale_value(y, y_axis, BOTTOM, TOP))
        for x, y in series.points
    ]
    return format_svg_path(series.shape, points)


def format_legend_path(shape: str) -> str:
    points: list[Point] = [(2, 2), (26, 14)] if shape == "region" else [(2, 8), (26, 8)]
    return format_svg_path(shape, [(14, 8)] if shape in MARKER_PATHS else points)


def format_svg_path(shape: str, points: list[Point]) -> str:
    if shape in MARKER_PATHS:
        return "".join(f"M{x} {y}{MARKER_PATHS[shape]}" for x, y in points)
    if shape == "region":
        corners = zip(points[::2], points[1::2], strict=True)
        return "".join(f"M{x} {y}H{right}V{top}H{x}z" for (x, y), (right, top) in corners)
    return "M" + " ".join(f"{x} {y}" for x, y in points)
