"""Formulas as students type them. The verdicts are model-labelled."""

import pytest
from support.helpers import ROOT, flatten_answers, get_codes, index_by_id

CORRECT = {
    "4.1": [
        "e^(B0 + B1*X)",
        "e^(β₀+β₁x)",
        "exp^(b0+b1x)",
        "np.exp(beta0) * np.exp(beta1) ** x",
        "1/e^{-b_0 - b_1x}",
        r"\frac{p(X)}{1-p(X)} = \mathrm{e}^{\beta_0+\beta_1 X}",
        "exp(b0 + b1 x) = p/(1-p)",
        "The odds are exp(beta_0 + beta_1 x).",
        "p(1 + e^(b0+b1x)) = e^(b0+b1x)\np = (1-p)e^(b0+b1x)\np/(1-p) = e^(b0+b1x)",
        "odds = e^(b0+b1x), so log(odds) = b0 + b1x",
    ],
    "4.1.complement": ["1 - p(x) = 1/(1 + e**(b0 + b1*x))", "e^-(b0+b1x)/(1 + e^-(b0+b1x))"],
    "4.1.factor": ["e^β1", r"by a factor of $e^{\beta_1}$"],
    "4.2": [
        r"\boxed{\delta_k(x) = \log\pi_k + \frac{\mu_k}{\sigma^2}\left(x - \frac{\mu_k}{2}\right)}",
        "δk(x) = x·μk/σ² − μk²/(2σ²) + ln πk",
        "x . mu_k/sigma^2 - 0,5 mu_k^2/sigma^2 + log(pi_k)   (4.18)",
        "2 x mu_k - mu_k^2 + 2 sigma^2 log(pi_k)",
        "x*mu_k/sigma2 - mu_k^2/(2*sigma2) + log(pi_k) + const",
        r"\arg\max_k \; x\frac{\mu_k}{\sigma^2} - \frac{\mu^2_k}{2\sigma^2} + \log \pi_k",
    ],
    "4.2.boundary": [
        "½(μ_k + μ_K)",
        "delta_k(x) = delta_K(x) => 2x(mu_k - mu_K) = mu_k^2 - mu_K^2 => x = 1/2 (mu_k + mu_K)",
    ],
    "4.3": [
        "ln(π_k) - 0.5*ln(2*π*σ_k^2) - (x-μ_k)^2/(2*σ_k^2)",
        "log(pi_k/sigma_k) - 1/2*((x-mu_k)/sigma_k)^2",
        r"-\frac12\log\sigma^2_k - \frac{(x-\mu_k)^2}{2\sigma^2_k} + \log\pi_k",
    ],
    "4.3.square": ["- 1 / (2 sigma_k^2)", "-0.5/σ_k²", r"-\tfrac{1}{2}\sigma_k^{-2}"],
    "4.10.a": [
        "ak = log(πk/πK) − (μk² − μK²)/(2σ²)",
        "**a_k** = ln(pi_k) - ln(pi_K) + 0.5*(mu_K**2 - mu_k**2)/sigma**2",
        r"a_k = \log\frac{\pi_k}{\pi_K} - \frac{1}{2\sigma^2}(\mu_k+\mu_K)(\mu_k-\mu_K)",
        "\\begin{align*}\na_k &= \\log\\frac{\\pi_k}{\\pi_K} \\\\\n"
        "&\\quad - \\frac{\\mu_k^2 - \\mu_K^2}{2\\sigma^2}\n\\end{align*}",
        "log(pi_k/pi_K) -\n(mu_k^2 - mu_K^2)/(2 sigma^2)",
    ],
    "4.10.b": [
        "mu_k/sigma^2 - mu_K/sigma^2",
        r"$\sigma^{-2}(\mu_{k}-\mu_{K})$",
        "`(mu[k] - mu[K]) / sigma^2`",
        "slope: (μ<sub>k</sub> - μ<sub>K</sub>)/σ<sup>2</sup>",
        "(𝜇_𝑘 − 𝜇_𝐾)/𝜎²",
        "b_k ~ (mu_k - mu_K)/sigma^2",
        "(mu_k - mu_K)/sigma^2 or mu_k/sigma^2 - mu_K/sigma^2",
    ],
    "4.11.a": [
        "log(πk/πK) − ½ log|Σk| + ½ log|ΣK| − ½ μkᵀΣk⁻¹μk + ½ μKᵀΣK⁻¹μK",
        "log(pi_k/pi_K) + 0.5*log(det(S_K %*% solve(S_k))) - "
        "0.5*(t(mu_k) %*% solve(S_k, mu_k) - t(mu_K) %*% solve(S_K) %*% mu_K)",
        r"\log\frac{\pi_k|\Sigma_K|^{1/2}}{\pi_K|\Sigma_k|^{1/2}} + 1/2 \boldsymbol{\mu}_K^\top"
        r"\mathbf{\Sigma}_K^{-1}\boldsymbol{\mu}_K - 1/2 \mu^T_k\Sigma^{-1}_k\mu_k",
    ],
    "4.11.b": [
        r"b_{kj} = [\Sigma_k^{-1}\mu_k - \Sigma_K^{-1}\mu_K]_j",
        r"b_{kj} is the $j$th component of $\sum^{-1}_k\mu_k - \sum^{-1}_K\mu_K$",
        "mu_k.T @ np.linalg.inv(Sigma_k) - mu_K.T @ np.linalg.inv(Sigma_K)",
    ],
    "4.11.c": [
        r"b_{kjl} = \frac{(\Sigma_K^{-1})_{jl} - (\Sigma_k^{-1})_{lj}}{2}",
        "the (j,l) entry of 1/2 (Σ_K^-1 - Σ_k^-1)",
    ],
    "4.12a": [
        "β^0 + β^1x",
        "β̂₀ + β̂₁x",
        r"\widehat{\beta_0} + x\hat\beta_{1}",
        "logit(p) = beta0_hat + beta1_hat * x",
        "log odds of orange versus apple = b0 + b1 x",
        r"\log\frac{\Pr(Y=\text{orange}|X=x)}{\Pr(Y=\text{apple}|X=x)} = \hat\beta_0+\hat\beta_1 x",
    ],
    "4.12b": [
        "u - v = a_orange0 - a_apple0 + x(a_orange1 - a_apple1)",
        "alpha^orange0 - alpha^apple0 + alpha^orange1x - alpha^apple1x",
        r"({\hat{\alpha}}_{o_0}+\alpha_{\text{orange},1}x)-(\alpha_{a0}+\alpha_{a1}x)",
        r"\alpha_0^{orange} - \alpha_0^{apple} + (\alpha_1^{orange} - \alpha_1^{apple})x",
    ],
    "4.12c": [
        "\n1. orange0 - apple0 = 2\n2. orange1 - apple1 = -1",
        "orange1 = apple1 - 1; orange0 = apple0 + 2",
        "b0 = a_orange0 - a_apple0 = 2\nb1 = a_orange1 - a_apple1 = -1",
        r"$\hat\alpha_{apple0} - \hat\alpha_{orange0} = -2$ and $\alpha_{a1} - \alpha_{o1} = 1$.",
    ],
    "4.12e": ["Always", "100%", "1", "all of the time.", "They will always agree"],
    "mle.likelihood": [
        r"L(\beta_0,\beta_1) = \prod_{i=1}^n p(x_i)^{y_i}(1-p(x_i))^{1-y_i}",
        r"\ell(\beta) = \prod_i p_i^{y_i} \prod_i (1-p_i)^{1-y_i}",
    ],
    "mle.log": [
        r"l(\beta_0,\beta_1) = \sum_{i=1}^N y_i\log p_i+(1-y_i)\log(1-p_i)",
        "b0 sum(y) + b1 sum(x*y) - sum(log(1 + exp(b0 + b1*x)))",
        "log L = sum[y ln p + (1-y) ln(1-p)], where p = 1/(1 + exp(-b0 - b1 x))",
    ],
    "mle.b0": [
        "Σ yi = Σ pi",
        "∂ℓ/∂β₀ = ∑ᵢ (yᵢ − pᵢ) = 0",
        "mean(y) = mean(p)",
        r"\sum_i p_i - n\bar{y} = 0",
        r"\sum (y_i - \hat{y}_i) = 0",
        r"\frac{\partial l}{\partial \beta_0} = 0 \implies \sum_i y_i = \sum_i p(x_i; \beta)",
    ],
    "mle.b1": ["dl/db1 = sum((y_i - p_i)*x_i)", "0 = 1/n * sum x_i (p_i - y_i)"],
    "mle.expected": [r"\sum(y_i - p_i) = 0 \Rightarrow \sum_i \mathbb{E}[Y_i] = n\bar y"],
}

