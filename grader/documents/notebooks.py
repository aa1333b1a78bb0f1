"""Reads the cells of a Jupyter notebook, and the text of their stored outputs."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from .document import Cell, CellKind, Document

LANGUAGES = {"python": r"(?i).*python.*", "r": r"(?i)r"}
OBJECT_REPR = re.compile(r"<[\w .']{1,100}>\s*")  # the plain text of what has a richer form
# IPython syntax that sets names, and is skipped here.
UNSUPPORTED_IPYTHON_SYNTAX = re.compile(
    r"(?m)^[ \t]*+(%%(?!time|capture|html|markdown|latex)|%(p?run|load|store|pylab|R)\b|"
    r"[\w, ]+= *[%!]\w|([\w, ]+= *)?await )"
)
PICTURE = "![picture]()"
Lines = str | list[str]


class OutputData(msgspec.Struct):
    """Pictures stay undecoded, as they are most of a large notebook."""

    plain: Lines = msgspec.field(default="", name="text/plain")
    markdown: Lines = msgspec.field(default="", name="text/markdown")
    html: Lines = msgspec.field(default="", name="text/html")
    png: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="image/png")


class Output(msgspec.Struct):
    output_type: str = ""
    name: str = ""
    text: Lines = ""
    data: OutputData = msgspec.field(default_factory=OutputData)


class NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: Lines = ""
    execution_count: Any = None
    outputs: msgspec.Raw = msgspec.Raw(b"[]")


class Notebook(msgspec.Struct):
    cells: list[NotebookCell]
    metadata: Any = None


def read_notebook(name: str, text: str) -> Document:
    try:
        notebook = msgspec.json.decode(text, type=Notebook)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        problem = f"It is not a notebook in format 4 ({error}). Save it again from Jupyter."
        raise NeedsReviewError(problem, ReviewCause.BROKEN_FILE) from None
    language = detect_language(notebook)
    cells = list(iter_notebook_cells(notebook, language))
    is_unsupported = any(
        UNSUPPORTED_IPYTHON_SYNTAX.search(cell.text) for cell in cells if cell.language
    )
    return Document(name, cells, language, is_unsupported)


def detect_language(notebook: Notebook) -> str:
    match notebook.metadata:
        case {"kernelspec": {"language": str(stated)}} | {"language_info": {"name": str(stated)}}:
            for language, pattern in LANGUAGES.items():
                if re.fullmatch(pattern, stated[:100]):
                    return language
            raise NeedsReviewError(
                f"It is in {stated[:20]}, not Python or R.", ReviewCause.UNSUPPORTED_FILE
            )
    return "python"


def iter_notebook_cells(notebook: Notebook, language: str) -> Iterator[Cell]:
    """Cells are counted from the top, Markdown included."""
    for number, stored in enumerate(notebook.cells, 1):
        name, source = f"cell {number}", "".join(stored.source)
        if stored.cell_type != "code":
            yield Cell(CellKind.TEXT, source, name=name)
            continue
        outputs = decode_outputs(stored)
        has_error = any(output.output_type == "error" for output in outputs)
        has_run = bool(stored.execution_count or outputs) and not has_error
        yield Cell(CellKind.CODE, source, name=name, language=language, has_run=has_run)
        texts = filter(None, map(get_output_text, outputs))
        yield from (Cell(CellKind.OUTPUT, text, name=name) for text in texts)


def decode_outputs(stored: NotebookCell) -> list[Output]:
    try:
        return msgspec.json.decode(stored.outputs, type=list[Output])
    except msgspec.DecodeError, UnicodeError:  # the code can be run without them
        return []


def get_output_text(output: Output) -> str:
    if output.name == "stderr":
        return ""
    forms = output.data
    text = "".join(output.text or forms.plain)
    if not text or OBJECT_REPR.fullmatch(text):
        return PICTURE if len(forms.png) else "".join(forms.markdown or forms.html)
    return text
