"""Access control and error handling, which both servers share."""

import re
import socket

import pytest
from support.browsing import BASE_URL, send_request

import grader
from grader.config.assignment import Assignment
from grader.web.practice import PracticeSite
from grader.web.review import ReviewSite


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    source, output_directory = map(tmp_path_factory.mktemp, ["class", "marks"])
    (source / "s01.txt").write_text("roc.a: The log odds are positive there.")
    grader.grade(source, output_directory)
    return output_directory


@pytest.fixture(params=["review", "practice"])
def site(request, output_directory, tmp_path):
    if request.param == "review":
        return ReviewSite(output_directory)
    return PracticeSite(Assignment(), tmp_path / "practice.json", None)


@pytest.mark.parametrize("query", ["", "?token=", "?token=guess", "?token=%E2%9C%93"])
def test_every_route_requires_the_token(site, query):
    for rule in site.url_map.iter_rules():
        path = re.sub("<.*?>", "0", rule.rule) + query
        for method in ("GET", "POST"):
            assert site.test_client().open(path, BASE_URL, method=method).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:5000"},
        {"Host": "127.0.0.1.example.test:5000"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:5001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_forbidden_even_with_the_token(site, headers):
    assert send_request(site, "/").status_code == 200
    assert send_request(site, "/", headers=headers).status_code == 403


def test_launch_token_works_once(site):
    url = f"/?token={site.launch_token}"
    assert site.token in site.test_client().get(url, BASE_URL).location
    assert site.test_client().get(url, BASE_URL).status_code == 403


def test_port_in_use_and_missing_gradebook_are_reported(run_cli):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert "cannot be used" in run_cli("practice", "--port", listener.getsockname()[1]).stderr
    assert "no marks yet" in run_cli("review", "nowhere").stderr


def test_internal_error_page_names_a_log_with_the_traceback(site, tmp_path, monkeypatch):
    log_file = tmp_path / "error.log"
    monkeypatch.setattr("grader.model.errors.create_log_file", lambda: str(log_file))
    site.view_functions["home"] = lambda: 1 / 0
    response = send_request(site, "/")
    assert response.status_code == 500
    assert f"The traceback is in {log_file}." in response.text
    assert site.token not in response.text
    assert re.search(r"(?s)Traceback.*test_server\.py.*ZeroDivisionError", log_file.read_text())
