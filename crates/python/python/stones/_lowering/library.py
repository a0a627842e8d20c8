"""Lowers calls of the built-in functions and of `math`."""

import ast
import math
import operator
from collections.abc import Callable
from functools import partial, reduce

from .arithmetic import (
    apply_operation,
    check_bounds,
    convert_to_index,
    convert_to_scalar,
    infer_types,
)
from .builder import Builder, LoopState
from .sequences import (
    Indexed,
    compute_truth,
    count_distinct,
    create_sequence,
    find_element,
    iterate_indexed,
    iterate_value,
    open_sequence,
    require_padded_items,
)
from .values import (
    BOOL,
    INT,
    MAX_INTEGER,
    MIN_INTEGER,
    STR,
    Choice,
    Consumer,
    Items,
    Operand,
    Padded,
    Range,
    Scalar,
    Set,
    Static,
    Stream,
    UnsupportedError,
    Value,
    Variable,
    View,
)


def call_library(
    builder: Builder,
    node: ast.Call,
    function: object,
    arguments: list[Value],
    keywords: dict[str, Value],
) -> Value:
    """Lowers the call `node` of `function`, which is identified by identity and not by name."""
    compute = builder.compute
    apply = partial(apply_operation, builder)
    name = _NAMES.get(id(function))
    if name in ("enumerate", "sum") and list(keywords) == ["start"] and len(arguments) == 1:
        arguments, keywords = [*arguments, keywords["start"]], {}
    match name, arguments, list(keywords):
        case "range", [_] | [_, _] | [_, _, _], []:
            bounds = [convert_to_index(builder, argument) for argument in arguments]
            start, stop, step = [0, bounds[0], 1] if len(bounds) == 1 else [*bounds, 1][:3]
            builder.require(compute("not_equal", step, 0))
            return Range(start, stop, step or 1, node.lineno)
        case "set", [iterable], []:
            return Set(count_distinct(builder, iterable))
        case "len", [Set(size=length) | Padded(length=length)], []:
            return Scalar(length)
        case "len", [value], []:
            return builder.distribute(value, lambda x: Scalar(open_sequence(builder, x).length))
        case "abs", [value], []:
            return apply(abs, lambda x: compute("maximum", x, compute("subtract", 0, x)), value)
        case "int", [value], []:
            return apply(int, lambda x: x, value)
        case "bool", [value], []:
            return Scalar(compute("not_equal", compute_truth(builder, value), 0), BOOL)
        case "ord", [Scalar() as value], [] if value.types == STR:
            return Scalar(value.operand)
        case "pow", [base, exponent], []:
            return apply(operator.pow, "power", base, exponent)
        case "divmod", [left, right], []:
            quotient = apply(operator.floordiv, "floor_divide", left, right)
            return Items([quotient, apply(operator.mod, "modulo", left, right)])
        case "isqrt", [value], []:
            return apply(math.isqrt, "square_root", value)
        case "gcd", [_, _, *_], []:
            return reduce(partial(apply, math.gcd, "gcd"), arguments)
        case "min" | "max", [_, _, *_], []:
            return reduce(partial(_choose_extreme, builder, f"{name}imum"), arguments)
        case "min" | "max", [iterable], [] | ["default"]:
            return _find_extreme(builder, f"{name}imum", iterable, keywords.get("default"))
        case "sum", [iterable], []:
            return builder.distribute(iterable, partial(_compute_sum, builder, node, Scalar(0)))
        case "sum", [iterable, initial], []:
            return builder.distribute(iterable, partial(_compute_sum, builder, node, initial))
        case "any", [iterable], []:
            return Scalar(find_element(builder, iterable, partial(compute_truth, builder)), BOOL)
        case "all", [iterable], []:
            has_false = find_element(
                builder, iterable, lambda x: compute("equal", compute_truth(builder, x), 0)
            )
            return Scalar(compute("equal", has_false, 0), BOOL)
        case "tuple" | "list" | "sorted", [Choice() as choice], _ if not isinstance(choice, Padded):
            return builder.distribute(
                choice, lambda option: call_library(builder, node, function, [option], keywords)
            )
        case "tuple" | "list", [iterable], []:
            items, length = require_padded_items(builder, iterable)
            return create_sequence(items, length, tuple if name == "tuple" else list)
        case "sorted", [iterable], [] | ["reverse"]:
            return _sort_value(builder, iterable, keywords.get("reverse", Scalar(0)))
        case "enumerate", [iterable, *rest], [] if len(rest) < 2:
            return _enumerate(builder, iterable, convert_to_index(builder, *rest or [Scalar(0)]))
        case "zip", [_, *_], []:
            sequences = [open_sequence(builder, argument) for argument in arguments]
            zipped = Indexed(
                zip,
                reduce(partial(compute, "minimum"), [each.length for each in sequences]),
                lambda index: Items([each.read(index) for each in sequences]),
                any(each.is_unrolled for each in sequences),
            )
            return builder.create_iterator(partial(iterate_indexed, builder, zipped))
        case "reversed", [value], []:
            sequence = open_sequence(builder, value)
            if sequence.kind not in (set, frozenset):
                last = compute("subtract", sequence.length, 1)
                reverse = sequence._replace(
                    read=lambda index: sequence.read(compute("subtract", last, index))
                )
                return builder.create_iterator(partial(iterate_indexed, builder, reverse))
    if name is None:
        raise UnsupportedError("it calls neither a plain Python function nor a supported built-in")
    raise UnsupportedError(f"`{name}` is not supported with these arguments")


