"""Reads a roster, and assigns submissions to its students and groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..lms import load_systems
from ..lms.parsing import sanitize_id
from ..lms.system import NAME_ROLES, ColumnRole, Person
from ..model.codes import Finding, FindingCode
from ..model.errors import UsageError
from .matching import fold_case, get_name_key, match_people
from .records import CollectedClass, Submission
from .spreadsheets import SEPARATORS, Spreadsheet, SpreadsheetRow, read_spreadsheet

# Each LMS adds to these two. A heading is matched in lower case, with only letters and digits.
HEADING_PATTERNS = {
    ColumnRole.ID: "id",
    ColumnRole.LOGIN: "(your)?(username|login(id)?|netid|userid)",
    ColumnRole.STUDENT_NUMBER: "(your)?(student(id|no|num|number|idnumber)|idnumber|sid)",
    ColumnRole.OTHER_ID: "alias(es)?",
    ColumnRole.EMAIL: "(your|student)?email(address)?",
    ColumnRole.FULL_NAME: "student|(your|full|student|students)?name",
    ColumnRole.FIRST_NAME: "(first|given|fore)names?",
    ColumnRole.LAST_NAME: "(last|family|sur)name",
    ColumnRole.GROUP: "(group|team)(name)?",
}
NON_STUDENT_PATTERN = "(grand )?total|average|mean"
EMPTY_CELLS = ("", "-", "n/a", "#n/a", "none", "null", "anonymous")
NON_ID_ROLES = (*NAME_ROLES, ColumnRole.GROUP)


def get_column_role(heading: str) -> ColumnRole | None:
    spellings = re.sub(r"[\W_]", "", heading).lower(), heading.strip().lower()
    for patterns in [HEADING_PATTERNS, *(system.heading_patterns for system in load_systems())]:
        for role, pattern in patterns.items():
            if any(re.fullmatch(pattern, spelling) for spelling in spellings):
                return role
    return None


def read_roster(path: Path) -> list[Person]:
    """Read an LMS's gradebook file, a table with id, name or email columns, or a list of ids."""
    table = read_spreadsheet(path, get_column_role)
    is_list = not any(
        any(row.cells[1:]) or set(row.get_cell(0)) & set(SEPARATORS) for row in table.rows
    )
    if is_list and not table.header:
        table = table._replace(header=["id"])
    people: dict[str, Person] = {}
    for row, person in iter_people(table):
        # An identical row may be repeated, but two rows with only a name could be two people.
        previous = people.get(fold_case(person.id))
        if previous and (previous != person or previous.id == previous.name):
            raise UsageError(
                f"{path}, line {row.line_number}: {person.id} is on another row too. "
                "Give each student one row, with an id of their own."
            )
        if person.id:
            people[fold_case(person.id)] = person
    if not people:
        raise UsageError(f"{path} lists no students.")
    return list(people.values())


def iter_people(table: Spreadsheet) -> Iterator[tuple[SpreadsheetRow, Person]]:
    """Yield each student row with its person, whose id is empty if the row identifies nobody."""
    roles = list(map(get_column_role, table.header))
    if not set(roles) - {None, ColumnRole.GROUP}:
        raise UsageError(
            f"{table.path} has no column that says who a row is about. "
            "Head one `id`, `username`, `email` or `name`."
        )
    columns = [(role, i) for role in ColumnRole for i, other in enumerate(roles) if other is role]
    patterns = [NON_STUDENT_PATTERN, *(system.non_student_pattern for system in load_systems())]
    non_student = re.compile("|".join(filter(None, patterns)), re.IGNORECASE)
    for row in table.rows:
        cells = [(role, row.get_cell(index)) for role, index in columns]
        cells = [(role, cell) for role, cell in cells if cell.lower() not in EMPTY_CELLS]
        if all(map(non_student.fullmatch, [cell for _, cell in cells] or row.cells[:1])):
            continue
        ids = [parse_id_cell(role, cell) for role, cell in cells if role not in NON_ID_ROLES]
        ids = list(dict.fromkeys(filter(None, ids)))
        if rounded := [id for id in ids if re.fullmatch(r"\d[.,]\d+E\+\d+", id)]:
            raise UsageError(
                f"{table.path}, line {row.line_number}: a spreadsheet has rounded an id to "
                f"{rounded[0]}. Download the file again, or format the column as text."
            )
        by_role = defaultdict(str, cells)
        name_parts = f"{by_role[ColumnRole.FIRST_NAME]} {by_role[ColumnRole.LAST_NAME]}"
        name = " ".join((by_role[ColumnRole.FULL_NAME] or name_parts).split())
        id = sanitize_id(ids[0] if ids else name)
        aliases = tuple(other for other in ids if other != id)
        yield row, Person(id, name, aliases, by_role[ColumnRole.GROUP])


