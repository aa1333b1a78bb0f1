import os
import subprocess
import sys

import pytest

from grader.utils import pool

SCRIPT = """
import os, sys, threading
from grader.utils.pool import is_fork_safe, map_in_processes

print("started")
if sys.argv[1] == "threaded":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
print(is_fork_safe())
pids = list(map_in_processes(os.readlink, ["/proc/self"] * 4, 2, slow_count=4))
print(len(pids), str(os.getpid()) in pids)
"""


@pytest.mark.parametrize(("mode", "is_fork_safe"), [("single", True), ("threaded", False)])
def test_a_script_without_a_main_guard_runs_once_and_never_forks_with_threads(
    tmp_path, mode, is_fork_safe
):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-W", "error", script, mode]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.stdout, process.stderr) == (f"started\n{is_fork_safe}\n4 False\n", "")


def test_the_parent_finishes_the_items_of_a_worker_that_dies():
    item = f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(1)"
    assert list(pool.map_in_processes(eval, [item] * 2, 2, slow_count=2)) == [True, True]
