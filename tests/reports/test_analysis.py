import numpy as np
import pytest

import grader
from grader.reports import analysis


def test_difficulty_and_discrimination_match_numpy(write_class):
    points = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0], [1, 1, 1]])
    expected = {"4.6b": "50", "4.7": "0.752", "4.9a": "0.27"}
    sheets = {
        f"s{index}.txt": "".join(
            f"{id}: {expected[id] if is_correct else 9}\n"
            for id, is_correct in zip(expected, row, strict=True)
        )
        for index, row in enumerate(points)
    }
    parts = list(
        analysis.compute_part_statistics(grader.grade(write_class(sheets), only=list(expected)))
    )
    assert [part.mean_credit for part in parts] == pytest.approx(points.mean(axis=0))
    rest_scores = points[:, 1:].sum(axis=1)
    assert parts[0].discrimination == pytest.approx(np.corrcoef(points[:, 0], rest_scores)[0, 1])


def test_pending_answers_are_excluded_from_difficulty(write_class):
    results = grader.grade(write_class({"s1.txt": "roc.a: A", "s2.txt": "roc.a: In my own words."}))
    assert next(analysis.compute_part_statistics(results)) == ("roc.a", 1, None, 1, 0, 1)


def test_pending_scores_are_excluded_from_the_histogram(write_class):
    results = grader.grade(write_class({"s1.txt": "4.6a: 0.378\n4.6b: 120", "s2.pdf": "%PDF"}))
    assert analysis.compute_histogram(results) == [(0, 1, 0), (1, 2, 1), (2, 3, 0)]


def test_shared_unexplained_answer_makes_the_key_suspect(write_class):
    answers = ["0.691", "69.1%", "0.6912", "0.752", "0.431", "0.431", "0.1"]
    sheets = {f"s{index}.txt": f"4.7: {text}" for index, text in enumerate(answers)}
    results = grader.grade(write_class(sheets))
    assert analysis.find_shared_answers(results) == [("4.7", "0.691", 3, 1, True)]
    (mistake,) = analysis.find_common_mistakes(results)
    assert (mistake.code, mistake.student_count) == ("prior_left_out", 2)
    assert analysis.compute_histogram(results) == [(0, 1, 6), (1, 2, 1)]
