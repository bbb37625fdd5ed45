"""Noticing that a leaf changed between the forward pass and the backward pass.

A backward step reads its inputs again, so it would mix new numbers with old ones.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from nnbook.nn.tensor import Tensor

_WHOLE, _SAMPLE = 1024, 64  # entries: a larger tensor is only sampled, to save time


class Stamp(NamedTuple):
    """How a leaf stood when an operation used it."""

    version: int  # shows any assignment, and any step of an optimiser
    sample: bytes  # for a write such as `w.data[0] = 1`
    frozen: bool


def stamp(tensor: Tensor) -> Stamp | None:
    """Take a leaf's stamp. The result of an operation needs none."""
    if tensor.grad_fn is not None:
        return None
    entries = tensor.data.ravel("K")
    step = 1 if entries.size <= _WHOLE else entries.size // _SAMPLE | 1
    sample = entries[::step].tobytes()
    return Stamp(tensor.version, sample, not tensor.requires_grad)


def _changed(leaf: Tensor, before: Stamp) -> bool:
    now = stamp(leaf)
    # Freezing is harmless. After unfreezing, only some of its uses would be on record.
    return now is None or now[:2] != before[:2] or (before.frozen and not now.frozen)


def require_unchanged(nodes: Iterable[Tensor]) -> None:
    """Raise an error if a leaf is not as it was when one of these nodes used it."""
    for node in nodes:
        for source, before in zip(node.inputs, node.stamps, strict=False):
            if before is not None and _changed(source, before):
                raise RuntimeError(
                    f"A tensor of shape {source.shape} was changed after the forward pass "
                    "used it, so the gradient would be wrong. Call backward() before any "
                    "step or update, or compute the cost again. If you carry a state from "
                    "one batch to the next, `.detach()` it."
                )
