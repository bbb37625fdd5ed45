"""The mean loss of a batch, as a `Tensor` to call `backward()` on."""

from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn import losses
from nnbook.nn.activations import sigmoid
from nnbook.nn.arrays import as_floats
from nnbook.nn.tensor import Operand, Tensor, as_constant, as_tensor, result

# What the latest `cross_entropy` divided by, so that `evaluate` can combine batches.
total_weight = ContextVar[float | None]("total_weight", default=None)


def _tensor(outputs: Operand) -> Tensor:
    outputs = as_tensor(outputs)
    if outputs.data.size == 0:
        raise ValueError("The batch is empty, so it has no mean loss.")
    return outputs


def _mean_loss(outputs: Tensor, each: np.ndarray, slope: np.ndarray) -> Tensor:
    """Average the losses, given the slope of each with respect to its own output."""
    return result(
        each.mean(), [outputs], lambda upstream: [upstream * slope / each.size]
    )


def mse_loss(outputs: Operand, targets: Operand) -> Tensor:
    """The mean squared error."""
    outputs = _tensor(outputs)
    y, t = losses.paired(outputs.data, as_constant(targets))
    return _mean_loss(outputs, losses.squared_error(y, t), slope=2 * (y - t))


def l1_loss(outputs: Operand, targets: Operand) -> Tensor:
    """The mean absolute error."""
    outputs = _tensor(outputs)
    y, t = losses.paired(outputs.data, as_constant(targets))
    return _mean_loss(outputs, losses.absolute_error(y, t), slope=np.sign(y - t))


def hinge_loss(scores: Operand, targets: Operand) -> Tensor:
    """The mean hinge loss, for labels 0 and 1."""
    scores = _tensor(scores)
    z, t = losses.paired(scores.data, as_constant(targets))
    each = losses.hinge(z, t)
    return _mean_loss(scores, each, slope=(1 - 2 * t) * (each > 0))


def binary_cross_entropy_with_logits(logits: Operand, targets: Operand) -> Tensor:
    """The mean binary cross-entropy of sigmoid(logits), for labels 0 and 1."""
    logits = _tensor(logits)
    z, t = losses.paired(logits.data, as_constant(targets))
    each = losses.binary_cross_entropy_from_logits(z, t)
    return _mean_loss(logits, each, slope=sigmoid(z) - t)


def cross_entropy(
    logits: Operand,
    targets: Operand,
    weight: Operand | None = None,
    ignore_index: int = -100,
) -> Tensor:
    """The mean cross-entropy of softmax(logits) in nats, for class numbers.

    `weight` has a number for each class: how much its examples count in the mean.
    A target equal to `ignore_index`, such as padding, does not count at all.
    """
    logits = _tensor(logits)
    z, t, counts = _counted(logits.data, as_constant(targets), weight, ignore_index)
    right, shares = (np.arange(len(t)), t), counts / counts.sum()
    shifted = z - z.max(axis=1, keepdims=True)  # largest is 0: no overflow
    powers = np.exp(shifted)
    totals = powers.sum(axis=1)
    each = np.log(totals) - shifted[right]

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        gradient = powers * (upstream * shares / totals)[:, None]  # the softmax...
        gradient[right] -= upstream * shares  # ...less 1 at the right class
        return [gradient.reshape(logits.shape)]

    return result(each @ shares, [logits], backward)


def _counted(
    logits: np.ndarray, targets: ArrayLike, weight: Operand | None, ignore_index: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row of logits, a class number and a weight for each example."""
    t = np.array(targets)
    ignored = t == ignore_index
    t[ignored] = 0
    z, t = losses.paired_with_classes(logits, t)
    counts = ~ignored if weight is None else ~ignored * _weights(weight, z.shape[-1])[t]
    total_weight.set(float(counts.sum()))
    if not total_weight.get():
        raise ValueError("No target in this batch counts, so it has no mean loss.")
    if ignored.any():  # even logits of minus infinity must not count there
        z = np.where(ignored[..., None], 0, z)
    return z.reshape(t.size, -1), t.ravel(), counts.ravel().astype(z.dtype)


def _weights(weight: Any, classes: int) -> np.ndarray:
    if hasattr(weight, "sort_index"):  # pandas counts list the commonest class first
        weight = weight.sort_index()
    weights = as_floats(as_constant(weight))
    if weights.shape != (classes,) or not np.all((weights >= 0) & (weights < np.inf)):
        raise ValueError(
            f"`weight` needs one number of 0 or more for each of the {classes} classes, "
            f"but it is {weights!r:.60}."
        )
    return weights
