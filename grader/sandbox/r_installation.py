"""Locates the user's R, and the files that it needs to read."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import Struct

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause

INSTALL_ADVICE = (
    "Install R 4 with the packages MASS, class and e1071, so that Rscript is on the PATH "
    "(on Debian or Ubuntu: apt install r-base-core r-cran-mass r-cran-class r-cran-e1071)."
)
COURSE_PACKAGES = ("MASS", "class", "e1071")
HARNESS_DIRECTORY = Path(__file__).with_name("r")
QUERY_SCRIPT = HARNESS_DIRECTORY / "describe.R"
# Rscript starts R through a shell script that sets these. A sandboxed worker cannot start a shell.
RSCRIPT_VARIABLES = ("R_HOME", "R_SHARE_DIR", "LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")


class RInstallation(Struct, tag=True, frozen=True):
    version: str
    executable: str
    variable_values: tuple[str, ...]  # of `RSCRIPT_VARIABLES`
    library_directories: tuple[str, ...]

    @property
    def variables(self) -> dict[str, str]:
        pairs = zip(RSCRIPT_VARIABLES, self.variable_values, strict=True)
        return {name: value for name, value in pairs if value}

    def list_packages(self) -> list[Path]:
        libraries = map(Path, self.library_directories)
        return [file.parent for path in libraries for file in sorted(path.glob("*/DESCRIPTION"))]

    def iter_readable_paths(self) -> Iterator[Path]:
        """Packages are listed singly, since a library directory may also hold the user's files."""
        home = Path(self.variables["R_HOME"])
        linker_paths = map(Path, self.variables.get("LD_LIBRARY_PATH", "").split(":"))
        yield from (path for path in (home.parent, *linker_paths) if path.match("lib*"))
        yield from (home, home / "etc/Renviron", *self.list_packages())
        yield Path(self.variables.get("R_SHARE_DIR", home))

    def list_site_files(self) -> list[Path]:
        """Return the configuration files that may contain passwords and tokens."""
        return list(Path(self.variables["R_HOME"]).glob("etc/*.site"))


def find_r_installation() -> RInstallation:
    """Raise `NeedsReviewError` if R is unavailable."""
    if os.name != "posix":
        message = "R code is not run on Windows. Use the grader in WSL."
    elif not (rscript := shutil.which("Rscript")):
        message = f"R code cannot be run, as R is not installed. {INSTALL_ADVICE}"
    elif installation := query_rscript(rscript):
        return installation
    else:
        message = f"R code cannot be run, as {rscript} does not work. {INSTALL_ADVICE}"
    raise NeedsReviewError(message, ReviewCause.NO_R)


@cache
def query_rscript(rscript: str) -> RInstallation | None:
    """Run `rscript` with the user's start-up files, which may add library directories."""
    command = [rscript, "--default-packages=NULL", str(QUERY_SCRIPT), *RSCRIPT_VARIABLES]
    try:
        # Not in the working directory, where R would run a .Rprofile that a student submitted.
        output = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, cwd="/", stderr=subprocess.DEVNULL, timeout=60
        )
        version, executable, *lines = os.fsdecode(output).rpartition("\f")[2].splitlines()
    except OSError, ValueError, subprocess.SubprocessError:
        return None
    values, libraries = lines[: len(RSCRIPT_VARIABLES)], lines[len(RSCRIPT_VARIABLES) :]
    return (
        RInstallation(version, executable, tuple(values), tuple(libraries)) if libraries else None
    )


def may_contain_r(path: Path) -> bool:
    """A cheap test, so that R is not started for submissions that are all in Python."""
    if (suffix := path.suffix.lower()) in (".r", ".rmd", ".qmd", ".py"):
        return suffix != ".py"
    with suppress(OSError):
        return path.is_file() and bool(re.search(rb'"i?[rR]"', path.read_bytes()))  # a kernel name
    return False


def compute_r_fingerprint() -> str:
    """Return a value that changes when R or a package is installed, updated or removed."""
    try:
        r = find_r_installation()
    except NeedsReviewError:
        return ""
    mtimes = [(path, (path / "DESCRIPTION").stat().st_mtime_ns) for path in r.list_packages()]
    return repr([r.version, r.executable, mtimes])
