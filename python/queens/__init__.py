"""Exhaustive search of chessboard placements, on CPUs and GPUs.

>>> count(8).solutions
92

The calls and their arguments are named after the commands and options of the `queens` program.
"""

from ._core import version as __version__
from ._display import Progress
from ._errors import InputError, Mismatch, Stopped
from ._journals import audit, discard_work, merge, report, status, subtotals, survey
from ._options import Resources, RunOptions
from ._questions import (
    check,
    check_all,
    count,
    count_all,
    devices,
    dominate,
    estimate,
    list_solutions,
    solve,
    sweep,
    verify,
)
from ._results import (
    Board,
    CheckResult,
    CountResult,
    DominateResult,
    Estimate,
    Report,
    Result,
    SolveResult,
    Subtotal,
    Sweep,
)

# Not in __all__, so that `from queens import *` leaves the built-in alone.
list = list_solutions

__all__ = [
    "Board",
    "CheckResult",
    "CountResult",
    "DominateResult",
    "Estimate",
    "InputError",
    "Mismatch",
    "Progress",
    "Report",
    "Resources",
    "Result",
    "RunOptions",
    "SolveResult",
    "Stopped",
    "Subtotal",
    "Sweep",
    "__version__",
    "audit",
    "check",
    "check_all",
    "count",
    "count_all",
    "devices",
    "discard_work",
    "dominate",
    "estimate",
    "list_solutions",
    "merge",
    "report",
    "solve",
    "status",
    "subtotals",
    "survey",
    "sweep",
    "verify",
]
