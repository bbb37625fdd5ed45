"""Figures for chapter 9: automatic differentiation."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from nnbook.figures.diagram import HIDDEN, INPUT, OUTPUT, arrow, box, canvas, label
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    GREY,
    INK,
    PURPLE,
    SIGNED,
    WIDTH,
    scatter_classes,
    subplots,
)
from nnbook.nn import toy_data
from nnbook.nn.activations import sigmoid

# Gives, for each point, the logit of class 1 less that of class 0.
Scorer = Callable[[np.ndarray], np.ndarray]

REACH = 1.2
DATA_SETS = {
    "XOR": toy_data.xor_points,
    "circles": toy_data.circles,
    "spirals": toy_data.spirals,
}


def layer_graph(examples: int, inputs: int, units: int) -> Picture:
    """The graph that X @ W.T + b records, with the shape of every node."""
    figure, axes = canvas(height=2.7)
    size = (1.1, 0.62)
    X = box(axes, 0.7, 2.2, f"X\n{examples, inputs}", INPUT, size)
    W = box(axes, 0.7, 1.3, f"W\n{units, inputs}", INPUT, size)
    b = box(axes, 0.7, 0.4, f"b\n{(units,)}", INPUT, size)
    turned = box(axes, 2.55, 1.3, f"W.T\n{inputs, units}", HIDDEN, size)
    product = box(axes, 4.4, 1.75, f"X @ W.T\n{examples, units}", HIDDEN, size)
    Z = box(axes, 6.2, 1.3, f"X @ W.T + b\n{examples, units}", OUTPUT, (1.35, 0.62))
    for start, end in [(W, turned), (turned, product), (product, Z)]:
        arrow(axes, start, end)
    arrow(axes, X, product, bend=-0.08)
    arrow(axes, b, Z, bend=0.12)
    return Picture(
        figure,
        "A whole layer for a whole batch is six nodes, each shown with its shape. A wider "
        "layer or a larger batch would change the shapes and leave the graph as it is.",
        "A graph with three leaves, X, W and b. W is transposed, X is multiplied by the "
        "transpose, and b is added to the product.",
    )


def _row(axes: Axes, x: float, y: float, values: np.ndarray, colour: str) -> None:
    for i, value in enumerate(values):
        offset = 0.52 * (i - (len(values) - 1) / 2)
        box(axes, x + offset, y, f"{value:g}", colour, (0.46, 0.36))


def copies_and_sums(b: np.ndarray, upstream: np.ndarray) -> Picture:
    """A bias copied into every row, and the copies' gradients added up again."""
    rows, columns = upstream.shape
    b, copies = np.ravel(b), np.broadcast_to(b, upstream.shape)
    shared = len(b) < columns  # one number serves every column
    gradient = upstream.sum(axis=None if shared else 0, keepdims=True)[0]
    # The sheet grows downwards and sideways to hold a larger table.
    extra, half = 0.45 * max(rows - 3, 0), 0.26 * max(columns - 2, 0)
    figure, axes = canvas(height=2.9 + extra, width=WIDTH + 4 * half)
    heights = 1.2 + extra - 0.45 * np.arange(rows)
    for x, heading, top, name in [
        (1.9 + half, "Forward: copy", b, "b"),
        (5.4 + 3 * half, "Backward: add up", gradient, "its\ngradient"),
    ]:
        forward, left = name == "b", x - 0.7 - half
        label(axes, x, 2.7 + extra, heading, weight="bold")
        _row(axes, x, 2.2 + extra, top, INPUT if forward else PURPLE)
        label(axes, left, 2.2 + extra, name, ha="right", color=GREY)
        for y, row in zip(heights, copies if forward else upstream, strict=True):
            _row(axes, x, y, row, HIDDEN if forward else PURPLE)
        below = "one copy\nfor each\nexample" if forward else "upstream\ngradient"
        label(axes, left, heights.mean(), below, ha="right", color=GREY)
        for offset in 0.52 * (np.arange(columns) - (columns - 1) / 2):
            entry = x if shared else x + offset, 1.98 + extra
            column = x + offset, 1.42 + extra
            arrow(axes, *((entry, column) if forward else (column, entry)))
    used, summed = (
        ("The one entry of the bias is used in every row and column", "the whole")
        if shared
        else ("Each entry of the bias is used once in every row", "its column")
    )
    return Picture(
        figure,
        f"{used}, so its gradient is the sum of {summed} of the upstream gradient.",
        "On the left a bias is copied into every row of a table. On the right the columns "
        "of a table of gradients are added up into one row.",
    )


