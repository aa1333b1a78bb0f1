from contextlib import closing

import pytest

from grader.sandbox.backends import create_runner
from grader.sandbox.messages import Load
from grader.sandbox.script import Script


@pytest.fixture(scope="session")
def sandboxed_runner():
    with closing(create_runner(10, unconfined=False)) as runner:
        yield runner


@pytest.fixture
def create_script(sandboxed_runner):
    """Return a factory for a `Script` with one cell for each source."""

    def create_script(*sources, runner=sandboxed_runner, **options):
        cells = [(f"cell {index}", source) for index, source in enumerate(sources)]
        return Script(runner, Load(cells, **options), "\n".join(sources))

    return create_script
