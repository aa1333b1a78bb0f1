"""The derivations' right answers, held to published results and to the reference classifiers."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest
from grader.exercises import ex_4_12
from grader.reference.gaussian import LDA, QDA
from grader.reference.logistic import LogisticRegression
from grader.reference.odds import logistic, to_odds

from grader.formulas.matrix import Matrix, get_entries
from grader.packs.question_set import get_built_in_questions
from grader.spec import get_alternatives

PUBLISHED = {
    "4.1": "exp(b0 + b1*x)",
    "4.2": "x*mu_k/sigma**2 - mu_k**2/(2*sigma**2) + log(pi_k)",
    "4.2.boundary": "(mu_k + mu_K)/2",
    "4.3": "-x**2/(2*sigma_k**2) + x*mu_k/sigma_k**2 - mu_k**2/(2*sigma_k**2) - log(sigma_k)"
    " + log(pi_k)",
    "4.3.square": "-1/(2 s_k²)",
    "4.10.a": "log(pi_k/pi_K) - (mu_k**2 - mu_K**2)/(2*sigma**2)",
    "4.10.b": "(mu_k - mu_K)/sigma**2",
    "4.11.a": "log(pi_k/pi_K) - log(det(Sigma_k)/det(Sigma_K))/2"
    " - (mu_k' inv(Sigma_k) mu_k - mu_K' inv(Sigma_K) mu_K)/2",
    "4.11.b": "entry j of inv(Sigma_k) mu_k - inv(Sigma_K) mu_K",
    "4.11.c": "entry (j, l) of (inv(Sigma_K) - inv(Sigma_k))/2",
    "4.12a": "b0 + b1*x",
    "4.12b": "(orange0 - apple0) + (orange1 - apple1)*x",
    "4.12c": "orange0 - apple0 = 2, orange1 - apple1 = -1",
    "4.12d.b0": "-1.8",
    "4.12d.b1": "-2.6",
    "4.12e": "1.0",
    "mle.b0": "sum(y - 1/(1 + exp(-b0 - b1*x))) = 0",
    "mle.b1": "sum(x*(y - 1/(1 + exp(-b0 - b1*x)))) = 0",
    "mle.expected": "sum(y) = sum(p)",
    "mle.weekly": "605",
}


def evaluate_answer(id, **bindings):
    """Return the field's expected answer, evaluated at `bindings`."""
    field = get_built_in_questions().find_target(id).fields[0]
    formula = get_alternatives(field.answer)[0].removesuffix(" = 0")
    return np.array(
        get_entries(field.scope.evaluate_at(formula, **to_columns(bindings))[0])
    ).squeeze()


def to_columns(bindings):
    return {
        name: values if isinstance(values, list) else [values] for name, values in bindings.items()
    }


def fit_model(model, features):
    random = np.random.default_rng(0)
    y = np.repeat([0, 1], [30, 50])
    return model().fit(random.normal(y[:, None], 1 + y[:, None], (80, features)), y)


def compute_log_odds(model, x):
    first, last = model.predict_proba([np.atleast_1d(x)])[0]
    return np.log(first / last)


def get_class_parameters(model, n, sd):
    spread = np.sqrt(model.covariances_[n].item())
    return {"pi_k": model.priors_[n], "mu_k": model.means_[n].item(), sd: spread}


@pytest.mark.parametrize("id", PUBLISHED)
def test_the_published_result_is_correct(grade_answer, id):
    verdict = grade_answer(id, PUBLISHED[id])
    assert (verdict.status, verdict.findings) == ("correct", ())


@pytest.mark.parametrize(
    ("id", "text", "reason"),
    [
        ("4.10.b", "(mu_k - mu_K)/sigma^2\n(mu_k + mu_K)/sigma", "different formulas"),
        ("4.10.b", "(mu_k + mu_K)/sigma\n(mu_k - mu_K)/sigma^2", "different formulas"),
        ("4.1", "e^b0 + b1 x", "Add brackets"),
        ("4.12a", "p_orange = b0 + b1 x", "something other than"),
        ("4.1", "odds = 2 p", "something other than"),
        ("4.12a", "b0 + 1,5 x", "Check the typing"),
        ("4.1", "exp(b0)/1 + b1 x", "Check the typing"),
        ("4.2", "x mu_l/sigma^2 - mu_l^2/(2 sigma^2) + log(pi_l)", "outside any sum"),
        ("4.12a", "log(zeta_q)\nso b0 - b1 x", "not a symbol"),
        ("4.11.b", "inv(Sigma_k)", "not of the shape"),
    ],
)
def test_a_formula_that_is_ambiguous_needs_review_and_says_why(grade_answer, id, text, reason):
    verdict = grade_answer(id, text)
    assert (verdict.status, verdict.points) == ("review", 0)
    assert reason in verdict.findings[0].message


