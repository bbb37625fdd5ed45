"""Pictures for chapter 21: other architectures."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from nnbook.figures import diagram
from nnbook.figures.diagram import HIDDEN, INPUT, OUTPUT, arrow, box, circle, label
from nnbook.figures.picture import Picture
from nnbook.figures.style import AMOUNT, BLUE, GREY, INK, ORANGE, WIDTH, subplots


def sliding_filter(words: Sequence[str], scores: np.ndarray) -> Picture:
    """One filter of span 2, with its score at each window, and the maximum."""
    width = max(WIDTH, 1.6 + 0.9 * len(words))
    figure, axes = diagram.canvas(3.1, width)
    xs, outputs = np.linspace(1.9, width - 0.6, len(words)), np.maximum(scores, 0)
    tokens = [
        box(axes, x, 0.35, word, INPUT, (0.8, 0.42))
        for x, word in zip(xs, words, strict=True)
    ]
    peak = circle(axes, xs.mean(), 2.7, diagram.written(outputs.max()), OUTPUT)
    for t, output in enumerate(outputs):
        unit = circle(axes, xs[t : t + 2].mean(), 1.5, diagram.written(output))
        arrow(axes, tokens[t], unit, colour=BLUE)
        arrow(axes, tokens[t + 1], unit, colour=ORANGE, dashed=True)
        won = t == outputs.argmax()
        arrow(axes, unit, peak, colour=INK if won else GREY, width=2.2 if won else 0.8)
    for y, text in [
        (0.35, "embeddings"),
        (1.5, "one filter,\nat every place"),
        (2.7, "maximum"),
    ]:
        label(axes, 0.1, y, text, ha="left", color=GREY)
    return Picture(
        figure,
        "The blue units are copies of one another. All the solid blue arrows carry the same "
        "weights, and so do all the dashed ones.",
        f"The words '{' '.join(words)}' feed a row of units, two neighbours to each. "
        f"Their outputs are {', '.join(map(diagram.written, outputs))}, and the largest "
        "passes to a maximum at the top.",
    )


def copies(rows: Mapping[str, np.ndarray]) -> Picture:
    """Rows of square images: the originals, and what each method makes of them."""
    (_, originals), *others = rows.items()
    count, pixels = originals.shape
    side = round(pixels**0.5)
    figure, panels = subplots(len(rows), count, height=1.15 * len(rows), squeeze=False)
    for row, (name, images) in zip(panels, rows.items(), strict=True):
        for axes, image in zip(row, images, strict=True):
            axes.imshow(image.reshape(side, side), cmap=AMOUNT, vmin=0, vmax=1)
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set_visible(True)
        row[0].set_ylabel(name, rotation=0, ha="right", va="center")
    verdicts = [
        f" The copies labelled “{name}” "
        + (
            "look like"
            if np.mean((images - originals) ** 2) < 0.1 * originals.var()
            else "differ from"
        )
        + " them."
        for name, images in others
    ]
    return Picture(
        figure,
        "Test images, and their copies after passing through a short code.",
        "Rows of small images, with the originals at the top." + "".join(verdicts),
    )


def compression(
    linear: Mapping[int, float], network: float, codes: np.ndarray
) -> Picture:
    """Error against the size of a linear code, and the codes of a square grid of spots."""
    size = codes.shape[-1]
    codes = np.pad(codes, [(0, 0), (0, 0), (0, 1)])[
        ..., :2
    ]  # one number lies on a line
    figure, (errors, plane) = subplots(1, 2, height=3.1)
    errors.semilogy(list(linear), list(linear.values()), marker=".", label="linear")
    errors.plot([size], [network], "s", color=ORANGE, label="autoencoder")
    errors.axhline(network, color=ORANGE, linestyle="--", linewidth=1)
    errors.set(xlabel="numbers in the code", ylabel="error left")
    errors.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=5))
    errors.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    errors.legend()
    for lines, colour, dashes in [
        (codes, BLUE, "-"),
        (codes.swapaxes(0, 1), GREY, "--"),
    ]:
        for line in lines:
            plane.plot(*line.T, color=colour, linestyle=dashes, linewidth=1.2)
    plane.set(xlabel="$c_1$", ylabel="$c_2$" if size > 1 else "", xticks=[], yticks=[])
    matched = min(
        (n for n, error in linear.items() if error <= network), default=np.inf
    )
    return Picture(
        figure,
        "Left: the error, on a logarithmic axis. Right: the autoencoder's code as the spot "
        "moves along rows (solid) and columns (dashed) of the image.",
        "The linear error falls as the code grows, and "
        + (
            "is no worse than the autoencoder's at the same size."
            if matched <= size
            else "is still above the autoencoder's at the same size."
        )
        + " Beside it, lines join the codes of a grid of spots.",
    )


def forger_and_judge() -> Picture:
    """The two networks of the adversarial game, and the gradient that joins them."""
    figure, axes = diagram.canvas(2.5)
    noise = box(axes, 0.55, 1.1, "noise", INPUT, (0.8, 0.5))
    forger = box(axes, 1.85, 1.1, "forger", HIDDEN)
    fake = box(axes, 3.4, 1.1, "forged point", OUTPUT, (1.3, 0.5))
    real = box(axes, 3.4, 2.1, "real point", INPUT, (1.3, 0.5))
    judge = box(axes, 5.05, 1.6, "judge", HIDDEN)
    verdict = box(axes, 6.4, 1.6, "$P$(real)", OUTPUT, (0.9, 0.5))
    for start, end in [
        (noise, forger),
        (forger, fake),
        (fake, judge),
        (real, judge),
        (judge, verdict),
    ]:
        arrow(axes, start, end)
    arrow(axes, judge, (5.05, 0.35), colour=ORANGE, dashed=True, head=False)
    text = "how to look more real"
    arrow(
        axes, (5.05, 0.35), (1.85, 0.35), text, colour=ORANGE, dashed=True, head=False
    )
    arrow(axes, (1.85, 0.35), forger, colour=ORANGE, dashed=True)
    return Picture(
        figure,
        "No arrow leads from the real data to the forger. All that it learns comes back "
        "from the judge, as a gradient (dashed).",
        "Noise passes through the forger to make a point. That point and a real one go to "
        "the judge, and a dashed arrow returns from the judge to the forger.",
    )


def capacity(loads: np.ndarray, curves: Mapping[str, np.ndarray]) -> Picture:
    """How often each memory recalls a pattern, as more are stored."""
    figure, axes = subplots(height=3.0)
    for name, successes in curves.items():
        axes.plot(loads, successes, label=name)
    axes.set(xlabel="patterns stored for each unit, $m / n$", ylabel="recalled")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower left")
    verdicts = [
        f"{name}, at {loads[np.less(successes, 0.5)].min():g}"
        if min(successes) < 0.5
        else f"{name}, never here"
        for name, successes in curves.items()
    ]
    summary = f"The load at which recall falls below one half: {'; '.join(verdicts)}."
    return Picture(figure, summary, f"Curves of recall against load. {summary}")
