"""Rules that turn gradients into changes of the parameters. Arguments are named as in PyTorch."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from nnbook.nn.module import Parameters
from nnbook.nn.sparse import SparseGradient
from nnbook.nn.tensor import Tensor

# What a rule remembers about one parameter. Anything not yet stored reads as 0.
Memory = defaultdict[str, Any]


class Optimiser(ABC):
    """Holds the parameters and the learning rate `lr`. Subclasses define `change`."""

    def __init__(
        self, parameters: Iterable[Tensor], lr: float, weight_decay: float = 0.0
    ) -> None:
        self.parameters = _listed(parameters)
        self.memories: dict[Tensor, Memory] = {
            parameter: defaultdict(int) for parameter in self.parameters
        }
        self.lr, self.weight_decay = lr, weight_decay
        self._given = parameters
        if not self.parameters:
            raise ValueError(
                "There are no parameters to optimise. A parameter is a Tensor that was "
                "made with requires_grad=True."
            )
        if not (lr >= 0 and weight_decay >= 0):
            raise ValueError(
                "The learning rate and the weight decay cannot be negative."
            )

    def zero_grad(self) -> None:
        """Forget the gradients, which would otherwise add up from step to step."""
        for parameter in self.parameters:
            parameter.grad = None

    def step(self) -> None:
        """Move every parameter that has a gradient."""
        if isinstance(self._given, Parameters):
            self._given.require_complete()
        reached = [p for p in self.parameters if p.stored_grad is not None]
        if not reached and any(p.requires_grad for p in self.parameters):
            raise RuntimeError(
                "None of this optimiser's parameters has a gradient. The order is zero_grad, "
                "backward, step. After making a new model, make a new optimiser for it."
            )
        for parameter in reached:
            self.update(parameter)
            parameter.version += 1

    def update(self, parameter: Tensor) -> None:
        """Move one parameter."""
        assert parameter.grad is not None
        self.move(parameter.data, parameter.grad, self.memories[parameter])

    def move(self, weights: np.ndarray, gradient: np.ndarray, memory: Memory) -> None:
        """Update an array of weights in place."""
        weights -= self.change(self.decay(weights, gradient), memory)

    def decay(self, weights: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        """Add the gradient of the penalty ½ λ ‖weights‖², where λ is `weight_decay`."""
        return gradient + self.weight_decay * weights if self.weight_decay else gradient

    @abstractmethod
    def change(self, gradient: np.ndarray, memory: Memory) -> np.ndarray:
        """The amount to subtract from one parameter."""


class SGD(Optimiser):
    """Gradient descent, with momentum if you give it some."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        momentum: float = 0.0,
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(parameters, lr, weight_decay)
        self.momentum = _fraction(momentum, "momentum")

    def change(self, gradient: np.ndarray, memory: Memory) -> np.ndarray:
        if not self.momentum:
            return self.lr * gradient
        memory["velocity"] = self.momentum * memory["velocity"] + gradient
        return self.lr * memory["velocity"]


class RMSprop(Optimiser):
    """Divides each gradient by its own recent size, a root mean square."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float = 0.01,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(parameters, lr, weight_decay)
        self.alpha, self.eps = _fraction(alpha, "alpha"), eps

    def change(self, gradient: np.ndarray, memory: Memory) -> np.ndarray:
        memory["square"] += (1 - self.alpha) * (gradient**2 - memory["square"])
        return self.lr * gradient / (np.sqrt(memory["square"]) + self.eps)


class Adam(Optimiser):
    """Momentum and RMSProp together, corrected for starting from zero."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(parameters, lr, weight_decay)
        self.betas, self.eps = [_fraction(beta, "Each beta") for beta in betas], eps

    def change(self, gradient: np.ndarray, memory: Memory) -> np.ndarray:
        beta1, beta2 = self.betas
        memory["steps"] += 1
        memory["mean"] += (1 - beta1) * (gradient - memory["mean"])
        memory["square"] += (1 - beta2) * (gradient**2 - memory["square"])
        mean = memory["mean"] / (1 - beta1 ** memory["steps"])
        square = memory["square"] / (1 - beta2 ** memory["steps"])
        return self.lr * mean / (np.sqrt(square) + self.eps)


class AdamW(Adam):
    """Adam, with weight decay applied to the weights and kept out of the averages."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.01,
    ) -> None:
        super().__init__(parameters, lr, betas, eps, weight_decay)

    def decay(self, weights: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        weights *= 1 - self.lr * self.weight_decay
        return gradient


def clip_grad_norm(parameters: Iterable[Tensor], max_norm: float) -> float:
    """Shorten the whole gradient to `max_norm` if it is longer. Gives its former length."""
    if not max_norm > 0:
        raise ValueError(f"The length to clip to must be positive, not {max_norm}.")
    gradients = [g for g in map(_entries, _listed(parameters)) if g is not None]
    norm = sum(float(np.vdot(g, g)) for g in gradients) ** 0.5
    if norm > max_norm:
        for gradient in gradients:
            gradient *= max_norm / norm
    return norm


def _entries(parameter: Tensor) -> np.ndarray | None:
    stored = parameter.stored_grad
    return stored.values if isinstance(stored, SparseGradient) else parameter.grad


def _listed(parameters: Iterable[Tensor]) -> list[Tensor]:
    """Each parameter once. Anything that could not be trained is refused."""
    if isinstance(parameters, Tensor) or not isinstance(parameters, Iterable):
        raise TypeError("Pass a list of parameters: `model.parameters()`, or `[w, b]`.")
    listed = list(parameters)
    for given in listed:
        if not isinstance(given, Tensor):
            raise TypeError(
                f"Every parameter must be a Tensor, but one is a {type(given).__name__}. "
                "Pass `model.parameters()`."
            )
        if given.grad_fn is not None:
            raise ValueError(
                "One of these tensors is the result of an operation, so it never gets a "
                "`.grad`. Do the arithmetic first: `Tensor(0.1 * values, requires_grad=True)`."
            )
    return list(dict.fromkeys(listed))


def _fraction(value: float, name: str) -> float:
    if not 0 <= value < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, not {value}.")
    return value
