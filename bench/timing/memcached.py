"""How fast memcached's and fio's logs are read, and what the model of memcached costs."""

from collections.abc import Iterator

from cache import ours
from logs import FIRST_SECOND, TTLS, megabytes_per_second, requests, twitter_lines, written
from measure import at_least, at_most

TARGET_MEGABYTES_PER_SECOND = 400


def watch_events() -> Iterator[tuple[int, str]]:
    """An application that fills each miss, beside a server that never evicts."""
    stored = set()
    for second, key, size, _ in requests(2_000_000):
        name = f"key=object%3A{key:x}"
        if key in stored:
            yield second, f"item_get {name} status=found clsid=9 cfd=24 size={size}"
            continue
        stored.add(key)
        yield from [(second, f"item_get {name} status=not_found clsid=0 cfd=24 size=0")] * 2
        yield second, f"item_store {name} status=stored cmd=set ttl={TTLS[key % len(TTLS)]} clsid=9 cfd=24 size={size}"


def watch_lines() -> Iterator[str]:
    last_second = microseconds = 0
    for gid, (second, event) in enumerate(watch_events()):
        last_second, microseconds = second, microseconds + 300 if second == last_second else 0
        yield f"ts={FIRST_SECOND + second}.{microseconds} gid={gid} type={event}"


def iolog_lines() -> Iterator[str]:
    yield "fio version 3 iolog"
    for number, (_, key, _, share) in enumerate(requests(5_000_000)):
        yield f"{50 * number} /dev/nvme0n1 {'read' if share < 0.7 else 'write'} {4096 * key} 4096"


def reading() -> None:
    for name, lines in (("A memcached `watch` log", watch_lines()), ("An iolog of fio", iolog_lines())):
        at_least(name, megabytes_per_second("read.log", lines), TARGET_MEGABYTES_PER_SECOND, "MB/s")


def model() -> None:
    for name, lines in (("Its own log", watch_lines()), ("Twitter log", twitter_lines())):
        path = written("model.log", lines)
        # Several runs, so that reading the log does not hide their cost.
        flags = ["--capacity", "64MiB,128MiB,256MiB,512MiB", "--threads", "1"]
        own, plain = (ours("simulate", path, "--policy", policy, *flags)[0] for policy in ("memcached", "lru"))
        path.unlink()
        at_most(f"{name}: `memcached`, to `lru` with TTLs", own / plain, 3, "times")
