"""Assigns a student's entries to the fields that their ids refer to."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..model.codes import Finding, FindingCode
from ..model.errors import CodeFailedError, UnreadableError
from ..model.ids import get_id_prefixes, normalize_id
from ..model.review_policy import ReviewReason
from ..packs.question_set import QuestionSet
from ..spec import Field, Target
from ..text.markup import strip_part_letter
from ..text.terms import compile_terms
from .attribution import create_unattributed_error
from .files import FileContents
from .sheet import SETTINGS, AnswerContent, AnswerSource, Entry

MAX_NOTICES = 50
MAX_BARE_WORDS = 3
MAX_ANSWER_LENGTH, MAX_WORD_LENGTH = 10_000, 300
PLACEHOLDER = re.compile(r"(?i)[\s.…?_*`$-]*+(todo|n/?a|skip(ped)?)?[\s.]*")


class Answer(NamedTuple):
    field: Field[Any]  # as the id that was typed asks for it, which may be an alias
    content: AnswerContent
    steps: frozenset[int] | None = None
    source: AnswerSource | None = None
    reason: ReviewReason | None = None
    file: str = ""
    is_shared: bool = False  # `content` answers the other fields of its part too


class AnswerSet(NamedTuple):
    answers_by_key: dict[str, list[Answer]]  # by field key; more than one if the id was repeated
    unplaced: dict[str, str]  # by field key: an answer that may be meant for it
    attempted: set[str]  # exercise ids, in the question set's edition
    mentioned: set[str]  # the same, with those whose ids have nothing after them
    findings: list[Finding]
    read_error: Exception | None  # why a file that may hold the missing answers was not read
    evidence: list[Any]
    has_empty_ids: bool  # so the student left a gap where they gave no answer


def list_answer_entries(files: Sequence[FileContents]) -> list[Entry]:
    return [entry for file in files for entry in file.entries if entry.id.lower() not in SETTINGS]


def collect_answers(
    files: Sequence[FileContents], question_set: QuestionSet, unavailable_ids: Sequence[str] = ()
) -> AnswerSet:
    """`unavailable_ids` are of exercises whose pack is not loaded, and get no finding."""
    entries = list_answer_entries(files)
    findings = [finding for file in files for finding in file.findings]
    findings += islice(find_id_problems(entries, question_set, unavailable_ids), MAX_NOTICES)
    errors = [file.read_error for file in files if file.read_error]
    errors += [
        create_unattributed_error(f"the answer under {entry.id}")
        for entry in entries
        if not (is_blank(entry.content) or question_set.has_id_in_any_edition(entry.id))
    ]
    unread = min(errors, key=lambda error: isinstance(error, CodeFailedError), default=None)
    evidence = [file.evidence for file in files if file.evidence]
    empty = (
        question_set.find_target(e.id)
        for e in entries
        if isinstance(e.content, str) and is_blank(e.content)
    )
    has_empty_ids = any(target and len(target.fields) == 1 for target in empty)  # not a heading
    answer_set = AnswerSet({}, {}, set(), set(), findings, unread, evidence, has_empty_ids)
    for file in files:
        for entry in list_answer_entries([file]):
            if target := question_set.find_target(entry.id):
                answer_set.mentioned.add(target.exercise.id)
                if not is_blank(entry.content):
                    add_entry(
                        entry._replace(reason=entry.reason or file.reason),
                        file.name,
                        target,
                        answer_set,
                    )
            elif not is_blank(entry.content):
                for exercise, key in find_in_other_editions(entry.id, question_set):
                    answer_set.attempted.add(exercise)
                    answer_set.unplaced[key] = (
                        entry.content if isinstance(entry.content, str) else ""
                    )
    return answer_set


def add_entry(entry: Entry, file: str, target: Target, answer_set: AnswerSet) -> None:
    """Add `entry` to `answer_set`, under each field of `target`."""
    answer_set.attempted.add(target.exercise.id)
    content = enforce_length_limits(entry.content)
    contents: dict[str, AnswerContent] = {field.id: content for field in target.fields}
    if isinstance(content, str):
        contents = dict(split_by_field(content, target))
        for field in list_possible_fields(content, entry.id, target):
            answer_set.unplaced[field.key] = content
    for field in (field for field in target.fields if field.id in contents):
        is_shared = len(target.fields) > 1 and contents[field.id] is content
        answer = Answer(
            field, contents[field.id], entry.steps, entry.source, entry.reason, file, is_shared
        )
        answer_set.answers_by_key.setdefault(field.key, []).append(answer)


def list_possible_fields(text: str, id: str, target: Target) -> list[Field[Any]]:
    """Return the fields that `text` may answer, as 4.5c may hold what 4.5c.why asks for."""
    is_worded = len(text.split()) > MAX_BARE_WORDS
    return [
        *target.fields,
        *find_labeled_fields(text, target.exercise.get_siblings(target.fields[0])),
        *(
            f
            for f in target.exercise.fields
            if is_worded and normalize_id(id) in get_id_prefixes(f.id)
        ),
    ]


def find_in_other_editions(id: str, question_set: QuestionSet) -> Iterator[tuple[str, str]]:
    """Yield the exercise id and field key of each field that `id` names in some edition."""
    for edition in question_set.editions:
        target = question_set.with_edition(edition).find_target(id)
        if target and (exercise := question_set.edition.get_id(target.exercise.key)):
            yield from ((exercise, field.key) for field in target.fields)


def enforce_length_limits(given: AnswerContent) -> AnswerContent:
    """Return an error in place of overlong text. Parsing time is quadratic in a word's length."""
    if not isinstance(given, str):
        return given
    if len(given) > MAX_ANSWER_LENGTH:
        return UnreadableError(
            f"This is over {MAX_ANSWER_LENGTH:,} characters.", FindingCode.TOO_LONG
        )
    if max(map(len, re.findall(r"\w+", given)), default=0) > MAX_WORD_LENGTH:
        message = f"A word or number here is over {MAX_WORD_LENGTH} characters."
        return UnreadableError(message, FindingCode.TOO_LONG)
    return given


