"""Figures for chapter 22: the same model in two libraries, and on several devices."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from nnbook.figures.diagram import arrow, box, canvas, label
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, subplots

# Smaller gaps are rounding error, which differs from one processor to another.
SMALLEST_GAP = 1e-10
_LOSS = "loss on the batch (nats)"


def crossing(sources: Mapping[str, str | None]) -> Picture:
    """Join each of PyTorch's names to the one of ours that fills it, or to zeros for None."""
    top = 0.46 * len(sources) + 0.3
    figure, axes = canvas(top + 0.2)
    label(axes, 1.4, top, "nnbook", weight="bold")
    label(axes, 5.4, top, "PyTorch", weight="bold")
    drawn = {}
    for row, (name, source) in enumerate(sources.items(), start=1):
        y, shared = top - 0.46 * row, source in drawn
        if not shared:
            text, colour = (source, BLUE) if source else ("zeros", GREY)
            drawn[source] = box(axes, 1.4, y, text, colour, size=(2.0, 0.34))
        end = box(axes, 5.4, y, name, ORANGE, size=(2.2, 0.34))
        remark = "tied" if shared else "" if source else "then frozen"
        start = drawn[source].x + 1.0, drawn[source].y
        arrow(axes, start, (end.x - 1.1, y), remark, dashed=bool(remark))
    return Picture(
        figure,
        "None of our arrays needs transposing. The dashed arrows are the ones that take "
        "thought.",
        "Arrows lead from our parameters to PyTorch's. The embedding table goes to both the "
        "embedding and the output layer, and the LSTM's second bias is filled with zeros.",
    )


def _parting(ours: ArrayLike, theirs: ArrayLike) -> int | None:
    """The first step, counted from 1, at which two runs differ by more than rounding."""
    agree = np.isclose(ours, theirs, rtol=0, atol=SMALLEST_GAP)
    return None if agree.all() else int(agree.argmin()) + 1


def side_by_side(ours: Sequence[float], theirs: Sequence[float]) -> Picture:
    """The loss at each step of one training run in each library."""
    figure, axes = subplots(height=3.0)
    steps = np.arange(len(ours)) + 1
    axes.plot(steps, ours, "-", color=BLUE, linewidth=1.6, label="nnbook")
    axes.plot(
        steps,
        theirs,
        "o",
        color=ORANGE,
        markersize=5,
        fillstyle="none",
        label="PyTorch",
    )
    axes.set(xlabel="step", ylabel=_LOSS)
    axes.legend(ncols=2, loc="upper right")
    step = _parting(ours, theirs)
    return Picture(
        figure,
        "Some batches are harder than others, so the line is jagged. PyTorch "
        + (f"parts from it at step {step}." if step else "follows every turn of it."),
        f"A line of our training losses goes from {ours[0]:.1f} to {ours[-1]:.1f}, with "
        "rings for PyTorch's. "
        + (
            f"The two first differ at step {step}."
            if step
            else "Every ring is on the line."
        ),
    )


def live_faults(
    ours: Sequence[float], runs: Mapping[str, Sequence[float]]
) -> LiveFigure:
    """Compare each run's losses with ours, for as long as all of them have a number."""
    steps = min(int(np.isfinite(run).cumprod().sum()) for run in [ours, *runs.values()])
    if not steps:
        raise ValueError("One of the runs has no finite loss, even at its first step.")
    right = np.array(ours[:steps])
    figure, (curves, gaps) = subplots(1, 2, height=3.6)
    x, shown, verdicts = np.arange(steps) + 1, [], []
    for name, run in runs.items():
        losses = np.array(run[:steps])
        gap = np.maximum(np.abs(losses - right), SMALLEST_GAP)
        shown.append({"name": name, "losses": losses, "powers": np.log10(gap)})
        step = _parting(right, losses)
        verdicts.append(f"{name}, {f'step {step}' if step else 'never'}")
        look = {"linewidth": 1.4} | ({"marker": "."} if len(shown) > 5 else {})
        curves.plot(x, losses, label=name, **look)
        gaps.semilogy(x, gap, **look)
    curves.set(xlabel="step", ylabel=_LOSS)
    gaps.set(xlabel="step", ylabel="gap from our loss")
    figure.legend(loc="outside lower center", ncols=3)
    still = Picture(
        figure,
        "A faulty run can look as healthy as a sound one. Its gap from our library's loss, "
        "on a logarithmic axis, shows the step at which the two part.",
        "Training losses in PyTorch with each fault, beside their gaps from our losses. "
        f"The gaps open as follows: {'; '.join(verdicts)}.",
    )
    data = {"ours": right, "runs": shown, "floor": np.log10(SMALLEST_GAP)}
    return LiveFigure("faulty-copy", data, still, digits=4)


def _worker_pair(axes: Axes, centre: float, title: str) -> tuple[float, float]:
    label(axes, centre, 3.3, title, weight="bold")
    return centre - 0.8, centre + 0.8


def two_ways_to_share() -> Picture:
    """Data parallelism beside model parallelism, each on two workers."""
    figure, axes = canvas(3.5)
    small, wide, tall = (1.4, 0.42), (2.6, 0.42), (1.4, 0.75)

    places = _worker_pair(axes, 1.7, "Split the batch")
    mean = box(axes, 1.7, 0.35, "average the gradients", PURPLE, wide)
    for number, x in enumerate(places, start=1):
        shard = box(axes, x, 2.75, f"shard {number}", GREEN, small)
        worker = box(axes, x, 1.6, f"worker {number}:\nall the weights", BLUE, tall)
        arrow(axes, shard, worker)
        arrow(axes, (x - 0.1, 1.22), (x - 0.1, mean.y + 0.21))
        arrow(axes, (x + 0.1, mean.y + 0.21), (x + 0.1, 1.22), dashed=True)

    places = _worker_pair(axes, 5.3, "Split the model")
    batch = box(axes, 5.3, 2.75, "the whole batch", GREEN, wide)
    joined = box(axes, 5.3, 0.35, "join the outputs", PURPLE, wide)
    for number, x in enumerate(places, start=1):
        worker = box(axes, x, 1.6, f"worker {number}:\nhalf the rows", BLUE, tall)
        arrow(axes, (x, batch.y - 0.21), worker)
        arrow(axes, worker, (x, joined.y + 0.21))
    return Picture(
        figure,
        "On the left, each worker sees part of the data, and all get the same gradient back. "
        "On the right, each holds part of a weight matrix. Purple marks where they must talk.",
        "Left: two shards feed two full copies of a model, whose gradients are averaged. "
        "Right: one batch feeds two halves of a layer, whose outputs are joined.",
    )
