"""The feedforward language model trained with a sampled softmax, and with the full one."""

import json
from typing import Any, NamedTuple

import numpy as np

from nnbook.lm.recipes import RECIPES
from nnbook.lm.training import train_language_model
from nnbook.runs import DATA, DIGITS, scrap_of_speeches, store
from nnbook.text.corpus import Corpus, speech_corpus

FILE = DATA / "sampled_softmax.json"
RECIPE = RECIPES["feedforward"]
SETTINGS: dict[str, Any] = {"seed": 0, **RECIPE.model, **RECIPE.training}
SAMPLES = (10, 50, 200, None)


class Trial(NamedTuple):
    """`samples` is None for the full softmax. `validation` is a full-softmax perplexity."""

    samples: int | None
    validation: float
    cpu_seconds: float


def trial(corpus: Corpus, samples: int | None) -> Trial:
    """Train by the recipe, with this many samples."""
    rng = np.random.default_rng(SETTINGS["seed"])
    model = RECIPE.build(corpus.vocabulary, rng)
    history = train_language_model(
        model, corpus.train, corpus.validation, rng, samples=samples, **RECIPE.training
    )
    score = float(np.exp(min(history.validation_loss)))
    return Trial(samples, round(score, DIGITS), round(sum(history.cpu_seconds), 1))


def regenerate() -> None:
    """Train every model and store the results. This takes about two minutes."""
    corpus = speech_corpus()
    trials = [trial(corpus, samples)._asdict() for samples in SAMPLES]
    store(FILE, {"settings": SETTINGS, "trials": trials})


def miniature() -> dict[str, float]:
    """Every model's perplexity after training on a scrap of text."""
    corpus = scrap_of_speeches()
    return {f"samples: {n}": trial(corpus, n).validation for n in SAMPLES}


def load() -> list[Trial]:
    """The stored results."""
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    return [Trial(**fields) for fields in stored["trials"]]
