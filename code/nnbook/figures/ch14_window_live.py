"""The live figure of chapter 14: a window sliding over a text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, INK, ORANGE, subplots
from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.model import LanguageModel
from nnbook.lm.ngram import NgramModel
from nnbook.text.corpus import Corpus

_GUESSES = 5


def predictions(model: LanguageModel, ids: np.ndarray) -> list[dict[str, Any]]:
    """Before each token: the likeliest guesses, and the probability of the token itself."""
    return [
        {"guesses": model.likeliest(ids[:t], _GUESSES), "actual": p}
        for t, p in enumerate(np.exp(model.log_probabilities(ids)))
    ]


def ngram_reach(ids: np.ndarray, ngram: NgramModel) -> list[int]:
    """How many tokens the n-gram sees before each one, counting the mark that opens a sentence."""
    reach = [1]
    for token in ids[:-1]:
        reach.append(1 if token == ngram.end else reach[-1] + 1)
    return [min(count, ngram.order - 1) for count in reach]


def live_window(
    texts: Sequence[str],
    corpus: Corpus,
    network: FeedforwardLM,
    ngram: NgramModel,
    start: int = 4,
) -> LiveFigure:
    """Both models predict each token of each text. It opens at token `start` of the first."""
    encoded = [corpus.encode(text, report_unknown=True) for text in texts]
    if not texts or not all(map(len, encoded)):
        raise ValueError("Give one or more texts, each with at least one word.")
    start = min(start, len(encoded[0]) - 1)
    padding = corpus.vocabulary.decode([network.end] * network.context)
    readings: list[dict[str, Any]] = [
        {
            "text": text,
            "tokens": padding + corpus.vocabulary.decode(ids),
            "reach": ngram_reach(ids, ngram),
            "models": [predictions(model, ids) for model in (network, ngram)],
        }
        for text, ids in zip(texts, encoded, strict=True)
    ]
    window = " ".join(readings[0]["tokens"][start : start + network.context])
    figure, panels = subplots(1, 2, height=2.5, sharex=True)
    figure.suptitle(f"{window} …", parse_math=False)
    for axes, name, colour, steps in zip(
        panels,
        ["network", "Kneser-Ney"],
        [BLUE, ORANGE],
        readings[0]["models"],
        strict=True,
    ):
        axes.barh(*zip(*steps[start]["guesses"], strict=True), color=colour)
        axes.set(title=name, xlabel="probability")
        axes.tick_params(axis="y", labelcolor=INK)
        axes.invert_yaxis()
    still = Picture(
        figure,
        "Each model's five likeliest next tokens, given the few tokens that it can see.",
        f"Bars show the next tokens that the network and Kneser-Ney expect after: {window}",
    )
    data = {"context": network.context, "start": start, "readings": readings}
    return LiveFigure("sliding-window", data, still)
