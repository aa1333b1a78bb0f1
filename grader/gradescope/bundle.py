"""Builds the zip archive: two shell scripts, this package, the assignment and its packs."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
lazy from importlib.metadata import PackageNotFoundError, requires, version
lazy from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from ..config.assignment import Assignment
from ..model.errors import UsageError
from ..packs.pack import BUILT_IN, list_source_files

ASSIGNMENT_FILE, ROSTER_FILE, SECRET_FILE = "assignment.json", "roster.json", "assignment.secret"
EXECUTABLE_ATTRIBUTES = 0o100755 << 16  # a zip entry's upper 16 bits hold the Unix file mode


def write_bundle(assignment: Assignment, output_path: Path) -> None:
    if not assignment.assigned_ids:
        raise UsageError("The assignment names no exercises.")
    packs = {f"packs/{index}": Path(pack) for index, pack in enumerate(assignment.packs)}
    bundled_assignment = replace(assignment, packs=list(packs), roster="", secret_file=SECRET_FILE)
    contents = {
        ASSIGNMENT_FILE: msgspec.json.encode(bundled_assignment),
        ROSTER_FILE: msgspec.json.encode(assignment.load_roster()),
        SECRET_FILE: assignment.secret.encode() if assignment.variants else b"",
        "requirements.txt": "\n".join(iter_pinned_requirements()).encode(),
        "python-version": "{}.{}".format(*sys.version_info).encode(),
        **{name: path.read_bytes() for name, path in find_bundled_files(packs).items()},
    }
    with ZipFile(output_path, "w", ZIP_DEFLATED) as archive:
        for name in ("setup.sh", "run_autograder"):
            entry = ZipInfo(name)
            entry.external_attr = EXECUTABLE_ATTRIBUTES
            archive.writestr(entry, Path(__file__).with_name(name).read_text("utf-8"))
        for name, content in contents.items():
            archive.writestr(name, content)


def find_bundled_files(packs: Mapping[str, Path]) -> dict[str, Path]:
    """Return the files of the engine, the built-in pack and `packs`, by name in the archive."""
    directories = {"grader": Path(__file__).parents[1]}
    directories |= {f"grader/{directory.name}": directory for directory in BUILT_IN.directories}
    for name, pack in packs.items():
        directories |= {f"{name}/{part}": pack / part for part in ("exercises", "reference")}
    files = {
        f"{name}/{path.relative_to(directory).as_posix()}": path
        for name, directory in directories.items()
        for path in list_source_files(directory)
    }
    return files | {f"grader/reference/data/{path.name}": path for path in BUILT_IN.data_files}


def iter_pinned_requirements() -> Iterator[str]:
    """Pin each requirement to its installed version, so that marks match `grader grade`'s."""
    for line in requires("islr-grader") or ():
        requirement, _, marker = line.partition(";")
        if "extra" not in marker or "course" in marker:
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(PackageNotFoundError):
                requirement = f"{name}=={version(name)}"
            yield requirement
