"""Dividing a write-up into exercises and parts, by labels and by topic."""

import shutil

import pytest
from support.helpers import ROOT, flatten_answers, get_codes, index_by_id
from support.writeups import (
    LDA,
    LDA_OUTPUT,
    LOAD,
    create_code_cell,
    create_notebook,
    create_text_cell,
    summarize_answers,
)

import grader


@pytest.mark.parametrize(
    "document",
    [
        "## Question 9\n### (a)\n{a}\n### (b)\n{b}",
        "**Q9.** Odds\n\n**a)** {a}\n\n__Part b)__ {b}",
        "Problem 4.9\n\n> a. {a}\n\n> b. {b}",
        "4.7.9\n=====\nOdds of 0.37, and defaulting.\n\nPart A\n\n{a}\n\nPart B\n\n{b}",
        "#9a\n{a}\n\n#9-b\n{b}",
        "9. (a) {a} (b) {b}",
        "Problem 2 (exercise 4.9)\n(a) {a}\n(b) {b}",
        "Question 1\n\nThis is about defaulting on a credit card.\n(a) {a}\n(b) {b}",
        "Take odds of 0.37 of defaulting. {a} Now take a 16% chance. {b}",
        "Ex. 9\n(a) What fraction of those with odds of 0.37 default?\n(b) What are the odds for "
        "one with a 16% chance?\n\nAnswers\n\n(a) {a}\n(b) {b}",
        "# Chapter 3\n## Question 9\n(a) 0.5\n(b) 7\n# Chapter 4\n## Question 9\n(a) {a}\n(b) {b}",
        "8. Prefer nothing.\n\n9. Defaulting\n\n(a) Steps:\n1. Think\n2. {a}\n\n(b) {b}",
    ],
)
def test_heading_styles(check_text, document):
    text = document.format(a="The fraction is 0.27.", b="The odds are 0.19.")
    answers = summarize_answers(check_text(text, "s01.md", only=["4.9"]))
    assert answers == {"4.9a": "correct 0.27", "4.9b": "correct 0.19"}


@pytest.mark.parametrize("name", ["Chapter4_Problem9.txt", "ex_9.md", "04_09_notes.md", "9.txt"])
def test_file_name_may_be_the_only_label(check_text, name):
    assert check_text("(a) 0.27\n(b) 0.19", name).score == 2


def test_edition_is_detected_from_the_topic_of_a_number(check_text):
    weekly = "## Exercise 10\nThe Weekly data.\n\n(h) LDA and logistic regression are best.\n"
    result, first_edition_result = (
        check_text(weekly, "s01.md"),
        check_text(weekly, "s01.md", edition=1),
    )
    assert (
        summarize_answers(result)["4.13i"]
        == summarize_answers(first_edition_result)["4.10h"]
        == "correct logistic regression, LDA"
    )
    assert [finding.code for finding in result.findings + first_edition_result.findings] == [
        "other_edition"
    ]
    algebra = "## Exercise 10\nStart from equation 4.32, and take logs of both sides."
    assert summarize_answers(check_text(algebra, "s01.md")) == {
        "4.10.a": "review",
        "4.10.b": "review",
    }


def test_pasted_question_overrides_a_mistyped_letter(check_text):
    document = "Question 13\n\n(e) Repeat (d) using QDA.\n\nThe accuracy is 58.7%."
    assert summarize_answers(check_text(document))["4.13f.accuracy"] == "correct 58.7%"


def test_numbered_notes_are_not_answers(check_text):
    filler = "Linear discriminant analysis pools the variance over all the classes. " * 15
    notes = f"4.4\n{filler}\n\n4.6: A comparison of methods\n{filler}\nThe rate is 0.25.\n\n"
    result = check_text(f"{notes}Exercises\n\n7\n\nThe probability of a dividend is 0.752.")
    assert summarize_answers(result) == {"4.7": "correct 0.752"}
    assert result.answers[0].source == "line 12 of s01.txt"


def test_custom_numbered_sections_are_not_exercises(check_text):
    sections = ["The Weekly data", "Plots", "More plots", "Scores: 0.3", "Rates: 0.2", "Last: 0.1"]
    document = "\n\n".join(f"## {n}. {title}" for n, title in enumerate(sections, 1))
    assert not check_text(document, "s01.md").answers


def test_pack_exercise_is_located_by_its_title(check_text, tmp_path):
    pack = shutil.copytree(ROOT / "grader/example", tmp_path / "pack")
    result = check_text(
        "# The spread of a sample\n\nSo it is 24.7.", "s01.md", packs=[pack], alone=True
    )
    assert result.answers[0].status == "correct"


def test_plain_text_without_part_letters(check_text):
    notes = """Exercises

6

With 40 hours and a GPA of 3.5 the log odds are -0.5. The associated probability is 0.377.

For a 50% chance of an A, the student must study for 120 hours.

10

On the Weekly data, a logistic regression finds little.

Here is its confusion matrix:

chances = predict(
  fit, type = 'response'
)

##         Down  Up
##   FALSE   54  48
##   TRUE   430 557
"""
    answers = index_by_id(check_text(notes, "notes.txt"))
    assert [answers[id].status for id in ("4.6a", "4.13c.table")] == ["correct", "correct"]
    assert (answers["4.6b"].status, get_codes(answers["4.6b"])) == ("wrong", ["gpa_term_dropped"])


