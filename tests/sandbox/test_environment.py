"""A pack extends the sandbox through its `exercises/environment` directory."""

import json
from contextlib import closing

import pytest
from support.helpers import needs_r

from grader.model.errors import SpecError
from grader.packs.pack import load_pack
from grader.sandbox.backends import create_runner

ENVIRONMENT = """
from grader.sandbox.environment import Classifier, Environment

ENVIRONMENT = Environment(classifiers=[Classifier("sklearn.tree.DecisionTreeClassifier", "tree")])
"""
R_ENVIRONMENT = """
instrument("class", "knn1", function(frame, value) {
  record_fit(NULL, "nearest", frame$train, get_class_indices(frame$cl, levels(frame$cl)))
})
"""


def create_pack(directory, environment):
    files = {
        "exercises/ex_empty.py": "",
        "exercises/environment/__init__.py": environment,
        "exercises/environment/models.R": R_ENVIRONMENT,
        "reference/key.py": "",
    }
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content)
    return load_pack(directory)


@pytest.fixture(scope="module")
def pack_runner(tmp_path_factory):
    pack = create_pack(tmp_path_factory.mktemp("pack"), ENVIRONMENT)
    with closing(create_runner(10, unconfined=False, packs=[pack])) as runner:
        yield runner


@pytest.mark.parametrize(
    ("path", "kind", "methods"),
    [
        ("tree.DecisionTreeClassifier", "tree", ["predict", "predict_proba"]),
        (
            "discriminant_analysis.LinearDiscriminantAnalysis",
            "lda",
            ["predict", "predict_proba", "decision_function"],
        ),
    ],
)
@pytest.mark.parametrize(
    ("labels", "indices"), [("bbaacc", [1, 1, 0, 0, 2, 2]), ("bbaaaa", [1, 1, 0, 0, 0, 0])]
)
def test_python_evidence_has_class_indices(
    create_script, pack_runner, path, kind, methods, labels, indices
):
    module, name = path.split(".")
    source = f"""from sklearn.{module} import {name}
X = [[-20], [-21], [10], [11], [20], [21]]
model = {name}().fit(X, list({labels!r}))
for method in {methods}: getattr(model, method)(X)"""
    evidence = create_script(source, runner=pack_runner).load().evidence
    assert [(fit.kind, list(fit.y)) for fit in evidence.fits] == [(kind, indices)]
    assert [list(record.predicted) for record in evidence.predictions] == [indices] * len(methods)


@needs_r
def test_r_evidence_has_class_indices(create_script, pack_runner):
    source = """X <- cbind(x = c(0, 1, 10, 11, 20, 21))
      y <- factor(rep(c("b", "a", "c"), each = 2), levels = c("c", "a", "b"))
      predict(MASS::lda(X, y), X)
      predict(e1071::naiveBayes(X, y), X, type = "raw")
      class::knn(X, X, y)
      class::knn1(X, X, y)"""
    evidence = create_script(source, runner=pack_runner, language="r").load().evidence
    indices = bytes([2, 2, 1, 1, 0, 0])
    kinds = ["lda", "naive_bayes", "knn", "nearest"]
    assert [(fit.kind, fit.y) for fit in evidence.fits] == [(kind, indices) for kind in kinds]
    assert [record.predicted for record in evidence.predictions] == [indices] * 3


def test_a_worker_holds_no_module_of_a_pack_except_its_environment(create_script, pack_runner):
    source = """import sys, ISLP
prefixes = "grader.exercises", "grader.reference", "grader_pack_"
answers = {"modules": [name for name in sys.modules if name.startswith(prefixes)]}"""
    (answer,) = create_script(source, runner=pack_runner).load().answers
    assert json.loads(answer.json) == []


@pytest.mark.parametrize(
    ("source", "message"), [("ENVIRONMENT = typo", "NameError"), ("", "must set ENVIRONMENT")]
)
def test_an_invalid_environment_is_a_spec_error(tmp_path, source, message):
    with pytest.raises(SpecError, match=message):
        create_runner(10, unconfined=False, packs=[create_pack(tmp_path, source)])
