"""Compares ousted's predictions from one MONITOR log with real Redis servers of other sizes and policies."""

import argparse
import json
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import server
from application import Kind, Workload, drive

TARGET = Path(__file__).resolve().parents[2] / "target"
MB = 1_000_000
MAX_LAG_SECONDS = 1.0
MAX_MEAN_ERROR = 0.5
MAX_ERROR = 1.5

CAPTURED = ("allkeys-lru", 35 * MB)
SMALL = 15 * MB
LARGE = 55 * MB

# The default workloads try each policy once below the captured size and once above it.
DEFAULT_WORKLOADS = ["pages", "objects"]
COMPARED = {
    "pages": [
        ("allkeys-lru", LARGE),
        ("allkeys-lfu", SMALL),
        ("allkeys-random", LARGE),
        ("volatile-lru", SMALL),
        ("volatile-lfu", LARGE),
        ("volatile-random", SMALL),
        ("volatile-ttl", LARGE),
    ],
    "objects": [
        ("allkeys-lru", SMALL),
        ("allkeys-lfu", LARGE),
        ("allkeys-random", SMALL),
        ("volatile-lru", LARGE),
        ("volatile-lfu", SMALL),
        ("volatile-random", LARGE),
        ("volatile-ttl", SMALL),
    ],
    "tiny": [("allkeys-lru", kilobytes * 1000) for kilobytes in (3200, 3350, 3500, 3650, 3800, 4000)],
    "huge": [(policy, size * MB) for policy in ("allkeys-lru", "allkeys-lfu") for size in (6, 15, 30)],
}

WORKLOADS = {
    # Large values. Those with no TTL outgrow the smaller servers, whose volatile policies then refuse writes.
    "pages": Workload(
        seconds=200,
        reads_per_second=750,
        ranks=100_000,
        zipf_exponent=0.9,
        drift_seconds=60,
        kinds=(
            Kind("page", share=0.3, median_bytes=3000, ttl_seconds=120),
            Kind("search", share=0.2, median_bytes=1200, ttl_seconds=20, uses_setex=True),
            Kind("user", share=0.29, median_bytes=300, ttl_seconds=600),
            Kind("image", share=0.01, median_bytes=30_000, ttl_seconds=300, uses_setex=True),
            Kind("product", share=0.2, median_bytes=1200, ttl_seconds=None),
        ),
    ),
    # Many small values, for which Redis's overheads and the growth of its tables matter.
    "objects": Workload(
        seconds=200,
        reads_per_second=1500,
        ranks=300_000,
        zipf_exponent=0.8,
        drift_seconds=120,
        kinds=(
            Kind("session", share=0.45, median_bytes=700, ttl_seconds=1800, uses_setex=True),
            Kind("query", share=0.25, median_bytes=300, ttl_seconds=45),
            Kind("token", share=0.15, median_bytes=24, ttl_seconds=300),
            Kind("flag", share=0.15, median_bytes=12, ttl_seconds=None),
        ),
    ),
    # The servers hold just over 16,384 keys, where Redis would double its tables if it had the room.
    "tiny": Workload(
        seconds=50,
        reads_per_second=3000,
        ranks=60_000,
        zipf_exponent=0.7,
        drift_seconds=600,
        kinds=(Kind("k", share=1, median_bytes=8, ttl_seconds=600, size_spread=0.1),),
    ),
    # Values so large that the clients' buffers take a real share of maxmemory.
    "huge": Workload(
        seconds=60,
        reads_per_second=150,
        ranks=3000,
        zipf_exponent=0.8,
        drift_seconds=600,
        kinds=(
            Kind("k", share=0.95, median_bytes=2000, ttl_seconds=600),
            Kind("h", share=0.05, median_bytes=300_000, ttl_seconds=600, size_spread=0.6),
        ),
    ),
}


def measure(name: str, folder: Path) -> None:
    """Writes NAME.log, the capture, and NAME.json, which has every server's INFO at the end."""
    print(f"{name}: driving {len(COMPARED[name]) + 1} servers for {WORKLOADS[name].seconds} s", file=sys.stderr)
    measurements = folder / f"{name}.json"
    measurements.unlink(missing_ok=True)
    with ExitStack() as stack:
        servers = [stack.enter_context(server.start(*settings)) for settings in [CAPTURED, *COMPARED[name]]]
        with servers[0].monitor(folder / f"{name}.log"):
            lag = drive(WORKLOADS[name], servers)
        captured, *compared = [server.info(each.connect()) for each in servers]
    measurements.write_text(json.dumps({"lag_seconds": lag, "captured": captured, "compared": compared}, indent=1))


def predict(ousted: Path, log: Path, policy: str, maxmemory: int) -> float:
    options = ["--policy", policy, "--capacity", f"{maxmemory}B", "--format", "json"]
    done = subprocess.run([ousted, "cache", "simulate", log, *options], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return 1 - json.loads(done.stdout)["results"][0]["miss_ratio"]


def compare(ousted: Path, names: list[str], folder: Path) -> bool:
    """Prints the table, and returns whether the pace was kept and the targets were met."""
    print("| workload | policy | maxmemory | Redis | ousted | error |\n|---|---|--:|--:|--:|--:|")
    errors = []
    lags = []
    for name in names:
        measured = json.loads((folder / f"{name}.json").read_text())
        lags.append(measured["lag_seconds"])
        for stats in measured["compared"]:
            policy = stats["maxmemory_policy"]
            maxmemory = int(stats["maxmemory"])
            real = server.hit_ratio(stats)
            predicted = predict(ousted, folder / f"{name}.log", policy, maxmemory)
            error = 100 * (predicted - real)
            errors.append(abs(error))
            print(f"| {name} | `{policy}` | {maxmemory / MB:g} MB | {real:.2%} | {predicted:.2%} | {error:+.2f} |")
    mean = statistics.mean(errors)
    print(f"\nMean error: {mean:.2f} points (target: at most {MAX_MEAN_ERROR}).")
    print(f"Largest error: {max(errors):.2f} points (target: at most {MAX_ERROR}).")
    print(f"The requests were at worst {max(lags):.2f} s late (allowed: {MAX_LAG_SECONDS} s).")
    return mean <= MAX_MEAN_ERROR and max(errors) <= MAX_ERROR and max(lags) <= MAX_LAG_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/redis-accuracy/run", description=__doc__)
    parser.add_argument("--ousted", type=Path, help="the binary to check (default: build one)")
    parser.add_argument("--predict-only", action="store_true", help="reuse the last run's logs and measurements")
    parser.add_argument(
        "--only", action="append", choices=WORKLOADS, help="a workload in place of pages and objects; may be repeated"
    )
    options = parser.parse_args()
    names = options.only or DEFAULT_WORKLOADS
    folder = TARGET / "bench" / "redis"
    folder.mkdir(parents=True, exist_ok=True)

    if not options.ousted:
        build = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(TARGET)]
        subprocess.run(build, cwd=TARGET.parent, check=True)
    for name in names:
        if not options.predict_only:
            measure(name, folder)
        elif not (folder / f"{name}.json").exists():
            sys.exit(f"{folder} has no measurements of {name}: run once without --predict-only")
    if not compare(options.ousted or TARGET / "release" / "ousted", names, folder):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
