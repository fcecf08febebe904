"""Keyword arguments as a request of the library's, which declares each setting and gives it its meaning."""

from __future__ import annotations

import inspect
import json
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from . import _files, _native, _progress, _sources
from ._messages import refuse, warn
from ._policy import NativePolicy
from ._results import Result, Solution
from ._values import as_list, seconds_of

Function = TypeVar("Function", bound=Callable[..., Any])
AnyResult = TypeVar("AnyResult", bound=Result)
AnySolution = TypeVar("AnySolution", bound=Solution)

SHARES = {"hit_ratio", "sample"}
# These take all the items of a list in one value, with spaces between them.
PAGE_LISTS = {"refs", "resident", "last_used"}


class Request(NamedTuple):
    question: str
    settings: str
    policies: Sequence[NativePolicy]
    title: str | None
    draws_figure: bool


@cache
def kinds_of(question: str) -> dict[str, str]:
    return {name: kind for name, kind, _ in _native.keywords(question)}


def asks(question: str) -> Callable[[Function], Function]:
    """Shows the settings that a function takes as `**options` in its signature and its help."""

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        shared = [setting for setting in _native.keywords(question) if setting[0] not in signature.parameters]
        added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name, _, _ in shared]
        function.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        own_hints = {name: hint for name, hint in function.__annotations__.items() if name != "options"}
        function.__annotations__ = own_hints | {parameter.name: Any for parameter in added}
        lines = [f"  {name}: {text}" for name, _, text in shared]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Further keywords:", *lines])
        return function

    return document


def request(
    question: str,
    keywords: Mapping[str, Any],
    policies: Sequence[NativePolicy] = (),
    plot: Any = None,
    title: Any = None,
) -> Request:
    kinds, settings = kinds_of(question), {}
    for name, value in keywords.items():
        if name == "line_size" and "page_size" in kinds:
            if value is not None and keywords.get("page_size") is not None:
                raise refuse("line_size is another name for page_size", "give only one of them")
            name = "page_size"
        if name not in kinds:
            raise TypeError(unexpected(question, name))
        if value is not None:
            settings[name] = setting_of(name, value, kinds[name])
    if "threads" in kinds and not all(isinstance(policy, str) for policy in policies):
        # Policies in Python would only take turns with the GIL, in an order that a shared random seed would show.
        settings.setdefault("threads", 1)
    if "score_column" in settings and "rank_column" in settings:
        settings["has_scores_first"] = list(settings).index("score_column") < list(settings).index("rank_column")
    return Request(question, json.dumps(settings), policies, None if title is None else str(title), plot is not None)


def answer(
    result_type: type[AnyResult],
    asked: Request,
    inputs: Sequence[_sources.Given] = (),
    plot: Any = None,
    on_progress: _progress.Report | None = None,
) -> AnyResult:
    _files.check_output(plot, "svg", inputs)
    found = _native.ask(asked, inputs, on_progress)
    warn(text for text, is_doubt in found["notes"] if is_doubt)
    if plot is not None:
        _files.save(plot, "svg", found["views"]["svg"])
    return result_type(json.loads(found["json"]), [text for text, _ in found["notes"]], found["views"])


def solve(
    result_type: type[AnySolution], question: str, size: Any, events: Any, plot: Any = None, **keywords: bool
) -> AnySolution:
    """`size` is the first number of the contest's input, or else the path of a file that has all of it."""
    if _sources.is_path(size) != (events is None):
        raise TypeError("solve() takes a number and a sequence, or else the path of a contest's input")
    if events is None:
        given: _sources.Given = os.fsdecode(size)
    else:
        numbers = [whole(event) for event in events]
        # This is the layout that `strict` asks for.
        lines = [" ".join(numbers)] if question == "rank solve" else numbers
        given = _sources.of_lines("(input)", [f"{whole(size)} {len(numbers)}", *lines])
    return answer(result_type, request(question, keywords, plot=plot), [given], plot)


def whole(number: Any) -> str:
    try:
        return str(operator.index(number))
    except TypeError:
        raise refuse(f"expected an integer, found {number!r}", "give only integers") from None


def unexpected(question: str, name: str) -> str:
    from difflib import get_close_matches

    problem = f"{question.split()[-1]}() got an unexpected keyword argument {name!r}"
    if name in ("format", "no_header"):
        return f"{problem}; a result has methods such as to_dict() and to_pandas()"
    return problem + "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, kinds_of(question), 1))


def setting_of(name: str, value: Any, kind: str) -> Any:
    if kind == "switch":
        if value not in (True, False):
            raise refuse(f"{name} is {value!r}", "give True or False")
        return bool(value)
    if isinstance(value, Mapping):
        return [f"{key}={value_of(name, item)}" for key, item in value.items()]
    if name == "steps" and isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    if name == "steps" and isinstance(value, tuple):
        return "..".join(map(str, value))
    values = [value_of(name, item) for item in as_list(value)]
    texts: Iterable[str] = map(str, values)
    if not values and name in ("capacity", "hit_ratio"):
        raise refuse(f"{name} is empty", "give one or more")
    if kind != "one":
        return [part for text in texts for part in (text.split(",") if kind == "commas" else [text])]
    if name in PAGE_LISTS or name.endswith("_column"):
        return (" " if name in PAGE_LISTS else "+").join(texts) if values else None
    if len(values) > 1:
        raise refuse(f"{name} takes one value, but was given {len(values)}", "choose one")
    return values[0] if values else None


def value_of(name: str, value: Any) -> str | int:
    """A count, or else text as the flag would take it."""
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return ("yes" if value else "no") if name == "header" else str(value)
    if (seconds := seconds_of(value)) is not None:
        return f"{decimal(seconds)}s"
    if isinstance(value, Real):
        number = float(value)
        if name in SHARES and 0 <= number <= 1:
            return f"{decimal(number * 100)}%"
        if name == "penalty" or name == "ttl" and number > 0:
            return f"{decimal(number)}s"
        if isinstance(value, Integral):
            return int(value)
        # As in 1e6. But 1.0 could be meant as 100%, so it is left for the library to refuse.
        if number.is_integer() and number > 1 and name != "where":
            return int(number)
    return str(value)


def decimal(number: float) -> str:
    return f"{number:.9f}".rstrip("0").rstrip(".")