NEEDS_REVIEW = {
    "4.1.complement": ["1/1+e^(b0+b1x)"],
    "4.1": [
        "eβ0+β1X",
        "e^b0+b1x",
        "e^z, where z = b0 + b1 x",
        "multiply both sides by the denominator",
    ],
    "4.2": [
        "x*mu_k/sigma^2 - mu_k^2/2 sigma^2 + log(pi_k)",
        "x mu_k/sigma^2 - mu_k2 + log(p_k)",
        "log(pi_l) - (x - mu_l)^2/(2 sigma^2)",
    ],
    "4.3": ["log(pi_k/sigma_k) - 1/2σ_k² (x - mu_k)^2"],
    "4.3.square": ["-1/2σ_k²"],
    "4.10.a": [
        "log pi_k/pi_K - (mu_k^2 - mu_K^2)/(2 sigma^2)",
        "log(pi_k/pi_K)\n- (mu_k^2 - mu_K^2)/(2 sigma^2)",
    ],
    "4.10.b": [
        "(mu_1 - mu_0)/sigma^2",
        "(mu_k - mu_K/sigma^2",
        "not (mu_k - mu_K)/sigma^2",
        "b_k ≠ (mu_k - mu_K)/sigma^2",
        "b_k < (mu_k - mu_K)/sigma^2",
        "2 b_k = (mu_k - mu_K)/sigma^2",
        "\n- (mu_k - mu_K)/sigma^2",
        "mu_k/sigma^2 - 1,0 mu_K/sigma^2",
        "slope (mu_k - mu_K)/sigma^2",
        "mu_k/sigma^2, (mu_k - mu_K)/sigma^2",
        "(mu_k - mu_K)/sigma^2, mu_k/sigma^2",
        "__import__('os').getcwd()",
    ],
    "4.11.b": ["mu_k/Sigma_k - mu_K/Sigma_K", "inv(Sigma_k) - inv(Sigma_K)"],
    "4.12a": ["p = b0 + b1 x", "beta_0 + beta_12"],
    "4.12c": [
        "orange0 - apple0 = 2 or orange1 - apple1 = -1",
        "orange0 - apple0 = 2 orange1 - apple1 = -1",
        "orange0 - apple0, orange1 - apple1 = 2, -1",
        "orange1 - apple1 = -1 whatever they are, so orange0 - apple0 = 2",
        "\n- orange0 - apple0 = 2\n- orange1 - apple1 = -1",
    ],
    "4.12e": ["almost always", "not always"],
    "mle.b0": ["sum(y)/sum(p) = 1", r"\sum_{i=2}^n (y_i - p_i) = 0"],
}

