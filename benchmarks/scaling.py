"""How the time and memory of `nnbook train` grow from 1 to 10 million tokens.

The text is the book's film reviews, and then the same with each review's words reversed,
so that the second half brings new n-grams. Needs Linux.
Run: python benchmarks/scaling.py --model ngram [--level char]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nnbook.lm.kinds import KINDS
from nnbook.publish.refresh import ONE_THREAD
from nnbook.text.datasets import full_reviews
from nnbook.text.tokenisers import CharacterTokeniser, Tokeniser, WordTokeniser

SIZES = (1_000_000, 10_000_000)
LEVELS = {"word": WordTokeniser(), "char": CharacterTokeniser()}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_text(path: Path, tokens: int, tokeniser: Tokeniser) -> None:
    """Write whole reviews until there are this many tokens."""
    reviews = [text for part in full_reviews() for text in part.texts]
    backwards = (" ".join(reversed(text.split())) for text in reviews)
    with path.open("w", encoding="utf-8") as file:
        for text in chain(reviews, backwards):
            print(text, end="\n\n", file=file)
            tokens -= len(tokeniser.tokenize(text))
            if tokens <= 0:
                return
    raise ValueError("The reviews are too short for that many tokens.")


def cost_of_training(text: Path, model: str, level: str) -> Cost:
    """Processor time and peak memory of one epoch, in a process of its own."""
    command = [Path(sys.executable).with_name("nnbook"), "train", text, "--force"]
    command += ["--model", model, "--epochs", "1", "--out", text.with_suffix(".model")]
    command += ["--level", level]
    process = subprocess.Popen(
        command, env=os.environ | ONE_THREAD, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=KINDS, required=True)
    parser.add_argument("--level", choices=LEVELS, default="word")
    options = parser.parse_args()
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "reviews.txt"
        for size in SIZES:
            write_text(text, size, LEVELS[options.level])
            costs.append(cost_of_training(text, options.model, options.level))
    for unit, small, large in zip(["s", "MB"], *costs, strict=True):
        print(f"{small:.1f} {unit}, then {large:.1f} {unit}: {large / small:.1f} times")


if __name__ == "__main__":
    main()
