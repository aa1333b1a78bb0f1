from math import sqrt
from random import Random
from typing import Any

from grader.kinds import Number
from grader.spec import Exercise, Mistake

from ..reference.solutions.ex_4_7 import compute_density, compute_posterior
from .sketches import plot_densities
from .terms import COMPLEMENT, PROBABILITY

NO_DIVIDEND = (*COMPLEMENT, "withh*", "skip*", "omit*", "forgo*", "retain*", "suspend*", "y = 0")
WORKING = (
    *("prior", "prior probabilit*", "densit*", "likelihood", "numerator", "denominator", "f"),
    *("f 0", "f 1", "f 2", "odds", "mean", "variance", "constant", "p ( x"),
)


def exercise(
    x: float = 4, mean_yes: float = 10, mean_no: float = 0, variance: float = 36, prior: float = 0.8
) -> Exercise:
    def compute_probability(variance: float = variance, prior: float = prior) -> float:
        return compute_posterior(x, mean_yes, mean_no, variance, prior)

    yes, no = compute_density(x, mean_yes, variance), compute_density(x, mean_no, variance)
    return Exercise(
        "4.7",
        "Will it pay a dividend?",
        f"{prior:.0%} of companies pay a dividend. Last year's percent profit, X, is normal with "
        f"mean {mean_yes} among those that pay and mean {mean_no} among the rest. Its variance is "
        f"{variance} in both groups.",
        [
            Number(
                "4.7",
                f"A company had X = {x}. What is the probability that it pays a dividend?",
                compute_probability(),
                f"At X = {x} the densities are {yes:.5f} (pays) and {no:.5f} (does not). Bayes' "
                f"theorem weights them by the priors:\n\n    {prior} * {yes:.5f} / ({prior} * "
                f"{yes:.5f} + {1 - prior:g} * {no:.5f}) = {compute_probability():.4f}",
                quantity=PROBABILITY,
                givens={("x", "profit", "return"): x},
                says=("posterior",),
                aside=WORKING,
                other_case=NO_DIVIDEND,
                chart=lambda actual: plot_densities(x, mean_yes, mean_no, variance),
                mistakes=[
                    Mistake(
                        "prior_left_out",
                        compute_probability(prior=0.5),
                        "The two groups are not equally common. Weight each density by its prior.",
                    ),
                    Mistake(
                        "priors_swapped",
                        compute_probability(prior=1 - prior),
                        "Check which prior belongs to which group.",
                    ),
                    Mistake(
                        "variance_as_sd",
                        compute_probability(variance=variance**2),
                        f"That takes the variance, {variance}, for the standard deviation.",
                    ),
                    Mistake(
                        "sd_as_variance",
                        compute_probability(variance=sqrt(variance)),
                        "The exponent divides by twice the variance, not the standard deviation.",
                    ),
                    Mistake(
                        "two_missing_in_exponent",
                        compute_probability(variance=variance / 2),
                        "Check the denominator in the exponent of the normal density.",
                    ),
                    Mistake(
                        "complement",
                        1 - compute_probability(),
                        "That is the chance of no dividend.",
                    ),
                    Mistake(
                        "not_normalised",
                        prior * yes,
                        "That is the numerator of Bayes' theorem. It still needs its denominator.",
                    ),
                    Mistake(
                        "density_as_posterior",
                        yes,
                        "That is the density of X in a group, not the chance of the group given X.",
                    ),
                ],
            )
        ],
        hint="Use Bayes' theorem: weight each group's normal density at X by its prior, and take"
        " the payers' share.",
        words="Bayes posterior conditional firm stock issue paid payment payer payout year last "
        "percent profit normal dnorm pdf",
    )


def draw(random: Random) -> dict[str, Any]:
    mean_no, spread = random.randint(0, 4), random.randint(3, 8)
    mean_yes = mean_no + spread + random.randint(1, spread)
    return {
        "x": random.randint(mean_no + 1, mean_yes - 1),
        "mean_yes": mean_yes,
        "mean_no": mean_no,
        "variance": spread**2,
        "prior": random.choice([25, 30, 35, 40, 60, 65, 70, 75, 85]) / 100,
    }
