"""Lowers the functions of a game, whose inputs and outputs are states."""

from collections.abc import Hashable
from functools import partial
from typing import Literal, TypeAlias

from .._native import Program
from .arithmetic import convert_to_scalar
from .builder import Builder
from .data import Data
from .scopes import list_parameters
from .sequences import compute_truth, open_sequence, require_items, unpack_value
from .statements import Frame
from .values import (
    BOOL,
    INT,
    STR,
    Function,
    Items,
    Operand,
    Scalar,
    Types,
    UnsupportedError,
    Value,
    Variable,
    describe_value,
    is_integer_type,
)

Kind: TypeAlias = Literal["plain", "scored", "impartial"]

MAX_FIELD_COUNT = 12


class Rules:
    """The lowering of one game. Constant loops up to `unroll_limit` iterations are unrolled."""

    def __init__(self, kind: Kind, sample_state: object, data: Data, unroll_limit: int) -> None:
        fields = sample_state if type(sample_state) is tuple else (sample_state,)
        if not 1 <= len(fields) <= MAX_FIELD_COUNT or not all(
            is_integer_type(type(field)) for field in fields
        ):
            raise UnsupportedError(
                f"a state must be an integer, a bool, or a tuple of 1 to {MAX_FIELD_COUNT} of them"
            )
        self._kind = kind
        self._is_tuple = type(sample_state) is tuple
        self._field_count = len(fields)
        self._data = data
        self._unroll_limit = unroll_limit
        # The types of the fields are keyed by their indexes.
        self._known_types: dict[Hashable, Types] = {
            index: _add_plain_type(frozenset([type(field)])) for index, field in enumerate(fields)
        }
        self.bool_fields = [True] * len(fields)

    def compile_program(self, moves: Function, terminal_payoff: Function | None) -> Program:
        """Lowers both functions, and generates their code."""
        builder = self._lower_function(moves, is_payoff=False)
        payoff = None
        if terminal_payoff:
            payoff = self._lower_function(terminal_payoff, is_payoff=True).block
        return Program(self._field_count, self._data.arrays, builder.block, payoff)

    def _lower_function(self, function: Function, is_payoff: bool) -> Builder:
        while True:
            builder = Builder(self._data, self._field_count, self._known_types, self._unroll_limit)
            frame = Frame(builder, frozenset(), function.resolve, ())
            arguments = self._list_arguments(function)
            if is_payoff:
                result = frame.call_function(function, arguments, {})
                builder.emit("return", _convert_to_integer(builder, result).operand)
            else:
                emit_option = partial(self._emit_move, builder)
                frame.iterate_call(
                    function, arguments, partial(builder.distribute, lower=emit_option)
                )
            if not builder.is_stale:
                return builder

    def _list_arguments(self, function: Function) -> list[Value]:
        fields: list[Value] = [
            Scalar(Variable(index), self._known_types[index]) for index in range(self._field_count)
        ]
        parameters = list_parameters(function.node)[len(function.bound_arguments) :]
        required_count = sum(name not in function.defaults for name in parameters)
        if required_count <= 1:
            return [Items(fields)] if self._is_tuple else fields
        if required_count != len(fields):
            raise UnsupportedError(
                f"a state has {len(fields)} fields for {required_count} parameters"
            )
        return fields

    def _emit_move(self, builder: Builder, move: Value) -> None:
        if not builder.is_reachable:
            return
        if self._kind == "plain":
            builder.emit("move", self._read_state(builder, move), 0, 0)
            return
        items = require_items(builder, move)
        if self._kind == "impartial":
            fields = [field for part in items for field in self._read_state(builder, part)]
            builder.emit("parts", fields)
            return
        if open_sequence(builder, move).kind is not tuple or len(items) not in (2, 3):
            raise UnsupportedError("a move must be (successor, gain) or (successor, gain, again)")
        successor = self._read_state(builder, items[0])
        gain = _convert_to_integer(builder, items[1]).operand
        again = compute_truth(builder, items[2]) if items[2:] else 0
        builder.emit("move", successor, gain, again)

    def _read_state(self, builder: Builder, state: Value) -> list[Operand]:
        def check_tuple(option: Value) -> None:
            if isinstance(option, Scalar) or open_sequence(builder, option).kind is not tuple:
                raise UnsupportedError(f"a successor must be a tuple, not {describe_value(option)}")

        fields = [state]
        if self._is_tuple:
            builder.distribute(state, check_tuple)
            fields = unpack_value(builder, state, self._field_count)
        if not builder.is_reachable:
            return []
        scalars = [_convert_to_integer(builder, field) for field in fields]
        for index, scalar in enumerate(scalars):
            builder.widen_types(index, _add_plain_type(scalar.types), is_read=True)
            self.bool_fields[index] &= scalar.types == BOOL
        return [scalar.operand for scalar in scalars]


def _add_plain_type(types: Types) -> Types:
    """A NumPy scalar in a state can reach the rules unchanged, or converted to an `int`."""
    return types if types == BOOL else types | INT


def _convert_to_integer(builder: Builder, value: Value) -> Scalar:
    scalar = convert_to_scalar(builder, value)
    if scalar.types == STR:
        raise UnsupportedError("expected an integer, found str")
    return scalar
