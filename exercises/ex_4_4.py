from random import Random
from typing import Any

from grader.kinds import Contrast, Number, Reason
from grader.spec import AnyOf, Exercise, Follows, Mistake

from ..reference.solutions.ex_4_4 import (
    compute_clipped_cube_side,
    compute_clipped_width,
    compute_cube_side,
    compute_nearby_fraction,
)
from .terms import LENGTH, SHARE

NEARBY = "window neighbor neighbour neighborhood neighbourhood near nearby inside within fall lie"
DIMENSIONS = ("p", "n", "d", "dim", "dimension*", "feature", "predictor")
SPELLED = {1: ("one", "single", "each", "every", "per"), 2: ("two", "both"), 100: ("hundred",)}
LEFT_OUT = (
    *("left out", "leave out", "leaves out", "ignore", "ignored", "discard*", "throw*", "outside"),
    *("unused", "excluded", "the other", "the rest"),
)
GEOMETRY = ("width", "length", "side", "range", "interval")


def name_dimension(count: int) -> tuple[str, ...]:
    """Return phrases such as "two features". Those with digits are the field's `givens`."""
    return tuple(
        f"{n} {noun}" for n in SPELLED.get(count, ()) for noun in (*DIMENSIONS[4:], "axis")
    )


def describe_dimension(count: int) -> dict[str, Any]:
    others = tuple(term for other in SPELLED if other != count for term in name_dimension(other))
    return {"givens": {DIMENSIONS: count}, "contrasts": [Contrast(name_dimension(count), others)]}


def exercise(width: float = 0.1, many: int = 100, share: float = 0.1) -> Exercise:
    clipped = compute_clipped_width(width)

    def create_fraction_field(features: int, part: str) -> Number:
        return Number(
            f"4.4{part}",
            f"With {features} features, a neighbour must lie inside the window on every one. "
            "What fraction of the observations are neighbours, on average?",
            AnyOf(compute_nearby_fraction(side, features) for side in (width, clipped)),
            f"The features are independent, so the fractions multiply: {width}^{features}, "
            f"or {clipped:g}^{features} with windows cut off at the edges.",
            quantity=SHARE,
            **describe_dimension(features),
            other_case=LEFT_OUT,
            aside=GEOMETRY,
            words=f"{NEARBY} square cube hypercube volume area independent independence power",
            follows=Follows(
                ["4.4a"], lambda a: compute_nearby_fraction(a, features) if 0 < a < 1 else None
            ),
            mistakes=[
                Mistake(
                    "dimensions_ignored",
                    AnyOf([width, clipped]),
                    "That is the fraction that is close on one feature. It must be close on all.",
                ),
                Mistake(
                    "shares_added",
                    width * features,
                    "Independent conditions that must all hold do not add up.",
                ),
                Mistake(
                    "percents_multiplied",
                    (100 * width) ** features / 100,
                    "Turn each percent into a fraction before you multiply.",
                ),
                Mistake(
                    "root_for_power",
                    compute_cube_side(width, features),
                    "That is a root. Should more features leave more neighbours, or fewer?",
                ),
            ],
        )

    def create_side_field(features: int) -> Number:
        mistakes = [
            Mistake(
                "power_for_root",
                compute_nearby_fraction(share, features),
                "That is the volume of a cube with that side. Here the volume is what you know.",
            ),
            Mistake(
                "share_divided",
                share / features,
                "A cube's volume is a power of its side, not a multiple of it.",
            ),
        ]
        return Number(
            f"4.4e.p{features}",
            f"A cube around the test point holds {share:.0%} of the observations on average. "
            f"How long is its side when p = {features}?",
            AnyOf([compute_cube_side(share, features), compute_clipped_cube_side(share, features)]),
            f"The volume side^{features} must be {share}, so the side is {share}^(1/{features}). "
            f"Allowing for the edges gives {compute_clipped_cube_side(share, features):.4g}.",
            quantity=LENGTH,
            words="square hypercube line segment interval edge whole full span axis each",
            givens={DIMENSIONS: features},
            aside=("volume", "area", "diagonal", "observations", "data", "points"),
            label=(
                f"p = {features}",
                f"p {features}",
                f"{features} dim*",
                f"{features} d",
                *name_dimension(features)[:4],
            ),
            mistakes=mistakes if features > 1 else [],
        )

    return Exercise(
        "4.4",
        "The curse of dimensionality",
        "Each of p features is uniform on [0, 1], independently of the others. To predict at a "
        "test point, we use only its neighbours: the observations inside a window centred on it "
        f"that covers {width:.0%} of each feature's range. Near 0 and 1 you may either keep the "
        "window's full width or cut it off.",
        [
            Number(
                "4.4a",
                "With one feature, what fraction of the observations are neighbours, on average?",
                AnyOf([width, clipped]),
                f"A window of width {width} holds that fraction of uniform data. If it is cut off "
                f"at the edges, the mean is {width} - {width}^2/4 = {clipped:g}.",
                quantity=SHARE,
                **describe_dimension(1),
                other_case=LEFT_OUT,
                aside=("x",),
                words=f"{NEARBY} width length interval",
                mistakes=[
                    Mistake("half_window", width / 2, "The window reaches out on both sides."),
                    Mistake("double_window", width * 2, "The width given is the whole window's."),
                ],
            ),
            create_fraction_field(2, "b"),
            create_fraction_field(many, "c"),
            Reason(
                "4.4d",
                "Why do these fractions mean trouble for KNN when p is large?",
                "Almost no observations are close to a test point, so its nearest are far off.",
                "The fraction nearby shrinks exponentially with p. KNN must still find K rows, so "
                "it uses distant ones, which say little about the response at the test point.",
                rubric="says how the fraction nearby changes with p, and what follows for the "
                "rows that KNN uses.",
                mistakes=[
                    Mistake(
                        "too_many_neighbours",
                        "A test point has so many close neighbours that their votes cancel out.",
                        "Look at which way your fractions move as p grows.",
                    ),
                    Mistake(
                        "cost_not_accuracy",
                        "Distances take too long to compute, though predictions stay as good.",
                        "The fractions are about where the data lie, not about running time.",
                    ),
                ],
            ),
            *map(create_side_field, (1, 2, many)),
        ],
        hint="Independent features multiply their fractions. A cube's volume is its side to the "
        "power p.",
        words="test uniform uniformly distribution range cover capture contain include keep shrink "
        "left remain clip cut off edge boundary effect ignore account consider allow "
        "dimension neglect truncate training position location",
    )


def draw(random: Random) -> dict[str, Any]:
    """`many` stays as it is, since an id is made from it."""
    return {"width": random.randint(12, 45) / 100, "share": random.randint(24, 55) / 100}
