"""Word2vec's skip-gram with negative sampling, with its gradient written by hand."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnbook.lm.vectors import WordVectors, unit_length
from nnbook.nn.activations import sigmoid
from nnbook.nn.arrays import as_ids
from nnbook.nn.sparse import sum_by_row
from nnbook.nn.speed import steady_speed
from nnbook.text.vocabulary import Vocabulary

PASSAGE = 64  # centre words in a batch
NOISE_WORDS = 32  # drawn once for a batch, and shared by all of its centre words
LONGEST_STEP = 0.5  # how far one batch may move one row
FEWEST_TOKENS = (
    5_000  # in less text than this, neighbours are little better than chance
)


class Pairs(NamedTuple):
    """A batch that pairs every centre word (a row) with every other word (a column)."""

    centres: np.ndarray
    others: np.ndarray  # the words of the passage, then the noise words
    targets: np.ndarray  # for each column: 1 for a word of the passage, 0 for noise
    weights: np.ndarray  # how many times each pair counts; 0 outside the window


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The chance that each word survives subsampling: 1 if rare, less if frequent."""
    share = np.maximum(counts, 1) / counts.sum()
    return np.minimum(1, np.sqrt(threshold / share))


def noise_distribution(counts: np.ndarray) -> np.ndarray:
    """The chance that each word is drawn as noise. The power favours rare words."""
    flattened = counts**0.75
    return flattened / flattened.sum()


def pairs_around(
    ids: np.ndarray, start: int, reach: np.ndarray, noise: np.ndarray, negatives: int
) -> Pairs:
    """Pair `ids[start + i]` with the `reach[i]` words on each side, and with the noise."""
    centres = np.arange(start, min(start + len(reach), len(ids)))
    nearby = np.arange(
        max(start - reach.max(), 0), min(centres[-1] + reach.max() + 1, len(ids))
    )
    distance = np.abs(centres[:, None] - nearby)
    real = (distance > 0) & (distance <= reach[: len(centres), None])

    weights = np.empty((len(centres), len(nearby) + len(noise)), np.float32)
    weights[:, : len(nearby)] = real
    # Between them, the noise words count `negatives` times for each real pair.
    weights[:, len(nearby) :] = real.sum(axis=1, keepdims=True) * negatives / len(noise)
    targets = np.float32(1) * (np.arange(weights.shape[1]) < len(nearby))
    return Pairs(ids[centres], np.concatenate([ids[nearby], noise]), targets, weights)


