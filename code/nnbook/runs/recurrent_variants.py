"""The simple recurrent language model, with parts of its recipe changed.

Every variant is trained once and scored on the validation speeches.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nnbook.lm.perplexity import perplexity
from nnbook.lm.recipes import RECIPES, Recipe
from nnbook.lm.training import train_language_model
from nnbook.runs import DATA, DIGITS, scrap_of_speeches, store
from nnbook.text.corpus import Corpus, speech_corpus

FILE = DATA / "recurrent_variants.json"
SEED = 0


def _changed(epochs: int, tied: bool = True, **training: Any) -> Recipe:
    kind, model, usual = RECIPES["RNN"]
    return Recipe(kind, model | {"tied": tied}, usual | {"epochs": epochs, **training})


VARIANTS = {
    "3 epochs": _changed(3),
    "3 epochs, chunks of 1": _changed(3, steps=1),
    "3 epochs, no clipping": _changed(3, clip=None),
    "3 epochs, untied": _changed(3, tied=False),
    "6 epochs": _changed(6),
    "6 epochs, untied": _changed(6, tied=False),
}


@dataclass(frozen=True)
class Variant:
    """One model's settings and size, and its perplexity on the validation speeches."""

    settings: dict[str, Any]
    parameters: int
    validation: float


def train_variant(corpus: Corpus, recipe: Recipe) -> Variant:
    """Train a new model by this recipe, and score it."""
    rng = np.random.default_rng(SEED)
    model = recipe.build(corpus.vocabulary, rng)
    train_language_model(model, corpus.train, corpus.validation, rng, **recipe.training)
    return Variant(
        settings={"seed": SEED, **recipe.model, **recipe.training},
        parameters=model.parameter_count(),
        validation=round(perplexity(model, corpus.validation), DIGITS),
    )


def regenerate() -> None:
    """Train every variant and store the results. This takes about four minutes."""
    corpus = speech_corpus()
    results = {name: asdict(train_variant(corpus, r)) for name, r in VARIANTS.items()}
    store(FILE, results)


def miniature() -> dict[str, float]:
    """Every variant's perplexity after training on a scrap of text."""
    corpus = scrap_of_speeches()
    return {name: train_variant(corpus, r).validation for name, r in VARIANTS.items()}


def load(path: Path = FILE) -> dict[str, Variant]:
    """The stored results, by the name of the variant."""
    stored = json.loads(path.read_text(encoding="utf-8"))
    return {name: Variant(**result) for name, result in stored.items()}
