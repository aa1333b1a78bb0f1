"""Numbers that a write-up's code gives without stating them."""

import json
import re
from dataclasses import dataclass

import numpy as np

from grader.audit import Dataset
from grader.kinds import Number
lazy from grader.extraction.sheet import Entry
lazy from grader.extraction.writeups.part_evidence import PartEvidence

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
CALL = re.compile(r"\w\((?:\w+ ?= ?)?(\d+) ?, ?(?:\w+ ?= ?)?(\d+)\)")  # with two integers


@dataclass(frozen=True, eq=False, kw_only=True)
class Threshold(Number):
    """The value of `data.source` above which the student's 0/1 variable is 1."""

    data: Dataset

    def read_evidence(self, part: PartEvidence, stated: Entry | None) -> Entry | None:
        source = self.data.columns[self.data.source]
        if stated and not (stated.doubt or getattr(stated.content, "reason", None)):
            return None  # the text gives a value with no doubt of any kind
        for _, value in reversed(part.list_values(anywhere=True)):
            is_one = np.array(json.loads(value.json or "[]"), bool)
            if is_one.shape != source.shape:
                continue
            zeros, ones = source[~is_one], source[is_one]
            if ones.max() < zeros.min():
                return None
            if zeros.max() < ones.min():
                threshold = (zeros.max() + ones.min()) / 2
                typed = {float(n) for span in part.typed for n in NUMBER.findall(span.text)}
                rivals = [n for n in typed - {threshold} if source.min() < n < source.max()]
                return None if rivals else part.create_entry(self, self.write(threshold))
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class CallResult(Number):
    """What a statement printed when it called a function with `arguments`."""

    arguments: tuple[int, int]

    def read_evidence(self, part: PartEvidence, stated: Entry | None) -> Entry | None:
        printed = set()
        for recording in part.steps:
            for output in recording.outputs:
                calls = CALL.findall(recording.get_source_line(output).partition("#")[0])
                numbers = NUMBER.findall(output.text)[-len(calls) :]
                pairs = zip(calls, numbers, strict=True) if len(calls) == len(numbers) else ()
                printed |= {n for call, n in pairs if call == tuple(map(str, self.arguments))}
        stored = {n for span in part.stored for n in NUMBER.findall(span.text)}
        typed = {n for span in part.typed for n in NUMBER.findall(span.text)}
        has_rival = (stated and typed and printed.isdisjoint(typed)) or (
            stored and printed - stored
        )
        return None if has_rival or len(printed) != 1 else part.create_entry(self, printed.pop())