_FUNCTIONS: list[Callable[..., object]] = [
    *(range, len, abs, int, bool, ord, pow, divmod, math.isqrt, math.gcd, min, max),
    *(sum, any, all, tuple, list, set, sorted, enumerate, zip, reversed),
]
_NAMES = {id(function): function.__name__ for function in _FUNCTIONS}


def _choose_extreme(builder: Builder, name: str, left: Value, right: Value) -> Scalar:
    left, right = convert_to_scalar(builder, left), convert_to_scalar(builder, right)
    infer_types(operator.lt, left.types, right.types)
    return Scalar(builder.compute(name, left.operand, right.operand), left.types | right.types)


def _find_extreme(builder: Builder, name: str, iterable: Value, default: Value | None) -> Value:
    if isinstance(iterable, Items) and iterable.items:
        return reduce(partial(_choose_extreme, builder, name), iterable.items)
    best, is_found = builder.copy(0), builder.copy(0)
    types: set[type] = set()

    def update_best(element: Value) -> None:
        scalar = convert_to_scalar(builder, element)
        types.update(scalar.types)
        extreme = builder.compute(name, best, scalar.operand)
        builder.assign(best, builder.compute("select", is_found, extreme, scalar.operand))
        builder.assign(is_found, 1)

    iterate_value(builder, iterable, update_best)
    result = Scalar(best, frozenset(types) or INT)
    infer_types(operator.lt, result.types, result.types)
    if default is None:
        builder.require(is_found)
        return result
    return builder.branch(is_found, {True: result, False: default}.get)


def _compute_sum(builder: Builder, node: ast.Call, initial: Value, iterable: Value) -> Value:
    add = partial(apply_operation, builder, operator.add, "add")
    total = convert_to_scalar(builder, initial)
    if isinstance(iterable, Items):
        return reduce(add, iterable.items, total)
    if isinstance(iterable, Static) and open_sequence(builder, iterable).length:
        iterable = builder.data.capture_sequence(iterable.content)
    if isinstance(iterable, View) and total.types == INT and total.operand == 0:
        result = _subtract_prefix_sums(builder, iterable)
        if result is not None:
            return result
    state = LoopState(builder, node, {"sum": total})
    iterate_value(builder, iterable, lambda x: state.store({"sum": add(state.bindings["sum"], x)}))
    return state.bindings["sum"]


def _subtract_prefix_sums(builder: Builder, view: View) -> Value | None:
    """Sums `view` in constant time, if it has integers of one type whose prefix sums fit."""
    compute, level = builder.compute, view.level
    if level.child is not None or len(level.types - BOOL) > 1:
        return None
    types = INT | infer_types(operator.add, INT, level.types)
    sums = builder.data.compute_prefix_sums(level.array)
    if sums is None:
        return None

    def subtract_ends(is_ordered: bool) -> Value:
        if not is_ordered:
            return Scalar(0)
        high = compute("load", compute("add", view.start, view.length), array=sums)
        total = compute("subtract", high, compute("load", view.start, array=sums))
        # NumPy's wrapping in the partial sums cancels out if the total is within bounds.
        check_bounds(builder, total, types)
        return Scalar(total, types)

    return builder.branch(compute("less_equal", 0, view.length), subtract_ends)


def _sort_value(builder: Builder, iterable: Value, reverse: Value) -> Value:
    """Sorts by insertion, without branches."""
    is_reversed = convert_to_index(builder, reverse)
    if isinstance(is_reversed, Variable) or is_reversed not in (0, 1):
        raise UnsupportedError("`reverse` must be a constant bool")
    first, second = ("maximum", "minimum") if is_reversed else ("minimum", "maximum")
    items, length = require_padded_items(builder, iterable)
    if isinstance(length, Variable):
        # The padding must stay at the end.
        padding = MIN_INTEGER if is_reversed else MAX_INTEGER
        for index, item in enumerate(items):
            scalar = convert_to_scalar(builder, item)
            is_element = builder.compute("less", index, length)
            operand = builder.compute("select", is_element, scalar.operand, padding)
            items[index] = Scalar(operand, scalar.types)
    for end in range(1, len(items)):
        for index in range(end, 0, -1):
            pair = items[index - 1 : index + 1]
            items[index - 1] = _choose_extreme(builder, first, *pair)
            items[index] = _choose_extreme(builder, second, *pair)
    return create_sequence(items, length, list)


def _enumerate(builder: Builder, iterable: Value, start: Operand) -> Value:
    if isinstance(iterable, Stream):

        def run(consume: Consumer) -> None:
            counter = builder.copy(start)

            def count_element(element: Value) -> None:
                index = builder.copy(counter)
                builder.assign(counter, builder.compute("add", index, 1))
                consume(Items([Scalar(index), element]))

            iterable.run(count_element)

        return builder.create_iterator(run)
    sequence = open_sequence(builder, iterable)
    numbered = sequence._replace(
        read=lambda index: Items(
            [Scalar(builder.compute("add", start, index)), sequence.read(index)]
        )
    )
    return builder.create_iterator(partial(iterate_indexed, builder, numbered))
