"""The recall task over five seeds: each cell, and some second chances for the simple RNN."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from nnbook.nn import recall
from nnbook.nn.costs import cross_entropy
from nnbook.runs import DATA, store

FILE = DATA / "long_range.json"
SEEDS = 5
SHORT, LONG = 5, 30


@dataclass(frozen=True)
class Entrant:
    """A model and its learning rate. With `identity`, U starts as the identity matrix."""

    cell: str
    keep_bias: float = 0.0
    units: int = recall.UNITS
    lr: float = recall.RATE
    identity: bool = False

    def train(self, gap: int, seed: int) -> tuple[recall.Recaller, float]:
        """A newly trained model, and its accuracy."""
        rng = np.random.default_rng(seed)
        model = recall.Recaller(self.cell, rng, self.keep_bias, self.units)
        if self.identity:
            model.layer.U.data[:] = np.eye(self.units)
        return model, recall.learn_to_recall(model, gap, rng, self.lr)

    def accuracy(self, gap: int, seed: int) -> float:
        """Train a new model, and score it."""
        return self.train(gap, seed)[1]


CELLS = {
    "RNN": Entrant("RNN"),
    "GRU, bias 0": Entrant("GRU"),
    "LSTM, bias 0": Entrant("LSTM"),
    "GRU, bias 3": Entrant("GRU", keep_bias=3),
    "LSTM, bias 3": Entrant("LSTM", keep_bias=3),
}
SECOND_CHANCES = {
    "RNN, 37 units": Entrant("RNN", units=37),  # as many weights as the LSTM layer
    "RNN, rate 0.003": Entrant("RNN", lr=0.003),
    "RNN, rate 0.001": Entrant("RNN", lr=0.001),
    "RNN, U = I": Entrant("RNN", identity=True),
    "RNN, U = I, rate 0.001": Entrant("RNN", lr=0.001, identity=True),
}
ENTRANTS = {SHORT: CELLS, LONG: CELLS | SECOND_CHANCES}


def settings() -> dict[str, Any]:
    """What the results depend on, stored with them to show when they are stale."""
    return {
        "symbols": recall.SYMBOLS,
        "updates": recall.UPDATES,
        "batch_size": recall.BATCH_SIZE,
        "entrants": {name: asdict(each) for name, each in ENTRANTS[LONG].items()},
    }


def regenerate() -> None:
    """Train every entrant from every seed. This takes about two minutes of one core."""
    accuracies = {
        gap: {
            name: [entrant.accuracy(gap, seed) for seed in range(SEEDS)]
            for name, entrant in entrants.items()
        }
        for gap, entrants in ENTRANTS.items()
    }
    stored = {"settings": settings(), "accuracies": accuracies}
    store(FILE, stored)


def miniature() -> dict[str, float]:
    """Every entrant's loss over a gap of 2, where an accuracy would always be 1."""
    xs, keys = recall.recall_examples(2, 100, np.random.default_rng(1))
    return {
        name: cross_entropy(entrant.train(2, seed=0)[0](xs), keys).item()
        for name, entrant in ENTRANTS[LONG].items()
    }


def load() -> dict[int, dict[str, np.ndarray]]:
    """For each gap and each entrant, the accuracy from every seed."""
    stored = json.loads(FILE.read_text(encoding="utf-8"))["accuracies"]
    return {
        int(gap): {name: np.array(scores) for name, scores in entrants.items()}
        for gap, entrants in stored.items()
    }
