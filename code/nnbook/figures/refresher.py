"""Figures for the maths and NumPy refresher."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import prod

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.notice import in_the_plane
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREEN, GREY, INK, ORANGE, subplots, tint

_CELL = 0.42  # inches


def _named_array(
    axes: Axes,
    centre: diagram.Point,
    values: ArrayLike,
    colour: str,
    name: str,
    strong: ArrayLike = True,
) -> None:
    """Draw an array with its name beneath. Entries that are not `strong` are left unfilled."""
    table = np.atleast_2d(np.asarray(values).round(2))
    left = centre[0] - _CELL * table.shape[1] / 2
    top = centre[1] + _CELL * table.shape[0] / 2
    diagram.grid(axes, (left, top), table, colour, strong, _CELL)
    diagram.label(axes, centre[0], top - _CELL * len(table) - 0.2, name, size=10)


def _equation(
    widths: Sequence[int], signs: str, rows: int, below: float = 0.0
) -> tuple[Figure, Axes, list[diagram.Point]]:
    """A sheet with signs between arrays of these widths, and the centre of each array."""
    slots = np.maximum(_CELL * np.array(widths), 1.3) + 0.7
    edges = slots.cumsum()
    height = _CELL * rows + 0.6 + below
    figure, axes = diagram.canvas(height=height, width=edges[-1])
    y = height - 0.13 - _CELL * rows / 2
    for x, sign in zip(edges[:-1], signs, strict=True):
        diagram.label(axes, x, y, sign, size=15)
    return figure, axes, [(x, y) for x in edges - slots / 2]


def sums_along_axes(X: np.ndarray) -> Picture:
    """A small table, summed down its columns and along its rows."""
    tall, wide = _CELL * np.array(X.shape)
    x, y = 0.77 + wide / 2, 1.73 + tall / 2
    right = x + wide / 2
    figure, axes = diagram.canvas(height=1.86 + tall, width=right + 2.75 + tall)
    _named_array(axes, (x, y), X, BLUE, "")
    for axis, centre, colour, start, end in [
        (0, (x, 0.7), GREEN, (x, 1.65), (x, 1.0)),
        (1, (right + 1.85 + tall / 2, y), ORANGE, (right + 0.12, y), (right + 1.72, y)),
    ]:
        total = X.sum(axis=axis)
        _named_array(
            axes, centre, total, colour, f"X.sum(axis={axis}), shape {total.shape}"
        )
        diagram.arrow(axes, start, end, colour=colour)
    diagram.label(axes, 0.45, y, "X")
    diagram.label(axes, x + 0.15, 1.33, "add down each column", ha="left", size=10)
    diagram.label(axes, right + 0.92, y + 0.2, "add along each row", size=10)
    return Picture(
        figure,
        caption="The axis that you name is the one that disappears from the shape.",
        alt=f"A table of shape {X.shape}. Summing along axis 0 gives {X.sum(axis=0)}, and "
        f"summing along axis 1 gives {X.sum(axis=1)}.",
    )


def matrix_product(A: np.ndarray, B: np.ndarray, row: int, column: int) -> Picture:
    """A small product, with the row and column that make one of its entries."""
    C = A @ B
    in_row = np.arange(len(A))[:, None] == row
    in_column = np.arange(B.shape[1]) == column
    widths = [A.shape[1], B.shape[1], C.shape[1]]
    figure, axes, places = _equation(widths, "@=", max(A.shape), below=0.4)
    _named_array(axes, places[0], A, BLUE, f"A, shape {A.shape}", in_row)
    _named_array(axes, places[1], B, GREEN, f"B, shape {B.shape}", in_column)
    _named_array(
        axes, places[2], C, ORANGE, f"A @ B, shape {C.shape}", in_row & in_column
    )
    terms = " + ".join(
        f"{a:g} × {b:g}" for a, b in zip(A[row], B[:, column], strict=True)
    )
    working = f"{terms} = {C[row, column]:g}"
    diagram.label(axes, figure.get_figwidth() / 2, 0.22, working, size=12)
    return Picture(
        figure,
        caption="One row of A and one column of B make the entry where that row and that "
        "column meet. They must be equally long.",
        alt=f"Two matrices and their product. A shaded row and column give {working}.",
    )


def broadcasting(a: np.ndarray, b: np.ndarray, subtract: bool = False) -> Picture:
    """Two small arrays stretched to one shape, and their sum or difference."""
    result, sign = (a - b, "−") if subtract else (a + b, "+")
    table = np.atleast_2d(result)
    figure, axes, places = _equation([table.shape[1]] * 3, f"{sign}=", len(table))
    for place, array, colour in [(places[0], a, BLUE), (places[1], b, GREEN)]:
        rows, columns = np.atleast_2d(array).shape
        stored = np.zeros(table.shape, dtype=bool)
        stored[:rows, :columns] = True
        stretched = np.broadcast_to(array, table.shape)
        _named_array(axes, place, stretched, colour, f"shape {array.shape}", stored)
    _named_array(axes, places[2], result, ORANGE, f"shape {result.shape}")
    return Picture(
        figure,
        caption=f"Shapes {a.shape} and {b.shape} give {result.shape}. The shaded entries are "
        "really there, and the unshaded ones are the repeats that NumPy imagines.",
        alt=f"The arrays {a.tolist()} and {b.tolist()} are stretched to the same shape and "
        f"combined entry by entry, which gives {result.tolist()}.",
    )


def chain(values: Mapping[str, float], slopes: Mapping[str, float]) -> Picture:
    """Quantities in a chain, and the slope of each link between them."""
    if not slopes or len(values) != len(slopes) + 1:
        raise ValueError("A chain needs one slope between each value and the next.")
    figure, axes = diagram.canvas(height=2.0, width=1.4 + 2.5 * len(slopes))
    colours = [diagram.INPUT, *[diagram.HIDDEN] * (len(slopes) - 1), diagram.OUTPUT]
    boxes = [
        diagram.box(axes, 0.7 + 2.5 * i, 1.35, f"{name} = {value:g}", colours[i])
        for i, (name, value) in enumerate(values.items())
    ]
    for (start, end), (name, slope) in zip(
        pairwise(boxes), slopes.items(), strict=True
    ):
        diagram.arrow(axes, start, end)
        diagram.label(axes, (start.x + end.x) / 2, 1.6, name)
        diagram.label(axes, (start.x + end.x) / 2, 1.14, f"slope {slope:g}", color=BLUE)
    factors = " × ".join(f"{slope:g}" for slope in slopes.values())
    whole = f"slope {factors} = {prod(slopes.values()):g}"
    ends = (0.7, 1.05), (boxes[-1].x, 1.05)
    diagram.arrow(axes, *ends, whole, bend=0.56 / len(slopes), colour=BLUE)
    return Picture(
        figure,
        caption="Each link magnifies a small nudge by its own slope, so the whole chain "
        "magnifies it by their product.",
        alt=f"{len(boxes)} boxes joined by arrows, and one long arrow marked {whole}.",
    )


def exp_and_log() -> Picture:
    """The exponential, and the logarithm that undoes it."""
    figure, (left, right) = subplots(1, 2, height=2.7)
    z = np.linspace(-3, 2, 300)
    left.plot(z, np.exp(z))
    left.set(title="Exponential", xlabel="z", ylabel="exp(z)")
    right.plot(np.exp(z), z)
    right.set(title="Logarithm", xlabel="p", ylabel="log p")
    for axes, point, text, offset in [
        (left, (0, 1), "exp(0) = 1", (-72, 6)),
        (right, (1, 0), "log 1 = 0", (8, -14)),
    ]:
        axes.plot(*point, "o", color=INK)
        axes.annotate(text, point, offset, textcoords="offset points")
        axes.grid()
    return Picture(
        figure,
        caption="One curve with its axes swapped. The exponential is always positive, and the "
        "logarithm plunges as its input nears zero.",
        alt="On the left a curve rises ever faster through (0, 1). On the right a curve rises "
        "ever more slowly through (1, 0).",
    )


@in_the_plane
def live_dot_product(w: np.ndarray, x: np.ndarray) -> LiveFigure:
    """Two vectors in the plane, whose tips the reader drags."""
    shadow = w * (w @ x) / (w @ w or 1)
    reach = max(5, np.ceil(1.2 * np.abs([w, x]).max()))
    figure, axes = subplots(height=3.4, width=3.8)
    axes.plot(*np.stack([0 * w, shadow]).T, "-", color=tint(BLUE, 0.3), linewidth=9)
    axes.plot(*np.stack([x, shadow]).T, "--", color=GREY, linewidth=1.2)
    for name, tip, colour in [("w", w, BLUE), ("x", x, GREEN)]:
        diagram.arrow(axes, (0, 0), tuple(tip), colour=colour, width=2.2)
        diagram.label(axes, tip[0] + 0.3, tip[1] + 0.3, name, color=colour)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.grid()
    still = Picture(
        figure,
        caption="The broad band is the shadow of x on the line of w. The dot product is the "
        "length of that shadow times the length of w, and is negative if the shadow falls "
        "backwards.",
        alt=f"Two arrows from the origin. At first w is {w.tolist()} and x is {x.tolist()}, "
        f"and their dot product is {w @ x:g}.",
    )
    return LiveFigure("dot-product", {"w": w, "x": x, "reach": reach}, still)


def live_secant() -> LiveFigure:
    """A secant whose step the reader shrinks."""
    start = 1
    steps = [0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.25, 1.5]
    end, x = start + steps[-1], np.linspace(-2.2, 3.2, 200)
    secant = (end**2 - start**2) / steps[-1]
    figure, axes = subplots(height=3.0, width=5.0)
    axes.plot(x, x**2, label="x²")
    axes.plot(x, start**2 + secant * (x - start), "-", color=ORANGE, label="secant")
    axes.plot(x, start**2 + 2 * start * (x - start), "--", color=GREEN, label="tangent")
    axes.plot([start, end], [start**2, end**2], "o", color=INK)
    axes.set(xlabel="x", ylabel="f(x)", ylim=(-2, 10))
    axes.legend()
    still = Picture(
        figure,
        caption="The secant joins two points of the curve, a step h apart. As h shrinks, it "
        "swings round to the tangent.",
        alt=f"A curve with two straight lines through one point. At first the curve is x², the "
        f"secant has slope {secant:g} and the tangent has slope {2 * start:g}.",
    )
    return LiveFigure("secant", {"start": start, "steps": steps}, still)
