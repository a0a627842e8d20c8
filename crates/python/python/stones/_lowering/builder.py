"""Writes the IR as nested tuples, and merges the values that meet after a branch or in a loop."""

import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from .data import Data
from .values import (
    MAX_INTEGER,
    MIN_INTEGER,
    NONE,
    STR,
    Choice,
    Consumer,
    Items,
    Operand,
    Scalar,
    Stream,
    Types,
    UnsupportedError,
    Value,
    Variable,
)

Block: TypeAlias = list[tuple[object, ...]]
Bindings: TypeAlias = dict[str, Value]
# A position in a block from which control goes to a merge, and the values that it carries.
Edge: TypeAlias = tuple[Block, int, Bindings]

_MAX_STATEMENT_COUNT = 20_000
_FOLDS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "modulo": operator.mod,
    "power": lambda a, b: a**b if 0 <= b < 64 else MAX_INTEGER + 1,
    "shift_left": lambda a, b: a << b if 0 <= b < 64 else MAX_INTEGER + 1,
    "shift_right": operator.rshift,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "minimum": min,
    "maximum": max,
    "less": operator.lt,
    "less_equal": operator.le,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "index": lambda index, length: range(length)[index],
    "check": lambda value, low, high: low + range(low, high + 1).index(value),
}


class Builder:
    """The IR of one function, under construction.

    `known_types` holds the types of the mutable variables. If a pass adds to them, then it has used
    incomplete types, and must be repeated.
    """

    def __init__(
        self, data: Data, field_count: int, known_types: dict[Hashable, Types], unroll_limit: int
    ) -> None:
        self.data = data
        self.known_types = known_types
        self.unroll_limit = unroll_limit
        self.block: Block = []
        self.is_reachable = True
        self.is_stale = False
        self._next_id = field_count
        self._statement_count = 0
        self._loop: Block | None = None

    def create_variable(self) -> Variable:
        """Returns an unused variable."""
        self._next_id += 1
        return Variable(self._next_id - 1)

    def emit(self, *statement: object) -> None:
        """Appends a statement to the current block."""
        self._statement_count += 1
        if self._statement_count > _MAX_STATEMENT_COUNT:
            raise UnsupportedError(f"the inlined code exceeds {_MAX_STATEMENT_COUNT} operations")
        if self.is_reachable:
            self.block.append(statement)
            self.is_reachable = statement[0] not in ("exit", "fault", "return")

    def compute(self, name: str, *operands: Operand, array: int = 0) -> Operand:
        """Returns the result of the IR operator `name`, which is a constant where possible."""
        if name in _FOLDS and all(isinstance(operand, int) for operand in operands):
            try:
                result = int(_FOLDS[name](*operands))
                if MIN_INTEGER <= result <= MAX_INTEGER:
                    return result
            except (ArithmeticError, IndexError, ValueError):
                pass  # The operator faults if it is reached.
        if name == "select" and isinstance(operands[0], int):
            return operands[1 if operands[0] else 2]
        if (name, operands[-1]) in (("add", 0), ("subtract", 0), ("multiply", 1)):
            return operands[0]
        if (name, operands[0]) == ("add", 0):
            return operands[1]
        target = self.create_variable()
        self.emit("compute", target.number, name, operands, array)
        return target

    def assign(self, target: Variable, source: Operand) -> Variable:
        """Copies `source` to `target`, and returns `target`."""
        self.emit("compute", target.number, "copy", (source,), 0)
        return target

    def copy(self, source: Operand) -> Variable:
        """Returns a new variable that holds the current value of `source`."""
        return self.assign(self.create_variable(), source)

    def require(self, condition: Operand) -> None:
        """Faults if `condition` is 0."""
        if condition == 0 or isinstance(condition, Variable):
            self.emit("if", condition, [], [("fault",)])

    def widen_types(self, key: Hashable, types: Types, is_read: bool = False) -> Types:
        """Adds `types` to those of the mutable variable `key`, and returns them all."""
        known = self.known_types.get(key, frozenset())
        self.is_stale |= is_read and not types <= known
        self.known_types[key] = known | types
        return known | types

    @contextmanager
    def enter_block(self, block: Block) -> Iterator[None]:
        """Emits into `block`, and then restores the current block and its reachability."""
        outer, was_reachable = self.block, self.is_reachable
        self.block = block
        yield
        self.block, self.is_reachable = outer, was_reachable

    @contextmanager
    def enter_loop(self, *header: object) -> Iterator[None]:
        """Emits a loop statement that starts with `header`, and then into its body."""
        body: Block = []
        self.emit(*header, body)
        outer, self._loop = self._loop, body
        with self.enter_block(body):
            yield
        self._loop = outer

    def create_iterator(self, run: Callable[[Consumer], None]) -> Stream:
        """Returns a stream that may be consumed only once, as a Python iterator is."""
        unused = [self._loop]

        def run_once(consume: Consumer) -> None:
            if not unused or unused.pop() is not self._loop:
                raise UnsupportedError("an iterator could be consumed more than once")
            run(consume)

        return Stream(run_once)

    def branch_bindings(self, condition: Operand, lower: Callable[[bool], Bindings]) -> Bindings:
        """Calls `lower` for each possible truth of `condition`, and merges what it returns."""
        if isinstance(condition, int):
            return lower(condition != 0)
        blocks: list[Block] = [[], []]
        edges: list[Edge] = []
        for outcome, block in zip((True, False), blocks, strict=True):
            with self.enter_block(block):
                bindings = lower(outcome)
                if self.is_reachable:
                    edges.append((block, len(block), bindings))
        if any(blocks) or len(edges) < 2:
            self.emit("if", condition, *blocks)
            return self.merge_edges(edges)
        # Without a branch, a condition that is not linear can be part of the gain of a range.
        return self.merge_edges(edges, condition)

    def branch(self, condition: Operand, lower: Callable[[bool], Value | None]) -> Value:
        """Like `branch_bindings`, for at most one value."""
        bindings = self.branch_bindings(condition, lambda outcome: {"": lower(outcome) or NONE})
        return bindings.get("", Scalar(0))

    def distribute(self, value: Value, lower: Callable[[Value], Value | None]) -> Value:
        """Calls `lower` on `value`, or in a branch for each option if it is a choice."""
        if not isinstance(value, Choice):
            return lower(value) or NONE

        def lower_from(index: int) -> Value:
            is_last = index + 1 == len(value.options)
            return self.branch(
                1 if is_last else self.compute("equal", value.selector, index),
                lambda is_chosen: (
                    self.distribute(value.options[index], lower)
                    if is_chosen
                    else lower_from(index + 1)
                ),
            )

        return lower_from(0)

    def merge_edges(self, edges: list[Edge], condition: Operand | None = None) -> Bindings:
        """Returns the names that every edge binds. A `condition` selects between two edges."""
        self.is_reachable = bool(edges)

        def merge_operands(operands: list[Operand]) -> Operand:
            if len(set(operands)) == 1:
                return operands[0]
            if condition is not None:
                return self.compute("select", condition, *operands)
            target = self.create_variable()
            for (block, index, _), operand in zip(edges, operands, strict=True):
                block.insert(index, ("compute", target.number, "copy", (operand,), 0))
            return target

        def merge_values(values: list[Value]) -> Value:
            if all(value is values[0] for value in values):
                return values[0]
            scalars = [value for value in values if isinstance(value, Scalar)]
            if scalars == values and len({value.types == STR for value in scalars}) == 1:
                types = frozenset(kind for value in scalars for kind in value.types)
                return Scalar(merge_operands([value.operand for value in scalars]), types)
            rows = [value for value in values if isinstance(value, Items)]
            if rows == values and len({(row.kind, len(row.items)) for row in rows}) == 1:
                columns = zip(*(row.items for row in rows), strict=True)
                return Items([merge_values(list(column)) for column in columns], rows[0].kind)
            return Choice(merge_operands(list(range(len(values)))), values)

        carried = [bindings for _, _, bindings in edges]
        return {
            name: merge_values([bindings[name] for bindings in carried])
            for name in (carried[0] if carried else ())
            if all(name in bindings for bindings in carried)
        }


