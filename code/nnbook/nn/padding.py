"""Putting sequences of different lengths into one batch."""

import math
from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple

import numpy as np

from nnbook.nn.rows import by_position, require_batching

Sequences = Sequence[Sequence[int] | np.ndarray]

IGNORE = -100  # a target that losses and scores leave out, as in PyTorch


class Padded(NamedTuple):
    """A sequence in each row of `ids`. `mask` is True at its tokens, and False after them."""

    ids: np.ndarray
    mask: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        """The number of real tokens in each row."""
        return self.mask.sum(axis=1)


def pad(sequences: Sequences | Padded, steps: int | None = None) -> Padded:
    """Fill each sequence out with zeros, to the length of the longest or to `steps`."""
    rows = _rows(sequences)
    if not rows:
        raise ValueError("A batch needs a sequence, and there is none.")
    lengths = np.array([len(row) for row in rows])
    if steps is not None and steps < lengths.max():
        raise ValueError(
            f"{lengths.max()} tokens do not fit into {steps} steps. "
            f"To shorten the long sequences, pass `[row[:{steps}] for row in sequences]`."
        )
    tokens = np.concatenate(rows)
    if tokens.ndim != 1 or tokens.dtype.kind not in "biuf" or np.any(tokens % 1):
        raise TypeError(
            f"Only whole numbers can be padded, but the sequences begin {rows[0]!r:.40}. "
            "Number words with `vocabulary.encode(tokens)`, and tags with `encode_labels`."
        )
    mask = np.arange(steps or lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, np.intp)
    ids[mask] = tokens
    return Padded(ids, mask)


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str)


def _rows(sequences: Sequences | Padded) -> Sequences:
    """A list of the sequences, none of them empty."""
    if isinstance(sequences, Padded):
        return [ids[real] for ids, real in zip(*sequences, strict=True)]
    rows = list(by_position(sequences))
    for number, row in enumerate(rows):
        if not _is_sequence(row):
            raise TypeError(
                f"Each sequence must be a list of ids, but number {number} is {row!r:.40}. "
                "Turn a text into ids with `vocabulary.encode(tokenize(text))`, and put a "
                "single sequence in a list: `[ids]`."
            )
        if len(row) == 0:
            raise ValueError(
                f"Sequence {number}, counting from 0, is empty, and every sequence needs a "
                "token. Leave out the empty ones together with their targets."
            )
    return rows


class PaddedBatches:
    """Batches of `((sources, targets), real targets)`, from sequences of similar length.

    The first two are `Padded`. The last is flat: the targets' tokens, without the padding.
    With a generator, each pass makes new batches and gives them in a new order.
    """

    def __init__(
        self,
        sources: Sequences,
        targets: Sequences,
        batch_size: int = 64,
        rng: np.random.Generator | None = None,
    ) -> None:
        if not all(map(_is_sequence, by_position(targets))):
            raise TypeError(
                "PaddedBatches pairs each sequence with another sequence, as in translation. "
                "For sentences with one label each, use `Batches(pad(ids), labels)`."
            )
        self.sources, self.targets = _rows(sources), _rows(targets)
        if len(self.sources) != len(self.targets):
            raise ValueError(
                f"There are {len(self.sources)} sources but {len(self.targets)} targets."
            )
        require_batching(len(self.targets), batch_size, rng)
        self.batch_size, self.rng = batch_size, rng

    def __len__(self) -> int:
        return math.ceil(len(self.targets) / self.batch_size)

    def __iter__(self) -> Iterator[tuple[tuple[Padded, Padded], np.ndarray]]:
        shuffled = self.rng.permutation if self.rng else np.arange
        # The sort is stable, so sources of one length stay shuffled.
        order = sorted(shuffled(len(self.sources)), key=lambda i: len(self.sources[i]))
        for start in shuffled(len(self)) * self.batch_size:
            rows = order[start : start + self.batch_size]
            sources = pad([self.sources[row] for row in rows])
            targets = pad([self.targets[row] for row in rows])
            yield (sources, targets), targets.ids[targets.mask]
