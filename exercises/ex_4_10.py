from grader.formulas.forms import without
from grader.formulas.scope import Defined, Scope
from grader.kinds.formula import Formula
from grader.spec import Exercise, Mistake

from ..reference.solutions.normal import INTERCEPT, SLOPE
from .symbols import (
    SIGMA,
    X,
    create_label_pattern,
    declare_normal_class,
    define_log_odds,
    define_posterior,
)

SCOPE = Scope(
    X,
    *SIGMA,
    *declare_normal_class("k", "sigma"),
    *declare_normal_class("K", "sigma"),
    *(define_posterior(k, f"pi_{k}*f_{k}/(pi_k*f_k + pi_K*f_K)") for k in "kK"),
    define_log_odds("a_k + b_k*x"),
    Defined("a_k", INTERCEPT, r"a\b|[iI]ntercept"),
    Defined("b_k", SLOPE, r"b\b|[sS]lope"),
)
PRIORS, SQUARES = "log(pi_k/pi_K)", "(mu_k^2 - mu_K^2)"


def exercise() -> Exercise:
    return Exercise(
        "4.10",
        "LDA's log odds",
        "With one feature, LDA takes class k to be normal, with mean mu_k and a shared standard "
        "deviation sigma. Its prior is pi_k. Against the last class, K, the log odds are then\n\n"
        "    log(Pr(Y = k | x)/Pr(Y = K | x)) = a_k + b_k*x\n\n"
        "Answer in terms of pi_k, pi_K, mu_k, mu_K and sigma. Mind the case of k and K.",
        [
            Formula(
                "4.10.a",
                "What is a_k?",
                INTERCEPT,
                f"By Bayes' theorem the log odds are {PRIORS} + ((x - mu_K)^2 - (x - mu_k)^2)/"
                f"(2*sigma^2). The x^2 terms cancel, and those with no x are {INTERCEPT}.",
                scope=SCOPE,
                asks="a_k",
                words="intercept constant",
                form=without("x", "exp"),
                label=create_label_pattern(r"a(_?\{?k\}?)?"),
                mistakes=[
                    Mistake("classes_swapped", f"-({INTERCEPT})", "That is K against k."),
                    Mistake(
                        "sign_slip",
                        f"{PRIORS} + {SQUARES}/(2*sigma^2)",
                        "The minus in the exponent applies to each term of the square.",
                    ),
                    Mistake(
                        "half_dropped",
                        f"{PRIORS} - {SQUARES}/sigma^2",
                        "Follow the 2 of the exponent's denominator into each term.",
                    ),
                    Mistake(
                        "prior_dropped",
                        f"-{SQUARES}/(2*sigma^2)",
                        "The priors cancel only if they are equal.",
                    ),
                    Mistake(
                        "ratio_of_logs",
                        f"log(pi_k)/log(pi_K) - {SQUARES}/(2*sigma^2)",
                        "The log of a ratio is not the ratio of the logs.",
                    ),
                    Mistake(
                        "difference_squared",
                        f"{PRIORS} - (mu_k - mu_K)^2/(2*sigma^2)",
                        "A difference of squares is not the square of the difference.",
                    ),
                ],
            ),
            Formula(
                "4.10.b",
                "What is b_k?",
                SLOPE,
                f"The terms in x are (2*x*mu_k - 2*x*mu_K)/(2*sigma^2), so b_k = {SLOPE}.",
                scope=SCOPE,
                asks="b_k",
                words="slope linear",
                form=without("x", "exp"),
                label=create_label_pattern(r"b(_?\{?k\}?)?"),
                mistakes=[
                    Mistake(
                        "classes_swapped", f"-{SLOPE}", "That is K against k. Check the signs."
                    ),
                    Mistake(
                        "exponent_factor_dropped",
                        "2*(mu_K - mu_k)",
                        "The factor inside the exponent does not cancel as the one in front does.",
                    ),
                    Mistake(
                        "cross_term_halved",
                        "(mu_k - mu_K)/(2*sigma^2)",
                        "Expand the square again, and look at its middle term.",
                    ),
                    Mistake("sd_as_variance", "(mu_k - mu_K)/sigma", "Check the power of sigma."),
                    Mistake(
                        "term_as_coefficient",
                        f"x*{SLOPE}",
                        "That is the whole term. Give only what multiplies x.",
                    ),
                ],
            ),
        ],
        hint="The log odds are the difference of two discriminants. Collect the terms with x, "
        "and those without.",
    )
