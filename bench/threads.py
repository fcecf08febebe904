"""What more threads bring to reading, and how much of it they cannot share."""

import os
import subprocess
import time
from pathlib import Path

import brought
import logs
from measure import OUSTED, Argument, best, row

ONE_RUN: list[Argument] = ["--policy", "lru", "--capacity", "128MiB"]


def processor_seconds(command: list[Argument]) -> tuple[float, float]:
    """The processor time of the busiest thread that is not one of the crew, and that of all threads. Linux only."""
    spent: dict[str, tuple[bool, int]] = {}
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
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
        "One zstd frame": brought.compressed()[0],
        "Frames of 4 MiB": brought.compressed()[1],
    }
    for name, trace in traces.items():
        command: list[Argument] = [OUSTED, "cache", "simulate", trace, *ONE_RUN]
        one, many = (best(*command, "--threads", threads).seconds for threads in (1, cores))
        serial, total = processor_seconds(command)
        row(f"{name}: {cores} threads, to one", f"{many:.3f} s", f"{one:.2f} s", f"{one / many:.1f}")
        row(f"{name}: the busiest serial stage", f"{serial:.3f} s", "", f"{serial / total:.0%} of the work")
