"""The bookkeeping of `fit`: the history, the progress bar, and every way to stop."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import numpy as np

from nnbook.nn.batches import BatchSource
from nnbook.nn.checkpoint import Checkpoint, Validate
from nnbook.nn.early_stopping import EarlyStopping
from nnbook.nn.history import Diverged, History
from nnbook.nn.module import Module
from nnbook.nn.optimisers import Optimiser
from nnbook.nn.progress_bar import progress_bar
from nnbook.nn.run_checks import own_state, warn_of_idle
from nnbook.nn.run_identity import identity
from nnbook.nn.schedules import Schedule
from nnbook.nn.speed import steady_speed
from nnbook.nn.tensor import Tensor

_ORDINARY_LOSS = 1e6
_BAD_SLOPE = (
    "The loss was ordinary until a gradient became NaN. Look for an operation with no "
    "slope there, such as a square root or a log at 0, even in a branch that `where` drops."
)


class Run:
    """One call of `fit`, from its first step to its last."""

    def __init__(
        self, model: Module, optimiser: Optimiser, epochs: int, patience: int | None
    ) -> None:
        self.model, self.optimiser, self.epochs = model, optimiser, epochs
        self.stopper = EarlyStopping(model, patience) if patience else None
        self.history = History()
        self.first_rate = self.full_rate = self._rate = optimiser.lr
        self._versions = {p: p.version for p in optimiser.parameters}
        self._save: Callable[[], None] = lambda: None

    @property
    def steps_done(self) -> int:
        """How many batches have been learned from."""
        return len(self.history.step_loss)

    def resume(
        self,
        checkpoint: Checkpoint,
        train: BatchSource,
        schedule: Schedule,
        clip: float | None,
        validate: Validate | None,
    ) -> None:
        """Go on from the checkpoint, if its file exists, and save each epoch to it."""
        model, optimiser, stopper = self.model, self.optimiser, self.stopper
        patience = stopper.patience if stopper else None
        own = identity(
            checkpoint,
            model,
            optimiser,
            train,
            schedule,
            self.epochs,
            patience,
            clip,
        )
        self.history = checkpoint.resume(
            model, optimiser, stopper, own, validate, self.epochs
        )
        state = own_state(optimiser)

        def save() -> None:
            if own_state(optimiser) != state:
                raise TypeError(
                    "This optimiser keeps changing attributes of its own, which a checkpoint "
                    "cannot hold. Keep them in the `memory` that `change` is given."
                )
            checkpoint.save(model, optimiser, stopper, self.history, own)

        self._save = save

    @contextmanager
    def supervised(self, steps: int, threads: int, progress: bool) -> Iterator[None]:
        """However the block ends, leave the model and the optimiser fit to use."""
        try:
            # Overflow is reported once, as `Diverged`, instead of as a stream of warnings.
            with (
                steady_speed(threads),
                progress_bar(steps - self.steps_done, progress) as self._bar,
                np.errstate(all="ignore"),
            ):
                self.model.train()
                yield
                if not self._weights_are_finite():
                    self._diverge("last update", math.nan, self._likely_cause())
                warn_of_idle(self.model, self._versions)
        except KeyboardInterrupt:
            self.history.ending = "interrupted"
            best = self.stopper and self.stopper.best_weights
            kept = "best epoch's" if best else "latest"
            with suppress(
                OSError
            ):  # Ctrl-C also ends a `| tee`, and the weights matter more
                print(
                    f"Training was interrupted. The model keeps its {kept} weights.",
                    file=sys.stderr,
                )
        finally:
            self.optimiser.lr = self.first_rate
            self.model.eval()
            if self.stopper:
                self.stopper.restore()

    def begin_epoch(self) -> bool:
        """Start the next epoch, or give False if there is to be none."""
        done = self.history.epochs
        if done >= self.epochs or self.history.ending != "finished":
            return False
        if not self.model.training:  # `after_epoch` may have switched the mode
            self.model.train()
        self._bar.set_description_str(f"epoch {done + 1}/{self.epochs}", refresh=False)
        self._began, self._total, self._count = time.process_time(), 0.0, 0
        return True

    def scale_rate(self, factor: float) -> None:
        """Set the learning rate to this multiple of the full one."""
        if self.optimiser.lr != self._rate:  # `after_epoch` changed it, and that stands
            scaled = self.full_rate / self._rate if self._rate else 1
            self.full_rate = self.optimiser.lr * scaled
        self.optimiser.lr = self._rate = float(self.full_rate * factor)

    def note_step(self, cost: float, batch: tuple[Any, Any]) -> None:
        """Record a batch's loss, or raise `Diverged` if it is NaN or infinite."""
        if not math.isfinite(cost):
            self._diverge("loss", cost, _bad_data(batch) or self._likely_cause())
        self.history.step_loss.append(cost)
        size = np.size(batch[1])
        self._total, self._count = self._total + cost * size, self._count + size
        self._bar.update()

    def end_epoch(self, validation: tuple[float, float | None] | None) -> None:
        """Record the epoch with its validation loss and metric, and decide whether to stop."""
        if not self._count:
            raise ValueError("The training data gave no batches in this epoch.")
        history, (cost, score) = self.history, validation or (None, None)
        history.train_loss.append(self._total / self._count)
        self._bar.set_postfix_str(f"loss {history.train_loss[-1]:.3f}", refresh=False)
        if cost is not None:
            self._note_validation(cost, score)
        history.cpu_seconds.append(time.process_time() - self._began)
        self._save()

    def _note_validation(self, cost: float, score: float | None) -> None:
        if not math.isfinite(cost):
            cause = "Look for NaN in the validation data, or try a lower learning rate."
            if not self._weights_are_finite():
                cause = self._likely_cause()
            self._diverge("validation loss", cost, cause)
        self.history.validation_loss.append(cost)
        if score is not None:
            self.history.validation_metric.append(score)
        stop = self.stopper and self.stopper.should_stop(cost)
        if stop and self.history.epochs < self.epochs:
            self.history.ending = "stopped early"

    def _weights_are_finite(self) -> bool:
        return all(np.isfinite(p.data).all() for p in self.optimiser.parameters)

    def _likely_cause(self) -> str:
        if not self.steps_done:
            return (
                "Nothing has been learned yet, so the learning rate is not to blame. Look for "
                "a log of zero, huge inputs, or weights left over from a run that diverged."
            )
        ordinary = abs(self.history.step_loss[-1]) < _ORDINARY_LOSS
        if ordinary and not self._weights_are_finite():
            return _BAD_SLOPE
        return (
            f"The learning rate, {self.full_rate:g}, is probably too high. Start again with a "
            "new model and a tenth of the rate, and check that the inputs are of modest size."
        )

    def _diverge(self, what: str, value: float, cause: str) -> NoReturn:
        self.history.ending = "diverged"
        message = f"The {what} became {value} after {self.steps_done} steps. {cause}"
        raise Diverged(message, self.history)


def _bad_data(batch: tuple[Any, Any]) -> str | None:
    for name, values in zip(["inputs", "targets"], batch, strict=True):
        values = values.data if isinstance(values, Tensor) else values
        floats = isinstance(values, np.ndarray) and values.dtype.kind == "f"
        if floats and not np.isfinite(values).all():
            return (
                f"The {name} hold NaN or infinity. Is a value missing, "
                "or was a feature divided by zero?"
            )
    return None
