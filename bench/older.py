"""ousted beside an older build of itself, which takes seconds where the peer takes minutes."""

import json
import os
from pathlib import Path

from cache import FRAMES, SWEPT_CAPACITIES, SWEPT_POLICIES
from measure import OUSTED, REPEATS, WORK, Argument, compare, require_equal, row, run
from peer import CLASSES

# Two timings of one build differ by about this share.
NOISE = 0.05
# How many times as fast as the first release these are to be, at the sweep's 8 capacities.
TARGETS_AT_8_CAPACITIES = {"opt": 2.5, "gdsf": 2, "lirs": 1.5, "wtinylfu": 1.5}
FIFO_CAPACITIES = [round(1_000 * 400 ** (step / 31)) for step in range(32)]
FIFO_TARGET = 4


def time_both(work: str, older: Path, *arguments: Argument, target: float = 1 - NOISE) -> None:
    """The two builds take turns, so that a busy spell of the machine slows both."""
    command = ["cache", *arguments, "--format", "json"]
    os.sync()
    turns = [(run(OUSTED, *command), run(older, *command)) for _ in range(REPEATS)]
    misses = [[result["misses"] for result in json.loads(done.output)["results"]] for done in turns[0]]
    require_equal(f"misses of {work}", *misses)
    ours, theirs = (min(done.seconds for done in runs) for runs in zip(*turns, strict=True))
    ratio = theirs / ours
    row(f"{work}, to the older build", f"{ours:.3f} s", f"{theirs:.3f} s", f"{ratio:.2f}", f"{target}", ratio >= target)


def runs_and_sweeps(older: Path, traces: list[Path]) -> None:
    sweep = ["--policy", ",".join(SWEPT_POLICIES), "--capacity", ",".join(map(str, SWEPT_CAPACITIES))]
    for trace in traces:
        for policy in CLASSES:
            time_both(f"{trace.stem}: `{policy}`", older, "simulate", trace, "--policy", policy, "--capacity", FRAMES)
        time_both(f"{trace.stem}: sweep of 48", older, "simulate", trace, *sweep)


def many_capacities(older: Path, traces: list[Path]) -> None:
    """The targets hold where the older build is the first release."""
    works = [(policy, SWEPT_CAPACITIES, target) for policy, target in TARGETS_AT_8_CAPACITIES.items()]
    works.append(("fifo", FIFO_CAPACITIES, FIFO_TARGET))
    for trace in traces:
        for policy, capacities, target in works:
            work = f"{trace.stem}: `{policy}` at {len(capacities)} capacities"
            flags = ["--policy", policy, "--capacity", ",".join(map(str, capacities))]
            time_both(work, older, "simulate", trace, *flags, target=target)


def questions(older: Path, traces: list[Path]) -> None:
    """Each runs once, as the older build takes long. Two searches may end at different capacities."""
    commands: list[tuple[str, list[Argument], float]] = [
        ("size", ["--hit-ratio", "60%"], 3),
        ("report", ["--output", WORK / "report.html"], 5),
    ]
    for trace in traces:
        for name, flags, target in commands:
            ours, theirs = (run(program, "cache", name, trace, *flags).seconds for program in (OUSTED, older))
            compare(f"{trace.stem}: `{name}`, to the older build", ours, theirs, target)
