"""A student's derivation: chains of equalities, with the values of each side."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from ..text.markup import apply_rules
from .evaluation import Values
from .notation import PROSE_RULES, normalize_formula
from .scope import Interpretation, Scope
from .tree import Tree, find_symbols


class Side(NamedTuple):
    interpretations: Sequence[Interpretation]  # several if its bracketing is ambiguous
    line: int
    has_label: bool = False  # it uses a name such as `odds`, so it is a label or not simplified

    @property
    def tree(self) -> Tree:
        """Under the usual operator precedence."""
        return self.interpretations[0].tree

    @property
    def values(self) -> Values:
        return self.interpretations[0].values

    def may_match(self, other: Side, compare: Callable[[Values, Values], bool]) -> bool:
        """Whether `compare` is true for some interpretation of each side."""
        return any(
            compare(a.values, b.values) for a in self.interpretations for b in other.interpretations
        )


class Chain(NamedTuple):
    separator: Separator  # before this chain
    sides: Sequence[Side]

    @property
    def labels(self) -> list[Side]:
        return [side for side in self.sides if side.has_label]

    @property
    def results(self) -> list[Side]:
        return [side for side in self.sides if not side.has_label] or list(self.sides)

    @property
    def is_bare_label(self) -> bool:
        return len(self.sides) == len(self.labels) == 1

    @property
    def is_conclusion(self) -> bool:
        """Whether it replaces earlier results: it follows "so", or has a label on a new line."""
        is_labeled_line = self.separator is Separator.NEW_LINE and bool(self.labels)
        return self.separator is Separator.THEREFORE or is_labeled_line


class Derivation(NamedTuple):
    chains: Sequence[Chain]
    answers: Sequence[Chain]  # the chains that are not labeled as another quantity
    result: Side
    rivals: Sequence[Side] = ()  # earlier results that `result` does not clearly replace
    parse_error: NeedsReviewError | None = None  # from the first step that was skipped

    @property
    def is_hedged(self) -> bool:
        return any(chain.separator is Separator.OR for chain in self.chains)

    @property
    def has_split_result(self) -> bool:
        """Whether a comma or a period may have split one formula in two."""
        return not self.is_hedged and any(side.line == self.result.line for side in self.rivals)


def parse_chains(text: str, scope: Scope) -> tuple[list[Chain], NeedsReviewError | None]:
    """Return the chains and the first parse error. A step is skipped if a conclusion follows."""
    raw_chains = split_chains(text)
    if len(raw_chains) == 1 and raw_chains[0][1:] and is_undeclared_letter(raw_chains[0][0], scope):
        del raw_chains[0][0]
    chains: list[Chain] = []
    errors: list[NeedsReviewError] = []
    needs_conclusion = False
    for segments in raw_chains:
        sides = [parse_side(segment, scope) for segment in segments]
        errors += [side for side in sides if isinstance(side, NeedsReviewError)]
        chain = Chain(segments[0].separator, [side for side in sides if isinstance(side, Side)])
        may_extend_label = not chain.labels and chain.separator < Separator.OR
        if sides[0] in errors or sides[-1] in errors:
            chains, needs_conclusion = [], True
        elif chains and chains[-1].is_bare_label and may_extend_label:
            chains[-1] = Chain(chains[-1].separator, [*chains[-1].sides, *chain.sides])
        elif chain.is_conclusion or not needs_conclusion:
            chains, needs_conclusion = [*chains, chain], False
    if not chains:
        raise errors[0]
    return chains, next(iter(errors), None)


def parse_side(segment: Segment, scope: Scope) -> Side | NeedsReviewError:
    try:
        interpretations = scope.parse_formula(segment.text)
    except NeedsReviewError as error:
        return error
    has_label = not scope.labels.isdisjoint(find_symbols(interpretations[0].tree))
    return Side(interpretations, segment.line, has_label)


def is_undeclared_letter(segment: Segment, scope: Scope) -> bool:
    """Whether `segment` is like the q of "q = ...", where `scope` has no q."""
    text = segment.text
    return len(text) == 1 and text.isalpha() and not scope.tokenizer.is_token(text)


def find_rival_chains(chains: Sequence[Chain]) -> list[Chain]:
    """Return the chains before the last, back to and including the latest conclusion."""
    rivals = []
    for index in range(len(chains) - 1, 0, -1):
        if chains[index].is_conclusion:
            break
        rivals.append(chains[index - 1])
    return rivals


MAX_LENGTH, MAX_SEGMENTS = 4000, 40


class Separator(IntEnum):
    """What separates two segments. Of several consecutive separators, the greatest applies."""

    COMMA = 1
    NEW_LINE = 2
    THEREFORE = 3
    OR = 4
    EQUALS = 5


class Segment(NamedTuple):
    separator: Separator  # before this segment
    text: str
    line: int


SEPARATORS = {
    **dict.fromkeys(",;.", Separator.COMMA),
    **dict.fromkeys("=≈:", Separator.EQUALS),
    "\n": Separator.NEW_LINE,
    "⇒": Separator.THEREFORE,
    "∨": Separator.OR,
}
DELIMITER = re.compile(r"[()\[\]{},;=≈:\n⇒∨]|\.(?!\w)")


def split_segments(text: str) -> Iterator[Segment]:
    """Yield the text between the separators that are outside all brackets."""
    separator, start, depth, line = Separator.COMMA, 0, 0, 1
    for match in DELIMITER.finditer(text := text + ";"):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth or match[0] not in SEPARATORS:
            continue
        if content := text[start : match.start()].strip():
            yield Segment(separator, content, line)
            separator = Separator.COMMA
        separator, start = max(separator, SEPARATORS[match[0]]), match.end()
        line += match[0] == "\n"
    if start < len(text):
        raise NeedsReviewError("The brackets do not pair up.")


def split_chains(text: str) -> list[list[Segment]]:
    if len(text) > MAX_LENGTH:
        raise NeedsReviewError(
            "This is too long to check. Give just the result.", ReviewCause.TOO_COMPLEX
        )
    lines = [line for line in normalize_formula(text).split("\n") if line.strip()]
    chains: list[list[Segment]] = []
    for segment in split_segments(apply_rules("\n".join(lines), PROSE_RULES)):
        if chains and segment.separator is Separator.EQUALS:
            chains[-1].append(segment)
        elif chains and is_continuation(previous := chains[-1][-1], segment):
            chains[-1][-1] = previous._replace(text=f"{previous.text} {segment.text}")
        else:
            chains.append([segment])
    if not chains:
        raise NeedsReviewError("No formula is given.")
    if sum(map(len, chains)) > MAX_SEGMENTS:
        raise NeedsReviewError(
            "There are too many steps to check. Give fewer.", ReviewCause.TOO_COMPLEX
        )
    if re.match(r"\s*\n\s*- [^=]*$", text) or any(map(has_ambiguous_dash, chains[1:])):
        raise NeedsReviewError(
            "A line starts with a dash. Is it a bullet, or part of the line before?"
        )
    return chains


def is_continuation(previous: Segment, segment: Segment) -> bool:
    """Whether an operator joins `segment` to `previous` across a line break or a comma."""
    return segment.separator <= Separator.NEW_LINE and (
        previous.text[-1] in "+-*/" or segment.text[0] in "+*/"
    )


def has_ambiguous_dash(chain: list[Segment]) -> bool:
    """Whether `chain` starts with a dash that may be a bullet or a minus sign."""
    first, *rest = chain
    dash = "- " if rest else "-.*[a-zA-Z]"
    return first.separator <= Separator.NEW_LINE and bool(re.match(dash, first.text))
