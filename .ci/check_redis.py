"""Checks the `redis` format and the memory model against a real server. Nothing here depends on timing.

It imports `server` from bench/redis-accuracy, which must be on PYTHONPATH.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import server
from redis import Connection
from server import Command, call, pipeline

# No key expires or is evicted. There is a limit all the same, because without one Redis shares small integers.
TTL = 100_000
FAR_FUTURE = 4_000_000_000
POLICY = "allkeys-lru"
MAXMEMORY = 1 << 30

# A client's buffers grow and shrink by about 40 KB. In a case of KEYS keys, 8 bytes too many for each would show.
MAX_MEMORY_ERROR = 50_000
KEYS = 12_000

READ_KEYS = [f"item:{number}".encode() for number in range(300)] + [b'a "b" ] \\', "café".encode(), b"\0\a\b\t\r\n\xff"]


def inspect(log: Path) -> Any:
    command = [sys.argv[1], "cache", "inspect", str(log), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def store(rng: random.Random, key: bytes) -> Command:
    """One of the ways in which an application fills a key that it missed."""
    value = rng.randbytes(rng.randrange(100))
    ways: list[Command] = [
        ("SET", key, value),
        ("set", key, value, "ex", TTL),
        ("SET", key, value, "PX", TTL * 1000, "NX"),
        ("SET", key, value, "EXAT", FAR_FUTURE),
        ("SET", key, value, "PXAT", FAR_FUTURE * 1000),
        ("SETEX", key, TTL, value),
        ("PSETEX", key, TTL * 1000, value),
        ("SETNX", key, value),
        ("MSET", key, value),
    ]
    return rng.choice(ways)


def change(rng: random.Random) -> list[Command]:
    """Commands that are not fills. They store only keys that were not just read, as that would look like a fill."""
    key = rng.choice(READ_KEYS)
    token = f"token:{rng.getrandbits(64)}"
    choices: list[list[Command]] = [
        [("DEL", key, rng.choice(READ_KEYS))],
        [("UNLINK", key)],
        [("EXPIRE", key, TTL), ("PEXPIRE", key, TTL * 1000, "GT"), ("PERSIST", key)],
        [("EXPIREAT", key, FAR_FUTURE), ("PEXPIREAT", key, 1)],
        [("INCR", "count"), ("INCRBY", "count", 5), ("DECR", "count"), ("DECRBY", "count", 2)],
        [("INCRBYFLOAT", "sum", "0.5")],
        [("MSET", "first", 1, "second", 2), ("SET", "first", 3, "XX", "KEEPTTL"), ("SETNX", "second", 4)],
        [("SETEX", token, TTL, "once"), ("GETDEL", token)],
    ]
    return rng.choice(choices)


def read(rng: random.Random, key: bytes) -> Command:
    ways: list[Command] = [("GET", key), ("get", key), ("GETEX", key, "EX", TTL), ("GETEX", key, "PERSIST")]
    return rng.choice(ways)


def fills(rng: random.Random, keys: list[bytes], values: list[bytes | None]) -> list[Command]:
    return [store(rng, key) for key, value in zip(keys, values, strict=True) if value is None]


def plain(rng: random.Random, client: Connection) -> None:
    keys = [rng.choice(READ_KEYS)]
    pipeline(client, fills(rng, keys, [call(client, *read(rng, keys[0]))]))
    keys = rng.sample(READ_KEYS, 3)
    pipeline(client, fills(rng, keys, call(client, "MGET", *keys)))
    pipeline(client, change(rng))


def pipelined(rng: random.Random, client: Connection) -> None:
    keys = rng.sample(READ_KEYS, 20)
    values = pipeline(client, [read(rng, key) for key in keys])
    pipeline(client, fills(rng, keys, values) + change(rng))


def shared(rng: random.Random, client: Connection) -> None:
    """Several threads use one connection, so other reads and changes come between a read and its fill."""
    keys = rng.sample(READ_KEYS, 12)
    waiting: list[Command] = []
    for thread_keys in (keys[:1], keys[1:5], keys[5:6], keys[6:]):
        waiting += fills(rng, thread_keys, call(client, "MGET", *thread_keys))
        pipeline(client, change(rng))
        rng.shuffle(waiting)
        if waiting:
            call(client, *waiting.pop())
    pipeline(client, waiting)


def check_hit_ratio(log: Path, request: Callable[[random.Random, Connection], None]) -> None:
    rng = random.Random(0)
    with server.start(POLICY, MAXMEMORY) as cache:
        with cache.monitor(log):
            clients = [cache.connect() for _ in range(3)]
            call(clients[0], "SELECT", 5)
            for flush in ("FLUSHDB", "FLUSHALL", "FLUSHDB"):
                for _ in range(150):
                    request(rng, rng.choice(clients))
                call(clients[0], flush)
        real = server.hit_ratio(server.info(clients[0]))
    recorded = inspect(log)["trace"]["recorded_hit_ratio"]
    assert math.isclose(recorded, real), f"{request.__name__} clients: ousted found {recorded}, but INFO says {real}"
    print(f"{request.__name__} clients: the recorded hit ratio is INFO's, {real:.4f}")


def sets(values: list[bytes] | list[int], *options: str | int, key_bytes: int = 0, count: int = KEYS) -> list[Command]:
    """SETs of `count` keys, which take the values in turn."""
    return [("SET", str(n).zfill(key_bytes), values[n % len(values)], *options) for n in range(count)]


def strings(*lengths: int) -> list[bytes]:
    return [b"x" * length for length in lengths]


def memory_cases() -> dict[str, list[Command]]:
    return {
        "small integers": sets([0, 7, 9999]),
        "large integers": sets([-1, 10_000, 2**63 - 1, -(2**63)]),
        "digits that are no integer": sets([b"007", b"+1", b"-0", b"1.5", str(2**63).encode()]),
        "counters": [("INCRBY", n, n) for n in range(KEYS)],
        "embedded strings": sets(strings(0, 12, 13, 28, 29, 44)),
        "raw strings": sets(strings(45, 60, 61, 124, 125, 252, 253, 314, 315, 1018, 1019)),
        "large strings": sets(strings(4090, 4091, 20_000, 40_954, 40_955, 65_536, 300_000), count=140),
        "binary values": sets([bytes(range(length)) for length in (10, 40, 100, 256)]),
        "keys of 31 bytes": sets([1], key_bytes=31),
        "long keys": sets([1], key_bytes=253),
        "TTLs": sets(strings(20), "EX", TTL),
        "replaced values": sets(strings(20)) + sets(strings(200), "EX", TTL),
        "several databases": [
            command for database in (0, 3, 15) for command in [("SELECT", database), *sets(strings(50), count=5000)]
        ],
    }


def load(cache: server.Server, commands: list[Command]) -> None:
    """Runs the commands, and reads each key back at the end, which also completes the growth of Redis's tables."""
    reads: list[Command] = [command if command[0] == "SELECT" else ("GET", command[1]) for command in commands]
    commands = commands + reads
    client = cache.connect()
    for start in range(0, len(commands), 500):
        pipeline(client, commands[start : start + 500])
    client.disconnect()


def check_memory(log: Path, name: str, commands: list[Command]) -> None:
    with server.start(POLICY, MAXMEMORY) as cache, cache.monitor(log):
        load(cache, commands)
    # MONITOR takes memory too, so a second server is measured, once it has freed the loading client's buffers.
    with server.start(POLICY, MAXMEMORY) as cache:
        load(cache, commands)
        client = cache.connect()
        server.wait_until("the loading client to go", lambda: server.info(client)["connected_clients"] == "1")
        real = int(server.info(client)["used_memory"])
    modelled = inspect(log)["redis"]["used_memory"]
    assert abs(modelled - real) <= MAX_MEMORY_ERROR, f"{name}: the model holds {modelled:,} bytes, but Redis {real:,}"
    print(f"{name}: the model is within {abs(modelled - real):,} of Redis's {real:,} bytes")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "redis.log")
        for request in (plain, pipelined, shared):
            check_hit_ratio(log, request)
        for name, commands in memory_cases().items():
            check_memory(log, name, commands)


if __name__ == "__main__":
    main()
