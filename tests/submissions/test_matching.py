"""Matching students to a roster by id and by name."""

from support.collected import SHEET, collect_download, get_student_ids
from support.downloads import ONE, TWO, Student, Upload

from grader.submissions import Person


def test_students_with_the_same_name_are_matched_only_by_id(tmp_path):
    uploads = [Upload(ONE, SHEET), Upload(Student(4, "Student", "One"), SHEET)]
    roster = [Person("s01", "Student One"), Person("s04", "One, Student")]
    for people in (roster, roster[:1]):
        collected = collect_download(tmp_path, "brightspace", *uploads, roster=people)
        assert (collected.unmatched, collected.missing) == (["d2l-3301", "d2l-3304"], people)
        assert "s01" in collected.submissions[0].findings[0].message
    roster = [roster[0]._replace(aliases=("d2l-3304",)), roster[1]._replace(aliases=("d2l-3301",))]
    collected = collect_download(tmp_path, "brightspace", *uploads, roster=roster)
    assert get_student_ids(collected) == ["s01", "s04"]


def test_a_conflicting_id_prevents_a_match_by_name(tmp_path):
    roster = [Person("4109", ONE.name)]
    collected = collect_download(tmp_path, "canvas", Upload(ONE, SHEET), roster=roster)
    assert collected.unmatched == ["4101"]


def test_an_id_and_a_name_from_different_rows_match_neither(tmp_path):
    roster = [Person("4101", TWO.name), Person("4102", ONE.name)]
    collected = collect_download(tmp_path, "canvas", Upload(ONE, SHEET), roster=roster)
    assert (collected.unmatched, collected.missing) == (["4101-unmatched"], roster)
