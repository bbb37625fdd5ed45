"""Chapter 18's alignments: the live figure, and the picture for a word that the reader types."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import AMOUNT, INK, subplots
from nnbook.lm.conditioned import Conditioned
from nnbook.lm.encoder_decoder import EncoderDecoder
from nnbook.lm.pronouncing import PHONEMES, alignment, letter_ids, pronounce
from nnbook.text.pronunciations import Dictionaries, Dictionary

_CANDIDATES = 4
_MOST_LETTERS = 34  # as many as the picture has room for


def _draw(axes: Axes, word: str, tokens: Sequence[str], weights: np.ndarray) -> None:
    axes.imshow(weights, cmap=AMOUNT, vmin=0, vmax=1)
    axes.set_xticks(range(len(word)), list(word), color=INK, size=12)
    axes.set_yticks(range(len(tokens)), tokens, color=INK)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)


def live_alignment(
    network: EncoderDecoder, dictionary: Dictionary, words: Sequence[str]
) -> LiveFigure:
    """Step through the model's own answer for each word, beside any in the dictionary."""
    figure, (panels,) = subplots(1, min(2, len(words)), height=3.3, squeeze=False)
    shown: list[dict[str, Any]] = []
    for place, word in enumerate(map(str.lower, words)):
        tokens, weights = alignment(network, word)
        if place < len(panels):
            _draw(panels[place], word, tokens, weights)
        model, ids = Conditioned(network, letter_ids(word)), PHONEMES.encode(tokens)
        candidates = [model.likeliest(ids[:t], _CANDIDATES) for t in range(len(ids))]
        shown.append(
            {
                "word": word,
                "tokens": tokens,
                "weights": weights,
                "candidates": candidates,
                "listed": [" ".join(way) for way in dictionary.get(word, [])],
            }
        )
    looks = shown[0]["weights"][:-1].argmax(axis=1)
    onwards = (
        len(looks) > 1 and looks[0] < looks[-1] and np.mean(np.diff(looks) >= 0) > 0.7
    )
    still = Picture(
        figure,
        "Each row is one step of the decoder, and its weights add up to 1. The stronger the "
        "blue, the more weight that letter had.",
        "A grid with a word's letters along the top and its phonemes down the side."
        + (
            " The large weights run from the top left to the bottom right."
            if onwards
            else ""
        ),
    )
    return LiveFigure("alignment", {"words": shown}, still, digits=3)


def silent_e(network: EncoderDecoder, stem: str) -> Picture:
    """The alignments of a word without and with a final e."""
    figure, panels = subplots(1, 2, height=2.2)
    words = stem.lower(), stem.lower() + "e"
    (before, _), (after, weights) = both = [alignment(network, word) for word in words]
    for axes, word, (tokens, table) in zip(panels, words, both, strict=True):
        _draw(axes, word, tokens, table)
    caption = "The final e changes nothing that the model writes."
    if before != after:
        # Each answer has one end mark, so the two part before either runs out.
        row = [x == y for x, y in zip(before, after, strict=False)].index(False)
        weight = weights[row, -1]
        share = "less than a fifth" if weight < 0.2 else f"{weight:.0%}"
        caption = (
            f"Compare the two at row {row + 1}. The final e turns {before[row]} into "
            f"{after[row]}, and gets {share} of the weight at that step."
        )
    return Picture(
        figure,
        caption,
        f"Attention weights for “{words[0]}” and “{words[1]}”, with a column for each "
        "letter and a row for each token written.",
    )


def your_word(
    typed: str, models: Mapping[str, EncoderDecoder], parts: Dictionaries
) -> Picture:
    """What each model and the dictionary say for a word, with the last model's alignment."""
    word = typed.strip().lower()
    if len(word) > _MOST_LETTERS:
        raise ValueError(f"There is room for {_MOST_LETTERS} letters, not {len(word)}.")
    lines = [
        f"{name.capitalize()}: {' '.join(pronounce(network, [word])[0])}."
        for name, network in models.items()
    ]
    verdict = "The dictionary does not have this word."
    for name, part in zip(["training", "validation", "test"], parts, strict=True):
        if word in part:
            listed = " or ".join(" ".join(way) for way in part[word])
            verdict = f"The dictionary has {listed}, among the {name} words."
    tokens, weights = alignment(list(models.values())[-1], word)
    figure, axes = subplots(height=max(2.6, 0.6 + 0.22 * len(tokens)))
    _draw(axes, word, tokens, weights)
    return Picture(
        figure,
        " ".join([*lines, verdict]),
        f"A grid of attention weights, with the letters of “{word}” along the top and the "
        "model's phonemes down the side.",
    )
