"""A fitted logistic model of the probability of an A."""

from typing import NamedTuple

from ..odds import logistic, logit


class GradeModel(NamedTuple):
    intercept: float
    per_hour: float
    per_gpa: float

    def compute_log_odds(self, hours: float, gpa: float) -> float:
        return self.intercept + self.per_hour * hours + self.per_gpa * gpa

    def compute_probability(self, hours: float, gpa: float) -> float:
        return logistic(self.compute_log_odds(hours, gpa))

    def compute_hours(self, probability: float, gpa: float) -> float:
        return (logit(probability) - self.compute_log_odds(0, gpa)) / self.per_hour

    def compute_extra_hours(self, current_probability: float, target_probability: float) -> float:
        return (logit(target_probability) - logit(current_probability)) / self.per_hour
