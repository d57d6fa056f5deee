"""Results: the objects that `queens --format json` prints, with counts as ints and keys as attributes."""

from __future__ import annotations

import inspect
import json
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from . import _core

# JSON has these as decimal strings, alone or in lists and tables.
_COUNTS = frozenset(
    {"solutions", "placements", "classes", "by_safe", "classes_by_safe", "by_square", "weight", "denominator"}
)

_R = TypeVar("_R", bound="Result")


def _as_ints(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_ints(item) for item in value]
    if isinstance(value, dict):
        return {int(key): _as_ints(item) for key, item in value.items()}
    return value if value is None else int(value)


def _with_ints(fields: dict[str, Any]) -> dict[str, Any]:
    for key in _COUNTS.intersection(fields):
        fields[key] = _as_ints(fields[key])
    return fields


_decode = json.JSONDecoder(object_hook=_with_ints).decode


class _Drawn(NamedTuple):
    text: str = ""
    svg: str = ""


class _Drawable:
    _drawing: _core.Drawing | _Drawn = _Drawn()

    def __repr__(self) -> str:
        return self._drawing.text.rstrip("\n") or super().__repr__()

    def svg(self) -> str | None:
        """The picture that a notebook shows, or None if there is none."""
        return self._drawing.svg or None

    def _repr_svg_(self) -> str | None:
        return self.svg()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_drawing": _Drawn(self._drawing.text, self._drawing.svg)}


class Result(_Drawable, dict[str, Any]):
    """A dict whose keys are attributes too. One that does not apply to the question is None."""

    @classmethod
    def _parse(cls: type[_R], text: str) -> _R:
        return cls(_decode(text))

    @classmethod
    def _of(cls: type[_R], answer: _core.Answer) -> _R:
        result = cls._parse(answer.json)
        result._drawing = answer.drawing
        for index, drawing in enumerate(answer.boards):
            board = result["boards"][index] = Board(result["boards"][index])
            board._drawing = drawing
        return result

    def __getattr__(self, name: str) -> Any:
        if name in self or name in inspect.get_annotations(type(self)):
            return self.get(name)
        raise AttributeError(f"{type(self).__name__} has no {name!r}")

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self}


class CountResult(Result):
    """A shard is not `complete`, and has no counts."""

    rows: int
    columns: int
    complete: bool
    solutions: int | None
    classes: int | None
    number: int
    by_square: list[list[int]] | None
    theorem: str | None
    method: str
    backend: str
    seconds: float


class Board(Result):
    """One placement. `orbit` is how many its class has, and each of `finishers` would leave no safe square."""

    fen: str
    safe_squares: list[str]
    orbit: int
    finishers: list[str]
    attacks: list[list[int]] | None


class DominateResult(Result):
    """`safe` is None if no placement qualifies. A result that is not `complete` has at most a bound."""

    rows: int
    columns: int
    complete: bool
    pieces: str | None
    number: int | None
    number_at_most: int | None
    safe: int | None
    safe_at_most: int | None
    safe_at_least: int | None
    placements: int | None
    classes: int | None
    by_safe: dict[int, int] | None
    classes_by_safe: dict[int, int] | None
    boards: list[Board]
    boards_truncated: bool | None
    method: str
    backend: str
    seconds: float


class Sweep(_Drawable, list[DominateResult]):
    """The cells, by board and then by number of pieces. `pandas.DataFrame(sweep)` has a row for each."""

    @classmethod
    def _of(cls, answers: _core.Answers) -> Sweep:
        cells = cls(map(DominateResult._of, answers.each))
        cells._drawing = answers.table
        return cells


class SolveResult(Result):
    """`queens` has each row's column, top row first, or is None if there is no solution."""

    queens: list[int] | None
    seed: int
    attempts: int


class CheckResult(Result):
    """What a position achieves."""

    rows: int
    columns: int
    pieces: str
    fen: str
    safe: int
    safe_squares: list[str]
    attacking_pairs: int
    pairs: list[list[str]]
    solves_queens: bool
    dominates: bool
    keeps_independent: bool | None
    keeps_quadrants: bool | None
    keeps_connected: bool | None
    keeps_bishops: bool | None
    attacks: list[list[int]] | None


class Estimate(Result):
    """Seconds on this machine, with a range."""

    estimated_seconds: float
    low: float
    high: float


class Report(Result):
    """A referee's report. It prints as Markdown."""

    sound: bool
    agree: bool | None
    answers: list[dict[str, Any]] | None
    passes: list[dict[str, Any]]
    checks: list[dict[str, Any]]

    def _repr_markdown_(self) -> str:
        return repr(self)


class Subtotal(NamedTuple):
    """What one unit, or one part of an open unit, found with one score."""

    search: str
    unit: int
    part: int | None
    bound: int
    score: int | None
    weight: int
    stabilised: int
    denominator: int
    sources: str
