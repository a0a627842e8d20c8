"""The three forms of game, and how one becomes a problem for the engines."""

import inspect
import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from . import _native
from ._lowering import compile_rules

Moves = Callable[..., Iterable[Any]]
MaxState = int | tuple[int, ...] | None


@dataclass(frozen=True)
class Game:
    """A game in which the player without a move loses. Its value is 1, -1, or 0 for a draw."""

    start: Hashable
    """The first state."""
    moves: Moves
    """Gives the successors of a state. With several parameters, it gets a tuple unpacked."""
    _: KW_ONLY
    misere: bool = False
    """Whether the player without a move wins instead."""
    cycles: bool = False
    """Whether play may return to a state. Endless play is then a draw."""
    max_state: MaxState = None
    """Makes the table every state from zero up to this one, instead of the reachable states."""


@dataclass(frozen=True)
class ScoredGame:
    """A game whose value is the first player's gains less the second's."""

    start: Hashable
    """The first state."""
    moves: Moves
    """Gives `(successor, gain)` or `(successor, gain, moves_again)` for each move of a state."""
    _: KW_ONLY
    terminal_payoff: Callable[..., int] | None = None
    """What a state without moves is worth to the player whose turn it is. The default is 0."""
    cycles: bool = False
    """Whether play may return to a state. Gains must then be 0, and payoffs 1, 0 or -1."""
    max_state: MaxState = None
    """As for `Game`."""


@dataclass(frozen=True)
class ImpartialGame:
    """A sum of independent components, in which the player without a move loses."""

    components: Iterable[Hashable]
    """The components at the start."""
    moves: Moves
    """Gives, for one component, each collection of parts that a move can leave of it."""
    _: KW_ONLY
    max_state: MaxState = None
    """Makes the table every single component from zero up to this one."""

    def __post_init__(self) -> None:
        if isinstance(self.components, str | bytes) or not isinstance(self.components, Iterable):
            raise TypeError(f"expected a collection of components; got {self.components!r}")
        object.__setattr__(self, "components", tuple(self.components))

    @property
    def start(self) -> tuple[Hashable, ...]:
        """The first state: the tuple of the components."""
        return tuple(self.components)


AnyGame = Game | ScoredGame | ImpartialGame


class Definition(NamedTuple):
    """A game as the native module reads it."""

    kind: Literal["plain", "scored", "impartial"]
    starts: list[Hashable]
    moves: tuple[Moves, bool]
    terminal_payoff: tuple[Callable[..., int], bool] | None
    misere: bool
    cycles: bool
    max_state: MaxState
    column_names: list[str]
    program: _native.Program | None
    bool_fields: tuple[bool, ...]
    notes: tuple[str, ...]


def list_parameters(function: Callable[..., object], name: str) -> list[inspect.Parameter]:
    """The positional parameters of `function` that have no default, `*args` included."""
    if not callable(function):
        raise TypeError(f"expected a function as {name}; got {function!r}")
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        # Some built-in functions, such as `range`, have no signature.
        return []
    return [
        parameter
        for parameter in parameters
        if parameter.default is parameter.empty and parameter.kind <= parameter.VAR_POSITIONAL
    ]


def _is_unpacked(function: Callable[..., object], name: str, state: object) -> bool:
    parameters = list_parameters(function, name)
    is_variadic = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters)
    return isinstance(state, tuple) if is_variadic else len(parameters) > 1


def define_game(game: AnyGame, should_compile: bool) -> Definition:
    """Reads `game` as it is now, and compiles it if that is asked for and possible."""
    if not isinstance(game, AnyGame):
        raise TypeError(f"expected a Game, a ScoredGame or an ImpartialGame; got {game!r}")
    kind: Literal["plain", "scored", "impartial"] = "plain"
    starts, payoff = [game.start], None
    if isinstance(game, ImpartialGame):
        kind, starts = "impartial", list(game.components)
    elif isinstance(game, ScoredGame):
        kind, payoff = "scored", game.terminal_payoff
    sample = starts[0] if starts else game.max_state
    names = [parameter.name for parameter in list_parameters(game.moves, "moves")]
    compilation = None
    if should_compile and starts:
        compilation = compile_rules(kind, game.moves, sample, payoff)
    return Definition(
        kind=kind,
        starts=starts,
        moves=(game.moves, _is_unpacked(game.moves, "moves", sample)),
        terminal_payoff=(
            None if payoff is None else (payoff, _is_unpacked(payoff, "terminal_payoff", sample))
        ),
        misere=isinstance(game, Game) and bool(game.misere),
        cycles=not isinstance(game, ImpartialGame) and bool(game.cycles),
        max_state=game.max_state,
        column_names=names,
        program=compilation.program if compilation else None,
        bool_fields=compilation.bool_fields if compilation else (),
        notes=compilation.notes if compilation else (),
    )


def check_timeout(timeout: float | None) -> float | None:
    """Returns `timeout` if it is valid."""
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"expected a timeout of 0 seconds or more; got {timeout!r}")
    return timeout


def create_problem(
    definition: Definition,
    timeout: float | None = None,
    max_memory: float | None = None,
    threads: int | None = None,
    keeps_variants: bool = False,
) -> _native.Problem:
    """Checks the limits, and finds the structure of a compiled game."""
    if isinstance(max_memory, str):
        raise TypeError(f"expected max_memory in bytes, such as 2e9; got {max_memory!r}")
    if max_memory is not None and not max_memory >= 0:
        raise ValueError(f"expected a max_memory of 0 bytes or more; got {max_memory!r}")
    if threads is not None and not 1 <= operator.index(threads) <= 1024:
        raise ValueError(f"expected from 1 to 1024 threads; got {threads!r}")
    max_bytes = None if max_memory is None else int(min(max_memory, 2**63))
    return _native.Problem(definition, check_timeout(timeout), max_bytes, threads, keeps_variants)
