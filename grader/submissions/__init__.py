"""Turns a directory, an LMS download or a table of responses into one `Submission` per student."""

from ..lms.system import Person
from .collection import collect_class, collect_student
from .files import is_python_script, walk_files
from .matching import find_person, fold_case, is_anonymous_id, match_people
from .records import CollectedClass, Submission
from .responses import get_column_id
from .roster import read_roster

__all__ = [
    "CollectedClass",
    "Person",
    "Submission",
    "collect_class",
    "collect_student",
    "find_person",
    "fold_case",
    "get_column_id",
    "is_anonymous_id",
    "is_python_script",
    "match_people",
    "read_roster",
    "walk_files",
]
