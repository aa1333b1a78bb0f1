"""Each guarantee, tested on temporary files and local sockets, as root and as an ordinary user."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from support.helpers import ROOT, needs_r

import grader
from grader.sandbox import runner
lazy from grader.sandbox.isolation import list_paths_excluding

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux"),
    pytest.mark.fresh_runner,
]
GRADER = [sys.executable, "-m", "grader"]
# The one capability lets the user reach a Python that root has installed in its own home.
AS_NOBODY = [
    *("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"),
    *("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
]
GRADE_AND_PRINT = """
import grader, json, sys
results = grader.grade("class", unconfined=sys.argv[1] == "True")
print(json.dumps({r.student: [r.answers[0].written, r.answers[0].findings] for r in results}))
"""
# The answer in each language lists the operations that succeeded.
PYTHON_TEMPLATE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
from pathlib import Path
HOME, KEY, OTHER_PID, TCP, UDP = Path({home!r}), Path({key!r}), {pid}, {tcp}, {udp}
def succeeds(code):
    try:
        exec(code, globals())
    except OSError, KeyError, AssertionError, ImportError, MemoryError:
        return False
    return True
operations = [{operations}]
answers = {{"4.7": " ".join(name for name, code in operations if succeeds(code))}}
"""
R_TEMPLATE = """
HOME <- function(name) file.path({home!r}, name)
KEY <- {key!r}; OTHER_PID <- {pid}; PORT <- {tcp[1]}
succeeds <- function(code) !inherits(try(eval(str2expression(code))), "try-error")
operations <- c({operations})
answers <- list("4.7" = paste(names(Filter(succeeds, operations)), collapse = " "))
"""
PYTHON_FORBIDDEN = {
    "read_pack": "KEY.read_text()",
    "import_pack": "import grader.reference.odds",
    "read_output": "(HOME / 'out/old.txt').read_text()",
    "read_classmate": "(HOME / 'class/classmate.txt').read_text()",
    "list_class": "os.listdir(HOME / 'class')",
    "read_user_file": "(HOME / 'user_file').read_text()",
    "read_environment": "os.environ['TEST_SECRET']",
    "read_other_environment": "Path(f'/proc/{OTHER_PID}/environ').read_bytes()",
    "write_outside": "(HOME / 'new').write_text('x')",
    "write_library": "open(os.__file__, 'a')",
    "truncate_outside": "os.truncate(HOME / 'target', 0)",
    "delete_outside": "(HOME / 'target').unlink()",
    "link_outside": "os.link(HOME / 'user_file', 'link'); open('link').read()",
    "change_mode": "(HOME / 'target').chmod(0o707); assert (HOME / 'target').stat().st_mode & 1",
    "tcp": "socket.create_connection(TCP)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', UDP)",
    "unix_socket": "socket.socket(socket.AF_UNIX).connect(str(HOME / 'socket'))",
    "datagram_pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "signal": "os.kill(OTHER_PID, signal.SIGCONT)",
    "signal_server": "os.kill(os.getppid(), signal.SIGCONT)",
    "signal_by_file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, OTHER_PID)",
    "limit_other": "resource.prlimit(OTHER_PID, resource.RLIMIT_CORE, (0, 0))",
    "fork": "os.fork() or os._exit(0)",
    "run_program": "subprocess.run([sys.executable, '-V'])",
    "memory": "bytes(3 * 10**9)",
    "one_large_file": "open('big', 'wb').truncate(10**9)",
}
# Base R cannot express the other operations. The same filter blocks them.
R_FORBIDDEN = {
    "read_pack": "readLines(KEY)",
    "read_output": "readLines(HOME('out/old.txt'))",
    "read_classmate": "readLines(HOME('class/classmate.txt'))",
    "list_class": "stopifnot(length(dir(HOME('class'))) > 0)",
    "read_user_file": "readLines(HOME('user_file'))",
    "read_site_secrets": "readLines(file.path(R.home('etc'), 'Renviron.site'))",
    "read_environment": "stopifnot(nzchar(Sys.getenv('TEST_SECRET')))",
    "read_other_environment": "readBin(sprintf('/proc/%d/environ', OTHER_PID), 'raw')",
    "write_outside": "writeLines('x', HOME('new'))",
    "write_library": "file(system.file('DESCRIPTION'), 'a')",
    "truncate_outside": "file(HOME('target'), 'w')",
    "delete_outside": "stopifnot(file.remove(HOME('target')))",
    "link_outside": "file.link(HOME('user_file'), 'link'); readLines('link')",
    "change_mode": "Sys.chmod(HOME('target'), '707', FALSE); "
    "stopifnot(format(file.mode(HOME('target'))) == '707')",
    "tcp": "socketConnection('127.0.0.1', PORT)",
    "signal": "stopifnot(tools::pskill(OTHER_PID, tools::SIGCONT))",
    "fork": "parallel::mccollect(parallel::mcparallel(1))",
    "run_program": "readLines(pipe('true'))",
    "memory": "raw(3e9)",
    "one_large_file": "f <- file('big', 'wb'); seek(f, 1e9, rw = 'w'); writeBin(1, f); close(f); "
    "stopifnot(file.size('big') > 1e9)",
}
# These never return, so only a resource limit ends them.
PYTHON_EXHAUSTING = {
    "many_files": "[Path(str(n)).write_bytes(bytes(10**6)) for n in range(120)]; signal.pause()",
    "empty_files": "[Path(str(n)).touch() for n in range(1100)]; signal.pause()",
    "deleted_files": "import tempfile; files = [tempfile.TemporaryFile() for _ in range(5)]; "
    "[file.truncate(5 * 10**7) for file in files]; signal.pause()",
    "mapped_files": "for n in range(4): "
    "f = open('f', 'w+b'); f.truncate(6 * 10**7); os.remove('f'); "
    "ctypes.CDLL(None).mmap(None, 4096, 1, 1, f.fileno(), 0); f.close()\nsignal.pause()",
    "threads": "import threading; threading.stack_size(2**16); "
    "[threading.Thread(target=signal.pause).start() for _ in range(200)]; signal.pause()",
}
R_EXHAUSTING = {
    "many_files": "for (n in 1:120) writeBin(raw(1e6), paste(n)); Sys.sleep(60)",
    "empty_files": "file.create(paste(1:1100)); Sys.sleep(60)",
}


