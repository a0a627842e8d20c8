"""The exceptions of the package. An exception of the rules keeps its own type."""


class GameError(ValueError):
    """The game, or a question about it, has no answer."""


class CycleError(GameError):
    """Play can return to a state, and the game was not created with `cycles=True`."""


class FlawError(GameError):
    """`check` has found a mistake in the rules."""

    def __init__(self, message: str, flaw: str) -> None:
        super().__init__(message, flaw)
        self.flaw = flaw
        """The kind of mistake, such as "Cycle" or "Unsteady"."""

    def __str__(self) -> str:
        return str(self.args[0])


class TimeLimitError(TimeoutError):
    """A solve or a query has exceeded its `timeout`."""


class MemoryLimitError(MemoryError):
    """A solve or a query needs more than `max_memory`."""
