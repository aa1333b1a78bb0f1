"""Answers that are equations. Terms may cross the equals sign, and both sides may be scaled."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise, product
from operator import sub

from ..formulas.derivation import Chain, Derivation, Separator, Side, parse_chains
from ..formulas.evaluation import (
    Values,
    are_equal,
    have_same_span,
    is_in_span,
    is_zero,
    split_values,
)
from ..formulas.scope import Interpretation, parse_spec_formula
from ..formulas.tree import Numeral, apply_operator, find_symbols
from ..model.codes import Finding, FindingCode
from ..model.errors import NeedsReviewError
from ..model.score import HALF_CREDIT, NO_CREDIT
from ..spec import get_alternatives
from .formula import Formula

MAX_INTERPRETATIONS = 32


class Equation(Formula):
    """Its values are the left side minus the right side. A single formula is set equal to 0."""

    @property
    def instructions(self) -> str:
        return "an equation, in plain text or LaTeX"

    @property
    def _expected_values(self) -> Values:
        return self._evaluate_spec(get_alternatives(self.answer)[0])

    def _is_definition(self, chain: Chain) -> bool:
        """Whether `chain` is an identity, such as the definition of p_i."""
        steps = list(pairwise(chain.sides))
        return bool(steps) and all(a.may_match(b, are_equal) for a, b in steps)

    def _get_result(self, chain: Chain) -> Side:
        is_all_zero = all(is_zero(side.values) for side in chain.results)
        *earlier, last = chain.sides if is_all_zero else chain.results
        if unequal := [side for side in earlier if not side.may_match(last, are_equal)]:
            left, right = unequal[-1], last
        else:
            zero = Interpretation(Numeral("0"), [0.0] * self.scope.value_count)
            left, right = last, Side([zero], last.line)
        pairs = product(left.interpretations, right.interpretations)
        interpretations = [
            Interpretation(
                apply_operator("=", a.tree, b.tree), list(map(sub, a.values, b.values, strict=True))
            )
            for a, b in islice(pairs, MAX_INTERPRETATIONS)
        ]
        return Side(interpretations, last.line, left.has_label or right.has_label)

    def _evaluate_spec(self, formula: str) -> Values:
        values: list[float] = []
        for equation in formula.split(", "):
            left, _, right = equation.partition("=")
            values += parse_spec_formula(self.scope, f"{left} - ({right or 0})").values
        return values

    def _split_equations(self, values: Values) -> list[Values]:
        return split_values(values, self.scope.value_count)

    def _is_equivalent(self, actual: Values, expected: Values) -> bool:
        systems = map(self._split_equations, (actual, expected))
        return not is_zero(expected) and have_same_span(*systems)

    def _describe_uncertainty(self, actual: Side) -> str:
        """Dividing by a sum, or taking logs, preserves the solutions and the pattern of signs."""
        values, expected = actual.values, self._expected_values
        if len(expected) != len(values) or is_in_span(values, [expected, [1] * len(expected)]):
            return ""
        products = [a * b for a, b in zip(values, expected, strict=True)]
        has_same_signs = all(p > 0 for p in products) or all(p < 0 for p in products)
        return "This may be the right equation in an unusual form." if has_same_signs else ""

    def _describe_difference(self, actual: Side) -> str:
        scope, expected = self.scope, self._expected_values
        (first_actual, first_expected), *others = self._pair_groups(actual.values, expected)
        inconsistent_indices = (
            index
            for index, (a, b) in enumerate(others, 1)
            if not is_in_span([*first_actual, *a], [[*first_expected, *b]])
        )
        tree = parse_spec_formula(scope, get_alternatives(self.answer)[0].replace("=", "-")).tree
        sentences = (
            f"At {scope.format_point(index, actual.tree, tree)}, your sides differ by "
            f"{scope.format_group(index, actual.values)} and the right ones by "
            f"{scope.format_group(index, expected)}."
            for index in (0, next(inconsistent_indices, 1))
        )
        return f"{' '.join(sentences)} No one nonzero factor links the two."

    def _find_invalid_steps(self, derivation: Derivation) -> Iterator[Side]:
        for chain in derivation.chains:
            is_answer = chain in derivation.answers
            nonzero = [side for side in chain.results if not is_zero(side.values)]
            steps = pairwise(nonzero if is_answer else chain.sides)
            invalid = [b for a, b in steps if not b.may_match(a, self._is_valid_step)]
            # If no side is 0, the last inequality is the equation itself.
            yield from invalid[:-1] if is_answer and nonzero == chain.results else invalid
        equations = [e for e in map(self._get_result, derivation.answers) if not is_zero(e.values)]
        yield from (b for a, b in pairwise(equations) if not b.may_match(a, self._is_equivalent))


class Constraints(Equation):
    """Linear equations, in any order and combination. A proper subset earns half credit."""

    @property
    def instructions(self) -> str:
        return "equations, with commas between them"

    def read(self, text: str) -> Derivation:
        chains, parse_error = parse_chains(text, self.scope)
        if any(chain.separator is Separator.OR for chain in chains):
            raise NeedsReviewError('"Or" leaves it open whether all of these are meant. Use "and".')
        answers = [chain for chain in chains if not self._is_definition(chain)] or chains
        if any(map(has_merged_equations, answers)):
            raise NeedsReviewError("Give each equation whole, on a line of its own.")
        equations = (self._get_result(c) if c.sides[1:] else c.sides[0] for c in answers)
        systems = product(*(equation.interpretations for equation in equations))
        interpretations = [
            Interpretation(
                apply_operator(",", *(equation.tree for equation in system)),
                [value for equation in system for value in equation.values],
            )
            for system in islice(systems, MAX_INTERPRETATIONS)
        ]
        return Derivation(chains, answers, Side(interpretations, 1), parse_error=parse_error)

    def _find_false_equation(self, actual: Side) -> int | None:
        """Return the 1-based number of the first equation that the answer does not imply."""
        expected = self._split_equations(self._expected_values)
        numbered = enumerate(self._split_equations(actual.values), 1)
        return next((n for n, equation in numbered if not is_in_span(equation, expected)), None)

    def get_partial_credit(self, derivation: Derivation) -> Decimal:
        result = derivation.result
        is_wrong = self._find_false_equation(result) or is_zero(result.values)
        return NO_CREDIT if is_wrong else HALF_CREDIT

    def diagnose(self, derivation: Derivation) -> Finding | None:
        if not self.get_partial_credit(derivation):
            return None
        return Finding(FindingCode.INCOMPLETE, "Right so far, but there is more that must hold.")

    def _describe_uncertainty(self, actual: Side) -> str:
        basis = [[1] * self.scope.value_count, *self.scope.samples.values()]
        is_linear = all(is_in_span(e, basis) for e in self._split_equations(actual.values))
        return "" if is_linear else "Only linear equations can be checked."

    def _describe_difference(self, actual: Side) -> str:
        number = self._find_false_equation(actual)
        has_symbols = find_symbols(actual.tree)
        return f"Your equation {number} need not hold." if number and has_symbols else ""

    def _find_invalid_steps(self, derivation: Derivation) -> Iterator[Side]:
        return iter(())  # each equation is part of the answer, and none is a step


def has_merged_equations(chain: Chain) -> bool:
    """Whether `chain` comes from text such as "a, b = 1, 2" or "a = 1 b = 2"."""
    first, *rest = chain.sides
    if not rest:
        return bool(find_symbols(first.tree))
    others = [side for side in rest if not side.may_match(first, are_equal)]
    return not all(a.may_match(b, are_equal) for a, b in pairwise(others))
