"""The questions. Each hands its arguments by name to python/core/problems.cpp, which reads and checks them."""

from __future__ import annotations

import inspect
import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, ParamSpec

from . import _core
from ._errors import InputError
from ._options import Path, Resources, RunOptions, Size, Squares
from ._results import CheckResult, CountResult, DominateResult, Estimate, Result, SolveResult, Sweep

if TYPE_CHECKING:
    from typing_extensions import Unpack

_P = ParamSpec("_P")


def count(
    size: Size,
    *,
    piece: str | None = None,
    number: int | Literal["most"] | None = None,
    queens: int | None = None,
    unique: bool = False,
    torus: bool = False,
    symmetry: Literal["half-turn", "quarter-turn"] | None = None,
    place: Squares | None = None,
    forbid: Squares | None = None,
    only: Squares | None = None,
    wall: Squares | None = None,
    method: Literal["auto", "split", "backtrack", "torus", "cliques", "reference"] = "auto",
    variant: int = 0,
    by_square: bool = False,
    **options: Unpack[RunOptions],
) -> CountResult:
    """Count the ways to place queens, or another `piece`, so that none attacks another.

    Their `number`, which `queens` also gives, is the shorter side by default, and includes those of `place`. None
    stands on `forbid` or a `wall`, or outside `only`. `unique` also counts classes under rotation and reflection, and
    `by_square` the solutions that use each square. `variant=1` is a second pass that shares no subtotal with the first.

    >>> count(8, unique=True).classes
    12
    """
    if "all" in (number, queens):
        raise InputError("count_all gives a result for each `number`", "number")
    return CountResult._of(_core.count(locals())[0])


def count_all(size: Size, **options: Any) -> list[CountResult]:
    """The same as `count`, for each number of pieces that fits.

    >>> [result.solutions for result in count_all(3, piece="rook")]
    [1, 9, 18, 6]
    """
    return [*map(CountResult._of, _core.count({"size": size, "number": "all", "options": options}))]


def list_solutions(
    size: Size,
    *,
    piece: str | None = None,
    number: int | None = None,
    queens: int | None = None,
    unique: bool = False,
    torus: bool = False,
    symmetry: Literal["half-turn", "quarter-turn"] | None = None,
    place: Squares | None = None,
    forbid: Squares | None = None,
    only: Squares | None = None,
    wall: Squares | None = None,
    limit: int | None = None,
    threads: int | None = None,
) -> Iterator[tuple[Any, ...]]:
    """Iterate over what `count` counts, in lexicographic order and constant memory.

    A solution has each row's column from 0, top row first, or None for an empty row. Where a row can hold two pieces,
    it has names such as "Kd4" instead. With `unique`, only the first of each class comes.

    >>> next(list_solutions(6))
    (1, 3, 5, 0, 2, 4)
    """
    return chain.from_iterable(iter(_core.list(locals()).take, None))


def solve(
    size: int,
    *,
    seed: int | None = None,
    place: Squares | None = None,
    forbid: Squares | None = None,
    only: Squares | None = None,
    method: Literal["repair", "shuffle"] = "repair",
    max_attempts: int | None = None,
) -> SolveResult:
    """Find one way to place N queens on an N x N board. The same `seed` gives the same one.

    >>> solve(4, place="b4").queens
    [1, 3, 0, 2]
    """
    return SolveResult._of(_core.solve(locals()))


def dominate(
    size: Size,
    *,
    queens: int | None = None,
    piece: str | None = None,
    pieces: str | None = None,
    max_safe: int | None = None,
    first: bool = False,
    independent: bool = False,
    total: bool = False,
    torus: bool = False,
    x_ray: bool = False,
    quadrants: bool = False,
    connected: bool = False,
    most: bool = False,
    bishops: Literal["any", "opposite", "same"] = "any",
    place: Squares | None = None,
    forbid: Squares | None = None,
    only: Squares | None = None,
    wall: Squares | None = None,
    cover: Squares | None = None,
    show: int | Literal["all"] = 3,
    every_placement: bool = False,
    attacks: bool = False,
    method: str = "auto",
    certificate: Path | None = None,
    **options: Unpack[RunOptions],
) -> DominateResult:
    """Find the placements that leave the fewest safe squares, or the fewest pieces that leave none.

    Give a number of `queens`, or of another `piece`, or mixed `pieces` such as "4QB". With no number, it finds how few
    are enough. `max_safe` counts every placement that leaves at most so many, and `first` proves the best without
    counting. `show` is how many boards to return. `certificate` names a file for a proof, which `verify` checks. The
    rules are those of `queens dominate --help`.

    >>> dominate(8, queens=4)
    8x8, 4 queens: the best leaves 2 safe squares; 64 placements, 8 classes
    """
    return DominateResult._of(_core.dominate(locals()))


