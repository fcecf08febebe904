"""How fast logs are read, and what the kv model costs."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache as once
from pathlib import Path

import numpy as np
import peer
from cache import FRAMES, ONE_LRU_RUN, ours, require_same_misses
from measure import WORK, at_least, at_most, compare

KEYS = 1_000_000
REQUESTS_PER_SECOND = 1_000
FIRST_SECOND = 1_772_000_000
TTLS = [60, 600, 3_600, 86_400]
AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Safari/605.1.15",
    "curl/8.5.0",
]
TARGET_MEGABYTES_PER_SECOND = 300
# The peer takes every record of a Twitter log for a request, even a delete.
AS_PLAIN_KEYS = ["--trace-format=csv", "--key-column=2", "--op-column=6", "--write-ops=delete", "--model=page"]


def requests(count: int) -> Iterator[tuple[int, int, int, float]]:
    """Each request's second, key and size, and a random share that decides its kind. Keys are Zipf 0.9."""
    rng = np.random.default_rng(4)
    weights = np.arange(1, KEYS + 1) ** -0.9
    keys = rng.permutation(KEYS)[rng.choice(KEYS, count, p=weights / weights.sum())]
    sizes = rng.lognormal(6, 1.5, KEYS).astype(int)[keys] + 1
    seconds = np.arange(count) // REQUESTS_PER_SECOND
    return zip(seconds.tolist(), keys.tolist(), sizes.tolist(), rng.random(count).tolist(), strict=True)


def written(name: str, lines: Iterable[str]) -> Path:
    path = WORK / name
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def twitter_lines() -> Iterator[str]:
    for second, key, size, share in requests(5_000_000):
        name = f"ns{key % 7}:object:{key:x}"
        op = "get" if share < 0.8 else "set" if share < 0.99 else "delete"
        ttl = TTLS[key % len(TTLS)] if op == "set" else 0
        yield f"{second},{name},{len(name)},{size},{int(share * 1e6) % 100},{op},{ttl}"


def web_requests() -> Iterator[tuple[str, str, str, int, int, str]]:
    """Each request's client, date, URL, status, size and user agent."""
    date = once(lambda second: f"{datetime.fromtimestamp(FIRST_SECOND + second, UTC):%d/%b/%Y:%H:%M:%S %z}")
    for second, key, size, share in requests(2_000_000):
        client = int(share * 1e6) % 250
        status = 200 if share < 0.9 else 304 if share < 0.97 else 404
        url = f"/assets/{key % 100}/item-{key}.html"
        yield f"192.0.2.{client}", date(second), url, status, size, AGENTS[client % len(AGENTS)]


def access_log_lines() -> Iterator[str]:
    for client, date, url, status, size, agent in web_requests():
        yield f'{client} - - [{date}] "GET {url} HTTP/1.1" {status} {size} "https://example.com/" "{agent}"'


def json_lines() -> Iterator[str]:
    for request in web_requests():
        yield json.dumps(dict(zip(["client", "time", "url", "status", "size", "agent"], request, strict=True)))


def csv_lines() -> Iterator[str]:
    yield "client,time,url,status,size,agent"
    for client, date, url, status, size, agent in web_requests():
        yield f'{client},{date},{url},{status},{size},"{agent}"'


def monitor_lines() -> Iterator[str]:
    """An application that fills each miss, beside a server that never evicts."""
    stored = set()
    for second, key, size, share in requests(2_000_000):
        start = f"{FIRST_SECOND + second}.000000 [0 192.0.2.1:{40_000 + int(share * 1e6) % 20}]"
        yield f'{start} "GET" "object:{key:x}"'
        if key not in stored:
            stored.add(key)
            yield f'{start} "SET" "object:{key:x}" "{"v" * size}" "EX" "{TTLS[key % len(TTLS)]}"'


def collection_lines() -> Iterator[str]:
    """The same application, with a hash, set, sorted set or list of about ten members for each key."""
    commands = [("HGETALL", "HSET"), ("SMEMBERS", "SADD"), ("ZCARD", "ZADD"), ("LLEN", "RPUSH")]
    stored = set()
    for second, key, size, share in requests(1_000_000):
        start = f"{FIRST_SECOND + second}.000000 [0 192.0.2.1:{40_000 + int(share * 1e6) % 20}]"
        read, write = commands[key % 4]
        yield f'{start} "{read}" "object:{key:x}"'
        if key not in stored:
            stored.add(key)
            words = (f'"{n}" "member-{n:013}"' if key % 2 == 0 else f'"member-{n:013}"' for n in range(1 + size % 20))
            yield f'{start} "{write}" "object:{key:x}" {" ".join(words)}'
            yield f'{start} "EXPIRE" "object:{key:x}" "{TTLS[key % len(TTLS)]}"'


def megabytes_per_second(name: str, lines: Iterable[str]) -> float:
    """The speed of a whole LRU run, which reading cannot be slower than."""
    path = written(name, lines)
    seconds, _ = ours("simulate", path, *ONE_LRU_RUN)
    megabytes = path.stat().st_size / 1e6
    path.unlink()
    return megabytes / seconds


def reading() -> None:
    csv_speed = megabytes_per_second("web.csv", csv_lines())
    target = min(TARGET_MEGABYTES_PER_SECOND, csv_speed / 3)
    at_least("Web requests as CSV: `lru`", csv_speed, None, "MB/s")
    at_least("As an access log", megabytes_per_second("access.log", access_log_lines()), target, "MB/s")
    at_least("As JSON Lines", megabytes_per_second("web.jsonl", json_lines()), target, "MB/s")
    at_least("A Redis MONITOR log", megabytes_per_second("monitor.log", monitor_lines()), target, "MB/s")
    at_least("One of collections", megabytes_per_second("monitor.log", collection_lines()), 200, "MB/s")


def running_cache() -> None:
    path = written("cluster.twitter", twitter_lines())
    seconds, _ = ours("simulate", path, *ONE_LRU_RUN)
    page_seconds, _ = ours("simulate", path, *ONE_LRU_RUN, "--model", "page")
    theirs = peer.tuned(path, "lru", FRAMES)
    require_same_misses(ours("simulate", path, *ONE_LRU_RUN, *AS_PLAIN_KEYS)[1][0], theirs)
    at_most("Twitter log: `lru` with TTLs, to the page model", seconds / page_seconds, 1.5, "times")
    compare("Twitter log: `lru` with TTLs", seconds, theirs.seconds, 10)
