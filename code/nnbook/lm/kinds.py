"""The one table of models: what `train` builds under each name, and what a file calls it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.model import LanguageModel
from nnbook.lm.neural import NeuralLanguageModel
from nnbook.lm.ngram import NgramModel
from nnbook.lm.ngram_counts import NgramCounts
from nnbook.lm.recurrent import RecurrentLM
from nnbook.lm.smoothing import kneser_ney
from nnbook.lm.transformer import TransformerLM
from nnbook.text.vocabulary import Vocabulary

MOST_EPOCHS = 20
_SAMPLES = 300


@dataclass(frozen=True)
class Settings:
    """What a model is given at one level, that of words or that of characters.

    `model` holds keywords for its class, and `training` for `train_language_model`. `tokens`
    is how many it reads in all its epochs together. A model with an `order` lets the user
    choose another, and as a network it is given `context=order - 1`.
    """

    model: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    tokens: int = 1_000_000
    order: int | None = None

    def epochs(self, length: int) -> int:
        """The passes over a text of this many tokens."""
        # Counting tokens and not seconds gives one model on a fast machine and a slow one.
        return min(max(round(self.tokens / length), 1), MOST_EPOCHS)

    def training_for(self, length: int, vocabulary: Vocabulary) -> dict[str, Any]:
        """`training`, with whatever it leaves out chosen to suit the text."""
        return {
            # A short text still gets many steps.
            "batch_size": min(max(length // 40, 32), 512),
            "steps": 16,
            # With few words, the full softmax is as quick.
            "samples": _SAMPLES if len(vocabulary) > 3 * _SAMPLES else None,
        } | self.training


@dataclass(frozen=True)
class Network:
    """A neural model. `stored_as` is written into its files, so it must never change."""

    model_class: type[NeuralLanguageModel]
    stored_as: str
    words: Settings = Settings()
    characters: Settings = Settings()

    fewest_tokens = 200
    lowest_order = 2

    def build(
        self, settings: Settings, vocabulary: Vocabulary, rng: np.random.Generator
    ) -> NeuralLanguageModel:
        """A new, untrained model."""
        window: dict[str, Any] = (
            {"context": settings.order - 1} if settings.order else {}
        )
        network = self.model_class(vocabulary, rng, **settings.model | window)
        # A keyword missing from the file would load as its default: another model.
        network.settings = settings.model | network.settings
        return network


@dataclass(frozen=True)
class Counted:
    """An n-gram model, which `smooth` makes from the counts."""

    smooth: Callable[[NgramCounts], NgramModel]
    words: Settings = Settings(order=5)
    characters: Settings = Settings(order=6)

    model_class = NgramModel
    stored_as = "ngram"
    fewest_tokens = 10
    lowest_order = 1


# All settings were chosen on validation text.
_WORDS = {"width": 96, "dropout": 0.25}
_CHARACTERS = {"width": 32, "hidden": 160, "dropout": 0.0, "tied": False}


def _recurrent(cell: str, lr: float, characters: int) -> Network:
    return Network(
        RecurrentLM,
        "recurrent",
        Settings(_WORDS | {"cell": cell}, {"lr": lr}),
        Settings(_CHARACTERS | {"cell": cell}, {"lr": lr, "steps": 32}, characters),
    )


KINDS: dict[str, Network | Counted] = {
    "ngram": Counted(kneser_ney),
    "feedforward": Network(
        FeedforwardLM,
        "feedforward",
        Settings(_WORDS, {"lr": 0.003}, order=5),
        Settings(_CHARACTERS, {"lr": 0.003}, 4_200_000, order=9),
    ),
    "rnn": _recurrent("rnn", 0.003, 4_600_000),
    "gru": _recurrent("gru", 0.006, 2_900_000),
    "lstm": _recurrent("lstm", 0.006, 2_500_000),
    "transformer": Network(
        TransformerLM,
        "transformer",
        Settings({"width": 64, "dropout": 0.15}, {"warmup": 0.05}),
        Settings({"width": 64, "dropout": 0.0}, {"warmup": 0.05}, 2_900_000),
    ),
}


def stored_name(model: LanguageModel) -> str:
    """What a model file calls this model's class."""
    for name, model_class in stored_classes().items():
        # A subclass would come back from the file as its parent, which is another model.
        if type(model) is model_class:
            return name
    raise TypeError(
        f"A {type(model).__name__} cannot be saved until it has an entry in "
        "nnbook.lm.kinds.KINDS. A network can also keep its weights alone, with its own "
        "`save` method."
    )


def stored_classes() -> dict[str, type[Any]]:
    """The class that each name in a model file stands for."""
    classes: dict[str, type[Any]] = {}
    for kind in KINDS.values():
        first = classes.setdefault(kind.stored_as, kind.model_class)
        if first is not kind.model_class:
            raise ValueError(
                f"{first.__name__} and {kind.model_class.__name__} are both stored as "
                f"{kind.stored_as!r}. Give the new one a name of its own in KINDS."
            )
    return classes
