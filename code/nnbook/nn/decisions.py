"""Reading a model's outputs as one chosen class for each example."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.activations import sigmoid
from nnbook.nn.arrays import as_ids
from nnbook.nn.tensor import Tensor


class Decisions(NamedTuple):
    """Two flat arrays of class numbers, and how many classes there are."""

    predicted: np.ndarray
    right: np.ndarray
    classes: int


def decisions(outputs: ArrayLike, targets: ArrayLike, ignore_index: int) -> Decisions:
    """Pair the class that each output chooses with its target, unless that is ignored."""
    z, t = _numbers(outputs, "outputs"), _numbers(targets, "targets")
    if z.shape == (*t.shape, 1):
        z = z[..., 0]
    if t.shape not in (z.shape, z.shape[:-1]):
        raise ValueError(
            f"The outputs have shape {z.shape} but the targets have shape {t.shape}. Give "
            "the outputs first, and then one class number for each row. If the targets "
            "are a column, `[:, 0]` flattens it."
        )
    if z.shape == t.shape and z.dtype.kind == "f" and _is_one_hot(t):
        raise ValueError(
            "These targets look one-hot. Pass the class numbers, `targets.argmax(axis=-1)`. "
            "If every entry is a yes or no of its own, flatten both with `.ravel()`."
        )
    z, t = z[t != ignore_index], t[t != ignore_index]
    if t.size == 0:
        raise ValueError("There are no examples to score.")
    if np.any(t % 1):
        raise ValueError(
            f"Each target must be an integer, but one is {t[t % 1 != 0][0]:g}. "
            "Give the outputs first and the targets second."
        )
    if z.ndim == 2:
        predicted, classes = z.argmax(axis=1), z.shape[1]
    elif z.dtype.kind != "f" and z.min() >= 0:
        predicted, classes = z, max(int(z.max()), int(t.max()), 1) + 1
    else:
        _require_binary_logits(z, t)
        predicted, classes = z > 0, 2
    right = as_ids(t.astype(np.intp), classes, "class number")
    return Decisions(predicted.astype(np.intp), right, classes)


def _numbers(values: ArrayLike, name: str) -> np.ndarray:
    array = np.asarray(values.data if isinstance(values, Tensor) else values)
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"The {name} must be numbers, but they begin {array.ravel()[:3].tolist()}. "
            "Number labels that are words with `encode_labels` from nnbook.text."
        )
    if np.isnan(array).any():
        raise ValueError(f"The {name} hold NaN, so they cannot be scored.")
    return array


def _is_one_hot(t: np.ndarray) -> bool:
    if t.ndim < 2 or t.shape[-1] < 2:
        return False
    return bool(np.isin(t, [0, 1]).all() and (t.sum(axis=-1) == 1).all())


def _require_binary_logits(z: np.ndarray, t: np.ndarray) -> None:
    if not np.isin(t, [0, 1]).all():
        raise ValueError(
            "With one logit for each example, each label must be 0 or 1, but one is "
            f"{t[~np.isin(t, [0, 1])][0]:g}. For more classes, give a row of logits for each "
            "example, or the predicted classes as integers."
        )
    # A young model's logits can lie between 0 and 1 too, so ask which reading fits better.
    if 0 <= z.min() < 0.5 < z.max() <= 1 and np.any(z % 1):
        as_probabilities, as_logits = (np.sum((y - t) ** 2) for y in (z, sigmoid(z)))
        mostly_right_below_half = t[z < 0.5].mean() < 1 / 3
        if as_probabilities < as_logits and mostly_right_below_half:
            raise ValueError(
                "These outputs look like probabilities, and as logits they would all mean "
                "class 1. Pass the decisions: `outputs > 0.5` for probabilities, or "
                "`outputs > 0` if they really are logits."
            )
