"""Finds the attempts in a source, and builds each student's submission from the latest one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path, PurePosixPath
lazy import zipfile

from ..lms import load_systems
from ..lms.parsing import sanitize_id, translate_read_errors
from ..lms.system import Attempt, Person, SourceFile, System
from ..model.codes import Finding, FindingCode
from ..model.errors import UnreadableError, UsageError
from ..model.ids import get_sort_key
from ..utils.files import escape_filename
from .files import (
    is_real_directory,
    list_directory,
    list_disk_files,
    list_zip_files,
    unpack_attempts,
)
from .matching import fold_case
from .records import CollectedClass, Submission
from .responses import ColumnIdGetter, read_responses
from .roster import apply_roster

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")


def collect_student(paths: Sequence[Path], temp_directory: Path) -> Submission:
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
    person = Person(get_student_id(paths[0].absolute()))
    attempt = Attempt([person], paths=list(dict.fromkeys(path.resolve() for path in paths)))
    return build_submission(person, [attempt], temp_directory.resolve())


def collect_class(
    source: Path,
    temp_directory: Path,
    *,
    roster: Sequence[Person] = (),
    skip: Sequence[Path] = (),
    column_id: ColumnIdGetter,
    group_work: bool = False,
) -> CollectedClass:
    """Unpack `source` into `temp_directory`, and match its students to `roster`.

    `skip` lists paths inside `source` that are not submissions. `column_id` maps a heading in a
    table of responses to an answer id.
    """
    temp_directory = temp_directory.resolve()
    with ExitStack() as stack:
        attempts_by_id, people = defaultdict(list), {}
        for attempt in find_attempts(source, [*skip, temp_directory], column_id, stack):
            for person in attempt.people:
                people[person.id] = person
                attempts_by_id[person.id].append(attempt)
        submissions = [
            build_submission(people[id], attempts, temp_directory / str(index))
            for index, (id, attempts) in enumerate(attempts_by_id.items())
        ]
    if not submissions:
        raise UsageError(f"{source} has no submissions in it.")
    collected = CollectedClass(list(disambiguate_ids(submissions)), [], [])
    if roster:
        collected = apply_roster(collected.submissions, roster, group_work)
    collected.submissions.sort(key=lambda item: (get_sort_key(item.student), item.student))
    collected.unmatched.sort(key=get_sort_key)
    return collected


def find_attempts(
    source: Path, skip: Sequence[Path], column_id: ColumnIdGetter, stack: ExitStack
) -> list[Attempt]:
    try:
        if source.is_dir():
            return find_directory_attempts(source.resolve(), skip)
    except OSError as error:
        raise UsageError(f"{source} could not be read: {error.strerror}.") from None
    if source.is_file() and source.suffix.lower() == ".zip":
        return find_zip_attempts(source, stack)
    if source.is_file() and source.suffix.lower() in TABLE_SUFFIXES:
        return read_responses(source, column_id)
    raise UsageError(
        f"{source} is not a folder, a zip or a sheet of responses. "
        "For one student's file, use `grader check`."
    )


def find_directory_attempts(directory: Path, skip: Sequence[Path]) -> list[Attempt]:
    excluded = {path for skipped in map(Path.resolve, skip) for path in (skipped, *skipped.parents)}
    entries = [path for path in list_directory(directory) if path not in excluded]
    is_wrapped = len(entries) == 1 and is_real_directory(entries[0])
    for level in (entries, list_directory(entries[0])) if is_wrapped else (entries,):
        if system := detect_system([path.name for path in level]):
            files = [file for path in level for file in list_disk_files(path)]
            return group_download_files(system, files)
    paths_by_id = defaultdict(list)
    for path in entries:
        paths_by_id[get_student_id(path)].append(path)
    return [Attempt([Person(id)], paths=paths) for id, paths in paths_by_id.items()]


def get_student_id(path: Path) -> str:
    return escape_filename(path.name if path.is_dir() else path.stem)


def find_zip_attempts(path: Path, stack: ExitStack) -> list[Attempt]:
    """Leave the zip open on `stack`, so that it can be unpacked one student at a time."""
    try:
        with translate_read_errors():
            files = list_zip_files(stack.enter_context(zipfile.ZipFile(path)))
    except UnreadableError:
        raise UsageError(f"{path} is damaged, or is not a zip. Download it again.") from None
    names = get_top_level_names(files)
    if len(names) == 1 and "/" in files[0].name and not detect_system(names):
        files = [file._replace(name=file.name.split("/", 1)[-1]) for file in files]
    system = detect_system(get_top_level_names(files))
    return group_download_files(system, files) if system else group_plain_files(files)


def get_top_level_names(files: Iterable[SourceFile]) -> set[str]:
    return {file.name.partition("/")[0] for file in files}


def detect_system(names: Collection[str]) -> System | None:
    """Return the first LMS that accounts for at least half of a download's top-level `names`."""
    for system in load_systems():
        match_prefix = re.compile(system.path_pattern).match
        results = (match_prefix(name) or match_prefix(f"{name}/") for name in names)
        matches = [match for match in results if match]
        serials = [serial for match in matches if (serial := match.groupdict().get("serial"))]
        has_index = system.index_name in names
        if len(set(serials)) < len(serials) or (system.apply_index and not has_index):
            continue  # a name such as stat_101_2026_s01.txt matches only by coincidence
        if matches and 2 * (len(matches) + has_index) >= len(names):
            return system
    return None


