"""Properties of any formula: algebra preserves its value, and a changed coefficient does not."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formulas.parsing import MAX_TOKENS, parse_trees
from grader.formulas.scope import parse_spec_formula
from grader.formulas.tree import Numeral, Operation, Symbol, apply_operator, format_tree
from grader.kinds.equation import Equation
from grader.kinds.formula import Formula
from grader.packs.question_set import get_built_in_questions
from grader.spec import get_alternatives

FIELDS = {
    field.id: field
    for id in get_built_in_questions().ids
    if id in ("4.1", "4.2", "4.3", "4.10", "4.11", "4.12", "mle")
    for field in get_built_in_questions().get_exercise(id).fields
    if isinstance(field, Formula) and not isinstance(field, Equation)
}
# These tests run once per field, so each takes a third of the profile's examples.
PER_FIELD = settings(max_examples=settings().max_examples // 3)
TWO, THREE = Numeral("2"), Numeral("3")


def generate_identities(tree):
    """Yield trees that equal `tree`, whether its symbols are numbers or matrices."""
    yield apply_operator("negate", apply_operator("negate", tree))
    yield apply_operator("/", apply_operator("*", THREE, tree), THREE)
    yield apply_operator("-", apply_operator("*", TWO, tree), tree)
    match tree:
        case Operation("+", (a, b)):
            yield apply_operator("+", b, a)
        case Operation("-", (a, b)):
            yield apply_operator("negate", apply_operator("-", b, a))
        case Operation("/", (Operation("+" | "-" as sign, (a, b)), c)):
            yield apply_operator(sign, apply_operator("/", a, c), apply_operator("/", b, c))
        case Operation("*", (c, Operation("+" | "-" as sign, (a, b)))):
            yield apply_operator(sign, apply_operator("*", c, a), apply_operator("*", c, b))
        case Operation("^", (a, Numeral("2"))):
            yield apply_operator("*", a, a)
        case Operation("log", (Operation("/", (a, b)),)):
            yield apply_operator(
                "-",
                apply_operator("log", apply_operator("abs", a)),
                apply_operator("log", apply_operator("abs", b)),
            )
        case Operation("exp", (Operation("+", (a, b)),)):
            yield apply_operator("*", apply_operator("exp", a), apply_operator("exp", b))


def generate_rewrites(tree, rule):
    """Yield each tree that results from applying `rule` to one node of `tree`."""
    yield from rule(tree)
    if isinstance(tree, Operation):
        operator, operands = tree
        for index, operand in enumerate(operands):
            for new in generate_rewrites(operand, rule):
                yield apply_operator(operator, *operands[:index], new, *operands[index + 1 :])


def get_expected_tree(field):
    return parse_spec_formula(field.scope, get_alternatives(field.answer)[0]).tree


def is_within_limit(tree):
    """Some identities double a formula's length, and the parser rejects a very long one."""
    return len(re.findall(r"[\w.]+|\S", format_tree(tree))) <= MAX_TOKENS


def draw_rewrite(data, tree, rule):
    rewrites = list(generate_rewrites(tree, rule))
    return rewrites[data.draw(st.integers(0, len(rewrites) - 1))]


def draw_equivalent_text(data, tree):
    for _ in range(data.draw(st.integers(1, 3))):
        rewritten = draw_rewrite(data, tree, generate_identities)
        tree = rewritten if is_within_limit(rewritten) else tree
    return format_tree(tree)


def is_correct(field, text):
    return field.matches(field.read(text), get_alternatives(field.answer))


@pytest.mark.parametrize("id", FIELDS)
@PER_FIELD
@given(st.data())
def test_valid_algebra_preserves_correctness(id, data):
    assert is_correct(FIELDS[id], draw_equivalent_text(data, get_expected_tree(FIELDS[id])))


@pytest.mark.parametrize("id", FIELDS)
@PER_FIELD
@given(st.data(), st.sampled_from(["0.5", "0.999", "1.001", "2", "10"]))
def test_changing_a_coefficient_makes_it_wrong(id, data, factor):
    def scale_node(tree):
        """Scale a term or a symbol, but not a prior: inside a log, its factor is a shared term."""
        match tree:
            case Operation("+" | "-" as sign, (a, b)):
                yield apply_operator(sign, a, apply_operator("*", Numeral(factor), b))
            case Symbol(name) if not name.startswith(("pi_", "sigma_")) or id == "4.3.square":
                yield apply_operator("*", Numeral(factor), tree)

    changed = draw_rewrite(data, get_expected_tree(FIELDS[id]), scale_node)
    assert not is_correct(FIELDS[id], draw_equivalent_text(data, changed))


def trees(names, unary):
    leaves = st.sampled_from([TWO, Numeral("0.5"), *map(Symbol, names)])
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds(apply_operator, st.sampled_from("+-*/^"), inner, inner)
            | st.builds(
                apply_operator, st.sampled_from(["negate", "exp", "log", "sqrt", *unary]), inner
            )
        ),
        max_leaves=12,
    )


@pytest.mark.parametrize(
    ("id", "unary"),
    [
        ("4.10.a", ["abs"]),
        ("4.11.a", ["det", "transpose", "[j]", "[j,l]"]),
        ("mle.log", ["sum", "prod", "mean"]),
    ],
)
@PER_FIELD
@given(st.data())
def test_formatted_tree_parses_to_the_same_tree(id, unary, data):
    scope = FIELDS[id].scope
    tree = data.draw(trees(scope.symbols, unary))
    assert parse_trees(format_tree(tree), scope.tokenizer) == [tree]
