"""The records that describe collected submissions, and the digests of their files."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from os.path import commonpath
from pathlib import Path
from typing import NamedTuple, Self

from ..documents.loading import MAX_NOTEBOOK_BYTES
from ..lms.system import Person
from ..model.codes import Finding, FindingCode

INSTRUCTOR_ONLY_CODES = (
    FindingCode.UNMATCHED,
    FindingCode.UNCLEAR_TIME,
    FindingCode.SIMILAR_ID,
    FindingCode.STUDENT_COMMENT,
)

PAGE_SUFFIXES, MAX_PAGE_BYTES = (".md", ".markdown", ".html", ".htm"), 10_000_000
CODE_WORD = re.compile(rb"\b(library|require|import|function|def)\b")


class Submission(NamedTuple):
    student: str  # the roster's id if it matched, or else the id in the source
    files: Sequence[Path]
    findings: Sequence[Finding] = ()  # from collection
    code: Sequence[Path] = ()  # the scripts and notebooks among `files`
    person: Person | None = None
    submitted: datetime | None = None  # naive if the source has no time zone
    late: bool = False  # the LMS's flag
    earlier_attempts: Sequence[Submission] = ()  # newest first
    rejected_attempt_time: datetime | None = None  # of a later attempt, too late to grade
    partners: Sequence[str] = ()  # the other students who share these files
    origin: str = ""  # the submitter's id in the source

    @property
    def owner(self) -> Person:
        return self.person or Person(self.student)

    @property
    def pages(self) -> list[Path]:
        """The knitted or exported files that show code, and whose source is not among `code`."""
        stems = {path.stem for path in self.code}
        return [path for path in self.files if path.stem not in stems and has_listing(path)]

    @property
    def collection_errors(self) -> list[Finding]:
        """The findings that explain why `files` may be incomplete."""
        return [finding for finding in self.findings if finding.code not in INSTRUCTOR_ONLY_CODES]

    @property
    def instructor_findings(self) -> list[Finding]:
        """The findings that students do not see."""
        return [finding for finding in self.findings if finding.code in INSTRUCTOR_ONLY_CODES]

    def add_finding(self, code: FindingCode, message: str) -> Self:
        """Return a copy with one more finding."""
        return self._replace(findings=[*self.findings, Finding(code, message)])

    def assign_to(self, person: Person, partners: Sequence[str]) -> Self:
        """Return a copy that belongs to `person`, as do its earlier attempts."""
        attempts = [attempt.assign_to(person, partners) for attempt in self.earlier_attempts]
        return self._replace(
            student=person.id, person=person, partners=partners, earlier_attempts=attempts
        )


class CollectedClass(NamedTuple):
    submissions: list[Submission]  # one per student, in natural order
    missing: list[Person]  # on the roster, without a submission
    unmatched: list[str]  # students who match no row of the roster, or several


class Fingerprint(NamedTuple):
    """Digests of a submission's files: one to show the student, and others to detect any change."""

    receipt: str = ""  # independent of names and order, which an LMS changes
    contents: Mapping[str, str] = frozendict()  # each file's digest, by relative path


def compute_fingerprint(files: Sequence[Path]) -> Fingerprint:
    prefix_length = len(commonpath([file.parent for file in files])) if files else 0
    digests = {str(file)[prefix_length:]: hash_file(file) for file in files}
    receipt = sha256("".join(sorted(digests.values())).encode()).hexdigest()[:12]
    return Fingerprint(receipt if files else "", digests)


def hash_file(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_NOTEBOOK_BYTES:  # no larger file is read
            return sha256(path.read_bytes()).hexdigest()
    return ""


def has_listing(path: Path) -> bool:
    with suppress(OSError):
        if path.suffix.lower() in PAGE_SUFFIXES and path.is_file():
            with path.open("rb") as file:
                content = file.read(MAX_PAGE_BYTES)
            return (b"```" in content or b"<pre" in content) and bool(CODE_WORD.search(content))
    return False
