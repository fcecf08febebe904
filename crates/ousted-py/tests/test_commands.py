"""Each function gives what its command does."""

import inspect
import re
import shlex
from datetime import timedelta
from typing import get_type_hints

import ousted
import pytest
from support import EXAMPLES, WEB, command, json_of

REDIS, ACCESS = EXAMPLES / "redis.log.gz", EXAMPLES / "access.log.gz"
LAPS, JURY, PUBLIC, PODIUM = (EXAMPLES / name for name in ("laps.csv", "jury.txt", "public.txt", "podium.txt"))
PROMPTS, VLLM = EXAMPLES / "prompts.jsonl.gz", f"vllm:model={EXAMPLES / 'config.json'}"
BELADY = "1 2 3 4 1 2 5 1 2 3 4 5"
TIMES = {"hit_time": "200ns", "miss_time": timedelta(milliseconds=8)}

FUNCTIONS = {
    "cache simulate": ousted.simulate,
    "cache curve": ousted.curve,
    "cache size": ousted.size,
    "cache compare": ousted.compare,
    "cache explain": ousted.explain,
    "cache levels": ousted.levels,
    "cache report": ousted.report,
    "cache inspect": ousted.inspect,
    "cache exercise": ousted.exercise,
    "cache policies": ousted.policies,
    "cache formats": ousted.formats,
    "cache solve": ousted.solve,
    "race laps": ousted.race.laps,
    "race solve": ousted.race.solve,
    "rank compare": ousted.rank.compare,
    "rank complete": ousted.rank.complete,
    "rank solve": ousted.rank.solve,
}

CASES = [
    ("cache simulate", [WEB], {}, ""),
    (
        "cache simulate",
        [WEB],
        {"policy": ["lru", "s3fifo:small=5%/20%"], "capacity": [100, "10%", "1MiB"], "warmup": "10%"},
        "--policy lru,s3fifo:small=5%/20% --capacity 100,10%,1MiB --warmup 10%",
    ),
    (
        "cache simulate",
        [WEB],
        {"policy": "lru,fifo", "capacity": 1e2, "where": {"op": "get"}, "header": True, "key_column": ["key", 2]},
        "--policy lru,fifo --capacity 100 --where op=get --header yes --key-column key+2",
    ),
    ("cache simulate", [WEB], {"sample": 0.5, "sample_seed": 3}, "--sample 50% --sample-seed 3"),
    ("cache simulate", [], {"refs": BELADY, "capacity": range(3, 5)}, f"--refs '{BELADY}' --capacity 3,4"),
    ("cache simulate", [ACCESS], {"ttl": [timedelta(minutes=1), 5, 0]}, "--ttl 1m,5s,0"),
    ("cache curve", [WEB], {"policy": "sieve", "points": 5, "unit": "bytes"}, "--policy sieve --points 5 --unit bytes"),
    ("cache size", [WEB], {"hit_ratio": [0.55, "99%"], "policy": "lru"}, "--hit-ratio 55%,99% --policy lru"),
    ("cache compare", [WEB], {"baseline": "lru", "capacity": "5%"}, "--baseline lru --capacity 5%"),
    (
        "cache explain",
        [],
        {"refs": BELADY.split(), "policy": "clock", "capacity": 3, "steps": range(2, 6), "answer": 9},
        f"--refs '{BELADY}' --policy clock --capacity 3 --steps 2..5 --answer 9",
    ),
    ("cache inspect", [WEB], {"limit": 100, "skip_empty": True, "skip_bad_lines": False}, "--limit 100 --skip-empty"),
    ("cache inspect", [REDIS], {}, ""),
    (
        "cache simulate",
        [PROMPTS],
        {"policy": VLLM, "capacity": [9000, "4GiB"]},
        f"--policy {VLLM} --capacity 9000,4GiB",
    ),
    ("cache curve", [PROMPTS], {"points": 4}, "--points 4"),
    ("cache size", [PROMPTS], {"policy": VLLM, "hit_ratio": 0.7}, f"--policy {VLLM} --hit-ratio 70%"),
    ("cache compare", [PROMPTS], {"policy": ["sglang:block=1", VLLM]}, f"--policy sglang:block=1,{VLLM}"),
    (
        "cache simulate",
        [],
        {"refs": BELADY, "capacity": "3..4", "resident": [2, 1], "last_used": "1 2", **TIMES},
        f"--refs '{BELADY}' --capacity 3..4 --resident '2 1' --last-used '1 2' --hit-time 200ns --miss-time 8ms",
    ),
    (
        "cache explain",
        [],
        {"refs": BELADY, "policy": ["fifo", "clock"], "capacity": [3, 4], "resident": ["2(w)", 1], **TIMES},
        f"--refs '{BELADY}' --policy fifo,clock --capacity 3,4 --resident '2(w) 1' --hit-time 200ns --miss-time 8ms",
    ),
    ("cache curve", [WEB], {"capacity": [5, "10%"], "reference": "opt"}, "--capacity 5,10% --reference opt"),
    ("cache exercise", [], {"differ": ["fifo", "lru"], "seed": 2}, "--differ fifo,lru --seed 2"),
    ("cache exercise", [], {"differ": "lru:ways=1/2", "sheets": 2}, "--differ lru:ways=1/2 --sheets 2"),
    (
        "cache explain",
        [],
        {"refs": "0x48 0xCA 0x4C", "policy": "lru:ways=1", "capacity": 2, "line_size": 64},
        "--refs '0x48 0xCA 0x4C' --policy lru:ways=1 --capacity 2 --line-size 64",
    ),
    (
        "cache levels",
        [WEB],
        {"level": ["lru:capacity=1MiB:time=1us", "arc:capacity=8MiB:time=90us"], "miss_time": TIMES["miss_time"]},
        "--level lru:capacity=1MiB:time=1us --level arc:capacity=8MiB:time=90us --miss-time 8ms",
    ),
    ("cache policies", [], {}, ""),
    ("cache formats", [], {}, ""),
    ("race laps", [LAPS], {"penalty": {7: 5}}, "--penalty 7=5s"),
    ("rank compare", [JURY, PUBLIC], {"missing": "last"}, "--missing last"),
    ("rank complete", [PODIUM], {"reference": JURY}, f"--reference {shlex.quote(str(JURY))}"),
]


