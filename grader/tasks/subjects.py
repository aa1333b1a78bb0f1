"""Loads the class or function that `grader props` tests."""

import ast
import math
import pkgutil
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ..documents.loading import read_text
from ..model.errors import UnreadableError, UsageError
from ..sandbox.backends import create_runner
from ..sandbox.messages import Load
from ..sandbox.script import Script
from ..spec import Code
from ..testing import format_partial, wrap_local_code

BINDING_CELL = "props"  # generated code that assigns the subject to `answers`


@contextmanager
def open_subject(
    target: str, params: Sequence[str], timeout: float, unconfined: bool
) -> Iterator[Code]:
    """Run a `target` of the form FILE:NAME as a submission, or import one like module:NAME."""
    location, _, name = target.rpartition(":")
    if not location or not name.isidentifier():
        raise UsageError("Name the code as FILE.py:CLASS or module:CLASS.")
    options = dict(map(parse_parameter, params))
    if not location.lower().endswith(".py"):
        imported = import_target(target)
        yield wrap_local_code(partial(imported, **options) if options else imported)
        return
    expression = format_partial(name, options)
    try:
        sources = read_with_imports(Path(location))
    except UnreadableError as error:
        raise UsageError(f"{location} was not read. {error}") from None
    filename = Path(location).name
    binding = "from functools import partial\nfrom math import inf\n"
    binding += f"answers = {{'subject': {expression}}}"
    files = {file: source.encode() for file, source in sources.items()}
    request = Load(
        [(filename, sources[filename]), (BINDING_CELL, binding)],
        files=files,
        module=Path(location).stem,
    )
    with closing(create_runner(timeout, unconfined, is_trusted=True)) as runner:
        script = Script(runner, request, "\n".join(sources.values()))
        if not (answers := script.load().answers) or not answers[0].name:
            raise UsageError(f"{target} could not be loaded: it {describe_load_failure(script)}.")
        yield script.create_proxy(answers[0], limit_total_time=False)._replace(name=expression)


def describe_load_failure(script: Script) -> str:
    if not script.failed_steps:
        return "is no class"
    failure = script.failed_steps[0].failure
    is_generated = failure.location and failure.location.file == BINDING_CELL
    return failure.summary if is_generated else failure.description


def read_with_imports(path: Path) -> dict[str, str]:
    """Return the source of `path`, and of the modules beside it that it imports."""
    sources, pending = {}, [path]
    while pending:
        if (file := pending.pop()).name not in sources:
            sources[file.name] = read_text(file)
            names = re.findall(r"(?m)^[ \t]*(?:from|import) +(\w{1,100})", sources[file.name])
            pending += filter(Path.is_file, (path.with_name(f"{name}.py") for name in names))
    return sources


def parse_parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (equals and name.isidentifier()):
        raise UsageError(f"--param takes NAME=VALUE, not {text!r}.")
    try:
        return name, math.inf if value == "inf" else ast.literal_eval(value)
    except ValueError, SyntaxError:
        return name, value


def import_target(target: str) -> Any:
    sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(target)
    except Exception as error:  # importing runs the module, which may raise anything
        raise UsageError(f"{target} could not be imported: {error!r}.") from None
