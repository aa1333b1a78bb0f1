"""Detects the edition and the variant that a submission states or implies."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum

from ..model.codes import Finding, FindingCode
from ..model.errors import UnreadableError
from ..packs.question_set import QuestionSet
from ..spec import Code
from ..text.analysis import Passage
from .answers import enforce_length_limits, is_blank, list_answer_entries, split_by_field
from .files import FileContents
from .sheet import Entry


class EditionFit(IntEnum):
    """How much of an entry makes sense in an edition. Whether it is right plays no part."""

    NONE = 0
    ID = 1
    ANSWER = 2


def get_stated_setting(setting: str, files: Sequence[FileContents]) -> str:
    given = (
        entry.content for file in files for entry in file.entries if entry.id.lower() == setting
    )
    return " ".join(str(next(given, "")).strip("*`\"' ").split())[:1000]


def detect_edition(
    files: Sequence[FileContents], question_set: QuestionSet
) -> tuple[QuestionSet, list[Finding]]:
    """Return `question_set` in the edition that the submission's ids follow."""
    findings = []
    if name := get_stated_setting("edition", files):
        if named := [edition for edition in question_set.editions if edition.has_name(name)]:
            question_set = question_set.with_edition(named[0])
        else:
            findings.append(
                Finding(FindingCode.UNKNOWN_EDITION, f"The edition {name[:100]!r} is not known.")
            )
    entries = list_answer_entries(files)
    for edition in question_set.editions:
        if is_clearly_other_edition(
            other := question_set.with_edition(edition), question_set, entries
        ):
            message = (
                f"The ids are numbered as in {edition.title}, and were read that way. "
                f"To say so, add the line `edition: {edition.name}`."
            )
            return other, [*findings, Finding(FindingCode.OTHER_EDITION, message)]
    return question_set, findings


def is_clearly_other_edition(
    other: QuestionSet, question_set: QuestionSet, entries: Sequence[Entry]
) -> bool:
    """Whether no entry fits `question_set` better, and enough unambiguously fit `other`."""
    moved = [
        entry
        for entry in entries
        if get_exercise_key(entry, question_set) != get_exercise_key(entry, other)
    ]
    if not all(get_exercise_key(entry, other) for entry in moved):
        return False
    here = [measure_fit(entry, question_set) for entry in moved]
    if set(here) <= {EditionFit.ANSWER}:  # so the other edition's specs need not be loaded
        return False
    fits = list(zip(here, (measure_fit(entry, other) for entry in moved), strict=True))
    better = [
        a is EditionFit.NONE or is_plain_text(e)
        for e, (a, b) in zip(moved, fits, strict=True)
        if a < b
    ]
    ambiguous = fits.count((EditionFit.ANSWER, EditionFit.ANSWER))
    return all(a <= b for a, b in fits) and sum(better) >= max(1, ambiguous)


def is_plain_text(entry: Entry) -> bool:
    """A mistyped formula may well have a number in it that the other edition can read."""
    return bool(re.fullmatch(r"[A-Za-z\d\s,.%]*", str(entry.content)))


def get_exercise_key(entry: Entry, question_set: QuestionSet) -> str | None:
    return source.key if (source := question_set.find_loader(entry.id)) else None


def measure_fit(entry: Entry, question_set: QuestionSet) -> EditionFit:
    target, given = question_set.find_target(entry.id), enforce_length_limits(entry.content)
    if not target or (isinstance(given, Code) and not target.fields[0].starter):
        return EditionFit.NONE
    if not isinstance(given, str) or is_blank(given):
        return EditionFit.ANSWER
    texts = split_by_field(given, target)
    with suppress(UnreadableError):
        for field in (field for field in target.fields if field.id in texts):
            question = target.exercise.describe_field(field, is_shared=len(target.fields) > 1)
            if field.get_values(field.select_answer([Passage(texts[field.id])], question).reading):
                return EditionFit.ANSWER
    return EditionFit.ID
