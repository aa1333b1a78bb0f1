"""The fork server: imports the libraries once, and forks a new worker for each request.

It never holds a key or a submission. Its control socket receives a `WorkerSpec` with two pipes for
the worker, and then `STOP`, to which it replies with how the worker ended. When the socket closes,
however the parent ended, it kills the worker and removes the worker's temporary directory.
"""

import ctypes
import gc
import itertools
import math
import os
import re
import resource
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from . import limits
from .messages import Ready, send_message, to_short_text
from .r_installation import RInstallation
from .roles import Role, WorkerSpec, detach_standard_streams, prepare_role
from .runner import STOP, RunnerSettings

# Its libraries fail to import on a system where they cannot work.
lazy from .isolation import Sandbox, create_syscall_filter

POLL_INTERVAL = 0.05
POLLS_PER_MAP_SCAN = 5
PR_SET_PDEATHSIG = 1
type DirectoryAction = Callable[[Path], None]  # takes the worker's temporary directory


def main() -> NoReturn:
    gc.disable()  # imports leave little garbage, and collecting it takes a fifth of their time
    descriptor, settings = msgspec.json.decode(sys.argv[1], type=tuple[int, RunnerSettings])
    with tempfile.TemporaryDirectory(prefix="grader-") as home, suppress(ConnectionError):
        os.environ["MPLCONFIGDIR"] = home
        serve_forks(socket.socket(fileno=descriptor), settings)
    os._exit(0)  # the parent waits for this, and unloading the libraries is slow


def serve_forks(control: socket.socket, settings: RunnerSettings) -> None:
    decoder = msgspec.json.Decoder(WorkerSpec)
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 65536, 2)
        if not message:
            return
        if message != STOP:  # a second STOP can follow a timeout
            spec = decoder.decode(message)
            r = spec if isinstance(spec, RInstallation) else None
            role = prepare_role(spec, settings.environments)
            set_limits = partial(set_resource_limits, settings.timeout, is_r=bool(r))
            run = partial(run_worker, pipes, role, set_limits, prepare_sandbox(settings, r))
            control.send(supervise_worker(control, pipes, run).encode())


@cache
def prepare_sandbox(settings: RunnerSettings, r: RInstallation | None) -> DirectoryAction:
    """Return a function that applies the sandbox in a worker, or raises the reason it cannot."""
    if not settings.confined:
        return lambda temp_directory: None
    try:
        if settings.uid:
            return partial(isolate_by_uid, settings.uid, partial(create_syscall_filter, bool(r)))
        return Sandbox([Path(path) for path in settings.hidden_paths], r).apply
    except Exception as error:
        return partial(raise_error, error)


def raise_error(error: Exception, temp_directory: Path) -> NoReturn:
    raise error


def isolate_by_uid(uid: int, create_filter: Callable[[], Any], temp_directory: Path) -> None:
    """Isolate a worker without Landlock, for root in a container. `uid` must own no files.

    The seccomp filter still applies, but only file modes protect files, so this is unsafe on a
    machine with other people's files.
    """
    os.chown(temp_directory, uid, uid)
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)
    set_parent_death_signal()  # a change of uid clears it
    create_filter().load()


def set_parent_death_signal() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def supervise_worker(control: socket.socket, pipes: Sequence[int], run: DirectoryAction) -> str:
    """Fork a worker, monitor it until `STOP` arrives, and describe how it ended."""
    with tempfile.TemporaryDirectory(prefix="grader-") as directory:
        temp_directory = Path(directory)
        if not (pid := os.fork()):
            control.close()
            run(temp_directory)
        try:
            for pipe in pipes:
                os.close(pipe)
            violation, polls = None, itertools.count(1)
            while not select.select([control], [], [], POLL_INTERVAL)[0]:
                scan_maps = next(polls) % POLLS_PER_MAP_SCAN == 0
                if violation := violation or find_limit_violation(pid, temp_directory, scan_maps):
                    os.kill(pid, signal.SIGKILL)
        finally:
            os.kill(pid, signal.SIGKILL)
            exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if violation:
        return violation
    return f"was killed ({signal.strsignal(-exit_code)})" if exit_code < 0 else "ended its process"


