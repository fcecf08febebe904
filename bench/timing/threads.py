"""What more threads bring to reading, and how much of it they cannot share."""

import os
import subprocess
import time
from pathlib import Path

import brought
import logs
from measure import OUSTED, WORK, Argument, best, row, run

ONE_RUN: list[Argument] = ["--policy", "lru", "--capacity", "128MiB"]


def processor_seconds(command: list[Argument]) -> tuple[float, float]:
    """The processor time of the busiest thread that is not one of the crew, and that of all threads. Linux only."""
    spent: dict[str, tuple[bool, int]] = {}
    with subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        while child.poll() is None:
            for task in Path(f"/proc/{child.pid}/task").glob("*"):
                try:
                    is_crew = (task / "comm").read_text().startswith("crew")
                    spent[task.name] = (is_crew, int((task / "schedstat").read_text().split()[0]))
                except OSError:
                    continue  # The thread has just ended.
            time.sleep(0.005)
    return max(it for is_crew, it in spent.values() if not is_crew) / 1e9, sum(it for _, it in spent.values()) / 1e9


def scaling() -> None:
    cores = len(os.sched_getaffinity(0))
    traces = {
        "A CSV of URLs": brought.urls(),
        "A Twitter log": brought.twitter(),
        "An access log": logs.written("access.log", logs.access_log_lines()),
        "JSON Lines": logs.written("web.jsonl", logs.json_lines()),
        "A sample from one zstd frame": brought.compressed()[0],
        "A sample from frames of 4 MiB": brought.compressed()[1],
    }
    run("gzip", "--force", "-1", logs.written("monitor.log", logs.monitor_lines()))
    traces["A Redis log in gzip"] = WORK / "monitor.log.gz"
    for name, trace in traces.items():
        # With a sample, nearly all of the work is reading.
        sample = ["--sample", "1%"] if trace.suffix == ".zst" else []
        command: list[Argument] = [OUSTED, "cache", "simulate", trace, *ONE_RUN, *sample]
        one, many = (best(*command, "--threads", threads).seconds for threads in (1, cores))
        # Under any ulimit, nothing works ahead.
        without_crew = best("sh", "-c", 'ulimit -v 999999999; exec "$@"', "sh", *command).seconds
        serial, total = processor_seconds([*command, "--threads", max(cores, 4)])
        row(f"{name}: {cores} threads, to one", f"{many:.3f} s", f"{one:.2f} s", f"{one / many:.1f}")
        row(f"{name}: the same, to a run with no crew", "", f"{without_crew:.2f} s", f"{without_crew / many:.2f}")
        row(f"{name}: the busiest serial stage", f"{serial:.3f} s", "", f"{serial / total:.0%} of the work")
