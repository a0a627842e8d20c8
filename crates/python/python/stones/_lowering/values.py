"""What the lowering knows about each Python value while it generates the IR."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

MIN_INTEGER = -(2**63)
MAX_INTEGER = 2**63 - 1


class UnsupportedError(Exception):
    """The rules are outside the compiled subset. `node` is the innermost syntax at fault."""

    node: ast.expr | ast.stmt | None = None


class Variable(NamedTuple):
    """A variable of the IR."""

    number: int


Operand: TypeAlias = int | Variable
Types: TypeAlias = frozenset[type]
INT: Types = frozenset([int])
BOOL: Types = frozenset([bool])
STR: Types = frozenset([str])


class Value:
    """The base class. A value never changes, and is compared by identity."""


Consumer: TypeAlias = Callable[[Value], object]


class Scalar(Value):
    """An integer, a bool or the code of one character, with every type that it can have."""

    def __init__(self, operand: Operand, types: Types = INT) -> None:
        self.operand = operand
        self.types = types


class Static(Value):
    """A captured object or a literal that is not a scalar."""

    def __init__(self, content: Any) -> None:
        self.content = content


class Items(Value):
    """A sequence of type `kind` whose length is known."""

    def __init__(self, items: list[Value], kind: type = tuple) -> None:
        self.items = items
        self.kind = kind


@dataclass
class Level:
    """How the elements at one depth of captured data are stored, end to end.

    Scalars are in `array`. Sequences of type `kind` are runs of the level `child`: each has the
    length `stride`, or if that is None then `array` holds their offsets.
    """

    array: int = 0
    types: Types = INT
    child: "Level | None" = None
    kind: type = list
    stride: int | None = None


class View(Value):
    """`length` elements of a level. The length of an empty slice can be negative."""

    def __init__(
        self, level: Level, start: Operand, length: Operand, kind: type, is_slice: bool = False
    ) -> None:
        self.level = level
        self.start = start
        self.length = length
        self.kind = kind
        self.is_slice = is_slice


class Range(Value):
    """A `range` whose step is not 0, and the line that creates it."""

    def __init__(self, start: Operand, stop: Operand, step: Operand, line: int | None) -> None:
        self.start = start
        self.stop = stop
        self.step = step
        self.line = line


class Stream(Value):
    """An iterable whose `run` generates its loops, and calls a consumer for their bodies."""

    def __init__(self, run: Callable[[Consumer], None], is_list: bool = False) -> None:
        self.run = run
        self.is_list = is_list


class Choice(Value):
    """`options[selector]`, for values of different shapes that meet after a branch."""

    def __init__(self, selector: Operand, options: list[Value]) -> None:
        self.selector = selector
        self.options = options


class Prefix(Items):
    """An option of `Padded`, whose length may never occur at run time."""


class Padded(Choice):
    """The first `length` of `items`, where `length` is known only at run time."""

    def __init__(self, items: list[Value], length: Operand, kind: type) -> None:
        super().__init__(length, [Prefix(items[:end], kind) for end in range(len(items) + 1)])
        self.items = items
        self.length = length
        self.kind = kind


class Set(Value):
    """A set, of which only the size is known, since its order depends on hashing."""

    def __init__(self, size: Operand) -> None:
        self.size = size


class Function(Value):
    """A function to inline. `resolve` looks up the names that are not local to it."""

    def __init__(
        self,
        node: ast.FunctionDef | ast.Lambda,
        resolve: Callable[[str], Value],
        defaults: dict[str, Value],
        bound_arguments: tuple[Value, ...] = (),
    ) -> None:
        self.node = node
        self.resolve = resolve
        self.defaults = defaults
        self.bound_arguments = bound_arguments


NONE = Static(None)
FALSE = Scalar(0, BOOL)
TRUE = Scalar(1, BOOL)


def is_numpy_type(kind: type, *names: str) -> bool:
    """Whether `kind` is NumPy's own type with one of `names`, or a subclass that NumPy defines."""
    return kind.__module__ == "numpy" and any(base.__name__ in names for base in kind.__mro__)


def is_integer_type(kind: type) -> bool:
    """Whether `kind` is a type of integer or bool that the lowering models."""
    if is_numpy_type(kind, "integer", "bool", "bool_"):
        return kind(0).dtype.str[1:] in ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4")
    return kind is int or kind is bool


def wrap_object(content: Any) -> Value:
    """Returns the value of a captured object or a literal."""
    kind = type(content)
    if is_integer_type(kind):
        if not MIN_INTEGER <= int(content) <= MAX_INTEGER:
            raise UnsupportedError("an integer exceeds 64 bits")
        return Scalar(int(content), frozenset([kind]))
    if kind is str and len(content) == 1:
        return Scalar(ord(content), STR)
    if kind is range:
        if max(abs(content.start), abs(content.stop), abs(content.step)) > MAX_INTEGER:
            raise UnsupportedError("a bound of a range exceeds 64 bits")
        return Range(content.start, content.stop, content.step, None)
    return NONE if content is None else Static(content)


def describe_value(value: Value) -> str:
    """Names the type of `value` for a note."""
    match value:
        case Scalar():
            return " or ".join(sorted(kind.__name__ for kind in value.types))
        case Static():
            return type(value.content).__name__
        case Items() | View() | Padded():
            return value.kind.__name__
        case Stream():
            return "list of variable length" if value.is_list else "iterator"
        case Choice():
            return " or ".join(sorted(set(map(describe_value, value.options))))
    return type(value).__name__.lower()