RESTATED = {
    "4.1": [
        "p/(1-p)",
        "(e^(b0+b1x)/(1+e^(b0+b1x)))/(1 - e^(b0+b1x)/(1+e^(b0+b1x)))",
        "1/((1 + exp(-b0 - b1 x)) - 1)",
    ],
    "4.1.complement": ["1 - exp(b0+b1*x)/(1+exp(b0+b1*x))", "1 - plogis(b0 + b1*x)"],
    "4.2": ["log(pi_k f_k(x))", "log(pi_k exp(-(x-mu_k)^2/(2 sigma^2)))", "delta_k(x)"],
    "4.10.a": ["a_k", "log(pi_k f_k/(pi_K f_K)) - x (mu_k - mu_K)/sigma^2"],
    "4.10.b": ["-2 (a_k - log(pi_k/pi_K))/(mu_k + mu_K)"],
    "4.12b": ["u - v", "log(exp(orange0 + orange1*x)/exp(apple0 + apple1*x))"],
    "mle.log": ["log(prod(p^y (1-p)^(1-y)))"],
    "mle.b0": ["dl/db0 = 0"],
    "mle.expected": ["sum(p_i)"],
}


@pytest.mark.parametrize(("id", "text"), flatten_answers(CORRECT))
def test_correct_answers_in_any_notation(grade_answer, id, text):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == ("correct", [])
    assert grade_answer(id, verdict.read_as).read_as == verdict.read_as


