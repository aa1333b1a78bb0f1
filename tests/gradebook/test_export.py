"""Writing the upload from an LMS's gradebook file."""

from decimal import Decimal

import openpyxl
import pytest
from support.downloads import (
    DOWNLOADS,
    GRADEBOOKS,
    ONE,
    THREE,
    TWO,
    Student,
    Upload,
    get_roster_id,
    read_mark_cells,
)

from grader import UsageError
from grader.gradebook.export import ExportMark, OverwrittenCell, export_marks
from grader.reports.summary import format_export_summary
from grader.submissions import Person, collect_class, read_roster
from grader.submissions.roster import get_column_role
from grader.submissions.spreadsheets import read_spreadsheet

FOUR, FIVE = Student(4, "Student", "Four"), Student(5, "Student", "Five")


def create_mark(person, score=7, max_score=8, is_pending=False):
    person = Person(person) if isinstance(person, str) else person
    return ExportMark(person, Decimal(score), Decimal(max_score), is_pending)


@pytest.fixture
def export(tmp_path):
    """Export to a gradebook file with this content. Return the upload's bytes and the result."""

    def run_export(content, *marks, column=None):
        source = tmp_path / "in.csv"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = export_marks(source, tmp_path / "out.csv", marks or [create_mark("s01")], column)
        return (tmp_path / "out.csv").read_bytes(), result

    return run_export


@pytest.mark.parametrize("lms", GRADEBOOKS)
def test_export_fills_and_summarizes_each_gradebook_file(tmp_path, lms):
    write_gradebook, students = GRADEBOOKS[lms], [ONE, TWO, THREE, FOUR, FIVE]
    old_cells = {"s02": "3", "s03": "4", "s04": "EX"}
    source = write_gradebook(tmp_path / "in.csv", students, marks=old_cells)
    one, two, three, four, five = read_roster(source)
    marks = [
        create_mark(one),
        create_mark(two, 0),
        create_mark(three, is_pending=True),
        create_mark(four),
        create_mark("s09"),
    ]
    result = export_marks(source, tmp_path / "out.csv", marks, None)
    assert read_mark_cells(tmp_path / "out.csv") == ["17.50", "0.00"]
    assert [person.id for person in read_roster(tmp_path / "out.csv")] == [one.id, two.id]
    assert (result.maximum, result.scaled) == (20, True)
    assert result.written == {one.id: Decimal("17.5"), two.id: 0}
    assert result.changed == [OverwrittenCell(two.id, "3", "0.00")]
    assert (result.pending, result.excused) == ([three.id], [four.id])
    assert (result.without_mark, result.without_row) == ([five], [Person("s09")])


@pytest.mark.parametrize("roster", [[], [Person("x7", ONE.name), Person("x8", TWO.name)]])
@pytest.mark.parametrize("lms", GRADEBOOKS)
def test_a_collected_student_matches_their_gradebook_row(tmp_path, lms, roster):
    download = DOWNLOADS[lms](tmp_path / "class.zip", [Upload(TWO, {"a.txt": ""})])
    (submission,) = collect_class(
        download, tmp_path / "temp", roster=roster, column_id=str
    ).submissions
    source = GRADEBOOKS[lms](tmp_path / "in.csv", [ONE, TWO])
    export_marks(source, tmp_path / "out.csv", [create_mark(submission.person)], None)
    assert read_mark_cells(tmp_path / "out.csv") == ["17.50"]
    assert read_roster(tmp_path / "out.csv")[0].id == get_roster_id(lms, TWO)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            'Name,ID,A (1),Notes\r\n"É, ""x""\n,",s01,,"old"\n\n',
            'Name,ID,A (1)\r\n"É, ""x""\n,",s01,7.00\n',
        ),
        (
            'sep=;\n"ID";"A (1)"\nPoints Possible;"20,00"\n"s01";""',
            '"ID";"A (1)"\nPoints Possible;"20,00"\n"s01";"17,50"',
        ),
        ("ID;A (1)\ns02;1,5\ns01;-\n", "ID;A (1)\ns01;7,00\n"),
        ('ID,A (1)\ns02,"1,5"\ns01,\n', 'ID,A (1)\ns01,"7,00"\n'),
        ("ID,Name,A (1)\ns01\n", "ID,Name,A (1)\ns01,,7.00\n"),
        ("Name,ID,A (1)\n,s01,\n", "Name,ID,A (1)\n,s01,7.00\n"),
        ("ID,A (1)\nPoints\xa0Possible,16\ns01,\n", "ID,A (1)\nPoints\xa0Possible,16\ns01,14.00\n"),
        (
            "Student,ID,A (1),Total\nPunkte,,16,(read only)\nx,s01,,\n",
            "Student,ID,A (1)\nPunkte,,16\nx,s01,14.00\n",
        ),
        ("ID,A (1)\ns01,7.0\n", "ID,A (1)\ns01,7.0\n"),
        (
            'ID,A (1)\nPoints Possible,"1,000.00"\ns01,\n',
            'ID,A (1)\nPoints Possible,"1,000.00"\ns01,875.00\n',
        ),
        (
            "Username,Assignment: A (Real),Course total (Real)\ns01,-,-\n",
            "Username,Assignment: A (Real)\ns01,7.00\n",
        ),
    ],
)
def test_the_upload_keeps_the_files_spelling_and_encoding(export, encoding, content, expected):
    bom = "\ufeff" * (encoding == "utf-16-be")
    written, _ = export((bom + content).encode(encoding))
    assert written == (bom + expected).encode(encoding)


