"""The studies that students run in place of those that 4.13 and the Smarket lab ask for."""

from typing import NamedTuple

from grader.spec import Mistake

from ..reference.logistic import LogisticRegression
from ..reference.odds import logistic
from ..reference.solutions.market import ALL_PREDICTORS, ALL_YEARS, Study, compute_study_tables
from .computed import defer_values

LEAK_HINT = "A model that uses Today gives that, since Direction is only its sign. Does yours?"


class WrongStudy(NamedTuple):
    code: str
    study: Study
    hint: str

    def to_mistake(self, kind: str, k: int) -> Mistake:
        return Mistake(
            self.code, defer_values(lambda: compute_study_tables(self.study, kind, k)), self.hint
        )


def create_mistakes(expected: Study, kind: str, k: int) -> list[Mistake]:
    """Return each wrong way to fit this model, with the tables that it gives."""
    wrong_studies = (
        list_wrong_full_studies(expected)
        if expected.train == expected.test
        else list_wrong_holdout_studies(expected)
    )
    study_mistakes = [
        wrong_study.to_mistake(kind, k)
        for wrong_study in wrong_studies
        if wrong_study.study != expected
    ]
    return (
        study_mistakes + create_logistic_mistakes(expected)
        if kind == "logistic"
        else study_mistakes
    )


def create_logistic_mistakes(expected: Study) -> list[Mistake]:
    return [
        Mistake(
            "no_intercept",
            defer_values(
                lambda: [expected.holdout.compute_table(LogisticRegression(intercept=False))]
            ),
            "That is the fit without an intercept. statsmodels adds none unless told to.",
        ),
        Mistake(
            "log_odds_cut_at_half",
            defer_values(
                lambda: [expected.holdout.compute_table(LogisticRegression(), logistic(0.5))]
            ),
            "That is what comparing log odds with 0.5 gives. Ask predict for probabilities.",
        ),
    ]


def list_wrong_full_studies(expected: Study) -> list[WrongStudy]:
    return [
        WrongStudy(
            "year_included",
            expected.with_predictors(*ALL_PREDICTORS, "Year"),
            "That is what the model gives with Year, which is not a predictor here.",
        ),
        WrongStudy(
            "volume_left_out",
            expected.with_predictors(*ALL_PREDICTORS[:-1]),
            "That is what the model gives without Volume.",
        ),
        WrongStudy("today_leaked", expected.with_predictors(*ALL_PREDICTORS, "Today"), LEAK_HINT),
    ]


def list_wrong_holdout_studies(expected: Study) -> list[WrongStudy]:
    year = expected.train[-1]
    return [
        WrongStudy(
            "all_predictors_kept",
            expected.with_predictors(*ALL_PREDICTORS),
            "That is what all six predictors give. This part uses fewer.",
        ),
        WrongStudy(
            "two_lags_used",
            expected.with_predictors("Lag1", "Lag2"),
            "That is what Lag1 and Lag2 give together. Check which predictors this part uses.",
        ),
        WrongStudy("today_leaked", expected.with_predictors("Today"), LEAK_HINT),
        WrongStudy(
            "no_split",
            expected._replace(train=ALL_YEARS, test=ALL_YEARS),
            "That is what fitting and scoring on all the rows gives. Hold the later ones out.",
        ),
        WrongStudy(
            "scored_on_training_rows",
            expected._replace(test=expected.train),
            "That is what scoring the training rows gives. Score the held-out ones.",
        ),
        WrongStudy(
            "periods_swapped",
            expected._replace(train=expected.test, test=expected.train),
            "That is what training on the later rows and testing on the earlier ones gives.",
        ),
        WrongStudy(
            "split_a_year_early",
            expected.split_after(year - 1),
            f"That is what testing on {year} too gives. It belongs to the training period.",
        ),
        WrongStudy(
            "test_scaled_separately",
            expected._replace(is_scaled_separately=True),
            "That is what scaling the test rows by their own mean and spread gives.",
        ),
    ]
