"""Select the options that a text gives as its answer."""

from collections.abc import Mapping, Sequence, Set
from difflib import get_close_matches
from functools import partial
from itertools import pairwise

from ..model.errors import NeedsReviewError, UnreadableError
from ..text.analysis import Passage, analyze_passages, get_case_evidence
from ..text.candidates import Decision, Rule
from ..text.clauses import Clause
from ..text.doubts import find_doubt
from ..text.evidence import Evidence
from ..text.lexicon import Tag, find_intended_word, get_word_tags
from ..text.question import WORD, Question, find_numbers, is_prose
from ..text.tagging import TermGroup
from ..text.terms import Terms
from ..text.tokens import has_tag
from .stances import JUDGMENTS, Option, OptionCandidate, find_stances

MAX_LIST_GAP = 3  # tokens, as in "A and the B"
EXPLICIT = Evidence.NAMED | Evidence.ANSWER
FREE_TEXT_MESSAGE = "A person will read this. To have it marked at once, give only your choice."


def select_options(
    passages: Sequence[Passage],
    question: Question,
    options: Mapping[str, Terms],
    offered: Set[str],
    is_single: bool,
) -> Decision[frozenset[str]]:
    """`offered` has the options that "all" means. With `is_single`, one is asked for."""
    groups: list[TermGroup] = [
        {Option(name): [terms] for name, terms in options.items()},
        {Tag.OPTION: list(options.values())},
        {Tag.ASIDE: question.asides, Tag.NAME: question.names},
    ]
    # Output counts only where it is a printed sentence.
    passages = [Passage(p.text if not p.is_output or is_prose(p.text) else "") for p in passages]
    clauses = analyze_passages(passages, question, groups, partial(correct_spelling, options))
    if not (candidates := list(find_stances(clauses, question, offered))):
        is_worded = len(passages[0].text.split()) > 1
        is_misspelled = get_close_matches(
            passages[0].text.lower(), map(str.lower, options), cutoff=0.7
        )
        error_type = NeedsReviewError if is_worded or is_misspelled else UnreadableError
        raise error_type("This does not name one of the options.")
    asserted = filter_own_stances([c for c in candidates if c.is_asserted], question, offered)
    demote_bare_mentions(
        [c for c in asserted if c.value.name in offered or not is_single], is_single
    )
    statements = [each for each in asserted if each.value.polarity > 0]
    chosen = frozenset(each.value.name for each in statements)
    if is_single and not chosen:  # to reject one of two options is to select the other
        statements = [each for each in asserted if each.value.polarity < 0]
        chosen = frozenset(offered) - {each.value.name for each in statements}
    if not (chosen and statements):
        raise NeedsReviewError(FREE_TEXT_MESSAGE)
    best = max(reversed(statements), key=lambda candidate: candidate.score)
    others = [each for each in asserted if each not in statements]
    rule = (
        find_doubt(clauses, [each.clause for each in statements], question)
        or find_conflict(chosen, statements, others, clauses, is_single)
        or (
            Rule.STATED
            if is_sure(statements, others, clauses, question, is_single)
            else Rule.LIKELY
        )
    )
    praised = (
        c for c in candidates if c.is_asserted and c.has_evidence(EXPLICIT) and c.value.polarity > 0
    )
    runners_up = [frozenset([c.value.name]) for c in praised if is_single]
    if not (
        is_single
        or all(t.has_tag(Tag.OPTION, Tag.AND) or t.text == "," for t in best.clause.tokens)
    ):
        runners_up = [chosen & offered]  # in a sentence, another name may not be part of the list
    return Decision(chosen, rule, best, candidates, runners_up=runners_up)


def correct_spelling(options: Mapping[str, Terms], text: str) -> str:
    """Correct typos in the options' words, such as "logisitic"."""
    phrases = (
        phrase for terms in options.values() if not isinstance(terms, str) for phrase in terms
    )
    known = set(WORD.findall(" ".join([*options, *phrases]).lower()))

    def correct_word(word: str) -> str:
        is_unknown = word.isalpha() and not get_word_tags(word.lower())
        return (is_unknown and find_intended_word(word.lower(), known)) or word

    return WORD.sub(lambda match: correct_word(match[0]), text)


def filter_own_stances(
    asserted: Sequence[OptionCandidate], question: Question, offered: Set[str]
) -> Sequence[OptionCandidate]:
    """If a part's fields share the text, prefer this field's label, or else go by position."""
    if labeled := [
        each for each in asserted if each.has_evidence(Evidence.LABELED) and each.value.polarity
    ]:
        start = asserted.index(labeled[0])
        return [c for i, c in enumerate(asserted) if i >= start or c.value.name not in offered]
    is_list = question.is_shared and all(
        each.has_evidence(Evidence.BARE) and not each.clause.has_tag(Tag.SAME, Tag.ALL, Tag.OR)
        for each in asserted
    )
    if is_list and len(asserted) == len(question.labels):
        return asserted[question.label_index : question.label_index + 1]
    return asserted


