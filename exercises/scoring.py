"""The questions about one classifier's results: its confusion matrix, and a rate from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from grader.audit import FixedMethodAuditor, Method
from grader.audit.training import FlatTable
from grader.kinds import Contrast, Number, Quantity, Table
from grader.spec import Auditor, Field, Follows, Later, Mistake, get_alternatives
from grader.text.terms import Terms

from ..reference.metrics import Confusion
from .computed import defer_values, get_first_value, map_values, remove_ambiguous_values
from .kinds.auditors import DefaultPenaltyAuditor
from .terms import ACCURACY, BASELINE, OTHER_SCORES, OVER_ALL_CLASSES

MAX_DISTINCTIVE_TABLES = (
    20  # where ties allow this many, a rate alone does not identify the mistake
)
SWAPPED_HINT = "That is the other rate. Accuracy counts the diagonal, and the error rate the rest."


class Rate(NamedTuple):
    """`name` ends the id, and is a property of `Confusion`, as is each mistake's value."""

    name: str
    quantity: Quantity
    prompt: str
    working: Callable[[Confusion], str]
    mistakes: Mapping[str, tuple[str, str]]  # by code: the rate given instead, and the hint
    contrasts: Sequence[Contrast] = ()

    def compute(self, cells: FlatTable) -> float:
        return compute_rate(self.name, cells)


def compute_rate(name: str, cells: FlatTable) -> float:
    return float(getattr(Confusion(*cells), name))


ACCURACY_RATE = Rate(
    "accuracy",
    ACCURACY,
    "What fraction of those predictions are correct?",
    lambda t: f"The diagonal over the total: ({t.tn} + {t.tp}) / {sum(t)}.",
    {"accuracy_and_error_swapped": ("error_rate", SWAPPED_HINT)},
    [OVER_ALL_CLASSES],
)
PRECISION = Rate(
    "precision",
    Quantity("the precision", ("precision", "ppv", "success*", "buy", "correct*"), proportion=True),
    "Of those who are predicted Yes, what fraction are truly Yes?",
    lambda t: f"Of the {t.fp + t.tp} predicted Yes, {t.tp} are truly Yes.",
    {
        "sensitivity_for_precision": ("sensitivity", "Divide by the predicted Yes, not the true."),
        "overall_rate_given": ("accuracy", "That counts everyone. Keep only the predicted Yes."),
    },
)
SENSITIVITY = Rate(
    "sensitivity",
    Quantity(
        "the sensitivity",
        ("sensitivity", "recall", "tpr", "caught", "catch*", "detect*"),
        proportion=True,
    ),
    "Of those who are truly Yes, what fraction are predicted Yes?",
    lambda t: f"Of the {t.fn + t.tp} who are truly Yes, {t.tp} are predicted Yes.",
    {
        "precision_for_sensitivity": ("precision", "Divide by the true Yes, not the predicted."),
        "misses_counted": ("false_negative_rate", "That is the fraction that are missed."),
        "specificity_for_sensitivity": ("specificity", "That is the rate for the true No."),
    },
)


@dataclass(frozen=True)
class ClassifierPart:
    """The questions about one fit. Each `Later` and each mistake gives confusion matrices."""

    id: str
    task: str
    classes: tuple[str, str]
    tables: Later
    mistakes: Sequence[Mistake] = ()
    library_tables: Later | None = None  # scikit-learn's, which pass with a note
    method: Method | None = None
    words: str = ""  # for the model and the rows
    contrasts: Sequence[Contrast] = ()
    givens: Mapping[Terms, float] = frozendict()

    def create_fields(self, rate: Rate) -> list[Field[Any]]:
        return [self.create_table_field(), self.create_rate_field(rate)]

    def create_table_field(self) -> Table:
        return Table(
            f"{self.id}.table",
            f"{self.task} What is the confusion matrix?",
            self.tables,
            Later(self._format_solution),
            classes=self.classes,
            words=self.words,
            contrasts=self.contrasts,
            givens=self.givens,
            mistakes=remove_ambiguous_values(
                self.mistakes, defer_values(lambda: self.get_accepted_values(tuple))
            ),
            method=self._create_auditor(tuple),
        )

    def create_rate_field(self, rate: Rate) -> Number:
        def compute_from_student_table(cells: FlatTable) -> float | None:
            is_implausible = sum(cells) < sum(get_first_value(self.tables)) / 2
            return None if is_implausible else rate.compute(self._orient_table(cells))

        accepted = defer_values(lambda: self.get_accepted_values(rate.compute))
        rate_mistakes = [
            Mistake(code, map_values(partial(compute_rate, other), self.tables), hint)
            for code, (other, hint) in rate.mistakes.items()
        ]
        fit_mistakes = [
            m._replace(value=defer_values(partial(compute_distinctive_rates, rate, m.value)))
            for m in self.mistakes
        ]
        # Where both give one value, a wrong rate from the correct table is far more likely.
        fit_mistakes = remove_ambiguous_values(
            fit_mistakes, accepted, *(mistake.value for mistake in rate_mistakes)
        )
        return Number(
            f"{self.id}.{rate.name}",
            rate.prompt,
            map_values(rate.compute, self.tables),
            Later(lambda: rate.working(get_first_value(self.tables))),
            quantity=rate.quantity,
            givens=self.givens,
            contrasts=[*self.contrasts, *rate.contrasts],
            aside=(*OTHER_SCORES, "accura*", "error", "defaulted"),
            says=("score",),
            other_case=BASELINE,
            words=f"{self.words} confusion matrix diagonal tn tp fn fp right success score call",
            follows=Follows([f"{self.id}.table"], compute_from_student_table),
            mistakes=[*remove_ambiguous_values(rate_mistakes, accepted), *fit_mistakes],
            method=self._create_auditor(rate.compute, charged_on=f"{self.id}.table"),
        )

    def get_accepted_values(self, measure: Callable[[FlatTable], Any]) -> list[Any]:
        tables = [
            *get_alternatives(self.tables),
            *(get_alternatives(self.library_tables) if self.library_tables else ()),
        ]
        return list(dict.fromkeys(map(measure, tables)))

    def _orient_table(self, cells: FlatTable) -> FlatTable:
        """Transpose `cells` if the class totals show that its rows are the predictions."""
        tn, fp, fn, tp = cells
        positives = {table.fn + table.tp for table in get_alternatives(self.tables)}
        return (tn, fn, fp, tp) if fp + tp in positives and fn + tp not in positives else cells

    def _create_auditor(
        self, measure: Callable[[FlatTable], Any], charged_on: str = ""
    ) -> Auditor | None:
        fixed = (
            FixedMethodAuditor(replace(self.method, measure=measure), charged_on)
            if self.method
            else None
        )
        if not self.library_tables:
            return fixed
        return DefaultPenaltyAuditor(
            map_values(measure, self.tables), map_values(measure, self.library_tables), fixed
        )

    def _format_solution(self) -> str:
        (table, *others), (no, yes) = get_alternatives(self.tables), self.classes
        solution = (
            f"Of {table.tn + table.fp} that are truly {no}, {table.tn} are predicted {no}. Of "
            f"{table.fn + table.tp} that are truly {yes}, {table.tp} are predicted {yes}."
        )
        if others:
            solution += f" Sound ways of fitting give {len(others) + 1} tables, and each passes."
        return solution


def compute_distinctive_rates(rate: Rate, tables: Later) -> list[float]:
    alternatives = get_alternatives(tables)
    if len(alternatives) >= MAX_DISTINCTIVE_TABLES:
        return []
    return [
        rate.compute(table)
        for table in alternatives
        if rate is not PRECISION or table.fp + table.tp
    ]
