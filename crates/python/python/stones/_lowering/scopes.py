"""Resolves names and attributes as Python does, and inspects the scopes of a syntax tree."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from .data import is_array_type
from .source import FunctionNode, find_syntax
from .values import Function, UnsupportedError, Value, wrap_object

_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
# These affect the scope of a name even where they are never executed.
_UNSUPPORTED_BINDINGS = (
    *(ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.ClassDef, ast.AsyncFunctionDef),
    *(ast.Try, ast.TryStar, ast.Match, ast.Delete, ast.NamedExpr),
)


class Scope(NamedTuple):
    """What the syntax of a function says about it."""

    local_names: frozenset[str]
    is_generator: bool


def walk_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yields `nodes` and their descendants, without the insides of nested scopes."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS)):
            pending += ast.iter_child_nodes(node)


def list_assigned_names(nodes: Iterable[ast.AST]) -> set[str]:
    """Returns the names that `nodes` bind in their own scope."""
    return {
        node.id if isinstance(node, ast.Name) else node.name
        for node in walk_scope(nodes)
        if isinstance(node, ast.FunctionDef)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }


@lru_cache(maxsize=256)
def list_bound_names(node: FunctionNode) -> frozenset[str]:
    """Returns the names that a function, or any scope nested in it, binds."""
    names = list_assigned_names(ast.walk(node))
    return frozenset(names | {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)})


def list_parameters(node: FunctionNode) -> list[str]:
    """Returns the names of the positional parameters."""
    return [parameter.arg for parameter in node.args.posonlyargs + node.args.args]


@lru_cache(maxsize=256)
def inspect_scope(node: FunctionNode) -> Scope:
    """Returns the scope of a function, unless it binds names in an unsupported way."""
    for inner in ast.walk(node):
        name = getattr(inner, "id", None) or getattr(inner, "attr", "")
        is_mangled = name.startswith("__") and not name.endswith("__")
        if isinstance(inner, ast.expr | ast.stmt) and (
            isinstance(inner, _UNSUPPORTED_BINDINGS) or is_mangled
        ):
            error = UnsupportedError("this syntax is not supported")
            error.node = inner
            raise error
    if node.args.vararg or node.args.kwarg:
        raise UnsupportedError("`*args` and `**kwargs` parameters are not supported")
    body: list[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else [*node.body]
    parameters = list_parameters(node) + [parameter.arg for parameter in node.args.kwonlyargs]
    is_generator = any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in walk_scope(body))
    return Scope(frozenset(list_assigned_names(body).union(parameters)), is_generator)


@lru_cache(maxsize=256)
def find_accumulator(node: FunctionNode) -> str | None:
    """Returns the name of a list that the function only creates, extends and returns.

    Such a function gives the same moves as a generator that yields what it appends.
    """
    match node.body:
        case [*_, ast.Return(value=ast.Name(id=name))] as body:
            pass
        case _:
            return None

    def count_uses(root: ast.AST) -> int:
        return sum(isinstance(inner, ast.Name) and inner.id == name for inner in ast.walk(root))

    first = next(index for index, statement in enumerate(body) if count_uses(statement))
    match body[first]:
        case ast.Assign(targets=[ast.Name(id=target)]) | ast.AnnAssign(target=ast.Name(id=target)):
            initial = getattr(body[first], "value", None)
            if target != name or not isinstance(initial, ast.List | ast.ListComp):
                return None
        case _:
            return None
    supported_count = 1
    has_elements = not isinstance(initial, ast.List) or bool(initial.elts)
    for statement in body[first + 1 :]:
        has_elements = has_elements or count_uses(statement) > 0
        for inner in walk_scope([statement]):
            match inner:
                case ast.Return(value=ast.Name(id=used)) if used == name:
                    supported_count += 1
                case ast.Return() if has_elements:
                    return None
                case ast.AugAssign(target=ast.Name(id=used), op=ast.Add()) | ast.Expr(
                    ast.Call(ast.Attribute(ast.Name(id=used), "append" | "extend"), [_], [])
                ):
                    supported_count += used == name
    return name if supported_count == count_uses(node) else None


def load_function(function: Any) -> Function:
    """Returns the syntax and the captured values of a Python function or a bound method."""
    bound_arguments: tuple[Value, ...] = ()
    if type(function) is MethodType:
        bound_arguments, function = (wrap_object(function.__self__),), function.__func__
    if type(function) is not FunctionType:
        raise UnsupportedError(f"a {type(function).__name__} is not a plain Python function")
    node = find_syntax(function)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    namespaces = (function.__globals__, getattr(function, "__builtins__"))  # noqa: B009

    def resolve(name: str) -> Value:
        if name in cells:
            try:
                return wrap_object(cells[name].cell_contents)
            except ValueError:
                raise UnsupportedError(f"`{name}` is not assigned yet") from None
        for namespace in namespaces:
            if name in namespace:
                return wrap_object(namespace[name])
        raise UnsupportedError(f"`{name}` is not defined")

    names = reversed(list_parameters(node))
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    wrapped = {name: wrap_object(default) for name, default in defaults.items()}
    return Function(node, resolve, wrapped, bound_arguments)


def read_attribute(owner: Any, name: str) -> Value:
    """Reads an attribute of a captured object, if that runs none of the object's own code."""
    kind = type(owner)
    if kind is ModuleType and name in vars(owner):
        return wrap_object(vars(owner)[name])
    if is_array_type(kind) and name in ("shape", "size"):
        return wrap_object(getattr(owner, name))
    members = {key: item for base in reversed(kind.__mro__) for key, item in vars(base).items()}
    member_type = type(members.get(name))
    is_passive = member_type in (FunctionType, MemberDescriptorType, staticmethod, classmethod)
    is_passive = is_passive or not hasattr(member_type, "__get__")
    has_hook = "__getattr__" in members or type(members["__getattribute__"]) is FunctionType
    if has_hook or not is_passive or isinstance(owner, type | ModuleType):
        raise UnsupportedError(f"the attribute `{name}` of {kind.__name__} is not supported")
    if not hasattr(owner, name):
        raise UnsupportedError(f"{kind.__name__} has no attribute `{name}`")
    return wrap_object(getattr(owner, name))
