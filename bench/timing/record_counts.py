"""Makes a small trace, and records libCacheSim's misses on it, for `crates/ousted/tests/libcachesim`.

Run it with the packages of `requirements.txt`. Their libCacheSim has no MRU, so `mru` is not recorded.
"""

import random
import struct
import tempfile
from functools import partial
from pathlib import Path

import libcachesim
from libcachesim import libcachesim_python as native
from peer import CLASSES, Build

FOLDER = Path(__file__).parents[2] / "crates/ousted/tests/libcachesim"
REQUESTS = 4000
# libCacheSim refuses an object as large as a queue's quota, so each capacity's tenth is above the largest object.
CAPACITIES = {"objects": [20, 75, 300], "bytes": [1000, 4000, 15000]}
MAX_SIZE = 90
HASHPOWER = 16


def qdlp(capacity: int, hashpower: int) -> libcachesim.CacheBase:
    """The package has no class for it."""
    return libcachesim.CacheBase(native.QDLP_init(native.CommonCacheParams(capacity, 86400, hashpower, False), ""))


def second_hit(capacity: int, hashpower: int) -> libcachesim.CacheBase:
    return libcachesim.LRU(capacity, hashpower=hashpower, admissioner=libcachesim.BloomFilterAdmissioner())


def below_60(capacity: int, hashpower: int) -> libcachesim.CacheBase:
    return libcachesim.LRU(capacity, hashpower=hashpower, admissioner=libcachesim.SizeAdmissioner(60))


POLICIES: dict[str, Build] = CLASSES | {
    "clock:load-bit=0:bits=2": partial(libcachesim.Clock, n_bit_counter=2),
    "2q": libcachesim.TwoQ,
    "gdsf": libcachesim.GDSF,
    "lru-k:history=reset": libcachesim.LRUK,
    "mq": libcachesim.MQ,
    "mq:lifetime=100": partial(libcachesim.MQ, lifetime=100),
    "qdlp": qdlp,
    "lru:admit=second-hit": second_hit,
    "lru:admit-below=60": below_60,
}
ONLY_IN_OBJECTS = {"arc", "opt"}


def make_trace() -> list[tuple[int, int]]:
    """Keys with their sizes: a popular set that drifts, broken by a loop and by scans."""
    chance, keys = random.Random(1).random, []
    for step in range(REQUESTS):
        popular = 1 + step // 40 + int(500 * chance() ** 4)
        keys.append({3: 1000 + step % 60, 7: 2000 + step}.get(step // 130 % 10, popular))
    sizes = {key: 1 + int(MAX_SIZE * chance()) for key in keys}
    return [(key, sizes[key]) for key in keys]


def as_oracle_general(trace: list[tuple[int, int]]) -> bytes:
    next_steps: dict[int, int] = {}
    records = []
    for step, (key, size) in reversed(list(enumerate(trace, 1))):
        records.append(struct.pack("<IQIq", 0, key, size, next_steps.get(key, -1)))
        next_steps[key] = step
    return b"".join(reversed(records))


def misses(trace: str, policy: str, capacity: int, unit: str) -> int:
    options = libcachesim.ReaderInitParam(ignore_obj_size=unit == "objects")
    reader = libcachesim.TraceReader(trace, libcachesim.TraceType.ORACLE_GENERAL_TRACE, options)
    miss_ratio, _ = POLICIES[policy](capacity, hashpower=HASHPOWER).process_trace(reader)
    return round(miss_ratio * REQUESTS)


def main() -> None:
    trace = make_trace()
    (FOLDER / "trace.csv").write_text("key,size\n" + "".join(f"{key},{size}\n" for key, size in trace))
    lines = ["policy,capacity,misses"]
    with tempfile.NamedTemporaryFile() as file:
        file.write(as_oracle_general(trace))
        file.flush()
        for policy in POLICIES:
            for unit in ["objects"] if policy in ONLY_IN_OBJECTS else CAPACITIES:
                for capacity in CAPACITIES[unit]:
                    written = f"{capacity}B" if unit == "bytes" else capacity
                    lines.append(f"{policy},{written},{misses(file.name, policy, capacity, unit)}")
    (FOLDER / "misses.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
