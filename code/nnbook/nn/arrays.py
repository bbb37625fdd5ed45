"""Turning what the reader passes in into arrays that are safe to compute with."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def as_floats(values: ArrayLike) -> np.ndarray:
    """Make an array of floats. Whole numbers become float64; float32 stays float32."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return array
    if array.dtype.kind not in "biu":
        _refuse_words(array)
        advice = " Look for missing values, or for columns of different types."
        raise TypeError(
            f"Expected real numbers, but got {values!r:.60}.{advice if array.ndim else ''}"
        )
    return array.astype(np.float64)


def as_ids(values: ArrayLike, count: int, name: str) -> np.ndarray:
    """Make an array of whole numbers from 0 to `count` - 1, such as class numbers."""
    ids = np.asarray(values)
    if ids.size and ids.dtype.kind not in "biu":
        _refuse_words(ids)
        raise TypeError(
            f"Each {name} must be an integer, but these have type {ids.dtype}. "
            "If they are whole numbers, convert them with .astype(int)."
        )
    # Without its sign, a negative number is huge, so one pass checks both ends.
    if np.count_nonzero(ids.astype(np.uint64) >= count):
        wrong = ids.min() if ids.min() < 0 else ids.max()
        raise ValueError(
            f"The {name} {wrong} is out of range: there are {count}, "
            f"numbered from 0 to {count - 1}."
        )
    return ids.astype(np.intp, copy=False)


def _refuse_words(array: np.ndarray) -> None:
    word = next((entry for entry in array.flat[:100] if isinstance(entry, str)), None)
    if word is not None:
        raise TypeError(
            f"Expected real numbers, but got words such as {str(word)!r:.40}. Number labels "
            "with nnbook.text.encode_labels, and tokens with `vocabulary.encode`."
        )


def read_only(share: Any) -> Any:
    """A view that cannot be written to, of a gradient that other nodes may be holding too."""
    if isinstance(share, np.ndarray):
        share = share.view()
        share.flags.writeable = False
    return share


def scatter_add(shape: tuple[int, ...], where: Any, values: np.ndarray) -> np.ndarray:
    """Zeros of this shape, with the values added at `where`. Repeated places add up."""
    sums = np.zeros(shape, values.dtype)
    np.add.at(sums, where, values)  # `sums[where] += values` would drop repeats
    return sums


def require_generator(rng: object) -> None:
    """Refuse a seed, or anything else, where a random generator belongs."""
    if not isinstance(rng, np.random.Generator):
        raise TypeError(
            f"`rng` must be a random generator, not {rng!r:.40}. Make one with "
            "`rng = np.random.default_rng(0)`, and pass it to everything that needs one."
        )