def pair_gradients(
    e: np.ndarray, u: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of the summed loss, for centre vectors e and context vectors u."""
    y = sigmoid(e @ u.T)  # (centres, others): how real each pair looks
    error = weights * (y - targets)
    return error @ u, error.T @ e


def move_rows(table: np.ndarray, ids: np.ndarray, steps: np.ndarray) -> None:
    """Add `steps[i]` to row `ids[i]`, summing repeats and clipping the total."""
    rows, places = np.unique(ids, return_inverse=True)
    totals = sum_by_row(places, steps, len(rows))
    # A frequent word collects many steps, all worked out before it moved. Their sum can
    # overshoot, further each time, unless it is clipped.
    lengths = np.sqrt(np.vecdot(totals, totals))[:, None]
    table[rows] += totals * (LONGEST_STEP / np.maximum(lengths, LONGEST_STEP))


class SkipGram:
    """Two tables, with a row for each word: E as a centre word, and U as a context."""

    def __init__(
        self, vocabulary: Vocabulary, rng: np.random.Generator, width: int = 96
    ) -> None:
        _require_positive(width=width)
        self.vocabulary = vocabulary
        shape = len(vocabulary), width
        self.E = rng.normal(0, 0.1 / np.sqrt(width), shape).astype(np.float32)
        self.U = np.zeros(shape, np.float32)

    def step(self, pairs: Pairs, rate: float) -> None:
        """One step of gradient descent. Only the rows in the batch are touched."""
        e, u = self.E[pairs.centres], self.U[pairs.others]
        e_gradient, u_gradient = pair_gradients(e, u, pairs.targets, pairs.weights)
        move_rows(self.E, pairs.centres, -rate * e_gradient)
        move_rows(self.U, pairs.others, -rate * u_gradient)

    def vectors(self) -> WordVectors:
        """A copy of E as it stands, without the row for `<unk>`, which never trains."""
        return WordVectors(self.vocabulary.words[1:], self.E[1:].copy())

    def __repr__(self) -> str:
        return f"SkipGram({len(self.E):,} words, width {self.E.shape[1]})"


def epoch_of_pairs(
    ids: np.ndarray,
    rng: np.random.Generator,
    window: int,
    negatives: int,
    threshold: float,
) -> Iterator[tuple[float, Pairs]]:
    """One pass in shuffled passages. Each batch comes with the share of the pass done."""
    counts = np.bincount(ids)
    kept = ids[rng.random(len(ids)) < keep_probabilities(counts, threshold)[ids]]
    starts = rng.permutation(np.arange(0, len(kept), PASSAGE))
    reaches = rng.integers(1, window + 1, (len(starts), PASSAGE))
    noise = rng.choice(
        len(counts), (len(starts), NOISE_WORDS), p=noise_distribution(counts)
    )
    for k, start in enumerate(starts):
        yield (
            k / len(starts),
            pairs_around(kept, start, reaches[k], noise[k], negatives),
        )


def settings_for(tokens: int) -> tuple[int, float]:
    """The epochs and the subsampling threshold that suit a text of this many tokens.

    From a million tokens up they are word2vec's usual 5 and 0.0001. A shorter text is read
    more often, and no word that it has fewer than 100 times is thinned out.
    """
    shortfall = max(1_000_000 / tokens, 1)
    return min(round(5 * shortfall**0.5), 30), 1e-4 * shortfall


def train_skip_gram(
    model: SkipGram,
    ids: ArrayLike,
    rng: np.random.Generator,
    *,
    epochs: int | None = None,
    window: int = 5,
    negatives: int = 5,
    threshold: float | None = None,
    rate: float = 0.05,
) -> None:
    """Train on one stream of ids, skipping `<unk>`, at a rate that falls to 0.

    Left out, `epochs` and `threshold` follow from the length of the text. A threshold of 1
    keeps every word.
    """
    ids = as_ids(ids, len(model.vocabulary), "token id")
    if ids.ndim != 1:
        raise ValueError(f"Expected one stream of ids, but got shape {ids.shape}.")
    known = ids[ids != 0]
    if len(known) < 2:
        raise ValueError(
            "The text needs at least two words that are in the vocabulary."
        )
    words = np.flatnonzero(np.bincount(known))
    # A toy language, whose few words come up again and again, can do with less.
    if epochs is None and len(known) < min(FEWEST_TOKENS, 20 * len(words)):
        raise ValueError(
            f"{len(known):,} tokens are too few to learn {len(words):,} words from. "
            f"Give at least {FEWEST_TOKENS:,}, and a whole book if you can. "
            "To train on this text all the same, choose the epochs, as in epochs=100."
        )
    suited_epochs, suited_threshold = settings_for(len(known))
    epochs = suited_epochs if epochs is None else epochs
    threshold = suited_threshold if threshold is None else threshold
    _require_positive(
        epochs=epochs,
        window=window,
        negatives=negatives,
        threshold=threshold,
        rate=rate,
    )
    with steady_speed():
        for epoch in range(epochs):
            for done, pairs in epoch_of_pairs(known, rng, window, negatives, threshold):
                model.step(pairs, rate * (1 - (epoch + done) / epochs))
    _warn_if_collapsed(model.E[words], epochs)


def _warn_if_collapsed(table: np.ndarray, epochs: int) -> None:
    """All words first move the same way, away from the noise, and only later part."""
    mean_direction = unit_length(table).mean(axis=0)
    if (mean_cosine := mean_direction @ mean_direction) > 0.9:
        warnings.warn(
            f"With epochs={epochs}, all the vectors still point much the same way (mean "
            f"cosine {mean_cosine:.2f}), so their neighbours mean little. Train for more "
            "epochs, or leave out epochs and threshold to have them suit the text.",
            stacklevel=3,
        )


def _require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < np.inf:
            raise ValueError(f"{name} must be a number above 0, not {value}.")
