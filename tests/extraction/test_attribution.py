"""A missing answer is blank only if all other content is attributed to a question."""

import json

import pytest
from support.helpers import index_by_id
from support.writeups import create_code_cell, create_notebook, create_text_cell

import grader

ANSWERS = "## Question 6\n(a) 0.378\n\n(b) 50 hours\n"
SHEET = "4.6a: 0.378\n4.6b: 50\n"
SCRIPT = "answers = {'4.6a': 0.378, '4.6b': 50}\n"
ASSIGNED_IDS = ["4.6", "4.7"]

ATTRIBUTED = {
    "write-up": {"hw.md": ANSWERS},
    "title": {"hw.md": f"# Homework 4\nName: s01\n\n## Conceptual\n{ANSWERS}\n## Applied"},
    "explanation": {"hw.md": f"{ANSWERS}\nThat gives log odds of 0, and so an even chance."},
    "empty heading": {"hw.md": f"{ANSWERS}\n## Question 7\n"},
    "pasted question": {
        "hw.md": f"{ANSWERS}\n## Question 7\nWhat is the probability that it pays a dividend?"
    },
    "imports": {
        "hw.ipynb": create_notebook(
            create_code_cell("import numpy as np\n%matplotlib inline"), create_text_cell(ANSWERS)
        )
    },
    "sheet": {"hw.txt": f"Homework 4\nHere are my answers.\n\nQuestion 6\n{SHEET}"},
    "script": {"hw.py": f"# Log odds.\nimport math\nz = math.log(1)\n{SCRIPT}answers['4.6b'] += z"},
    "data": {
        "hw.py": f"import pandas as pd\nrows = pd.read_csv('rows.csv')\n{SCRIPT}",
        "rows.csv": "1",
        "requirements.txt": "numpy",
    },
    "note": {"hw.py": SCRIPT, "README.md": "My answers are in the script."},
}

