"""Brightspace. A download has paths such as `3301-77 - Student One - Oct 5, 2026 941 PM/a.txt`."""

from .parsing import add_timestamp
from .system import NAME_ROLES, Attempt, ColumnRole, PathFields, Person, SourceFile, System


def create_attempt(fields: PathFields, files: list[SourceFile]) -> Attempt:
    person = Person(f"d2l-{fields['id']}", fields["name"])  # an internal id, not the OrgDefinedId
    timestamp = "{date} {hour}:{minute}{am_pm}".format_map(fields)
    return add_timestamp(Attempt([person], files), timestamp)


def strip_id_prefix(role: ColumnRole, cell: str) -> str:
    """Remove the `#` before an id, and any apostrophe that a spreadsheet has put before that."""
    return cell.lstrip("#'")


SYSTEM = System(
    name="Brightspace",
    path_pattern=(
        r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<date>(?:(?!- )[^/]){0,20}?\d{4}[^/ ]{0,6}) "
        r"(?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?P<am_pm>\s?(?i:[AP]\.?M\.?))?(?:/| - |$)"
    ),
    create_attempt=create_attempt,
    index_name="index.html",
    heading_patterns={ColumnRole.STUDENT_NUMBER: "(your)?orgdefinedid"},
    normalize_id=strip_id_prefix,
    mark_heading_pattern=r"(?P<title>.+) Points Grade(?: <Numeric MaxPoints:(?P<max>[\d.,]+).*>)?",
    required_headings=["end-of-line indicator"],
    omitted_roles=[*NAME_ROLES, ColumnRole.EMAIL],
)
