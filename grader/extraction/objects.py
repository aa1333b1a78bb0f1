"""Extracts entries from an `answers` dict in this process, as in a student's own notebook."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ..packs.pack import list_environment_directories
from ..packs.question_set import QuestionSet
from ..sandbox.classification import classify_error
from ..sandbox.environment import load_environment
from ..sandbox.experiments import run_traced_experiment
from ..sandbox.messages import AnswerValue
from ..sandbox.worker import serialize_answer
from ..spec import Code
from .files import FileContents
from .scripts import iter_value_entries
from .sheet import Entry


def read_objects(answers: Mapping[Any, Any], question_set: QuestionSet) -> FileContents:
    environment = load_environment(list_environment_directories(question_set.packs))
    classify = partial(classify_error, hints=environment.dependency_hints)

    def create_code(subject: Any, answer: AnswerValue) -> Code:
        run = partial(run_traced_experiment, subject, environment=environment, classify=classify)
        return Code(answer.name, lambda experiments: list(map(run, experiments)))

    entries: list[Entry] = []
    for id, value in answers.items():
        try:
            answer = serialize_answer(str(id), value)
        except (TypeError, ValueError, RecursionError) as error:
            entries.append(Entry(str(id), classify(error).to_error()))
        else:
            entries += iter_value_entries(answer, partial(create_code, value), question_set)
    return FileContents(entries)
