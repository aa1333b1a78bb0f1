"""Helpers for testing HTML: a Flask test client, live servers and headless Chromium."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import pytest
from werkzeug.serving import make_server
lazy from playwright.sync_api import sync_playwright

BASE_URL = "http://127.0.0.1:5000"  # for the test client, which opens no socket
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def strip_tags(html):
    return re.sub(r"(?s)<style>.*?</style>|<.*?>", "", str(html))


def send_request(site, path, form=None, **options):
    """Request `path` with the token of `site`: a POST if there is a `form`, or else a GET."""
    method = "GET" if form is None else "POST"
    url = f"{path}{'&' if '?' in path else '?'}token={site.token}"
    return site.test_client().open(url, BASE_URL, method=method, data=form, **options)


@contextmanager
def launch_chromium():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=OFFLINE_FLAGS)


@contextmanager
def serve_in_thread(site):
    """Yield the URL of the home page of `site`."""
    with make_server("127.0.0.1", 0, site, threaded=True) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        try:
            yield f"http://127.0.0.1:{server.port}/?token={site.token}"
        finally:
            server.shutdown()


def restore_sigint():
    """A test run in the background ignores SIGINT, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def serve_in_subprocess(*arguments):
    """Run a `grader` command, and yield the URL that it prints. Assert a clean exit on Ctrl-C."""
    command = [sys.executable, "-m", "grader", *map(str, arguments), "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=restore_sigint) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0
