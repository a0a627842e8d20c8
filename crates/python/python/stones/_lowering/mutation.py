"""Finds the lists that a statement changes in place, and those that it can alias.

A change in place is lowered as an assignment of a new list to the name. That is exact only while
nothing else refers to the list.
"""

import ast
from collections.abc import Callable, Iterator

from .scopes import walk_scope

# These built-ins keep no reference to an argument, if it is the only one.
_READERS = (tuple, list, sorted, set, len, sum, min, max, any, all)


def get_ownership_key(name: str) -> str:
    """Returns the key that is in the bindings while `name` is the only reference to its list.

    A merge keeps a key only if every edge has it.
    """
    return f"{name} is unaliased"


def list_mutated_names(nodes: list[ast.AST]) -> Iterator[str]:
    """Yields the names whose lists `nodes` change in place."""
    for node in walk_scope(nodes):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                yield name
            case ast.Attribute(ast.Name(name), "append" | "sort"):
                yield name


def list_aliased_names(root: ast.AST, get_callee: Callable[[ast.expr], object]) -> Iterator[str]:
    """Yields the names that `root` assigns, or whose values it can keep a reference to."""
    pending = [root]
    while pending:
        node = pending.pop()
        children = list(ast.iter_child_nodes(node))
        read: list[ast.expr] = []
        match node:
            case ast.Name(name):
                yield name
            case ast.If(test) | ast.While(test) | ast.Assert(test):
                children.remove(test)
            case ast.Subscript(value) | ast.Starred(value, ast.Load()):
                read = [value]
            case ast.Attribute(value, "append" | "sort"):
                read = [value]
            case ast.BinOp(left, _, right):
                read = [left, right]
            case ast.comprehension(_, iterable):
                # A pending generator has captured the name, which prevents a change.
                read = [iterable]
            case ast.Call(function, [argument]):
                callee = get_callee(function)
                read = [argument] if any(callee is reader for reader in _READERS) else []
        pending += [x for x in children if not (isinstance(x, ast.Name) and x in read)]


def is_new_object(node: ast.expr, get_callee: Callable[[ast.expr], object]) -> bool:
    """Whether the value of `node`, if it is a list, has no other reference."""
    match node:
        case ast.List() | ast.ListComp() | ast.BinOp() | ast.Subscript(_, ast.Slice()):
            return True
        case ast.Call(function):
            return get_callee(function) is list or get_callee(function) is sorted
    return False
