"""Order a write-up's spans, with each output beside the code that produced it.

Output from rerunning the code replaces stored output that has the same numbers.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import takewhile

from ...documents.document import Cell, CellKind, WriteUp
from ...documents.markdown import INLINE
from ...text.markup import FORMATTING, apply_rules
from .spans import (
    SpanKind,
    SpanOrigin,
    TextSpan,
    convert_to_output,
    split_code_lines,
    split_paragraphs,
    summarize_statement,
)

MAX_OUTPUT = 20_000
OUTPUT_NUMBER = re.compile(r"(?<![\w.])\d{1,30}(?:\.\d+)?(?:e-?\d{1,3})?")
RANDOM = re.compile(r"train_test_split\(|shuffle|\bsample\w*\(|random\.|\bknn\(|runif|Partition\(")
SEEDS_ALL = re.compile(r"\bseed\(\w")
SEEDS_ITSELF = re.compile(r"random_state ?= ?(?!None)|(_rng|RandomState)\(\w|shuffle ?= ?False")
VARIABLE_NAME = re.compile(r"[^\W\d]\w*")
SET = re.compile(r"(?m)^[\w., \t]{1,200}(?=<-|=|(?<=\.fit)\()")


def extract_spans(write_up: WriteUp) -> Iterator[TextSpan]:
    cells, shown = write_up.document.cells, collect_rerun_outputs(write_up)
    inline: list[str] = []
    by_chance = find_nondeterministic_cells(cells)
    for n, cell in enumerate(cells):
        whole = create_code_span(cell, write_up.document.name)
        if cell.kind is CellKind.INLINE:
            inline.append(shown[n][0].text.removeprefix("[1]").strip(' "') if shown[n] else "(?)")
        elif cell.kind is CellKind.TEXT:
            yield from split_paragraphs(
                whole._replace(
                    text=apply_rules(substitute_inline_values(cell.text, inline), FORMATTING)
                )
            )
            inline = []
        elif cell.kind is CellKind.CODE:
            fresh, stored = shown[n], get_stored_outputs(n, write_up)
            differing = find_unreproduced_outputs(stored, fresh)
            if differing and n in by_chance:
                fresh, differing = [], stored
            elif n in write_up.reran:
                differing = [each._replace(origin=SpanOrigin.STALE) for each in differing]
            yield from merge(split_code_lines(whole), fresh, key=lambda span: span.line)
            yield from differing
        elif not n or cells[n - 1].kind is CellKind.TEXT:  # its code is hidden
            yield from get_stored_outputs(n - 1, write_up)


def find_nondeterministic_cells(cells: Sequence[Cell]) -> set[int]:
    """Return the cells that draw unseeded random numbers, or use a name that such a cell set."""
    found, names, is_seeded = set[int](), set[str](), False
    for n, code in ((n, cell.text) for n, cell in enumerate(cells) if cell.kind is CellKind.CODE):
        is_seeded |= bool(SEEDS_ALL.search(code))
        draws = RANDOM.search(code) and not (is_seeded or SEEDS_ITSELF.search(code))
        if draws or not names.isdisjoint(VARIABLE_NAME.findall(code)):
            found.add(n)
            names.update(VARIABLE_NAME.findall(" ".join(SET.findall(code))))
    return found


def create_code_span(cell: Cell, file: str) -> TextSpan:
    in_notebook = cell.name.startswith("cell ")
    return TextSpan(SpanKind.CODE, cell.text, file, cell.line, cell.name if in_notebook else "")


def substitute_inline_values(text: str, values: Sequence[str]) -> str:
    remaining = iter(values)
    return INLINE.sub(lambda code: next(remaining, code[0]), text)


def collect_rerun_outputs(write_up: WriteUp) -> dict[int, list[TextSpan]]:
    document, found = write_up.document, defaultdict(list)
    code = {n: document.cells[n].text.split("\n") for n in {each.cell for each in write_up.shown}}
    for each in write_up.shown:
        whole = create_code_span(document.cells[each.cell], document.name)
        output = whole._replace(
            text=each.text,
            line=whole.line + each.line - 1,
            origin=SpanOrigin.RERUN,
            code=get_last_statement(code[each.cell][max(0, each.line - 2) : each.line]),
            steps=frozenset(each.steps),
        )
        found[each.cell].append(convert_to_output(output))
    return found


def get_stored_outputs(index: int, write_up: WriteUp) -> list[TextSpan]:
    """Return the outputs after cell `index`. Only the last can be tied to a statement: the last."""
    cells, name = write_up.document.cells, write_up.document.name
    following = (cells[n] for n in range(index + 1, len(cells)))
    outputs = [
        convert_to_output(
            create_code_span(cell, name)._replace(
                text=truncate_output(cell.text), origin=SpanOrigin.STORED
            )
        )
        for cell in takewhile(lambda cell: cell.kind is CellKind.OUTPUT, following)
    ]
    if outputs and cells[max(index, 0)].kind is CellKind.CODE:
        outputs[-1] = outputs[-1]._replace(
            code=get_last_statement(cells[index].text.rstrip().split("\n"))
        )
    return outputs


def truncate_output(text: str) -> str:
    return text if len(text) <= MAX_OUTPUT else text[: text.rfind("\n", 0, MAX_OUTPUT) + 1]


def get_last_statement(lines: Sequence[str]) -> str:
    """Return the last of `lines`, with any comment directly above it."""
    comment = [line for line in lines[-2:-1] if line.lstrip().startswith("#")]
    return "\n".join(map(summarize_statement, [*comment, *lines[-1:]]))


def find_unreproduced_outputs(
    stored: Sequence[TextSpan], fresh: Sequence[TextSpan]
) -> list[TextSpan]:
    """Return the stored outputs whose numbers the rerun did not produce in the same order."""
    if not fresh:
        return list(stored)
    again = [number for each in fresh for number in list_rounded_numbers(each)]

    def is_reproduced(output: TextSpan) -> bool:
        remaining = iter(again)
        return all(number in remaining for number in list_rounded_numbers(output))

    return [output for output in stored if not is_reproduced(output)]


def list_rounded_numbers(output: TextSpan) -> list[str]:
    return [f"{float(number):.4g}" for number in OUTPUT_NUMBER.findall(output.text)]
