"""The Python package beside the command, and a policy in Python beside the same under libCacheSim's plugin."""

import time
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cache
import libcachesim
import numpy as np
import ousted
import peer
from measure import OUSTED, REPEATS, WORK, compare, require_equal, row, run


class Lru(ousted.Policy):
    def __init__(self, capacity: int) -> None:
        self.order: OrderedDict[int, None] = OrderedDict()

    def hit(self, key: int) -> None:
        self.order.move_to_end(key)

    def insert(self, key: int, weight: int) -> None:
        self.order[key] = None

    def victim(self) -> int:
        return next(iter(self.order))

    def remove(self, key: int) -> None:
        del self.order[key]


def plugin_lru(capacity: int, hashpower: int) -> libcachesim.PluginCache:
    """The same steps. Its eviction hook takes the victim out itself, which saves it a call."""

    def hit(order: OrderedDict[int, None], request: Any) -> None:
        order.move_to_end(request.obj_id)

    def miss(order: OrderedDict[int, None], request: Any) -> None:
        order[request.obj_id] = None

    return libcachesim.PluginCache(
        cache_size=capacity,
        cache_init_hook=lambda _: OrderedDict(),
        cache_hit_hook=hit,
        cache_miss_hook=miss,
        cache_eviction_hook=lambda order, _: order.popitem(last=False)[0],
        cache_remove_hook=lambda order, key: order.pop(key, None),
        cache_free_hook=lambda order: order.clear(),
        hashpower=hashpower,
    )


def timed(trace: Any, policy: str | Callable[[int], ousted.Policy]) -> tuple[float, ousted.Outcome]:
    """The best time of a call, in a process that has imported ousted already."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        [result] = ousted.simulate(trace, policy=policy, capacity=cache.FRAMES, progress=False).results
        times.append(time.perf_counter() - start)
    return min(times), result


def no_slower(work: str, ours: float, theirs: float, allowed: float) -> None:
    row(
        work, f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.2f}", f"{1 / allowed:.2f}", ours <= theirs * allowed
    )


def inputs(zipf: Path) -> None:
    text = WORK / "zipf.txt"
    run(OUSTED, "cache", "convert", zipf, "--output", text)
    file_times = []
    for trace in (zipf, text):
        of_command, [expected] = cache.ours("simulate", trace, *cache.ONE_LRU_RUN)
        seconds, result = timed(trace, "lru")
        require_equal("the result through Python", result.to_dict(), expected)
        no_slower(f"Python: {trace.name}, to the command", seconds, of_command, 1.1)
        file_times.append(seconds)
    seconds, of_array = timed(np.fromfile(zipf, cache.RECORD)["key"].copy(), "lru")
    require_equal("misses from an array", of_array.misses, result.misses)
    no_slower("Python: a numpy array, to the faster file", seconds, min(file_times), 1)


def own_policy(zipf: Path) -> None:
    seconds, result = timed(zipf, Lru)
    table_sizes = [cache.FRAMES.bit_length() + extra for extra in (1, 3)]
    runs = [peer.run(zipf, "lru", cache.FRAMES, hashpower, plugin_lru) for hashpower in table_sizes]
    theirs = min(runs, key=lambda each: each.seconds)
    cache.require_same_misses(result.to_dict(), theirs)
    compare("Python: LRU written in Python", seconds, theirs.seconds, 1)


def runs(zipf: Path) -> None:
    inputs(zipf)
    own_policy(zipf)
