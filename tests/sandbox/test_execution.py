"""Realistic notebooks, their data sets and transcripts, and the functions and plots of 4.15."""
# ruff: noqa: E501

import json
from base64 import b64encode
from pathlib import Path

import pytest
from support.helpers import get_codes, get_given_answers, index_by_id

import grader
from grader.packs.question_set import get_built_in_questions
from grader.sandbox import limits
from grader.sandbox.datasets import select_datasets

PLT = "import matplotlib.pyplot as plt\nimport numpy as np\nx = np.arange(1, 11)\n"
LABELS = "plt.title('t'); plt.xlabel('x'); plt.ylabel('y')\n"
WEEKS = "answers = {'4.6b': 50 * (len(d) == 1089 and d['Year'].min() == 1990 and d.shape[1] == 9)}"


def build_notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Homework"}, *code]})


NOTEBOOKS = {
    "magics": build_notebook(
        "%matplotlib inline\n!pip install ISLP\nanswers = {}\nlen?",
        "%%bash\nls",
        "%%time\nfor n in [50]:\n    %env A=1\n    hours = n",
        "%time same = hours\ndisplay(same)\nanswers['4.6b'] = same",
    ),
    "plotly": build_notebook(
        "import plotly.express as px",
        "def hours():\n    px.scatter(x=[1], y=[2]).show()\n    return 50",
        "answers = {'4.6b': hours()}",
    ),
    "failing_cells": build_notebook(
        "import sys, no_such_package\nanswers = {'4.6b': 50}", "def broken(:", "input()", "sys.exit()"
    ),
    "printed": build_notebook("def show(): print(50)", "answers = {'4.6b': show()}"),
    "after_exit": build_notebook("answers = {'4.6b': 50}\nraise SystemExit\nanswers['4.6b'] = 120"),
    "second_try": build_notebook("answers = {}\nanswers['4.6b'] = typo", "answers.update({'4.6b': 50, '4.6a': 1 / 0})"),
    "laptop": build_notebook(r"import pandas as pd; d = pd.read_csv(r'C:\Users\s01\weekly (1).CSV', sep=';')", WEEKS),
    "url": build_notebook("from pandas import read_csv\nd = read_csv('https://example.invalid/Weekly.csv')", WEEKS),
    "row_names": build_notebook("import pandas as pd; d = pd.read_csv('data/Weekly.csv', index_col=0)", WEEKS),
    "unnamed": build_notebook("import pandas as pd; d = pd.read_csv('Weekly.csv').drop(columns='Unnamed: 0')", WEEKS),
    "usecols": build_notebook("import pandas as pd; d = pd.read_csv('../Weekly.csv', usecols=range(1, 10))", WEEKS),
    "islp": build_notebook("from ISLP import load_data; d = load_data('Weekly')", WEEKS),
    "rdataset": build_notebook("import statsmodels.api as sm; d = sm.datasets.get_rdataset('Weekly', 'ISLR').data", WEEKS),
    "boston_of_each_edition": build_notebook(
        "import ISLP, pandas as pd, statsmodels.api as sm\nfrom sklearn.datasets import load_boston",
        "assert 'black' not in ISLP.load_data('Boston') and load_boston().feature_names[11] == 'B'",
        "assert sm.datasets.get_rdataset('Boston', 'MASS').data.shape == (506, 14)",
        "assert pd.read_csv('data/Boston.csv', usecols=range(1, 15)).black[0] == 396.9",
        "answers = {'4.6b': 50}",
    ),
    "failing_loop": build_notebook("rates = []\nfor k in [1]: rates.append(k / 0)", "max(rates)", "answers = {'4.6b': 50}"),
    "open": build_notebook("answers = {'4.6b': len(open('Weekly.csv').readlines()) - 1040}"),
}  # fmt: skip
POWERS = {
    "prints": ("4.15b", "correct", [], "def f(x, a): print(f'{x}^{a} = {x**a:,}')"),
    "returns": ("4.15b", "partial", ["returned_not_printed"], "def f(x, a): return x**a"),
    "only_prints": ("4.15d", "wrong", ["printed_not_returned"], "def f(x, a): print(x**a)"),
    "caret": ("4.15d", "wrong", ["caret_for_power"], "def f(x, a): return x ^ a"),
    "fixed": ("4.15b", "wrong", ["wrong_result"], "def f(x, a): print(6561)"),
    "no_arguments": ("4.15d", "failed", ["code_failed"], "def f(): return 8"),
    "scatter": ("4.15e", "correct", [], f"{PLT}plt.scatter(x, x**2); plt.yscale('log')\n{LABELS}f = plt.gca()\nplt.show()"),
    "pandas": ("4.15e", "correct", [], f"{PLT}import pandas as pd\nf = pd.Series(x**2, x).plot()\n{LABELS}"),
    "unlabelled": ("4.15e", "partial", ["labels_missing"], f"{PLT}f = plt.plot(x, x**2)"),
    "nine": ("4.15e", "wrong", ["stops_at_nine"], f"{PLT}f = plt.plot(x[:9], x[:9]**2)\n{LABELS}"),
    "shows": ("4.15f", "correct", [], f"{PLT}def f(x, a): plt.plot(x, [v**a for v in x]); plt.show()"),
    "gives_axes": ("4.15f", "correct", [], f"{PLT}def f(x, a): return plt.subplots()[1].scatter(x, x**a).axes"),
    "point_by_point": ("4.15f", "correct", [], f"{PLT}def f(x, a):\n    for v in x: plt.scatter(v, v**a)\n    return plt"),
    "bars": ("4.15e", "correct", [], f"{PLT}plt.bar(x, x**2)\n{LABELS}f = plt.gcf()"),
    "finer_grid": ("4.15e", "review", ["wrong_points"], f"{PLT}x = np.linspace(1, 10)\nf = plt.plot(x, x**2)"),
    "lacking_library": ("4.13j.accuracy", "review", ["grader_lacks"], "from ISLP.models import bs\nf = bs('Lag2')"),
    "lacking_column": ("4.16.lda.error", "review", ["grader_lacks"], "import pandas as pd\nf = pd.read_csv('Boston.csv')['CRIM']"),
    "heights": ("4.15f", "wrong", ["x_not_given"], f"{PLT}def f(x, a): plt.plot(x**a)"),
    "no_plot": ("4.15f", "wrong", ["nothing_drawn"], "def f(x, a): return x**a"),
    "picture": ("4.13a", "review", ["figure"], f"{PLT}f = plt.subplots(2)[1]"),
}  # fmt: skip


