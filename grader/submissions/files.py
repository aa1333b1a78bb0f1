"""Lists the files in directories and zips, and unpacks one student's files within limits."""

import errno
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO
lazy import zipfile

import ftfy

from ..lms.parsing import create_unread_finding, translate_read_errors
from ..lms.system import Attempt, SourceFile
from ..model.codes import Finding, FindingCode
from ..model.errors import UnreadableError, UsageError
from .records import Submission

MAX_FILES = 200  # per attempt
MAX_UNPACKED_BYTES = 250_000_000  # per student, so one bad archive cannot affect another student
MAX_ZIP_DEPTH = 3
MAX_ZIP_ENTRIES = 20_000  # including ignored files, such as a .git directory
MAX_DIRECTORY_DEPTH = 20
CHUNK_BYTES = 1 << 20

IGNORED_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
# With any other suffix, a zip is a file format such as .docx or .npz.
ZIP_SUFFIXES = ("", ".zip", ".txt", ".json", ".py", ".ipynb")
CODE_SUFFIXES = (".py", ".ipynb", ".r", ".rmd", ".qmd")
LINK_MESSAGE = "It is a link, and was not followed."


def is_ignored(name: str) -> bool:
    # A student with only one name may be listed as ". Name".
    is_hidden = name.startswith((".", "~$")) and not name.startswith(". ")
    return is_hidden or name.endswith("~") or name.lower() in IGNORED_NAMES


