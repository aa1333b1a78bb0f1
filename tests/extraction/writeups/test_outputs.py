"""Write-ups whose code is rerun, and the use of their stored output."""

import pytest
from support.helpers import get_codes, index_by_id, needs_r
from support.writeups import (
    LDA,
    LDA_OUTPUT,
    LOAD,
    R_SCRIPT,
    create_code_cell,
    create_notebook,
    create_text_cell,
    summarize_answers,
)

import grader

STORED_ONLY = ", from stored output only"


@pytest.fixture
def grade_part_e(check_text):
    """Return the table and accuracy verdicts for a notebook with `cells` under part (e)."""

    def grade_part_e(*cells, setup_code=LOAD):
        notebook = create_notebook(
            create_text_cell("# Exercise 13"),
            create_code_cell(setup_code),
            create_text_cell("### (e)"),
            *cells,
        )
        return check_text(notebook, "s01.ipynb", only=["4.13e"]).answers

    return grade_part_e


@pytest.mark.parametrize("stored", [LDA_OUTPUT, ()], ids=["with output", "cleared"])
def test_code_is_rerun(grade_part_e, stored):
    answers = grade_part_e(create_code_cell(LDA, *stored))
    assert [(a.status, a.source) for a in answers] == [("correct", "cell 4 of s01.ipynb")] * 2


@pytest.mark.parametrize(
    ("expression", "status"),
    [
        ("1 - accuracy", "correct"),
        ("1.0 - (guess == y).mean()", "correct"),
        ("1 - (y == guess).mean()", "correct"),
        ("print('Error:', 1 - accuracy, 'Accuracy:', accuracy)", "correct"),
        ("print(f'acc={accuracy} prec=0.622')", "correct"),
        ("(~(guess == y)).mean()", "review"),
        ("from sklearn import metrics\nmetrics.f1_score(y, guess, pos_label='Up')", "review"),
        ("from sklearn import metrics\nmetrics.roc_auc_score(y, late.Lag2)", "review"),
    ],
)
def test_other_metric_is_not_graded_as_a_wrong_accuracy(grade_part_e, expression, status):
    fit_code = LDA.partition("\n")[0] + "\ny = late.Direction\naccuracy = (guess == y).mean()"
    assert (
        grade_part_e(create_code_cell(fit_code), create_code_cell(expression))[1].status == status
    )


@pytest.mark.parametrize(
    ("part", "output"),
    [
        ("e", "col_0  0   1\ny\n0      9  34\n1      5  56"),
        ("f", "col_0   1\ny\n0      43\n1      61"),
    ],
)
def test_crosstab_of_zeros_and_ones_is_extracted_with_its_header(check_text, part, output):
    notebook = create_notebook(
        create_text_cell(f"# Exercise 13\n### ({part})"),
        create_code_cell("crosstab(y, guess)", output),
    )
    assert index_by_id(check_text(notebook, "s01.ipynb"))[f"4.13{part}.table"].status == "correct"


def test_extracted_answer_is_audited(grade_part_e):
    table, _ = grade_part_e(create_code_cell(LDA.replace("early", "weeks"), *LDA_OUTPUT))
    assert (table.status, get_codes(table)) == ("wrong", ["test_rows_in_fit"])


LOGISTIC = """\
from sklearn.linear_model import LogisticRegression
guess = LogisticRegression().fit(early[["Lag2"]], early.Direction).predict(late[["Lag2"]])
lda = LinearDiscriminantAnalysis().fit(early[["Lag2"]], early.Direction)
"""

TABLE, ACCURACY = "confusion_matrix(late.Direction, guess)", "(guess == late.Direction).mean()"


@pytest.mark.parametrize(
    ("prediction_code", "status"),
    [("", "review"), ('guess = lda.predict(late[["Lag2"]])', "correct")],
)
def test_predictions_of_another_model_need_review(
    grade_part_e, check_text, prediction_code, status
):
    writeup_answers = grade_part_e(
        create_code_cell(f"{prediction_code}\nprint({TABLE})\n{ACCURACY}"),
        setup_code=LOAD + LOGISTIC,
    )
    answers = f'answers = {{"4.13e.table": {TABLE}, "4.13e.accuracy": {ACCURACY}}}'
    script = f"{LOAD}{LOGISTIC}{prediction_code}\n{answers}"
    script_answers = check_text(script, "s02.py", only=["4.13e"]).answers
    assert [answer.status for answer in (*writeup_answers, *script_answers)] == [status] * 4


def test_stored_output_is_used_if_the_code_fails(grade_part_e):
    answers = grade_part_e(
        create_code_cell(LDA, *LDA_OUTPUT), setup_code=LOAD.replace("read_csv", "read_old_format")
    )
    source = f"cell 4 of s01.ipynb{STORED_ONLY}"
    assert [(a.status, a.source) for a in answers] == [("correct", source)] * 2


def test_failing_code_without_stored_output_needs_review(grade_part_e):
    assert [a.status for a in grade_part_e(create_code_cell(LDA), setup_code="weeks = 1 / 0")] == [
        "review"
    ] * 2


@pytest.mark.parametrize("source", [LDA.replace("Lag2", "Lag1"), "x = 1"])
def test_edited_output_needs_review(grade_part_e, source):
    for answer in grade_part_e(
        create_code_cell(source, *LDA_OUTPUT), create_text_cell("So the accuracy is 0.625.")
    ):
        assert (answer.status, get_codes(answer)[0]) == ("review", "stale_output")
        assert "stored" in answer.findings[0].message


