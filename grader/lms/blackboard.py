"""Blackboard. A download has paths such as `Chapter 4_s01_attempt_2026-10-05-21-41-07_a.txt`.

Each attempt also has a receipt: a text file whose name is the prefix followed by `.txt`.
"""

import re
from html import unescape

from ..model.codes import Finding, FindingCode
from ..model.errors import UnreadableError
from .parsing import convert_text_entry, parse_timestamp, read_source_text, sanitize_id
from .system import Attempt, ColumnRole, PathFields, Person, SourceFile, System

RECEIPT_NAME = ".txt"
EMPTY_FIELD = r"\AThere (is|are) no student .*\Z"
MAX_COMMENT_LENGTH = 1000


def create_attempt(fields: PathFields, files: list[SourceFile]) -> Attempt:
    """Take usernames from the receipt, since a title and a username may both have underscores."""
    submitted = parse_timestamp("{}-{}-{} {}:{}:{}".format(*fields["time"].split("-")))
    fallback_id = sanitize_id(fields["title_and_user"])
    uploads = [file for file in files if file.name != RECEIPT_NAME]
    try:
        receipt = next(read_source_text(file) for file in files if file.name == RECEIPT_NAME)
    except StopIteration, UnreadableError:
        message = "Blackboard's receipt, with the username and any typed text, was not read."
        findings = [Finding(FindingCode.BROKEN_FILE, message)]
        return Attempt([Person(fallback_id)], uploads, submitted=submitted, findings=findings)
    original_names = parse_original_names(receipt)
    findings = [
        Finding(FindingCode.BROKEN_FILE, f"{name} is not in the download.")
        for name in sorted(original_names.keys() - {file.name for file in uploads})
    ]
    uploads = [file._replace(name=original_names.get(file.name, file.name)) for file in uploads]
    text_entry, comment = parse_text_fields(receipt)
    if not uploads and not text_entry:  # the comment is then the whole submission
        text_entry, comment = comment, ""
    if text_entry:
        uploads.append(convert_text_entry(text_entry))
    people, comment = parse_people(receipt, fallback_id), flatten_comment(comment)
    return Attempt(people, uploads, submitted=submitted, findings=findings, comment=comment)


def parse_people(receipt: str, fallback_id: str) -> list[Person]:
    header = receipt.partition("\n\n")[0]
    matches = re.findall(r"(?m)(?:\A[^:\n]+|^Name): (.*?)(?: \(([^()\n]+)\))? *$", header)
    people = [Person(sanitize_id(username) or fallback_id, name) for name, username in matches]
    return people or [Person(fallback_id)]


def parse_original_names(receipt: str) -> dict[str, str]:
    """Map each file's name in the download to the name under which it was uploaded."""
    listing = receipt.rpartition("\nFiles:")[2]
    matches = re.findall(r"\n[ \t]*Original filename: (.+)\n.*?_attempt_[\d-]{19}_(.+)", listing)
    return {stored.strip(): original.strip() for original, stored in matches}


def parse_text_fields(receipt: str) -> list[str]:
    """Return the text entry and the comment. A receipt in another language is all text entry."""
    match = re.search(r"(?s)\nSubmission Field:(.*)\nComments:(.*?)(?:\nFiles:|\Z)", receipt)
    texts = match.groups() if match else (receipt, "")
    return [re.sub(EMPTY_FIELD, "", text.strip()) for text in texts]


def flatten_comment(html: str) -> str:
    line = " ".join(unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", html)).split())
    return line if len(line) <= MAX_COMMENT_LENGTH else f"{line[:MAX_COMMENT_LENGTH]}..."


SYSTEM = System(
    name="Blackboard",
    path_pattern=r"(?P<title_and_user>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))",
    create_attempt=create_attempt,
    heading_patterns={ColumnRole.OTHER_ID: "blackboardid"},
    mark_heading_pattern=r"(?P<title>.+) \[Total Pts: (?P<max>[\d.,]+)(?: Score)?\] ?\|\d+",
)
