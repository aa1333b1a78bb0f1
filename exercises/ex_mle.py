from random import Random

from grader.formulas.forms import without
from grader.formulas.notation import HAT
from grader.formulas.scope import Defined, Scope, SymbolDeclaration, Variable, between, binary
from grader.formulas.tokenizer import create_subscript_pattern
from grader.kinds import Number, Quantity
from grader.kinds.equation import Equation
from grader.kinds.formula import Formula
from grader.spec import Exercise, Mistake

from ..reference.solutions.ex_mle import (
    EXPECTED_ONES,
    INTERCEPT_SCORE,
    LIKELIHOOD,
    LOG_LIKELIHOOD,
    PROBABILITY,
    SLOPE_SCORE,
    sum_fitted_probabilities,
)
from .symbols import BETA, BETAS, create_probability_pattern

BETA_LIST = rf"(?:{BETA}){HAT}?(?:_?0 ?, ?(?:{BETA}){HAT}?_?1)? ?"
OF_BETAS = rf"(?: ?\( ?{BETA_LIST}\))?"
OF_ROW = rf"(?: ?\( ?[xX](?:_?i)? ?(?:[,;] ?{BETA_LIST})?\))?"
FITTED = rf"pi{HAT}?_i|[pP]{HAT}?(?:_?i)?|[yY]{HAT}(?:_?i)?|y_?i{HAT}"
P_I = rf"{create_probability_pattern('1')}|(?:{FITTED}){HAT}?{OF_ROW}"
ELL = "ell|l"
LOG_L = "ll|LL|[lL]og[- _]?[lL]ik(?:elihood)?"
DATA: list[SymbolDeclaration] = [
    Variable("x_i", between(-2, 2), r"[xX](?:_?i|\[i\])?"),
    Variable("y_i", binary, r"[yY](?:_?i|\[i\])?"),
    Defined("n", "sum(1)", "N", shorthand=True),
    Defined("ybar", "mean(y_i)", "[yY]_?bar", shorthand=True),
]


def define_derivative(n: int, means: str) -> Defined:
    of = rf"(?:{LOG_L}|(?:(?:log|ln) ?)?(?:L|{ELL})){OF_BETAS}"
    by = rf"d ?{create_subscript_pattern(BETA, str(n))}"
    spelled = rf"d ?{of} ?/ ?{by}|\\frac ?\{{ ?d ?{of} ?\}} ?\{{ ?{by} ?\}}"
    return Defined(f"score_{n}", means, rf"{spelled}|\\frac ?\{{ ?d ?\}} ?\{{ ?{by} ?\}} ?{of}")


def create_model_scope(likelihood: str, log_likelihood: str) -> Scope:
    return Scope(
        *BETAS,
        Defined("p_i", PROBABILITY, P_I, shorthand=True),
        *DATA,
        Defined("likelihood", LIKELIHOOD, f"(?:[lL]ikelihood|{likelihood}){OF_BETAS}"),
        Defined("log_likelihood", LOG_LIKELIHOOD, f"(?:{log_likelihood}){OF_BETAS}"),
        define_derivative(0, INTERCEPT_SCORE),
        define_derivative(1, SLOPE_SCORE),
        indices="i",
    )


# The book's curly l is the likelihood, and most other books' is its log.
BEFORE_LOGS, MODEL = (
    create_model_scope(f"L|{ELL}", LOG_L),
    create_model_scope("L", f"{LOG_L}|{ELL}"),
)
# At the maximum, p_i is any set of values with the right total, so true working holds.
MAXIMUM = Scope(
    Defined("p_i", "ybar + x_i - mean(x_i)", rf"{P_I}|E ?[(\[] ?[yY]_?i ?(?:\| ?x_?i ?)?[)\]]"),
    *DATA,
    indices="i",
)
NOT_SUMMED = "The equation is about all the observations together, not each one."
WEEKS = Quantity("a number of weeks", ("up", "ones"), unit=("week",))


def create_single_coefficient_pattern(n: int) -> str:
    """Return a pattern for an answer that states that it is only for coefficient `n`."""
    return rf"\A\W*for \W*(beta|β|b)\W?_?\W?[{n}{'₀₁'[n]}][^\n=]*=[^\n=]*\Z"


def draw(random: Random) -> dict[str, int]:
    rows = random.randrange(400, 1200, 10)
    return {"rows": rows, "ones": round(rows * random.uniform(0.55, 0.65))}


