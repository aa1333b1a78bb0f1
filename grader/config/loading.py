"""Builds a validated `Assignment` from its TOML file and the `Options` that override it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import date, datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args
lazy import tomllib

lazy import msgspec

from ..documents.loading import read_text
from ..model.errors import UnreadableError, UsageError
from .assignment import ASSIGNMENT_FORMAT, Assignment, FeedbackLevel, LatePolicy
from .late_policy import MAX_LATE_DAYS, load_time_zone, to_local_time

type StrPath = str | os.PathLike[str]

MAPPING_SETTINGS = ("points", "extensions", "variables", "columns")
MAX_TIMEOUT, MAX_POINTS = 3600, 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """The command-line options or API keywords of one request, under their public names."""

    assignment: StrPath | None = None  # the assignment file

    # Each of these, if set, overrides the file's setting. `packs` is appended to the file's.
    only: Sequence[str] = ()
    edition: str | int | None = None
    seed: str | int | None = None
    packs: Sequence[StrPath] = ()
    alone: bool = False
    roster: StrPath | None = None
    timeout: float | None = None

    student: str = ""  # whose personal variant to use
    unconfined: bool = False  # run students' code without the sandbox

    # These apply only when grading a class.
    jobs: int = 1  # the maximum number of processes
    fresh: bool = False  # ignore cached results
    new_settings: bool = False  # allow a regrade to omit options of the previous run
    same_class: bool = False  # allow submissions that the gradebook does not recognize


DEFAULT_OPTIONS, DEFAULT_ASSIGNMENT = Options(), Assignment()


def load_assignment(options: Options, defaults: Assignment = DEFAULT_ASSIGNMENT) -> Assignment:
    """Apply `options` to the settings in their assignment file, or else to `defaults`."""
    path = options.assignment
    assignment = apply_options(read_assignment(Path(path)) if path else defaults, options)
    if message := next(find_invalid_settings(assignment), None):
        raise UsageError(f"{path}: {message}" if path else message)
    question_set, ids = assignment.question_set, assignment.assigned_ids
    if not (assignment.edition or path):  # the edition is unknown until a submission is read
        ids = [id for id in ids if not question_set.has_id_in_any_edition(id)]
    question_set.select([*ids, *assignment.variables, *assignment.columns])  # rejects unknown ids
    return assignment


def apply_options(assignment: Assignment, options: Options) -> Assignment:
    return replace(
        assignment,
        exercises=options.only or assignment.exercises,
        edition=assignment.edition if options.edition is None else str(options.edition),
        seed=assignment.seed if options.seed is None else str(options.seed),
        packs=[*assignment.packs, *(str(Path(pack).resolve()) for pack in options.packs)],
        alone=options.alone or assignment.alone,
        roster=str(Path(options.roster).resolve()) if options.roster else assignment.roster,
        timeout=options.timeout or assignment.timeout,
    )


def find_invalid_settings(assignment: Assignment) -> Iterator[str]:
    """Yield an error message for each setting that is out of range or inconsistent."""
    policy, deadline = assignment.late, assignment.deadline
    if assignment.variants and assignment.seed:
        yield "Give a seed, or turn variants on, but not both."
    if not 0 < assignment.timeout <= MAX_TIMEOUT:
        yield f"The timeout must be above 0 and at most {MAX_TIMEOUT} seconds."
    if not all(n.is_finite() and 0 <= n <= MAX_POINTS for n in assignment.points.values()):
        yield f"Points must be from 0 to {MAX_POINTS:,}."
    if not all(name.isidentifier() for name in assignment.variables.values()):
        yield 'Under [variables], write lines such as "4.6a" = "prob_a".'
    if not (policy.percent_per_day.is_finite() and 0 <= policy.percent_per_day <= 100):
        yield "percent_per_day must be from 0 to 100."
    day_counts = policy.grace_minutes / 24 / 60, policy.max_days or 0
    if not all(0 <= days <= MAX_LATE_DAYS for days in day_counts):
        yield f"grace_minutes and max_days must be from 0 to {MAX_LATE_DAYS:,} days."
    if not deadline and (assignment.extensions or policy != LatePolicy()):
        yield "A late policy or an extension needs a deadline."
    if deadline or assignment.time_zone:
        load_time_zone(assignment)  # rejects an invalid name
    for student, extension in assignment.extensions.items():
        if deadline and to_local_time(extension, assignment) < to_local_time(deadline, assignment):
            yield f"The extension for {student!r} is before the deadline."


def read_assignment(path: Path) -> Assignment:
    try:
        lines = read_text(path).replace("\xa0", " ").splitlines()
        # Floats stay strings. Otherwise exercise 4.10 would become 4.1.
        table = tomllib.loads("\n".join(lines), parse_float=str)
        if int(table.get("format", ASSIGNMENT_FORMAT)) > ASSIGNMENT_FORMAT:
            raise ValueError("It was written by a later version of the grader. Upgrade.")
        settings = normalize_settings(table, Assignment)
        assignment = msgspec.convert(settings, Assignment, strict=False)
    except (UnreadableError, UsageError, ValueError, TypeError, RecursionError) as error:
        raise UsageError(f"{path} was not read. {str(error).replace('$.', '')}") from None
    directory = path.resolve().parent
    return replace(
        assignment,
        packs=[str(directory / pack) for pack in assignment.packs],
        roster=assignment.roster and str(directory / assignment.roster),
        secret_file=str(directory / (assignment.secret_file or f"{path.stem}.secret")),
    )


def normalize_settings(table: Mapping[str, Any], record_type: type) -> dict[str, Any]:
    """Map the keys of a TOML `table` to the fields of `record_type`, ignoring case and dashes."""
    field_names = [field.name for field in fields(record_type)]
    settings: dict[str, Any] = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name not in field_names or name in settings:
            nearest = get_close_matches(name, field_names, n=1, cutoff=0)[0]
            raise ValueError(f"{key!r} is no setting here, or is repeated. Is it {nearest!r}?")
        if name in MAPPING_SETTINGS and isinstance(value, dict):
            settings[name] = {id: normalize_setting(name, v) for id, v in flatten_table(value)}
        elif name == "late" and isinstance(value, dict):
            settings[name] = normalize_settings(value, LatePolicy)
        else:
            settings[name] = normalize_setting(name, value)
    return settings


def flatten_table(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Rejoin dotted keys, since TOML parses an unquoted 4.13d.table as nested tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten_table(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def normalize_setting(name: str, value: Any) -> Any:
    if name in ("deadline", "extensions"):
        return parse_deadline(str(value))
    if isinstance(value, list):
        return [normalize_setting(name, item) for item in value]
    if name == "feedback":
        levels = get_args(FeedbackLevel.__value__)
        if (level := str(value).lower()) not in levels:
            raise ValueError(f"feedback is one of {', '.join(levels)}, not {value!r}.")
        return level
    return str(value) if type(value) is int else value


def parse_deadline(text: str) -> datetime:
    """Parse an ISO 8601 timestamp. A date without a time means 23:59."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time(23, 59))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    raise UsageError(f"Write the time {text!r} with the year first, as in 2027-01-15 23:59.")
