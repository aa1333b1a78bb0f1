"""Answers that pick one option, or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar

from ..model.codes import Finding, FindingCode
from ..model.score import HALF_CREDIT, NO_CREDIT
from ..parsers.options import select_options
from ..spec import Field, get_alternatives
from ..text.analysis import Passage
from ..text.candidates import Decision
from ..text.question import Question
from ..text.terms import Terms

type OptionNames = frozenset[str]
NO_OPTIONS = [[""], ["none"], ["none of them"], ["nothing"], ["no"]]
INCOMPLETE = Finding(FindingCode.INCOMPLETE, "Right so far, but the list is not complete.")
RIVALS = Finding(FindingCode.RIVAL_ANSWERS, "This gives more than one answer. Commit to one.")


@dataclass(frozen=True, eq=False)
class Choice(Field[OptionNames]):
    """`options` and `unoffered` map an option's name to its spellings."""

    options: Mapping[str, Terms] = frozendict()
    # Replies that students give although the question does not offer them.
    unoffered: Mapping[str, Terms] = frozendict()
    reads_prose: ClassVar[bool] = True

    @property
    def instructions(self) -> str:
        return "one of: " + ", ".join(self.options)

    def read(self, text: str) -> OptionNames:
        return self.select_answer([Passage(text)], Question()).reading

    def select_answer(
        self, passages: Sequence[Passage], question: Question
    ) -> Decision[OptionNames]:
        replies = {**self.unoffered, **self.options}
        return select_options(passages, question, replies, self.options.keys(), is_single=True)

    def get_values(self, reading: OptionNames) -> list[str]:
        return list(reading) if len(reading) == 1 else []

    def diagnose(self, reading: OptionNames) -> Finding | None:
        return RIVALS if len(reading) > 1 else None

    def show(self, reading: OptionNames) -> str:
        return " or ".join(sorted(reading))

    def write(self, value: str) -> str:
        return value


@dataclass(frozen=True, eq=False)
class Selection(Field[OptionNames]):
    """Naming only some of the correct options, and no wrong one, earns half the points."""

    options: Mapping[str, Terms] = frozendict()
    optional: Terms = ()  # something that is neither right nor wrong to name
    only_if_named: Sequence[str] = ()  # the options that "all" does not mean
    unlisted: Sequence[str] = ()  # options that are understood, but not offered
    reads_prose: ClassVar[bool] = True

    @property
    def instructions(self) -> str:
        return "all that apply of: " + ", ".join(o for o in self.options if o not in self.unlisted)

    def read(self, text: str) -> OptionNames:
        return self.select_answer([Passage(text)], Question()).reading

    def select_answer(
        self, passages: Sequence[Passage], question: Question
    ) -> Decision[OptionNames]:
        if [passage.text.strip(" .\n[]").lower() for passage in passages] in NO_OPTIONS:
            return Decision(frozenset())
        offered = self.options.keys() - self.only_if_named - set(self.unlisted)
        options = {**self.options, "": self.optional}
        decision = select_options(passages, question, options, offered, is_single=False)
        return replace(decision, reading=decision.reading - {""})

    def get_partial_credit(self, reading: OptionNames) -> Decimal:
        best, *_ = accepted = get_alternatives(self.answer)
        is_incomplete = reading & best and any(reading < names for names in accepted)
        return HALF_CREDIT if is_incomplete else NO_CREDIT

    def diagnose(self, reading: OptionNames) -> Finding | None:
        return INCOMPLETE if self.get_partial_credit(reading) else None

    def show(self, reading: OptionNames) -> str:
        return self.write(reading)

    def write(self, value: OptionNames) -> str:
        return ", ".join(name for name in self.options if name in value) or "none"
