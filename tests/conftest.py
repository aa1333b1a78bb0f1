import gc
import json
import sys
from contextlib import nullcontext

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import grader
from grader.cli import main
from grader.sandbox.backends import create_runner

UNTIMED = settings(deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("quick", UNTIMED, derandomize=True, max_examples=60)
settings.register_profile("thorough", UNTIMED, max_examples=3000)
settings.load_profile("quick")
gc.set_threshold(20_000)  # as the command line does


@pytest.fixture
def check_text(tmp_path):
    """Return a function that checks a file with the given content."""

    def check(content, name="s01.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return grader.check(path, **options)

    return check


@pytest.fixture
def grade_answer(check_text):
    """Return a function that grades one answer, and asserts that a sheet and JSON agree."""

    def grade_answer(id, text):
        typed = check_text(f"{id}: {text}\n", only=[id]).answers[0]
        stored = check_text(json.dumps({id: text}), "s01.json", only=[id]).answers[0]
        assert (typed.status, typed.read_as) == (stored.status, stored.read_as)
        return typed

    return grade_answer


@pytest.fixture
def write_class(tmp_path):
    """Return a function that writes files to the directory `class`, and returns its path."""

    def write_class(files):
        for name, content in files.items():
            path = tmp_path / "class" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return tmp_path / "class"

    return write_class


@pytest.fixture
def run_cli(tmp_path, monkeypatch):
    """Return a function that runs the command line in an empty directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path.copy())  # `props` adds the directory to it
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--forbid-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def runners():
    runners = {}
    yield runners
    for runner in runners.values():
        runner.close()


@pytest.fixture(autouse=True)
def shared_runner(request, runners, monkeypatch):
    """Reuse one fork server across tests, since importing its libraries takes seconds."""

    def get_runner(*args, **options):
        key = (*args[:2], *(pack.package for pack in options["packs"]))
        if key not in runners:
            runners[key] = create_runner(*args, **options)
        return runners[key]

    if not request.node.get_closest_marker("fresh_runner"):
        monkeypatch.setattr("grader.grading.student.create_runner", get_runner)
        monkeypatch.setattr("grader.grading.student.closing", nullcontext)
