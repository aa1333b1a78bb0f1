"""Charts a classifier's predictions on a counterexample, beside those of the reference."""

from contextlib import suppress

import numpy as np

from ..charts import GRAPH_STEP_COUNT, Axis, Chart, Point, Series
from ..model.errors import CodeFailedError
from ..spec import Code
from .checking import parse_outcome
from .classifiers import Array, ClassifierCase, Prediction
from .suite import Case, MalformedResultError

GRID_SIZE = 24  # cells along each axis
AXIS_MARGIN = 1.5  # in units of `case.scale`


def draw_boundary(case: Case, code: Code) -> Chart | None:
    """Return None unless `case` has one or two features, and `code` runs on the grid."""
    if isinstance(case, ClassifierCase) and case.X.shape[1] <= 2:
        with suppress(CodeFailedError, MalformedResultError):
            return (draw_probabilities if case.X.shape[1] == 1 else draw_regions)(case, code)
    return None


def draw_probabilities(case: ClassifierCase, code: Code) -> Chart:
    x = create_feature_axis("x", case, 0)
    grid = np.linspace(x.low, x.high, GRAPH_STEP_COUNT + 1)[:, None]
    actual, expected = (
        np.c_[grid, np.nan_to_num(prediction.probabilities[:, 0]).clip(0, 1)]
        for prediction in predict_grid(case, code, grid)
    )
    return Chart(
        "The counterexample. With two classes, the decision boundary is where a curve crosses 0.5.",
        x,
        Axis("probability of class 0", -0.05, 1.05, (0, 0.5, 1)),
        (
            Series("yours", "line", convert_to_points(case, actual)),
            Series("right", "dashes", convert_to_points(case, expected)),
            *draw_training_rows(case, np.c_[case.X, case.y == 0]),
        ),
    )


def draw_regions(case: ClassifierCase, code: Code) -> Chart:
    x, y = create_feature_axis("x1", case, 0), create_feature_axis("x2", case, 1)
    cell_size = np.array([x.high - x.low, y.high - y.low]) / GRID_SIZE
    grid = cell_size * (np.indices((GRID_SIZE, GRID_SIZE)).reshape(2, -1).T + 0.5) + [x.low, y.low]
    actual, expected = (np.array(p.labels) == 0 for p in predict_grid(case, code, grid))
    corners = np.c_[grid[actual] - cell_size / 2, grid[actual] + cell_size / 2].reshape(-1, 2)
    expected = expected.reshape(GRID_SIZE, GRID_SIZE)
    centers = grid.reshape(GRID_SIZE, GRID_SIZE, 2)
    x_edges = centers[1:][expected[1:] != expected[:-1]] - [cell_size[0] / 2, 0]
    y_edges = centers[:, 1:][expected[:, 1:] != expected[:, :-1]] - [0, cell_size[1] / 2]
    return Chart(
        "The counterexample. The shading should end at the dots.",
        x,
        y,
        (
            Series("where yours predicts class 0", "region", convert_to_points(case, corners)),
            Series("the right boundary", "dots", convert_to_points(case, np.r_[x_edges, y_edges])),
            *draw_training_rows(case, case.X),
        ),
    )


def predict_grid(case: ClassifierCase, code: Code, grid: Array) -> tuple[Prediction, Prediction]:
    """Return the predictions of `code` and of the reference."""
    suite, trial = case.suite, case.create_trial(queries=grid)
    if (expected := suite.run_trusted(suite.references[0], trial)) is None:
        raise MalformedResultError("The reference is undefined on the grid.")
    return parse_outcome(suite, trial, code.perform([trial])[0]).value, expected


def draw_training_rows(case: ClassifierCase, positions: Array) -> tuple[Series, Series]:
    other_label = "class 1" if case.y.max() == 1 else "other classes"
    return (
        Series("class 0", "circles", convert_to_points(case, positions[case.y == 0])),
        Series(other_label, "crosses", convert_to_points(case, positions[case.y != 0])),
    )


def create_feature_axis(label: str, case: ClassifierCase, column: int) -> Axis:
    low, high = float(case.X[:, column].min()), float(case.X[:, column].max())
    margin = AXIS_MARGIN * float(case.scale[column])
    return Axis(label, low - margin, high + margin, (low, high))


def convert_to_points(case: ClassifierCase, rows: Array) -> tuple[Point, ...]:
    decimals = 3 - min(0, int(np.log10(case.scale.min())))
    return tuple((x, y) for x, y in rows.round(decimals).tolist())
