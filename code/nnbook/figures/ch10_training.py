"""Pictures for chapter 10: making training work."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from nnbook.figures import diagram
from nnbook.figures.ch10_training_trials import Run, Trial
from nnbook.figures.learning_curves import draw_history
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    SIGNED,
    scatter_classes,
    subplots,
)
from nnbook.nn import schedules
from nnbook.nn.activations import softmax
from nnbook.nn.toy_data import Points

_REACH = 2.5  # of a map, in standard deviations of the inputs


def the_problem(training: Points, validation: Points) -> Picture:
    """The raw training and validation points, side by side."""
    figure, panels = subplots(1, 2, height=3.4, sharex=True, sharey=True)
    for axes, name, (X, t) in zip(
        panels, ["training", "validation"], [training, validation], strict=True
    ):
        scatter_classes(axes, X, t, size=26)
        axes.set(title=f"{len(t)} {name} examples", xlabel="$x_1$")
    panels[0].set(ylabel="$x_2$")
    low, high = training[0].min(axis=0), training[0].max(axis=0)
    return Picture(
        figure,
        "Two spiral arms, blurred by noise. Read the numbers on the axes.",
        "Two scatter plots of blue circles and orange squares that wind round each other. "
        f"In training, the first feature runs from {low[0]:.4g} to {high[0]:.4g}, and the "
        f"second from {low[1]:.2g} to {high[1]:.2g}.",
    )


def signal_sizes(sizes: Mapping[str, np.ndarray]) -> Picture:
    """The size of each layer's outputs. Each entry has a row for each seed."""
    figure, axes = subplots(height=3.0)
    for name, rows in sizes.items():
        layers = np.arange(rows.shape[1]) + 1
        (line,) = axes.semilogy(layers, np.median(rows, axis=0), label=name)
        axes.fill_between(
            layers, rows.min(0), rows.max(0), color=line.get_color(), alpha=0.2, lw=0
        )
    axes.set(xlabel="layer", ylabel="typical size of the outputs")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), title="starting weights")
    caption = "The scale is logarithmic, and a band about each line spans the seeds."
    middles = {name: np.median(rows, axis=0) for name, rows in sizes.items()}
    factors = [row[1:] / row[:-1] for row in middles.values() if row.all()]
    if factors and all(len(row) > 1 and row.max() < 2 * row.min() for row in factors):
        caption = f"Each layer multiplies the size by about the same factor. {caption}"
    ends = "; ".join(f"{name}, {row[-1]:.1g}" for name, row in middles.items())
    return Picture(
        figure,
        caption,
        f"A line across the layers for each way to start. The sizes at the last are: {ends}.",
    )


def rate_sweep(
    rates: Sequence[float], trials: Mapping[str, Sequence[Trial]]
) -> Picture:
    """Training accuracy against the learning rate, for each optimiser."""
    figure, [panels] = subplots(1, len(trials), height=2.9, sharey=True, squeeze=False)
    scores = 100 * np.array(
        [[trial.training_accuracy for trial in row] for row in trials.values()]
    )  # (optimisers, rates, seeds)
    floor = np.nanmin([48, *scores.flat]) - 3
    for axes, name, table in zip(panels, trials, scores, strict=True):
        axes.plot(table.mean(axis=1), color=BLUE)
        axes.plot(table, "o", color=INK, markersize=3.5, alpha=0.6, linestyle="")
        for place in np.flatnonzero(np.isnan(table).any(axis=1)):
            axes.plot(place, floor + 2, "x", color=ORANGE)
        axes.set_xticks(range(len(rates)), [f"{rate:g}" for rate in rates], rotation=45)
        axes.set(title=name, ylim=(floor, 103), xlim=(-0.4, len(rates) - 0.6))
        axes.grid(axis="y")
    panels[0].set(ylabel="training accuracy (%)")
    figure.supxlabel("learning rate", size=11)
    means = np.nan_to_num(scores.mean(axis=2))
    caption = "A dot is one seed, and the line joins the means."
    if means.max(axis=1).min() > 90:
        caption = (
            f"Every optimiser can fit the training set, given the right rate. {caption}"
        )
    if np.isnan(scores).any():
        caption += " A cross marks a rate at which training diverged."
    peaks = "; ".join(
        f"{name} does best at {rates[row.argmax()]:g}"
        if row.any()
        else f"{name} diverges"
        for name, row in zip(trials, means, strict=True)
    )
    return Picture(
        figure, caption, f"Plots of training accuracy against learning rate. {peaks}."
    )


