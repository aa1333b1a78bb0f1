"""Distinguish a pasted question from an answer."""

import re
from collections.abc import Sequence

MIN_QUESTION_WORDS, MIN_INSTRUCTION_WORDS = 6, 12
IMPERATIVES = (
    "argue|comment on|compute|create a|describe|estimate the|experiment|explain|explore|fit|hint|"
    "justify|perform|predict the|produce|prove|recall that|repeat|report|show that|split|work out|"
    "true or false|try other|use the(?= \\S+ data)|write a|your function|you may|"
    "you will need to use|(in )?this (question|problem|data is)|"
    "we (will )?now (examine|investigate)"
)
INSTRUCTION = re.compile(rf"(?i)(?:^[\W_]*+|, )(?:(?:now|then) )?(?:{IMPERATIVES})\b")
OPENING = re.compile(
    rf"(?i)[\W_]*+((now|then|finally,) )?(suppose|use|using|question|{IMPERATIVES})\b"
)
INTERROGATIVE = re.compile(
    r"(?i)\b(what|which|how)\b|(^\W*|[,:] )(do|does|did|is|are|can|will|would|should) "
)
FIRST_PERSON = re.compile(r"\b(I|[Mm]y)\b")
RESULT = re.compile(r"(?:[≈:]|\\approx|\b(?:get|is)\b)[\s$*]*-?\.?\d|\.\d\d(?!\))")


def count_question_sentences(sentences: Sequence[str]) -> int:
    """Return how many of a paragraph's first `sentences` have the form of a pasted question."""
    if not (sentences and (OPENING.match(sentences[0]) or is_question(sentences[0]))):
        return 0
    asked_count = count = max((n for n, s in enumerate(sentences, 1) if is_question(s)), default=0)
    for n, text in enumerate(sentences[count:], count + 1):
        if RESULT.search(text) or FIRST_PERSON.search(text):
            break
        if INSTRUCTION.search(text) or (asked_count and is_follow_up(text)):
            count = n
        elif asked_count:
            break
    is_long = len(" ".join(sentences[:count]).split()) >= MIN_INSTRUCTION_WORDS
    return count if asked_count or is_long or count == len(sentences) else 0


def ends_with_question_mark(sentence: str) -> bool:
    return sentence.rstrip('*_"” ').endswith("?")


def is_follow_up(sentence: str) -> bool:
    """Return True for "Why?" and "On the test set?", but not for "LDA?"."""
    is_phrase = len(sentence.split()) > 2 or "Why" in sentence
    return ends_with_question_mark(sentence) and is_phrase


def is_question(sentence: str) -> bool:
    is_long = ends_with_question_mark(sentence) and len(sentence.split()) >= MIN_QUESTION_WORDS
    return is_long and bool(INTERROGATIVE.search(sentence))
