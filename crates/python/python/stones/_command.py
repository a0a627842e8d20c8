"""The `stones` command, and the same subcommands for a user's game."""

import inspect
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from . import _native
from ._games import AnyGame, create_problem, define_game

_SEQUENCE_NAMES = ("list", "tuple", "sequence")


def _exit_with(run_command: Callable[[list[str]], int]) -> NoReturn:
    """Runs a command on the process's arguments. Ctrl-C ends it at once, as it does any command."""
    sys.stdout.flush()
    is_main = threading.current_thread() is threading.main_thread()
    old_handler = signal.signal(signal.SIGINT, signal.SIG_DFL) if is_main else None
    try:
        sys.exit(run_command(sys.argv))
    finally:
        if old_handler is not None:
            signal.signal(signal.SIGINT, old_handler)


def run_stones() -> NoReturn:
    """The `stones` command."""
    _exit_with(_native.run_stones)


def run_cli(make_game: Callable[..., AnyGame]) -> NoReturn:
    """Gives a game the subcommands solve, explain, compare, table, play and check, and then exits.

    `make_game` gets the numbers of the input as its arguments: `make_game(a, b)` takes two, and
    `make_game(*piles)` any count. A single parameter that is annotated as a list gets them all. A
    `ValueError` from it is reported as bad input.
    """
    signature = inspect.signature(make_game)
    parameters = [
        parameter
        for parameter in signature.parameters.values()
        if parameter.kind <= parameter.VAR_POSITIONAL
    ]
    annotation = str(parameters[0].annotation).lower() if len(parameters) == 1 else ""
    takes_list = any(name in annotation for name in _SEQUENCE_NAMES)
    is_fixed = not takes_list and all(
        parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        for parameter in parameters
    )

    def build_problem(numbers: list[int]) -> _native.Problem | str:
        arguments = [numbers] if takes_list else numbers
        try:
            signature.bind(*arguments)
        except TypeError:
            names = ", ".join(parameter.name for parameter in parameters)
            return f"expected the numbers ({names}); got {len(numbers)}"
        try:
            game = make_game(*arguments)
        except ValueError as error:
            return str(error)
        return create_problem(define_game(game, True))

    number_count = len(parameters) if is_fixed else None
    _exit_with(lambda arguments: _native.run_command(arguments, number_count, build_problem))
