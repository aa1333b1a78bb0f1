"""Starts and stops workers, one at a time, and enforces their timeouts."""

import math
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

import msgspec

from ..model.errors import CodeFailedError, RunnerError
from .environment import Environment, load_environment
from .messages import REPLY_DECODER, Ready, Reply, Request, receive_message, send_message
from .roles import WorkerSpec

STARTUP_TIMEOUT = 120
WATCHDOG_INTERVAL = 0.05


def can_fork() -> bool:
    return sys.platform == "linux"


class Watchdog(threading.Thread):
    """Calls `on_timeout` once `deadline` passes. Moving a deadline is cheaper than a new timer."""

    def __init__(self, on_timeout: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.on_timeout, self.deadline, self.has_expired = on_timeout, math.inf, False
        self.worker_pid, self.run_queue_seconds = 0, 0.0
        self._closed = threading.Event()
        self.start()

    def get_time(self) -> float:
        """Read a clock that excludes the time that the worker spent waiting for a processor."""
        return time.monotonic() - self.run_queue_seconds

    def run(self) -> None:
        while not self.has_expired and not self._closed.wait(WATCHDOG_INTERVAL):
            with suppress(OSError):  # only Linux has this file
                statistics = Path(f"/proc/{self.worker_pid}/schedstat").read_text()
                self.run_queue_seconds = int(statistics.split()[1]) / 1e9
            if self.get_time() > self.deadline:
                self.has_expired = True
                self.on_timeout()

    def close(self) -> None:
        self._closed.set()
        self.join()


class Runner:
    """No process is started until some code has to run."""

    def __init__(self, settings: RunnerSettings) -> None:
        self.settings = settings
        self.owner: object = None  # the object that started the running worker
        self._launcher: Launcher | None = None
        self._streams = ExitStack()

    @property
    def environment(self) -> Environment:
        return load_environment(self.settings.environments)

    def start_launcher(self) -> Launcher:
        """Start the fork server if necessary, without waiting for it to be ready."""
        if not self._launcher:
            self._launcher = (ForkLauncher if can_fork() else SpawnLauncher)(self.settings)
        return self._launcher

    def start_worker(self, owner: object, spec: WorkerSpec) -> None:
        with suppress(RunnerError):  # a server that exited after its last reply affected no result
            self.stop_worker()
        if self.settings.confined and not can_fork():
            raise RunnerError("confinement needs Linux")
        launcher = self.start_launcher()
        self._requests, self._replies = launcher.start(spec)
        self._streams.enter_context(suppress(OSError))  # closing flushes to a dead worker
        self._streams.enter_context(self._requests)
        self._streams.enter_context(self._replies)
        self.owner, self.watchdog = owner, Watchdog(launcher.kill)
        try:
            ready = self.exchange_messages(None, STARTUP_TIMEOUT)
        except CodeFailedError as error:
            raise RunnerError(f"a worker did not start: it {error}") from None
        if isinstance(ready, Ready):
            self.watchdog.worker_pid = ready.pid
            if ready.error:
                raise RunnerError(ready.error)

    def exchange_messages(self, request: Request | None, timeout: float) -> Reply:
        """Send `request` and return the next reply, or stop the worker and raise its failure."""
        self.watchdog.deadline, violation = self.watchdog.get_time() + timeout, ""
        try:
            if request:
                send_message(self._requests, request)
            reply: Reply | None = receive_message(self._replies, REPLY_DECODER)
        except EOFError, OSError:
            reply = None
        except ValueError as error:
            reply, violation = None, f"sent {error}"
        self.watchdog.deadline = math.inf
        if reply and not self.watchdog.has_expired:
            return reply
        exit_reason = self.stop_worker()
        summary = "ran out of time" if self.watchdog.has_expired else violation or exit_reason
        raise CodeFailedError(summary)

    def stop_worker(self) -> str:
        """Stop the running worker, if there is one, and describe how it ended."""
        if self.owner is None or not self._launcher:
            return ""
        self.owner = None
        self.watchdog.close()
        try:
            return self._launcher.reap()
        except RunnerError:
            self._close_launcher()  # the next worker gets a new fork server
            raise
        finally:
            self._streams.close()

    def close(self) -> None:
        with suppress(RunnerError):
            self.stop_worker()
        self._close_launcher()

    def _close_launcher(self) -> None:
        if self._launcher:
            self._launcher.close()
        self._launcher = None

    def __reduce__(self) -> tuple[type[Runner], tuple[RunnerSettings]]:
        """A copy that is sent to another process starts its own workers."""
        return Runner, (self.settings,)


STOP = b"stop"
PYTHON_VARIABLES = frozendict(
    PYTHONHASHSEED="0",
    PYTHONUTF8="1",
    MPLBACKEND="Agg",
    JOBLIB_MULTIPROCESSING="0",
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
    MKL_NUM_THREADS="1",
)
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT", "TMPDIR")


class RunnerSettings(NamedTuple):
    timeout: float
    confined: bool
    hidden_paths: tuple[str, ...] = ()  # unreadable even if they are inside a library directory
    environments: tuple[str, ...] = ()  # the packs' `exercises/environment` directories
    uid: int = 0  # if nonzero, isolate the worker by this uid and not by Landlock


class Launcher(Protocol):
    def start(self, spec: WorkerSpec) -> tuple[IO[bytes], IO[bytes]]:
        """Start a worker, and return its request and reply streams."""

    def kill(self) -> None: ...

    def reap(self) -> str:
        """Kill the worker if it is still running, and describe how it ended."""

    def close(self) -> None: ...


def spawn_python(module: str, argument: object, **options: Any) -> subprocess.Popen[bytes]:
    """Run `module.main` with `argument` as JSON, this process's packages and no user's secrets."""
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    # The working directory, or a script's, may hold a submission that is named like a library.
    untrusted = {"", str(Path.cwd()), str(Path(sys.argv[0]).absolute().parent)}
    paths = [*(path for path in sys.path if path not in untrusted), str(Path(__file__).parents[2])]
    program = f"import sys; sys.path[:] = {paths}; from {module} import main; main()"
    command = [sys.executable, "-P", "-c", program, msgspec.json.encode(argument).decode()]
    return subprocess.Popen(command, env={**inherited, **PYTHON_VARIABLES}, **options)


class ForkLauncher:
    """For Linux: a fork of a warm server starts in milliseconds, and can apply the sandbox."""

    def __init__(self, settings: RunnerSettings) -> None:
        self.control, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_end:
            self.server = spawn_python(
                "grader.sandbox.server",
                (server_end.fileno(), settings),
                pass_fds=[server_end.fileno()],
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # it must survive a Ctrl-C, to clean up
            )

    def start(self, spec: WorkerSpec) -> tuple[IO[bytes], IO[bytes]]:
        (request_reader, request_writer), (reply_reader, reply_writer) = os.pipe(), os.pipe()
        with suppress(OSError):  # if the server is dead, reading a reply gives end of file
            message = msgspec.json.encode(spec)
            socket.send_fds(self.control, [message], [request_reader, reply_writer])
        os.close(request_reader)
        os.close(reply_writer)
        return os.fdopen(request_writer, "wb"), os.fdopen(reply_reader, "rb")

    def kill(self) -> None:
        with suppress(OSError):
            self.control.send(STOP)

    def reap(self) -> str:
        self.kill()
        with suppress(OSError):
            if exit_reason := self.control.recv(4096):
                return exit_reason.decode()
        raise RunnerError("the fork server has exited")

    def close(self) -> None:
        self.control.close()
        self.server.wait()


class SpawnLauncher:
    """For other systems: a new Python for each worker, with a timeout as its only limit."""

    def __init__(self, settings: RunnerSettings) -> None:
        self.settings = settings

    def start(self, spec: WorkerSpec) -> tuple[IO[bytes], IO[bytes]]:
        self.directory = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self.process = spawn_python(
            "grader.sandbox.roles",
            (spec, self.settings.environments),
            cwd=self.directory.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.process.stdin and self.process.stdout
        return self.process.stdin, self.process.stdout

    def kill(self) -> None:
        self.process.kill()

    def reap(self) -> str:
        self.kill()
        self.process.wait()
        self.directory.cleanup()
        return "ended its process"

    def close(self) -> None:
        """No process outlives a worker."""
