"""Activations that take an array and give an array, or take a Tensor and give a Tensor."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from nnbook.nn import activations, functional
from nnbook.nn.tensor import Tensor


def _either(
    on_arrays: Callable[..., Any], on_tensors: Callable[..., Tensor]
) -> Callable[..., Any]:
    @wraps(on_arrays)
    def activation(z: Any, *args: Any, **options: Any) -> Any:
        return (on_tensors if isinstance(z, Tensor) else on_arrays)(z, *args, **options)

    activation.__module__ = __name__  # where pickle looks for it
    return activation


relu = _either(activations.relu, functional.relu)
tanh = _either(activations.tanh, functional.tanh)
sigmoid = _either(activations.sigmoid, functional.sigmoid)
softmax = _either(activations.softmax, functional.softmax)
log_softmax = _either(activations.log_softmax, functional.log_softmax)
