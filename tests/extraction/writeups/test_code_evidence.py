import pytest
from support.helpers import index_by_id
from support.writeups import create_code_cell, create_notebook, create_text_cell

import grader

R_AUTO = """\
# Exercise 14
library(ISLR2); library(MASS); library(class)
# (a)
Auto$mpg01 <- ifelse(Auto$mpg > median(Auto$mpg), 1, 0)
# (c)
rows <- {rows}
train <- Auto[rows, ]; test <- Auto[-rows, ]
"""
FIXED_SPLIT, RANDOM_SPLIT = R_AUTO.format(rows="1:130 * 3"), R_AUTO.format(rows="sample(392, 260)")
R_LDA = """\
# (d)
guess <- predict(lda(mpg01 ~ weight + {}, train), test)$class
mean(guess != test$mpg01)
"""
R_KNN = """\
# (h)
get_error <- function(k) mean(knn(train[4:5], test[4:5], train$mpg01, k) != test$mpg01)
"""
R_BOSTON = """\
# Exercise 16
library(MASS)
Boston$high <- Boston$crim > median(Boston$crim)
train <- Boston[1:253 * 2, ]; test <- Boston[-(1:253 * 2), ]
# LDA
guess <- predict(lda(high ~ age, train), test)$class
"""
R_SECOND_MODEL = """\
mean(guess != test$high)
mean(predict(lda(high ~ nox + {}, train), test)$class != test$high)
"""
PYTHON_AUTO = """\
import matplotlib.pyplot as plt, pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
auto = pd.read_csv("Auto.csv")
auto["mpg01"] = auto.mpg > auto.mpg.median()
X, X_test, y, y_test = train_test_split(auto[["weight", "year"]], auto.mpg01{})
"""
R_PLOT = 'plot(1:10, (1:10)^2, xlab = "x", ylab = "y")\n'
PYTHON_PLOT = """\
import matplotlib.pyplot as plt
plt.plot(range(1, 11), [x**2 for x in range(1, 11)])
plt.xlabel("x"); plt.ylabel("y")
"""


@pytest.fixture
def grade(check_text):
    return lambda id, text, name="hw.R": index_by_id(check_text(text, name, only=[id]))[id]


@pytest.mark.parametrize(
    ("part", "name", "code", "status"),
    [
        ("a", "hw.py", "def power():\n    print(2**3)", "correct"),
        ("b", "hw.py", "def power_2(x, a):\n    print(x**a)", "correct"),
        ("b", "hw.R", "power.2 <- function(x, a) x^a", "partial"),
        ("b", "hw.R", "Power2 <- function(x, a) print(x^a)\n# (d)\nPower2 <- `^`", "correct"),
        ("b", "hw.R", "Power2 <- function(x, a) message(x^a)", "review"),
        ("d", "hw.py", "Power3 = lambda x, a: x**a", "correct"),
        ("f", "hw.R", "plot_power <- function(x, a) plot(x, x^a)", "correct"),
        ("f", "hw.py", "def PlotPower(start, stop, a):\n    pass", "review"),
        ("e", "hw.R", f'{R_PLOT}title("Squares")\ndev.off()', "correct"),
        ("e", "hw.R", R_PLOT, "partial"),
        ("e", "hw.R", f"{R_PLOT}title(undefined)", "review"),
        ("e", "hw.R", 'plot(1:10, (1:10)^3, main = "Cubes")', "review"),
        ("e", "hw.py", f'{PYTHON_PLOT}plt.title("Squares")\nplt.show()', "correct"),
        ("e", "hw.py", PYTHON_PLOT, "partial"),
    ],
)
def test_functions_and_plots(grade, part, name, code, status):
    assert grade(f"4.15{part}", f"# Exercise 15\n# ({part})\n{code}\n", name).status == status


def test_another_panel_does_not_lend_its_title(grade):
    earlier = 'par(mfrow = 1:2)\nplot(1:3, main = "Other")'
    assert grade("4.15e", f"# Exercise 15\n# (d)\n{earlier}\n# (e)\n{R_PLOT}").status == "partial"


@pytest.mark.parametrize(("body", "status"), [("x**a", "correct"), ("x*a", "review")])
def test_a_value_is_read_from_the_call_with_its_arguments(grade, body, status):
    calls = "Power2(131, 3)\n[Power2(10, a=3), Power2(8, 17)]"
    script = f"# Exercise 15\ndef Power2(x, a):\n    print({body})\n{calls}\n"
    assert grade("4.15c.first", script, "hw.py").status == status


