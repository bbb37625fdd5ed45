"""Figures for chapter 8: backpropagation."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import GREY, SIGNED, scatter_classes, subplots

_BACKWARD = "#a85c00"  # the book's orange, deepened so that small text can be read

Numbers = Mapping[str, float]
# Each node's formula and position. A formula with no "=" belongs to a leaf.
Layout = Mapping[str, tuple[str, float, float]]


def _written(value: float) -> str:
    return diagram.written(round(value, 3))


def _nodes(
    axes: Axes, layout: Layout, values: Numbers, gradients: Numbers
) -> dict[str, diagram.Node]:
    """Draw a box for each node, holding its formula, its value and its gradient."""
    nodes = {}
    for name, (formula, x, y) in layout.items():
        colour = diagram.HIDDEN if "=" in formula else diagram.INPUT
        nodes[name] = diagram.box(axes, x, y, colour=colour, size=(1.2, 0.8))
        diagram.label(axes, x, y + 0.24, f"${formula}$", size=12)
        diagram.label(axes, x, y - 0.01, f"value {_written(values[name])}")
        if name in gradients:
            gradient = f"grad {_written(gradients[name])}"
            diagram.label(axes, x, y - 0.24, gradient, color=_BACKWARD, weight="bold")
    return nodes


def _send_back(
    axes: Axes,
    user: diagram.Node | diagram.Point,
    source: diagram.Node | diagram.Point,
    text: str = "",
    bend: float = 0.0,
) -> None:
    diagram.arrow(axes, user, source, text, colour=_BACKWARD, dashed=True, bend=bend)


_UNIT: Layout = {
    "w": ("w", 0.7, 3.1),
    "x": ("x", 0.7, 1.8),
    "p": ("p = wx", 2.8, 3.1),
    "b": ("b", 2.8, 1.8),
    "z": ("z = p + b", 4.9, 3.1),
    "y": (r"y = \sigma(z)", 4.9, 1.8),
    "loss": (r"\ell = (y - t)^2", 4.9, 0.5),
}
_UNIT_EDGES = [
    ("w", "p"),
    ("x", "p"),
    ("p", "z"),
    ("b", "z"),
    ("z", "y"),
    ("y", "loss"),
]


def unit_forward(values: Numbers) -> Picture:
    """The graph of a sigmoid unit and its loss, with the value of each node."""
    figure, axes = diagram.canvas(height=3.6, width=5.8)
    nodes = _nodes(axes, _UNIT, values, {})
    for source, user in _UNIT_EDGES:
        diagram.arrow(axes, nodes[source], nodes[user])
    return Picture(
        figure,
        caption="The forward pass. The green leaves are given, and each blue node is one "
        "operation on the nodes that point to it.",
        alt="A graph in which w and x lead to their product p, p and b lead to their sum z, "
        f"z leads to the output y, and y to the loss, {values['loss']:.3f}.",
    )


def unit_backward(values: Numbers, slopes: Numbers, gradients: Numbers) -> Picture:
    """The same graph, with each node's gradient and the slope on the arrow into it."""
    figure, axes = diagram.canvas(height=3.6, width=5.8)
    nodes = _nodes(axes, _UNIT, values, gradients)
    for source, user in _UNIT_EDGES:
        start, end = nodes[user], nodes[source]
        _send_back(axes, start, end)
        dx, dy = (0.45, 0) if start.x == end.x else (0, 0.15)
        if start.x != end.x and start.y != end.y:
            dx, dy = -0.25, 0.12
        x, y = (start.x + end.x) / 2 + dx, (start.y + end.y) / 2 + dy
        diagram.label(axes, x, y, f"× {_written(slopes[source])}", color=_BACKWARD)
    return Picture(
        figure,
        caption="The backward pass. Start from the loss, at the bottom right, and multiply "
        "by the local slope on each dashed arrow to get the next gradient.",
        alt="The same graph with its arrows reversed. The gradient is 1 at the loss, "
        f"{gradients['z']:.3f} at z and at b, and {gradients['w']:.3f} at w.",
    )


