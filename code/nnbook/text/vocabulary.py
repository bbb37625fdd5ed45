"""Numbering the words of a training text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Self

import numpy as np

UNKNOWN = "<unk>"


def _require_tokens(tokens: Sequence[str]) -> Sequence[str]:
    # A string is a sequence too, and would silently be read letter by letter.
    if isinstance(tokens, str):
        raise TypeError(
            f"Expected a list of tokens, but got the string {tokens!r:.40}. Tokenize it."
        )
    return tokens


class Vocabulary:
    """A numbered list of words. Number 0, `<unk>`, stands for every other word."""

    unknown: int | None = 0

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(dict.fromkeys([UNKNOWN, *_require_tokens(words)]))
        self._ids = {word: number for number, word in enumerate(self.words)}

    @classmethod
    def build(
        cls,
        documents: Iterable[Sequence[str]],
        min_count: int = 1,
        max_size: int | None = None,
    ) -> Self:
        """Keep the words seen at least `min_count` times, commonest first.

        `max_size` counts `<unk>`. Pass training documents only.
        """
        if max_size is not None and max_size < 1:
            raise ValueError(f"max_size must be at least 1, not {max_size}.")
        counts: Counter[str] = Counter()
        for tokens in documents:
            counts.update(_require_tokens(tokens))
        del counts[UNKNOWN]
        frequent = [word for word, count in counts.items() if count >= min_count]
        frequent.sort(key=lambda word: (-counts[word], word))
        return cls([UNKNOWN, *frequent][:max_size])

    def encode(self, tokens: Sequence[str]) -> np.ndarray:
        """Replace each token with its number."""
        # Twice as quick as calling self[token], which matters for millions of tokens.
        numbers = map(self._ids.get, _require_tokens(tokens), repeat(0))
        return np.fromiter(numbers, np.intp)

    def report_unknown(self, tokens: Sequence[str]) -> None:
        """Print which of the tokens are not in the vocabulary, if there are any."""
        unknown = [token for token in _require_tokens(tokens) if token not in self]
        if unknown:
            listed = ", ".join(map(repr, dict.fromkeys(unknown)))
            print(f"Not in the vocabulary, so unknown to the model: {listed}")

    def decode(self, ids: Iterable[int]) -> list[str]:
        """Replace each number with its word."""
        return [self.words[number] for number in ids]

    def __getitem__(self, word: str) -> int:
        return self._ids.get(word, 0)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} words)"


class ClosedVocabulary(Vocabulary):
    """Tokens that were numbered elsewhere, with no `<unk>`. `aliases` gives some a second name."""

    unknown = None

    def __init__(
        self, words: Sequence[str], aliases: Mapping[str, str] | None = None
    ) -> None:
        self.words = list(_require_tokens(words))
        self._ids = {word: number for number, word in enumerate(self.words)}
        self._ids |= {alias: self[word] for alias, word in (aliases or {}).items()}

    def encode(self, tokens: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self.__getitem__, _require_tokens(tokens)), np.intp)

    def __getitem__(self, word: str) -> int:
        if word not in self._ids:
            raise KeyError(f"{word!r} is not a token, and there is no {UNKNOWN}.")
        return self._ids[word]
