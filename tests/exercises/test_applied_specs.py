"""The applied exercises and the labs as specs: their variants, editions and known mistakes."""

import random
import subprocess
import sys

import pytest
from grader.exercises import ex_4_13, ex_4_14, ex_4_16
from grader.reference.solutions.market import Study
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from support.applied_work import IMPORTS, WEEKLY
from support.helpers import get_codes, index_by_id
from support.lab_notebook import LABS, skip_without_caravan

from grader.extraction.answers import Answer, AnswerSet
from grader.grading.exercise import ExerciseGrader
from grader.packs.question_set import get_built_in_questions
from grader.spec import get_alternatives

SKLEARN = {
    "d": LogisticRegression(),
    "e": LinearDiscriminantAnalysis(),
    "f": QuadraticDiscriminantAnalysis(),
    "g": KNeighborsClassifier(1),
    "h": GaussianNB(),
}


def grade_texts(exercise, texts):
    """Return the verdicts by id for `texts`, with an `exercise` that need not be in a pack."""
    fields = {field.id: field for field in exercise.fields}
    attempts = {id: [Answer(fields[id], text)] for id, text in texts.items()}
    answer_set = AnswerSet(attempts, {}, set(), set(), [], None, [], False)
    scores = ExerciseGrader(exercise, answer_set).score_fields()
    return {key: score.to_verdict(key, 1) for key, score in scores.items()}


def assert_graded_as_specified(exercise):
    examples = {
        field.id: field.write(get_alternatives(field.answer)[0]) for field in exercise.fields
    }
    assert {(v.status, *get_codes(v)) for v in grade_texts(exercise, examples).values()} == {
        ("correct",)
    }
    for field in exercise.fields:
        assert str(field.solution)
        for code, values, _ in field.mistakes:
            for value in get_alternatives(values)[:3]:
                verdict = grade_texts(exercise, {field.id: field.write(value)})[field.id]
                assert (field.id, verdict.status, get_codes(verdict)) == (field.id, "wrong", [code])


@pytest.mark.slow
@pytest.mark.parametrize("lab", skip_without_caravan(LABS))
def test_a_labs_answers_pass_and_each_mistake_gets_its_code(lab):
    assert_graded_as_specified(get_built_in_questions().get_exercise(f"lab.{lab}"))


@pytest.mark.slow
@pytest.mark.parametrize(("year", "lag"), ex_4_13.VARIANTS)
def test_every_variant_marks_as_specified_and_accepts_scikit_learn(year, lag):
    exercise = ex_4_13.exercise(year, lag)
    assert_graded_as_specified(exercise)
    holdout = Study("Weekly", (lag,)).split_after(year).holdout
    tables = {
        f"4.13{part}.table": "TN={}, FP={}, FN={}, TP={}".format(*holdout.compute_table(model))
        for part, model in SKLEARN.items()
    }
    assert {verdict.status for verdict in grade_texts(exercise, tables).values()} == {"correct"}
    best = next(field for field in exercise.fields if field.id == "4.13i")
    accuracies = [
        get_alternatives(f.answer)[0] for f in exercise.fields if f.id in best.follows.earlier
    ]
    assert best.follows.compute(*accuracies) in get_alternatives(best.answer)


def test_draws_reach_every_variant_but_never_the_textbook_one():
    drawn = {tuple(ex_4_13.draw(random.Random(seed)).values()) for seed in range(500)}
    assert drawn == set(ex_4_13.VARIANTS)
    assert (2008, "Lag2") not in drawn


def test_a_variants_text_names_only_its_own_year_and_lag():
    fields = [f for f in ex_4_13.exercise(2004, "Lag4").fields if f.id >= "4.13d"]
    text = " ".join(f"{field.prompt} {field.solution}" for field in fields)
    assert text.count("including 2004, with Lag4") == 5
    assert "2008" not in text
    assert "Lag2" not in text


@pytest.mark.parametrize(
    ("arguments", "status", "codes"),
    [
        ("['Lag4'], w[w.Year <= 2004], w[w.Year > 2004]", "correct", []),
        ("['Lag2'], w[w.Year <= 2004], w[w.Year > 2004]", "wrong", ["wrong_predictors"]),
        ("['Lag4']", "wrong", ["wrong_period"]),
    ],
)
def test_the_audit_follows_the_variant(check_text, arguments, status, codes):
    code = f"{IMPORTS}{WEEKLY}answers = {{'4.13e.table': table(LDA(), {arguments})}}"
    result = check_text(code, "s01.py", seed="92", timeout=60)  # draws 2004 and Lag4
    verdict = index_by_id(result)["4.13e.table"]
    assert (verdict.status, get_codes(verdict)) == (status, codes)


@pytest.mark.parametrize(
    ("spec", "absent"),
    [
        (ex_4_13, {"4.13h.table", "4.13h.accuracy"}),
        (ex_4_14, {"4.14g.error"}),
        (ex_4_16, {"4.16.naive_bayes.error"}),
    ],
)
def test_the_first_edition_has_no_naive_bayes(spec, absent):
    first, second = spec.exercise(naive_bayes=False), spec.exercise()
    assert {f.id for f in second.fields} - {f.id for f in first.fields} == absent
    assert not any("Bayes" in f"{f.prompt} {f.instructions} {f.solution}" for f in first.fields)
    assert_graded_as_specified(first)


def test_building_the_specs_fits_nothing_and_a_correct_answer_only_its_own_model(tmp_path):
    (tmp_path / "s01.txt").write_text("4.13f.accuracy: 58.65%")
    program = """
import sys, grader
from grader.packs.question_set import get_built_in_questions
fitted, names = [], ("_estimate_parameters", "maximize_likelihood", "compute_vote_range")
def record_fit(frame, event, _):
    if event == "call" and frame.f_code.co_name in names:
        fitted.append(type(frame.f_locals.get("self")).__name__)
sys.setprofile(record_fit)
get_built_in_questions().select(["4.13", "4.14", "4.16", "lab"])
print(len(fitted), grader.check("s01.txt").score, *set(fitted), "scipy" in sys.modules)
"""
    process = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    count, score, *rest = process.stdout.decode().split()
    assert (int(count), float(score), rest) == (0, 1, ["QDA", "False"])
