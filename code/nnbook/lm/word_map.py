"""Laying word vectors out on a page, so that most words lie close to their neighbours."""

import numpy as np

from nnbook.lm.vectors import WordVectors
from nnbook.nn.arrays import scatter_add

_NEIGHBOURS = 8
_STRANGERS = 24


def lay_out(
    vectors: WordVectors, rng: np.random.Generator, steps: int = 500
) -> np.ndarray:
    """A position for each word, with both coordinates between -1 and 1.

    At each step a word is pulled towards its neighbours by cosine, and pushed away from
    words drawn at random. Long distances in the result mean little.
    """
    if len(vectors) <= _NEIGHBOURS or vectors.width < 2:
        raise ValueError(
            f"A map needs more than {_NEIGHBOURS} words, of width 2 or more."
        )
    table = vectors.directions.astype(np.float32)
    cosines = table @ table.T
    np.fill_diagonal(cosines, -np.inf)
    neighbours = np.argpartition(cosines, -_NEIGHBOURS)[:, -_NEIGHBOURS:]

    # Start from the two directions in which the vectors differ most. A point is x + iy.
    flat = np.linalg.svd(table - table.mean(axis=0), full_matrices=False).U[:, :2]
    points = 3 * (flat[:, 0] + 1j * flat[:, 1]) / flat.std()
    for rate in np.linspace(1, 0, steps, endpoint=False):
        towards = points[neighbours] - points[:, None]
        pull = towards / (1 + np.abs(towards) ** 2)
        strangers = rng.integers(len(points), size=(len(points), _STRANGERS))
        away = points[:, None] - points[strangers]
        push = away / ((0.05 + np.abs(away) ** 2) * (1 + np.abs(away) ** 2))
        points += rate * (pull.sum(axis=1) + 4 * push.sum(axis=1)) / 3
        points -= rate * scatter_add(points.shape, neighbours.ravel(), pull.ravel()) / 3

    positions = np.column_stack([points.real, points.imag])
    positions -= positions.min(axis=0)
    return 2 * positions / positions.max(axis=0) - 1


def neighbours_kept(
    vectors: WordVectors, positions: np.ndarray, count: int = 10
) -> float:
    """How many of a word's `count` neighbours are also its nearest on the page, on average."""
    kept = []
    for row, direction in enumerate(vectors.directions):
        by_cosine = -(vectors.directions @ direction)
        on_page = np.square(positions - positions[row]).sum(axis=1)
        by_cosine[row] = on_page[row] = np.inf
        first, second = (
            np.argpartition(d, count)[:count] for d in (by_cosine, on_page)
        )
        kept.append(len(set(first) & set(second)))
    return float(np.mean(kept))
