"""Solving a game, and the queries of its solution."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from . import _native
from ._games import AnyGame, Definition, ScoredGame, create_problem, define_game
from ._results import Judgement, Line, Outcome, Player, Plot, Stats, Turn, format_html

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray


def solve_game(
    game: AnyGame,
    *,
    engine: str | None = None,
    timeout: float | None = None,
    max_memory: float | None = None,
    threads: int | None = None,
    compile: bool = True,
) -> "Solution":
    """Solves `game` with its best engine, or with the `engine` that `compare` lists by that name.

    `timeout` is in seconds, and holds for the solve and for each later query. `max_memory` is in
    bytes, by default 80% of what is available. `threads` defaults to one for each core. With
    `compile=False`, the rules are called as they are.
    """
    definition = define_game(game, compile)
    problem = create_problem(definition, timeout, max_memory, threads)
    return Solution(game, definition, _native.Solution(problem, engine))


def describe_compilation(definition: Definition) -> list[str]:
    """Sentences on whether the rules are compiled, and on what limits their speed."""
    status = "compiled" if definition.program else "called as they are"
    return [f"The rules are {status}.", *definition.notes]


def _name_player(is_first: bool) -> Player:
    return "first" if is_first else "second"


class Solution:
    """A solved game, open to questions about any state. `solve_game` creates it.

    A value is the margin of the player to move. A move is the state that it leads to, or in an
    `ImpartialGame` a `ComponentMove`; there, a state is a collection of components. A query may
    solve further, and the solution stays right after one that raises an exception.
    """

    def __init__(self, game: AnyGame, definition: Definition, native: _native.Solution) -> None:
        self._game = game
        self._definition = definition
        self._native = native

    @property
    def start(self) -> Any:
        """The state that was solved."""
        return self._game.start

    @property
    def value(self) -> int:
        """The first player's margin. Without scores, a win is 1, a draw 0 and a loss -1."""
        return self._native.describe_solution()[0]

    @property
    def engine_name(self) -> str:
        """The engine that solved the game."""
        return self._native.describe_solution()[1]

    @property
    def stats(self) -> Stats:
        """The work so far."""
        return Stats(*self._native.describe_solution()[2])

    @property
    def is_compiled(self) -> bool:
        """Whether the rules run as native code. If not, the solution's text says why."""
        return self._definition.program is not None

    def value_at(self, state: Any) -> int:
        """The value of `state`, reachable or not."""
        return self._native.value_at(state)

    def get_grundy_value(self, state: Any) -> int:
        """The Grundy value of `state`, in a game without scores, cycles or misère play."""
        return self._native.get_grundy_value(state)

    def get_outcome(self, state: Any) -> Outcome:
        """Win, draw or loss at `state` with the distance to the end, in a game without gains."""
        return Outcome(*self._native.get_outcome(state))

    def best_moves(self) -> list[Any]:
        """All opening moves that tie for best. In a lost position that may be every move."""
        return self.best_moves_at(self.start)

    def best_moves_at(self, state: Any) -> list[Any]:
        """As `best_moves`, from `state`."""
        return [move for move, _ in self._native.list_moves(state, "best", None)]

    def first_best_moves(self, state: Any, limit: int) -> list[Any]:
        """The first `limit` best moves, where there may be too many to list."""
        return [move for move, _ in self._native.list_moves(state, "best", limit)]

    def winning_moves(self) -> list[Any]:
        """The opening moves after which the first player wins. A lost position has none."""
        return self.winning_moves_at(self.start)

    def winning_moves_at(self, state: Any) -> list[Any]:
        """As `winning_moves`, from `state`."""
        return [move for move, _ in self._native.list_moves(state, "winning", None)]

    def move_values(self) -> list[tuple[Any, int]]:
        """Every opening move, with the value that it gives its player."""
        return self.move_values_at(self.start)

    def move_values_at(self, state: Any) -> list[tuple[Any, int]]:
        """As `move_values`, from `state`."""
        return self._native.list_moves(state, "all", None)

    def first_move_values(self, state: Any, limit: int) -> list[tuple[Any, int]]:
        """The first `limit` moves from `state`, with their values."""
        return self._native.list_moves(state, "all", limit)

    def line(self) -> Line:
        """A whole game of best play. It takes the first best move at each turn."""
        return self.line_at(self.start)

    def line_at(self, state: Any) -> Line:
        """As `line`, from `state`. Its first player is the one to move there."""
        return self._extend_line(state, [], None)

    def extend(self, moves: Iterable[Any], limit: int | None = None) -> Line:
        """The line of `moves` from the start, then best play for `limit` moves or to the end."""
        return self._extend_line(self.start, list(moves), limit)

    def judge(self, moves: Iterable[Any]) -> list[Judgement]:
        """What each of `moves`, played in turn from the start, lost against best play."""
        judgements = self._native.judge(list(moves))
        return [Judgement(_name_player(row[0]), *row[1:]) for row in judgements]

    def dot(self, max_states: int = 200) -> str:
        """The graph of the states nearest the start, for Graphviz, with the best moves in bold."""
        return self._native.dot(max_states)

    def iter_values(self, *, grundy: bool = False) -> Iterator[tuple[Any, int]]:
        """Each state of the table, with its value or its Grundy value.

        The table has the reachable states, or every state up to the game's `max_state`. They are
        sorted if Python can compare them.
        """
        return map(itemgetter(0, 1), self._iter_rows("grundy" if grundy else "values"))

    def iter_losing_states(self) -> Iterator[Any]:
        """The states of `iter_values` in which the player to move loses."""
        return map(itemgetter(0), self._iter_rows("losing"))

    def iter_best_moves(self) -> Iterator[tuple[Any, int, Any]]:
        """As `iter_values`, with each state's first best move or None."""
        return self._iter_rows("moves")

    def to_numpy(self, *, grundy: bool = False) -> "NDArray[int64]":
        """The table as an array that states index. It is masked where the table lacks a state."""
        try:
            import numpy
        except ImportError as error:
            raise ImportError("to_numpy needs NumPy: pip install numpy") from error
        shape, values, mask = self._native.read_array("grundy" if grundy else "values")
        array = numpy.frombuffer(values, numpy.int64).reshape(shape)
        if 1 not in mask:
            return array
        return numpy.ma.MaskedArray(array, numpy.frombuffer(mask, bool).reshape(shape))

    def plot(self, *, grundy: bool = False, losing: bool = False) -> Plot:
        """The table's values or Grundy values, over the first two coordinates that vary.

        With `losing`, only the states with a negative value are drawn.
        """
        return Plot(self._native.draw_table(losing, grundy))

    def __repr__(self) -> str:
        return "\n".join(self._list_sentences())

    def _repr_html_(self) -> str:
        stats = self.stats
        headings = ["start", "value", "engine", "states", "moves"]
        row = [repr(self.start), self.value, self.engine_name, stats.states, stats.moves]
        verdict, _, *notes = self._list_sentences()
        return format_html([headings, row], [verdict, *notes])

    def _list_sentences(self) -> list[str]:
        value = self.value
        margin = f" by {abs(value)}" if isinstance(self._game, ScoredGame) else ""
        winner = _name_player(value > 0)
        return [
            f"The {winner} player wins{margin}." if value else "The game is a draw.",
            f"The {self.engine_name} engine solved {self.stats.states:,} states.",
            *describe_compilation(self._definition),
        ]

    def _extend_line(self, state: Any, moves: list[Any], limit: int | None) -> Line:
        turns, end, totals, payoff, is_repeated, text = self._native.extend_line(
            state, moves, limit
        )
        named_turns = [Turn(_name_player(is_first), move, gain) for is_first, move, gain in turns]
        return Line(named_turns, end, totals, payoff, is_repeated, text)

    def _iter_rows(self, selection: str) -> Iterator[tuple[Any, int, Any]]:
        rows = self._native.iter_rows(selection)
        if rows.is_sorted:
            return rows
        unsorted_rows = list(rows)
        try:
            return iter(sorted(unsorted_rows, key=itemgetter(0)))
        except TypeError:
            return iter(unsorted_rows)
