"""Training a neural language model with the book's one loop."""

from collections.abc import Callable

import numpy as np

from nnbook.lm.learners import full_softmax, sampled_softmax
from nnbook.lm.model import Ids
from nnbook.lm.neural import NeuralLanguageModel
from nnbook.nn.arrays import require_generator
from nnbook.nn.batches import BatchSource
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.history import History
from nnbook.nn.large_tables import SparseAdamW
from nnbook.nn.layers import Linear
from nnbook.nn.schedules import linear_decay, with_warmup
from nnbook.nn.training import fit


def train_language_model(
    model: NeuralLanguageModel,
    train: Ids,
    validation: Ids,
    rng: np.random.Generator,
    *,
    epochs: int = 6,
    lr: float = 0.006,
    weight_decay: float = 0.05,
    batch_size: int = 512,
    steps: int = 16,
    clip: float | None = 1.0,
    samples: int | None = None,
    warmup: float = 0.0,
    batches: BatchSource | None = None,
    after_epoch: Callable[[History], object] | None = None,
    checkpoint: Checkpoint | None = None,
) -> History:
    """Train with AdamW and a falling rate, and keep the epoch that is best on validation.

    `batch_size` counts tokens. A recurrent model's gradients go back `steps` tokens. With
    `samples`, training uses a sampled softmax of about that many words. `warmup` is the share
    of training over which the rate rises. `batches` replaces the model's own training
    batches. Validation losses always come from the full softmax, and are logs of perplexities.

    It is the model's own `forward` that is trained. One that changes the logits after the
    output layer needs all of them, so it gets the full softmax whatever `samples` says.
    """
    require_generator(rng)
    if samples is None:
        module, loss = full_softmax(model)
    else:
        module, loss = sampled_softmax(model, train, samples, rng)
    if isinstance(model.output, Linear) and not model.output.bias.data.any():
        model.start_from_unigrams(train)
    return fit(
        module,
        loss,
        SparseAdamW(model.parameters(), lr, weight_decay=weight_decay),
        batches or model.training_batches(train, batch_size, steps, rng),
        model.scoring_batches(validation, batch_size),
        epochs=epochs,
        patience=epochs,
        clip=clip,
        schedule=with_warmup(linear_decay, warmup) if warmup else linear_decay,
        after_epoch=after_epoch,
        checkpoint=checkpoint,
    )
