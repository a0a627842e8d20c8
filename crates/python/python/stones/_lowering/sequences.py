"""Lowers iteration, indexing, slicing and comparison of sequences."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from .arithmetic import apply_operation, convert_to_index, convert_to_scalar
from .builder import Builder, Exit
from .data import Members, is_array_type, is_sequence_type
from .values import (
    BOOL,
    FALSE,
    NONE,
    STR,
    TRUE,
    Choice,
    Consumer,
    Items,
    Operand,
    Padded,
    Prefix,
    Range,
    Scalar,
    Static,
    Stream,
    UnsupportedError,
    Value,
    Variable,
    View,
    describe_value,
    wrap_object,
)

# Loops over captured sequences up to this length are unrolled.
_MAX_SHORT_LENGTH = 4
_MAX_FIXED_LENGTH = 32
# Beyond this length, scanning a set would be slower than Python's hashing.
_MAX_SCAN_LENGTH = 64
_UNORDERED_TYPES = (set, frozenset, dict)


class Indexed(NamedTuple):
    """A sequence of type `kind`. `read` takes an index that is known to be valid."""

    kind: type
    length: Operand
    read: Callable[[Operand], Value]
    is_unrolled: bool = False
    line: int | None = None


def open_sequence(builder: Builder, value: Value) -> Indexed:
    """Gives access by index to the elements that iterating over `value` gives."""
    compute = builder.compute
    match value:
        case Scalar() if value.types == STR:
            return Indexed(str, 1, lambda _: value, True)
        case Items(items=items):
            return Indexed(value.kind, len(items), lambda k: _select_item(builder, items, k), True)
        case Padded(items=items):
            return Indexed(value.kind, value.length, lambda k: _select_item(builder, items, k))
        case View():
            length = compute("maximum", value.length, 0) if value.is_slice else value.length
            return Indexed(value.kind, length, lambda index: _read_view(builder, value, index))
        case Range(start=start, stop=stop, step=step):
            floor = compute("floor_divide", compute("subtract", start, stop), step)
            return Indexed(
                range,
                compute("maximum", compute("subtract", 0, floor), 0),
                lambda index: Scalar(compute("add", start, compute("multiply", index, step))),
                line=value.line,
            )
        case Static(content=content) if _is_collection(content):

            def read_element(index: Operand) -> Value:
                if isinstance(index, int) and index < len(content):
                    is_ordered = type(content) not in _UNORDERED_TYPES
                    return wrap_object((content if is_ordered else list(content))[index])
                return _read_view(builder, builder.data.capture_sequence(content), index)

            is_short = len(content) <= _MAX_SHORT_LENGTH
            return Indexed(type(content), len(content), read_element, is_short)
    raise UnsupportedError(f"expected a sequence, found {describe_value(value)}")


def _is_collection(content: object) -> bool:
    return is_sequence_type(type(content)) or type(content) in _UNORDERED_TYPES


def _select_item(builder: Builder, items: list[Value], index: Operand) -> Value:
    if isinstance(index, int) or not items:
        return items[index] if isinstance(index, int) and index < len(items) else Scalar(0)
    result = items[-1]
    for position, item in enumerate(items[:-1]):
        is_chosen = builder.compute("equal", index, position)
        result = builder.branch(is_chosen, {True: item, False: result}.get)
    return result


def _read_view(builder: Builder, view: View, index: Operand) -> Value:
    compute, level = builder.compute, view.level
    position = compute("add", view.start, index)
    if level.child is None:
        return Scalar(compute("load", position, array=level.array), level.types)
    if level.stride is not None:
        start = compute("multiply", position, level.stride)
        return View(level.child, start, level.stride, level.kind)
    start = compute("load", position, array=level.array)
    stop = compute("load", compute("add", position, 1), array=level.array)
    return View(level.child, start, compute("subtract", stop, start), level.kind)


def iterate_indexed(builder: Builder, sequence: Indexed, consume: Consumer) -> None:
    """Emits a loop over `sequence`, or its unrolled iterations."""
    length = sequence.length
    if isinstance(length, int) and (sequence.is_unrolled or length <= builder.unroll_limit):
        for index in range(length):
            if builder.is_reachable:
                consume(sequence.read(index))
        return
    counter = builder.create_variable()
    with builder.enter_loop("for", counter.number, 0, length, 1, sequence.line):
        consume(sequence.read(counter))


def iterate_value(builder: Builder, value: Value, consume: Consumer) -> None:
    """Emits the iteration over `value`. `consume` emits the code for one element."""
    match value:
        case _ if not builder.is_reachable:
            pass
        case Choice() if not isinstance(value, Padded):
            builder.distribute(value, lambda option: iterate_value(builder, option, consume))
        case Static(content=None):
            builder.emit("fault")
        case Stream():
            value.run(consume)
        case Range(start=int(), stop=int(), step=int()) if builder.unroll_limit:
            iterate_indexed(builder, open_sequence(builder, value), consume)
        case Range(start=start, stop=stop, step=int(step)):
            counter = builder.create_variable()
            with builder.enter_loop("for", counter.number, start, stop, step, value.line):
                consume(Scalar(counter))
        case _:
            iterate_indexed(builder, open_sequence(builder, value), consume)


def collect_items(builder: Builder, value: Value) -> list[Value] | None:
    """Emits the iteration over `value`, and returns its elements if their count is fixed."""
    if isinstance(value, Items):
        return list(value.items)
    if not isinstance(value, Stream | Choice):
        sequence = open_sequence(builder, value)
        if isinstance(sequence.length, int) and sequence.length <= _MAX_FIXED_LENGTH:
            return [sequence.read(index) for index in range(sequence.length)]
        return None
    outer = builder.block
    found: list[tuple[Value, bool]] = []
    iterate_value(builder, value, lambda item: found.append((item, builder.block is outer)))
    return [item for item, _ in found] if all(is_fixed for _, is_fixed in found) else None


def require_items(builder: Builder, value: Value) -> list[Value]:
    """Returns the elements of `value`, whose count must be fixed."""
    items = collect_items(builder, value)
    if items is None:
        raise UnsupportedError(f"the length must be a constant of at most {_MAX_FIXED_LENGTH}")
    return items


def require_padded_items(builder: Builder, value: Value) -> tuple[list[Value], Operand]:
    """Returns a list that starts with the elements of `value`, and the count of those."""
    if isinstance(value, Padded):
        return list(value.items), value.length
    items = require_items(builder, value)
    return items, len(items)


def create_sequence(items: list[Value], length: Operand, kind: type) -> Value:
    """Returns the sequence of the first `length` of `items`."""
    if isinstance(length, int):
        return Items(items[:length], kind)
    return Padded(items, length, kind) if items else Items([], kind)


def get_sequence_type(value: Value) -> type | None:
    """Returns `list` or `tuple` if `value` is one."""
    if isinstance(value, Stream):
        return list if value.is_list else None
    kind = type(value.content) if isinstance(value, Static) else getattr(value, "kind", None)
    return kind if kind in (list, tuple) else None


def concatenate_values(builder: Builder, left: Value, right: Value, kind: type) -> Value:
    """Returns the elements of `left` and then those of `right`, in a sequence of type `kind`."""
    head, head_length = require_padded_items(builder, left)
    tail, tail_length = require_padded_items(builder, right)
    items = head + tail
    if isinstance(head_length, Variable) and tail:
        for index in range(len(items)):
            item = _select_item(builder, tail, builder.compute("subtract", index, head_length))
            if index < len(head):
                is_in_head = builder.compute("less", index, head_length)
                item = builder.branch(is_in_head, {True: head[index], False: item}.get)
            items[index] = item
    return create_sequence(items, builder.compute("add", head_length, tail_length), kind)


def repeat_value(builder: Builder, value: Value, count: Scalar, kind: type) -> Value:
    """Lowers `value * count`. The code faults on a length above `_MAX_FIXED_LENGTH`."""
    if not count.types <= {int, bool}:
        raise UnsupportedError(f"the count must be an int, not {describe_value(count)}")
    items = require_items(builder, value)
    max_count = _MAX_FIXED_LENGTH // max(len(items), 1)
    if isinstance(count.operand, int) and count.operand > max_count:
        raise UnsupportedError(f"the length must be at most {_MAX_FIXED_LENGTH}")
    builder.require(builder.compute("less_equal", count.operand, max_count))
    length = builder.compute("multiply", builder.compute("maximum", count.operand, 0), len(items))
    return create_sequence(items * max_count, length, kind)


def replace_item(builder: Builder, items: list[Value], index: Value, item: Value) -> list[Value]:
    """Returns a copy of `items` that has `item` at `index`."""
    position = builder.compute("index", convert_to_index(builder, index), len(items))
    _prefer_unrolling(builder, position)
    return [
        builder.branch(builder.compute("equal", position, k), {True: item, False: old}.get)
        for k, old in enumerate(items)
    ]


def _prefer_unrolling(builder: Builder, *indexes: Operand | None) -> None:
    """Fails the attempt without unrolling, since constant indexes give faster code."""
    if not builder.unroll_limit and any(isinstance(index, Variable) for index in indexes):
        raise UnsupportedError("an index is not constant")


def count_distinct(builder: Builder, value: Value) -> Operand:
    """Lowers `len(set(value))`."""
    compute = builder.compute
    items, length = require_padded_items(builder, value)
    if not all(map(_is_hashable, items)):
        raise UnsupportedError("the elements of a set must be integers, or tuples of them")
    count: Operand = 0
    for index, item in enumerate(items):
        is_new = compute("equal", search_value(builder, item, Items(items[:index])), 0)
        count = compute("add", count, compute("and", is_new, compute("less", index, length)))
    return count


def unpack_value(builder: Builder, value: Value, count: int) -> list[Value]:
    """Returns the `count` elements of `value`. The code faults on another length."""

    def unpack(option: Value) -> Value:
        if isinstance(option, Stream):
            option = Items(require_items(builder, option))
        sequence = open_sequence(builder, option)
        if isinstance(sequence.length, int) and sequence.length != count:
            if not isinstance(option, Prefix):
                raise UnsupportedError(f"expected {count} elements, found {sequence.length}")
            builder.emit("fault")
        builder.require(builder.compute("equal", sequence.length, count))
        return Items([sequence.read(index) for index in range(count)])

    result = builder.distribute(value, unpack)
    return result.items if isinstance(result, Items) else [result] * count


def index_value(builder: Builder, value: Value, index: Value) -> Value:
    """Lowers `value[index]`."""
    if isinstance(value, Static) and type(value.content) is dict:
        if isinstance(index, Scalar) and isinstance(index.operand, int):
            constant = chr(index.operand) if index.types == STR else index.operand
            if constant in value.content:
                return wrap_object(value.content[constant])
        view = builder.data.capture_mapping(value.content)
        key = convert_to_index(builder, index)
        builder.require(search_value(builder, Scalar(key), value))
        return _read_view(builder, view, builder.compute("index", key, view.length))
    sequence = open_sequence(builder, value)
    if sequence.kind in _UNORDERED_TYPES:
        raise UnsupportedError(f"indexing this {sequence.kind.__name__} is not supported")
    if is_array_type(sequence.kind):
        if isinstance(index, Items) and index.kind is tuple:
            for coordinate in index.items:
                value = index_value(builder, value, convert_to_scalar(builder, coordinate))
            return value
        if bool in convert_to_scalar(builder, index).types:
            raise UnsupportedError("NumPy treats a bool index as a mask")
    position = builder.compute("index", convert_to_index(builder, index), sequence.length)
    return sequence.read(position)


def slice_value(builder: Builder, value: Value, bounds: list[Value]) -> Value:
    """Lowers `value[start:stop:step]`, where `bounds` holds those three."""
    compute = builder.compute
    start, stop, step = (None if x is NONE else convert_to_index(builder, x) for x in bounds)
    sequence = open_sequence(builder, value)
    if isinstance(value, Items) and step != 0:
        if (
            isinstance(start, int | None)
            and isinstance(stop, int | None)
            and isinstance(step, int | None)
        ):
            return Items(value.items[start:stop:step], value.kind)
        _prefer_unrolling(builder, start, stop)
    if isinstance(value, Static) and is_sequence_type(sequence.kind):
        value = builder.data.capture_sequence(value.content)
    if not isinstance(value, View | Items | Padded) or value.kind in _UNORDERED_TYPES:
        raise UnsupportedError(f"slicing this {describe_value(value)} is not supported")
    if step not in (None, 1):
        raise UnsupportedError("the step of this slice must be 1")

    def clamp_bound(bound: Operand) -> Operand:
        from_end = compute("maximum", compute("add", compute("minimum", bound, 0), length), 0)
        from_start = compute("minimum", bound, length)
        return compute("select", compute("less", bound, 0), from_end, from_start)

    length = sequence.length
    low = 0 if start is None else clamp_bound(start)
    high = length if stop is None else clamp_bound(stop)
    if isinstance(value, Items | Padded):
        max_count = len(value.items) - (low if isinstance(low, int) else 0)
        items = [sequence.read(compute("add", low, index)) for index in range(max_count)]
        count = compute("maximum", compute("subtract", high, low), 0)
        return create_sequence(items, count, value.kind)
    offset = compute("add", value.start, low)
    return View(value.level, offset, compute("subtract", high, low), value.kind, is_slice=True)


def compute_truth(builder: Builder, value: Value) -> Operand:
    """Returns an operand that is not 0 if `value` is true."""

    def convert(option: Value) -> Value:
        if isinstance(option, Scalar):
            return TRUE if option.types == STR else option
        if option is NONE:
            return FALSE
        sequence = open_sequence(builder, option)
        if is_array_type(sequence.kind):
            raise UnsupportedError("the truth of an array is not supported")
        return Scalar(sequence.length)

    return convert_to_scalar(builder, builder.distribute(value, convert)).operand


def compare_equal(builder: Builder, left: Value, right: Value) -> Scalar:
    """Lowers `left == right`."""
    if isinstance(left, Scalar) and isinstance(right, Scalar):
        return apply_operation(builder, operator.eq, "equal", left, right)
    first, second = open_sequence(builder, left), open_sequence(builder, right)
    if first.kind is not second.kind or first.kind not in (tuple, list, str):
        raise UnsupportedError("only tuples, lists or strings of the same type can be compared")
    lengths = [length for length in (first.length, second.length) if isinstance(length, int)]
    if isinstance(left, Padded) and isinstance(right, Padded):
        return _compare_padded(builder, left, right)
    if not lengths or min(lengths) > _MAX_FIXED_LENGTH:
        raise UnsupportedError(f"one length must be a constant of at most {_MAX_FIXED_LENGTH}")

    def compare_elements(has_equal_length: bool) -> Value:
        result: Operand = int(has_equal_length)
        for index in range(min(lengths) if has_equal_length else 0):
            is_equal = compare_equal(builder, first.read(index), second.read(index))
            result = builder.compute("and", result, is_equal.operand)
        return Scalar(result, BOOL)

    has_equal_length = builder.compute("equal", first.length, second.length)
    return convert_to_scalar(builder, builder.branch(has_equal_length, compare_elements))


def _compare_padded(builder: Builder, left: Padded, right: Padded) -> Scalar:
    compute = builder.compute
    result = compute("equal", left.length, right.length)
    for index, pair in enumerate(zip(left.items, right.items, strict=False)):
        is_padding = compute("less_equal", left.length, index)
        is_equal = compare_equal(builder, *pair).operand
        result = compute("and", result, compute("or", is_padding, is_equal))
    return Scalar(result, BOOL)


def search_value(builder: Builder, item: Value, container: Value) -> Operand:
    """Lowers `item in container`."""
    compute = builder.compute
    if isinstance(container, Choice):
        found = builder.distribute(container, lambda x: Scalar(search_value(builder, item, x)))
        return convert_to_scalar(builder, found).operand
    if isinstance(container, Range):
        start, stop, step = container.start, container.stop, container.step
        value = convert_to_index(builder, item)
        ascending = compute(
            "and", compute("less_equal", start, value), compute("less", value, stop)
        )
        if step == 1:
            return ascending
        descending = compute(
            "and", compute("less_equal", value, start), compute("less", stop, value)
        )
        is_inside = compute("select", compute("less", 0, step), ascending, descending)
        is_aligned = compute(
            "equal", compute("modulo", value, step), compute("modulo", start, step)
        )
        return compute("and", is_inside, is_aligned)
    is_integer = isinstance(item, Scalar) and item.types != STR
    if not isinstance(container, Stream):
        sequence = open_sequence(builder, container)
        is_character = isinstance(item, Scalar) and not is_integer
        is_unhashable = sequence.kind in _UNORDERED_TYPES and not _is_hashable(item)
        if sequence.kind in (bytes, bytearray) or is_unhashable:
            raise UnsupportedError(f"this search in a {sequence.kind.__name__} is not supported")
        if sequence.kind is str and not is_character:
            raise UnsupportedError("only one character can be searched for in a string")
        if sequence.is_unrolled and isinstance(sequence.length, int):
            result: Operand = 0
            for index in range(sequence.length):
                is_equal = compare_equal(builder, item, sequence.read(index))
                result = compute("or", result, is_equal.operand)
            return result
    if isinstance(container, Static):
        members = builder.data.capture_members(container.content)
        if members and is_integer and not members.bounds:
            key = convert_to_scalar(builder, item).operand
            return compute("contains", key, array=members.array)
        if members and members.bounds and isinstance(item, Items) and item.kind is tuple:
            return _search_tuple(builder, item, members)
        if (
            type(container.content) in _UNORDERED_TYPES
            and len(container.content) > _MAX_SCAN_LENGTH
        ):
            raise UnsupportedError("a large set must hold integers, or tuples of them")
    return find_element(builder, container, lambda x: compare_equal(builder, item, x).operand)


def _search_tuple(builder: Builder, item: Items, members: Members) -> Operand:
    compute = builder.compute
    key: Operand = 0
    is_inside: Operand = 1
    fields = unpack_value(builder, item, len(members.bounds))
    for field, (low, high) in zip(fields, members.bounds, strict=True):
        value = apply_operation(builder, int, lambda x: x, field).operand
        digit = compute("minimum", compute("maximum", value, low), high)
        is_inside = compute("and", is_inside, compute("equal", digit, value))
        key = compute("add", compute("multiply", key, high - low + 1), digit)
    return compute("and", is_inside, compute("contains", key, array=members.array))


def _is_hashable(value: Value) -> bool:
    if isinstance(value, Items):
        return value.kind is tuple and all(map(_is_hashable, value.items))
    return isinstance(value, Scalar) or isinstance(value, View) and value.kind is str


def find_element(builder: Builder, iterable: Value, test: Callable[[Value], Operand]) -> Operand:
    """Returns 1 if `test` holds for an element of `iterable`, and stops there. Else returns 0."""
    end = Exit(builder)

    def stop_if(is_found: bool) -> None:
        if is_found:
            end.jump({"": TRUE})

    iterate_value(builder, iterable, lambda element: builder.branch(test(element), stop_if))
    return convert_to_scalar(builder, end.close({"": FALSE}).get("", FALSE)).operand