class Exit:
    """A block that `break`, `continue` or `return` can leave. Creating it enters the block."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._label = builder.create_variable().number
        self._edges: list[Edge] = []
        self._outer = builder.block
        body: Block = []
        builder.emit("block", self._label, body)
        builder.block = body

    def jump(self, bindings: Bindings) -> None:
        """Leaves the block, carrying `bindings`."""
        builder = self._builder
        if builder.is_reachable:
            self._edges.append((builder.block, len(builder.block), dict(bindings)))
            builder.emit("exit", self._label)

    def close(self, bindings: Bindings) -> Bindings:
        """Ends the block with `bindings`, and returns their merge with those of every jump."""
        builder = self._builder
        if builder.is_reachable:
            self._edges.append((builder.block, len(builder.block), bindings))
        builder.block = self._outer
        return builder.merge_edges(self._edges)


class LoopState:
    """The mutable variables that carry `initial` from one iteration of a loop to the next."""

    def __init__(self, builder: Builder, key: Hashable, initial: Bindings) -> None:
        self._builder = builder
        self._keys: dict[Operand, Hashable] = {}
        self.bindings = {name: self._declare((key, name), value) for name, value in initial.items()}

    def _declare(self, key: Hashable, value: Value) -> Value:
        if isinstance(value, Items):
            items = [self._declare((key, index), item) for index, item in enumerate(value.items)]
            return Items(items, value.kind)
        if not isinstance(value, Scalar):
            return value
        variable = self._builder.copy(value.operand)
        self._keys[variable] = key
        return Scalar(variable, self._builder.widen_types(key, value.types))

    def store(self, bindings: Bindings) -> None:
        """Assigns `bindings` to the variables, all at once."""
        builder = self._builder
        if not builder.is_reachable:
            return
        pending = [(name, old, bindings.get(name)) for name, old in self.bindings.items()]
        copies = []
        while pending:
            name, old, new = pending.pop()
            match old, new:
                case Scalar(operand=Variable() as target), Scalar() if (old.types == STR) == (
                    new.types == STR
                ):
                    builder.widen_types(self._keys[target], new.types, is_read=True)
                    copies.append((target, builder.copy(new.operand)))
                case Items(), Items() if (old.kind, len(old.items)) == (new.kind, len(new.items)):
                    pending += [(name, *pair) for pair in zip(old.items, new.items, strict=True)]
                case _ if old is not new:
                    raise UnsupportedError(f"`{name}` changes its type or length in the loop")
        for target, source in copies:
            builder.assign(target, source)
