"""Converts a student's write-ups to the entries that a sheet would have."""

from collections.abc import Mapping, Sequence
from itertools import chain

from ...model.codes import Finding, FindingCode
from ...model.errors import BlankAnswerError
from ...model.review_policy import ReviewCause, ReviewReason
from ...packs.editions import Edition
from ...packs.question_set import QuestionSet
from ..answers import is_blank, list_answer_entries
from ..attribution import create_unattributed_error
from ..files import FileContents
from ..sheet import Entry
from .alignment import align_observations
from .observations import list_observations
from .parts import ExerciseParts
from .sections import Section, iter_unattributed_spans, list_sections
from .spans import TextSpan
from .topics import TopicIndex

type Entries = Mapping[str, Entry]  # by field key

OWN_NUMBERING = ReviewReason(
    ReviewCause.UNCERTAIN_NUMBERING, "The number above this may be another question's."
)


def find_writeup_answers(
    files: Sequence[FileContents], question_set: QuestionSet
) -> list[FileContents]:
    """Add entries under the ids of `question_set`, whichever edition the write-ups follow."""
    index = TopicIndex(question_set)
    edition, outlines = align_files(files, index, question_set.edition)
    sections = list(chain(*outlines.values()))
    found: dict[str, Entries] = {}  # by exercise key
    for loader in question_set.loaders.values():
        if own := [section for section in sections if section.key == loader.key]:
            parts = ExerciseParts(question_set.get_exercise(loader.id), own, index)
            found[loader.key] = {
                field.key: parts.create_entry(field, files, bool(edition.get_id(field.key)))
                for field in parts.exercise.fields
            }
    doubtful = find_doubtful_sections(sections, found, question_set)
    certain_keys = {s.key for s in sections if s.is_named or s not in doubtful}
    found = {key: each for key, each in found.items() if key in certain_keys or has_answer(each)}
    if not found:
        return list(files)

    searched = list(files)
    missing_keys = index.assigned_keys - found.keys()
    for n, outline in outlines.items():
        content = ((section, each) for section in outline for each in section.content)
        loose = (
            o.span for s, o in content if s in doubtful or not missing_keys.isdisjoint(o.topics)
        )
        spans = chain(iter_unattributed_spans(outline), loose)
        searched[n] = mark_as_searched(files[n], next(spans, None))

    typed_keys, doubtful_keys = get_typed_keys(files, question_set), {s.key for s in doubtful}
    reason = next((file.reason for file in files if file.write_up and file.reason), None)
    entries = {
        key: e._replace(reason=e.reason or (OWN_NUMBERING if exercise in doubtful_keys else reason))
        for exercise, by_field in found.items()
        for key, e in by_field.items()
        if key not in typed_keys
    }
    ids = [(edition.get_id(key), entry) for key, entry in entries.items()]
    message = (
        f"The work is numbered as in {edition.title}, and is shown as in "
        f"{question_set.edition.title}. "
        f"To be marked on the former's parts alone, give --edition {edition.name}."
    )
    is_renumbered = any(id not in (None, entry.id) for id, entry in ids)
    findings = [Finding(FindingCode.OTHER_EDITION, message)] * is_renumbered
    unasked_keys = {key for key in entries if is_empty(entries[key]) and not edition.get_id(key)}
    return [*searched, FileContents(list(entries.values()), findings, unasked_keys=unasked_keys)]


def align_files(
    files: Sequence[FileContents], index: TopicIndex, default: Edition
) -> tuple[Edition, dict[int, list[Section]]]:
    """Return the edition that fits the write-ups best, and their sections by file index."""
    observed = {n: list_observations(f.write_up, index) for n, f in enumerate(files) if f.write_up}
    editions = dict.fromkeys([default, *index.question_set.editions])
    paths = {
        e: {n: align_observations(each, index, e) for n, each in observed.items()} for e in editions
    }
    best = max(editions, key=lambda edition: sum(score for score, _ in paths[edition].values()))
    return best, {n: list_sections(path, observed[n]) for n, (_, path) in paths[best].items()}


def find_doubtful_sections(
    sections: Sequence[Section], found: Mapping[str, Entries], question_set: QuestionSet
) -> set[Section]:
    """Return the sections that may be another exercise's.

    A number alone is trusted if topics confirm the numbering elsewhere, or if each such number is
    named, ascends, and has an answer to an assigned exercise under it.
    """
    sections = [section for section in sections if section.key in found]
    unconfirmed = {section for section in sections if section.is_unconfirmed}
    is_confirmed = {s.is_numbered for s in sections if s.label.number and s.term_count} == {True}

    def is_misfit(section: Section) -> bool:
        fits = has_answer(found[section.key]) and question_set.is_assigned(section.key)
        is_weak = not section.is_named or (section.content and not fits)
        return section.label.number < section.previous_label.number or bool(
            is_weak and not is_confirmed
        )

    inferred = {section for section in sections if section.is_inferred}
    return inferred | unconfirmed if any(map(is_misfit, unconfirmed)) else inferred


def is_empty(entry: Entry) -> bool:
    return isinstance(entry.content, BlankAnswerError)


def has_answer(entries: Entries) -> bool:
    return any(entry.source and entry.source.is_read for entry in entries.values())


def get_typed_keys(files: Sequence[FileContents], question_set: QuestionSet) -> set[str]:
    """The keys of the fields with an answer under an id, which stands whatever else is found."""
    entries = (e for e in list_answer_entries(files) if not isinstance(e.content, Exception))
    targets = (
        question_set.find_target(entry.id) for entry in entries if not is_blank(entry.content)
    )
    return {field.key for target in targets if target for field in target.fields}


def mark_as_searched(file: FileContents, unattributed: TextSpan | None) -> FileContents:
    """The file no longer counts as unread merely because it has no ids."""
    findings = [finding for finding in file.findings if finding.code != FindingCode.NO_IDS]
    unread = (
        None
        if getattr(file.read_error, "code", "") in (FindingCode.NO_IDS, FindingCode.NO_R)
        else file.read_error
    )
    if unattributed:
        unread = create_unattributed_error(unattributed.location)
    return file._replace(findings=findings, read_error=unread)
