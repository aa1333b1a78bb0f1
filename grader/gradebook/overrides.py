"""Validates and writes what an instructor enters: manual grades, comments and penalties."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_DOWN, Decimal
from difflib import get_close_matches

from ..model.errors import UsageError
from ..model.ids import get_id_prefixes, normalize_id
from ..model.results import CENT, Question, to_json_number
from ..submissions import Person, find_person
from .enrollment import add_placeholder_record, remove_unused_placeholder, set_dropped
from .queries import get_student_record, list_people, list_questions
from .store import Change, Gradebook, transaction

MAX_COMMENT_LENGTH = 10_000
ALL_QUESTIONS_ID = "all"


def find_student(gradebook: Gradebook, name: str) -> Person:
    return find_person(name, list_people(gradebook))


def find_question(gradebook: Gradebook, id: str) -> Question:
    questions = {normalize_id(question.id): question for question in list_questions(gradebook)}
    if normalize_id(id) not in questions:
        ids = [question.id for question in questions.values()]
        nearest = ", ".join(get_close_matches(id, ids, n=3, cutoff=0))
        raise UsageError(f"{id!r} was not marked here. The nearest ids are {nearest}.")
    return questions[normalize_id(id)]


def find_questions(gradebook: Gradebook, id: str) -> list[Question]:
    """Return the question with `id`, or else those of the part, exercise or `all` that it names."""
    questions, prefix = list_questions(gradebook), normalize_id(id)
    exact_matches = [question for question in questions if normalize_id(question.id) == prefix]
    descendants = [
        question
        for question in questions
        if id.lower() == ALL_QUESTIONS_ID or prefix in get_id_prefixes(question.id)
    ]
    return exact_matches or descendants or [find_question(gradebook, id)]  # the last one raises


def parse_amount(text: str, maximum: Decimal) -> Decimal:
    """Parse points or a percentage from 0 to `maximum`, with at most four decimal places."""
    with suppress(ArithmeticError):
        number = Decimal(text.replace(",", "."))
        if 0 <= number <= maximum and number == round(number, 4):
            return abs(number)  # normalizes -0
    raise UsageError(f"Give a number from 0 to {to_json_number(maximum)}, not {text[:20]!r}.")


def set_manual_grade(
    change: Change, student: str, question: Question, points: Decimal | None, total_name: str = ""
) -> None:
    """Grade the student's current answer, or delete the manual grade if `points` is None."""
    query = "SELECT answer FROM marks WHERE student = ? AND key = ?"
    (digest,) = change.gradebook.execute(query, [student, question.key]).fetchone()
    row = str(points), str(question.max_points), f"{digest} {total_name}".rstrip()
    change.write_row("hand_marks", student, question.key, None if points is None else row)


def set_total(change: Change, student: str, questions: Sequence[Question], total_text: str) -> None:
    """Divide a total among `questions` in proportion to their points. The shares sum exactly."""
    maxima = [question.max_points for question in questions]
    max_total = sum(maxima, Decimal())
    total = parse_amount(total_text, max_total)
    shares = [(total * maximum / (max_total or 1)).quantize(CENT, ROUND_DOWN) for maximum in maxima]
    remainder = total - sum(shares)
    is_divided = sum(map(bool, maxima)) > 1
    total_name = f"{questions[0].key} to {questions[-1].key}" if is_divided else ""
    for question, share in zip(questions, shares, strict=True):
        extra = min(remainder, question.max_points - share)
        points = Decimal(str(to_json_number(share + extra)))  # without trailing zeros
        set_manual_grade(change, student, question, points, total_name)
        remainder -= extra


def set_comment(change: Change, student: str, question: Question | None, text: str) -> None:
    """Comment on `question`, or on the whole submission if it is None. Empty `text` deletes."""
    if len(text) > MAX_COMMENT_LENGTH:
        raise UsageError(f"A comment may have up to {MAX_COMMENT_LENGTH:,} characters.")
    text = text.strip().encode(errors="replace").decode()
    key = question.key if question else ""
    change.write_row("comments", student, key, (text,) if text else None)


def set_manual_penalty(change: Change, student: str, percent: str | None) -> None:
    """Override the late penalty, or delete the override if `percent` is empty or None."""
    row = (str(parse_amount(percent.removesuffix("%"), Decimal(100))), "") if percent else None
    change.write_row("penalties", student, "hand", row)


def apply_override(
    gradebook: Gradebook,
    person: Person,
    id: str | None,
    points: str | None,
    comment: str | None,
    penalty: str | None,
    clear: bool,
    drop: bool | None,
) -> None:
    """Apply the arguments of `grader override` in one transaction."""
    is_grading = clear or any(value is not None for value in (points, comment, penalty))
    if not is_grading and (id or drop is None):
        raise UsageError("Give the points, or --comment, --penalty or --clear. --drop takes no id.")
    with transaction(gradebook):
        change, student = Change(gradebook), person.id
        if drop is not None:
            set_dropped(change, student, drop)
        if not is_grading:
            return
        add_placeholder_record(gradebook, person)
        questions = find_questions(gradebook, id) if id else []
        if points:
            set_total(change, student, questions, points)
        elif clear:
            for question in questions:
                set_manual_grade(change, student, question, None)
        if comment is not None:
            is_general = not id or id.lower() == ALL_QUESTIONS_ID
            set_comment(change, student, None if is_general else questions[0], comment)
        if penalty or (clear and not questions):
            set_manual_penalty(change, student, penalty)
        remove_unused_placeholder(gradebook, student, get_student_record(gradebook, student))
