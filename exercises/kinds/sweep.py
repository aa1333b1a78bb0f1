"""KNN's test error for several values of K, and the best of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from grader.audit import OpenMethodAuditor
from grader.audit.findings import RESPONSE_LEAKED
from grader.kinds.number import Number, matches_any
from grader.model.codes import Finding, FindingCode, Status
from grader.model.errors import NeedsReviewError, UnreadableError
from grader.model.review_policy import ReviewCause, ReviewReason
from grader.model.score import FULL_CREDIT, NO_CREDIT, Score
from grader.parsers.numbers import NumberReading
from grader.parsers.quantities import Quantity, QuantityValue
from grader.spec import AnyOf, Context, Field
from grader.text.analysis import Passage
from grader.text.candidates import Decision
from grader.text.markup import Rule, apply_rules, normalize_text
from grader.text.question import Question
from grader.text.terms import compile_terms
lazy from grader.extraction.sheet import Entry
lazy from grader.extraction.writeups.part_evidence import INFERRED, PartEvidence
lazy from grader.extraction.writeups.run_results import ShownRun, select_run_result

from ..terms import TEST_ERROR

ErrorTable = dict[int, QuantityValue]
RATE = Quantity("an error rate", proportion=True, opposite=("accuracy", "accuracy"))
RATE_FIELD = Number("rate", "", 0, "", quantity=RATE)  # reads one cell
CELL = re.compile(r"(?i)(?:[<>] ?|(?<![\w.])|(?<=\bk))\d*\.?\d+(?:e-\d+)?(?: ?/ ?\d+)?(?: ?%)?")
K_ASSUMED = ReviewReason(ReviewCause.METHOD_UNKNOWN, "No K is given, so a person will look.")
SUPERLATIVES = ("best", "lowest", "smallest", "least", "minim*", "optim*", "highest")
MIN_K_COUNT, MAX_K_COUNT = 3, 200
STRIP_NON_PAIRS: list[Rule] = [
    (r"^ *\d+ +(\d+ +[\d.]+) *$(?!\n *0?\.\d)", r"\1"),  # a data frame's index
    (r"(?i)([,;\n]|\. )[^,;.\n%/]*\b(best|lowest)\b[^,;.\n%/]*\.?\Z", ""),  # "so K = 3 is best"
]


class UnnumberedErrors(ErrorTable):
    """Errors given without K. K = 1, 2, ... is assumed, but the assumption never costs points."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorsByK(Field[ErrorTable]):
    create_auditor: Callable[[int | None], OpenMethodAuditor]  # for a given K, or any

    @property
    def instructions(self) -> str:
        return f"at least {MIN_K_COUNT} pairs of K and its error: a table, or a dict in code"

    def read(self, text: str) -> ErrorTable:
        text = apply_rules(normalize_text(text), STRIP_NON_PAIRS)
        cells = CELL.findall(text)
        if any(cell[0] in "<>" for cell in cells):
            raise NeedsReviewError("Give each error itself, not a bound on it.")
        is_k = [cell.isdigit() and cell[0] != "0" and len(cell) <= 4 for cell in cells]
        half = len(cells) // 2
        k_texts, rates = cells[::2], cells[1::2]
        if not any(is_k):
            k_texts, rates = [str(k) for k in range(1, len(cells) + 1)], cells
        elif is_k == [True] * half + [False] * half:  # a row of K, then a row of errors
            k_texts, rates = cells[:half], cells[half:]
        elif is_k == [False, True] * half:  # "0.18 for K = 1"
            k_texts, rates = rates, k_texts
        elif len(k_texts) != len(rates) or not all(is_k[::2]):
            raise NeedsReviewError("Give each K and then its error, as in `1: 0.18, 3: 0.12`.")
        if len(set(map(int, k_texts))) < len(k_texts):
            raise NeedsReviewError("Give each K once, with one error.")
        if not MIN_K_COUNT <= len(k_texts) <= MAX_K_COUNT:
            raise UnreadableError(f"Give {MIN_K_COUNT} to {MAX_K_COUNT} different values of K.")
        words = "".join(c if c.isalpha() else " " for c in text.lower()).split()
        are_accuracies = "err" not in text.lower() and any(
            word in ("acc", "correct") or "accura" in word for word in words
        )
        values = (RATE_FIELD.read(rate)[0]._replace(opposite=are_accuracies) for rate in rates)
        errors = dict(zip(map(int, k_texts), values, strict=True))
        return errors if any(is_k) else UnnumberedErrors(errors)

    def read_evidence(self, part: PartEvidence, stated: Entry | None) -> Entry | None:
        def write_runs(runs: Sequence[ShownRun]) -> str:
            lowest = {each.run.fit.neighbor_count: each.value for each in reversed(runs)}
            is_sweep = MIN_K_COUNT <= len(lowest) <= MAX_K_COUNT
            return self.write(dict(sorted(lowest.items()))) if is_sweep else ""

        method = self.create_auditor(None).method
        return select_run_result(self, TEST_ERROR, method, part, stated, write_runs)

    def get_ignored_words(self, text: str) -> str:
        """Drop a printed table's headings, which are arbitrary variable names."""
        headings = r"\A *[\w.]+ +[\w.]+ *\n(?= *\d+ +[\d.]+( +[\d.]+)? *\n)|\b[a-zA-Z]+[._]\w+"
        return re.sub(headings, " ", normalize_text(text))

    def get_values(self, reading: ErrorTable) -> list[dict[int, float]]:
        errors = {k: value.likeliest_value for k, value in reading.items()}
        return [] if isinstance(reading, UnnumberedErrors) else [errors]

    def adjust_score(self, reading: ErrorTable, score: Score, context: Context) -> Score:
        """Score the whole table by its worst entry."""
        scores_by_k = {
            k: self.create_auditor(k).adjust_score(partial(matches_any, value), score, context)
            for k, value in reading.items()
        }
        by_severity = [Status.WRONG, Status.REVIEW, Status.CORRECT]
        k, worst = min(scores_by_k.items(), key=lambda entry: by_severity.index(entry[1].status))
        if worst.credit:
            return worst
        findings = [Finding(code, f"For K = {k}: {text}") for code, text in worst.findings]
        reasons = [ReviewReason(cause, f"For K = {k}: {text}") for cause, text in worst.reasons]
        if isinstance(reading, UnnumberedErrors) and RESPONSE_LEAKED not in worst.findings:
            reasons.append(K_ASSUMED)
        return Score(worst.read_as, findings=findings, reasons=reasons)

    def show(self, reading: ErrorTable) -> str:
        pairs = [f"K = {k}: {value}" for k, value in reading.items()]
        return ", ".join(pairs if len(pairs) <= 3 else [*pairs[:2], "...", pairs[-1]])

    def write(self, value: dict[int, float]) -> str:
        return ", ".join(f"{k}: {error:.4f}" for k, error in value.items())


