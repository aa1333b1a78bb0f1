"""Answer digests, which tie a manual grade to the answer for which it was given."""

from pathlib import Path

import pytest
from support.gradebook import regrade_first_student

import grader
from grader.gradebook.automatic_marks import load_mark_rows
from grader.gradebook.store import open_gradebook

UNREAD_TABLE = "roc.b.table: my table is on the paper page 2 okay"


@pytest.mark.parametrize(
    ("sheets", "key", "expected_digest"),
    [
        pytest.param(["4.4d: Hardly any  rows are near."], "4.4d", "09701815a620ff6c", id="text"),
        pytest.param(["4.7: 0.752"], "4.7", "2cb37542953dfa25", id="variant"),
        pytest.param(["4.6b: see attached"], "4.6b", "976e6b2e29eaf148", id="reference"),
        pytest.param(["4.13c.accuracy: 0.56"], "4.13c.accuracy", "e0c7e6aa3fd7eb56", id="method"),
        pytest.param(["4.7: 0.752", "4.7: 0.5"], "4.7", "db93de19b574e290", id="files_differ"),
        pytest.param(
            [f"{UNREAD_TABLE}\nroc.b.error: 0.77"], "roc.b.error", "7afcfd7b04774b85", id="follows"
        ),
    ],
)
def test_digest_equals_that_of_the_first_release(
    run_cli, write_class, sheets, key, expected_digest
):
    files = {f"s1/{name}.txt": sheet for name, sheet in zip("ab", sheets, strict=False)}
    grader.grade(write_class(files), "marks", seed=7)
    with open_gradebook(Path("marks")) as gradebook:
        assert load_mark_rows(gradebook, "s1")[key].answer_digest == expected_digest


def test_manual_grade_stays_current_when_only_the_grader_changes(graded_class, monkeypatch):
    monkeypatch.setattr("grader.gradebook.automatic_marks.compute_answer_digest", lambda *_: "new")
    assert regrade_first_student().is_final