UNATTRIBUTED = {
    "unknown heading": {"hw.md": f"{ANSWERS}\n## Bayes\nIt is three quarters."},
    "foreign heading": {"hw.md": f"{ANSWERS}\nAufgabe 7\n\nEtwa drei Viertel."},
    "section number": {"hw.md": f"{ANSWERS}\n4.8.2 It is about three quarters."},
    "custom numbering": {"hw.md": f"{ANSWERS}\n## Question 2\nIt is 0.752."},
    "repeated letter": {"hw.md": f"{ANSWERS}\n(a) Three quarters of them."},
    "extra letter": {"hw.md": f"{ANSWERS}\n(c) 0.752"},
    "preamble": {"hw.md": f"It is 0.752.\n\n{ANSWERS}"},
    "no label": {"hw.md": f"{ANSWERS}\nNext, I get 0.752."},
    "subject": {"hw.md": f"{ANSWERS}\nThe dividend is likely."},
    "other chapter": {"hw.md": f"{ANSWERS}\n# Chapter 5\n## Question 7\n0.752"},
    "scan": {"hw.md": f"{ANSWERS}\n![](page2.jpg)"},
    "question mark": {"hw.md": f"{ANSWERS}\n## Question 7\nI think it's 0.752?"},
    "before a question": {
        "hw.md": f"{ANSWERS}\n## Question 7\nLikely. Why would it be anything else, given that?"
    },
    "code before headings": {
        "hw.ipynb": create_notebook(
            create_code_cell("print(0.0322 / 0.0429)"), create_text_cell(ANSWERS)
        )
    },
    "open fence": {"hw.md": f"{ANSWERS}\n```\nThat is all\nQuestion 7\n0.752"},
    "under a hint": {"hw.md": f"{ANSWERS}\n## Question 7\nHint: use Bayes.\nIt is likely."},
    "stray id": {"hw.md": f"{ANSWERS}\n## Question 7\n4.8\nIt is\n0.752"},
    "letter under a stray id": {"hw.txt": f"{SHEET}4.8\n(b) 0.752"},
    "sheet's preamble": {"hw.txt": f"The posterior is 0.752.\n{SHEET}"},
    "sheet's heading": {"hw.txt": f"{SHEET}## Bayes\nthree quarters"},
    "sheet's run-on": {"hw.txt": f"{SHEET}\n0.752"},
    "unknown id": {"hw.txt": f"{SHEET}4.77a: 0.752"},
    "markdown cell": {
        "hw.ipynb": create_notebook(
            create_code_cell(SCRIPT), create_text_cell("answers['4.7'] = 0.752")
        )
    },
    "comment": {"hw.py": f"{SCRIPT}# answers['4.7'] = 0.752"},
    "printed": {"hw.py": f"{SCRIPT}print(0.0322 / 0.0429)"},
    "printed beside slots": {"hw.py": f"{SCRIPT}answers['4.6b'] = 50\nprint(0.752)"},
    "shown": {
        "hw.ipynb": create_notebook(
            create_code_cell(SCRIPT), create_code_cell("a = 0.0322\na / 0.0429")
        )
    },
    "unused variable": {"hw.py": f"{SCRIPT}q7 = 0.0322 / 0.0429"},
    "replaced dict": {"hw.py": f"answers = {{'4.7': 0.752}}\n{SCRIPT}"},
    "uncalled function": {"hw.py": f"{SCRIPT}def solve():\n    answers['4.7'] = 0.752"},
    "answer in a comment": {"hw.txt": f"{SHEET}4.7:\n// 0.752"},
    "picture": {"hw.txt": f"{SHEET}4.7:\n4.4a: ![](page.jpg)"},
    "second language": {"hw.qmd": f"```{{python}}\n{SCRIPT}```\n```{{r}}\n0.752\n```"},
    "unread file": {"hw.txt": f"{SHEET}4.7:", "scan.pdf": "%PDF"},
    "unread beside a write-up": {"hw.md": f"{ANSWERS}\n## Question 7\n", "scan.pdf": "%PDF"},
    "unread beside code": {"hw.py": SCRIPT, "more.tex": "0.752"},
    "text beside code": {"hw.py": SCRIPT, "more.txt": "It is 0.752."},
    "second script": {"hw.py": SCRIPT, "more.py": "print(0.752)"},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    directory = tmp_path_factory.mktemp("class")
    for student, files in (ATTRIBUTED | UNATTRIBUTED).items():
        (directory / student).mkdir()
        for name, content in files.items():
            (directory / student / name).write_text(content)
    return {
        result.student: index_by_id(result) for result in grader.grade(directory, only=ASSIGNED_IDS)
    }


@pytest.mark.parametrize("name", ATTRIBUTED)
def test_missing_answer_is_blank_if_all_content_is_attributed(results, name):
    assert [answer.status for answer in results[name].values()] == ["correct", "correct", "blank"]


@pytest.mark.parametrize("name", UNATTRIBUTED)
def test_missing_answer_needs_review_beside_unattributed_content(results, name):
    assert results[name]["4.7"].status == "review"


def test_finding_locates_the_unattributed_content(results):
    assert "line 6 of hw.md" in results["unknown heading"]["4.7"].findings[0].message


def test_part_without_its_letter_needs_review(check_text):
    result = check_text("## Question 6\n(a) The chance is 0.378.\n\nShe needs fifty hours.", "a.md")
    assert index_by_id(result)["4.6b"].status == "review"


def test_custom_question_numbering_needs_review(check_text):
    document = "## Question 1\n(a) 0.378\n(b) 50\n## Question 4\n(a) 0.27\n(b) 0.19"
    result = check_text(document, "hw.md", only=["4.4", "4.6", "4.9"])
    assert {answer.status for answer in result.answers if answer.max_points} == {"review"}


@pytest.mark.parametrize("name", ["hw.py", "hw.ipynb"])
@pytest.mark.parametrize("options", [[], ["--seed", "7"], ["--edition", "1"]])
def test_unmodified_starter_is_blank(run_cli, name, options):
    run_cli("new", "--out", name, *options)
    assert {answer.status for answer in grader.check(name).answers} == {"blank"}


@pytest.mark.parametrize("content", ["print(0.0322 / 0.0429)", "# 0.752", "# Likely"])
def test_content_beside_an_empty_slot_needs_review(run_cli, check_text, content):
    starter = run_cli("new", "4.7", "4.15d", "-o", "-").stdout
    script = starter.replace('answers["4.7"]', f'{content}\nanswers["4.7"]')
    assert index_by_id(check_text(script, "hw.py"))["4.7"].status == "review"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hw.md", f"{ANSWERS}## ROC\n(c) The AUC is 0.8125."),
        ("hw.md", f"# ROC\n{ANSWERS}"),
        ("hw.md", f"## 4.8 Exercises\n{ANSWERS}"),
        ("hw.md", f"ROC: see the next homework\n\n{ANSWERS}"),
        (
            "hw.ipynb",
            create_notebook(
                create_text_cell(ANSWERS),
                create_text_cell("# Plots"),
                create_code_cell("plot(title='ROC')"),
            ),
        ),
        (
            "hw.ipynb",
            create_notebook(
                create_code_cell("answers = {'ROC curve': 1}"), create_text_cell(ANSWERS)
            ),
        ),
    ],
)
def test_word_resembling_an_id_hides_no_answer_and_adds_no_exercise(write_class, name, content):
    (result,) = grader.grade(write_class({name: content}))
    assert {a.id: a.status for a in result.answers} == {"4.6a": "correct", "4.6b": "correct"}


