"""libCacheSim, as a black box."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import libcachesim

Build = Callable[..., libcachesim.CacheBase]
CLASSES = {
    "fifo": libcachesim.FIFO,
    "lru": libcachesim.LRU,
    "clock:load-bit=0": libcachesim.Clock,
    "sieve": libcachesim.Sieve,
    "lfu:ties=lru": libcachesim.LFU,
    "s3fifo": libcachesim.S3FIFO,
    "arc": libcachesim.ARC,
    "opt": libcachesim.Belady,
}


@dataclass
class PeerRun:
    seconds: float
    miss_ratio: float
    hashpower: int


def reader(trace: Path, is_in_bytes: bool = False) -> libcachesim.TraceReader:
    options = libcachesim.ReaderInitParam(ignore_obj_size=not is_in_bytes)
    if trace.suffix == ".twitter":
        options.has_header = options.obj_id_is_num = False
        options.has_header_set = options.obj_id_is_num_set = True
        options.time_field, options.obj_id_field, options.obj_size_field, options.ttl_field = 1, 2, 4, 7
        return libcachesim.TraceReader(str(trace), libcachesim.TraceType.CSV_TRACE, options)
    if trace.suffix != ".csv":
        return libcachesim.TraceReader(str(trace), libcachesim.TraceType.ORACLE_GENERAL_TRACE, options)
    options.has_header = options.has_header_set = options.obj_id_is_num_set = True
    options.obj_id_is_num = trace.stem != "urls"
    options.time_field, options.obj_id_field, options.obj_size_field = 1, 2, 3
    return libcachesim.TraceReader(str(trace), libcachesim.TraceType.CSV_TRACE, options)


def run(
    trace: Path, policy: str, capacity: int, hashpower: int, build: Build | None = None, is_in_bytes: bool = False
) -> PeerRun:
    """Times `process_trace` alone. `build` makes a policy that is not in `CLASSES`."""
    requests, cache = reader(trace, is_in_bytes), (build or CLASSES[policy])(capacity, hashpower=hashpower)
    start = time.perf_counter()
    miss_ratio, _ = cache.process_trace(requests)
    return PeerRun(time.perf_counter() - start, miss_ratio, hashpower)


def tuned(trace: Path, policy: str, capacity: int, is_in_bytes: bool = False, residents: int | None = None) -> PeerRun:
    """The fastest run of a climb through table sizes, which goes on for as long as a larger one is faster."""
    bits = (residents or capacity).bit_length()
    runs = [run(trace, policy, capacity, bits + extra, is_in_bytes=is_in_bytes) for extra in (1, 3)]
    step = 2 if runs[1].seconds < runs[0].seconds else -2
    while (fastest := min(runs, key=lambda each: each.seconds)).hashpower + step not in [r.hashpower for r in runs]:
        if not 8 <= fastest.hashpower + step <= 26:
            break
        runs.append(run(trace, policy, capacity, fastest.hashpower + step, is_in_bytes=is_in_bytes))
    return fastest


def anonymous_mebibytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def lru_mebibytes(trace: Path, capacity: int) -> float:
    """What one run adds to a fresh process, leaving out the interpreter and the mapped trace. Linux only."""
    before, requests = anonymous_mebibytes(), reader(trace)
    cache = libcachesim.LRU(capacity, hashpower=capacity.bit_length() + 1)
    cache.process_trace(requests)
    return anonymous_mebibytes() - before


if __name__ == "__main__":
    print(lru_mebibytes(Path(sys.argv[1]), int(sys.argv[2])))
