"""Pictures for chapter 15: recurrent language models."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from nnbook.figures.diagram import (
    HIDDEN,
    INPUT,
    OUTPUT,
    arrow,
    box,
    canvas,
    circle,
    column,
    connect,
    label,
)
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREY, INK, ORANGE, PURPLE, subplots


def one_step() -> Picture:
    """A recurrent layer as a feedforward layer with two groups of inputs."""
    figure, axes = canvas(3.75)
    old = column(axes, 2.0, 2.35, [""] * 3, HIDDEN, gap=0.48, radius=0.18)
    inputs = column(axes, 2.0, 0.65, [""] * 2, INPUT, gap=0.48, radius=0.18)
    new = column(axes, 4.9, 1.8, [""] * 3, HIDDEN, gap=0.48, radius=0.18)
    connect(axes, old, new, colour=HIDDEN)
    connect(axes, inputs, new, colour=INPUT)
    label(axes, 1.0, 2.35, "old state\n$\\mathbf{h}_{t-1}$")
    label(axes, 1.0, 0.65, "input\n$\\mathbf{x}_t$")
    label(axes, 5.9, 1.8, "new state\n$\\mathbf{h}_t$")
    label(axes, 3.4, 2.78, "$U$", size=14)
    label(axes, 3.4, 0.62, "$W$", size=14)
    arrow(axes, (4.95, 2.55), (2.15, 3.08), bend=0.35, dashed=True)
    label(axes, 3.6, 3.55, "kept for the next step", color=GREY)
    return Picture(
        figure,
        "One step is an ordinary layer, some of whose inputs are its own last outputs.",
        "Three units for the old state and two for the input all feed three units for the "
        "new state. A dashed arrow leads from the new state back to the old.",
    )


def unrolled(tokens: Sequence[str]) -> Picture:
    """The language model over some tokens: all but the last are read."""
    steps = len(tokens) - 1
    if steps < 1:
        raise ValueError("Give at least two tokens: one to read, and one to predict.")
    figure, axes = canvas(3.9)
    pitch = 5.8 / max(steps, 4)
    size = (0.48 * pitch, 0.42)
    state = box(axes, 0.45, 1.9, r"$\mathbf{h}_0$", GREY, size)
    for t, (token, target) in enumerate(pairwise(tokens), start=1):
        x = 0.45 + pitch * t
        embedding = box(axes, x, 0.85, rf"$\mathbf{{x}}_{{{t}}}$", INPUT, size)
        old, state = state, box(axes, x, 1.9, rf"$\mathbf{{h}}_{{{t}}}$", HIDDEN, size)
        output = box(axes, x, 2.95, rf"$\mathbf{{y}}_{{{t}}}$", OUTPUT, size)
        for start, end, name, place in [
            (embedding, state, "$W$", (x + 0.17, 1.35)),
            (state, output, "$O$", (x + 0.17, 2.4)),
            (old, state, "$U$", (x - pitch / 2, 2.06)),
        ]:
            arrow(axes, start, end)
            label(axes, *place, name)
        arrow(axes, (x, 0.3), embedding)
        arrow(axes, output, (x, 3.52))
        label(axes, x, 0.18, token, weight="bold")
        label(axes, x, 3.68, target, weight="bold")
    label(axes, 0.5, 0.18, "reads", color=GREY)
    label(axes, 0.5, 3.68, "predicts", color=GREY)
    return Picture(
        figure,
        "The network unrolled in time. Every column uses the same three matrices, and "
        "each column's target is the next column's input.",
        f"A column for each of the words '{' '.join(tokens[:-1])}'. In each, an input feeds "
        "a state and the state feeds an output. Arrows join the states from left to right.",
    )


def two_routes() -> Picture:
    """The two gradients that meet at a state, and where their sum goes."""
    figure, axes = canvas(2.2)
    names = ["h}_{t-1", "z}_{t", "h}_{t", "z}_{t+1"]
    nodes = [
        box(axes, 0.6 + 1.93 * i, 0.75, rf"$\mathbf{{{name}}}$", colour, (0.75, 0.6))
        for i, (name, colour) in enumerate(zip(names, [HIDDEN, GREY] * 2, strict=True))
    ]
    forwards = ["$U$", "tanh", "$U$"]
    backwards = [r"$U^\top \delta_t$", "× slope of tanh", r"$U^\top \delta_{t+1}$"]
    for (a, b), there, back in zip(pairwise(nodes), forwards, backwards, strict=True):
        arrow(axes, (a.x + 0.4, 0.87), (b.x - 0.4, 0.87))
        arrow(axes, (b.x - 0.4, 0.62), (a.x + 0.4, 0.62), colour=PURPLE, dashed=True)
        label(axes, (a.x + b.x) / 2, 1.05, there)
        label(axes, (a.x + b.x) / 2, 0.28, back, color=PURPLE)
    x = nodes[2].x
    box(axes, x, 1.9, r"$\ell_t$", OUTPUT, (0.75, 0.42))
    arrow(axes, (x - 0.12, 1.07), (x - 0.12, 1.67))
    arrow(axes, (x + 0.12, 1.67), (x + 0.12, 1.07), colour=PURPLE, dashed=True)
    label(axes, x + 0.35, 1.4, r"$\mathbf{q}_t$", color=PURPLE)
    return Picture(
        figure,
        "Solid arrows are the forward pass and dashed arrows the backward pass. A state is "
        "used twice, so two gradients come back to it.",
        "A chain of states and scores. Dashed arrows enter the state at step t from its own "
        "loss above and from the next step on its right, and go on to the left.",
    )


def truncation() -> Picture:
    """Three chunks of three steps, with the state carried and the gradient cut."""
    figure, axes = canvas(1.75)
    places = [0.45 + 0.68 * t + 0.33 * (t // 3) for t in range(9)]
    states = [
        circle(axes, x, 0.9, rf"$\mathbf{{h}}_{t + 1}$", radius=0.2)
        for t, x in enumerate(places)
    ]
    for t, (a, b) in enumerate(pairwise(states), start=1):
        arrow(axes, a, b)
        if t % 3:
            arrow(axes, (b.x, 0.65), (a.x, 0.65), colour=PURPLE, dashed=True, bend=-0.5)
        else:
            axes.plot([(a.x + b.x) / 2] * 2, [0.1, 1.65], color=INK, lw=1, ls=":")
    for number, x in enumerate(places[1::3], start=1):
        label(axes, x, 1.45, f"chunk {number}", weight="bold")
        label(axes, x, 0.25, "gradient", color=PURPLE)
    return Picture(
        figure,
        "The state crosses the cuts and the gradient does not. The weights are updated "
        "after each chunk.",
        "Nine states in three chunks. Forward arrows join all nine, but backward arrows join "
        "only the states within a chunk.",
    )


def memory(perplexities: Mapping[int, float], unlimited: float) -> Picture:
    """Perplexity against the number of tokens that the model was allowed to read."""
    figure, axes = subplots(height=2.8)
    ks = sorted(perplexities)
    values = [perplexities[k] for k in ks]
    axes.plot(ks, values, marker="o")
    axes.axhline(unlimited, color=GREY, linestyle="--", linewidth=1.4)
    axes.annotate(
        "all the earlier text",
        (ks[0], unlimited),
        (0, 4),
        textcoords="offset points",
        color=GREY,
    )
    axes.set_xscale("log", base=2)
    axes.set_xticks(ks, map(str, ks))
    axes.set(xlabel="tokens read before predicting", ylabel="validation perplexity")
    caption = "One trained model, with its history cut short."
    near = min((perplexities[k] for k in ks if k <= 4), default=np.inf)
    if values[0] > unlimited and near < (values[0] + unlimited) / 2:
        caption += " The nearest tokens do most of the work."
    return Picture(
        figure,
        caption,
        f"Perplexity against the tokens of history, from {ks[0]} to {ks[-1]}, with a dashed "
        "line that marks unlimited history.",
    )


def gradients(curves: Mapping[str, np.ndarray], caption: str, alt: str) -> Picture:
    """The relative length of the gradient against the number of steps back."""
    figure, axes = subplots(height=3.1)
    for name, lengths in curves.items():
        axes.semilogy(lengths, label=name)
    axes.grid(axis="y")
    axes.set(xlabel="steps back in time", ylabel="relative length of gradient")
    axes.legend(loc="lower left")
    return Picture(figure, caption, alt)


def random_gradients(curves: Mapping[float, np.ndarray]) -> Picture:
    """`gradients` for random layers, by the scale of their recurrent weights."""
    ends = (f"{lengths[-1]:.0e} at scale {scale}" for scale, lengths in curves.items())
    return gradients(
        {f"scale {scale}": lengths for scale, lengths in curves.items()},
        "On this logarithmic axis a straight line means the same factor at every step.",
        f"A line for each scale of the weights starts from 1. They end at {', '.join(ends)}.",
    )


def cliff(
    cost: Callable[[float], float], clipped: Sequence[float], leap: float = np.inf
) -> Picture:
    """The cost of one unit against its bias, and the path of clipped descent.

    `leap` is the bias after one step without clipping.
    """
    reach = max(0.3, 1.1 * np.abs(clipped).max())
    biases = np.sort([*np.linspace(-reach, reach, 61), *np.linspace(-0.01, 0.01, 41)])
    curve, path = [cost(b) for b in biases], [cost(b) for b in clipped]
    figure, axes = subplots(height=3.0)
    axes.plot(biases, curve, color=GREY)
    axes.plot(clipped[1:], path[1:], "o", color=BLUE, ms=5, label="clipped")
    start, escapes = (clipped[0], path[0]), abs(leap) > reach
    axes.plot(*start, "o", color=INK, markerfacecolor="white", ms=9, zorder=5)
    arrow(axes, start, (clipped[1], path[1]), colour=BLUE, bend=-0.2)
    landing = (np.sign(leap) * reach, path[0]) if escapes else (leap, cost(leap))
    arrow(axes, start, landing, colour=ORANGE, dashed=True)
    name = "unclipped: off the page" if escapes else "unclipped"
    axes.plot([], [], "--", color=ORANGE, linewidth=1.3, label=name)
    axes.set(xlabel="bias", ylabel="cost")
    axes.legend()
    absurd = abs(leap) > 10 * reach and cost(np.sign(leap) * 0.001) < path[0]
    return Picture(
        figure,
        "Partway down a cliff, the gradient gives the right direction and an absurd distance."
        if absurd
        else "The arrows are the first step with clipping and without, and the dots the "
        "rest of the clipped descent.",
        f"The cost against the bias. From a cost of {path[0]:.2f}, the unclipped arrow "
        f"{'leaves' if escapes else 'stays in'} the plot, and clipped steps end at a cost "
        f"of {path[-1]:.2f}.",
    )
