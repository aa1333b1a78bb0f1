"""A failure is final only if it is certainly due to the student's code."""

import json
from urllib.error import URLError

import pytest
from support.helpers import index_by_id, needs_r
from support.writeups import create_code_cell, create_notebook

from grader.sandbox.classification import classify_error
from grader.sandbox.messages import Call

FRAME = "import numpy as np, pandas as pd\nd = pd.DataFrame({'x': [1.0, 2.0], 'y': [120, 120]})\n"


def create_mixed_notebook(*cells):
    return create_notebook(
        *(cell if isinstance(cell, dict) else create_code_cell(cell) for cell in cells)
    )


def mark_as_run(source, *outputs):
    return {**create_code_cell(source), "execution_count": 1, "outputs": list(outputs)}


# Each sets `hours`, or fails to.
PYTHON = {
    "student's name error": ("failed", "hours = fifty"),
    "student's arithmetic": ("failed", f"{FRAME}hours = 1 / 0"),
    "misspelled column": ("failed", f"{FRAME}hours = d['z'][0]"),
    "stored error": ("failed", mark_as_run("hours = fifty", {"output_type": "error"})),
    "stored run": ("review", mark_as_run("hours = fifty")),
    "missing module": ("review", "import not_installed\nhours = not_installed.hours"),
    "removed function": ("review", f"{FRAME}hours = np.float(50)"),
    "removed method": ("review", f"{FRAME}hours = len(d.append(d))"),
    "removed array method": ("review", f"{FRAME}hours = np.array([0, 50]).ptp()"),
    "removed argument": ("review", f"{FRAME}hours = d.fillna(method='pad').y[0]"),
    "positional index": ("review", f"{FRAME}hours = pd.Series({{'a': 50}})[0]"),
    "missing file": ("review", "hours = float(open('/content/drive/hours.txt').read())"),
    "chained assignment": (
        "review",
        "import warnings\nwarnings.filterwarnings('ignore')",
        f"{FRAME}d['y'][0] = 50\nhours = d.y[0]",
    ),
    "chained inplace": ("review", f"{FRAME}d['y'].replace(120, 50, inplace=True)\nhours = d.y[0]"),
    "series as a scalar": ("review", f"{FRAME}hours = float(d.y[:1])"),
    "changed dtype": ("review", f"{FRAME}hours = [50 for c in d if d[c].dtype == object][0]"),
    "hidden import error": (
        "review",
        "try:\n    import absent\n    hours = 50\nexcept ImportError:\n    pass",
    ),
    "assigned magic": ("review", "times = %time [50]\nhours = times[0]"),
    "cell magic": ("review", "hours = 120", "%%prun\nhours = 50"),
    "last result": ("review", "50", "hours = _"),
    "stale value": ("review", "hours = 50\nhours = hours + typo"),
    "half-built array": ("review", f"{FRAME}d.loc[typo, 'y'] = 50\nhours = d.y[0]"),
    "half-built in a function": (
        "review",
        "parts = []\ndef fill():\n    parts.append(25)\n    parts.append(typo)",
        "fill()",
        "hours = sum(parts)",
    ),
    "unrelated failure": ("correct", f"{FRAME}np.append(d.x, typo)\nhours = np.sum([25, 25])"),
}
R = {
    "student's name error": ("failed", "```{r}\nhours <- fifty\n```"),
    "error in a package": ("review", "```{r}\nhours <- glm(c('a', 'b') ~ 1, binomial)\n```"),
    "missing file": ("review", "```{r}\nsource('helpers.R')\nhours <- get_hours()\n```"),
    "half built": ("review", "```{r}\nx <- c(25, 0)\nx[2] <- typo\nhours <- sum(x)\n```"),
    "parameters": ("review", "---\nparams:\n  h: 50\n---\n```{r}\nhours <- params$h\n```"),
    "computed eval": ("review", "```{r}\nhours <- 50\n```\n```{r eval=1>2}\nhours <- 120\n```"),
    "eval: no": ("correct", "```{r}\nhours <- 50\n```\n```{r}\n#| eval: no\nhours <- 120\n```"),
}


@pytest.mark.parametrize("name", PYTHON)
def test_a_python_failure_has_the_status_of_its_cause(check_text, name):
    status, *cells = PYTHON[name]
    content = create_mixed_notebook(*cells, "answers = {'4.6b': hours}")
    assert index_by_id(check_text(content, "hw.ipynb"))["4.6b"].status == status


