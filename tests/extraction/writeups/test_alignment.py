"""Aligning a write-up to exercises and parts, and deciding when a missing part is blank."""

import shutil

import pytest
from support.helpers import ROOT, index_by_id
from support.writeups import create_code_cell, create_notebook, create_text_cell

import grader
from grader.documents.document import WriteUp
from grader.documents.loading import read_program
from grader.extraction.writeups.alignment import align_observations
from grader.extraction.writeups.observations import list_observations
from grader.extraction.writeups.sections import list_sections
from grader.extraction.writeups.topics import TopicIndex
from grader.packs.question_set import get_built_in_questions

PARTS = "(a) The probability is 0.378.\n\n(b) The student needs 50 hours.\n"


def get_statuses(result):
    return {answer.id: answer.status for answer in result.answers}


@pytest.fixture
def locate_code(tmp_path):
    """Return the key of the part that each span of a file is aligned to, by the span's text."""

    def locate_code(content, name="s01.R"):
        (path := tmp_path / name).write_text(content)
        index = TopicIndex(question_set := get_built_in_questions())
        observations = list_observations(WriteUp(read_program(path)), index)
        _, best = align_observations(observations, index, question_set.edition)
        visits = (v for section in list_sections(best, observations) for v in section.visits)
        return {each.span.text: visit.path.part.key for visit in visits for each in visit.content}

    return locate_code


@pytest.mark.parametrize(
    "heading",
    [
        "## 4.7.6",
        "## ISL Exercise 4.8.6 (10pts)",
        "Aufgabe 6",
        "**Ejercicio 6**",
        "## Question 1\n\nHours studied and GPA.",
        "# 4. Classification\n\n## 6.",
    ],
)
def test_exercise_is_identified(check_text, heading):
    result = check_text(f"{heading}\n\n{PARTS}", "s01.md")
    assert get_statuses(result) == {"4.6a": "correct", "4.6b": "correct"}


def test_file_name_gives_the_exercise_and_the_part(locate_code):
    assert locate_code("print(result)", "applied13f.py") == {"print(result)": "4.13f"}


@pytest.mark.parametrize(
    "items",
    [
        "1. The probability is 0.378.\n2. The student needs 50 hours.",
        "1. The probability is 0.378.\n\n<!-- -->\n\n1. The student needs 50 hours.",
    ],
)
def test_list_items_stand_for_letters(check_text, items):
    assert check_text(f"## Question 6\n\n{items}", "s01.md").score == 2


def test_numbered_steps_are_never_a_final_zero(check_text):
    steps = "1. The probability is needed.\n2. The student needs 40 hours."
    assert get_statuses(check_text(f"## Question 6\n\n{steps}", "s01.md"))["4.6b"] == "review"


def test_unanswered_template_is_blank(check_text):
    cells = [
        create_text_cell("# Exercise 13\n\nUse the Weekly data."),
        create_text_cell("## (e) Repeat (d) using LDA."),
        create_text_cell("## (j) Try other predictors and report the best model that you find."),
    ]
    result = check_text(create_notebook(*cells), "s01.ipynb", only=["4.13"])
    assert set(get_statuses(result).values()) == {"blank"}


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("4.6b", "You need 50 hours to get an A."),
        ("4.6b", "Estimate the time at 50 hours."),
        ("4.4d", "Suppose p is large, and there are hardly any neighbours."),
        ("4.5c", "Is it not obvious that QDA improves with it?"),
        ("4.7", "Compute the posterior for the dividend and you get three quarters."),
        ("4.4d", "Why would KNN work when very few observations are near?"),
        ("4.5d", "F."),
        ("4.2", "Compute the logarithm and drop the shared terms."),
    ],
)
def test_answer_in_the_form_of_a_question_is_not_blank(grade_writeup, id, answer):
    assert grade_writeup(id, answer).written


def test_model_that_is_never_named_is_blank(check_text):
    work = "```r\nfit <- lda(high ~ nox, Boston)\n```\n\nThe error rate is 0.15."
    statuses = get_statuses(check_text(f"## Question 16\n\n{work}", "s01.md"))
    assert (statuses["4.16.lda.error"], statuses["4.16.knn.error"]) == ("review", "blank")


def test_interleaved_models_follow_their_variables(locate_code):
    script = """\
# Question 16
one <- lda(high ~ nox, early)
two <- glm(high ~ nox, binomial, early)
three <- qda(high ~ nox, early)
guess <- predict(one, late)$class
mean(guess != late$high)
mean(round(predict(two, late)) != late$high)
mean(predict(three, late)$class != late$high)
"""
    keys = [key for text, key in locate_code(script).items() if text.startswith("mean")]
    assert keys == ["4.16.lda", "4.16.logistic", "4.16.qda"]


