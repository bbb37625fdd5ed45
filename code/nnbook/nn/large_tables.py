"""Updating large tables quickly: a few rows at a time, and only the rows that were used."""

import math

import numpy as np

from nnbook.nn.optimisers import AdamW, Memory, Optimiser
from nnbook.nn.sparse import SparseGradient
from nnbook.nn.tensor import Tensor

_PIECE = 64_000  # numbers: a few arrays of this size fit in the cache together


class RowByRow(Optimiser):
    """To mix into a rule that treats each number by itself, as all of the library's do.

    If a table's whole gradient came from lookups with `sparse=True`, the other rows are
    left alone, running averages and weight decay included. Otherwise nothing differs.
    """

    def update(self, parameter: Tensor) -> None:
        stored, memory = parameter.stored_grad, self.memories[parameter]
        if isinstance(stored, SparseGradient):
            self._move_rows(parameter.data, stored.values, memory, stored.rows)
        elif parameter.size > _PIECE:
            self._move_rows(parameter.data, stored, memory, None)
        else:
            super().update(parameter)

    def _move_rows(
        self,
        table: np.ndarray,
        gradient: np.ndarray,
        memory: Memory,
        listed: np.ndarray | None,
    ) -> None:
        before = dict(memory)  # each piece starts from the same count of steps
        height = max(1, _PIECE // math.prod(table.shape[1:]))
        for start in range(0, len(gradient), height):
            piece = slice(start, start + height)
            rows = piece if listed is None else listed[piece]
            weights, own = table[rows], Memory(int)
            for name, value in before.items():
                own[name] = value[rows] if isinstance(value, np.ndarray) else value
            self.move(weights, gradient[piece], own)
            table[rows] = weights
            for name, value in own.items():
                if not isinstance(value, np.ndarray):
                    memory[name] = value
                    continue
                if name not in memory:
                    memory[name] = np.zeros_like(table)
                memory[name][rows] = value


class SparseAdamW(RowByRow, AdamW):
    """AdamW that moves only the rows which a sparse lookup used."""
