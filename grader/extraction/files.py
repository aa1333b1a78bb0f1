"""Reads the entries of one submitted sheet or JSON file."""

import json
from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from ftfy.fixes import fix_surrogates

from ..documents.loading import WEBPAGES, read_markup
from ..model.codes import Finding, FindingCode
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause, ReviewReason
from ..utils.files import escape_filename
from .attribution import create_unattributed_error
from .sheet import SETTINGS, Entry, IsKnown, Sheet, read_sheet
lazy from ..documents.document import Document, WriteUp
lazy from ..documents.loading import read_prose

MAX_ENTRIES = 1000
MAX_ID_LENGTH = 60
MAX_DEPTH = 5
SHEET_SUFFIXES = (".txt", ".md", ".markdown", ".text", "")
FORMATS = ".txt, .md, .html, .json, .py, .ipynb, .R, .Rmd and .qmd"
NO_IDS = "No answer is under an id, as in `4.6a: ...`."


class JsonObject(list[tuple[str, Any]]):
    """A JSON object as a list, because a dict would hide a repeated id."""


class FileContents(NamedTuple):
    """The entries of one file, and whatever else grading needs from it."""

    entries: Sequence[Entry]
    findings: Sequence[Finding] = ()
    read_error: Exception | None = None  # why it may contain answers that were not found
    evidence: Any = None  # what its code fitted and scored
    write_up: WriteUp | None = None  # where to look for answers that have no ids
    name: str = ""
    template: Document | None = None  # code that uses ids, and may have other work beside them
    reason: ReviewReason | None = None  # attached to each of its answers
    missing_files: Set[str] = frozenset()  # that its code failed to open; later calls add to it
    recording: Any = None  # the `Recording` of a write-up whose code was run
    unasked_keys: Set[str] = frozenset()  # of empty fields that its edition does not have


def read_file(path: Path, is_known: IsKnown) -> FileContents:
    suffix = path.suffix.lower()
    if suffix in WEBPAGES:
        return read_as_write_up(path, read_markup(path), [])
    if suffix != ".json" and suffix not in SHEET_SUFFIXES:
        raise NeedsReviewError(f"Only {FORMATS} files are read.", ReviewCause.UNSUPPORTED_FILE)
    text = read_markup(path)
    if not text.strip():
        return FileContents([])
    sheet = Sheet(read_json(text, is_known)) if suffix == ".json" else read_sheet(text, is_known)
    entries = sheet.entries
    if len(entries) > MAX_ENTRIES:
        raise UnreadableError(
            f"It has more than {MAX_ENTRIES} answers.", FindingCode.FILE_TOO_LARGE
        )
    if suffix != ".json" and all(entry.id.lower() in SETTINGS for entry in entries):
        return read_as_write_up(path, text, entries)
    if not entries:
        raise NeedsReviewError(NO_IDS, ReviewCause.NO_IDS)
    contents, name = FileContents(entries), escape_filename(path.name)
    if sheet.remainder:
        unread = create_unattributed_error(f"some text in {name}", ReviewCause.NO_IDS)
        contents = read_as_write_up(path, sheet.remainder, entries)._replace(
            findings=(), read_error=unread
        )
    if sheet.unread_under:
        location = f"the text under {sheet.unread_under[:60]!r} in {name}"
        contents = contents._replace(read_error=create_unattributed_error(location))
    return contents


def read_as_write_up(path: Path, text: str, settings: Sequence[Entry]) -> FileContents:
    document = read_prose(path, text)
    unread = NeedsReviewError(
        f"No answer was found in {document.name}. {NO_IDS}", ReviewCause.NO_IDS
    )
    return FileContents(
        settings, [Finding(FindingCode.NO_IDS, str(unread))], unread, None, WriteUp(document)
    )


def read_json(text: str, is_known: IsKnown) -> list[Entry]:
    if not isinstance(document := parse_json(text), JsonObject):
        raise UnreadableError(
            "It must hold a JSON object from id to answer.", FindingCode.BROKEN_FILE
        )
    return list(iter_json_entries(document, is_known))


def parse_json(text: str) -> Any:
    try:
        # Numbers stay as typed, since precision follows the digits.
        return json.loads(text, object_pairs_hook=JsonObject, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos :][:12]
        problem = f"line {error.lineno}, at {found!r}: {error.msg}"
        advice = "JSON allows no comments, code fences or trailing commas"
        raise NeedsReviewError(
            f"It is not valid JSON ({problem}). {advice}.", ReviewCause.BROKEN_FILE
        ) from None
    except RecursionError:
        raise UnreadableError("Its JSON is nested too deeply.", FindingCode.BROKEN_FILE) from None


def iter_json_entries(pairs: JsonObject, is_known: IsKnown, prefix: str = "") -> Iterator[Entry]:
    """{"4.6": {"a": ...}} is the same as {"4.6a": ...}."""
    for key, answer in pairs:
        id = (prefix + key)[:MAX_ID_LENGTH]
        if (
            isinstance(answer, JsonObject)
            and answer
            and all(is_known(f"{id}.{k}") for k, _ in answer)
        ):
            yield from iter_json_entries(answer, is_known, f"{id}.")
        else:
            yield Entry(fix_surrogates(id), fix_surrogates(format_json_value(answer)))


def format_json_value(answer: Any, depth: int = 0) -> str:
    """Format a JSON value as a student would type it, so that each kind has only one parser."""
    if isinstance(answer, list) and depth > MAX_DEPTH:
        return "(nested too deeply)"
    if isinstance(answer, JsonObject):
        texts = (
            (key[:MAX_ID_LENGTH], format_json_value(value, depth + 1)) for key, value in answer
        )
        return "\n".join(f"{key}: {line}" for key, text in texts for line in text.split("\n"))
    if isinstance(answer, list):
        return f"[{', '.join(format_json_value(item, depth + 1) for item in answer)}]"
    return "" if answer is None else str(answer).replace("\r\n", "\n")
