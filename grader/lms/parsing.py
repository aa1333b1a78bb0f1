"""Parses what several systems' downloads contain: ids, text files, text entries and timestamps."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath
lazy import zipfile

import ftfy
lazy import dateutil.parser

from ..model.codes import Finding, FindingCode
from ..model.errors import UnreadableError
from ..utils.files import escape_filename
from .system import Attempt, SourceFile
lazy from ..documents.html import CONVERTER, parse_html

MAX_ID_BYTES = 120
MAX_TEXT_ENTRY_BYTES = 2_000_000
DAY_AND_MONTH = r"(?<![\d/.:-])(\d\d?)[/.-](\d\d?)[/.-]\d\d"  # in either order


def sanitize_id(id: str) -> str:
    """Return `id` as a valid file name. Characters are escaped, so distinct ids stay distinct."""
    escaped = re.sub(r'^\.|[\x00-\x1f/\\:*?"<>|]', lambda match: f"%{ord(match[0]):02X}", id)
    encoded = escape_filename(escaped).encode()
    if len(encoded) <= MAX_ID_BYTES:
        return encoded.decode()
    return f"{encoded[:MAX_ID_BYTES].decode(errors='ignore')}-{zlib.crc32(encoded):08x}"


@contextmanager
def translate_read_errors() -> Iterator[None]:
    """Raise `UnreadableError` in place of any exception that a damaged zip can cause."""
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OSError,
        OverflowError,
        ValueError,
    ):
        message = "It is damaged, or could not be opened."
        raise UnreadableError(message, FindingCode.BROKEN_FILE) from None


def create_unread_finding(file_name: str, error: UnreadableError) -> Finding:
    return Finding(error.code, f"{escape_filename(file_name)[-100:]} was not read. {error}")


def read_source_text(file: SourceFile, max_bytes: int = MAX_TEXT_ENTRY_BYTES) -> str:
    if file.size > max_bytes:
        message = f"It is larger than {max_bytes // 10**6} MB."
        raise UnreadableError(message, FindingCode.FILE_TOO_LARGE)
    with translate_read_errors(), file.open() as stream:
        text, _ = ftfy.guess_bytes(stream.read(max_bytes))
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def convert_text_entry(text: str) -> SourceFile:
    """Return the contents of an LMS's text box, which may be HTML, as an answer sheet."""
    if not re.search(r"(?i)</\w+>|<(br|img)\b", text):
        return SourceFile.from_text("typed.txt", text)
    try:
        page = parse_html(text)
        for image in page("img"):
            image.replace_with(f"![see the picture]({str(image.get('src', ''))[:200]})")
        for emphasis in page(["b", "strong", "i", "em"]):  # asterisks would parse as products
            emphasis.unwrap()
        markdown = str(CONVERTER.convert_soup(page))
    except RecursionError:  # the HTML is kept for manual grading
        return SourceFile.from_text("typed.html", text)
    return SourceFile.from_text("typed.txt", markdown.replace("\xa0", " "))


def replace_text_entry(attempt: Attempt, file_name: str, header_pattern: str = "") -> Attempt:
    """Replace the text entry `file_name` with an answer sheet, after removing `header_pattern`."""
    files, findings = [], list(attempt.findings)
    for file in attempt.files:
        try:
            if PurePosixPath(file.name).name == file_name:
                file = convert_text_entry(re.sub(header_pattern, "", read_source_text(file)))
            files.append(file)
        except UnreadableError as error:
            findings.append(create_unread_finding(file.name, error))
    return attempt._replace(files=files, findings=findings)


def add_timestamp(attempt: Attempt, text: str, day_first: bool | None = None) -> Attempt:
    """Set `attempt.submitted` from `text`, or add a finding if `text` cannot be parsed."""
    if not text:
        return attempt
    if timestamp := parse_timestamp(text, day_first):
        return attempt._replace(submitted=timestamp)
    message = (
        f"The time {text[:60]!r} is ambiguous or unreadable, so lateness is not known. "
        "A date such as 2026-10-05 is always read."
    )
    finding = Finding(FindingCode.UNCLEAR_TIME, message)
    return attempt._replace(findings=[finding, *attempt.findings])


def parse_timestamp(text: str, day_first: bool | None = None) -> datetime | None:
    """Return `None` if `text` is invalid, lacks a day or a year, or is ambiguous."""
    numbers = find_day_and_month(text)
    if numbers and day_first is None and max(numbers) <= 12 and numbers[0] != numbers[1]:
        return None
    try:
        timestamp = dateutil.parser.parse(
            re.sub(r"(GMT|UTC)(?=[+-])", "", text),  # dateutil places GMT+2 west of GMT
            default=datetime.min,
            dayfirst=bool(numbers and day_first),
            tzinfos=lambda name, offset: offset,  # a name such as CST denotes several zones
        )
        timestamp.utcoffset()  # raises if the offset exceeds a day
    except ValueError, OverflowError:
        return None
    has_day_and_year = timestamp.year > datetime.min.year and len(re.findall(r"\d+", text)) > 1
    return timestamp if has_day_and_year else None


def detect_day_first(timestamps: Sequence[str]) -> bool | None:
    """Infer the date order from dates such as 25/10/2026. Return `None` if they do not fix it."""
    pairs = filter(None, map(find_day_and_month, timestamps))
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def find_day_and_month(text: str) -> tuple[int, int] | None:
    match = re.search(DAY_AND_MONTH, text)
    return (int(match[1]), int(match[2])) if match else None
