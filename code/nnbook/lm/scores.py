"""How well a model predicted a text."""

import math
from typing import Any, NamedTuple, Self

from nnbook.text.tokenisers import plain


class _PerToken(NamedTuple):
    perplexity: float
    tokens: int
    unknown: int


class Score(_PerToken):
    """`bits_per_character` compares any two models on one text. Lower is better.

    As a tuple it is `(perplexity, tokens, unknown)`, which all depend on the model's tokens.
    `tokens` includes end marks, and `unknown` tokens are outside the vocabulary.
    """

    bits_per_character: float = math.nan

    def __new__(
        cls,
        perplexity: float,
        tokens: int,
        unknown: int,
        bits_per_character: float = math.nan,
    ) -> Self:
        score = super().__new__(cls, perplexity, tokens, unknown)
        score.bits_per_character = bits_per_character
        return score

    def _asdict(self) -> dict[str, Any]:
        return super()._asdict() | {"bits_per_character": self.bits_per_character}

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | changes)

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self._asdict().items())
        return f"Score({', '.join(fields)})"


def per_character(bits: float, text: str) -> float:
    """Share out bits among a text's characters, which are counted alike for every model."""
    return float(bits / len(plain(text)))
