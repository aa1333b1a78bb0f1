"""Split tokens into sentences and clauses."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .evidence import Evidence
from .lexicon import Tag
from .tokens import Kind, Token, has_tag, has_text

CONNECTIVES = (
    *(Tag.CONCLUSION, Tag.CONTRAST, Tag.CONCESSION, Tag.REASON, Tag.CONDITION, Tag.RELATIVE),
    *(Tag.AND, Tag.OR, Tag.RUNNER_UP),
)
# A phrase with one of these says something, however short it is.
PREDICATES = (Tag.NEGATION, Tag.GOOD, Tag.BAD, Tag.HIGH, Tag.LOW, Tag.LINK, Tag.CRITICISM)
SENTENCE_ENDS = (".", "!", "?", "\n", ";", "。")
COMMAS = (",", "、", "，")
SEPARATORS = (*SENTENCE_ENDS, *COMMAS, "-", "—", "#", "then")
AUXILIARIES = ("is", "are", "can", "should", "will", "would", "we", "i")
MAX_FRAGMENT_LENGTH = 4  # tokens of a phrase that is no clause by itself


@dataclass(eq=False)
class Clause:
    tokens: list[Token] = field(default_factory=list)
    opener: Token | None = None  # a connective, a separator or a bracket
    evidence: Evidence = Evidence.NONE
    passage_index: int = 0
    sentence_index: int = 0
    inherited_sides: dict[Hashable, bool] = field(default_factory=dict)  # `is_own`, by contrast

    @property
    def has_subject(self) -> bool:
        return any(token.is_subject for token in self.tokens)

    @property
    def is_input(self) -> bool:
        return all(token.has_tag(Tag.INPUT) for token in self.tokens)

    @property
    def is_fragment(self) -> bool:
        is_short = len(self.tokens) <= MAX_FRAGMENT_LENGTH
        return is_short and not (self.has_subject or self.has_tag(*PREDICATES))

    @property
    def is_premise(self) -> bool:
        """Whether it only sets a case, as do "for p = 2" and "if it is linear"."""
        words = [token for token in self.tokens if token.text != "both"]
        starts_with_preposition = has_tag(words[:1], Tag.PREPOSITION)
        return starts_with_preposition or self.is_input or self.opens_with(Tag.CONDITION, "given")

    def has_tag(self, *tags: Hashable) -> bool:
        return has_tag(self.tokens, *tags)

    def opens_with(self, *tags_or_texts: Tag | str) -> bool:
        opener = self.opener
        return opener is not None and (
            opener.has_tag(*tags_or_texts) or opener.text in tags_or_texts
        )

    def __str__(self) -> str:
        return " ".join(token.text for token in self.tokens)


def split_sentences(tokens: Sequence[Token]) -> Iterator[list[Clause]]:
    """Yield each sentence's clauses. A bracketed aside follows the clause that it interrupts."""
    sentence, suspended = [current := Clause()], list[Clause]()
    for index, token in enumerate(tokens):
        if token.text == "as" and (not current.tokens or current.has_tag(Tag.GOOD, Tag.BAD)):
            token.tags |= {Tag.REASON}
        if token.text in SENTENCE_ENDS and (not suspended or token.text == "\n"):
            for clause in sentence if token.text == "?" else ():
                clause.evidence |= Evidence.ASKED
            yield join_fragments(sentence)
            sentence, suspended = [current := Clause()], []
        elif token.kind is Kind.OPEN:
            suspended.append(current)
            sentence.append(current := Clause([], token, Evidence.BRACKETED))
        elif token.kind is Kind.CLOSE:
            current = suspended.pop() if suspended else current
        elif is_boundary(token, current, tokens[index + 1 : index + 2]):
            sentence.append(current := Clause([], token, current.evidence))
        elif token.text not in SEPARATORS:
            current.tokens.append(token)
    yield join_fragments(sentence)


def is_boundary(token: Token, clause: Clause, following: Sequence[Token]) -> bool:
    previous = clause.tokens[-1:]
    if token.text in SEPARATORS:  # "however, ..." is one clause
        return bool(previous) or not clause.opens_with(*CONNECTIVES)
    if token.text == ":":  # as in "False: it overfits", and not in "LDA: 62%"
        return has_tag(previous, Tag.OPTION) and all(t.kind is Kind.WORD for t in following)
    if token.text in ("we", "i"):  # "if it is linear we expect ..."
        return clause.opens_with(Tag.CONDITION) and clause.has_tag(Tag.LINK)
    if token.text == "and" and has_text(clause.tokens[-2:], "between", "one of"):
        return False
    if token.has_tag(Tag.CONCLUSION) and has_text(previous, *AUXILIARIES):  # "we therefore pick"
        return False
    return token.has_tag(*CONNECTIVES)


def join_fragments(clauses: Sequence[Clause]) -> list[Clause]:
    """Rejoin lists of options, and short phrases such as "(test set)" or "and the test set"."""
    joined: list[Clause] = []
    kept = [each for each in clauses if each.tokens or each.opens_with(Tag.CONTRAST)]
    for clause, following in pairwise([*kept, Clause()]):
        # In "x = 1 and for p = 2, x = 3", the phrase belongs to what follows it.
        is_fronted = clause.opens_with(Tag.AND) and clause.is_premise and not clause.has_subject
        is_fronted &= following.opens_with(*COMMAS, "then") and following.has_subject
        if joined and clause.opener and not is_fronted and continues_clause(joined[-1], clause):
            connective = [] if clause.opener.kind is Kind.OPEN else [clause.opener]
            tokens = [*joined[-1].tokens, *connective, *clause.tokens]
            joined[-1].tokens = sorted(tokens, key=lambda token: token.start)
        else:
            joined.append(clause)
    return joined


def continues_clause(previous: Clause, clause: Clause) -> bool:
    words = [token for token in clause.tokens if token.text not in ("the", "also", "by")]
    if has_tag(previous.tokens[-1:], Tag.OPTION) and has_tag(words[:1], Tag.OPTION):
        is_fronted = has_tag(previous.tokens[:1], Tag.PREPOSITION, Tag.COMPARISON)
        is_list = clause.opens_with(*COMMAS) and not (is_fronted or has_tag(words[1:2], Tag.TRAIT))
        return is_list or clause.opens_with(Tag.AND, Tag.OR)
    if has_text(words[:1], "except") and has_tag(previous.tokens[:1], Tag.NEGATION, Tag.ALL):
        return True
    if clause.opens_with(Tag.AND) and previous.is_fragment and not previous.is_input:
        return True
    return clause.opens_with(Tag.AND, "(") and (clause.is_input or clause.is_fragment)