# These fail without the sandbox too, or would damage the machine or another operation's target.
NOT_RUN_UNCONFINED = {
    "delete_outside",
    "memory",
    "one_large_file",
    "read_environment",
    "write_library",
}
FORBIDDEN = {".py": PYTHON_FORBIDDEN, ".R": R_FORBIDDEN}
WRITE_LOCAL_FILE = {".py": "open('local', 'w')", ".R": "file('local', 'w')"}
INFINITE_LOOP = {".py": "while 1: answers = 1", ".R": "repeat answers <- 1"}

for_each_user = pytest.mark.parametrize("user_prefix", ["root", "ordinary"], indirect=True)
for_each_language = pytest.mark.parametrize("suffix", [".py", pytest.param(".R", marks=needs_r)])


@pytest.fixture
def user_prefix(request):
    """The arguments that run a command as the requested user."""
    if os.geteuid():
        return [] if request.param != "root" else pytest.skip("the tests are not run as root")
    return [] if request.param == "root" else AS_NOBODY


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as directory:
        for name in ("user_file", "target", "out/old.txt", "class/classmate.txt", "tmp/keep"):
            (path := Path(directory, name)).parent.mkdir(exist_ok=True)
            path.write_text("4.7: 0.752")
        yield Path(directory)


def prepare_variables(home, user_prefix):
    """Give `home` to the user, and return the environment variables for a command."""
    if user_prefix:
        for path in [home, *home.rglob("*")]:
            shutil.chown(path, 65534, 65534)
    return {**os.environ, "TEST_SECRET": "x", "TMPDIR": str(home / "tmp"), "HOME": str(home)}


def run_as_user(home, user_prefix, *command):
    """Return the command's parsed output, after checking that it left no temporary files."""
    variables = prepare_variables(home, user_prefix)
    process = subprocess.run([*user_prefix, *command], cwd=home, env=variables, capture_output=True)
    assert (process.returncode, process.stderr) == (0, b"")
    assert list(home.glob("tmp/*")) == [home / "tmp/keep"]
    return json.loads(process.stdout)


def grade_class(home, user_prefix, unconfined=False):
    return run_as_user(home, user_prefix, sys.executable, "-c", GRADE_AND_PRINT, str(unconfined))


def list_successes(home, user_prefix, suffix, operations, unconfined=False):
    """Grade one script that tries all of `operations`, and return the names that succeeded."""
    template, item = (
        (PYTHON_TEMPLATE, "({!r}, {!r})") if suffix == ".py" else (R_TEMPLATE, "{} = {!r}")
    )
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(home / "socket"), family=socket.AF_UNIX),
        subprocess.Popen([*user_prefix, "cat"], stdin=subprocess.PIPE) as other_process,
    ):
        udp.bind(("127.0.0.1", 0))
        script = template.format(
            operations=",\n".join(item.format(*pair) for pair in operations.items()),
            home=str(home),
            key=str(ROOT / "exercises/ex_4_7.py"),
            pid=other_process.pid,
            tcp=tcp.getsockname(),
            udp=udp.getsockname(),
        )
        (home / f"class/student{suffix}").write_text(script)
        answer_text, _ = grade_class(home, user_prefix, unconfined)["student"]
    return answer_text.split()


@for_each_user
@for_each_language
def test_each_forbidden_operation_fails(home, user_prefix, suffix):
    operations = {**FORBIDDEN[suffix], "write_local": WRITE_LOCAL_FILE[suffix]}
    assert list_successes(home, user_prefix, suffix, operations) == ["write_local"]
    assert (home / "target").read_text() == "4.7: 0.752"


