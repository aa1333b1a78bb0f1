"""Detects wrong answers that are correct for the textbook's numbers, or for a classmate's variant.

Values are compared by a signature of their rounded digits, so a class is searched in linear time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.codes import Finding, FindingCode
from ..packs.question_set import QuestionSet
from ..spec import Exercise, get_alternatives

Signatures = dict[str, list[str]]  # by field key
MAX_NAMED_STUDENTS = 3


class VariantSignatures(NamedTuple):
    expected: Signatures  # of the expected answers in the student's variant
    unexplained: Signatures  # of the student's answers that match no known mistake


def collect_signatures(
    question_set: QuestionSet, ids: Iterable[str], unexplained_values: Mapping[str, list[Any]]
) -> VariantSignatures:
    """Return the signatures for the exercises `ids`, if the student has a variant."""
    if not question_set.variant.seed:
        return VariantSignatures({}, {})
    exercises = map(question_set.get_exercise, filter(question_set.has_variants, sorted(ids)))
    actual = {
        key: [signature for value in values if (signature := compute_signature(value, 3))]
        for key, values in unexplained_values.items()
    }
    return VariantSignatures(get_expected_signatures(exercises), actual)


def compute_signature(value: Any, digit_count: int) -> str:
    """Return "" if `value` has no numbers, since a choice matches another student's by chance."""
    if isinstance(value, tuple | list):
        return " ".join(compute_signature(item, 9) for item in value).strip()
    return f"{value:.{digit_count}g}" if isinstance(value, int | float) else ""


def get_expected_signatures(exercises: Iterable[Exercise]) -> Signatures:
    return {
        field.key: sorted(
            {
                compute_signature(v, count)
                for v in get_alternatives(field.answer)
                for count in (2, 3)
            }
        )
        for exercise in exercises
        for field in exercise.fields
    }


class CopyDetector:
    def __init__(
        self, textbook: Signatures, traces_by_student: Mapping[str, VariantSignatures]
    ) -> None:
        self.textbook = textbook
        self.students: dict[tuple[str, str], list[str]] = {}  # by field key and signature
        for student, traces in traces_by_student.items():
            for key, signatures in traces.expected.items():
                for signature in signatures:
                    self.students.setdefault((key, signature), []).append(student)

    def find_copies(self, actual: Signatures, ids: Mapping[str, str]) -> Iterator[Finding]:
        """`ids` has the id of each field that counts, by key."""
        for key, signatures in actual.items():
            matches = (self.students.get((key, signature), []) for signature in signatures)
            students = max(matches, key=len, default=[])
            if key in ids and set(signatures) & set(self.textbook.get(key, ())):
                message = f"{ids[key]} is right for the book's numbers."
                yield Finding(FindingCode.RIGHT_FOR_BOOK, message)
            elif key in ids and students:
                message = f"{ids[key]} is right for the numbers of {format_students(students)}."
                yield Finding(FindingCode.RIGHT_FOR_CLASSMATE, message)


def format_students(students: Sequence[str]) -> str:
    names, other_count = (
        ", ".join(students[:MAX_NAMED_STUDENTS]),
        len(students) - MAX_NAMED_STUDENTS,
    )
    return f"{names} and {other_count} more" if other_count > 0 else names
