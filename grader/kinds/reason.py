"""A "why" question: an option's letter is scored automatically, and prose is sent to review."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import Score
from ..spec import Drawing, Field
from ..text.markup import normalize_text

STOP_WORDS = re.compile(
    r"\b(the|my|answer|option|reason|choice|it|is|s|i|think|choose|pick|right|correct|or|and)\b"
)


@dataclass(frozen=True, eq=False)
class Reason(Field[tuple[str, ...]]):
    """The rubric is shown to students too, so it says what to look for, not what is true."""

    rubric: str = ""

    @property
    def reasons(self) -> dict[str, str]:
        """The answer and the mistakes by letter. Sorting hides which is the answer."""
        if not self.mistakes:  # the only option would be the answer
            return {}
        texts: Sequence[str] = sorted([self.answer, *(mistake.value for mistake in self.mistakes)])
        return dict(zip(ascii_uppercase, texts, strict=False))

    @property
    def instructions(self) -> str:
        if not self.reasons:
            return "your own words, for a person to mark"
        offered = [f"  {letter}. {reason}" for letter, reason in self.reasons.items()]
        return "\n".join(["a letter, or your own words for a person to mark", *offered])

    def read(self, text: str) -> tuple[str, ...]:
        words = normalize_words(normalize_text(text))
        if words == normalize_words(self.answer):
            return (self.answer,)
        for letter, reason in self.reasons.items():
            if words in (normalize_words(reason), normalize_words(f"{letter} {reason}")):
                return (reason,)
        words = STOP_WORDS.sub("", words)
        letters = words.upper().split()
        if letters and all(letter in self.reasons for letter in letters):
            return tuple(self.reasons[letter] for letter in dict.fromkeys(letters))
        starts_with_letter = self.reasons and re.match(r"\W*[A-E] ?[-:(.)]", text)
        advice = " A letter alone is marked at once." if starts_with_letter else ""
        raise NeedsReviewError(self._review_message + advice, ReviewCause.FREE_PROSE)

    def score_drawing(self, drawing: Drawing) -> Score:
        return Score("a figure", reasons=[ReviewReason(ReviewCause.FIGURE, self._review_message)])

    @property
    def _review_message(self) -> str:
        return f"A person will mark this. Rubric: {self.rubric}"

    def get_values(self, reading: tuple[str, ...]) -> list[str]:
        return list(reading) if len(reading) == 1 else []

    def show(self, reading: tuple[str, ...]) -> str:
        return " or ".join(map(self.write, reading))

    def write(self, value: str) -> str:
        return next((letter for letter, reason in self.reasons.items() if reason == value), value)


def normalize_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
