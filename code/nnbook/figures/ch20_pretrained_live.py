"""The live figures of chapter 20: merges at work, and GPT-2 as it reads."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREEN, INK, ORANGE, subplots
from nnbook.lm.transformer import TransformerLM
from nnbook.nn.activations import log_softmax
from nnbook.text.byte_pairs import Pair, readable, split

_STOPS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500)
_RIVALS = 5


def _visible(token: str) -> str:
    return token.replace(" ", "␣").replace("\n", "↵")


def merging(
    texts: Sequence[str],
    merges: Sequence[Pair],
    held_out: str,
    gpt2_split: Callable[[str], list[bytes]],
) -> LiveFigure:
    """Some texts under more and more of our merges, and last under GPT-2's."""

    def stage(count: int, cut: Callable[[str], list[bytes]]) -> dict[str, Any]:
        ours = 0 < count <= len(merges)
        return {
            "merges": count,
            "newest": _visible(readable(b"".join(merges[count - 1]))) if ours else "",
            "rate": 100 * len(cut(held_out)) / len(held_out.encode()),
            "splits": [[_visible(readable(t)) for t in cut(text)] for text in texts],
        }

    counts = [*(count for count in _STOPS if count < len(merges)), len(merges)]
    stages = [stage(count, partial(split, merges=merges[:count])) for count in counts]
    figure, axes = subplots(height=2.8)
    axes.plot(counts, [each["rate"] for each in stages], "o-", color=BLUE, label="ours")
    stages.append(stage(50_000, gpt2_split))
    axes.axhline(stages[-1]["rate"], color=GREEN, linestyle="--", label="GPT-2's")
    axes.set(xlabel="merges", ylabel="tokens per 100 bytes", ylim=(0, 105))
    axes.legend()
    *rates, theirs = (each["rate"] for each in stages)
    caption = (
        "Each merge adds one token to the vocabulary, and can only shorten a text."
    )
    early = sum(count <= len(merges) / 10 for count in counts) - 1
    if rates[0] - rates[early] > rates[early] - rates[-1]:
        caption += (
            f" The early ones do the most: the first {counts[early]:,} save more than "
            f"the next {len(merges) - counts[early]:,}."
        )
    still = Picture(
        figure,
        caption,
        f"With {len(merges):,} merges, a held-out text goes from {rates[0]:.0f} tokens for "
        f"each 100 bytes to {rates[-1]:.0f}. GPT-2 needs {theirs:.0f}.",
    )
    data = {"texts": list(texts), "stages": stages, "start": len(counts) // 2}
    return LiveFigure("byte-pairs", data, still, digits=2)


def _steps(model: TransformerLM, ids: Sequence[int]) -> list[dict[str, Any]]:
    logits = model.predict(np.array([[model.end, *ids[:-1]]]))[0]
    words = model.vocabulary.words
    return [
        {
            "token": _visible(words[token]),
            "loss": -logs[token],
            "rank": 1 + np.count_nonzero(logs > logs[token]),
            "rivals": [
                (_visible(words[i]), np.exp(logs[i]))
                for i in np.argsort(-logs)[:_RIVALS]
            ],
        }
        for token, logs in zip(ids, log_softmax(logits.astype(float)), strict=True)
    ]


def surprises(
    model: TransformerLM, texts: Mapping[str, Sequence[int]], start: int = 0
) -> LiveFigure:
    """The loss of each token in some named texts, and the model's favourites there."""
    if not texts or not all(map(len, texts.values())):
        raise ValueError("Give one text or more, each with at least one token.")
    steps = [_steps(model, ids) for ids in texts.values()]
    start = min(start, len(steps[0]) - 1)
    figure, axes = subplots(height=3.0)
    places = range(len(steps[0]))
    axes.bar(places, [step["loss"] for step in steps[0]], color=ORANGE)
    labels = [step["token"] for step in steps[0]]
    axes.set_xticks(places, labels, rotation=90, color=INK, parse_math=False)
    axes.set_ylabel("loss (nats)")
    still = Picture(
        figure,
        "Each token is predicted from those before it. The higher its loss, the more it "
        "surprised the model.",
        "The tokens of a short text, each marked with the loss that GPT-2 had on it.",
    )
    readings = [
        {"name": name, "steps": each} for name, each in zip(texts, steps, strict=True)
    ]
    return LiveFigure(
        "surprises", {"readings": readings, "start": start}, still, digits=4
    )
