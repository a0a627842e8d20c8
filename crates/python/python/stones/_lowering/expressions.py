"""Lowers expressions, in Python's order of evaluation."""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType
from typing import Self

from .arithmetic import Operation, apply_operation
from .builder import Bindings, Builder
from .library import call_library
from .mutation import get_ownership_key
from .scopes import (
    inspect_scope,
    list_assigned_names,
    list_parameters,
    load_function,
    read_attribute,
)
from .sequences import (
    collect_items,
    compare_equal,
    compute_truth,
    concatenate_values,
    get_sequence_type,
    index_value,
    iterate_value,
    repeat_value,
    replace_item,
    require_items,
    search_value,
    slice_value,
    unpack_value,
)
from .source import FunctionNode
from .values import (
    BOOL,
    NONE,
    Consumer,
    Function,
    Items,
    Operand,
    Padded,
    Scalar,
    Static,
    Stream,
    UnsupportedError,
    Value,
    describe_value,
    wrap_object,
)

_BINARY_OPERATORS: dict[type, tuple[Operation, str]] = {
    ast.Add: (operator.add, "add"),
    ast.Sub: (operator.sub, "subtract"),
    ast.Mult: (operator.mul, "multiply"),
    ast.FloorDiv: (operator.floordiv, "floor_divide"),
    ast.Mod: (operator.mod, "modulo"),
    ast.Pow: (operator.pow, "power"),
    ast.LShift: (operator.lshift, "shift_left"),
    ast.RShift: (operator.rshift, "shift_right"),
    ast.BitAnd: (operator.and_, "and"),
    ast.BitOr: (operator.or_, "or"),
    ast.BitXor: (operator.xor, "xor"),
}
_METHODS = {name: operator.methodcaller(name) for name in ("bit_count", "bit_length")}