@needs_r
@pytest.mark.parametrize("name", R)
def test_an_r_failure_has_the_status_of_its_cause(check_text, name):
    status, document = R[name]
    result = check_text(f'{document}\n```{{r}}\nanswers <- list("4.6b" = hours)\n```', "hw.qmd")
    assert index_by_id(result)["4.6b"].status == status


def test_output_from_a_half_built_value_is_not_graded(check_text):
    script = "# Question 6\n# (b)\nhours = [120]\nhours[0] = typo\nprint(hours[0])"
    assert index_by_id(check_text(script, "hw.py"))["4.6b"].status == "review"


def test_a_function_that_calls_a_removed_one_is_pending(check_text):
    script = "import numpy as np\nanswers = {'build.odds': lambda p: np.float(p / (1 - p))}"
    assert check_text(script, "hw.py").answers[0].status == "review"


@pytest.mark.parametrize(("first", "status"), [("...", "wrong"), ("50", "review")])
def test_a_bound_variable_that_is_reused_loses_no_marks(check_text, tmp_path, first, status):
    (assignment := tmp_path / "hw.toml").write_text('[variables]\n"4.6b" = "hours"')
    content = create_mixed_notebook(f"hours = {first}", "hours = 120")
    assert check_text(content, "hw.ipynb", assignment=assignment).answers[0].status == status


@needs_r
def test_a_notebook_may_name_r_only_in_its_language_info(check_text):
    cells = [create_code_cell('answers <- list("4.6b" = 50)')]
    content = json.dumps({"cells": cells, "metadata": {"language_info": {"name": "R"}}})
    assert check_text(content, "hw.ipynb").score == 1


def test_an_answer_that_a_failed_step_would_have_changed_is_not_graded(check_text):
    script = "answers = {'4.6a': 0.378, '4.6b': 100}\nanswers['4.6b'] /= typo"
    assert [a.status for a in check_text(script, "hw.py").answers] == ["correct", "review"]


@pytest.mark.parametrize("line", ["return 1", "break", "from __future__ import annotations"])
def test_a_statement_that_does_not_compile_affects_no_other(check_text, line):
    script = f"answers = {{'4.6a': 0.378}}\n{line}\nanswers['4.6b'] = 50"
    assert check_text(script, "hw.py").score == 2


@pytest.mark.parametrize(
    ("error", "code", "ending"),
    [
        (ModuleNotFoundError("No module named 'seaborn'"), "grader_lacks", "`course` extra."),
        (ModuleNotFoundError("No module named 'helpers'"), "grader_lacks", "hand it in too."),
        (ModuleNotFoundError("No module named 'ISLP'"), "grader_lacks", "--no-deps ISLP)."),
        (FileNotFoundError("Caravan.csv"), "grader_lacks", "Caravan.csv)."),
        (AttributeError("module 'numpy' has no attribute 'int'"), "grader_lacks", "library."),
        (URLError("unreachable"), "grader_lacks", "at that address."),
        (KeyError("Caravan"), "code_failed", "KeyError: 'Caravan'."),
        (ValueError("No module named 'x'"), "code_failed", "named 'x'."),
    ],
)
def test_a_finding_names_the_missing_dependency(sandboxed_runner, error, code, ending):
    finding = classify_error(error, hints=sandboxed_runner.environment.dependency_hints).finding
    assert (finding.code, finding.message[-len(ending) :]) == (code, ending)


def test_missing_files_accumulate_during_loading_and_calls(create_script):
    source = """import helpers.models
open("data/hours.txt")
open("/absent/hours.txt")
answers = {"f": lambda: open("later.txt")}"""
    script = create_script(source)
    (answer,) = script.load().answers
    assert script.missing_files == {"helpers.py", "helpers", "data/hours.txt"}
    script.create_proxy(answer).perform([Call([])])
    assert script.missing_files == {"helpers.py", "helpers", "data/hours.txt", "later.txt"}


@needs_r
def test_r_reports_missing_files(create_script):
    script = create_script("source('helpers.R')", "read.csv('data/hours.csv')", language="r")
    script.load()
    assert script.missing_files == {"helpers.R", "data/hours.csv"}
