"""Moodle. A download has paths such as `Student One_5501_assignsubmission_file/answers.txt`."""

import re

from .parsing import replace_text_entry, sanitize_id
from .system import Attempt, ColumnRole, PathFields, Person, SourceFile, System

# Moodle's number is not a user id. The prefix keeps it from matching a student number.
ID_PREFIX = "participant-"


def create_attempt(fields: PathFields, files: list[SourceFile]) -> Attempt:
    name = "" if fields["name"] == "Participant" else fields["name"]
    id = ID_PREFIX + fields["id"] if fields["id"] else sanitize_id(fields["name"])
    return replace_text_entry(Attempt([Person(id, name)], files), "onlinetext.html")


def add_id_prefix(role: ColumnRole, cell: str) -> str:
    match = re.fullmatch(r"Participant\s*(\d+)", cell)
    return ID_PREFIX + match[1] if match and role is ColumnRole.PARTICIPANT_ID else cell


SYSTEM = System(
    name="Moodle",
    path_pattern=(
        r"(?P<name>[^/]+?)_(?:(?P<id>\d+)_|_)?assignsubmission_(?:file|onlinetext)(?:_?/|_|$)"
    ),
    create_attempt=create_attempt,
    heading_patterns={ColumnRole.PARTICIPANT_ID: "identifier"},
    normalize_id=add_id_prefix,
    team_id_prefix=ID_PREFIX,
    mark_heading_pattern=r"Grade|\w[\w ]*: (?P<title>.+) \(Real\)",
    max_points_heading="maximum grade",
    required_headings=["last modified (grade)", "last downloaded from this course"],
)
