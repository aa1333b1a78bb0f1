"""Classes that are normal in one feature, as formulas: exercises 4.2, 4.3 and 4.10."""


def format_density(mean: str, sd: str) -> str:
    return f"exp(-(x - {mean})^2/(2*{sd}^2))/(sqrt(2*pi)*{sd})"


def format_linear_discriminant(k: str) -> str:
    return f"x*mu_{k}/sigma^2 - mu_{k}^2/(2*sigma^2) + log(pi_{k})"


MIDPOINT = "(mu_k + mu_K)/2"  # the boundary between two classes with equal priors

QUADRATIC_DISCRIMINANT = (
    "-x^2/(2*sigma_k^2) + x*mu_k/sigma_k^2 - mu_k^2/(2*sigma_k^2) - log(sigma_k) + log(pi_k)"
)
SQUARE_COEFFICIENT = "-1/(2*sigma_k^2)"

# The log odds of class k against class K, with a shared variance.
INTERCEPT = "log(pi_k/pi_K) - (mu_k^2 - mu_K^2)/(2*sigma^2)"
SLOPE = "(mu_k - mu_K)/sigma^2"
