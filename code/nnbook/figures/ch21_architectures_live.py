"""Live figures for chapter 21: the adversarial game, and a Hopfield memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import AMOUNT, BLUE, ORANGE, subplots
from nnbook.nn.activations import sigmoid
from nnbook.nn.adversarial import Game, coverage
from nnbook.nn.hopfield import settle, store

_REACH, _GRID_SIDE, _DOTS = 3.0, 24, 120

_SHAPES = """
..........  ##......##  ##########  .....#####
.###..###.  ###....###  ##########  .....#####
##########  .###..###.  ##......##  .....#####
##########  ..######..  ##......##  .....#####
##########  ...####...  ##..##..##  .....#####
.########.  ...####...  ##..##..##  #####.....
..######..  ..######..  ##......##  #####.....
...####...  .###..###.  ##......##  #####.....
....##....  ###....###  ##########  #####.....
..........  ##......##  ##########  #####.....
"""
_LETTERS = """
.########.  .########.  .#######..  .#######..
.########.  .########.  .########.  .########.
.##.......  .##.......  .##....##.  .##....##.
.##.......  .##.......  .##....##.  .##....##.
.######...  .######...  .########.  .#######..
.######...  .######...  .#######..  .#######..
.##.......  .##.......  .##.......  .##....##.
.##.......  .##.......  .##.......  .##....##.
.########.  .##.......  .##.......  .########.
.########.  .##.......  .##.......  .#######..
"""


def _patterns(drawing: str) -> np.ndarray:
    pictures = zip(*map(str.split, drawing.strip().splitlines()), strict=True)
    return np.array([[1 if c == "#" else -1 for c in "".join(p)] for p in pictures])


PICTURES = {"shapes": _patterns(_SHAPES), "letters": _patterns(_LETTERS)}


def snapshot(
    game: Game, rounds: int, centres: np.ndarray, radius: float
) -> dict[str, Any]:
    """The forgeries made from one fixed sample of noise, and the judge's view of the plane."""
    fake = game.forger.predict(game.noise(2000, np.random.default_rng(0)))
    along = _REACH * ((2 * np.arange(_GRID_SIDE) + 1) / _GRID_SIDE - 1)
    grid = np.stack(np.meshgrid(along, -along), axis=-1).reshape(-1, 2)
    return {
        "rounds": rounds,
        "fake": fake[:_DOTS].round(2),
        # In whole tenths, which keeps the notebook small.
        "verdicts": np.rint(10 * sigmoid(game.judge.predict(grid)[:, 0])).astype(int),
        "coverage": coverage(fake, centres, radius),
    }


def live_game(
    films: Mapping[str, Sequence[dict[str, Any]]],
    centres: np.ndarray,
    radius: float,
    baseline: float,
) -> LiveFigure:
    """Replay games from their snapshots, beside the coverage of a baseline."""
    figure, panels = subplots(1, len(films), height=3.4, squeeze=False)
    for axes, (name, film) in zip(panels[0], films.items(), strict=True):
        axes.scatter(*centres.T, s=260, facecolor="none", edgecolor=BLUE)
        axes.scatter(*film[-1]["fake"].T, s=10, marker="s", color=ORANGE)
        limits = (-_REACH, _REACH)
        axes.set(title=name, xlim=limits, ylim=limits, aspect="equal")
    ends = [
        f"{film[-1]['coverage']:.0%} with the {name}" for name, film in films.items()
    ]
    still = Picture(
        figure,
        "Blue rings mark the real clusters, and orange squares are forgeries. The same noise "
        "is used throughout, so each square moves only as the forger learns.",
        f"Forgeries scattered among {len(centres)} rings. Their coverage ends at "
        f"{', and '.join(ends)}.",
    )
    games = [
        {"name": name, "frames": [_packed(frame) for frame in film]}
        for name, film in films.items()
    ]
    data = {"games": games, "centres": centres, "radius": radius, "reach": _REACH}
    return LiveFigure("forger-and-judge", {**data, "baseline": baseline}, still, 3)


def _packed(frame: dict[str, Any]) -> dict[str, Any]:
    # A notebook spends a line on every entry of a list, and only one on a string.
    return frame | {
        "fake": " ".join(f"{x:g},{y:g}" for x, y in frame["fake"]),
        "verdicts": "".join(f"{tenths:x}" for tenths in frame["verdicts"]),
    }


def live_memory(flipped: int = 20) -> LiveFigure:
    """Spoil a stored picture, and follow the memory as it settles."""
    if not 0 <= flipped <= 100:
        raise ValueError(f"From 0 to 100 pixels can be flipped, not {flipped}.")
    order = np.random.default_rng(0).permutation(100)
    shapes = PICTURES["shapes"]
    cue = shapes[0].copy()
    cue[order[:flipped]] *= -1
    views = {"stored": shapes[0], "cue": cue, "settled": settle(store(shapes), cue)[0]}
    figure, panels = subplots(1, 3, height=2.4)
    for axes, (title, pattern) in zip(panels, views.items(), strict=True):
        axes.imshow(pattern.reshape(10, 10), cmap=AMOUNT)
        axes.set(title=title, xticks=[], yticks=[])
        axes.spines[:].set_visible(True)
    ending = (
        "the heart again"
        if (views["settled"] == shapes[0]).all()
        else "another picture"
    )
    still = Picture(
        figure,
        "A hundred units, blue for +1, with four pictures stored in their weights. Every "
        "flip lowers the energy, whether or not it leads towards the right picture.",
        f"A heart of ten by ten pixels, the same with {flipped} pixels flipped, and "
        f"{ending} after the memory has settled.",
    )
    memories = [{"name": name, "patterns": X} for name, X in PICTURES.items()]
    data = {"memories": memories, "order": order, "flipped": flipped}
    return LiveFigure("hopfield", data, still)