def exercise(rows: int = 1089, ones: int = 605) -> Exercise:
    return Exercise(
        "mle",
        "The score equations",
        "There are n independent observations (x_i, y_i), and each y_i is 0 or 1. A logistic "
        f"regression gives y_i = 1 the probability\n\n    p_i = {PROBABILITY}\n\n"
        "You may use p_i in your answers. Type sum(...) and prod(...) to run over all i.",
        [
            Formula(
                "mle.likelihood",
                "Write the likelihood, using powers so that one expression covers both outcomes.",
                LIKELIHOOD,
                "An observation has probability p_i if y_i = 1 and 1 - p_i if not. Independent "
                "probabilities multiply.",
                points=0.5,
                scope=BEFORE_LOGS,
                asks="likelihood",
                mistakes=[
                    Mistake(
                        "likelihood_as_sum",
                        LIKELIHOOD.replace("prod", "sum"),
                        "How do the probabilities of independent events combine?",
                    ),
                    Mistake("log_taken", LOG_LIKELIHOOD, "That is the log of the likelihood."),
                    Mistake("zeros_dropped", "prod(p_i^y_i)", "Rows with y_i = 0 count too."),
                ],
            ),
            Formula(
                "mle.log",
                "Write the log-likelihood as a sum.",
                LOG_LIKELIHOOD,
                "The log turns the product into a sum, and brings the powers down. In the "
                "coefficients it is sum(y_i*(beta_0 + beta_1*x_i) - log(1 + exp(beta_0 + "
                "beta_1*x_i))).",
                points=0.5,
                scope=MODEL,
                asks="log_likelihood",
                form=without("prod"),
                mistakes=[
                    Mistake("log_not_taken", LIKELIHOOD, "That is the likelihood itself."),
                    Mistake("zeros_dropped", "sum(y_i*log(p_i))", "Rows with y_i = 0 count too."),
                    Mistake(
                        "loss_as_likelihood",
                        f"-{LOG_LIKELIHOOD}",
                        "That is the loss, which is minimised. Check the sign.",
                    ),
                ],
            ),
            Equation(
                "mle.b0",
                "Differentiate it with respect to beta_0. What equation holds at the maximum?",
                f"{INTERCEPT_SCORE} = 0",
                "The derivative of log(1 + exp(beta_0 + beta_1*x_i)) is p_i, so each observation "
                "adds y_i - p_i.",
                scope=MODEL,
                asks="score_0",
                words="derivative intercept",
                other_case=create_single_coefficient_pattern(1),
                mistakes=[
                    Mistake("sum_dropped", "y_i - p_i = 0", NOT_SUMMED),
                    Mistake("other_coefficient", f"{SLOPE_SCORE} = 0", "That one is for beta_1."),
                    Mistake("sign_slip", "sum(y_i + p_i) = 0", "That sum is always positive."),
                ],
            ),
            Equation(
                "mle.b1",
                "Do the same for beta_1.",
                f"{SLOPE_SCORE} = 0",
                "By the chain rule, each observation's term gains a factor of x_i. There is no "
                "closed form for the solution, so the two equations are solved numerically.",
                scope=MODEL,
                asks="score_1",
                words="derivative slope",
                other_case=create_single_coefficient_pattern(0),
                mistakes=[
                    Mistake("sum_dropped", "x_i*(y_i - p_i) = 0", NOT_SUMMED),
                    Mistake(
                        "other_coefficient", f"{INTERCEPT_SCORE} = 0", "That one is for beta_0."
                    ),
                    Mistake(
                        "chain_rule_missed",
                        "sum(x_i*y_i - p_i) = 0",
                        "Differentiating the logarithm needs the chain rule.",
                    ),
                ],
            ),
            Formula(
                "mle.expected",
                "The fitted model expects sum(p_i) ones. Use one of your equations to write that "
                "in terms of the data alone.",
                EXPECTED_ONES,
                "The equation for beta_0 says that sum(p_i) = sum(y_i), the number of ones seen.",
                points=0.5,
                scope=MAXIMUM,
                asks="sum(p_i)",
                mistakes=[
                    Mistake("share_as_count", "ybar", "That is a share. Give the count."),
                    Mistake("classes_thought_even", "n/2", "The classes need not be of one size."),
                ],
            ),
            Number(
                "mle.weekly",
                f"The market rose in {ones} of {rows} weeks. A logistic regression with an "
                "intercept is fitted to them all. What do its probabilities of a rise add up to?",
                sum_fitted_probabilities(ones),
                f"Whatever the predictors, the intercept's equation makes the total {ones}.",
                points=0.5,
                quantity=WEEKS,
                mistakes=[
                    Mistake("share_as_count", ones / rows, "That is their mean."),
                    Mistake("complement", rows - ones, "That is for the weeks that it fell."),
                    Mistake(
                        "probabilities_sum_to_one",
                        1,
                        "They add up to 1 over the classes of one week, not over the weeks.",
                    ),
                ],
            ),
        ],
        hint="A sum of logs is easier to differentiate than a product. The derivative of p_i by "
        "the log odds is p_i*(1 - p_i).",
    )
