from typing import Any

from grader.kinds import Quantity
from grader.kinds.coded import Function, Plot
from grader.spec import Exercise, Mistake

from ..reference.solutions.ex_4_15 import compute_power, compute_power_curve
from .kinds.computed_values import CallResult

CALLS = [(3, 8), (5, 2), (7, 3), (2, 10)]
ONE_TO_TEN = range(1, 11)
INTEGER = Quantity("a whole number", whole=True)
CARET_HINT = "In Python, ^ is not a power. It combines the bits of two integers."
POWER_MISTAKES = [
    Mistake("caret_for_power", lambda x, a: x ^ a, CARET_HINT),
    Mistake(
        "arguments_swapped",
        lambda x, a: compute_power(a, x),
        "The base and the exponent are swapped.",
    ),
    Mistake("product_for_power", lambda x, a: x * a, "That multiplies x by a, once."),
]


def create_function_options(part: str, signature: str, *body: str) -> dict[str, Any]:
    """Return the name, the starter code and the worked answer for one function."""
    name = signature.partition("(")[0]

    def format_source(*lines: str) -> str:
        return (
            "\n    ".join([f"def {signature}:", *lines]) + f'\n\n\nanswers["4.15{part}"] = {name}'
        )

    stub, example = format_source("raise NotImplementedError"), format_source(*body)
    return {"function_name": name, "stub": stub, "example": example}


def create_value_field(name: str, x: int, a: int) -> CallResult:
    return CallResult(
        f"4.15c.{name}",
        f"Use Power2 to find {x} to the power {a}.",
        compute_power(x, a),
        f"Power2({x}, {a}) prints {compute_power(x, a)}.",
        points=0.5,
        quantity=INTEGER,
        label=(name,),
        mistakes=[Mistake("caret_for_power", x ^ a, CARET_HINT)],
        arguments=(x, a),
    )


def exercise() -> Exercise:
    pyplot = "import matplotlib.pyplot as plt"
    return Exercise(
        "4.15",
        "Writing functions",
        "A function can print a value, for a person to read, or return it, for more code to use.",
        [
            Function(
                "4.15a",
                "Write Power(), which prints 2 to the power 3.",
                lambda: compute_power(2, 3),
                "Python writes a power with **.",
                mistakes=[Mistake("caret_for_power", lambda: 2 ^ 3, CARET_HINT)],
                calls=[()],
                should_print=True,
                **create_function_options("a", "Power()", "print(2**3)"),
            ),
            Function(
                "4.15b",
                "Write Power2(x, a), which prints x to the power a.",
                compute_power,
                "The two numbers become arguments.",
                mistakes=POWER_MISTAKES,
                calls=CALLS,
                should_print=True,
                **create_function_options("b", "Power2(x, a)", "print(x**a)"),
            ),
            *(
                create_value_field("first", 10, 3),
                create_value_field("second", 8, 17),
                create_value_field("third", 131, 3),
            ),
            Function(
                "4.15d",
                "Write Power3(x, a), which returns that power.",
                compute_power,
                "return hands the value to the caller.",
                mistakes=POWER_MISTAKES,
                calls=CALLS,
                should_print=False,
                **create_function_options("d", "Power3(x, a)", "return x**a"),
            ),
            Plot(
                "4.15e",
                "Plot x squared against x for x = 1, 2, ..., 10, with a title and both axes "
                "labelled. Either axis may be on a log scale. Give the figure or its Axes.",
                lambda: compute_power_curve(ONE_TO_TEN, 2),
                "Compute the ten squares, and label the plot.",
                mistakes=[
                    Mistake(
                        "stops_at_nine",
                        lambda: compute_power_curve(range(1, 10), 2),
                        "range leaves out its end.",
                    ),
                    Mistake(
                        "starts_at_zero",
                        lambda: compute_power_curve(range(10), 2),
                        "range starts at 0.",
                    ),
                ],
                needs_labels=True,
                stub='answers["4.15e"] = None',
                example=f"{pyplot}\n\nfigure, axes = plt.subplots()\n"
                "axes.plot(range(1, 11), [x**2 for x in range(1, 11)])\n"
                'axes.set(title="Squares", xlabel="x", ylabel="x squared")\n'
                'answers["4.15e"] = figure',
            ),
            Plot(
                "4.15f",
                "Write PlotPower(x, a), which plots x to the power a against an array x.",
                compute_power_curve,
                "The array and the exponent become arguments.",
                mistakes=[
                    Mistake(
                        "x_not_given",
                        lambda xs, a: [(n, compute_power(x, a)) for n, x in enumerate(xs)],
                        "Given only the heights, plot puts them at 0, 1, 2 and so on.",
                    )
                ],
                calls=[(list(ONE_TO_TEN), 3), ([2, 3, 5, 8], 2)],
                **create_function_options("f", "PlotPower(x, a)", pyplot, "plt.plot(x, x**a)"),
            ),
        ],
        hint="In Python a power is written **. A function that only prints returns None.",
    )
