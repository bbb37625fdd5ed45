"""What the neural language models share: embeddings going in, and logits coming out."""

from abc import abstractmethod
from typing import Any

import numpy as np

from nnbook.lm.model import Ids, LanguageModel
from nnbook.nn.batches import BatchSource
from nnbook.nn.initialisers import Initialiser, normal, xavier_normal
from nnbook.nn.layers import Dropout, Embedding, Linear, UnbiasedLinear
from nnbook.nn.losses import cross_entropy_from_logits
from nnbook.nn.module import Module
from nnbook.nn.speed import steady_speed
from nnbook.text.vocabulary import Vocabulary

_OPENING = 4  # tokens that are scored again, to catch a model that sees the future


class NeuralLanguageModel(Module, LanguageModel):
    """With `tied`, the output layer uses the embedding table as its weights."""

    settings: dict[str, Any]  # the arguments that would build it again

    def __init__(
        self,
        vocabulary: Vocabulary,
        rng: np.random.Generator,
        width: int,
        hidden: int,
        dropout: float,
        tied: bool,
        output_bias: bool = True,
        init: Initialiser | None = None,
    ) -> None:
        LanguageModel.__init__(self, vocabulary)
        if tied and width != hidden:
            raise ValueError(
                f"Tied weights need embeddings as wide as the hidden layer, not {width} and "
                f"{hidden}. Make them equal, or pass tied=False."
            )
        self.embedding = Embedding(len(vocabulary), width, rng, init or normal(0.1))
        self.dropout = Dropout(dropout, rng)
        layer = Linear if output_bias else UnbiasedLinear
        self.output = layer(hidden, len(vocabulary), rng, init or xavier_normal)
        if tied:
            self.output.weight = self.embedding.weight
        self.settings = {
            "width": width,
            "hidden": hidden,
            "dropout": dropout,
            "tied": tied,
        }

    @abstractmethod
    def training_batches(
        self, ids: Ids, batch_size: int, steps: int, rng: np.random.Generator
    ) -> BatchSource:
        """Batches of about `batch_size` tokens. Gradients go back `steps` tokens at most."""

    @abstractmethod
    def scoring_batches(self, ids: Ids, batch_size: int) -> BatchSource:
        """Batches in which every token is a target once, in order."""

    def reader(self) -> Module:
        """A module that turns the inputs of those batches, taken in order, into logits."""
        return self

    def start_from_unigrams(self, ids: Ids) -> None:
        """Set the output biases to log frequencies, which would take many steps to learn."""
        counts = np.bincount(self._checked(ids), minlength=len(self.vocabulary)) + 1
        self.output.bias.data[:] = np.log(counts / counts.sum())

    def use_embeddings(self, table: np.ndarray, frozen: bool) -> None:
        """Start from pretrained vectors, one row for each word. Unless frozen, they fine-tune."""
        self.embedding.load_state_dict({"weight": table})
        self.embedding.weight.requires_grad = not frozen

    def log_probabilities(self, ids: Ids, batch_size: int = 512) -> np.ndarray:
        if len(ids) == 0:
            return np.empty(0)
        scores = self._scores(ids, batch_size)
        opening = self._scores(ids[:_OPENING], batch_size)
        if not np.allclose(opening, scores[:_OPENING], atol=0.002, equal_nan=True):
            raise ValueError(
                "This model scores the start of a text differently when the rest is taken "
                "away, so its perplexity would mean nothing. Does a layer read both ways or "
                "lack the causal mask? Is dropout left on, or a state kept between calls?"
            )
        return scores

    def _scores(self, ids: Ids, batch_size: int) -> np.ndarray:
        reader = self.reader()
        with steady_speed():
            losses = [
                cross_entropy_from_logits(reader.predict(inputs), targets).ravel()
                for inputs, targets in self.scoring_batches(ids, batch_size)
            ]
        return -np.concatenate(losses, dtype=np.float64)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.parameter_count():,} parameters)"