def sweep(
    sizes: int | str | Iterable[Size],
    *,
    queens: int | Iterable[int] | None = None,
    cell_time_limit: float | None = None,
    **options: Any,
) -> Sweep:
    """Run `dominate` on each of `sizes` with each number of `queens`, as one job. It takes that call's arguments.

    A cell that takes more than `cell_time_limit` seconds is left with a bound. A notebook shows a heat map.

    >>> [cell.safe for cell in sweep([6], queens=range(1, 4))]
    [16, 6, 0]
    """
    return Sweep._of(_core.sweep(locals()))


def verify(*certificates: Path, **options: Unpack[Resources]) -> list[DominateResult]:
    """Check a certificate, or one from each shard, and return the claims that they prove. The last is the answer.

    One that does not prove its claim raises Mismatch, and a file that is none InputError.
    """
    return [*map(DominateResult._of, _core.verify(locals()))]


def estimate(
    question: Callable[_P, CountResult | DominateResult | Sweep], /, *args: _P.args, **kwargs: _P.kwargs
) -> Estimate:
    """Sample how long `count`, `dominate` or `sweep` would take here with these arguments.

    >>> estimate(count, 12, unique=True).low > 0
    True
    """
    if question not in (count, dominate, sweep):
        raise InputError(f"`question` must be count, dominate or sweep, not {question!r}", "question")
    arguments = inspect.signature(question).bind(*args, **kwargs).arguments
    return Estimate._parse(_core.estimate({**arguments, "question": question.__name__}))


def check_all(
    position: str | Mapping[str, Any] | Iterable[int | str | None],
    *,
    size: Size | None = None,
    total: bool = False,
    torus: bool = False,
    x_ray: bool = False,
    wall: Squares | None = None,
    cover: Squares | None = None,
    independent: bool = False,
    quadrants: bool = False,
    connected: bool = False,
    bishops: Literal["any", "opposite", "same"] = "any",
    attacks: bool = False,
    first_column: int | None = None,
    from_centre: bool = False,
    numbers: Literal["columns", "pairs", "squares", "unidom", "dimacs"] | None = None,
    lines_together: bool | None = None,
) -> list[CheckResult]:
    """Report the safe squares and attacking pairs of each position in a text, as `queens check` reads it.

    It also takes a result or a board, and a solution from `list`. Each rule from `independent` to `bishops` adds a
    verdict, such as `keeps_independent`. `attacks` counts the lines that cross each square. The arguments after it
    settle what a list of numbers leaves open.

    >>> [checked.safe for checked in check_all("Q2/3/3\\n3/1Q1/3")]
    [2, 0]
    """
    position = _as_text(position)
    return [*map(CheckResult._of, _core.check(locals()))]


def check(position: str | Mapping[str, Any] | Iterable[int | str | None], **options: Any) -> CheckResult:
    """The same as `check_all`, for one position.

    >>> check([1, 3, 0, 2]).solves_queens
    True
    """
    results = check_all(position, **options)
    if len(results) > 1:
        raise InputError(f"`position` holds {len(results)} positions; check_all takes several", "position")
    return results[0]


def _as_text(position: str | Mapping[str, Any] | Iterable[int | str | None]) -> str:
    if isinstance(position, str):
        return position
    try:
        if isinstance(position, Mapping):
            return json.dumps(dict(position))
        items = [*position]
        names = [item for item in items if isinstance(item, str)]
        return " ".join(names) if names == items else json.dumps({"queens": items}, default=operator.index)
    except TypeError as error:
        raise InputError(f"`position` must be text, a board or a list of columns: {error}", "position") from None


def devices() -> Result:
    """The cores, the free memory and the GPUs that a search could use."""
    return Result._parse(_core.devices())
