"""Small texts and models that the tests share."""

import numpy as np

from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.mixture import Mixture
from nnbook.lm.ngram_counts import count_ngrams
from nnbook.lm.recurrent import RecurrentLM
from nnbook.lm.smoothing import add_k, interpolated, kneser_ney
from nnbook.lm.transformer import TransformerLM
from nnbook.nn.initialisers import normal
from nnbook.text.corpus import build_vocabulary
from nnbook.text.tokenisers import LineTokeniser


def story(sentences=120, seed=0):
    """Paragraphs from a toy grammar, with an apostrophe, an accent and quotation marks."""
    rng = np.random.default_rng(seed)
    slots = [
        ["The cat", "The well-fed dog", "Mr. Hale's café owner", "A bird"],
        ["sees", "doesn't like", "follows"],
        ["the mouse.", "a fish, slowly.", 'the word "no".', "you -- again!"],
    ]
    lines = [" ".join(rng.choice(slot) for slot in slots) for _ in range(sentences)]
    return (
        "\n\n".join(" ".join(lines[i : i + 6]) for i in range(0, sentences, 6)) + "\n"
    )


TOKENS = LineTokeniser().tokenize("a b c\na b d a\n\nc c c a b\nb\na b c\n")
VOCABULARY = build_vocabulary(TOKENS)
TRAIN = VOCABULARY.encode(TOKENS)
UNSEEN = VOCABULARY.encode(
    LineTokeniser().tokenize("a b c a z\n\nd d b a b c c c\nb\n")
)


def counts(order):
    return count_ngrams(TRAIN, VOCABULARY, order)


def recurrent(cell, **settings):
    return RecurrentLM(
        VOCABULARY, np.random.default_rng(0), cell=cell, width=5, **settings
    )


def transformer(**settings):
    rng = np.random.default_rng(0)
    return TransformerLM(
        VOCABULARY, rng, width=8, heads=2, init=normal(0.3), **settings
    )


MODELS = {
    "add-k": lambda: add_k(counts(3), 0.1),
    "interpolated": lambda: interpolated(counts(3), [0.9, 0.6, 0.3]),
    "unigram": lambda: kneser_ney(counts(1)),
    "kneser-ney": lambda: kneser_ney(counts(4)),
    "longer than any sentence": lambda: kneser_ney(counts(10)),
    "feedforward": lambda: FeedforwardLM(VOCABULARY, np.random.default_rng(0), width=5),
    "rnn": lambda: recurrent("rnn"),
    "gru": lambda: recurrent("gru", hidden=3, tied=False),
    "lstm": lambda: recurrent("lstm", layers=2),
    "transformer": lambda: transformer(context=6),
    "transformer, odd context": lambda: transformer(
        context=5, tied=False, output_bias=False
    ),
    "mixture": lambda: Mixture([kneser_ney(counts(2)), recurrent("lstm")], [0.3, 0.7]),
}


def zipf_text(words, seed=0):
    """Sentences of ten made-up words, many of them rare, as in an inflected language."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(30, 5030)
    numbers = rng.choice(len(chances), (words // 10, 10), p=chances / chances.sum())
    return "".join(" ".join(f"w{n}" for n in row) + " .\n" for row in numbers)
