"""How fast a prefix cache is simulated, and that its memory does not grow with the trace."""

import json
import sys
from pathlib import Path

from measure import OUSTED, WORK, Argument, at_most, best, compare, peak_mebibytes

# vLLM's own manager, on Mooncake's conversation trace at a block of 16. It was measured once, and is not run here.
VLLM_PROMPTS_PER_SECOND = 400
CAPACITY: list[Argument] = ["--capacity", 2_097_152, "--format", "json"]


def speed(conversation: Path) -> None:
    one = best(OUSTED, "cache", "simulate", conversation, "--policy", "vllm:block=16", *CAPACITY)
    theirs = json.loads(one.output)["trace"]["requests"] / VLLM_PROMPTS_PER_SECOND
    compare("Mooncake's conversation: `vllm:block=16`", one.seconds, theirs, 50)
    at_most("Mooncake's conversation: the default curve", best(OUSTED, "cache", "curve", conversation).seconds, 1, "s")


def memory() -> None:
    """Both traces have the same 1,000 prompts, and are longer than what a recording holds in memory."""
    lines = (json.dumps({"input_length": 40, "hash_ids": [key % 10, key % 100, key]}) + "\n" for key in range(1000))
    text, path, peaks = "".join(lines), WORK / "prompts.jsonl", []
    for repeats in (500, 5000):
        with path.open("w") as trace:
            trace.writelines([text] * repeats)
        peaks.append(peak_mebibytes(OUSTED, "cache", "simulate", path, "--policy", "vllm,sglang", *CAPACITY))
    path.unlink()
    at_most("Ten times the prompts: memory", peaks[1] / peaks[0], 1.1, "times")


def runs(conversation: Path | None) -> None:
    if conversation:
        speed(conversation)
    else:
        print("`prefix` times nothing without --conversation-trace", file=sys.stderr)
    memory()
