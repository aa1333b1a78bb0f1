"""Bayes' theorem with two normal densities of equal variance."""

from math import exp, pi, sqrt


def compute_density(x: float, mean: float, variance: float) -> float:
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def compute_posterior(
    x: float, mean_yes: float, mean_no: float, variance: float, prior: float
) -> float:
    yes = prior * compute_density(x, mean_yes, variance)
    no = (1 - prior) * compute_density(x, mean_no, variance)
    return yes / (yes + no)
