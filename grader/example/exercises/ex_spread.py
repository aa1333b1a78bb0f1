"""The file's name gives the exercise's id: ex_spread.py is `spread`, and ex_5_2.py is `5.2`."""

from random import Random

from grader.kinds import Number
from grader.spec import Exercise, Follows, Mistake

from ..reference.spread import compute_standard_error, compute_variance


def exercise(values: tuple[int, ...] = (2, 4, 9, 13)) -> Exercise:
    n, spread = len(values), compute_variance(values)
    fields = [
        Number(
            "spread.variance",
            "What is the sample variance?",
            spread,
            f"Divide the sum of squared deviations by {n - 1}.",
            mistakes=[Mistake("divided_by_n", spread * (n - 1) / n, "Check the divisor.")],
        ),
        Number(
            "spread.se",
            "What is the standard error of the mean?",
            compute_standard_error(spread, n),
            f"It is the root of the variance over {n}.",
            follows=Follows(["spread.variance"], lambda value: compute_standard_error(value, n)),
        ),
    ]
    return Exercise("spread", "The spread of a sample", f"A sample is {values}.", fields)


def draw(random: Random) -> dict[str, tuple[int, ...]]:
    """Optional. Return the arguments of `exercise` for one variant."""
    return {"values": tuple(sorted(random.sample(range(1, 30), 4)))}