def test_prose_that_contradicts_the_output_is_reported_with_it(grade_part_e):
    _, accuracy = grade_part_e(
        create_code_cell(LDA, *LDA_OUTPUT), create_text_cell("The accuracy is 71%.")
    )
    assert accuracy.status == "review"
    assert "71%; 0.625" in accuracy.findings[0].message


def test_stored_output_with_other_tie_breaks_is_correct_with_a_finding(check_text):
    knn = LDA.replace("LinearDiscriminantAnalysis()", "KNeighborsClassifier(1)")
    cells = (
        create_code_cell(LOAD),
        create_text_cell("13(g)"),
        create_code_cell(knn, "[[21 22]\n [30 31]]"),
    )
    (table,) = check_text(create_notebook(*cells), "s01.ipynb", only=["4.13g.table"]).answers
    assert (table.status, get_codes(table)) == ("correct", ["stale_output"])


@pytest.mark.parametrize(("seed", "status"), [("", "correct"), ("random.seed(1)", "review")])
def test_stored_output_is_trusted_only_for_unseeded_randomness(check_text, seed, status):
    source = f"import random\n{seed}\nsum(random.random() < 0.27 for _ in range(50)) / 50 + 0.001"
    notebook = create_notebook(create_text_cell("Question 9(a)"), create_code_cell(source, "0.27"))
    answer = check_text(notebook, "s01.ipynb").answers[0]
    assert (answer.status, answer.source.endswith(STORED_ONLY)) == (status, not seed)


def test_unseeded_randomness_affects_only_dependent_cells(check_text):
    draw = create_code_cell("import random\nnoise = random.random() / 100")
    cells = (
        create_text_cell("Q9 (a)"),
        draw,
        create_code_cell("0.265 + noise", "0.27"),
        create_text_cell("(b)"),
        create_code_cell("0.5", "0.19"),
    )
    result = check_text(create_notebook(*cells), "s01.ipynb")
    assert [answer.status for answer in result.answers] == ["correct", "review"]


def test_script_is_divided_by_its_comments(check_text):
    script = '''"""Question 6"""
from math import exp
# ---- (a) ----
z = -6 + 0.05 * 40 + 3.5
print("log odds:", z)
print(f"probability: {1 / (1 + exp(-z)):.3f}")
# ---- (b) ----
print((6 - 3.5) / 0.05)
'''
    assert [(a.status, a.source) for a in check_text(script, "s01.py").answers] == [
        ("correct", "line 6 of s01.py"),
        ("correct", "line 8 of s01.py"),
    ]


def test_one_loop_may_print_the_results_of_several_parts(check_text):
    loop = """
from sklearn import discriminant_analysis as da, naive_bayes as nb
models = da.LinearDiscriminantAnalysis(), da.QuadraticDiscriminantAnalysis(), nb.GaussianNB()
for model in models:
    model.fit(early[["Lag2"]], early.Direction)
    print(type(model).__name__)
    print("accuracy:", round(model.score(late[["Lag2"]], late.Direction), 3))
"""
    writeup_answers = summarize_answers(check_text(LOAD + loop, "s01.py"))
    assert [writeup_answers[f"4.13{part}.accuracy"] for part in "efh"] == [
        "correct 0.625",
        "correct 0.587",
        "correct 0.587",
    ]


def test_each_script_is_a_writeup_but_an_imported_module_is_not(write_class):
    files = {
        "s01/ex9a.py": "from tools import chance\nprint(chance(0.37))",
        "s01/ex9b.py": "print(0.16 / 0.84)",
        "s01/tools.py": "def chance(odds):\n    return odds / (1 + odds)",
    }
    result = grader.check(write_class(files) / "s01")
    assert (result.score, get_codes(result)) == (2, [])


@needs_r
def test_unlabeled_r_script_is_divided_by_its_models(check_text):
    answers = index_by_id(check_text(R_SCRIPT, "s01.R"))
    weekly_ids = ["4.13b", "4.13c.table", "4.13d.table", "4.13d.accuracy", "4.13g.table"]
    for id in [*weekly_ids, "4.14f.error", "4.14h.errors"]:
        assert (id, answers[id].status) == (id, "correct")


@needs_r
@pytest.mark.parametrize("name", ["s01.Rmd", "s01.qmd"])
def test_chunks_and_inline_code_are_run_unless_disabled(check_text, name):
    document = """---
title: "Question 6"
---
(a)

```{r chance, echo=FALSE}
p <- plogis(-0.5)
```
```{r, eval=FALSE}
p <- 0.9
```
```{r}
#| eval: false
p <- 0.8
```
The probability is `r round(p, 3)`.

(b)

```{r}
2.5 / 0.05
```
"""
    assert [(a.read_as, a.source) for a in check_text(document, name).answers] == [
        ("0.378", f"line 16 of {name}"),
        ("50 hours", f"line 21 of {name}"),
    ]


def test_without_r_stored_output_is_read_and_other_answers_are_pending(check_text, monkeypatch):
    monkeypatch.setenv("PATH", "")
    cells = (
        create_text_cell("Q9 (a)"),
        create_code_cell("0.37 / 1.37", "[1] 0.270073"),
        create_text_cell("(b)"),
        create_code_cell("0.16 / 0.84"),
    )
    result = check_text(create_notebook(*cells, language="R"), "s01.ipynb")
    assert [answer.status for answer in result.answers] == ["correct", "review"]
    assert result.answers[0].source.endswith(STORED_ONLY)
    assert get_codes(result) == ["no_r"]
