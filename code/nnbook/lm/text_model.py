"""A language model with its tokeniser, so that it takes and gives ordinary text."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nnbook.lm import sampling, storage
from nnbook.lm.model import LanguageModel
from nnbook.lm.scores import Score, per_character
from nnbook.lm.spelling import Speller
from nnbook.nn.history import History
from nnbook.text.layout import layout_bits
from nnbook.text.tokenisers import LineTokeniser, Tokeniser
from nnbook.text.vocabulary import UNKNOWN


@dataclass(frozen=True)
class TextModel:
    """What `train` and `load` give. `history` is there after training a neural model."""

    model: LanguageModel
    tokeniser: Tokeniser
    history: History | None = None

    def score(self, text: str) -> Score:
        """Measure a text, in bits per character and by its perplexity.

        The bits pay for all of it: the tokens, the spelling of the unknown ones, and the
        spaces and capitals that the tokeniser drops.
        """
        if not isinstance(text, str):
            raise TypeError(
                "Pass the text itself. `read_texts([path])[0]` reads a file."
            )
        tokens, vocabulary = self.tokeniser.tokenize(text), self.model.vocabulary
        if not tokens:
            raise ValueError("There are no tokens to score.")
        losses = -self.model.log_probabilities(vocabulary.encode(tokens))
        unknown = [token for token in tokens if token not in vocabulary]
        bits = losses.sum() / math.log(2) + layout_bits(text, tokens, self.tokeniser)
        if unknown:
            bits += self._speller.bits(unknown)
        if isinstance(self.tokeniser, LineTokeniser):
            # Here <unk> may be the word itself, and it takes a bit to say whether it is.
            bits += len(unknown) + tokens.count(UNKNOWN)
        perplexity = float(np.exp(losses.mean()))
        return Score(perplexity, len(tokens), len(unknown), per_character(bits, text))

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.model.vocabulary)

    def generate(
        self,
        prompt: str = "",
        length: int = 100,
        *,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
    ) -> str:
        """The prompt and `length` new tokens, end marks included. Temperature 0 is greedy."""
        tokens, vocabulary = (
            self.tokeniser.tokenize(prompt, finished=False),
            self.model.vocabulary,
        )
        new_ids = sampling.generate(
            self.model,
            vocabulary.encode(tokens),
            length,
            np.random.default_rng(seed),
            temperature=temperature,
            top_k=top_k,
            top_p=top_p,
            # In pretokenized text, <unk> is a word like any other.
            allow_unknown=isinstance(self.tokeniser, LineTokeniser),
        )
        whole = self.tokeniser.join([*tokens, *vocabulary.decode(new_ids)])
        opening = self.tokeniser.join(tokens)
        # The prompt is given back as typed, less any spaces that the tokeniser will supply.
        typed = prompt if opening[-1:].isspace() else prompt.rstrip()
        return typed + whole[len(opening) :]

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the model, its vocabulary and its tokeniser to one file.

        A model whose training was interrupted never replaces a file.
        """
        path = Path(path).expanduser()
        if self.history and self.history.ending == "interrupted" and path.exists():
            raise FileExistsError(
                f"This model's training was interrupted, so it will not replace {path}. "
                "Save it under another name."
            )
        storage.check_destination(path, overwrite)
        storage.write(path, self.model, self.tokeniser, overwrite)


def load(path: str | Path) -> TextModel:
    """Read a model that `save` or `nnbook train` wrote."""
    return TextModel(*storage.read(Path(path).expanduser()))
