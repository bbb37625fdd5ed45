"""Plotting the history of a training run."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from nnbook.figures.picture import Picture
from nnbook.figures.style import INK, subplots
from nnbook.nn.history import History


def draw_history(axes: Axes, history: History) -> None:
    """Draw the training and validation loss of each epoch, and ring the best."""
    marker = "." if history.epochs < 15 else ""
    for name, values in [
        ("training", history.train_loss),
        ("validation", history.validation_loss),
    ]:
        if values:
            axes.plot(np.arange(len(values)) + 1, values, marker=marker, label=name)
    if history.validation_loss:
        best = history.best_epoch, min(history.validation_loss)
        axes.plot(
            *best, "o", markersize=11, fillstyle="none", color=INK, label="best epoch"
        )
    axes.set(xlabel="epoch", ylabel="loss")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))
    axes.legend()


def describe_history(history: History) -> str:
    """One sentence on what the curves show, or a neutral one if they show no clear pattern."""
    train, validation = history.train_loss, history.validation_loss
    if validation:
        best = history.best_epoch - 1
        turned = validation[-1] - validation[best] > 0.1 * abs(validation[0])
        if turned and train[-1] < train[best]:
            return "The training loss goes on falling after the validation loss has turned upwards."
        if all(loss[0] - loss[-1] > 0.1 * abs(loss[0]) for loss in (train, validation)):
            return "The loss falls on both the training set and the validation set."
    return "The plot shows the mean loss in each epoch of training."


def plot_history(history: History, caption: str | None = None) -> Picture:
    """Plot what `fit` returned. The usual caption says what the curves show."""
    if not history.epochs:
        raise ValueError(
            "No epoch was completed. `history.step_loss` has the steps that were."
        )
    figure, axes = subplots(height=2.9)
    draw_history(axes, history)
    first, last = history.train_loss[0], history.train_loss[-1]
    alt = f"Loss against epoch. The training loss goes from {first:.2f} to {last:.2f}"
    if history.validation_loss:
        alt += f", and the validation loss ends at {history.validation_loss[-1]:.2f}"
    return Picture(figure, caption or describe_history(history), f"{alt}.")
