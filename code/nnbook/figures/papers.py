"""The table and pictures of the appendix on published results."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import MaxNLocator

from nnbook.figures.listing import Listing
from nnbook.figures.picture import Picture
from nnbook.figures.style import INK, subplots
from nnbook.papers.results import Result
from nnbook.papers.rows import ROWS


def table(results: Mapping[str, Result]) -> Listing:
    """Each result beside its published figure. All must be in one measure."""
    (measure,) = {result.measure for result in results.values()}
    digits = 1 if measure == "perplexity" else 2
    lines = [
        "| Model | Published | Our test | Our validation | Minutes |",
        "|:--|--:|--:|--:|--:|",
    ]
    for name, result in results.items():
        minutes = round(result.cpu_seconds / 60) or "under 1"
        lines.append(
            f"| {ROWS[name].title} | {ROWS[name].published or ''} "
            f"| **{result.test:.{digits}f}** | {result.validation:.{digits}f} | {minutes} |"
        )
    processors = ", ".join(sorted({result.processor for result in results.values()}))
    note = (
        f"The measure is {measure}. Minutes are of training on one core ({processors})."
    )
    return Listing("Published results", "\n".join([*lines, "", note]))


def settings_table(results: Mapping[str, Result]) -> Listing:
    """The settings that each run recorded, side by side."""
    keys = dict.fromkeys(key for result in results.values() for key in result.settings)
    keys.pop("data", None)
    lines = [f"| Setting | {' | '.join(results)} |", "|:--|" + "--:|" * len(results)]
    for key in keys:
        values = [str(result.settings.get(key, "")) for result in results.values()]
        lines.append(f"| `{key}` | {' | '.join(values)} |")
    return Listing("Settings", "\n".join(lines))


def curves(results: Mapping[str, Result], baseline: float) -> Picture:
    """Validation perplexity after each epoch, against Kneser-Ney's."""
    figure, axes = subplots(height=3.3)
    for name, result in results.items():
        perplexities = np.exp(result.curve["validation"])
        epochs = np.arange(len(perplexities)) + 1
        axes.plot(epochs, perplexities, marker=".", label=ROWS[name].title)
    axes.axhline(baseline, color=INK, linestyle=":", linewidth=1.2, label="Kneser-Ney")
    axes.set(xlabel="epoch", ylabel="validation perplexity")
    axes.legend()
    ends = [f"{ROWS[name].title} {r.validation:.0f}" for name, r in results.items()]
    sampled = all(result.settings.get("samples") for result in results.values())
    return Picture(
        figure,
        "Every point comes from the full softmax"
        + (", although training used the sampled one." if sampled else "."),
        f"Curves of perplexity against epoch. They end at: {'; '.join(ends)}. "
        f"A level line marks Kneser-Ney's {baseline:.0f}.",
    )


def shakespeare_curve(result: Result) -> Picture:
    """The transformer's training and validation loss against the number of steps."""
    figure, axes = subplots(height=2.9)
    for name, losses in reversed(result.curve.items()):  # validation is the solid line
        steps = result.settings["steps_an_epoch"] * (np.arange(len(losses)) + 1)
        axes.plot(steps, losses, marker=".", label=name)
    axes.set(xlabel="steps", ylabel="nats a character")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=4))
    axes.legend()
    return Picture(
        figure,
        "A training point is the mean since the point before. Validation here uses "
        "overlapping windows, and so is a little below the figure in the table.",
        "Two curves of loss against steps. The validation loss ends at "
        f"{result.curve['validation'][-1]:.2f}.",
    )
