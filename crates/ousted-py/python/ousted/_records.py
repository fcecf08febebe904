"""The JSON's objects, with their fields as attributes. The annotations are the fields."""

from __future__ import annotations

from copy import deepcopy
from functools import cache
from typing import TYPE_CHECKING, Any, get_args, get_type_hints


class Record:
    """An object of the command's JSON. Its fields are its attributes."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """What the command's `--format json` gives, as a new dictionary."""
        return deepcopy(self._fields)

    # A type checker that saw this would take any name for a field.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            # Unpickling looks for attributes before there are any fields.
            fields = self.__dict__.get("_fields", {})
            if name not in fields:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}", name=name, obj=self)
            value = self.__dict__[name] = wrapped(fields[name], record_types(type(self)).get(name, Record))
            return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._fields})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._fields.items())})"


def wrapped(value: Any, record_type: type[Record]) -> Any:
    if isinstance(value, list):
        return [wrapped(item, record_type) for item in value]
    return record_type(value) if isinstance(value, dict) else value


@cache
def record_types(owner: type[Record]) -> dict[str, type[Record]]:
    """For each field that holds records, as in `list[Outcome]` or `RedisServer | None`, their type."""
    parts = ((name, part) for name, hint in get_type_hints(owner).items() for part in get_args(hint) or [hint])
    return {name: part for name, part in parts if Record in getattr(part, "__mro__", ())}


class TraceSummary(Record):
    """What was read."""

    path: str
    format: str
    layout: str | None
    page_size: int | None
    requests: int
    distinct_keys: int
    writes: int
    skipped_lines: int
    bytes_requested: int | None
    footprint_bytes: int | None
    size_changes: int
    zero_sizes: int
    notes: list[str]
    model: str
    deletes: int
    seconds: float | None
    estimated: list[str]
    recorded_hit_ratio: float | None
    empty_reads: int
    sample: float | None
    tokens: int | None
    block_tokens: int | None
    token_bytes: int | None


class OfPolicy(Record):
    """About one policy, perhaps under a TTL that was tried in place of the trace's own."""

    policy: str
    ttl_seconds: float | None
    ttl_factor: float | None


class Outcome(OfPolicy):
    """One policy at one capacity."""

    capacity: int
    unit: str
    requests: int
    misses: int
    miss_ratio: float
    cold_misses: int
    write_backs: int
    bytes_requested: int | None
    bytes_missed: int | None
    byte_miss_ratio: float | None
    not_stored: int
    hit_ratio: float
    asked: str | None
    expired_misses: int
    deleted_misses: int
    misses_per_second: float | None
    peak_misses_per_second: int | None
    hit_ratio_is_floor: bool
    miss_ratio_low: float | None
    miss_ratio_high: float | None
    byte_miss_ratio_low: float | None
    byte_miss_ratio_high: float | None
    sample_too_small: bool
    mean_access_seconds: float | None
    tokens_requested: int | None
    tokens_hit: int | None
    refused: int | None
    evictions: int | None
    conflict_misses: int | None
    capacity_misses: int | None
    mean_resident: float | None


class Anomaly(OfPolicy):
    """Belady's anomaly: the larger of two capacities missed more."""

    smaller: int
    larger: int


class Reduction(Outcome):
    """One policy at one capacity on one trace, beside the baseline."""

    trace: str
    reduction: float
    baseline_misses: int


class Spread(OfPolicy):
    """One policy's reductions at one capacity, over many traces."""

    asked: str
    traces: int
    mean: float
    p10: float
    p25: float
    median: float
    p75: float
    p90: float
    wins: int


class Size(OfPolicy):
    """The smallest capacity that reaches a hit ratio, or `None` if none does."""

    target_hit_ratio: float
    capacity: int | None
    unit: str
    capacity_bytes: int | None
    misses: int | None
    exact: bool
    hit_ratio_is_floor: bool
    capacity_low: int | None
    capacity_high: int | None
    sample_too_small: bool


class Step(Record):
    """One request, and the frames after it."""

    step: int
    key: str
    write: bool
    hit: bool
    evicted: list[str]
    frames: list[str | None]
    states: list[str | None]
    hand: int | None
    reasons: list[str]
    op: str
    seconds: float | None
    miss_cause: str | None
    removed: list[str]
    set: int | None
    tag: int | None
    address: int | None
    offset: int | None
    resident: int | None


class SetLayout(Record):
    """The sets whose frames a step has, in turn."""

    count: int
    ways: int
    shown: list[int]


class Start(Record):
    """The frames before step 1."""

    frames: list[str]
    states: list[str]
    hand: int | None
    description: str


class Level(Record):
    """One cache of a chain. On a trace of addresses, its capacity is in lines."""

    policy: str
    capacity: int
    unit: str
    line: int | None
    holds: str
    requests: int
    hits: int
    misses: int
    miss_ratio: float | None
    evictions: int
    write_backs: int
    fetches: int
    fetch_misses: int
    reads: int
    read_misses: int
    writes: int
    write_misses: int


class Convention(Record):
    """A way to run and count a policy that gives the answer that was asked about."""

    policy: str
    counting: str
    faults: int
    parts_at_step: int | None


class SizeClass(Record):
    up_to_bytes: int
    requests: int


class HotKey(Record):
    key: str
    requests: int


class RedisServer(Record):
    clients: int
    base_memory: int
    used_memory: int | None
