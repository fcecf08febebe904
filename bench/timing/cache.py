"""The cache simulator beside libCacheSim."""

import ctypes
import json
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
import peer
from measure import (
    OUSTED,
    REPEATS,
    WORK,
    Argument,
    at_most,
    best,
    compare,
    peak_mebibytes,
    require_equal,
    routine,
    row,
    run,
)

FRAMES = 100_000
SWEPT_POLICIES = ["fifo", "lru", "clock:load-bit=0", "sieve", "s3fifo", "arc"]
SAMPLED_POLICIES = [policy for policy in SWEPT_POLICIES if policy != "sieve"]
SWEPT_CAPACITIES = [1_000, 3_000, 10_000, 30_000, 60_000, 100_000, 200_000, 400_000]
ONE_LRU_RUN: list[Argument] = ["--policy", "lru", "--capacity", FRAMES]
SCATTERING = np.uint64(0x9E3779B97F4A7C15)
PR_SET_THP_DISABLE = 41
RECORD = np.dtype([("time", "<u4"), ("key", "<u8"), ("size", "<u4"), ("next", "<i8")])


def generated(name: str, workload: str, requests: int, keys: int, *more: str) -> Path:
    path = WORK / f"{name}.oracleGeneral"
    run(OUSTED, "cache", "generate", workload, "--requests", requests, "--keys", keys, *more, "--output", path)
    return path


def zipf() -> Path:
    return generated("Zipf", "zipf", 10_000_000, 2_000_000, "--alpha", "0.9")


def converted(trace: Path) -> Path:
    path = WORK / f"{trace.name.split('.')[0]}.oracleGeneral"
    run(OUSTED, "cache", "convert", trace, "--output", path)
    return path


def ours(command: str, trace: Path, *flags: Argument) -> tuple[float, list[dict[str, Any]]]:
    done = best(OUSTED, "cache", command, trace, *flags, "--format", "json")
    return done.seconds, json.loads(done.output)["results"]


def require_same_misses(result: dict[str, Any], theirs: peer.PeerRun) -> None:
    what = f"misses of {result['policy']} at {result['capacity']}"
    require_equal(what, result["misses"], round(theirs.miss_ratio * result["requests"]))


def single_runs(traces: list[Path]) -> None:
    ratios, curve_ratios = [], []
    for trace in traces:
        for policy in peer.CLASSES:
            seconds, [result] = ours("simulate", trace, "--policy", policy, "--capacity", FRAMES)
            theirs = peer.tuned(trace, policy, FRAMES)
            require_same_misses(result, theirs)
            ratios.append(compare(f"{trace.stem}: `{policy}`", seconds, theirs.seconds, 8))
            if policy == "lru":
                seconds, _ = ours("curve", trace, "--policy", "lru")
                curve_ratios.append(compare(f"{trace.stem}: whole LRU curve, to one run", seconds, theirs.seconds))
    for name, found, target in (("One run", ratios, 15), ("Whole LRU curve", curve_ratios, 3)):
        mean = geometric_mean(found)
        row(f"**{name}, geometric mean**", "", "", f"{mean:.1f}", str(target), mean >= target)


def scattered_run(trace: Path) -> None:
    """Keys that are hashes, which cannot be looked up as small numbers are."""
    path, records = trace.with_stem("Scattered"), np.fromfile(trace, RECORD)
    records["key"] *= SCATTERING
    records.tofile(path)
    for policy in ("fifo", "lru"):
        seconds, [result] = ours("simulate", path, "--policy", policy, "--capacity", FRAMES)
        theirs = peer.tuned(path, policy, FRAMES)
        require_same_misses(result, theirs)
        compare(f"{trace.stem} with scattered keys: `{policy}`", seconds, theirs.seconds)


def sweeps(traces: list[Path]) -> None:
    capacities = ",".join(map(str, SWEPT_CAPACITIES))
    for trace in traces:
        sweep = ["--policy", ",".join(SWEPT_POLICIES), "--capacity", capacities]
        seconds, results = ours("simulate", trace, *sweep)
        total, total_of_sampled, remaining = 0.0, 0.0, iter(results)
        hashpowers: dict[int, int] = {}
        for policy in SWEPT_POLICIES:
            for capacity in SWEPT_CAPACITIES:
                # The table size is tuned once for each capacity, on the first policy.
                if capacity in hashpowers:
                    theirs = peer.run(trace, policy, capacity, hashpowers[capacity])
                else:
                    theirs = peer.tuned(trace, policy, capacity)
                    hashpowers[capacity] = theirs.hashpower
                require_same_misses(next(remaining), theirs)
                total += theirs.seconds
                total_of_sampled += theirs.seconds if policy in SAMPLED_POLICIES else 0
        target = 75 if trace.stem == "P6" else 15
        compare(f"**{trace.stem}: sweep of 48, to half the peer's sum**", seconds, total / 2, target)
        sweep = ["--policy", ",".join(SAMPLED_POLICIES), "--capacity", capacities]
        seconds, _ = ours("simulate", trace, *sweep, "--sample", "1%")
        target_of_sample = 200 if trace.stem == "P6" else None
        compare(f"{trace.stem}: all but `sieve` from a sample of 1%", seconds, total_of_sampled / 2, target_of_sample)


