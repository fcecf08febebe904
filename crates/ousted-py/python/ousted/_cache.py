"""The questions about one trace."""

from __future__ import annotations

from typing import Any, Literal, TypeVar

from . import _files, _policy, _progress, _sources
from ._messages import refuse
from ._options import AnyPolicy, OneOrMore, Path, Progress, Size, Source, Time, Unit
from ._requests import answer as answer_to
from ._requests import asks, request, setting_of
from ._results import Curve, Explanation, Hierarchy, Inspection, Report, Result, Simulation, Sizing

AnyResult = TypeVar("AnyResult", bound=Result)


@asks("cache simulate")
def simulate(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    policy: OneOrMore[AnyPolicy] | None = None,
    capacity: OneOrMore[Size] | None = None,
    plot: Path | None = None,
    title: str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Simulation:
    """Counts the misses of some policies at some capacities.

    `trace` is a path, an array or a sequence of keys, a data frame, or a mapping of names to columns. A reference
    string goes in `refs`. A policy is a name such as "s3fifo:small=5%", or a subclass of `Policy`. A capacity is a
    number of objects, a share such as "10%", or bytes such as "64MiB". `plot` saves a figure as SVG.

    A run of over a second shows its progress in a terminal or a notebook. `progress` may be True, False, or a
    function of the stage, what is done and the total.

    >>> table = {"key": ["a", "b", "a"], "size": [600, 500, 600]}
    >>> [result.misses for result in simulate(table, policy="lru", capacity=["1KiB", "2KiB"]).results]
    [3, 2]
    >>> simulate(refs="1 2 3 4 1 2 5 1 2 3 4 5", policy="fifo", capacity=[3, 4]).anomalies[0].larger
    4
    """
    return ask(Simulation, "simulate", trace, refs, policy, progress, {"capacity": capacity, **options}, plot, title)


@asks("cache curve")
def curve(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    policy: OneOrMore[AnyPolicy] | None = None,
    capacity: OneOrMore[Size] | None = None,
    points: int | Literal["all"] | None = None,
    plot: Path | None = None,
    title: str | None = None,
    progress: Progress = None,
    **options: Any,
) -> Curve:
    """The miss ratio against capacity, at the capacities given, or else at `points` of them on a log scale.

    `reference` chooses a line to measure the curves against, such as "opt". The rest is as in `simulate`.

    >>> [(result.capacity, result.misses) for result in curve([1, 2, 3, 1, 2, 1], points="all").results]
    [(1, 6), (2, 5), (3, 3)]
    """
    keywords = {"capacity": capacity, "points": points, **options}
    return ask(Curve, "curve", trace, refs, policy, progress, keywords, plot, title)


@asks("cache size")
def size(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    hit_ratio: OneOrMore[str | float],
    policy: OneOrMore[AnyPolicy] | None = None,
    unit: Unit | None = None,
    progress: Progress = None,
    **options: Any,
) -> Sizing:
    """The smallest capacity that reaches each hit ratio, such as "90%" or 0.9. The rest is as in `simulate`.

    >>> size([1, 2, 3] * 10, hit_ratio="90%", policy="lru").results[0].capacity
    3
    """
    return ask(Sizing, "size", trace, refs, policy, progress, {"hit_ratio": hit_ratio, "unit": unit, **options})


@asks("cache explain")
def explain(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    policy: OneOrMore[AnyPolicy] | None = None,
    capacity: OneOrMore[Size] | None = None,
    grid: Literal["full", "plain", "blank"] | None = None,
    steps: int | str | range | tuple[int, int] | None = None,
    answer: int | None = None,
    progress: Progress = None,
    **options: Any,
) -> Explanation:
    """The frames step by step, and why each page went.

    `steps` count from 1, as in "10..20" or `range(10, 21)`. `answer` finds the conventions that give so many faults.
    A `grid` that is "blank" is a worksheet, and one that is "plain" is its key.

    >>> shown = explain(refs="7 0 1 2 0", policy="lru", capacity=3)
    >>> shown.misses, shown.steps[3].evicted, shown.steps[3].frames
    (4, ['7'], ['2', '0', '1'])
    """
    keywords = {"capacity": capacity, "grid": grid, "steps": steps, "answer": answer, **options}
    return ask(Explanation, "explain", trace, refs, policy, progress, keywords)


@asks("cache levels")
def levels(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    level: OneOrMore[str],
    convention: Literal["cachegrind", "cachelab"] | None = None,
    miss_time: Time | None = None,
    progress: Progress = None,
    **options: Any,
) -> Hierarchy:
    """Sends a trace through a chain of caches. Each `level` is a built-in policy, as in "lru:capacity=32KiB:ways=8".

    >>> chain = ["lru:capacity=1:time=1cycle", "lru:capacity=2:time=10cycles"]
    >>> found = levels([1, 1, 2, 1], level=chain, miss_time="100cycles")
    >>> [level.misses for level in found.levels], found.mean_access_cycles
    ([3, 2], 58.5)
    """
    keywords = {"level": level, "convention": convention, "miss_time": miss_time, **options}
    return ask(Hierarchy, "levels", trace, refs, None, progress, keywords)


@asks("cache inspect")
def inspect(
    trace: Source | None = None, *, refs: OneOrMore[str | int] | None = None, progress: Progress = None, **options: Any
) -> Inspection:
    """Describes a trace: its keys, sizes, writes and best possible hit ratio.

    >>> found = inspect(["a", "b", "a", "a"])
    >>> found.max_hit_ratio, found.hottest_keys[0].key
    (0.5, 'a')
    """
    return ask(Inspection, "inspect", trace, refs, None, progress, options)


@asks("cache report")
def report(
    trace: Source | None = None,
    *,
    refs: OneOrMore[str | int] | None = None,
    output: Path | None = None,
    title: str | None = None,
    policy: OneOrMore[AnyPolicy] | None = None,
    capacity: OneOrMore[Size] | None = None,
    points: int | None = None,
    hit_ratio: OneOrMore[str | float] | None = None,
    progress: Progress = None,
    **options: Any,
) -> Report:
    """One self-contained page that says which policy to use, how much memory, and why. `output` saves it.

    >>> "<svg" in report([1, 2, 3, 1, 2, 1], policy="lru").to_html()
    True
    """
    _files.check_output(output, "html", [trace])
    keywords = {"capacity": capacity, "points": points, "hit_ratio": hit_ratio, **options}
    page = ask(Report, "report", trace, refs, policy, progress, keywords, title=title)
    if output is not None:
        _files.save(output, "html", page.to_html())
    return page


def ask(
    result_type: type[AnyResult],
    question: str,
    trace: Any,
    refs: Any,
    policy: Any,
    progress: Progress,
    keywords: dict[str, Any],
    plot: Path | None = None,
    title: str | None = None,
) -> AnyResult:
    if (trace is None) == (refs is None):
        raise refuse("a run needs one trace", "give a path, keys or a table, or else a reference string as refs")
    _sources.check_column_numbers(trace, keywords)
    asked = request(f"cache {question}", keywords, _policy.prepare(policy)[0], plot, title)
    source = (setting_of("refs", refs, "one") or "",) if trace is None else _sources.prepare(trace)
    with _progress.shown(progress) as on_progress:
        if isinstance(source, _sources.Table) and on_progress:
            on_progress = _progress.in_rows(on_progress, trace)
        return answer_to(result_type, asked, [source], plot, on_progress)
