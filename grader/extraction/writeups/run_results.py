"""Select an answer from the recorded runs whose results a part shows."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from math import isclose
from typing import Any, NamedTuple

from ...audit import Method, compute_error_rate
from ...audit.findings import RESPONSE_LEAKED, SCORED_ON_TRAINING_ROWS
from ...audit.runs import Run, slice_runs, trace_evidence
from ...audit.training import FlatTable
from ...kinds import Quantity
from ...model.codes import FindingCode
from ...parsers.precision import rounds_to, truncates_to
from ...sandbox.messages import COMPUTED, UNSEEDED
from ...spec import Field
from ...text.terms import compile_terms
from ..recording import Recording
from ..sheet import Entry
from .part_evidence import INFERRED, PartEvidence

RATE = re.compile(r"(?<![\w.-])(\d{0,3}\.\d{1,20}|\d{1,3}(?= ?%| percent))( ?%| percent)?")
FRACTION = re.compile(r"[\d)] ?(/|out of) ?\(?\d")
CLAUSE_END = re.compile(r"\n|[,;.] ")
COUNT = re.compile(r"(?<![\w.])\d{1,9}\b(?!\.\d)")
MAX_TABLES, MAX_RANGES = 50, 10

type Ranges = Sequence[tuple[float, float]]


class Rate(NamedTuple):
    number: Decimal  # as a proportion
    senses: Sequence[int]  # 0 if it may be the field's quantity, and 1 if it may be the opposite

    def find_value(self, ranges: Ranges) -> float | None:
        """Return a value of the quantity, in one of `ranges`, that this rate states."""
        for sense, (low, high) in product(self.senses, ranges):
            value = min(max(abs(sense - float(self.number)), low), high)
            if any(f(abs(sense - value), self.number) for f in (isclose, rounds_to, truncates_to)):
                return value
        return None


class ShownRun(NamedTuple):
    value: float
    table: FlatTable
    run: Run
    recording: Recording


def parse_rates(text: str, code: str, quantity: Quantity, is_printed: bool) -> Iterator[Rate]:
    """A rate is named by its clause, or else by the rest of `text` or by its `code`."""

    def find_senses(words: str) -> list[int]:
        patterns = [quantity.names, *(quantity.opposite or ())[1:]]
        words = words.replace("_", " ")
        return [n for n, names in enumerate(patterns) if compile_terms(names).search(words)]

    default_senses = find_senses(f"{code} {text}") or [0, 1]
    for clause in CLAUSE_END.split(text):
        senses = find_senses(clause)
        for digits, percent in RATE.findall(clause):
            # A printed 0.1 is exact. In prose, such a number is usually a threshold or a share.
            is_round = len(Decimal(digits).normalize().as_tuple().digits) == 1
            number = Decimal(digits + "00" * (is_round and is_printed and "." in digits))
            if is_printed or senses or not is_round:
                yield Rate(
                    number.scaleb(-2 * bool(percent or number > 1)), senses or default_senses
                )


def has_counts(text: str, table: FlatTable) -> bool:
    """Whether `text` has the counts of a two-class `table`, in either orientation."""
    orders = (table, table[::2] + table[1::2])
    numbers = (iter(map(int, COUNT.findall(text))) for _ in orders)
    return any(all(n in rest for n in order) for order, rest in zip(orders, numbers, strict=True))


def find_shown_runs(
    method: Method, quantity: Quantity, part: PartEvidence, plots: bool
) -> list[ShownRun]:
    """Return the part's runs whose results are shown, or none if a result is misnamed."""
    shown = []
    for recording, steps in part.steps.items():
        runs = trace_evidence([recording.evidence], method.models, method.data).runs
        # One statement often runs every model. With a free split, the model identifies the part.
        if method.test_rows is None and not any(run.step in steps for run in runs):
            steps = {run.step for run in runs}
        runs = [run for run in runs if run.step in steps]
        outputs = [
            (text, list(parse_rates(text, code, quantity, is_printed=True)), sources)
            for text, code, sources in (part.iter_outputs(recording, steps, plots) if runs else ())
        ]
        for run in [*runs, *slice_runs(runs, method.test_rows)]:
            texts = [text for text, _, sources in outputs if run.step in sources]
            rates = [rate for _, rates, sources in outputs if run.step in sources for rate in rates]
            for table in run.test_set.tables[:MAX_TABLES]:
                value = method.measure(table)
                is_named = any(rate.find_value([(value, value)]) is not None for rate in rates)
                if not is_named and any(r.find_value([(1 - value, 1 - value)]) for r in rates):
                    return []
                if is_named or (method.accepts_table and any(has_counts(t, table) for t in texts)):
                    shown.append(ShownRun(value, table, run, recording))
                    break
    # A training error is no rival to the same fit's test error, and may equal another's by chance.
    tested = {key for e in shown if not method.find_fault(e.run) for key in (e.run.fit, e.value)}
    return [
        each
        for each in sorted(shown, key=lambda each: compute_error_rate(each.table))
        if tested.isdisjoint([each.run.fit, each.value])
        or method.find_fault(each.run) != SCORED_ON_TRAINING_ROWS
    ]


def find_stated_values(
    quantity: Quantity, part: PartEvidence, ranges: Ranges
) -> list[float] | None:
    """Return None unless every typed rate, and one of any stored ones, is in `ranges`."""
    typed, stored = (
        [r.find_value(ranges) for s in spans for r in parse_rates(s.text, s.code, quantity, flag)]
        for spans, flag in ((part.typed, False), (part.stored, True))
    )
    has_working = any(FRACTION.search(span.text) for span in part.typed)
    if has_working or None in typed or set(stored) == {None}:
        return None
    return [value for value in typed + stored if value is not None]


def select_run_result(
    field: Field[Any],
    quantity: Quantity,
    method: Method,
    part: PartEvidence,
    stated: Entry | None,
    write_runs: Callable[[list[ShownRun]], str] | None = None,
) -> Entry | None:
    """Return an entry for the best run that is shown, if the part's text agrees with the runs.

    `write_runs` makes one answer of all the runs, best first. They may then be shown by a plot.
    """
    doubt = stated and stated.doubt
    is_settled = stated and not doubt and (stated.steps or method.test_rows is not None)
    if is_settled or doubt == FindingCode.UNCLEAR_ANSWER:
        return None
    shown = find_shown_runs(method, quantity, part, plots=bool(write_runs))
    if len(faults := {method.find_fault(each.run) for each in shown}) != 1:
        return None
    value, steps = shown[0].value, {n for each in shown for n in (each.run.step, each.run.fit.step)}
    if find_stated_values(quantity, part, [(each.value, each.value) for each in shown]) is None:
        if method.test_rows is not None or not shown[0].recording.is_unseeded(shown[0].run.fit):
            return None
        steps.add(UNSEEDED)
    if stated and not doubt:
        return stated._replace(steps=frozenset(steps)) if UNSEEDED in steps else None
    if UNSEEDED in steps:
        ranges = [method.estimate_range(each.run) for each in shown[:MAX_RANGES]]
        if not (values := find_stated_values(quantity, part, ranges)):
            return None
        value = values[0]
    text = write_runs(shown) if write_runs else field.write(value)
    # Any other fault may be in a trial run, beside a valid one whose result was not recognized.
    is_certain = faults == {RESPONSE_LEAKED} and not (method.accepts_table or part.has_failure)
    entry = part.create_entry(field, text, None if is_certain else INFERRED)
    return entry._replace(steps=frozenset({COMPUTED, *steps})) if text else None
