"""The transformer's block, laid out as in GPT-2, and its normalisation."""

import numpy as np

from nnbook.nn.attention import Attended, KeysAndValues, SelfAttention
from nnbook.nn.functional import gelu
from nnbook.nn.initialisers import Initialiser, xavier_normal
from nnbook.nn.layers import Dropout, Linear
from nnbook.nn.module import Module
from nnbook.nn.tensor import Tensor, result


def standardise(x: Tensor, eps: float = 1e-5) -> Tensor:
    """Give each row, along the last axis, a mean of 0 and a variance of 1."""
    width = x.shape[-1]
    centred = x.data - x.data.mean(axis=-1, keepdims=True)
    scale = (np.vecdot(centred, centred)[..., None] / width + eps) ** -0.5
    y = centred * scale

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        # Shifting or stretching a row changes nothing, so those two parts are taken out.
        shift = upstream.mean(axis=-1, keepdims=True)
        stretch = np.vecdot(upstream, y)[..., None] / width
        return [(upstream - shift - y * stretch) * scale]

    return result(y, [x], backward)


class LayerNorm(Module):
    """Standardises each vector by itself, then applies a learned gain and bias."""

    def __init__(self, width: int) -> None:
        self.weight = Tensor(np.ones(width), requires_grad=True)
        self.bias = Tensor(np.zeros(width), requires_grad=True)

    def forward(self, x: Tensor) -> Tensor:
        return standardise(x) * self.weight + self.bias


class Block(Module):
    """Attention and then a feedforward network, each adding its output to its input.

    `is_causal`, and a call's `mask=` and `visible=`, are those of `SelfAttention`.
    """

    def __init__(
        self,
        width: int,
        heads: int,
        rng: np.random.Generator,
        dropout: float = 0.0,
        init: Initialiser = xavier_normal,
        *,
        is_causal: bool = True,
    ) -> None:
        self.attention_norm = LayerNorm(width)
        self.attention = SelfAttention(width, heads, rng, init, is_causal=is_causal)
        self.feedforward_norm = LayerNorm(width)
        self.expand = Linear(width, 4 * width, rng, init)
        self.shrink = Linear(4 * width, width, rng, init)
        self.dropout = Dropout(dropout, rng)

    def forward(
        self, x: Tensor, cache: KeysAndValues | None = None, **masks: np.ndarray | None
    ) -> Attended:
        attended = self.attention(self.attention_norm(x), cache, **masks)
        x = x + self.dropout(attended.output)
        hidden = gelu(self.expand(self.feedforward_norm(x)))
        x = x + self.dropout(self.shrink(hidden))
        return attended._replace(output=x)
