"""Attribute an answer to the run that produced it, and score it by that run.

A false accusation is worse than a missed fault. So a run is blamed only if the answer may have
come from it, and no valid or unmatched run that it may have come from gives the same value.
"""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

import numpy as np

from ..model.codes import FindingCode
from ..model.score import FULL_CREDIT, NO_CREDIT, Score
from ..sandbox.messages import COMPUTED, UNSEEDED
from ..spec import AnyOf, Auditor, Context
from . import findings
from .method import Method, get_run_notes
from .runs import (
    Run,
    Trace,
    count_predictions,
    has_biased_test_rows,
    infer_runs,
    predict_with_reference,
    select_fits,
    slice_runs,
    trace_evidence,
)

type Matcher = Callable[[AnyOf], bool]  # whether the student's answer matches any of the values

RATE_STEP = 2e-5  # finer than the tolerance for any likely rate, so that a grid acts as an interval
MAX_DISAGREEMENT = 0.35  # with the reference; a penalty or a tie changes fewer predictions


@dataclass(frozen=True)
class FixedMethodAuditor:
    """For a question with one correct answer: its value decides, unless the method is faulty."""

    method: Method
    charged_on: str = ""  # the id of an earlier answer from the same fit, which bears any fault

    def adjust_score(self, matches: Matcher, score: Score, context: Context) -> Score:
        method = self.method
        if score.credit and is_from_another_model(method, matches, context):
            return Score(score.read_as, reasons=[findings.NO_MATCHING_FIT])
        if not context.evidence or self.charged_on in context.earlier_values:
            return score
        trace = trace_evidence(context.evidence, method.models, method.data)
        if run := find_source_run(method, matches, trace, context.steps):
            if fault := method.find_fault(run):
                return Score(score.read_as, NO_CREDIT, [fault])
            if run.fit.is_penalized and not score.credit:
                return Score(score.read_as, reasons=[findings.OTHER_PENALTY])
            return score._replace(findings=[*dict.fromkeys([*score.findings, *get_run_notes(run)])])
        if trace.runs and score.has_finding(FindingCode.CLASSES_SWAPPED):
            return Score(score.read_as, reasons=[findings.OTHER_CLASS_ORDER])
        if score.credit and self._has_suspect_source(matches, trace, context):
            return Score(score.read_as, reasons=[findings.NO_MATCHING_FIT])
        return score

    def _has_suspect_source(self, matches: Matcher, trace: Trace, context: Context) -> bool:
        """Whether it is another kind of model's result, or a literal beside only faulty runs."""
        method = self.method
        if COMPUTED in (context.steps or ()):
            return matches_another_model(method, matches, context)
        is_attempted = any(
            bool(run.test_set.overlap) == method.tests_on_training_rows for run in trace.runs
        )
        is_fully_traced = trace.is_complete and not trace.unmatched_predictions
        return is_attempted and is_fully_traced and all(map(method.find_fault, trace.runs))


