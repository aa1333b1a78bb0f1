"""Maximum likelihood for a logistic regression with one predictor, as formulas."""

PROBABILITY = "exp(beta_0 + beta_1*x_i)/(1 + exp(beta_0 + beta_1*x_i))"
LIKELIHOOD = "prod(p_i^y_i*(1 - p_i)^(1 - y_i))"
LOG_LIKELIHOOD = "sum(y_i*log(p_i) + (1 - y_i)*log(1 - p_i))"
INTERCEPT_SCORE = "sum(y_i - p_i)"
SLOPE_SCORE = "sum(x_i*(y_i - p_i))"
EXPECTED_ONES = "sum(y_i)"  # at the maximum, where the intercept's score is 0


def sum_fitted_probabilities(ones: int) -> float:
    return float(ones)
