"""Pictures for chapter 14: the feedforward language model."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from nnbook.figures.ch14_window_live import live_window
from nnbook.figures.diagram import HIDDEN, INPUT, OUTPUT, arrow, box, canvas, label
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREY, INK, ORANGE, subplots
from nnbook.nn.history import History

__all__ = [
    "architecture",
    "by_context",
    "by_familiarity",
    "by_start",
    "live_window",
    "mixture",
    "training_curve",
]

_TALLEST = (
    1e12  # a ruined model's perplexity may be too large to draw, or even to store
)


def _perplexities(losses: Sequence[float]) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.exp(losses)


def _written(perplexity: float) -> str:
    style = ".1f" if perplexity < 10 else ",.0f" if perplexity < 1e6 else ".0e"
    return format(perplexity, style)


def architecture() -> Picture:
    """The network, from the words *sat down to* up to the probability of *write*."""
    figure, axes = canvas(height=4.6)
    middle, wide = 2.6, 4.5
    rows = []
    for x, word in zip([1.1, 2.6, 4.1], ["sat", "down", "to"], strict=True):
        token = box(axes, x, 0.3, word, GREY, size=(0.9, 0.4))
        rows.append(box(axes, x, 1.3, rf"$E_\mathrm{{{word}}}$", INPUT, (1.5, 0.45)))
        arrow(axes, token, rows[-1], "look up", at=0.42)
    hidden = box(axes, middle, 2.3, r"$\mathbf{h}$", HIDDEN, (2.0, 0.45))
    logits = box(axes, middle, 3.3, r"$\mathbf{z}$", OUTPUT, (wide, 0.45))
    output = box(axes, middle, 4.3, r"$\mathbf{y}$", OUTPUT, (wide, 0.45))
    box(axes, 3.95, 4.3, r"$y_\mathrm{write}$", ORANGE, (0.8, 0.45))
    for row in rows:
        arrow(axes, row, hidden)
    label(axes, 3.7, 1.88, r"$W$, $\mathbf{b}$, tanh", ha="left")
    for below, above, text in [
        (hidden, logits, r"$U$, $\mathbf{c}$"),
        (logits, output, "softmax"),
    ]:
        arrow(axes, below, above)
        label(axes, middle + 0.12, below.y + 0.5, text, ha="left")
    notes = [
        "the window:\n$n - 1$ tokens",
        "joined into $\\mathbf{e}$:\n$(n - 1)\\,d$ numbers",
        "hidden layer:\n$d_h$ numbers",
        "logits:\n$V$ numbers",
        "probabilities:\n$V$ numbers",
    ]
    for level, note in enumerate(notes):
        label(axes, 5.25, 0.3 + level, note, ha="left")
    return Picture(
        figure,
        "Read upwards. All three words are looked up in the same table. From the green "
        "row on, this is an ordinary classifier with one class for each word.",
        "The words sat, down and to each point to an embedding. The three embeddings, side "
        "by side, feed a hidden layer, then logits, then probabilities, one of them for write.",
    )


def training_curve(history: History, baseline: float) -> Picture:
    """Perplexity after each epoch, against the n-gram's validation perplexity."""
    if not history.epochs:
        raise ValueError("Training stopped in its first epoch, so there is no curve.")
    figure, axes = subplots(height=3.0)
    epochs = np.arange(history.epochs) + 1
    validation = _perplexities(history.validation_loss)
    training = _perplexities(history.train_loss)
    axes.plot(epochs, validation.clip(max=_TALLEST), "o-", label="validation")
    axes.plot(epochs, training.clip(max=_TALLEST), "s--", label="training")
    axes.axhline(baseline, color=INK, ls=":", lw=1.5, label="Kneser-Ney, validation")
    axes.set(xlabel="epoch", ylabel="perplexity", xticks=epochs)
    if max(*training, *validation) > 20 * baseline:
        axes.set_yscale("log")
    axes.legend()
    caption = (
        "The training figure is taken during each epoch, with dropout on, and the "
        "validation figure at its end."
    )
    if training[0] > validation[0]:
        caption += " That is why training starts out looking worse."
    return Picture(
        figure,
        caption,
        "Two curves of perplexity against epoch. The validation curve goes from "
        f"{_written(validation[0])} to {_written(validation[-1])}, and a level line marks "
        f"Kneser-Ney's {baseline:.0f}.",
    )


