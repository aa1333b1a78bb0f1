"""The review and practice pages: how long each takes to open, for a small class and a large."""

import random
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE, Popen
from urllib.parse import urlencode
from urllib.request import urlopen

from playwright.sync_api import Page, sync_playwright
from sheets import create_student
from timing import GRADER, OUTPUT_DIRECTORY, build_grade_command, measure_commands

RUN_COUNT = 31
WORDS = ["positive", "odds", "above", "the", "line", "so", "class", "one", "wins", "there"]
REVIEW_PAGES = {"questions": "/?", "pending": "/question/roc.a?", "all": "/question/4.7?all=1&"}


@contextmanager
def start_server(directory: Path, *arguments: str) -> Iterator[Callable[[str], str]]:
    """Start a server, and yield a function that maps a path to its URL."""
    command = [str(GRADER), *arguments, "--no-browser"]
    start_time = time.perf_counter()
    with Popen(command, cwd=directory, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        assert server.stdout
        url = server.stdout.readline().strip()
        print(f"  start: {time.perf_counter() - start_time:.2f} s")
        try:
            yield lambda path: url.replace("/?", path)
        finally:
            server.terminate()


def measure_milliseconds(action: Callable[[], object]) -> float:
    def measure_once() -> float:
        start_time = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - start_time)

    return median(measure_once() for _ in range(RUN_COUNT))


def fetch_page(url: str, **form: str) -> str:
    with urlopen(url, urlencode(form).encode() or None) as reply:
        return str(reply.read(), "utf-8")


def measure_page(name: str, url: str, browser: Page) -> None:
    browser_ms = measure_milliseconds(lambda: browser.goto(url))
    server_ms = measure_milliseconds(lambda: fetch_page(url))
    print(f"  {name}: {browser_ms:.0f} ms in Chromium, {server_ms:.1f} ms of it from the server")


def measure_review(size: int, temp_directory: Path, browser: Page) -> None:
    """Every student has prose pending, and few of them the same."""
    (directory := temp_directory / f"review{size}" / "class").mkdir(parents=True)
    for n in range(size):
        prose = " ".join(random.Random(n).choices(WORDS, k=5))
        (directory / f"s{n:05}.txt").write_text(
            f"{create_student(n).sheet}\nroc.a: Because {prose}."
        )
    measure_commands([(build_grade_command(directory), directory.parent)])
    print(f"review, {size} students")
    with start_server(directory.parent, "review", OUTPUT_DIRECTORY) as get_url:
        for name, path in REVIEW_PAGES.items():
            measure_page(name, get_url(path), browser)
        pending = get_url(REVIEW_PAGES["pending"])

        def submit_decision() -> None:
            hidden = dict(re.findall('"hidden" name="(.*?)" value="(.*?)"', fetch_page(pending)))
            if "group" in hidden:
                fetch_page(pending, **hidden, points="1", comment="")

        print(f"  a decision, written everywhere: {measure_milliseconds(submit_decision):.0f} ms")


def measure_practice(temp_directory: Path, browser: Page) -> None:
    print("practice")
    with start_server(temp_directory, "practice") as get_url:
        measure_page("exercises", get_url("/?"), browser)
        measure_page("4.13", get_url("/exercise/4.13?"), browser)
        for id, text in {"4.6a": "1/(1 + e^0.5)", "4.2": "x mu_k/sigma^2 + ln pi_k"}.items():
            keystroke_ms = measure_milliseconds(
                partial(fetch_page, get_url(f"/answer/{id}?"), text=text)
            )
            print(f"  a keystroke in {id}: {keystroke_ms:.0f} ms")


def main(temp_directory: Path) -> None:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        browser = chromium.new_page()
        for size in (30, 1000):
            measure_review(size, temp_directory, browser)
        measure_practice(temp_directory, browser)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        main(Path(temp_directory))
