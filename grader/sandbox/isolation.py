"""Applies the sandbox to the current process, irreversibly. It needs Linux 6.2 or later.

Landlock decides which files may be opened. A seccomp allowlist blocks what Landlock permits:
sockets, new processes, signals, and changes to files' modes and to other processes' limits.
"""

import ctypes
import errno
import fcntl
import os
import site
import socket
import sys
import sysconfig
import termios
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock, get_abi_version

from .r_installation import RInstallation

MIN_LANDLOCK_ABI = 3  # earlier versions cannot stop a readable file from being truncated
SYSTEM_PATHS = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
]
TEMP_DIRECTORY_ACCESS = (
    AccessFs.READ_FILE
    | AccessFs.READ_DIR
    | AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)
ALLOWED_SYSCALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    open openat stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask fsync fdatasync ftruncate
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 sendfile fadvise64
    mmap munmap mremap mprotect madvise brk mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt shutdown restart_syscall exit exit_group
"""
CLONE_THREAD = 0x10000
SOCKET_TYPE_MASK = 0xF
CAPABILITY_VERSION_3 = 0x20080522
DAC_CAPABILITIES = 0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH


class Sandbox:
    """Computed once in the fork server, and applied by each worker that it forks."""

    def __init__(self, hidden_paths: Sequence[Path], r: RInstallation | None) -> None:
        if (version := get_abi_version()) < MIN_LANDLOCK_ABI:
            raise OSError(f"Landlock is at version {version}, and {MIN_LANDLOCK_ABI} is needed")
        required_paths = [
            *map(Path, SYSTEM_PATHS),
            *(r.iter_readable_paths() if r else iter_python_directories()),
        ]
        libraries = {path.resolve() for path in required_paths if path.exists()}
        patterns = (f"python3*/{kind}-packages/grader" for kind in ("site", "dist"))
        copies = [copy for pattern in patterns for root in libraries for copy in root.glob(pattern)]
        excluded_paths = [
            path.resolve() for path in (*hidden_paths, *copies, *(r.list_site_files() if r else ()))
        ]
        roots = [root for root in libraries if not libraries.intersection(root.parents)]
        self.listable = [root for root in roots if root.is_dir()]
        self.readable = [
            path for root in roots for path in list_paths_excluding(root, excluded_paths)
        ]
        self.allow_exec = bool(r)  # R replaces the worker, in the same process and the same sandbox

    def apply(self, temp_directory: Path) -> None:
        rules = Landlock(strict=False)
        rules.add_path_rule(*self.listable, access=AccessFs.READ_DIR)
        rules.add_path_rule(*self.readable, "/proc/self/maps", access=AccessFs.READ_FILE)
        if self.allow_exec:
            rules.add_path_rule(*self.readable, access=AccessFs.EXECUTE)
        rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        rules.add_path_rule(temp_directory, access=TEMP_DIRECTORY_ACCESS)
        rules.apply()
        drop_capabilities()
        create_syscall_filter(self.allow_exec).load()


def iter_python_directories() -> Iterator[Path]:
    """Yield Python's library directories. The rest of `sys.path` may hold the user's files."""
    yield from map(Path, [sysconfig.get_path("stdlib"), *site.getsitepackages()])
    yield from (Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix))
    yield Path(site.getusersitepackages())
    if (numpy := find_spec("numpy")) and numpy.origin:
        yield Path(numpy.origin).parents[1]


def list_paths_excluding(root: Path, excluded_paths: Sequence[Path]) -> Iterable[Path]:
    """Landlock has no deny rules, so a directory with an excluded path is expanded."""
    if root in excluded_paths or root.is_symlink():
        return []
    if not (descendants := [path for path in excluded_paths if path.is_relative_to(root)]):
        return [root]
    return [path for child in root.iterdir() for path in list_paths_excluding(child, descendants)]


def drop_capabilities() -> None:
    """Keep only `DAC_CAPABILITIES`, since Python may be patterns in a private directory."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    retained = sets[0] & DAC_CAPABILITIES
    if libc.capset(header, (ctypes.c_uint32 * 6)(retained, retained)):
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")


def create_syscall_filter(allow_exec: bool) -> seccomp.SyscallFilter:
    syscalls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow_syscall(name: str, *conditions: seccomp.Arg) -> None:
        syscalls.add_rule(seccomp.ALLOW, name, *conditions)

    def match_argument(argument: int, value: int, mask: int = 0xFFFFFFFF) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    exec_syscalls = ["execve", "arch_prctl"] if allow_exec else []
    for name in ALLOWED_SYSCALLS.split() + exec_syscalls:
        allow_syscall(name)
    # Copying a file also copies its mode, times and attributes. These calls succeed with no effect.
    for name in ("chmod", "fchmod", "fchmodat"):
        syscalls.add_rule(seccomp.ERRNO(0), name)
    syscalls.add_rule(
        seccomp.ERRNO(0), "utimensat", seccomp.Arg(2, seccomp.NE, 0)
    )  # touch passes 0
    syscalls.add_rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr")
    # Threads but no processes. clone3 hides its flags, and glibc falls back to clone without it.
    syscalls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow_syscall("clone", match_argument(0, CLONE_THREAD, mask=CLONE_THREAD))
    allow_syscall("kill", match_argument(0, os.getpid()))
    allow_syscall("tgkill", match_argument(0, os.getpid()))
    allow_syscall(
        "prlimit64", match_argument(0, 0), seccomp.Arg(2, seccomp.EQ, 0)
    )  # reading its own limits
    # asyncio needs a pair. One for datagrams could also send to other sockets by name.
    allow_syscall(
        "socketpair",
        match_argument(0, socket.AF_UNIX),
        match_argument(1, socket.SOCK_STREAM, SOCKET_TYPE_MASK),
    )
    # Not F_SETOWN or F_SETLEASE, with which a file can signal or stall another process.
    for command in ["DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"]:
        allow_syscall("fcntl", match_argument(1, getattr(fcntl, f"F_{command}")))
    for request in ["TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD"]:
        allow_syscall("ioctl", match_argument(1, getattr(termios, request)))
    return syscalls
