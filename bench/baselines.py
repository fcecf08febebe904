"""The baselines that papers use, beside libCacheSim's."""

from functools import partial
from statistics import geometric_mean

import libcachesim
import peer
from cache import generated, ours, require_same_misses
from measure import compare, row

SAME_RULE = {
    "clock:load-bit=0:bits=2": partial(libcachesim.Clock, n_bit_counter=2),
    "lru-k": libcachesim.LRUK,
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
# The workload is a tenth of Zipf, as some of the peer's policies take minutes on the whole.
FRAMES = 10_000
TARGET_FOR_EACH = 3
TARGET_FOR_MEAN = 8


def single_runs() -> None:
    trace, ratios = generated("Tenth", "zipf", 1_000_000, 200_000, "--alpha", "0.9"), []
    for policy, build in (SAME_RULE | SAME_IDEA).items():
        seconds, [result] = ours("simulate", trace, "--policy", policy, "--capacity", FRAMES)
        theirs = peer.tuned(trace, policy, FRAMES, build)
        if policy in SAME_RULE:
            require_same_misses(result, theirs)
        ratios.append(compare(f"A tenth of Zipf: `{policy}`", seconds, theirs.seconds, TARGET_FOR_EACH))
    mean = geometric_mean(ratios)
    row("**Baselines, geometric mean**", "", "", f"{mean:.1f}", str(TARGET_FOR_MEAN), mean >= TARGET_FOR_MEAN)
