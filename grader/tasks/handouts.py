"""`grader assign` and `grader handout`: write an assignment file, and starter files from it."""

import json
import os
import secrets
from pathlib import Path
from string import Template

from ..config.assignment import Assignment
from ..config.loading import Options, load_assignment
from ..model.errors import UsageError
from ..reports.starters import create_starter, get_default_suffix

ASSIGNMENT_TEMPLATE = Path(__file__).with_name("assignment.toml")


def write_assignment(assignment: Assignment, path: Path) -> Path | None:
    """Write `assignment` to `path`. Return the secret file's path, if it has personal variants."""
    # The file names an edition, so its ids must all be valid in that one.
    assignment.question_set.select(assignment.exercises)
    assignment.load_roster()  # rejects a missing or invalid roster

    def to_relative_path(target: str) -> str:
        return target and Path(os.path.relpath(target, path.resolve().parent)).as_posix()

    template = Template(ASSIGNMENT_TEMPLATE.read_text("utf-8"))
    settings = {
        **{name: getattr(assignment, name) for name in template.get_identifiers()},
        "edition": assignment.question_set.edition.name,
        "roster": to_relative_path(assignment.roster),
        "packs": list(map(to_relative_path, assignment.packs)),
    }
    # JSON strings, numbers and arrays are valid TOML.
    values = {name: json.dumps(v, ensure_ascii=False, default=str) for name, v in settings.items()}
    deadline = assignment.deadline
    line = f"deadline = {deadline}" if deadline else "# deadline = 2027-01-15 23:59:00"
    path.write_text(template.substitute(values, deadline=line), "utf-8", "replace")
    return ensure_secret(path.with_suffix(".secret")) if assignment.variants else None


def ensure_secret(path: Path) -> Path:
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32) + "\n")
    return path


def write_handouts(assignment_path: Path, directory: Path, file_type: str | None) -> list[Path]:
    """Write one handout, or with personal variants one per student. Never overwrite a file."""
    assignment = load_assignment(Options(assignment=assignment_path))
    if not assignment.assigned_ids:
        raise UsageError(f"{assignment_path} names no exercises.")
    stems = [assignment_path.stem]
    if assignment.variants:
        stems = [person.id for person in assignment.load_roster()]
        if not directory.exists():  # otherwise a lost secret would be replaced silently
            ensure_secret(Path(assignment.secret_file))
    contents = {}
    for stem in stems:
        suffix, text = create_handout(assignment, stem, file_type)
        contents[directory / f"{stem}{suffix}"] = text.encode()
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise UsageError(
                f"{path} exists and differs, so nothing was written. Use another --out."
            )
    directory.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
    return list(contents)


def create_handout(assignment: Assignment, student: str, file_type: str | None) -> tuple[str, str]:
    """Return the file suffix and the text of the handout for `student`."""
    question_set = assignment.question_set.with_variant(assignment.get_variant(student))
    fields = question_set.select(assignment.assigned_ids)
    default_suffix = get_default_suffix(fields)
    suffix = f".{file_type.lstrip('.').lower()}" if file_type else default_suffix
    if default_suffix == ".py" and suffix not in (".py", ".ipynb"):
        raise UsageError("Some of these answers are code. Use --as py or --as ipynb.")
    return suffix, create_starter(question_set, fields, suffix, ids=assignment.assigned_ids)
