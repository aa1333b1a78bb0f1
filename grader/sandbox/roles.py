"""The entry points of a new worker: serve Python, execute R, or run the sandbox's probes."""

import mmap
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from socket import SOCK_DGRAM, create_connection, socket
from typing import IO, NoReturn

import msgspec

from . import limits, messages
from .environment import load_environment
from .messages import Probed, ProbeTargets, Ready, send_message
from .r_installation import HARNESS_DIRECTORY, QUERY_SCRIPT, RInstallation

# These import numpy, which only Python workers need. `prepare_role` resolves them before the fork.
lazy from .libraries import load_libraries
lazy from .worker import serve_requests

type WorkerSpec = list[int] | RInstallation | messages.ProbeTargets  # see `select_libraries`
type Role = Callable[[IO[bytes], IO[bytes]], None]  # takes the request and reply streams

R_START_SCRIPT = HARNESS_DIRECTORY / "start.R"
R_VARIABLES = frozendict(
    R_DEFAULT_PACKAGES="NULL",  # the harness attaches them, after patching them
    R_ENABLE_JIT="0",  # compiling the harness takes longer than most submissions do
    LANGUAGE="en",
    LANG="C.UTF-8",
    TZ="UTC",
)
R_SETTINGS = frozendict(
    computed=messages.COMPUTED,
    max_text_length=messages.MAX_TEXT_LENGTH,
    max_records=messages.MAX_RECORDS,
    max_classes=messages.MAX_CLASSES,
    max_evidence_bytes=limits.MAX_EVIDENCE_BYTES,
    max_json_length=limits.MAX_JSON_LENGTH,
    max_series_points=limits.MAX_SERIES_POINTS,
    max_recorded_points=limits.MAX_RECORDED_POINTS,
    max_recorded_cells=limits.MAX_RECORDED_CELLS,
    max_recorded_values=limits.MAX_RECORDED_VALUES,
    max_step_output_length=limits.MAX_STEP_OUTPUT_LENGTH,
    max_transcript_length=limits.MAX_TRANSCRIPT_LENGTH,
)


def prepare_role(spec: WorkerSpec, environments: tuple[str, ...]) -> Role:
    """Load all that the role needs, since a sandboxed worker cannot read the grader's files."""
    if isinstance(spec, RInstallation):
        return partial(exec_r, spec, read_r_sources(environments))
    if isinstance(spec, messages.ProbeTargets):
        return partial(run_probes, spec)
    environment = load_environment(environments)
    load_libraries(spec, environment)
    return partial(serve_requests, environment)


@cache
def read_r_sources(environments: tuple[str, ...]) -> list[bytes]:
    """Return the start script, the rest of the harness, and then the packs' files."""
    directories = [HARNESS_DIRECTORY, *map(Path, environments)]
    files = [file for directory in directories for file in sorted(directory.glob("*.R"))]
    others = (file for file in files if file not in (R_START_SCRIPT, QUERY_SCRIPT))
    return [file.read_bytes() for file in (R_START_SCRIPT, *others)]


def exec_r(
    r: RInstallation, sources: Sequence[bytes], requests: IO[bytes], replies: IO[bytes]
) -> NoReturn:
    """Replace this process with R, which inherits its sandbox and temporary working directory."""
    (directory := Path(".grader")).mkdir()
    for index, source in enumerate(sources):
        (directory / f"{index:03}.R").write_bytes(source)
    pipes = {"requests": requests.fileno(), "replies": replies.fileno()}
    for pipe in pipes.values():
        os.set_inheritable(pipe, True)
    home = str(Path.cwd())
    paths = {"HOME": home, "TMPDIR": home, "R_LIBS": ":".join(r.library_directories)}
    command = [r.executable, "--vanilla", "--no-echo", f"--file={directory}/000.R", "--args"]
    command += [f"{name}={value}" for name, value in {**R_SETTINGS, **pipes}.items()]
    os.execve(r.executable, command, {**os.environ, **r.variables, **R_VARIABLES, **paths})


def detach_standard_streams() -> None:
    """Discard what the student's code prints, and give input() an end of file."""
    null_device = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null_device, descriptor)
    os.close(null_device)


def main() -> None:
    """Run a worker that `SpawnLauncher` started."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    detach_standard_streams()
    os.environ["MPLCONFIGDIR"] = str(Path.cwd())
    spec, environments = msgspec.json.decode(sys.argv[1], type=tuple[WorkerSpec, tuple[str, ...]])
    prepare_role(spec, environments)(requests, replies)


EXCESS_MEMORY_BYTES = limits.MAX_MEMORY_BYTES + 100 * limits.MB
CREATE = os.O_CREAT | os.O_WRONLY
# For each guarantee, an operation that returns a true value if the guarantee is violated.
PROBES: dict[str, Callable[[ProbeTargets], object]] = {
    "cannot read the exercises and solutions": lambda t: Path(t.pack_file).read_bytes(),
    "cannot read the user's files": lambda t: Path(t.user_file).read_bytes(),
    "cannot write outside its scratch folder": lambda t: os.open(f"{t.user_file}.new", CREATE),
    "cannot read the grader's environment": lambda t: Path(f"/proc/{t.pid}/environ").read_bytes(),
    "cannot connect to the network": lambda t: create_connection(t.address, 1),
    "cannot send datagrams": lambda t: socket(type=SOCK_DGRAM).sendto(b".", t.address),
    "cannot signal other processes": lambda t: os.name != "posix" or can_signal(t.pid),
    "cannot start processes": lambda _: not hasattr(os, "fork") or os.fork() or os._exit(0),
    "has limited memory": lambda _: mmap.mmap(-1, EXCESS_MEMORY_BYTES) is not None,
    "has limited disk": lambda _: can_create_file(limits.MAX_DISK_BYTES + 1),
}


def can_create_file(size: int) -> bool:
    with Path("big").open("wb") as file:
        return file.truncate(size) == size


def can_signal(pid: int) -> bool:
    os.kill(pid, 0)
    return True


def is_guaranteed(guarantee: str, targets: ProbeTargets) -> bool:
    try:
        return not PROBES[guarantee](targets)
    except OSError:
        return True


def run_probes(targets: ProbeTargets, requests: IO[bytes], replies: IO[bytes]) -> None:
    send_message(replies, Ready(pid=os.getpid()))
    send_message(replies, Probed({name: is_guaranteed(name, targets) for name in PROBES}))
