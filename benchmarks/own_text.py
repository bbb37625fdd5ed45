"""`nnbook train` with its default settings, beside another checkout of this project.

Each model is trained by the other checkout and then by this one, each in a process of its
own. The processor time is that of the whole command. Needs Linux or macOS.
Run: python benchmarks/own_text.py novel.txt OTHER_CHECKOUT [--models lstm gru] [--seed N]
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from nnbook.lm.kinds import KINDS, Network
from nnbook.nn.archives import read_archive
from nnbook.publish.refresh import ONE_THREAD

HERE = Path(__file__).resolve().parents[1]
NETWORKS = [name for name, kind in KINDS.items() if isinstance(kind, Network)]
PROGRAM = "import sys; from nnbook.cli import main; sys.exit(main())"


class Outcome(NamedTuple):
    seconds: float
    perplexity: float
    data: tuple[str, list[str]]  # the number of training tokens, and the vocabulary


def children_seconds() -> float:
    """The processor time of all the commands that have finished."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def train(checkout: Path, text: Path, model: str, seed: int) -> Outcome:
    """Run one checkout's command, and give its best validation perplexity."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "model")
        options = [str(text), "--model", model, "--seed", str(seed), "--out", str(out)]
        start = children_seconds()
        said = subprocess.check_output(
            [sys.executable, "-c", PROGRAM, "train", *options],
            env=os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout / "code")},
            encoding="utf-8",
        )
        seconds = children_seconds() - start
        vocabulary = read_archive(out)[0]["vocabulary"]
    best = min(map(float, re.findall(r"validation perplexity (\S+)", said)))
    return Outcome(seconds, best, (said.split()[0], vocabulary))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--models", nargs="+", choices=NETWORKS, default=NETWORKS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not (options.checkout / "code" / "nnbook").is_dir():
        parser.error(f"{options.checkout} has no code/nnbook, so is not a checkout.")
    print("| Model | Seconds there | Here | Ratio | Perplexity there | Here | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for model in options.models:
        there, here = (
            train(checkout, options.text, model, options.seed)
            for checkout in (options.checkout, HERE)
        )
        if there.data != here.data:
            raise SystemExit(
                "The two checkouts cut this text differently or keep different words, "
                "so their perplexities cannot be compared."
            )
        print(
            f"| `{model}` | {there.seconds:.1f} | {here.seconds:.1f} "
            f"| {here.seconds / there.seconds:.2f} | {there.perplexity:.1f} "
            f"| {here.perplexity:.1f} | {here.perplexity / there.perplexity:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