@pytest.fixture
def check_notebook(check_text):
    return lambda content, **options: check_text(content, "s01.ipynb", **options)


def assert_answer_is_correct(result):
    assert index_by_id(result)["4.6b"].status == "correct"
    assert [answer.id for answer in get_given_answers(result) if answer.status.pending] == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_answer_is_correct_despite_the_other_cells(check_notebook, name):
    result = check_notebook(NOTEBOOKS[name])
    assert_answer_is_correct(result)
    if name in ("magics", "boston_of_each_edition"):
        assert get_codes(result) == []


def test_a_notebook_with_another_suffix_is_run(check_text):
    assert_answer_is_correct(check_text(NOTEBOOKS["islp"], "renamed.txt"))


def test_a_notebook_may_use_companion_files(write_class):
    files = {
        "README.md": "My answers are in the notebook.",
        "data/hours.csv": "50",
        "data/helper.py": "# for my answers\nread = lambda: open('data/hours.csv').read()",
        "hw.ipynb": build_notebook("from data.helper import read", "answers = {'4.6b': read()}"),
    }
    (result,) = grader.grade(write_class({f"s01/{name}": text for name, text in files.items()}))
    assert_answer_is_correct(result)
    assert get_codes(result) == []


@pytest.mark.parametrize(
    ("code", "output", "is_first_edition"),
    [
        ("X = d[['zn', 'dis',\n       'black']]", "", True),
        ("d.drop(columns=['black'])", "", True),
        ("d.drop('black', axis=1)", "", True),
        ("sns.boxplot(d, x='high', y='black')", "", True),
        ("d.loc[:, 'black']", "", True),
        ("glm(high ~ nox + black)", "", True),
        ("hist(d$black)", "", True),
        ("d.head()", "  tax  ptratio   black  \\", True),
        ("d.head()", "  tax  ptratio   lstat  \\", False),
        ("plt.plot(d.nox, color='black')  # the black line", "", False),
        ("plt.plot(d.age, d.nox, 'black')", "", False),
        ("colors = ['black', 'red']", "", False),
        ('library(MASS); plot(d$nox, col = c("black", "red"))', "", False),
    ],
)
def test_the_code_or_its_output_selects_the_edition_of_boston(
    sandboxed_runner, code, output, is_first_edition
):
    datasets = get_built_in_questions().datasets
    versions = sandboxed_runner.environment.dataset_versions
    selected = select_datasets(datasets, versions, f"d = read('Boston.csv')\n{code}", output)
    assert (list(selected), b"black" in selected["Boston"]) == (["Boston"], is_first_edition)


def test_a_list_that_a_failed_loop_left_empty_is_not_a_root_cause(check_notebook):
    (finding,) = check_notebook(NOTEBOOKS["failing_loop"]).findings
    assert "ZeroDivisionError" in finding.message


