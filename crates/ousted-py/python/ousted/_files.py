"""The files that a function saves."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable
from typing import Any

from ._messages import refuse
from ._sources import is_path

OTHER_PICTURES = (".png", ".pdf", ".jpg", ".jpeg", ".eps", ".gif")


def check_output(path: Any, inputs: Iterable[Any]) -> None:
    """Refuses a bad path before the slow work."""
    if path is None:
        return
    name = os.fsdecode(path)
    if name.lower().endswith(OTHER_PICTURES):
        raise refuse(f"{name} would not hold what its name says", "give a figure a name that ends in .svg")
    if not os.path.isdir(os.path.dirname(name) or "."):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", name)
    existing = [source for source in inputs if is_path(source) and os.path.isfile(source)]
    if os.path.isfile(name) and any(os.path.samefile(source, name) for source in existing):
        raise refuse(f"{name} is the input, and would be overwritten", "name another file for the output")


def save(path: Any, text: str) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        file.write(text)
