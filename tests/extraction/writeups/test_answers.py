"""Selecting the final answer from the prose of a write-up. No code is run."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.helpers import flatten_answers, get_codes, index_by_id

import grader

QUESTIONS = {
    "4.4a": "Suppose the window is [0.55, 0.65], which is 10% of the range. On average, what "
    "fraction of the available observations are in the window?",
    "4.5a": "If the boundary is linear, do we expect LDA or QDA to be better on the training set? "
    "On the test set?",
    "4.5d": "True or False: QDA has the better test error for a linear boundary. Justify this.",
    "4.6b": "How many hours would give that student a 50% chance of an A?",
    "4.13b": "Fit the model with Lag1 to Lag5. Do any of them appear to be significant?",
}

CORRECT = {
    "4.4a": ["On average we use 10% of the data.", "At the ends 7.5% is used. So we use 9.75%."],
    "4.4c": ["$0.1^{100} = 10^{-100}$, which is practically 0."],
    "4.4e.p2": [
        "For p = 1 the side is 0.1, for p = 2 it is 0.316, and for p = 100 it is 0.977.",
        "| p | side |\n|---|---|\n| 1 | 0.1 |\n| 2 | 0.316 |\n| 100 | 0.977 |",
        "**p = 1**\n\nThe length is 0.1.\n\n**p = 2**\n\nA square.\n\nThe length is 0.316.",
        "s = 0.1\ns = 0.316\ns = 0.977",
    ],
    "4.5a.test": [
        "QDA, being more flexible, wins on the training set, but LDA should win on the test set.",
        "We expect QDA to be better in training but worse in testing.",
        "QDA, LDA",
        "- Training: QDA\n- Test: LDA",
        "On the test set QDA will have the higher overall error.",
    ],
    "4.5b.train": ["QDA should do better on both sets, since LDA is too rigid."],
    "4.5c": ["As n increases, we expect QDA's accuracy to improve relative to LDA."],
    "4.5d": ["FALSE: it would not be true of the test error.", "I do not think this is true."],
    "4.6a": [
        "The log odds are -0.5, so the odds are 0.607 and the probability is 0.378.",
        "$$\\begin{align}\nz &= -6 + 0.05(40) + 3.5 = -0.5 \\\\\np &= \\frac{e^z}{1 + e^z} \\\\\n"
        "&\\approx 0.3775\n\\end{align}$$",
        "The chance is 37.8%. If she studied 60 hours, the chance would be 62%.",
        "P(A) = 0.378\nP(not A) = 0.622",
        "```r\nplogis(-0.5)\n```\n\n```\n## [1] 0.3775407\n```\n\nAbout 38%.",
    ],
    "4.6b": ["Solve 0 = -2.5 + 0.05 X1.\n\nX1 = 50", "She needs 50 hours for a 50% chance."],
    "4.7": ["f1 = 0.0403\nf0 = 0.0532\nThe prior is 0.8. The posterior is about 75.2%."],
    "4.8.error": ["1-NN has 0% training error, so its test error is 36%, against 30%."],
    "4.8.method": ["KNN looks better at first. But we should prefer logistic regression."],
    "4.9b": ["With p = 0.16, the odds are 0.16 / 0.84 = 0.19."],
    "4.13b": ["Only `Lag2` is significant (p = 0.03). None of the others are significant."],
    "4.13c.table": [
        "##       truth\n## pred   Down  Up\n##   Down   54  48\n##   Up    430 557",
        "The table:\n\n| | Down | Up |\n|--|--|--|\n| Down | 54 | 48 |\n| Up | 430 | 557 |",
        "> table(pred, Direction)\n     Direction\npred  Down  Up\n Down   54  48\n Up    430 557",
    ],
    "4.13c.accuracy": [
        "The model is right 56.1% of the time. In Up weeks it is right 92% of the time, and "
        "always guessing would be correct 55.6% of the time.",
        "```\n          precision  recall  support\naccuracy            0.56     1089\n```",
        "```r\nmean(pred != truth)\n```\n\n```\n## [1] 0.4389348\n```",
    ],
    "4.13i": ["Logistic regression and LDA give the best results, followed by QDA and KNN."],
}

WRONG = {
    "4.5a.train": ["LDA will do better on both the training set and the test set."],
    "4.6a": [
        "The probability is 0.62. For reference, the solutions manual has 0.378.",
        "At first I got 0.378. My final answer is 0.047.",
        "The probability is 0.62, not 0.378.",
        "P(A) = 0.622\nP(not A) = 0.378",
        "The probability is 0.62. <!-- 0.378 -->",
        "The probability is ~~0.378~~ 0.62.",
    ],
    "4.6b": ["0 = -6 + 0.05 X1, so X1 = 120 hours for a 50% chance."],
    "4.8.method": ["We should choose KNN, because it errs less than logistic regression."],
    "4.13b": ["Lag1 and Volume are significant."],
}

REVIEW = {
    "4.4a": ["We take 10% of the observations from somewhere.\n\nThat leaves 4% overall."],
    "4.5a.test": [
        "LDA is better on the test set. QDA is better on the test set.",
        "It depends on n. With few rows LDA is better on the test set.",
    ],
    "4.5c": ["The test error of QDA relative to LDA will decrease.", "LDA's accuracy improves."],
    "4.6a": [
        "The probability is 0.378 or 0.622.",
        "0.622\n\n0.378",
        "p = 0.622\np = 0.378",
        "The probability is 0.378. Actually, that is wrong.",
        "The probability is 0.378. Hmm. It is 0.62.",
        "The probability is 0.378. Doing the sum again turns up 0.62.",
        "It is not 0.378.",
        "The probability is less than 0.378.",
        "My friend got 0.378.",
        "![my working](scan.png)",
        "```r\nplogis(-0.5)\n```\n\n```\n## [1] 0.3775407\n```\n\nThe probability is 0.62.",
        "```r\nplogis(0.5)\n```\n\n```\n## [1] 0.6224593\n```\n\nThe probability is 0.378.",
    ],
    "4.8.method": [
        "If its training error is < 6%, KNN is bad. In that case we prefer logistic.",
        "KNN has the lower error rate (18%), so KNN is better.",
    ],
    "4.13d.table": ["```\n[[ 9 34]\n [ 5 56]]\n[[31 12]\n [44 17]]\n```"],
    "4.13g.accuracy": [
        "We predict Up above a cut-off at 0.5.",
        "The accuracy drops from 62.5% to 50%.",
        "The accuracy of LDA was 62.5%. This model is worse.",
    ],
    "4.14a": ["There are 196 cars above the median."],
}


@pytest.mark.parametrize(("id", "prose"), flatten_answers(CORRECT))
def test_final_answer_is_selected_among_intermediate_values(grade_writeup, id, prose):
    assert grade_writeup(id, prose).status == "correct"


@pytest.mark.parametrize(("id", "prose"), flatten_answers(WRONG))
def test_expected_value_nearby_is_not_selected(grade_writeup, id, prose):
    assert grade_writeup(id, prose).status == "wrong"


@pytest.mark.parametrize(("id", "prose"), flatten_answers(REVIEW))
def test_ambiguous_answer_needs_review_and_cites_its_source(grade_writeup, id, prose):
    answer = grade_writeup(id, prose)
    assert answer.status == "review"
    assert answer.written
    assert "of s01.md" in answer.source


def test_conflicting_candidates_are_both_reported(grade_writeup):
    answer = grade_writeup("4.6a", "```\n## [1] 0.3775407\n```\n\nThe probability is 0.62.")
    assert get_codes(answer) == ["rival_answers", "complement"]
    assert "0.62; 0.3775407" in answer.findings[0].message


@pytest.mark.parametrize("style", ["{}", "> {}", "*{}*", "**{}**"])
@pytest.mark.parametrize("id", ["4.4a", "4.5a.train", "4.5d", "4.6b", "4.13b"])
def test_pasted_question_is_blank(check_text, id, style):
    part = id.removesuffix(".train")
    question = style.format(f"({part[-1]}) {QUESTIONS[part]}")
    result = check_text(f"Exercise {part[2:-1]}\n\n{question}\n", "s01.md", only=[id])
    assert result.answers[0].status == "blank"


def test_selection_is_independent_of_the_expected_value(grade_writeup):
    for first, second in [("0.378", "0.55"), ("0.55", "0.378")]:
        assert (
            grade_writeup("4.6a", f"z = {first}\n\nSo the probability is {second}.").read_as
            == second
        )


def test_missing_part_is_blank_unless_other_text_may_contain_it(check_text):
    assert index_by_id(check_text("Question 6\n(a) It is 0.378."))["4.6b"].status == "blank"
    long_part = "Question 6\n(a) It is 0.378.\n" + "Then we go on to something else.\n" * 10
    assert index_by_id(check_text(long_part))["4.6b"].status == "review"
    verdicts = index_by_id(check_text("Question 6\n(a)\n(b)\nThe answer is 0.378."))
    assert [answer.status for answer in verdicts.values()] == ["review", "review"]


def test_sheet_answer_takes_precedence_over_the_writeup(write_class):
    files = {"s01/sheet.txt": "4.6a: 0.378", "s01/notes.md": "Q6\n(a) It is 0.9.\n(b) 50 hours."}
    result = grader.check(write_class(files) / "s01")
    assert [(a.status, a.source) for a in result.answers] == [
        ("correct", ""),
        ("correct", "line 3 of notes.md"),
    ]


def test_unread_content_is_pending_in_a_class(write_class):
    files = {
        "s01.txt": "4.7: 0.752",
        "s02.md": "# Question 7\n\nSee ![the scan](scan.png)",
        "s03.pdf": "%PDF-1.7",
        "s04.txt": "I worked it through and it came to 0.752.",
        "s05.md": "# Question 7\n\nThe probability is 0.43.",
    }
    statuses = [result.answers[0].status for result in grader.grade(write_class(files))]
    assert statuses == ["correct", "review", "review", "review", "wrong"]


def test_writeup_is_graded_on_its_declared_variant(run_cli):
    solution = run_cli("solution", "4.9a", "--seed", "7").stdout.split()[-1].rstrip(".")
    Path("s01.md").write_text(f"variant: seed 7\n\nQuestion 9\n\n(a) The fraction is {solution}.")
    assert solution != "0.2701"
    assert grader.check("s01.md").score == 1


FRAGMENTS = [text for _, text in flatten_answers(CORRECT) + flatten_answers(REVIEW)]
FRAGMENTS += ["Q4", "5.", "## 6", "7", "Ex 8", "9a", "Question 13", "Problem 14", "Chapter 2"]
FRAGMENTS += ["(a)", "b)", "(e)", "(h)", "```", "$$", "{", "(", "1e999", "0/0", "9^9^9", "(1.5, 2)"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=15),
    st.text("\n ", max_size=2),
)
def test_arbitrary_text_causes_no_grader_error(check_text, fragments, separator):
    result = check_text(separator.join(fragments), "s01.md")
    assert "grader_error" not in [*get_codes(result), *(answer.status for answer in result.answers)]
