"""Tables that are nearly all zeros, such as bags of words, and a layer that reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import as_floats, as_ids, require_generator, scatter_add
from nnbook.nn.initialisers import Initialiser, normal
from nnbook.nn.module import Module
from nnbook.nn.tensor import Tensor, result

_SMALL_VALUES = normal(0.1)


@dataclass(eq=False, repr=False)
class Bags:
    """A table of `columns` columns, stored without its zeros.

    `ids` gives the column of each entry of `values`, one row after another.
    Row r owns the entries from `offsets[r]` up to `offsets[r + 1]`.
    """

    ids: np.ndarray
    values: np.ndarray
    offsets: np.ndarray
    columns: int

    def __post_init__(self) -> None:
        self.ids = as_ids(self.ids, self.columns, "id")
        self.values = as_floats(self.values)
        if self.ids.ndim != 1 or self.values.shape != self.ids.shape:
            raise ValueError(
                "Give a flat list of ids and one value for each, "
                f"not shapes {self.ids.shape} and {self.values.shape}."
            )
        self.offsets = as_ids(self.offsets, len(self.ids) + 1, "offset")
        ends = [*self.offsets[:1], *self.offsets[-1:]] if self.offsets.ndim == 1 else []
        if ends != [0, len(self.ids)] or (np.diff(self.offsets) < 0).any():
            raise ValueError(
                f"The offsets must rise from 0 to the number of ids, {len(self.ids)}."
            )

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[int, float]], columns: int) -> Self:
        """Build the table from one {id: value} dictionary for each row."""
        ids = np.array([column for row in rows for column in row])
        values = np.array([value for row in rows for value in row.values()])
        return cls(ids, values, np.cumsum([0, *map(len, rows)]), columns)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of the table with its zeros put back."""
        return len(self), self.columns

    @property
    def rows(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def with_values(self, values: np.ndarray) -> "Bags":
        """The same entries with new values."""
        return Bags(self.ids, values, self.offsets, self.columns)

    def to_dense(self) -> np.ndarray:
        """The table as an ordinary array. Use it on a few rows only."""
        return scatter_add(self.shape, (self.rows, self.ids), self.values)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: ArrayLike | slice) -> "Bags":
        """Pick rows as in an array. One row comes back as a table of one row."""
        if isinstance(rows, tuple):
            raise TypeError("Bags can be indexed by row only. Try .to_dense().")
        where = rows if isinstance(rows, slice) else np.ravel(rows)
        starts, ends = self.offsets[:-1][where], self.offsets[1:][where]
        offsets = np.append(0, np.cumsum(ends - starts))
        moves = np.repeat(starts - offsets[:-1], ends - starts)
        entries = np.arange(offsets[-1]) + moves
        return Bags(self.ids[entries], self.values[entries], offsets, self.columns)

    def __repr__(self) -> str:
        return f"Bags({len(self):,} × {self.columns:,}, {len(self.ids):,} entries)"


def embedding_bag(bags: Bags, table: Tensor) -> Tensor:
    """X @ table, for the X that `bags` stands for, without touching its zeros."""
    _require_fit(bags, table)
    rows, ids, values = bags.rows, bags.ids, bags.values
    y = _send(table.data, ids, values, to=rows, count=len(bags))

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        return [_send(upstream, rows, values, to=ids, count=len(table))]

    return result(y, [table], backward)


def _send(
    source: np.ndarray, at: np.ndarray, values: np.ndarray, to: np.ndarray, count: int
) -> np.ndarray:
    """For each k, add values[k] * source[at[k]] to row to[k] of `count` new rows."""
    columns = np.ascontiguousarray(source.T)  # one at a time, to save memory
    sums = [scatter_add((count,), to, values * column[at]) for column in columns]
    return np.stack(sums, axis=1).astype(source.dtype, copy=False)


def _require_fit(bags: Bags, table: Tensor) -> None:
    if not isinstance(bags, Bags):
        raise TypeError(
            f"Expected Bags, but got {type(bags).__name__}. "
            "For an ordinary array, use Linear."
        )
    if table.ndim != 2 or len(table) != bags.columns:
        raise ValueError(
            f"The bags have {bags.columns} columns, so the table needs that many rows, "
            f"but its shape is {table.shape}. Were both made from the same vocabulary?"
        )


class EmbeddingBag(Module):
    """A fully connected layer for `Bags`. Row i of `weight` is the vector of id i."""

    def __init__(
        self,
        count: int,
        width: int,
        rng: np.random.Generator,
        init: Initialiser = _SMALL_VALUES,
    ) -> None:
        require_generator(rng)
        self.weight = Tensor(init((count, width), rng), requires_grad=True)
        self.bias = Tensor(np.zeros(width), requires_grad=True)

    def forward(self, bags: Bags) -> Tensor:
        return embedding_bag(bags, self.weight) + self.bias
