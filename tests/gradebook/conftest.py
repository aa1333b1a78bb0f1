from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from support.gradebook import PROSE

import grader
from grader.gradebook.store import open_database
from grader.packs.pack import hash_directories

hash_directories_once = cache(hash_directories)


@pytest.fixture(autouse=True)
def memoized_source_digest(monkeypatch):
    """Hash the engine's sources once per salt, since that is most of the cost of a small run."""
    monkeypatch.setattr(
        "grader.gradebook.cache.hash_directories",
        lambda directories, salt: hash_directories_once(tuple(directories), salt),
    )


@pytest.fixture(autouse=True)
def unsynced_databases(monkeypatch):
    """Skip fsync on commit, which matters only after a power failure."""

    @contextmanager
    def open_unsynced_database(*arguments):
        with open_database(*arguments) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            yield connection

    for module in ("store", "cache"):
        monkeypatch.setattr(f"grader.gradebook.{module}.open_database", open_unsynced_database)


@pytest.fixture
def graded_class(run_cli, write_class):
    """Two students in `class`, graded into `marks`. s1 has a manual grade and a comment on 4.4d."""
    grader.grade(write_class({"s1.txt": f"{PROSE}\n4.4a: 0.1", "s2.txt": "4.4a: 0.2"}), "marks")
    assert run_cli("override", "marks", "S1", "4.4(d)", "0,5", "--comment", "=Why?").exit_code == 0


@pytest.fixture
def regrade_roster_class(run_cli, write_class):
    """Grade a class into `marks`, and return a function that regrades it and returns the summary.

    s01 typed, s02 scanned, s03 submitted nothing, and s09 is not on the roster.
    """
    Path("roster.csv").write_text("id\ns01\ns02\ns03")
    write_class({"s01.txt": "4.4a: 0.1\n4.7: 0.752", "s02.pdf": "%PDF", "s09.txt": "4.6a: 0.378"})

    def regrade():
        return run_cli("grade", "class", "-o", "marks", "--roster", "roster.csv").stdout

    regrade()
    return regrade
