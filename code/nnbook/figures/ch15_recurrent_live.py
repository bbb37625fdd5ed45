"""Live figures for chapter 15: a model unrolled over a sentence, and one unit's memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import INK, SIGNED, subplots
from nnbook.lm.recurrent import RecurrentLM
from nnbook.nn.activations import softmax
from nnbook.nn.costs import cross_entropy
from nnbook.nn.functional import linear
from nnbook.nn.recurrent_sequences import rnn_sequence
from nnbook.nn.tensor import Tensor
from nnbook.text.corpus import Corpus

_LIKELIEST = 6
_UNIT_STEPS = 30


def predict(model: RecurrentLM, history: np.ndarray, target: int) -> dict[str, Any]:
    """Read ids from a zero state, and send the loss of the next token back to each input."""
    layer, output = model.layers[0], model.output
    # Detached, so that the model's own gradients are left alone.
    W, U, b, weight, bias = (
        p.detach() for p in (layer.W, layer.U, layer.b, output.weight, output.bias)
    )
    xs = Tensor(model.embedding.weight.data[history[:, None]], requires_grad=True)
    h = rnn_sequence(linear(xs, W, b), Tensor(np.zeros((1, len(U)))), U)[-1]
    logits = linear(h, weight, bias)
    cross_entropy(logits, [target]).backward()
    assert xs.grad is not None
    lengths = np.linalg.norm(xs.grad[:, 0], axis=1)
    p = softmax(logits.data[0])
    best = np.argsort(-p, kind="stable")[:_LIKELIEST]
    return {
        # Whole tenths are enough to colour a square, and keep the notebook small.
        "state": np.rint(10 * h.data[0]).astype(int),
        "probability": p[target],
        "likeliest": list(zip(model.vocabulary.decode(best), p[best], strict=True)),
        "gradients": lengths / (lengths.max() or 1),  # saturated units pass none
    }


def reading(model: RecurrentLM, ids: np.ndarray) -> dict[str, Any]:
    """Every step through a text, with the state carried and with it wiped."""
    ids = np.append(model.end, ids)
    steps = range(1, len(ids))
    return {
        "tokens": model.vocabulary.decode(ids),
        "carried": [predict(model, ids[:t], ids[t]) for t in steps],
        "wiped": [predict(model, ids[t - 1 : t], ids[t]) for t in steps],
    }


def live_unrolling(
    model: RecurrentLM, corpus: Corpus, sentences: Sequence[str]
) -> LiveFigure:
    """A simple recurrent model of one layer reads each sentence, token by token."""
    if (model.settings["cell"], model.settings["layers"]) != ("rnn", 1):
        raise ValueError("This figure draws a model with cell='rnn' and one layer.")
    encoded = [corpus.encode(sentence, report_unknown=True) for sentence in sentences]
    if not sentences or not all(map(len, encoded)):
        raise ValueError("Give one or more sentences, each with at least one word.")
    readings = [
        {"sentence": sentence, **reading(model, ids)}
        for sentence, ids in zip(sentences, encoded, strict=True)
    ]
    tokens, steps = readings[0]["tokens"], readings[0]["carried"]
    figure, (states, bars) = subplots(
        1, 2, height=0.9 + 0.25 * len(steps), width_ratios=[3, 2]
    )
    grid = [step["state"] for step in steps]
    states.imshow(grid, cmap=SIGNED, vmin=-10, vmax=10, aspect="auto")
    states.set_yticks(range(len(steps)), tokens[:-1], color=INK)
    states.set(xlabel="unit", title="reads")
    bars.barh(range(len(steps)), [step["probability"] for step in steps])
    bars.set_yticks(range(len(steps)), tokens[1:], color=INK)
    bars.set(xlabel="probability", title="predicts", ylim=states.get_ylim())
    still = Picture(
        figure,
        "The state after each token, blue where a unit is positive and orange where it is "
        "negative, and the probability that the model gives to the token that comes next.",
        "The states and predictions of a recurrent model as it reads: "
        + corpus.decode(encoded[0]),
    )
    return LiveFigure("unrolling", {"readings": readings}, still, digits=3)


def echo(u: float, first: float) -> tuple[np.ndarray, np.ndarray]:
    """A unit's states after one input and then zeros, and their slopes with respect to h₁."""
    drive = np.zeros((_UNIT_STEPS, 1, 1))
    drive[0] = first
    states = rnn_sequence(Tensor(drive), Tensor([[0.0]]), Tensor([[u]])).data.ravel()
    return states, np.cumprod([1, *(u * (1 - states[1:] ** 2))])


def live_echo(u: float = 0.8, first: float = 0.5) -> LiveFigure:
    """What one unit remembers of its first input, and what the gradient can tell of it."""
    states, slopes = echo(u, first)
    steps = np.arange(_UNIT_STEPS) + 1
    figure, (left, right) = subplots(1, 2, height=2.8)
    left.plot(steps, states, marker=".")
    left.set(xlabel="step", ylabel="state")
    right.semilogy(steps, slopes, marker=".")
    right.set(xlabel="step", ylabel="slope with respect to $h_1$")
    still = Picture(
        figure,
        "One unit reads a single input and then zeros. The second plot shows how much each "
        "state would move if the first were nudged.",
        "A unit's state over thirty steps, beside its slope with respect to the first state "
        "on a logarithmic axis. With a weight below 1, both die away.",
    )
    return LiveFigure("echo", {"u": u, "first": first, "steps": _UNIT_STEPS}, still)
