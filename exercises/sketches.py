"""Charts for the pages. Each is drawn from the question or the student's answer, not the key."""

from collections.abc import Callable, Sequence
from functools import partial

from grader.charts import Axis, Chart, Point, Series, graph

from ..reference.odds import logistic, logit, to_probability
from ..reference.solutions.ex_4_7 import compute_density

PROBABILITY_AXIS = Axis("probability", -0.05, 1.05, (0, 0.5, 1))


def plot_on_logistic_curve(probability: float) -> Chart:
    actual = logit(probability)
    x = Axis("log odds", min(actual - 1, -4), max(actual + 1, 4), (round(actual, 2),))
    curve = Series("the logistic curve", "line", graph(logistic, x))
    caption = "Your probability goes with these log odds. They should be those of the fit."
    return Chart(
        caption, x, PROBABILITY_AXIS, (curve, Series("yours", "yours", ((actual, probability),)))
    )


def plot_on_study_curve(
    compute_probability: Callable[[float], float], hours: float, axis_range: float
) -> Chart:
    x = Axis("hours of study", hours - axis_range, hours + axis_range, (hours,))
    actual = Series("yours", "yours", ((hours, compute_probability(hours)),))
    caption = "The chance of an A that the model gives for your hours."
    return Chart(
        caption,
        x,
        PROBABILITY_AXIS,
        (Series("the model", "line", graph(compute_probability, x)), actual),
    )


def plot_on_odds_curve(odds: float) -> Chart:
    if odds <= 0:
        raise ValueError("odds are positive")
    x, probability = Axis("odds", 0, max(2 * odds, 2), (round(odds, 2),)), to_probability(odds)
    curve = Series("matching pairs", "line", graph(to_probability, x))
    caption = "Your answer, and what it converts back to. That should be the question's number."
    y = PROBABILITY_AXIS._replace(ticks=(probability,))
    return Chart(caption, x, y, (curve, Series("yours", "yours", ((odds, probability),))))


def plot_densities(x: float, mean_yes: float, mean_no: float, variance: float) -> Chart:
    axis_range = 3 * variance**0.5
    profit = Axis("profit, X", mean_no - axis_range, mean_yes + axis_range, (mean_no, x, mean_yes))
    yes, no = (
        partial(compute_density, mean=mean, variance=variance) for mean in (mean_yes, mean_no)
    )
    return Chart(
        f"Bayes' theorem weighs the two heights at X = {x} by the priors.",
        profit,
        Axis("density", 0, 1.1 * yes(mean_yes)),
        (
            Series("pays", "line", graph(yes, profit)),
            Series("does not", "dashes", graph(no, profit)),
            Series(f"at X = {x}", "circles", ((x, yes(x)), (x, no(x)))),
        ),
    )


def plot_labeled_points(cases: Sequence[tuple[float, float, int]]) -> Chart:
    zeros, ones = (tuple((x1, x2) for x1, x2, y in cases if y == k) for k in (0, 1))
    x1, x2 = (Axis(name, 0, 5, tuple(range(6))) for name in ("x1", "x2"))
    boundary = Series("x1 = x2", "dashes", ((0, 0), (5, 5)))
    series = Series("class 0", "circles", zeros), Series("class 1", "crosses", ones), boundary
    return Chart("The training cases and the decision boundary.", x1, x2, series)


def plot_roc_curve(actual: Sequence[Point]) -> Chart:
    x, y = (Axis(f"{name} positive rate", -0.03, 1.03, (0, 0.5, 1)) for name in ("false", "true"))
    series = (
        Series("yours", "line", tuple((a, b) for a, b in actual)),
        Series("guessing", "dashes", ((0, 0), (1, 1))),
    )
    return Chart("Your ROC curve. A good classifier hugs the top left corner.", x, y, series)
