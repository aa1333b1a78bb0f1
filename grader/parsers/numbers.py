"""Select the number that a text gives as its answer."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from ..model.errors import NeedsReviewError, UnreadableError
from ..text.analysis import Passage, analyze_passages
from ..text.candidates import Decision, Rule
from ..text.clauses import Clause
from ..text.doubts import find_doubt, has_retraction
from ..text.evidence import PARENTHETICAL, UNFIT, Evidence
from ..text.lexicon import Tag
from ..text.question import Question
from ..text.tokens import Kind, has_tag, has_text
from .chains import evaluate_token, parse_math
from .quantities import Quantity, QuantityValue, are_same_value
from .spellings import normalize_notation
from .values import NumberCandidate, add_context_evidence, find_values, get_name_group

type NumberReading = tuple[QuantityValue, ...]

MIN_LEAD = 3  # the score by which a value must beat an earlier one
MAX_TERSE_LENGTH = 4  # tokens
MAX_CANDIDATES = 200
NAMED = Evidence.NAMED | Evidence.ANSWER
OPERATORS = {Tag.BOUND, Tag.OPERATION, Tag.MODIFIER}
DISOWNED = Evidence.NEGATED | Evidence.HEARSAY | Evidence.CHECK
WORKING = Evidence.GIVEN | Evidence.EQUATED | Evidence.OPERAND | Evidence.REASON | UNFIT


def select_number(
    passages: Sequence[Passage], question: Question, quantity: Quantity
) -> Decision[NumberReading]:
    rewrite = partial(normalize_notation, ratios=quantity.ratio)
    clauses = analyze_passages(passages, question, [get_name_group(question, quantity)], rewrite)
    candidates = [
        candidate
        for clause in clauses
        for candidate in find_values(
            clause, passages[clause.passage_index].code, question, quantity
        )
        if not is_printed_data(candidate)
    ]
    if len(candidates) > MAX_CANDIDATES:
        raise NeedsReviewError(f"This has more than {MAX_CANDIDATES} values.")
    if not (asserted := filter_own_values([c for c in candidates if c.is_asserted], question)):
        raise explain_absence(clauses, candidates)
    add_context_evidence(asserted)
    best = max(reversed(asserted), key=lambda candidate: candidate.score)
    same = [each for each in asserted if each is best or is_restatement(each, best)]
    is_uniform = len({each.value.has_wrong_unit for each in asserted}) == 1
    if len(same) < len(asserted) == len(candidates) and is_uniform and is_plain_list(clauses):
        return Decision(tuple(each.value for each in asserted), Rule.STATED, best, candidates)
    fullest = max(
        same, key=lambda each: (each.has_evidence(Evidence.OUTPUT), each.value.digit_count)
    )
    later = asserted[asserted.index(same[-1]) :]
    return Decision(
        (fullest.value,),
        select_rule(best, same, candidates, clauses, question),
        fullest,
        candidates,
        rivals=[(c.value,) for c in asserted if c not in same and is_rival(c, best, c in later)],
        runners_up=[(each.value,) for each in asserted if each is not fullest],
    )


def is_printed_data(candidate: NumberCandidate) -> bool:
    """In output, only a value that is named, or that stands alone, may be an answer."""
    is_alone = len(candidate.clause.tokens) == 1 and not candidate.has_evidence(Evidence.BRACKETED)
    is_result = is_alone or candidate.has_evidence(NAMED | Evidence.LABELED)
    return candidate.has_evidence(Evidence.OUTPUT) and (
        candidate.has_evidence(UNFIT) or not is_result
    )


def filter_own_values(
    asserted: Sequence[NumberCandidate], question: Question
) -> Sequence[NumberCandidate]:
    """If a part's fields share the text, prefer this field's label, or else go by position."""
    if not (question.is_shared and question.labels):
        return asserted
    if labeled := [each for each in asserted if each.has_evidence(Evidence.LABELED)]:
        return labeled
    distinct: list[NumberCandidate] = []
    for each in (c for c in asserted if not c.has_evidence(UNFIT | Evidence.REASON)):
        if not any(are_same_value(each.value, other.value) for other in distinct):
            distinct.append(each)
    if len(distinct) != len(question.labels):
        return asserted
    return [c for c in asserted if are_same_value(c.value, distinct[question.label_index].value)]


def is_restatement(one: NumberCandidate, other: NumberCandidate) -> bool:
    is_second_guess = Evidence.ALTERNATIVE | Evidence.GIVEN in one.evidence
    return are_same_value(one.value, other.value) and not is_second_guess


def is_plain_list(clauses: Sequence[Clause]) -> bool:
    """Whether one sentence only lists values, as in "0.4 or 0.6". All of them are asserted."""
    words = (t for clause in clauses for t in clause.tokens if t.kind is Kind.WORD)
    return all(word.has_tag(Tag.LINK, Tag.UNIT) for word in words) and not any(
        clause.sentence_index or clause.evidence & ~Evidence.BRACKETED for clause in clauses
    )


def is_rival(other: NumberCandidate, best: NumberCandidate, is_later: bool) -> bool:
    """Whether `other` may be the answer. A later value is, unless something else explains it."""
    if other.has_evidence(Evidence.COUNT):
        return (
            is_later
            and other.has_evidence(NAMED | Evidence.CONCLUSION)
            and other.clause.tokens[-1].is_subject
        )
    is_beside_best = other.clause.sentence_index == best.clause.sentence_index
    is_alternative = (other.evidence | best.evidence) & Evidence.ALTERNATIVE
    is_parallel = other.clause is not best.clause and have_same_words(other.clause, best.clause)
    if other.has_evidence(Evidence.HEDGED) or (is_beside_best and (is_alternative or is_parallel)):
        return True
    if best.has_evidence(Evidence.CONFIRMED):
        return Evidence.CONFIRMED | Evidence.NAMED in other.evidence
    if other.has_evidence(Evidence.OPERAND):
        return other.has_evidence(NAMED) and not other.has_evidence(Evidence.GIVEN)
    if not is_later:
        is_stated = other.has_evidence(Evidence.NAMED) and not other.has_evidence(
            WORKING | PARENTHETICAL
        )
        is_stated |= other.has_evidence(Evidence.OUTPUT) and not best.has_evidence(Evidence.OUTPUT)
        is_step = other.has_evidence(Evidence.CALCULATED) and best.has_evidence(Evidence.CALCULATED)
        is_close = best.score - other.score < MIN_LEAD and not is_step
        return is_stated or is_close or other.has_evidence(Evidence.ANSWER)
    if best.has_evidence(Evidence.OUTPUT):
        return other.has_evidence(NAMED) and not other.has_evidence(WORKING)
    if not other.has_evidence(Evidence.GIVEN | PARENTHETICAL):
        return True
    is_terse = len(other.clause.tokens) <= MAX_TERSE_LENGTH and not other.clause.has_tag(
        Tag.COMPARISON
    )
    is_stated = is_terse or other.has_evidence(NAMED | Evidence.CONCLUSION)
    return is_stated and not (
        other.has_evidence(Evidence.GIVEN) and other.has_evidence(PARENTHETICAL)
    )


def have_same_words(*clauses: Clause) -> bool:
    first, second = ([t.text for t in c.tokens if t.kind is Kind.WORD] for c in clauses)
    return bool(first) and first == second


def select_rule(
    best: NumberCandidate,
    same: Sequence[NumberCandidate],
    candidates: Sequence[NumberCandidate],
    clauses: Sequence[Clause],
    question: Question,
) -> Rule:
    """`same` has `best` and its restatements."""
    sequel = clauses[clauses.index(same[-1].clause) + 1 :]
    is_named, is_bare = (any(c.has_evidence(e) for c in same) for e in (NAMED, Evidence.BARE))
    if any(c.opens_with(Tag.AND, "then") and has_tag(c.tokens[:1], Tag.OPERATION) for c in sequel):
        return Rule.UNCLEAR  # "take 0.2 and multiply by ..."
    if any(each.has_evidence(Evidence.OUTPUT) for each in same):
        is_sure = is_named or best.has_evidence(Evidence.CONFIRMED)
        denied = (c for c in candidates if c.has_evidence(Evidence.NEGATED) and c.clause in sequel)
        if has_retraction(sequel) or any(are_same_value(c.value, best.value) for c in denied):
            return Rule.RETRACTED
        if is_miscaptioned(same, clauses, is_sure):
            return Rule.UNCLEAR
        return Rule.STATED if is_sure else Rule.LIKELY
    if doubt := find_doubt(clauses, [each.clause for each in same], question):
        return doubt
    if all(has_loose_operator(each.clause) or has_faulty_arithmetic(each.clause) for each in same):
        return Rule.UNCLEAR
    later = candidates[candidates.index(same[-1]) + 1 :]
    is_overtaken = best.has_evidence(UNFIT) or not all(
        c.has_evidence(Evidence.GIVEN | Evidence.COUNT) for c in later
    )
    if all(c.has_evidence(Evidence.OTHER_SUBJECT) for c in same) or (
        is_overtaken and not (is_named or is_bare)
    ):
        return Rule.UNCLEAR
    is_alone = all(each in same or each.has_evidence(DISOWNED) for each in candidates)
    is_alone &= not best.has_evidence(UNFIT) or len(best.clause.tokens) <= MAX_TERSE_LENGTH
    is_sure = (is_named and not best.has_evidence(WORKING)) or (
        is_bare and (is_alone or best.has_evidence(Evidence.CALCULATED))
    )
    is_unlabeled = (
        question.is_shared and question.labels and not best.has_evidence(Evidence.LABELED)
    )
    is_turned = any(clause.opens_with(Tag.CONTRAST) for clause in sequel)
    return Rule.STATED if is_sure and not (is_unlabeled or is_turned) else Rule.LIKELY


def is_miscaptioned(
    same: Sequence[NumberCandidate], clauses: Sequence[Clause], is_named: bool
) -> bool:
    """Whether a caption may call a printed value its opposite, as "Test error" over an accuracy."""
    captions = [c for c in clauses if c.has_tag(Tag.NAME, Tag.OPPOSITE) and not c.has_subject]
    if not is_named:
        return any(caption.has_tag(Tag.OPPOSITE) for caption in captions)
    senses = {
        caption.has_tag(Tag.OPPOSITE)
        for caption in captions
        if len(caption.tokens) <= MAX_TERSE_LENGTH or has_text(caption.tokens[:1], "that", "this")
    }
    return bool(senses) and senses.isdisjoint(each.value.opposite for each in same)


def has_loose_operator(clause: Clause) -> bool:
    """Whether a word such as "double" or "below" has no value after it, and so may apply to any."""
    return any(
        token.tags and token.tags <= OPERATORS and not (following and following.kind is Kind.MATH)
        for token, following in zip_longest(clause.tokens, clause.tokens[1:])
    )


def has_faulty_arithmetic(clause: Clause) -> bool:
    arithmetic = (t for t in clause.tokens if t.is_formula and not any(map(str.isalpha, t.text)))
    return any(evaluate_token(token) is None for token in arithmetic)


def explain_absence(
    clauses: Sequence[Clause], candidates: Sequence[NumberCandidate]
) -> UnreadableError:
    """Return the error for a text that asserts no value."""
    if any(not each.has_evidence(Evidence.NEGATED | Evidence.COMPARED) for each in candidates):
        found = "; ".join(f"{each.value} ({each.evidence})" for each in candidates[:3])
        return NeedsReviewError(f"No value is given as the answer itself: {found}.")
    try:
        for token in (t for clause in clauses for t in clause.tokens if t.kind is Kind.MATH):
            parse_math(token.text)
    except UnreadableError as error:
        return error
    return UnreadableError("No single value is given. Type a number or a calculation.")
