"""Programs that store something. A release runs them, and today's library opens their files.

They must go on working as written, so add new ones and leave these alone.
"""

from functools import partial

import numpy as np

from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.recurrent import RecurrentLM
from nnbook.lm.text_model import TextModel
from nnbook.lm.training import train_language_model
from nnbook.lm.transformer import TransformerLM
from nnbook.nn.batches import Batches
from nnbook.nn.checkpoint import Checkpoint
from nnbook.nn.costs import cross_entropy
from nnbook.nn.functional import tanh
from nnbook.nn.layers import Dropout, Linear, Sequential
from nnbook.nn.metrics import accuracy
from nnbook.nn.optimisers import SGD, Adam, RMSprop
from nnbook.nn.training import fit
from nnbook.text.corpus import build_vocabulary
from nnbook.text.tokenisers import CharacterTokeniser, WordTokeniser

EPOCHS, STOPPED_AFTER = 4, 2
TEXT = """The cat sees the mouse. Mr. Hale's well-fed dog doesn't like the cat, or the café!

"Who follows the bird?" A bird follows a fish, slowly. The mouse sees the dog -- again.
"""
UNSEEN = 'The dog sees a zebra. "Mr. Hale doesn\'t like the café," the cat says.'


def classifier(optimiser, path, after_epoch=None, **options):
    """Train with `fit`. Gives the history, some outputs, and no model to save."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(80, 3))
    y = (x[:, 0] * x[:, 1] > 0).astype(int)
    model = Sequential(Linear(3, 6, rng), tanh, Dropout(0.2, rng), Linear(6, 2, rng))
    history = fit(
        model,
        cross_entropy,
        optimiser(model.parameters()),
        Batches(x[:60], y[:60], 16, rng),
        Batches(x[60:], y[60:], 16),
        epochs=EPOCHS,
        after_epoch=after_epoch,
        progress=False,
        checkpoint=Checkpoint(path, rng, {"seed": 0}),
        **options,
    )
    return history, model.predict(x[:3]).ravel().tolist(), None


def language_model(kind, tokeniser, path, after_epoch=None, **options):
    """Train with `train_language_model`. Gives the history, a perplexity and the model."""
    rng = np.random.default_rng(0)
    tokens = tokeniser.tokenize(TEXT)
    vocabulary = build_vocabulary(tokens)
    ids = vocabulary.encode(tokens)
    model = kind(vocabulary, rng, width=8, dropout=0.1)
    history = train_language_model(
        model,
        np.tile(ids, 5),
        ids,
        rng,
        epochs=EPOCHS,
        lr=0.02,
        batch_size=32,
        steps=8,
        after_epoch=after_epoch,
        checkpoint=Checkpoint(path, rng, {"seed": 0}),
        **options,
    )
    trained = TextModel(model, tokeniser)
    return history, [trained.score(UNSEEN).perplexity], trained


def numbers(history, outputs):
    """What a finished run is judged by."""
    return {
        "step_loss": history.step_loss,
        "validation_loss": history.validation_loss,
        "validation_metric": history.validation_metric,
        "outputs": outputs,
    }


_words, _characters = WordTokeniser(), CharacterTokeniser()
_transformer = partial(TransformerLM, context=8, layers=1, heads=2)
PROGRAMS = {
    "adam": partial(classifier, partial(Adam, lr=0.05), patience=4, metric=accuracy),
    "momentum": partial(classifier, partial(SGD, lr=0.3, momentum=0.9), clip=0.2),
    "rmsprop": partial(classifier, partial(RMSprop, weight_decay=0.01)),
    "feedforward": partial(language_model, FeedforwardLM, _words),
    "feedforward-sampled": partial(
        language_model, partial(FeedforwardLM, tied=False), _words, samples=5
    ),
    "rnn": partial(language_model, partial(RecurrentLM, cell="rnn"), _words),
    "gru": partial(language_model, partial(RecurrentLM, cell="gru"), _characters),
    "lstm-sampled": partial(
        language_model, partial(RecurrentLM, cell="lstm"), _words, samples=5
    ),
    "transformer": partial(language_model, _transformer, _words, warmup=0.1),
}
