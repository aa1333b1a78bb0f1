"""Analyze passages: find their clauses, how each is meant, and which case each is about."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .clauses import COMMAS, Clause, split_sentences
from .evidence import PARENTHETICAL, Evidence, collect_evidence
from .lexicon import Tag
from .markup import normalize_text, strip_part_letter
from .question import Question, find_numbers
from .tagging import LABEL, TermGroup, get_sides, tag_text
from .tokens import Token, has_tag, has_text


class Passage(NamedTuple):
    """Prose, or output."""

    text: str
    code: str = ""  # the statement that printed it, or that it comments on
    is_output: bool = False


def analyze_passages(
    passages: Sequence[Passage],
    question: Question,
    groups: Sequence[TermGroup] = (),
    rewrite: Callable[[str], str] = str,
) -> list[Clause]:
    """Return the clauses, in order. `rewrite` is applied to each normalized passage."""
    clauses: list[Clause] = []
    lasting_sides: dict[Hashable, bool] = {}
    for index, passage in ((i, each) for i, each in enumerate(passages) if each.text):
        text = rewrite(strip_part_letter(normalize_text(passage.text)))
        for sentence in split_sentences(tag_text(text, question, groups)):
            add_moods(sentence, question)
            propagate_sides(sentence, lasting_sides, is_first=not clauses)
            for clause in sentence:
                clause.passage_index, clause.sentence_index = index, len(clauses)
                clause.evidence |= Evidence.OUTPUT if passage.is_output else Evidence.NONE
            clauses += sentence
    return clauses


def add_moods(sentence: Sequence[Clause], question: Question) -> None:
    """Add the evidence of how each clause is meant. It holds up to the next "but"."""
    mood, previous = Evidence.NONE, None
    for clause in sentence:
        if clause.opens_with(Tag.CONTRAST, Tag.CONCESSION):
            mood, previous = Evidence.NONE, None
        if clause.opens_with(Tag.CONCLUSION, Tag.OR, *COMMAS):
            mood &= ~Evidence.REASON
        own = get_mood(clause, question)
        clause.evidence |= mood | own
        if previous and not (clause.has_subject or clause.evidence & PARENTHETICAL):
            # "0.6, I thought" and "0.6 or something"
            is_open = clause.opens_with(Tag.OR) and any(t.is_subject for t in previous.tokens[-2:])
            previous.evidence |= own & (Evidence.HEARSAY | Evidence.HEDGED)
            previous.evidence |= collect_evidence(HEDGED=is_open)
        if Evidence.BRACKETED not in clause.evidence:
            mood, previous = mood | own, clause


def get_mood(clause: Clause, question: Question) -> Evidence:
    return collect_evidence(
        CONCLUSION=clause.opens_with(Tag.CONCLUSION),
        REASON=clause.opens_with(Tag.REASON),
        HEARSAY=clause.has_tag(Tag.HEARSAY),
        HEDGED=clause.has_tag(Tag.HEDGE),
        CHECK=has_tag(clause.tokens[:2], Tag.CHECK),
        SUPPOSED=clause.opens_with("if") and is_counterfactual(clause, question),
    )


def is_counterfactual(condition: Clause, question: Question) -> bool:
    has_new_number = find_numbers(str(condition)) - question.numbers - {0, 1}
    return bool(has_new_number) or has_text(condition.tokens, "had", "were", "couldn't", "<", ">")


def propagate_sides(
    sentence: Sequence[Clause], lasting: dict[Hashable, bool], is_first: bool
) -> None:
    """Pass the case that a clause names on to others, and update `lasting` for later sentences.

    A label holds until the next, and so does a heading. A premise holds for its statement.
    """
    premises: dict[Hashable, bool] = {}
    for previous, clause in pairwise([Clause(), *sentence]):
        if clause.opens_with(Tag.CONTRAST, Tag.CONCLUSION) and not previous.is_premise:
            premises = {}
        clause.inherited_sides, sides = lasting | premises, get_sides(clause.tokens)
        opens_text = is_first and clause is sentence[0] and clause.is_premise
        is_heading = (opens_text or has_text(clause.tokens[-1:], ":")) and not clause.has_subject
        if not clause.evidence & PARENTHETICAL:
            lasting |= {k: sides[k] for k in sides if is_heading or k in lasting or k == LABEL}
        if clause.is_premise:
            premises |= sides
            if clause is sentence[-1] and not (clause.has_subject or clause.has_tag(Tag.NEGATION)):
                previous.inherited_sides |= sides


def get_case_evidence(clause: Clause, tokens: Iterable[Token]) -> Evidence:
    """Return whether `tokens` of `clause` are about another case, or have the field's label."""
    sides = clause.inherited_sides | get_sides(tokens)
    if not all(sides.values()):
        return Evidence.OTHER_CASE
    return Evidence.LABELED if LABEL in sides else Evidence.NONE
