"""End-to-end tests of each page in headless Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.browsing import launch_chromium, serve_in_subprocess, serve_in_thread
from support.helpers import read_csv_rows, read_feedback

import grader
from grader.config.assignment import Assignment
from grader.web.practice import PracticeSite
from grader.web.review import ReviewSite

pytestmark = pytest.mark.slow

XSS_PAYLOAD = '<script>document.title = "ran"</script><img src=x onerror="document.title=`ran`">'
REASON = "Because the log odds are positive on that side."
PHONE_WIDTH = 340
SUBMISSIONS = {
    "s01.txt": f"4.6b: 120\n4.2: x*mu_k/sigma^2\nroc.a: {REASON}\nroc.b.table: A=3 B=1 C=1 D=3",
    "s02.txt": f"4.6b: 50\nroc.a:   {REASON}\nroc.c.curve: (0, 0.5), (0.5, 1)",
    "s03.txt": f"4.6b: 120 hours\nroc.a: It is plain to me. </pre></textarea>{XSS_PAYLOAD}",
    "s03<i>.txt": "4.6b: 50",
}


@pytest.fixture(scope="module")
def shared_page():
    """One tab for all tests, since each new tab starts a renderer process."""
    with launch_chromium() as browser:
        context = browser.new_context()
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture
def page(shared_page):
    """Fails the test on a script error, a CSP violation or a request to another host."""
    errors, local_prefixes = [], ("file:", "http://127.0.0.1:")
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: "Policy" in message.text and errors.append(message.text),
        "request": lambda request: request.url.startswith(local_prefixes) or errors.append(request),
    }
    shared_page.set_viewport_size({"width": 1280, "height": 720})
    shared_page.emulate_media(media="screen", color_scheme="light")
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert not errors


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    """The outputs for `SUBMISSIONS`, which tests must not modify."""
    source, output_directory = map(tmp_path_factory.mktemp, ["class", "marks"])
    for name, content in SUBMISSIONS.items():
        (source / name).write_text(content, "utf-8")
    grader.grade(source, output_directory, jobs=1)
    return output_directory


@pytest.fixture
def practice_site(tmp_path):
    return PracticeSite(Assignment(), tmp_path / "practice.json", None)


def read_prose_grades():
    """Return the roc.a column of grades.csv, for s01, s02 and s03."""
    return [row["roc.a"] for row in read_csv_rows("marks/grades.csv") if len(row["student"]) == 3]


def navigate_by_key(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def fits_phone_viewport(page):
    page.set_viewport_size({"width": PHONE_WIDTH, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


def test_feedback_shows_question_parsed_answer_hint_and_figures(page, output_directory):
    page.goto((output_directory / "feedback/s01.html").as_uri())
    hours = page.locator("[id='a4.6b']")
    for text in ["How many hours", "120 hours", "✗ Wrong", "GPA term"]:
        expect(hours).to_contain_text(text)
    expect(hours.get_by_role("img")).to_be_visible()
    fraction = page.locator("[id='a4.2'] mfrac > *")
    numerator, denominator = fraction.nth(0).bounding_box(), fraction.nth(1).bounding_box()
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    expect(page.locator("[id='aroc.b.table']")).to_contain_text("Sensitivity")
    assert fits_phone_viewport(page)


def test_pages_use_dark_mode_except_in_print(page, output_directory):
    page.goto((output_directory / "report.html").as_uri())

    def get_brightness(**media):
        page.emulate_media(**media)
        color = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(color.removeprefix("rgb(").split(",")[0])

    assert get_brightness(color_scheme="dark") < 50 < 200 < get_brightness(media="print")


def test_report_ranks_mistakes(page, output_directory):
    page.goto((output_directory / "report.html").as_uri())
    expect(page.locator("article").first).to_contain_text("2 of 4: That leaves out the GPA term")
    assert "s01" not in page.content()
    assert fits_phone_viewport(page)


def test_script_tag_is_escaped_in_feedback_and_review(page, output_directory):
    with serve_in_subprocess("review", output_directory) as home_url:
        question_url = home_url.replace("/?", "/question/roc.a?at=1&")
        for url in [(output_directory / "feedback/s03.html").as_uri(), question_url]:
            page.goto(url)
            expect(page.locator("main")).to_contain_text(XSS_PAYLOAD)
            assert page.title() != "ran"
            assert not page.locator("main :is(script, img)").count()


def test_review_by_keyboard_survives_a_regrade(page, run_cli, write_class):
    run_cli("grade", write_class(SUBMISSIONS), "--out", "marks", "--jobs", 1)
    with serve_in_thread(ReviewSite(Path("marks"))) as home_url:
        page.goto(home_url)
        navigate_by_key(page, "n")
        expect(page.locator("h3")).to_contain_text("2 students: s01; s02")
        navigate_by_key(page, "h")
        assert "s01" not in page.inner_text("main")
        assert fits_phone_viewport(page)
        navigate_by_key(page, "1")
        assert read_prose_grades() == ["1", "1", "review"]
        navigate_by_key(page, "u")
        assert read_prose_grades() == ["review"] * 3

        page.keyboard.type("cSay <why> 1 > 0.")
        page.keyboard.press("Enter")  # blocked by the required points field
        page.keyboard.type("0.75")
        navigate_by_key(page, "Enter")
        assert read_prose_grades() == ["0.75", "0.75", "review"]
        assert "Say &lt;why&gt; 1 &gt; 0." in read_feedback("s02")
        navigate_by_key(page, "4")  # that decision is now a rubric item
        expect(page.locator("main")).to_contain_text("Nothing is pending")

        source = write_class({"s02.txt": "roc.a: I have thought again."})
        run_cli("grade", source, "--out", "marks", "--jobs", 1, "--fresh")
        assert read_prose_grades() == ["0.75"] * 3
        page.reload()
        navigate_by_key(page, "n")
        expect(page.locator("main")).to_contain_text("changed since it was marked")
        navigate_by_key(page, "x")
        assert read_prose_grades() == ["0.75", "review", "0.75"]


def test_review_shows_a_plot_beside_its_code(page, run_cli, write_class):
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nanswers = {'4.13a': plt.gcf()}"
    cell = {"cell_type": "code", "source": code, "outputs": [{"data": {"text/html": XSS_PAYLOAD}}]}
    run_cli("grade", write_class({"s01.ipynb": json.dumps({"cells": [cell]})}), "--out", "marks")
    with serve_in_thread(ReviewSite(Path("marks"))) as home_url:
        page.goto(home_url)
        navigate_by_key(page, "n")
        assert page.locator("main img").evaluate("image => image.naturalWidth") > 100
        expect(page.locator(".work")).to_contain_text("plt.plot([1, 2])")
        assert page.title() != "ran"


def test_practice_parses_grades_and_persists_drafts(page, practice_site, tmp_path):
    with serve_in_thread(practice_site) as home_url:
        page.goto(home_url)
        assert fits_phone_viewport(page)
        page.get_by_role("link", name="The linear discriminant").click()
        boundary = page.locator("[id='a4.2.boundary']")
        boundary.get_by_role("textbox").press_sequentially(r"\frac{\mu_k + \mu_K}{2}")
        expect(boundary.locator("mfrac")).to_have_text("μk+μK2")
        expect(boundary).not_to_contain_text("Correct")
        page.keyboard.press("Control+Enter")
        expect(boundary).to_contain_text("✓ Correct")

        page.goto(home_url.replace("/?", "/exercise/4.6?"))
        page.get_by_text("Hint", exact=True).click()
        expect(page.locator("details .note")).to_be_visible()
        hours = page.locator("[id='a4.6b']")
        hours.get_by_role("textbox").fill("120")
        hours.get_by_role("button", name="Check").click()
        expect(hours).to_contain_text("GPA term")
        with page.expect_navigation():
            page.get_by_role("button", name="New numbers").click()
        expect(hours.get_by_role("textbox")).to_have_value("")
        assert "Answer:" not in page.content()
        hours.get_by_text("Worked solution").click()
        expected = hours.locator(".solution p").first.inner_text().removeprefix("Answer: ")
        hours.get_by_role("textbox").fill(expected)
        expect(hours).to_contain_text(f"{expected} hours")

    with serve_in_subprocess("practice", "--file", practice_site.store.file) as home_url:
        page.goto(home_url.replace("/?", "/exercise/4.6?"))
        expect(hours.get_by_role("textbox")).to_have_value(expected)
        assert fits_phone_viewport(page)
        with page.expect_download() as download:
            page.get_by_role("link", name="Save answers as").click()
        download.value.save_as(tmp_path / "answers.txt")
        assert grader.check(tmp_path / "answers.txt").score == 1.5
        with page.expect_navigation():
            page.get_by_role("button", name="The book's").click()
        hours.get_by_role("textbox").fill(f"</textarea>{XSS_PAYLOAD}")
        expect(hours.locator(".reply")).not_to_be_empty()
        page.reload()
        expect(hours.get_by_role("textbox")).to_have_value(f"</textarea>{XSS_PAYLOAD}")
        assert page.title() != "ran"


def test_inline_feedback_does_not_restyle_the_notebook(page):
    html = grader.check({"4.6b": 120, "roc.a": XSS_PAYLOAD})._repr_html_()
    page.goto("about:blank")  # drops the CSP of the previous page
    page.set_content(f"<article id=notebook></article>{html}")
    expect(page.locator("[id='a4.6b']")).to_contain_text("GPA term")
    expect(page.locator("[id='a4.6b']")).to_have_css("border-top-width", "1px")
    expect(page.locator("#notebook")).to_have_css("border-top-width", "0px")
    assert page.title() != "ran"


def test_practice_never_overwrites_a_newer_draft(page, practice_site):
    with serve_in_thread(practice_site) as home_url:
        url, other_tab = home_url.replace("/?", "/exercise/4.7?"), page.context.new_page()
        page.goto(url)
        page.get_by_role("textbox").fill("0.1")
        expect(page.locator(".reply")).to_contain_text("0.1")
        other_tab.goto(url)
        other_tab.get_by_role("textbox").fill("0.752")
        expect(other_tab.locator(".reply")).to_contain_text("0.752")
        page.get_by_role("link", name="All exercises").click()
        page.go_back()
        expect(page.get_by_role("textbox")).to_have_value("0.752")
        page.get_by_role("textbox").fill("0.7519")
        expect(page.locator(".reply")).to_contain_text("0.7519")
        other_tab.get_by_role("button", name="Check").click()
        expect(other_tab.locator(".reply")).to_contain_text("Not saved. A newer version")
        other_tab.close()
    assert "0.7519" in practice_site.store.file.read_text()
