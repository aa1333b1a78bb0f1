"""What a question requires of a model, and the ways in which a run can violate that."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.codes import Finding
from ..spec import AnyOf
from . import findings
from .dataset import Array, Dataset
from .runs import Models, Run, simulate_tables
from .training import FlatTable

MAX_SCALE_RATIO = 5  # between the standard deviations of KNN's features


@dataclass(frozen=True, eq=False)
class Method:
    """The requirements for one answer. The student chooses any that is None."""

    data: Dataset
    models: Models  # the allowed kinds
    measure: Callable[[FlatTable], Any]  # computes the answer from a confusion table
    predictors: Collection[str] | None = None
    train_rows: Array | None = None  # a Boolean mask
    test_rows: Array | None = None
    neighbor_count: int | None = None
    accepts_table: bool = False  # in a write-up, a printed confusion table gives the answer

    def __post_init__(self) -> None:
        if unknown := set(self.predictors or ()) - self.data.columns.keys():
            raise ValueError(f"predictors {sorted(unknown)} are not columns of data")
        sizes = {None if rows is None else len(rows) for rows in (self.train_rows, self.test_rows)}
        if sizes not in ({None}, {self.data.row_count}):
            raise ValueError(
                f"train_rows and test_rows must both be masks of {self.data.row_count} rows, "
                "or both be None"
            )

    @property
    def tests_on_training_rows(self) -> bool:
        return self.train_rows is not None and bool(np.all(self.train_rows == self.test_rows))

    def compute_answers(self, run: Run) -> AnyOf:
        return AnyOf(dict.fromkeys(map(self.measure, run.test_set.tables)))

    def estimate_range(self, run: Run) -> tuple[float, float]:
        """Return the range of the answer over random splits: three standard deviations each way."""
        model, k = self.models[run.fit.kind], run.fit.neighbor_count
        tables = simulate_tables(model, run.training_set, k, len(run.X)) or run.test_set.tables
        values = np.array(list(map(self.measure, tables)))
        return max(0, values.mean() - 3 * values.std()), min(1, values.mean() + 3 * values.std())

    def find_fault(self, run: Run) -> Finding | None:
        """Return the most serious fault of `run`, or None if it is valid."""
        training_set, test_set = run.training_set, run.test_set
        if training_set.has_leak:
            return findings.RESPONSE_LEAKED
        if test_set.overlap and not self.tests_on_training_rows:
            is_same_set = (test_set.group_sizes == training_set.counts.sum(axis=1)).all()
            return findings.SCORED_ON_TRAINING_ROWS if is_same_set else findings.TEST_ROWS_IN_FIT
        if not self._has_required_rows(run):
            return findings.WRONG_PERIOD
        names = {match.column.name for match in training_set.matches}
        if self.predictors and (names != set(self.predictors) or training_set.unmatched_columns):
            return findings.WRONG_PREDICTORS
        if self.neighbor_count and run.fit.neighbor_count != self.neighbor_count:
            return findings.WRONG_K
        if not run.fit.has_intercept and not training_set.spans_constant:
            return findings.NO_INTERCEPT
        return findings.TEST_SCALED_SEPARATELY if test_set.is_rescaled else None

    def _has_required_rows(self, run: Run) -> bool:
        if self.train_rows is None or self.test_rows is None:
            return True
        omitted = run.training_set.count_rows(self.train_rows) - run.training_set.counts
        # With a free choice of predictors, some training rows may be held out for tuning.
        if omitted.any() if self.predictors else (omitted < 0).any():
            return False
        expected_sizes = run.training_set.count_rows(self.test_rows).sum(axis=1)
        return bool((run.test_set.group_sizes == expected_sizes).all())


def get_run_notes(run: Run) -> list[Finding]:
    """Return the findings about `run` that cost no points."""
    notes = [findings.DEFAULT_PENALTY] if run.fit.is_penalized else []
    scales = run.training_set.X.std(axis=0)
    if run.fit.neighbor_count and scales.max() > MAX_SCALE_RATIO * scales[scales > 0].min():
        notes.append(findings.UNSCALED_KNN)
    return notes
