"""Runs the invariants on correct classifiers under many seeds. Too slow for the test suite."""

import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from grader.testing import check_invariants

TESTS = Path(__file__).resolve().parent.parent / "tests"
SEED_COUNT, EXAMPLE_COUNT = 200, 10


def find_false_alarms(seed: int) -> list[str]:
    sys.path.insert(0, str(TESTS))
    models = runpy.run_path(str(TESTS / "support/classifiers/styles.py"))["CORRECT_CLASSIFIERS"]
    reports = (
        check_invariants(model, kind, examples=EXAMPLE_COUNT, seed=seed) for kind, model in models
    )
    return [f"seed {seed}, {r.name} as {r.kind}: {f.message}" for r in reports for f in r.findings]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        alarms = [*batch for batch in pool.map(find_false_alarms, range(SEED_COUNT))]
    print(*alarms, f"{len(alarms)} false alarms over {SEED_COUNT} seeds", sep="\n")
    sys.exit(bool(alarms))
