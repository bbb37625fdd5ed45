"""Checking a gradient against slopes measured by nudging each input."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import as_floats
from nnbook.nn.tensor import Tensor, no_grad


def numerical_gradient(
    f: Callable[[np.ndarray], Any], x: ArrayLike, nudge: float = 1e-6
) -> np.ndarray:
    """Measure the slope of the number f(x) along each entry of x in turn."""
    x = as_floats(x).astype(np.float64)  # a copy, precise enough to feel the nudge
    gradient = np.zeros_like(x)
    for where in np.ndindex(x.shape):
        original = x[where]
        x[where] = original + nudge
        above = _one_number(f(x))
        x[where] = original - nudge
        below = _one_number(f(x))
        x[where] = original
        gradient[where] = (above - below) / (2 * nudge)
    return gradient


def _one_number(value: Any) -> float:
    if np.size(value) != 1:
        raise ValueError(
            f"The function must give one number, but gave shape {np.shape(value)}. Sum it first."
        )
    return float(np.asarray(value).item())


@dataclass(frozen=True)
class GradientReport:
    """True if the gradient passed. `message` says where it is furthest out if not."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check_gradient(
    f: Callable[[np.ndarray], Any],
    x: ArrayLike,
    gradient: ArrayLike,
    tolerance: float = 1e-5,
) -> GradientReport:
    """Compare your gradient of f at x with a measured one. `tolerance` is relative."""
    claimed, measured = as_floats(gradient), numerical_gradient(f, x)
    if claimed.shape != measured.shape:
        return GradientReport(
            False,
            f"The gradient has shape {claimed.shape}, but x has {measured.shape}.",
        )
    # Measuring subtracts two close values of f, so its noise grows with their size.
    noise = 1e-8 * max(1.0, abs(_one_number(f(as_floats(x).astype(np.float64)))))
    excess = np.abs(claimed - measured) - (tolerance * np.abs(measured) + noise)
    if np.all(excess <= 0):
        return GradientReport(True, "The gradient agrees with the measured slopes.")
    worst = tuple(int(i) for i in np.unravel_index(excess.argmax(), excess.shape))
    place = f" at entry {list(worst)}" if worst else ""
    return GradientReport(
        False,
        f"The gradient is {claimed[worst]:.6g}{place}, but the measured slope is "
        f"{measured[worst]:.6g}. (At a kink, as in ReLU, measuring fails.)",
    )


def gradcheck(
    function: Callable[..., Tensor], *inputs: Tensor | ArrayLike
) -> GradientReport:
    """Check the backward pass of `function(*inputs)` for every input, on float64 copies."""
    arrays = [
        as_floats(x.data if isinstance(x, Tensor) else x).astype(np.float64)
        for x in inputs
    ]
    leaves = [Tensor(array, requires_grad=True) for array in arrays]
    output = function(*leaves)
    # A plain sum would hide faults: a softmax, for one, always sums to 1.
    weights = np.random.default_rng(0).uniform(0.5, 1.5, output.shape)
    (output * weights).sum().backward()

    for position, leaf in enumerate(leaves):

        def weighted(x: np.ndarray, position: int = position) -> float:
            with no_grad():
                varied = [*leaves]
                varied[position] = Tensor(x, requires_grad=True)
                return float((function(*varied).data * weights).sum())

        gradient = np.zeros(leaf.shape) if leaf.grad is None else leaf.grad
        report = check_gradient(weighted, leaf.data, gradient)
        if not report:
            return GradientReport(False, f"Input {position}: {report.message}")
    return GradientReport(True, "Every gradient agrees with the measured slopes.")
