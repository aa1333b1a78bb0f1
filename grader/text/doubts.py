"""Find what puts a stated answer in doubt: a retraction, a hedge, or a word that is not known."""

from collections.abc import Sequence
from itertools import takewhile

from .candidates import Rule
from .clauses import Clause
from .evidence import PARENTHETICAL, Evidence
from .lexicon import FILLER_STEMS, PLAIN_STEMS, Tag, find_intended_word, get_stem
from .question import Question
from .tagging import QUESTION_TAGS
from .tokens import Token, has_tag, has_text

ANAPHORS = ("it", "that", "this", "it's", "that's", "i", "my", "mine")


def find_doubt(
    clauses: Sequence[Clause], statements: Sequence[Clause], question: Question
) -> Rule | None:
    """`statements` are those of `clauses` that give the answer, in order."""
    last = statements[-1]
    sequel = clauses[clauses.index(last) :]
    remarks = list_remarks(clauses, last)
    if has_retraction(sequel) or any(map(is_objection, [last, *remarks])):
        return Rule.RETRACTED
    sentence = takewhile(lambda clause: clause.sentence_index == last.sentence_index, sequel)
    if any(
        Evidence.HEDGED in c.evidence and (c is last or not c.evidence & PARENTHETICAL)
        for c in sentence
    ):
        return Rule.HEDGED
    for statement in statements:
        tokens = (t for c in (statement, *list_remarks(clauses, statement)) for t in c.tokens)
        if all(is_familiar(token, question) for token in tokens):
            return None
    return Rule.UNFAMILIAR


def has_retraction(clauses: Sequence[Clause]) -> bool:
    return any(clause.has_tag(Tag.RETRACTION) for clause in clauses)


def list_remarks(clauses: Sequence[Clause], statement: Clause) -> list[Clause]:
    """Return the clauses near `statement` that may be about it, having no subject of their own."""
    index, own_index = clauses.index(statement), statement.sentence_index
    later = clauses[index + 1 :]
    next_index = next((c.sentence_index for c in later if c.sentence_index != own_index), None)
    nearby = [
        *(
            c
            for c in clauses[:index][-1:]
            if c.sentence_index == own_index and not c.opens_with(Tag.CONDITION)
        ),
        *takewhile(lambda clause: clause.sentence_index in (own_index, next_index), later),
    ]
    return [
        clause
        for clause in nearby
        if not (clause.has_subject or Evidence.REASON in clause.evidence)
        and (clause.sentence_index == own_index or refers_back(clause))
    ]


def refers_back(clause: Clause) -> bool:
    return has_text(clause.tokens, *ANAPHORS) or is_objection(clause)


def is_objection(clause: Clause) -> bool:
    """Whether `clause` finds fault, as do "which is absurd", "but it isn't" and "it is lower"."""
    is_denial = clause.has_tag(Tag.NEGATION) and all(
        token.has_tag(Tag.NEGATION, Tag.FILLER, Tag.LINK, Tag.CHOICE)
        and not token.has_tag(*QUESTION_TAGS)
        for token in clause.tokens
    )
    is_comparison = has_tag(clause.tokens[-1:], Tag.COMPARATIVE) and not clause.has_subject
    is_renaming = (
        has_text(clause.tokens[:1], *ANAPHORS)
        and clause.has_tag(Tag.ASIDE)
        and not clause.has_subject
    )
    return is_denial or is_comparison or is_renaming or clause.has_tag(Tag.CRITICISM)


def is_familiar(token: Token, question: Question) -> bool:
    if token.tags or question.is_known(token):
        return True
    return bool(
        find_intended_word(get_stem(token.text), question.stems | FILLER_STEMS | PLAIN_STEMS)
    )
