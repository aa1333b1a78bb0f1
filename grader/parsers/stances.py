"""Find the options that each clause selects, rejects or only mentions."""

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from ..text.analysis import get_case_evidence
from ..text.candidates import Candidate
from ..text.clauses import Clause
from ..text.evidence import Evidence, collect_evidence
from ..text.lexicon import Tag
from ..text.question import Question
from ..text.tagging import LABEL, get_sides
from ..text.tokens import Token, has_tag, has_text

MEASURE_REACH = 6  # tokens between "lower" and "error"
NEGATION_REACH = 4  # tokens after "better", beyond which a "not" is about something else
JUDGMENTS = (Tag.GOOD, Tag.BAD, Tag.LOSS, Tag.GAIN)
JOINERS = (Tag.COMPARISON, Tag.BOUND, Tag.AND, Tag.OR, Tag.ALL, Tag.SAME)


class Option(NamedTuple):
    """The tag of an option's terms."""

    name: str


class Stance(NamedTuple):
    name: str
    polarity: int  # 1 if the option is selected, -1 if it is rejected, and otherwise 0

    def __str__(self) -> str:
        return f"not {self.name}" if self.polarity < 0 else self.name


type OptionCandidate = Candidate[Stance]


def find_stances(
    clauses: Sequence[Clause], question: Question, offered: Set[str]
) -> Iterator[OptionCandidate]:
    """A clause's subjects stand before any "than", and its objects after it."""
    subjects: list[str] = []
    for previous, clause in pairwise([Clause(), *clauses]):
        tokens = clause.tokens
        cuts = (
            i
            for i, t in enumerate(tokens)
            if t.has_tag(Tag.COMPARISON) or t.text in ("over", "out of")
        )
        left = tokens[: next(cuts, None)]
        right = tokens[len(left) :]
        own, objects = list_names(left), list_names(right)
        if not own and has_tag(tokens[:1], Tag.ALL) and not clause.has_tag(Tag.REST):
            own = sorted(offered - set(objects))
        elif not own and is_elliptical(clause, previous, question):
            own = subjects
        subjects = own if own or clause.sentence_index != previous.sentence_index else subjects
        is_negated = has_tag(left, Tag.NEGATION)
        is_tangled = objects and has_tag(right[1:], Tag.COMPARISON, Tag.NEGATION)
        is_unclear = is_tangled or not (own or is_negated) or has_open_list(clause, previous)
        evidence = get_evidence(clause, previous, question)
        polarity = 0 if is_unclear else get_polarity(tokens, evidence)
        evidence |= collect_evidence(MENTIONED=not polarity)
        for name in own:
            yield Candidate(Stance(name, polarity), clause, evidence)
        for name in (name for name in objects if name not in own):
            yield Candidate(Stance(name, 0 if own and is_negated else -polarity), clause, evidence)


def list_names(tokens: Sequence[Token]) -> list[str]:
    names = (sorted(tag.name for tag in t.tags if isinstance(tag, Option)) for t in tokens)
    return list(dict.fromkeys(name for each in names for name in each))


def is_elliptical(clause: Clause, previous: Clause, question: Question) -> bool:
    """Whether `clause` goes on about the last option, as in "but worse on the test set"."""
    has_pronoun = has_text(clause.tokens, "it", "these", "they", "both")
    is_continued = clause.opens_with(Tag.CONTRAST, Tag.AND) or (
        has_pronoun
        and (previous.is_premise or Evidence.REASON in previous.evidence)
        and clause.sentence_index == previous.sentence_index
    )
    is_judged = clause.has_tag(Tag.NEGATION, *JUDGMENTS) or (
        has_text(clause.tokens, "also", "too", "as well") and LABEL in get_sides(clause.tokens)
    )
    return (
        is_continued
        and is_judged
        and not clause.has_tag(Tag.REST, Tag.TRAIT)
        and all(token.tags or question.is_known(token) for token in clause.tokens)
    )


def has_open_list(clause: Clause, previous: Clause) -> bool:
    """Whether a list may run on into the subject, as in "Of A and B, B is best"."""
    joints = [token.text for token in clause.tokens if token.text in ("and", ",")]
    starts_inside = clause.opens_with(Tag.AND) and previous.is_premise
    return "," in joints[-1:] and (starts_inside or "and" in joints)


def get_evidence(clause: Clause, previous: Clause, question: Question) -> Evidence:
    words = [token for token in clause.tokens if not token.has_tag(Tag.OPTION)]
    is_runner_up = clause.opens_with("then") and not previous.is_premise
    evidence = collect_evidence(
        NAMED=has_tag(words, Tag.GOOD, Tag.BAD, Tag.NAME) or any(find_measure_signs(words)),
        ANSWER=has_tag(words, Tag.ANSWER, Tag.CHOICE),
        BARE=all(not t.is_subject and (question.is_known(t) or t.has_tag(*JOINERS)) for t in words),
        ALTERNATIVE=clause.opens_with(Tag.OR) or clause.has_tag(Tag.OR),
        COMPARED=is_runner_up or clause.opens_with(Tag.RUNNER_UP) or clause.has_tag(Tag.NEARLY),
        SUPPOSED=clause.opens_with(Tag.CONDITION),
        OTHER_CASE=has_tag(words, Tag.ASIDE) and not has_tag(words, Tag.NAME),
    )
    return evidence | clause.evidence | get_case_evidence(clause, words)


def get_polarity(tokens: Sequence[Token], evidence: Evidence) -> int:
    """Return 1 if `tokens` speak for their subject, -1 if against it, and otherwise 0."""
    signs = {sign for tag, sign in ((Tag.GOOD, 1), (Tag.BAD, -1)) if has_tag(tokens, tag)}
    signs.update(find_measure_signs(tokens))
    if not signs and evidence & (Evidence.NAMED | Evidence.ANSWER | Evidence.BARE):
        signs = {-1 if has_text(tokens, "<") else 1}
    ends = [
        index + NEGATION_REACH for index, token in enumerate(tokens) if token.has_tag(*JUDGMENTS)
    ]
    negation_count = sum(token.has_tag(Tag.NEGATION) for token in tokens[: max(ends, default=None)])
    if len(signs) != 1 or negation_count > 1 or Evidence.REASON in evidence:
        return 0
    return -signs.pop() if negation_count else signs.pop()


def find_measure_signs(tokens: Sequence[Token]) -> Iterator[int]:
    """Yield 1 for each phrase such as "lower error", and -1 for each such as "less accurate"."""
    for index, token in enumerate(tokens):
        if token.has_tag(Tag.LOSS, Tag.GAIN):
            before = tokens[max(0, index - MEASURE_REACH) : index]
            nearby = [*reversed(before), *tokens[index + 1 : index + 1 + MEASURE_REACH]]
            if direction := next((t for t in nearby if t.has_tag(Tag.HIGH, Tag.LOW)), None):
                yield 1 if direction.has_tag(Tag.HIGH) == token.has_tag(Tag.GAIN) else -1
