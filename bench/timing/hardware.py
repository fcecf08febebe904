"""Sets and levels on a real program's trace, beside pycachesim."""

import itertools
import json
import subprocess
import time
from pathlib import Path

from cache import ours
from cachesim import Cache, CacheSimulator, MainMemory
from measure import OUSTED, WORK, at_least, at_most, best, compare, require_equal

RECORDS = 10_000_000
LINE = 64
# The sets and the ways of each level.
LEVELS = [(64, 8), (512, 8), (8192, 16)]
PROGRAM = ["gzip", "-9", "--stdout", str(Path(__file__).resolve().parents[2] / "examples" / "web.csv")]


def lackey_trace() -> Path:
    path = WORK / "gzip.lackey"
    if not path.exists():
        command = ["valgrind", "--quiet", "--tool=lackey", "--trace-mem=yes", *PROGRAM]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as valgrind:
            path.write_bytes(b"".join(itertools.islice(valgrind.stderr or (), RECORDS)))
            valgrind.kill()
    return path


def line_addresses(trace: Path) -> list[int]:
    addresses: list[int] = []
    with trace.open() as lines:
        for line in lines:
            address, size = line[3:].split(",")
            start = int(address, 16)
            addresses.extend(range(start - start % LINE, start + int(size), LINE))
    return addresses


def peer(addresses: list[int], levels: list[tuple[int, int]]) -> tuple[float, int]:
    """Its time, and the first level's misses. Its stores leave the order of use alone, so every access is a load."""
    memory, caches = MainMemory(), list[Cache]()
    for sets, ways in reversed(levels):
        below = caches[-1] if caches else None
        caches.append(Cache(f"L{len(caches)}", sets, ways, LINE, "LRU", load_from=below, store_to=below))
    memory.load_to(caches[0])
    memory.store_from(caches[0])
    start = time.perf_counter()
    CacheSimulator(caches[-1], memory).load(addresses)
    return time.perf_counter() - start, caches[-1].stats()["MISS_count"]


def levels() -> None:
    trace = lackey_trace()
    addresses = line_addresses(trace)
    flags = [f"--level=lru:capacity={sets * ways}:ways={ways}" for sets, ways in LEVELS]
    chain = best(OUSTED, "cache", "levels", trace, *flags, "--format", "json")
    seconds, misses = min(peer(addresses, LEVELS) for _ in range(3))
    require_equal("the first level's misses", json.loads(chain.output)["levels"][0]["misses"], misses)
    at_least("Three levels on a Lackey trace", RECORDS / chain.seconds / 1e6, 20, "million records/s")
    compare("Three levels, compared with pycachesim", chain.seconds, seconds)

    (in_sets, _), (whole, _) = (
        ours("simulate", trace, "--policy", policy, "--capacity", "32KiB", "--line-size", LINE)
        for policy in ("lru:ways=8", "lru")
    )
    at_most("LRU in 8 ways, to fully associative LRU", in_sets / whole, 1, "times")
    compare("LRU in 8 ways, compared with pycachesim", in_sets, min(peer(addresses, LEVELS[:1]) for _ in range(3))[0])
