"""The commands whose results must stay as released. Each is a line of shell, run in a folder of inputs."""

from dataclasses import dataclass

from inputs import WORKLOADS, WRITERS


@dataclass(frozen=True)
class Case:
    arguments: str
    # How standard output is read: json, csv, exact or not at all.
    output: str | None
    # The fields that are recorded, with spaces between them. * stands for any text.
    fields: str = "*"
    # The field that names each row, in a list that may gain rows.
    row_name: str | None = None
    is_refused: bool = False


REFS = "--refs '7 0 1 2(w) 0 3 0 4(w) 2 3 0 3 2 1 2 0 1 7 0 1'"
BELADY = "--refs '1 2 3 4 1 2 5 1 2 3 4 5'"
POLICIES = "fifo,lifo,lru,mru,lfu,mfu,random,clock,enhanced-clock,nru,aging,opt,sieve,s3fifo,arc"
ALIASES = "belady,second-chance,s3-fifo,w-tinylfu"
OPTIONS = (
    "random:seed=7,lfu:ties=lru,lfu:counts=keep,mfu:ties=lru:counts=keep,clock:load-bit=0,2q:in=10%:ghost=20%,"
    "s3fifo:small=25%:ghost=50%,lirs:hir=10%,slru:protected=50%,wtinylfu:window=10%:protected=50%"
)
WEB = "examples/web.csv"
ACCESS = "examples/access.log.gz"
REDIS = "examples/redis.log.gz"

# One case for each shape of output. Every field is recorded, in JSON and in CSV.
SHAPES = [
    f"cache simulate {WEB} --policy lru --capacity 5%,1MiB --hit-time 200ns --miss-time 8ms",
    f"cache curve {BELADY} --policy fifo --capacity 3..4",
    f"cache size {WEB} --hit-ratio 60%,99% --policy lru",
    f"cache compare {WEB} blocks.lis --policy sieve --capacity 10%",
    "cache explain --refs '7 0 1(w) 2 0' --policy clock --capacity 3",
    "cache exercise --differ fifo,lru",
    f"cache inspect {WEB}",
    "cache solve pages.in",
    "race solve overtakes.in --plot overtakes.svg",
    "rank solve prefix.in",
    "race laps examples/laps.csv --penalty 7=5s --plot laps.svg",
    "rank compare examples/jury.txt examples/public.txt",
    "rank complete examples/podium.txt --reference examples/jury.txt",
]

# Each is simulated in one way, to show how it is read.
TRACES = [
    f"- < {WEB}",
    f"{WEB} --key-column key+op --size-column 2 --op-column op --header yes --limit 999",
    f"{WEB} --where 'op!=set' --skip-empty",
    "pages.in --trace-format contest",
    "blocks.lis",
    "program.lackey",
    "program.lackey --page-size 64B",
    "program.lackey --page-size 4KB",
    "program.din",
    "program.pin",
    "disk.msr",
    "disk.msr --page-size none",
    "disk.blkparse",
    "disk.vscsi",
    "addresses.txt",
    "sectors.txt --delimiter ';' --header no --offset-column 1 --sector-size 512B --size-column 2 --op-column 3",
    "flawed.csv --skip-bad-lines",
    "awkward.txt --trace-format keys",
    "lab.txt --skip-lines 2",
    "log.csv",
    "log.csv --model kv",
    (
        "ops.csv --model kv --time-column t --time-unit ms --op-column verb --write-ops save --delete-ops drop "
        "--size-column kib --size-unit 1KiB --count-column n --ttl-column life"
    ),
    "hosts.log",
    "envoy.log",
    "log.jsonl",
    "log.twitter",
    "log.meta",
    "log.ibm",
    "objects.lcs",
    f"{ACCESS} --limit 3000",
    f"{REDIS} --limit 3000",
    *(f"keys.u64 --trace-format {name}" for name in ["u32le", "u32be", "u64le", "u64be"]),
    *(f"--refs '{refs}'" for refs in ["[7, 0 → 1, 7].", "7-0-1-7", "7r 0w 7r", "70170", "1..3 1..3", "W1 R1"]),
    "--refs '0100, 0432, 0101' --address-base 10 --page-size 100",
    "--refs '0xA248 0xA262' --page-size 64",
    *(f"written/{name}" for name in WRITERS),
]
READING = (
    "trace.format trace.model trace.requests trace.distinct_keys trace.writes trace.deletes trace.footprint_bytes "
    "trace.seconds trace.recorded_hit_ratio results.misses"
)

