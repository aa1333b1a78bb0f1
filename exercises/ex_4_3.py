from grader.formulas.forms import polynomial_in, without
from grader.formulas.scope import Defined, Scope, Variable, between
from grader.formulas.tokenizer import create_subscript_pattern
from grader.kinds.formula import Discriminant, Formula
from grader.spec import Exercise, Follows, Mistake

from ..reference.solutions.normal import QUADRATIC_DISCRIMINANT, SQUARE_COEFFICIENT, format_density
from .symbols import (
    SHARED_TERM,
    X,
    declare_normal_class,
    define_discriminant,
    define_posterior,
    substitute_x,
)

SCOPE = Scope(
    X,
    SHARED_TERM,
    *(Variable(f"sigma_{k}", between(0.7, 2.5), create_subscript_pattern("sd?", k)) for k in "kl"),
    *declare_normal_class("k", "sigma_k"),
    *declare_normal_class("l", "sigma_l"),
    define_posterior("k", "pi_k*f_k/sum(pi_l*f_l)"),
    define_discriminant("k", QUADRATIC_DISCRIMINANT),
    Defined("coefficient", SQUARE_COEFFICIENT, r"[cC]oefficient(?: of x\^\{?2\}?)?"),
    indices="kl",
)
DISTANCE = "(x - mu_k)^2/(2*sigma_k^2)"


def format_square_coefficient(quadratic: str) -> str:
    below, at_zero, above = (substitute_x(quadratic, x) for x in (-1, 0, 1))
    return f"({below} + {above})/2 - {at_zero}"


def exercise() -> Exercise:
    return Exercise(
        "4.3",
        "The quadratic discriminant",
        "Class k has prior probability pi_k. Within it, the one feature x is normal, with mean "
        "mu_k and its own standard deviation sigma_k. Call that density f_k.",
        [
            Discriminant(
                "4.3",
                "Take logs to find a score delta_k, a polynomial in x, that is largest for the "
                "class with the largest posterior. Terms that all classes share may be dropped.",
                QUADRATIC_DISCRIMINANT,
                "The posterior is pi_k*f_k over a denominator that all classes share, so compare "
                f"log(pi_k*f_k) = log(pi_k) - log(sqrt(2*pi)) - log(sigma_k) - {DISTANCE}. Only "
                "the second term is free of k.",
                scope=SCOPE,
                asks="delta_k",
                words="quadratic",
                form=polynomial_in("x"),
                mistakes=[
                    Mistake(
                        "logs_not_taken",
                        f"pi_k*{format_density('mu_k', 'sigma_k')}",
                        "That ranks the classes as the posterior does, but is no polynomial.",
                    ),
                    Mistake(
                        "normalising_constant_dropped",
                        f"log(pi_k) - {DISTANCE}",
                        "Look at the factor in front of the exponential. Is it still shared?",
                    ),
                    Mistake(
                        "square_term_dropped",
                        f"{QUADRATIC_DISCRIMINANT} + x^2/(2*sigma_k^2)",
                        "A term can go only if it is the same for every class.",
                    ),
                    Mistake(
                        "linear_discriminant",
                        "x*mu_k/sigma_k^2 - mu_k^2/(2*sigma_k^2) + log(pi_k)",
                        "That is LDA's score. Which terms did it drop because sigma was shared?",
                    ),
                    Mistake(
                        "variance_as_sd",
                        f"log(pi_k) - log(sigma_k^2) - {DISTANCE}",
                        "In front of the exponential, the variance is under a square root.",
                    ),
                    Mistake(
                        "normalising_sign_slip",
                        f"log(pi_k) + log(sigma_k) - {DISTANCE}",
                        "The density divides by the standard deviation. Check that term's sign.",
                    ),
                    Mistake(
                        "prior_dropped",
                        f"-log(sigma_k) - {DISTANCE}",
                        "The prior differs between classes, so it cannot be dropped.",
                    ),
                ],
            ),
            Formula(
                "4.3.square",
                "What is the coefficient of x^2 in log(pi_k*f_k)?",
                SQUARE_COEFFICIENT,
                f"Expanding -{DISTANCE} gives {SQUARE_COEFFICIENT}. It depends on k, so x^2 does "
                "not cancel between classes, and the boundary is quadratic.",
                points=0.5,
                scope=SCOPE,
                asks="coefficient",
                words="quadratic",
                form=without("x"),
                follows=Follows(["4.3"], format_square_coefficient),
                mistakes=[
                    Mistake("sign_slip", "1/(2*sigma_k^2)", "Check the sign of the exponent."),
                    Mistake("half_dropped", "-1/sigma_k^2", "Check the exponent's denominator."),
                    Mistake(
                        "term_as_coefficient",
                        "-x^2/(2*sigma_k^2)",
                        "That is the whole term. Give only what multiplies x^2.",
                    ),
                ],
            ),
        ],
        hint="Take the log of the prior times the density. With a spread for each class, fewer "
        "terms are shared than in LDA.",
    )
