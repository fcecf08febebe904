"""Estimates from a sample: how near they come, and how a very long trace fares."""

import json
import shlex
from pathlib import Path
from statistics import mean
from typing import Any

from cache import ONE_LRU_RUN, SWEPT_POLICIES
from measure import OUSTED, WORK, Argument, at_least, at_most, row, run

CAPACITIES = [32_000, 64_000, 128_000, 256_000]
SEEDS = range(5)
# For each share, the most that the mean error and the mean half-width may be, in points.
TARGETS = {"1%": (1, 4), "10%": (0.5, 1.5)}
MIN_COVERAGE = 85
LONG_TRACE_COPIES = 100


def results(trace: Path, *flags: Argument) -> list[dict[str, Any]]:
    sweep = ["--policy", ",".join(SWEPT_POLICIES), "--capacity", ",".join(map(str, CAPACITIES))]
    found: list[dict[str, Any]] = json.loads(
        run(OUSTED, "cache", "simulate", trace, *sweep, *flags, "--format", "json").output
    )["results"]
    return found


def accuracy(traces: list[Path]) -> None:
    exact = {trace: [result["miss_ratio"] for result in results(trace)] for trace in traces}
    for share, (max_error, max_half_width) in TARGETS.items():
        pairs = [
            pair
            for trace in traces
            for seed in SEEDS
            for pair in zip(exact[trace], results(trace, "--sample", share, "--sample-seed", seed), strict=True)
        ]
        error = mean(abs(truth - found["miss_ratio"]) for truth, found in pairs)
        half_width = mean(found["miss_ratio_high"] - found["miss_ratio_low"] for _, found in pairs) / 2
        coverage = mean(found["miss_ratio_low"] <= truth <= found["miss_ratio_high"] for truth, found in pairs)
        at_most(f"A sample of {share}: mean error", 100 * error, max_error, "points")
        at_most(f"A sample of {share}: mean half-width", 100 * half_width, max_half_width, "points")
        at_least(f"A sample of {share}: intervals that hold", 100 * coverage, MIN_COVERAGE, "%")


def long_pipe(trace: Path) -> None:
    keys = trace.with_suffix(".txt")
    run(OUSTED, "cache", "convert", trace, "--output", keys)
    copies = shlex.join(["cat", *[str(keys)] * LONG_TRACE_COPIES])
    for name, flags in (("exact", []), ("a sample of 1%", ["--sample", "1%"])):
        command = [WORK / "release" / "peak", OUSTED, "cache", "simulate", "-", *ONE_LRU_RUN, *flags]
        done = run("sh", "-c", f"{copies} | {shlex.join(map(str, command))}")
        found = f"{done.seconds:.1f} s, {float(done.output) / 1024:.0f} MiB"
        row(f"{trace.stem} {LONG_TRACE_COPIES} times over, from a pipe: {name}", found, "", "")
