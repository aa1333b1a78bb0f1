import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support.helpers import ROOT

# A module may import only from its own package and from those before it.
LAYERS = """
    reference
    charts model utils text cues spec parsers formulas packs
    sandbox documents lms submissions config audit properties kinds extraction
    grading gradebook reports batch api
    testing web tasks gradescope example __init__ cli __main__
    exercises
""".split()  # noqa: SIM905
PACKAGES = {"grader": "grader", "exercises": "grader.exercises", "reference": "grader.reference"}
SOURCES = [path.relative_to(ROOT) for top in PACKAGES for path in (ROOT / top).rglob("*.py")]
ENGINE = [path for path in SOURCES if path.parts[0] == "grader"]


@cache
def list_nodes(path):
    return list(ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))))


def list_imports(path):
    package = ".".join([PACKAGES[path.parts[0]], *path.parts[1:-1]])
    for node in list_nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def find_engine_files(pattern):
    return [path.as_posix() for path in ENGINE if re.search(pattern, (ROOT / path).read_text())]


def test_imports_follow_the_layer_order():
    violations = []
    for path in SOURCES:
        layer = path.parts[1].removesuffix(".py") if path in ENGINE else path.parts[0]
        allowed = LAYERS[path in ENGINE : LAYERS.index(layer) + 1]  # the engine has no reference
        used = {name.split(".")[1] for name in list_imports(path) if name.startswith("grader.")}
        violations += [(path, name) for name in used.difference(allowed)]
    assert violations == []


def test_the_pack_does_not_compute_its_keys_with_scikit_learn():
    paths = [path for path in SOURCES if path not in ENGINE and "environment" not in path.parts]
    assert [p for p in paths if any(name.startswith("sklearn") for name in list_imports(p))] == []


def test_imports_have_no_cycle():
    paths = {".".join([PACKAGES[p.parts[0]], *p.with_suffix("").parts[1:]]): p for p in SOURCES}
    dependencies = {
        module: paths.keys() & {m for n in list_imports(path) for m in (n, n.rpartition(".")[0])}
        for module, path in paths.items()
    }
    assert len([*TopologicalSorter(dependencies).static_order()]) == len(SOURCES)


def test_only_the_review_policy_produces_the_review_status():
    producers = find_engine_files(r"(return|else|[^=!]=) ?Status\.REVIEW")
    assert producers == ["grader/model/review_policy.py"]


def test_the_engine_names_none_of_the_chapters_data_sets():
    assert find_engine_files(r"\b(Boston|Caravan|Smarket|Weekly|Bikeshare|mpg|ISLP)\b") == []


def test_checking_arithmetic_imports_nothing_for_other_answers():
    script = "import grader, sys; grader.check(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, ROOT / "submissions/s01.txt"]
    modules = subprocess.check_output(command, text=True).split()
    assert "grader.kinds.number" in modules
    unneeded = {
        "numpy",
        "msgspec",
        "bs4",
        "markdown_it",
        "grader.formulas",
        "grader.sandbox.runner",
    }
    assert {*unneeded, "grader.extraction.writeups"}.intersection(modules) == set()
