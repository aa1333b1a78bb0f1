"""Copies of submitted files for manual review, since an unpacked download is deleted."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..grading.student import GradedSubmission, Job
from ..utils.files import write_atomically

ATTACHMENTS_DIRECTORY = "work"


def store_attachments(
    output_directory: Path, jobs: Sequence[Job], graded: Mapping[str, GradedSubmission]
) -> None:
    """Copy each submission that has code or a pending answer.

    Each goes in a directory named by its receipt, so that a later attempt overwrites nothing.
    """
    for job in jobs:
        if not job.submission.code and not has_pending_answer(graded[job.student]):
            continue
        directory = output_directory / ATTACHMENTS_DIRECTORY / job.fingerprint.receipt
        digests = job.fingerprint.contents.items()
        for path, (name, digest) in zip(job.submission.files, digests, strict=True):
            destination = directory / name.lstrip("/\\")
            if digest and not destination.exists():
                destination.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(destination, path.read_bytes())


def has_pending_answer(graded: GradedSubmission) -> bool:
    return any(status.pending for status in graded.statuses)


def list_attachments(output_directory: Path, receipt: str) -> list[Path]:
    paths = (output_directory / ATTACHMENTS_DIRECTORY / receipt).rglob("[!.]*") if receipt else ()
    return sorted(path for path in paths if path.is_file())
