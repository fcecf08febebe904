"""Arrays, sequences and tables, as batches that the native module reads. No library is imported for it."""

from __future__ import annotations

import io
import os
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import islice
from typing import Any, NamedTuple

from ._messages import refuse

# Each batch takes the GIL once. These many numbers still fit the processor's cache.
BATCH_ROWS = 1 << 17

Column = list[Any] | tuple[bytes, bool]


class Table(NamedTuple):
    name: str
    header: list[str] | None
    """`None` for a bare list of keys, and for an Arrow stream, which names its own columns."""
    batches: object
    """An Arrow stream's capsule, or an iterator of a count of rows and a list of columns."""


def is_path(source: object) -> bool:
    return isinstance(source, (str, bytes, os.PathLike))


def is_table(source: Any) -> bool:
    # A frame may have a column called "dtype", which would be an attribute of the instance.
    is_one_column = hasattr(type(source), "dtype") or hasattr(type(source), "type")
    has_stream = hasattr(source, "__arrow_c_stream__") and not is_one_column
    return has_stream or isinstance(source, Mapping) or is_a(source, "pandas", "DataFrame") or bool(fields_of(source))


def is_a(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def fields_of(source: Any) -> tuple[str, ...]:
    """The fields of a structured numpy array."""
    return (source.dtype.names or ()) if is_a(source, "numpy", "ndarray") else ()


def prepare(source: Any, suffix: str = "") -> str | Table:
    """A path as text, or else a table. The suffix tells several in memory apart."""
    if is_path(source):
        return os.fsdecode(source)
    if not is_table(source):
        name = f"(keys{suffix})"
        return Table(name, None, batches_of(name, {"the keys": source}))
    name = f"(table{suffix})"
    if is_a(source, "pandas", "DataFrame"):
        return of_pandas(name, source)
    if fields_of(source):
        return of_columns(name, {field: source[field] for field in fields_of(source)})
    if isinstance(source, Mapping):
        return of_columns(name, source)
    if is_a(source, "polars", "DataFrame"):
        # What polars exports for these types is not standard Arrow.
        unusual = [title for title, kind in source.schema.items() if str(kind) in ("Null", "Int128", "UInt128")]
        source = source.cast(dict.fromkeys(unusual, str))
    return Table(name, None, source.__arrow_c_stream__())


def check_column_numbers(source: Any, keywords: Mapping[str, Any]) -> None:
    """pandas may label columns from 0, where ousted counts them from 1."""
    if is_a(source, "pandas", "DataFrame") and source.columns.dtype.kind in "iu":
        for keyword, value in keywords.items():
            if keyword.endswith("_column") and value is not None:
                problem = f"{keyword}={value!r} could be a column's label, or its place counted from 1"
                raise refuse(problem, "give the frame's columns names")


def of_pandas(name: str, frame: Any) -> Table:
    """An index is a column only if it has a name."""
    is_named = all(level is not None and level not in frame.columns for level in frame.index.names)
    frame = frame.reset_index(drop=not is_named)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise refuse(f"{name}: several columns are called {repeated!r}", "rename or drop all but one")
    try:
        return Table(name, None, frame.__arrow_c_stream__())
    except (AttributeError, ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        # pandas needs pyarrow for a stream, and has none for a column of mixed types, even an unused one.
        return of_columns(name, dict(frame.items()))


def of_columns(name: str, columns: Mapping[Any, Any]) -> Table:
    if not columns:
        raise refuse(f"{name}: it has no columns", 'give one such as "key"')
    labelled = {f'column "{title}"': column for title, column in columns.items()}
    return Table(name, [str(title) for title in columns], batches_of(name, labelled))


def batches_of(name: str, columns: Mapping[str, Any]) -> Iterator[tuple[int, list[Column]]]:
    """Checks the columns at once, and reads them lazily."""
    for label, column in columns.items():
        check_column(name, label, column)
    if len(columns) > 1:
        columns = {label: column if isinstance(column, Sized) else list(column) for label, column in columns.items()}
        first, *others = columns
        for other in others:
            if len(columns[other]) != len(columns[first]):
                lengths = f"{other} has a length of {len(columns[other])}, but {first} of {len(columns[first])}"
                raise refuse(f"{name}: {lengths}", "give every column a value for each request")
    parts = zip(*map(parts_of, columns.values()))
    return ((len(batch[0]), [packed(part) for part in batch]) for batch in parts)


def check_column(name: str, label: str, column: Any) -> None:
    if isinstance(column, io.IOBase):
        raise TypeError("expected a path, a table or a sequence, not an open file; give its path")
    if is_path(column) or isinstance(column, (set, frozenset, Mapping)) or not isinstance(column, Iterable):
        cure = "; collect() it first" if hasattr(column, "collect") else ""
        raise TypeError(f"expected a sequence for {label}, not {type(column).__name__}{cure}")
    if (dimensions := getattr(column, "ndim", 1)) != 1:
        raise refuse(f"{name}: the array for {label} has {dimensions} dimensions", "give one, as ravel() does")


def parts_of(column: Any) -> Iterator[Any]:
    if hasattr(column, "dtype") or hasattr(column, "to_pylist") or isinstance(column, (list, tuple, range, array)):
        by_position = getattr(column, "iloc", column)
        return (by_position[start : start + BATCH_ROWS] for start in range(0, len(column), BATCH_ROWS))
    items = iter(column)
    return iter(lambda: list(islice(items, BATCH_ROWS)), [])


def packed(part: Any) -> Column:
    """Integers as 64-bit numbers, with whether they are signed. Anything else as a list."""
    if isinstance(part, Sequence):
        return list(part)
    numpy = sys.modules.get("numpy")
    if numpy and not (is_a(part, "numpy.ma", "MaskedArray") and part.mask.any()):
        values = numpy.asarray(part)
        if values.dtype.kind in "iu":
            is_signed = values.dtype.kind == "i"
            return values.astype("i8" if is_signed else "u8", copy=False).tobytes(), is_signed
        if values.dtype.kind in "mM" and isinstance(part, numpy.ndarray):
            # At any finer unit, tolist() would give bare numbers.
            part = part.astype(f"{values.dtype.kind}8[us]")
    to_list = next(getattr(part, name) for name in ("to_pylist", "to_list", "tolist") if hasattr(part, name))
    return list(to_list())
