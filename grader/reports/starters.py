"""Generates the starter file that a student fills in: a sheet, a script or a notebook."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..documents.loading import MAX_NOTEBOOK_BYTES, read_text
from ..extraction.sheet import CHECK, CODE_HELP, COMMENT, FROM_PACK, WRITTEN_FOR
from ..model.errors import UnreadableError, UsageError
from ..packs.question_set import FieldsByExercise, QuestionSet
from ..spec import Field
from .terminal import wrap_text

STARTER_WIDTH = 90
SHEET_SUFFIXES = (".txt", ".md")
STARTER_SUFFIXES = (*SHEET_SUFFIXES, ".py", ".ipynb")
SHEET_HELP = (
    "Type each answer after its id. It may run over several lines, so you can paste a table. "
    f"Give numbers to three significant digits. Lines that start with {COMMENT} are ignored. "
    + CHECK
)

type StarterBlock = tuple[str, str]  # a comment, and the editable text below it


def get_default_suffix(selection: FieldsByExercise) -> str:
    return ".py" if any(f.starter for fields in selection.values() for f in fields) else ".txt"


def get_sheet_settings(question_set: QuestionSet) -> dict[str, str]:
    """Return the edition and variant that a submission must declare for `question_set`."""
    edition = question_set.edition.name if question_set.edition.numbers else ""
    settings = {"edition": edition, "variant": question_set.variant.label}
    return {name: value for name, value in settings.items() if value}


def create_starter(
    question_set: QuestionSet,
    selection: FieldsByExercise,
    suffix: str,
    drafts: Mapping[str, str] = frozendict(),
    ids: Sequence[str] = (),
) -> str:
    """Return the content of a starter file, prefilled with `drafts`, which is by field key.

    `ids` are recorded in the header. If there are none, `check` grades what was attempted.
    """
    if (suffix := suffix.lower()) not in STARTER_SUFFIXES:
        raise UsageError(f"The name must end in one of {', '.join(STARTER_SUFFIXES)}.")
    settings = get_sheet_settings(question_set)
    custom_ids = [exercise.id for exercise in selection if question_set.is_custom(exercise.id)]
    id_lines = [*format_header_ids(WRITTEN_FOR, ids), *format_header_ids(FROM_PACK, custom_ids)]
    if suffix in SHEET_SUFFIXES:
        help_text, format_slot, comment_prefix = SHEET_HELP, format_sheet_slot, COMMENT
        preamble = "\n".join(f"{name}: {value}" for name, value in settings.items())
    else:
        help_text, format_slot, comment_prefix = CODE_HELP, format_code_slot, "#"
        preamble = f"import numpy as np\n\nanswers = {settings}"
    blocks = [("\n".join([help_text, *id_lines]), preamble)]
    for exercise, fields in selection.items():
        slots = {field: format_slot(field, drafts.get(field.key, "")) for field in fields}
        if questions := [(field.question, slot) for field, slot in slots.items() if slot]:
            heading = f"==== {exercise.id}  {exercise.title} ===="
            blocks += [(f"{heading}\n\n{exercise.setting}", ""), *questions]
    return format_notebook(blocks) if suffix == ".ipynb" else format_blocks(blocks, comment_prefix)


def format_header_ids(label: str, ids: Sequence[str]) -> Iterator[str]:
    text = ", ".join(id.replace(" ", "") for id in ids)
    return (label + line for line in textwrap.wrap(text, STARTER_WIDTH - 30))


def read_header_ids(label: str, files: Sequence[Path]) -> list[str]:
    """Return the ids that `format_header_ids` wrote after `label` in any of `files`."""
    lines = []
    for file in files:
        if file.suffix.lower() in STARTER_SUFFIXES:
            with suppress(UnreadableError):
                text = read_text(file, MAX_NOTEBOOK_BYTES)
                lines += re.findall(rf"{label}([\w.(), ]{{1,{STARTER_WIDTH}}})", text)
    return " ".join(lines).replace(",", " ").split()


def format_sheet_slot(field: Field[Any], draft: str) -> str:
    """Return the editable text for `field` on a sheet, or "" if its answer is code."""
    separator = "\n" if "\n" in draft else " "  # keeps a table's columns aligned
    return "" if field.starter else f"{field.id}:{separator}{draft}"


def format_code_slot(field: Field[Any], draft: str) -> str:
    """Return the editable code for `field`, or "" if it has no draft, starter code or points."""
    if draft and field.starter and "answers[" not in draft:
        return f"{draft}\n\n{field.starter.splitlines()[-1]}"  # the assignment to `answers`
    return draft or field.starter or (f'answers["{field.id}"] = None' if field.points else "")


def format_blocks(blocks: list[StarterBlock], comment_prefix: str) -> str:
    paragraphs = (
        "\n".join(filter(None, [wrap_text(comment, STARTER_WIDTH, f"{comment_prefix} "), slot]))
        for comment, slot in blocks
    )
    return "\n\n".join(paragraphs) + "\n"


def format_notebook(blocks: list[StarterBlock]) -> str:
    cells: list[dict[str, Any]] = []
    for comment, code in blocks:
        markdown = comment.replace("==== ", "## ").replace(" ====", "")
        cells.append({"cell_type": "markdown", "source": markdown.replace("\n", "  \n")})
        if code:
            cells.append(
                {"cell_type": "code", "source": code, "outputs": [], "execution_count": None}
            )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [{"id": f"cell-{i}", "metadata": {}, **cell} for i, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1) + "\n"
