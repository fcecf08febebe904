"""memcached: three servers get the same requests, and the middle one's log predicts them all."""

from contextlib import ExitStack
from pathlib import Path

from experiment import Measurement, Target
from processes import ticks

from .server import Server
from .workload import TICKS_PER_SECOND, Workload, schedule

WORKLOADS = {
    "plain": Workload(),
    "expiring": Workload(ttls=(10, 45, 600, 0), writes=0.05),
    "deleting": Workload(ttls=(30, 90, 600, 0), writes=0.03, deletes=0.01),
    "invalidating": Workload(ttls=(0, 600), deletes=0.05),
    "growing": Workload(medians=(300, 1200), spread=0.4, growth=4),
    "small": Workload(medians=(100, 900), spread=0.15, ttls=(0, 120), writes=0.1),
    "large": Workload(reads_per_tick=12, medians=(5000, 40_000), spread=1.3),
    "drifting": Workload(ttls=(0, 600), writes=0.03, lifetime=150),
    "bursty": Workload(ttls=(0, 90), repeats=0.25),
    "returning": Workload(ttls=(0, 60, 600), writes=0.04, deletes=0.01, repeats=0.4, repeat_seconds=4),
    "short": Workload(seconds=15, reads_per_tick=100, medians=(4000, 12_000), spread=0.2, ttls=(0, 600), writes=0.05),
}
DEFAULT_WORKLOADS = [name for name in WORKLOADS if name != "short"]
# How far through the run each group's capture starts.
STARTS = {"from empty": 0, "warm, the last half": 1 / 2, "warm, the last sixth": 5 / 6}
TARGETS = {group: Target(mean=0.75, worst=2, coverage=0.9 if start else 0) for group, start in STARTS.items()}


def measure(workload: str, seed: int, folder: Path) -> list[Measurement]:
    plan = schedule(WORKLOADS[workload], f"{workload} {seed}")
    footprint = sum(row.size for row in {row for tick in plan for row in tick.reads})
    half = max(2, footprint // 8 >> 20)
    first_ticks = {group: int(start * len(plan)) for group, start in STARTS.items()}
    if workload == "short":
        # Its warm logs last a few seconds, so luck and a busy machine can move them by more than the target.
        first_ticks = {f"{group}, short" if first else group: first for group, first in first_ticks.items()}
    with ExitStack() as stack:
        servers = [Server(half * factor, folder, stack) for factor in (1, 2, 4)]
        for number, _ in enumerate(ticks(WORKLOADS[workload].seconds, TICKS_PER_SECOND)):
            if number in first_ticks.values():
                stack.enter_context(servers[1].capture(folder / f"from-{number}.log"))
            for server in servers:
                server.send_reads(plan[number])
            for server in servers:
                server.finish(plan[number])
    return [
        Measurement(group, f"from-{first}.log", "memcached", server.megabytes << 20, server.hit_ratio(first))
        for group, first in first_ticks.items()
        for server in servers
    ]