COUNTS = "results.policy results.capacity results.misses results.write_backs"
KV_COUNTS = "results.capacity results.*misses results.bytes_missed results.ttl_* unbounded unbounded.misses"
SIZES = "max_hit_ratio results.policy results.capacity results.misses results.exact redis_conf*"
STEPS = "steps.evicted steps.states"
PAIRS = "items discordant tau_b"
STANDINGS = "standings.car standings.total_ms"
# Commands that print JSON, and the fields that hold their answers.
ANSWERS = {
    f"cache simulate {WEB} --capacity 5%,20%": COUNTS,
    f"cache simulate {WEB} --policy lru": COUNTS,
    f"cache simulate {REFS}": "results.misses",
    f"cache simulate {WEB} --policy {ALIASES},{OPTIONS} --capacity 50": COUNTS,
    f"cache simulate {WEB} --policy s3fifo:small=1%/5%,lru:admit=second-hit:admit-below=4KB,pfoo-l --capacity 64KiB": COUNTS,
    f"cache simulate {WEB} --policy lru-k:history=reset --capacity 50": COUNTS,
    f"cache simulate {WEB} --capacity 4KiB,1MB,10%bytes": "results.capacity results.misses results.bytes_missed",
    f"cache simulate {WEB} --policy lru,opt --capacity 50 --warmup 10% --threads 1 --memory-limit 1GiB": COUNTS,
    "cache simulate disk.msr --policy lru,arc --capacity 8KiB,1MB --warmup 2": COUNTS,
    "cache simulate program.lackey --policy lru --capacity 1MB": COUNTS,
    f"cache simulate {WEB} --policy lru,s3fifo --capacity 500 --sample 50%": "trace.estimated results.mis* results.sample*",
    f"cache simulate {ACCESS} --policy lru --expiry lazy --ttl 1m,1h --capacity 8MiB": KV_COUNTS,
    f"cache simulate {ACCESS} --policy lru,sieve --ttl 10m --capacity 500 --warmup 10m": KV_COUNTS,
    "cache simulate log.twitter --policy lru --ttl 2x --overhead 50 --capacity 1KiB": KV_COUNTS,
    f"cache simulate {REDIS} --capacity 2MiB": f"results.policy results.hit_ratio_is_floor {KV_COUNTS}",
    f"cache simulate {REDIS} --policy allkeys-lru:base=1MiB --capacity 3mb": "results.capacity",
    "cache simulate prompts.jsonl --capacity 12": "trace.requests results.policy",
    "cache simulate prompts.jsonl --model page --capacity 2": "trace.requests results.policy results.misses",
    f"cache curve {WEB}": "results.capacity results.misses",
    f"cache curve {WEB} --policy fifo,opt --points 4 --plot curve.svg --title Web --reference none": COUNTS,
    f"cache curve {WEB} --policy lru,gdsf --points 4 --unit bytes": COUNTS,
    f"cache curve {BELADY} --policy fifo,lru --points all": "results.misses anomalies.*",
    f"cache size {WEB} --hit-ratio 60% --policy lru,s3fifo,opt": SIZES,
    f"cache size {WEB} --hit-ratio 60%,90% --policy lru --unit bytes": SIZES,
    f"cache size {WEB} --hit-ratio 60% --policy lru --sample 50%": "results.capacity* results.exact",
    f"cache size {ACCESS} --hit-ratio 80% --unit bytes --policy lru --expiry lazy --ttl 10m,1h": SIZES,
    f"cache size {REDIS} --hit-ratio 80% --policy allkeys-lru,allkeys-lfu": SIZES,
    f"cache compare {WEB} written/zipf.txt --policy lru,opt --capacity 10%,1% --plot r.svg": "results.misses summary.m*",
    f"cache compare {REDIS} --capacity 4MiB --baseline lru": "baseline summary.policy",
    f"cache compare {REDIS} --limit 3000": "baseline summary.policy",
    f"cache inspect {ACCESS}": "*_ratio sizes.* unbounded.capacity",
    f"cache inspect {REDIS}": "*_ratio redis.*",
    **{f"cache explain {BELADY} --capacity 3 --policy {name} --steps 7..8": STEPS for name in POLICIES.split(",")},
    f"cache explain {REFS} --policy clock --capacity 3 --answer 11": "conventions.*",
    f"cache explain {BELADY} --policy fifo,lru --capacity 3,4": "explanations.policy explanations.misses",
    "cache explain --refs '4 3' --policy nru --resident '3(w) 0 2(u) 1(uw)' --last-used '1 2 0 3'": f"start.* {STEPS}",
    "cache explain log.csv --model kv --capacity 1": "steps.op steps.seconds steps.miss_cause steps.removed*",
    f"cache explain {WEB} --capacity 16KiB --steps 20..22": "steps.key steps.evicted",
    "cache explain awkward.txt --trace-format keys --capacity 2": "steps.key",
    "cache exercise --differ fifo,lru,clock,opt --keys 7 --capacity 4": "refs results.misses",
    "cache exercise --anomaly fifo --requests 14 --seed 3": "refs results.misses",
    "race laps elapsed.txt --delimiter ';' --header no --car-column 1 --lap-column 2 --elapsed-column 3 --where 4=x": STANDINGS,
    "race laps fastf1.csv": STANDINGS,
    "race laps ergast.csv --where raceId=1": STANDINGS,
    "race laps alkamel.csv --car-column number+class --lap-time-column lap_time": STANDINGS,
    "rank compare examples/jury.txt examples/podium.txt --missing last": PAIRS,
    "rank compare first.csv second.csv --rank-column place --score-column points": PAIRS,
    "rank compare first.csv second.csv --item-column 1 --score-column points --missing common": PAIRS,
    "rank compare topics.run numbered.txt --where topic=7": PAIRS,
}

