"""Two classes, coded as an ordinary logistic regression and as a softmax."""

from typing import NamedTuple

LOGISTIC_LOG_ODDS = "beta_0 + beta_1*x"
SOFTMAX_LOG_ODDS = "(alpha_orange0 - alpha_apple0) + (alpha_orange1 - alpha_apple1)*x"
AGREEMENT = 1.0  # the two codings give the same probabilities, and so the same labels


class Line(NamedTuple):
    intercept: float
    slope: float


def compute_logistic_line(orange: Line, apple: Line) -> Line:
    return Line(orange.intercept - apple.intercept, orange.slope - apple.slope)


def format_constraints(logistic: Line) -> str:
    """All that the logistic coefficients say about the softmax ones."""
    return ", ".join(f"alpha_orange{n} - alpha_apple{n} = {b:g}" for n, b in enumerate(logistic))