@pytest.mark.parametrize(
    ("lms", "expected"),
    [
        ("canvas", "Student|ID|SIS User ID|SIS Login ID|Section|Chapter 4 (7001)"),
        ("moodle", "Identifier|Full name|Email address|Grade|Last modified (grade)"),
        (
            "blackboard",
            "Last Name|First Name|Username|Student ID|Chapter 4 [Total Pts: 20 Score] |88001",
        ),
        (
            "brightspace",
            "OrgDefinedId|Username|Chapter 4 Points Grade <Numeric MaxPoints:20 Weight:5>|"
            "End-of-Line Indicator",
        ),
    ],
)
def test_the_upload_has_only_the_identity_and_mark_columns(tmp_path, lms, expected):
    source = GRADEBOOKS[lms](tmp_path / "in.csv", [ONE])
    export_marks(source, tmp_path / "out.csv", [create_mark(*read_roster(source))], None)
    assert "|".join(read_spreadsheet(tmp_path / "out.csv", get_column_role).header) == expected


def test_a_moodle_team_id_does_not_match_a_participant_row(export):
    content = "Identifier,Full name,Grade\nParticipant 7,Student One,"
    _, result = export(content, create_mark(Person("participant-7", "Team A")))
    assert result.written == {}


@pytest.mark.parametrize("column", ["b", "B (2)"])
def test_a_column_is_named_by_title_or_heading(export, column):
    written, result = export("ID,A (1),B (2)\ns01,,", column=column)
    assert (written, result.column, result.maximum) == (
        b"ID,B (2)\ns01,7.00",
        "B (2)",
        None,
    )


def test_halves_round_up(export):
    _, result = export("ID,A (1)\nPoints Possible,1\ns01,", create_mark("s01", 1))
    assert result.written == {"s01": Decimal("0.13")}


def test_an_ambiguous_name_gets_no_mark(export):
    content = "ID,Name,A (1)\ns01,Student One,\ns04,Student One,"
    written, result = export(content, create_mark(person := Person("d2l-3301", ONE.name)))
    assert (written, result.without_row) == (b"ID,Name,A (1)\n", [person])


def test_a_conflicting_id_prevents_a_match_by_name(export):
    _, result = export("ID,Name,A (1)\n4101,Student One,", create_mark(Person("4109", ONE.name)))
    assert result.written == {}


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("ID,A (1),B (2)\ns01,,", None, r"several.*\n  A \(1\)\n  B \(2\)"),
        ("ID,A (1),A (2)\ns01,,", "A", "several"),
        ("ID,A (1)\ns01,", "ID", r"called ID.*\n  A \(1\)"),
        (
            "Username,A [Total Pts: 20 Letter] |1\ns01,",
            None,
            "no column of points.* Blackboard, Brightspace, Canvas or Moodle,",
        ),
        ('Username,"A [Total Pts: 1,000 Score] |1"\ns01,', None, "out of 1,000"),
        ("ID,A (1)\nPoints Possible,0\ns01,", None, "out of 0"),
        ("", None, "is empty"),
        ("ID,A (1)", None, "no students"),
    ],
)
def test_an_invalid_gradebook_file_raises_and_writes_nothing(
    export, tmp_path, content, column, message
):
    with pytest.raises(UsageError, match=message):
        export(content, column=column)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_workbook_is_rejected(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["ID", "A (1)"])
    workbook.active.append(["s01"])
    workbook.save(tmp_path / "in.xlsx")
    with pytest.raises(UsageError, match="as CSV"):
        export_marks(tmp_path / "in.xlsx", tmp_path / "out.csv", [], None)


def test_the_gradebook_itself_is_never_written(tmp_path):
    source = GRADEBOOKS["canvas"](tmp_path / "in.csv", [ONE])
    (tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(UsageError, match="gradebook itself"):
        export_marks(source, tmp_path / "link.csv", [create_mark("s01")], None)


def test_a_failed_write_preserves_the_previous_upload(export, tmp_path, monkeypatch):
    def raise_disk_full(source, target):
        raise OSError(28, "No space left on device")

    written, _ = export("ID,A (1)\ns01,")
    monkeypatch.setattr("pathlib.Path.replace", raise_disk_full)
    with pytest.raises(UsageError, match="No space"):
        export("ID,A (1)\ns01,", create_mark("s01", 1))
    assert (tmp_path / "out.csv").read_bytes() == written
    assert len(list(tmp_path.iterdir())) == 2


def test_every_overwritten_mark_is_listed_and_no_placeholder(export):
    old_cells = {f"s{n:02}": "Needs Grading" if n < 10 else "3" for n in range(1, 21)}
    rows = "".join(f"\n{id},{cell}" for id, cell in old_cells.items())
    _, result = export(f"ID,A (1){rows}", *map(create_mark, old_cells))
    summary = format_export_summary(result, width=100)
    assert (summary.count("3 -> 7.00"), "Needs" in summary) == (11, False)