# These print the same bytes.
EXACT = [
    "cache solve --strict < pages.in",
    "race solve --strict overtakes.in",
    "rank solve --strict prefix.in",
    "cache solve --explain pages.in | tail -n 1",
    "race solve --explain overtakes.in | tail -n 1",
    "rank solve --explain prefix.in | tail -n 1",
    *(f"cache generate {workload} --requests 5000 --keys 700" for workload in WORKLOADS),
    *(f"cache generate {workload} --requests 5000 --keys 1000000 --seed 7" for workload in WORKLOADS),
    "cache generate zipf --requests 5000 --keys 700 --alpha 0.7 --to csv",
    "cache generate zipf --requests 5000 --keys 700 --alpha 1.4 --to oracle-general",
    "cache convert examples/web.csv --to keys --output -",
    "cache convert examples/web.csv --to csv --output -",
    "cache convert examples/web.csv --to oracle-general --output -",
    "cache simulate examples/web.csv --policy lru --capacity 9 --format csv --no-header | cut -d, -f 1-6",
]

# These are worded freely, and must only succeed.
SUCCEEDING = [
    f"cache report {WEB} --limit 500 --points 5 --hit-ratio 50% --output report.html",
    f"cache report {REDIS} --policy allkeys-lru --capacity 2MiB,4MiB --output redis.html",
    f"cache explain {REFS} --capacity 3 --grid plain --format markdown",
    f"cache explain {REFS} --capacity 3 --grid blank --format latex",
    f"cache simulate {REFS} --format table --plot faults.svg",
    *(f"completions {shell}" for shell in ["bash", "zsh", "fish", "elvish", "powershell"]),
    "man",
    "--version",
]

# These keep their status, and print nothing.
REFUSED = [
    "cache simulate missing.csv",
    "cache simulate flawed.csv",
    f"cache simulate {WEB} --policy no-such-policy",
    f"cache simulate {WEB} --capacity 4K",
    "rank compare examples/jury.txt examples/podium.txt",
]

CASES = [
    *(Case(f"{arguments} --format {output}", output) for arguments in SHAPES for output in ["json", "csv"]),
    *(Case(f"cache simulate {it} --policy lru --capacity 2,50 --format json", "json", READING) for it in TRACES),
    *(Case(f"{arguments} --format json", "json", fields) for arguments, fields in ANSWERS.items()),
    Case(f"cache simulate {WEB} --policy all --capacity 50 --format json", "json", "results.*.misses", "policy"),
    Case(f"cache simulate {WEB} --policy all --capacity 64KiB --format json", "json", "results.*.misses", "policy"),
    Case("cache policies --format json", "json", "*.aliases *.options *.lru.*", "name"),
    Case("cache formats --format json", "json", "*.about *.keys.sample", "name"),
    *(Case(f"cache {name} --format csv", "csv", "columns") for name in ["policies", "formats"]),
    *(Case(arguments, "exact") for arguments in EXACT),
    *(Case(arguments, None) for arguments in SUCCEEDING),
    *(Case(arguments, "exact", is_refused=True) for arguments in REFUSED),
]