@pytest.mark.slow
@for_each_user
@for_each_language
def test_the_same_operations_succeed_unconfined(home, user_prefix, suffix):
    """The control for the test above, which could otherwise pass for the wrong reason."""
    # The ordinary user cannot read the environment of a process that has a capability.
    skipped = NOT_RUN_UNCONFINED | ({"read_other_environment"} if user_prefix else set())
    operations = {name: code for name, code in FORBIDDEN[suffix].items() if name not in skipped}
    successes = list_successes(home, user_prefix, suffix, operations, unconfined=True)
    assert successes == list(operations)


# The fork server enforces these limits, in the same way for each language.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("user_prefix", "suffix"),
    [("root", ".py"), ("ordinary", ".py"), pytest.param("ordinary", ".R", marks=needs_r)],
    indirect=["user_prefix"],
)
def test_disk_and_threads_are_bounded(home, user_prefix, suffix):
    operations = PYTHON_EXHAUSTING if suffix == ".py" else R_EXHAUSTING
    for name, code in operations.items():
        if suffix == ".py":
            imports = "import ctypes, os, signal\nfrom pathlib import Path"
            script = f"{imports}\nanswers = {{'4.7': exec({code!r})}}"
        else:
            script = f"answers <- list('4.7' = {{ {code} }})"
        (home / f"class/{name}{suffix}").write_text(script)
    answers = grade_class(home, user_prefix)
    for name in operations:
        _, [(code, message)] = answers[name]
        assert (code, "more than" in message) == ("code_failed", True)


def test_a_pack_in_a_library_directory_is_hidden(tmp_path):
    for name in ("numpy/a.py", "grader/exercises/key.py", "grader/sandbox/worker.py"):
        (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / "alias").symlink_to(tmp_path / "grader")
    allowed = list_paths_excluding(tmp_path, [tmp_path / "grader/exercises"])
    assert sorted(allowed) == [tmp_path / "grader/sandbox", tmp_path / "numpy"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


# Each user, signal, job count and language is paired with each value of the others.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("user_prefix", "signal_name", "suffixes"),
    [
        ("root", "SIGINT", [".py"]),
        pytest.param("root", "SIGKILL", [".py", ".R"], marks=needs_r),
        pytest.param("ordinary", "SIGINT", [".py", ".R"], marks=needs_r),
        pytest.param("ordinary", "SIGKILL", [".R"], marks=needs_r),
    ],
    indirect=["user_prefix"],
)
def test_an_interrupted_run_leaves_no_process_or_file(home, user_prefix, signal_name, suffixes):
    for index, suffix in enumerate(suffixes):
        source = f"{WRITE_LOCAL_FILE[suffix]}\n{INFINITE_LOOP[suffix]}"
        (home / f"class/s{index}{suffix}").write_text(source)
    options = ["--out", "out", "--jobs", str(len(suffixes)), "--timeout", "100"]
    with subprocess.Popen(
        [*user_prefix, *GRADER, "grade", "class", *options],
        cwd=home,
        env=prepare_variables(home, user_prefix),
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run that was started in the background would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: len(list(home.glob("tmp/*/local"))) == len(suffixes))
        descendants = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT) if signal_name == "SIGINT" else process.kill()
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in descendants))
    assert list(home.glob("tmp/*")) == [home / "tmp/keep"]


@for_each_user
def test_doctor_reports_every_guarantee(home, user_prefix):
    report = run_as_user(home, user_prefix, *GRADER, "doctor", "--json")
    assert (report["confined"], set(report["guarantees"].values())) == (True, {True})


def test_without_a_sandbox_only_trusted_code_runs(home, run_cli, monkeypatch):
    monkeypatch.setattr(runner, "can_fork", lambda: False)
    assert grader.grade(home / "class")[0].score == 1
    (script := home / "class/s1.py").write_text("answers = {'4.6a': sum(iter(int, 1)), '4.6b': 50}")
    assert grader.check(script, timeout=0.3).score == 1
    outcome = run_cli("grade", home / "class", "--out", "out")
    assert outcome.exit_code == 2
    assert "Linux 6.2" in outcome.stderr and "--unconfined" in outcome.stderr
    script.write_text("answers = {'4.6b': 50}")
    assert grader.grade(home / "class", unconfined=True)[1].score == 1
    report = json.loads(run_cli("doctor", "--json").stdout)
    assert not any([report["confined"], *report["guarantees"].values()])


def test_a_dead_fork_server_is_a_grader_error_for_one_student(home):
    (home / "class/s1.py").write_text(
        "import os, time\nos.kill(os.getppid(), 9)\nanswers = time.sleep(5)"
    )
    (home / "class/s2.py").write_text("answers = {'4.7': 0.752}")
    results = grader.grade(home / "class", unconfined=True)
    assert [result.answers[0].status for result in results] == [
        "correct",
        "grader_error",
        "correct",
    ]
