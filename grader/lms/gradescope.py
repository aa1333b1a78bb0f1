"""Gradescope. An export has paths such as `submission_8001/a.txt`, and an index of submitters."""

from collections.abc import Mapping
from typing import Any

lazy import yaml

from ..model.errors import UnreadableError, UsageError
from .parsing import add_timestamp, read_source_text, sanitize_id
from .system import Attempt, PathFields, Person, SourceFile, System

MAX_INDEX_BYTES = 500_000_000


def create_attempt(fields: PathFields, files: list[SourceFile]) -> Attempt:
    """Use the directory's name as the student's id until `apply_index` replaces it."""
    return Attempt([Person(fields["directory"])], files)


def apply_index(index_file: SourceFile, attempts: list[Attempt]) -> list[Attempt]:
    try:
        # This loader leaves every value as a string, so an id keeps its leading zeros.
        entries = yaml.load(read_source_text(index_file, MAX_INDEX_BYTES), yaml.CBaseLoader)
        index = {name: parse_index_entry(name, entry) for name, entry in entries.items()}
    except UnreadableError, yaml.YAMLError, AttributeError, KeyError, TypeError:
        raise UsageError(f"{index_file.name} is damaged. Export the submissions again.") from None
    return [
        index.get(attempt.people[0].id, attempt)._replace(files=attempt.files)
        for attempt in attempts
    ]


def parse_index_entry(directory: str, entry: Mapping[str, Any]) -> Attempt:
    people = []
    for submitter in entry[":submitters"]:
        ids = filter(None, [submitter.get(":email", "").lower(), submitter.get(":sid")])
        id, *aliases = list(ids) or [directory]
        people.append(Person(sanitize_id(id), submitter.get(":name", ""), tuple(aliases)))
    return add_timestamp(Attempt(people or [Person(directory)]), entry.get(":created_at", ""))


SYSTEM = System(
    name="Gradescope",
    path_pattern=r"(?P<directory>submission_\d+)(?:/|$)",
    create_attempt=create_attempt,
    index_name="submission_metadata.yml",
    apply_index=apply_index,
)