def demote_bare_mentions(asserted: Sequence[OptionCandidate], is_single: bool) -> None:
    """Beside an explicit choice, an option that is only named is a heading or a remark.

    Of a single choice, one that opens the text alone, or comes later, may still be the answer.
    """
    if not (explicit := [c for c in asserted if c.has_evidence(EXPLICIT) and c.value.polarity > 0]):
        return
    for each in asserted[: asserted.index(explicit[-1]) if is_single else None]:
        is_opening = is_single and not each.clause.sentence_index and len(each.clause.tokens) == 1
        if not (each.has_evidence(EXPLICIT) or is_opening):
            each.value = each.value._replace(polarity=min(each.value.polarity, 0))


def find_conflict(
    chosen: Set[str],
    statements: Sequence[OptionCandidate],
    others: Sequence[OptionCandidate],
    clauses: Sequence[Clause],
    is_single: bool,
) -> Rule | None:
    """Return a rule if the text also speaks against `chosen`, or for another option."""
    sequel = clauses[clauses.index(statements[-1].clause) :]
    if is_single and len(chosen) > 1:  # alone, "A or B" is plainly two answers
        is_hedge = not clauses[-1].sentence_index and statements[-1].has_evidence(
            Evidence.ALTERNATIVE
        )
        return None if is_hedge or len(clauses) == 1 else Rule.UNCLEAR
    if any(each.has_evidence(Evidence.ALTERNATIVE) for each in statements):
        return Rule.HEDGED
    is_rejected = any(c.value.polarity < 0 and c.value.name in chosen for c in others)
    mentions = (c for c in others if not c.value.polarity and c.value.name not in chosen)
    if is_rejected or any(c.clause in sequel and is_unexplained(c, is_single) for c in mentions):
        return Rule.UNCLEAR
    if is_single:
        return Rule.RETRACTED if has_turn(sequel) else None
    is_extended = any(
        c.has_tag(Tag.SAME) and c.has_tag(Tag.REST) and not c.has_tag(Tag.NEGATION) for c in sequel
    )
    return Rule.UNCLEAR if is_extended or has_stray_item(*sequel[:2]) else None


def is_unexplained(mention: OptionCandidate, is_single: bool) -> bool:
    """Whether a later mention of another option may add to the answer, or replace it."""
    clause = mention.clause
    if mention.has_evidence(Evidence.REASON) or clause.opens_with(Tag.CONCESSION):
        return False
    is_described = clause.has_tag(Tag.TRAIT, Tag.NEGATION, Tag.COMPARISON, *JUDGMENTS)
    is_turn = is_single and clause.opens_with(Tag.CONTRAST)
    return (
        is_turn
        or clause.has_tag(Tag.SAME, Tag.ANSWER)
        or not (is_described or find_numbers(str(clause)))
    )


def has_turn(clauses: Sequence[Clause]) -> bool:
    """Whether a "but" about the same case follows the first clause, or frames the next sentence."""
    sentence_indices = list(dict.fromkeys(clause.sentence_index for clause in clauses))[:2]
    return any(
        clause.opens_with(Tag.CONTRAST)
        and clause.sentence_index in sentence_indices
        and (
            clause.sentence_index == sentence_indices[0]
            or clause.sentence_index != previous.sentence_index
            or not clause.tokens
        )
        and not (
            previous.evidence & Evidence.REASON
            or get_case_evidence(clause, clause.tokens) & Evidence.OTHER_CASE
        )
        for previous, clause in pairwise(clauses)
    )


def has_stray_item(clause: Clause, following: Clause | None = None) -> bool:
    """Whether a list of options goes on with something else, as in "A and 3" or "A, forests"."""
    last = clause.tokens[-2:]
    if has_tag(last[:1], Tag.AND) and not has_tag(last, Tag.OPTION, Tag.IDIOM):
        return has_tag(clause.tokens[-3:], Tag.OPTION)
    return bool(
        following
        and following.opens_with(",", Tag.AND)
        and has_tag(last[-1:], Tag.OPTION)
        and len(following.tokens) <= 2
        and not (following.has_tag(Tag.OPTION, Tag.IDIOM) or "." in str(following))
    )


def is_sure(
    statements: Sequence[OptionCandidate],
    others: Sequence[OptionCandidate],
    clauses: Sequence[Clause],
    question: Question,
    is_single: bool,
) -> bool:
    """Whether the choice is direct enough to lose marks by."""
    if statements[-1].clause.has_tag(Tag.REST) or not (is_single or is_contiguous_list(statements)):
        return False
    if len(clauses) == 1 or (len(clauses) == 2 and all(len(c.tokens) == 1 for c in clauses)):
        return True
    if question.is_shared and question.labels and not statements[-1].has_evidence(Evidence.LABELED):
        return False
    return (is_single or all(each.value.polarity for each in others)) and any(
        each.value.polarity > 0
        and not each.has_evidence(Evidence.BRACKETED)
        and (each.clause is clauses[0] or each.has_evidence(EXPLICIT | Evidence.LABELED))
        for each in statements
    )


def is_contiguous_list(statements: Sequence[OptionCandidate]) -> bool:
    tokens = statements[0].clause.tokens
    indices = [index for index, token in enumerate(tokens) if token.has_tag(Tag.OPTION)]
    is_adjacent = all(after - before <= MAX_LIST_GAP for before, after in pairwise(indices))
    return is_adjacent and len({each.clause for each in statements}) == 1
