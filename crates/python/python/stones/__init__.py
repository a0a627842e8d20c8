"""Exact solutions of two-player games, from rules that are plain Python functions.

>>> from stones import Game, solve_game
>>> solve_game(Game(10, lambda heap: range(max(heap - 3, 0), heap))).best_moves()
[8]
"""

from ._command import run_cli
from ._comparison import Checked, Comparison, Run, check, compare
from ._errors import CycleError, FlawError, GameError, MemoryLimitError, TimeLimitError
from ._games import Game, ImpartialGame, ScoredGame
from ._results import ComponentMove, Judgement, Line, Outcome, Plot, Stats, Turn
from ._solution import Solution, solve_game

__all__ = [
    "Checked",
    "Comparison",
    "ComponentMove",
    "CycleError",
    "FlawError",
    "Game",
    "GameError",
    "ImpartialGame",
    "Judgement",
    "Line",
    "MemoryLimitError",
    "Outcome",
    "Plot",
    "Run",
    "ScoredGame",
    "Solution",
    "Stats",
    "TimeLimitError",
    "Turn",
    "check",
    "compare",
    "run_cli",
    "solve_game",
]
