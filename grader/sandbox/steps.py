"""Splits code into steps, and tracks the steps on which each variable may depend."""

import __future__

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import count
from types import CodeType
from typing import NamedTuple

from .messages import ANSWERS_VARIABLE, COMPUTED, MAX_TEXT_LENGTH, Load, Location, Step

# Runs the statement that a timing magic wraps. Other magics and shell lines become calls to a stub.
TIMING_MAGIC = re.compile(r"(?m)^([ \t]*)%(?:%(?:time|timeit|capture)\b.*|time(?:it)? +(?!-))")
MUTATING_METHODS = ("fit", "append", "extend", "update", "add", "insert")
# A line that starts a top-level statement, and does not continue or close one.
STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
MAX_SYNTAX_ERRORS = 20


class Statement(NamedTuple):
    step: Step
    node: ast.stmt
    code: CodeType | Exception  # a cell that does not compile is one step, which fails
    ends_cell: bool
    cell: int


def compile_steps(request: Load) -> Iterator[Statement]:
    indices, flags = count(), 0
    sections = (
        (cell, name, section)
        for cell, (name, source) in enumerate(request.cells)
        for section in ([source] if request.is_notebook else isolate_syntax_errors(source))
    )
    for cell, name, source in sections:
        try:
            tree = parse_cell(source, name) if request.is_notebook else ast.parse(source, name)
            cell_code = compile(tree, name, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            step = Step(next(indices), Location(name))
            yield Statement(step, create_assignment_stub(source), error, True, cell)
            continue
        flags |= cell_code.co_flags & __future__.annotations.compiler_flag
        nodes = [node for parent in tree.body for node in split_statement(parent)]
        for node in nodes:
            module = ast.fix_missing_locations(ast.Module([node], type_ignores=[]))
            code = compile(module, name, "exec", flags, dont_inherit=True)
            is_last = node is nodes[-1]
            if isinstance(node, ast.Expr) and is_displayed(node, is_last, source, request):
                code = compile(ast.Expression(node.value), name, "eval", flags, dont_inherit=True)
            step = Step(next(indices), Location(name, node.lineno), get_answer_id(node))
            yield Statement(step, node, code, is_last, cell)


def isolate_syntax_errors(source: str) -> Iterator[str]:
    """Split a script so that each top-level statement that does not compile is its own section.

    Each section is padded with empty lines, which keeps its line numbers.
    """
    lines, start = re.split(r"\r\n?|\n", source), 0

    def get_section(first: int, end: int) -> str:
        return "\n" * first + "\n".join(lines[first:end])

    for _ in range(MAX_SYNTAX_ERRORS):
        if not (error_line := find_syntax_error(get_section(start, len(lines)))):
            break
        starts = [n for n in range(start + 1, len(lines)) if STATEMENT_START.match(lines[n])]
        # After a statement of one line, an indented line is a separate error.
        boundaries = sorted(
            {start, *(n for line in starts for n in (line, line + 1) if n < error_line)}
        )
        candidates = reversed(boundaries[-MAX_SYNTAX_ERRORS:])
        first = next((n for n in candidates if not find_syntax_error(get_section(start, n))), start)
        end = next((n for n in starts if n > first), len(lines))
        yield from (get_section(start, first), get_section(first, end))
        start = end
    yield get_section(start, len(lines))


def find_syntax_error(source: str) -> int:
    """Return the line number of the first syntax error in `source`, or 0."""
    try:
        compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return 0


def is_displayed(node: ast.Expr, is_last: bool, source: str, request: Load) -> bool:
    if not request.transcribe:
        return False
    if request.is_notebook:
        return is_last and not source.rstrip().endswith(";")
    return not isinstance(node.value, ast.Constant)  # a bare string is a comment


def parse_cell(source: str, name: str) -> ast.Module:
    try:
        return ast.parse(source, name)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        # The transformer drops leading blank lines, which would shift the line numbers.
        source = TIMING_MAGIC.sub(r"\1", source)
        blank_lines = source[: len(source) - len(source.lstrip("\n"))]
        return ast.parse(blank_lines + TransformerManager().transform_cell(source), name)


def create_assignment_stub(source: str) -> ast.stmt:
    """Return an assignment to the names that `source`, which does not compile, seems to bind."""
    names = re.findall(r"(?m)^(?:def |class )?([A-Za-z_]\w*)(?: *=|\(.*:$|:$)", source)
    targets: list[ast.expr] = [ast.Name(name, ast.Store()) for name in names]
    return ast.Assign(targets, ast.Constant(None), lineno=1)


def split_statement(node: ast.stmt) -> list[ast.stmt]:
    """`answers = {a: x, b: y}` becomes `answers = {}`, `answers[a] = x`, `answers[b] = y`."""
    match node:
        case ast.If(test=ast.Compare(left=ast.Name("__name__"), ops=[ast.Eq()]), orelse=[]):
            inner = (part for statement in node.body for part in split_statement(statement))
            return [ast.copy_location(ast.If(node.test, [part], []), part) for part in inner]
        case (
            ast.Assign(targets=[ast.Name(name)], value=ast.Dict() as entries)
            | ast.AnnAssign(target=ast.Name(name), value=ast.Dict() as entries)
        ) if name == ANSWERS_VARIABLE and ANSWERS_VARIABLE not in get_read_names(entries):
            empty = ast.Assign([ast.Name(ANSWERS_VARIABLE, ast.Store())], ast.Dict([], []))
            return [
                ast.copy_location(empty, node),
                *map(create_answer_assignment, entries.keys, entries.values, strict=True),
            ]
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "update"), [ast.Dict() as entries], [])
        ) if name == ANSWERS_VARIABLE:
            return list(map(create_answer_assignment, entries.keys, entries.values, strict=True))
        case ast.Import(names=[_, _, *_]):  # one missing package must not affect the others
            return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
        case ast.ImportFrom(names=[_, _, *_]) if node.module != "__future__":
            imports = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
            return [ast.copy_location(single, node) for single in imports]
    return [node]


