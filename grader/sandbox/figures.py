"""Converts matplotlib figures to data. A figure is rendered only if it is given as an answer."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..spec import Drawing
from . import limits

MAX_SERIES, MAX_RECORDED_AXES = 20, 4
last_shown_figures: list[Any] = []  # closed by plt.show()


def close_figures() -> None:
    if (plt := sys.modules.get("matplotlib.pyplot")) and plt.get_fignums():
        plt.close("all")


def list_open_figures() -> list[Any]:
    plt = sys.modules.get("matplotlib.pyplot")
    return [plt.figure(number) for number in plt.get_fignums()] if plt else []


def patch_pyplot(plt: Any) -> None:
    """Make `savefig` write a blank PNG, since rendering takes longer than a whole notebook."""
    blank_png, original_savefig = io.BytesIO(), plt.Figure.savefig
    original_savefig(plt.Figure((0.1, 0.1)), blank_png, format="png")

    def savefig(figure: Any, file: Any, *arguments: Any, **options: Any) -> None:
        if hasattr(file, "write") or not str(file).lower().endswith(".png"):
            original_savefig(figure, file, *arguments, **options)
        else:
            with open(file, "wb") as stream:  # noqa: PTH123
                stream.write(blank_png.getvalue())

    def show(*arguments: Any, **options: Any) -> None:
        last_shown_figures[:] = list_open_figures() or last_shown_figures
        close_figures()

    plt.Figure.savefig, plt.show = savefig, show


@contextmanager
def capture_figures() -> Iterator[list[Any]]:
    """Yield a list that, on exit, holds the figures that were drawn in the block."""
    close_figures()
    last_shown_figures.clear()
    figures: list[Any] = []
    yield figures
    figures += [figure for figure in [*last_shown_figures, *list_open_figures()] if figure.axes]
    close_figures()


def capture_changed_figure() -> Drawing | None:
    """Return the short series of the current figure, if it has changed since the last call."""
    plt = sys.modules.get("matplotlib.pyplot")
    figure = plt.gcf() if plt and plt.get_fignums() else next(reversed(last_shown_figures), None)
    if not figure or not figure.stale or len(figure.axes) > MAX_RECORDED_AXES:
        return None
    drawing, figure.stale = to_drawing(figure, render_png=False), False
    series = [points for points in drawing.series if len(points) <= limits.MAX_RECORDED_POINTS]
    return drawing._replace(series=series) if series else None


def get_figure(value: Any) -> Any:
    """Return the figure if `value` is one, an Axes, a seaborn grid, or the result of plot()."""
    if isinstance(value, np.ndarray):
        value = next(value.flat, None)
    elif isinstance(value, list | tuple):
        value = next(iter(value), None)
    is_artist = type(value).__module__.startswith(("matplotlib.", "seaborn."))
    return getattr(value, "figure", None) if is_artist else None


def to_drawing(figure: Any, render_png: bool) -> Drawing:
    lines = [line.get_xydata() for axes in figure.axes for line in axes.lines]
    markers = [group.get_offsets() for axes in figure.axes for group in axes.collections]
    bars = [
        [(bar.get_center()[0], bar.get_height()) for bar in group]
        for axes in figure.axes
        for group in axes.containers
        if hasattr(group, "patches")
    ]
    series = [
        np.asarray(points, float).reshape(-1, 2)[: limits.MAX_SERIES_POINTS]
        for points in lines + markers + bars
    ]
    singles = [points for points in series if len(points) == 1]  # drawn one at a time, in a loop
    series = [*([np.vstack(singles)] if singles else []), *(p for p in series if len(p) > 1)]
    titles = [axes.get_title(side) for axes in figure.axes for side in ("center", "left", "right")]
    png = io.BytesIO()
    if render_png:
        figure.savefig(png, format="png", dpi=min(100, 1200 / max(figure.get_size_inches())))
    return Drawing(
        [points.tolist() for points in series[:MAX_SERIES]],
        any([*titles, figure.get_suptitle()]),
        any([figure.get_supxlabel(), *(axes.get_xlabel() for axes in figure.axes)]),
        any([figure.get_supylabel(), *(axes.get_ylabel() for axes in figure.axes)]),
        png.getvalue(),
    )
