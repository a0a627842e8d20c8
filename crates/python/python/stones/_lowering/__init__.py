"""Compiles rules that are plain Python functions to native code.

The lowering interprets the syntax tree of a function with symbolic values, inlines the functions
that it calls, and writes the IR of the native compiler. Native code either agrees with the Python
function or reports a fault, upon which the caller runs the Python function on that state.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from .._native import Program
from .data import Data
from .rules import MAX_FIELD_COUNT, Kind, Rules
from .scopes import load_function
from .values import UnsupportedError

__all__ = ["Compilation", "compile_rules"]

_MAX_QUOTE_LENGTH = 60


@dataclass(frozen=True)
class Compilation:
    """The result of `compile_rules`."""

    program: Program | None
    """The native code, or None if anything is outside the subset."""
    is_tuple: bool
    """Whether the state is an exact tuple, and not a scalar."""
    bool_fields: tuple[bool, ...]
    """Whether each field is a bool in every successor. Empty without a program."""
    notes: tuple[str, ...]
    """What prevented compiling, or kept a loop from being a range."""


def compile_rules(
    kind: Kind,
    moves: Callable[..., object],
    sample_state: object,
    terminal_payoff: Callable[..., object] | None = None,
) -> Compilation:
    """Compiles `moves` and `terminal_payoff` for states of the shape of `sample_state`.

    Captured values are read now. Rules outside the subset give a note, and never an exception.
    """
    is_tuple = type(sample_state) is tuple
    data = Data()
    # Unrolling makes the indexes into a tuple constant. It is a second attempt since it costs time.
    for unroll_limit in (0, MAX_FIELD_COUNT):
        try:
            rules = Rules(kind, sample_state, data, unroll_limit)
            payoff = None if terminal_payoff is None else load_function(terminal_payoff)
            program = rules.compile_program(load_function(moves), payoff)
        except Exception as error:
            failure = _describe_failure(error)
            continue
        notes = [
            f"line {line}: this loop is not a range: {why}" for line, why in program.loop_notes
        ]
        return Compilation(program, is_tuple, tuple(rules.bool_fields), tuple(notes))
    return Compilation(None, is_tuple, (), (failure,))


def _describe_failure(error: Exception) -> str:
    if not isinstance(error, UnsupportedError):
        return f"the rules are not compiled: the compiler raised {error!r}"
    if error.node is None:
        return f"the rules are not compiled: {error}"
    try:
        quote = ast.unparse(error.node).partition("\n")[0]
    except RecursionError:
        quote = "..."
    if len(quote) > _MAX_QUOTE_LENGTH:
        quote = quote[: _MAX_QUOTE_LENGTH - 3] + "..."
    return f"line {error.node.lineno}: `{quote}` is not compiled: {error}"
