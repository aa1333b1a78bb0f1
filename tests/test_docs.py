"""Runs the examples in README.md and docs/, and checks their links and tables."""

import json
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path
from random import Random

import pytest
from support.classifiers.flaws import TEXTBOOK
from support.helpers import ROOT, read_csv_rows

from grader.config.assignment import Assignment, LatePolicy
from grader.packs.question_set import get_built_in_questions

RANDOM_EXAMPLE_COUNT = 3  # the default of 100 takes seconds for each classifier


def read_code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def read_commands(page):
    """Return the arguments of each `grader` command, except those that start a server."""
    lines = "".join(read_code_blocks(page, "sh") + read_code_blocks(page, "console")).splitlines()
    commands = [line.removeprefix("$ ") for line in lines]
    arguments = [shlex.split(c, comments=True)[1:] for c in commands if c.startswith("grader ")]
    return [command for command in arguments if command[0] not in ("review", "practice")]


def load_pytest_example():
    code = read_code_blocks("docs/properties.md", "python")[0].rstrip().removesuffix(")")
    exec(f"{code}, examples={RANDOM_EXAMPLE_COUNT})", namespace := {})
    return namespace["test_my_model"]


test_pytest_example = load_pytest_example()


@pytest.mark.parametrize(
    "code",
    read_code_blocks("docs/api.md", "python")
    + read_code_blocks("docs/properties.md", "python")[1:],
)
def test_api_example_runs(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "assert" in code
    exec(code, {})


@pytest.mark.parametrize(
    ("page", "check_exit_code"),  # `check` exits with 1 on a blank starter
    [
        ("README.md", 1),
        ("docs/students.md", 1),
        ("docs/variants.md", 1),
        ("docs/writeups.md", 0),
        ("docs/properties.md", 0),
    ],
)
def test_documented_commands_run(run_cli, page, check_exit_code):
    shutil.copytree(ROOT / "submissions", "submissions")
    Path("gradebook.csv").write_text("id\ns01\ns02")
    Path("mine.py").write_text(TEXTBOOK + "\nMyLDA = LDA")
    cells = [{"cell_type": "markdown", "source": "## Exercise 4.7\nThe probability is 0.752."}]
    Path("homework.ipynb").write_text(json.dumps({"cells": cells}))
    commands = read_commands(page)
    assert commands
    for name, *arguments in commands:
        if name == "props":
            arguments += ["--examples", RANDOM_EXAMPLE_COUNT]
        outcome = run_cli(name, *arguments)
        assert outcome.exit_code == (check_exit_code if name == "check" else 0), outcome.output


def test_readme_shows_the_output_of_check(run_cli):
    Path("answers.txt").write_text("4.6a: 37.8%\n4.6b: 120")
    expected = read_code_blocks("README.md", "console")[0].split("\n", 2)[2].removesuffix("...\n")
    assert run_cli("check", "answers.txt").stdout.startswith(expected)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda page: page.name
)
def test_link_targets_exist(page):
    for file, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w-]", "", h.replace(" ", "-")) for h in headings]


@pytest.mark.parametrize(
    ("page", "language", "file_name", "score"),
    [
        ("docs/students.md", "text", "s01.txt", 3),
        ("docs/students.md", "python", "s01.py", 2),
        ("docs/applied.md", "text", "s01.txt", 3),
    ],
)
def test_example_submission_is_correct(check_text, page, language, file_name, score):
    (content,) = read_code_blocks(page, language)
    assert check_text(content, file_name).score == score


def test_instructors_manual_names_every_setting():
    names = {field.name for field in (*fields(Assignment), *fields(LatePolicy))}
    manual = (ROOT / "docs/instructors.md").read_text("utf-8")
    assert names - set(re.findall(r"`\[?(\w+)\]?`", manual)) == {"format"}


def test_exercise_table_matches_the_pack():
    text = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    question_set = get_built_in_questions()
    assert [row[2:5] for row in rows if len(row) == 6][1:] == [
        [
            exercise.title,
            f"{sum(field.points for field in exercise.fields):g}",
            "yes" if question_set.has_variants(exercise.id) else "no",
        ]
        for exercise in map(question_set.get_exercise, question_set.ids)
    ]
    first_edition = question_set.editions[1]
    assert {id: first_id for id, first_id, *_ in rows if first_id != "First edition"} == {
        id: first_edition.get_id(id) or "none" for id in [*question_set.ids, *first_edition.numbers]
    }


def test_authors_example_verifies_and_is_graded(run_cli):
    run_cli("scaffold", "mine")
    Path("class").mkdir()
    files = ["mine/reference/coins.py", "mine/exercises/ex_coins.py", "class/s01.txt"]
    page = "docs/authors.md"
    texts = read_code_blocks(page, "python") + read_code_blocks(page, "text")
    for file, text in zip(files, texts, strict=True):
        Path(file).write_text(text)
    assert [run_cli(*command).exit_code for command in read_commands(page)] == [0, 0, 0]
    assert read_csv_rows("marks/grades.csv")[0]["score"] == "2"


def test_authors_other_answer_kinds_verify(run_cli):
    run_cli("scaffold", "mine")
    reference, spec = read_code_blocks("docs/authors.md", "python")
    (field_examples,) = read_code_blocks("docs/authors.md", "py")
    extra_fields = re.sub(r"\)\n(?=\S)", "),\n", field_examples)
    spec = spec.replace("Number, Q", "Choice, Number, Reason, Q")
    spec = spec.replace("Exercise, M", "Exercise, Follows, M")
    spec = spec.replace(", fields)", f", [*fields, {extra_fields}])")
    Path("mine/reference/coins.py").write_text(reference)
    Path("mine/exercises/ex_coins.py").write_text(spec)
    assert run_cli("verify", "mine", "--variants", "0").exit_code == 0
    assert "coins.none" in run_cli("list", "--pack", "mine", "--alone").stdout


def test_architecture_pages_answer_kind_works_in_a_pack(run_cli):
    run_cli("scaffold", "mine")
    (kind,) = read_code_blocks("docs/architecture.md", "python")
    field = 'Ranking("order", "Sort them.", ("a", "b"), "a is first.", items=("b", "a"))'
    spec = (
        f'from grader.spec import Exercise\nexercise = lambda: Exercise("order", "", "", [{field}])'
    )
    Path("mine/exercises/ex_order.py").write_text(kind + spec)
    Path("s01.txt").write_text("order: A, b")
    assert run_cli("verify", "mine", "--variants", "0").exit_code == 0
    assert "a > b" in run_cli("check", "s01.txt", "--pack", "mine").stdout


def test_authors_code_examples_verify(run_cli):
    run_cli("scaffold", "mine")
    files = ["exercises/ex_trees.py", "reference/nearest.py", "exercises/ex_nearest.py"]
    texts = read_code_blocks("docs/authors-code.md", "python")
    random = Random(0)
    rows = [f"{random.gauss(n % 3):.3f},{random.gauss():.3f},{'abc'[n % 3]}" for n in range(90)]
    data = "\n".join(["length,width,species", *rows])
    contents = dict(zip([*files, "exercises/environment/__init__.py"], texts, strict=True))
    contents |= {"reference/data/Trees.csv": data, "reference/data/seeds.csv": data}
    for name, text in contents.items():
        Path("mine", name).parent.mkdir(exist_ok=True)
        Path("mine", name).write_text(text)
    outcome = run_cli("verify", "mine", "--variants", "0", "--json")
    assert json.loads(outcome.stdout)["exercises"] == {
        "nearest": True,
        "spread": True,
        "trees": True,
    }