def check_attributes(value, fields):
    """Every field is an attribute, and is declared for type checkers."""
    if isinstance(fields, dict):
        assert set(fields) <= set(get_type_hints(type(value))), type(value)
        for name in fields.keys() - {"notes"}:
            check_attributes(getattr(value, name), fields[name])
    elif isinstance(fields, list):
        for item, own_fields in zip(value, fields, strict=True):
            check_attributes(item, own_fields)
    else:
        assert value == fields


@pytest.mark.parametrize(("name", "files", "keywords", "flags"), CASES)
def test_the_result_is_the_commands_json(name, files, keywords, flags):
    result = FUNCTIONS[name](*files, **keywords)
    expected = json_of(*name.split(), *files, *shlex.split(flags))
    assert result.to_dict() == expected
    check_attributes(result, expected)
    assert repr(result) and result._repr_html_()
    assert len(result.to_pandas()) > 0


@pytest.mark.parametrize(
    ("name", "size", "events"),
    [("cache solve", 5, [1, 2, 3, 2, 4, 1]), ("race solve", 8, [3, 4, 3, 1]), ("rank solve", 10, [5, 1, 2, 9])],
)
def test_a_contest_problem_is_a_function(name, size, events, tmp_path):
    text = f"{size} {len(events)}\n{' '.join(map(str, events))}\n"
    solution = FUNCTIONS[name](size, events, strict=True, explain=True)
    assert solution.answer == [int(word) for word in command(*name.split(), text=text).stdout.split()]
    assert solution.explanation == command(*name.split(), "--explain", text=text).stdout.rstrip()
    check_attributes(solution, json_of(*name.split(), text=text))
    (tmp_path / "input").write_text(text)
    assert FUNCTIONS[name](tmp_path / "input") == solution
    with pytest.raises(ousted.Error, match="expected an integer"):
        FUNCTIONS[name](size, [1.5])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_flag_is_a_keyword_with_its_help(name):
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    listed = re.findall(r"^ {6}--([a-z-]+)", command(*name.split(), "--help").stdout, re.MULTILINE)
    flags = {flag.replace("-", "_") for flag in listed} - {"format", "no_header"}
    assert flags <= set(parameters)
    positional = {name for name, it in parameters.items() if it.kind is it.POSITIONAL_OR_KEYWORD}
    assert set(parameters) - flags - positional <= {"progress", "executor"}
    assert ("skip_lines: Skip the first N lines" in FUNCTIONS[name].__doc__) == ("skip_lines" in flags)


