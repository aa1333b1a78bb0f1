"""Auditors for a method that a sheet declares, and for scikit-learn's default penalty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from grader.audit import Dataset, FixedMethodAuditor, Method, findings
from grader.audit.auditors import Matcher
from grader.model.codes import Finding, FindingCode
from grader.model.errors import NeedsReviewError
from grader.model.review_policy import ReviewCause, ReviewReason
from grader.model.score import FULL_CREDIT, NO_CREDIT, Score
from grader.spec import AnyOf, Context, Later, get_alternatives

from ...reference.solutions.applied import FitVariant, Holdout
from .declarations import ModelChoice
from .splits import Split

NOT_REPRODUCED = Finding(
    FindingCode.NOT_REPRODUCED, "This is not what the split and the model that you declared give."
)
NOT_CONVERGED = ReviewReason(
    ReviewCause.NOT_CONVERGED,
    "scikit-learn's default solver does not converge on these predictors. Your figure is near "
    "where it stops, so a person will look. Standardise them, or raise max_iter.",
)


@dataclass(frozen=True)
class DefaultPenaltyAuditor:
    """For a logistic fit: accept scikit-learn's results with a note, then apply `next_auditor`."""

    textbook_values: Later
    library_values: Later
    next_auditor: FixedMethodAuditor | None = None

    @property
    def method(self) -> Method | None:
        return self.next_auditor.method if self.next_auditor else None

    def adjust_score(self, matches: Matcher, score: Score, context: Context) -> Score:
        if (
            not score.has_finding(FindingCode.FOLLOW_THROUGH)
            and not matches(get_alternatives(self.textbook_values))
            and matches(get_alternatives(self.library_values))
        ):
            score = Score(score.read_as, FULL_CREDIT, [findings.DEFAULT_PENALTY])
        return (
            self.next_auditor.adjust_score(matches, score, context) if self.next_auditor else score
        )


@dataclass(frozen=True)
class DeclaredMethodAuditor:
    """Recomputes a typed answer from the split and the model that earlier answers declare."""

    method: Method
    model_ids: Sequence[str]  # the fields that may name the predictors, in order of preference
    split_id: str = ""  # needed if `method` leaves the split open

    def adjust_score(self, matches: Matcher, score: Score, context: Context) -> Score:
        model, split = self._get_declarations(context)
        if self.method.data.source in model.predictors:
            return Score(score.read_as, NO_CREDIT, [findings.RESPONSE_LEAKED])
        accepted_values, may_be_unconverged = set[float](), False
        for variant, values in self._compute_answers(model, split):
            if variant is FitVariant.UNCONVERGED:
                may_be_unconverged |= matches(values)
            elif matches(values):
                notes = [findings.DEFAULT_PENALTY] if variant is FitVariant.LIBRARY else []
                return Score(score.read_as, FULL_CREDIT, notes)
            else:
                accepted_values.update(values)
        if may_be_unconverged:
            return Score(score.read_as, reasons=[NOT_CONVERGED])
        if matches(AnyOf(1 - value for value in accepted_values)):
            return Score(score.read_as, NO_CREDIT, [findings.ACCURACY_AND_ERROR_SWAPPED])
        _, training_values = next(self._compute_answers(model, Split(split.train, split.train)))
        if len(training_values) == 1 and matches(training_values):
            return Score(score.read_as, NO_CREDIT, [findings.SCORED_ON_TRAINING_ROWS])
        return Score(score.read_as, NO_CREDIT, [NOT_REPRODUCED])

    def _get_declarations(self, context: Context) -> tuple[ModelChoice, Split]:
        method, answers = self.method, context.earlier_values
        # An unreadable answer has no values, and a less preferred one must not replace it.
        values = next((answers[id] for id in self.model_ids if id in answers), [])
        declared = values[0] if values else frozenset()
        model = declared if isinstance(declared, ModelChoice) else ModelChoice(declared)
        kind = next(iter(method.models)) if len(method.models) == 1 else model.kind
        k = method.neighbor_count or model.neighbor_count
        splits = answers.get(self.split_id, [])
        if method.train_rows is not None and method.test_rows is not None:
            splits = [Split(np.flatnonzero(method.train_rows), np.flatnonzero(method.test_rows))]
        if not (splits and model.predictors and kind) or (kind == "knn" and not k):
            ids = " and ".join(filter(None, [self.split_id, self.model_ids[0]]))
            raise NeedsReviewError(
                f"This depends on your method. Declare it in {ids}.", ReviewCause.METHOD_UNKNOWN
            )
        return model._replace(kind=kind, neighbor_count=k), splits[0]

    def _compute_answers(
        self, model: ModelChoice, split: Split
    ) -> Iterator[tuple[FitVariant, AnyOf]]:
        train, test = (rows.astype(np.intp).tobytes() for rows in split)
        try:
            for names in dict.fromkeys([model.predictors, model.predictors | model.optional]):
                holdout = create_holdout(self.method.data, names, train, test)
                for variant, tables in holdout.generate_tables(model.kind, model.neighbor_count):
                    yield variant, AnyOf(dict.fromkeys(map(self.method.measure, tables)))
        except ValueError as error:
            raise NeedsReviewError(f"The declared model cannot be fitted: {error}.") from None


@lru_cache(maxsize=4)  # a sheet's answers share a split, and KNN's distances serve every K
def create_holdout(data: Dataset, predictors: frozenset[str], train: bytes, test: bytes) -> Holdout:
    """`train` and `test` are arrays of row indices, as bytes so that they can be cache keys."""
    X = data.select_columns(predictors)
    return Holdout(X, data.labels, np.frombuffer(train, np.intp), np.frombuffer(test, np.intp))