def create_answer_assignment(key: ast.expr | None, value: ast.expr) -> ast.stmt:
    if key is None:  # a `**mapping` item
        merge = ast.AugAssign(ast.Name(ANSWERS_VARIABLE, ast.Store()), ast.BitOr(), value)
        return ast.copy_location(merge, value)
    target = ast.Subscript(ast.Name(ANSWERS_VARIABLE, ast.Load()), key, ast.Store())
    return ast.copy_location(ast.Assign([target], value), key)


def get_answer_id(node: ast.stmt) -> str:
    match node:
        case ast.If(body=[statement]):
            return get_answer_id(statement)
        case ast.Assign(targets=[ast.Subscript(ast.Name(name), ast.Constant(id))]) if (
            name == ANSWERS_VARIABLE
        ):
            return ascii(id).strip("'\"")[:MAX_TEXT_LENGTH]
    return ""


def get_read_names(node: ast.AST) -> set[str]:
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def iter_bound_names(node: ast.AST) -> Iterator[str]:
    """Yield the top-level names that a statement binds."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case ast.Lambda() | ast.comprehension():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from iter_bound_names(child)


def iter_mutated_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that a statement mutates: `frame["y"] = ...`, `model.fit(...)`."""
    for child in ast.walk(node):
        match child:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield from get_root_name(child)
            case ast.Call(ast.Attribute(owner, method), _, keywords):
                if method in MUTATING_METHODS or any(k.arg == "inplace" for k in keywords):
                    yield from get_root_name(owner)


def get_root_name(node: ast.expr) -> list[str]:
    """Return ["frame"] for `frame.loc[row]`, or nothing if it does not start with a name."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


class Provenance:
    def __init__(self) -> None:
        self.steps_by_name: dict[str, set[int]] = {}
        self.steps_by_answer: dict[str, set[int]] = {}
        self.globals_by_function: dict[str, set[str]] = {}  # the names that a call would read
        self.imported_names: set[str] = set()
        self.guarded_names: set[str] = set()  # bound under `try`, which may hide a missing module

    def record(self, statement: Statement) -> set[int]:
        """Return the indices of the steps that `statement` may depend on."""
        inputs, steps = set[str](), {statement.step.index}
        for node in ast.walk(statement.node):
            match node:
                case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                    inputs.add(name)
                case ast.Import() if node is statement.node:
                    self.imported_names.update(iter_bound_names(node))
                case ast.Try():
                    self.guarded_names.update(iter_bound_names(node))
                case ast.Call():
                    steps.add(COMPUTED)
        inputs -= {ANSWERS_VARIABLE} if statement.step.id else set()
        for name in self.expand_globals(inputs):
            steps |= self.steps_by_name.get(name, set())
        for name in iter_bound_names(statement.node):
            self.steps_by_name[name] = steps
            self.globals_by_function[name] = inputs if defines_callable(statement.node) else set()
        self.add_steps(set(iter_mutated_names(statement.node)) - self.imported_names, steps)
        if statement.step.id:
            self.steps_by_answer[statement.step.id] = steps
        return steps

    def add_steps(self, names: Iterable[str], steps: set[int]) -> None:
        for name in names:
            self.steps_by_name[name] = steps | self.steps_by_name.get(name, set())

    def add_to_mutated_answers(self, statement: Statement) -> None:
        """Record a step such as `answers[id] /= n`, which changes an answer that is already set."""
        if ANSWERS_VARIABLE in iter_mutated_names(statement.node):
            keys = {n.value for n in ast.walk(statement.node) if isinstance(n, ast.Constant)}
            for id in self.steps_by_answer.keys() & keys:
                self.steps_by_answer[id] = self.steps_by_answer[id] | {statement.step.index}

    def get_function_inputs(self, statement: Statement) -> set[str]:
        """Return the names that `statement` reads, if it calls a function of the student's."""
        inputs = get_read_names(statement.node)
        calls_function = any(map(self.globals_by_function.get, inputs))
        return self.expand_globals(inputs) if calls_function else set()

    def expand_globals(self, names: set[str]) -> set[str]:
        """Return `names` and, transitively, the globals of the functions among them."""
        closure = set[str]()
        while names:
            closure |= names
            names = {n for name in names for n in self.globals_by_function.get(name, ())} - closure
        return closure

    def get_answer_steps(self, id: str, variable: str | None) -> list[int]:
        variable_steps = self.steps_by_name.get(variable or ANSWERS_VARIABLE, set())
        return sorted(self.steps_by_answer.get(id) or variable_steps)


def defines_callable(node: ast.stmt) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, ast.FunctionDef | ast.ClassDef)