def read_corpus(marker):
    """Yield the id and the text of each row of formulas.txt that starts with `marker`."""
    for line in (ROOT / "tests/formulas/formulas.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            id = line[3:]
        elif line.startswith(f"{marker} "):
            yield id, line.removeprefix(f"{marker} ").replace("⏎", "\n")


@pytest.mark.parametrize(
    ("marker", "status"), [("+", "correct"), ("+?", "review"), ("-", "wrong"), ("-?", "review")]
)
def test_corpus_has_the_recorded_statuses(check_text, marker, status):
    statuses = {
        (id, text): check_text(f"{id}: {text}\n", only=[id]).answers[0].status
        for id, text in read_corpus(marker)
    }
    assert statuses
    assert statuses == dict.fromkeys(statuses, status)


@pytest.mark.parametrize(("id", "text"), flatten_answers(NEEDS_REVIEW))
def test_ambiguous_formula_needs_review(grade_answer, id, text):
    assert grade_answer(id, text).status == "review"


@pytest.mark.parametrize(("id", "text"), flatten_answers(RESTATED))
def test_restating_the_question_earns_nothing(grade_answer, id, text):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == ("wrong", ["not_simplified"])


@pytest.mark.parametrize(
    ("id", "text", "status", "code"),
    [
        ("4.1", "log(p/(1-p)) = b0 + b1x", "wrong", "log_odds_as_odds"),
        ("4.2", "p_k(x) = pi_k f_k(x)/sum(pi_l f_l(x))", "wrong", "logs_not_taken"),
        ("4.2", "(x - mu_k)^2/(2 sigma^2) - log(pi_k)", "wrong", "not_equivalent"),
        ("4.2", "0", "wrong", "not_equivalent"),
        ("4.10.b", "(mu_K - mu_k)/sigma^2", "wrong", "classes_swapped"),
        ("4.10.b", "(mu_k - mu_k)/sigma^2", "wrong", "not_equivalent"),
        ("4.10.b", "mu_k/2sigma", "wrong", "not_equivalent"),  # under every bracketing
        ("4.10.b", "mu_k or (mu_k - mu_K)/sigma^2", "wrong", "rival_answers"),
        ("4.10.b", "9^9^9^9 + log(-1) + 1/0", "wrong", "not_equivalent"),
        ("4.12a", "b0 + b1 sqrt(x^2)", "wrong", "not_equivalent"),  # correct at only some points
        ("4.12a", "b0 + 1.000001 b1 x", "wrong", "not_equivalent"),
        ("4.12a", "b0 + b1 x + 0.0000001", "wrong", "not_equivalent"),
        ("4.12c", "orange0 = 2, apple0 = 0, orange1 - apple1 = -1", "wrong", "not_equivalent"),
        ("4.12c", "2 and -1", "wrong", "coefficients_copied"),
        ("4.12c", "orange0 - apple0 = 2", "partial", "incomplete"),
        ("4.12c", "orange0 - apple0 = 2, orange1 - apple1 = 1", "wrong", "not_equivalent"),
        ("4.12e", "half the time", "wrong", "models_thought_unrelated"),
        ("mle.b0", "0 = 0", "review", "needs_review"),
        ("mle.b0", "sum(y - p) = 1", "wrong", "not_equivalent"),
        ("4.10.b", "mu_j", "review", "unknown_symbol"),
        pytest.param("4.12a", "-" * 900 + "x", "review", "too_complex", id="deep"),
        pytest.param("4.12a", "x/2 x + " * 20 + "x", "review", "too_complex", id="many readings"),
        pytest.param("4.12a", "x = " * 99 + "x", "review", "too_complex", id="many steps"),
    ],
)
def test_findings(grade_answer, id, text, status, code):
    verdict = grade_answer(id, text)
    assert (verdict.status, get_codes(verdict)) == (status, [code])


def test_a_wrong_formula_gets_values_at_which_it_differs(grade_answer):
    (finding,) = grade_answer("4.12a", "b0 - b1 x").findings
    assert finding.message == (
        "At x = 0.785, beta_0 = -1.017, beta_1 = 0.78, yours gives -1.629. It should give -0.4047."
    )


@pytest.mark.parametrize(
    ("id", "derivation", "status", "line"),
    [
        (
            "4.10.b",
            "b_k = (2 mu_k - 2 mu_K)/(2 sigma^2)\n= 2(mu_k - mu_K)/(2 sigma^2)\n"
            "= (mu_k - mu_K)/(2 sigma^2)\n= 0.5 (mu_k - mu_K)/sigma^2",
            "wrong",
            3,
        ),
        (
            "4.1",
            "p(1 + e^(b0+b1x)) = e^(b0+b1x)\np = (1+p)e^(b0+b1x)\nodds = e^(b0+b1x)",
            "correct",
            2,
        ),
        ("4.12a", "log(exp(b0 + b1 x))\nb0 + b1", "wrong", 2),
        ("mle.b1", "dl/db1 = sum(x(y - p)) = 0\nso sum(x y) = sum(p)", "wrong", 2),
        ("mle.b1", "dl/db1 = sum(x y - x p)\n= sum(x(y + p))\n= 0", "wrong", 2),
    ],
)
def test_the_first_line_that_does_not_follow_is_named(grade_answer, id, derivation, status, line):
    verdict = grade_answer(id, derivation)
    assert (verdict.status, get_codes(verdict)[-1]) == (status, "step_does_not_follow")
    assert f"line {line}:" in verdict.findings[-1].message


@pytest.mark.parametrize(
    ("sheet", "score"),
    [
        ("4.10: a_k = log(pi_k/pi_K) - (mu_k^2-mu_K^2)/(2σ²)\nb_k = (mu_k-mu_K)/σ²", 2),
        ("4.11: c_kjl = (inv(S_K) - inv(S_k))[j, l]/2, b = (inv(S_k) m_k - inv(S_K) m_K)[j]", 2),
        (r"4.12d: $\hat\beta_1 = -2 - 0.6 = -2.6$ and $\hat\beta_0 = -1.8$", 1),
    ],
)
def test_one_id_can_have_several_labeled_answers(check_text, sheet, score):
    assert check_text(sheet).score == score


@pytest.mark.parametrize(
    ("earlier", "id", "text"),
    [
        ("4.3: log(pi_k/sigma_k) - (x - mu_k)^2/sigma_k^2", "4.3.square", "-1/sigma_k^2"),
        ("4.12b: apple0 - orange0 + (apple1 - orange1)x", "4.12d.b1", "2.6"),
        ("4.12b: orange0 + orange1 x", "4.12c", "orange0 = 2, orange1 = -1"),
    ],
)
def test_follow_through_from_an_earlier_formula(check_text, earlier, id, text):
    assert get_codes(index_by_id(check_text(f"{earlier}\n{id}: {text}"))[id]) == ["follow_through"]
    assert check_text(f"{id}: {text}").score == 0


def test_no_follow_through_from_a_hedged_formula(check_text):
    hedge = "orange0 - apple0 + (orange1 - apple1)x or apple0 - orange0 + (apple1 - orange1)x"
    assert check_text(f"4.12b: {hedge}\n4.12d.b1: 2.6").score == 0


def test_wrong_result_after_an_unparsed_step_needs_review(grade_answer):
    assert grade_answer("4.12a", "log(zeta_q) = b0 - b1 x").status == "review"


@pytest.mark.parametrize("sheet", ["4.3: x\n4.3.square: 0", "4.12b: 1/x\n4.12d.b0: 0\n4.12c: 0"])
def test_no_follow_through_from_a_degenerate_formula(check_text, sheet):
    result = check_text(sheet)
    assert (result.score, result.pending) == (0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "log(pi_k) - (x - mu_k)^2 / (2*sigma^2)",
        r"\log p_k(x) \propto \log \pi_k - \frac{1}{2\sigma^2}(x^2 - 2x\mu_k + \mu_k^2)",
        r"\log\pi_k - \frac{(x-\mu_k)^2}{2\sigma^2} - \log\sum_{l=1}^K \pi_l f_l(x)",
        "x*mu_k/sigma^2 - mu_k^2/(2*sigma^2) + log(pi_k) - x*x/(2*sigma^2)",
    ],
)
def test_nonlinear_discriminant_needs_review(grade_answer, text):
    verdict = grade_answer("4.2", text)
    assert (verdict.status, get_codes(verdict)) == ("review", ["not_simplified"])


@pytest.mark.parametrize(
    ("template", "status"),
    [
        ("Dropping: {}", "review"),
        ("Dropping:\n{}", "review"),
        ("The common terms: {}", "review"),
        ("{}, which cancels", "review"),
        ("{}, which does not depend on k", "review"),
        ("After dropping the shared terms: {}", "correct"),
        ("Dropping the shared terms: delta_k = {}", "correct"),
    ],
)
def test_formula_described_as_dropped_needs_review(grade_answer, template, status):
    formula = "x*mu_k/sigma^2 - mu_k^2/(2*sigma^2) + log(pi_k)"
    assert grade_answer("4.2", template.format(formula)).status == status
