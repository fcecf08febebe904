"""The baselines that papers use, beside libCacheSim's."""

from functools import partial
from pathlib import Path
from statistics import geometric_mean

import libcachesim
import peer
from cache import FRAMES, ours, require_same_misses
from measure import compare, row

SAME_RULE = {
    "clock:load-bit=0:bits=2": partial(libcachesim.Clock, n_bit_counter=2),
    "lru-k:history=reset": libcachesim.LRUK,
    "mq": libcachesim.MQ,
}
# These draw at random, or the peer has its own reading of the paper, so their misses are not compared.
SAME_IDEA = {
    "lfuda": libcachesim.LFUDA,
    "size": libcachesim.Size,
    "clock-pro": libcachesim.ClockPro,
    "hyperbolic": libcachesim.Hyperbolic,
    "opt-size": libcachesim.BeladySize,
    "lecar": libcachesim.LeCaR,
    "lhd": libcachesim.LHD,
}
TARGET_FOR_EACH = 12
TARGET_FOR_MEAN = 8


def single_runs(trace: Path) -> None:
    # Some of the peer's policies take a minute, so its table size is tuned once, on a quick one.
    hashpower, ratios = peer.tuned(trace, "fifo", FRAMES).hashpower, []
    for policy, build in (SAME_RULE | SAME_IDEA).items():
        seconds, [result] = ours("simulate", trace, "--policy", policy, "--capacity", FRAMES)
        theirs = peer.run(trace, policy, FRAMES, hashpower, build)
        if policy in SAME_RULE:
            require_same_misses(result, theirs)
        ratios.append(compare(f"{trace.stem}: `{policy}`", seconds, theirs.seconds, TARGET_FOR_EACH))
    mean = geometric_mean(ratios)
    row("**Baselines, geometric mean**", "", "", f"{mean:.1f}", str(TARGET_FOR_MEAN), mean >= TARGET_FOR_MEAN)