def test_unreadable_answer_is_pending_in_grade_and_an_error_in_check(run_cli, write_class):
    directory = write_class({"s01.txt": "4.7: (0.752"})
    (result,) = json.loads(run_cli("grade", directory, "-o", "marks", "--json").stdout)["students"]
    assert (result["answers"][0]["status"], result["pending"], result["final"]) == (
        "unreadable",
        1,
        False,
    )
    (directory.parent / "gradebook.csv").write_text("ID,A (1)\ns01,")
    assert "Left out, as pending" in run_cli("export", "marks", "gradebook.csv").stdout
    check_result = run_cli("check", directory / "s01.txt")
    assert (
        check_result.exit_code,
        "Retype what could not be read: 4.7" in check_result.stdout,
    ) == (1, True)


@pytest.mark.parametrize("name", ["hw.md", "hw.Rmd", "hw.html"])
def test_embedded_image_is_excluded_from_the_size_limit(check_text, name):
    image = f"<p>Question 7</p>\n<img src='data:image/png;base64,{'A' * 2_000_000}'>"
    document = (
        "".join(f"<p>{line}</p>" for line in ANSWERS.split("\n")) if name == "hw.html" else ANSWERS
    )
    assert check_text(f"{document}\n{image}", name).score == 2


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("4.6a", "0.378\nSo the total is 7."),
        ("4.5d", "False\nYes"),
        ("4.2", "x*mu_k/sigma^2 - mu_k^2/(2*sigma^2) + log(pi_k)\nTherefore 12."),
    ],
)
def test_remark_below_an_answer_needs_review(check_text, id, answer):
    assert index_by_id(check_text(f"{id}: {answer}"))[id].status == "review"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hw.md", "## Question 9\n9a is 0.27 and 9b is 0.19"),
        ("hw.md", "## Question 9\n(a) The fraction is 0.27 and for b the odds are 0.19"),
        ("hw.txt", "4.9a: 0.27 (b) 0.19"),
        ("hw.txt", "4.9a: 0.27, 0.19\n4.9b:"),
        ("hw.txt", "4.9a: 0.27\n4.9a: 0.19"),
        ("hw.txt", "4.9a: see my photo\n4.9b:"),
    ],
)
def test_two_parts_under_one_label_need_review(check_text, name, content):
    answers = index_by_id(check_text(content, name))
    assert (answers["4.9a"].status, answers["4.9b"].status) == ("review", "review")


@pytest.mark.parametrize("line", ["9a. 27% 9b. 0.19", "9a) 0.27, 9b) 0.19", "9(a) 0.27; 9(b) 0.19"])
def test_numbered_parts_may_share_a_line(check_text, line):
    assert check_text(f"## Question 9\n{line}", "hw.md").score == 2