def test_a_function_is_called_after_another_file_has_run(tmp_path):
    (tmp_path / "a.R").write_text("# Exercise 15\n# (d)\nPower3 <- function(x, a) x^a\n")
    (tmp_path / "b.R").write_text(FIXED_SPLIT)
    assert index_by_id(grader.check(*tmp_path.glob("*.R")))["4.15d"].status == "correct"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("high <- Auto$mpg >= median(Auto$mpg)", "correct"),
        ("high <- rep(0, 392)\nhigh[Auto$mpg > 22.75] <- 1", "correct"),
        ("high <- Auto$mpg > mean(Auto$mpg)", "review"),
        ("high <- Auto$mpg < median(Auto$mpg)", "review"),
        ("high <- Auto$mpg > median(Auto$mpg)\n# The median is 30.", "wrong"),
    ],
)
def test_the_median_is_read_from_the_response(grade, code, status):
    assert grade("4.14a", f"# Exercise 14\nlibrary(ISLR2)\n# (a)\n{code}\n").status == status


def test_the_response_may_be_a_column_in_python(grade):
    assert (
        grade("4.14a", f"# Exercise 14\n# (a)\n{PYTHON_AUTO.format('')}", "hw.py").status
        == "correct"
    )


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("get_error(3)\nget_error(7)\nget_error(21)", "correct"),
        ("errors <- sapply(1:9, get_error)\nplot(errors)", "correct"),
        ("errors <- sapply(1:9, get_error)", "review"),
        ("get_error(3)\nget_error(7)", "review"),
        ("rates <- 1 - sapply(c(3, 7, 21), get_error)\n# Accuracies\nrates", "correct"),
        ("rates <- 1 - sapply(c(3, 7, 21), get_error)\n# Test errors\nrates", "review"),
        ("get_error(3)\nget_error(7)\nget_error(21)\n# The error for K = 3 is 31%.", "review"),
    ],
)
def test_knn_errors_are_read_from_the_runs(grade, code, status):
    assert grade("4.14h.errors", f"{FIXED_SPLIT}{R_KNN}{code}\n").status == status


@pytest.mark.parametrize(("k", "status"), [(9, "correct"), (201, "review")])
def test_the_best_k_is_compared_with_the_runs(check_text, k, status):
    script = f"""# Exercise 14\n# (c)\n{PYTHON_AUTO.format(", random_state=1")}# (h)
ks = [1, 9, 201]
plt.plot(ks, [1 - KNeighborsClassifier(k).fit(X, y).score(X_test, y_test) for k in ks])
# The best K is {k}.
"""
    assert index_by_id(check_text(script, "hw.py"))["4.14h.k"].status == status


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (R_SECOND_MODEL.format("rad"), "correct"),
        ("table(guess, test$high)", "correct"),
        ("result <- mean(guess != test$high)", "review"),
        (R_SECOND_MODEL.format("crim"), "review"),
        (R_SECOND_MODEL.format("rad") + "# The test error is 3.1%.", "review"),
        (R_SECOND_MODEL.format("rad").replace("!=", "==") + "# I get an error of 1/20.", "review"),
        ('cat("Error:", mean(guess == test$high), "\\nError:", 0.3)', "review"),
    ],
)
def test_several_models(grade, code, status):
    assert grade("4.16.lda.error", f"{R_BOSTON}{code}\n").status == status


def test_a_result_is_found_in_a_statement_that_runs_several_models(grade):
    code = """# KNN
get_error <- function(fit) mean(predict(fit(high ~ rm, train), test)$class != test$high)
sapply(list(qda, MASS:::lda.formula), get_error)
"""
    script = R_BOSTON.partition("# LDA")[0] + code
    assert grade("4.16.lda.error", script).status == "correct"


def test_a_leak_in_every_run_of_a_sweep_is_final(grade):
    code = R_KNN.replace("4:5", "c(1, 5)") + "plot(sapply(1:5, get_error))\n"
    assert grade("4.14h.errors", FIXED_SPLIT + code).status == "wrong"


def test_a_table_is_no_error_rate_where_the_book_asks_for_one(grade):
    code = R_LDA.format("year").replace("mean(guess != ", "table(guess, ")
    assert grade("4.14d.error", FIXED_SPLIT + code).status == "review"


