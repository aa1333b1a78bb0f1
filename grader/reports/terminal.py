"""Wrapping and escaping of plain text. Click strips styles if the output is not a terminal."""

import re
import textwrap
from functools import lru_cache

import click

# Control characters, lone surrogates and bidirectional overrides.
UNSAFE_CHARACTERS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)
PREFORMATTED_INDENT = "    "  # starts each line of a figure, a formula or code


def escape_control_characters(text: str) -> str:
    """Replace the characters with which untrusted `text` could move the cursor or set colors."""
    return UNSAFE_CHARACTERS.sub("\ufffd", text)


def strip_styles(text: str) -> str:
    """Return `text` without ANSI styles, and with a final newline."""
    return click.unstyle(text) + "\n"


@lru_cache(maxsize=1024)  # most hints are repeated across a class
def wrap_text(text: str, width: int, indent: str = "") -> str:
    """Escape `text`, and indent and wrap each line. A preformatted line is only indented."""
    return "\n".join(
        (indent + line).rstrip()
        if line.startswith(PREFORMATTED_INDENT) or not line
        else textwrap.fill(
            line,
            width,
            initial_indent=indent,
            subsequent_indent=indent + "     " if line.startswith("  ") else indent,
            break_on_hyphens=False,
        )
        for line in escape_control_characters(text).split("\n")
    )


def format_count(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"