def run_worker(
    pipes: Sequence[int],
    role: Role,
    set_limits: Callable[[], None],
    apply_sandbox: DirectoryAction,
    temp_directory: Path,
) -> NoReturn:
    try:
        gc.freeze()  # otherwise the first collection copies every page of the server
        gc.enable()
        requests, replies = os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")
        try:
            set_parent_death_signal()
            os.chdir(temp_directory)
            for pipe in pipes:
                os.fchmod(pipe, 0o666)  # R reopens them, perhaps under another uid
            detach_standard_streams()
            set_limits()
            apply_sandbox(temp_directory)
        except Exception as error:
            send_message(replies, Ready(to_short_text(f"{type(error).__name__}: {error}")))
        else:
            role(requests, replies)
    finally:
        os._exit(0)  # never return into the server's code


def set_resource_limits(timeout: float, is_r: bool) -> None:
    used_bytes = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, requested in {
        resource.RLIMIT_AS: limits.MAX_MEMORY_BYTES + (0 if is_r else used_bytes),
        resource.RLIMIT_CPU: math.ceil(timeout * limits.TIMEOUTS_PER_PROCESS),
        resource.RLIMIT_FSIZE: limits.MAX_DISK_BYTES,
        resource.RLIMIT_NOFILE: limits.MAX_OPEN_FILES_IN_R if is_r else limits.MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        hard_limit = resource.getrlimit(kind)[1]
        limit = requested if hard_limit == resource.RLIM_INFINITY else min(requested, hard_limit)
        resource.setrlimit(kind, (limit, limit))


def find_limit_violation(pid: int, temp_directory: Path, scan_maps: bool) -> str | None:
    """Check what no rlimit bounds: the total of many files, and root's thread count."""
    try:
        if len(list(Path(f"/proc/{pid}/task").iterdir())) > limits.MAX_THREADS:
            return f"started more than {limits.MAX_THREADS} threads"
        sizes = dict(list_mapped_files(pid, temp_directory) if scan_maps else ())
        sizes.update(iter_file_sizes(pid, temp_directory))
    except FileNotFoundError:  # removed during the scan
        return None
    except OSError:
        return "made a folder that cannot be inspected"
    if len(sizes) > limits.MAX_WRITTEN_FILES or sum(sizes.values()) > limits.MAX_DISK_BYTES:
        megabytes = limits.MAX_DISK_BYTES // limits.MB
        return f"wrote more than {limits.MAX_WRITTEN_FILES} files or {megabytes} MB"
    return None


def iter_file_sizes(pid: int, temp_directory: Path) -> Iterator[tuple[int, int]]:
    """Yield the inode and size of each file in `temp_directory`, and of open deleted files."""
    directories = [str(temp_directory)]
    while directories:
        for entry in os.scandir(directories.pop()):
            with suppress(FileNotFoundError):
                yield entry.inode(), entry.stat().st_size
                if entry.is_dir():
                    directories.append(entry.path)
    with suppress(OSError):  # a process that has exited has no descriptors
        for entry in os.scandir(f"/proc/{pid}/fd"):
            if not (status := entry.stat()).st_nlink:
                yield status.st_ino, status.st_size


def list_mapped_files(pid: int, temp_directory: Path) -> list[tuple[int, int]]:
    """A deleted file that is only mapped has no visible size, so it gets the maximum. Slow."""
    deleted = rb" (\d+) +" + re.escape(bytes(temp_directory)) + rb"/.* \(deleted\)"
    with suppress(OSError):
        maps = Path(f"/proc/{pid}/maps").read_bytes()
        return [(int(inode), limits.MAX_DISK_BYTES) for inode in re.findall(deleted, maps)]
    return []