@pytest.mark.parametrize(
    ("id", "text", "status"),
    [
        ("4.10.b", "(mu_k - mu_K)/sigma^2 or mu_k", "wrong"),
        ("4.12a", "log(exp(b0 + b1 x))\nb0 + b1", "wrong"),  # the correct line is only working
        ("4.12a", "odds = exp(b0 + b1 x)", "wrong"),  # a known mistake, whatever its label
        ("4.1", "odds = p/(1-p)", "wrong"),
        ("4.2", "x mu_l + sum(pi_l)", "wrong"),
        ("4.12a", "b0 + b1 x/1", "correct"),
        ("4.12a", "log(zeta_q)\nso b0 + b1 x", "correct"),
    ],
)
def test_a_formula_that_only_resembles_an_ambiguous_one_is_graded(grade_answer, id, text, status):
    assert grade_answer(id, text).status == status


def test_the_odds_are_those_of_the_logistic_curve():
    at = {"beta_0": -1, "beta_1": 0.4, "x": 3}
    assert evaluate_answer("4.1", **at) == pytest.approx(to_odds(logistic(0.2)))
    assert evaluate_answer("4.1.complement", **at) == pytest.approx(1 - logistic(0.2))
    assert evaluate_answer("4.1.factor", **at) == pytest.approx(
        to_odds(logistic(0.6)) / evaluate_answer("4.1", **at)
    )


@pytest.mark.parametrize(("id", "kind", "sd"), [("4.2", LDA, "sigma"), ("4.3", QDA, "sigma_k")])
@pytest.mark.parametrize("x", [-2, 0.3, 4])
def test_discriminants_differ_by_the_log_odds(id, kind, sd, x):
    model = fit_model(kind, 1)
    first, last = (evaluate_answer(id, x=x, **get_class_parameters(model, n, sd)) for n in (0, 1))
    assert first - last == pytest.approx(compute_log_odds(model, x))


@pytest.mark.parametrize("x", [-2, 0.3, 4])
def test_the_line_is_ldas_log_odds(x):
    model = fit_model(LDA, 1)
    at = get_class_parameters(model, 0, "sigma") | {
        "pi_K": model.priors_[1],
        "mu_K": model.means_[1].item(),
    }
    assert evaluate_answer("4.10.a", **at) + evaluate_answer("4.10.b", **at) * x == pytest.approx(
        compute_log_odds(model, x)
    )


@pytest.mark.parametrize("x", np.random.default_rng(1).normal(size=(6, 2)))
def test_the_quadratic_is_qdas_log_odds(x):
    model, at = fit_model(QDA, 2), {}
    for n, k in enumerate("kK"):
        at[f"pi_{k}"] = model.priors_[n]
        at[f"mu_{k}"] = Matrix(tuple(zip(model.means_[n].tolist())))
        at[f"Sigma_{k}"] = Matrix(tuple(map(tuple, model.covariances_[n].tolist())))
    a, b, c = (evaluate_answer(f"4.11.{part}", **at) for part in "abc")
    assert a + b @ x + x @ c.reshape(2, 2) @ x == pytest.approx(compute_log_odds(model, x))


def test_the_score_equations_hold_at_the_fit():
    random = np.random.default_rng(2)
    x = random.normal(size=40)
    y = (random.random(40) < 1 / (1 + np.exp(-x))).astype(int)
    model = LogisticRegression().fit(x[:, None], y)
    at = {f"beta_{n}": [b] * 40 for n, b in enumerate(model.coefficients_)}
    at |= {"x_i": x.tolist(), "y_i": y.tolist()}
    assert [evaluate_answer("mle.b0", **at), evaluate_answer("mle.b1", **at)] == pytest.approx(
        [0, 0], abs=1e-7
    )
    assert evaluate_answer("mle.log", **at) == pytest.approx(-model.summary().deviance / 2)
    assert np.log(evaluate_answer("mle.likelihood", **at)) == pytest.approx(
        evaluate_answer("mle.log", **at)
    )
    assert evaluate_answer("mle.expected", **at) == pytest.approx(
        model.predict_proba(x[:, None])[:, 1].sum()
    )


@pytest.mark.parametrize("seed", range(20))
def test_fresh_fruit_coefficients_give_the_softmax_probabilities(seed):
    drawn = ex_4_12.draw(Random(seed))
    fields = {field.id: field for field in ex_4_12.exercise(**drawn).fields}
    orange, apple = (np.exp(sum(drawn[fruit])) for fruit in ("orange", "apple"))
    line = fields["4.12d.b0"].answer + fields["4.12d.b1"].answer
    assert logistic(line) == pytest.approx(orange / (orange + apple))
    constraints = fields["4.12c"]
    reading = constraints.read(constraints.answer)
    assert not [m for m in constraints.mistakes if constraints.matches(reading, [m.value])]


def test_a_sheet_of_formulas_loads_no_numerical_library(tmp_path):
    sheet = tmp_path / "s01.txt"
    sheet.write_text("\n".join(f"{id}: {text}" for id, text in PUBLISHED.items()), "utf-8")
    script = "import grader, sys; grader.check(sys.argv[1]); print('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, sheet], capture_output=True, text=True)
    assert done.stdout == "False\n"
