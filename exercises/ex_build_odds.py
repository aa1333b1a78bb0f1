from grader.kinds.program import Program
from grader.properties.functions import FunctionSuite
from grader.spec import Exercise, Mistake

from ..reference.odds import logit, to_odds, to_probability

STUB = """def odds(p):
    raise NotImplementedError


answers["build.odds"] = odds"""


def exercise() -> Exercise:
    suite = FunctionSuite(
        [to_odds],
        draw_arguments=lambda uniform, row_count: [round(0.01 + 0.98 * uniform(), 2)],
        result_description="a number",
        normalize_result=float,
    )
    field = Program(
        "build.odds",
        "Write a function that takes one probability, between 0 and 1, and returns its odds.",
        to_odds,
        "The odds are the chance that it happens over the chance that it does not.",
        mistakes=[
            Mistake("conversion_backwards", to_probability, "this turns odds into a probability."),
            Mistake("log_odds_as_odds", logit, "these are the log odds."),
            Mistake("odds_against", lambda p: 1 / to_odds(p), "these are the odds against."),
        ],
        suite=suite,
        stub=STUB,
    )
    return Exercise(
        "build.odds",
        "Write the odds",
        "Odds are another scale for chance.",
        [field],
        hint="The odds compare the chance of an event with the chance of its opposite.",
    )
