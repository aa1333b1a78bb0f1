from grader.formulas.forms import without
from grader.formulas.scope import Defined, Scope, Variable, covariance, vector
from grader.formulas.tokenizer import create_subscript_pattern
from grader.kinds.formula import Formula
from grader.spec import AnyOf, Exercise, Mistake

from ..reference.solutions.ex_4_11 import (
    CONSTANT,
    LINEAR,
    MEANS,
    PRIORS,
    QUADRATIC,
    SPREADS,
    format_density,
)
from .symbols import (
    OF_X,
    create_label_pattern,
    declare_mean,
    declare_prior,
    define_log_odds,
    define_posterior,
)

SCOPE = Scope(
    Variable("x", vector, "X"),
    *(declare_prior(k) for k in "kK"),
    *(declare_mean(k)._replace(domain=vector) for k in "kK"),
    *(Variable(f"Sigma_{k}", covariance, create_subscript_pattern("sigma|sum|S", k)) for k in "kK"),
    *(Defined(f"f_{k}", format_density(k), create_subscript_pattern("f", k) + OF_X) for k in "kK"),
    *(define_posterior(k, f"pi_{k}*f_{k}/(pi_k*f_k + pi_K*f_K)") for k in "kK"),
    define_log_odds("log(p_k/p_K)"),
    Defined("a_k", CONSTANT, r"a\b"),
    Defined("c_k", QUADRATIC, create_subscript_pattern("[bcC]", "kjl") + r"|C_?k|[cC]\b"),
    Defined("b_k", LINEAR, create_subscript_pattern("b", "kj") + r"|b\b"),
)


def accept_entry_or_matrix(entry: str, formula: str) -> AnyOf:
    return AnyOf([formula, f"({formula})[{entry}]"])


def exercise() -> Exercise:
    return Exercise(
        "4.11",
        "QDA's log odds",
        "QDA takes class k to be normal, with mean vector mu_k and covariance matrix Sigma_k. Its "
        "prior is pi_k. Against the last class, K, the log odds are then\n\n"
        "    a_k + (sum over j of b_kj*x_j) + (sum over j and l of c_kjl*x_j*x_l)\n\n"
        "Answer in terms of the two classes' priors, means and covariance matrices. You can type "
        "A' or A^T, inv(A) or A^-1, det(A) or |A|, and (...)[j] or (...)_j for an entry.",
        [
            Formula(
                "4.11.a",
                "What is a_k?",
                CONSTANT,
                "Up to a shared constant, log(pi_k*f_k) is log(pi_k) - log(det(Sigma_k))/2 - "
                "(x - mu_k)'*inv(Sigma_k)*(x - mu_k)/2. Subtract the same for class K, and put "
                "x = 0.",
                scope=SCOPE,
                asks="a_k",
                words="intercept constant",
                form=without("x", "exp"),
                label=create_label_pattern(r"a(_?\{?k\}?)?"),
                mistakes=[
                    Mistake(
                        "determinants_dropped",
                        f"{PRIORS} - {MEANS}/2",
                        "The factors in front of the exponentials cancel only in LDA.",
                    ),
                    Mistake(
                        "determinants_inverted",
                        f"{PRIORS} + {SPREADS}/2 - {MEANS}/2",
                        "The determinant is in the density's denominator.",
                    ),
                    Mistake(
                        "square_root_dropped",
                        f"{PRIORS} - {SPREADS} - {MEANS}/2",
                        "The determinant is under a square root.",
                    ),
                    Mistake(
                        "sign_slip",
                        f"{PRIORS} - {SPREADS}/2 + {MEANS}/2",
                        "The minus in the exponent applies to each term of the quadratic form.",
                    ),
                    Mistake(
                        "prior_dropped",
                        f"-{SPREADS}/2 - {MEANS}/2",
                        "The priors cancel only if they are equal.",
                    ),
                ],
            ),
            Formula(
                "4.11.b",
                "What is b_kj? Give that entry, or the whole vector.",
                accept_entry_or_matrix("j", LINEAR),
                "Sigma_k is symmetric, so the two cross terms of its quadratic form are equal, and "
                "add up to x'*inv(Sigma_k)*mu_k. Subtract the same for class K.",
                scope=SCOPE,
                asks="b_k",
                words="slope linear",
                form=without("x"),
                label=create_label_pattern(r"b(_?\{?k(,? ?j)?\}?)?"),
                mistakes=[
                    Mistake(
                        "classes_swapped",
                        accept_entry_or_matrix("j", f"-({LINEAR})"),
                        "That is K against k.",
                    ),
                    Mistake(
                        "cross_term_halved",
                        accept_entry_or_matrix("j", f"({LINEAR})/2"),
                        "Each quadratic form has two cross terms.",
                    ),
                    Mistake(
                        "covariance_shared",
                        accept_entry_or_matrix("j", "inv(Sigma_k)*(mu_k - mu_K)"),
                        "Each class has its own covariance matrix.",
                    ),
                    Mistake(
                        "inverse_dropped",
                        accept_entry_or_matrix("j", "Sigma_k*mu_k - Sigma_K*mu_K"),
                        "Which matrix stands in the density's exponent?",
                    ),
                ],
            ),
            Formula(
                "4.11.c",
                "What is c_kjl, if c_kjl = c_klj? Give that entry, or the whole matrix.",
                accept_entry_or_matrix("j,l", QUADRATIC),
                "Class k gives -x'*inv(Sigma_k)*x/2, and class K the like with the opposite sign. "
                "They cancel only if the two matrices are equal, as in LDA.",
                scope=SCOPE,
                asks="c_k",
                words="quadratic",
                form=without("x"),
                label=create_label_pattern(r"(c(_?\{?k\}?)?|[bc]_?\{?k,? ?j,? ?l\}?)"),
                mistakes=[
                    Mistake(
                        "classes_swapped",
                        accept_entry_or_matrix("j,l", f"-{QUADRATIC}"),
                        "That is K against k. Check the sign of the exponent.",
                    ),
                    Mistake(
                        "half_dropped",
                        accept_entry_or_matrix("j,l", f"2*{QUADRATIC}"),
                        "The exponent has a factor in front of its quadratic form.",
                    ),
                    Mistake(
                        "inverse_of_difference",
                        accept_entry_or_matrix("j,l", "inv(Sigma_K - Sigma_k)/2"),
                        "A difference of inverses is not the inverse of the difference.",
                    ),
                ],
            ),
        ],
        hint="Subtract one log density from the other, multiply out both quadratic forms, and "
        "sort the terms by their degree in x.",
    )
