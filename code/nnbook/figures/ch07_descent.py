"""Figures for chapter 7: gradient descent."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from nnbook.figures import diagram
from nnbook.figures.ch07_descent_surfaces import Cost
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    scatter_classes,
    subplots,
    tint,
)
from nnbook.nn.activations import sigmoid

Range = tuple[float, float]
Path = Sequence[np.ndarray] | np.ndarray

_WEIGHTS, _BIASES = (-1.5, 5.5), (-2.0, 4.0)


def _drawable(values: ArrayLike) -> np.ndarray:
    """Leave out what a divergent run has thrown too far for any axis."""
    values = np.asarray(values, float)
    return np.where(np.abs(values) < 1e9, values, np.nan)


def _frame(*places: ArrayLike) -> tuple[Range, Range]:
    """The usual ranges of w and b, widened to hold these places."""
    low, high = (
        np.min(np.array(places), axis=0) - 1,
        np.max(np.array(places), axis=0) + 1,
    )
    return (
        (min(_WEIGHTS[0], low[0]), max(_WEIGHTS[1], high[0])),
        (min(_BIASES[0], low[1]), max(_BIASES[1], high[1])),
    )


def _draw_map(
    panels: Sequence[Axes], cost: Cost, across: Range, up: Range, squeeze: float = 2
) -> float:
    """Draw the contours, and give the lowest cost on the map."""
    columns, rows = np.linspace(*across, 41), np.linspace(*up, 41)
    heights = np.array([[cost(np.array([u, v])) for u in columns] for v in rows])
    # Contours crowd towards the lowest point, or the floor would be left blank.
    levels = heights.min() + np.ptp(heights) * np.linspace(0, 1, 11) ** squeeze
    shades = [tint(BLUE, strength) for strength in np.linspace(0.36, 0, 10)]
    for axes in panels:
        axes.contourf(columns, rows, heights, levels, colors=shades)
        axes.contour(columns, rows, heights, levels[1:-1], colors=GREY, linewidths=0.4)
        axes.set(xlim=across, ylim=up, aspect="equal")
    return float(heights.min())


def _draw_path(axes: Axes, path: Path, width: float = 1.4) -> None:
    points = _drawable(path)
    marker = "." if len(points) < 150 else ""
    axes.plot(*points.T, "-", marker=marker, color=ORANGE, linewidth=width)
    axes.plot(*points[0], "o", color="white", markeredgecolor=INK)
    axes.plot(*points[-1], "o", color=INK, markersize=5)


def lines_and_map(
    x: np.ndarray, t: np.ndarray, cost: Cost, lines: Mapping[str, Sequence[float]]
) -> Picture:
    """Each setting of (w, b) as a line among the examples and as a point on the map."""
    figure, (data, plan) = subplots(1, 2, height=max(3.1, 0.6 + 0.23 * len(lines)))
    best = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), t, rcond=None)[0]
    _draw_map([plan], cost, *_frame(best, *lines.values()))
    ends = np.array([x.min() - 0.4, x.max() + 0.7])
    # The names and costs go in a legend, where no number of lines can crowd them.
    for (name, (w, b)), marker in zip(lines.items(), cycle("s^DvPX*")):
        mark = {"marker": marker, "markeredgecolor": "white", "markersize": 10}
        text = f"{name}: {cost(np.array([w, b])):.2f}"
        (line,) = data.plot(ends, w * ends + b, label=text, markevery=[1], **mark)
        plan.plot(w, b, color=line.get_color(), **mark)
    figure.legend(loc="outside right center", title="cost", handlelength=3)
    data.plot(x, t, "o", color=INK)
    data.set(title="The lines", xlabel="warmth x", ylabel="rating")
    plan.set(title="Their costs", xlabel="weight w", ylabel="bias b")
    return Picture(
        figure,
        caption="Every line in the first plot is one point in the second. Each contour joins "
        "settings of equal cost, and stronger blue is lower.",
        alt=f"{len(x)} examples with lines drawn among them, beside a map of the cost on which "
        f"each line is a point. The best fit is at w = {best[0]:z.2f}, b = {best[1]:z.2f}.",
    )


def _verdict(path: Path, costs: np.ndarray, lowest: float) -> str:
    """How a run on a convex cost has fared, given about the lowest cost that there is."""
    if not costs[-1] <= np.nanmin(costs) + 1e-9:
        return "divergent"
    if costs[-1] - lowest <= 0.01 * abs(costs[0] - lowest):
        return "about right"
    moves = np.diff(path, axis=0)
    doubles_back = len(moves) > 1 and moves[-1] @ moves[-2] < 0
    return "overshooting" if doubles_back else "too slow"


def three_rates(cost: Cost, paths: Mapping[float, Path]) -> Picture:
    """The path and the cost at each of any number of rates."""
    figure, (plans, curves) = subplots(
        2, len(paths), height=4.2, sharey="row", squeeze=False
    )
    with np.errstate(all="ignore"):
        costs = {eta: _drawable([*map(cost, path)]) for eta, path in paths.items()}
    places = [
        paths[eta][k] for eta in paths for k in (0, int(np.nanargmin(costs[eta])))
    ]
    lowest = _draw_map(plans, cost, *_frame(*places))
    top = 3.1 * max(heights[0] for heights in costs.values()) or 1
    for plan, curve, (eta, path) in zip(plans, curves, paths.items(), strict=True):
        _draw_path(plan, path)
        plan.set(title=f"η = {eta:g}", xlabel="w")
        curve.plot(costs[eta], ".-", color=ORANGE, linewidth=1.4)
        curve.set(xlabel="step k", xlim=(-0.5, len(path) - 0.5), ylim=(0, top))
    plans[0].set_ylabel("b")
    curves[0].set_ylabel("cost L")
    verdicts = "; ".join(
        f"{eta:g} is {_verdict(path, costs[eta], lowest)}"
        for eta, path in paths.items()
    )
    return Picture(
        figure,
        caption=f"A rate of {verdicts}. Every run leaves from the hollow dot.",
        alt="For each rate, a path on the same contours, above a plot of its cost. "
        f"A rate of {verdicts}.",
    )


def false_stop(
    costs: Sequence[float], lengths: Sequence[float], stop: int | None
) -> Picture:
    """A run, and the step at which its gradient stops shrinking, if it ever does."""
    figure, panels = subplots(1, 2, height=2.7)
    series = {"length of the gradient": lengths, "cost L": costs}
    for axes, (name, values) in zip(panels, series.items(), strict=True):
        axes.plot(_drawable(values))
        if stop is not None:
            axes.plot(stop, values[stop], "o", color=ORANGE, markeredgecolor=INK)
            axes.annotate(
                "stop here?",
                (stop, values[stop]),
                (8, 68),
                textcoords="offset points",
                ha="center",
                arrowprops={"arrowstyle": "-", "color": GREY, "shrinkB": 5},
            )
        axes.set(xlabel="step k", ylabel=name, ylim=(0, None))
    if stop is None:
        story = "The gradient never stops shrinking."
    else:
        story = f"The gradient stops shrinking at step {stop}, at a cost of {costs[stop]:.2f}."
    if all(later <= earlier + 1e-12 for earlier, later in pairwise(costs)):
        story += f" The cost falls the whole time, and ends at {costs[-1]:z.2f}."
    else:
        story += " The cost rises on some steps, so the rate is too high."
    return Picture(
        figure,
        caption=story,
        alt=f"The length of the gradient and the cost, at each step. {story}",
    )


def chain() -> Picture:
    """How a weight reaches the loss, with the slope of each link."""
    figure, axes = diagram.canvas(height=1.9, width=6.4)
    stages = [
        ("$w_i$", "weight", diagram.INPUT),
        ("$z$", "score", diagram.HIDDEN),
        ("$y$", "output", diagram.HIDDEN),
        (r"$\ell$", "loss", diagram.OUTPUT),
    ]
    links = [
        (r"$\mathbf{w} \cdot \mathbf{x} + b$", r"$\partial z \,/\, \partial w_i$"),
        ("sigmoid", r"$\partial y \,/\, \partial z$"),
        ("cross-entropy", r"$\partial \ell \,/\, \partial y$"),
    ]
    nodes = []
    for i, (symbol, name, colour) in enumerate(stages):
        nodes.append(diagram.circle(axes, 0.5 + 1.8 * i, 1.0, symbol, colour, 0.3))
        diagram.label(axes, nodes[-1].x, 1.55, name, color=GREY)
    for i, (operation, slope) in enumerate(links):
        diagram.arrow(axes, nodes[i], nodes[i + 1])
        diagram.label(axes, nodes[i].x + 0.9, 1.18, operation)
        diagram.label(axes, nodes[i].x + 0.9, 0.45, slope, size=13)
    for node in nodes[1:-1]:
        diagram.label(axes, node.x, 0.45, "×", size=13)
    return Picture(
        figure,
        caption="A nudge to a weight passes along three links, and each multiplies it by its "
        "own slope.",
        alt="Four circles in a row, for weight, score, output and loss, joined by arrows. Under "
        "the arrows are three partial derivatives, multiplied together.",
    )


def boundaries(
    X: np.ndarray, t: np.ndarray, stages: Mapping[int, np.ndarray]
) -> Picture:
    """The probabilities that logistic regression gives after some numbers of steps."""
    figure, [panels] = subplots(1, len(stages), height=2.7, sharey=True, squeeze=False)
    reach = max(4, np.abs(X).max() + 0.1)
    side = np.linspace(-reach, reach, 81)
    across, up = np.meshgrid(side, side)
    shades = [tint(ORANGE, 0.3), tint(ORANGE, 0.1), tint(BLUE, 0.1), tint(BLUE, 0.3)]
    for axes, (k, (w1, w2, b)) in zip(panels, stages.items(), strict=True):
        y = sigmoid(w1 * across + w2 * up + b)
        axes.contourf(side, side, y, [0, 0.1, 0.5, 0.9, 1], colors=shades)
        axes.contour(side, side, y, [0.5], colors=INK, linewidths=1.4)
        scatter_classes(axes, X, t, size=13)
        axes.set(title=f"step {k}", xlabel="$x_1$", aspect="equal")
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    panels[0].set_ylabel("$x_2$")
    shares = ", ".join(
        f"{np.mean((X @ theta[:2] + theta[2] > 0) == t):.0%} at step {k}"
        for k, theta in stages.items()
    )
    return Picture(
        figure,
        caption="The line is where y = 0.5. In the stronger shading the model is more than 90% "
        "sure, of blue circles on one side and of orange squares on the other.",
        alt="Two clouds of points, with a boundary and a band of doubt around it. The share "
        f"of points on their own side of it is {shares}.",
    )


def batch_paths(cost: Cost, paths: Mapping[int, Path]) -> Picture:
    """The paths of two weights for several batch sizes, on the cost of all the examples."""
    figure, [panels] = subplots(1, len(paths), height=2.9, sharey=True, squeeze=False)
    points = np.concatenate([np.asarray(path) for path in paths.values()])
    side = (min(-1, points.min() - 0.3), max(4, points.max() + 0.3))
    _draw_map(panels, cost, across=side, up=side, squeeze=2.5)
    for axes, (size, path) in zip(panels, paths.items(), strict=True):
        _draw_path(axes, path, width=0.9)
        steps = "1 step" if len(path) == 2 else f"{len(path) - 1} steps"
        axes.set(title=f"batches of {size}\n{steps}", xlabel="$w_1$")
    panels[0].set_ylabel("$w_2$")
    ends = ", ".join(
        f"{cost(path[-1]):.2f} with batches of {size}" for size, path in paths.items()
    )
    return Picture(
        figure,
        caption="The same rate and the same number of epochs, from the hollow dot to the solid "
        "one. Smaller batches buy more steps, each less well aimed.",
        alt=f"A path for each batch size, on the same contours. The cost ends at {ends}.",
    )


def _movement(costs: Sequence[float]) -> str:
    change = costs[-1] - costs[0]
    if abs(change) < 0.02:
        return "hardly moves"
    return f"{'falls' if change < 0 else 'rises'} by {abs(change):.2f}"


def race(curves: Mapping[str, Sequence[float]]) -> Picture:
    """The validation cost of each method, from epoch 0."""
    figure, axes = subplots(height=2.9)
    for name, costs in curves.items():
        axes.plot(costs, marker=".", label=name)
    axes.set(xlabel="epoch", ylabel="validation cost")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside upper center", ncols=len(curves))
    return Picture(
        figure,
        caption="The best run of each method: "
        + "; ".join(f"{name} {_movement(costs)}" for name, costs in curves.items())
        + ".",
        alt="Validation cost against epoch for each method. They end at "
        + ", ".join(f"{costs[-1]:.2f} ({name})" for name, costs in curves.items())
        + ".",
    )


def long_run(training: Sequence[float], validation: Sequence[float]) -> Picture:
    """Both costs from epoch 0, with the best epoch ringed."""
    figure, axes = subplots(height=2.9)
    axes.plot(training, label="training")
    axes.plot(validation, label="validation")
    best = int(np.argmin(validation))
    ring = {"markersize": 11, "fillstyle": "none", "color": INK}
    axes.plot(best, validation[best], "o", label="best epoch", **ring)
    axes.set(xlabel="epoch", ylabel="cost", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(loc="lower left")
    half = len(training) // 2 + 1
    early = validation[0] - min(validation[:half])
    late = min(validation[:half]) - validation[best]
    if min(training[half:], default=np.inf) < min(training[:half]) and 0 < late < early:
        caption = (
            "Descent goes on lowering the cost that it is given. The cost on unseen "
            "sentences falls ever more slowly."
        )
    else:
        caption = f"The cost on unseen sentences is lowest at epoch {best}."
    return Picture(
        figure,
        caption=caption,
        alt=f"Two curves start at {training[0]:.2f}. The training cost ends at about "
        f"{training[-1]:.1f}, and the validation cost gets no lower than {min(validation):.2f}.",
    )
