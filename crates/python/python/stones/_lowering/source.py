"""Finds the syntax tree of a function.

The source text can differ from what the function runs, and a line can hold several lambdas. So
each candidate on the function's first line is compiled, and is accepted only if that gives the
function's own code object. The whole file is parsed only if the function's lines do not suffice,
and recent trees are cached.
"""

import __future__

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import TypeAlias

from .values import UnsupportedError

FunctionNode: TypeAlias = ast.FunctionDef | ast.Lambda

_NESTED_FLAG = 0x10
_ANNOTATIONS_FLAG = __future__.annotations.compiler_flag


def find_syntax(function: FunctionType) -> FunctionNode:
    """Returns the tree that compiles to the code of `function`."""
    code = function.__code__
    namespace = function.__globals__
    modules = tuple(name for name in code.co_names if type(namespace.get(name)) is ModuleType)
    for _ in range(2):
        lines = linecache.getlines(code.co_filename, namespace)
        node = _match_code(_extract_lines(lines, code), code, modules)
        node = node or _match_code("".join(lines), code, ())
        if node is not None:
            return node
        linecache.checkcache(code.co_filename)
    problem = "does not match its code" if lines else "is not available"
    raise UnsupportedError(f"the source of `{code.co_name}` {problem}")


def _extract_lines(lines: list[str], code: CodeType) -> str:
    """Returns only the lines of `code`, at their positions. They usually parse on their own."""
    first = code.co_firstlineno
    last = max((end or first for _, end, _, _ in code.co_positions()), default=first)
    text = "".join(lines[first - 1 : last])
    return (
        "\n" * (first - 2) + "if 1:\n" + text if text[:1].isspace() else "\n" * (first - 1) + text
    )


@lru_cache(maxsize=256)
def _match_code(text: str, code: CodeType, modules: tuple[str, ...]) -> FunctionNode | None:
    """Searches `text`, whose file may also import `modules`."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree, imported_names = _parse_source(text)
        except (SyntaxError, ValueError):
            return None
        # A call of an attribute compiles differently if the module imports its base. IPython
        # compiles each statement alone, and so without the imports.
        for names in ([*imported_names, *modules], []):
            for node in _list_functions(tree, code.co_firstlineno):
                if _compile_function(node, code, names) == code:
                    return node
    return None


@lru_cache(maxsize=16)
def _parse_source(text: str) -> tuple[ast.Module, list[str]]:
    """Returns the tree of `text`, and the names that it imports into its module scope."""
    tree = ast.parse(text)
    imported_names = []
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.alias) and node.name != "*":
            imported_names.append(node.asname or node.name.partition(".")[0])
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            pending += ast.iter_child_nodes(node)
    return tree, imported_names


def _list_functions(tree: ast.Module, line: int) -> list[FunctionNode]:
    """Returns the functions that start on `line`, and skips the subtrees that do not span it."""
    functions = []
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        first = (getattr(node, "decorator_list", None) or [node])[0]
        first_line = getattr(first, "lineno", line)
        if first_line <= line <= getattr(node, "end_lineno", line):
            pending += ast.iter_child_nodes(node)
            if isinstance(node, FunctionNode) and first_line == line:
                functions.append(node)
    return functions


def _compile_function(node: FunctionNode, code: CodeType, imports: list[str]) -> CodeType | None:
    """Compiles `node` in a scope that has the free variables of `code`."""
    module = ast.parse("".join(f"import {name}\n" for name in imports))
    statement = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node
    is_nested = bool(code.co_flags & _NESTED_FLAG or code.co_freevars)
    if is_nested:
        outer = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass").body[0]
        assert isinstance(outer, ast.FunctionDef)
        outer.body = [statement]
        statement = outer
    module.body.append(statement)
    flags = code.co_flags & _ANNOTATIONS_FLAG
    try:
        result: CodeType = compile(module, "", "exec", flags, dont_inherit=True)
    except SyntaxError:
        return None
    for _ in range(1 + is_nested):
        # Lambdas in decorators and defaults come before the function itself.
        result = [item for item in result.co_consts if isinstance(item, CodeType)][-1]
    return result.replace(co_flags=result.co_flags & ~_NESTED_FLAG | code.co_flags & _NESTED_FLAG)
