"""The interface of an LMS module: the `System` that it defines, and the records that it returns."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from enum import Enum, auto
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple, Self

from ..model.codes import Finding

type PathFields = Mapping[str, str]  # the named groups of `System.path_pattern`; "" if absent


class Person(NamedTuple):
    """A student's identity, from a roster or a download. Gradebooks store its fields."""

    id: str  # stable, and safe as a file name
    name: str = ""
    aliases: tuple[str, ...] = ()  # LMS user id, SIS id, login, email, participant id
    group: str = ""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.aliases)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


class SourceFile(NamedTuple):
    """A file that has not been unpacked yet."""

    name: str  # a relative path, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def from_text(cls, name: str, text: str) -> Self:
        content = text.encode(errors="replace")
        return cls(name, len(content), lambda: BytesIO(content))


class Attempt(NamedTuple):
    """One upload or form response, as its source describes it."""

    people: Sequence[Person]
    files: Sequence[SourceFile] = ()
    paths: Sequence[Path] = ()  # files and directories that are read without being copied
    submitted: datetime | None = None
    late: bool = False
    findings: Sequence[Finding] = ()
    answered_ids: Sequence[str] = ()  # the non-empty fields of a form
    comment: str = ""  # sent with the files, and not graded


class ColumnRole(Enum):
    """What a roster column contains. A person's id is the first non-empty id, in this order."""

    PARTICIPANT_ID = auto()  # valid for one assignment only
    ID = auto()
    LOGIN = auto()
    STUDENT_NUMBER = auto()
    OTHER_ID = auto()
    EMAIL = auto()
    FULL_NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    GROUP = auto()


NAME_ROLES = (ColumnRole.FULL_NAME, ColumnRole.FIRST_NAME, ColumnRole.LAST_NAME)


class System(NamedTuple):
    """Everything that is specific to one LMS. Each pattern is a regular expression."""

    name: str

    # The download. `path_pattern` matches the prefix that the LMS adds to a file's path. Files
    # with equal named groups form one attempt, except that a group `serial` is unique to a file.
    path_pattern: str
    create_attempt: Callable[[PathFields, list[SourceFile]], Attempt]  # gets unprefixed files
    index_name: str = ""  # a file that the LMS adds, which belongs to no student
    # Completes the attempts from the index. If it is set, a download must contain the index.
    apply_index: Callable[[SourceFile, list[Attempt]], list[Attempt]] | None = None

    # Students. A roster does not name its LMS, so these fields apply to every roster.
    # A heading is matched in lower case, both as written and without spaces and punctuation.
    heading_patterns: Mapping[ColumnRole, str] = frozendict()
    non_student_pattern: str = ""  # matches the name or id cell of a row that is not a student
    normalize_id: Callable[[ColumnRole, str], str] | None = None  # converts a roster's id cell
    anonymous_id_prefix: str = ""  # of ids for anonymous grading, which no gradebook file has
    team_id_prefix: str = ""  # of ids that may denote either a student or a team

    # The gradebook file. Patterns ignore case, and headings are in lower case.
    mark_heading_pattern: str = ""  # has a group `title`, and optionally a group `max`
    max_points_row_pattern: str = ""  # matches a cell in the row of each column's maximum
    max_points_heading: str = ""  # of the column of each row's maximum
    required_headings: Sequence[str] = ()  # an upload needs these as well as ids and marks
    omitted_roles: Sequence[ColumnRole] = ()  # an upload must not have these
