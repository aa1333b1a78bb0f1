"""Formats exercises for `grader list`, `grader show` and `grader solution`."""

from collections.abc import Sequence
from typing import Any

import click

from ..model.errors import NeedsReviewError
from ..model.results import to_json_number
from ..packs.question_set import FieldsByExercise
from ..spec import Exercise, Field, get_alternatives
from .terminal import format_count, wrap_text


def format_catalog(selection: FieldsByExercise, width: int) -> str:
    lines = []
    for exercise, fields in selection.items():
        points = format_count(sum(field.points for field in fields), "point")
        lines.append(f"{format_exercise_title(exercise)} ({points})")
        if (ids := [field.id for field in fields]) != [exercise.id]:
            lines.append(wrap_text(" ".join(ids), width, "    "))
    return "\n".join(lines)


def serialize_exercise(exercise: Exercise, fields: Sequence[Field[Any]]) -> dict[str, Any]:
    answers = [
        {
            "id": field.id,
            "kind": type(field).__name__.lower(),
            "points": to_json_number(field.max_points),
            "prompt": field.prompt,
            "instructions": field.instructions,
        }
        for field in fields
    ]
    return {
        "id": exercise.id,
        "title": exercise.title,
        "setting": exercise.setting,
        "answers": answers,
    }


def format_exercise_title(exercise: Exercise) -> str:
    return click.style(f"{exercise.id}  {exercise.title}", bold=True)


def format_questions(selection: FieldsByExercise, width: int) -> str:
    blocks = []
    for exercise, fields in selection.items():
        blocks += [format_exercise_title(exercise), wrap_text(exercise.setting, width)]
        blocks += [
            f"{click.style(f.id, bold=True)}\n{wrap_text(f.question, width, '  ')}" for f in fields
        ]
    return "\n\n".join(blocks)


def format_expected_answer(field: Field[Any]) -> str:
    return field.write(get_alternatives(field.answer)[0])


def format_solution(field: Field[Any], width: int) -> str:
    try:
        solution, expected = (
            wrap_text(str(field.solution), width, "  "),
            format_expected_answer(field),
        )
    except NeedsReviewError as error:  # a data set is not installed
        return wrap_text(f"{field.id}: {error}", width)
    if field.starter:
        return f"{solution}\n\n{expected}"
    return f"{click.style(f'{field.id}: {expected}', bold=True)}\n{solution}"


def format_solutions(selection: FieldsByExercise, width: int) -> str:
    blocks = []
    for exercise, fields in selection.items():
        blocks += [format_exercise_title(exercise), *(format_solution(f, width) for f in fields)]
    return "\n\n".join(blocks)
