from functools import partial
from math import isfinite
from random import Random
from typing import Any

from grader.formulas.forms import polynomial_in
from grader.kinds import Number, Quantity
from grader.kinds.equation import Constraints
from grader.kinds.formula import Formula
from grader.spec import Exercise, Follows, Mistake

from ..reference.solutions.ex_4_12 import (
    AGREEMENT,
    LOGISTIC_LOG_ODDS,
    SOFTMAX_LOG_ODDS,
    Line,
    compute_logistic_line,
    format_constraints,
)
from .fruit_symbols import ALPHAS, APPLE, LOGISTIC, ORANGE, SOFTMAX, create_scope_for_fit
from .kinds.share import Share
from .symbols import substitute_x

TEXTBOOK_FIT, TEXTBOOK_ORANGE, TEXTBOOK_APPLE = Line(2, -1), Line(1.2, -2), Line(3, 0.6)
SHARE_OF_ROWS = Quantity(
    "a fraction",
    ("agree*", "time", "observations", "rows"),
    proportion=True,
)
SWAPPED_HINT = "That is apple against orange."
REVERSED_ORDER = tuple(
    f"apple* {word} orange" for word in ("vs", "versus", "against", "to", "over")
)


def draw(random: Random) -> dict[str, Any]:
    """Six different sizes, so that no difference is 0 and no two roles can be confused."""
    tenths = [n * random.choice([-1, 1]) / 10 for n in random.sample(range(4, 41, 2), 6)]
    return {"fit": Line(*tenths[:2]), "orange": Line(*tenths[2:4]), "apple": Line(*tenths[4:])}


def extract_terms(line: str) -> tuple[str, str]:
    """Return the intercept and the slope of a student's answer to (b)."""
    return substitute_x(line, 0), f"{substitute_x(line, 1)} - {substitute_x(line, 0)}"


def derive_constraints(fit: Line, line: str) -> str:
    return ", ".join(f"{term} = {b:g}" for term, b in zip(extract_terms(line), fit, strict=True))


def derive_coefficient(n: int, orange: Line, apple: Line, line: str) -> float | None:
    bindings = {a.name: [value] for a, value in zip(ALPHAS, (*orange, *apple), strict=True)}
    (value,) = SOFTMAX.evaluate_at(extract_terms(line)[n], **bindings)
    return value if value and isfinite(value) else None


def create_coefficient_field(n: int, orange: Line, apple: Line) -> Number:
    expected = compute_logistic_line(orange, apple)[n]
    return Number(
        f"4.12d.b{n}",
        f"On other data, the softmax fit is alpha_orange0 = {orange.intercept:g}, alpha_orange1 = "
        f"{orange.slope:g}, alpha_apple0 = {apple.intercept:g} and alpha_apple1 = {apple.slope:g}. "
        f"What is beta_{n} in the logistic fit?",
        expected,
        f"It is alpha_orange{n} - alpha_apple{n} = {orange[n]:g} - ({apple[n]:g}) = {expected:g}.",
        points=0.5,
        quantity=Quantity("a number", (["intercept", "slope"][n], "coefficient")),
        aside=("alpha", "α"),
        words="difference minus",
        other_case=REVERSED_ORDER,
        label=tuple(f"{name} {n}" for name in ("beta", "β", "b", "beta hat")),
        follows=Follows(["4.12b"], partial(derive_coefficient, n, orange, apple)),
        mistakes=[
            Mistake("classes_swapped", -expected, SWAPPED_HINT),
            Mistake("sign_slip", orange[n] + apple[n], "Check the sign of the apple coefficient."),
            Mistake("apple_ignored", orange[n], "The apple coefficients count too."),
        ],
    )


