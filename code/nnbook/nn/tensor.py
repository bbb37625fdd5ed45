"""`Tensor`: an array that remembers how it was computed, and its arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import as_floats, read_only, scatter_add
from nnbook.nn.graph import topological_order, unbroadcast
from nnbook.nn.padding import Padded
from nnbook.nn.stamps import Stamp, require_unchanged, stamp

# Takes the upstream gradient, and gives a gradient for each input (None if it needs none).
Backward = Callable[[np.ndarray], Sequence[Any]]
Axis = int | tuple[int, ...] | None

_recording = ContextVar("recording", default=True)


class Tensor:
    """Numbers in `.data`. If `requires_grad`, `backward()` adds their gradient to `.grad`."""

    __array_priority__ = 100  # makes NumPy leave `array @ tensor` to us

    stored_grad: Any  # `.grad` as it was gathered
    version = 0  # goes up whenever the numbers are replaced or updated
    stamps: Sequence[Stamp | None] = ()  # of the inputs, when this was computed

    def __init__(
        self, data: ArrayLike, requires_grad: bool = False, *, copy: bool = True
    ) -> None:
        self._data = as_floats(data)  # you read and change it as `.data`
        if copy:  # so that two tensors made from one array do not move together
            self._data = np.copy(self._data)
        self.requires_grad = requires_grad
        self.grad = None
        self.inputs: Sequence[Tensor] = ()  # what it was computed from
        self.grad_fn: Backward | None = None  # how to pass a gradient back to them
        self._made_to_learn = requires_grad  # still known if you freeze it later

    def backward(self) -> None:
        """Add the gradient of this number to `.grad` of each leaf that it depends on."""
        self._require_recorded_number()
        order = topological_order(self)
        require_unchanged(order)
        pending = {self: np.ones(self.shape, self.dtype)}
        for node in reversed(order):
            if node not in pending:
                continue
            upstream = read_only(pending.pop(node))  # complete: all uses came earlier
            if node.grad_fn is None:
                node._accumulate(upstream)
                continue
            for source, share in zip(node.inputs, node.grad_fn(upstream), strict=True):
                if source.requires_grad and share is not None:
                    if share.shape != source.shape:
                        share = unbroadcast(share, source.shape)
                    if source in pending:
                        share = pending[source] + share
                    pending[source] = share

    def _accumulate(self, gradient: np.ndarray) -> None:
        if gradient.shape != self.shape:
            raise ValueError(
                f"A backward step gave a gradient of shape {gradient.shape} "
                f"for a tensor of shape {self.shape}. The two must match."
            )
        if self.stored_grad is not None:
            gradient = gradient + self.stored_grad
        self.stored_grad = gradient.astype(self.dtype)  # a copy: shares may be shared

    def _require_recorded_number(self) -> None:
        if self.size != 1:
            raise ValueError(
                f"backward() starts from one number, but this tensor has shape {self.shape}. "
                "Take its .sum() or .mean() first."
            )
        if not self.requires_grad:
            raise ValueError(
                "Nothing was recorded for this tensor. Either none of its inputs has "
                "requires_grad=True, or it was computed inside no_grad()."
            )

    @property
    def data(self) -> np.ndarray:
        """The numbers, as an array of floats. What you assign to it is copied."""
        return self._data

    @data.setter
    def data(self, values: ArrayLike) -> None:
        if values is not self._data:  # after `w.data -= step`, it is the same array
            array = np.asarray(values)
            dtype = None if array.dtype.kind == "f" else self.dtype
            self._data = np.array(as_floats(array), dtype)
        self.version += 1

    @property
    def grad(self) -> np.ndarray | None:
        """The gradient gathered so far, in the shape of the data, or None."""
        if self.stored_grad is not None:  # a share can be anything that makes an array
            self.stored_grad = np.asarray(self.stored_grad)
        return self.stored_grad

    @grad.setter
    def grad(self, gradient: np.ndarray | None) -> None:
        self.stored_grad = gradient

    @property
    def is_parameter(self) -> bool:
        """Is this a leaf that is meant to learn? Freezing it does not change the answer."""
        return self.grad_fn is None and (self.requires_grad or self._made_to_learn)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the data."""
        return self._data.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return self._data.ndim

    @property
    def size(self) -> int:
        """The number of entries."""
        return self._data.size

    @property
    def dtype(self) -> np.dtype:
        """The type of the numbers: float64 or float32."""
        return self._data.dtype

    @property
    def T(self) -> Tensor:
        """The transpose: the last two axes swapped."""
        return transpose(self, -2, -1) if self.ndim > 1 else self

    def item(self) -> float:
        """The value of a one-number tensor, as a Python float."""
        return self.data.item()

    def detach(self) -> Tensor:
        """The same numbers, with their history forgotten."""
        return Tensor(self.data, copy=False)

    def sum(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """Add up all entries, or those along an axis."""
        return total(self, axis, keepdims)

    def mean(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """Average all entries, or those along an axis."""
        summed = total(self, axis, keepdims)
        return summed / (self.size / max(summed.size, 1))

    def max(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """The largest entry, or the largest along an axis. For their places, use `argmax`."""
        return largest(self, axis, keepdims)

    def min(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """The smallest entry, or the smallest along an axis."""
        return -largest(-self, axis, keepdims)

    def argmax(self, axis: int | None = None, keepdims: bool = False) -> np.ndarray:
        """The place of the first largest entry, as plain whole numbers with no gradient."""
        return np.argmax(self.data, axis, keepdims=keepdims)

    def abs(self) -> Tensor:
        """Each entry without its sign."""
        return absolute(self)

    def sqrt(self) -> Tensor:
        """The square root of each entry."""
        return power(self, 0.5)

    def reshape(self, *shape: Any) -> Tensor:
        """The same entries in another shape."""
        return reshape(self, *shape)

    def squeeze(self, axis: Axis = None) -> Tensor:
        """Drop an axis of length 1, or all of them."""
        return reshape(self, self.data.squeeze(axis).shape)

    def unsqueeze(self, axis: int) -> Tensor:
        """Put in a new axis of length 1."""
        return reshape(self, np.expand_dims(self.data, axis).shape)

    def transpose(self, first: int, second: int) -> Tensor:
        """Swap two axes."""
        return transpose(self, first, second)

    def __add__(self, other: Operand) -> Tensor:
        return add(self, as_tensor(other, like=self))

    def __sub__(self, other: Operand) -> Tensor:
        return subtract(self, as_tensor(other, like=self))

    def __mul__(self, other: Operand) -> Tensor:
        return multiply(self, as_tensor(other, like=self))

    def __truediv__(self, other: Operand) -> Tensor:
        return divide(self, as_tensor(other, like=self))

    def __matmul__(self, other: Operand) -> Tensor:
        return matmul(self, as_tensor(other, like=self))

    def __radd__(self, other: ArrayLike) -> Tensor:
        return self + other

    def __rsub__(self, other: ArrayLike) -> Tensor:
        return as_tensor(other, like=self) - self

    def __rmul__(self, other: ArrayLike) -> Tensor:
        return self * other

    def __rtruediv__(self, other: ArrayLike) -> Tensor:
        return as_tensor(other, like=self) / self

    def __rmatmul__(self, other: ArrayLike) -> Tensor:
        return as_tensor(other, like=self) @ self

    def __neg__(self) -> Tensor:
        return self * -1

    def __abs__(self) -> Tensor:
        return absolute(self)

    def __pow__(self, exponent: Operand) -> Tensor:
        return power(self, exponent)

    def __rpow__(self, base: ArrayLike) -> Tensor:
        return power(as_tensor(base, like=self), self)

    # A comparison has no gradient, so it gives a plain array of True and False.
    def __eq__(self, other: object) -> np.ndarray:  # type: ignore[override]
        return self.data == _numbers(other)

    def __ne__(self, other: object) -> np.ndarray:  # type: ignore[override]
        return self.data != _numbers(other)

    def __lt__(self, other: Operand) -> np.ndarray:
        return self.data < _numbers(other)

    def __le__(self, other: Operand) -> np.ndarray:
        return self.data <= _numbers(other)

    def __gt__(self, other: Operand) -> np.ndarray:
        return self.data > _numbers(other)

    def __ge__(self, other: Operand) -> np.ndarray:
        return self.data >= _numbers(other)

    __hash__ = object.__hash__  # sets and dictionaries still go by identity

    def __iadd__(self, other: Operand) -> Tensor:
        return self._updated(self + other)

    def __isub__(self, other: Operand) -> Tensor:
        return self._updated(self - other)

    def __imul__(self, other: Operand) -> Tensor:
        return self._updated(self * other)

    def __itruediv__(self, other: Operand) -> Tensor:
        return self._updated(self / other)

    def __ipow__(self, other: Operand) -> Tensor:
        return self._updated(self**other)

    def __imatmul__(self, other: Operand) -> Tensor:
        return self._updated(self @ other)

    def _updated(self, new: Tensor) -> Tensor:
        """`x += y` means `x = x + y`, except that a parameter must stay the same tensor."""
        if not self.is_parameter:
            return new
        self[...] = new
        return self

    def __getitem__(self, where: Any) -> Tensor:
        return index(self, where)

    def __setitem__(self, where: Any, values: Operand) -> None:
        if self.is_parameter and _recording.get():
            raise TypeError(
                "To update a parameter, change its data, as in `w.data -= rate * w.grad`, "
                "or do it inside `with no_grad():`. To compute with it, write `y = w + x`."
            )
        wanted = isinstance(values, Tensor) and values.requires_grad
        if self.grad_fn is not None or (wanted and _recording.get()):
            raise TypeError(
                "Writing into a tensor cannot be recorded, so gradients would be lost. "
                "Build a new one with `where`, `stack` or `cat` from nnbook.nn.functional."
            )
        self.data[_places(where)] = _numbers(values)
        self.version += 1

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return _numbers(value) in self.data

    def __bool__(self) -> bool:
        return bool(self.data)

    def __float__(self) -> float:
        return self.item()

    def __format__(self, style: str) -> str:
        return format(self.item(), style) if style else repr(self)

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError(
            "This needs an array, and making one would lose the Tensor's gradient. Use a "
            "method, as in `x.sum()`, or nnbook.nn.functional. If you have a tuple or a list "
            "of tensors, pick one or `stack` them. If no gradient is wanted, pass `.data`."
        )

    def __array_function__(
        self, function: Callable[..., Any], types: Any, args: Any, options: Any
    ) -> Any:
        if function not in (np.shape, np.ndim, np.size):
            self.__array__()
        return function(self.data, *args[1:], **options)

    def __repr__(self) -> str:
        numbers = np.array2string(
            self.data, precision=4, separator=", ", prefix="Tensor("
        )
        return (
            f"Tensor({numbers}{', requires_grad=True' if self.requires_grad else ''})"
        )


Operand = Tensor | ArrayLike


def result(data: ArrayLike, inputs: Sequence[Tensor], backward: Backward) -> Tensor:
    """Wrap an operation's output, recording its history if a gradient will be wanted."""
    output = Tensor(data, copy=False)
    if _recording.get() and any(source.requires_grad for source in inputs):
        output.requires_grad = True
        output.inputs, output.grad_fn = inputs, backward
        output.stamps = [stamp(source) for source in inputs]
    return output


@contextmanager
def no_grad() -> Iterator[None]:
    """Switch recording off inside a `with` block, to save time and memory."""
    previous = _recording.set(False)
    try:
        yield
    finally:
        _recording.reset(previous)


def as_tensor(value: Operand, like: Tensor | None = None) -> Tensor:
    """Wrap a constant, in the precision of `like`, so that float32 stays float32."""
    if isinstance(value, Tensor):
        return value
    dtype = None if like is None else like.dtype
    return Tensor(np.array(as_floats(value), dtype), copy=False)


def as_constant(value: Operand) -> ArrayLike:
    """Targets or ids, which get no gradient. A Tensor of whole numbers becomes integers."""
    if isinstance(value, Padded):
        raise TypeError(
            "This is `Padded`: ids with their mask. Look up its `.ids`. As targets, use "
            "`np.where(tags.mask, tags.ids, -100)`, which `Batches` does for you."
        )
    if not isinstance(value, Tensor):
        return value
    if value.requires_grad:
        raise ValueError(
            "Targets and ids get no gradient, but these ask for one. Pass the outputs "
            "first and the targets second, or use `.detach()`."
        )
    return value.data if np.any(value.data % 1) else value.data.astype(np.int64)


def _numbers(value: Any) -> Any:
    return value.data if isinstance(value, Tensor) else value


def _places(where: Any) -> Any:
    for part in where if isinstance(where, tuple) else [where]:
        if isinstance(part, Tensor):
            raise TypeError(
                "A Tensor holds floats, so it cannot be an index. Use a list or an array of "
                "whole numbers, or a comparison such as `x > 0`."
            )
    return where


def add(a: Tensor, b: Tensor) -> Tensor:
    """a + b. Both inputs receive the upstream gradient as it is."""
    return result(a.data + b.data, [a, b], lambda upstream: [upstream, upstream])


def subtract(a: Tensor, b: Tensor) -> Tensor:
    """a - b."""
    return result(a.data - b.data, [a, b], lambda upstream: [upstream, -upstream])


def multiply(a: Tensor, b: Tensor) -> Tensor:
    """a * b, entry by entry. The slope for each input is the other input."""
    y = a.data * b.data
    return result(y, [a, b], lambda upstream: [upstream * b.data, upstream * a.data])


def divide(a: Tensor, b: Tensor) -> Tensor:
    """a / b, entry by entry."""
    y = a.data / b.data
    return result(
        y, [a, b], lambda upstream: [upstream / b.data, -upstream * y / b.data]
    )


def power(x: Tensor, exponent: Operand) -> Tensor:
    """x ** n. The slope is n x ** (n - 1) for the base, and x ** n log x for the exponent."""
    n = as_tensor(exponent, like=x)
    y = x.data**n.data

    def backward(upstream: np.ndarray) -> list[np.ndarray | None]:
        # x ** 0 and 0 ** n are flat, where the formulas would give 0 times infinity.
        to_x = to_n = None
        if x.requires_grad:
            slope = n.data * x.data ** (n.data - (n.data != 0))
            to_x = np.where(n.data == 0, 0, upstream * slope)
        if n.requires_grad:
            to_n = upstream * y * np.log(x.data + (x.data == 0))
        return [to_x, to_n]

    return result(y, [x, n], backward)


def absolute(x: Tensor) -> Tensor:
    """|x|. The slope is the sign of x, and 0 at the kink."""
    return result(np.abs(x.data), [x], lambda upstream: [upstream * np.sign(x.data)])


def matrix_product(a: Tensor, b: Tensor) -> Tensor:
    """a @ b, for matrices or stacks of them. `.mT` transposes each matrix."""

    def backward(upstream: np.ndarray) -> list[np.ndarray | None]:
        return [
            upstream @ b.data.mT if a.requires_grad else None,
            a.data.mT @ upstream if b.requires_grad else None,
        ]

    return result(a.data @ b.data, [a, b], backward)


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """a @ b. As in NumPy, a vector counts as a row on the left and a column on the right."""
    if not a.ndim or not b.ndim or a.shape[-1] != b.shape[-min(2, b.ndim)]:
        raise ValueError(
            f"Cannot multiply shape {a.shape} by shape {b.shape}: the first must have as "
            "many columns as the second has rows. Is a transpose missing?"
        )
    if b.ndim == 1:
        return matmul(a, b[:, None])[..., 0]
    if a.ndim == 1:
        return matrix_product(a[None, :], b)[..., 0, :]
    return matrix_product(a, b)


def total(x: Tensor, axis: Axis = None, keepdims: bool = False) -> Tensor:
    """Sum along an axis. Every entry of a sum receives that sum's gradient."""
    y = x.data.sum(axis=axis, keepdims=True)

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        return [np.broadcast_to(upstream.reshape(y.shape), x.shape)]

    return result(y if keepdims else y.squeeze(axis), [x], backward)


def largest(x: Tensor, axis: Axis = None, keepdims: bool = False) -> Tensor:
    """The maximum along an axis. Its gradient goes to the winner, or is split in a tie."""
    y = x.data.max(axis=axis, keepdims=True)

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        winners = (x.data == y).astype(x.dtype)
        return [upstream.reshape(y.shape) * winners / winners.sum(axis, keepdims=True)]

    return result(y if keepdims else y.squeeze(axis), [x], backward)


def reshape(x: Tensor, *shape: Any) -> Tensor:
    """Rearrange the entries. The gradient is arranged back."""
    y = x.data.reshape(*shape)
    return result(y, [x], lambda upstream: [upstream.reshape(x.shape)])


def transpose(x: Tensor, first: int, second: int) -> Tensor:
    """Swap two axes. The gradient is swapped back."""
    y = x.data.swapaxes(first, second)
    return result(y, [x], lambda upstream: [upstream.swapaxes(first, second)])


def index(x: Tensor, where: Any) -> Tensor:
    """x[where]. An entry that is picked twice collects both gradients."""
    y = x.data[_places(where)]
    sliced = np.may_share_memory(y, x.data)  # a slice picks nothing twice
    where = where if sliced else deepcopy(where)  # the caller may reuse theirs

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        if not sliced:
            return [scatter_add(x.shape, where, upstream)]
        gradient = np.zeros_like(x.data)
        gradient[where] = upstream
        return [gradient]

    return result(y, [x], backward)
