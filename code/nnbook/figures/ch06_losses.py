"""Figures for chapter 6: losses."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREY, INK, ORANGE, PURPLE, subplots
from nnbook.nn import losses
from nnbook.nn.activations import sigmoid
from nnbook.nn.metrics import accuracy

_PROBABILITIES = np.linspace(0.001, 0.999, 999)


def loss_and_cost() -> Picture:
    """The route from three examples to one number."""
    figure, axes = diagram.canvas(height=3.1, width=6.6)
    model = diagram.box(axes, 1.75, 1.65, "model with\nparameters\nθ", size=(1.15, 2.3))
    cost = diagram.circle(axes, 6.0, 1.65, "$L$", PURPLE, radius=0.32)
    for r, height in enumerate([2.45, 1.65, 0.85], start=1):
        x = diagram.circle(axes, 0.45, height, rf"$\mathbf{{x}}_{r}$", diagram.INPUT)
        y = diagram.circle(axes, 3.05, height, f"$y_{r}$", diagram.OUTPUT)
        text = rf"$\ell_{r}$: compare with $t_{r}$"
        loss = diagram.box(axes, 4.5, height, text, PURPLE, size=(1.65, 0.48))
        diagram.arrow(axes, x, (model.x - 0.58, height))
        diagram.arrow(axes, (model.x + 0.58, height), y)
        diagram.arrow(axes, y, loss)
        diagram.arrow(axes, (loss.x + 0.83, height), cost)
    for across, name in {
        0.45: "inputs",
        3.05: "outputs",
        4.5: "losses",
        6.0: "cost",
    }.items():
        diagram.label(axes, across, 0.25, name, color=GREY)
    return Picture(
        figure,
        caption="Each example has its own loss, and the cost is their mean. The model never "
        "receives the targets: they come in only when its outputs are marked.",
        alt="Three inputs pass through one model to give three outputs. Each output is compared "
        "with its target to give a loss, and the three losses join in one circle, the cost L.",
    )


def least_absolute_line(x: np.ndarray, t: np.ndarray) -> tuple[float, float]:
    """The weight and bias with the least absolute error. Some best line joins two points."""
    lines = []
    for i, j in combinations(range(len(x)), 2):
        if x[i] != x[j]:
            w = (t[j] - t[i]) / (x[j] - x[i])
            lines.append((w, t[i] - w * x[i]))
    return min(
        lines, key=lambda line: losses.absolute_error(line[0] * x + line[1], t).sum()
    )


def live_line(x: np.ndarray, t: np.ndarray) -> LiveFigure:
    """A line to fit by hand. The last point is an outlier that the reader can drag."""
    if len(x) != len(t) or len(set(x)) < 2:
        raise ValueError(
            "A line needs takings for each film, and at least two different values of x."
        )
    figure, axes = subplots(height=3.2)
    ends = np.array([min(0, x.min() - 1), max(9, 1.1 * x.max())])
    heights = min(0, t.min() - 1), max(10, 1.2 * t.max())
    best = {
        "squared": tuple(np.polyfit(x, t, 1)),
        "absolute": least_absolute_line(x, t),
    }
    for name, (w, b) in best.items():
        axes.plot(ends, w * ends + b, label=f"least {name} error")
    axes.plot(x, t, "o", color=INK)
    gaps = np.abs(np.polyval(best["absolute"], x) - t)
    flop = (
        t[-1] < np.polyval(best["absolute"], x[-1])
        and gaps[-1] > 3 * gaps[:-1].max() + 1e-9
    )
    last = "flop" if flop else "last"
    axes.annotate(f"the {last}", (x[-1], t[-1]), (-60, -4), textcoords="offset points")
    axes.set(xlabel="advertising x", ylabel="takings", xlim=ends, ylim=heights)
    axes.legend(loc="upper left")
    still = Picture(
        figure,
        caption="One flop tilts the line with the least squared error away from all the other "
        "films. The line with the least absolute error stays with the majority."
        if flop
        else "Each loss has its own best line. Drag the last film to see which follows it.",
        alt=f"{len(x)} points and two lines. The best line has slope {best['absolute'][0]:.2f} "
        f"under absolute error, and {best['squared'][0]:.2f} under squared error.",
    )
    data = {"x": x, "t": t, "across": ends, "up": heights, "last": last}
    return LiveFigure("line-fit", data, still)


def live_one_weight(x: np.ndarray, t: np.ndarray, b: float) -> LiveFigure:
    """The share of mistakes and the cost of a sigmoid unit, as its one weight moves."""
    weights = np.linspace(0, 5, 1001)
    wrong = [1 - accuracy(w * x + b, t) for w in weights]
    costs = [
        losses.binary_cross_entropy_from_logits(w * x + b, t).mean() for w in weights
    ]
    figure, axes = subplots(height=3.0)
    axes.plot(weights, costs, label="cost")
    axes.plot(weights, wrong, label="share wrong")
    top = max(1.3, 2 * min(costs))
    axes.set(xlabel="weight w", xlim=(0, 5), ylim=(0, top))
    axes.legend(loc="upper center")
    still = Picture(
        figure,
        caption="The share of wrong verdicts moves only when the boundary crosses a review. "
        "The cost responds to every change in the weight.",
        alt="As a weight goes from 0 to 5, the share of wrong verdicts stays flat or jumps, "
        f"while the cost is a smooth curve, lowest at {weights[np.argmin(costs)]:.1f}.",
    )
    return LiveFigure("one-weight", {"x": x, "t": t, "b": b, "top": top}, still)


def live_probability(y: float) -> LiveFigure:
    """Binary cross-entropy against the predicted probability, for either label."""
    if not 0 <= y <= 1:
        raise ValueError(f"A probability lies between 0 and 1, and {y} does not.")
    figure, axes = subplots(height=3.0)
    for label in (1, 0):
        labels = np.full(_PROBABILITIES.shape, label)
        each = losses.binary_cross_entropy(_PROBABILITIES, labels)
        axes.plot(_PROBABILITIES, each, label=f"label {label}")
    axes.set(
        xlabel="y, the probability of label 1", ylabel="loss", xlim=(0, 1), ylim=(0, 7)
    )
    axes.legend(loc="upper center")
    still = Picture(
        figure,
        caption="The loss is zero for certainty in the right label, and climbs without limit "
        "as the model grows certain of the wrong one.",
        alt="Two mirror-image curves cross at a probability of one half and a loss of 0.693. "
        "That for label 1 soars as y nears 0, and that for label 0 as y nears 1.",
    )
    return LiveFigure("probability-loss", {"y": y}, still)


def likelihood_and_cost(t: np.ndarray) -> Picture:
    """Both measures for a model that gives every example the same probability."""
    if len(t) == 0:
        raise ValueError("A likelihood needs at least one review to explain.")
    y = _PROBABILITIES
    costs = np.array(
        [losses.binary_cross_entropy(np.full(len(t), p), t).mean() for p in y]
    )
    best = costs.argmin()
    figure, panels = subplots(1, 2, height=2.7)
    curves = {"Likelihood": np.exp(-len(t) * costs), "Cost": costs}
    if len(t) * costs[best] > 600:  # too near the smallest float to be drawn
        relative = np.exp(len(t) * (costs[best] - costs))
        curves = {"Likelihood ÷ its peak": relative, "Cost": costs}
    for axes, (title, curve) in zip(panels, curves.items(), strict=True):
        axes.plot(y, curve)
        axes.plot([y[best]] * 2, [0, curve[best]], ":", color=GREY, linewidth=1.3)
        axes.plot(y[best], curve[best], "o", color=ORANGE)
        axes.set(title=title, xlabel="y, the probability of label 1", xlim=(0, 1))
        axes.set(xticks=[0, y[best], 1], ylim=(0, None))
    panels[1].set_ylim(0, 3)
    return Picture(
        figure,
        caption="The top of the likelihood and the bottom of the cost are at the same place, "
        f"y = {np.mean(t):.3g}.",
        alt=f"On the left the likelihood has its peak at {np.mean(t):.3g}. On the right "
        "the cost has its lowest point at the same probability.",
    )


def losses_of_a_score() -> Picture:
    """Four ways to mark a score whose label is 1."""
    z = np.linspace(-4, 4, 801)
    t = np.ones_like(z)
    figure, axes = subplots(height=3.3)
    axes.plot(z, losses.binary_cross_entropy_from_logits(z, t), label="cross-entropy")
    axes.plot(z, losses.hinge(z, t), label="hinge")
    axes.plot(z, losses.squared_error(sigmoid(z), t), label="squared error of σ(z)")
    axes.plot(z, z <= 0, label="1 if wrong, 0 if right")
    axes.set(ylabel="loss", xlim=(-4, 4), ylim=(-0.08, 4))
    axes.set_xlabel(
        "← sure and wrong          signed score sz          sure and right →"
    )
    axes.legend(loc="upper right")
    return Picture(
        figure,
        caption="On the left, where the model is badly wrong, hinge and cross-entropy still "
        "slope towards the right answer. The other two are flat there, or nearly so.",
        alt="Four losses fall from left to right. Hinge is a straight ramp that reaches zero at "
        "1, and cross-entropy is a rounded ramp. Squared error and the count level off at 1.",
    )


def cost_by_boldness(
    boldness: Sequence[float], training: Sequence[float], validation: Sequence[float]
) -> Picture:
    """The training and validation costs of models that differ only in confidence."""
    boldness, training, validation = zip(
        *sorted(zip(boldness, training, validation, strict=True)), strict=True
    )
    positive = boldness[0] > 0
    figure, axes = subplots(height=3.0)
    axes.plot(boldness, training, marker="o", color=BLUE, label="training")
    axes.plot(boldness, validation, "s--", color=ORANGE, label="validation")
    axes.axhline(np.log(2), color=GREY, linestyle=":", linewidth=1.3)
    axes.text(boldness[0], np.log(2) + 0.03, "always saying 0.5", color=GREY, size=10)
    axes.set(xlabel="boldness", ylabel="cost", xscale="log" if positive else "linear")
    axes.set_ylim(0, max(1, 1.1 * max(*training, *validation)))
    axes.set_xticks(boldness, [f"{value:g}" for value in boldness])
    axes.minorticks_off()
    axes.legend(loc="best")
    seen, unseen = (boldness[np.argmin(costs)] for costs in (training, validation))
    lowest = (
        f"The training cost is lowest at a boldness of {seen:g}, "
        f"and the validation cost at {unseen:g}."
    )
    return Picture(
        figure,
        caption="All these models give the same verdicts. The training sentences reward a "
        "confidence that new sentences do not bear out."
        if positive and seen > unseen
        else lowest,
        alt=f"Two curves of cost against boldness. {lowest}",
    )
