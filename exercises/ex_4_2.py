from grader.formulas.forms import linear_in
from grader.formulas.scope import Defined, Scope
from grader.kinds.formula import Discriminant, Formula
from grader.spec import Exercise, Mistake

from ..reference.solutions.normal import MIDPOINT, format_density, format_linear_discriminant
from .symbols import (
    SHARED_TERM,
    SIGMA,
    X,
    declare_mean,
    declare_normal_class,
    declare_prior,
    define_discriminant,
    define_posterior,
)

DELTA = format_linear_discriminant("k")
CLASSES = Scope(
    X,
    SHARED_TERM,
    *SIGMA,
    *declare_normal_class("k", "sigma"),
    *declare_normal_class("l", "sigma"),
    define_posterior("k", "pi_k*f_k/sum(pi_l*f_l)"),
    define_discriminant("k", DELTA),
    indices="kl",
)
# Here x is the boundary and the priors are equal, so each true line of working holds.
BOUNDARY = Scope(
    *SIGMA,
    declare_mean("k", also="1"),  # the book numbers the two classes
    declare_mean("K", also="2"),
    declare_prior("k"),
    Defined("pi_K", "pi_k", shorthand=True),
    Defined("x", MIDPOINT, r"X|x_?0|[xX]\^?\*(?= *$)|boundary|midpoint"),
    *(define_discriminant(k, format_linear_discriminant(k)) for k in "kK"),
)


def exercise() -> Exercise:
    return Exercise(
        "4.2",
        "The linear discriminant",
        "Class k has prior probability pi_k. Within it, the one feature x is normal, with mean "
        "mu_k and a standard deviation sigma that all classes share. With f_k for that density, "
        "the posterior probability is\n\n    p_k = pi_k*f_k/sum(pi_l*f_l)",
        [
            Discriminant(
                "4.2",
                "Take logs to find a score delta_k that is linear in x, and is largest for the "
                "class with the largest posterior. Terms that all classes share may be dropped.",
                DELTA,
                "The denominator is the same for every class and log is increasing, so compare "
                "log(pi_k) + log(f_k) = log(pi_k) - log(sqrt(2*pi)*sigma) - (x - mu_k)^2/"
                "(2*sigma^2). Expand the square. Neither the second term nor x^2/(2*sigma^2) "
                f"depends on k, and dropping them leaves {DELTA}.",
                scope=CLASSES,
                asks="delta_k",
                form=linear_in("x"),
                mistakes=[
                    Mistake(
                        "logs_not_taken",
                        f"pi_k*{format_density('mu_k', 'sigma')}",
                        "That ranks the classes as the posterior does, but is not linear in x.",
                    ),
                    Mistake(
                        "prior_dropped",
                        "x*mu_k/sigma^2 - mu_k^2/(2*sigma^2)",
                        "The prior differs between classes, so it cannot be dropped.",
                    ),
                    Mistake(
                        "prior_not_logged",
                        "x*mu_k/sigma^2 - mu_k^2/(2*sigma^2) + pi_k",
                        "Take the log of every factor, the prior too.",
                    ),
                    Mistake(
                        "squared_mean_dropped",
                        "x*mu_k/sigma^2 + log(pi_k)",
                        "A term with no x in it must stay if it depends on k.",
                    ),
                    Mistake(
                        "half_dropped",
                        "x*mu_k/sigma^2 - mu_k^2/sigma^2 + log(pi_k)",
                        "Follow the 2 of the exponent's denominator into each term.",
                    ),
                    Mistake(
                        "sign_slip",
                        "x*mu_k/sigma^2 + mu_k^2/(2*sigma^2) + log(pi_k)",
                        "The minus before the square applies to each of its terms.",
                    ),
                    Mistake(
                        "variance_dropped",
                        "x*mu_k - mu_k^2/2 + log(pi_k)",
                        "A shared factor can go only if it multiplies every term.",
                    ),
                ],
            ),
            Formula(
                "4.2.boundary",
                "Two classes, with means mu_k and mu_K, have equal priors. At what x are their "
                "scores equal?",
                MIDPOINT,
                "The priors cancel, which leaves x*(mu_k - mu_K) = (mu_k^2 - mu_K^2)/2. Dividing "
                f"by mu_k - mu_K gives x = {MIDPOINT}.",
                points=0.5,
                scope=BOUNDARY,
                asks="x",
                mistakes=[
                    Mistake(
                        "not_divided_by_gap",
                        "(mu_k^2 - mu_K^2)/2",
                        "x is still multiplied by something on the other side.",
                    ),
                    Mistake(
                        "half_the_gap",
                        "(mu_k - mu_K)/2",
                        "Factorise the difference of squares, and see which factor cancels.",
                    ),
                ],
            ),
        ],
        hint="The posterior's denominator is the same for every class. Take the log of its "
        "numerator, expand the square, and ask of each term whether it changes with k.",
    )
