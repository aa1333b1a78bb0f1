"""Selects how students' code is isolated on this machine, and verifies the isolation."""

import os
import socket
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from ..model.codes import Finding, FindingCode
from ..model.errors import CodeFailedError, NeedsReviewError, RunnerError, UsageError
from ..packs.pack import BUILT_IN, Pack, list_environment_directories
from .environment import load_environment
from .messages import Probed, ProbeTargets
from .r_installation import COURSE_PACKAGES, find_r_installation, may_contain_r
from .runner import STARTUP_TIMEOUT, Runner, RunnerSettings

SANDBOX_ADVICE = (
    "Grade on Linux 6.2 or later with libseccomp (a virtual machine will do), or pass "
    "--unconfined to let students' code do anything that you can."
)
KEY_FILE = min(BUILT_IN.specs.values())  # a spec that students' code must not be able to read


def create_runner(
    timeout: float,
    unconfined: bool,
    is_trusted: bool = False,
    private_paths: Sequence[Path] = (),
    fallback_uid: int = 0,
    first_files: Sequence[Path] = (),
    packs: Sequence[Pack] = (),
) -> Runner:
    """Return a runner whose sandbox has passed the probes, unless `unconfined` is true.

    If Landlock fails, fall back to running as `fallback_uid`, and then, if `is_trusted`,
    to no sandbox. The files that will run first, if given, only speed up the start.
    """
    hidden_paths = [*BUILT_IN.directories, *private_paths]
    environments = list_environment_directories(packs)
    settings = RunnerSettings(timeout, not unconfined, tuple(map(str, hidden_paths)), environments)
    load_environment(environments)  # reports an invalid one before the fork server imports it
    if unconfined:
        return Runner(settings)
    for uid in dict.fromkeys([0, fallback_uid]):
        runner = Runner(settings._replace(uid=uid))
        try:
            runner.start_launcher()
            preload_dependencies(first_files)
            if not (problem := find_sandbox_problem(runner)):
                return runner
        except BaseException:
            runner.close()
            raise
        runner.close()
    if is_trusted:
        return Runner(settings._replace(confined=False))
    raise UsageError(f"Students' code cannot be confined here: {problem}. {SANDBOX_ADVICE}")


def preload_dependencies(files: Sequence[Path]) -> None:
    """Load what grading `files` needs in this process, while the fork server starts."""
    import_module("numpy")
    if any(map(may_contain_r, files)):
        with suppress(NeedsReviewError):
            find_r_installation()


def diagnose_sandbox(timeout: float) -> tuple[dict[str, bool], str | None]:
    """Return the guarantees of the safest available runner, and why it has no sandbox, if so."""
    problem, hidden_paths = None, tuple(map(str, BUILT_IN.directories))
    for confined in (True, False):
        with closing(Runner(RunnerSettings(timeout, confined, hidden_paths))) as runner:
            try:
                return probe_sandbox(runner), problem
            except RunnerError as error:
                problem = problem or str(error)
    return {}, problem


def diagnose_r() -> Finding:
    try:
        r = find_r_installation()
    except NeedsReviewError as error:
        return error.finding
    installed = {package.name for package in r.list_packages()}
    missing = ", ".join(name for name in COURSE_PACKAGES if name not in installed)
    advice = f" It lacks {missing}, so work that needs them will be pending." if missing else ""
    return Finding(FindingCode.R, f"R {r.version} is installed.{advice}")


def probe_sandbox(runner: Runner) -> dict[str, bool]:
    """Return whether each guarantee holds for a worker of `runner`."""
    with tempfile.TemporaryDirectory() as directory, socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        (file := Path(directory, "probe")).write_text("probe")
        targets = ProbeTargets(str(KEY_FILE), str(file), os.getpid(), listener.getsockname())
        runner.start_worker(targets, targets)
        try:
            reply = runner.exchange_messages(None, STARTUP_TIMEOUT)
        except CodeFailedError as error:
            raise RunnerError(f"the sandbox's self-test {error}") from None
        runner.stop_worker()
    assert isinstance(reply, Probed)
    return reply.guarantees


def find_sandbox_problem(runner: Runner) -> str | None:
    try:
        violated = [name for name, holds in probe_sandbox(runner).items() if not holds]
    except RunnerError as error:
        return str(error)
    return f"it is not true that code {violated[0]}" if violated else None