@dataclass(frozen=True, eq=False, kw_only=True)
class BestK(Number):
    """Any K that has the lowest error in the student's own table."""

    table_id: str

    def select_answer(
        self, passages: Sequence[Passage], question: Question
    ) -> Decision[NumberReading]:
        """Beside the results for each K, only a sentence that names the best one counts."""
        if question.is_shared:
            best = compile_terms(SUPERLATIVES)
            passages = [each if best.search(each.text) else Passage("") for each in passages]
        return super().select_answer(passages, question)

    def read_evidence(self, part: PartEvidence, stated: Entry | None) -> Entry | None:
        """The table may come from a rerun, which can break ties or split the rows differently."""
        if not (stated and stated.source and any(part.steps.values())):
            return None
        return stated._replace(
            source=stated.source._replace(reason=stated.source.reason or INFERRED)
        )

    def adjust_score(self, reading: Any, score: Score, context: Context) -> Score:
        if not (tables := context.earlier_values.get(self.table_id)):
            raise NeedsReviewError(
                f"This depends on your table. Give each K and its error in {self.table_id}."
            )
        lowest, highest = min(tables[0].values()), max(tables[0].values())
        # Rates that are all over a half are accuracies, which is charged on the table.
        best_rate = highest if lowest > 0.5 else lowest
        best = AnyOf(k for k, rate in tables[0].items() if abs(rate - best_rate) <= 1e-9)
        if self.matches(reading, best):
            return Score(score.read_as, FULL_CREDIT)
        fault = Finding(
            FindingCode.NOT_THE_LOWEST_ERROR, "Another K has a lower error in your table."
        )
        return Score(score.read_as, NO_CREDIT, [fault])
