"""The commands whose results must stay as released. Each is a line of shell, run in a folder of inputs."""

from dataclasses import dataclass

REFS = "--refs '7 0 1 2(w) 0 3 0 4(w) 2 3 0 3 2 1 2 0 1 7 0 1'"
BELADY = "--refs '1 2 3 4 1 2 5 1 2 3 4 5'"
BYTE_POLICIES = "fifo,lru,lfu,mfu,clock,sieve,s3fifo,gdsf"
POLICIES = f"{BYTE_POLICIES},lifo,mru,random,opt,enhanced-clock,arc,2q,lirs,slru,wtinylfu"
ALIASES = "belady,second-chance,s3-fifo,w-tinylfu"
OPTIONS = (
    "random:seed=7,lfu:ties=lru,lfu:counts=keep,mfu:ties=lru:counts=keep,clock:load-bit=0,2q:in=10%:ghost=20%,"
    "s3fifo:small=25%:ghost=50%,lirs:hir=10%,slru:protected=50%,wtinylfu:window=10%:protected=50%"
)

# Inputs besides the released examples.
FILES = {
    "pages.in": "3 8\n1\n1\n2\n3\n4\n2\n5\n4\n",
    "overtakes.in": "3 4\n2\n3\n3\n1\n",
    "prefix.in": "5 2\n4 2\n",
    "blocks.lis": "10 4 0 0\n12 4 0 1\n40 1 0 2\n10 2 0 3\n",
    "program.lackey": "I  0401ab70,3\n S 1ffefff8,8\n L 0401affe,4\n M 1ffefff0,8\nI  0401ab73,5\n",
    "disk.msr": "128166372003061629,web,0,Read,8192,24576,41\n128166372003061729,web,0,Write,4096,8192,52\n",
    "addresses.txt": "0041f7a0 R\n13f5e2c0 W\n0041f7c0 R\n05e78900 R\n",
    "sectors.txt": "8;1024;r\n9;8192;w\n8;512;r\n",
    "flawed.csv": "key,size\na,1\nb,x\na,1\n",
    "awkward.txt": 'a;b\n=1+1\n"c",d\né\u009b\na;b\n',
    "elapsed.txt": "a;1;61.5;x\nb;1;60.5;x\na;2;120;x\nb;2;121.25;x\nc;1;59;y\n",
    "first.csv": "name,place,points\na,1,9\nb,2,7\nc,2,8\nd,4,1\n",
    "second.csv": "name,place,points\nd,1,5\na,2,5\nc,3,2\nb,4,3\n",
}

# Files that only the released binary writes, and that both binaries then read.
PLAIN_ENDINGS = ["txt", "csv", "oracleGeneral"]
ENDINGS = [*PLAIN_ENDINGS, "txt.gz", "csv.zst", "oracleGeneral.xz", "csv.bz2"]
WORKLOADS = ["zipf", "uniform", "loop", "scan"]
RELEASED_WRITERS = {
    **{f"web.{ending}": "convert examples/web.csv --limit 1500" for ending in ENDINGS},
    **{f"zipf.{ending}": "generate zipf --requests 900 --keys 99" for ending in ENDINGS},
    **{f"program.{ending}": "convert program.lackey" for ending in PLAIN_ENDINGS},
    **{f"awkward-copy.{ending}": "convert awkward.txt --trace-format keys" for ending in ["csv", "oracleGeneral"]},
    **{f"one-key.{ending}": "convert --refs 12345" for ending in PLAIN_ENDINGS},
    **{f"word-keys.{ending}": "convert --refs 'key size 7-0 [1] key'" for ending in PLAIN_ENDINGS},
    **{f"{workload}-tiny.txt": f"generate {workload} --requests 3 --keys 5000" for workload in WORKLOADS},
}

TRACES = [
    "examples/web.csv",
    "- < examples/web.csv",
    "examples/web.csv --key-column key+op --size-column 2 --op-column op --header yes --limit 999",
    "pages.in --trace-format contest",
    "blocks.lis",
    "program.lackey",
    "program.lackey --page-size 64B",
    "disk.msr",
    "disk.msr --page-size none",
    "addresses.txt",
    "sectors.txt --delimiter ';' --header no --offset-column 1 --sector-size 512B --size-column 2 --op-column 3",
    "flawed.csv --skip-bad-lines",
    "awkward.txt --trace-format keys",
    *(f"web.oracleGeneral --trace-format {name}" for name in ["u32le", "u32be", "u64le", "u64be"]),
    *RELEASED_WRITERS,
]

