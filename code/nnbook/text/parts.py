"""Cutting a long text into parts, so that a run can be saved more often than once an epoch."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from nnbook.nn.batches import BatchSource

_PASSAGES = 64


def deal(ids: np.ndarray, parts: int) -> np.ndarray:
    """Share a text among rows of one length, each with passages from all through it.

    To fill the last row, a few of the first tokens are used twice.
    """
    if parts == 1:
        return ids[None]
    length = -(-len(ids) // (parts * _PASSAGES))
    passages = np.resize(ids, (_PASSAGES, parts, length))
    return passages.swapaxes(0, 1).reshape(parts, -1)


class Parts:
    """Batches whose every pass covers the next row of `parts`, after the `done` passes so far."""

    def __init__(
        self,
        parts: np.ndarray,
        batches_of: Callable[[np.ndarray], BatchSource],
        done: int = 0,
    ) -> None:
        self.parts, self.batches_of, self.turns = parts, batches_of, count(done)

    def __len__(self) -> int:
        return len(self.batches_of(self.parts[0]))

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        yield from self.batches_of(self.parts[next(self.turns) % len(self.parts)])
