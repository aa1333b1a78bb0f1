"""The Jinja environment. It escapes every value, and pages may run no script but `live.js`."""

from base64 import b64encode
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...model.results import to_json_number
from ..terminal import escape_control_characters, format_count
from .markup import render_formula, render_inline, render_prose


def encode_base64(content: bytes) -> str:
    return b64encode(content).decode()


def finalize_value(value: Any) -> Any:
    """Convert the value of a template expression just before it is output."""
    if isinstance(value, Decimal):
        return to_json_number(value)
    return escape_control_characters(value) if type(value) is str else value


TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
PAGE_STYLE = Markup((TEMPLATE_DIRECTORY / "style.css").read_text("utf-8"))
PAGE_SCRIPT = Markup((TEMPLATE_DIRECTORY / "live.js").read_text("utf-8"))
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
    f"script-src 'sha256-{encode_base64(sha256(PAGE_SCRIPT.encode()).digest())}'; "
    "connect-src 'self'; form-action 'self'"
)
environment = Environment(
    loader=FileSystemLoader(TEMPLATE_DIRECTORY),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=finalize_value,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters.update(
    base64=encode_base64,
    format_count=format_count,
    render_formula=render_formula,
    render_inline=render_inline,
    render_prose=render_prose,
)
environment.globals.update(STYLE=PAGE_STYLE, SCRIPT=PAGE_SCRIPT, POLICY=CONTENT_SECURITY_POLICY)


def render_template(template_name: str, **context: Any) -> Markup:
    return Markup(environment.get_template(template_name).render(context))
