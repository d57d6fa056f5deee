"""Progress and notes, on standard error."""

import sys
import time
from typing import NamedTuple


class Progress(NamedTuple):
    """What `on_progress` gets, about ten times a second."""

    label: str
    share_done: float
    units_per_second: float
    seconds_left: float | None
    ended: bool


class Display:
    """One line that is drawn over in a terminal or a notebook, and a line a minute in a log."""

    def __init__(self) -> None:
        self._width = 0
        self._live = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._interval = 0.5 if self._live else 60
        self._due = time.monotonic() + self._interval

    def progress(self, line: str) -> None:
        """An empty line says that the search has ended."""
        if not line:
            self._erase()
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + self._interval
            self._write(f"\r{line:{self._width}}" if self._live else f"queens: {line}\n")
            self._width = len(line) if self._live else 0

    def note(self, text: str) -> None:
        self._erase()
        self._write(f"queens: {text}\n")

    def _erase(self) -> None:
        if self._width:
            self._write(f"\r{'':{self._width}}\r")
        self._width = 0

    @staticmethod
    def _write(text: str) -> None:
        if sys.stderr is not None:
            print(text, end="", file=sys.stderr, flush=True)
