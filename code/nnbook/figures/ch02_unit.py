"""Figures for chapter 2: the unit."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREY, INK, ORANGE, subplots, tint
from nnbook.nn import activations
from nnbook.nn.unit import unit, weighted_sum

_Z = np.linspace(-6, 6, 601)
# The slopes of sigmoid and tanh are equal where cosh(z) = 2 cosh(z / 2).
_CROSSING = 2 * float(np.arccosh((1 + np.sqrt(3)) / 2))


def anatomy() -> Picture:
    """The parts of a unit, named."""
    figure = _draw_unit(
        inputs=["$x_1$", "$x_2$", "$x_3$"],
        weights=["$w_1$", "$w_2$", "$w_3$"],
        texts={"b": "$b$", "z": "$z$", "g": "$g$", "y": "$y$"},
    )
    return Picture(
        figure,
        caption="A unit works in two steps. It adds up its weighted inputs and its bias to get "
        "the score z, then passes z through the activation function g.",
        alt="Arrows labelled w1, w2 and w3 lead from three inputs to a circle that sums them. "
        "The bias b enters from above. The sum z goes to a box marked g, which gives the output y.",
    )


def _draw_unit(
    inputs: Sequence[str], weights: Sequence[str], texts: dict[str, str]
) -> Figure:
    height = max(2.9, 0.44 + 0.82 * len(inputs))
    level = height / 2 + 0.15
    figure, axes = diagram.canvas(height=height, width=6.4)
    total = diagram.circle(axes, 2.8, level, r"$\Sigma$", radius=0.33)
    sources = diagram.column(
        axes, 0.6, level, inputs, diagram.INPUT, gap=0.82, radius=0.27
    )
    for source, weight in zip(sources, weights, strict=True):
        diagram.arrow(axes, source, total, weight, at=0.42, dashed=weight[0] == "-")
    diagram.label(axes, 2.8, level + 1.1, f"bias {texts['b']}")
    diagram.arrow(axes, (2.8, level + 0.95), total)
    activation = diagram.box(axes, 4.4, level, texts["g"], size=(0.9, 0.6))
    diagram.arrow(axes, total, activation)
    diagram.label(axes, 3.52, level + 0.2, texts["z"])
    output = diagram.circle(axes, 5.8, level, texts["y"], diagram.OUTPUT, radius=0.3)
    diagram.arrow(axes, activation, output)
    parts = {
        0.6: "inputs",
        1.55: "weights",
        2.8: "weighted sum",
        4.4: "activation",
        5.8: "output",
    }
    for x, name in parts.items():
        diagram.label(axes, x, 0.2, name, color=GREY)
    return figure


def contributions(
    x: np.ndarray, w: np.ndarray, b: float, names: Sequence[str]
) -> Picture:
    """The terms of a weighted sum, laid end to end. Names that do not fit give way to numbers."""
    if len(names) != len(x):
        names = [f"input {i + 1}" for i in range(len(x))]
    terms = np.append(w * x, b)
    z = terms.sum()
    sums = [f"{wi:g} × {xi:g} = {wi * xi:z.2f}" for wi, xi in zip(w, x, strict=True)]
    figure, axes = subplots(height=1.6 + 0.3 * len(x))
    bars = axes.barh(
        [*names, "bias", "score z"],
        [*terms, z],
        left=[*(terms.cumsum() - terms), 0],
        color=[*[tint(BLUE, 0.55)] * len(w), tint(GREY, 0.55), BLUE],
    )
    # Text goes on the right even of a negative bar, since the names are on the left.
    for row, text in enumerate([*sums, f"{b:g}", f"{z:.2f}"]):
        end = bars[row].get_bbox().xmax, row
        axes.annotate(text, end, (5, 0), textcoords="offset points", va="center")
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel("running total")
    return Picture(
        figure,
        caption="Each bar starts where the one above it stopped. An input counts for its weight "
        "times its value, so a large weight on a small input may add very little.",
        alt=f"Bars of lengths {', '.join(f'{term:.2f}' for term in terms)} laid end to end, "
        f"and beneath them one bar for their total, {z:.2f}.",
    )


def sigmoid_and_step(z: float) -> Picture:
    """The sigmoid as a softened step, with one score marked."""
    y = activations.sigmoid(z)
    figure, axes = subplots(height=2.9)
    reach = max(6, 1.6 * abs(z))
    scores = np.linspace(-reach, reach, 601)
    axes.plot(scores, activations.sigmoid(scores), label="sigmoid")
    axes.plot(scores, activations.step(scores), label="step", linewidth=1.6)
    axes.plot([z, z, -reach], [-0.05, y, y], ":", color=GREY, linewidth=1.3)
    axes.plot(z, y, "o", color=INK)
    axes.annotate(
        f"σ({z:.2f}) = {y:.2f}", (z, float(y)), (10, -10), textcoords="offset points"
    )
    axes.set(
        xlabel="score z", ylabel="output y", xlim=(-reach, reach), ylim=(-0.05, 1.05)
    )
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc="lower right")
    return Picture(
        figure,
        caption="The sigmoid agrees with the step far from zero and replaces its jump with a "
        "ramp. It crosses one half exactly where the step jumps.",
        alt="An S-shaped curve rises from 0 to 1, through one half at z = 0, where a dashed step "
        f"jumps. A dot on the curve marks the score {z:.2f} and its output {y:.2f}.",
    )


def gallery() -> Picture:
    """The five activations on the same axes."""
    functions = {
        "identity": activations.identity,
        "step": activations.step,
        "sigmoid": activations.sigmoid,
        "tanh": activations.tanh,
        "ReLU": activations.relu,
    }
    figure, panels = subplots(1, 5, height=2.2, sharey=True)
    for axes, (name, function) in zip(panels, functions.items(), strict=True):
        axes.plot(_Z, function(_Z))
        axes.set(title=name, xlabel="z", xlim=(-4, 4), ylim=(-2, 2), xticks=[-3, 0, 3])
        axes.grid()
    panels[0].set(ylabel="g(z)", yticks=[-2, -1, 0, 1, 2])
    return Picture(
        figure,
        caption="Five activation functions at one scale. The middle three are bounded on both "
        "sides; ReLU has a floor but no ceiling.",
        alt="Five small plots: a diagonal line, a jump from 0 to 1, a gentle S from 0 to 1, a "
        "steeper S from −1 to 1, and a line that is flat at 0 and then rises diagonally.",
    )


def slopes(crossing: float = _CROSSING) -> Picture:
    """The slopes of sigmoid, tanh and ReLU, and where the first two cross."""
    figure, axes = subplots(height=3.1)
    axes.axvspan(-crossing, crossing, color=tint(ORANGE, 0.12))
    axes.plot(_Z, activations.sigmoid_slope(_Z), label="sigmoid")
    axes.plot(_Z, activations.tanh_slope(_Z), label="tanh")
    axes.plot(_Z, activations.relu_slope(_Z), label="ReLU")
    axes.text(0, 1.1, "tanh steeper than sigmoid", ha="center", size=10)
    axes.set(xlabel="score z", ylabel="slope g′(z)", xlim=(-6, 6), ylim=(-0.03, 1.2))
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc="upper left")
    return Picture(
        figure,
        caption="Sigmoid and tanh respond only near zero, and tanh is the steeper of the two "
        "only inside the shaded band. ReLU keeps a slope of 1 for every positive score.",
        alt="Two bell-shaped slopes centred on zero: tanh's is narrow and peaks at 1, the "
        f"sigmoid's is wide and peaks at 0.25. They cross at ±{crossing:.2f}. ReLU's slope "
        "jumps from 0 to 1 at zero and stays there.",
    )


def live_unit(x: np.ndarray, w: np.ndarray, b: float) -> LiveFigure:
    """One unit whose weights, bias and activation the reader sets."""
    z, y = weighted_sum(x, w, b), unit(x, w, b, activations.sigmoid)
    still = Picture(
        _draw_unit(
            inputs=[f"{value:g}" for value in x],
            weights=[f"{value:g}" for value in w],
            texts={"b": f"{b:g}", "z": f"{z:.2f}", "g": "sigmoid", "y": f"{y:.2f}"},
        ),
        caption="The weights and the bias decide the score. The activation decides what output "
        "that score becomes. A negative weight is drawn dashed.",
        alt=f"A unit with {len(x)} weighted inputs and a bias. At first its score is {z:.2f}, "
        f"which the sigmoid turns into the output {y:.2f}.",
    )
    return LiveFigure("unit", {"x": x, "w": w, "b": b}, still)
