"""`grader submit`: writes a student's files and a receipt to a zip archive."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import commonpath
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from ..api import check_job, open_student_job
from ..config.loading import Options, load_assignment
from ..model.errors import UsageError
from ..model.results import Result
from ..reports.feedback import format_parsed_answers
from ..reports.terminal import strip_styles
from ..submissions import walk_files
from ..submissions.records import compute_fingerprint
from ..utils.files import escape_filename, write_atomically

RECEIPT_FILE = ".receipt.txt"  # hidden, so that it is not parsed as a sheet


def write_submission_archive(paths: Sequence[Path], output_path: Path, options: Options) -> Result:
    """Return the result of checking the archive itself, which is what the instructor receives."""
    if output_path.suffix.lower() != ".zip" or (
        output_path.exists() and not has_receipt(output_path)
    ):
        raise UsageError(f"{output_path} was not written. Give --out a new name that ends in .zip.")
    files = list_files_to_submit(paths, output_path)
    root = commonpath([file.parent for file in files])
    assignment = load_assignment(options)
    with TemporaryDirectory(prefix="grader-") as temp_directory:
        draft_path = Path(temp_directory, output_path.name)
        with ZipFile(draft_path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, escape_filename(str(file.relative_to(root))))
        with open_student_job([draft_path], assignment, options) as (job, runner):
            receipt = compute_fingerprint(job.submission.files).receipt
            result = check_job(job, assignment, runner, include_blank=True, named_paths=paths)
        result = replace(result, receipt=receipt)
        with ZipFile(draft_path, "a") as archive:
            text = f"Receipt: {receipt}\n\n{format_parsed_answers(result, width=100)}"
            archive.writestr(RECEIPT_FILE, strip_styles(text))
        write_atomically(output_path, draft_path.read_bytes())
    return result


def list_files_to_submit(paths: Sequence[Path], output_path: Path) -> list[Path]:
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
    files = {file for path in paths for file in walk_files(path.resolve()) if file.is_file()}
    if not (files := files - {output_path.resolve()}):
        raise UsageError("There is no file to hand in.")
    return sorted(files)


def has_receipt(path: Path) -> bool:
    """Whether `path` is an archive from an earlier `submit`, which may be overwritten."""
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return RECEIPT_FILE in archive.namelist()
