"""Figures for chapter 3: the perceptron."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.notice import in_the_plane
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    scatter_classes,
    subplots,
    tint,
)
from nnbook.nn import perceptron
from nnbook.nn.unit import weighted_sum

Limits = tuple[float, float]

_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_AROUND_CORNERS = (-0.6, 1.6)
_GATES = {
    "AND": np.array([0, 0, 0, 1]),
    "OR": np.array([0, 1, 1, 1]),
    "NAND": np.array([1, 1, 1, 0]),
    "XOR": np.array([0, 1, 1, 0]),
}
_YES = [[1, 3], [3, 2], [-1, 4], [4, 0], [2, 1]]
_NO = [[-2, 1], [0, -1], [-3, -2], [2, -2], [-1, 2]]
_CLOUDS = np.array([point for pair in zip(_YES, _NO, strict=True) for point in pair])
_CLOUD_TARGETS = np.tile([1, 0], len(_YES))
_WITH_STRAY = np.vstack([_CLOUDS, [2, 2]]), np.append(_CLOUD_TARGETS, 0)
_AROUND_CLOUDS = (-5.0, 5.0)


def _draw_examples(
    axes: Axes, X: np.ndarray, targets: np.ndarray, limits: Limits, size: float = 70
) -> None:
    scatter_classes(axes, X, targets, size)
    axes.set(xlim=limits, ylim=limits, aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    axes.locator_params(integer=True, nbins=4)


def _draw_boundary(axes: Axes, w: Sequence[float] | np.ndarray, b: float) -> None:
    x1, x2 = np.meshgrid(axes.get_xlim(), axes.get_ylim())
    z = w[0] * x1 + w[1] * x2 + b
    sides = [tint(ORANGE), tint(BLUE)]
    if not z.min() < 0 < z.max():  # the boundary is out of sight, or there is none
        axes.set_facecolor(sides[int(z.max() > 0)])
        return
    axes.contourf(x1, x2, z, [-np.inf, 0, np.inf], colors=sides, zorder=0)
    axes.contour(x1, x2, z, [0], colors=INK, linewidths=1.6)


def live_boundary() -> LiveFigure:
    """A perceptron on two binary inputs, whose parameters the reader sets."""
    w, b = [1, 1], -1
    figure, panels = subplots(1, 2, height=3.1)
    for axes, name, bias in zip(panels, ["AND", "OR"], [b, 0], strict=True):
        _draw_examples(axes, _CORNERS, _GATES[name], _AROUND_CORNERS)
        _draw_boundary(axes, w, bias)
        axes.set_title(f"{name}: b = {bias}".replace("-", "−"))
    still = Picture(
        figure,
        caption="The perceptron says 1 on the blue side of the line, and 0 on the orange side "
        "and on the line itself. Circles have target 1 and squares have target 0.",
        alt="The four corners of a square and a diagonal boundary. With weights 1 and 1, a bias "
        "of −1 leaves only the corner (1, 1) on the positive side, and a bias of 0 leaves three.",
    )
    gates = [{"name": name, "targets": targets} for name, targets in _GATES.items()]
    data = {"corners": _CORNERS, "limits": _AROUND_CORNERS, "gates": gates}
    return LiveFigure("boundary", {**data, "w": w, "b": b}, still)


def separability() -> Picture:
    """One set of examples that a line separates, and two that none does."""
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    sets = {
        "separable": (_CLOUDS, _CLOUD_TARGETS),
        "one stray": _WITH_STRAY,
        "surrounded": (np.vstack([circle[::3], 3.8 * circle]), np.arange(12) < 3),
    }
    figure, panels = subplots(1, 3, height=2.5)
    for axes, (name, (X, targets)) in zip(panels, sets.items(), strict=True):
        _draw_examples(axes, X, targets, _AROUND_CLOUDS, size=55)
        axes.set(title=name, xticks=[], yticks=[])
    _draw_boundary(panels[0], [1, 1], -2)
    return Picture(
        figure,
        caption="Only the first set is linearly separable. One square among the circles spoils "
        "the second. The third has a simple pattern, but its boundary would have to curve.",
        alt="Three plots of circles and squares. In the first a line parts them. The second adds "
        "a square in the midst of the circles. In the third a ring of squares surrounds them.",
    )


@in_the_plane
def one_update(x: np.ndarray, w: np.ndarray, b: float, t: int = 1) -> Picture:
    """The boundary before and after the rule is shown one example, whose target is t."""
    if t not in (0, 1):
        raise ValueError(f"A perceptron's target must be 0 or 1, not {t}.")
    error = t - int(perceptron.predict(x, w, b))
    new_w, new_b = w + error * x, b + error
    tips = np.array([x, w, new_w])
    limits = min(-3, tips.min() - 1), max(4, tips.max() + 2)
    figure, panels = subplots(1, 2, height=3.3)
    states = {"before": (w, b), "after": (new_w, new_b)}
    for axes, (name, (weights, bias)) in zip(panels, states.items(), strict=True):
        _draw_examples(axes, x[np.newaxis], np.array([t]), limits)
        _draw_boundary(axes, weights, bias)
        diagram.arrow(axes, (0, 0), tuple(weights), colour=INK, width=2)
        diagram.label(axes, x[0] + 0.45, x[1] + 0.3, r"$\mathbf{x}$")
        axes.set_title(f"{name}: z = {weights @ x + bias:g}".replace("-", "−"))
    before, after = panels
    diagram.label(before, w[0], w[1] - 0.35, r"$\mathbf{w}$")
    old, new = ("blue" if v @ x + c > 0 else "orange" for v, c in states.values())
    caption = "The example is already on its proper side, so the rule changes nothing."
    if error:
        diagram.arrow(after, (0, 0), tuple(w), dashed=True)
        diagram.arrow(after, tuple(w), tuple(new_w), colour=BLUE, dashed=True)
        diagram.label(after, w[0], w[1] - 0.35, r"old $\mathbf{w}$", color=GREY)
        formula = rf"$\mathbf{{w}} {'+' if t else '-'} \mathbf{{x}}$"
        diagram.label(after, new_w[0], new_w[1] + 0.4, formula)
        caption = (
            "Adding x to the weights swings their arrow towards x."
            if t
            else "Subtracting x from the weights swings their arrow away from x."
        ) + (
            f" The boundary turns with it, and the example ends up on the {new} side."
            if new != old
            else f" One update is not enough: the example is still on the {old} side."
        )
    return Picture(
        figure,
        caption,
        alt=f"Two plots of one {'positive' if t else 'negative'} example and the weight arrow. "
        f"The example lies on the {old} side in the first, and the {new} side in the second.",
    )


def _recorded_run(X: np.ndarray, targets: np.ndarray) -> dict[str, Any]:
    """Every step of the rule, with the score that the example had before the update."""
    steps = []
    w, b = np.zeros(2), 0.0
    for step in perceptron.steps(X, targets, epochs=8):
        steps.append({**step._asdict(), "z": weighted_sum(X[step.row], w, b)})
        w, b = step.w, step.b
    converged = not any(step["mistake"] for step in steps[-len(X) :])
    return {"X": X, "targets": targets, "steps": steps, "converged": converged}


def live_learning() -> LiveFigure:
    """The learning rule, one example at a time, on four small sets."""
    corners = {"limits": (-1.5, 2.5), "ticks": [-1, 0, 1, 2]}
    clouds = {"limits": _AROUND_CLOUDS, "ticks": [-4, -2, 0, 2, 4]}
    runs = [
        {"name": "AND", **corners, **_recorded_run(_CORNERS, _GATES["AND"])},
        {"name": "OR", **corners, **_recorded_run(_CORNERS, _GATES["OR"])},
        {"name": "separable", **clouds, **_recorded_run(_CLOUDS, _CLOUD_TARGETS)},
        {"name": "one stray", **clouds, **_recorded_run(*_WITH_STRAY)},
    ]
    history = perceptron.train(_CORNERS, _GATES["AND"], epochs=8)
    figure, (plane, tally) = subplots(1, 2, height=3.1)
    _draw_examples(plane, _CORNERS, _GATES["AND"], _AROUND_CORNERS)
    _draw_boundary(plane, history[-1].w, history[-1].b)
    mistakes = [epoch.mistakes for epoch in history]
    tally.bar_label(tally.bar(range(1, len(history) + 1), mistakes, color=PURPLE))
    tally.set(xlabel="epoch", ylabel="mistakes", yticks=range(max(mistakes) + 2))
    still = Picture(
        figure,
        caption="The boundary moves only after a mistake. The first epoch without one ends the "
        "run, since nothing could change after it.",
        alt="A boundary among the examples, beside bars that count mistakes. On AND the epochs "
        f"have {', '.join(map(str, mistakes))} mistakes.",
    )
    return LiveFigure("learning-rule", {"runs": runs}, still)


def margin_and_mistakes(
    X: np.ndarray,
    targets: np.ndarray,
    learned: perceptron.Epoch,
    margin: float,
    mistakes: Mapping[float, Sequence[int]],
) -> Picture:
    """One set with a gap along x₂ = 0, beside the mistakes made on sets of every margin."""
    figure, (plane, curve) = subplots(1, 2, height=3.3, width_ratios=[1, 1.15])
    _draw_examples(plane, X, targets, (-1.05, 1.05), size=20)
    _draw_boundary(plane, learned.w, learned.b)
    plane.axhspan(-margin, margin, color="white", alpha=0.8, linewidth=0, zorder=1)
    plane.set_title(f"{len(X)} examples, margin {margin:g}")
    margins = np.array(sorted(mistakes))
    counts = np.array([mistakes[value] for value in margins])
    guarantees = 3 / margins**2
    curve.loglog(margins, guarantees, "--", color=GREY, label="guarantee")
    curve.loglog(margins, counts.mean(axis=1), "-", color=PURPLE, label="average run")
    curve.scatter(margins.repeat(counts.shape[1]), counts, 12, PURPLE, alpha=0.4)
    curve.axvline(margin, color=INK, linewidth=1, linestyle=":")
    curve.set_xticks(margins, [f"{value:g}" for value in margins])
    curve.yaxis.set_major_formatter("{x:,.0f}")
    curve.minorticks_off()
    curve.set(
        xlabel="margin", ylabel="mistakes", ylim=(0.8, max(5e4, 1.6 * guarantees[0]))
    )
    curve.legend(loc="upper right", frameon=True, edgecolor="none", framealpha=1)
    return Picture(
        figure,
        caption=f"With a margin of {margin:g} the rule made {np.mean(mistakes[margin]):.0f} "
        f"mistakes on average, against a guarantee of {3 / margin**2:,.0f}. Each dot on the "
        "right is one run, and both of those axes are logarithmic.",
        alt="Left: two classes parted by an empty band, and the boundary that was learned. Right: "
        f"the average run makes {counts[0].mean():.0f} mistakes at a margin of {margins[0]:g}, "
        f"and {counts[-1].mean():.0f} at a margin of {margins[-1]:g}.",
    )


def accuracy_by_epoch(
    training: Sequence[float], validation: Sequence[float]
) -> Picture:
    """Accuracy on seen and unseen sentences, with the best validation epoch ringed."""
    epochs = np.arange(1, len(training) + 1)
    best = int(np.argmax(validation))
    figure, axes = subplots(height=3.1)
    marker = "o" if len(epochs) == 1 else ""  # one point makes no line
    axes.plot(epochs, training, marker=marker, label="training")
    axes.plot(epochs, validation, marker=marker, label="validation")
    axes.scatter(epochs[best], validation[best], 130, "none", edgecolor=INK, zorder=3)
    axes.annotate(
        f"best: epoch {epochs[best]}",
        (epochs[best], validation[best]),
        (0, 12),
        textcoords="offset points",
        ha="center",
    )
    axes.set(
        xlabel="epoch", ylabel="accuracy", ylim=(min(0.5, *training, *validation), 1)
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    axes.legend(loc="lower right")
    early = len(epochs) // 4 + 1
    seen_gain, unseen_gain = (max(a) - max(a[:early]) for a in (training, validation))
    story = (
        "The perceptron goes on improving on the sentences that it trains on, long after it has "
        "all but stopped improving on the others."
        if len(epochs) >= 8 and seen_gain > max(0.02, 3 * unseen_gain)
        else "Accuracy after each epoch, on the training sentences and on the others."
    )
    return Picture(
        figure,
        caption=f"{story} Guessing would score 50%.",
        alt=f"Two curves, up to epoch {len(epochs)}. Training accuracy reaches "
        f"{max(training):.0%}, and validation accuracy {max(validation):.0%}.",
    )


def telling_words(words: Sequence[str], w: np.ndarray, count: int = 10) -> Picture:
    """The words with the lowest weights and those with the highest."""
    lowest, highest = (np.argsort(v, kind="stable")[:count] for v in (w, -w))
    figure, panels = subplots(1, 2, height=1.0 + 0.24 * len(lowest))
    sides = [("against", lowest, ORANGE), ("in favour", highest, BLUE)]
    for axes, (title, ids, colour) in zip(panels, sides, strict=True):
        axes.barh([words[i] for i in ids], w[ids], color=tint(colour, 0.75))
        axes.set(title=title, xlabel="weight")
        axes.invert_yaxis()
    return Picture(
        figure,
        caption="The largest weights of each sign. A weight is the number of times its word was "
        "added, less the number of times it was subtracted.",
        alt=f"Bars for the words that count most against a film ({_list(words, lowest)}) and "
        f"most in its favour ({_list(words, highest)}).",
    )


def _list(words: Sequence[str], ids: np.ndarray) -> str:
    return ", ".join(words[i] for i in ids)
