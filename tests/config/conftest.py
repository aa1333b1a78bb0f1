from pathlib import Path

import pytest

from grader.config.loading import Options, load_assignment


@pytest.fixture
def write_toml(tmp_path, monkeypatch):
    """A function that writes an assignment file in an empty working directory, and names it."""
    monkeypatch.chdir(tmp_path)

    def write_toml(text):
        Path("hw.toml").write_text(text, encoding="utf-8")
        return "hw.toml"

    return write_toml


@pytest.fixture
def load_toml(write_toml):
    """A function that loads an `Assignment` from TOML text and keyword options."""
    return lambda text, **options: load_assignment(Options(assignment=write_toml(text), **options))
