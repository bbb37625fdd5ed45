"""Figures for chapter 11: classifying text."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from nnbook.figures import diagram
from nnbook.figures.ch11_text_live import labelled, live_evidence, live_threshold
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    AMOUNT,
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SIGNED,
    subplots,
)
from nnbook.text.vocabulary import Vocabulary

__all__ = [
    "confusion",
    "embedding_rows",
    "learning_curve",
    "live_evidence",
    "live_threshold",
    "network",
    "scoreboard",
]


def network() -> Picture:
    """Three words are looked up, scaled, summed and classified."""
    figure, axes = diagram.canvas(2.9)
    total = diagram.circle(axes, 3.65, 1.4, "+")
    for i, word in enumerate(["warm", "funny", "film"]):
        y = 2.15 - 0.75 * i
        token = diagram.box(axes, 0.5, y, word, diagram.INPUT, (0.8, 0.42))
        cells = [
            diagram.box(axes, 1.5 + 0.24 * k, y, "", GREY, (0.24, 0.32))
            for k in range(4)
        ]
        diagram.arrow(axes, token, cells[0])
        scale = rf"$\times\, x_\mathrm{{{word}}}$"
        diagram.arrow(axes, (2.38, y), total, scale, at=0.36)
    bias = diagram.box(axes, 3.65, 0.4, r"$\mathbf{b}$", GREY, (0.4, 0.36))
    hidden = diagram.box(axes, 4.75, 1.4, "ReLU", diagram.HIDDEN, (0.8, 0.6))
    output = diagram.box(axes, 6.3, 1.4, "softmax", diagram.OUTPUT, (1.0, 0.6))
    diagram.arrow(axes, bias, total)
    diagram.arrow(axes, total, hidden)
    diagram.arrow(axes, hidden, output, r"$U, \mathbf{c}$", at=0.45)
    for x, heading in [
        (0.5, "words"),
        (1.86, "their rows of $E$"),
        (3.65, "weighted sum"),
        (4.75, r"$\mathbf{h}$"),
        (6.3, r"$\mathbf{y}$"),
    ]:
        diagram.label(axes, x, 2.68, heading, color=GREY)
    return Picture(
        figure,
        "However many words come in, their sum is one vector of fixed size, "
        "and the rest is an ordinary network.",
        "The words warm, funny and film each pick a row of a table. The rows are scaled "
        "and added to a bias, then pass through ReLU and a softmax layer.",
    )


def embedding_rows(
    table: np.ndarray, vocabulary: Vocabulary, words: Sequence[str]
) -> Picture:
    """The embeddings of a few words, as a coloured table."""
    if not words:
        raise ValueError("Give at least one word whose row is to be drawn.")
    rows, names = table[vocabulary.encode(words)], labelled(words, vocabulary)
    limit = 1.6 * np.abs(rows).max()  # keeps the fills pale enough to write on
    figure, axes = subplots(height=0.7 + 0.31 * len(words), width=6.2)
    axes.imshow(rows, cmap=SIGNED, vmin=-limit, vmax=limit, aspect="auto")
    width = table.shape[1]
    if width <= 12:  # beyond that, the numbers would overlap
        for (i, j), value in np.ndenumerate(rows):
            diagram.label(axes, j, i, diagram.written(round(value, 1), ".1f"), size=10)
    units = range(0, width, 1 + (width - 1) // 16)
    axes.set_xticks(units, [str(j + 1) for j in units])
    axes.set_yticks(range(len(words)), names, color=INK, size=11, parse_math=False)
    axes.set_xlabel("hidden unit")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return Picture(
        figure,
        _pattern(rows, names),
        f"A table of {width} numbers for each of the words {', '.join(names)}, "
        "blue where positive and orange where negative.",
    )


def _pattern(rows: np.ndarray, names: Sequence[str]) -> str:
    """Name the strong rows, if they are one pattern and its opposite."""
    lengths = np.linalg.norm(rows, axis=1)
    strong = np.flatnonzero(lengths > 0.4 * lengths.max())
    directions = rows[strong] / lengths[strong, None]
    likeness = directions @ directions[:1].sum(axis=0)
    if not ((np.abs(likeness) > 0.9).all() and (likeness < 0).any()):
        return "Each row is the embedding of one word."
    alike, opposite = (
        ", ".join(f"“{names[i]}”" for i in strong[side * likeness > 0])
        for side in (1, -1)
    )
    rest = " The rest stay nearer to zero." if len(strong) < len(rows) else ""
    return f"One pattern belongs to {alike}, and its opposite to {opposite}.{rest}"


def learning_curve(
    sizes: Sequence[int], accuracies: Mapping[str, Sequence[float]]
) -> Picture:
    """Validation accuracy against the number of training examples."""
    figure, axes = subplots(height=3.4)
    looks = [(GREEN, "^"), (ORANGE, "s"), (BLUE, "o"), (PURPLE, "D")]
    for (name, values), (colour, marker) in zip(accuracies.items(), cycle(looks)):
        axes.plot(sizes, values, color=colour, marker=marker, label=name)
    axes.set(xscale="log", xlabel="training reviews", ylabel="validation accuracy")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(steps=[1, 5, 10]))
    axes.legend(loc="upper left")
    ends = "; ".join(f"{n}, {v[0]:.0%} to {v[-1]:.0%}" for n, v in accuracies.items())
    middle = (len(sizes) - 1) // 2
    gains = {name: values[-1] - values[middle] for name, values in accuracies.items()}
    level = [name for name, gain in gains.items() if gain < 0.015]
    caption = "The horizontal scale is logarithmic."
    if len(level) == 1 and len(gains) > 1:
        caption = (
            f"Beyond {sizes[middle]:,} reviews, “{level[0]}” has little more to give, while "
            f"the rest go on improving. {caption}"
        )
    return Picture(
        figure,
        caption,
        f"Accuracy as the training set grows from {sizes[0]} to {sizes[-1]:,}: {ends}.",
    )


def scoreboard(results: Mapping[tuple[str, str], tuple[float, float]]) -> Picture:
    """Each (features, model) has an (accuracy, standard error)."""
    groups = list(dict.fromkeys(features for features, _ in results))
    models = list(dict.fromkeys(model for _, model in results))
    looks = [(ORANGE, "s"), (BLUE, "o"), (GREEN, "^"), (PURPLE, "D")]
    figure, axes = subplots(height=0.9 + 0.275 * max(len(models), 2) * len(groups))
    handles = {}
    for (features, model), (score, error) in results.items():
        place = models.index(model)
        colour, marker = looks[place % len(looks)]
        y = groups.index(features) + 0.72 * ((place + 0.5) / len(models) - 0.5)
        handles[model] = axes.errorbar(
            score, y, xerr=2 * error, color=colour, marker=marker, linestyle="none"
        )
        diagram.label(axes, score + 2 * error + 0.003, y, f"{score:.1%}", ha="left")
    axes.set_yticks(range(len(groups)), groups, color=INK, size=11)
    ends = [score + k * error for score, error in results.values() for k in (-2, 2)]
    axes.set_xlim(min(ends) - 0.02, max(ends) + 0.12 * (max(ends) - min(ends) + 0.02))
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel="test accuracy")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(
        handles.values(), handles.keys(), loc="outside upper center", ncols=len(models)
    )
    by_group = [[s for (f, _), (s, _) in results.items() if f == g] for g in groups]
    caption = "Each bar reaches two standard errors to either side."
    if np.ptp([max(row) for row in by_group]) > 3 * max(map(np.ptp, by_group)) > 0:
        caption += " The features move the score much further than the model does."
    scores = "; ".join(f"{f}, {m}: {s:.0%}" for (f, m), (s, _) in results.items())
    return Picture(
        figure,
        caption,
        f"Test accuracies with error bars. {scores}.",
    )


def confusion(counts: np.ndarray, names: Sequence[object]) -> Picture:
    """A confusion matrix, shaded by each cell's share of its row."""
    size, ticks = len(names), [_shortened(str(name)) for name in names]
    crowded = size * max(map(len, ticks)) > 40
    extra = min(0.4 * max(size - 4, 0), 6) + crowded
    figure, axes = subplots(height=3.6 + extra, width=5.2 + extra)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap=AMOUNT, vmin=0, vmax=1.6, aspect="auto")
    if size <= 25:  # beyond that, the numbers would overlap
        for (i, j), count in np.ndenumerate(counts):
            weight = "bold" if i == j else "normal"
            diagram.label(axes, j, i, f"{count:,}", weight=weight)
    plain = {"color": INK, "parse_math": False}  # a class may be called "$5 to $10"
    axes.set_xticks(range(size), ticks, rotation=90 * crowded, **plain)
    axes.set_yticks(range(size), ticks, **plain)
    axes.set(xlabel="the model's answer", ylabel="the right answer")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return Picture(
        figure,
        f"Right answers lie on the diagonal. {_commonest_mistake(counts, ticks)} "
        "The shading shows each cell's share of its row.",
        f"A confusion matrix for {', '.join(ticks)}, with rows {counts.tolist()}.",
    )


def _shortened(name: str) -> str:
    return name if len(name) <= 20 else f"{name[:11]}…{name[-8:]}"


def _commonest_mistake(counts: np.ndarray, names: Sequence[str]) -> str:
    mistakes = counts - np.diag(np.diag(counts))
    if not mistakes.any():
        return "There are no mistakes."
    right, given = divmod(mistakes.argmax(), len(names))
    return f"The commonest mistake is to answer “{names[given]}” for “{names[right]}”."
