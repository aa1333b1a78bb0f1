"""Properties of the one pipeline that reads sheets and write-ups."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.helpers import ROOT
from support.writeups import add_headings, create_notebook, create_text_cell

CORPUS = {
    path.relative_to(ROOT).as_posix(): list(map(json.loads, path.read_text("utf-8").splitlines()))
    for path in sorted(ROOT.glob("benchmarks/corpus/*/*.jsonl"))
}
# The subject of a sentence, and a right and a wrong value. Each id is the only field of its part.
SUBJECTS = {
    "4.4b": ("the fraction", "1%", "20%"),
    "4.6a": ("the probability", "0.378", "0.622"),
    "4.6b": ("the study time", "50 hours", "120 hours"),
    "4.9b": ("the odds ratio", "0.19", "5.25"),
    "4.5d": ("the statement", "false", "true"),
    "4.13b": ("the significant one", "Lag2", "Volume"),
}
OPENINGS = ["", "So ", "I think ", "At first ", "Maybe ", "A friend says ", "By the formula, "]
VERBS = ["is", "is about", "is not", "must be", "is less than", "befuddles"]
ENDINGS = ["", ", not {}", " or {}", ", so it is {}", " (see above)", ", but that is wrong"]


@st.composite
def generate_sentence(draw):
    id = draw(st.sampled_from(list(SUBJECTS)))
    subject, *values = SUBJECTS[id]
    value, other = draw(st.permutations(values))
    opening, verb, ending = (draw(st.sampled_from(each)) for each in (OPENINGS, VERBS, ENDINGS))
    return id, f"{opening}{subject} {verb} {value}{ending.format(other)}."


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(generate_sentence())
def test_sentence_gets_the_same_verdict_in_each_format(check_text, case):
    id, sentence = case
    files = {
        "s01.txt": f"{id}: {sentence}",
        "s01.md": add_headings(id, sentence),
        "s01.ipynb": create_notebook(create_text_cell(add_headings(id, sentence))),
    }
    verdicts = [check_text(text, name, only=[id]).answers[0] for name, text in files.items()]
    assert len({(v.status.pending or v.status, v.points, v.read_as) for v in verdicts}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", CORPUS)
def test_no_answer_in_the_corpus_gets_a_wrong_final_mark(check_text, name):
    def is_mismarked(id, text, expected):
        status = check_text(f"{id}: {text}", only=[id]).answers[0].status
        return not status.pending and (status == "correct") != (expected == "correct")

    assert [case for case in CORPUS[name] if is_mismarked(**case)] == []


def test_explain_shows_the_section_the_candidates_and_the_rule(run_cli):
    sentence = "The odds are 0.607, so the probability is 0.378."
    Path("s01.md").write_text(add_headings("4.6a", sentence))
    lines = run_cli("check", "s01.md", "--only", "4.6a", "--explain").stdout.splitlines()
    assert [line.strip() for line in lines[3:8]] == [
        f"> {sentence}",
        "Found in line 5 of s01.md.",
        '- 0.607 (other subject, other case): "the odds are 0.607"',
        '* 0.378 (named, bare, conclusion, last), score 7: "the probability is 0.378"',
        "Rule: It is stated as the answer, and has no rival.",
    ]


def test_condition_after_and_belongs_to_the_value_that_follows_it(check_text):
    sentence = (
        "For p = 1, l = 0.1, for p = 2, we have l = 0.316 and for p = 100, we have l = 0.977."
    )
    result = check_text(add_headings("4.4e", sentence), "s01.md", only=["4.4e"])
    assert [verdict.read_as for verdict in result.answers[:3]] == ["0.1", "0.316", "0.977"]


def test_options_that_are_called_equal_are_not_assigned_by_position(check_text):
    text = add_headings("4.5b", "Neither. QDA and LDA would do equally well.")
    result = check_text(text, "s01.md", only=["4.5b"])
    assert [verdict.status for verdict in result.answers[:2]] == ["review", "review"]


@pytest.mark.parametrize(("level", "status"), [(5, "correct"), (95, "correct"), (50, "review")])
def test_significance_level_may_be_given_as_a_confidence_level(check_text, level, status):
    text = f"4.13b: Only the Lag2 coefficient is significant at the {level}% level."
    assert check_text(text, only=["4.13b"]).answers[0].status == status
