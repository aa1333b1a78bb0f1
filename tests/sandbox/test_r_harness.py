"""R submissions: failures, console commands, missing dependencies, data sets and values."""

import json
import os
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from support.helpers import get_codes, get_given_answers, index_by_id, needs_r

import grader
from grader.sandbox import r_installation, runner
from grader.sandbox.backends import create_runner
from grader.sandbox.messages import Call
from grader.sandbox.runner import RunnerSettings

pytestmark = [needs_r, pytest.mark.slow]
CONSOLE_COMMANDS = r"""
answers <- list("4.6b" = 50)
rm(list = ls(all.names = TRUE))
install.packages("ISLR2"); setwd("C:/Users/me"); setwd(dirname(rstudioapi::anything()))
if (!require(ISLR2)) stop("no ISLR2")
View(Weekly); fix(Weekly); ?glm; help(lda); windows(); x11()
pairs(Weekly[1:2]); png("volume.png"); hist(Weekly$Volume); dev.off()
sink("log.txt"); closeAllConnections()
c <- paste <- send <- function(...) stop("masked")
browser(); parallel::mclapply(1:2, sqrt, mc.cores = 2)
options(OutDec = ",", digits = 2, scipen = 50)
answers[["4.7"]] <- 0.7518525
quit(save = "no")
answers[["4.7"]] <- 0
answers$`4.6a` <- plogis(-0.5)
"""
FAILURES = r"""hours <- 50
chance <- 0.9
chance <- plogs(-0.5)
Here is my working, which isn't R.
setwd("C:\Users\me")
odds <- 0.16 / 0.84
repeat {}
answers <- list(
  "4.6a" = chance,
  "4.6b" = hours,
  "4.7" = stop("no idea"),
  "4.9b" = odds
)
"""
MISSING_DEPENDENCIES = """
hours <- 120
hours <- notinstalled::solve(hours)
answers <- list("4.6b" = hours, "4.6a" = plogs(-0.5), "4.9b" = 0.16 / 0.84)
answers[["build.odds"]] <- function(p) p / (1 - p)
answers[["4.9a"]] <- lm(dist ~ speed, cars)
require(absent)
answers[["4.7"]] <- 1 %>% posterior()
"""
POWERS = """
Power <- function() print(2^3)
Power2 <- function(x, a) cat("It is", x^a, "\\n")
Power3 <- function(x, a) { result <- x^a; return(result) }
answers <- list(
  "4.15a" = Power, "4.15b" = Power2, "4.15d" = Power3,
  "4.15c.first" = Power2(10, 3), "4.15c.second" = Power3(8, 17), "4.15c.third" = Power3(131, 3),
  "4.15e" = plot(1:10, Power3(1:10, 2), log = "y", main = "Squares", xlab = "x", ylab = "x^2"),
  "4.15f" = function(x, a) { plot(x, x^a, type = "n"); lines(x, x^a) }
)
"""
FLAWED_POWERS = """
plot(1:10, (1:10)^2)
answers <- list("4.15e" = recordPlot(), "4.15d" = function(x, a) cat(x^a))
answers[["4.15b"]] <- function(x, a) print(x * a)
answers[["4.15f"]] <- function(x, a) plot(x, power(x, a, a))
answers[["4.13a"]] <- plot(Weekly$Volume)
"""
DATA = """
library(MASS); library(ISLR)
Auto$mpg <- NULL
data(Auto)
answers <- list(
  auto = c(dim(Auto), rownames(Auto)[392], class(Auto$name)),
  boston = c(ncol(Boston), ncol(ISLR2::Boston)),
  levels = c(levels(Smarket$Direction), levels(ISLR2::Bikeshare$mnth)[1:2]),
  laptop = dim(read.csv("C:\\\\Users\\\\me\\\\weekly (1).csv", row.names = 1)),
  spaced = dim(read.table("~/ISLR/Auto.data", header = TRUE, na.strings = "?")),
  own = read.csv("/Users/me/Default.csv")$mine,
  helper = { source("D:/course/helper.R"); from_helper }
)
"""


@pytest.fixture
def uncached_r():
    """For a test that changes R's configuration."""
    r_installation.query_rscript.cache_clear()
    yield
    r_installation.query_rscript.cache_clear()


@pytest.fixture
def create_r_script(create_script):
    return partial(create_script, language="r")


def load_values(script):
    return {answer.id: json.loads(answer.json) for answer in script.load().answers}


def get_statuses(result):
    return {answer.id: answer.status for answer in get_given_answers(result)}


