"""The files that people bring, beside libCacheSim: a CSV of URLs, a Twitter log and a compressed binary trace."""

import json
from collections.abc import Iterator
from functools import cache as once
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import peer
from cache import FRAMES, RECORD, require_same_misses
from logs import AS_PLAIN_KEYS, REQUESTS_PER_SECOND, TTLS, written
from measure import OUSTED, WORK, Argument, at_most, best, compare, row, run

POLICIES = ["fifo", "lru", "s3fifo"]
KEYS = 1_000_000
MEGABYTES = 200
# About `FRAMES` objects.
CAPACITY_IN_BYTES = 128 << 20
FRAME_MEGABYTES = 4


def requests(count: int) -> np.ndarray:
    """Zipf 0.9, with the keys scattered over 40 bits and a size for each."""
    rng = np.random.default_rng(5)
    weights = np.arange(1, KEYS + 1) ** -0.9
    ranks = rng.choice(KEYS, count, p=weights / weights.sum())
    records = np.zeros(count, RECORD)
    records["time"] = np.arange(count) // REQUESTS_PER_SECOND
    records["key"] = rng.choice(1 << 40, KEYS, replace=False)[ranks]
    records["size"] = (rng.lognormal(6, 1.5, KEYS).astype(int) + 1)[ranks]
    # The position of each key's next request, as the format has it.
    by_key = np.argsort(ranks, kind="stable")
    has_next = ranks[by_key[:-1]] == ranks[by_key[1:]]
    records["next"] = -1
    records["next"][by_key[:-1][has_next]] = by_key[1:][has_next]
    return records


def up_to_size(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    while size < MEGABYTES * 1e6:
        line = next(lines)
        size += len(line) + 1
        yield line


def url_lines() -> Iterator[str]:
    yield "time,url,size"
    for second, key, size, _ in requests(4_000_000).tolist():
        yield f"{second},https://cdn.example.com/assets/{key % 100}/{key:010x}.jpg,{size}"


def twitter_lines() -> Iterator[str]:
    shares = np.random.default_rng(6).random(5_500_000)
    for (second, key, size, _), share in zip(requests(len(shares)).tolist(), shares.tolist(), strict=True):
        name = f"ns{key % 7}:object:{key:010x}"
        op = "get" if share < 0.8 else "set" if share < 0.99 else "delete"
        ttl = TTLS[key % len(TTLS)] if op == "set" else 0
        yield f"{second},{name},{len(name)},{size},{int(share * 1e6) % 100},{op},{ttl}"


@once
def urls() -> Path:
    return written("urls.csv", up_to_size(url_lines()))


@once
def twitter() -> Path:
    return written("keys.twitter", up_to_size(twitter_lines()))


@once
def compressed() -> tuple[Path, Path]:
    """One trace as one frame of zstd, and as many."""
    plain, records = WORK / "sized.oracleGeneral", requests(10_000_000)
    records.tofile(plain)
    one, many = WORK / "sized.oracleGeneral.zst", WORK / "frames.oracleGeneral.zst"
    run("zstd", "--force", plain, "-o", one)
    run("sh", "-c", f'split --bytes {FRAME_MEGABYTES}M --filter zstd "$0" > "$1"', plain, many)
    return one, many


def beside_peer(name: str, trace: Path, is_in_bytes: bool, target: float | None) -> list[float]:
    """Our time under each policy."""
    capacity = CAPACITY_IN_BYTES if is_in_bytes else FRAMES
    times, ratios, hashpower = [], [], None
    for policy in POLICIES:
        flags: list[Argument] = ["--policy", policy, "--capacity", f"{capacity}B" if is_in_bytes else capacity]
        seconds = best(OUSTED, "cache", "simulate", trace, *flags).seconds
        # The table size is tuned once, on the first policy.
        if hashpower is None:
            theirs = peer.tuned(trace, policy, capacity, is_in_bytes, FRAMES)
            hashpower = theirs.hashpower
        else:
            theirs = peer.run(trace, policy, capacity, hashpower, is_in_bytes=is_in_bytes)
        as_peer = AS_PLAIN_KEYS if trace.suffix == ".twitter" else []
        done = run(OUSTED, "cache", "simulate", trace, *flags, *as_peer, "--format", "json")
        require_same_misses(json.loads(done.output)["results"][0], theirs)
        times.append(seconds)
        ratios.append(compare(f"{name}: `{policy}`", seconds, theirs.seconds))
    mean = geometric_mean(ratios)
    row(f"**{name}, geometric mean**", "", "", f"{mean:.1f}", f"{target or ''}", mean >= (target or 0))
    return times


def single_runs() -> None:
    beside_peer("A CSV of URLs, in bytes", urls(), True, 13)
    beside_peer("A Twitter log", twitter(), False, 13)
    one_frame, _ = compressed()
    times = beside_peer("`oracleGeneral.zst`, in bytes", one_frame, True, None)
    unpacking = best("zstd", "--test", one_frame).seconds
    at_most("The same, to `zstd -t`", geometric_mean(times) / unpacking, 1.15, "times")
