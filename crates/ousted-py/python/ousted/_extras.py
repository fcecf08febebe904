"""The contest's cache problem, exercises, and the lists of policies and formats."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import _requests
from ._options import OneOrMore, Path
from ._records import Record
from ._results import Exercise, Result, Solution
from ._values import as_list


class Frames(Solution):
    """The frames after the last request. An empty one is `None`."""

    frames: list[int | None]
    hits: int
    misses: int

    @property
    def answer(self) -> list[int]:
        """As the contest prints it, with -1 for an empty frame."""
        return [-1 if page is None else page for page in self.frames]

    def _rows(self) -> list[dict[str, Any]]:
        return [{"frame": frame, "page": page} for frame, page in enumerate(self.frames)]


def solve(
    frames: int | Path, requests: Iterable[int] | None = None, *, strict: bool = False, explain: bool = False
) -> Frames:
    """The contest problem: the frames after LFU page replacement. A path may take the place of both arguments.

    >>> solve(3, [1, 2, 3, 2, 4, 1]).answer
    [4, 2, 1]
    """
    return _requests.solve(Frames, "cache solve", frames, requests, strict=strict, explain=explain)


@_requests.asks("cache exercise")
def exercise(
    *,
    differ: OneOrMore[str] | None = None,
    anomaly: str | None = None,
    capacity: int | None = None,
    requests: int | None = None,
    keys: int | None = None,
    seed: int | None = None,
    sheets: int | None = None,
    title: str | None = None,
    **options: Any,
) -> Exercise:
    """Finds a short reference string on which built-in policies `differ`, or on which one shows Belady's `anomaly`.

    `to_latex()` gives so many different `sheets` to hand out, under a `title`, and their keys.

    >>> found = exercise(differ=["fifo", "lru"], capacity=3, requests=12, keys=6)
    >>> len(found.refs.split()), found.results[0].misses != found.results[1].misses
    (12, True)
    """
    if any(map(callable, [*as_list(differ), anomaly])):
        raise TypeError("exercise() takes only the names of built-in policies")
    size = {"capacity": capacity, "requests": requests, "keys": keys, "seed": seed, "sheets": sheets}
    keywords = {"differ": differ, "anomaly": anomaly, **size, **options}
    return _requests.answer(Exercise, _requests.request("cache exercise", keywords, title=title))


class PolicyInfo(Record):
    name: str
    aliases: list[str]
    evicts: str
    bytes: bool
    options: list[str]
    admission: bool


class Policies(Result):
    policies: list[PolicyInfo]

    _row_field = "policies"
    _shown = ("name", "evicts", "bytes", "options")


def policies() -> Policies:
    """The built-in policies and their options.

    >>> policies().policies[0].name
    'fifo'
    """
    return _requests.answer(Policies, _requests.request("cache policies", {}))


class FormatInfo(Record):
    name: str
    about: str
    sample: str


class Formats(Result):
    formats: list[FormatInfo]

    _row_field = "formats"


def formats() -> Formats:
    """The trace formats, each with a sample line.

    >>> "twitter" in [each.name for each in formats().formats]
    True
    """
    return _requests.answer(Formats, _requests.request("cache formats", {}))