# Each of these is run for JSON and for CSV.
RESULTS = [
    "cache simulate examples/web.csv --capacity 5%,20%",
    "cache simulate examples/web.csv --policy lru",
    f"cache simulate {REFS}",
    f"cache simulate examples/web.csv --policy {POLICIES} --capacity 1,7,10%",
    f"cache simulate examples/web.csv --policy {ALIASES},{OPTIONS} --capacity 50",
    f"cache simulate examples/web.csv --policy {BYTE_POLICIES} --capacity 4KiB,1MB,10%bytes",
    "cache simulate examples/web.csv --policy lru,opt --capacity 50 --warmup 10% --threads 1 --memory-limit 1GiB",
    "cache simulate disk.msr --policy lru,arc --capacity 8KiB --warmup 2",
    "cache curve examples/web.csv",
    "cache curve examples/web.csv --policy fifo,lru,opt --points 6 --plot curve.svg",
    "cache curve examples/web.csv --policy lru,gdsf --points 6 --unit bytes",
    f"cache curve {BELADY} --policy fifo,lru --points all",
    "cache size examples/web.csv --hit-ratio 50%,99% --limit 1500",
    "cache size examples/web.csv --hit-ratio 40% --policy lru,sieve --unit bytes --limit 1500",
    *(f"cache explain {REFS} --capacity 3 --policy {policy}" for policy in POLICIES.split(",")),
    f"cache explain {REFS} --capacity 3 --answer 9",
    "cache explain examples/web.csv --capacity 16KiB --steps 20..40",
    "cache explain awkward.txt --trace-format keys --capacity 2",
    "cache inspect examples/web.csv",
    "cache inspect program.lackey",
    "cache solve pages.in",
    "race solve overtakes.in --plot overtakes.svg",
    "rank solve prefix.in",
    "race laps examples/laps.csv",
    "race laps examples/laps.csv --penalty 7=5 --lap-time-column lap_time --plot laps.svg",
    "race laps elapsed.txt --delimiter ';' --header no --car-column 1 --lap-column 2 --elapsed-column 3 --where 4=x",
    "rank compare examples/jury.txt examples/public.txt",
    "rank compare examples/jury.txt examples/podium.txt --missing last",
    "rank compare first.csv second.csv --item-column name --rank-column place",
    "rank compare first.csv second.csv --item-column 1 --score-column points --missing common",
    "rank complete examples/podium.txt --reference examples/jury.txt",
]

# As RESULTS, but there may be new rows among the released ones.
GROWING_RESULTS = [
    "cache formats",
    "cache policies",
    "cache simulate examples/web.csv --policy all --capacity 50 --limit 999",
    "cache simulate examples/web.csv --capacity 64KiB",
]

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
    "cache report examples/web.csv --limit 500 --points 5 --hit-ratio 50% --output report.html",
    f"cache explain {REFS} --capacity 3 --format markdown",
    f"cache simulate {REFS} --format table",
    *(f"completions {shell}" for shell in ["bash", "zsh", "fish", "elvish", "powershell"]),
    "man",
    "--version",
]

REFUSALS = {
    "cache simulate missing.csv": 1,
    "cache simulate flawed.csv": 1,
    "cache simulate examples/web.csv --policy no-such-policy": 2,
    "rank compare examples/jury.txt examples/podium.txt": 1,
}


@dataclass(frozen=True)
class Case:
    arguments: str
    # How standard output is compared: json, csv, exact or not at all.
    output: str | None
    may_grow: bool = False
    status: int = 0


def all_cases() -> list[Case]:
    cases = []
    for output in ["json", "csv"]:
        cases += [Case(f"{arguments} --format {output}", output) for arguments in RESULTS]
        cases += [Case(f"{arguments} --format {output}", output, may_grow=True) for arguments in GROWING_RESULTS]
    cases += [
        Case(f"cache simulate {trace} --policy lru,opt --capacity 2,50 --format json", "json") for trace in TRACES
    ]
    cases += [Case(arguments, "exact") for arguments in EXACT]
    cases += [Case(arguments, None) for arguments in SUCCEEDING]
    cases += [Case(arguments, "exact", status=status) for arguments, status in REFUSALS.items()]
    return cases
