import json
from pathlib import Path

import pytest
from support.helpers import ROOT

SAMPLES = ROOT / "submissions"


def test_list_as_json(run_cli):
    exercises = json.loads(run_cli("list", "--json").stdout)["exercises"]
    (exercise,) = (exercise for exercise in exercises if exercise["id"] == "4.6")
    assert exercise["title"] in run_cli("list").stdout
    assert [answer["id"] for answer in exercise["answers"]] == ["4.6a", "4.6b"]


def test_check_as_json(run_cli):
    Path("s01.txt").write_text("4.6b: 120")
    result = json.loads(run_cli("check", "s01.txt", "--only", "4.6b", "--json").stdout)
    assert (result["student"], result["score"], result["max_score"]) == ("s01", 0, 1)
    (answer,) = result["answers"]
    assert answer.pop("findings")[0]["code"] == "gpa_term_dropped"
    assert answer == {
        "id": "4.6b",
        "status": "wrong",
        "points": 0,
        "max_points": 1,
        "written": "120",
        "read_as": "120 hours",
        "source": "",
        "by_hand": False,
        "is_share": False,
        "comment": "",
    }


def test_only_the_solution_command_prints_the_expected_answer(run_cli):
    Path("s01.txt").write_text("4.7: 0.431")
    assert "0.7518" in run_cli("solution", "4.7").stdout
    for command in [("check", "s01.txt"), ("check", "s01.txt", "--json"), ("show", "4.7")]:
        assert "0.75" not in run_cli(*command).stdout


def test_check_lists_unchecked_exercises_and_has_no_color_in_a_pipe(run_cli):
    output = run_cli("check", SAMPLES / "s03.txt").stdout
    assert "Not checked: 4.1, 4.2, 4.3, 4.4, 4.5, 4.10" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("name", "exit_code"), [("s01.txt", 0), ("s03.txt", 1), ("s07.txt", 1)])
def test_check_exit_code(run_cli, name, exit_code):
    assert run_cli("check", SAMPLES / name).exit_code == exit_code


def test_new_never_overwrites(run_cli):
    assert run_cli("new", "4.6").exit_code == 0
    assert "\n4.6b: \n" in Path("answers.txt").read_text()
    Path("answers.txt").write_text("my answers")
    assert run_cli("new", "4.6").exit_code == 2
    assert Path("answers.txt").read_text() == "my answers"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.py", "a.ipynb"])
@pytest.mark.parametrize("arguments", [["4.13d", "4.7"], ["4.10(d)", "4.7", "--edition", "1"]])
def test_starter_is_checked_on_its_own_ids(run_cli, name, arguments):
    run_cli("new", *arguments, "--out", name)
    assert "Total: 0 of 3\n" in run_cli("check", name).stdout
    assert "3 answers left blank" in run_cli("submit", name).stdout


def test_starter_without_ids_is_checked_on_attempted_exercises(run_cli):
    Path("a.txt").write_text(run_cli("new", "-o", "-").stdout.replace("\n4.7: ", "\n4.7: 0.752"))
    assert "Total: 1 of 1\n" in run_cli("check", "a.txt").stdout
