"""A document of any format: its text, code and stored output, in reading order."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # NamedTuple would resolve a lazy import
    from ..sandbox.messages import StepOutput


class CellKind(Enum):
    TEXT = auto()
    CODE = auto()
    INLINE = auto()  # code whose value goes into the text that follows
    OUTPUT = auto()


class Cell(NamedTuple):
    kind: CellKind
    text: str
    line: int = 1  # of the file, where it starts
    name: str = ""  # such as "cell 3"
    language: str = ""  # if it is code that is meant to be run
    has_run: bool = False  # its stored state shows that it ran without an error


class Document(NamedTuple):
    name: str
    cells: Sequence[Cell]
    language: str = ""
    has_unsupported_code: bool = False  # so it may not run here as it did for its author

    @property
    def runnable(self) -> list[int]:
        """The indices of the cells to run."""
        return [n for n, cell in enumerate(self.cells) if cell.language == self.language != ""]


class WriteUp(NamedTuple):
    """A document with no answer ids, and the output of running it. Cells are given by index."""

    document: Document
    shown: Sequence[StepOutput] = ()
    reran: Collection[int] = ()  # the cells that ran to their end
