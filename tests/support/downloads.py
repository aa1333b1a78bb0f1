"""Builds each LMS's download and gradebook file from a description of a class.

    uploads = [Upload(ONE, {"ch4.txt": "4.7: 0.752"}), Upload(TWO, text_entry="<p>4.7: 0.5</p>")]
    download = DOWNLOADS["canvas"](tmp_path / "download.zip", uploads)
    gradebook = GRADEBOOKS["canvas"](tmp_path / "gradebook.csv", [ONE, TWO, THREE])

Canvas, Moodle and Gradescope keep only a student's last attempt. Brightspace and Gradescope have
no text box, and Gradescope has no gradebook file.
"""

import csv
import io
import zipfile
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

TITLE = "Chapter 4"


class Student(NamedTuple):
    number: int
    first: str
    last: str
    group: str = ""

    @property
    def login(self):
        return f"s{self.number:02}"

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def sis_id(self):
        return f"S{self.number:06}"


class Upload(NamedTuple):
    student: Student
    files: dict[str, str | bytes] = frozendict()
    time: datetime = datetime(2026, 10, 5, 21, 41)  # local time; for Gradescope, UTC
    text_entry: str = ""  # HTML
    late: bool = False  # shown by Canvas only
    partners: tuple[Student, ...] = ()  # listed by Gradescope and Blackboard only
    comment: str = ""  # in Blackboard's download only


ONE, TWO, THREE = (Student(n, "Student", last) for n, last in enumerate(["One", "Two", "Three"], 1))


def get_roster_id(lms, student):
    """Return the id of `student` when the gradebook file of `lms` is the roster."""
    ids = {
        "canvas": str(4100 + student.number),
        "moodle": f"participant-{5500 + student.number}",
        "gradescope": student.email,
    }
    return ids.get(lms, student.login)


def create_zip(files):
    """Return a zip's bytes. `files` maps each name or `ZipInfo` to its content."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_zip(path, files):
    path.write_bytes(create_zip(files))
    return path


def select_last_uploads(uploads):
    return {upload.student: upload for upload in sorted(uploads, key=attrgetter("time"))}.values()


def write_canvas_download(path, uploads):
    files = {}
    for upload in select_last_uploads(uploads):
        name = "".join(filter(str.isalnum, upload.student.last + upload.student.first)).lower()
        prefix = f"{name}{'_LATE' * upload.late}_{4100 + upload.student.number}"
        for file, content in upload.files.items():
            files[f"{prefix}_{90000 + len(files)}_{file}"] = content
        if upload.text_entry:
            heading = f"{TITLE}: {upload.student.name}"
            files[f"{prefix}_text.html"] = (
                f"<html><head><title>{heading}</title></head>\n"
                f"<body>\n<h1>{heading}</h1>\n<div>\n{upload.text_entry}\n</div>\n</body></html>"
            )
    return write_zip(path, files)


def write_moodle_download(path, uploads, separator="_/"):
    """`separator="_"` gives the layout without directories."""
    files = {}
    for upload in select_last_uploads(uploads):
        prefix = f"{upload.student.name}_{5500 + upload.student.number}_assignsubmission"
        files |= {
            f"{prefix}_file{separator}{file}": content for file, content in upload.files.items()
        }
        if upload.text_entry:
            page = f"<!DOCTYPE html><html><body>{upload.text_entry}</body></html>"
            files[f"{prefix}_onlinetext{separator}onlinetext.html"] = page
    return write_zip(path, files)


def write_blackboard_download(path, uploads):
    files = {}
    for upload in uploads:
        prefix = f"{TITLE}_{upload.student.login}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}"
        students = (upload.student, *upload.partners)
        receipt = [
            *(f"Name: {student.name} ({student.login})" for student in students),
            f"Assignment: {TITLE}",
            f"Date Submitted: {upload.time:%A, %B %d, %Y %I:%M:%S %p} EDT",
            "Current Grade: Needs Grading\n\nSubmission Field:",
            upload.text_entry or "There is no student submission text data for this assignment.",
            "\nComments:",
            upload.comment or "There are no student comments for this assignment.",
            "\nFiles:",
        ]
        for file, content in upload.files.items():
            stored = f"{prefix}_{file.replace(' ', '20')}"
            receipt.append(f"\tOriginal filename: {file}\n\tFilename: {stored}\n")
            files[stored] = content
        files[f"{prefix}.txt"] = "\n".join(receipt)
    return write_zip(path, files)


def write_brightspace_download(path, uploads, separator="/"):
    """`separator=" - "` gives the layout without directories."""
    files = {"index.html": "<html></html>"}
    for upload in uploads:
        time = upload.time
        timestamp = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
        prefix = f"{3300 + upload.student.number}-7702 - {upload.student.name} - {timestamp}"
        files |= {f"{prefix}{separator}{file}": content for file, content in upload.files.items()}
    return write_zip(path, files)


def write_gradescope_download(path, uploads):
    files, index = {}, ["---"]
    for upload in select_last_uploads(uploads):
        directory = f"submission_{8000 + len(index)}"
        files |= {f"{directory}/{file}": content for file, content in upload.files.items()}
        index.append(f"{directory}:\n  :submitters:")
        for person in (upload.student, *upload.partners):
            index.append(f"  - :name: {person.name}\n    :sid: {person.sis_id}")
            index.append(f"    :email: {person.email}")
        index.append(f"  :created_at: {upload.time:%Y-%m-%d %H:%M:%S}.000000000 Z\n  :score: 0.0")
    files["submission_metadata.yml"] = "\n".join(index)
    return write_zip(path, {f"assignment_7001_export/{name}": files[name] for name in files})


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_canvas_gradebook(path, students, maximum=20, marks=frozendict()):
    """`marks` holds the column's existing cells, by login."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{TITLE} (7001)"]
    rows = [
        [*header, "Current Score"],
        ["    Points Possible", "", "", "", "", f"{maximum:.2f}", "(read only)"],
    ]
    for student in students:
        ids = [4100 + student.number, student.sis_id, student.login]
        name = f"{student.last}, {student.first}"
        rows.append([name, *ids, "Section 1", marks.get(student.login, ""), ""])
    return write_csv(path, rows, lineterminator="\n")


