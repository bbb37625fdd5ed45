"""Checking and combining attention masks. In all of them, True means "may be seen"."""

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.tensor import Tensor

_OPPOSITE = "True means visible here, the opposite of PyTorch's nn.MultiheadAttention."


def checked_mask(visible: ArrayLike, scores: tuple[int, ...]) -> np.ndarray:
    """A mask of True and False that fits scores of this shape, and leaves no query blind."""
    visible = _fitted(_as_booleans(visible), scores)
    if not visible.any(axis=-1).all():
        raise ValueError(
            f"Every query must be able to see at least one key. {_OPPOSITE} "
            "To hide padding, hide it as a key only."
        )
    return visible


def combine_masks(
    queries: Tensor,
    keys: Tensor,
    causal: np.ndarray | None,
    mask: ArrayLike | None,
    visible: ArrayLike | None,
) -> np.ndarray | None:
    """What all the given masks allow, for (batch, heads, steps, width) queries and keys."""
    scores = (*queries.shape[:-1], keys.shape[-2])
    allowed = causal if visible is None else _pattern(visible, causal, scores)
    if mask is None:
        return allowed
    real = _real_tokens(mask, scores)[:, None, None, :]
    allowed = real if allowed is None else real & allowed
    # Nothing reads the output at padding, so if it has no key left, any will do.
    is_padding = ~real.mT[:, :, -scores[2] :]
    return allowed | (is_padding & ~allowed.any(axis=-1, keepdims=True))


def _as_booleans(mask: ArrayLike) -> np.ndarray:
    mask = np.asarray(mask.data if isinstance(mask, Tensor) else mask)
    if mask.dtype != bool and not np.isin(mask, [0, 1]).all():
        raise ValueError(
            "A mask holds True for what may be seen and False for what is hidden, but this "
            "one holds other values. If it is made to be added to the scores, with 0 and "
            "-inf, pass `mask == 0`. For a batch from `pad`, pass its `.mask`."
        )
    return mask.astype(bool, copy=False)


def _fitted(visible: np.ndarray, scores: tuple[int, ...]) -> np.ndarray:
    # NumPy lines axes up from the right, so it would take a batch axis for the heads.
    unambiguous = visible.ndim == len(scores) or set(visible.shape[:-2]) <= {1}
    sizes = zip(reversed(visible.shape), reversed(scores), strict=False)
    fits = visible.ndim <= len(scores) and all(n in (1, wanted) for n, wanted in sizes)
    if not (unambiguous and fits and visible.shape[-1:] == scores[-1:]):
        raise ValueError(
            f"A mask of shape {visible.shape} does not fit scores of shape {scores}. Give it "
            f"the shape (queries, keys), here {scores[-2:]}, or every axis of the scores, with "
            "size 1 where it is shared. A padding mask of shape (batch, keys) goes to a layer "
            f"as `mask=`, and to `attention` as `mask[:, {'None, ' * (len(scores) - 2)}:]`."
        )
    return visible


def _pattern(
    visible: ArrayLike, causal: np.ndarray | None, scores: tuple[int, ...]
) -> np.ndarray:
    visible = _as_booleans(visible)
    if visible.ndim == 3:  # one table for each sentence, which its heads share
        visible = visible[:, None]
    visible = _fitted(visible, scores)
    if causal is not None and (visible & ~causal).any():
        raise ValueError(
            "This layer is causal, but `visible` lets a step see a later one. To allow that, "
            "make the layer with `is_causal=False`. To forbid it, pass "
            f"`visible & causal_mask(steps)`. {_OPPOSITE}"
        )
    return visible


def _real_tokens(mask: ArrayLike, scores: tuple[int, ...]) -> np.ndarray:
    mask, wanted = _as_booleans(mask), (scores[0], scores[-1])
    if mask.shape != wanted:
        raise ValueError(
            f"`mask` marks the real tokens, cached ones included, so it needs the shape "
            f"(batch, steps), here {wanted}, not {mask.shape}. The inputs must have the batch "
            "first too. To say which step may look at which, use `visible=`."
        )
    if not mask.any(axis=1).all():
        raise ValueError(
            f"`mask` leaves sentence {mask.any(axis=1).argmin()} with no real token. "
            f"{_OPPOSITE} Turn a `key_padding_mask` round with `~`."
        )
    return mask
