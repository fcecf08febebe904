"""Rows as a table, for a prompt and for a notebook. The user's text stays text in both."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

MAX_ROWS = 60
REDUCTIONS = {"mean", "p10", "median", "p90"}


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    is_text: list[bool]
    """For each column, whether it lines up on the left."""


def grid_of(rows: Sequence[Mapping[str, Any]], names: Iterable[str]) -> Grid:
    """Leaves out a column that is empty, and the middle of a long table."""
    names = [name for name in names if any(row.get(name) is not None for row in rows)]
    is_cut = len(rows) > MAX_ROWS
    shown = [*rows[: MAX_ROWS // 2], *rows[-MAX_ROWS // 2 :]] if is_cut else rows
    cells = [[cell(name, row.get(name)) for name in names] for row in shown]
    if is_cut:
        cells.insert(MAX_ROWS // 2, ["…"] * len(names))
    return Grid(names, cells, [any(isinstance(row.get(name), (str, list)) for row in shown) for name in names])


def cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(cell(name, item) for item in value)
    if isinstance(value, (bool, str)):
        return printable(str(value))
    if name in REDUCTIONS:
        return f"{value:+.1%}"
    if "ratio" in name or name == "overlap":
        return f"{value:.2%}"
    return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def as_text(grid: Grid) -> str:
    lines = [grid.header, *grid.rows]
    widths = [max(map(len, column)) for column in zip(*lines)]

    def padded(line: list[str]) -> str:
        cells = zip(line, widths, grid.is_text)
        return "  ".join(text.ljust(width) if is_text else text.rjust(width) for text, width, is_text in cells)

    return "\n".join(padded(line).rstrip() for line in lines)


def as_html(grid: Grid) -> str:
    def row(tag: str, line: list[str]) -> str:
        sides = ("left" if is_text else "right" for is_text in grid.is_text)
        cells = (f'<{tag} style="text-align:{side}">{escape(text)}</{tag}>' for text, side in zip(line, sides))
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row("td", line) for line in grid.rows)
    return f"<table><thead>{row('th', grid.header)}</thead><tbody>{body}</tbody></table>"


def in_notebook(html: str, remarks: Iterable[str]) -> str:
    """The classes stop a notebook from taking the text between two dollar signs for mathematics."""
    below = "".join(f"<div><small>{escape(printable(remark))}</small></div>" for remark in remarks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}{below}</div>'
