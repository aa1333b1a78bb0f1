"""Reading a roster, and sharing a group's submission."""

import pytest
from support.collected import (
    SHEET,
    collect_download,
    collect_empty_files,
    get_student_ids,
    read_files,
    write_table,
)
from support.downloads import ONE, TWO, Upload
from support.helpers import get_codes

from grader import UsageError
from grader.submissions import Person, read_roster

TEAMS = [Person("s01", group="Team A"), Person("s02", group="Team A"), Person("s03", group="B")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s01\n\ns01\n", Person("s01")),
        ("Week 4\n\nName;Student_ID\nOne, Student;007", Person("007", "One, Student")),
        ("\ufeffE-mail\tTeam\r\nS01@example.edu \tA\r\n\t\r\n", Person(ONE.email, group="A")),
        ('Surname, First name, id, SID\nOne, "Student", 1, S1', Person("1", ONE.name, ("S1",))),
    ],
)
def test_each_roster_format_is_read(tmp_path, text, expected):
    assert read_roster(write_table(tmp_path, text)) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id", "no students"),
        ("s01,Student One", "who a row is about"),
        ("s01;Student One", "who a row is about"),
        ("id,name\ns01,Student One\ns01,Student Two", "line 3"),
        ("name\nStudent One\nStudent One", "line 3"),
        ("id\n1.23457E+11", "rounded"),
    ],
)
def test_an_invalid_roster_raises_a_usage_error(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read_roster(write_table(tmp_path, text))


@pytest.mark.parametrize("lms", ["gradescope", "blackboard"])
def test_partners_listed_in_a_download_share_the_submission(tmp_path, lms):
    roster = [Person(student.login, aliases=(student.email,)) for student in (ONE, TWO)]
    upload = Upload(ONE, SHEET, partners=(TWO,))
    one, two = collect_download(tmp_path, lms, upload, roster=roster).submissions
    assert (one.partners, two.partners, read_files(two)) == (["s02"], ["s01"], SHEET)


@pytest.mark.parametrize(
    ("name", "group_work"),
    [
        ("s02.txt", True),
        ("Team A_7_assignsubmission_file/a.txt", False),
        ("teama_4101_90551_a.txt", False),
    ],
)
def test_a_roster_group_shares_its_submission(tmp_path, name, group_work):
    collected = collect_empty_files(tmp_path, name, roster=TEAMS, group_work=group_work)
    (one, two), missing, unmatched = collected
    assert one.files == two.files != []
    assert (one.partners, two.partners, missing, unmatched) == (["s02"], ["s01"], TEAMS[2:], [])


def test_an_individual_submission_is_not_shared_without_group_work(tmp_path):
    collected = collect_empty_files(tmp_path, "s02.txt", roster=TEAMS)
    assert (get_student_ids(collected), collected.missing) == (["s02"], [TEAMS[0], TEAMS[2]])


def test_a_group_with_several_submissions_shares_none(tmp_path):
    roster = [person._replace(group="A") for person in TEAMS]
    collected = collect_empty_files(tmp_path, "s01.txt", "s02.txt", roster=roster, group_work=True)
    one, two, three = collected.submissions
    assert (*read_files(one), *read_files(two)) == ("s01.txt", "s02.txt")
    assert (three.files, get_codes(three)) == ([], ["unclear_group"])


def test_numbered_groups_are_not_confused_with_ids_or_each_other(tmp_path):
    roster = [Person("11", group="1.1"), Person("2", group="11"), Person("3", group="2")]
    collected = collect_empty_files(tmp_path, "11.txt", "2.txt", roster=roster)
    assert get_student_ids(collected) == ["2", "11"]


def test_a_group_submission_is_kept_when_every_member_has_an_individual_one(tmp_path):
    assert collect_empty_files(tmp_path, "s03.txt", "B.txt", roster=TEAMS).unmatched == ["B"]
