"""An answer that is a two-class confusion table, given in specs as (tn, fp, fn, tp)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..model.codes import Finding, FindingCode
from ..parsers.counts import ConfusionCounts, Counts, parse_counts
from ..parsers.tables import select_table
from ..spec import Field, get_alternatives
from ..text.analysis import Passage
from ..text.candidates import Decision
from ..text.question import Question


@dataclass(frozen=True, eq=False)
class Table(Field[Counts]):
    classes: tuple[str, str] = ("0", "1")  # negative, positive
    reads_prose: ClassVar[bool] = True
    is_printed_table: ClassVar[bool] = True

    @property
    def instructions(self) -> str:
        return f"a pasted table, or TN=.., FP=.., FN=.., TP=.. (positive: {self.classes[1]})"

    @property
    def has_chart(self) -> bool:
        return True

    def read(self, text: str) -> Counts:
        return parse_counts(text, self.classes)

    def select_answer(self, passages: Sequence[Passage], question: Question) -> Decision[Counts]:
        return select_table(passages, question, self.classes)

    def get_values(self, reading: Counts) -> list[ConfusionCounts]:
        tn, fp, fn, tp = reading.cells
        return [reading.cells] if reading.oriented else [reading.cells, (tn, fn, fp, tp)]

    def diagnose(self, reading: Counts) -> Finding | None:
        expected = get_alternatives(self.answer)
        tn, fp, fn, tp = reading.cells
        if (tn, fn, fp, tp) in expected:
            return Finding(
                FindingCode.AXES_SWAPPED, "The labels put the truth where the predictions are."
            )
        if any((b, a, d, c) in expected for a, b, c, d in self.get_values(reading)):
            return Finding(
                FindingCode.PREDICTIONS_REVERSED, "Check which class a high probability means."
            )
        if any(cells[::-1] in expected for cells in self.get_values(reading)):
            return Finding(
                FindingCode.CLASSES_SWAPPED, f"Check the labels. {self.classes[0]} comes first."
            )
        if sum(reading.cells) != sum(expected[0]):
            return Finding(
                FindingCode.WRONG_TOTAL, "The counts do not add up to the number of cases."
            )
        return None

    def show(self, reading: Counts) -> str:
        tn, fp, fn, tp = reading.cells
        if reading.oriented or fp == fn:
            return self.write(reading.cells)
        return f"TN={tn}, TP={tp}, and {fn} and {fp} for FN and FP in either order"

    def write(self, value: ConfusionCounts) -> str:
        return "TN={}, FP={}, FN={}, TP={}".format(*value)
