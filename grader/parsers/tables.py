"""Find the confusion tables in prose and output, and select one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, takewhile

from ..model.errors import NeedsReviewError, UnreadableError
from ..text.analysis import Passage, analyze_passages, get_case_evidence
from ..text.candidates import Candidate, Decision, Rule
from ..text.clauses import Clause
from ..text.doubts import has_retraction, is_familiar, is_objection
from ..text.evidence import EXCLUSIONS, Evidence
from ..text.lexicon import Tag
from ..text.markup import normalize_text
from ..text.question import Question
from ..text.tagging import tag_code, tag_text
from .counts import Counts, get_table_remarks, parse_counts

MAX_HEADER, MAX_ROWS, MAX_ROW_WORDS, MAX_TABLE_WIDTH = 3, 5, 3, 200
MIN_CASES = 4
TOY = 20  # a table with this many times fewer cases than another only illustrates something
LAST_COUNT = re.compile(r"(?<![\w.])\d+(?:\.0*)?[\s|,*\])]*$")
NON_COUNT_LINE = re.compile(r"\.(0\d|[1-9])|%|^\W*\[1\]|\(\d+,|[\w.]: +\d+$|\d:\d")
# pandas puts the columns' classes on the line of their name, where digits look like counts.
DIGIT_CLASSES = re.compile(
    r"(?i)(?!(down|up|no|yes|false|(?-i:True|TRUE)) )[a-z]\w* +(0 +1|[01])( +all)?"
)
NAMED_CELL = re.compile(r"(?i)\b(t[np]|f[np]|(true|false)[ _](pos|neg)\w*)\b")
GRID_DECORATION = re.compile(r"[\s|:+=-]*|.*<\w+> .*")
ARRAY = re.compile(r"\[\s*\[[\d\s.,]{3,60}\][\s,]*\[[\d\s.,]{3,60}\]\s*\]")


def select_table(
    passages: Sequence[Passage], question: Question, classes: tuple[str, str]
) -> Decision[Counts]:
    found = {
        Candidate(text, Clause(passage_index=index), get_evidence(passage, question)): counts
        for index, passage in enumerate(passages)
        for text, counts in find_tables(passage, classes, question.is_shared)
    }
    largest = max((sum(counts.cells) for counts in found.values()), default=0)
    min_size = max(MIN_CASES, largest / TOY) if question.is_shared else 0
    tables = [each for each, counts in found.items() if sum(counts.cells) >= min_size]
    if not tables:
        raise NeedsReviewError("No table of counts was found.")
    tables = [each for each in tables if each.is_asserted] or tables
    best = max(reversed(tables), key=lambda each: (each.score, found[each].oriented))
    rivals = [found[each] for each in tables if not are_same_table(found[each], found[best])]
    rule = select_rule(best, passages, question, classes)
    return Decision(found[best], rule, best, tables, list(dict.fromkeys(rivals)))


def get_evidence(passage: Passage, question: Question) -> Evidence:
    evidence = get_case_evidence(Clause(), tag_code(passage.code, question))
    return evidence | Evidence.OUTPUT if passage.is_output else evidence


def are_same_table(one: Counts, other: Counts) -> bool:
    tn, fp, fn, tp = one.cells
    may_be_transposed = not (one.oriented and other.oriented)
    return one.cells == other.cells or (may_be_transposed and other.cells == (tn, fn, fp, tp))


def select_rule(
    best: Candidate[str], passages: Sequence[Passage], question: Question, classes: tuple[str, str]
) -> Rule:
    """A typed table is read with the words around it. Only a retraction affects output."""
    own, *later = passages[best.clause.passage_index :]
    sequel = analyze_passages([each for each in later if not each.is_output], question)
    if has_retraction(sequel) or (not own.is_output and any(map(is_objection, sequel[:1]))):
        return Rule.RETRACTED
    remarks = [Passage(get_table_remarks(own.text, classes))] * (not own.is_output)
    clauses = analyze_passages(remarks, question)
    title = tag_text(own.text.strip().partition("\n")[0], question, ()) * (not own.is_output)
    if Evidence.OTHER_CASE in get_case_evidence(Clause(), (t for t in title if "." not in t.text)):
        return Rule.UNCLEAR
    for clause in clauses:
        evidence = clause.evidence | get_case_evidence(clause, clause.tokens)
        is_altered = clause.has_tag(Tag.OPERATION, Tag.NEGATION) or clause.opens_with(Tag.CONTRAST)
        if evidence & (EXCLUSIONS | Evidence.HEDGED) or is_altered or is_objection(clause):
            return Rule.UNCLEAR
    if not all(is_familiar(token, question) for clause in clauses for token in clause.tokens):
        return Rule.UNFAMILIAR
    return Rule.RETRACTED if has_retraction(clauses) else Rule.STATED


def find_tables(
    passage: Passage, classes: tuple[str, str], is_shared: bool
) -> list[tuple[str, Counts]]:
    """Return each table's text and counts. A text that is typed for one field is parsed whole."""

    def parse_tables(texts: Sequence[str]) -> Iterator[tuple[str, Counts]]:
        for text in texts:
            with suppress(UnreadableError):
                yield text, parse_counts(text, classes)

    if not is_shared:
        return [(passage.text, parse_counts(passage.text, classes))]
    text = normalize_text(passage.text) if "\\\\" in passage.text else passage.text
    choices = [[array] for array in ARRAY.findall(text)] or list(find_grid_windows(text))
    if len(NAMED_CELL.findall(text)) == 4:
        choices = choices or [[text]]
    return [table for windows in choices for table in islice(parse_tables(windows), 1)]


def find_grid_windows(text: str) -> Iterator[list[str]]:
    """For each run of count rows, yield the run with progressively fewer lines above it."""
    above: list[str] = []
    lines = (
        line.rstrip()
        for line in text.split("\n")
        if not GRID_DECORATION.fullmatch(line[:MAX_TABLE_WIDTH])
    )
    for are_counts, group in groupby(lines, key=is_count_row):
        rows = list(group)
        if not are_counts:
            above = list(takewhile(is_table_heading, reversed(rows[-MAX_HEADER:])))[::-1]
        elif len(rows) <= MAX_ROWS:
            starts = range(len(above) + (len(rows) > 1))  # one row alone needs a heading
            yield ["\n".join([*above[start:], *rows]) for start in starts]


def is_table_heading(line: str) -> bool:
    return len(line) <= MAX_TABLE_WIDTH and not re.search(r"(?<![\w.,=])([2-9]|\d\d|\d\.\d)", line)


def is_count_row(line: str) -> bool:
    if len(line) > MAX_TABLE_WIDTH or NON_COUNT_LINE.search(line) or DIGIT_CLASSES.fullmatch(line):
        return False
    return bool(LAST_COUNT.search(line)) and len(re.findall(r"[^\W\d]\w*", line)) <= MAX_ROW_WORDS