class Evaluator(ABC):
    """The names of one scope, and the lowering of its expressions.

    A nested scope reads a snapshot of `bindings`. While it can still run, its free names are in
    `captured_names`, and assigning to them is not supported.
    """

    def __init__(
        self,
        builder: Builder,
        local_names: frozenset[str],
        resolve: Callable[[str], Value],
        callers: tuple[FunctionNode, ...],
    ) -> None:
        self.builder = builder
        self.local_names = local_names
        self.resolve = resolve
        self.callers = callers
        self.bindings: Bindings = {}
        self.captured_names: dict[object, set[str]] = {}

    @abstractmethod
    def call_function(
        self, function: Function, arguments: list[Value], keywords: Bindings
    ) -> Value:
        """Inlines a call of `function`."""

    def create_scope(self, names: frozenset[str], resolve: Callable[[str], Value]) -> Self:
        """Returns an empty scope in which `names` are local."""
        return type(self)(self.builder, names, resolve, self.callers)

    def look_up(self, bindings: Bindings, name: str) -> Value:
        """Returns the value of `name`, given the `bindings` of this scope."""
        if name not in self.local_names:
            return self.resolve(name)
        if name not in bindings:
            raise UnsupportedError(f"`{name}` may be unassigned here")
        return bindings[name]

    def bind_name(self, name: str, value: Value) -> None:
        """Assigns `value` to the local `name`."""
        if any(name in names for names in self.captured_names.values()):
            raise UnsupportedError(f"`{name}` is assigned after a nested scope has captured it")
        self.bindings[name] = value
        self.bindings.pop(get_ownership_key(name), None)

    def mutate_list(self, name: str, update: Callable[[list[Value]], Value]) -> None:
        """Changes the list `name` in place to what `update` returns for its elements."""
        key = get_ownership_key(name)
        if key not in self.bindings:
            raise UnsupportedError(
                f"`{name}` can be changed in place only if it is a new list with no other reference"
            )

        def update_option(option: Value) -> Value:
            if get_sequence_type(option) is not list:
                raise UnsupportedError(f"expected a list, found {describe_value(option)}")
            return update(require_items(self.builder, option))

        value = self.look_up(self.bindings, name)
        self.bind_name(name, self.builder.distribute(value, update_option))
        self.bindings[key] = NONE

    def assign_item(self, name: str, index: Value, item: Value) -> None:
        """Lowers `name[index] = item`."""
        self.mutate_list(
            name, lambda old: Items(replace_item(self.builder, old, index, item), list)
        )

    def assign_target(self, target: ast.expr, value: Value) -> None:
        """Assigns `value` to a name or to an element of a list, or unpacks it."""
        match target:
            case ast.Name(id=name):
                self.bind_name(name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                items = unpack_value(self.builder, value, len(targets))
                for inner, item in zip(targets, items, strict=True):
                    self.assign_target(inner, item)
            case ast.Subscript(ast.Name(name), index) if not isinstance(index, ast.Slice):
                self.assign_item(name, self.evaluate(index), value)
            case _:
                raise UnsupportedError("only names and elements of a named list can be assigned")

    def evaluate(self, node: ast.expr, is_consumed: bool = False) -> Value:
        """Lowers `node`. `is_consumed` promises that the result is at once iterated to its end."""
        try:
            return self._evaluate(node, is_consumed)
        except UnsupportedError as error:
            error.node = error.node or node
            raise

    def evaluate_truth(self, node: ast.expr) -> Operand:
        """Lowers `node` as a condition."""
        return compute_truth(self.builder, self.evaluate(node))

    def _evaluate(self, node: ast.expr, is_consumed: bool) -> Value:
        builder = self.builder
        match node:
            case ast.Name(id=name):
                return self.look_up(self.bindings, name)
            case ast.Constant(value=content):
                return wrap_object(content)
            case ast.BinOp(left, op, right):
                is_consumed = is_consumed and isinstance(op, ast.Add)
                first = self.evaluate(left, is_consumed)
                return self.apply_binary(op, first, self.evaluate(right, is_consumed))
            case ast.Tuple(elts=elements) | ast.List(elts=elements):
                return self._evaluate_display(elements, tuple if type(node) is ast.Tuple else list)
            case ast.Call():
                return self._evaluate_call(node, is_consumed)
            case ast.Compare(left, ops, comparators):
                return self._compare_chain(self.evaluate(left), ops, comparators)
            case ast.UnaryOp(ast.Not(), operand):
                return Scalar(builder.compute("equal", self.evaluate_truth(operand), 0), BOOL)
            case ast.UnaryOp(ast.UAdd(), operand):
                return apply_operation(builder, operator.pos, "copy", self.evaluate(operand))
            case ast.UnaryOp(op, operand):
                is_negation = isinstance(op, ast.USub)
                lowering = partial(builder.compute, "subtract", 0 if is_negation else -1)
                operation = operator.neg if is_negation else operator.invert
                return apply_operation(builder, operation, lowering, self.evaluate(operand))
            case ast.BoolOp(op, operands):
                return self._short_circuit(isinstance(op, ast.And), operands)
            case ast.IfExp(test, body, orelse):
                return builder.branch(
                    self.evaluate_truth(test),
                    lambda is_true: self.evaluate(body if is_true else orelse, is_consumed),
                )
            case ast.Subscript(base, ast.Slice(lower, upper, step)):
                value = self.evaluate(base)
                bounds = [self.evaluate(part) if part else NONE for part in (lower, upper, step)]
                if isinstance(value, Padded):
                    return slice_value(builder, value, bounds)
                return builder.distribute(value, lambda x: slice_value(builder, x, bounds))
            case ast.Subscript(base, position):
                value, index = self.evaluate(base), self.evaluate(position)
                return builder.distribute(value, lambda x: index_value(builder, x, index))
            case ast.Attribute(base, name):
                value = self.evaluate(base)
                if isinstance(value, Static):
                    return read_attribute(value.content, name)
                raise UnsupportedError(f"`{name}` of {describe_value(value)} is not supported")
            case ast.GeneratorExp() | ast.ListComp():
                return self._evaluate_comprehension(node, is_consumed)
            case ast.Lambda():
                return self.define_function(node)
        raise UnsupportedError("this kind of expression is not supported")

    def apply_binary(self, op: ast.operator, left: Value, right: Value) -> Value:
        """Lowers an arithmetic operator, or the concatenation or repetition of tuples or lists."""
        builder = self.builder
        if type(op) not in _BINARY_OPERATORS:
            raise UnsupportedError("the operator is not an integer operator")
        if isinstance(op, ast.Mult):
            for sequence, count in ((left, right), (right, left)):
                if (kind := get_sequence_type(sequence)) and isinstance(count, Scalar):
                    return repeat_value(builder, sequence, count, kind)
        kind = get_sequence_type(left) if isinstance(op, ast.Add) else None
        if kind is None or kind is not get_sequence_type(right):
            return apply_operation(builder, *_BINARY_OPERATORS[type(op)], left, right)
        if kind is tuple or isinstance(left, Items | Padded) and isinstance(right, Items | Padded):
            return concatenate_values(builder, left, right, kind)

        def run(consume: Consumer) -> None:
            iterate_value(builder, left, consume)
            iterate_value(builder, right, consume)

        return Stream(run, is_list=True)

    def define_function(self, node: FunctionNode) -> Function:
        """Lowers a nested `def` or a `lambda`."""
        parameters = list_parameters(node)
        names = parameters[len(parameters) - len(node.args.defaults) :]
        names += [parameter.arg for parameter in node.args.kwonlyargs]
        pairs = zip(names, node.args.defaults + node.args.kw_defaults, strict=True)
        defaults = {name: self.evaluate(default) for name, default in pairs if default}
        if any(isinstance(default, Stream) for default in defaults.values()):
            raise UnsupportedError("a default must not be an iterator")
        self.captured_names[object()] = _list_names(node) - inspect_scope(node).local_names
        return Function(node, partial(self.look_up, dict(self.bindings)), defaults)

    def _evaluate_display(self, nodes: list[ast.expr], kind: type) -> Value:
        if not any(isinstance(node, ast.Starred) for node in nodes):
            return Items(self._evaluate_elements(nodes), kind)
        result: Value = Items([], kind)
        for node in nodes:
            if isinstance(node, ast.Starred):
                tail = self.evaluate(node.value)
            else:
                tail = Items([self.evaluate(node)])
            result = concatenate_values(self.builder, result, tail, kind)
        return result

    def _evaluate_elements(self, nodes: list[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += require_items(self.builder, self.evaluate(node.value))
            else:
                values.append(self.evaluate(node))
        return values

    def _short_circuit(self, is_and: bool, nodes: list[ast.expr]) -> Value:
        first = self.evaluate(nodes[0])
        if len(nodes) == 1:
            return first
        return self.builder.branch(
            compute_truth(self.builder, first),
            lambda is_true: self._short_circuit(is_and, nodes[1:]) if is_true == is_and else first,
        )

    def _compare_chain(self, left: Value, ops: list[ast.cmpop], nodes: list[ast.expr]) -> Value:
        node = nodes[0]
        if isinstance(node, ast.Set) and len(ops) == 1 and isinstance(ops[0], ast.In | ast.NotIn):
            right: Value = Items(self._evaluate_elements(node.elts), set)
        else:
            right = self.evaluate(node)
        result = self._compare(ops[0], left, right)
        if len(ops) == 1:
            return result
        return self.builder.branch(
            result.operand,
            lambda is_true: self._compare_chain(right, ops[1:], nodes[1:]) if is_true else result,
        )

    def _compare(self, op: ast.cmpop, left: Value, right: Value) -> Scalar:
        builder = self.builder
        match op:
            case ast.Lt() | ast.Gt():
                pair = (left, right) if isinstance(op, ast.Lt) else (right, left)
                return apply_operation(builder, operator.lt, "less", *pair)
            case ast.LtE() | ast.GtE():
                pair = (left, right) if isinstance(op, ast.LtE) else (right, left)
                return apply_operation(builder, operator.le, "less_equal", *pair)
            case ast.Eq() | ast.NotEq():
                result = compare_equal(builder, left, right)
            case ast.In() | ast.NotIn():
                result = Scalar(search_value(builder, left, right), BOOL)
            case _ if right is NONE:
                is_none = builder.distribute(left, lambda option: wrap_object(option is NONE))
                result = Scalar(compute_truth(builder, is_none), BOOL)
            case _:
                raise UnsupportedError("`is` can compare only with None")
        if isinstance(op, ast.Eq | ast.In | ast.Is):
            return result
        return Scalar(builder.compute("equal", result.operand, 0), result.types)

    def _evaluate_call(self, node: ast.Call, is_consumed: bool) -> Value:
        builder = self.builder
        match node:
            case ast.Call(ast.Attribute(base, name), [], []) if name in _METHODS:
                return apply_operation(builder, _METHODS[name], name, self.evaluate(base))
        callee = self.evaluate(node.func)
        content = callee.content if isinstance(callee, Static) else None
        if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            is_conversion = is_consumed and content is list and not node.keywords
            is_reduction = content is sum or content is min or content is max
            argument = self.evaluate(node.args[0], is_conversion or is_reduction)
            if is_conversion:
                return Stream(partial(iterate_value, builder, argument), is_list=True)
            arguments = [argument]
        else:
            arguments = self._evaluate_elements(node.args)
        keywords = {keyword.arg or "**": self.evaluate(keyword.value) for keyword in node.keywords}
        if type(content) in (FunctionType, MethodType):
            callee = load_function(content)
        if isinstance(callee, Function):
            return self.call_function(callee, arguments, keywords)
        return call_library(builder, node, content, arguments, keywords)

    def _evaluate_comprehension(
        self, node: ast.GeneratorExp | ast.ListComp, is_consumed: bool
    ) -> Value:
        builder, clauses = self.builder, node.generators
        # A list is lowered again at each use, and so is the iterator that it consumes.
        is_lazy = isinstance(node, ast.GeneratorExp)
        outermost = self.evaluate(clauses[0].iter) if is_lazy else None
        names = frozenset(list_assigned_names(clause.target for clause in clauses))
        resolve = partial(self.look_up, dict(self.bindings))

        def run(consume: Consumer) -> None:
            scope = self.create_scope(names, resolve)

            def lower_clause(index: int, iterable: Value) -> None:
                def lower_element(element: Value) -> None:
                    scope.assign_target(clauses[index].target, element)
                    lower_filters(index, clauses[index].ifs)

                outer = dict(scope.bindings)
                if list_assigned_names([clauses[index].target]) & outer.keys():
                    raise UnsupportedError("two clauses assign the same name")
                iterate_value(builder, iterable, lower_element)
                scope.bindings = outer

            def lower_filters(index: int, filters: list[ast.expr]) -> None:
                if filters:
                    builder.branch(
                        scope.evaluate_truth(filters[0]),
                        lambda is_true: lower_filters(index, filters[1:]) if is_true else None,
                    )
                elif index + 1 < len(clauses):
                    lower_clause(index + 1, scope.evaluate(clauses[index + 1].iter))
                else:
                    consume(scope.evaluate(node.elt))

            outer_scope = self.create_scope(frozenset(), resolve)
            lower_clause(0, outermost or outer_scope.evaluate(clauses[0].iter))
            self.captured_names.pop(run, None)
            # An element can be a function or a generator that reads this scope later.
            for key, captured in scope.captured_names.items():
                self.captured_names[key] = captured - names

        if is_lazy:
            self.captured_names[run] = _list_names(node) - names
            return builder.create_iterator(run)
        stream = Stream(run, is_list=True)
        # A list is built at once, so its faults must occur even if its consumer stops early.
        items = None if is_consumed else collect_items(builder, stream)
        return stream if items is None else Items(items, list)


def _list_names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