def write_moodle_gradebook(path, students, maximum=20, marks=frozendict()):
    header = ["Identifier", "Full name", "Email address", "Group", "Grade", "Maximum Grade"]
    rows = [[*header, "Last modified (grade)", "Feedback comments"]]
    for student in students:
        identity = [f"Participant {5500 + student.number}", student.name, student.email]
        mark = marks.get(student.login, "")
        rows.append([*identity, student.group, mark, f"{maximum:.2f}", "-", ""])
    return write_csv(path, rows, "utf-8-sig", lineterminator="\n")


def write_blackboard_gradebook(path, students, maximum=20, marks=frozendict()):
    header = ["Last Name", "First Name", "Username", "Student ID"]
    total = f"Total [Total Pts: up to {maximum} Score] |88000"
    rows = [[*header, total, f"{TITLE} [Total Pts: {maximum} Score] |88001"]]
    for student in students:
        identity = [student.last, student.first, student.login, student.sis_id]
        rows.append([*identity, "", marks.get(student.login, "")])
    return write_csv(path, rows, "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL)


def write_brightspace_gradebook(path, students, maximum=20, marks=frozendict()):
    column = f"{TITLE} Points Grade <Numeric MaxPoints:{maximum} Weight:5>"
    rows = [
        ["OrgDefinedId", "Username", "Last Name", "First Name", column, "End-of-Line Indicator"]
    ]
    for student in students:
        identity = [f"#{student.sis_id}", f"#{student.login}", student.last, student.first]
        rows.append([*identity, marks.get(student.login, ""), "#"])
    return write_csv(path, rows)


def read_mark_cells(gradebook):
    """Return each student's cell in the assignment's column."""
    content = gradebook.read_bytes()
    is_tsv = content.startswith(b"\xff\xfe")
    text = content.decode("utf-16" if is_tsv else "utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text), delimiter="\t" if is_tsv else ",")
    index = next(i for i, text in enumerate(header) if text == "Grade" or text.startswith(TITLE))
    return [row[index] for row in rows if row[0].strip() != "Points Possible"]


DOWNLOADS = {
    "canvas": write_canvas_download,
    "moodle": write_moodle_download,
    "blackboard": write_blackboard_download,
    "brightspace": write_brightspace_download,
    "gradescope": write_gradescope_download,
}
GRADEBOOKS = {
    "canvas": write_canvas_gradebook,
    "moodle": write_moodle_gradebook,
    "blackboard": write_blackboard_gradebook,
    "brightspace": write_brightspace_gradebook,
}
