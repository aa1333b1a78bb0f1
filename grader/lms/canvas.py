"""Canvas. A download has paths such as `onestudent_LATE_4101_90551_answers.txt`."""

import re
from collections import Counter
from collections.abc import Iterator

from .parsing import replace_text_entry
from .system import Attempt, ColumnRole, PathFields, Person, SourceFile, System

REUPLOAD_SUFFIX = r"-(\d\d?|[\da-f]{8}-[\da-f-]{27})(?=\.\w+$)"
DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".npy", ".npz")


def create_attempt(fields: PathFields, files: list[SourceFile]) -> Attempt:
    name = "" if fields["name"] == "anon" else fields["name"]  # this form keeps the user id
    person = Person(fields["id"], name)
    attempt = Attempt([person], list(restore_file_names(files)), late=bool(fields["late"]))
    return replace_text_entry(attempt, "text.html", header_pattern=r"(?s)\A.*?</h1>")


def restore_file_names(files: list[SourceFile]) -> Iterator[SourceFile]:
    """Remove the suffix that Canvas adds on a second upload, which would break `import helper`."""
    original_names = [re.sub(REUPLOAD_SUFFIX, "", file.name) for file in files]
    name_counts = Counter(original_names)
    for file, name in zip(files, original_names, strict=True):
        is_renamed = name != file.name and name_counts[name] == 1
        if is_renamed:
            yield file._replace(name=name)
        if not is_renamed or name.endswith(DATA_SUFFIXES):  # code may open data by either name
            yield file


SYSTEM = System(
    name="Canvas",
    path_pattern=(
        # Ruby's word characters include combining marks, and Python's do not.
        r"(?:(?P<name>[a-z\d_\x80-\U0010ffff]*?)_)??(?P<late>LATE_|late_)?"
        r"(?P<id>\d{2,}|anon_[A-Za-z\d]{5})_"
        r"(?:(?P<serial>\d{3,})_|(?=(?:text|link)\.html$))"
    ),
    create_attempt=create_attempt,
    heading_patterns={
        ColumnRole.STUDENT_NUMBER: "(your)?sis(user)?id",
        ColumnRole.OTHER_ID: "sisloginid|integrationid|canvas(user)?id",
    },
    non_student_pattern="points possible|manual posting|muted",
    anonymous_id_prefix="anon_",
    mark_heading_pattern=r"(?P<title>.+) \(\d+\)",
    max_points_row_pattern=r"points possible|\(read only\)",
    required_headings=["root account", "section"],
)
