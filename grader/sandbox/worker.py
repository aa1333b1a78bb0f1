"""The process that holds a student's Python code. It has no key, and its replies are validated."""

import json
import os
import random
import sys
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..model.results import Result
from . import datasets, figures, limits
from .environment import Environment
from .execution import Execution
from .experiments import run_traced_experiment, to_plain_data
from .messages import (
    ANSWERS_VARIABLE,
    REQUEST_DECODER,
    AnswerValue,
    Failure,
    Load,
    Loaded,
    Perform,
    Performed,
    Ready,
    Step,
    receive_message,
    send_message,
    to_short_text,
)
from .recorder import recorder


def serve_requests(environment: Environment, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Serve until `requests` is closed. The working directory must be the temporary one."""
    temp_directory = str(Path.cwd())
    os.environ.update(HOME=temp_directory, TMPDIR=temp_directory)
    tempfile.tempdir = temp_directory
    sys.path.insert(0, temp_directory)
    warnings.simplefilter("ignore")
    # A notebook may call `grader.check`, but this process has no key.
    vars(sys.modules["grader"])["check"] = lambda *work, **settings: Result("", ())
    worker = Worker(environment, replies)
    send_message(replies, Ready(pid=os.getpid()))
    with suppress(EOFError):
        while True:
            request = receive_message(requests, REQUEST_DECODER)
            seed_random_generators(request.seed if isinstance(request, Load) else 0)
            reply = worker.load(request) if isinstance(request, Load) else worker.perform(request)
            send_message(replies, reply)


class Worker:
    def __init__(self, environment: Environment, replies: IO[bytes]) -> None:
        self.environment, self.replies = environment, replies
        self.values: dict[str, Any] = {}

    def load(self, request: Load) -> Loaded:
        for name, content in request.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        source = "\n".join(text for _, text in request.cells)
        datasets.supply_datasets(request.datasets, self.environment.optional_datasets, source)
        sys.argv = [request.cells[0][0]]
        report = partial(send_message, self.replies)
        self.execution = execution = Execution(request, self.environment.dependency_hints, report)
        with recorder.set_active(True):
            execution.run()
        self.values = dict(execution.iter_answers())
        answers: list[AnswerValue] = []

        def add_answer(id: str) -> None:
            answer = serialize_answer(id, self.values[id])
            answer.steps = execution.provenance.get_answer_steps(id, request.variables.get(id))
            answers.append(answer)

        # Serializing a value can run the student's code, so each is a step.
        for index, id in enumerate(self.values, execution.step_count):
            execution.run_step(Step(index, None, id), partial(add_answer, id))
        has_dict = isinstance(execution.namespace.get(ANSWERS_VARIABLE), Mapping)
        self.values |= execution.functions
        return Loaded(answers, recorder.evidence, has_dict, execution.transcript, execution.values)

    def perform(self, request: Perform) -> Performed:
        subject, classify = self.values.get(request.id), self.execution.find_root_failure
        outcomes = [
            run_traced_experiment(subject, experiment, self.environment, classify)
            for experiment in request.experiments
        ]
        return Performed(outcomes)


def serialize_answer(id: str, value: Any) -> AnswerValue:
    if isinstance(value, Failure):
        return AnswerValue(id, failure=value)
    if figure := figures.get_figure(value):
        return AnswerValue(id, drawing=figures.to_drawing(figure, render_png=True))
    if callable(value) or hasattr(value, "fit"):
        return AnswerValue(id, name=to_short_text(getattr(value, "__name__", type(value).__name__)))
    # A data frame's labels identify its axes, so it is sent as its printed text.
    is_labeled = hasattr(value, "to_string") and value.size > 1
    is_table = is_labeled and (value.ndim == 2 or value.index.nlevels > 1)
    if is_labeled and not is_table and not value.index.equals(value.reset_index().index):
        value = value.to_dict()
    data = value.to_string() if is_table else to_plain_data(None if value is ... else value)
    if len(text := json.dumps(data)) > limits.MAX_JSON_LENGTH:
        raise ValueError("this answer is too large")
    return AnswerValue(id, json=text)


def seed_random_generators(seed: int) -> None:
    """Unseeded randomness must not change a mark between runs."""
    random.seed(seed)
    np.random.seed(seed)
    np.random.bit_generator.randbits = random.Random(seed).getrandbits  # type: ignore[attr-defined]
