"""The one training loop of the book."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnbook.nn.batches import BatchSource
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.costs import total_weight
from nnbook.nn.history import History
from nnbook.nn.module import Module
from nnbook.nn.optimisers import Optimiser, clip_grad_norm
from nnbook.nn.run import Run
from nnbook.nn.run_checks import check_optimiser, check_settings, watching_for_strays
from nnbook.nn.schedules import Schedule, constant
from nnbook.nn.tensor import Tensor, as_constant

Loss = Callable[[Any, Any], Tensor]
Metric = Callable[[np.ndarray, Any], float]


def train_step(
    model: Module,
    loss: Loss,
    optimiser: Optimiser,
    batch: tuple[Any, Any],
    clip: float | None = None,
) -> float:
    """Learn from one batch, and give its loss. A loss that is not finite changes nothing."""
    inputs, targets = batch
    optimiser.zero_grad()
    cost = loss(model(inputs), targets)
    if math.isfinite(cost.item()):
        cost.backward()
        if clip is not None:
            clip_grad_norm(optimiser.parameters, clip)
        optimiser.step()
    return cost.item()


def evaluate(
    model: Module, loss: Loss, batches: BatchSource, metric: Metric | None = None
) -> tuple[float, float | None]:
    """The mean loss, and the metric of all the outputs together, with dropout off."""
    costs, sizes, all_outputs, all_targets = [], [], [], []
    with model.evaluating():
        for inputs, targets in batches:
            outputs = model(inputs)
            total_weight.set(None)
            costs.append(loss(outputs, targets).item())
            sizes.append(total_weight.get() or np.size(targets))
            if metric:  # a mean of each batch's F1 would not be the F1
                all_outputs.append(outputs.data)
                all_targets.append(np.asarray(as_constant(targets)))
    if not costs:
        raise ValueError("There are no batches to evaluate.")
    mean = float(np.dot(costs, sizes) / sum(sizes))
    if metric is None:
        return mean, None
    if math.isnan(mean):  # such outputs decide nothing
        return mean, math.nan
    return mean, float(metric(*_joined(all_outputs, all_targets)))


def _joined(
    outputs: Sequence[np.ndarray], targets: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """All the batches as one. If their sequences differ in length, each token is a row."""
    if len({t.shape[1:] for t in targets}) > 1:
        axes = targets[0].ndim
        outputs = [y.reshape(-1, *y.shape[axes:]) for y in outputs]
        targets = [t.ravel() for t in targets]
    return np.concatenate(outputs), np.concatenate(targets)


def fit(
    model: Module,
    loss: Loss,
    optimiser: Optimiser,
    train: BatchSource,
    validation: BatchSource | None = None,
    *,
    epochs: int,
    patience: int | None = None,
    metric: Metric | None = None,
    clip: float | None = None,
    schedule: Schedule = constant,
    after_epoch: Callable[[History], object] | None = None,
    progress: bool = True,
    threads: int = 1,
    checkpoint: Checkpoint | None = None,
) -> History:
    """Train a model in place, and leave it in evaluation mode.

    With `patience`, stop after that many epochs without a lower validation loss, and put
    back the best epoch's weights. An interrupt ends training and still gives the history.
    With a `checkpoint`, the same call made again goes on from the last finished epoch.
    """
    check_settings(train, validation, epochs, patience, metric)
    check_optimiser(model, optimiser)
    run, steps = Run(model, optimiser, epochs, patience), epochs * len(train)
    validate = None
    if validation is not None:
        validate = partial(evaluate, model, loss, validation, metric)
    if checkpoint:
        run.resume(checkpoint, train, schedule, clip, validate)
    loss = watching_for_strays(loss, model, optimiser)

    with run.supervised(steps, threads, progress):
        while run.begin_epoch():
            for batch in train:
                run.scale_rate(schedule(run.steps_done / steps))
                run.note_step(train_step(model, loss, optimiser, batch, clip), batch)
            run.end_epoch(validate() if validate else None)
            if after_epoch:
                after_epoch(run.history)
    return run.history
