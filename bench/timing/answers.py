"""`size` and `report`, with the default policies."""

from pathlib import Path

from cache import ours
from measure import OUSTED, WORK, best, require_equal, row

PERCENT = 60


def size_and_report(traces: list[Path]) -> None:
    for trace in traces:
        seconds, sizes = ours("size", trace, "--hit-ratio", f"{PERCENT}%")
        for size in sizes:
            pair = f"{size['capacity'] - 1},{size['capacity']}"
            _, results = ours("simulate", trace, "--policy", size["policy"], "--capacity", pair)
            reach = [100 * result["misses"] <= (100 - PERCENT) * result["requests"] for result in results]
            require_equal(f"whether {size['policy']} reaches the target at {pair}", reach, [False, True])
        row(f"{trace.stem}: `size --hit-ratio {PERCENT}%`", f"{seconds:.2f} s", "", "")
        report = best(OUSTED, "cache", "report", trace, "--output", WORK / "report.html")
        row(f"{trace.stem}: `report`, with 24 sizes", f"{report.seconds:.2f} s", "", "")
