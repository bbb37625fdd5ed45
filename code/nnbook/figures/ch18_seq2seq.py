"""The diagrams and plots of chapter 18: sequence to sequence, and attention."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from nnbook.figures import diagram
from nnbook.figures.diagram import HIDDEN, INPUT, OUTPUT, arrow, box, label
from nnbook.figures.picture import Picture
from nnbook.figures.style import CLASS_MARKERS, GREY, INK, PURPLE, WIDTH, subplots
from nnbook.nn.padding import Padded
from nnbook.text.tokenisers import END
from nnbook.text.vocabulary import Vocabulary

_SMALL = (0.56, 0.4)
_SHORTEST, _LONGEST = 4, 13  # beyond these, one length has too few words to measure


def encoder_and_decoder() -> Picture:
    """Two unrolled LSTMs, joined by the summary, turning "shoe" into SH UW."""
    figure, axes = diagram.canvas(3.1)
    states = []
    for place, letter in enumerate("eohs"):
        x = 0.45 + 0.85 * place
        states.append(box(axes, x, 1.55, rf"$\mathbf{{h}}_{4 - place}$", size=_SMALL))
        arrow(axes, box(axes, x, 0.7, letter, INPUT, _SMALL), states[-1])
    for place, (read, written) in enumerate([(END, "SH"), ("SH", "UW"), ("UW", END)]):
        x = 4.55 + 1.0 * place
        states.append(box(axes, x, 1.55, rf"$\mathbf{{s}}_{place + 1}$", size=_SMALL))
        arrow(axes, box(axes, x, 0.7, read, INPUT, _SMALL), states[-1])
        arrow(axes, states[-1], box(axes, x, 2.4, written, OUTPUT, _SMALL))
    for place in range(len(states) - 1):
        joins = place == 3
        colour, width = (PURPLE, 3.0) if joins else (GREY, 1.3)
        arrow(axes, states[place], states[place + 1], colour=colour, width=width)
    label(axes, 3.77, 1.8, "summary", color=PURPLE)
    label(axes, 1.72, 2.1, "encoder", weight="bold")
    label(axes, 5.55, 2.9, "decoder", weight="bold")
    label(axes, 1.72, 0.2, "the letters, last first", color=GREY)
    label(axes, 5.55, 0.2, "the previous token", color=GREY)
    return Picture(
        figure,
        "Four letters go in and two phonemes come out. All that the decoder knows of the "
        "spelling has to pass along the thick arrow.",
        "An encoder reads e, o, h, s. Its last state passes to a decoder, which writes SH, UW "
        "and an end mark, reading each token one step after writing it.",
    )


def padded_batch(batch: Padded, vocabulary: Vocabulary) -> Picture:
    """A batch's tokens, beside its mask."""
    rows, steps = batch.ids.shape
    half = max(WIDTH / 2, 0.55 * steps + 0.2)
    figure, axes = diagram.canvas(0.55 + 0.42 * rows, 2 * half)
    gap = (half - 0.2) / steps
    for left, title in [(0.1, "tokens"), (half + 0.1, "mask")]:
        label(axes, left + gap * steps / 2, 0.33 + 0.42 * rows, title, weight="bold")
        for (row, step), real in np.ndenumerate(batch.mask):
            token = vocabulary.words[batch.ids[row, step]] if real else "·"
            text = token if title == "tokens" else str(int(real))
            x, y = left + gap * (step + 0.5), 0.42 * (rows - row) - 0.12
            box(axes, x, y, text, OUTPUT if real else GREY, (gap - 0.06, 0.34))
    return Picture(
        figure,
        "The dots are padding. The end mark is a real token, which the model must learn "
        "to write, so the mask has a 1 for it.",
        f"A table of {rows} pronunciations, each filled out to {steps} places, beside a table "
        "with ones at the real tokens and zeros at the padding.",
    )


def looking_back() -> Picture:
    """One step of a decoder with attention. The weights are made up."""
    figure, axes = diagram.canvas(3.7)
    context = box(axes, 2.1, 3.2, r"context $\mathbf{a}_2$", PURPLE, (1.25, 0.44))
    for place, weight in enumerate([0.05, 0.05, 0.6, 0.3]):
        x = 0.6 + 1.0 * place
        state = box(axes, x, 1.3, rf"$\mathbf{{h}}_{place + 1}$", size=_SMALL)
        arrow(axes, box(axes, x, 0.55, "shoe"[place], INPUT, _SMALL), state)
        if place:
            arrow(axes, state, (x - 0.72, 1.3))
        width = 0.8 + 5 * weight
        arrow(axes, state, context, f"{weight:g}", at=0.45, colour=PURPLE, width=width)
    state = box(axes, 6.2, 1.3, r"$\mathbf{s}_2$", size=_SMALL)
    query = box(axes, 4.85, 2.15, r"query $\mathbf{q}_2$", PURPLE, (1.05, 0.44))
    hidden = box(axes, 5.0, 3.2, "hidden layer", HIDDEN, (1.3, 0.44))
    arrow(axes, box(axes, 6.2, 0.55, "SH", INPUT, _SMALL), state)
    arrow(axes, (5.4, 1.3), state)
    arrow(axes, state, query)
    arrow(axes, query, (3.25, 2.15), colour=PURPLE, dashed=True)
    label(axes, 3.8, 2.5, "sets the\nweights", color=PURPLE, size=10)
    arrow(axes, context, hidden)
    arrow(axes, state, hidden, bend=0.2)
    arrow(axes, hidden, box(axes, 6.5, 3.2, "UW", OUTPUT, _SMALL))
    label(axes, 2.1, 0.14, "encoder: keys and values", color=INK)
    label(axes, 6.2, 0.14, "decoder", color=INK)
    return Picture(
        figure,
        "The second step for “shoe”, with made-up weights. Having written SH, the decoder "
        "asks a question that the states at o and e answer best.",
        "The decoder's state makes a query, which sets a weight for each of four encoder "
        "states. Their weighted sum and the decoder's state lead to the phoneme UW.",
    )


def by_length(words: Sequence[str], right: Mapping[str, np.ndarray]) -> Picture:
    """Each model's share of words exactly right, against the number of letters."""
    lengths = np.clip([len(word) for word in words], _SHORTEST, _LONGEST)
    groups = np.unique(lengths)
    figure, axes = subplots(height=3.1)
    curves = {
        name: [100 * marks[lengths == group].mean() for group in groups]
        for name, marks in right.items()
    }
    for (name, shares), marker in zip(curves.items(), cycle(CLASS_MARKERS)):
        axes.plot(groups, shares, marker=marker, label=name)
    ends = {_SHORTEST: f"≤ {_SHORTEST}", _LONGEST: f"≥ {_LONGEST}"}
    axes.set_xticks(groups, [ends.get(group, str(group)) for group in groups])
    axes.set(xlabel="letters in the word", ylabel="exactly right (%)", ylim=(0, 100))
    axes.grid(axis="y")
    axes.legend()
    ranked = sorted(curves, key=lambda name: -curves[name][-1])
    worst = curves[ranked[-1]][-1]
    caption = "Each point is the share of words of one length that a model gets right."
    falling = all(shares[-1] < shares[0] - 10 for shares in curves.values())
    if falling and worst < min(10, curves[ranked[0]][-1] / 2):
        caption = (
            f"Long words are harder for each model, but “{ranked[-1]}” loses them almost "
            "entirely."
        )
    return Picture(
        figure,
        caption,
        f"{'Falling curves' if falling else 'Curves'} of words right against word length. "
        f"From best to worst on the longest words, they are: {', '.join(ranked)}.",
    )
