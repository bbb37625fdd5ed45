"""Two ways to hand a language model to `fit`, each as a module and a loss.

Both run the model's own `forward`. If that does anything to the logits after the output
layer, there is no short cut, and both give the plain `cross_entropy`.
"""

from typing import Any

import numpy as np

from nnbook.lm.deferred import deferring, unseen
from nnbook.lm.model import Ids, checked_ids
from nnbook.lm.neural import NeuralLanguageModel
from nnbook.nn.costs import cross_entropy
from nnbook.nn.module import Module
from nnbook.nn.output_losses import (
    draw_chances,
    linear_cross_entropy,
    sampled_cross_entropy,
)
from nnbook.nn.tensor import Tensor
from nnbook.nn.training import Loss


class _Learner(Module):
    """A model's reader, with the output layer put off for the loss to do."""

    def __init__(self, model: NeuralLanguageModel, sparse: bool) -> None:
        self.model, self.reader, self.sparse = model, model.reader(), sparse

    def forward(self, inputs: Any) -> Tensor:
        table = self.model.embedding
        before, table.sparse = getattr(table, "sparse", False), self.sparse
        try:
            with deferring(self.model.output):
                return self.reader(inputs)
        finally:
            table.sparse = before


def _full_loss(logits: Any, targets: np.ndarray) -> Tensor:
    if not unseen(logits):
        return cross_entropy(logits, targets)
    layer = logits.layer
    return linear_cross_entropy(logits.h, layer.weight, layer.bias, targets)


def full_softmax(model: NeuralLanguageModel) -> tuple[Module, Loss]:
    """The same as `model.reader()` with `cross_entropy`, but quicker."""
    return _Learner(model, sparse=False), _full_loss


def sampled_softmax(
    model: NeuralLanguageModel, train: Ids, samples: int, rng: np.random.Generator
) -> tuple[Module, Loss]:
    """Train against about `samples` words a step. `SparseAdamW` moves only the rows used.

    In evaluation mode the loss is that of the full softmax.
    """
    ids = checked_ids(train, model.vocabulary)
    chances = draw_chances(np.bincount(ids, minlength=len(model.vocabulary)), samples)

    def loss(logits: Any, targets: np.ndarray) -> Tensor:
        if not (model.training and unseen(logits)):
            return _full_loss(logits, targets)
        return sampled_cross_entropy(logits.h, logits.layer, targets, chances, rng)

    return _Learner(model, sparse=True), loss
