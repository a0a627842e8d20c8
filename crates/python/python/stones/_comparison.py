"""The engines side by side, and the check of a game's rules."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ._errors import GameError
from ._games import AnyGame, check_timeout, create_problem, define_game
from ._results import Plot, format_html
from ._solution import describe_compilation

# A notebook shows the picture unasked only if it takes no noticeable time.
_MAX_PLOTTED_STATE_COUNT = 20_000


class Run(NamedTuple):
    """How one engine did. The figures are None if it did not finish."""

    engine: str
    value: int | None
    seconds: float | None


class Comparison:
    """How each engine did on one game. It prints as a table, with the reasons for differences."""

    value: int | None
    """The value, if an engine finished and all that did agree."""
    runs: list[Run]
    """One for each engine, best first."""
    explanation: list[str]
    """The sentences below the table."""

    def __init__(
        self,
        game: AnyGame,
        engines: Iterable[str],
        timeout: float | None,
        max_memory: float | None,
        threads: int | None,
        should_compile: bool,
    ) -> None:
        definition = define_game(game, should_compile)
        self._problem = create_problem(definition, None, max_memory, threads)
        result = self._problem.compare_engines(list(engines), check_timeout(timeout))
        text, self._rows, conclusions, self.value, runs, self._max_state_count = result
        notes = describe_compilation(definition)
        self.runs = [Run(*run) for run in runs]
        self.explanation = conclusions + notes
        self._text = "\n".join([text, *notes])

    def plot_order(self) -> Plot:
        """The order in which the memoized and the tabulated engine solve the states."""
        return Plot(self._problem.draw_order())

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        table = format_html(self._rows, self.explanation)
        has_finished = all(run.value is not None for run in self.runs)
        if has_finished and self._max_state_count <= _MAX_PLOTTED_STATE_COUNT:
            # States without integer coordinates have no picture.
            with suppress(GameError):
                return f'{table}\n<div class="tex2jax_ignore">{self.plot_order().svg}</div>'
        return table


def compare(
    game: AnyGame,
    *,
    engines: Iterable[str] = (),
    timeout: float | None = None,
    max_memory: float | None = None,
    threads: int | None = None,
    compile: bool = True,
) -> Comparison:
    """Runs the named `engines` on `game`, or all that it has.

    `timeout` is the seconds for each engine. Without one they share 8 seconds: each may take half
    of what the earlier ones have left, and the last all of it. The other options are those of
    `solve_game`.
    """
    names = [engines] if isinstance(engines, str) else engines
    return Comparison(game, names, timeout, max_memory, threads, compile)


class Checked(NamedTuple):
    """What a passed `check` covered."""

    states: int
    moves: int


def check(game: AnyGame, *, timeout: float | None = 60, max_memory: float | None = None) -> Checked:
    """Calls the rules on every reachable state, and raises `FlawError` at the first mistake.

    It finds cycles, rules that differ between calls, and equal states that play differently.
    """
    problem = create_problem(define_game(game, False), timeout, max_memory, keeps_variants=True)
    return Checked(*problem.check_game())
