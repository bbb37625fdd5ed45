"""Cutting a data set into minibatches."""

import math
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from nnbook.nn.padding import IGNORE, Padded, pad
from nnbook.nn.rows import by_position, require_batching


class BatchSource(Protocol):
    """Anything that gives a known number of (inputs, targets) pairs on every pass."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[tuple[Any, Any]]: ...


class Batches:
    """Pairs of (inputs, targets). With a generator, each pass is in a new random order.

    For sentences, pass `pad(ids)`: each batch is then `Padded` to its own longest sentence.
    For a tag on every token, pass `pad(tags)` as well: the padding's target is -100.
    """

    def __init__(
        self,
        inputs: Any,
        targets: Any,
        batch_size: int = 32,
        rng: np.random.Generator | None = None,
    ) -> None:
        self.inputs: Any = _inputs(inputs)
        self.targets: Any = _targets(targets, inputs)
        _require_pairs(len(self.inputs), len(self.targets))
        require_batching(len(self.targets), batch_size, rng)
        self.batch_size, self.rng = batch_size, rng

    def __len__(self) -> int:
        return math.ceil(len(self.targets) / self.batch_size)

    def __iter__(self) -> Iterator[tuple[Any, np.ndarray]]:
        count = len(self.targets)
        order = self.rng.permutation(count) if self.rng else np.arange(count)
        for start in range(0, count, self.batch_size):
            rows = order[start : start + self.batch_size]  # the last may be shorter
            yield self.inputs[rows], self.targets[rows]


class _Sentences:
    """Padded sentences. Picking some drops the columns that none of those reaches."""

    def __init__(self, padded: Padded) -> None:
        self.padded = padded

    def __len__(self) -> int:
        return len(self.padded.ids)

    def __getitem__(self, rows: np.ndarray) -> Any:
        ids, mask = self.padded
        steps = np.flatnonzero(mask[rows].any(axis=0))[-1] + 1
        return Padded(ids[rows, :steps], mask[rows, :steps])


class _Tags(_Sentences):
    """A target for each token of padded sentences, and `IGNORE` for their padding."""

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        tags, real = super().__getitem__(rows)
        return np.where(real, tags, IGNORE)


def _inputs(inputs: Any) -> Any:
    if isinstance(inputs, Padded):
        return _Sentences(inputs)
    rows = by_position(inputs)
    if rows is not inputs and rows.dtype == object:
        rows = rows.tolist()  # a column of lists, or columns of several types
    if not isinstance(rows, list | tuple | range):
        return rows  # an array, a Tensor or Bags
    if _is_ragged(rows):
        raise ValueError(
            "The inputs differ in length. If they are sentences of ids, pad them: "
            "`Batches(pad(ids), labels)`."
        )
    # An array of strings would give every text the room of the longest.
    return np.array(rows, object if rows and isinstance(rows[0], str) else None)


def _targets(targets: Any, inputs: Any) -> Any:
    targets = by_position(targets)
    if isinstance(targets, np.ndarray) and targets.dtype == object:
        targets = targets.tolist()
    if isinstance(targets, Padded) or _is_ragged(targets):
        return _tags(pad(targets), inputs)
    targets = np.asarray(targets)
    if isinstance(inputs, Padded) and _is_padded_like(targets, inputs):
        return _Tags(Padded(targets, inputs.mask))
    return targets


def _is_ragged(rows: Any) -> bool:
    if not isinstance(rows, list | tuple):
        return False
    sequences = (row for row in rows if isinstance(row, list | tuple | np.ndarray))
    return len({np.shape(row)[:1] for row in sequences}) > 1


def _is_padded_like(targets: np.ndarray, sentences: Padded) -> bool:
    """Whether these are tags that have been filled out already, with any one number."""
    fits = targets.shape == sentences.mask.shape and targets.dtype.kind == "i"
    return fits and len(np.unique(targets[~sentences.mask])) == 1


def _tags(tags: Padded, sentences: Any) -> _Tags:
    if not isinstance(sentences, Padded):
        raise ValueError(
            "The targets are sequences. For a tag on every token, pad the inputs too: "
            "`Batches(pad(ids), pad(tags))`."
        )
    _require_pairs(len(sentences.ids), len(tags.ids))
    if (tags.lengths != sentences.lengths).any():
        row = np.argmax(tags.lengths != sentences.lengths)
        raise ValueError(
            f"Sentence {row}, counting from 0, has {sentences.lengths[row]} tokens but "
            f"{tags.lengths[row]} tags. Give each token one tag. For targets of any length, "
            "as in translation, use PaddedBatches."
        )
    table = np.zeros(sentences.mask.shape, np.intp)
    table[sentences.mask] = tags.ids[tags.mask]
    return _Tags(Padded(table, sentences.mask))


def _require_pairs(inputs: int, targets: int) -> None:
    if inputs != targets:
        raise ValueError(
            f"There are {inputs} inputs but {targets} targets. "
            "Each example needs one row of inputs and one target."
        )