def group_download_files(system: System, files: Sequence[SourceFile]) -> list[Attempt]:
    """A file that `system` did not name, such as one added manually, is a separate student."""
    files_by_fields, other_files, index_file = defaultdict(list), [], None
    for file in files:
        if match := re.match(system.path_pattern, file.name):
            fields = frozendict(match.groupdict(""), serial="")
            files_by_fields[fields].append(file._replace(name=file.name[match.end() :] or "work"))
        elif file.name == system.index_name:
            index_file = file
        else:
            other_files.append(file)
    attempts = [system.create_attempt(fields, group) for fields, group in files_by_fields.items()]
    if system.apply_index and index_file:
        attempts = system.apply_index(index_file, attempts)
    return attempts + group_plain_files(other_files)


def group_plain_files(files: Iterable[SourceFile]) -> list[Attempt]:
    """Treat each top-level directory, and each top-level file's stem, as a student."""
    files_by_id = defaultdict(list)
    for file in files:
        name, separator, _ = file.name.partition("/")
        files_by_id[sanitize_id(name if separator else PurePosixPath(name).stem)].append(file)
    return [Attempt([Person(id)], group) for id, group in files_by_id.items()]


def build_submission(person: Person, attempts: Sequence[Attempt], directory: Path) -> Submission:
    """Unpack `attempts`, and return the latest with the others attached to it."""
    has_timestamps = all(attempt.submitted for attempt in attempts)
    if has_timestamps:
        attempts = sorted(attempts, key=lambda a: a.submitted.timestamp() if a.submitted else 0)
    # Newest first, so that old attempts cannot exhaust the student's size limit.
    unpacked = unpack_attempts(person.id, reversed(attempts), directory)
    # A comment may explain any attempt, so it is attached to all of them.
    comments = [
        Finding(FindingCode.STUDENT_COMMENT, f'The student wrote: "{comment}"')
        for comment in dict.fromkeys(attempt.comment for attempt in reversed(attempts))
        if comment
    ]
    history: list[Submission] = []
    previous_names: set[str] = set()
    for attempt, submission in zip(attempts, reversed(unpacked), strict=True):
        findings = [*submission.findings, *comments]
        names = {*attempt.answered_ids, *(file.name for file in submission.files)}
        if omitted := ", ".join(sorted(previous_names - names)[:10]):
            message = f"An earlier attempt has {escape_filename(omitted)}, which this one lacks."
            findings.append(Finding(FindingCode.ONLY_IN_EARLIER_ATTEMPT, message))
        if history and not has_timestamps:
            message = "There are several attempts, and no clear times. The last listed was taken."
            findings.append(Finding(FindingCode.UNCLEAR_ORDER, message))
        previous_names |= names
        partners = [other.id for other in attempt.people if other.id != person.id]
        submission = submission._replace(findings=findings, origin=person.id)
        history.append(submission.assign_to(person, partners))
    latest = history.pop()
    return latest._replace(earlier_attempts=history[::-1])


def disambiguate_ids(submissions: Sequence[Submission]) -> Iterator[Submission]:
    """Number ids that differ only in case, since S01 and s01 must not share a feedback file."""
    used_ids = {fold_case(submission.student) for submission in submissions}
    first_spellings: dict[str, str] = {}
    for submission in sorted(submissions, key=lambda item: item.student, reverse=True):
        id, owner = submission.student, submission.owner
        if (other_id := first_spellings.setdefault(fold_case(id), id)) != id:
            new_id = next(
                numbered for n in count(2) if fold_case(numbered := f"{id} ({n})") not in used_ids
            )
            used_ids.add(fold_case(new_id))
            person = owner._replace(id=new_id, aliases=owner.ids)
            message = f"{id} and {other_id} were marked as two students."
            submission = submission.add_finding(FindingCode.SIMILAR_ID, message)
            submission = submission.assign_to(person, submission.partners)
        yield submission
