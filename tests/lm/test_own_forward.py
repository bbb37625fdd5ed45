"""Whatever a reader's `forward` does, it is what trains, scores and generates."""

import numpy as np
import pytest

from nnbook.lm import (
    FeedforwardLM,
    RecurrentLM,
    TransformerLM,
    full_softmax,
    perplexity,
    train_language_model,
)
from nnbook.lm.deferred import unseen
from nnbook.nn import LSTM, Block, Linear, Sequential, cross_entropy, no_grad, tanh
from tests.lm.samples import TRAIN, UNSEEN, VOCABULARY


def squash(logits):
    return 2 * tanh(logits / 2)


class Squashed(FeedforwardLM):
    def forward(self, contexts):
        return squash(super().forward(contexts))


class Direct(FeedforwardLM):
    def __init__(self, vocabulary, rng, width):
        super().__init__(vocabulary, rng, width=width)
        self.direct = Linear(self.context * width, len(vocabulary), rng)

    def forward(self, contexts):
        e = self.embedding(contexts).reshape(len(contexts), -1)
        return self.output(tanh(self.hidden(e))) + self.direct(e)


class Doubled(FeedforwardLM):
    def forward(self, contexts):
        e = self.embedding(contexts).reshape(len(contexts), -1)
        return self.output(2 * tanh(self.hidden(e)))


class Peeking(FeedforwardLM):
    def forward(self, contexts):
        logits = super().forward(contexts)
        with no_grad():
            self.largest = logits.max().item()
        return logits


class Edited(FeedforwardLM):
    def forward(self, contexts):
        logits = super().forward(contexts)
        logits.data[:, 0] -= 5
        return logits


class SquashedRecurrent(RecurrentLM):
    def forward(self, ids, states=None):
        logits, states = super().forward(ids, states)
        return squash(logits), states


class SquashedTransformer(TransformerLM):
    def forward(self, ids):
        return squash(super().forward(ids))


def new_output(vocabulary, rng, width):
    model = FeedforwardLM(vocabulary, rng, width=width)
    model.output = Sequential(model.output, squash)
    return model


OWN = [Squashed, Direct, Doubled, Peeking, Edited, new_output]
OWN += [SquashedRecurrent, SquashedTransformer]


@pytest.mark.parametrize("kind", OWN)
@pytest.mark.parametrize("samples", [None, 3])
def test_training_scoring_and_generating_are_of_one_model(kind, samples):
    rng = np.random.default_rng(0)
    model = kind(VOCABULARY, rng, width=8)
    before = model.state_dict()
    history = train_language_model(
        model, TRAIN, UNSEEN, rng, epochs=3, batch_size=8, steps=4, samples=samples
    )
    assert all((before[name] != now).any() for name, now in model.state_dict().items())
    reported = np.exp(min(history.validation_loss))
    assert reported == pytest.approx(perplexity(model, UNSEEN), rel=1e-5)
    each = [model.next_probabilities(UNSEEN[:i])[t] for i, t in enumerate(UNSEEN)]
    assert reported == pytest.approx(np.exp(-np.log(each).mean()), rel=1e-5)


def test_a_transformer_is_scored_through_its_own_forward():
    model = SquashedTransformer(VOCABULARY, np.random.default_rng(0), width=8)
    model.output.bias.data[1] = 50
    inputs = np.append(model.end, UNSEEN[:-1])[None]
    own = cross_entropy(model.predict(inputs), UNSEEN[None]).item()
    assert perplexity(model, UNSEEN) == pytest.approx(np.exp(own), rel=1e-5)


def takes_the_short_cut(model):
    inputs, _ = next(iter(model.scoring_batches(UNSEEN, 6)))
    return unseen(full_softmax(model)[0](inputs))


@pytest.mark.parametrize("kind", [FeedforwardLM, RecurrentLM, TransformerLM, *OWN])
def test_the_short_cut_is_for_models_that_end_with_their_output_layer(kind):
    model = kind(VOCABULARY, np.random.default_rng(0), width=8)
    assert takes_the_short_cut(model) == (kind is Doubled or kind not in OWN)
    assert "forward" not in vars(model.output)


def test_replacing_a_method_of_the_library_counts_too(monkeypatch):
    plain = Linear.forward
    monkeypatch.setattr(Linear, "forward", lambda self, x: squash(plain(self, x)))
    assert not takes_the_short_cut(FeedforwardLM(VOCABULARY, np.random.default_rng(0)))


def test_a_model_that_sees_the_future_gets_no_perplexity():
    rng = np.random.default_rng(0)
    recurrent = RecurrentLM(VOCABULARY, rng, width=8)
    recurrent.layers = [LSTM(8, 4, rng, bidirectional=True)]
    transformer = TransformerLM(VOCABULARY, rng, width=8)
    transformer.blocks = [Block(8, 2, rng, is_causal=False)]
    for model in (recurrent, transformer):
        train_language_model(model, TRAIN, UNSEEN, rng, epochs=5, lr=0.03, batch_size=8)
        with pytest.raises(ValueError, match="read both ways"):
            perplexity(model, UNSEEN)
