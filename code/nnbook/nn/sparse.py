"""Gradients of a table that are zero in all but a few rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from nnbook.nn.arrays import scatter_add


def sum_by_row(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """A table of `count` rows, in which `values[i]` has been added to row `rows[i]`."""
    width = values.shape[-1]
    places = rows[..., None] * width + np.arange(width)  # flat arrays are far quicker
    sums = scatter_add((count * width,), places.ravel(), values.ravel())
    return sums.reshape(count, width)


@dataclass(frozen=True)
class SparseGradient:
    """Stands for an array of zeros of this shape, with `values[i]` added to row `rows[i]`."""

    rows: np.ndarray
    values: np.ndarray
    shape: tuple[int, ...]

    __array_ufunc__ = None  # makes NumPy leave `array + sparse` to us

    def merged(self) -> Self:
        """The same gradient, with each row listed once."""
        used = np.zeros(self.shape[0], bool)  # quicker than sorting, as np.unique would
        used[self.rows] = True
        rows = np.flatnonzero(used)
        places = rows.searchsorted(self.rows)
        return type(self)(rows, sum_by_row(places, self.values, len(rows)), self.shape)

    def dense(self) -> np.ndarray:
        """The whole array, zeros and all."""
        return sum_by_row(self.rows, self.values, self.shape[0])

    def astype(self, dtype: DTypeLike) -> Self:
        """A copy in this precision, with each row listed once."""
        merged = self.merged()
        return replace(merged, values=merged.values.astype(dtype, copy=False))

    def __array__(self, *args: Any, **options: Any) -> np.ndarray:
        return self.dense()

    def __add__(self, other: "SparseGradient | np.ndarray") -> "Self | np.ndarray":
        if not isinstance(other, SparseGradient):
            return self.dense() + other
        rows = np.concatenate([self.rows, other.rows])
        return type(self)(rows, np.concatenate([self.values, other.values]), self.shape)

    __radd__ = __add__