def shares(x: float) -> Picture:
    """The backward walk through u = x * x, y = u * u + u."""
    u = x * x
    to_u = 2 * u + 1
    figure, axes = canvas(height=2.75)
    nodes = []
    for place, text, colour, gradient in [
        (0.6, f"x\n{x:g}", INPUT, 2 * x * to_u),
        (2.5, f"u = x * x\n{u:g}", HIDDEN, to_u),
        (4.4, f"s = u * u\n{u * u:g}", HIDDEN, 1),
        (6.3, f"y = s + u\n{u * u + u:g}", OUTPUT, 1),
    ]:
        nodes.append(box(axes, place, 1.15, text, colour, (1.0, 0.62)))
        label(axes, place, 0.3, f"gradient\n{gradient:g}", color=PURPLE, weight="bold")
    for start, end, share, bend in [
        (3, 2, 1, 0.0),
        (3, 1, 1, 0.65),
        (2, 1, u, 0.3),
        (2, 1, u, -0.3),
        (1, 0, x * to_u, 0.3),
        (1, 0, x * to_u, -0.3),
    ]:
        arrow(axes, nodes[start], nodes[end], f"{share:g}", colour=PURPLE, bend=bend)
    return Picture(
        figure,
        "The walk goes from right to left, and each arrow carries one share. The node u "
        "must wait for all three of its shares before it sends anything on.",
        f"Four nodes, x, u, s and y. Shares of 1, {u:g} and {u:g} arrive at u, and two "
        f"shares of {x * to_u:g} arrive at x.",
    )


def _reach(points: np.ndarray) -> float:
    return max(REACH, float(np.abs(points).max()))


def _draw_plane(axes: Axes, points: np.ndarray, labels: np.ndarray) -> None:
    scatter_classes(axes, points, labels, size=16)
    reach = _reach(points)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1], xlabel="$x_1$")


def decision_map(
    scorer: Scorer, points: np.ndarray, labels: np.ndarray, caption: str
) -> Picture:
    """Shade the plane by the class that a model prefers, and draw the boundary."""
    figure, axes = subplots(height=3.6, width=4.2)
    ticks = np.linspace(-_reach(points), _reach(points), 120)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    scores = scorer(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    axes.pcolormesh(ticks, ticks, sigmoid(scores), cmap=SIGNED, vmin=-1, vmax=2)
    if scores.min() < 0 < scores.max():
        axes.contour(ticks, ticks, scores, [0], colors=INK, linewidths=1.3)
    _draw_plane(axes, points, labels)
    axes.set_ylabel("$x_2$")
    return Picture(
        figure,
        caption,
        "Blue circles and orange squares in a plane that is shaded by the class that the "
        "network prefers, with a line along the decision boundary.",
    )


def playground() -> LiveFigure:
    """A network that the reader designs, and that trains in the page."""
    figure, panels = subplots(1, len(DATA_SETS), height=2.7, sharey=True)
    sets: dict[str, dict[str, dict[str, np.ndarray]]] = {}
    for axes, (name, make) in zip(panels, DATA_SETS.items(), strict=True):
        rng = np.random.default_rng(0)
        parts = {"train": make(200, rng), "validation": make(100, rng)}
        sets[name] = {
            part: {"points": X, "labels": t} for part, (X, t) in parts.items()
        }
        _draw_plane(axes, *parts["train"])
        axes.set_title(name)
    panels[0].set_ylabel("$x_2$")
    still = Picture(
        figure,
        "The playground. Filled marks are training examples and hollow ones are for "
        "validation. Blue shading is a positive value or a vote for the blue class, and "
        "orange a negative value or a vote for the orange class.",
        "A playground for training a small network on three data sets: four clouds in an "
        "XOR pattern, a disc inside a ring, and two spirals.",
    )
    return LiveFigure("playground", {"sets": sets, "batchSize": 20}, still, digits=3)
