"""Filters that slide along a sentence, and a classifier made of them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nnbook.nn.functional import cat, linear, relu
from nnbook.nn.layers import Dropout, Embedding, Linear
from nnbook.nn.module import Module
from nnbook.nn.padding import Padded
from nnbook.nn.tensor import Tensor, result


def convolve(x: Tensor, W: Tensor, b: Tensor) -> Tensor:
    """Apply one layer to every run of k neighbours.

    x is (batch, steps, n), W is (filters, k * n), and the result is
    (batch, steps - k + 1, filters).
    """
    k = _span(x, W)
    places = x.shape[1] - k + 1
    windows = cat([x[:, j : j + places] for j in range(k)], axis=-1)
    return linear(windows, W, b)


def _span(x: Tensor, W: Tensor) -> int:
    if x.ndim != 3 or W.ndim != 2 or W.shape[1] % x.shape[2]:
        raise ValueError(
            "Expected inputs of shape (batch, steps, n) and weights of shape "
            f"(filters, k * n), not {x.shape} and {W.shape}."
        )
    k = W.shape[1] // x.shape[2]
    if k > x.shape[1]:
        raise ValueError(f"A window of {k} does not fit into {x.shape[1]} steps.")
    return k


def max_pool(x: Tensor, axis: int) -> Tensor:
    """The largest entry along an axis. The first winner takes the whole gradient."""
    winners = x.data.argmax(axis, keepdims=True)

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        gradient = np.zeros_like(x.data)
        np.put_along_axis(gradient, winners, upstream.reshape(winners.shape), axis)
        return [gradient]

    y = np.take_along_axis(x.data, winners, axis).squeeze(axis)
    return result(y, [x], backward)


class ConvolutionalClassifier(Module):
    """Embeds tokens, filters each `span` of them, and classifies the filters' peaks."""

    def __init__(
        self,
        vocabulary_size: int,
        rng: np.random.Generator,
        *,
        width: int = 32,
        filters: int = 64,
        span: int = 3,
        classes: int = 2,
        dropout: float = 0.5,
    ) -> None:
        if span < 1:
            raise ValueError(f"A filter must span at least 1 token, not {span}.")
        self.span = span
        self.embedding = Embedding(vocabulary_size, width, rng)
        self.filters = Linear(span * width, filters, rng)
        self.dropout = Dropout(dropout, rng)
        self.output = Linear(filters, classes, rng)

    def forward(self, sentences: Padded) -> Tensor:
        """The logits for each sentence of a batch that `pad` has made."""
        ids, real = _overhang(sentences, self.span - 1)
        x = self.embedding(ids) * real[..., None]  # padding reads as zeros
        z = convolve(self.dropout(x), self.filters.weight, self.filters.bias)
        # A window of padding alone scores the bias, which must not win the maximum.
        windows = sliding_window_view(real, self.span, axis=1)
        has_a_token = windows.any(axis=-1, keepdims=True)
        return self.output(max_pool(relu(z) * has_a_token, axis=1))


def _overhang(sentences: Padded, steps: int) -> Padded:
    """Pad both ends further, so that a window can hang over the first or last token."""
    if not isinstance(sentences, Padded):
        raise TypeError(
            f"Expected Padded, but got {type(sentences).__name__}. "
            "Pass the sentences through nnbook.nn.pad first."
        )
    return Padded(*(np.pad(table, [(0, 0), (steps, steps)]) for table in sentences))
