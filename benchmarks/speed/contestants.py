"""What is timed: our step, PyTorch's, and a bare matrix product to show the machine's peak."""

from contextlib import ExitStack
from itertools import cycle
from typing import Any

import numpy as np

from benchmarks.speed.cases import Case
from benchmarks.speed.workers import Step
from nnbook.lm.learners import full_softmax, sampled_softmax
from nnbook.nn import optimisers
from nnbook.nn.costs import cross_entropy
from nnbook.nn.large_tables import RowByRow
from nnbook.nn.speed import steady_speed
from nnbook.nn.training import train_step
from nnbook.text.passages import Passage
from nnbook.text.windows import Chunk

_SIDE = 1536
PRODUCT_OPERATIONS = 2 * _SIDE**3
_AS_READ: dict[str, Any] = {
    "recurrent": lambda ids: Chunk(ids, first=False),
    "transformer": Passage,
}


def ours(case: Case, settings: ExitStack, samples: int = 0, **threads: int) -> Step:
    """The step that `fit` takes, with the settings that it takes it under."""
    settings.enter_context(steady_speed(**threads))
    model, batches = case.model(), case.batches()
    rule = getattr(optimisers, case.optimiser)
    if case.kind != "mlp":  # as `train_language_model` does with AdamW
        rule = type(rule.__name__, (RowByRow, rule), {})
    optimiser = rule(model.parameters(), case.lr)
    if case.kind == "mlp":
        module, loss = model, cross_entropy
    elif samples:
        text = np.concatenate([targets.ravel() for _, targets in batches])
        module, loss = sampled_softmax(model, text, samples, np.random.default_rng(0))
    else:
        module, loss = full_softmax(model)
    wrap = _AS_READ.get(case.kind, np.asarray)
    stream = cycle([(wrap(inputs), targets) for inputs, targets in batches])
    return lambda: train_step(module, loss, optimiser, next(stream), case.clip)


def pytorch(case: Case, settings: ExitStack, threads: int) -> Step:
    """PyTorch's step."""
    # Late, so that PyTorch counts towards the memory of its own process alone.
    from benchmarks.speed.in_pytorch import training_step

    return training_step(case, threads)


def product(settings: ExitStack, threads: int) -> Step:
    """One large float32 matrix product."""
    settings.enter_context(steady_speed(threads))
    a, b, out = np.random.default_rng(0).random((3, _SIDE, _SIDE), np.float32)
    return lambda: np.matmul(a, b, out=out)[0, 0]