def used_twice(values: Numbers, gradients: Numbers) -> Picture:
    """The shares of gradient in the graph of u = x·x, s = u·u, y = s + u."""
    figure, axes = diagram.canvas(height=2.25, width=6.8)
    formulas = {
        "x": "x",
        "u": r"u = x \cdot x",
        "s": r"s = u \cdot u",
        "y": "y = s + u",
    }
    layout = {
        name: (formula, 0.65 + 1.83 * i, 0.65)
        for i, (name, formula) in enumerate(formulas.items())
    }
    nodes = _nodes(axes, layout, values, gradients)
    for user, source in [("u", "x"), ("s", "u")]:
        share = _written(gradients[user] * values[source])
        start, end = nodes[user].x - 0.6, nodes[source].x + 0.6
        for y in (0.38, 0.8):
            _send_back(axes, (start, y), (end, y))
            diagram.label(axes, (start + end) / 2, y + 0.14, share, color=_BACKWARD)
    whole = _written(gradients["y"])
    _send_back(axes, nodes["y"], nodes["s"])
    middle = (nodes["y"].x + nodes["s"].x) / 2
    diagram.label(axes, middle, 0.79, whole, color=_BACKWARD)
    _send_back(axes, nodes["y"], nodes["u"], whole, bend=0.65)
    return Picture(
        figure,
        caption="Here each arrow is labelled with the share that it carries. A node's "
        "gradient is the sum of the shares that reach it: three for u, and two for x.",
        alt="Four nodes x, u, s and y. Two arrows from s and one from y run back to u, whose "
        f"gradient is {gradients['u']:g}. Two run from u to x, whose gradient is "
        f"{gradients['x']:g}.",
    )


def live_graph(w: float, x: float) -> LiveFigure:
    """Step through both passes of u = wx, s = g(u), y = s + u."""
    u = w * x
    values = {"w": w, "x": x, "u": u, "s": u**2, "y": u**2 + u}
    total = 2 * u + 1
    gradients = {"y": 1, "s": 1, "u": total, "w": total * x, "x": total * w}
    layout = {
        "w": ("w", 0.7, 1.9),
        "x": ("x", 0.7, 0.5),
        "u": ("u = wx", 2.4, 1.2),
        "s": ("s = u^2", 4.1, 1.9),
        "y": ("y = s + u", 5.8, 1.2),
    }
    figure, axes = diagram.canvas(height=2.4, width=6.5)
    nodes = _nodes(axes, layout, values, gradients)
    for source, user in [("w", "u"), ("x", "u"), ("u", "s"), ("s", "y"), ("u", "y")]:
        diagram.arrow(axes, nodes[source], nodes[user])
    still = Picture(
        figure,
        caption="Values flow from the leaves to y, and gradients flow back. Because u is "
        "used twice, its gradient arrives in two shares.",
        alt="A graph in which w and x lead to their product u, which leads to y both "
        "directly and through s. Each node shows its value and its gradient.",
    )
    return LiveFigure("backprop", {"w": w, "x": x}, still)


