import inspect
import subprocess
import sys
from dataclasses import fields

import pytest

import grader
from grader.config.loading import Options


def test_keywords_are_the_fields_of_options():
    keywords = {
        name
        for function in (grader.check, grader.grade)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    assert keywords == {field.name for field in fields(Options)} | {"progress"}


@pytest.mark.parametrize("name", ["check", "grade"])
def test_unknown_keyword_is_named_in_the_error(name):
    message = rf"{name}\(\) got an unexpected keyword argument 'pack'. Did you mean 'packs'\?"
    with pytest.raises(TypeError, match=message):
        getattr(grader, name)("submissions", pack=["mine"])


def test_progress_is_called_after_each_student(write_class):
    calls = []
    source = write_class({"s1.txt": "4.7: 0.752", "s2.txt": "4.7: 0.5"})
    grader.grade(source, progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 2), (2, 2)]


def test_fork_server_does_not_import_the_engine():
    script = "import grader.sandbox.server, sys; print('grader.api' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
