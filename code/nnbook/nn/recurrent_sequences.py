"""Each recurrence over a whole sequence, as one operation with a hand-written backward pass.

`drive` is x @ W.T + b for all steps at once, of shape (steps, batch, gates × units): it does
not depend on the state, so one large product replaces many small ones.
"""

import numpy as np

from nnbook.nn.tensor import Tensor, result


def _timeline(start: Tensor, drive: Tensor) -> np.ndarray:
    """Room for a state at every step. Row t is the state before step t, counting from 0."""
    states = np.empty((len(drive) + 1, *start.shape), drive.dtype)
    states[0] = start.data
    return states


def _summed_over_time(to_scores: np.ndarray, states: np.ndarray) -> np.ndarray:
    """The gradient of U, which every step used on the state before it."""
    return np.tensordot(to_scores, states[:-1], axes=([0, 1], [0, 1]))


def rnn_sequence(drive: Tensor, start: Tensor, U: Tensor) -> Tensor:
    """The state after each step of a simple recurrent network."""
    h = _timeline(start, drive)
    for t in range(len(drive)):
        h[t + 1] = np.tanh(drive.data[t] + h[t] @ U.data.T)

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        to_scores = 1 - h[1:] ** 2  # the slopes of tanh, to begin with
        from_future = np.zeros_like(h[0])
        for t in reversed(range(len(drive))):
            to_scores[t] *= upstream[t] + from_future  # a state is used twice
            from_future = to_scores[t] @ U.data
        return [to_scores, from_future, _summed_over_time(to_scores, h)]

    return result(h[1:], [drive, start, U], backward)


def _product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """rows @ matrix.T. With few rows, BLAS is much quicker this way round."""
    return (matrix @ rows.T).T


def _sigmoid(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-z, 80)))  # the cap stops overflow, cheaply


def _by_gate(scores: np.ndarray, count: int) -> np.ndarray:
    """View (batch, gates × units) as (gates, batch, units)."""
    return scores.reshape(len(scores), count, -1).swapaxes(0, 1)


def gru_sequence(drive: Tensor, start: Tensor, U: Tensor) -> Tensor:
    """The state after each step of a gated recurrent unit."""
    h, saved = _timeline(start, drive), []
    for t in range(len(drive)):
        from_x, from_h = _by_gate(drive.data[t], 3), _by_gate(_product(h[t], U.data), 3)
        reset, update = _sigmoid(from_x[:2] + from_h[:2])
        candidate = np.tanh(from_x[2] + reset * from_h[2])
        h[t + 1] = candidate + update * (h[t] - candidate)
        saved.append((reset, update, candidate, from_h[2]))

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        to_drive, to_recurrent = np.empty((2, *drive.shape), drive.dtype)
        from_future = np.zeros_like(h[0])
        for t in reversed(range(len(drive))):
            reset, update, candidate, recalled = saved[t]
            to_h = upstream[t] + from_future
            to_candidate = to_h * (1 - update) * (1 - candidate**2)
            to_update = to_h * (h[t] - candidate) * update * (1 - update)
            to_reset = to_candidate * recalled * reset * (1 - reset)
            to_drive[t] = np.hstack([to_reset, to_update, to_candidate])
            to_recurrent[t] = np.hstack([to_reset, to_update, to_candidate * reset])
            from_future = to_h * update + _product(to_recurrent[t], U.data.T)
        return [to_drive, from_future, _summed_over_time(to_recurrent, h)]

    return result(h[1:], [drive, start, U], backward)


def lstm_sequence(
    drive: Tensor,
    start: Tensor,
    start_cell: Tensor,
    U: Tensor,
    lengths: np.ndarray | None = None,
) -> Tensor:
    """The state after each step of an LSTM, and then, as one more row, its last cell.

    With `lengths`, each sequence's last cell is the one after that many steps.
    """
    ends = np.full(len(start), len(drive)) if lengths is None else lengths
    h, c, saved = _timeline(start, drive), _timeline(start_cell, drive), []
    for t in range(len(drive)):
        z = np.ascontiguousarray(_by_gate(drive.data[t] + _product(h[t], U.data), 4))
        (i, f), candidate, o = _sigmoid(z[:2]), np.tanh(z[2]), _sigmoid(z[3])
        c[t + 1] = f * c[t] + i * candidate
        squashed = np.tanh(c[t + 1])
        h[t + 1] = o * squashed
        saved.append((i, f, candidate, o, squashed))

    def backward(upstream: np.ndarray) -> list[np.ndarray]:
        to_scores = np.empty(drive.shape, drive.dtype)
        from_future, to_c = np.zeros_like(h[0]), np.zeros_like(c[0])
        stops = set(ends.tolist())
        for t in reversed(range(len(drive))):
            if t + 1 in stops:  # a last cell's gradient enters where its sequence ends
                to_c = to_c + upstream[-1] * (ends == t + 1)[:, None]
            i, f, candidate, o, squashed = saved[t]
            to_h = upstream[t] + from_future
            to_c = to_c + to_h * o * (1 - squashed**2)
            to_gates = _by_gate(to_scores[t], 4)
            to_gates[0] = to_c * candidate * i * (1 - i)
            to_gates[1] = to_c * c[t] * f * (1 - f)
            to_gates[2] = to_c * i * (1 - candidate**2)
            to_gates[3] = to_h * squashed * o * (1 - o)
            from_future, to_c = _product(to_scores[t], U.data.T), to_c * f
        return [to_scores, from_future, to_c, _summed_over_time(to_scores, h)]

    last_cell = c[ends, np.arange(len(ends))]
    rows = np.concatenate([h[1:], last_cell[None]])
    return result(rows, [drive, start, start_cell, U], backward)


def real_steps(xs: Tensor, lengths: np.ndarray, reverse: bool) -> Tensor:
    """Put zeros after each sequence's real steps, and if asked, reverse those steps."""
    t, batch = np.arange(len(xs))[:, None], np.arange(len(lengths))

    def arrange(values: np.ndarray) -> np.ndarray:
        moved = values[lengths - 1 - t, batch] if reverse else values
        return np.where((t < lengths)[..., None], moved, 0)

    # Reversing twice puts every step back, so the gradient is arranged in the same way.
    return result(arrange(xs.data), [xs], lambda upstream: [arrange(upstream)])
