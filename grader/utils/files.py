"""Writes files atomically, and makes file names printable."""

import sys
from contextlib import suppress
from pathlib import Path

from ..model.errors import UsageError


def write_atomically(path: Path, content: bytes) -> None:
    with suppress(OSError):
        if path.read_bytes() == content:
            return
    temp_path = path.parent / f".{path.name}.draft"
    try:
        temp_path.write_bytes(content)
        temp_path.replace(path)
    except OSError as error:
        with suppress(OSError):
            temp_path.unlink()
        raise UsageError(f"{path} could not be written: {error.strerror}.") from None


def escape_filename(name: str) -> str:
    """Return `name` with a backslash escape for each byte that is not valid UTF-8."""
    return name.encode(errors=sys.getfilesystemencodeerrors()).decode(errors="backslashreplace")
