"""Finds work that is outside the `answers` of a script or a notebook."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..documents.document import Cell, CellKind, Document
from ..packs.question_set import QuestionSet
from ..sandbox.messages import ANSWERS_VARIABLE
from ..spec import Exercise
from .attribution import (
    SETUP_CODE,
    SIGN_OF_VALUE,
    create_unattributed_error,
    find_content,
    is_heading,
)
from .files import FileContents
from .sheet import CODE_HELP, FROM_PACK, WRITTEN_FOR

MIN_STARTER_WORDS = 3
SLOT = re.compile(
    rf"{ANSWERS_VARIABLE}\[+[\"'][^\"']+[\"']\]+ *(?:=|<-) *(?P<empty>(None|NULL|NA|\.\.\.) *$)?"
)
COMMENT_OR_PRINT = re.compile(r"\s*#|(print|cat|display)\(")
ASSIGNMENT = re.compile(r"([\w.]+) *(?:=(?!=)|<-)")
# A top-level expression: no keyword starts it, and it assigns nothing.
EXPRESSION = re.compile(
    rf"(?!.*({ANSWERS_VARIABLE}|\.(fit|check)\(|<-)|\w+ +[\w(]|[^(]*[^=<>!]=[^=]|.*: *$)[\w(]"
)
LABEL = re.compile(r"(?i)\b\d\d?\.\d|^\W*(\(?[a-z]|\d\d?)\)|^\W*(q|ex)\w*\W*\d")


class TemplateLine(NamedTuple):
    location: str
    text: str
    is_run: bool


def account_for_content(
    file: FileContents, question_set: QuestionSet, bound_names: Iterable[str]
) -> FileContents:
    """`question_set` has the student's edition and numbers, and so the text of their starter."""
    sources = dict.fromkeys(
        filter(None, (question_set.find_loader(entry.id) for entry in file.entries))
    )
    exercises = [question_set.get_exercise(source.id) for source in sources]
    lines = (
        find_unattributed_lines(file.template, exercises, bound_names)
        if file.template
        else iter(())
    )
    if line := next(lines, None):
        return file._replace(read_error=create_unattributed_error(line.location))
    return file


def has_write_up(document: Document) -> bool:
    """Does it have text, comments or printing in which answers may be found?"""
    lines = find_unattributed_lines(document, [])
    return any(not line.is_run or COMMENT_OR_PRINT.match(line.text) for line in lines)


def find_unattributed_lines(
    document: Document, exercises: Sequence[Exercise], bound_names: Iterable[str] = ()
) -> Iterator[TemplateLine]:
    """Yield lines of such work. The starter's own text is not work."""
    starter = join_words(" ".join([CODE_HELP, *map(get_starter_text, exercises)]))
    stubs = {line for e in exercises for f in e.fields for line in (f.starter or "").split("\n")}
    name_counts = Counter(re.findall(r"\w+", " ".join(cell.text for cell in document.cells)))
    name_counts.update(bound_names)
    for section_index, section in enumerate(split_sections(document, starter)):
        prose = [line for line in section if not line.is_run]
        if (index := find_content(line.text for line in prose)) is not None:
            yield prose[index]
        slots = [slot for line in section if (slot := SLOT.match(line.text))]
        is_unanswered = slots and all(slot["empty"] for slot in slots)
        is_under_question = section_index and slots
        for line in (line for line in section if line.is_run and line.text not in stubs):
            statement, _, comment = line.text.partition("#")
            is_work = not (SETUP_CODE.match(statement) or statement.startswith(ANSWERS_VARIABLE))
            is_loose = is_work and not is_under_question and is_unused(statement, name_counts)
            is_remark = not statement.strip() and may_be_answer(comment)
            if (is_unanswered and (is_work or comment)) or is_loose or is_remark:
                yield line


def is_unused(statement: str, name_counts: Counter[str]) -> bool:
    """Does a top-level statement give a value that is only shown, or is never read again?"""
    assignment = ASSIGNMENT.match(statement)
    return name_counts[assignment[1]] == 1 if assignment else bool(EXPRESSION.match(statement))


def may_be_answer(comment: str) -> bool:
    return bool(
        SIGN_OF_VALUE.search(comment) or LABEL.search(comment) or is_heading(comment.strip())
    )


def split_sections(document: Document, starter: str) -> Iterator[list[TemplateLine]]:
    """Yield the lines between one run of the starter's text and the next."""
    section: list[TemplateLine] = []
    previous = ""  # the last line of the starter's text
    for cell in (cell for cell in document.cells if cell.kind is not CellKind.OUTPUT):
        is_run = cell.language == document.language
        for index, text in enumerate(cell.text.split("\n")):
            if not re.search(r"\w", text):
                continue
            if (not is_run or text.startswith("#")) and is_starter_line(text, previous, starter):
                yield section
                section, previous = [], text
            else:
                section.append(TemplateLine(get_location(cell, index, document), text, is_run))
    yield section


def is_starter_line(text: str, previous: str, starter: str) -> bool:
    """A short line may be an answer that is also in the starter, unless it follows on there."""
    is_short = len(re.findall(r"\w+", text)) < MIN_STARTER_WORDS
    words = join_words(f"{previous} {text}" if is_short else text)
    return f" {words} " in f" {starter} " or WRITTEN_FOR in text or FROM_PACK in text


def get_starter_text(exercise: Exercise) -> str:
    questions = (field.question for field in exercise.fields)
    return " ".join([exercise.id, exercise.title, exercise.setting, *questions])


def get_location(cell: Cell, index: int, document: Document) -> str:
    position = cell.name if cell.name.startswith("cell ") else f"line {cell.line + index}"
    return f"{position} of {document.name}"


def join_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))
