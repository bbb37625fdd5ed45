"""Training a network on a text of any length, a bounded part at a time."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnbook.lm.destination import Destination
from nnbook.lm.kinds import Network, Settings
from nnbook.lm.neural import NeuralLanguageModel
from nnbook.lm.training import train_language_model
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.history import History
from nnbook.text.corpus import Corpus
from nnbook.text.parts import Parts, deal

PART = (
    500_000  # the most tokens between two validations, and so between two checkpoints
)
_TRIAL = 20_000  # tokens that are timed to forecast a long run


@dataclass(frozen=True)
class NetworkRun:
    """Everything that decides which network comes out."""

    kind: Network
    settings: Settings
    corpus: Corpus
    epochs: int
    seed: int

    @property
    def parts(self) -> int:
        """How many parts make an epoch. Each outweighs the validation that follows it."""
        most = max(PART, 2 * len(self.corpus.validation))
        return math.ceil(len(self.corpus.train) / most)

    def train(
        self, destination: Destination | None, report: Callable[[str], object]
    ) -> tuple[NeuralLanguageModel, History]:
        """Train, or go on from the destination's checkpoint. `History` counts parts."""
        ids, validation = self.corpus.train, self.corpus.validation
        network, rng, training = self._start()
        done, checkpoint = 0, None
        if destination:
            done = destination.rounds_done()
            checkpoint = Checkpoint(
                destination.checkpoint, rng, {"run": destination.run}
            )
        rounds = self.epochs * self.parts
        report(f"Training {network.parameter_count():,} parameters.")
        if done:
            report(f"Going on from the end of {self.place(done)}.")
        elif destination:
            report("If this is interrupted, run the same thing again to go on.")
        if (left := (rounds - done) * len(ids) / self.parts) > 2 * self.settings.tokens:
            report(f"This will take about {_roughly(left * self._seconds_a_token())}.")

        def report_round(history: History) -> None:
            place = self.place(history.epochs, f"/{self.epochs}").capitalize()
            latest = math.exp(history.validation_loss[-1])
            report(f"{place}: validation perplexity {latest:.2f}")

        size, steps = training["batch_size"], training["steps"]
        batches = Parts(
            deal(ids, self.parts),
            lambda part: network.training_batches(part, size, steps, rng),
            done,
        )
        history = train_language_model(
            network,
            ids,
            validation,
            rng,
            epochs=rounds,
            batches=batches,
            after_epoch=report_round,
            checkpoint=checkpoint,
            **training,
        )
        return network, history

    def place(self, rounds: int, out_of: str = "") -> str:
        """Where training stands after this many validations, such as "epoch 1, part 3/8"."""
        epoch, part = divmod(rounds - 1, self.parts)
        within = f", part {part + 1}/{self.parts}" if self.parts > 1 else ""
        return f"epoch {epoch + 1}{out_of}{within}"

    def _start(self) -> tuple[NeuralLanguageModel, np.random.Generator, dict[str, Any]]:
        rng, vocabulary = np.random.default_rng(self.seed), self.corpus.vocabulary
        training = self.settings.training_for(len(self.corpus.train), vocabulary)
        return self.kind.build(self.settings, vocabulary, rng), rng, training

    def _seconds_a_token(self) -> float:
        """Time a part in miniature, on a spare network, so that the real one is unaffected."""
        ids, validation = self.corpus.train, self.corpus.validation
        trial = ids[:_TRIAL]
        scored = math.ceil(len(validation) * len(trial) * self.parts / len(ids))
        network, rng, training = self._start()
        start = time.perf_counter()
        history = train_language_model(
            network, trial, validation[:scored], rng, epochs=1, **training
        )
        if history.ending == "interrupted":
            raise KeyboardInterrupt
        return (time.perf_counter() - start) / len(trial)


def _roughly(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    if minutes >= 120:
        return f"{minutes / 60:,.0f} hours"
    return "a minute" if minutes == 1 else f"{minutes} minutes"
