"""A cache of graded submissions, so that a regrade or a resumed run grades only what changed.

It is separate from the gradebook, and may be deleted. Its lock excludes a concurrent run.
"""

import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from ..config.assignment import Assignment
from ..grading.student import GradedSubmission, Job
from ..packs.pack import hash_directories
from ..sandbox.r_installation import compute_r_fingerprint, may_contain_r
from .store import is_lock_error, open_database

CACHE_FILENAME = "cache.sqlite"
CACHE_LOCK_TIMEOUT_SECONDS = 2
COMMIT_INTERVAL_SECONDS = 0.5
SUBMISSION_DECODER = msgspec.msgpack.Decoder(GradedSubmission)


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection, self.last_commit_time = connection, time.monotonic()
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("BEGIN EXCLUSIVE")
        connection.execute("CREATE TABLE IF NOT EXISTS marked (student PRIMARY KEY, inputs, value)")

    def load_entries(self, input_digests: Mapping[str, str]) -> dict[str, GradedSubmission]:
        """Return the entry of each student whose input digest is unchanged."""
        rows = self.connection.execute("SELECT student, inputs, CAST(value AS BLOB) FROM marked")
        return {
            student: SUBMISSION_DECODER.decode(value)
            for student, checksum, value in rows
            if student in input_digests
            and checksum == compute_checksum(input_digests[student], value)
        }

    def store_entry(self, student: str, input_digest: str, graded: GradedSubmission) -> None:
        """Store an entry. One with a grader error is never loaded, so the next run retries it."""
        value = msgspec.msgpack.encode(graded)
        checksum = "" if graded.has_grader_error else compute_checksum(input_digest, value)
        self.connection.execute("REPLACE INTO marked VALUES (?, ?, ?)", [student, checksum, value])
        if time.monotonic() - self.last_commit_time > COMMIT_INTERVAL_SECONDS:
            self.commit()

    def commit(self) -> None:
        self.connection.commit()
        self.connection.execute("BEGIN EXCLUSIVE")
        self.last_commit_time = time.monotonic()


def compute_checksum(input_digest: str, value: bytes) -> str:
    """The checksum covers `value` too, so that a corrupt entry is never used."""
    return sha256(input_digest.encode() + value).hexdigest()


def is_cache_corrupt(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("SELECT student, inputs FROM marked").fetchall()
            return bool(connection.execute("PRAGMA quick_check").fetchone() != ("ok",))
    except sqlite3.Error as error:
        return not is_lock_error(error) and path.stat().st_size > 0


@contextmanager
def open_cache(directory: Path | None) -> Iterator[Cache]:
    """Lock the cache in `directory`, and rebuild it if it is corrupt. None opens one in memory."""
    if path := directory and directory / CACHE_FILENAME:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() and is_cache_corrupt(path):
            path.unlink()
    with open_database(path, CACHE_LOCK_TIMEOUT_SECONDS) as connection:
        yield Cache(connection)


def hash_shared_inputs(assignment: Assignment, unconfined: bool) -> str:
    """Return a digest of the grader, the packs, the installed libraries and the settings."""
    question_set = assignment.question_set
    libraries = [path.name for entry in sys.path[1:] for path in Path(entry).glob("*.dist-info")]
    data_files = [path for pack in question_set.packs for path in pack.data_files]
    salt = (
        sys.version,
        shutil.which("Rscript"),
        sorted(libraries),
        sorted((path.name, path.stat().st_size) for path in data_files),
        question_set.edition.name,
        question_set.points,
        question_set.assigned_ids,
        assignment.variables,
        assignment.timeout,
        unconfined,
    )
    directories = [Path(__file__).parents[1], *question_set.directories]
    return hash_directories(directories, repr(salt).encode())


def hash_inputs(jobs: Sequence[Job], assignment: Assignment, unconfined: bool) -> dict[str, str]:
    """Return, for each student, a digest of everything on which their verdicts depend."""
    shared_digest = hash_shared_inputs(assignment, unconfined)
    get_r_fingerprint = cache(compute_r_fingerprint)
    digests = {}
    for job in jobs:
        may_run_r = any(map(may_contain_r, job.submission.code)) or job.submission.pages
        r_fingerprint = get_r_fingerprint() if may_run_r else ""
        inputs = (
            shared_digest,
            r_fingerprint,
            job.fingerprint,
            job.submission.findings,
            job.variants,
        )
        digests[job.student] = sha256(ascii(inputs).encode()).hexdigest()
    return digests
