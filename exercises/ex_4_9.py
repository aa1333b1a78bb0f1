from random import Random
from typing import Any

from grader.kinds import Contrast, Number
from grader.spec import Exercise, Mistake

from ..reference.odds import logistic, logit, to_odds, to_probability
from .sketches import plot_on_odds_curve
from .terms import COMPLEMENT, LOG_ODDS, ODDS, PROBABILITY

BACKWARDS = (
    "That is the conversion run backwards. Start from odds = p / (1 - p), and see which is given."
)
DEFAULTING = Contrast(
    ("default*",), ("pay", "paying", "paid", "repay*", "repaid", "settl*", "solvent")
)


def exercise(odds: float = 0.37, chance: float = 0.16) -> Exercise:
    return Exercise(
        "4.9",
        "Odds and probabilities",
        "A lender describes the risk of a credit card default sometimes by its odds, and "
        "sometimes by its probability.",
        [
            Number(
                "4.9a",
                f"Among people whose odds of default are {odds}, what fraction will default?",
                to_probability(odds),
                f"Solving p / (1 - p) = {odds} gives p = {odds} / {1 + odds:g} = "
                f"{to_probability(odds):.4f}.",
                quantity=PROBABILITY,
                givens={("odds",): odds},
                says=("fraction", "proportion", "share", "people", "will default"),
                aside=("odds", *LOG_ODDS),
                contrasts=[DEFAULTING],
                other_case=COMPLEMENT,
                chart=lambda actual: plot_on_odds_curve(to_odds(actual)),
                mistakes=[
                    Mistake("conversion_backwards", to_odds(odds), BACKWARDS),
                    Mistake(
                        "odds_as_probability", odds, "Odds are not a probability. Convert them."
                    ),
                    Mistake(
                        "complement", 1 - to_probability(odds), "That fraction does not default."
                    ),
                    Mistake("odds_as_log_odds", logistic(odds), "These are odds, not log odds."),
                ],
            ),
            Number(
                "4.9b",
                f"Someone has a {chance:.0%} chance of default. What are their odds of default?",
                to_odds(chance),
                f"The odds are p / (1 - p) = {chance} / {1 - chance:g} = {to_odds(chance):.4f}.",
                quantity=ODDS,
                chart=plot_on_odds_curve,
                givens={PROBABILITY.names: chance},
                aside=(*PROBABILITY.names, *LOG_ODDS),
                contrasts=[DEFAULTING],
                other_case=(*COMPLEMENT, "against"),
                mistakes=[
                    Mistake("conversion_backwards", to_probability(chance), BACKWARDS),
                    Mistake("probability_as_odds", chance, "That is the probability. Convert it."),
                    Mistake(
                        "odds_against", 1 / to_odds(chance), "Those are the odds against default."
                    ),
                    Mistake("log_odds_as_odds", logit(chance), "That is the log odds."),
                ],
            ),
        ],
        hint="The odds are the chance that it happens, divided by the chance that it does not.",
        words="person people individual customer borrower credit card loan payment",
    )


def draw(random: Random) -> dict[str, Any]:
    odds = random.choice([*range(20, 35), *range(40, 90)])
    return {"odds": odds / 100, "chance": random.randint(19, 45) / 100}