@dataclass(frozen=True)
class OpenMethodAuditor:
    """For a question with no single correct answer: any value from a valid run is correct.

    If no fit was recorded, as on a typed sheet, `fallback` decides, or else a person does.
    """

    method: Method
    fallback: Auditor | None = None

    def adjust_score(self, matches: Matcher, score: Score, context: Context) -> Score:
        method, read_as = self.method, score.read_as
        trace = trace_evidence(context.evidence, method.models, method.data, method.neighbor_count)
        if self.fallback and not trace.fits and not trace.unmatched_predictions:
            return self.fallback.adjust_score(matches, score, context)
        if is_from_another_model(method, matches, context):
            return Score(read_as, reasons=[findings.NO_MATCHING_FIT])
        unseeded_run = self._find_unseeded_run(matches, trace, context.steps or frozenset())
        if run := unseeded_run or find_source_run(method, matches, trace, context.steps):
            fault = method.find_fault(run)
            if fault != findings.RESPONSE_LEAKED and not self._is_explained(run):
                return Score(read_as, reasons=[findings.METHOD_UNKNOWN])
            if fault:
                return Score(read_as, NO_CREDIT, [fault])
            if method.test_rows is None and has_biased_test_rows(run, method.models):
                return Score(read_as, reasons=[findings.BIASED_TEST_ROWS])
            notes = [findings.UNSEEDED_SPLIT] * bool(unseeded_run) + get_run_notes(run)
            return Score(read_as, FULL_CREDIT, notes)

        def matches_complement(values: AnyOf) -> bool:
            return matches(AnyOf(1 - rate for rate in values if isinstance(rate, float)))

        if find_source_run(method, matches_complement, trace, context.steps):
            return Score(read_as, NO_CREDIT, [findings.ACCURACY_AND_ERROR_SWAPPED])
        reason = findings.NO_MATCHING_FIT if trace.runs else findings.METHOD_UNKNOWN
        return Score(read_as, reasons=[reason])

    def _find_unseeded_run(self, matches: Matcher, trace: Trace, steps: Set[int]) -> Run | None:
        """Return a run that may give the answer with another draw of its split."""
        runs = [run for run in trace.runs if UNSEEDED in steps and run.step in steps]
        valid_runs = [run for run in runs if not self.method.find_fault(run)]
        for run in valid_runs:
            if matches(AnyOf(np.arange(*self.method.estimate_range(run), RATE_STEP).tolist())):
                return run
        return None

    def _is_explained(self, run: Run) -> bool:
        """Whether all columns are matched, and the reference roughly reproduces a valid `run`."""
        if run.training_set.unmatched_columns:
            return False
        if self.method.find_fault(run):
            return True
        expected = predict_with_reference(run.fit, run.training_set, run.X, self.method.models)
        return expected is None or bool(np.mean(expected != run.predicted) <= MAX_DISAGREEMENT)


def find_source_run(
    method: Method, matches: Matcher, trace: Trace, steps: frozenset[int] | None
) -> Run | None:
    """Return the run by which to score the answer, which may depend on the statements `steps`."""

    def filter_matching(runs: Iterable[Run]) -> list[Run]:
        return [run for run in runs if matches(method.compute_answers(run))]

    def find_valid(runs: Iterable[Run]) -> Run | None:
        return next((run for run in runs if not method.find_fault(run)), None)

    def find_inferred(fit_steps: frozenset[int] | None) -> Run | None:
        return find_valid(filter_matching(infer_runs(trace, method.models, fit_steps)))

    matching = filter_matching([*trace.runs, *slice_runs(trace.runs, method.test_rows)])
    steps = steps if steps and COMPUTED in steps else None  # a literal may come from any run
    candidates = [run for run in matching if steps is None or run.step in steps]
    if run := find_valid(candidates):
        return run
    # Implicit predictions do not show which rows the student used.
    are_all_implicit = all(run.is_implicit for run in candidates)
    if (not steps or are_all_implicit) and (run := find_inferred(steps)):
        return run
    if not candidates:
        return find_valid(matching) or find_inferred(None)
    latest_counts = count_predictions(candidates[-1].predicted, method.data)
    if not trace.is_complete or latest_counts in trace.unmatched_predictions:
        return None
    # A test error at another threshold may round to the error of the implicit predictions.
    reachable = (run for run in trace.runs if steps is None or run.step in steps)
    return None if are_all_implicit and find_valid(reachable) else candidates[-1]


def is_from_another_model(method: Method, matches: Matcher, context: Context) -> bool:
    """Whether only a disallowed kind of model was used, even if an allowed one would agree."""
    steps = context.steps or frozenset()
    fits = (fit for e in context.evidence for fit in select_fits(e, method.data).values())
    if COMPUTED not in steps or any(f.step in steps and f.kind in method.models for f in fits):
        return False
    return matches_another_model(method, matches, context)


def matches_another_model(method: Method, matches: Matcher, context: Context) -> bool:
    kinds = {fit.kind for evidence in context.evidence for fit in evidence.fits}
    runs = trace_evidence(context.evidence, kinds - set(method.models), method.data).runs
    steps = context.steps or ()
    return any(run.step in steps and matches(method.compute_answers(run)) for run in runs)
