"""The values that queries return, and how they show in a notebook."""

import html
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Player = Literal["first", "second"]

_MAX_HTML_ROW_COUNT = 60


def format_html(rows: Sequence[Sequence[object]], sentences: Iterable[str] = ()) -> str:
    """A table whose first row has the headings, and a paragraph for each sentence.

    A short row's last cell spans the remaining columns. The class keeps a notebook from reading
    text between dollar signs as a formula.
    """
    lines = ['<div class="tex2jax_ignore mathjax_ignore"><table>']
    for index, row in enumerate(rows):
        tag = "td" if index else "th"
        spans = [1] * (len(row) - 1) + [len(rows[0]) - len(row) + 1]
        cells = zip(row, spans, strict=True)
        texts = (
            f'<{tag} colspan="{span}">{html.escape(str(cell))}</{tag}>' for cell, span in cells
        )
        lines.append(f"<tr>{''.join(texts)}</tr>")
    lines.append("</table>")
    lines.extend(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
    return "\n".join([*lines, "</div>"])


class ComponentMove(NamedTuple):
    """A move of an `ImpartialGame`."""

    component: Any
    """The component that it changes."""
    parts: tuple[Any, ...]
    """What that becomes."""


class Outcome(NamedTuple):
    """The result of perfect play for the player to move, who wins fastest and loses slowest."""

    result: Literal["win", "draw", "loss"]
    distance: int | None
    """The moves of both players to the end, or None for a draw."""


class Stats(NamedTuple):
    """The work behind a solution, queries included."""

    states: int
    moves: int
    bytes: int
    """The peak memory of the engine's tables, without Python's objects."""
    depth: int
    """The greatest depth of the search, or 0 for an engine without a stack."""


class Turn(NamedTuple):
    """One move of a `Line`."""

    player: Player
    move: Any
    gain: int


class Judgement(NamedTuple):
    """The verdict on one move. Values are the mover's."""

    player: Player
    move: Any
    value: int
    loss: int
    """How much more a best move gives."""
    better: Any
    """The first best move if this one lost anything, and else None."""
    after: Any
    """The state after the move."""


@dataclass(frozen=True, repr=False)
class Line:
    """A sequence of moves, with its score."""

    turns: list[Turn]
    end: Any
    """The state after the last move."""
    totals: tuple[int, int]
    """What the first and the second player have gained."""
    payoff: int | None
    """What the ending is worth to the first player, or None while the game goes on."""
    is_repeated: bool
    """Whether best play stopped because it had returned to `end`, which makes a draw."""
    _text: str = field(compare=False)

    @property
    def moves(self) -> list[Any]:
        """The moves alone."""
        return [turn.move for turn in self.turns]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        column_count = 4 if any(turn.gain for turn in self.turns) else 3
        rows: list[Sequence[object]] = [["turn", "player", "move", "gain"][:column_count]]
        for number, turn in enumerate(self.turns[:_MAX_HTML_ROW_COUNT], 1):
            rows.append([number, turn.player, repr(turn.move), turn.gain][:column_count])
        if len(self.turns) > _MAX_HTML_ROW_COUNT:
            rows.append([f"{len(self.turns) - _MAX_HTML_ROW_COUNT:,} more turns"])
        return format_html(rows, [self._text.rpartition("\n")[2] + "."])


@dataclass(frozen=True, repr=False)
class Plot:
    """A picture, which a notebook shows."""

    svg: str

    def save_svg(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture to a file."""
        with open(path, "w", encoding="utf-8") as file:
            file.write(self.svg)

    def __repr__(self) -> str:
        return "<Plot: show it in a notebook, or call save_svg(path)>"

    def _repr_svg_(self) -> str:
        return self.svg
