"""Pictures for chapter 16: the two gated cells, the recall task and the ladder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from nnbook.figures.diagram import Node, arrow, box, canvas, circle, label
from nnbook.figures.listing import Listing
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, subplots
from nnbook.nn.recall import KEYS
from nnbook.runs.ladder import KNESER_NEY, Ladder

_LOOKS = {"RNN": (ORANGE, "s"), "GRU": (GREEN, "^"), "LSTM": (BLUE, "o")}


def _look(name: str) -> tuple[str, str]:
    """The colour and marker for a name such as "GRU, bias 3"."""
    return _LOOKS.get(name.split(",")[0], (GREY, "D"))


def _operation(axes: Axes, x: float, y: float, sign: str) -> Node:
    return circle(axes, x, y, sign, GREY, radius=0.17)


def _layers(axes: Axes, places: Mapping[str, float]) -> list[Node]:
    """A row of small layers, all fed by the input and the old hidden state."""
    label(axes, 0.5, 0.3, r"$\mathbf{x}_t,\ \mathbf{h}_{t-1}$", size=13)
    axes.plot([1.0, max(places.values())], [0.3, 0.3], "-", color=GREY, linewidth=1.3)
    nodes = []
    for text, x in places.items():
        colour = PURPLE if "candidate" in text else GREEN
        nodes.append(box(axes, x, 1.0, text, colour, size=(1.05, 0.62)))
        arrow(axes, (x, 0.27), nodes[-1])
    return nodes


def _top_line(axes: Axes, symbol: str, keep_at: float, add_at: float) -> list[Node]:
    """The path that the memory takes: one product and one sum."""
    keep, add = _operation(axes, keep_at, 3, "×"), _operation(axes, add_at, 3, "+")
    label(axes, 0.5, 3, rf"$\mathbf{{{symbol}}}_{{t-1}}$", size=13)
    label(axes, 6.7, 3, rf"$\mathbf{{{symbol}}}_t$", size=13)
    arrow(axes, (0.8, 3), keep, colour=BLUE, width=3)
    arrow(axes, keep, add, colour=BLUE, width=3)
    arrow(axes, add, (6.5, 3), colour=BLUE, width=3)
    return [keep, add]


def lstm_diagram() -> Picture:
    """One step of an LSTM."""
    figure, axes = canvas(3.35)
    forget, admit, candidate, output = _layers(
        axes,
        {
            "forget\n$\\mathbf{f}_t$": 1.6,
            "input\n$\\mathbf{i}_t$": 2.85,
            "candidate\n$\\tilde{\\mathbf{c}}_t$": 4.1,
            "output\n$\\mathbf{o}_t$": 5.5,
        },
    )
    keep, add = _top_line(axes, "c", 1.6, 3.48)
    write, reveal = _operation(axes, 3.48, 2.0, "×"), _operation(axes, 5.5, 1.8, "×")
    squash = box(axes, 5.5, 2.47, "tanh", GREY, size=(0.65, 0.34))
    for start, end in [
        (forget, keep),
        (admit, write),
        (candidate, write),
        (write, add),
        (squash, reveal),
        (output, reveal),
    ]:
        arrow(axes, start, end)
    arrow(axes, (5.5, 3), squash)
    arrow(axes, reveal, (6.5, 1.8))
    label(axes, 6.7, 1.8, r"$\mathbf{h}_t$", size=13)
    return Picture(
        figure,
        "Follow the thick blue line. From one step to the next, the cell meets one product "
        "and one sum, and no matrix or tanh.",
        "The cell runs along the top. The forget gate multiplies it, the input gate times "
        "the candidate is added, and its tanh times the output gate is the hidden state.",
    )


def gru_diagram() -> Picture:
    """One step of a GRU."""
    figure, axes = canvas(3.35)
    update, candidate, reset = _layers(
        axes,
        {
            "update\n$\\mathbf{u}_t$": 1.9,
            "candidate\n$\\tilde{\\mathbf{h}}_t$": 3.9,
            "reset\n$\\mathbf{r}_t$": 5.7,
        },
    )
    keep, add = _top_line(axes, "h", 1.9, 3.9)
    write = _operation(axes, 3.9, 2.1, "×")
    for start, end in [
        (update, keep),
        (reset, candidate),
        (candidate, write),
        (write, add),
    ]:
        arrow(axes, start, end)
    arrow(axes, update, write, r"$1 - \mathbf{u}_t$")
    return Picture(
        figure,
        "The same thick line, now carrying the hidden state itself. One gate decides both "
        "what is kept and what is added.",
        "The hidden state runs along the top. The update gate multiplies it, and one minus "
        "that gate times the candidate is added. The reset gate feeds the candidate.",
    )


def gradient_reach(lengths: Mapping[str, np.ndarray]) -> Picture:
    """The gradient at each distance from the end, as a share of that at the last input."""
    figure, axes = subplots(height=3.2)
    dashes = defaultdict[str, Iterator[str]](lambda: cycle(["-", "-.", ":"]))
    for name, values in lengths.items():
        colour, marker = _look(name)
        axes.semilogy(
            values / values[0],
            color=colour,
            marker=marker,
            markevery=5,
            linestyle="--" if name.endswith("bias 0") else next(dashes[colour]),
            label=name,
        )
    axes.set(xlabel="steps back from the end", ylabel="relative length of gradient")
    axes.grid(axis="y")
    axes.legend(loc="lower left", handlelength=3.5)
    left = {name: values[-1] / values[0] for name, values in lengths.items()}
    half_shut = [share for name, share in left.items() if name.endswith("bias 0")]
    caption = (
        "Before any training. On this scale a straight line means the same factor at every "
        "step."
    )
    if half_shut and max(half_shut) < 0.001:
        caption += " Gates that start half shut (dashed) lose the gradient too."
    return Picture(
        figure,
        caption,
        "Curves on a logarithmic scale. The share of the gradient left at the key is: "
        + "; ".join(f"{share:.0e} for {name}" for name, share in left.items()),
    )


def every_seed(accuracies: Mapping[int, Mapping[str, np.ndarray]]) -> Picture:
    """One mark for each run, in a panel for each gap."""
    names = [
        name
        for name in accuracies[min(accuracies)]
        if all(name in scores for scores in accuracies.values())
    ]
    figure, [panels] = subplots(
        1, len(accuracies), height=3.3, sharey=True, squeeze=False
    )
    for axes, (gap, scores) in zip(panels, accuracies.items(), strict=True):
        for row, name in enumerate(names):
            colour, marker = _look(name)
            spread = np.linspace(-0.3, 0.3, len(scores[name]))
            axes.scatter(
                scores[name], row + spread, 34, colour, marker=marker, edgecolor="white"
            )
        axes.axvline(1 / KEYS, color=GREY, linestyle=":", linewidth=1.2, zorder=0)
        axes.set(title=f"gap of {gap}", xlabel="accuracy", xlim=(0.1, 1.07))
        axes.set_xticks([0.25, 0.5, 0.75, 1], ["25%", "50%", "75%", "100%"])
        axes.grid(axis="y")
    panels[0].set_yticks(range(len(names)), names, color=INK)
    panels[0].invert_yaxis()
    passes = {
        gap: [name for name in names if scores[name].max() > 0.9]
        for gap, scores in accuracies.items()
    }
    caption = "Each mark is one run from its own seed, and the dotted line is guessing."
    start_open = [
        name for name in names if "bias" in name and not name.endswith("bias 0")
    ]
    if start_open and start_open == passes[max(passes)] != names:
        caption += (
            " Of these models, only those whose gates start open cross the long gap."
        )
    return Picture(
        figure,
        caption,
        "The accuracy of each run, by model and gap. "
        + " ".join(
            f"Models with a run above 90% at a gap of {gap}: {'; '.join(passed) or 'none'}."
            for gap, passed in passes.items()
        ),
    )


def ladder_table(ladder: Ladder) -> Listing:
    """Every rung, with what it may see and what it cost."""
    rows = [
        "| Model | May see | Parameters | Training (s) | Validation | Test |",
        "|:--|:--|--:|--:|--:|--:|",
    ]
    for name, rung in ladder.rungs.items():
        seconds = f"{rung.cpu_seconds:.0f}" if rung.cpu_seconds >= 1 else "under 1"
        rows.append(
            f"| {name} | {rung.sees} | {rung.parameters:,} | {seconds} "
            f"| {rung.validation:.1f} | {rung.test:.1f} |"
        )
    note = (
        f"The last two columns are perplexities; the test set has {ladder.test_tokens:,} "
        f"tokens. Times are for one run on one core ({ladder.processor})."
    )
    return Listing("The ladder", "\n".join([*rows, "", note]))


def ladder_bars(ladder: Ladder) -> Picture:
    """The test perplexity of every rung."""
    figure, axes = subplots(height=3.5)
    bars = axes.barh(
        list(ladder.rungs),
        [rung.test for rung in ladder.rungs.values()],
        color=[GREY if "order" in r.settings else BLUE for r in ladder.rungs.values()],
    )
    for row, bar in enumerate(bars):
        score = f"{bar.get_width():.1f}"
        label(axes, 3, row, score, ha="left", color="white", weight="bold", size=10)
    axes.axvline(ladder.rungs[KNESER_NEY].test, color=INK, linestyle=":", linewidth=1.2)
    axes.set_xlabel("test perplexity (lower is better)")
    axes.tick_params(axis="y", labelcolor=INK)
    axes.invert_yaxis()
    return Picture(
        figure,
        "The first four models count, and the rest have a network. The dotted line marks "
        "Kneser-Ney, the best of the counters.",
        "Bars of test perplexity for nine models. They shorten sharply from the unigram to "
        "the bigram, and then by smaller steps to the mixture of LSTM and Kneser-Ney.",
    )
