"""What the functions return."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, ClassVar

from . import _display, _native
from ._messages import refuse
from ._records import (
    Anomaly,
    Convention,
    HotKey,
    Level,
    Outcome,
    Record,
    RedisServer,
    Reduction,
    SetLayout,
    Size,
    SizeClass,
    Spread,
    Start,
    Step,
    TraceSummary,
)

TTL = ("ttl_seconds", "ttl_factor")


class Result(Record):
    """A command's JSON, with its fields as attributes. It is plain data, so it pickles.

    >>> import ousted, pickle
    >>> run = ousted.simulate([1, 2, 1], policy="lru", capacity=2)
    >>> run.trace.distinct_keys, run.to_dict()["results"][0]["misses"]
    (2, 2)
    >>> pickle.loads(pickle.dumps(run)) == run
    True
    """

    notes: list[str]
    """What was assumed or passed over, with keywords where the command's notes have flags."""

    # The field whose items are a data frame's rows, and the columns that a notebook shows, if not all.
    _row_field: ClassVar[str] = "results"
    _shown: ClassVar[tuple[str, ...]] = ()

    def __init__(self, fields: dict[str, Any], notes: Iterable[str] = (), views: Mapping[str, str] | None = None):
        super().__init__(fields)
        self.notes = list(notes)
        self._views = dict(views or {})

    def to_pandas(self) -> Any:
        """A pandas data frame, with a row for each result. `polars.DataFrame` and `pyarrow.table` take it as it is."""
        import pandas

        return pandas.DataFrame(self._rows())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        rows = self._rows()
        return _native.arrow_stream([(name, [row[name] for row in rows]) for name in (rows[0] if rows else ())])

    def _rows(self) -> list[dict[str, Any]]:
        return list(self._fields[self._row_field])

    def _grids(self) -> list[_display.Grid]:
        rows = self._rows()
        return [_display.grid_of(rows, self._shown or rows[0])] if rows else []

    def _remarks(self) -> list[str]:
        read = [f"read {self._views['read']}"] if "read" in self._views else []
        return [*read, *(f"note: {note}" for note in self.notes)]

    def _text(self) -> str:
        return "\n\n".join(map(_display.as_text, self._grids()))

    def _html(self) -> str:
        return "".join(map(_display.as_html, self._grids()))

    def __repr__(self) -> str:
        return "\n".join([self._text(), *map(_display.printable, self._remarks())])

    def _repr_html_(self) -> str:
        return _display.in_notebook(self._html(), self._remarks())


def facts(fields: Mapping[str, Any], names: Iterable[str]) -> _display.Grid:
    """One row, turned on its side."""
    rows = [[name, _display.cell(name, fields[name])] for name in names if fields[name] is not None]
    return _display.Grid(["field", "value"], rows, [True, False])


class Plotted(Result):
    def to_svg(self) -> str:
        """The figure that the `plot` keyword saves."""
        if "svg" not in self._views:
            raise refuse("a figure has one axis of capacities", "give them all in objects, or all in bytes")
        return self._views["svg"]


class Outcomes(Result):
    """A result for each policy and capacity."""

    trace: TraceSummary
    results: list[Outcome]
    anomalies: list[Anomaly]
    unbounded: list[Outcome]

    _shown = (
        *("policy", *TTL, "capacity", "unit", "misses", "miss_ratio", "miss_ratio_low", "miss_ratio_high"),
        *("hit_ratio", "byte_miss_ratio", "mean_access_seconds", "tokens_hit", "refused"),
        *("conflict_misses", "capacity_misses", "mean_resident"),
    )


class Simulation(Outcomes, Plotted):
    """What `simulate` found."""


class Curve(Simulation):
    """What `curve` found. A notebook shows it as its figure."""

    def _html(self) -> str:
        return self.to_svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Report(Outcomes):
    """What `report` wrote. Its fields are those of its curves."""

    def to_html(self) -> str:
        """The self-contained page."""
        return self._views["page"]

    def _html(self) -> str:
        # A frame keeps the page's styles out of the notebook.
        page = escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" srcdoc="{page}" style="width:100%;height:48em;border:0"></iframe>'


class Sizing(Result):
    """What `size` found: a capacity for each policy and hit ratio."""

    trace: TraceSummary
    max_hit_ratio: float
    results: list[Size]
    unbounded: list[Outcome]
    redis_conf: list[str]
    config: list[str]
    optimum: list[Outcome]

    _shown = ("policy", *TTL, "target_hit_ratio", "capacity", "unit", "capacity_low", "capacity_high", "exact")


