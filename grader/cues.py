"""Terms that identify which question a write-up is answering. A pack lists them by id."""

from typing import NamedTuple

from .text.terms import Terms

NEVER_MATCHES = "(?!)"  # the pattern that matches no text


class Cue(NamedTuple):
    """A field that has no `says` or `aside` uses that of its part, or else of its exercise."""

    topic: Terms = NEVER_MATCHES  # in text that is about this exercise or part
    says: Terms = NEVER_MATCHES  # in a statement of the answer
    aside: Terms = NEVER_MATCHES  # in a statement of something else
    # Whether `topic` names a model that the part's code must fit. Such parts may be in any order.
    is_model: bool = False
