"""Copies captured sequences into native arrays, one depth at a time and in bulk."""

import operator
import sys
from collections.abc import Iterable
from itertools import accumulate, chain, repeat
from typing import Any, NamedTuple

from .._native import Array
from .values import STR, Level, UnsupportedError, View, is_integer_type, is_numpy_type

_MAX_DEPTH = 8
_UTF_32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"


def is_sequence_type(kind: type) -> bool:
    """Whether captured objects of type `kind` can be indexed."""
    return kind in (list, tuple, str, bytes, bytearray) or is_array_type(kind)


def is_array_type(kind: type) -> bool:
    """Whether `kind` is exactly `numpy.ndarray`."""
    return kind.__name__ == "ndarray" and is_numpy_type(kind, "ndarray")


class Members(NamedTuple):
    """A sorted array of integers, or of tuples as numbers whose digits have `bounds`."""

    array: int
    bounds: list[tuple[int, int]]


class Data:
    """The arrays of one compilation. Each object is copied once."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        # The entries keep their objects alive, so that an `id` is not reused.
        self._views: dict[int, tuple[object, View]] = {}
        self._members: dict[int, tuple[object, Members | None]] = {}
        self._prefix_sums: dict[int, int | None] = {}

    def capture_sequence(self, content: Any) -> View:
        """Returns a view of what iterating over `content` gives."""
        if id(content) not in self._views:
            level = self._store_contents([content], type(content), 0)
            self._views[id(content)] = content, View(level, 0, len(content), type(content))
        return self._views[id(content)][1]

    def capture_mapping(self, content: dict[Any, Any]) -> View:
        """Returns a view that has each value of `content` at the index of its key."""
        if -id(content) not in self._views:
            keys_are_indexes = set(map(type, content)) == {int} and min(content) >= 0
            if not keys_are_indexes or max(content) > 8 * len(content) + 1024:
                raise UnsupportedError("the keys of a dict must be small non-negative integers")
            filler = min(content.values(), key=sys.getsizeof)
            values = [content.get(key, filler) for key in range(max(content) + 1)]
            self._views[-id(content)] = content, self.capture_sequence(values)
        return self._views[-id(content)][1]

    def capture_members(self, content: Any) -> Members | None:
        """Indexes the elements of `content`, if they are integers or tuples of one length."""
        if id(content) not in self._members:
            self._members[id(content)] = content, self._store_members(content)
        return self._members[id(content)][1]

    def _store_members(self, content: Any) -> Members | None:
        types = set(map(type, content))
        if types <= {int}:
            return Members(self._add_array(Array.from_integers(sorted(content))), [])
        if types != {tuple} or len(set(map(len, content))) > 1:
            return None
        if set(map(type, chain.from_iterable(content))) != {int}:
            return None
        keys: Iterable[int] = repeat(0)
        bounds = []
        for column in zip(*content, strict=True):
            low, high = min(column), max(column)
            bounds.append((low, high))
            keys = map(operator.add, map(operator.mul, keys, repeat(high - low + 1)), column)
        return Members(self._add_array(Array.from_integers(sorted(keys))), bounds)

    def compute_prefix_sums(self, array: int) -> int | None:
        """Returns the index of the prefix sums of `array`, or None if they exceed 64 bits."""
        if array not in self._prefix_sums:
            sums = self.arrays[array].compute_prefix_sums()
            self._prefix_sums[array] = sums and self._add_array(sums)
        return self._prefix_sums[array]

    def _add_array(self, array: Array | None) -> int:
        if array is None:
            raise UnsupportedError("captured integers must fit a signed 64-bit integer")
        self.arrays.append(array)
        return len(self.arrays) - 1

    def _store_contents(self, sequences: list[Any], kind: type, depth: int) -> Level:
        """Stores the elements of all `sequences`, which have the type `kind`."""
        if kind is str:
            text = "".join(sequences)
            encoding, width = ("ascii", 1) if text.isascii() else (_UTF_32, 4)
            encoded = text.encode(encoding, "surrogatepass")
            return Level(self._add_array(Array.from_bytes(encoded, width, False)), STR)
        if is_array_type(kind):
            return self._store_numpy_arrays(sequences)
        is_flat = len(sequences) == 1 and kind is list
        items = sequences[0] if is_flat else list(chain.from_iterable(sequences))
        return self._store_items(items, depth)

    def _store_numpy_arrays(self, arrays: list[Any]) -> Level:
        dtype, shape = arrays[0].dtype, arrays[0].shape[1:]
        if not is_integer_type(dtype.type) or not dtype.isnative:
            raise UnsupportedError(f"arrays of dtype {dtype} are not supported")
        if any(not item.ndim or (item.dtype, item.shape[1:]) != (dtype, shape) for item in arrays):
            raise UnsupportedError("the arrays of a sequence differ in dtype or shape")
        data = b"".join([item.tobytes() for item in arrays])
        array = Array.from_bytes(data, dtype.itemsize, dtype.kind == "i")
        level = Level(self._add_array(array), frozenset([dtype.type]))
        for stride in reversed(shape):
            level = Level(child=level, kind=type(arrays[0]), stride=stride)
        return level

    def _store_items(self, items: list[Any], depth: int) -> Level:
        integers = Array.from_integers(items)
        if integers is not None:
            return Level(self._add_array(integers))
        types = frozenset(map(type, items))
        if all(map(is_integer_type, types)):
            return Level(self._add_array(Array.from_integers(list(map(int, items)))), types)
        kind = type(items[0])
        is_iterable = is_sequence_type(kind) or kind in (set, frozenset)
        if len(types) > 1 or not is_iterable or depth == _MAX_DEPTH:
            names = " and ".join(sorted(kind.__name__ for kind in types))
            raise UnsupportedError(f"a captured sequence of {names} is not supported")
        child = self._store_contents(items, kind, depth + 1)
        lengths = set(map(len, items))
        if len(lengths) > 1:
            offsets = Array.from_integers(list(accumulate(map(len, items), initial=0)))
            return Level(self._add_array(offsets), child=child, kind=kind)
        if kind is str and lengths == {1}:
            return child
        return Level(child=child, kind=kind, stride=lengths.pop())