def is_blank(given: object) -> bool:
    return isinstance(given, str) and bool(PLACEHOLDER.fullmatch(given))


def find_id_problems(
    entries: Sequence[Entry], question_set: QuestionSet, unavailable_ids: Sequence[str]
) -> Iterator[Finding]:
    unknown: dict[str, str] = {}
    first: dict[str, AnswerContent] = {}
    repeated: dict[str, str] = {}
    for id, given, *_ in entries:
        if not question_set.find_target(id):
            unknown.setdefault(normalize_id(id), id)
        elif not is_blank(given):
            answer = " ".join(given.split()) if isinstance(given, str) else given
            if first.setdefault(normalize_id(id), answer) != answer:
                repeated.setdefault(normalize_id(id), id)
    if repeated:
        yield Finding(
            FindingCode.REPEATED_ID,
            f"More than one answer is given for {', '.join(repeated.values())}.",
        )
    unavailable_keys = set(map(normalize_id, unavailable_ids))
    for id in unknown.values():
        if unavailable_keys.isdisjoint(get_id_prefixes(id)):
            yield Finding(
                FindingCode.UNKNOWN_ID, f"{id} is not an id. {question_set.suggest_id(id)}"
            )


PIECES = re.compile(r"(?i),\s|[;\n]|\.\s|\band\b")


def split_by_field(text: str, target: Target) -> dict[str, str]:
    """Return the text for each field, by id. A field whose text is not identifiable is omitted."""
    first, *others = fields = target.fields
    if not others:
        return {first.id: text}
    if all(field.label for field in fields) and not first.reads_prose:
        return split_by_label(strip_part_letter(text), fields)
    if cut := compile_terms(others[0].opening).search(text):
        return {first.id: text[: cut.start()], others[0].id: text[cut.end() :]}
    return {field.id: text for field in fields if field.reads_prose}


def find_labeled_fields(text: str, fields: Sequence[Field[Any]]) -> list[Field[Any]]:
    return [field for field in fields if compile_terms(field.label).search(text)]


def split_by_label(text: str, fields: Sequence[Field[Any]]) -> dict[str, str]:
    """A piece with no label goes with the one before it. With no labels, they are in order."""
    pieces = [piece for piece in PIECES.split(text) if piece.strip()]
    if len(pieces) == len(fields) and not find_labeled_fields(text, fields):
        return {field.id: piece for field, piece in zip(fields, pieces, strict=True)}
    found: dict[str, list[str]] = {}
    owners: list[Field[Any]] = []
    for piece in pieces:
        if len(owners := find_labeled_fields(piece, fields) or owners) != 1:
            return {}
        found.setdefault(owners[0].id, []).append(piece)
    return {id: ", ".join(texts) for id, texts in found.items()}
