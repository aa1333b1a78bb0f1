"""The usual way to property-test a class: one @given test per invariant, for each student.

It checks the grader's own invariants on as many examples as the grader's batch has.
Run it with pytest and SUBMISSION set, or as a script on many files in one process.
"""

import json
import os
import runpy
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings

from grader.properties.checking import check_case
from grader.properties.suite import Case, Invariant
from grader.testing import cases, get_program, wrap_local_code

KINDS = ["logistic", "lda", "qda", "naive_bayes", "knn"]
CHECKS = [(kind, invariant) for kind in KINDS for invariant in get_program(kind).suite.invariants]


@cache
def load_answers(path: str) -> Any:
    return runpy.run_path(path)["answers"]


def create_test(path: str, kind: str, invariant: Invariant) -> Callable[[], None]:
    @given(cases(kind))
    @settings(
        max_examples=len(get_program(kind).suite.batch_sizes),
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    def test(case: Case) -> None:
        assert not check_case(
            case, wrap_local_code(load_answers(path)[f"build.{kind}"]), [invariant]
        ).faults

    return test


@pytest.mark.parametrize(("kind", "invariant"), CHECKS)
def test_submission(kind: str, invariant: Invariant) -> None:
    create_test(os.environ["SUBMISSION"], kind, invariant)()


def find_flawed_kinds(path: str) -> set[str]:
    flawed = set()
    for kind, invariant in CHECKS:
        try:
            create_test(path, kind, invariant)()
        except AssertionError:
            flawed.add(kind)
    return flawed


if __name__ == "__main__":
    print(json.dumps({path: sorted(find_flawed_kinds(path)) for path in sys.argv[1:]}))