@pytest.mark.parametrize(
    ("name", "file"), [("cache simulate", WEB), ("cache curve", WEB), ("cache compare", WEB), ("race laps", LAPS)]
)
def test_a_plot_is_the_commands(name, file, tmp_path):
    title = {} if name == "race laps" else {"title": "A & B"}
    FUNCTIONS[name](file, plot=tmp_path / "python.svg", **title)
    command(*name.split(), file, "--plot", tmp_path / "command.svg", *(f"--title={text}" for text in title.values()))
    assert (tmp_path / "python.svg").read_text() == (tmp_path / "command.svg").read_text()


@pytest.mark.parametrize("grid", ["full", "plain", "blank"])
def test_a_grid_is_the_commands(grid):
    shown = ousted.explain(refs=BELADY, capacity=3, grid=grid)
    words = ["cache", "explain", "--refs", BELADY, "--capacity", 3, "--grid", grid]
    assert shown.to_markdown() == command(*words, "--format", "markdown").stdout
    assert shown.to_latex() == command(*words, "--format", "latex").stdout
    assert ("10 faults" in shown._repr_html_()) == (grid != "blank")


def test_worksheets_are_the_commands():
    sheets = ousted.exercise(differ="fifo,lru", sheets=2, title="Quiz")
    flags = shlex.split("--differ fifo,lru --sheets 2 --title Quiz --format latex")
    assert sheets.to_latex() == command("cache", "exercise", *flags).stdout


def test_the_command_has_its_exit_status_and_its_own_arguments(tmp_path):
    assert command("cache", "simulate", "--no-such-flag", check=False).returncode == 2
    assert command("cache", "simulate", tmp_path / "none", check=False).returncode == 1
    assert command("--version").stdout == f"ousted {ousted.__version__}\n"
    command("cache", "report", "--refs", "1,2,1", "--output", tmp_path / "page.html")
    assert ">ousted cache report --refs" in (tmp_path / "page.html").read_text()


def test_rankings_and_laps_may_be_in_memory():
    import pandas as pd

    assert ousted.race.laps(pd.read_csv(LAPS, dtype=str)) == ousted.race.laps(LAPS)
    in_memory = ousted.rank.compare(JURY.read_text().splitlines(), PUBLIC.read_text().splitlines())
    assert in_memory == ousted.rank.compare(JURY, PUBLIC)
    items = ['a "b"', "c, 1", "1. d", "e, 2"]
    assert ousted.rank.complete(items[2:3], items).order == ["1. d", 'a "b"', "c, 1", "e, 2"]
    table = pd.DataFrame({"name": list("abc"), "place": [1, 2, 3], "points": [5.0, 9.5, 1.0]})
    assert ousted.rank.compare(table, table, rank_column="place", score_column="points").discordant == 1
    with pytest.raises(ousted.Error, match=r"^\(first\), line 2"):
        ousted.rank.compare(["a", "a"], ["a"])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_type_hints_can_be_read(name):
    assert set(get_type_hints(FUNCTIONS[name])) == {"return", *inspect.signature(FUNCTIONS[name]).parameters}
