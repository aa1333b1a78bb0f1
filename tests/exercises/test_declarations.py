"""Typed answers are recomputed from the split and the model that the sheet declares."""

import pytest
from grader.reference.sampling import sample_like_r
from support.applied_work import VALID_CASES, create_script
from support.helpers import get_codes, index_by_id

LAB_SHEET = "4.14c: set.seed(1); sample(392, 196)\n4.14.predictors: cylinders + origin + displacement + weight\n"


def test_the_lab_sheets_results_are_accepted(check_text):
    errors = [17.85714, 15.81633, 12.24490, 13.26531, 12.24490]
    errors += [12.75510, 12.24490, 11.73469, 12.24490, 12.24490]
    table = "\n".join(f"[{k},] {k} {error}" for k, error in enumerate(errors, 1))
    sheet = f"{LAB_SHEET}4.14f.error: 11.73%\n4.14h.errors:\n K error.rates\n{table}\n4.14h.k: K=8"
    result = check_text(sheet)
    assert index_by_id(result)["4.14c"].read_as.startswith("196 training rows (1, 9, 13, 14, ...)")
    assert (result.score, result.pending) == (3, 0)


@pytest.mark.parametrize(
    ("split", "error"),
    [
        ("R seed 1", 25 / 196),
        ("set.seed(1)\ntrain <- sample(1:nrow(Auto), size = floor(0.5 * nrow(Auto)))", 25 / 196),
        ("set.seed(1); sample(length(myAuto$mpg), length(myAuto$mpg) / 2)", 25 / 196),
        (", ".join(str(row + 1) for row in sample_like_r(1, 392, 196)), 25 / 196),
        ("year %% 2 == 0", 23 / 182),
        ("even years", 23 / 182),
        ("train: even years, test: odd years", 23 / 182),
        ("set.seed(1); i <- sample(392, round(0.5 * 392)); test <- Auto[-i, ]", 25 / 196),
        ("test: Auto['year'] % 2 == 1", 23 / 182),
    ],
    ids=lambda value: str(value)[:20],
)
def test_ways_to_declare_a_split(check_text, split, error):
    sheet = (
        f"4.14b: cylinders, displacement, horsepower, weight\n4.14c: {split}\n4.14d.error: {error}"
    )
    assert index_by_id(check_text(sheet))["4.14d.error"].status == "correct"


@pytest.mark.parametrize(
    ("split", "read_as"),
    [
        ("test_size=30%, random_state=1", "274 training rows"),
        ("set.seed(1); i <- sample(392, 92); test <- Auto[i, ]", "300 training rows"),
        ("test: 301-392, train: rows 1-300", "300 training rows (1, 2, 3, 4, ...) and 92"),
        ("the first 300 rows", "300 training rows (1, 2, 3, 4, ...) and 92"),
    ],
)
def test_a_split_is_parsed(grade_answer, split, read_as):
    verdict = grade_answer("4.14c", split)
    assert (verdict.status, verdict.read_as[: len(read_as)]) == ("correct", read_as)


@pytest.mark.parametrize(
    "split",
    [
        "70/30 split, random_state=1",
        "train_test_split(X, y, test_size=0.3)",
        "set.seed(1); sample(c(TRUE, FALSE), 392, TRUE)",
        "set.seed(1), 70% to train",
        "1-9999999999",
    ],
)
def test_a_split_that_cannot_be_repeated_needs_review(grade_answer, split):
    assert grade_answer("4.14c", split).status == "review"


def test_a_declared_split_agrees_with_the_code_that_made_it(check_text):
    value = index_by_id(
        check_text(create_script(*VALID_CASES["frames"][::2]), "s01.py", timeout=60)
    )["4.14d.error"].written
    declared = "4.14c: train_test_split(d, test_size=0.3, random_state=3)\n4.14.predictors: cylinders, weight, horsepower"
    assert check_text(f"{declared}\n4.14d.error: {value}").score == 1


@pytest.mark.parametrize(
    ("sheet", "status", "codes"),
    [
        (f"{LAB_SHEET}4.14f.error: 22/196", "correct", ["default_penalty"]),
        (f"{LAB_SHEET}4.14f.error: 0.15", "wrong", ["not_reproduced"]),
        (f"{LAB_SHEET}4.14f.error: 88.27%", "wrong", ["accuracy_and_error_swapped"]),
        (f"{LAB_SHEET}4.14h.errors: 1: 0.179, 3: 0.122, 5: 0.2", "wrong", ["not_reproduced"]),
        (f"{LAB_SHEET}4.14h.errors: 1: 0.179, 3: 0.122, 5: 0.122\n4.14h.k: 1", "wrong", ["not_the_lowest_error"]),
        ("4.14c: 1-196\n4.14.predictors: mpg, weight\n4.14d.error: 0.05", "wrong", ["response_leaked"]),
        ("4.14f.error: 11.73%", "review", ["method_unknown"]),
        ("4.14c: half at random\n4.14b: weight, cylinders\n4.14f.error: 11.73%", "review", ["method_unknown"]),
        (f"{LAB_SHEET}4.14h.errors: K = 1, 3, 9; errors = 0.179, 0.122, 0.122", "correct", []),
        (f"{LAB_SHEET}4.14h.errors: 0.179, 0.122, 0.5", "review", ["method_unknown", "not_reproduced"]),
        ("4.15c.third: 2248000", "wrong", []),
        ("4.15c.second: ## [1] 2.2518e+15", "correct", []),
        ("4.14h.k: 3", "review", ["needs_review"]),
        ("4.13j.model: KNN, K = 4, on log(Volume)\n4.13j.accuracy: 0.6", "review", ["method_unknown"]),
        ("4.13j.model: QDA on Lag 2\n4.13j.accuracy: 58.65%", "correct", []),
        ("4.16.split: odd rows\n4.16.model: all except crim\n4.16.lda.error: 32/253", "correct", []),
        ("4.16.split: odd rows\n4.16.model: all, K=1\n4.16.knn.error: 24/253", "correct", []),
        ("4.16.split: odd rows\n4.16.model: all\n4.16.naive_bayes.error: 40/253", "correct", []),
        ("4.16.split: odd rows\n4.16.model: all but black\n4.16.naive_bayes.error: 40/253", "wrong", ["not_reproduced"]),
        (f"{LAB_SHEET}4.14h.errors: 1: 0.821, 3: 0.878, 5: 0.878\n4.14h.k: 3", "correct", []),
        (f"{LAB_SHEET}4.14h.errors: 1: 0.821, 3: 0.878, 5: 0.878\n4.14h.k: 1", "wrong", ["not_the_lowest_error"]),
    ],
    ids=lambda value: str(value)[-25:],
)  # fmt: skip
def test_typed_answers_are_recomputed(check_text, sheet, status, codes):
    verdict = index_by_id(check_text(sheet))[sheet.rpartition("\n")[2].partition(":")[0]]
    assert (verdict.status, get_codes(verdict)) == (status, codes)