def parse_id_cell(role: ColumnRole, cell: str) -> str:
    for system in load_systems():
        if system.normalize_id:
            cell = system.normalize_id(role, cell)
    id = re.sub(r"^(\d+)\.0$", r"\1", cell.lstrip("'"))  # a spreadsheet may add ' or .0
    return id.lower() if "@" in id else id


def apply_roster(
    submissions: Sequence[Submission], roster: Sequence[Person], group_work: bool
) -> CollectedClass:
    """Give each submission its roster id, and share each group's submission among its members.

    A group may be a tutorial, so a submission is shared only if it has the group's name or if
    `group_work` is true.
    """
    groups = defaultdict(list)
    for person in roster:
        if person.group:
            groups[person.group].append(person)
    # An LMS files a group's submission under a simplified form of the group's name.
    key_counts = Counter(map(get_name_key, groups))
    groups_by_key = {key: group for group in groups if key_counts[key := get_name_key(group)] == 1}
    roster_ids = {id for person in roster for id in person.ids}
    group_submissions, individual_submissions = defaultdict(list), []
    for submission in submissions:
        name = submission.owner.name or submission.student
        if name not in roster_ids and (group := groups_by_key.get(get_name_key(name))):
            group_submissions[group].append(submission)
        else:
            individual_submissions.append(submission)
    matched, unmatched = match_submissions(individual_submissions, roster)
    for group, members in groups.items():
        if group_work or group_submissions[group]:
            shared = share_submission(group_submissions[group], members, matched)
            matched |= {submission.student: submission for submission in shared}
        # A submission with the group's name is kept even if every member has an individual one.
        assigned_files = [matched[member.id].files for member in members if member.id in matched]
        unmatched += [
            flag_unmatched(submission, "could not be given to its group's members")
            for submission in group_submissions[group]
            if not any(files is submission.files for files in assigned_files)
        ]
    missing = [person for person in roster if person.id not in matched]
    unmatched_ids = [submission.student for submission in unmatched]
    return CollectedClass([*matched.values(), *unmatched], missing, unmatched_ids)


def match_submissions(
    submissions: Sequence[Submission], roster: Sequence[Person]
) -> tuple[dict[str, Submission], list[Submission]]:
    """Return the submissions that match `roster`, by roster id, and those that do not."""
    owners = [submission.owner for submission in submissions]
    matches = match_people(owners, roster)
    roster_ids = {fold_case(person.id) for person in roster}
    people = {}  # by their id in the source
    for owner, match in zip(owners, matches, strict=True):
        if match.row is not None:
            # The download's ids are kept, since the LMS's gradebook file uses them.
            _, *aliases = dict.fromkeys(roster[match.row].ids + owner.ids)
            people[owner.id] = roster[match.row]._replace(aliases=tuple(aliases))
        elif fold_case(owner.id) in roster_ids:
            people[owner.id] = owner._replace(id=f"{owner.id}-unmatched", aliases=owner.ids)
        else:
            people[owner.id] = owner
    matched, unmatched = {}, []
    for submission, match in zip(submissions, matches, strict=True):
        partners = [people[id].id if id in people else id for id in submission.partners]
        submission = submission.assign_to(people[submission.student], partners)
        if match.row is None:
            unmatched.append(flag_unmatched(submission, match.problem))
        else:
            matched[submission.student] = submission
    return matched, unmatched


def share_submission(
    group_submissions: Sequence[Submission],
    members: Sequence[Person],
    matched: Mapping[str, Submission],
) -> list[Submission]:
    """Return a copy of the group's only submission for each member who is not in `matched`."""
    recipients = [member for member in members if member.id not in matched]
    individual_submissions = [matched[member.id] for member in members if member.id in matched]
    candidates = group_submissions or individual_submissions
    if not candidates or not recipients:
        return []
    if len(candidates) > 1:
        message = "Several in this group handed in work, so none was taken for this student."
        finding = Finding(FindingCode.UNCLEAR_GROUP, message)
        return [Submission(member.id, [], [finding], person=member) for member in recipients]
    if not group_submissions:  # the submitter's copy must list the partners too
        recipients.insert(0, candidates[0].owner)
    return [
        candidates[0].assign_to(member, [other.id for other in recipients if other != member])
        for member in recipients
    ]


def flag_unmatched(submission: Submission, problem: str) -> Submission:
    return submission.add_finding(FindingCode.UNMATCHED, f"{submission.owner.label} {problem}.")
