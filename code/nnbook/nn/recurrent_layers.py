"""Recurrent layers. They keep no state: it is passed in, and handed back."""

from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from nnbook.nn.arrays import require_generator
from nnbook.nn.functional import cat, linear
from nnbook.nn.module import Module
from nnbook.nn.recurrent_sequences import (
    gru_sequence,
    lstm_sequence,
    real_steps,
    rnn_sequence,
)
from nnbook.nn.tensor import Operand, Tensor, as_tensor

State = tuple[Tensor, ...]  # (h,), or for an LSTM (h, c), each of shape (batch, units)
Lengths = np.ndarray | None  # None when every sequence fills all the steps


class Recurrent(Module):
    """`layer(xs, state)` takes (steps, batch, inputs), and gives every h and the last state.

    With `lengths=`, each sequence ends after its own number of steps, and its later outputs
    are zero. A `bidirectional` layer also reads each sequence backwards, and its outputs and
    states hold the two directions side by side, 2 × units wide. With `batch_first`, inputs
    and outputs are (batch, steps, ...).
    """

    gates: ClassVar[int]
    state_parts: ClassVar[int] = 1

    def __init__(
        self,
        inputs: int,
        units: int,
        rng: np.random.Generator,
        *,
        bidirectional: bool = False,
        batch_first: bool = False,
    ) -> None:
        require_generator(rng)

        def weights(columns: int) -> Tensor:
            values = rng.uniform(-1, 1, (self.gates * units, columns)) / np.sqrt(units)
            return Tensor(values, requires_grad=True)

        def direction() -> tuple[Tensor, Tensor, Tensor]:
            bias = Tensor(np.zeros(self.gates * units), requires_grad=True)
            return weights(inputs), weights(units), bias

        self.bidirectional, self.batch_first = bidirectional, batch_first
        self.W, self.U, self.b = direction()
        if bidirectional:
            self.W_reverse, self.U_reverse, self.b_reverse = direction()

    def forward(
        self,
        xs: Operand,
        state: State | None = None,
        *,
        lengths: ArrayLike | None = None,
    ) -> tuple[Tensor, State]:
        xs = self._steps_first(as_tensor(xs, like=self.W))
        ends = None if lengths is None else self._checked_lengths(lengths, xs)
        state = self._start(state, batch=xs.shape[1])
        if self.bidirectional:
            hs, state = self._both_ways(xs, state, ends)
        else:
            hs, state = self._one_way(xs, state, ends, reverse=False)
        return hs.transpose(0, 1) if self.batch_first else hs, state

    def _both_ways(
        self, xs: Tensor, state: State, lengths: Lengths
    ) -> tuple[Tensor, State]:
        units = self.U.shape[1]
        lengths = np.full(xs.shape[1], len(xs)) if lengths is None else lengths
        left = tuple(part[:, :units] for part in state)
        right = tuple(part[:, units:] for part in state)
        forwards, left = self._one_way(xs, left, lengths, reverse=False)
        backwards, right = self._one_way(xs, right, lengths, reverse=True)
        last = tuple(cat(pair, axis=1) for pair in zip(left, right, strict=True))
        return cat([forwards, backwards], axis=2), last

    def _one_way(
        self, xs: Tensor, state: State, lengths: Lengths, reverse: bool
    ) -> tuple[Tensor, State]:
        if reverse:
            W, U, b = self.W_reverse, self.U_reverse, self.b_reverse
        else:
            W, U, b = self.W, self.U, self.b
        if lengths is None:
            return self._run(linear(xs, W, b), state, U, None)
        # The padding comes last in either direction, so no real step depends on it.
        drive = linear(real_steps(xs, lengths, reverse), W, b)
        hs, state = self._run(drive, state, U, lengths)
        return real_steps(hs, lengths, reverse), state

    def _run(
        self, drive: Tensor, state: State, U: Tensor, lengths: Lengths
    ) -> tuple[Tensor, State]:
        raise NotImplementedError

    def _steps_first(self, xs: Tensor) -> Tensor:
        if xs.ndim != 3 or xs.data.size == 0:
            order = "batch, steps" if self.batch_first else "steps, batch"
            raise ValueError(
                f"Expected inputs of shape ({order}, inputs), not {xs.shape}."
            )
        return xs.transpose(0, 1) if self.batch_first else xs

    def _checked_lengths(self, lengths: ArrayLike, xs: Tensor) -> np.ndarray:
        lengths, (steps, batch, _) = np.asarray(lengths), xs.shape
        if lengths.ndim != 1 or lengths.dtype.kind not in "iu":
            raise ValueError(
                "`lengths` must be a list of whole numbers, one for each sequence. "
                "For a batch from `pad`, pass its `.lengths`."
            )
        if len(lengths) != batch:
            raise ValueError(
                f"There are {len(lengths)} lengths, but the layer read its inputs as {batch} "
                f"sequences of {steps} steps. If those two axes are the other way round, make "
                f"it with `batch_first={not self.batch_first}`. `pad` puts the batch first."
            )
        wrong = (lengths < 1) | (lengths > steps)
        if wrong.any():
            raise ValueError(
                f"Each length must be from 1 to the number of steps, {steps}, but sequence "
                f"{wrong.argmax()}, counting from 0, has length {lengths[wrong][0]}."
            )
        return lengths.astype(np.intp)

    def _start(self, state: State | None, batch: int) -> State:
        shape = batch, self.U.shape[1] * (2 if self.bidirectional else 1)
        if state is None:
            return (Tensor(np.zeros(shape, self.U.dtype)),) * self.state_parts
        shapes = [getattr(part, "shape", ()) for part in state]
        if shapes != [shape] * self.state_parts:
            raise ValueError(
                f"The state must be a tuple of {self.state_parts} tensor(s) of shape {shape}, "
                f"but its shapes are {shapes!r:.60}. To give lengths, write `lengths=`."
            )
        return state


def _last(hs: Tensor, lengths: Lengths) -> Tensor:
    """The state after each sequence's last real step."""
    return hs[-1] if lengths is None else hs[lengths - 1, np.arange(len(lengths))]


class RNN(Recurrent):
    """A simple recurrent layer with tanh."""

    gates = 1

    def _run(
        self, drive: Tensor, state: State, U: Tensor, lengths: Lengths
    ) -> tuple[Tensor, State]:
        hs = rnn_sequence(drive, state[0], U)
        return hs, (_last(hs, lengths),)


class GRU(Recurrent):
    """A layer of gated recurrent units."""

    gates = 3

    def _run(
        self, drive: Tensor, state: State, U: Tensor, lengths: Lengths
    ) -> tuple[Tensor, State]:
        hs = gru_sequence(drive, state[0], U)
        return hs, (_last(hs, lengths),)


class LSTM(Recurrent):
    """A long short-term memory layer. A positive `forget_bias` makes it start by remembering."""

    gates = 4
    state_parts = 2

    def __init__(
        self,
        inputs: int,
        units: int,
        rng: np.random.Generator,
        forget_bias: float = 0.0,
        *,
        bidirectional: bool = False,
        batch_first: bool = False,
    ) -> None:
        super().__init__(
            inputs, units, rng, bidirectional=bidirectional, batch_first=batch_first
        )
        for bias in [self.b, self.b_reverse] if bidirectional else [self.b]:
            bias.data[units : 2 * units] = forget_bias

    def _run(
        self, drive: Tensor, state: State, U: Tensor, lengths: Lengths
    ) -> tuple[Tensor, State]:
        rows = lstm_sequence(drive, state[0], state[1], U, lengths)
        hs = rows[:-1]
        return hs, (_last(hs, lengths), rows[-1])
