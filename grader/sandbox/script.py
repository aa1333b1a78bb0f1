"""The parent's proxy for one file of a student's code: loads its answers, and calls them."""

import math
import re
from typing import NamedTuple

from ..model.errors import CodeFailedError, NeedsReviewError
from ..spec import Code
from . import limits
from .libraries import select_libraries
from .messages import (
    AnswerValue,
    Call,
    Experiment,
    Failure,
    FailureCause,
    Load,
    Loaded,
    Location,
    Outcome,
    Perform,
    Performed,
    Raised,
    Reply,
    Request,
    Step,
)
from .r_installation import find_r_installation
from .runner import Runner

BEFORE_FIRST_STEP = Step(-1)
RELATIVE_PATH = re.compile(r"\w[\w./ -]{0,63}")


class FailedStep(NamedTuple):
    step: Step
    failure: Failure
    is_secondary: bool = False  # see `Raised`
    is_environmental: bool = False

    @property
    def cell_name(self) -> str:
        return self.step.location.file if self.step.location else ""


class TimeBudget:
    """The time for one task. Only time spent waiting for the worker counts."""

    def __init__(self, runner: Runner, timeout_count: float = limits.TIMEOUTS_PER_TASK) -> None:
        self.runner, self.remaining_seconds = runner, runner.settings.timeout * timeout_count

    def exchange_messages(self, request: Request | None = None) -> Reply:
        start = self.runner.watchdog.get_time()
        timeout = max(0, min(self.runner.settings.timeout, self.remaining_seconds))
        try:
            return self.runner.exchange_messages(request, timeout)
        finally:
            self.remaining_seconds -= self.runner.watchdog.get_time() - start


class Script:
    """If a step terminates its worker, the file is run again in a new worker without that step."""

    def __init__(self, runner: Runner, request: Load, source: str = "") -> None:
        """`source` is all the student's code, from which the libraries to preload are inferred."""
        self.runner, self.request, self.source = runner, request, source
        # Relative paths of modules and data files that were not found, in `load` or a later call.
        self.missing_files: set[str] = set()
        self.locations: dict[int, Location] = {}  # by step
        self._failed_steps: dict[int, FailedStep] = {}
        self._last_step_by_id: dict[str, int] = {}

    @property
    def failed_steps(self) -> list[FailedStep]:
        """In order, except those for an answer that a later step assigned again."""
        ordered = (self._failed_steps[index] for index in sorted(self._failed_steps))
        return [f for f in ordered if f.step.index >= self._last_step_by_id.get(f.step.id, -1)]

    def load(self) -> Loaded:
        """Run the file. Raise `NeedsReviewError` if it is in R, and R is unavailable."""
        is_r, environment = self.request.language == "r", self.runner.environment
        spec = find_r_installation() if is_r else select_libraries(self.source, environment)
        for _ in range(limits.MAX_RESTARTS):
            self.runner.start_worker(self, spec)
            step, budget = BEFORE_FIRST_STEP, TimeBudget(self.runner)
            try:
                reply = budget.exchange_messages(self.request)
                while isinstance(reply, Step | Raised):
                    step = self._record_progress(reply, step)
                    reply = budget.exchange_messages()
                if not isinstance(reply, Loaded):
                    raise CodeFailedError("sent a garbled reply")
                return reply
            except CodeFailedError as error:
                failure = Failure(FailureCause.TERMINATED, str(error), step.location)
                self._failed_steps[step.index] = FailedStep(step, failure)
                if step is BEFORE_FIRST_STEP or budget.remaining_seconds <= 0:
                    break
                self.request.fatal_steps[step.index] = failure.summary
        self.runner.stop_worker()
        return Loaded([])

    def _record_progress(self, event: Step | Raised, step: Step) -> Step:
        """Return the step that is running after `event`."""
        if len(self._failed_steps) + len(self._last_step_by_id) > limits.MAX_TRACKED_STEPS:
            raise CodeFailedError("failed too often")
        if isinstance(event, Raised):
            self._record_missing_files(event.failure)
            self._failed_steps[step.index] = FailedStep(
                step, event.failure, event.is_secondary, event.is_environmental
            )
            return step
        if event.location and event.index in range(limits.MAX_TRACKED_STEPS):
            self.locations[event.index] = event.location
        if event.id and event.location:
            previous = self._last_step_by_id.get(event.id, -1)
            self._last_step_by_id[event.id] = max(event.index, previous)
        return event

    def _record_missing_files(self, failure: Failure | None) -> None:
        if failure and len(self.missing_files) < limits.MAX_WRITTEN_FILES:
            self.missing_files.update(filter(RELATIVE_PATH.fullmatch, failure.missing_files))

    def create_proxy(self, answer: AnswerValue, limit_total_time: bool = True) -> Code:
        """Return a proxy for a function or class. Each test case always has its own timeout."""
        budget = TimeBudget(self.runner) if limit_total_time else TimeBudget(self.runner, math.inf)

        def perform(experiments: list[Experiment]) -> list[Outcome]:
            is_supported_in_r = all(isinstance(e, Call) and e.capture_output for e in experiments)
            if self.request.language == "r" and not is_supported_in_r:
                raise NeedsReviewError("This can be tested only in Python, so a person will look.")
            if self.runner.owner is not self and not self.load().evidence:
                raise CodeFailedError("could not be loaded a second time")
            reply = budget.exchange_messages(Perform(answer.id, experiments))
            if not isinstance(reply, Performed) or len(reply.outcomes) != len(experiments):
                self.runner.stop_worker()
                raise CodeFailedError("sent a garbled reply")
            for outcome in reply.outcomes:
                self._record_missing_files(outcome.error)
            return reply.outcomes

        return Code(answer.name, perform)
