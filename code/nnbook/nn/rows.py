"""Checks shared by the classes that cut a data set into batches."""

from numbers import Integral
from typing import Any

import numpy as np

from nnbook.nn.arrays import require_generator


def by_position(values: Any) -> Any:
    """Take the index off a pandas Series or DataFrame, whose `[3]` is a label, not row 3."""
    return values.to_numpy() if hasattr(values, "to_numpy") else values


def require_batching(
    count: int, batch_size: int, rng: np.random.Generator | None
) -> None:
    """Refuse settings with which `count` examples cannot be dealt into batches."""
    if not isinstance(batch_size, Integral):
        raise TypeError(
            f"`batch_size` must be a whole number, not {batch_size!r:.40}. "
            "A generator comes after it, or by name: `rng=rng`."
        )
    if count == 0 or batch_size < 1:
        raise ValueError("Batches need at least one example, and a size of at least 1.")
    if rng is not None:
        require_generator(rng)
