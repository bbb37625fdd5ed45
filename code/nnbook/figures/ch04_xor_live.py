"""Live figures for chapter 4: a line that cannot separate XOR, and a layer that can."""

from collections.abc import Mapping, Sequence

import numpy as np

from nnbook.figures import ch04_xor as pictures
from nnbook.figures.live import LiveFigure
from nnbook.figures.notice import in_the_plane, notice
from nnbook.figures.picture import Picture
from nnbook.figures.style import INK, subplots
from nnbook.nn.activations import Activation, identity, relu, step, tanh
from nnbook.nn.feedforward import affine

ACTIVATIONS: dict[str, Activation] = {
    "tanh": tanh,
    "ReLU": relu,
    "step": step,
    "identity": identity,
}


@in_the_plane
def draggable_line(X: np.ndarray, t: np.ndarray, names: Sequence[str]) -> LiveFigure:
    """The four phrases, and a line for the reader to move."""
    figure, axes = subplots(height=3.2, width=3.6)
    pictures.draw_inputs(axes, X, t, names)
    axes.axvline(0.5, color=INK)
    still = Picture(
        figure,
        caption="Drag the two purple handles, or select one and use the arrow keys. The aim is "
        "to have the circles on the blue side of the line and the squares on the orange side.",
        alt=f"{len(X)} phrases in the plane, and a line. Circles: {pictures.listed(names, t, 1)}. "
        f"Squares: {pictures.listed(names, t, 0)}.",
    )
    data = {"X": X, "t": t, "names": names, "span": pictures.span(X)}
    return LiveFigure("xor-line", data, still)


def widest_cut(H: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, float] | None:
    """The line u·h + c = 0 that parts two classes of 2-D points most widely, if any does."""
    # The widest gap runs either along the join of two points or at right angles to one.
    joins = [p - q for p in H for q in H if not np.allclose(p, q)]
    widest, cut = 1e-9, None
    for direction in [*joins, *(np.array([-dy, dx]) for dx, dy in joins)]:
        u = direction / np.linalg.norm(direction)
        lowest_yes, highest_no = (H[t == 1] @ u).min(), (H[t == 0] @ u).max()
        if lowest_yes - highest_no > widest:
            widest, cut = lowest_yes - highest_no, (u, -(lowest_yes + highest_no) / 2)
    return cut


@in_the_plane
def fold(
    X: np.ndarray,
    t: np.ndarray,
    names: Sequence[str],
    layers: Mapping[str, tuple[np.ndarray, np.ndarray]],
) -> LiveFigure | Picture:
    """Input space turning into hidden space, for each named (W, b) of two hidden units."""
    layers = {title: (W, b) for title, (W, b) in layers.items() if len(W) == 2}
    if not layers or len(set(t)) != 2:
        return notice("The fold needs two hidden units, and phrases of both classes.")

    def cut(H: np.ndarray) -> dict[str, object] | None:
        line = widest_cut(H, t)
        return {"u": line[0], "c": line[1]} if line else None

    # A list, because a stored notebook sorts the keys of a dictionary.
    described = [
        {
            "name": title,
            "W": W,
            "b": b,
            "cuts": {name: cut(g(affine(X, W, b))) for name, g in ACTIVATIONS.items()},
        }
        for title, (W, b) in layers.items()
    ]
    data: dict[str, object] = {
        "X": X,
        "t": t,
        "names": names,
        "activationNames": list(ACTIVATIONS),
    }
    still = _bent_sheet(X, t, names, *next(iter(layers.values())))
    data |= {"layers": described, "span": pictures.span(X), "crossed": not cut(X)}
    # Where tanh saturates, the gap that a cut passes through is very narrow.
    return LiveFigure("xor-fold", data, still, digits=10)


def _bent_sheet(
    X: np.ndarray, t: np.ndarray, names: Sequence[str], W: np.ndarray, b: np.ndarray
) -> Picture:
    along = np.linspace(-0.25, 1.25, 73)
    uprights = [np.column_stack([np.full_like(along, x), along]) for x in along[::12]]
    grid = np.array([*uprights, *(line[:, ::-1] for line in uprights)])
    figure, (flat, bent) = subplots(1, 2, height=3.8)
    H = tanh(affine(X, W, b))
    for axes, lines in [(flat, grid), (bent, tanh(affine(grid, W, b)))]:
        axes.plot(*lines.T, "-", color=INK, linewidth=0.6, alpha=0.4)
    pictures.draw_inputs(flat, X, t, names)
    pictures.draw_phrases(bent, H, t, names)
    flat.set(title="Input space")
    bent.set(title="Hidden space", xlabel="$h_1$", ylabel="$h_2$", aspect="equal")
    bent.margins(0.15)
    for label in bent.texts:  # legible over the grid and the cut
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
    if line := widest_cut(H, t):
        pictures.draw_sides(bent, *line)
    return Picture(
        figure,
        caption="The weights move the sheet, the activation bends it, and the output unit makes "
        "one straight cut. The view zooms to follow the sheet, so watch the numbers on the axes.",
        alt=f"On the left, {len(X)} phrases on a square grid. On the right, the grid has been "
        f"stretched and bent, and {'one' if line else 'no'} line parts circles from squares.",
    )
