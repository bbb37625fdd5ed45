"""Ways to score a classifier that are for reading, not for training.

Each takes the model's outputs and then the targets. The outputs may be a row of logits or
probabilities for each example, one logit for each, or the predicted classes as integers.
Examples whose target is `ignore_index` are left out.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import as_ids
from nnbook.nn.decisions import decisions
from nnbook.nn.padding import IGNORE


def accuracy(
    logits: ArrayLike, targets: ArrayLike, *, ignore_index: int = IGNORE
) -> float:
    """The share of examples classed rightly, from logits or from predicted classes."""
    predicted, right, _ = decisions(logits, targets, ignore_index)
    return float(np.mean(predicted == right))


def confusion_matrix(
    predicted: ArrayLike,
    targets: ArrayLike,
    classes: int | None = None,
    *,
    ignore_index: int = IGNORE,
) -> np.ndarray:
    """Entry [i, j] counts the examples of class i that were given class j."""
    given, right, found = decisions(predicted, targets, ignore_index)
    size = found if classes is None else classes
    rows, columns = (as_ids(ids, size, "class number") for ids in (right, given))
    return np.bincount(rows * size + columns, minlength=size**2).reshape(size, size)


class Scores(NamedTuple):
    """Three numbers, or with `average=None` three arrays with an entry for each class."""

    precision: Any
    recall: Any
    f1: Any


def precision_recall_f1(
    outputs: ArrayLike,
    targets: ArrayLike,
    average: Literal["binary", "macro"] | None = "binary",
    *,
    ignore_index: int = IGNORE,
) -> Scores:
    """The scores of class 1 ("binary"), their means over the classes ("macro"), or all (None).

    As in scikit-learn, 0 / 0 counts as 0, and the means leave out any class that is neither
    a target nor a prediction.
    """
    if average not in ("binary", "macro", None):
        raise ValueError(f'`average` is "binary", "macro" or None, not {average!r}.')
    predicted, right, classes = decisions(outputs, targets, ignore_index)
    if average == "binary" and classes > 2:
        raise ValueError(
            f"There are {classes} classes, and binary scores need two. "
            'Pass `average="macro"`, or give `fit` the metric `macro_f1`.'
        )
    found, given, wanted = (
        np.bincount(ids, minlength=classes)
        for ids in (right[predicted == right], predicted, right)
    )
    each = (
        found / np.maximum(given, 1),
        found / np.maximum(wanted, 1),
        2 * found / np.maximum(given + wanted, 1),  # 2PR / (P + R), multiplied out
    )
    if average is None:
        return Scores(*each)
    chosen = 1 if average == "binary" else given + wanted > 0
    return Scores(*(float(np.mean(scores[chosen])) for scores in each))


def f1_score(
    outputs: ArrayLike,
    targets: ArrayLike,
    average: Literal["binary", "macro"] = "binary",
    *,
    ignore_index: int = IGNORE,
) -> float:
    """2PR / (P + R) for the precision P and recall R of class 1, or its mean over classes."""
    return precision_recall_f1(outputs, targets, average, ignore_index=ignore_index).f1


def macro_f1(
    outputs: ArrayLike, targets: ArrayLike, *, ignore_index: int = IGNORE
) -> float:
    """The mean of the classes' F1 scores, in which a rare class counts as much as any."""
    return f1_score(outputs, targets, "macro", ignore_index=ignore_index)
