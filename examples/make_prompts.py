"""Makes prompts.jsonl.gz: half an hour of a made-up chat service, in blocks of 16 tokens.

Each conversation starts with one of a few system prompts, and each turn repeats all that came before it.
"""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path

BLOCK = 16
CONVERSATIONS = 300
MILLISECONDS = 30 * 60 * 1000
# Their tokens, and how often each is used.
SYSTEM_PROMPTS = {420: 8, 900: 4, 150: 3, 1500: 1}

# Stretches of text, each with its name and its tokens.
Text = list[tuple[str, int]]


def turns(rng: random.Random, conversation: int) -> Iterator[tuple[int, Text, int]]:
    """Each prompt, after its time and before the tokens of its answer."""
    (tokens,) = rng.choices(list(SYSTEM_PROMPTS), list(SYSTEM_PROMPTS.values()))
    time, text = rng.randrange(MILLISECONDS), [(f"system {tokens}", tokens)]
    while time < MILLISECONDS:
        text = [*text, (f"question {conversation} {len(text)}", rng.randint(10, 200))]
        answer = rng.randint(50, 500)
        yield time, text, answer
        if rng.random() < 0.3:
            return
        text = [*text, (f"answer {conversation} {len(text)}", answer)]
        time += 5000 + int(rng.expovariate(1 / 90_000))


def main() -> None:
    rng = random.Random(1)
    prompts = sorted(turn for conversation in range(CONVERSATIONS) for turn in turns(rng, conversation))
    # A block is known by its last token, which belongs to only one stretch of text.
    ids: dict[tuple[str, int], int] = {}
    lines = []
    for time, text, answer in prompts:
        tokens = [(name, place) for name, length in text for place in range(length)]
        ends = [min(start + BLOCK, len(tokens)) for start in range(0, len(tokens), BLOCK)]
        blocks = [ids.setdefault(tokens[end - 1], len(ids)) for end in ends]
        line = {"timestamp": time, "input_length": len(tokens), "output_length": answer, "hash_ids": blocks}
        lines.append(json.dumps(line, separators=(",", ":")) + "\n")
    Path(__file__).with_name("prompts.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
