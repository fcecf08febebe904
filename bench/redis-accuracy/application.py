"""A made-up cache-aside application, which sends the same seeded requests to several servers at once."""

import functools
import itertools
import random
import time
from contextlib import suppress
from dataclasses import dataclass

import redis
from server import Command, Server, pack

TICKS_PER_SECOND = 15
CONNECTIONS = 4


@dataclass(frozen=True)
class Kind:
    """A family of keys. Its values' sizes are log-normal."""

    name: str
    share: float
    median_bytes: int
    ttl_seconds: int | None
    uses_setex: bool = False
    size_spread: float = 0.8


@dataclass(frozen=True)
class Workload:
    seconds: int
    reads_per_second: int
    ranks: int
    zipf_exponent: float
    # Every second rank of popularity passes to a new key this often, so that LFU must forget.
    drift_seconds: int
    kinds: tuple[Kind, ...]


@dataclass
class Row:
    """What the database behind the cache holds for a key."""

    kind: Kind
    size: int


class Application:
    def __init__(self, workload: Workload, seed: int) -> None:
        self.workload = workload
        self.random = random.Random(seed)
        self.popularity = list(itertools.accumulate((r + 1) ** -workload.zipf_exponent for r in range(workload.ranks)))
        self.keys: dict[int, str] = {}
        self.rows: dict[str, Row] = {}

    def pick_keys(self, count: int, now: float) -> list[str]:
        ranks = self.random.choices(range(self.workload.ranks), cum_weights=self.popularity, k=count)
        return [self.key_at(rank, now) for rank in ranks]

    def key_at(self, rank: int, now: float) -> str:
        # Each rank has its own phase, so that the drift is gradual.
        phase = rank * 0.618 % 1
        generation = int(now / self.workload.drift_seconds + phase) if rank % 2 else 0
        number = generation * self.workload.ranks + rank
        if number not in self.keys:
            kinds = self.workload.kinds
            [kind] = self.random.choices(kinds, [kind.share for kind in kinds])
            self.keys[number] = f"{kind.name}:{number}"
            self.rows[self.keys[number]] = Row(kind, self.pick_size(kind))
        return self.keys[number]

    def pick_size(self, kind: Kind) -> int:
        return 1 + int(kind.median_bytes * self.random.lognormvariate(0, kind.size_spread))

    def store(self, key: str) -> Command:
        row = self.rows[key]
        value = b"x" * row.size
        if row.kind.ttl_seconds is None:
            return ("SET", key, value)
        if row.kind.uses_setex:
            return ("SETEX", key, row.kind.ttl_seconds, value)
        return ("SET", key, value, "EX", row.kind.ttl_seconds)

    def change(self, key: str) -> list[Command]:
        """A request that is not a read: an update, an invalidation, a renewed TTL or a rate limit's counter."""
        row = self.rows[key]
        choice = self.random.random()
        if choice < 0.3:
            row.size = self.pick_size(row.kind)
            return [self.store(key)]
        if choice < 0.5:
            return [("DEL", key)]
        if choice < 0.7 and row.kind.ttl_seconds:
            return [("EXPIRE", key, row.kind.ttl_seconds)]
        counter = f"rate:{self.random.randrange(2000)}"
        return [("INCR", counter), ("EXPIRE", counter, 30)]

    def tick(self, clients: list[redis.Connection], now: float) -> None:
        """Several requests share one connection to each server.

        One request pipelines its GETs, one sends an MGET, and others change keys before the fills arrive.
        """
        count = self.workload.reads_per_second // TICKS_PER_SECOND
        keys = list(dict.fromkeys(self.pick_keys(count, now)))
        gets: list[Command] = [("GET", key) for key in keys[: len(keys) // 2]]
        reads = [*gets, ("MGET", *keys[len(gets) :])]
        changed = self.pick_keys(sum(self.random.random() < 0.05 for _ in keys), now)
        changes = [command for key in changed for command in self.change(key)]

        # Encoding is most of the driver's work, so it is done once for all the servers.
        packed_reads = pack(clients[0], reads)
        packed_changes = pack(clients[0], changes)
        packed_fill = functools.cache(lambda key: pack(clients[0], [self.store(key)]))

        for client in clients:
            client.send_packed_command([packed_reads])
        unanswered = []
        for client in clients:
            values = [client.read_response() for _ in gets] + client.read_response()
            fills = [packed_fill(key) for key, value in zip(keys, values, strict=True) if value is None]
            client.send_packed_command([packed_changes + b"".join(fills)])
            unanswered.append(len(changes) + len(fills))
        for client, replies in zip(clients, unanswered, strict=True):
            for _ in range(replies):
                # A volatile policy that has nothing left to evict refuses writes, and the application goes on.
                with suppress(redis.OutOfMemoryError):
                    client.read_response()


def drive(workload: Workload, servers: list[Server], seed: int = 0) -> float:
    """Runs the workload by the clock, and returns the most seconds by which it was ever late."""
    application = Application(workload, seed)
    connections = [[server.connect() for server in servers] for _ in range(CONNECTIONS)]
    start = time.monotonic()
    worst_lag = 0.0
    for tick in range(workload.seconds * TICKS_PER_SECOND):
        due = tick / TICKS_PER_SECOND
        lag = time.monotonic() - start - due
        worst_lag = max(worst_lag, lag)
        time.sleep(max(0, -lag))
        application.tick(connections[tick % CONNECTIONS], due)
    return worst_lag
