"""The settings of an assignment. Their field names are stored in its file and in gradebooks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from ..documents.loading import read_text
from ..model.errors import SpecError, UnreadableError, UsageError
from ..model.results import CENT
from ..packs.pack import BUILT_IN, load_pack
from ..packs.question_set import QuestionSet, get_built_in_questions
from ..packs.variants import Variant, create_personal_variant, create_seeded_variant
from ..sandbox.limits import DEFAULT_TIMEOUT
from ..spec import Field, Later, get_alternatives
from ..submissions import Person, find_person, read_roster

type FeedbackLevel = Literal["marks", "hints", "solutions"]

ASSIGNMENT_FORMAT = 1
MIN_SECRET_LENGTH = 16


@dataclass(frozen=True)
class LatePolicy:
    grace_minutes: float = 0
    percent_per_day: Decimal = Decimal()
    max_days: int | None = None  # a later submission earns no credit

    @property
    def has_penalty(self) -> bool:
        return bool(self.percent_per_day) or self.max_days is not None


@dataclass(frozen=True)
class Assignment:
    format: int = ASSIGNMENT_FORMAT
    title: str = ""
    exercises: Sequence[str] = ()
    points: Mapping[str, Decimal] = frozendict()  # by exercise, part or answer id
    edition: str = ""
    packs: Sequence[str] = ()
    alone: bool = False  # exclude the built-in exercises
    seed: str = ""
    variants: bool = False
    secret_file: str = ""
    roster: str = ""
    group_work: bool = False  # a submission counts for every member of the roster's group
    timeout: float = DEFAULT_TIMEOUT
    deadline: datetime | None = None
    time_zone: str = ""
    late: LatePolicy = LatePolicy()
    extensions: Mapping[str, datetime] = frozendict()  # by student
    feedback: FeedbackLevel = "hints"
    variables: Mapping[str, str] = frozendict()  # by answer id
    columns: Mapping[str, str] = frozendict()  # a form's headers, by answer id

    def __getstate__(self) -> dict[str, object]:
        """Omit the cached `question_set`, whose loaded packs cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "question_set"}

    @cached_property
    def question_set(self) -> QuestionSet:
        """The exercises of all packs, with the textbook's numbers and this assignment's points."""
        if self.alone and not self.packs:
            raise UsageError("Name a pack to use alone.")
        if not (self.packs or self.edition or self.points):
            return get_built_in_questions().with_assigned(tuple(self.assigned_ids))
        custom_packs = [load_pack(Path(directory)) for directory in self.packs]
        packs = custom_packs if self.alone else [BUILT_IN, *custom_packs]
        question_set = QuestionSet(packs, self.edition, {})
        for loader in question_set.loaders.values():
            if loader.pack in custom_packs:
                fields = select_fields(question_set, [loader.id])
                with loader.pack.report_spec_errors(loader.key):
                    for field in fields:
                        validate_field_values(field)
        if points := allocate_points(self, question_set):
            question_set = QuestionSet(packs, self.edition, points)
        return question_set.with_assigned(tuple(self.assigned_ids))

    @property
    def is_from_file(self) -> bool:
        return bool(self.secret_file)  # `read_assignment` always sets it

    @property
    def assigned_ids(self) -> Sequence[str]:
        """The ids to grade. If it is empty, the exercises that anyone attempted are graded."""
        return self.exercises or list(self.variables)

    @cached_property
    def secret(self) -> str:
        try:
            secret = read_text(Path(self.secret_file)).strip()
        except UnreadableError:
            secret = ""
        if len(secret) < MIN_SECRET_LENGTH:
            raise UsageError(
                f"Personal variants need the secret that the handouts were made with, and "
                f"{self.secret_file} does not hold one."
            )
        return secret

    def load_roster(self) -> list[Person]:
        if self.variants and not self.roster:
            raise UsageError("Personal variants need a roster, to know who has which numbers.")
        return read_roster(Path(self.roster)) if self.roster else []

    def find_variant(self, name: str) -> Variant:
        """Return the variant of the student with `name`, which is any id or name on the roster."""
        return self.get_variant(find_person(name, self.load_roster()).id if self.variants else "")

    def get_variant(self, student_id: str) -> Variant:
        if self.variants:
            return create_personal_variant(self.secret, student_id)
        return create_seeded_variant(self.seed)


def select_fields(question_set: QuestionSet, ids: Sequence[str]) -> list[Field[Any]]:
    return list(chain.from_iterable(question_set.select(ids).values()))


def validate_field_values(field: Field[Any]) -> None:
    """Reject an answer or mistake of the wrong type on loading, before any student is graded."""
    values = {"its answer": field.answer} | {m.code: m.value for m in field.mistakes}
    for name, value in values.items():
        try:
            if not (field.starter or isinstance(value, Later)):
                field.read(field.write(get_alternatives(value)[0]))
        except Exception as error:
            message = f"{name}, {value!r}, is not an answer of this kind ({error})"
            raise SpecError(f"field {field.id}: {message}") from error


def allocate_points(assignment: Assignment, question_set: QuestionSet) -> dict[str, float]:
    """Divide each total in `assignment.points` among its assigned fields. The keys are field keys.

    The narrowest ids come first, so a part's points are deducted from its exercise's total.
    """
    totals = assignment.points
    ids = list(filter(question_set.has_group, assignment.assigned_ids))
    assigned_fields = select_fields(question_set, ids if assignment.assigned_ids else list(totals))
    assigned_keys = {field.key for field in assigned_fields}
    fields_by_id = {id: select_fields(question_set, [id]) for id in totals}
    points: dict[str, Decimal] = {}
    for id in sorted(totals, key=lambda id: len(fields_by_id[id])):
        fields = [field for field in fields_by_id[id] if field.key in assigned_keys]
        remainder = totals[id] - sum(points.get(field.key, 0) for field in fields)
        if remainder < 0:
            raise UsageError(f"[points] gives the parts of {id} more than its total.")
        points |= divide_points(remainder, [f for f in fields if f.points and f.key not in points])
    return {key: float(share) for key, share in points.items()}


def divide_points(total: Decimal, fields: Sequence[Field[Any]]) -> dict[str, Decimal]:
    """Divide `total` exactly among `fields`, in proportion to their default points."""
    default_total = sum(field.max_points for field in fields)
    shares = [(total * f.max_points / default_total).quantize(CENT, "ROUND_DOWN") for f in fields]
    if shares:
        shares[-1] = total - sum(shares[:-1])
    return {field.key: share for field, share in zip(fields, shares, strict=True)}
