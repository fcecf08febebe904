"""Policies written in Python."""

import random
import traceback
from functools import partial

import ousted
import pytest
from support import WEB, Lru, counts


def running_cache(seed):
    draw, rows = random.Random(seed), 4000
    return {
        "time": [row // 10 for row in range(rows)],
        "key": draw.choices(range(80), k=rows),
        "size": draw.choices([10, 200, 900, 5000], k=rows),
        "op": draw.choices(["get", "set", "delete"], [10, 4, 1], k=rows),
        "ttl": draw.choices([0, 3, 20], k=rows),
    }


@pytest.mark.parametrize("capacity", [1, 20, "4KiB", "30%bytes"])
@pytest.mark.parametrize("keywords", [{}, {"model": "kv"}, {"model": "kv", "expiry": "lazy"}, {"threads": 2}])
def test_lru_in_python_counts_as_lru_does(capacity, keywords):
    mine, built_in = counts(ousted.simulate(running_cache(1), policy=[Lru, "lru"], capacity=capacity, **keywords))
    # One pass over many capacities has no peak.
    assert mine | {"peak_misses_per_second": None} == built_in | {"peak_misses_per_second": None}
    [alone] = counts(ousted.simulate(running_cache(1), policy=Lru, capacity=capacity, **keywords))
    assert alone == mine


def test_it_serves_every_question():
    assert counts(ousted.curve(WEB, policy=Lru, points=4)) == counts(ousted.curve(WEB, points=4))
    mine, built_in = ousted.size(WEB, policy=[Lru, "lru"], hit_ratio="40%").results
    assert mine.capacity == built_in.capacity
    assert ousted.compare(WEB, policy="lru", baseline=Lru).summary[0].mean == 0
    assert "Lru" in ousted.report(WEB, policy=Lru, points=3).to_html()


def test_it_is_explained():
    class Described(Lru):
        def describe(self, key):
            return list(self.order).index(key)

    mine, built_in = (ousted.explain(refs="7 0 1 0 2 7", policy=it, capacity=3) for it in (Described, "lru"))
    assert [step.frames for step in mine.steps] == [step.frames for step in built_in.steps]
    assert mine.steps[3].states == ["0", "2", "1"]
    assert "Described.victim()" in mine.steps[4].reasons[0]


def test_it_cannot_start_from_resident_pages():
    with pytest.raises(ousted.Error, match="Lru"):
        ousted.simulate(refs="4 1 5 2", policy=Lru, resident="1 2 3", capacity=3)


def test_different_policies_get_different_names():
    class Tuned(Lru):
        def __init__(self, capacity, share=0):
            super().__init__(capacity)

    twins = [type("fifo", (Lru,), {}) for _ in range(2)]
    found = ousted.compare(WEB, policy=[partial(Tuned, share=0.5), *twins, "fifo"])
    assert [each.policy for each in found.summary] == ["Tuned:share=0.5", "fifo (Python)", "fifo #2", "fifo"]


@pytest.mark.parametrize("method", ["__init__", "hit", "insert", "victim", "remove"])
@pytest.mark.parametrize("ask", [ousted.simulate, ousted.explain, ousted.compare])
@pytest.mark.parametrize("model", ["page", "kv"])
def test_its_exception_reaches_the_caller(method, ask, model):
    def broken_method(self, *arguments):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        ask(running_cache(2), policy=type("Broken", (Lru,), {method: broken_method}), capacity="4KiB", model=model)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken_method"


@pytest.mark.parametrize("victim", [2, 10**6, 2**64, -1, None, "0", 0.0, True])
def test_a_victim_must_be_resident(victim):
    wrong = type("Wrong", (Lru,), {"victim": lambda self: victim})
    with pytest.raises(ousted.Error, match=r"Wrong.victim\(\) returned .*not resident, at request 3"):
        ousted.simulate([7, 8, 9], policy=wrong, capacity=2)


def test_an_instance_or_an_unfinished_class_is_a_type_error():
    for policy in (Lru(3), type("Unfinished", (ousted.Policy,), {}), 5):
        with pytest.raises(TypeError):
            ousted.simulate([1], policy=policy, capacity=1)