def exercise(
    fit: Line = TEXTBOOK_FIT, orange: Line = TEXTBOOK_ORANGE, apple: Line = TEXTBOOK_APPLE
) -> Exercise:
    return Exercise(
        "4.12",
        "Logistic and softmax coding",
        "A fruit is an orange or an apple, and x is its one feature. A logistic regression has\n\n"
        f"    Pr(orange | x) = exp({LOGISTIC_LOG_ODDS})/(1 + exp({LOGISTIC_LOG_ODDS}))\n\n"
        "and a softmax model has\n\n"
        f"    Pr(orange | x) = exp(u)/(exp(u) + exp(v))\n    u = {ORANGE}\n    v = {APPLE}",
        [
            Formula(
                "4.12a",
                "What are the log odds of orange against apple in the logistic model?",
                LOGISTIC_LOG_ODDS,
                "The two probabilities share a denominator, so the odds are "
                f"exp({LOGISTIC_LOG_ODDS}). Take the log.",
                points=0.5,
                scope=LOGISTIC,
                other_case=REVERSED_ORDER,
                asks="log_odds",
                form=polynomial_in("x"),
                mistakes=[
                    Mistake("odds_as_log_odds", "odds", "Those are the odds. One step to go."),
                    Mistake("probability_as_log_odds", "p_orange", "That is the probability."),
                    Mistake("classes_swapped", "-log_odds", SWAPPED_HINT),
                    Mistake("predictor_omitted", "beta_0 + beta_1", "The slope multiplies x."),
                ],
            ),
            Formula(
                "4.12b",
                "What are they in the softmax model, in terms of the four alphas and x?",
                SOFTMAX_LOG_ODDS,
                "The denominators cancel, so the odds are exp(u)/exp(v), and their log is u - v.",
                scope=SOFTMAX,
                other_case=REVERSED_ORDER,
                asks="log_odds",
                form=polynomial_in("x"),
                mistakes=[
                    Mistake("odds_as_log_odds", "odds", "Those are the odds. One step to go."),
                    Mistake("classes_swapped", "-log_odds", SWAPPED_HINT),
                    Mistake("apple_ignored", ORANGE, "The apple coefficients count too."),
                    Mistake(
                        "ratio_of_logs",
                        f"({ORANGE})/({APPLE})",
                        "The log of a ratio is not the ratio of the logs.",
                    ),
                    Mistake(
                        "sign_slip",
                        f"{ORANGE} - {APPLE}",
                        "When you subtract a sum, every term of it changes sign.",
                    ),
                ],
            ),
            Constraints(
                "4.12c",
                f"The logistic fit is beta_0 = {fit.intercept:g} and beta_1 = {fit.slope:g}. Give "
                "all that this says about the softmax fit to the same data.",
                format_constraints(fit),
                "The log odds must agree at every x, so their intercepts and their slopes agree. "
                "Nothing more is fixed: adding the same line to u and v changes no probability.",
                scope=create_scope_for_fit(fit),
                asks="0",
                follows=Follows(["4.12b"], partial(derive_constraints, fit)),
                mistakes=[
                    Mistake(
                        "coefficients_copied",
                        f"{fit.intercept:g}, {fit.slope:g}",
                        "Numbers alone do not say it. Give equations that the alphas satisfy.",
                    ),
                    Mistake(
                        "apple_ignored",
                        f"alpha_orange0 = {fit.intercept:g}, alpha_orange1 = {fit.slope:g}",
                        "The apple coefficients count too.",
                    ),
                    Mistake(
                        "softmax_thought_unique",
                        f"{format_constraints(fit)}, alpha_apple0 = 0, alpha_apple1 = 0",
                        "That is one solution among many. What do they all have in common?",
                    ),
                    Mistake(
                        "classes_swapped",
                        format_constraints(Line(-fit.intercept, -fit.slope)),
                        SWAPPED_HINT,
                    ),
                ],
            ),
            create_coefficient_field(0, orange, apple),
            create_coefficient_field(1, orange, apple),
            Share(
                "4.12e",
                "Both models of (d) label the same test set. On what fraction of it do they agree?",
                AGREEMENT,
                "They have the same log odds at every x, so they always give the same label.",
                points=0.5,
                quantity=SHARE_OF_ROWS,
                words="half every never none",
                mistakes=[
                    Mistake("models_thought_unrelated", 0.5, "Compare the two models' log odds.")
                ],
            ),
        ],
        hint="Divide one class's probability by the other's. Only what survives in that ratio "
        "can be estimated.",
        words="orange apple fruit logistic regression softmax friend identical agreement coincide "
        "parameterisation parameterization log odds",
    )
