"""What a call raises, besides RuntimeError for a failure of the machine."""


class InputError(ValueError):
    """The question is malformed or past a limit."""

    argument: str | None
    """The argument at fault, where the message singles one out."""

    def __init__(self, message: str, argument: str | None = None) -> None:
        super().__init__(message)
        self.argument = argument


class Mismatch(RuntimeError):
    """A cross-check disagreed, so there is no answer."""


class Stopped(RuntimeError):
    """The time limit came. The work is saved, and the same call goes on from there."""
