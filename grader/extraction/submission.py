"""Reads or runs each file of a submission."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from ..model.codes import Finding, FindingCode
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause
from ..packs.question_set import QuestionSet
from ..submissions import Submission
from ..utils.files import escape_filename
from .attribution import find_content
from .files import FileContents, read_file
lazy from ..sandbox.runner import Runner
lazy from .scripts import list_programs, read_source, record_page, run_program

# Beside code, these are part of a project, and hold no answers.
PROJECT_FILES = re.compile(
    r"(?i)requirements.*\.txt|licen[cs]e.*|.*\.(toml|ya?ml|lock|rproj|css|bib)"
)
# These are made for people to read, even if the code names them.
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html", ".htm", ".zip")
PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff")


def read_submission_files(
    submission: Submission,
    question_set: QuestionSet,
    runner: Runner | None,
    variables: Mapping[str, str],
) -> list[FileContents]:
    readers: dict[Path, Callable[[], FileContents]] = {
        path: partial(read_file, path, question_set.has_id_in_any_edition)
        for path in submission.files
        if path not in submission.code
    }
    if runner and submission.code:
        for path in list_programs(submission):
            readers[path] = partial(run_program, path, submission, question_set, runner, variables)
    found = [
        FileContents(
            [], [finding], NeedsReviewError(finding.message, ReviewCause.INCOMPLETE_DOWNLOAD)
        )
        for finding in submission.collection_errors
    ]
    pages = submission.pages
    for path, read in readers.items():
        contents = read_or_report(path, read)
        if runner and contents.write_up and path in pages:
            contents = record_page(contents, path, submission, question_set, runner)
        is_beside_code = submission.code and path not in submission.code and not contents.entries
        if not (
            is_beside_code
            and (is_note(contents) or is_support_file(path, submission, question_set))
        ):
            found.append(contents._replace(name=get_display_name(path, submission.files)))
    return found


def is_note(contents: FileContents) -> bool:
    """Whether the file is only a remark, such as "My answers are in the notebook"."""
    cells = contents.write_up.document.cells if contents.write_up else ()
    lines = (line for cell in cells for line in cell.text.split("\n"))
    return len(cells) == 1 and find_content(lines) is None


def is_support_file(path: Path, submission: Submission, question_set: QuestionSet) -> bool:
    """Whether `path` only supports the code: it is named there, a data set, or a project file."""
    if path.suffix.lower() in DOCUMENTS + PICTURES:
        return False
    is_dataset = path.stem.casefold() in map(str.casefold, question_set.datasets)
    is_named = (path.name in read_source(program) for program in submission.code)
    return is_dataset or bool(PROJECT_FILES.fullmatch(path.name)) or any(is_named)


def get_display_name(path: Path, files: Sequence[Path]) -> str:
    """Return the shortest suffix of `path` that no other of `files` has."""
    others = [file.parts for file in files if file != path]
    depth = next(n for n in count(1) if all(parts[-n:] != path.parts[-n:] for parts in others))
    return escape_filename("/".join(path.parts[-depth:]))


def read_or_report(path: Path, read: Callable[[], FileContents]) -> FileContents:
    try:
        contents = read()
    except UnreadableError as error:
        message = f"{escape_filename(path.name)} was not read. {error}"
        unread = UnreadableError(message, error.code)
        if isinstance(error, NeedsReviewError):
            unread = NeedsReviewError(message, error.reason.cause)
        return FileContents([], [Finding(error.code, str(unread))], unread)
    if contents.entries or contents.findings or contents.read_error:
        return contents
    return FileContents(
        [], [Finding(FindingCode.EMPTY_FILE, f"{escape_filename(path.name)} has no answers in it.")]
    )
