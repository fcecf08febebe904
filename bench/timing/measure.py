"""Timing commands, and printing what was found beside its target."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

WORK = Path(__file__).resolve().parents[2] / "target" / "bench"
OUSTED = WORK.parent / "release" / "ousted"
REPEATS = 3

Argument = str | int | Path


@dataclass
class Run:
    seconds: float
    output: bytes


def run(*command: Argument) -> Run:
    """The whole process's wall time. Its output goes to a file, so that no reader slows it."""
    with (WORK / "output").open("w+b") as output:
        start = time.perf_counter()
        done = subprocess.run([str(word) for word in command], stdout=output, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(done.stderr.decode(errors="replace"))
        output.seek(0)
        return Run(seconds, output.read())


def best(*command: Argument) -> Run:
    # An input that was just made is still being written out, on the cores that are to be timed.
    os.sync()
    return min((run(*command) for _ in range(REPEATS)), key=lambda each: each.seconds)


def peak_mebibytes(*command: Argument) -> float:
    """Peak resident memory. A child starts from its parent's peak, so a small parent measures it."""
    return float(run(WORK / "release" / "peak", *command).output) / 1024


def routine(name: str, numbers: Path, program: str = "routine") -> tuple[int, float]:
    runs = [run(WORK / "release" / program, name, numbers).output.split() for _ in range(REPEATS)]
    return int(runs[0][0]), min(float(seconds) for _, seconds in runs)


def require_equal(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        sys.exit(f"{what}: ousted and its peer disagree: {ours!r:.200} against {theirs!r:.200}")


def row(work: str, ours: str, theirs: str, ratio: str, target: str = "", is_met: bool = True) -> None:
    print(f"| {work} | {ours} | {theirs} | {ratio} | {target}{'' if is_met else ' **missed**'} |", flush=True)


def compare(work: str, ours: float, theirs: float, target: float | None = None) -> float:
    ratio = theirs / ours
    row(
        work,
        f"{ours:.3f} s",
        f"{theirs:.2f} s",
        f"{ratio:.1f}",
        f"{target:g}" if target else "",
        ratio >= (target or 0),
    )
    return ratio


def at_most(work: str, found: float, limit: float, unit: str, theirs: float | None = None) -> None:
    peer = "" if theirs is None else f"{theirs:.2f} {unit}"
    row(work, f"{found:.2f} {unit}", peer, "", f"at most {limit:.4g} {unit}", found <= limit)


def at_least(work: str, found: float, limit: float | None, unit: str) -> None:
    row(work, f"{found:.0f} {unit}", "", "", f"at least {limit:.0f} {unit}" if limit else "", found >= (limit or 0))
