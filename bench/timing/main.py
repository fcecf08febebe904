"""Times ousted beside its peers, checks that their answers are equal, and prints a Markdown table."""

import argparse
from collections.abc import Callable
from functools import cache as once
from pathlib import Path

import answers
import baselines
import bounded
import brought
import cache
import contests
import hardware
import logs
import memcached
import page
import prefix
import python
import sampling
import threads

import web


def main() -> None:
    zipf = once(cache.zipf)
    traces = once(lambda: [zipf(), *map(cache.converted, options.traces)])
    all_traces = once(lambda: [*traces(), *map(cache.converted, options.memory_trace)])
    parts: dict[str, Callable[[], None]] = {
        "single": lambda: cache.single_runs(traces()),
        "brought": brought.single_runs,
        "threads": threads.scaling,
        "answers": lambda: answers.size_and_report(traces()),
        "scattered": lambda: cache.scattered_run(zipf()),
        "baselines": lambda: baselines.single_runs(zipf()),
        "sweep": lambda: cache.sweeps(traces()),
        "csv": lambda: cache.csv_run(zipf()),
        "logs": logs.reading,
        "web": web.layouts,
        "nginx": web.nginx,
        "kv": logs.running_cache,
        "watch-and-fio": memcached.reading,
        "memcached": memcached.model,
        "prefix": lambda: prefix.runs(options.conversation_trace),
        "levels": hardware.levels,
        "memory": lambda: cache.memory(all_traces()),
        "sample": lambda: sampling.accuracy(all_traces()),
        "intervals": lambda: sampling.coverage(options.interval_trace),
        "pipe": lambda: sampling.long_pipe(zipf()),
        "bounded": bounded.many_keys,
        "growth": cache.growth,
        "ids": lambda: cache.id_table(zipf()),
        "parts": lambda: cache.parts(traces()),
        "python": lambda: python.runs(zipf()),
        "page": lambda: page.in_chromium(zipf()),
        "solve": contests.solves,
        "inversions": contests.inversions,
        "compare": contests.rank_compare,
    }
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path, help="traces to run beside the generated Zipf workload")
    parser.add_argument(
        "--memory-trace", action="append", default=[], type=Path, help="a trace for `memory` and `sample`"
    )
    parser.add_argument(
        "--interval-trace", action="append", default=[], metavar="'PATH FLAGS'", help="a trace for `intervals`"
    )
    parser.add_argument("--conversation-trace", type=Path, help="Mooncake's conversation trace, for `prefix`")
    parser.add_argument("--only", action="append", choices=parts, help="a part to run; may be repeated")
    options = parser.parse_args()
    print("| work | ousted | peer | times as fast | target |\n|---|--:|--:|--:|--:|")
    for name in options.only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
