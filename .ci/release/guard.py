"""Checks that programs written against the release still work.

The released command's source must build against today's library, and today's binary must take every released flag
and give the released results.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import builds
import differences
from cases import FILES, RELEASED_WRITERS, Case, all_cases

MAX_DIFFERENCES_PER_CASE = 3


class Binary:
    """An ousted binary, and the folder that it runs in."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path = path.resolve()
        self.folder = folder

    def run(self, arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = ["bash", "-o", "pipefail", "-c", f'"$0" {arguments}', str(self.path)]
        return subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)

    def knows(self, command: str, flag: str) -> bool:
        """Tries the flag, since one that the help no longer lists may live on as an alias."""
        return b"unexpected argument" not in self.run(f"{command} {flag} --help").stderr


def write_inputs(released: Binary) -> None:
    shutil.copytree(builds.TARGET / "release-guard/released/examples", released.folder / "examples")
    for name, text in FILES.items():
        (released.folder / name).write_text(text, encoding="utf-8")
    for name, arguments in RELEASED_WRITERS.items():
        released.run(f"cache {arguments} --output {name}").check_returncode()


def lost_flags(released: Binary, today: Binary, command: str = "") -> Iterator[str]:
    """Checks a command, and those below it."""
    if today.run(f"{command} --help").returncode != 0:
        yield f"ousted{command}: the command is gone"
        return
    manual = released.run(f"{command} -h").stdout.decode()
    for flag in re.findall(r"^(?: {6}|  -\w, )(--[\w-]+)", manual, re.MULTILINE):
        if not today.knows(command, flag):
            yield f"ousted{command}: {flag} is gone"
    listed = manual.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        if name != "help":
            yield from lost_flags(released, today, f"{command} {name}")


def changed_results(released: Binary, today: Binary, case: Case) -> list[str]:
    old = released.run(case.arguments)
    if old.returncode != case.status:
        return [f"ousted {case.arguments}: the case is wrong, since the release says: {old.stderr.decode().strip()}"]
    new = today.run(case.arguments)
    if new.returncode != case.status:
        return [f"ousted {case.arguments}: the status is {new.returncode}: {new.stderr.decode().strip()}"]
    found = differences.in_output(case.output, old.stdout, new.stdout, case.may_grow)
    return [f"ousted {case.arguments}: {difference}" for difference in islice(found, MAX_DIFFERENCES_PER_CASE)]


def check_that_breaks_are_noticed(released: Binary) -> None:
    """Tries the guard on the released binary, wrapped in scripts that each break one promise."""
    broken = Binary(released.folder / "broken", released.folder)

    def break_with(script: str) -> None:
        broken.path.write_text(f"#!/usr/bin/env bash\nreleased='{released.path}'\n{script}\n")
        broken.path.chmod(0o755)

    break_with('"$released" "${@/--strict/--renamed}"')
    assert list(lost_flags(released, broken, " rank solve")) == ["ousted rank solve: --strict is gone"]

    for case, edit in [
        (Case("cache solve pages.in --format json", "json"), "s/misses/faults/"),
        (Case("cache solve pages.in --format json", "json"), "s/5/6/"),
        (Case("cache solve pages.in --format csv", "csv"), "s/^/new,/"),
        (Case("cache policies --format json", "json", may_grow=True), "s/belady/min/"),
        (Case("cache policies --format csv", "csv", may_grow=True), "s/true/false/"),
        (Case("cache generate uniform --requests 9 --keys 9", "exact"), "1d"),
    ]:
        assert not changed_results(released, released, case)
        break_with(f'"$released" "$@" | sed "{edit}"')
        assert changed_results(released, broken, case), f"{edit} goes unnoticed in {case.arguments}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="today's ousted")
    binary = parser.parse_args().binary

    builds.check_released_source_against_todays_library()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        released = Binary(builds.build_released_binary(), Path(folder))
        today = Binary(binary, Path(folder))
        write_inputs(released)
        check_that_breaks_are_noticed(released)
        assert not today.knows("cache simulate", "--no-such-flag"), "an unknown flag is refused in new words"
        breaks = list(lost_flags(released, today))
        cases = all_cases()
        for found in pool.map(lambda case: changed_results(released, today, case), cases):
            breaks += found
    if breaks:
        sys.exit("\n".join([*breaks, f"{len(breaks)} differences from the release, {builds.RELEASE}"]))
    print(f"the released source builds, its flags are all known, and {len(cases)} commands give its results")


if __name__ == "__main__":
    main()
