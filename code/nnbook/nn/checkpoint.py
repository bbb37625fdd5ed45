"""Saving a run after each epoch, so that it can go on exactly where it stopped."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nnbook.nn.archives import flattened, grouped, read_archive, write_archive
from nnbook.nn.arrays import require_generator
from nnbook.nn.early_stopping import EarlyStopping
from nnbook.nn.history import History
from nnbook.nn.module import Module
from nnbook.nn.optimisers import Optimiser

Validate = Callable[[], tuple[float, float | None]]


@dataclass(frozen=True)
class Checkpoint:
    """A file for a run's progress, the run's one generator, and the settings that name it.

    It resumes only the run that wrote it, and refuses one with other settings, training
    data or starting weights, or a model that scores otherwise on the validation data.
    """

    path: Path
    rng: np.random.Generator
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        require_generator(self.rng)
        object.__setattr__(self, "path", Path(self.path).expanduser())

    def save(
        self,
        model: Module,
        optimiser: Optimiser,
        stopper: EarlyStopping | None,
        history: History,
        identity: dict[str, Any] | None = None,
    ) -> None:
        """Store everything that the next epoch depends on."""
        groups = {"weights": model.state_dict(), "others": model.other_numbers()}
        if stopper and stopper.best_weights:
            groups["best"] = stopper.best_weights
        groups |= {
            str(i): memory for i, memory in enumerate(optimiser.memories.values())
        }
        header = {
            "settings": self.settings,
            "identity": identity or {},
            "rng": self.rng.bit_generator.state,
            "history": asdict(history),
        }
        write_archive(self.path, header, flattened(groups), overwrite=True)

    def resume(
        self,
        model: Module,
        optimiser: Optimiser,
        stopper: EarlyStopping | None,
        identity: dict[str, Any] | None = None,
        validate: Validate | None = None,
        epochs: float = math.inf,
    ) -> History:
        """Put back what `save` stored, if there is a file, and give the history so far."""
        if not self.path.exists():
            return History()
        try:
            header, arrays = read_archive(self.path)
            settings, history = header["settings"], History(**header["history"])
        except Exception as error:  # zip, NumPy and JSON each have many ways to object
            raise ValueError(
                f"{self.path} is damaged, or is not a checkpoint."
            ) from error
        if settings != json.loads(json.dumps(self.settings)):
            raise self._foreign("other settings or other data")
        for name, value in (identity or {}).items():
            if header.get("identity", {}).get(name, value) != value:
                raise self._foreign(f"another {name}")
        if history.epochs > epochs:
            raise self._foreign("more epochs")
        groups, before = grouped(arrays), (model.state_dict(), model.other_numbers())
        model.load_state_dict(groups["weights"])
        model.load_other_numbers(groups["others"])
        if validate and not _scores_as_before(validate, history):
            model.load_state_dict(before[0])
            model.load_other_numbers(before[1])
            raise self._foreign("another model, loss or set of validation data")
        for i, memory in enumerate(optimiser.memories.values()):
            for name, value in groups[str(i)].items():
                # A count must be a Python number again, or it would widen float32.
                memory[name] = value if value.ndim else value.item()
        if stopper and "best" in groups:
            stopper.best_weights = groups["best"]
            stopper.best_loss = min(history.validation_loss)
            stopper.waited = history.epochs - history.best_epoch
        self.rng.bit_generator.state = header["rng"]
        return history

    def _foreign(self, difference: str) -> ValueError:
        return ValueError(
            f"{self.path} belongs to a run with {difference}. "
            "Move it away, or name another file, to start afresh."
        )


def _scores_as_before(validate: Validate, history: History) -> bool:
    """An edit to `forward` or to the loss shows only in what the weights now score."""
    if not history.validation_loss:
        return False
    cost, _ = validate()
    if math.isclose(cost, history.validation_loss[-1], rel_tol=1e-4, abs_tol=1e-9):
        return True
    # A validation loss that is random tells nothing.
    return not math.isclose(cost, validate()[0], rel_tol=1e-6)
