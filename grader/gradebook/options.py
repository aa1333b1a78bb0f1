"""Rejects a regrade that omits an option on which the stored marks depend."""

from collections.abc import Iterator, Sequence
from os.path import relpath
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from ..config.assignment import Assignment
from ..config.loading import Options
from ..model.errors import UsageError
from .store import Gradebook, get_setting

# Each option's arguments, by its name. A boolean flag has none. `get_setting` needs a plain type.
StoredOptions = dict[str, list[str]]


class TrackedOption(NamedTuple):
    flag: str
    attribute: str  # of `Assignment`, which shows the option's effect
    is_path: bool = False


# The keys are fields of `Options`, and are stored in gradebooks.
TRACKED_OPTIONS = {
    "assignment": TrackedOption("--assignment", "is_from_file", is_path=True),
    "only": TrackedOption("--only", "exercises"),
    "roster": TrackedOption("--roster", "roster", is_path=True),
    "edition": TrackedOption("--edition", "edition"),
    "seed": TrackedOption("--seed", "seed"),
    "packs": TrackedOption("--pack", "packs", is_path=True),
    "alone": TrackedOption("--alone", "alone"),
    "timeout": TrackedOption("--timeout", "timeout"),
}


def require_stored_options(
    gradebook: Gradebook, assignment: Assignment, options: StoredOptions
) -> None:
    if omitted := " ".join(find_omitted_options(gradebook, assignment, options)):
        raise UsageError(
            f"The last run into this folder had {omitted}, which this one leaves out. "
            "No mark was changed.\nAdd that again or, to mark without it, add --new-settings."
        )


def serialize_options(options: Options) -> StoredOptions:
    """Return the tracked options that are set, in the form that the gradebook stores."""
    values = {name: getattr(options, name) for name in TRACKED_OPTIONS}
    return {
        name: list_arguments(name, value)
        for name, value in values.items()
        if value or (name == "seed" and value == 0)
    }


def list_arguments(name: str, value: object) -> list[str]:
    if value is True:
        return []
    arguments = map(str, value if isinstance(value, list | tuple) else [value])
    return [str(Path(a).resolve()) if TRACKED_OPTIONS[name].is_path else a for a in arguments]


def find_omitted_options(
    gradebook: Gradebook, current: Assignment, options: StoredOptions
) -> Iterator[str]:
    """Yield each option of the previous run whose omission changes the assignment."""
    previous = get_setting(gradebook, "assignment", Assignment, "{}")
    previous_options = get_setting(gradebook, "options", StoredOptions, "{}") or infer_options(
        previous
    )
    has_new_file = current.is_from_file and not previous.is_from_file
    for name, arguments in previous_options.items():
        attribute = TRACKED_OPTIONS[name].attribute
        is_omitted = name not in options or (
            name == "packs" and len(options[name]) < len(arguments)
        )
        is_in_new_file = has_new_file and is_attribute_set(current, attribute)
        if is_omitted and not is_in_new_file and may_change_marks(attribute, previous, current):
            yield format_option(name, arguments)


def infer_options(assignment: Assignment) -> StoredOptions:
    """Return the options that `assignment` implies, for a gradebook that has stored none."""
    if assignment.is_from_file:
        return {"assignment": []}
    return {
        name: list_arguments(name, getattr(assignment, option.attribute))
        for name, option in TRACKED_OPTIONS.items()
        if is_attribute_set(assignment, option.attribute)
    }


def may_change_marks(attribute: str, previous: Assignment, current: Assignment) -> bool:
    if attribute == "timeout":  # a longer timeout cannot lower a mark
        return current.timeout < previous.timeout
    return bool(getattr(current, attribute) != getattr(previous, attribute))


def is_attribute_set(assignment: Assignment, attribute: str) -> bool:
    value = getattr(assignment, attribute)
    return bool(value and value != getattr(Assignment(), attribute))


def format_option(name: str, arguments: Sequence[str]) -> str:
    """Return the option as it would be typed on the command line."""
    flag, _, is_path = TRACKED_OPTIONS[name]
    return " ".join(f"{flag} {quote(relpath(a) if is_path else a)}" for a in arguments) or flag