def network_passes() -> Picture:
    """Both passes of the two-layer network, with the shape of every array."""
    stages = [
        ("X", "(m, n)", ""),
        ("Z^{(1)}", "(m, d)", r"XW^\top + \mathbf{b}"),
        ("H", "(m, d)", r"\tanh"),
        ("Z^{(2)}", "(m, K)", r"HU^\top + \mathbf{c}"),
    ]
    parameters = {
        1: [("W", "(d, n)"), (r"\mathbf{b}", "(d,)")],
        3: [("U", "(K, d)"), (r"\mathbf{c}", "(K,)")],
    }
    figure, axes = diagram.canvas(height=4.9, width=6.2)

    def array(x: float, y: float, text: str, colour: str) -> diagram.Node:
        node = diagram.box(axes, x, y, colour=colour, size=(1.3, 0.4))
        diagram.label(axes, x, y, text, size=12)
        return node

    def gradient(x: float, y: float, name: str, shape: str) -> diagram.Node:
        node = diagram.box(axes, x, y, colour=diagram.OUTPUT, size=(1.6, 0.4))
        diagram.label(axes, x, y, rf"$\partial L/\partial {name}$  {shape}")
        return node

    heights = [4.2, 3.25, 2.3, 1.35]
    above = None
    for (name, shape, rule), y in zip(stages, heights, strict=True):
        colour = diagram.HIDDEN if rule else diagram.INPUT
        node = array(0.75, y, f"${name}$  {shape}", colour)
        if above:
            diagram.arrow(axes, above, node)
            diagram.label(axes, 0.85, y + 0.47, f"${rule}$", ha="left")
        above = node
    cost = diagram.box(axes, 1.95, 0.3, "cost $L$", size=(1.0, 0.4))
    diagram.arrow(axes, node, cost)
    diagram.label(axes, 1.2, 0.62, "softmax, then\ncross-entropy", ha="right", size=10)

    below = cost
    rules = {1: r"$\odot\ (1 - H \odot H)$", 2: "times $U$"}
    for i in (3, 2, 1):
        node = gradient(3.0, heights[i], *stages[i][:2])
        _send_back(axes, below, node)
        x, rule = (3.1, rules[i]) if i in rules else (2.75, "$(Y - T)\\,/\\,m$")
        diagram.label(axes, x, heights[i] - 0.5, rule, ha="left", color=_BACKWARD)
        for (name, shape), dy in zip(parameters.get(i, []), (0.3, -0.3), strict=False):
            _send_back(axes, node, gradient(5.35, heights[i] + dy, name, shape))
        below = node
    diagram.label(axes, 0.75, 4.7, "forward", weight="bold")
    diagram.label(axes, 3.0, 4.7, "backward", weight="bold", color=_BACKWARD)
    diagram.label(axes, 5.35, 4.7, "for the update", weight="bold", color=GREY)
    return Picture(
        figure,
        caption="Down the left and up the middle. Every gradient has the shape of the array "
        "that it belongs to, and the parameters' gradients branch off on the way.",
        alt="The arrays X, Z1, H and Z2 lead down to the cost. Their gradients lead back up "
        "beside them, with branches to the gradients of U and c, and then of W and b.",
    )


def xor_learned(
    X: np.ndarray,
    t: np.ndarray,
    costs: Sequence[float],
    probability: Callable[[np.ndarray], np.ndarray],
) -> Picture:
    """The cost during training, and the trained network's probability of class 1."""
    figure, (curve, plane) = subplots(1, 2, height=2.9, width_ratios=[1.15, 1])
    curve.plot(costs)
    curve.axhline(np.log(2), color=GREY, linestyle=":", linewidth=1.2)
    curve.text(len(costs), np.log(2) + 0.02, "guessing", ha="right", color=GREY)
    curve.set(xlabel="step $k$", ylabel="cost $L$", ylim=(0, 1.1 * max(*costs, 0.8)))

    side = np.linspace(-0.4, 1.4, 91)
    x1, x2 = np.meshgrid(side, side)
    y = probability(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    levels = np.linspace(0, 1, 11)
    shading = plane.contourf(x1, x2, y, levels, cmap=SIGNED, vmin=-0.6, vmax=1.6)
    plane.contour(x1, x2, y, [0.5], colors=GREY, linewidths=1.2)
    scatter_classes(plane, X, t, size=110)
    plane.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[0, 1], yticks=[0, 1])
    figure.colorbar(shading, ticks=[0, 0.5, 1], label="probability of class 1")
    right = np.sum((probability(X) > 0.5) == t)
    outcome = (
        "The network's boundaries part the blue circles from the orange squares."
        if right == len(t)
        else f"The network gets only {right} of the {len(t)} examples right."
    )
    course = f"The cost goes from {costs[0]:.2f} to {costs[-1]:.2f}."
    return Picture(
        figure,
        caption=f"{course} {outcome}",
        alt=f"On the left, the cost at each step. {course} On the right, the examples on a "
        f"map of the network's output. {outcome}",
    )
