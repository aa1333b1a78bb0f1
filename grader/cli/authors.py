"""Authors' commands: property-test a classifier, and create and verify a pack."""

import sys
from collections.abc import Sequence
from pathlib import Path
from shutil import copytree, ignore_patterns

import click

from ..reports.feedback import format_checklist
from ..sandbox.limits import DEFAULT_TIMEOUT
from .shared import (
    EXIT_CHECK_FAILED,
    get_terminal_width,
    json_option,
    only_option,
    print_output,
    require_new_path,
    sandbox_options,
)

# These import numpy and Hypothesis.
lazy from ..tasks.subjects import open_subject
lazy from ..tasks.verify import verify_pack
lazy from ..testing import check_invariants

EXAMPLE_PACK = Path(__file__).parents[1] / "example"

commands = click.Group()


@commands.command()
@click.argument("target", metavar="FILE:CLASS")
@click.option(
    "--as", "kind", metavar="KIND", required=True, help="logistic, lda, qda, naive_bayes or knn."
)
@click.option(
    "--examples",
    metavar="N",
    type=click.IntRange(min=0),
    default=100,
    help="Random data sets to try after the fixed ones.  [default: 100]",
)
@click.option("--seed", metavar="N", default=0, help="Seeds the random data sets.  [default: 0]")
@click.option(
    "--param", "parameters", metavar="NAME=VALUE", multiple=True, help="An argument for the class."
)
@sandbox_options
@json_option
def props(
    target: str,
    kind: str,
    examples: int,
    seed: int,
    parameters: Sequence[str],
    timeout: float | None,
    unconfined: bool,
    as_json: bool,
) -> None:
    """Property-test a classifier.

    \b
    Examples:  grader props mine.py:MyLDA --as lda
               grader props sklearn.linear_model:LogisticRegression --as logistic --param C=inf

    Exits with 0 if every invariant held, 1 if one failed, and 2 for a bad request.
    """
    with open_subject(target, parameters, timeout or DEFAULT_TIMEOUT, unconfined) as code:
        report = check_invariants(code, kind, examples=examples, seed=seed)
    if as_json:
        print_output(report.as_dict())
    else:
        print_output(format_checklist(report.invariants, report.findings, get_terminal_width()))
    sys.exit(0 if report.passed else EXIT_CHECK_FAILED)


@commands.command()
@click.argument("directory", metavar="DIR")
def scaffold(directory: str) -> None:
    """Start a pack of your own exercises, with one example."""
    copytree(EXAMPLE_PACK, require_new_path(directory), ignore=ignore_patterns("__*"))
    print_output(
        f"Wrote {directory}/exercises and {directory}/reference. Next: grader verify {directory}"
    )


@commands.command()
@click.argument("directory", metavar="[DIR]", required=False)
@only_option
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(min=0),
    default=100,
    help="How many draws to try for each exercise that has them.  [default: 100]",
)
@json_option
def verify(directory: str | None, only: list[str], variants: int, as_json: bool) -> None:
    """Test a pack on right, blank and mistaken work.

    With no DIR, it checks the built-in exercises. Exits with 1 if anything is amiss.
    """
    passed_by_id, findings = verify_pack(directory, only, variants)
    if as_json:
        print_output({"exercises": passed_by_id, "findings": [f._asdict() for f in findings]})
    else:
        print_output(format_checklist(passed_by_id, findings, get_terminal_width()))
    sys.exit(0 if all(passed_by_id.values()) else EXIT_CHECK_FAILED)
