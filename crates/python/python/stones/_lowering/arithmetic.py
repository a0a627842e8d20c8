"""Lowers operations on scalars.

The Python type of a result comes from applying the operation to samples of its operands' types.
NumPy integers wrap around, so a result of such a type faults outside the bounds of that type.
"""

import operator
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

from .builder import Builder
from .values import (
    INT,
    NONE,
    STR,
    Operand,
    Scalar,
    Types,
    UnsupportedError,
    Value,
    describe_value,
    is_integer_type,
    is_numpy_type,
)

Operation = Callable[..., Any]

# On NumPy bools, other operations differ from those on the integers 0 and 1.
_LOGICAL_OPERATIONS = (operator.and_, operator.or_, operator.xor, abs)
_COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne)


def convert_to_scalar(builder: Builder, value: Value) -> Scalar:
    """Returns `value` as a scalar. If a function has returned None instead, the code faults."""

    def convert(option: Value) -> Value:
        if option is NONE and value is not NONE:
            builder.emit("fault")
        elif not isinstance(option, Scalar):
            raise UnsupportedError(f"expected an integer, found {describe_value(option)}")
        return option

    result = builder.distribute(value, convert)
    if not isinstance(result, Scalar):
        raise UnsupportedError(f"expected an integer, found {describe_value(value)}")
    return result


def convert_to_index(builder: Builder, value: Value) -> Operand:
    """Returns `value` as an index, or as a bound of a range or a slice."""
    scalar = convert_to_scalar(builder, value)
    if not all(kind in (int, bool) or is_numpy_type(kind, "integer") for kind in scalar.types):
        raise UnsupportedError(f"expected an index, found {describe_value(scalar)}")
    return scalar.operand


@lru_cache(maxsize=1024)
def infer_types(operation: Operation, *operand_types: Types) -> Types:
    """Returns the types that `operation` can give for operands of `operand_types`."""
    results = set()
    for kinds in product(*operand_types):
        try:
            with warnings.catch_warnings(action="ignore"):
                result = type(operation(*(kind(1) for kind in kinds)))
        except (TypeError, ValueError, AttributeError):
            result = object
        is_supported = is_integer_type(result)
        if str in kinds:
            is_supported = operation in _COMPARISONS and all(each == STR for each in operand_types)
        elif is_numpy_type(result, "bool", "bool_"):
            is_supported = operation in _LOGICAL_OPERATIONS + _COMPARISONS
        if not is_supported:
            names = " and ".join(kind.__name__ for kind in kinds)
            raise UnsupportedError(f"the operation is not supported on {names}")
        results.add(result)
    return frozenset(results)


def check_bounds(builder: Builder, operand: Operand, types: Types) -> None:
    """Faults unless `operand` fits each NumPy integer type among `types`."""
    for kind in types - INT:
        if is_numpy_type(kind, "integer"):
            dtype = kind(0).dtype
            count = 1 << 8 * dtype.itemsize
            low = -count // 2 if dtype.kind == "i" else 0
            builder.compute("check", operand, low, low + count - 1)


def apply_operation(
    builder: Builder, operation: Operation, lowering: str | Callable[..., Operand], *values: Value
) -> Scalar:
    """Lowers the Python `operation` to the IR operator, or the function, `lowering`."""
    scalars = [convert_to_scalar(builder, value) for value in values]
    types = infer_types(operation, *(scalar.types for scalar in scalars))
    for scalar in scalars:
        if scalar.types != types or len(types) > 1:
            check_bounds(builder, scalar.operand, types)
    operands = [scalar.operand for scalar in scalars]
    if isinstance(lowering, str):
        result = builder.compute(lowering, *operands)
    else:
        result = lowering(*operands)
    check_bounds(builder, result, types)
    return Scalar(result, types)
