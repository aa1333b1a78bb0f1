"""The symbols that a question's formulas may use, and the points at which they are compared."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from ..model.errors import NeedsReviewError
from .evaluation import Values, evaluate_tree, split_values
from .matrix import Matrix, Value, get_entries
from .parsing import parse_trees
from .tokenizer import Tokenizer
from .tree import Tree, find_symbols

POINT_COUNT, MATRIX_POINT_COUNT = 16, 6
GROUP_SIZE = 4  # the number of observations or classes at each point

# Draws one value of a variable. Like Hypothesis strategies, domains are named after their values.
type Domain = Callable[[Random], Value]


def between(low: float, high: float) -> Domain:
    """Three decimals are few enough to quote, and enough to avoid coincidences."""
    return lambda random: round(random.uniform(low, high), 3)


def binary(random: Random) -> Value:
    return float(random.getrandbits(1))


def vector(random: Random) -> Value:
    return Matrix(tuple((round(random.uniform(-2, 2), 2),) for _ in range(2)))


def covariance(random: Random) -> Value:
    first, second, shared = (round(random.uniform(*r), 2) for r in [(1, 3), (1, 3), (-0.9, 0.9)])
    return Matrix(((first, shared), (shared, second)))


class Variable(NamedTuple):
    """`also` is a pattern for unusual spellings, matched after `normalize_formula`."""

    name: str
    domain: Domain
    also: str = ""


class Defined(NamedTuple):
    """A name for the formula `means`. A derivation may use it, and a result only if `shorthand`."""

    name: str
    means: str
    also: str = ""
    shorthand: bool = False


type SymbolDeclaration = Variable | Defined


class Interpretation(NamedTuple):
    """One way to parse a formula, with its values at the scope's points."""

    tree: Tree
    values: Values


class Scope:
    """A symbol whose subscript is in `indices` differs between observations or classes.

    Each index after the first is a dummy, which is valid only inside a sum.
    """

    def __init__(self, *symbols: SymbolDeclaration, indices: str = "") -> None:
        self.symbols = {symbol.name: symbol for symbol in symbols}
        self.variables = [symbol for symbol in symbols if isinstance(symbol, Variable)]
        self.labels = {s.name for s in symbols if isinstance(s, Defined) and not s.shorthand}
        self.indexed = {name for name in self.symbols for i in indices if name.endswith(f"_{i}")}
        self.dummies = {name for name in self.indexed if name[-1] != indices[0]}
        self.has_matrices = any(v.domain in (vector, covariance) for v in self.variables)
        self.group_size = GROUP_SIZE if self.indexed else 1
        point_count = MATRIX_POINT_COUNT if self.has_matrices else POINT_COUNT
        self.value_count = point_count * self.group_size

    @cached_property
    def tokenizer(self) -> Tokenizer:
        extra_patterns = {name: symbol.also for name, symbol in self.symbols.items()}
        return Tokenizer(extra_patterns, self.indexed, self.has_matrices)

    @cached_property
    def samples(self) -> dict[str, Values]:
        """Each variable is seeded by its name, so that declaring another changes no value."""
        samples: dict[str, Values] = {}
        for name, domain, _ in self.variables:
            random, repeats = Random(name), 1 if name in self.indexed else self.group_size
            draws = [domain(random) for _ in range(self.value_count // repeats)]
            samples[name] = [value for value in draws for _ in range(repeats)]
        return samples

    def evaluate_symbol(self, name: str) -> Values:
        if isinstance(symbol := self.symbols[name], Defined):
            return parse_spec_formula(self, symbol.means).values
        return self.samples[name]

    def parse_formula(self, text: str) -> list[Interpretation]:
        interpretations = []
        for tree in parse_trees(text, self.tokenizer):
            with suppress(TypeError):
                values = evaluate_tree(
                    tree, self.evaluate_symbol, self.value_count, self.group_size
                )
                interpretations.append(Interpretation(tree, values))
        if not interpretations:
            raise NeedsReviewError(
                "The shapes of the vectors and matrices here do not fit together."
            )
        return interpretations

    def evaluate_at(self, text: str, **point: Values) -> Values:
        """Evaluate a spec's formula at `point`, which has a value per symbol and observation."""
        group_size = max(map(len, point.values()))

        def look_up_symbol(name: str) -> Values:
            if isinstance(symbol := self.symbols[name], Defined):
                return self.evaluate_at(symbol.means, **point)
            return point[name]

        tree = parse_spec_formula(self, text).tree
        return evaluate_tree(tree, look_up_symbol, group_size, group_size)

    def format_point(self, point_index: int, *trees: Tree) -> str:
        """Return "x = 1, y = 2" for the symbols that `trees` use."""
        used_names = set().union(*map(find_symbols, trees))
        return ", ".join(
            f"{name} = {self.format_group(point_index, self.evaluate_symbol(name))}"
            for name in self.symbols
            if name in used_names
        )

    def format_group(self, point_index: int, values: Values) -> str:
        texts = list(map(format_formula_value, split_values(values, self.group_size)[point_index]))
        return texts[0] if len(set(texts)) == 1 else f"({', '.join(texts)})"


@lru_cache(maxsize=4096)
def parse_spec_formula(scope: Scope, text: str) -> Interpretation:
    return scope.parse_formula(text)[0]


def format_formula_value(value: Value) -> str:
    if not isinstance(value, Matrix):
        return f"{value + 0:.4g}".replace("nan", "no value")
    rows = value.rows if value.shape == (2, 2) else [tuple(get_entries(value))]
    return f"[{'; '.join(', '.join(map(format_formula_value, row)) for row in rows)}]"
