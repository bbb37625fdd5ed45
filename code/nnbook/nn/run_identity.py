"""What tells one run of `fit` from another, so that a checkpoint resumes only its own.

Checkpoints store this, so a value must come out the same in every later release.
"""

import hashlib
import weakref
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from nnbook.nn.batches import BatchSource
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.layers import Dropout
from nnbook.nn.module import Module
from nnbook.nn.optimisers import Optimiser
from nnbook.nn.schedules import Schedule
from nnbook.nn.tensor import Tensor

_starts: dict[int, dict[object, str]] = {}  # by the id of a first parameter


def identity(
    checkpoint: Checkpoint,
    model: Module,
    optimiser: Optimiser,
    train: BatchSource,
    schedule: Schedule,
    epochs: int,
    patience: int | None,
    clip: float | None,
) -> dict[str, Any]:
    """The settings of a run, under the words that a message uses."""
    rates = [round(float(schedule(eighth / 8)), 6) for eighth in range(8)]
    rule = {
        key: np.array(value, float).tolist()
        for key, value in vars(optimiser).items()
        if key in ("weight_decay", "momentum", "alpha", "betas", "eps")
    }
    return {
        "learning rate": float(optimiser.lr),
        "optimiser": rule | {"kind": type(optimiser).__name__},
        "schedule": rates,
        # At a constant rate, a longer run begins just as a shorter one does.
        "number of epochs": int(epochs) if len(set(rates)) > 1 else None,
        "patience": None if patience is None or patience >= epochs else int(patience),
        "clipping": clip and float(clip),
        "dropout": [float(m.p) for m in model.modules() if isinstance(m, Dropout)],
        "batch size or amount of data": len(train),
        "set of training data": _digest(train),
        "choice of what is trained": [
            p.requires_grad and p in optimiser.memories for p in model.parameters()
        ],
        "seed or set of starting weights": _start(checkpoint, model, train),
    }


def _start(checkpoint: Checkpoint, model: Module, train: BatchSource) -> str:
    """How the weights and generators stood when this run first met them, before any interrupt."""
    parameters = model.parameters()
    key = id(parameters[0])
    if key not in _starts:
        weakref.finalize(parameters[0], _starts.pop, key)
    size = sum(np.abs(p.data).sum(dtype=np.float64) for p in parameters)
    generators = [checkpoint.rng, *_found(np.random.Generator, train)]
    draws = sorted(
        {int(deepcopy(rng).bit_generator.random_raw()) for rng in generators}
    )
    return _starts.setdefault(key, {}).setdefault(
        checkpoint.path, f"{size:.6g} {draws}"
    )


def _digest(batches: object) -> str:
    """A hash of the arrays that the batches are cut from. Drawing them would use randomness."""
    hashes = {
        hashlib.sha256(array.astype("<f4").tobytes()).digest()
        for array in _found(np.ndarray, batches)
        if array.dtype.kind in "biuf"
    }
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()[:16]


def _found(kind: type, value: Any, depth: int = 4) -> Iterator[Any]:
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, kind):
        yield value
    elif depth and not isinstance(value, Module):
        listed = isinstance(value, list | tuple)
        for member in value if listed else getattr(value, "__dict__", {}).values():
            yield from _found(kind, member, depth - 1)
