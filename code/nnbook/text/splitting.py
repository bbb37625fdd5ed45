"""Dividing the reader's labelled texts into training, validation and test sets."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import require_generator
from nnbook.text.datasets import LabelledTexts, Split
from nnbook.text.tokens import tokenize

Example = tuple[str, int]


def split_labelled(
    texts: Iterable[str], labels: ArrayLike, rng: np.random.Generator
) -> Split:
    """Deal each class out at random: 70% to training, 10% to validation and 20% to testing.

    Texts with the same tokens are copies. One is kept for each label that they were given,
    and those stay together. A class of fewer than three texts goes to training alone.
    """
    require_generator(rng)
    by_class: dict[int, list[list[Example]]] = {}
    for copies in _distinct(list(texts), np.asarray(labels)):
        by_class.setdefault(copies[0][1], []).append(copies)
    if sum(len(groups) >= 3 for groups in by_class.values()) < 2:
        sizes = sorted(map(len, by_class.values()), reverse=True)
        raise ValueError(
            "To train, validate and test, at least two classes need three different texts "
            f"each, but the largest have {sizes[:5]}. Are the texts and labels in the right "
            "columns? If so, add more examples."
        )
    train, validation, test = parts = [list[Example]() for _ in range(3)]
    for _, groups in sorted(by_class.items()):
        n = len(groups)
        tenth, fifth = (max(1, round(0.1 * n)), round(0.2 * n)) if n >= 3 else (0, 0)
        homes = [validation] * tenth + [test] * fifth + [train] * (n - tenth - fifth)
        for home, i in zip(homes, rng.permutation(n), strict=True):
            home.extend(groups[i])
    return Split(*(_shuffled(part, rng) for part in parts))


def _distinct(texts: list[str], labels: np.ndarray) -> list[list[Example]]:
    """For each different text, one example with each label that it has."""
    if labels.size and labels.dtype.kind not in "biu":
        raise TypeError("The labels must be class numbers, as `encode_labels` gives.")
    if labels.shape != (len(texts),):
        raise ValueError(
            f"There are {len(texts)} texts, but the labels have shape {labels.shape}."
        )
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(
                f"Text {row}, counting from 0, is {text!r:.40}. Drop that row."
            )
    found: dict[str, dict[int, Example]] = {}
    for text, label in zip(texts, map(int, labels), strict=True):
        found.setdefault(" ".join(tokenize(text)), {}).setdefault(label, (text, label))
    return [list(copies.values()) for copies in found.values()]


def _shuffled(examples: list[Example], rng: np.random.Generator) -> LabelledTexts:
    texts, labels = zip(
        *(examples[i] for i in rng.permutation(len(examples))), strict=True
    )
    return LabelledTexts(list(texts), np.array(labels))
