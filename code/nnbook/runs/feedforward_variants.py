"""The feedforward language model with other contexts, and with pretrained embeddings.

Every variant is trained once and scored on the validation speeches.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.perplexity import perplexity
from nnbook.lm.recipes import RECIPES
from nnbook.lm.training import train_language_model
from nnbook.lm.vectors import WordVectors
from nnbook.lm.word2vec import SkipGram, train_skip_gram
from nnbook.runs import DATA, DIGITS, scrap_of_speeches, store
from nnbook.text.corpus import Corpus, speech_corpus
from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import WordTokeniser
from nnbook.text.vocabulary import Vocabulary

FILE = DATA / "feedforward_variants.json"
RECIPE = RECIPES["feedforward"]
SEED = 0
CONTEXTS = (1, 2, 3, 4, 8)
EPOCHS = 3  # half of the recipe's, to keep the whole run short
SMALL_TEXT = {"one_in": 8, "epochs": 6}
PRETRAINING_ENDS = 1981  # the corpus, with its held-out speeches, starts a year later
SKIP_GRAM: dict[str, Any] = {"epochs": 3, "window": 2, "threshold": 1e-3}
STARTS: dict[str, tuple[bool, bool]] = {  # name: (pretrained, frozen)
    "random, frozen": (False, True),
    "random, learned": (False, False),
    "pretrained, frozen": (True, True),
    "pretrained, fine-tuned": (True, False),
}
_PASSAGE = 500  # tokens


@dataclass(frozen=True)
class Variants:
    """Validation perplexities, by context length and by where the embeddings came from."""

    settings: dict[str, Any]
    contexts: dict[int, float]
    small_text: dict[str, float]
    whole_text: dict[str, float]


def thinned(ids: np.ndarray, one_in: int) -> np.ndarray:
    """One passage in every `one_in`, so that every period of the text is represented."""
    return ids[np.arange(len(ids)) // _PASSAGE % one_in == 0]


def pretrain(tokens: list[str]) -> WordVectors:
    """Skip-gram vectors as wide as the recipe's embeddings, less the mean that all share."""
    rng = np.random.default_rng(SEED)
    vocabulary = Vocabulary.build([tokens], min_count=5)
    model = SkipGram(vocabulary, rng, RECIPE.model["width"])
    train_skip_gram(model, vocabulary.encode(tokens), rng, **SKIP_GRAM)
    vectors = model.vectors()
    return WordVectors(vectors.words, vectors.table - vectors.table.mean(axis=0))


def starting_model(corpus: Corpus, vectors: WordVectors, start: str) -> FeedforwardLM:
    """Untied, so that freezing the embeddings does not freeze the output layer too."""
    pretrained, frozen = STARTS[start]
    rng = np.random.default_rng(SEED)
    model = FeedforwardLM(corpus.vocabulary, rng, **RECIPE.model | {"tied": False})
    random = model.embedding.weight.data
    table = vectors.table_for(corpus.vocabulary, rng) if pretrained else random
    model.use_embeddings(table, frozen)
    return model


def train_and_score(
    model: FeedforwardLM, train: np.ndarray, validation: np.ndarray, epochs: int
) -> float:
    """Train by the recipe, apart from the number of epochs, and give the perplexity."""
    rng = np.random.default_rng(SEED + 1)
    settings: dict[str, Any] = RECIPE.training | {"epochs": epochs}
    train_language_model(model, train, validation, rng, **settings)
    return round(perplexity(model, validation), DIGITS)


def train_variants(corpus: Corpus, tokens: list[str]) -> Variants:
    """Train and score every variant. `tokens` is the text to pretrain on."""
    vectors = pretrain(tokens)
    small = thinned(corpus.train, SMALL_TEXT["one_in"])

    def with_context(context: int) -> float:
        rng = np.random.default_rng(SEED)
        settings: dict[str, Any] = RECIPE.model | {"context": context}
        model = FeedforwardLM(corpus.vocabulary, rng, **settings)
        return train_and_score(model, corpus.train, corpus.validation, EPOCHS)

    def by_start(train: np.ndarray, epochs: int) -> dict[str, float]:
        return {
            start: train_and_score(
                starting_model(corpus, vectors, start), train, corpus.validation, epochs
            )
            for start in STARTS
        }

    return Variants(
        settings={
            "seed": SEED,
            "model": RECIPE.model,
            "training": RECIPE.training | {"epochs": EPOCHS},
            "small_text": SMALL_TEXT | {"tokens": len(small)},
            "pretraining": SKIP_GRAM
            | {"until": PRETRAINING_ENDS, "tokens": len(tokens)},
            "words_with_vectors": sum(word in vectors for word in corpus.vocabulary),
        },
        contexts={context: with_context(context) for context in CONTEXTS},
        small_text=by_start(small, SMALL_TEXT["epochs"]),
        whole_text=by_start(corpus.train, EPOCHS),
    )


def regenerate() -> None:
    """Train every variant and store the results. This takes several minutes."""
    older = [p for s in state_of_the_union(last=PRETRAINING_ENDS) for p in s.paragraphs]
    tokens = WordTokeniser().tokenize("\n\n".join(older))
    store(FILE, asdict(train_variants(speech_corpus(), tokens)))


def miniature() -> dict[str, float]:
    """Every variant's perplexity after training, and pretraining, on a scrap of text."""
    corpus = scrap_of_speeches()
    found = train_variants(corpus, corpus.vocabulary.decode(corpus.train))
    return (
        {f"context {length}": score for length, score in found.contexts.items()}
        | {f"small text, {start}": score for start, score in found.small_text.items()}
        | found.whole_text
    )


def load(path: Path = FILE) -> Variants:
    """The stored results."""
    stored = json.loads(path.read_text(encoding="utf-8"))
    contexts = {int(length): value for length, value in stored.pop("contexts").items()}
    return Variants(contexts=contexts, **stored)