def test_console_commands_have_no_effect(check_text):
    result = check_text(CONSOLE_COMMANDS, "s.r")
    assert get_statuses(result) == dict.fromkeys(["4.6a", "4.6b", "4.7"], "correct")
    assert not result.findings


def test_a_failure_affects_only_its_dependents(check_text):
    result = check_text(FAILURES, "s.R", timeout=0.5)
    expected = {"4.6a": "review", "4.6b": "correct", "4.7": "failed", "4.9b": "correct"}
    assert get_statuses(result) == expected
    assert '"plogs" (s.R, line 3)' in index_by_id(result)["4.6a"].findings[0].message
    assert "no idea (s.R, line 11)" in index_by_id(result)["4.7"].findings[0].message
    assert [finding.message[-3:] for finding in result.findings] == ["3).", "4).", "5).", "7)."]


def test_a_missing_dependency_is_pending(check_text):
    result = check_text(MISSING_DEPENDENCIES, "s.R")
    final_statuses = {
        id: status for id, status in get_statuses(result).items() if status != "review"
    }
    assert (final_statuses, len(get_statuses(result))) == ({"4.9b": "correct"}, 6)
    assert "'notinstalled'" in index_by_id(result)["4.6b"].findings[0].message
    assert "'absent'" in index_by_id(result)["4.7"].findings[0].message


def test_functions_and_plots_are_graded(check_text):
    result = check_text(POWERS, "s.R")
    assert (result.score, result.findings) == (result.max_score, ())
    flawed = index_by_id(check_text(FLAWED_POWERS, "s.R"))
    assert [get_codes(flawed[f"4.15{part}"]) for part in "bdef"] == [
        ["product_for_power"],
        ["printed_not_returned"],
        ["labels_missing"],
        ["code_failed"],
    ]
    assert (flawed["4.13a"].status, flawed["4.13a"].picture[1:4]) == ("review", b"PNG")


def test_data_sets_load_from_packages_and_paths(create_r_script):
    datasets = {path.stem: path.read_bytes() for path in grader.packs.pack.BUILT_IN.data_files}
    files = {"data/Default.csv": b"mine\n7\n", "helper.R": b"from_helper <- 3"}
    assert load_values(create_r_script(DATA, datasets=datasets, files=files)) == {
        "auto": ["392", "9", "397", "factor"],
        "boston": [14, 13],
        "levels": ["Down", "Up", "Jan", "Feb"],
        "laptop": [1089, 9],
        "spaced": [392, 9],
        "own": 7,
        "helper": 3,
    }


def test_an_unreadable_path_gives_the_data_set(check_text, tmp_path):
    (path := tmp_path / "elsewhere/Auto.csv").parent.mkdir()
    path.write_text("mpg\n1\n")
    assert (
        check_text(f'answers <- list("4.14a" = median(read.csv("{path}")$mpg))', "s.R").score == 1
    )


@pytest.mark.parametrize(
    "first_cell", ["attach(read.csv('~/Caravan.csv'))", "file.choose()", "librarian::shelf(absent)"]
)
def test_errors_after_a_missing_dependency_are_pending(create_r_script, first_cell):
    script = create_r_script(first_cell, "table(Purchase)")
    script.load()
    assert [failed.failure.cause for failed in script.failed_steps] == ["missing_dependency"] * 2


def test_values_arrive_as_plain_data(create_r_script):
    source = r"""answers <- list(sum = 0.1 + 0.2, big = 8^17, named = c(x = 1), text = "é\"\\\n",
      rows = matrix(1:4, 2), pair = c(a = TRUE, b = NA), factor = factor("Up"), none = NULL)
      hours <- 50"""
    assert load_values(create_r_script(source, variables={"bound": "hours", "unset": "days"})) == {
        "bound": 50,
        "sum": 0.1 + 0.2,
        "big": 8**17,
        "named": 1,
        "text": 'é"\\\n',
        "rows": [[1, 3], [2, 4]],
        "pair": {"a": True, "b": "NA"},
        "factor": "Up",
    }


def test_arguments_arrive_whatever_their_size(create_r_script):
    numbers = [0, 127, 200, 70_000, 2**40, -1, -100, -200, -70_000, -(2**40), 0.25]
    script = create_r_script("answers <- list(f = identity)")
    outcomes = script.create_proxy(script.load().answers[0]).perform(
        [Call([n], True) for n in numbers]
    )
    assert [outcome.value for outcome in outcomes] == numbers


