"""Pictures for chapter 4: XOR and hidden layers."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from nnbook.figures import diagram
from nnbook.figures.notice import in_the_plane, notice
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
from nnbook.nn.activations import relu
from nnbook.nn.feedforward import affine

Model = Callable[[np.ndarray], np.ndarray]  # rows of inputs to one output each

# The chapter's own scores, targets and number right, of which there is more to say.
_HAND_SET = [[0, -1], [1, 0], [1, 0], [2, 1]], [0, 1, 1, 0], 4


def span(X: np.ndarray) -> tuple[float, float]:
    """The range of both axes of the input plane: the unit square and every example."""
    return min(X.min(), 0) - 0.5, max(X.max(), 1) + 0.5


def listed(names: Sequence[str], t: np.ndarray, label: int) -> str:
    """The names of one class, in quotation marks."""
    chosen = [f"“{name}”" for name, k in zip(names, t, strict=True) if k == label]
    return " and ".join(chosen) or "none"


def _count_right(model: Model, X: np.ndarray, t: np.ndarray) -> int:
    return int(np.sum((model(X) > 0.5) == t))


def draw_phrases(
    axes: Axes, points: np.ndarray, t: np.ndarray, names: Sequence[str]
) -> None:
    """Plot named examples. Those that land on one spot share a label."""
    scatter_classes(axes, points, t, size=90)
    spots: dict[tuple[float, float], list[str]] = {}
    for (x, y), name in zip(points, names, strict=False):
        spots.setdefault((x, y), []).append(name)
    for spot, together in spots.items():
        above = spot[1] > points[:, 1].mean()
        axes.annotate(
            ",\n".join(together),
            spot,
            (0, 8 if above else -9),
            textcoords="offset points",
            ha="center",
            va="bottom" if above else "top",
            size=10,
            parse_math=False,
        )


def draw_inputs(
    axes: Axes, X: np.ndarray, t: np.ndarray, names: Sequence[str] = ()
) -> None:
    """Plot the examples in the input plane."""
    draw_phrases(axes, X, t, names)
    axes.set(xlim=span(X), ylim=span(X), xticks=[0, 1], yticks=[0, 1], aspect="equal")
    axes.set(xlabel="$x_1$", ylabel="$x_2$")


def draw_sides(axes: Axes, w: np.ndarray, b: float) -> None:
    """Tint the two sides of the line w·x + b = 0."""
    _draw_regions(axes, lambda points: points @ w + b, threshold=0)


def _draw_regions(axes: Axes, model: Model, threshold: float) -> None:
    limits = axes.get_xlim(), axes.get_ylim()
    across, up = np.meshgrid(*(np.linspace(*span, 200) for span in limits))
    y = model(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    levels = [min(y.min(), threshold) - 1, threshold, max(y.max(), threshold) + 1]
    axes.contourf(across, up, y, levels, colors=[tint(ORANGE), tint(BLUE)], zorder=0)
    if y.min() < threshold < y.max():
        axes.contour(across, up, y, [threshold], colors=INK, linewidths=1.4)
    axes.set(xlim=limits[0], ylim=limits[1])


@in_the_plane
def crossing_links(X: np.ndarray, t: np.ndarray, names: Sequence[str]) -> Picture:
    """The geometric proof: the two classes share a midpoint."""
    figure, axes = subplots(height=3.1, width=4.6)
    draw_inputs(axes, X, t, names)
    axes.plot(*X[t == 1].T, "-", color=BLUE)
    axes.plot(*X[t == 0].T, "--", color=ORANGE)
    yes, no = X[t == 1], X[t == 0]
    caption = "A side of a line that holds both ends of a link holds all of it."
    alt = f"Solid blue joins {listed(names, t, 1)}, and dashed orange {listed(names, t, 0)}."
    if len(yes) == len(no) == 2 and np.allclose(yes.mean(axis=0), no.mean(axis=0)):
        x, y = X.mean(axis=0)
        axes.plot(x, y, "o", color=INK, markerfacecolor="white", markersize=9)
        axes.text(x + 0.16, y, "on which side?", va="center", size=10)
        caption += (
            " These links cross, so the centre would have to be on both sides at once."
        )
        alt += " The links cross at the centre."
    return Picture(figure, caption, alt)


@in_the_plane
def cycle(
    X: np.ndarray, t: np.ndarray, states: Sequence[tuple[np.ndarray, float, int]]
) -> Picture:
    """One lap of the learning rule. A state is w, b and the example about to be shown."""
    figure, panels = subplots(1, len(states), height=2.45, sharey=True)
    errors = np.array([t[i] - int(w @ X[i] + b > 0) for w, b, i in states])
    for axes, (w, b, example) in zip(np.ravel(panels), states, strict=True):
        draw_inputs(axes, X, t)
        draw_sides(axes, w, b)
        axes.scatter(*X[example], s=330, facecolor="none", edgecolor=INK, zorder=4)
        title = f"w = [{w[0]:g}, {w[1]:g}]\nb = {b:g}".replace("-", "−")
        axes.set_title(title, weight="normal")
        axes.label_outer()
    shown = X[[example for _, _, example in states]]
    cancels = errors.sum() == 0 and np.allclose(errors @ shown, 0)
    wrong = np.count_nonzero(errors)
    story = (
        "One lap, from left to right. Correcting the ringed example gives the next panel, and "
        "correcting the last gives the first again."
        if errors.all() and cancels
        else f"Each panel rings the example about to be shown. Mistakes: {wrong} of {len(states)}."
    )
    return Picture(
        figure,
        caption=f"{story} A point on the line counts as no.",
        alt=f"{len(states)} small plots of the examples, each with a division of the plane and "
        f"one point ringed. The ringed point is wrongly classified in {wrong} of them.",
    )


def network(W: np.ndarray, b: np.ndarray, u: np.ndarray) -> Picture:
    """A network of one layer of ReLU units and one output, with its weights."""
    written = diagram.written
    d, n = W.shape
    height = 0.4 + 1.4 * max(d, n, 2)
    level = height / 2 + 0.2
    figure, axes = diagram.canvas(height=height, width=6.0)
    inputs, hidden = (
        diagram.column(
            axes,
            x,
            level,
            [f"${letter}_{{{i + 1}}}$" for i in range(count)],
            colour,
            1.4,
            0.3,
        )
        for x, letter, count, colour in [
            (0.7, "x", n, diagram.INPUT),
            (3.0, "h", d, diagram.HIDDEN),
        ]
    )
    output = diagram.circle(axes, 5.3, level, "$y$", diagram.OUTPUT, radius=0.3)
    for i, unit in enumerate(hidden):
        for j, source in enumerate(inputs):
            diagram.arrow(axes, source, unit, written(W[i, j]), at=0.72)
        diagram.arrow(axes, unit, output, written(u[i]), dashed=u[i] < 0)
        outwards = 0.48 if i == 0 else -0.48
        diagram.label(axes, unit.x, unit.y + outwards, f"bias {written(b[i])}")
    for x, name in {0.7: "inputs", 3.0: "hidden layer (ReLU)", 5.3: "output"}.items():
        diagram.label(axes, x, 0.2, name, color=GREY)
    return Picture(
        figure,
        caption="Every hidden unit reads every input. The output unit reads only the hidden "
        "units, and never sees the inputs themselves.",
        alt=f"Arrows lead from {n} inputs to a hidden layer of {d}, and from there to one "
        "output. Every arrow carries its weight and every hidden unit its bias.",
    )


@in_the_plane
def three_spaces(
    X: np.ndarray,
    t: np.ndarray,
    names: Sequence[str],
    W: np.ndarray,
    b: np.ndarray,
    u: np.ndarray,
) -> Picture:
    """The examples as inputs, as scores and as hidden outputs."""
    if len(W) != 2:
        return notice(
            f"Hidden space can be drawn for two hidden units, and this layer has {len(W)}."
        )
    Z = affine(X, W, b)
    spaces = {"inputs x": X, "scores z": Z, "hidden outputs h": relu(Z)}
    both = np.vstack([Z, relu(Z)])
    low, size = both.min(axis=0), max(np.ptp(both, axis=0).max(), 1)
    across, up = np.column_stack([low - 0.35 * size, low + 1.4 * size])
    figure, panels = subplots(1, 3, height=2.6)
    for axes, (title, points) in zip(panels, spaces.items(), strict=True):
        draw_phrases(axes, points, t, names)
        axes.set(title=title, xlabel=f"${title[-1]}_1$", ylabel=f"${title[-1]}_2$")
        axes.set(xlim=across, ylim=up, aspect="equal")
        axes.locator_params(integer=True, nbins=4)
    panels[0].set(xlim=span(X), ylim=span(X))
    draw_sides(panels[2], u, -0.5)
    right = _count_right(lambda H: H @ u, relu(Z), t)
    if (Z.tolist(), t.tolist(), right) != _HAND_SET:
        outcome = f"The output unit's line gets {right} of the {len(t)} phrases right."
        return Picture(
            figure,
            caption="The weights move the phrases, and ReLU raises any negative score to zero. "
            + outcome,
            alt=f"Three plots: the phrases as inputs, as scores and as hidden outputs. {outcome}",
        )
    panels[1].plot(*Z[t == 0].T, ":", color=GREY, linewidth=1.2)
    panels[1].texts[1].set(position=(7, -3), ha="left")  # clear of the dotted line
    panels[2].texts[0].set(position=(0, 8), va="bottom")  # clear of the boundary
    return Picture(
        figure,
        caption="The weights put the four phrases in a row, with the circles in the middle. "
        f"ReLU lifts “{names[0]}” out of the row, and then a line can pass between the classes.",
        alt="Three plots. First the phrases form a square. Next they lie on a diagonal, with "
        "both circles on one spot. Last they form a triangle, whose circle corner a line cuts off.",
    )


@in_the_plane
def decisions(X: np.ndarray, t: np.ndarray, models: Mapping[str, Model]) -> Picture:
    """Where in the input plane each named network's output is above one half."""
    figure, panels = subplots(1, len(models), height=2.3, sharey=True)
    for axes, (title, model) in zip(np.ravel(panels), models.items(), strict=True):
        draw_inputs(axes, X, t)
        _draw_regions(axes, model, threshold=0.5)
        axes.set_title(title)
        axes.label_outer()
    return Picture(
        figure,
        caption="Each network says yes in the blue region. Networks that agree at all four "
        "corners can disagree widely in between.",
        alt="The input plane as divided by each network. "
        + " ".join(
            f"{title}: {_count_right(model, X, t)} of {len(t)} right."
            for title, model in models.items()
        ),
    )


@in_the_plane
def search(
    X: np.ndarray, t: np.ndarray, errors: Sequence[float], model: Model
) -> Picture:
    """The error during one search, and the decisions of the network that it ended with."""
    right = _count_right(model, X, t)
    figure, (curve, plane) = subplots(1, 2, height=2.9, width_ratios=[3, 2])
    curve.plot(errors)
    curve.set(
        xlabel="nudges tried", ylabel="error", ylim=(-0.1, max(3, 2 * errors[-1]))
    )
    curve.set_title(f"final error {errors[-1]:.2f}")
    draw_inputs(plane, X, t)
    _draw_regions(plane, model, threshold=0.5)
    plane.set_title(f"{right} of {len(t)} right")
    return Picture(
        figure,
        caption="The error can only fall or stay level, since a nudge that raises it is thrown "
        "away. On the right are the decisions of the network that the search ended with.",
        alt=f"A curve of error that goes from {errors[0]:.2f} to {errors[-1]:.2f}, beside the "
        f"input plane with {right} of the {len(t)} points on their proper side.",
    )