def test_feedback_names_the_root_cause_with_cell_and_line(check_notebook):
    cells = "hours = 50", "\nhours = 1 / 0", "twice = hours * 2", "answers = {'4.6b': twice / 2}"
    result = check_notebook(build_notebook(*cells))
    verdict = index_by_id(result)["4.6b"]
    message = "Your code raised ZeroDivisionError: division by zero (cell 3, line 2)."
    assert (verdict.status, verdict.findings[0].message) == (
        "review",
        f"{message} This value may be unfinished, or left from earlier code.",
    )
    assert result.findings == (("code_failed", message),)


def test_a_timeout_affects_only_its_cell(check_notebook):
    result = check_notebook(
        build_notebook("while True: pass", "answers = {'4.6b': 50}"), timeout=0.5
    )
    assert_answer_is_correct(result)
    assert "ran out of time (cell 2, line 1)" in result.findings[0].message


@pytest.mark.parametrize("name", POWERS)
def test_functions_and_plots(check_notebook, name):
    id, status, codes, source = POWERS[name]
    verdict = index_by_id(check_notebook(build_notebook(source, f"answers = {{'{id}': f}}")))[id]
    assert (verdict.status, get_codes(verdict)) == (status, codes)


def test_a_figure_for_review_is_stored_as_an_image(write_class, tmp_path):
    content = build_notebook(POWERS["picture"][-1], "answers = {'4.13a': f}")
    (result,) = grader.grade(write_class({"s01.ipynb": content}), tmp_path / "out")
    image = index_by_id(result)["4.13a"].picture
    assert "feedback/s01.html" in (tmp_path / "out/review.csv").read_text()
    assert b64encode(image) in (tmp_path / "out/feedback/s01.html").read_bytes()
    assert len(image) > 2000


def test_the_reference_gets_full_marks_in_4_15(check_text):
    cells = [
        field.example if field.starter else f"answers['{field.id}'] = '{field.answer:,}'"
        for field in get_built_in_questions().get_exercise("4.15").fields
    ]
    result = check_text(build_notebook("answers = {}", *cells), "s01.ipynb")
    assert result.score == result.max_score == 6.5


def test_the_starter_notebook_is_blank(run_cli):
    run_cli("new", "--out", "hw.ipynb")
    result = grader.check("hw.ipynb")
    assert ({answer.status for answer in result.answers}, get_codes(result)) == ({"blank"}, [])


def test_an_assignment_binds_ids_to_variables(run_cli):
    Path("hw.toml").write_text('[variables]\n"4.6a" = "todo"\n"4.6b" = "hours"\n"4.7" = "pays"')
    cells = [
        "pays = 1 / 0",
        "import otter\ngrader = otter.Notebook()",
        "hours = 50\ntodo = ...",
        "grader.check('q1')",
    ]
    Path("s01.ipynb").write_text(build_notebook(*cells))
    result = json.loads(run_cli("check", "s01.ipynb", "--assignment", "hw.toml", "--json").stdout)
    assert [answer["status"] for answer in result["answers"]] == ["blank", "correct", "failed"]


@pytest.mark.parametrize(
    "content",
    [
        '{"cells": [',
        "[]",
        build_notebook("x <- 1")[:-1] + ', "metadata": {"kernelspec": {"language": "R"}}}',
        build_notebook("x = 1"),
    ],
    ids=["truncated", "not a notebook", "R", "no answers"],
)
def test_a_notebook_without_answers_is_pending(check_text, content):
    assert check_text(content, "s01.ipynb", only=["4.7"]).answers[0].status == "review"


def test_a_notebook_transcript_has_prints_displays_and_last_expressions(create_script):
    cells = "x = 2\nx\nprint(x)\nx + 1", "display('a')\nx;", "print(1) or 1 / 0", "x ="
    transcript = create_script(*cells, is_notebook=True, transcribe=True).load().transcript
    expected = [(0, 3, "2\n"), (0, 4, "3\n"), (1, 1, "'a'\n"), (2, 1, "1\n")]
    assert [(output.cell, output.line, output.text) for output in transcript] == expected
    assert create_script(*cells, is_notebook=True).load().transcript == []


def test_a_script_transcript_has_bare_expressions_and_their_dependencies(create_script):
    source = "'''Question 6'''\nx = 2\ny = 3\nx * 2\nz = 1"
    (output,) = create_script(source, transcribe=True).load().transcript
    assert (output.line, output.steps, output.text) == (4, [1, 3], "4\n")


def test_a_transcript_is_truncated_at_a_newline(create_script):
    source = "print('123456\\n' * 10**4)\n" * 200
    transcript = create_script(source, transcribe=True).load().transcript
    assert set(transcript[0].text.split()) == {"123456"}
    max_length = limits.MAX_TRANSCRIPT_LENGTH + limits.MAX_STEP_OUTPUT_LENGTH
    assert sum(len(output.text) for output in transcript) <= max_length
