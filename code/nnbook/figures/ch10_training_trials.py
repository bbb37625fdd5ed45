"""Chapter 10's bookkeeping: one recipe trained from several seeds, and tables of results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nnbook.figures.listing import Listing
from nnbook.nn.batches import Batches
from nnbook.nn.costs import cross_entropy
from nnbook.nn.history import Diverged, History
from nnbook.nn.layers import Sequential
from nnbook.nn.metrics import accuracy
from nnbook.nn.toy_data import Points
from nnbook.nn.training import evaluate


class Run(NamedTuple):
    """A trained model, with its history and the data that it was given."""

    model: Sequential
    history: History
    training: Points
    validation: Points


def attempt(train: Callable[..., Run], seed: int, **settings: Any) -> Run | Diverged:
    """Train once. Divergence is a result like any other, so it is returned."""
    try:
        return train(seed, **settings)
    except Diverged as error:
        return error


class Trial:
    """Runs that differ only in their seed. Each measure has one entry for each run.

    A run that diverged has an infinite loss, and NaN for its accuracies.
    """

    def __init__(self, runs: Sequence[Run | Diverged]) -> None:
        if not runs:
            raise ValueError("A trial needs at least one run.")
        self._outcomes = runs
        self.training_accuracy, self.accuracy, self.loss = np.transpose(
            [_scores(run) for run in runs]
        )

    @property
    def runs(self) -> list[Run]:
        """The trained models. If one diverged there is none to give, and its error says why."""
        for run in self._outcomes:
            if isinstance(run, Diverged):
                raise run
        return [run for run in self._outcomes if isinstance(run, Run)]

    def beats(self, other: "Trial") -> bool:
        """Whether our worst validation loss is lower than the other's best."""
        return bool(self.loss.max() < other.loss.min())


def _scores(run: Run | Diverged) -> tuple[float | None, float | None, float]:
    """The training accuracy, the validation accuracy and the validation loss."""
    if isinstance(run, Run):
        with np.errstate(all="ignore"):
            (_, fitted), (loss, right) = (
                evaluate(run.model, cross_entropy, Batches(X, t, len(t)), accuracy)
                for X, t in (run.training, run.validation)
            )
        if np.isfinite(loss):
            return fitted, right, loss
    return np.nan, np.nan, np.inf


def _written(loss: float) -> str:
    return f"{loss:.2f}" if loss < 1e6 else f"{loss:.0e}"


def _cells(trial: Trial) -> str:
    loss = trial.loss
    if lost := np.isinf(loss).sum():
        return f"– | – | {lost} of {len(loss)} runs diverged"
    return (
        f"{trial.training_accuracy.mean():.0%} | {trial.accuracy.mean():.0%} "
        f"| **{_written(loss.mean())}** ({_written(loss.min())}–{_written(loss.max())})"
    )


def compare(trials: Mapping[str, Trial]) -> Listing:
    """Tabulate the mean over seeds, with the range of the validation loss."""
    rows = [
        "| Recipe | Training<br>accuracy | Validation<br>accuracy | Validation loss<br>(range) |",
        "|:--|--:|--:|--:|",
    ]
    rows += [f"| {name} | {_cells(trial)} |" for name, trial in trials.items()]
    return Listing(f"Results for {'; '.join(trials)}", "\n".join(rows))
