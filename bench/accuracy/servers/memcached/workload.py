"""What a made-up application asks of its cache. The seed draws its shape as well as its requests."""

import itertools
import random
from dataclasses import dataclass

TICKS_PER_SECOND = 10
RANKS = 200_000
MAX_VALUE_BYTES = 1_000_000


@dataclass(frozen=True)
class Workload:
    seconds: int = 240
    reads_per_tick: int = 130
    # Each family of keys has a median size within this range. Sizes are log-normal about it.
    medians: tuple[int, int] = (200, 4000)
    spread: float = 0.9
    # Each family has one of these, where 0 is none.
    ttls: tuple[int, ...] = (0,)
    # For each read.
    writes: float = 0
    deletes: float = 0
    # A third of the way through, every second rank passes to a new key, whose value is this many times as large.
    growth: float | None = None
    # Each rank passes to a new key this often, in seconds, and at a time of its own.
    lifetime: int | None = None
    # The share of reads that are of a key which was read in the last so many seconds.
    repeats: float = 0
    repeat_seconds: int = 10


@dataclass(frozen=True)
class Row:
    key: bytes
    size: int
    ttl: int


@dataclass(frozen=True)
class Tick:
    reads: list[Row]
    writes: list[Row]
    deletes: list[Row]


def schedule(workload: Workload, seed: str) -> list[Tick]:
    rng = random.Random(seed)
    exponent = rng.uniform(0.75, 1.0)
    popularity = list(itertools.accumulate((rank + 1) ** -exponent for rank in range(RANKS)))
    names = ("user", "sess", "page:frag", "cart")
    families = [(name, rng.randint(*workload.medians), ttl) for name, ttl in zip(names, itertools.cycle(workload.ttls))]
    rows: dict[int, Row] = {}
    count = workload.seconds * TICKS_PER_SECOND
    phases = [rng.random() for _ in range(RANKS if workload.lifetime else 0)]
    plan: list[Tick] = []

    def row_at(rank: int) -> Row:
        has_grown = len(plan) > count / 3 and rank % 2
        number, scale = (rank + RANKS, workload.growth) if workload.growth and has_grown else (rank, 1)
        if workload.lifetime:
            number += 2 * RANKS * int(len(plan) / TICKS_PER_SECOND / workload.lifetime + phases[rank])
        if number not in rows:
            name, median, ttl = rng.choice(families)
            size = min(round(scale * median * rng.lognormvariate(0, workload.spread)), MAX_VALUE_BYTES)
            rows[number] = Row(f"{name}:{number}".encode(), size, ttl)
        return rows[number]

    def pick(share: float) -> list[Row]:
        ranks = rng.choices(range(RANKS), cum_weights=popularity, k=int(share * workload.reads_per_tick + rng.random()))
        return [row_at(rank) for rank in dict.fromkeys(ranks)]

    for _ in range(count):
        recent = plan[-workload.repeat_seconds * TICKS_PER_SECOND :]
        repeats = round(workload.repeats * workload.reads_per_tick) if recent else 0
        reads = pick(1 - workload.repeats) + [rng.choice(rng.choice(recent).reads) for _ in range(repeats)]
        plan.append(Tick(list(dict.fromkeys(reads)), pick(workload.writes), pick(workload.deletes)))
    return plan
