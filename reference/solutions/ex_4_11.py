"""QDA's log odds of class k against class K, as formulas: CONSTANT + LINEAR'x + x'QUADRATIC x."""

PRIORS = "log(pi_k/pi_K)"
SPREADS = "log(det(Sigma_k)/det(Sigma_K))"
MEANS = "(mu_k'*inv(Sigma_k)*mu_k - mu_K'*inv(Sigma_K)*mu_K)"

CONSTANT = f"{PRIORS} - {SPREADS}/2 - {MEANS}/2"
LINEAR = "inv(Sigma_k)*mu_k - inv(Sigma_K)*mu_K"
QUADRATIC = "(inv(Sigma_K) - inv(Sigma_k))/2"


def format_density(k: str) -> str:
    """Without the power of 2 pi, which every class shares."""
    return f"exp(-(x - mu_{k})'*inv(Sigma_{k})*(x - mu_{k})/2)/sqrt(det(Sigma_{k}))"