def by_familiarity(
    lengths: np.ndarray, network: np.ndarray, ngram: np.ndarray
) -> Picture:
    """Each model's perplexity on the tokens of each length of match, from log probabilities."""
    figure, axes = subplots(height=3.3)
    groups = np.unique(lengths)
    ours, theirs = (
        _perplexities([-log_p[lengths == n].mean() for n in groups])
        for log_p in (network, ngram)
    )
    for name, values, shift, colour, hatch in [
        ("network", ours, -0.2, BLUE, ""),
        ("Kneser-Ney", theirs, 0.2, ORANGE, "//"),
    ]:
        heights = values.clip(max=_TALLEST)
        bars = axes.bar(
            groups + shift, heights, 0.4, color=colour, hatch=hatch, label=name, ec="w"
        )
        axes.bar_label(bars, list(map(_written, values)), size=10, padding=2)
    axes.set_xticks(groups, [f"{n}\n({np.mean(lengths == n):.0%})" for n in groups])
    axes.set(yscale="log", ylabel="perplexity (log scale)")
    axes.set_xlabel("length of the longest run seen in training (share of tokens)")
    axes.set_ylim(1, 2 * axes.get_ylim()[1])
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_locator(NullLocator())
    axes.legend()
    won, lost = groups[ours < theirs], groups[ours > theirs]
    caption = "Shorter bars are better."
    if len(won) and len(lost) and won.max() < lost.min():
        caption += (
            " The network wins where the wording is new, and the counts win where it is "
            "familiar."
        )
    wins, losses = (", ".join(map(str, each)) or "none" for each in (won, lost))
    return Picture(
        figure,
        caption,
        "A pair of bars for each length of run. Lengths at which the network has the "
        f"lower perplexity: {wins}. Lengths at which Kneser-Ney has: {losses}.",
    )


def mixture(shares: ArrayLike, perplexities: Sequence[float]) -> Picture:
    """Perplexity against the network's share of the mixture."""
    order = np.argsort(shares)
    x, y = np.asarray(shares)[order], np.asarray(perplexities)[order]
    figure, axes = subplots(height=2.8)
    heights = y.clip(max=_TALLEST)
    axes.plot(x, heights, "o-")
    for share, name, side, shift in [
        (0, "Kneser-Ney alone", "left", 10),
        (1, "network alone", "right", -10),
    ]:
        for height in heights[x == share]:
            place = share, height
            axes.annotate(name, place, (shift, -3), textcoords="offset points", ha=side)
    axes.set(xlabel="the network's share, λ", ylabel="validation perplexity")
    if y.max() > 20 * y.min():
        axes.set_yscale("log")
    sags = y.min() < 0.9 * min(y[0], y[-1]) and np.sum(y < 1.02 * y.min()) > 1
    return Picture(
        figure,
        "The curve sags far below both of its ends, and its bottom is flat: the exact "
        "share hardly matters."
        if sags
        else f"Lower is better. Of the shares tried, the best is {x[y.argmin()]:g}.",
        f"A curve of perplexity. It starts at {_written(y[0])} and ends at "
        f"{_written(y[-1])}, and its lowest point is {_written(y.min())}, at a share of "
        f"{x[y.argmin()]:g}.",
    )


def by_context(network: Mapping[int, float], ngram: Mapping[int, float]) -> Picture:
    """Validation perplexity against the number of tokens that each model may see."""
    figure, axes = subplots(height=2.9)
    axes.plot(list(network), list(network.values()), "o-", label="network, short run")
    axes.plot(list(ngram), list(ngram.values()), "s--", label="Kneser-Ney")
    axes.set(xlabel="tokens of context", ylabel="validation perplexity")
    axes.set_xticks(list(network))
    axes.legend()
    ends = [f"{v[min(v)]:.0f} to {v[max(v)]:.0f}" for v in (network, ngram)]
    return Picture(
        figure,
        "Compare the shapes of the curves. These networks had half of the recipe's "
        "training, so their heights understate what they can do.",
        "Perplexity against the length of the context. From the shortest to the longest, "
        f"the network goes from {ends[0]} and Kneser-Ney from {ends[1]}.",
    )


def by_start(results: Mapping[str, Mapping[str, float]]) -> Picture:
    """One panel for each training text, with a bar for each way to get the embeddings."""
    figure, [panels] = subplots(
        1, len(results), height=2.6, sharex=True, sharey=True, squeeze=False
    )
    for axes, (title, scores) in zip(panels, results.items(), strict=True):
        colours = [BLUE if "pretrained" in start else GREY for start in scores]
        bars = axes.barh(list(scores), list(scores.values()), color=colours)
        axes.bar_label(bars, fmt="%.1f", padding=3, size=10)
        axes.set(title=title, xlabel="validation perplexity")
        axes.margins(x=0.22)
    panels[0].invert_yaxis()
    panels[0].tick_params(axis="y", labelcolor=INK)
    best = [f"{min(s, key=s.__getitem__)} on {name}" for name, s in results.items()]
    return Picture(
        figure,
        "Shorter bars are better. Within a panel, the models differ only in where the "
        "table starts and whether it may change.",
        f"Bars of perplexity for each kind of embedding. The best is {' and '.join(best)}.",
    )
