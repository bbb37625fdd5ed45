"""Recurrent language models: the simple RNN, the GRU and the LSTM."""

from typing import Any, NamedTuple

import numpy as np

from nnbook.lm.deferred import deferring
from nnbook.lm.model import Ids
from nnbook.lm.neural import NeuralLanguageModel
from nnbook.nn.activations import softmax
from nnbook.nn.module import Module
from nnbook.nn.recurrent_layers import GRU, LSTM, RNN, Recurrent, State
from nnbook.nn.tensor import Tensor
from nnbook.text.vocabulary import Vocabulary
from nnbook.text.windows import Chunk, Chunks

CELLS: dict[str, type[Recurrent]] = {"rnn": RNN, "gru": GRU, "lstm": LSTM}


class RecurrentLM(NeuralLanguageModel):
    """Carries a state through the whole text, across sentence ends. Works in float32."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        rng: np.random.Generator,
        *,
        cell: str = "lstm",
        width: int = 96,
        hidden: int | None = None,
        layers: int = 1,
        dropout: float = 0.15,
        tied: bool = True,
    ) -> None:
        if cell not in CELLS or layers < 1:
            raise ValueError(
                f"Choose a cell from {list(CELLS)}, and at least one layer."
            )
        hidden = hidden or width
        super().__init__(vocabulary, rng, width, hidden, dropout, tied)
        self.layers = [
            CELLS[cell](hidden if i else width, hidden, rng) for i in range(layers)
        ]
        self.settings |= {"cell": cell, "layers": layers}
        self.to(np.float32)

    def encode(
        self, ids: np.ndarray, states: list[State] | None = None
    ) -> tuple[Tensor, list[State]]:
        """From ids of shape (steps, batch) to the top layer's h, and each layer's last state."""
        x, new_states = self.embedding(ids), []
        for i, layer in enumerate(self.layers):
            x, state = layer(self.dropout(x), states[i] if states else None)
            new_states.append(state)
        return x, new_states

    def forward(
        self, ids: np.ndarray, states: list[State] | None = None
    ) -> tuple[Tensor, list[State]]:
        """Logits of shape (steps, batch, vocabulary), and the states to go on from."""
        h, states = self.encode(ids, states)
        return self.output(self.dropout(h)), states

    def training_batches(
        self, ids: Ids, batch_size: int, steps: int, rng: np.random.Generator
    ) -> Chunks:
        streams = max(1, min(batch_size, len(ids)) // steps)
        return Chunks(self._checked(ids), self.end, streams, steps)

    def scoring_batches(self, ids: Ids, batch_size: int) -> Chunks:
        # One stream, so that no token loses its history to a cut in the text.
        return Chunks(self._checked(ids), self.end, streams=1, steps=batch_size)

    def __call__(self, *args: Any, **options: Any) -> Any:
        returned = self.forward(*args, **options)
        if not isinstance(returned, tuple):
            raise TypeError(
                "A recurrent model's `forward` must return (logits, states)."
            )
        return returned

    def reader(self) -> Module:
        return CarriedState(self)

    def read(self, ids: Ids, state: Any = None) -> "_Memory":
        ids = self._checked(ids)
        if state is None:
            ids = np.append(self.end, ids)
        elif len(ids) == 0:
            return state
        with self.evaluating(), deferring(self.output):
            logits, states = self(ids[:, None], state and state.states)
            return _Memory(logits[-1, 0].data, states)

    def distribution(self, state: "_Memory") -> np.ndarray:
        return softmax(state.logits.astype(np.float64))


class _Memory(NamedTuple):
    logits: np.ndarray  # for the next token
    states: list[State]


class CarriedState(Module):
    """Truncated backpropagation through time: the state crosses chunks, the gradient does not."""

    def __init__(self, model: RecurrentLM) -> None:
        self.model = model
        self.carried: list[list[np.ndarray]] = []

    def forward(self, chunk: Chunk) -> Tensor:
        states = [tuple(map(Tensor, parts)) for parts in self.carried]
        logits, states = self.model(chunk.ids, None if chunk.first else states)
        self.carried = [[part.data for part in state] for state in states]  # no history
        return logits
