"""An answer that is a formula. It is compared with the expected one by its values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..formulas.derivation import Chain, Derivation, Side, find_rival_chains, parse_chains
from ..formulas.evaluation import (
    Values,
    are_equal,
    flatten_values,
    is_positive_affine,
    is_zero,
    split_values,
)
from ..formulas.forms import ANY_FORM, Form
from ..formulas.notation import DROPPED_FORMULA, extract_caption_words
from ..formulas.scope import Interpretation, Scope, parse_spec_formula
from ..formulas.tree import (
    Numeral,
    Operation,
    Symbol,
    Tree,
    find_operations,
    find_symbols,
    format_tree,
    walk_tree,
)
from ..model.codes import Finding, FindingCode
from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import FULL_CREDIT, NO_CREDIT, Score
from ..spec import AnyOf, Context, Field, get_alternatives

ONLY_WORDS = re.compile(r"[A-Za-z\s,.]{2,}")
SYMBOLS_ADVICE = "Write it out in the symbols that the question asks for."
RIVAL_FORMULAS = ReviewReason(
    ReviewCause.RIVAL_ANSWERS, "These are different formulas. Give just one."
)


@dataclass(frozen=True, eq=False)
class Formula(Field[Derivation]):
    """`answer` and the values of `mistakes` are formulas in plain text."""

    scope: Scope = field(kw_only=True)
    asks: str = field(kw_only=True)  # the requested quantity, in the scope's names: "log(odds)"
    form: Form = ANY_FORM
    is_formula = True

    @property
    def instructions(self) -> str:
        return "a formula, in plain text or LaTeX"

    def write(self, value: str) -> str:
        return value

    def read(self, text: str) -> Derivation:
        if DROPPED_FORMULA.search(text.strip().lower()):
            raise NeedsReviewError("This may be what is dropped. Give only the result.")
        chains, parse_error = parse_chains(text, self.scope)
        answers = [chain for chain in chains if self._is_answer(chain)]
        if answers and answers[-1].is_bare_label and ONLY_WORDS.fullmatch(text):  # "the midpoint"
            raise NeedsReviewError(f"This may be the answer in words. {SYMBOLS_ADVICE}")
        rivals = [self._get_result(chain) for chain in find_rival_chains(answers)]
        result = self._get_result((answers or chains)[-1])
        return Derivation(chains, answers, result, rivals, parse_error)

    def get_ignored_words(self, text: str) -> str:
        return extract_caption_words(text)

    def _is_answer(self, chain: Chain) -> bool:
        if not chain.labels:
            return not self._is_definition(chain)
        requested = Side([parse_spec_formula(self.scope, self.asks)], 0)
        return any(side.may_match(requested, self._is_valid_step) for side in chain.labels)

    def _is_definition(self, chain: Chain) -> bool:
        """Whether `chain` only defines a symbol, as in "where p_i = ..."."""
        return len(chain.sides) > 1 and isinstance(chain.sides[0].tree, Symbol)

    def _get_result(self, chain: Chain) -> Side:
        return chain.results[-1]

    def show(self, derivation: Derivation) -> str:
        return format_tree(derivation.result.tree)

    def get_values(self, derivation: Derivation) -> list[str]:
        result = derivation.result
        is_ambiguous = result.interpretations[1:] or result.has_label or derivation.rivals
        return [] if is_ambiguous or not find_symbols(result.tree) else [format_tree(result.tree)]

    def matches(self, derivation: Derivation, formulas: AnyOf) -> bool:
        return all(self._matches_any(i, formulas) for i in derivation.result.interpretations)

    def _matches_any(self, actual: Interpretation, formulas: AnyOf) -> bool:
        return any(self._is_equivalent(actual.values, self._evaluate_spec(f)) for f in formulas)

    def _evaluate_spec(self, formula: str) -> Values:
        return parse_spec_formula(self.scope, formula).values

    def _is_equivalent(self, actual: Values, expected: Values) -> bool:
        return are_equal(actual, expected) and not is_zero(expected)

    def _is_valid_step(self, later: Values, earlier: Values) -> bool:
        return are_equal(later, earlier) or self._is_equivalent(later, earlier)

    def adjust_score(self, derivation: Derivation, score: Score, context: Context) -> Score:
        """Check what the values do not determine: ambiguity, form, and the derivation's steps."""
        read_as, credit, findings = score.read_as, score.credit, score.findings
        result = derivation.result
        if self._has_rival(derivation, bool(credit)):
            if derivation.is_hedged:
                return Score(read_as, findings=[RIVAL_FORMULAS.finding])
            return Score(read_as, reasons=[RIVAL_FORMULAS])
        if reason := self._find_review_reason(derivation, score):
            return Score(read_as, reasons=[reason])
        if credit and not self._is_simplified(result):
            advice = SYMBOLS_ADVICE if result.has_label else self.form.advice
            message = f"True, but not yet worked out. {advice}"
            credit, findings = NO_CREDIT, [Finding(FindingCode.NOT_SIMPLIFIED, message)]
        elif credit and self.form.is_borderline(result.tree):
            message = f"True, but it may not count as finished. {self.form.advice}"
            return Score(read_as, reasons=[ReviewReason(ReviewCause.BORDERLINE_FORM, message)])
        elif not credit:
            code, hint = findings[0] if findings else (FindingCode.NOT_EQUIVALENT, "")
            findings = [Finding(code, f"{hint} {self._describe_difference(result)}".strip())]
        if derivation.parse_error and credit != FULL_CREDIT:
            raise derivation.parse_error  # the skipped step may be the answer
        return Score(read_as, credit, [*findings, *self._report_invalid_step(derivation)])

    def _is_simplified(self, side: Side) -> bool:
        return not side.has_label and self.form.is_satisfied(side.tree)

    def _may_be_correct(self, side: Side) -> bool:
        formulas = get_alternatives(self.answer)
        return any(self._matches_any(i, formulas) for i in side.interpretations)

    def _has_rival(self, derivation: Derivation, is_correct: bool) -> bool:
        """Whether an earlier result would be graded differently from the last."""
        if is_correct:
            return not all(map(self._may_be_correct, derivation.rivals))
        return any(self._may_be_correct(s) and self._is_simplified(s) for s in derivation.rivals)

    def _find_review_reason(self, derivation: Derivation, score: Score) -> ReviewReason | None:
        result, is_wrong = derivation.result, not score.credit
        if is_wrong and self._may_be_correct(result):
            options = " or as ".join(format_tree(tree) for tree, _ in result.interpretations[:3])
            message = f"This can be read as {options}. Add brackets."
            return ReviewReason(ReviewCause.AMBIGUOUS_BRACKETS, message)
        is_declared_mistake = is_wrong and score.findings
        is_other_quantity = not derivation.answers or (is_wrong and result.has_label)
        if is_other_quantity and not is_declared_mistake:
            message = f"This seems to be something other than {self.asks}."
        elif not is_wrong:
            return None
        elif derivation.has_split_result or has_likely_typo(result.tree):
            message = "This may not be read as it was meant. Check the typing."
        else:
            message = self._describe_uncertainty(result)
        return ReviewReason(ReviewCause.AMBIGUOUS_TEXT, message) if message else None

    def _describe_uncertainty(self, actual: Side) -> str:
        """Return why `actual` may be correct although its values do not match, or ""."""
        dummies = find_symbols(actual.tree) & self.scope.dummies
        is_renamed = dummies and not find_operations(actual.tree, "sum")
        return f"{min(dummies)} stands outside any sum." if is_renamed else ""

    def _find_answer_with_shape(self, actual: Side) -> Interpretation:
        for formula in get_alternatives(self.answer):
            expected = parse_spec_formula(self.scope, formula)
            if len(flatten_values(expected.values)) == len(flatten_values(actual.values)):
                return expected
        raise NeedsReviewError(
            "This is not of the shape asked for: a number, a vector or a matrix."
        )

    def _pair_groups(self, actual: Values, expected: Values) -> list[tuple[Values, Values]]:
        """Return the actual and the expected group of values at each point."""
        size = self.scope.group_size
        return list(zip(split_values(actual, size), split_values(expected, size), strict=True))

    def _describe_difference(self, actual: Side) -> str:
        scope, expected = self.scope, self._find_answer_with_shape(actual)
        pairs = self._pair_groups(actual.values, expected.values)
        index = next((i for i, pair in enumerate(pairs) if not self._is_valid_step(*pair)), 0)
        return (
            f"At {scope.format_point(index, actual.tree, expected.tree)}, "
            f"yours gives {scope.format_group(index, actual.values)}. "
            f"It should give {scope.format_group(index, expected.values)}."
        )

    def _find_invalid_steps(self, derivation: Derivation) -> Iterator[Side]:
        answers = derivation.answers
        steps = [step for chain in derivation.chains for step in pairwise(chain.sides)]
        if len(steps) == 1 and any(side.has_label for side in steps[0]) and answers:
            return  # a label and a result are not a step
        steps += [(a.sides[-1], b.sides[0]) for a, b in pairwise(answers) if not b.labels]
        yield from (b for a, b in steps if not b.may_match(a, self._is_valid_step))

    def _report_invalid_step(self, derivation: Derivation) -> list[Finding]:
        side = min(self._find_invalid_steps(derivation), key=lambda side: side.line, default=None)
        if not side or derivation.parse_error:
            return []
        step = format_tree(side.tree)
        message = f"The first step that does not follow is on line {side.line}: {step}"
        return [Finding(FindingCode.STEP_DOES_NOT_FOLLOW, message)]


class Discriminant(Formula):
    """A score for each class. A shared shift or positive factor selects the same class."""

    def _is_equivalent(self, actual: Values, expected: Values) -> bool:
        return all(is_positive_affine(*pair) for pair in self._pair_groups(actual, expected))

    def _describe_difference(self, actual: Side) -> str:
        suffix = ", up to a shift and a positive factor that all classes share."
        return super()._describe_difference(actual).removesuffix(".") + suffix


def has_likely_typo(tree: Tree) -> bool:
    """Whether `tree` has a construct that suggests a missing bracket, caret or subscript."""
    for node in walk_tree(tree):
        match node:
            case (
                Operation("/" | "^", (_, Numeral("1")))  # 1/1+e^x, p^1-y
                | Operation("*", (Operation("exp", (Numeral("1"),)), _))  # ex
                | Operation("^", (Operation("log"), _))  # log(x)^2
                | Operation("log", (Symbol("pi"),))
            ):
                return True
    return False
