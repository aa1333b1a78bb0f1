from grader.formulas.forms import limit_exponential_sums, without
from grader.formulas.notation import HAT
from grader.formulas.scope import Defined, Scope
from grader.kinds.formula import Formula
from grader.spec import Exercise, Mistake

from ..reference.solutions.ex_4_1 import COMPLEMENT, LOG_ODDS, ODDS, ODDS_RATIO, PROBABILITY
from .symbols import BETAS, OF_X, X, create_probability_pattern, define_log_odds

SCOPE = Scope(
    X,
    *BETAS,
    define_log_odds(LOG_ODDS),
    Defined("odds_ratio", ODDS_RATIO, r"[oO]dds ratio|[fF]actor|odds\(x ?\+ ?1\) ?/ ?odds\(x\)"),
    Defined("odds", ODDS, f"[oO]dds{OF_X}"),
    Defined("complement", "1 - p", create_probability_pattern("0")),
    Defined("p", PROBABILITY, f"{create_probability_pattern('1')}|[pP]{HAT}?{OF_X}"),
)


def exercise() -> Exercise:
    return Exercise(
        "4.1",
        "From the logistic curve to the odds",
        f"Logistic regression models a probability as\n\n    p = {PROBABILITY}\n\n"
        "Answer in terms of beta_0, beta_1 and x.",
        [
            Formula(
                "4.1",
                "Work out the odds, p/(1 - p), until nothing is left to cancel.",
                ODDS,
                f"Both p and 1 - p have the denominator 1 + {ODDS}. It cancels in their ratio, "
                f"which leaves {ODDS}.",
                scope=SCOPE,
                asks="odds",
                form=limit_exponential_sums(0, "Cancel the denominators of p and 1 - p."),
                mistakes=[
                    Mistake("predictor_omitted", "exp(beta_0 + beta_1)", "The slope multiplies x."),
                    Mistake("log_odds_as_odds", LOG_ODDS, "That is the log of the odds."),
                    Mistake("probability_as_odds", PROBABILITY, "That is p. Divide it by 1 - p."),
                    Mistake("odds_inverted", f"1/{ODDS}", "Those are the odds against."),
                    Mistake(
                        "exponential_split_as_sum",
                        "exp(beta_0) + exp(beta_1*x)",
                        "The exponential of a sum is not the sum of the exponentials.",
                    ),
                ],
            ),
            Formula(
                "4.1.complement",
                "On the way you need 1 - p. Write it as a single fraction, in its lowest terms.",
                COMPLEMENT,
                f"Over the denominator of p, the numerator is 1 + {ODDS} - {ODDS}, which is 1.",
                points=0.5,
                scope=SCOPE,
                asks="1 - p",
                words="probability of Y = 0",
                form=limit_exponential_sums(1, "Put it over one denominator, and cancel."),
                mistakes=[
                    Mistake(
                        "no_common_denominator",
                        f"(1 - {ODDS})/(1 + {ODDS})",
                        "Put the 1 over the denominator of p before you subtract.",
                    ),
                    Mistake("complement", PROBABILITY, "That is p itself. Check the exponent."),
                ],
            ),
            Formula(
                "4.1.factor",
                "By what factor are the odds multiplied when x rises by 1?",
                ODDS_RATIO,
                f"The exponent rises by beta_1, so the odds are multiplied by {ODDS_RATIO}.",
                points=0.5,
                scope=SCOPE,
                asks="odds_ratio",
                form=without("x"),
                mistakes=[
                    Mistake(
                        "coefficient_as_odds_ratio",
                        "beta_1",
                        "That is what is added to the log odds.",
                    ),
                    Mistake(
                        "intercept_kept",
                        "exp(beta_0 + beta_1)",
                        "Divide the new odds by the old. What becomes of the intercept?",
                    ),
                ],
            ),
        ],
        hint="Put 1 - p over the same denominator as p. The denominators then cancel in the odds.",
        words="odds",
    )