@pytest.mark.parametrize(
    ("split", "predictor", "error", "status"),
    [
        (RANDOM_SPLIT, "year", "12.9%", "correct"),
        (RANDOM_SPLIT, "year", "31%", "review"),
        (RANDOM_SPLIT, "year", "87.1%", "review"),
        (RANDOM_SPLIT, "mpg", "12.9%", "review"),
        (R_AUTO.format(rows="{set.seed(3); sample(392, 260)}"), "year", "13.9%", "review"),
    ],
)
def test_a_stated_error_from_a_random_split(grade, split, predictor, error, status):
    script = f"{split}{R_LDA.format(predictor)}# The test error is {error}.\n"
    assert grade("4.14d.error", script).status == status


@pytest.mark.parametrize(("stored", "status"), [("0.1428571", "correct"), ("0.4081632", "review")])
def test_a_stored_error_from_a_random_split(grade, stored, status):
    code = 'print("Error:", 1 - LinearDiscriminantAnalysis().fit(X, y).score(X_test, y_test))'
    notebook = create_notebook(
        create_text_cell("## Exercise 14"),
        create_code_cell(PYTHON_AUTO.format("")),
        create_text_cell("### (d)"),
        create_code_cell(code, f"Error: {stored}\n"),
    )
    assert grade("4.14d.error", notebook, "hw.ipynb").status == status


@pytest.mark.parametrize(
    ("predictor", "is_reproduced", "status"),
    [("year", True, "correct"), ("mpg", True, "wrong"), ("year", False, "review")],
)
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("hw.md", "```r\n{}```\n\n```\n## [1] {}\n```\n"),
        ("hw.html", '<pre class="r">{}</pre>\n<pre>## [1] {}</pre>'),
    ],
)
def test_a_page_is_audited_by_its_code(grade, predictor, is_reproduced, status, name, template):
    code = FIXED_SPLIT + R_LDA.format(predictor)
    output = grade("4.14d.error", code).read_as if is_reproduced else "0.1734"
    page = template.format(code.replace("<-", "="), output)
    assert grade("4.14d.error", page, name).status == status


def test_a_failure_in_a_page_costs_nothing(check_text):
    page = (
        "## Exercise 13\n\n### (e)\n\n```r\nlibrary(absent)\nfit()\n```\n\nThe accuracy is 62.5%."
    )
    result = check_text(page, "hw.md")
    assert index_by_id(result)["4.13e.accuracy"].status == "correct"
    assert list(result.findings) == []


@pytest.mark.fresh_runner
def test_a_page_is_marked_where_there_is_no_sandbox(check_text, monkeypatch):
    monkeypatch.setattr("grader.sandbox.backends.find_sandbox_problem", lambda runner: "a mock")
    page = "## Exercise 15\n\n### (a)\n\n```r\nPower <- function() print(8)\n```\n"
    assert index_by_id(check_text(page, "hw.md"))["4.15a"].status == "review"


@pytest.mark.parametrize(
    ("caption", "operator", "status"),
    [
        ("Test error", "!=", "correct"),
        ("Accuracy", "==", "correct"),
        ("Test error", "==", "review"),
    ],
)
def test_caption_must_agree_with_what_the_code_computes(grade, caption, operator, status):
    code = R_LDA.format("year").replace("mean(guess !=", f"# {caption}\nmean(guess {operator}")
    assert grade("4.14d.error", FIXED_SPLIT + code).status == status


def test_script_named_after_a_part_is_read_although_another_imports_it(tmp_path):
    (tmp_path / "exercise15a.py").write_text("def Power():\n    print(2**3)\nPower()\n")
    (tmp_path / "exercise15b.py").write_text("from exercise15a import Power\n")
    assert grader.check(tmp_path, only=["4.15a"]).answers[0].status == "correct"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_endings_do_not_change_a_scripts_verdicts(grade, newline):
    script = "# Exercise 14\n# (b)\nnames(mtcars)\n" + FIXED_SPLIT + R_LDA.format("year")
    for id in ("4.14b", "4.14d.error"):
        assert grade(id, script.replace("\n", newline)) == grade(id, script)


@pytest.mark.parametrize(
    ("remark", "status"),
    [
        ("That is the test error.", "correct"),
        ("That is the accuracy of the model.", "review"),
        ("The test error is not {0:.3f}.", "review"),
        ("The error is {0:.3f}, and taking off 0.05 for luck leaves less.", "review"),
    ],
)
def test_remark_may_dispute_the_printed_value(grade, remark, status):
    script = FIXED_SPLIT + R_LDA.format("year")
    printed = float(grade("4.14d.error", script).read_as)
    assert grade("4.14d.error", f"{script}# {remark.format(printed)}").status == status
