"""The options, output functions and exit codes that several commands use."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..config.loading import MAX_TIMEOUT, Options
from ..model.codes import FindingCode, Status
from ..model.errors import UsageError
from ..model.results import Result
from ..sandbox.limits import DEFAULT_TIMEOUT
lazy from ..web.server import LocalSite

type CommandFunction = Callable[..., None]
type CommandDecorator = Callable[[CommandFunction], CommandFunction]

EXIT_CHECK_FAILED, EXIT_BAD_REQUEST, EXIT_INTERNAL_ERROR = 1, 2, 3
PATH_TYPE = click.Path(path_type=Path)


def pass_options(command: CommandFunction) -> CommandFunction:
    """Pass the parameters that are fields of `Options` to `command` as one `options` argument."""

    @wraps(command)
    def run_command(**parameters: Any) -> None:
        names = [field.name for field in fields(Options) if field.name in parameters]
        options = Options(**{name: parameters.pop(name) for name in names})
        command(options=options, **parameters)

    return run_command


def combine_decorators(*decorators: CommandDecorator) -> CommandDecorator:
    def decorate_command(command: CommandFunction) -> CommandFunction:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate_command


ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
only_option = click.option(
    "--only",
    metavar="ID",
    multiple=True,
    callback=lambda context, option, values: [id for value in values for id in value.split(",")],
    help="Mark these exercises or parts, attempted or not. Repeat it, or use commas.",
)
question_set_options = combine_decorators(
    click.option("--edition", metavar="N", help="Number the exercises as edition 1 or 2 does."),
    click.option("--seed", metavar="TEXT", help="Draw fresh numbers from this seed."),
    click.option("--pack", "packs", metavar="DIR", multiple=True, help="Add your own exercises."),
    click.option("--alone", is_flag=True, help="Leave out the built-in exercises."),
)
assignment_options = combine_decorators(
    click.option("--assignment", metavar="FILE", help="Take the settings from this file."),
    question_set_options,
)
sandbox_options = combine_decorators(
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=click.FloatRange(min=0, max=MAX_TIMEOUT, min_open=True),
        help=f"The limit for one statement or test case of code.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
    click.option("--unconfined", is_flag=True, help="Let the code do anything that you can do."),
)
server_options = combine_decorators(
    click.option(
        "--port", metavar="N", type=click.IntRange(0, 65535), default=0, help="[default: any free]"
    ),
    click.option("--no-browser", is_flag=True, help="Only print the address."),
)


def print_output(output: str | dict[str, Any]) -> None:
    """Print a string as it is, and a dict as JSON."""
    text = output if isinstance(output, str) else json.dumps(output)
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


def get_terminal_width() -> int:
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 100))


def require_new_path(name: str) -> Path:
    if (path := Path(name)).exists():
        raise UsageError(f"{path} exists, and was left as it is. Choose another name.")
    return path


def serve_site(site: LocalSite, port: int, no_browser: bool) -> None:
    def print_address(address: str) -> None:
        click.echo(address)
        click.echo("Open that address. Everything is saved as you go. Ctrl-C stops.", err=True)

    site.serve(port, not no_browser, print_address)


def exit_on_grader_error(results: Sequence[Result]) -> None:
    codes = {finding.code for result in results for finding in result.findings}
    statuses = {answer.status for result in results for answer in result.answers}
    if FindingCode.GRADER_ERROR in codes or Status.GRADER_ERROR in statuses:
        sys.exit(EXIT_INTERNAL_ERROR)