def csv_run(trace: Path) -> None:
    path, keys = trace.with_suffix(".csv"), np.fromfile(trace, RECORD)["key"]
    pd.DataFrame({"time": np.arange(len(keys)) // 1000, "key": keys, "size": 4096}).to_csv(path, index=False)
    seconds, [result] = ours("simulate", path, *ONE_LRU_RUN)
    theirs = peer.tuned(path, "lru", FRAMES)
    require_same_misses(result, theirs)
    compare(f"{trace.stem} as CSV: `lru`", seconds, theirs.seconds, 10)
    (distinct, seconds), (expected, of_crate) = (routine(parser, path, "table") for parser in ("ousted", "csv"))
    require_equal("distinct keys", distinct, expected)
    compare("Reading it on one thread, to the `csv` crate", seconds, of_crate, 1)


def memory(traces: list[Path]) -> None:
    for trace in traces:
        keys = json.loads(run(OUSTED, "cache", "inspect", trace, "--format", "json").output)["trace"]["distinct_keys"]
        peak = peak_mebibytes(OUSTED, "cache", "simulate", trace, *ONE_LRU_RUN)
        theirs = run(sys.executable, peer.__file__, trace, FRAMES).output if sys.platform == "linux" else b"nan"
        at_most(f"{trace.stem}: peak memory of one LRU run", peak, 48 * keys / 2**20 + 16, "MiB", float(theirs))


def growth() -> None:
    short, long = (generated(f"uniform{times}", "uniform", 5_000_000 * times, 1_000_000) for times in (1, 10))
    seconds = [ours("simulate", trace, *ONE_LRU_RUN)[0] for trace in (short, long)]
    peaks = [peak_mebibytes(OUSTED, "cache", "simulate", trace, *ONE_LRU_RUN) for trace in (short, long)]
    long.unlink()
    at_most("Ten times the requests: time", seconds[1] / seconds[0], 11, "times")
    at_most("Ten times the requests: memory", peaks[1] / peaks[0], 1.1, "times")


def id_table(trace: Path) -> None:
    keys, path = np.fromfile(trace, RECORD)["key"], WORK / "keys.u64"
    patterns = {
        "scattered": keys * SCATTERING,
        "sequential": keys,
        "strided": keys * 4096,
        "high bits only": keys << 40,
    }
    for name, pattern in patterns.items():
        pattern.tofile(path)
        (distinct, seconds), (expected, theirs) = routine("ids", path), routine("hashbrown", path)
        require_equal("distinct keys", distinct, expected)
        compare(f"Id table, to `hashbrown`: {name} keys", seconds, theirs)


def queue(traces: list[Path]) -> None:
    path = WORK / "ids.u32"
    for trace in traces:
        pd.factorize(np.fromfile(trace, RECORD)["key"])[0].astype("<u4").tofile(path)
        misses, seconds = [], []
        for kind in ("ours", "vecdeque"):
            runs = [run(WORK / "release" / "queue", kind, path, FRAMES).output.split() for _ in range(REPEATS)]
            misses.append(runs[0][0])
            seconds.append(min(float(each[1]) for each in runs))
        require_equal("misses of FIFO", *misses)
        compare(f"{trace.stem}: FIFO on our queue, to `VecDeque`", seconds[0], seconds[1])


def huge_pages(trace: Path) -> None:
    """Linux only. A child inherits the setting that turns them off."""
    if sys.platform != "linux":
        return
    for policy in ("lru", "lfuda"):
        seconds = {}
        for are_off in (1, 0):
            if ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (are_off, 0, 0, 0))):
                sys.exit("cannot switch huge pages")
            seconds[are_off], _ = ours("simulate", trace, "--policy", policy, "--capacity", FRAMES)
        compare(f"{trace.stem}: `{policy}` in huge pages, to without", seconds[0], seconds[1])


def parts(traces: list[Path]) -> None:
    """Hand-written parts, beside what they replace."""
    queue(traces)
    huge_pages(traces[0])
