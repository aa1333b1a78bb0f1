"""Find the candidates for a number, and collect the evidence for each."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..text.analysis import get_case_evidence
from ..text.candidates import Candidate
from ..text.clauses import Clause
from ..text.evidence import PARENTHETICAL, UNFIT, Evidence, collect_evidence
from ..text.lexicon import Tag
from ..text.question import Question, find_numbers
from ..text.tagging import TermGroup, tag_code
from ..text.tokens import Token, has_tag, has_text
from .chains import Chain, find_chains
from .quantities import Quantity, QuantityValue, are_same_value

type NumberCandidate = Candidate[QuantityValue]

NAMES = (Tag.NAME, Tag.OPPOSITE)
# In code: a comparison of predictions, a percentage, and what turns a rate into its opposite.
COUNTS_MATCHES = re.compile(r"[=!]=|diag|trace|score")
PERCENTAGE = re.compile(r"\b100\b|pct|perc")
COMPLEMENT = re.compile(r"!=|\b1(?:00|\.0?)? ?- ?(?:\(|\.?[a-zA-Z])")


def get_name_group(question: Question, quantity: Quantity) -> TermGroup:
    return {
        Tag.OPPOSITE: (quantity.opposite or ())[1:],
        Tag.NAME: (quantity.names, quantity.unit, *question.names),
        Tag.ASIDE: question.asides,
    }


def find_values(
    clause: Clause, code: str, question: Question, quantity: Quantity
) -> Iterator[NumberCandidate]:
    """A value that its own words do not name is named by the `code` that printed it."""
    is_negated = False
    for chain in find_chains(clause.tokens):
        is_negated |= has_tag(chain.lead, Tag.NEGATION)
        context = [*chain.own_lead, *chain.own_tail]
        is_bare = all(map(question.is_known, context))
        own_code = code if is_bare and not has_tag(context, *NAMES) else ""
        names = (
            tag_code(own_code, question, [get_name_group(question, quantity)]) if own_code else []
        )
        is_other_output = has_tag(names, Tag.ASIDE) and "/" not in code  # a quotient is a new value
        context += (token for token in names if not token.has_tag(Tag.ASIDE))
        is_opposite = is_opposite_value(context, own_code, quantity)
        is_inverted = bool(quantity.opposite) and (
            question.asks_opposite if is_opposite is None else is_opposite
        )
        value = QuantityValue(quantity, chain.steps, chain.unit, is_inverted)
        words = [t for t in context if not (t.has_tag(Tag.INPUT) or t.is_formula)]
        is_named = has_tag(words, *NAMES)
        evidence = collect_evidence(
            NAMED=is_named or (quantity.opposite and is_opposite is not None),
            ANSWER=has_tag(words, Tag.ANSWER),
            BARE=is_bare,
            CALCULATED=chain.is_calculated,
            GIVEN=not chain.is_calculated and chain.steps[0].number in question.numbers,
            EQUATED=chain.formula,
            OTHER_SUBJECT=has_other_subject(chain, question),
            COUNT=is_count(value, chain),
            IMPLAUSIBLE=not is_plausible(value, code),
            ALTERNATIVE=clause.opens_with(Tag.OR) and len(chain.lead) <= 2 and chain.is_first,
            NEGATED=is_negated or has_tag(chain.own_tail, Tag.NEGATION),
            COMPARED=chain.is_compared,
            UNSOLVED=chain.is_unsolved,
            OTHER_CASE=is_other_output or (has_tag(words, Tag.ASIDE) and not is_named),
        )
        evidence |= clause.evidence | get_case_evidence(clause, context)
        yield Candidate(value, clause, evidence)


def has_other_subject(chain: Chain, question: Question) -> bool:
    """Whether other words name the value, as in "the margin is 3" and "3 is the area above it"."""
    nouns = (
        [t for t in chain.lead if not t.has_tag(Tag.LINK)][-1:]
        if has_tag(chain.lead[-1:], Tag.LINK)
        else []
    )
    words = [token for token in chain.own_tail if token.text not in ("just", "only")]
    if has_tag(words[:1], Tag.LINK) and has_text(words[1:2], "the", "a", "an", "what"):
        nouns += words[2:5]
    return not all(map(question.is_known, nouns))


def is_opposite_value(context: Sequence[Token], code: str, quantity: Quantity) -> bool | None:
    """Return None if nothing says. `mean(a == b)` is an accuracy, and `mean(a != b)` an error."""
    is_complement = len(COMPLEMENT.findall(code)) % 2 == 1
    if quantity.opposite and COUNTS_MATCHES.search(code):
        return quantity.opposite[0] == ("error" if is_complement else "accuracy")
    if not (name := next((token for token in context if token.has_tag(*NAMES)), None)):
        return None
    return name.has_tag(Tag.OPPOSITE) != (is_complement or bool(COMPLEMENT.match(name.text)))


def is_count(value: QuantityValue, chain: Chain) -> bool:
    """Whether it is a whole number of other things. Any is, where a fraction is asked for."""
    number, is_percent = value.steps[-1]
    if is_percent or chain.is_calculated or number.as_tuple().exponent:
        return False
    has_noun = any(
        t.text.endswith("s") and t.tags <= {Tag.FILLER, Tag.PLAIN} for t in chain.tail[:2]
    )
    return value.quantity.proportion or value.quantity.ratio or (has_noun and not value.unit)


def is_plausible(value: QuantityValue, code: str) -> bool:
    number, is_percent = value.steps[-1]
    if not value.quantity.proportion:
        return bool(number) and not value.has_wrong_unit
    limit = 100 if PERCENTAGE.search(code) and not is_percent else 1
    return 0 <= number <= limit and not value.has_wrong_unit


def add_context_evidence(asserted: Sequence[NumberCandidate]) -> None:
    """Add the evidence that depends on the other candidates."""
    operands: set[Decimal] = set()
    for each in reversed(asserted):
        each.evidence |= collect_evidence(OPERAND=abs(each.value.steps[-1].number) in operands)
        if each.has_evidence(Evidence.CALCULATED):
            operands.update(*(find_numbers(t.text) for t in each.clause.tokens if t.is_formula))
    for each in [c for c in asserted if not c.has_evidence(UNFIT | PARENTHETICAL)][-1:]:
        each.evidence |= Evidence.LAST
    outputs = [each for each in asserted if each.has_evidence(Evidence.OUTPUT)]
    for each in (
        c for c in asserted if not c.has_evidence(Evidence.OUTPUT | Evidence.GIVEN | UNFIT)
    ):
        for output in (c for c in outputs if are_same_value(each.value, c.value)):
            each.evidence |= Evidence.CONFIRMED
            output.evidence |= Evidence.CONFIRMED
