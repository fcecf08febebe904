"""The results that differ from the release's on purpose. The guard fails on one that no longer does."""

from typing import NamedTuple


class Change(NamedTuple):
    # Words of its entry in CHANGELOG.md.
    entry: str
    # A part of one case's arguments.
    case: str
    # The fields that differ, with spaces between them. * stands for any text.
    fields: str


KV_TABLES = "whose first records have a TTL or a delete"
WEB_SIZES = "a URL's size is the largest"
REDIS_READS = "Counts change for most logs"
LRU_K = "`lru-k` remembers"

CHANGES = [
    Change(KV_TABLES, "simulate log.csv --policy", "trace.model results.misses"),
    Change(KV_TABLES, "objects.lcs", "trace.model"),
    Change(KV_TABLES, "written/kv.csv", "trace.model results.misses"),
    Change(KV_TABLES, "written/twitter.csv", "trace.model trace.footprint_bytes trace.recorded_hit_ratio"),
    Change(WEB_SIZES, "--ttl 1m,1h", "results.misses results.bytes_missed"),
    Change(WEB_SIZES, "size examples/access.log.gz", "results.capacity"),
    Change(WEB_SIZES, "inspect examples/access.log.gz", "unbounded.capacity"),
    Change("A web log's host is part", "hosts.log", "trace.distinct_keys trace.footprint_bytes results.misses"),
    Change("Envoy's text logs", "envoy.log", "trace.footprint_bytes"),
    Change("JSON Lines with `hash_ids`", "prompts.jsonl --capacity 12", "trace.requests results.policy"),
    Change(LRU_K, "--policy all --capacity 50", "results.lru-k:*"),
    Change(LRU_K, "--policy all --capacity 64KiB", "results.lru-k:*"),
    Change("need a `tick` in requests", "--policy all --capacity 64KiB", "results.nru:* results.aging:*"),
    Change("`arc` is among the default", "--capacity 4KiB,1MB,10%bytes", "results.*"),
    Change(LRU_K, "cache policies --format json", "policies.lru-k.options"),
    Change("In `--page-size`", "--page-size 4KB", "trace.requests trace.distinct_keys trace.footprint_bytes *.misses"),
    Change("a capacity for a trace of memory", "program.lackey --policy lru --capacity 1MB", "results.capacity"),
    Change("read a capacity as `redis.conf` does", "--capacity 3mb", "results.capacity"),
    Change("`1..100` is a range", "--refs '1..3", "trace.requests trace.distinct_keys results.misses"),
    Change("`R` or `W` beside a number", "--refs 'W1", "trace.distinct_keys trace.writes results.misses"),
    Change("`0x` numbers are addresses", "--refs '0xA248", "trace.distinct_keys trace.footprint_bytes results.misses"),
    Change("lines for `redis.conf` name one policy", "size examples/redis.log.gz", "redis_conf"),
    Change(REDIS_READS, "simulate examples/redis.log.gz --capacity 2MiB", "results.*misse*"),
    Change(REDIS_READS, "size examples/redis.log.gz", "results.capacity results.misses"),
    Change(REDIS_READS, "inspect examples/redis.log.gz", "redis.used_memory"),
    Change("`compare` gives a Redis log", "compare examples/redis.log.gz --limit", "baseline summary.policy"),
    Change("fills `unbounded`", "--ttl 2x", "unbounded"),
    Change("Intervals are wider", "--capacity 500 --sample 50%", "results.mis*"),
    Change("also lists the new field", "--capacity 500 --sample 50%", "trace.estimated"),
    Change("Intervals are wider", "--policy lru --sample 50%", "results.capacity*"),
]
