"""A proportion, given as a number or as a word such as "always"."""

from collections.abc import Sequence

from grader.kinds import Number
from grader.model.errors import NeedsReviewError
from grader.parsers.numbers import NumberReading
from grader.text.analysis import Passage
from grader.text.candidates import Decision
from grader.text.question import WORD, Question

VALUES = {
    "always": "100%",
    "all": "100%",
    "every": "100%",
    "half": "50%",
    "never": "0%",
    "none": "0%",
}
# Any other word could qualify the value, as in "almost always".
FILLER = "they the both two models will should agree of time them it"


class Share(Number):
    def select_answer(
        self, passages: Sequence[Passage], question: Question
    ) -> Decision[NumberReading]:
        passages = list(map(replace_value_word, passages))
        if not any(char.isdigit() for passage in passages for char in passage.text):
            raise NeedsReviewError("This is in words. Give a fraction or a percent.")
        return super().select_answer(passages, question)


def replace_value_word(passage: Passage) -> Passage:
    match [word for word in WORD.findall(passage.text.lower()) if word not in FILLER.split()]:
        case [word] if word in VALUES and not any(map(str.isdigit, passage.text)):
            return passage._replace(text=VALUES[word])
    return passage
