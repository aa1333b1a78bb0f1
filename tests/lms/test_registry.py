"""What every registered LMS supports, and registering another."""

import sys
import zipfile
from datetime import UTC
from decimal import Decimal

import pytest
from support.collected import (
    MONDAY,
    SHEET,
    collect_download,
    collect_empty_files,
    collect_source,
    read_files,
    write_table,
)
from support.downloads import (
    DOWNLOADS,
    GRADEBOOKS,
    ONE,
    THREE,
    TWO,
    Upload,
    get_roster_id,
    write_zip,
)

from grader import lms as registry
from grader.gradebook.export import ExportMark, export_marks
from grader.submissions import Person, read_roster

ACME_MODULE = r"""
from .parsing import add_timestamp
from .system import Attempt, ColumnRole, Person, System

def create_attempt(fields, files):
    return add_timestamp(Attempt([Person(fields["id"])], files), fields["date"])

SYSTEM = System(
    name="Acme",
    path_pattern=r"learner (?P<id>\d+) on (?P<date>[\d-]+)/",
    create_attempt=create_attempt,
    index_name="manifest.xml",
    heading_patterns={ColumnRole.ID: "learner key"},
    non_student_pattern="ceiling",
    normalize_id=lambda role, cell: cell.removeprefix("acme:"),
    mark_heading_pattern=r"Result for (?P<title>.+)",
    max_points_row_pattern="ceiling",
    required_headings=["cohort"],
)
"""


@pytest.fixture
def registered_acme(tmp_path, monkeypatch):
    """Add one module to the package, and one name to the registry."""
    (tmp_path / "acme.py").write_text(ACME_MODULE)
    monkeypatch.setattr(registry, "__path__", [*registry.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "MODULE_NAMES", ["acme", *registry.MODULE_NAMES])
    registry.load_systems.cache_clear()
    yield
    registry.load_systems.cache_clear()
    del sys.modules["grader.lms.acme"], registry.acme


@pytest.mark.usefixtures("registered_acme")
def test_a_new_system_is_collected_and_exported(tmp_path):
    files = {"learner 72 on 2026-10-05/ch4.txt": SHEET["ch4.txt"], "manifest.xml": ""}
    gradebook_file = write_table(
        tmp_path,
        "Learner Key,Cohort,Result for Quiz,Result for Chapter 4\n"
        "Ceiling,,5,20\nacme:71,A,4,\nacme:72,B,3,\n",
    )
    collected = collect_source(
        write_zip(tmp_path / "class.zip", files), roster=read_roster(gradebook_file)
    )
    (submission,) = collected.submissions
    assert (submission.student, read_files(submission)) == ("72", SHEET)
    assert submission.submitted.date() == MONDAY.date()
    assert (collected.missing, collected.unmatched) == ([Person("71")], [])

    mark = ExportMark(submission.owner, Decimal(3), Decimal(4), is_pending=False)
    export_marks(gradebook_file, upload := tmp_path / "upload.csv", [mark], "Chapter 4")
    assert (
        upload.read_text()
        == "Learner Key,Cohort,Result for Chapter 4\nCeiling,,20\nacme:72,B,15.00\n"
    )


@pytest.mark.parametrize("is_unzipped", [False, True])
@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_download_is_detected_and_matched(tmp_path, lms, is_unzipped):
    scripts = {"my work.py": "import helper", "helper.py": "x = 1"}
    uploads = [Upload(ONE, {**scripts, ".DS_Store": ""}), Upload(TWO, SHEET)]
    source = DOWNLOADS[lms](tmp_path / "class.zip", uploads)
    if is_unzipped:
        with zipfile.ZipFile(source) as archive:
            archive.extractall(source := tmp_path / "unzipped")
    roster_lms = lms if lms in GRADEBOOKS else "blackboard"
    roster = read_roster(GRADEBOOKS[roster_lms](tmp_path / "roster.csv", [ONE, TWO, THREE]))
    (one, two), missing, unmatched = collect_source(source, roster=roster)
    assert (one.student, two.student) == (
        get_roster_id(roster_lms, ONE),
        get_roster_id(roster_lms, TWO),
    )
    assert (read_files(one), read_files(two)) == (scripts, SHEET)
    assert one.findings == two.findings == []
    assert len(one.code) == 2 and len({file.parent for file in one.files}) == 1
    assert (missing, unmatched) == ([roster[2]], [])


@pytest.mark.parametrize(
    ("lms", "separator"), [("moodle", "_"), ("moodle", "/"), ("brightspace", " - ")]
)
def test_alternative_layouts_are_detected(tmp_path, lms, separator):
    source = DOWNLOADS[lms](tmp_path / "class.zip", [Upload(ONE, SHEET)], separator)
    (submission,) = collect_source(source).submissions
    assert (read_files(submission), submission.person.name) == (SHEET, "Student One")


@pytest.mark.parametrize(
    ("lms", "id", "submitted"),
    [
        ("canvas", "4101", None),
        ("moodle", "participant-5501", None),
        ("blackboard", "s01", MONDAY),
        ("brightspace", "d2l-3301", MONDAY),
        ("gradescope", "s01@example.edu", MONDAY.replace(tzinfo=UTC)),
    ],
)
def test_ids_and_timestamps_without_a_roster(tmp_path, lms, id, submitted):
    (submission,) = collect_download(
        tmp_path, lms, Upload(ONE, SHEET, MONDAY, late=True)
    ).submissions
    assert (submission.student, submission.submitted) == (id, submitted)
    assert submission.late == (lms == "canvas")


@pytest.mark.parametrize(
    ("name", "person"),
    [
        ("एकविद्यार्थी_4101_90551_a.txt", Person("4101", "एक, विद्यार्थी")),
        ("หนึ่งนักเรียน_LATE_4101_90551_a.txt", Person("4101", "หนึ่ง, นักเรียน")),
        ("e\u0301le\u0300ve_4101_90551_a.txt", Person("4101", "Élève")),
        ("anon_4101_90551_a.txt", Person("4101", ONE.name)),
        ("anon_LATE_4101_90551_a.txt", Person("4101", ONE.name)),
        ("3301-7702 - Student One- Oct 5, 2026 941 PM - a.txt", Person("s01", ONE.name)),
        ("3301-7702 - s01 - Student One- Oct 5, 2026 941 PM/a.txt", Person("s01", ONE.name)),
    ],
)
def test_each_path_format_matches_its_student(tmp_path, name, person):
    (submission,), missing, _ = collect_empty_files(tmp_path, name, roster=[person])
    assert (submission.student, list(read_files(submission)), missing) == (person.id, ["a.txt"], [])
