"""One simulation over far more keys than its memory limit could hold."""

import json
import subprocess

from measure import OUSTED, WORK, Argument, at_most, best, peak_mebibytes, require_equal, row

KEYS = 60_000_000
FRAMES = 100_000
LIMIT_MEBIBYTES = 64


def many_keys() -> None:
    # Every key once, and then the last ones again: LRU hits exactly those, if it has forgotten no resident.
    trace = WORK / "many-keys.txt"
    with trace.open("wb") as output:
        for first in (1, KEYS - FRAMES + 1):
            subprocess.run(["seq", str(first), str(KEYS)], stdout=output, check=True)
    command: list[Argument] = [OUSTED, "cache", "simulate", trace, "--policy", "lru", "--capacity", FRAMES]
    command += ["--memory-limit", f"{LIMIT_MEBIBYTES}MiB", "--format", "json"]

    done = best(*command)
    found = json.loads(done.output)
    require_equal("misses over many keys", found["results"][0]["misses"], KEYS)
    work = f"LRU over {KEYS:,} distinct keys"
    row(f"{work}, in {LIMIT_MEBIBYTES} MiB", f"{done.seconds:.3f} s", "", "")
    at_most(f"{work}: peak memory", peak_mebibytes(*command), LIMIT_MEBIBYTES, "MiB")
    at_most(f"{work}: error in their count", abs(found["trace"]["distinct_keys"] / KEYS - 1) * 100, 2, "%")
    trace.unlink()
