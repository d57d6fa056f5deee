"""The calls that read journals."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._options import Path, Resources
from ._results import CountResult, DominateResult, Report, Result, Subtotal, Sweep

if TYPE_CHECKING:
    from typing_extensions import Unpack


def status(journal: Path) -> Result:
    """How far a journal's run has come, also while it runs, and the checks that it records."""
    return Result._parse(_core.status(locals()))


def survey(*journals: Path) -> list[Result]:
    """One summary for each job among the journals, with the shards that lag or are missing.

    A file that cannot be read gives a warning.
    """
    jobs, unreadable = _core.survey(locals())
    for why in unreadable:
        warnings.warn(why, stacklevel=2)
    return [Result._parse(job) for job in jobs]


def subtotals(journal: Path) -> list[Subtotal]:
    """A row for each unit and score. A search's placements are the sum of `weight`, over `denominator`."""
    return [*map(Subtotal._make, _core.subtotals(locals()))]


def merge(*journals: Path, output: Path | None = None) -> list[CountResult] | list[DominateResult]:
    """Add up the journals of shards, and return the result of each problem of their job.

    `output` names a new journal that holds them all. While work is missing it raises a RuntimeError that names the
    shards to run, or with `output` returns nothing.
    """
    answers = _core.merge(locals())
    if answers.command == "count":
        return [*map(CountResult._of, answers.each)]
    return Sweep._of(answers) if answers.command == "sweep" else [*map(DominateResult._of, answers.each)]


def audit(
    journal: Path,
    *,
    sample: int | None = None,
    seed: int | None = None,
    units: Iterable[int] | None = None,
    search: int | None = None,
    **options: Unpack[Resources],
) -> Result:
    """Recompute stored units by reference code, and record that in the journal. A wrong one raises Mismatch.

    It takes them all, or those of one `search`, or these `units`; and of those, a `sample` that `seed` repeats.
    """
    return Result._parse(_core.audit(locals()))


def discard_work(journal: Path, *devices: str) -> int:
    """Remove the work of these devices, named as by `status`, so that the run redoes it. Returns how many units."""
    return _core.discard_work(locals())


def report(*journals: Path, **options: Unpack[Resources]) -> Report:
    """What a referee needs, from the journals of one or more passes of a problem. It is `sound` if no check failed."""
    return Report._of(_core.report(locals()))
