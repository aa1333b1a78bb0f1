from collections.abc import Callable, Iterable, Iterator
from math import exp

from grader.kinds import Number, Quantity, Reason
from grader.spec import Exercise, Follows, Mistake

from ..reference.glm import NORMAL, POISSON
from ..reference.solutions.lab_bikeshare import Regression, fit_regression
from .computed import defer_values, map_values, remove_ambiguous_values

FAMILIES = {"linear": NORMAL, "poisson": POISSON}
BIKE_COUNT = Quantity("a number", ("bik*", "rider", "hire", "rental", "more", "fewer"))
RAIN = "weathersit[light rain/snow]"
TERMS = {
    "workingday": ("workingday", "workingday", "It is small once the hour is allowed for."),
    "temp": ("temp", "temp", "temp runs from 0 to 1, so this compares the extremes."),
    "cloudy": ("weathersit[cloudy/misty]", "cloudy/misty", "Clear weather is the baseline."),
    "rain": (RAIN, "light rain/snow", "It compares such an hour with a clear one."),
    "storm": ("weathersit[heavy rain/snow]", "heavy rain/snow", "It rests on a single hour."),
}


def create_result_field(
    model: str,
    name: str,
    prompt: str,
    solution: str,
    read: Callable[[Regression], Iterable[float]],
    quantity: Quantity = BIKE_COUNT,
) -> Number:
    """`read` extracts the answer from the correct fit, and each mistake from a wrong fit."""
    expected = defer_values(lambda: read(fit_regression(FAMILIES[model])))
    mistakes = [
        Mistake(
            "hour_as_number",
            defer_values(lambda: read(fit_regression(FAMILIES[model], hour_as_number=True))),
            "That fit has one slope for hr. Each hour needs its own level.",
        )
    ]
    if model == "poisson":
        logged = defer_values(lambda: read(fit_regression(NORMAL, logged=True)))
        linear = defer_values(lambda: read(fit_regression(NORMAL)))
        mistakes += [
            Mistake("log_of_counts", logged, "That is least squares on log(bikers)."),
            Mistake("family_left_out", linear, "That is the linear fit. Name the Poisson family."),
        ]
    return Number(
        f"lab.bikeshare.{model}.{name}",
        prompt,
        expected,
        solution,
        quantity=quantity,
        idioms=("r ^ 2", "r ^ ( 2 )"),
        words=f"2 log scale {model} regression",
        mistakes=remove_ambiguous_values(mistakes, expected),
    )


def create_coefficient_fields(model: str, task: str) -> Iterator[Number]:
    def create_slope_field(name: str, column: str, words: str, solution: str) -> Number:
        prompt = f"What is the coefficient of {words}?"
        return create_result_field(
            model, name, prompt, solution, lambda fit: [fit.coefficients[column]]
        )

    coding = "This is for January and hour 0. Sum coding changes it, but none of the values below."
    yield create_result_field(
        model, "intercept", f"{task} What is the intercept?", coding, lambda fit: fit.intercepts
    )
    yield from (create_slope_field(name, *term) for name, term in TERMS.items())


def exercise() -> Exercise:
    rain = defer_values(lambda: [fit_regression(POISSON).coefficients[RAIN]])
    return Exercise(
        "lab.bikeshare",
        "Lab: counting bike hires",
        "In the Bikeshare data, bikers counts the hires in one hour. Model it by workingday, temp "
        "and the factors mnth, hr and weathersit. Take clear weather as the baseline. For mnth and "
        "hr, take January and hour 0, or use sum coding.",
        [
            *create_coefficient_fields("linear", "Fit a linear regression."),
            create_result_field(
                "linear",
                "r2",
                "What is R squared?",
                "It is one less the residual sum of squares over the total sum of squares.",
                lambda fit: [fit.r_squared],
                Quantity(
                    "R squared",
                    ("variance", "variation", "explain*"),
                    proportion=True,
                ),
            ),
            create_result_field(
                "linear",
                "negative",
                "How many of the fitted values are below zero?",
                "No count can be, which is one reason to prefer another model.",
                lambda fit: [int((fit.fitted < 0).sum())],
                Quantity("a count", ("fit*", "value", "row", "prediction", "negative"), whole=True),
            ),
            *create_coefficient_fields("poisson", "Fit a Poisson regression."),
            Number(
                "lab.bikeshare.poisson.factor",
                "By what factor does light rain or snow multiply the expected count?",
                map_values(exp, rain),
                "The model is linear in the log of the mean, so exponentiate the coefficient.",
                quantity=Quantity("a factor", ("factor", "multipl*"), proportion=True),
                follows=Follows(["lab.bikeshare.poisson.rain"], exp),
                mistakes=[
                    Mistake("not_exponentiated", rain, "That is the change in the log."),
                    Mistake(
                        "drop_for_factor",
                        map_values(lambda b: 1 - exp(b), rain),
                        "That is the drop.",
                    ),
                ],
            ),
            create_result_field(
                "poisson",
                "deviance",
                "What is the residual deviance?",
                "It is far above the number of rows: counts vary more than a Poisson's would.",
                lambda fit: [fit.deviance],
                Quantity("the deviance", ("deviance",), whole=True),
            ),
            Reason(
                "lab.bikeshare.why",
                "Why does the Poisson model suit these counts better than the linear one?",
                "Its means are never negative, and its variance grows with the mean.",
                "Busy hours vary far more than quiet ones, which a constant variance cannot show.",
                rubric="compares what the two models assume about the mean and the variance.",
                mistakes=[
                    Mistake(
                        "constant_variance_assumed",
                        "Its variance is the same in busy hours as in quiet ones.",
                        "How is a Poisson variable's variance related to its mean?",
                    ),
                    Mistake(
                        "whole_means_assumed",
                        "Its fitted values are whole numbers, as the counts are.",
                        "Look at a few of the fitted values. What do they estimate?",
                    ),
                ],
            ),
        ],
        hint="Code the factors as factors, not as numbers. A Poisson coefficient is a change in "
        "the log of the mean.",
    )