def is_python_script(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def is_code_file(path: Path, head: bytes) -> bool:
    """Also detect a notebook by its content, since a browser may save it as .txt or .json."""
    has_code_suffix = path.suffix.lower() in CODE_SUFFIXES
    return has_code_suffix or bool(re.match(rb'(?s)\W{0,9}\{.*"cell_type"', head))


def is_zip_file(path: Path, head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6")) and path.suffix.lower() in ZIP_SUFFIXES


def is_real_directory(path: Path) -> bool:
    return path.is_dir(follow_symlinks=False)


def read_file_head(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():  # opening a pipe would block
            with path.open("rb", buffering=0) as file:
                return file.read(8192)
    return b""


def sanitize_path(name: str) -> str:
    """Return a relative path that cannot leave its directory, or "" if `name` is ignored."""
    parts = [part for part in re.split(r"[/\\]", name) if part.strip(". ")]
    return "" if any(map(is_ignored, parts)) else "/".join(parts).replace(":", "_")


def list_directory(directory: Path) -> list[Path]:
    paths = sorted(directory.iterdir(), key=lambda path: path.name)
    return [path for path in paths if not is_ignored(path.name)]


def walk_files(path: Path) -> Iterator[Path]:
    if is_real_directory(path):
        for child in list_directory(path):
            yield from walk_files(child)
    else:
        yield path


def list_disk_files(entry: Path) -> list[SourceFile]:
    """Return the files at or under one top-level `entry` of an unzipped download."""
    try:
        return [
            SourceFile(
                path.relative_to(entry.parent).as_posix(),
                path.lstat().st_size,
                partial(open_disk_file, path),
            )
            for path in walk_files(entry)
        ]
    except OSError, RecursionError:  # opening this placeholder reports the error
        return [SourceFile(f"{entry.name}/folder", 0, partial(open_disk_file, entry))]


def open_disk_file(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise UnreadableError(LINK_MESSAGE, FindingCode.LINK)
    if not path.is_file():
        raise UnreadableError("It could not be opened.", FindingCode.BROKEN_FILE)
    return path.open("rb")


def list_zip_files(archive: zipfile.ZipFile) -> list[SourceFile]:
    # macOS writes names in UTF-8 without setting the encoding flag.
    return [
        SourceFile(name, member.file_size, partial(open_zip_member, archive, member))
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
        and (name := sanitize_path(ftfy.fix_encoding(member.filename)))
    ]


def open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise UnreadableError(LINK_MESSAGE, FindingCode.LINK)
    if member.flag_bits & 1:
        raise UnreadableError("It is locked with a password.", FindingCode.ENCRYPTED)
    # Only these two methods stop at the declared size, in memory as well as on disk.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("It is compressed in an unusual way.", FindingCode.BROKEN_FILE)
    return archive.open(member)


def count_zip_entries(path: Path) -> int:
    """Count entry signatures, because opening a zip loads every entry into memory."""
    with path.open("rb") as file:
        return sum(chunk.count(b"PK\1\2") for chunk in iter(partial(file.read, CHUNK_BYTES), b""))


def find_unused_path(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem} ({n})") if n > 1 else path for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def unpack_attempts(student: str, attempts: Iterable[Attempt], directory: Path) -> list[Submission]:
    """Unpack `attempts` under `directory`, in order, until `MAX_UNPACKED_BYTES` are used."""
    submissions, remaining_bytes = [], MAX_UNPACKED_BYTES
    for attempt_index, attempt in enumerate(attempts):
        unpacker = AttemptUnpacker(directory, attempt_index, remaining_bytes)
        submissions.append(unpacker.create_submission(student, attempt))
        remaining_bytes = unpacker.remaining_bytes
    return submissions


class TooManyFilesError(Exception):
    pass


class AttemptUnpacker:
    """Accumulates the files and findings of one attempt."""

    def __init__(self, directory: Path, attempt_index: int, remaining_bytes: int) -> None:
        self.directory = directory
        self.attempt_index = attempt_index
        self.remaining_bytes = remaining_bytes
        self.file_count = 0
        self.files: list[Path] = []
        self.code_files: list[Path] = []
        self.findings: list[Finding] = []

    def create_submission(self, student: str, attempt: Attempt) -> Submission:
        try:
            for path in attempt.paths:
                self.add_local_files(path)
            self.add_source_files(attempt.files, str(self.attempt_index), zip_depth=0)
        except TooManyFilesError:
            message = f"There are more than {MAX_FILES} files, so none was read."
            self.files, self.code_files = [], []
            self.findings = [Finding(FindingCode.TOO_MANY_FILES, message)]
        except OSError, RecursionError:
            self.findings.append(Finding(FindingCode.BROKEN_FILE, "A folder could not be opened."))
        findings = [*attempt.findings, *self.findings]
        return Submission(
            student, self.files, findings, self.code_files, None, attempt.submitted, attempt.late
        )

    def add_local_files(self, root: Path) -> None:
        for path in walk_files(root):
            self.increment_file_count()
            # A link could point to a classmate's file, or to a private one that feedback quotes.
            if path.is_symlink():
                message = f"{path.name} is a link, and was not followed."
                self.findings.append(Finding(FindingCode.LINK, message))
            else:
                self.add_path(path, zip_depth=0)

    def add_source_files(
        self, files: Iterable[SourceFile], subdirectory: str, zip_depth: int
    ) -> None:
        for file in files:
            if name := sanitize_path(file.name):
                self.increment_file_count()
                try:
                    self.add_path(self.extract_file(file, subdirectory, name), zip_depth)
                except UnreadableError as error:
                    self.findings.append(create_unread_finding(name, error))

    def add_path(self, path: Path, zip_depth: int) -> None:
        head = read_file_head(path)
        if is_zip_file(path, head):
            try:
                self.add_zip(path, zip_depth + 1)
            except UnreadableError as error:
                self.findings.append(create_unread_finding(path.name, error))
        else:
            self.files.append(path)
            if is_code_file(path, head):
                self.code_files.append(path)

    def add_zip(self, path: Path, zip_depth: int) -> None:
        if zip_depth > MAX_ZIP_DEPTH:
            message = f"Zips are nested more than {MAX_ZIP_DEPTH} deep."
            raise UnreadableError(message, FindingCode.FILE_TOO_LARGE)
        with translate_read_errors():
            if count_zip_entries(path) > MAX_ZIP_ENTRIES:
                message = f"It has over {MAX_ZIP_ENTRIES:,} entries."
                raise UnreadableError(message, FindingCode.TOO_MANY_FILES)
            with zipfile.ZipFile(path) as archive:
                if not (files := list_zip_files(archive)):
                    raise UnreadableError("It has no work in it.", FindingCode.EMPTY_FILE)
                self.add_source_files(files, f"{self.attempt_index}-{self.file_count}", zip_depth)

    def extract_file(self, file: SourceFile, subdirectory: str, name: str) -> Path:
        """Write `file` to disk and return its path. It never overwrites a file of the same name."""
        if file.size > self.remaining_bytes:
            message = f"The work is over {MAX_UNPACKED_BYTES // 10**6} MB when unpacked."
            raise UnreadableError(message, FindingCode.FILE_TOO_LARGE)
        if name.count("/") > MAX_DIRECTORY_DEPTH:
            raise UnreadableError("Its folders are nested too deeply.", FindingCode.BROKEN_FILE)
        self.remaining_bytes -= file.size
        with translate_read_errors(), file.open() as source:
            try:
                path = find_unused_path(self.directory / subdirectory / name)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as target:
                    target.writelines(iter(partial(source.read, CHUNK_BYTES), b""))
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):  # not caused by this student
                    message = f"The disk that holds {self.directory.parent} is full."
                    raise UsageError(message) from None
                raise
        return path

    def increment_file_count(self) -> None:
        self.file_count += 1
        if self.file_count > MAX_FILES:
            raise TooManyFilesError
