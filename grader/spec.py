"""The types from which an exercise spec is built. The answer kinds are in `grader.kinds`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from dataclasses import field as attribute
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from .charts import Chart
from .model.codes import Finding
from .model.errors import SpecError, UnreadableError
from .model.ids import get_id_prefixes, normalize_id
from .model.score import Score
from .text.analysis import Passage
from .text.candidates import Decision
from .text.question import Contrast, Question, find_numbers, find_stems
from .text.terms import Terms


class AnyOf(tuple[Any, ...]):
    """Several equally correct values. The first is the one that solutions show."""


class Later:
    """An answer, a mistake's value or a solution that is computed on first use."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.get = cache(compute)

    def __str__(self) -> str:
        return str(self.get())


def get_alternatives(value: Any) -> AnyOf:
    """Return the values in a plain value, an `AnyOf` or a `Later`."""
    value = value.get() if isinstance(value, Later) else value
    return value if isinstance(value, AnyOf) else AnyOf([value])


class Mistake(NamedTuple):
    """A wrong value that has a known cause. The hint must not give the answer away."""

    code: str
    value: Any
    hint: str


class Follows(NamedTuple):
    """How an answer is computed from `earlier` ones, for follow-through credit."""

    earlier: Sequence[str]
    compute: Callable[..., Any]


class Code(NamedTuple):
    """A handle to a student's function or class. `perform` maps experiments to outcomes."""

    name: str
    perform: Callable[[list[Any]], list[Any]]


class Drawing(NamedTuple):
    """A student's figure."""

    series: list[list[tuple[float, float]]]
    titled: bool
    x_labelled: bool
    y_labelled: bool
    png: bytes


class Context(NamedTuple):
    """The rest of a student's submission, as it stands when one answer is scored."""

    earlier_values: Mapping[str, list[Any]]  # the values of earlier answers, by key
    evidence: Sequence[Any]  # the fits and predictions of each script
    steps: frozenset[int] | None = None  # the indices of the steps that may have computed it
    text: str = ""  # the answer as written, with its working


class Auditor(Protocol):
    def adjust_score(self, fits: Callable[[AnyOf], bool], score: Score, context: Context) -> Score:
        """Adjust `score` for the method used. `fits` tests the answer against given values."""


@dataclass(frozen=True, eq=False)
class Field[Reading](ABC):
    """One value that a question asks for. Each answer kind is a subclass.

    `Reading` is the type that `read` parses a student's text into. A subclass implements the four
    abstract members, and may override the methods after them.
    """

    id: str
    prompt: str
    answer: Any
    solution: str | Later
    points: float = 1
    mistakes: Sequence[Mistake] = ()
    follows: Follows | None = None
    label: Terms = ()  # tells it from the other fields of its part
    method: Auditor | None = None
    origin: str = attribute(default="", kw_only=True)  # the spec's id, if an edition changed it
    # Draws the student's value on the feedback page.
    chart: Callable[[Any], Chart] | None = attribute(default=None, kw_only=True)
    # Words and numbers, beyond the prompt's, that say what the answer is about.
    words: str = attribute(default="", kw_only=True)
    # The question's inputs, by their names. Text with another value is about another case.
    givens: Mapping[Terms, float] = attribute(default=frozendict(), kw_only=True)
    contrasts: Sequence[Contrast] = attribute(default=(), kw_only=True)
    other_case: Terms = attribute(default=(), kw_only=True)  # a contrast with no terms of its own
    # Words that state this answer, and words for other quantities. The former take precedence.
    says: Terms = attribute(default=(), kw_only=True)
    aside: Terms = attribute(default=(), kw_only=True)
    idioms: Terms = attribute(default=(), kw_only=True)  # phrases whose words mean nothing here
    # Where this answer starts, if it is typed after the part's first with no label.
    opening: Terms = attribute(default=(), kw_only=True)
    # Takes the keys of the fields that were assigned, and returns the attributes that then differ.
    for_assigned: Callable[[Set[str]], Mapping[str, Any]] | None = attribute(
        default=None, kw_only=True
    )

    is_formula: ClassVar[bool] = False
    reads_prose: ClassVar[bool] = False  # `select_answer` finds the answer among other text
    is_printed_table: ClassVar[bool] = False  # so output is not split into lines for it

    @property
    def key(self) -> str:
        """The id that specs and the gradebook use, whatever the edition."""
        return self.origin or self.id

    @property
    def max_points(self) -> Decimal:
        return Decimal(str(self.points))

    @property
    def aliases(self) -> dict[str, Self]:
        """Other ids for this field, each with the field as that id asks for it."""
        return {}

    @property
    @abstractmethod
    def instructions(self) -> str:
        """What to type, as the end of a sentence that starts with "Give"."""

    @property
    def question(self) -> str:
        """The prompt, points and instructions, as a handout shows them."""
        points = f"{self.points:g} point{'' if self.points == 1 else 's'}"
        return f"{self.prompt}\n[{points}] Give {self.instructions}"

    @property
    def starter(self) -> str | None:
        """Code to start from, if the answer is code."""
        return None

    @property
    def has_chart(self) -> bool:
        return self.chart is not None

    @abstractmethod
    def read(self, text: str) -> Reading:
        """Parse a student's `text`. It must not use `self.answer`.

        Raise `UnreadableError` if `text` is malformed, or `NeedsReviewError` if it is ambiguous.
        """

    @abstractmethod
    def show(self, reading: Reading) -> str:
        """Format `reading` for the "read as" line of the feedback."""

    @abstractmethod
    def write(self, value: Any) -> str:
        """Format an answer or a mistake's `value` as text that `read` accepts."""

    def select_answer(self, passages: Sequence[Passage], question: Question) -> Decision[Reading]:
        """Find the answer in `passages`. It raises what `read` does."""
        return Decision(self.read("\n".join(passage.text for passage in passages)))

    def get_ignored_words(self, text: str) -> str:
        """Return the words that `read` ignores. Unknown ones send the answer to review."""
        return ""

    def get_values(self, reading: Reading) -> list[Any]:
        """Return the values that `reading` may mean, in the form that specs use."""
        return [reading]

    def matches(self, reading: Reading, values: AnyOf) -> bool:
        """Whether `reading` is acceptable as one of `values`."""
        return any(value in values for value in self.get_values(reading))

    def are_confusable(self, value: Any, other: Any) -> bool:
        """Whether a student's text for `value` could be accepted for `other`."""
        return bool(value == other)

    def get_notes(self, reading: Reading) -> list[Finding]:
        """Return findings for a correct answer."""
        return []

    def diagnose(self, reading: Reading) -> Finding | None:
        """Return a finding for a wrong answer that matches no known mistake."""
        return None

    def get_partial_credit(self, reading: Reading) -> Decimal:
        """Return the fraction of the points for a wrong answer that matches no known mistake."""
        return Decimal()

    def score_code(self, code: Code) -> Score:
        """Score an answer that is a function or a class."""
        raise UnreadableError("This is a function or a class. The question asks for a value.")

    def score_drawing(self, drawing: Drawing) -> Score:
        """Score an answer that is a figure."""
        raise UnreadableError("This is a figure. The question asks for something else.")

    def adjust_score(self, reading: Reading, score: Score, context: Context) -> Score:
        """Adjust `score` for anything beyond the value, such as the method or the working."""
        if not self.method:
            return score
        return self.method.adjust_score(
            lambda values: self.matches(reading, values), score, context
        )