def test_indented_code_chunk_is_run(check_text):
    document = """\
9. Defaulting on a credit card.
```{python}
odds = 0.37
```
    a. From the odds:
    ```{python}
    odds / (1 + odds)
    ```
    b. The odds are 0.19.
"""
    assert summarize_answers(check_text(document, "s01.qmd")) == {
        "4.9a": "correct 0.2700730",
        "4.9b": "correct 0.19",
    }


def test_matching_number_and_topic_override_a_mistyped_chapter(check_text):
    document = "# Chapter 5\n\n## Question {}\n\nThe Weekly data.\n\n(b) Lag2 is significant."
    assert summarize_answers(check_text(document.format(13), "s01.md"))["4.13b"] == "correct Lag2"
    assert not check_text(document.format(7), "s01.md").answers


@pytest.mark.parametrize("line", ["(b) 0.1*0.1", "**(b)** 0.1 * 0.1", "*b)* 0.1**2", "b. .01"])
def test_label_does_not_consume_an_asterisk_or_decimal_point(check_text, line):
    assert (
        summarize_answers(check_text(f"Question 4\n\n{line}", "s01.md"))["4.4b"] == "correct 0.01"
    )


@pytest.mark.parametrize("heading", ["Questoin 9", "Questions 9", "Exercises Q9"])
def test_heading_may_be_misspelled(check_text, heading):
    assert check_text(f"## {heading}\n\n(a) 0.27\n\n(b) 0.19", "s01.md").score == 2


def test_part_letter_may_separate_code_from_its_output(check_text):
    script = """\
Question 13

> held <- glm(Direction ~ Lag2, binomial, early)

(d)
     Down Up
Down    9  5
Up     34 56

> curved <- qda(Direction ~ Lag2, early)

(f)
     Down Up
Down    0  0
Up     43 61
"""
    answers = index_by_id(check_text(script, "s01.md"))
    assert [answers[f"4.13{part}.table"].status for part in "df"] == ["correct", "correct"]


def test_unlabeled_answer_after_a_lab_is_never_blank(write_class):
    lab = "## The Caravan data\n\nFew of these people buy.\n\n"
    submission = {
        "s01.txt": "4.9a: 0.27",
        "s02.md": f"{lab}(a) Of those defaulting, the fraction is 0.27.",
        "s03.md": f"{lab}(a) It is 0.27.",
    }
    results = grader.grade(write_class(submission))
    assert [index_by_id(result)["4.9a"].status for result in results] == [
        "correct",
        "correct",
        "review",
    ]


def test_code_may_follow_the_full_list_of_questions(check_text):
    questions = """\
13. Use the Weekly data.

(a) Produce some plots.
(b) Fit a logistic regression.
(c) Compute its confusion matrix.
(d) Repeat it for the later years.
(e) Repeat (d) using LDA.
(f) Repeat (d) using QDA.

14. Use the Auto data to predict mileage.
"""
    submission = create_notebook(
        create_text_cell(questions), create_code_cell(LOAD), create_code_cell(LDA, *LDA_OUTPUT)
    )
    assert (
        summarize_answers(check_text(submission, "s01.ipynb"))["4.13e.accuracy"] == "correct 0.625"
    )


def test_year_in_a_remark_does_not_skip_parts(check_text):
    document = """\
Question 13

In the Weekly data the volume of trade climbs for many years, and then dips after 2008.

Fit a logistic regression on all of the weeks.

Lag2 is significant.
"""
    assert summarize_answers(check_text(document, "s01.md"))["4.13b"] == "correct Lag2"


def test_heading_may_end_with_the_exercise_number(check_text):
    result = check_text("## Lending (Q9)\n\n(a) 0.27\n\n(b) 0.19", "s01.md")
    assert result.score == 2


TABLE = (
    "```r\ntable(said, truth)\n```\n\n```\n##      Down Up\n## Down    9  5\n## Up     34 56\n```"
)

LOGISTIC = "```r\nfit <- glm(Direction ~ Lag2, subset = Year < 2009)\n```"

AMBIGUOUS_PART = {
    "4.5b.test": ["Question 5\n\n(a)\n\n(b)\n\nQDA is better on the test set."],
    "4.13e.table": [
        f"Question 13\n\n(d)\n\n(e)\n\n{LOGISTIC}\n\n{TABLE}",
        f"Question 13\n\nWeekly\n\n{LOGISTIC}\n\nI could not get LDA to run.\n\n{TABLE}",
    ],
}


@pytest.mark.parametrize(("id", "document"), flatten_answers(AMBIGUOUS_PART))
def test_answer_that_may_belong_to_another_part_needs_review(check_text, id, document):
    assert index_by_id(check_text(document, "s01.md"))[id].status == "review"
