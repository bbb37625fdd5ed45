"""The live figure of chapter 16: an LSTM's gates and cell as it reads."""

from collections.abc import Mapping, Sequence

import numpy as np

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREEN, INK, ORANGE, subplots

_GATES = ("forget", "input", "output")


def live_gates(
    tokens: Sequence[str],
    trace: Mapping[str, np.ndarray],
    first: int,
    units: Mapping[str, int],
) -> LiveFigure:
    """Show the named units over the tokens that begin at row `first` of the trace.

    The trace has an array of shape (steps, units) for each gate and value.
    """
    if not tokens or not 0 <= first <= len(trace["cell"]) - len(tokens):
        raise ValueError(
            f"Choose a passage within the {len(trace['cell']):,} tokens that were read."
        )
    rows = slice(first, first + len(tokens))
    shown = [
        {
            "name": f"{name} (unit {unit})",
            "start": trace["cell"][first - 1, unit] if first else 0.0,
            **{part: values[rows, unit] for part, values in trace.items()},
        }
        for name, unit in units.items()
    ]
    figure, panels = subplots(1, 4, height=0.8 + 0.19 * len(tokens), sharey=True)
    for axes, part in zip(panels, [*_GATES, "cell"], strict=True):
        values = trace[part][rows, next(iter(units.values()))]
        signed = [BLUE if value > 0 else ORANGE for value in values]
        axes.barh(range(len(tokens)), values, color=GREEN if part in _GATES else signed)
        axes.set(title=part, xlim=(0, 1) if part in _GATES else None)
    panels[0].set_yticks(range(len(tokens)), tokens, color=INK)
    panels[0].set_ylim(len(tokens) - 0.4, -0.6)
    still = Picture(
        figure,
        "One unit of the LSTM reads a passage from top to bottom. A long forget bar means "
        "that the cell is kept. Blue values are positive and orange ones negative.",
        "Columns of bars beside the tokens of a passage, giving one unit's three gates and "
        "its cell after each token.",
    )
    data = {"tokens": list(tokens), "units": shown}
    return LiveFigure("gates-over-text", data, still, digits=3)
