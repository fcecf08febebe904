"""From a data frame and a new policy to a figure: `python examples/new_policy.py figure.svg`. It needs pandas."""

import sys
from pathlib import Path

import ousted
import pandas as pd


class Probation(ousted.Policy):
    """A new key is on probation until its first hit. Those go first, while they hold over a tenth of the cache."""

    def __init__(self, capacity: int) -> None:
        self.max_new_weight = capacity // 10
        self.new_weight = 0
        # Each maps a key to its weight, with the next victim first.
        self.new: dict[int, int] = {}
        self.proven: dict[int, int] = {}

    def insert(self, key: int, weight: int) -> None:
        self.new[key] = weight
        self.new_weight += weight

    def hit(self, key: int) -> None:
        self.proven[key] = self.take(key)

    def victim(self) -> int:
        has_too_many_new = self.new_weight > self.max_new_weight
        return next(iter(self.new if has_too_many_new or not self.proven else self.proven))

    def remove(self, key: int) -> None:
        self.take(key)

    def take(self, key: int) -> int:
        if key in self.proven:
            return self.proven.pop(key)
        self.new_weight -= self.new[key]
        return self.new.pop(key)


requests = pd.read_csv(Path(__file__).with_name("web.csv"))
reads = requests[requests.op == "get"]

print(ousted.simulate(reads, policy=[Probation, "lru", "s3fifo"], capacity=["5%", "1MiB"]))

figure = sys.argv[1] if len(sys.argv) > 1 else "figure.svg"
ousted.curve(reads, policy=[Probation, "lru", "s3fifo"], plot=figure)
print(f"wrote {figure}")
