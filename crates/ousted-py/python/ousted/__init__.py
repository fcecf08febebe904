"""A fast cache and page-replacement simulator.

>>> import ousted
>>> run = ousted.simulate([7, 0, 1, 2, 0, 3, 0, 4, 2, 3], policy=["fifo", "lru", "opt"], capacity=3)
>>> [result.misses for result in run.results]
[9, 8, 6]

Each function is a command of `ousted`. Its keywords are the command's flags in snake case, and its result has the
fields of the command's JSON as attributes.
"""

from . import race, rank
from ._cache import curve, explain, inspect, levels, report, simulate, size
from ._compare import compare
from ._extras import exercise, formats, policies, solve
from ._messages import Error, Note
from ._native import __version__
from ._policy import Policy
from ._records import Outcome, Record, TraceSummary
from ._results import (
    Comparison,
    Curve,
    Exercise,
    Explanation,
    Hierarchy,
    Inspection,
    Report,
    Result,
    Simulation,
    Sizing,
)

__all__ = [
    "Comparison",
    "Curve",
    "Error",
    "Exercise",
    "Explanation",
    "Hierarchy",
    "Inspection",
    "Note",
    "Outcome",
    "Policy",
    "Record",
    "Report",
    "Result",
    "Simulation",
    "Sizing",
    "TraceSummary",
    "__version__",
    "compare",
    "curve",
    "exercise",
    "explain",
    "formats",
    "inspect",
    "levels",
    "policies",
    "race",
    "rank",
    "report",
    "simulate",
    "size",
    "solve",
]
