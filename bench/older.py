"""ousted beside an older build of itself, which takes seconds where the peer takes minutes."""

import json
import os
from pathlib import Path

from cache import FRAMES, SWEPT_CAPACITIES, SWEPT_POLICIES
from measure import OUSTED, REPEATS, Argument, require_equal, row, run
from peer import CLASSES

# Two timings of one build differ by about this share.
NOISE = 0.05


def time_both(work: str, older: Path, *arguments: Argument) -> None:
    """The two builds take turns, so that a busy spell of the machine slows both."""
    command = ["cache", *arguments, "--format", "json"]
    os.sync()
    turns = [(run(OUSTED, *command), run(older, *command)) for _ in range(REPEATS)]
    misses = [[result["misses"] for result in json.loads(done.output)["results"]] for done in turns[0]]
    require_equal(f"misses of {work}", *misses)
    ours, theirs = (min(done.seconds for done in runs) for runs in zip(*turns, strict=True))
    ratio, target = theirs / ours, 1 - NOISE
    row(f"{work}, to the older build", f"{ours:.3f} s", f"{theirs:.3f} s", f"{ratio:.2f}", f"{target}", ratio >= target)


def runs_and_sweeps(older: Path, traces: list[Path]) -> None:
    sweep = ["--policy", ",".join(SWEPT_POLICIES), "--capacity", ",".join(map(str, SWEPT_CAPACITIES))]
    for trace in traces:
        for policy in CLASSES:
            time_both(f"{trace.stem}: `{policy}`", older, "simulate", trace, "--policy", policy, "--capacity", FRAMES)
        time_both(f"{trace.stem}: sweep of 48", older, "simulate", trace, *sweep)
