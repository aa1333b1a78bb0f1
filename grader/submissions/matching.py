"""Matches people to a roster's rows by id or name. An ambiguous match is never resolved."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple
lazy from difflib import get_close_matches

from ..lms import load_systems
from ..lms.system import Person, System
from ..model.errors import UsageError

MAX_NAME_WORDS = 10
MAX_LISTED_PEOPLE = 5  # in a message
TEAM_NAME = re.compile(r"(?i)team|gro?up|[eé]quip|\d")


class MatchRank(IntEnum):
    """How a person matches a row. A lower value takes precedence."""

    EXACT_ID = auto()
    LOOSE_ID = auto()
    NAME = auto()


class RosterMatch(NamedTuple):
    row: int | None  # an index into the roster
    problem: str = ""  # why `row` is None; completes a sentence that starts with the person


def match_people(people: Sequence[Person], roster: Sequence[Person]) -> list[RosterMatch]:
    """Assign each row to the person with the best `MatchRank` for it, or to nobody on a tie."""
    index = RosterIndex(roster)
    candidates = [index.find_rows(person) for person in people]
    match_counts = Counter((rank, *rows) for rank, rows in candidates if len(rows) == 1)

    def select_row(person: Person, rank: MatchRank, rows: set[int]) -> RosterMatch:
        if not rows and (system := find_anonymizing_system(person.id)):
            advice = f"grade a download with names once {system.name} shows them"
            return RosterMatch(None, f"is anonymous: {advice}")
        if not rows:
            return RosterMatch(None, "matches nobody on the roster")
        ids = ", ".join(sorted(roster[row].id for row in islice(rows, MAX_LISTED_PEOPLE)))
        if len(rows) > 1:
            return RosterMatch(None, f"matches several on the roster ({ids})")
        (row,) = rows
        if sum(match_counts[other, row] for other in MatchRank if other <= rank) > 1:
            return RosterMatch(None, f"is not the only one to match {ids} on the roster")
        return RosterMatch(row)

    return [select_row(person, *pair) for person, pair in zip(people, candidates, strict=True)]


class RosterIndex:
    def __init__(self, roster: Sequence[Person]) -> None:
        self.roster = roster
        self.rows_by_id = self.index_rows(lambda person: person.ids)
        self.rows_by_loose_id = self.index_rows(lambda person: map(get_loose_id, person.ids))
        self.rows_by_name = self.index_rows(list_name_keys)

    def index_rows(self, get_keys: Callable[[Person], Iterable[str]]) -> dict[str, set[int]]:
        rows = defaultdict(set)
        for row, person in enumerate(self.roster):
            for key in filter(None, get_keys(person)):
                rows[key].add(row)
        return rows

    def find_rows(self, person: Person) -> tuple[MatchRank, set[int]]:
        """Return the best rank at which `person` matches, and the candidate rows."""
        name_rows = self.rows_by_name.get(get_name_key(person.name or person.id), set())
        for rank, index, ids in (
            (MatchRank.EXACT_ID, self.rows_by_id, person.ids),
            (MatchRank.LOOSE_ID, self.rows_by_loose_id, map(get_loose_id, person.ids)),
        ):
            pairs = ((id, row) for id in ids for row in index.get(id, ()))
            if rows := {row for id, row in pairs if not is_team_id(id, person, self.roster[row])}:
                # One person's id with another's name is ambiguous, so both rows are candidates.
                return rank, rows & name_rows or rows | name_rows
        if len(name_rows) == 1 and has_conflicting_id(person, self.roster[min(name_rows)]):
            return MatchRank.NAME, set()
        return MatchRank.NAME, name_rows


def find_anonymizing_system(id: str) -> System | None:
    """Return the LMS that generated `id` for anonymous grading, if any."""
    systems = (system for system in load_systems() if system.anonymous_id_prefix)
    return next((system for system in systems if id.startswith(system.anonymous_id_prefix)), None)


def is_anonymous_id(id: str) -> bool:
    return find_anonymizing_system(id) is not None


def is_team_id(id: str, person: Person, enrolled: Person) -> bool:
    """Whether `id`, which both have, denotes a team in `person`, judging by their names."""
    prefixes = tuple(filter(None, (system.team_id_prefix for system in load_systems())))
    if not (id.startswith(prefixes) and person.name):
        return False
    if not enrolled.name:
        return bool(TEAM_NAME.search(person.name))
    words, enrolled_words = set(split_name(person.name)), set(split_name(enrolled.name))
    contains_name = any(key in get_name_key(person.name) for key in list_name_keys(enrolled))
    return not (words <= enrolled_words or enrolled_words <= words or contains_name)


def has_conflicting_id(person: Person, enrolled: Person) -> bool:
    """Different ids in the same format, such as 4101 and 4102, denote different people."""
    if not person.name or get_name_key(person.id).startswith(get_name_key(person.name)):
        return False  # the id is only a name
    return not set(map(get_id_format, person.ids)).isdisjoint(map(get_id_format, enrolled.ids))


def find_person(query: str, people: Sequence[Person]) -> Person:
    """Return the one person who satisfies the strictest test of `query` that anyone satisfies."""
    name = strip_accents(query)
    name_keys, name_words = list_name_keys(Person("", name)), set(split_name(name) or [""])
    predicates: list[Callable[[Person], bool]] = [
        lambda person: person.id == query,
        lambda person: query.casefold() in map(str.casefold, (*person.ids, person.name)),
        # A download may have a name such as "onestudent".
        lambda person: get_name_key(strip_accents(person.name)) in name_keys,
        lambda person: name_words.issubset(split_name(strip_accents(person.name))),
    ]
    for predicate in predicates if query else ():
        if len(matches := list(filter(predicate, people))) == 1:
            return matches[0]
        if matches:
            suffix = " or others" if len(matches) > MAX_LISTED_PEOPLE else ""
            raise UsageError(f"{query!r} could be {format_people(matches)}{suffix}. Give the id.")
    similar = find_similar_people(name, people)
    advice = f" Is it {format_people(similar)}?" if similar else ""
    raise UsageError(f"There is no student {query!r}.{advice}")


def find_similar_people(name: str, people: Sequence[Person]) -> list[Person]:
    people_by_key = {
        key: person
        for person in people
        for key in (*person.ids, *split_name(person.name), *list_name_keys(person))
    }
    keys = get_close_matches(get_name_key(name), people_by_key)
    return list(dict.fromkeys(people_by_key[key] for key in keys))


def format_people(people: Sequence[Person]) -> str:
    return " or ".join(person.label for person in people[:MAX_LISTED_PEOPLE])


def fold_case(id: str) -> str:
    """Return a key that is equal for ids that name the same file on macOS or Windows."""
    return unicodedata.normalize("NFC", id).casefold()


def strip_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def get_loose_id(id: str) -> str:
    return id.casefold().lstrip("0")  # a spreadsheet drops leading zeros


def get_id_format(id: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"[^\W\d]+", "a", id))


def split_name(name: str) -> list[str]:
    return re.findall(r"[^\s\x00-/:-@\[-`{-~’]+", unicodedata.normalize("NFKC", name).casefold())


def get_name_key(name: str) -> str:
    return "".join(split_name(name))


def list_name_keys(person: Person) -> list[str]:
    """Return a key for each way to write the name: surname first or last, or after a login."""
    words = split_name(person.name)
    keys = ["".join(words[n:] + words[:n]) for n in range(min(len(words), MAX_NAME_WORDS))]
    return keys + [get_name_key(id) + key for id in person.ids for key in keys]
