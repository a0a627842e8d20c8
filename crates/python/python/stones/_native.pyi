from collections.abc import Sequence
from typing import Any, final

@final
class Array:
    @staticmethod
    def from_bytes(data: bytes, width: int, is_signed: bool) -> Array | None: ...
    @staticmethod
    def from_integers(items: list[Any]) -> Array | None: ...
    def compute_prefix_sums(self) -> Array | None: ...

@final
class Program:
    def __new__(
        cls,
        field_count: int,
        arrays: Sequence[Array],
        moves: Sequence[tuple[object, ...]],
        terminal_payoff: Sequence[tuple[object, ...]] | None,
    ) -> Program: ...
    @property
    def has_ranges(self) -> bool: ...
    @property
    def gain_function_count(self) -> int: ...
    @property
    def loop_notes(self) -> list[tuple[int, str]]: ...
    def list_moves(
        self, state: Sequence[int], max_count: int = 1_000_000
    ) -> tuple[list[tuple[list[int], int, bool]], bool]: ...
    def compute_terminal_payoff(self, state: Sequence[int]) -> int | None: ...
