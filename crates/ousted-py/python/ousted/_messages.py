"""Errors and warnings."""

from __future__ import annotations

import errno
import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from types import FrameType
from typing import Any


class Error(ValueError):
    """Bad input, a request that makes no sense, or work past a limit. Its text gives the cause and the cure.

    >>> import ousted
    >>> try:
    ...     ousted.simulate([1, 2, None], capacity=2)
    ... except ousted.Error as error:
    ...     print(error.line, error.help)
    3 drop or fill the rows that have one...
    """

    __module__ = "ousted"

    file: str | None = None
    """The name of the input at fault, if one is."""
    line: int | None = None
    """The line or row at fault, counted from 1."""
    help: str = ""
    """What to do about it."""


class Note(UserWarning):
    """Something was assumed or passed over, and it could change the answer. It is in the result's `notes` too."""

    __module__ = "ousted"


def refuse(problem: str, cure: str) -> Error:
    error = Error(f"{problem}\nhelp: {cure}" if cure else problem)
    error.help = cure
    return error


def exception(refusal: Mapping[str, Any]) -> Exception:
    """Makes an exception of what the native module refused."""
    problem, cure, file = refusal["problem"], refusal["help"], refusal["file"]
    if refusal["has_flags"]:
        problem, cure = with_keywords(problem), with_keywords(cure)
    if refusal["errno"]:
        number = getattr(errno, refusal["errno"])
        if file and number != errno.EIO:
            hint = " (a reference string goes in refs=)" if re.fullmatch(r"\w+([ ,]+\w+){2,}", file) else ""
            return OSError(number, os.strerror(number) + hint, file)
        return OSError(number, f"{problem}; {cure}" if cure else problem)
    if problem.endswith("it is a Parquet file"):
        cure = "give it as a table, as in pyarrow.dataset.dataset(path).scanner().to_reader()"
    if file and is_in_memory(file):
        problem = re.sub(r", line (\d+):", r", row \1 (counting from 1):", problem, count=1)
    error = refuse(problem, cure)
    error.file, error.line = file, refusal["line"]
    return error


def is_in_memory(name: str) -> bool:
    return name.startswith(("(keys", "(table"))


def with_keywords(text: str) -> str:
    """Spells the flags in the command's own words as keywords. The library's words come spelled already."""

    def keyword(flag: re.Match[str]) -> str:
        name, value = flag["name"].replace("-", "_"), flag["value"]
        if value is None:
            return f"`{name}`"
        literal = {"yes": "True", "no": "False"}.get(value, value if value.isdigit() else f'"{value}"')
        return f"{name}={literal}"

    flag = r"--(?P<name>[a-z]+(-[a-z]+)*)( <[^>]*>| (?P<value>yes\b|no\b|\d(\S*[\w%])?))?"
    return re.sub(rf"""(?<![\w"-])(?P<quote>'?){flag}(?P=quote)""", keyword, text)


def warn(notes: Iterable[str]) -> None:
    """Points each warning at the first caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level += 1
        frame = frame.f_back
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)
