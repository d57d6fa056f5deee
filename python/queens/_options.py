"""The types of arguments that several calls share."""

import os
from collections.abc import Callable, Iterable
from typing import Literal, TypedDict

from ._display import Progress

Path = str | os.PathLike[str]
Size = int | tuple[int, int] | str
"""A side, a pair of rows and columns, or text such as "5x12"."""
Squares = str | Iterable[str | tuple[int, int]]
"""Text such as "d4,a1:b2,border", or a list of such names and of (row, column) pairs from the top left."""


class Resources(TypedDict, total=False):
    """What a call may use, and what it shows meanwhile."""

    threads: int | None
    memory: int | None  # bytes
    time_limit: float | None  # seconds
    quiet: bool
    on_progress: Callable[[Progress], object] | None  # in place of the line of progress


class RunOptions(Resources, total=False):
    """How a search is run. None of it changes the answer."""

    backend: Literal["auto", "cpu", "gpu"]
    devices: Iterable[int] | None
    journal: Path | None
    shard: tuple[int, int] | None  # which, from 0, and of how many