class Comparison(Plotted):
    """What `compare` found. A data frame has its `results`, and a notebook shows its `summary`."""

    baseline: str
    traces: list[TraceSummary]
    results: list[Reduction]
    summary: list[Spread]
    failures: list[str]

    def _grids(self) -> list[_display.Grid]:
        names = ("policy", *TTL, "asked", "traces", "mean", "p10", "median", "p90", "wins")
        return [_display.grid_of(self._fields["summary"], names)]

    def _remarks(self) -> list[str]:
        return [f"Each figure is a reduction in misses from {self.baseline}, so more is better.", *super()._remarks()]

    def _html(self) -> str:
        return super()._html() + self.to_svg()


class ExplainedOutcome(Outcome):
    """One policy at one capacity, with its steps.

    It has `conventions` and `other_policies` only with `answer`, `start` with `resident`, and `sets` with `ways`.
    """

    trace: TraceSummary
    conventions: list[Convention]
    legend: str
    steps: list[Step]
    start: Start
    sets: SetLayout
    other_policies: list[str]


class Explanation(Result, ExplainedOutcome):
    """What `explain` found. It shows as its grid, and a data frame has a row for each step.

    With several policies or capacities, its only field is `explanations`, which has the usual fields for each.
    """

    explanations: list[ExplainedOutcome]

    def to_markdown(self) -> str:
        """The grid as Markdown."""
        return self._views["markdown"]

    def to_latex(self) -> str:
        """The grid as LaTeX."""
        return self._views["latex"]

    def _rows(self) -> list[dict[str, Any]]:
        if "steps" in self._fields:
            return list(self._fields["steps"])
        each = self._fields["explanations"]
        return [step | {"policy": one["policy"], "capacity": one["capacity"]} for one in each for step in one["steps"]]

    def _text(self) -> str:
        return self._views["text"].rstrip()

    def _html(self) -> str:
        return self._views["html"]


class Hierarchy(Result):
    """What `levels` found. A data frame has a row for each level."""

    trace: TraceSummary
    levels: list[Level]
    mean_access_seconds: float | None
    mean_access_cycles: float | None

    _row_field = "levels"
    _shown = ("policy", "capacity", "unit", "line", "holds", "requests", "misses", "miss_ratio", "write_backs")

    def _grids(self) -> list[_display.Grid]:
        times = facts(self._fields, ("mean_access_seconds", "mean_access_cycles"))
        return super()._grids() + ([times] if times.rows else [])


class Sheet(Record):
    """One of several exercises."""

    refs: str
    trace: TraceSummary
    results: list[Outcome]
    anomalies: list[Anomaly]
    unbounded: list[Outcome]


class Exercise(Outcomes):
    """What `exercise` found: a reference string, and what each policy does on it.

    With several sheets, its only field is `sheets`, which has the usual fields for each.
    """

    refs: str
    sheets: list[Sheet]

    def to_latex(self) -> str:
        """The worksheets and then their keys, as one LaTeX document."""
        return self._views["latex"]

    def _rows(self) -> list[dict[str, Any]]:
        if "results" in self._fields:
            return super()._rows()
        return [{"refs": sheet["refs"]} | result for sheet in self._fields["sheets"] for result in sheet["results"]]

    def _grids(self) -> list[_display.Grid]:
        if "sheets" in self._fields:
            return [_display.grid_of(self._rows(), ("refs", "policy", "capacity", "misses"))]
        return [_display.grid_of([self._fields], ["refs"]), *super()._grids()]


class Inspection(Result):
    """What `inspect` found. A data frame has one row, with the trace's fields and its own."""

    trace: TraceSummary
    keys_seen_once: int
    seen_once_ratio: float
    max_hit_ratio: float
    write_ratio: float
    sizes: list[SizeClass]
    hottest_keys: list[HotKey]
    unbounded: list[Outcome]
    redis: RedisServer | None

    def _rows(self) -> list[dict[str, Any]]:
        fields = self._fields["trace"] | self._fields
        return [{name: value for name, value in fields.items() if name != "redis" and is_single(value)}]

    def _grids(self) -> list[_display.Grid]:
        names = ("requests", "distinct_keys", "keys_seen_once", "max_hit_ratio", "write_ratio", "footprint_bytes")
        hottest = _display.grid_of(self._fields["hottest_keys"], ("key", "requests"))
        return [facts(self._rows()[0], (*names, "bytes_requested", "seconds")), hottest]


def is_single(value: Any) -> bool:
    return not isinstance(value, (list, dict))


class Solution(Result):
    """The answer to a contest problem."""

    @property
    def explanation(self) -> str | None:
        """The work, step by step, if `explain=True` was given."""
        return self._views.get("explanation", "").rstrip() or None

    def _text(self) -> str:
        return self.explanation or super()._text()

    def _html(self) -> str:
        return f"<pre>{escape(self.explanation)}</pre>" if self.explanation else super()._html()