class Target(NamedTuple):
    """What an id refers to: one field, or all the fields of a part or an exercise."""

    exercise: Exercise
    fields: tuple[Field[Any], ...]
    whole_part: bool = False


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str
    title: str
    setting: str
    fields: Sequence[Field[Any]]
    origin: str = ""
    hint: str = ""  # how to start
    # A figure drawn in characters in the setting, and the chart that pages show in its place.
    figure: tuple[str, Chart] | None = None
    words: str = ""  # like `Field.words`, for every field. It defaults to the setting

    @property
    def key(self) -> str:
        return self.origin or self.id

    def get_siblings(self, field: Field[Any]) -> list[Field[Any]]:
        """Return the fields of its part that only their labels tell apart, itself included."""
        part = field.id.rpartition(".")[0]
        return [
            f for f in self.fields if field.label and f.label and f.id.rpartition(".")[0] == part
        ]

    def describe_field(self, field: Field[Any], is_shared: bool = False) -> Question:
        """Return what a reader may know. With `is_shared`, the text is for the whole part."""
        id_words = re.sub(r"\b\d\w*", "", field.key)
        words = " ".join([self.words or self.setting, id_words, field.prompt, field.words])
        siblings = self.get_siblings(field)
        return Question(
            find_numbers(" ".join([self.setting, words, *(f.prompt for f in self.fields)])),
            find_stems(words),
            tuple(field.givens.items()),
            (*field.contrasts, *[Contrast((), field.other_case)] * bool(field.other_case)),
            (field.says,),
            (field.aside,),
            field.idioms,
            tuple(sibling.label for sibling in siblings),
            next((index for index, f in enumerate(siblings) if f.id == field.id), 0),
            is_shared=is_shared,
        )

    @cached_property
    def targets(self) -> dict[str, Target]:
        """By normalized id."""
        parts: dict[str, list[Field[Any]]] = {}
        for field in self.fields:
            for key in get_id_prefixes(field.id):
                parts.setdefault(key, []).append(field)
        targets = {key: Target(self, tuple(fields), True) for key, fields in parts.items()}
        for field in self.fields:
            for id, alias in {field.id: field, **field.aliases}.items():
                targets[normalize_id(id)] = Target(self, (alias,))
        return targets

    def select_fields(self, id: str) -> list[Field[Any]]:
        """Return the fields that `id` names. 4.5c is a field, and also the part with 4.5c.why."""
        target = self.targets.get(normalize_id(id))
        keys = {field.key for field in target.fields} if target else set()
        return [
            f for f in self.fields if f.key in keys or normalize_id(id) in get_id_prefixes(f.id)
        ]

    def __post_init__(self) -> None:
        if not self.fields or not all(isinstance(field, Field) for field in self.fields):
            raise SpecError(f"exercise {self.id}: its last argument must be a list of fields")
        earlier_keys: set[str] = set()
        for field in self.fields:
            if problem := self._validate_field(field, earlier_keys):
                raise SpecError(f"exercise {self.id}, field {field.id}: {problem}")
            earlier_keys.add(field.key)

    def _validate_field(self, field: Field[Any], earlier_keys: set[str]) -> str | None:
        if normalize_id(self.id) not in get_id_prefixes(str(field.id)) or field.key in earlier_keys:
            return "its id must be new and start with the exercise's id"
        if not (isinstance(field.points, int | float) and field.points >= 0):
            return "points must be a number, and not negative"
        if not all(isinstance(mistake, Mistake) for mistake in field.mistakes):
            return "each of its mistakes must be a Mistake(code, value, hint)"
        if len({mistake.code for mistake in field.mistakes}) < len(field.mistakes):
            return "two mistakes share a code"
        if field.follows and not earlier_keys.issuperset(field.follows.earlier):
            return "it can only follow from earlier fields"
        return None
