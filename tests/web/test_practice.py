import re
from html import unescape
from urllib.parse import quote

import pytest
from support.browsing import BASE_URL, send_request
from support.helpers import index_by_id

from grader.config.assignment import Assignment
from grader.model.errors import UsageError
from grader.packs.variants import create_seeded_variant
from grader.reports.exercises import format_expected_answer
from grader.web.practice import PracticeSite


@pytest.fixture
def site(tmp_path):
    return PracticeSite(Assignment(), tmp_path / "practice.json", None)


def test_code_runs_only_on_check(site):
    code = "def Power3(x, a):\n    return x**a\n\nanswers['4.15d'] = Power3"
    assert send_request(site, "/answer/4.15d", {"text": code}).text == ""
    assert "✓ Correct" in send_request(site, "/answer/4.15d", {"text": code, "check": 1}).text
    assert code in send_request(site, "/answers.py").text


def test_pasted_table_is_parsed_and_earns_follow_through(site):
    table = "         true 0  true 1\nfitted 0    2      2\nfitted 1    2      2"
    assert "TN=2" in send_request(site, "/answer/roc.b.table", {"text": table}).text
    response = send_request(site, "/answer/roc.b.error", {"text": "50%", "check": 1})
    assert "follows from your roc.b.table" in response.text


def test_every_exercise_has_a_page_with_a_hint(site):
    for id in site.assignment.question_set.ids:
        assert "<summary>Hint" in send_request(site, f"/exercise/{id}?seed=7").text, id


def test_oversized_request_is_rejected_and_the_draft_is_kept(site):
    send_request(site, "/answer/4.7", {"text": "0.752"})
    assert send_request(site, "/answer/4.7", {"text": "9" * 2_000_000}).status_code == 413
    assert "4.7: 0.752" in send_request(site, "/answers.txt").text


def test_file_from_the_first_release_opens(tmp_path):
    file = tmp_path / "practice.json"
    file.write_text(
        '{"format": 1, "last_seeds": {"4.7": "7"}, "fixed": {"4.5c": "improve"},'
        ' "by_seed": {"7": {"4.7": "0.31"}}}'
    )
    site = PracticeSite(Assignment(), file, None)
    assert "0.31</textarea>" in send_request(site, "/exercise/4.7").text
    assert "improve</textarea>" in send_request(site, "/exercise/4.5").text


@pytest.mark.parametrize("content", ['{"4.7": "0.752"}', "notes", '{"format": 2}'])
def test_unrelated_file_is_not_overwritten(tmp_path, content):
    (file := tmp_path / "practice.json").write_text(content)
    with pytest.raises(UsageError, match=r"practice\.json"):
        PracticeSite(Assignment(), file, None)
    assert file.read_text() == content


def test_function_is_graded_without_its_assignment_to_answers(site):
    form = {"text": "def odds(p):\n    return p / (1 - p)", "check": 1}
    assert "✓ Correct" in send_request(site, "/answer/build.odds", form).text


def test_exercise_with_code_and_numbers_offers_both_downloads(site):
    assert re.findall(r"Save \w+ as (\S+)<", send_request(site, "/exercise/4.15").text) == [
        "answers.txt",
        "answers.py",
    ]


def test_draft_from_a_stale_page_is_rejected(site):
    version = re.search('data-version="(.*?)"', send_request(site, "/exercise/4.7").text)[1]
    saved = send_request(site, "/answer/4.7", {"text": "0.75", "version": version})
    rejected = send_request(site, "/answer/4.7", {"text": "0.1", "version": version})
    assert (rejected.status_code, "newer version" in rejected.text) == (400, True)
    send_request(site, "/answer/4.7", {"text": "0.752", "version": saved.headers["Draft-Version"]})
    assert "4.7: 0.752" in send_request(site, "/answers.txt").text


@pytest.mark.parametrize(
    "invalid_code",
    ["def Power2(x, a)\n    print(x**a)", "print((", 'def f():\n    """unfinished', "  x = 1"],
)
def test_syntax_error_fails_only_its_own_answer(site, check_text, invalid_code):
    drafts = {
        "4.15a": "def Power():\n    print(2**3)",
        "4.15b": invalid_code,
        "4.15d": 'def Power3(x, a):\n    """A power."""\n    return x**a',
        "build.odds": "def odds(p):\n    return p / (1 - p)",
    }
    for id, text in drafts.items():
        send_request(site, f"/answer/{id}", {"text": text})
    answers = index_by_id(check_text(send_request(site, "/answers.py").text, "answers.py"))
    assert [answers[id].status for id in drafts] == ["correct", "failed", "correct", "correct"]


def test_download_has_the_latest_seed_of_each_exercise(site, check_text):
    for id, seed in [("4.6b", "7"), ("4.7", "a b&c"), ("4.9a", "")]:
        question_set = site.assignment.question_set.with_variant(create_seeded_variant(seed))
        field = question_set.find_target(id).fields[0]
        send_request(
            site, f"/answer/{id}?seed={quote(seed)}", {"text": format_expected_answer(field)}
        )
    answers = check_text(send_request(site, "/answers.txt").text).answers
    assert [a.id for a in answers if a.status == "correct"] == ["4.6b", "4.7", "4.9a"]


def test_earlier_seed_has_a_separate_download(site):
    send_request(site, "/answer/4.7?seed=7", {"text": "0.31"})
    send_request(site, "/answer/4.7?seed=8", {"text": "0.32"})
    urls = re.findall(r'href="(/answers.txt.*?)"', send_request(site, "/").text)
    sheets = [site.test_client().get(unescape(url), BASE_URL).text for url in urls]
    assert [re.findall(r"(?m)^(?:variant|4.7): (.*)", sheet) for sheet in sheets] == [
        ["seed 8", "0.32"],
        ["seed 7", "0.31"],
    ]
