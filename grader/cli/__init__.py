"""The `grader` command. Only this package prints or exits."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from ..model.errors import UsageError
from ..reports.terminal import escape_control_characters
from . import authors, instructors, students
from .shared import EXIT_BAD_REQUEST, EXIT_INTERNAL_ERROR
lazy from ..model.errors import log_internal_error

COMMANDS_BY_SECTION = {
    "Students": list(students.commands.commands.values()),
    "Instructors": list(instructors.commands.commands.values()),
    "Authors": list(authors.commands.commands.values()),
}


class MainGroup(click.Group):
    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Put each section's title in the left margin, so that the help fits on one screen."""
        self.format_usage(ctx, formatter)
        formatter.write(f"{self.help}\n\n")
        for title, commands in COMMANDS_BY_SECTION.items():
            for command in commands:
                margin = title if command is commands[0] else ""
                formatter.write(f"{margin:13}{command.name:12}{command.get_short_help_str(80)}\n")

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and turn any exception into a message and an exit code."""
        try:
            return super().invoke(ctx)
        except click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError:
            raise  # click handles these, and exits quietly when `| head` closes the pipe
        except UsageError as error:
            message, exit_code = str(error), EXIT_BAD_REQUEST
        except OSError as error:
            message = f"{error.filename or 'Output'}: {error.strerror}."
            exit_code = EXIT_BAD_REQUEST
        except Exception as error:
            message, exit_code = log_internal_error(error), EXIT_INTERNAL_ERROR
        click.echo(f"Error: {escape_control_characters(message)}", err=True)
        sys.exit(exit_code)


@click.group(
    cls=MainGroup,
    commands=[command for commands in COMMANDS_BY_SECTION.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    options_metavar="[--version]",
)
@click.version_option(package_name="islr-grader")
def main() -> None:
    """Mark ISLR chapter 4 (Classification). Each command has its own --help."""
    # The matrices are small, so BLAS threads would only compete with the other processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # verdicts stay alive, so frequent collections would free nothing
    atexit.register(gc.freeze)  # the final collection would take a fifth of `check`'s run time
    if isinstance(sys.stdout, io.TextIOWrapper):  # a legacy console cannot encode "≈"
        sys.stdout.reconfigure(errors="replace")
