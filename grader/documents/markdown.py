"""Splits Markdown, R Markdown or plain text into cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .document import Cell, CellKind, Document

UNUSED = ["inline", "html_block", "lheading", "reference"]
KNITTED = MarkdownIt("commonmark").disable(UNUSED)
UNKNITTED = MarkdownIt("commonmark").disable([*UNUSED, "code"])
INDENTED_FENCE = re.compile(r"(?m)^[ \t]+(?=```)")
CHUNK = re.compile(r"(?i)\{ *(r|python)\b")
FALSE = r"(?i:f|false|no|off)\b"
SKIPPED = re.compile(rf"\beval *= *{FALSE}|#\| *eval: *{FALSE}")
# What knitr evaluates to decide which code runs, and with which values.
UNSUPPORTED_KNITR_SYNTAX = re.compile(
    rf"(?m)^(?:[ \t]*+```\{{|#\||\S{{0,9}}opts_chunk).*?\b"
    rf"(?:eval *[=:] *+(?!{FALSE}|(?i:t|true|yes)\b)|"
    r"(?:ref.label|child) *[=:])|^params:|^[ \t]*+<<.+>>"
)
INLINE = re.compile(r"`(?:r|\{(r|python)\}) +([^`\n]{1,500})`")
FRONT_MATTER = re.compile(r"\A---\n(?s:.{0,5000}?)\n---(?=\n)")
TITLE = re.compile(r"(?m)^title: *[\"']?([^\"'\n]*)")
KNITTED_OUTPUT = re.compile(r"(?:\s*+##.*+)++\s*\Z")
SIGN_OF_CODE = re.compile(r"<-|\A\s*(#[^#]|import |[\w.]+(\(| ?= ?[\w.]*[(\[$]| %>%))")


def read_markdown(name: str, text: str) -> Document:
    cells = list(iter_markdown_cells(FRONT_MATTER.sub(keep_title, text)))
    languages = Counter(cell.language for cell in cells if cell.language)
    language = max(languages, key=languages.__getitem__, default="")
    is_unsupported = bool(language) and (
        len(languages) > 1 or bool(UNSUPPORTED_KNITR_SYNTAX.search(text))
    )
    return Document(name, cells, language, is_unsupported)


def keep_title(front_matter: re.Match[str]) -> str:
    return "".join(TITLE.findall(front_matter[0])[:1]) + "\n" * front_matter[0].count("\n")


def iter_markdown_cells(text: str) -> Iterator[Cell]:
    lines, done, chunks = text.split("\n"), 0, count(1)
    for block in parse_blocks(text):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        start, end = block.map
        yield from iter_text_cells("\n".join(lines[done:start]), done + 1)
        done, first = end, start + 1 + (block.type == "fence")
        if chunk := CHUNK.match(block.info.strip()):
            language = "" if SKIPPED.search(block.info + block.content) else chunk[1].lower()
            yield Cell(
                CellKind.CODE, dedent(block.content), first, f"chunk {next(chunks)}", language
            )
        elif block.info.strip() == "math" or "\\" in block.content[:20]:
            yield Cell(CellKind.TEXT, block.content, first)
        else:
            yield classify_listing(
                block.content, first, is_code=block.info.strip() not in ("", "text")
            )
    yield from iter_text_cells("\n".join(lines[done:]), done + 1)


def parse_blocks(text: str) -> list[Token]:
    """In R Markdown, indenting means nothing: knitr runs a chunk wherever it stands."""
    return UNKNITTED.parse(INDENTED_FENCE.sub("", text)) if "```{" in text else KNITTED.parse(text)


def iter_text_cells(text: str, line: int) -> Iterator[Cell]:
    for inline in INLINE.finditer(text):
        yield Cell(CellKind.INLINE, inline[2], line, "inline code", inline[1] or "r")
    if text.strip():  # or it would part code from its output
        yield Cell(CellKind.TEXT, text, line)


def classify_listing(text: str, line: int, is_code: bool) -> Cell:
    """Knitted code, which is never run, its output, or a console's mixture of the two."""
    if text.startswith(("> ", ">>> ")):
        return Cell(CellKind.TEXT, text, line)
    is_code = is_code or bool(SIGN_OF_CODE.search(text))
    return Cell(
        CellKind.CODE if is_code and not KNITTED_OUTPUT.match(text) else CellKind.OUTPUT, text, line
    )
