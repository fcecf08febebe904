"""The `solve` commands beside plain solutions, and `rank` beside scipy and pandas."""

import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import OUSTED, REPEATS, WORK, at_most, best, compare, peak_mebibytes, require_equal, routine
from scipy.stats import kendalltau

EVENTS = 10_000_000


def contest_input(problem: str, size: int, events: int) -> Path:
    rng, path = np.random.default_rng(1), WORK / f"{problem}.txt"
    if problem == "rank":
        numbers = rng.permutation(size)[:events] + 1
    else:
        numbers = rng.integers(1, size * (10 if problem == "cache" else 1), events, endpoint=True)
    between = " " if problem == "rank" else "\n"
    path.write_text(f"{size} {events}\n{between.join(map(str, numbers.tolist()))}\n")
    return path


def solves() -> None:
    for problem, size in (("cache", 100_000), ("race", 1_000), ("race", 1_000_000), ("rank", 2 * EVENTS)):
        path = contest_input(problem, size, EVENTS)
        ours, plain = best(OUSTED, problem, "solve", path), best(WORK / "release" / "plain", problem, path)
        require_equal(f"{problem} solve", ours.output, plain.output)
        compare(f"`{problem} solve`, n = {size:,}, to a plain solution", ours.seconds, plain.seconds, 2)
    for problem, size, events in (("cache", 100_000, 100_000), ("race", 1_000, 10_000), ("rank", 100_000, 99_999)):
        peak = peak_mebibytes(OUSTED, problem, "solve", "--strict", contest_input(problem, size, events))
        at_most(f"`{problem} solve` at the contest's bounds", peak, 16, "MiB")


def inversions() -> None:
    permutation, path = np.random.default_rng(2).permutation(EVENTS), WORK / "permutation.u64"
    permutation.astype("<u8").tofile(path)
    count, seconds = routine("inversions", path)
    identity, times = np.arange(EVENTS), []
    for _ in range(REPEATS):
        start = time.perf_counter()
        tau = kendalltau(identity, permutation).statistic
        times.append(time.perf_counter() - start)
    require_equal("inversions", count, round((1 - tau) * EVENTS * (EVENTS - 1) / 4))
    compare("Inversions of 10,000,000, to `kendalltau`", seconds, min(times), 10)


def rank_compare() -> None:
    rng, rows, paths = np.random.default_rng(3), 1_000_000, [WORK / "a.csv", WORK / "b.csv"]
    for path in paths:
        items = [f"item-{number}" for number in rng.permutation(rows)]
        pd.DataFrame({"item": items, "score": rng.random(rows).round(6)}).to_csv(path, index=False)
    ours = best(OUSTED, "rank", "compare", *paths, "--score-column", "score", "--format", "json")
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        both = pd.read_csv(paths[0]).merge(pd.read_csv(paths[1]), on="item")
        tau = kendalltau(both["score_x"], both["score_y"]).statistic
        times.append(time.perf_counter() - start)
    require_equal("tau-b", round(json.loads(ours.output)["tau_b"], 12), round(float(tau), 12))
    compare("`rank compare`, 1,000,000 rows, to pandas and scipy", ours.seconds, min(times), 3)
