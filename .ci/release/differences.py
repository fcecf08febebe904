"""What a program that reads the released output would miss in today's."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

# Fields and columns that hold prose. They must be there, and may say anything.
PROSE = {"about", "evicts", "legend", "notes", "reason", "reasons", "sample"}
# The lists of a policy's entry, which may gain items.
GROWING_LISTS = {"aliases", "options"}


def in_field(name: str, old: Any, new: Any, may_grow: bool) -> Iterator[str]:
    if name in PROSE and type(old) is type(new):
        return
    if may_grow and name == "bytes" and (old, new) in [(False, True), ("false", "true")]:
        return
    if name in GROWING_LISTS and isinstance(old, str) and isinstance(new, str):
        old, new = old.split(), new.split()
    yield from (f".{name}{difference}" for difference in in_value(old, new, may_grow))


def in_growing_list(old: list[Any], new: list[Any]) -> Iterator[str]:
    """The old items must all be among the new, in their order."""
    remaining = iter(new)
    for item in old:
        if all(any(in_value(item, candidate, may_grow=True)) for candidate in remaining):
            yield f" no longer has {item}"
            return


def in_value(old: Any, new: Any, may_grow: bool) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from in_field(name, value, new[name], may_grow)
            else:
                yield f".{name} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if may_grow:
            yield from in_growing_list(old, new)
        elif len(old) != len(new):
            yield f" had {len(old)} items, and has {len(new)}"
        else:
            for index, (old_item, new_item) in enumerate(zip(old, new)):
                yield from (f"[{index}]{difference}" for difference in in_value(old_item, new_item, may_grow))
    elif type(old) is not type(new) or old != new:
        yield f" was {old!r}, and is {new!r}"


def in_json(old: bytes, new: bytes, may_grow: bool) -> Iterator[str]:
    return in_value(json.loads(old), json.loads(new), may_grow)


def in_csv(old: bytes, new: bytes, may_grow: bool) -> Iterator[str]:
    old_table = csv.DictReader(io.StringIO(old.decode()))
    new_table = csv.DictReader(io.StringIO(new.decode()))
    old_columns = list(old_table.fieldnames or [])
    new_columns = list(new_table.fieldnames or [])
    if new_columns[: len(old_columns)] != old_columns:
        yield f"the columns were {old_columns}, and are {new_columns}"
    else:
        yield from (f"rows{difference}" for difference in in_value(list(old_table), list(new_table), may_grow))


def in_output(kind: str | None, old: bytes, new: bytes, may_grow: bool) -> Iterator[str]:
    if kind == "json":
        yield from in_json(old, new, may_grow)
    elif kind == "csv":
        yield from in_csv(old, new, may_grow)
    elif kind == "exact" and old != new:
        yield f"the output differs: it began {old[:80]!r}, and begins {new[:80]!r}"