def test_s4_classes_and_generics_work(create_r_script):
    source = """setClass("Odds", representation(p = "numeric"))
      setGeneric("odds", function(x) standardGeneric("odds"))
      setMethod("odds", "Odds", function(x) x@p / (1 - x@p))
      answers <- list(odds = odds(new("Odds", p = 0.75)), kind = is(1L)[1],
        generic = c(is(odds, "genericFunction"), is(identity, "genericFunction")))"""
    assert load_values(create_r_script(source)) == {
        "odds": 3,
        "kind": "integer",
        "generic": [True, False],
    }


def test_a_fork_server_does_not_load_numpy_for_r(create_r_script):
    with closing(create_runner(10, unconfined=False)) as new_runner:
        create_r_script("1", runner=new_runner).load()
        assert (
            "numpy" not in Path(f"/proc/{new_runner.start_launcher().server.pid}/maps").read_text()
        )


def test_unseeded_randomness_is_repeatable(create_r_script):
    source = "answers <- list(a = runif(1)); rm(.Random.seed); answers$b <- runif(1)"
    assert load_values(create_r_script(source)) == load_values(create_r_script(source))


def test_a_transcript_is_what_the_console_shows(create_r_script):
    cells = "x <- 2\ny <- 3\n\nx *\n  2\ninvisible(y)", "for (i in 1:1e4) cat('123456\\n')"
    first, second = create_r_script(*cells, transcribe=True).load().transcript
    assert (first.cell, first.line, first.steps, first.text) == (0, 4, [0, 2], "[1] 4\n")
    assert (second.cell, set(second.text.split())) == (1, {"123456"})
    assert create_r_script(*cells).load().transcript == []


def test_r_markdown_and_notebooks_run(check_text):
    code = 'answers <- list("4.6b" = 2.5 / 0.05)'
    notebook = {"cells": [{"source": code}], "metadata": {"kernelspec": {"language": "R"}}}
    assert check_text(f"# Hours\n\n```{{r}}\n{code}\n```\n", "s.RMD").score == 1
    assert check_text(json.dumps(notebook), "s.ipynb").score == 1


def test_without_r_work_is_pending_until_it_is_installed(write_class, run_cli, monkeypatch):
    directory = write_class({"a.R": 'answers <- list("4.6b" = 50)', "b.txt": "4.6b: 50"})
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        answer = index_by_id(grader.grade(directory, out="out")[0])["4.6b"]
        assert (answer.status, get_codes(answer)) == ("review", ["no_r"])
        assert "apt install r-base" in json.loads(run_cli("doctor", "--json").stdout)["r"]
    assert grader.grade(directory, out="out")[0].score == 1


@pytest.mark.slow
@pytest.mark.fresh_runner
def test_the_users_own_packages_work_once_installed(tmp_path, write_class, monkeypatch, uncached_r):
    home, source = tmp_path / "home", tmp_path / "tutor"
    for directory in (home / "packages", source / "R"):
        directory.mkdir(parents=True)
    (home / ".Rprofile").write_text("cat('Hello\\n'); .libPaths('~/packages')\n")
    (home / "packages/notes.txt").write_text("0.752")
    (source / "DESCRIPTION").write_text("Package: tutor\nVersion: 1.0\nByteCompile: no\n")
    (source / "NAMESPACE").write_text("export(hours)")
    (source / "R/hours.R").write_text("hours <- 50")
    script = f'answers <- list("4.6b" = tutor::hours, "4.7" = scan("{home}/packages/notes.txt"))'
    directory = write_class({"a.R": script, ".Rprofile": f"file.create('{tmp_path}/escaped')"})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(directory)
    assert get_statuses(grader.grade(directory, out=tmp_path / "out")[0])["4.6b"] == "review"
    install = ["R", "CMD", "INSTALL", "--no-test-load", "-l", home / "packages", source]
    subprocess.run(install, cwd=home, check=True, capture_output=True)
    result = grader.grade(directory, out=tmp_path / "out")[0]
    assert get_statuses(result) == {"4.6b": "correct", "4.7": "review"}
    assert "cannot open" in index_by_id(result)["4.7"].findings[0].message
    assert not (tmp_path / "escaped").exists()


@pytest.mark.fresh_runner
def test_r_runs_where_there_is_no_fork_server(check_text, monkeypatch):
    monkeypatch.setattr(runner, "can_fork", lambda: False)
    assert check_text('answers <- list("4.6b" = 50)', "s.R").score == 1


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change user")
def test_r_runs_as_a_user_who_owns_nothing(create_r_script, tmp_path):
    (key := tmp_path / "key").write_text("50")
    source = f"answers <- list(a = 1, key = scan('{key}'), process = readLines(pipe('true')))"
    with closing(runner.Runner(RunnerSettings(10, confined=True, uid=65534))) as nobody:
        assert load_values(create_r_script(source, runner=nobody)) == {"a": 1}