def test_model_is_known_by_its_import_alias(locate_code):
    script = "# Question 16\nfrom models import LogisticRegression as LR\nfit = LR()"
    assert locate_code(script, "s01.py") == {"fit = LR()": "4.16.logistic"}


def test_output_of_a_loop_is_split_by_model(locate_code):
    output = "LDA 0.15\nKNN 0.08\nLDA 0.14\nKNN 0.09"
    cells = create_text_cell("# Question 16"), create_code_cell("run_all()", output)
    keys = locate_code(create_notebook(*cells), "s01.ipynb")
    assert [keys[line] for line in output.split("\n")] == ["4.16.lda", "4.16.knn"] * 2


def test_second_fit_of_a_model_is_kept_out_of_its_part(locate_code):
    script = "# Question 13\na <- lda(y ~ Lag2)\nb <- qda(y ~ Lag2)\nc <- lda(y ~ Lag3)\nprint(c)"
    assert list(locate_code(script).values()) == ["4.13e", "4.13f", "4.13", "4.13"]


def test_letter_between_code_and_its_pasted_output_labels_that_code(locate_code):
    script = "# Question 13\n# c)\n# [1] 0.561\n\nmean(late == guess)\n\n# d)\n# [1] 0.625\n"
    assert locate_code(script)["mean(late == guess)"] == "4.13d"


FIRST_EDITION = "It is 0.752.\n\n## Exercise 10\nThe Weekly data.\n\n(h) LDA and logistic are best."


def test_first_edition_author_is_not_asked_for_naive_bayes(check_text):
    assert "4.13h.table" not in get_statuses(check_text(FIRST_EDITION, "s01.md"))


def test_assigned_naive_bayes_is_blank_for_a_first_edition_author(write_class):
    (result,) = grader.grade(write_class({"s01.md": FIRST_EDITION}), only=["4.13"])
    statuses = get_statuses(result)
    assert (statuses["4.13h.table"], statuses["4.13g.table"]) == ("blank", "review")


EDITIONS = """\
from grader.packs.editions import Edition
EDITIONS = [Edition("new"), Edition("old", numbers={"7.2": "8.5"})]
"""
CUES = 'from grader.cues import Cue\nCUES = {"7.2": Cue(topic=r"Spread|dispersion")}'


@pytest.mark.parametrize("heading", ["Exercise 7.2", "Exercise 8.5", "Question 5", "Dispersion"])
@pytest.mark.parametrize(("edition", "id"), [("new", "7.2a"), ("old", "8.5a")])
@pytest.mark.parametrize("alone", [True, False])
def test_own_pack_is_renumbered(check_text, tmp_path, heading, edition, id, alone):
    pack = shutil.copytree(ROOT / "grader/example", tmp_path / "pack")
    spec = pack / "exercises/ex_spread.py"
    source = spec.read_text().replace("spread.variance", "7.2a").replace("spread.se", "7.2b")
    spec.with_stem("ex_7_2").write_text(source.replace('"spread"', '"7.2"'))
    spec.unlink()
    spec.with_stem("editions").write_text(EDITIONS)
    spec.with_stem("cues").write_text(CUES)
    document = f"## {heading}\n\n(a) 24.7\n\nThat is the spread."
    result = check_text(document, "s01.md", packs=[pack], alone=alone, edition=edition)
    assert index_by_id(result)[id].status == "correct"


@pytest.mark.parametrize("sentence", ["It is 0.378.", "It is 0.62.", "Fit gives 0.378, or so."])
def test_short_markdown_is_read_as_a_notebook_is(check_text, sentence):
    document = f"## Exercise 4.6\n\n### (a)\n\n{sentence}"
    markdown = check_text(document, "s01.md")
    notebook = check_text(create_notebook(create_text_cell(document)), "s01.ipynb")
    assert markdown.answers[0].source == "line 5 of s01.md"
    assert get_statuses(markdown) == get_statuses(notebook)


def test_prose_that_is_too_long_to_search_may_hold_an_answer(check_text):
    filler = "Nothing much happens here.\n\n" * 600
    result = check_text(f"## Question 6\n{PARTS}\n{filler}A dividend.", "s01.md", only=["4.7"])
    assert get_statuses(result) == {"4.7": "review"}
