from math import exp
from random import Random
from typing import Any

from grader.kinds import Number
from grader.spec import Exercise, Follows, Mistake

from ..reference.solutions.ex_4_6 import GradeModel
from .sketches import plot_on_logistic_curve, plot_on_study_curve
from .terms import COMPLEMENT, HOURS, LOG_ODDS, PROBABILITY

TEXTBOOK_MODEL = GradeModel(intercept=-6, per_hour=0.05, per_gpa=1)
NO_A = (*COMPLEMENT, "a b", "a c", "an f", "grade b", "lower grade", "below an a", "than an a")
GPA, STUDY_TIME = ("gpa", "x 2"), ("hour", "hr", "hrs", "h", "x 1")


def exercise(
    model: GradeModel = TEXTBOOK_MODEL, hours: float = 40, gpa: float = 3.5, target: float = 0.5
) -> Exercise:
    log_odds, probability = (
        model.compute_log_odds(hours, gpa),
        model.compute_probability(hours, gpa),
    )
    needed = model.compute_hours(target, gpa)
    return Exercise(
        "4.6",
        "The chance of an A",
        "A logistic regression predicts whether a statistics student gets an A from hours of "
        "study (X1) and GPA (X2). The fit is\n\n"
        f"    log odds = {model.intercept:g} + {model.per_hour} X1 + {model.per_gpa} X2",
        [
            Number(
                "4.6a",
                f"A student with a GPA of {gpa} studies for {hours} hours. What is their "
                "probability of an A?",
                probability,
                f"The log odds are {model.intercept} + {model.per_hour} * {hours} + "
                f"{model.per_gpa} * {gpa} = {log_odds:g}, so the probability is "
                f"exp({log_odds:g}) / (1 + exp({log_odds:g})) = {probability:.4f}.",
                quantity=PROBABILITY,
                chart=plot_on_logistic_curve,
                givens={GPA: gpa, STUDY_TIME: hours},
                aside=("odds", *LOG_ODDS),
                other_case=NO_A,
                mistakes=[
                    Mistake(
                        "log_odds_as_probability",
                        log_odds,
                        "That is the log odds. A probability lies between 0 and 1.",
                    ),
                    Mistake(
                        "odds_as_probability", exp(log_odds), "That is the odds. One step to go."
                    ),
                    Mistake(
                        "complement",
                        1 - probability,
                        "That is the chance of missing an A. Check the sign in the exponent.",
                    ),
                    Mistake(
                        "gpa_not_multiplied",
                        model.compute_probability(hours, gpa=1),
                        "Each coefficient multiplies its predictor, the GPA's too.",
                    ),
                    Mistake(
                        "gpa_term_dropped",
                        model.compute_probability(hours, gpa=0),
                        "That leaves the GPA term out of the log odds.",
                    ),
                    Mistake(
                        "intercept_dropped",
                        model._replace(intercept=0).compute_probability(hours, gpa),
                        "That leaves the intercept out of the log odds.",
                    ),
                    Mistake(
                        "coefficient_misread",
                        model._replace(per_hour=10 * model.per_hour).compute_probability(
                            hours, gpa
                        ),
                        "Check the decimal point in the coefficient of hours.",
                    ),
                ],
            ),
            Number(
                "4.6b",
                f"How many hours in all would give that student a {target:.0%} chance of an A?",
                needed,
                f"A probability of {target} means log odds of "
                f"{model.compute_log_odds(needed, gpa):g}. Setting "
                f"{model.compute_log_odds(0, gpa):g} + {model.per_hour} X1 equal to that gives "
                f"X1 = {needed:g}.",
                quantity=HOURS,
                chart=lambda actual: plot_on_study_curve(
                    lambda h: model.compute_probability(h, gpa),
                    actual,
                    axis_range=5 / model.per_hour,
                ),
                givens={GPA: gpa, PROBABILITY.names: target},
                aside=("odds", *LOG_ODDS, *PROBABILITY.names),
                idioms=("at least", "or more", "x >", "x 1 >"),
                follows=Follows(
                    ["4.6a"], lambda actual: hours + model.compute_extra_hours(actual, target)
                ),
                mistakes=[
                    Mistake(
                        "gpa_term_dropped",
                        model.compute_hours(target, gpa=0),
                        "That leaves out the GPA term, which still adds to the log odds.",
                    ),
                    Mistake(
                        "gpa_not_multiplied",
                        model.compute_hours(target, gpa=1),
                        "Each coefficient multiplies its predictor, the GPA's too.",
                    ),
                    Mistake(
                        "gpa_sign_slip",
                        model.compute_hours(target, -gpa),
                        "Check the sign of the GPA term as it crosses the equals sign.",
                    ),
                    Mistake(
                        "extra_hours_only",
                        needed - hours,
                        "That is the extra study time. The question asks for the total.",
                    ),
                    Mistake(
                        "probability_as_log_odds",
                        (target - model.compute_log_odds(0, gpa)) / model.per_hour,
                        "The linear formula gives log odds. Convert the probability first.",
                    ),
                ],
            ),
        ],
        hint="The linear formula gives log odds. Go from log odds to odds to probability, or the"
        " other way.",
        words=f"student GPA {gpa} study hours {hours} grade top earn score receive class course "
        "chance probability logistic regression sigmoid coefficient spend shot",
    )


def draw(random: Random) -> dict[str, Any]:
    """The hours that are needed come out whole."""
    per_hour, per_gpa = random.choice([0.02, 0.04, 0.05, 0.08]), random.choice([0.5, 0.8, 1, 1.2])
    gpa, needed = random.randrange(24, 40) / 10, random.choice([*range(20, 48), *range(53, 80)])
    model = GradeModel(round(-per_hour * needed - per_gpa * gpa, 2), per_hour, per_gpa)
    return {"model": model, "hours": 5 * (needed // 5 - random.randint(1, 3)), "gpa": gpa}
