"""Estimates from a sample: how near they come, and how a very long trace fares."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from cache import ONE_LRU_RUN, SAMPLED_POLICIES
from measure import OUSTED, WORK, Argument, at_least, at_most, row, run

CAPACITIES = [32_000, 64_000, 128_000, 256_000]
SEEDS = range(5)
# For each share, the most that the mean error and the mean half-width may be, in points.
TARGETS = {"1%": (1, 4), "10%": (0.5, 1.5)}
MIN_COVERAGE = 85
LONG_TRACE_COPIES = 100

# Every policy's intervals are checked at these shares of each trace's keys, and of its bytes.
SHARES_OF_TRACE = (0.02, 0.1, 0.4)
INTERVAL_SEEDS = range(10)
MAX_HALF_WIDTH = 6
RATIOS = {"requests": "miss_ratio", "bytes": "byte_miss_ratio"}


@dataclass
class Interval:
    trace: str
    policy: str
    counts: str
    holds: bool
    half_width: float


def simulate(*arguments: Argument) -> Any:
    return json.loads(run(OUSTED, "cache", "simulate", *arguments, "--format", "json").output)


def results(trace: Path, *flags: Argument) -> list[dict[str, Any]]:
    sweep = ["--policy", ",".join(SAMPLED_POLICIES), "--capacity", ",".join(map(str, CAPACITIES))]
    found: list[dict[str, Any]] = simulate(trace, *sweep, *flags)["results"]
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


def intervals_on(trace: str) -> Iterator[Interval]:
    """Each interval that a sample of 10% gives. `trace` is a path, and any flags that reading it needs."""
    path, *flags = shlex.split(trace)
    facts = simulate(path, *flags, "--policy", "lru", "--capacity", 1)["trace"]
    for whole, unit in ((facts["distinct_keys"], ""), (facts["footprint_bytes"], "B")):
        if not whole:
            continue
        # An empty Redis takes about 1 MiB.
        least = 2**20 if unit and facts["format"] == "redis" else 0
        capacities = ",".join(f"{least + int(whole * share)}{unit}" for share in SHARES_OF_TRACE)
        sweep = [path, *flags, "--capacity", capacities, "--policy"]
        samples = [simulate(*sweep, "all", "--sample", "10%", "--sample-seed", seed) for seed in INTERVAL_SEEDS]
        policies = dict.fromkeys(result["policy"] for result in samples[0]["results"])
        exact = simulate(*sweep, ",".join(policies))["results"]
        for sample in samples:
            for truth, found in zip(exact, sample["results"], strict=True):
                for counts, field in RATIOS.items():
                    low, high = found[f"{field}_low"], found[f"{field}_high"]
                    if low is not None:
                        policy = found["policy"].partition(":")[0]
                        holds = low <= truth[field] <= high
                        yield Interval(Path(path).name, policy, counts, holds, 100 * (high - low) / 2)


def coverage(traces: list[str]) -> None:
    """How often the intervals hold and how wide they are, for each policy and then for each trace."""
    intervals = [interval for trace in traces for interval in intervals_on(trace)]
    for field in ("policy", "trace"):
        groups = defaultdict(list)
        for interval in intervals:
            groups[f"{getattr(interval, field)}, of {interval.counts}"].append(interval)
        for name, group in groups.items():
            at_least(f"{name}: intervals that hold", 100 * mean(it.holds for it in group), MIN_COVERAGE, "%")
            at_most(f"{name}: mean half-width", mean(it.half_width for it in group), MAX_HALF_WIDTH, "points")


def long_pipe(trace: Path) -> None:
    keys = trace.with_suffix(".txt")
    run(OUSTED, "cache", "convert", trace, "--output", keys)
    copies = shlex.join(["cat", *[str(keys)] * LONG_TRACE_COPIES])
    work = f"{trace.stem} {LONG_TRACE_COPIES} times over, from a pipe"
    copying = run("sh", "-c", f"{copies} | cat > /dev/null").seconds
    row(f"{work}: `cat`", f"{copying:.1f} s", "", "")
    found = []
    for name, flags in (("exact", []), ("a sample of 1%", ["--sample", "1%"])):
        command = [WORK / "release" / "peak", OUSTED, "cache", "simulate", "-", *ONE_LRU_RUN, *flags]
        done = run("sh", "-c", f"{copies} | {shlex.join(map(str, command))}")
        found.append((done.seconds, float(done.output) / 1024))
        row(f"{work}: {name}", "{:.1f} s, {:.0f} MiB".format(*found[-1]), "", "")
    (_, exact_memory), (seconds, memory) = found
    at_most("The sample's time, to that of `cat`", seconds / copying, 1.2, "times")
    at_most("Its memory, to that of the exact run", memory / exact_memory, 1, "times")