def schedule_shapes() -> Picture:
    """Three of the library's schedules."""
    figure, axes = subplots(height=2.2)
    done = np.linspace(0, 1, 201)
    for name, schedule in {
        "linear decay": schedules.linear_decay,
        "cosine decay": schedules.cosine_decay,
        "warm-up, then cosine": schedules.with_warmup(schedules.cosine_decay, 0.15),
    }.items():
        axes.plot(done, [schedule(share) for share in done], label=name)
    axes.set(xlabel="share of training done", ylabel="share of full rate")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return Picture(
        figure,
        "A schedule takes long steps early and short ones late.",
        "Three curves that fall from 1 to 0: a straight line, half a cosine wave, and a "
        "cosine wave that first rises from 0.",
    )


def _draw_map(axes: Axes, run: Run) -> None:
    """Shade the probability of class 1 behind the training points."""
    X, _ = run.training
    across, up = (X.mean(0) + np.outer(np.linspace(-_REACH, _REACH, 120), X.std(0))).T
    a, b = np.meshgrid(across, up)
    logits = run.model.predict(np.column_stack([a.ravel(), b.ravel()]))
    chance = softmax(logits)[:, 1].reshape(a.shape)
    axes.contourf(a, b, chance, np.linspace(-0.01, 1.01, 12), cmap=SIGNED, alpha=0.4)
    if chance.min() < 0.5 < chance.max():
        axes.contour(a, b, chance, [0.5], colors=INK, linewidths=1)
    scatter_classes(axes, *run.training, size=20)
    axes.set(xlim=across[[0, -1]], ylim=up[[0, -1]], box_aspect=1)
    axes.set_axis_off()


def map_and_curves(run: Run, caption: str) -> Picture:
    """What one model believes, beside its training and validation losses."""
    figure, (plane, curves) = subplots(1, 2, height=3.2, width_ratios=[1, 1.2])
    _draw_map(plane, run)
    draw_history(curves, run.history)
    ends = run.history.train_loss[-1:] + run.history.validation_loss[-1:]
    curves.set(ylim=(0, max(1, 1.1 * max(ends, default=0))))
    return Picture(
        figure,
        caption,
        "On the left, the training points on a map shaded by the model's probabilities, "
        "with its decision boundary. On the right, both losses against the epoch.",
    )


def decay_maps(trials: Mapping[str, Trial]) -> Picture:
    """The first run of each trial, from no weight decay to too much."""
    figure, [panels] = subplots(1, len(trials), height=2.6, squeeze=False)
    for axes, (name, trial) in zip(panels, trials.items(), strict=True):
        _draw_map(axes, trial.runs[0])
        axes.set(title=name)
    fits = {name: trial.training_accuracy[0] for name, trial in trials.items()}
    shares = list(fits.values())
    caption = "Stronger colour means more confidence."
    if len(shares) > 2 and min(shares[:2]) > 0.9 and shares[-1] < 0.8:
        caption += " A little decay leaves the spiral in place, and a lot erases it."
    listed = ", ".join(f"{share:.0%} for {name}" for name, share in fits.items())
    return Picture(
        figure,
        caption,
        "Maps of a model's probabilities. The share of training points on their own side "
        f"of the boundary is {listed}.",
    )


def dropout_masks() -> Picture:
    """One small network at two steps of training, and in evaluation."""
    figure, axes = diagram.canvas(height=2.9)
    scenes = {"one step": {1, 2}, "the next step": {0, 2}, "evaluation": set[int]()}
    for place, (title, dropped) in enumerate(scenes.items()):
        x = 1.17 + 2.33 * place
        texts = ["0" if i in dropped else "×2" if dropped else "×1" for i in range(4)]
        inputs = diagram.column(axes, x - 0.8, 1.3, ["", ""], GREEN, radius=0.14)
        outputs = diagram.column(axes, x + 0.8, 1.3, ["", ""], ORANGE, radius=0.14)
        for i, text in enumerate(texts):
            colour = GREY if i in dropped else BLUE
            unit = diagram.circle(axes, x, 2.2 - 0.6 * i, text, colour, radius=0.21)
            if i in dropped:
                unit.patch.set(linestyle=":", facecolor="white")
            else:
                diagram.connect(axes, inputs, [unit])
                diagram.connect(axes, [unit], outputs)
        diagram.label(axes, x, 2.7, title, weight="bold")
    return Picture(
        figure,
        "Dropout with p = 0.5. In training, the units that survive count double. In "
        "evaluation, all of them take part as they are.",
        "Three copies of a network with four hidden units. In the first two, different "
        "pairs of units are disconnected. In the third, all four are connected.",
    )
