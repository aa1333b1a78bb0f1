"""Opens a file as text or as a `Document`, within limits of size."""

import re
from pathlib import Path

import ftfy
from ftfy.fixes import fix_surrogates

from ..model.codes import FindingCode
from ..model.errors import UnreadableError
from ..utils.files import escape_filename
from .document import Cell, CellKind, Document
lazy from .html import read_webpage
lazy from .markdown import read_markdown
lazy from .notebooks import read_notebook

MAX_CODE_LENGTH = 1_000_000
SCRIPTS = {".py": "python", ".r": "r"}
CHUNKED = (".rmd", ".qmd")


def read_program(path: Path) -> Document:
    """Read a file that was collected as code. One with an unknown suffix is a notebook."""
    name, suffix = escape_filename(path.name), path.suffix.lower()
    if suffix in SCRIPTS:
        source = normalize_newlines(read_text(path))
        code = Cell(CellKind.CODE, source, name=name, language=SCRIPTS[suffix])
        return Document(name, [code], code.language)
    if suffix in CHUNKED:
        return read_prose(path, read_markup(path))
    if not (text := read_text(path, MAX_NOTEBOOK_BYTES)).strip():
        return Document(name, [])
    document = read_notebook(name, text)
    if sum(len(document.cells[n].text) for n in document.runnable) > MAX_CODE_LENGTH:
        raise UnreadableError(
            f"It has over {MAX_CODE_LENGTH:,} characters of code.", FindingCode.FILE_TOO_LARGE
        )
    return document


def read_prose(path: Path, text: str) -> Document:
    name, text = escape_filename(path.name), normalize_newlines(text)
    if path.suffix.lower() in WEBPAGES:
        return read_webpage(name, text)
    return read_markdown(name, text)


MAX_FILE_BYTES = 1_000_000
MAX_NOTEBOOK_BYTES = 100_000_000  # stored plots make notebooks and pages large
WEBPAGES = (".html", ".htm")
DATA_URI = re.compile(r"data:[^\"'\s)>]{200,}+")


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            raise UnreadableError("It is not an ordinary file.", FindingCode.BROKEN_FILE)
        with path.open("rb") as file:
            content = file.read(min(path.stat().st_size, limit) + 1)
        if len(content) > limit:
            raise UnreadableError(
                f"It is larger than {limit // 10**6} MB.", FindingCode.FILE_TOO_LARGE
            )
        text, _ = ftfy.guess_bytes(content)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "its text is damaged")
        raise UnreadableError(
            f"It could not be opened: {reason}.", FindingCode.BROKEN_FILE
        ) from None
    if "\0" in text:
        raise UnreadableError(
            "It is binary. Save it as plain text in UTF-8.", FindingCode.BROKEN_FILE
        )
    return fix_surrogates(text.removeprefix("\ufeff"))


def read_markup(path: Path) -> str:
    """Return the text without its embedded pictures, which do not count towards the size limit."""
    text = DATA_URI.sub("", read_text(path, MAX_NOTEBOOK_BYTES))
    if len(text) > MAX_FILE_BYTES and path.suffix.lower() not in WEBPAGES:
        message = f"It is larger than {MAX_FILE_BYTES // 10**6} MB, not counting pictures."
        raise UnreadableError(message, FindingCode.FILE_TOO_LARGE)
    return text
