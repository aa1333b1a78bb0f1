"""The record of one run of a write-up's code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from ..documents.document import Document
from ..sandbox.messages import AnswerValue, Evidence, FitRecord, StepOutput
from ..sandbox.script import Script


@dataclass(frozen=True, eq=False)
class Recording:
    document: Document
    script: Script
    evidence: Evidence
    values: Sequence[AnswerValue]  # see `Loaded.values`
    outputs: Sequence[StepOutput]  # `cell` is an index into `document.cells`

    @cached_property
    def positions(self) -> dict[int, tuple[str, int]]:
        """By step, the cell name, which is empty outside a notebook, and the line number."""
        first_lines = {cell.name: cell.line for cell in self.document.cells}
        return {
            index: (at.file * at.file.startswith("cell "), first_lines[at.file] + at.line - 1)
            for index, at in self.script.locations.items()
            if at.file in first_lines
        }

    def get_source_line(self, output: StepOutput) -> str:
        """Return the first line of the statement that printed `output`, then any comment above."""
        lines = self.document.cells[output.cell].text.split("\n")[: output.line]
        return " ".join(lines[-1:] + [line for line in lines[-2:-1] if line.strip()[:1] == "#"])

    def is_unseeded(self, fit: FitRecord) -> bool:
        """Whether the training rows of `fit` change with the sandbox's default seed."""
        other = self._reseeded_evidence
        is_repeated = any(each.step == fit.step for each in other.fits)
        return is_repeated and self.evidence.matrices[fit.X] not in other.matrices

    @cached_property
    def _reseeded_evidence(self) -> Evidence:
        request = replace(self.script.request, seed=1)
        loaded = Script(self.script.runner, request, self.script.source).load()
        return loaded.evidence or Evidence([], [], [])
