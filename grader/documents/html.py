"""Converts HTML to Markdown, and a knitted or exported page to a `Document`."""

import re
import warnings
from collections.abc import Iterator
from string import ascii_lowercase

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import PageElement
from markdownify import MarkdownConverter

from ..model.errors import NeedsReviewError
from ..model.review_policy import ReviewCause
from .document import Cell, CellKind, Document
from .markdown import classify_listing

CONVERTER = MarkdownConverter(
    strip=["a"],
    escape_asterisks=False,
    escape_underscores=False,
    heading_style="atx",
    sup_symbol="<sup>",  # or 10<sup>2</sup> would become 102
    sub_symbol="<sub>",
    table_infer_header=True,
)
# Struck-out text, and the drawn copy of a formula whose source is beside it.
DISCARDED = (
    "s, del, strike, [style*=line-through i], "
    ".katex-html, .MathJax_Preview, mjx-container > :not(mjx-assistive-mml)"
)
MATHML_TEMPLATES = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
MATHML_WRAPPERS = {"msqrt": r"\sqrt{{{}}}", "mfenced": "({})", "mtr": "{}\n"}
SPACED_DECIMAL_POINT = re.compile(r"(?<=\d) \. (?=\d)")  # some editors make the point an operator
INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


def parse_html(html: str) -> BeautifulSoup:
    """Return the page with its formulas and checkboxes as text, and without struck-out text."""
    page = BeautifulSoup(html, "html.parser")
    for tag in page.select(DISCARDED):
        tag.replace_with(" ")
    for tag in page.select("math"):
        tag.replace_with(f"${convert_mathml(tag).strip()}$")
    for tag in page.select("script[type^='math/tex']"):
        tag.replace_with(f"${tag.string}$")
    for tag in page.select("img[data-equation-content]"):  # as Canvas draws a formula
        tag.replace_with(f"${tag['data-equation-content']}$")
    for tag in page.select("input[type=checkbox], input[type=radio]"):
        tag.replace_with("[x] " if tag.has_attr("checked") else "[ ] ")
    return page


def convert_mathml(tag: Tag) -> str:
    """Return LaTeX. The children of an unknown element are spaced, so digits never join."""
    if source := tag.find("annotation", encoding="application/x-tex", recursive=False):
        return source.get_text()
    children = [child for child in tag.find_all(recursive=False) if "annotation" not in child.name]
    if not children:
        return INVISIBLE_OPERATORS.sub("", tag.get_text().strip())
    parts = list(map(convert_mathml, children))
    if template := MATHML_TEMPLATES.get(tag.name):
        return template.format(*parts, "?", "?")  # a missing operand makes it unreadable
    text = SPACED_DECIMAL_POINT.sub(".", " ".join(parts))
    return MATHML_WRAPPERS.get(tag.name, "{}").format(text)


BLOCKS = ["h1", "h2", "h3", "h4", "h5", "h6", "p", "pre", "table", "li", "blockquote", "img"]
HIDDEN_ELEMENTS = (
    "script, style, head, nav, #TOC, .anchor-link, .prompt, .jp-InputPrompt, .jp-OutputPrompt"
)
OUTPUT_AREA = re.compile(r"(?i)output")


def read_webpage(name: str, text: str) -> Document:
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            page = parse_html(text)
        for unseen in page.select(HIDDEN_ELEMENTS):
            unseen.extract()
        return Document(name, list(iter_html_cells(page)))
    except RecursionError:
        raise NeedsReviewError("Its tags are nested too deeply.", ReviewCause.BROKEN_FILE) from None


def iter_html_cells(parent: Tag, marker: str = "", is_output: bool = False) -> Iterator[Cell]:
    """`marker` is the "(b) " of a list item, which a browser would draw."""
    items = 0
    for tag in parent.find_all(recursive=False):
        line = tag.sourceline or 1
        in_output = is_output or bool(OUTPUT_AREA.search(str(tag.get("class", ""))))
        if tag.name == "li":
            marker, items = get_list_marker(parent, items), items + 1
        if tag.name == "pre":
            code, is_code = tag.get_text(), tag.has_attr("class") or bool(tag.span)
            yield (
                Cell(CellKind.OUTPUT, code, line)
                if in_output
                else classify_listing(code, line, is_code)
            )
        elif tag.name != "table" and not has_own_text(tag):
            yield from iter_html_cells(tag, marker, in_output)
        elif tag.name != "table" and tag.find(["pre", "ol", "ul", "table"]):
            yield from split_mixed_content(tag, marker, in_output)
        else:
            text = marker + CONVERTER.convert(tag.decode_contents() if marker else str(tag)).strip()
            yield Cell(CellKind.OUTPUT if in_output else CellKind.TEXT, text, line)
        marker = ""


def has_own_text(tag: Tag) -> bool:
    is_bare = any(text.strip() for text in tag.find_all(string=True, recursive=False))
    return is_bare or (not tag.find(BLOCKS) and (tag.name == "img" or bool(tag.get_text().strip())))


def split_mixed_content(tag: Tag, marker: str, is_output: bool) -> Iterator[Cell]:
    """Text with blocks among it, as in a list item that goes on to code."""
    inline = Tag(name="span")
    inline.extend([child for child in tag.contents if not is_block(child)])
    text = CONVERTER.convert(str(inline))
    yield Cell(CellKind.TEXT, marker + text.strip(), tag.sourceline or 1)
    yield from iter_html_cells(tag, "", is_output)


def is_block(element: PageElement) -> bool:
    names = [*BLOCKS, "div", "ol", "ul"]
    return isinstance(element, Tag) and (element.name in names or bool(element.find(names)))


def get_list_marker(parent: Tag, earlier: int) -> str:
    start = str(parent.get("start", "1"))
    number = earlier + (int(start) if re.fullmatch(r"\d{1,3}", start) else 1)
    if parent.name != "ol":
        return "- "
    is_lettered = parent.get("type") == "a" or "lower-alpha" in str(parent.get("style"))
    return f"({ascii_lowercase[(number - 1) % 26]}) " if is_lettered else f"{number}. "
