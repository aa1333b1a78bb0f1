"""The participant and team ids in a Moodle download."""

import pytest
from support.collected import (
    collect_empty_files,
    get_student_ids,
)

from grader.submissions import Person


@pytest.mark.parametrize(
    ("name", "roster_name", "expected_id"),
    [
        ("Team A", "Student One", "participant-7-unmatched"),
        ("Otters", "Student One", "participant-7-unmatched"),
        ("Team A", "", "participant-7-unmatched"),
        ("Student ONeil", "O'Neil, Student", "participant-7"),
        ("Team A-Student One", "Student One", "participant-7"),
        ("Participant", "Student One", "participant-7"),
    ],
)
def test_a_participant_id_matches_only_with_a_compatible_name(
    tmp_path, name, roster_name, expected_id
):
    path = f"{name}_7_assignsubmission_file/a.txt"
    collected = collect_empty_files(tmp_path, path, roster=[Person("participant-7", roster_name)])
    assert get_student_ids(collected) == [expected_id]
