"""The one table of models: what `train` builds under each name, and what a file calls it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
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

_SAMPLES = 300
_DROPOUT_AN_EPOCH, _MOST_DROPOUT = 0.03, 0.3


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
    most_epochs: int = 20
    tuned_epochs: int | None = None

    def epochs(self, length: int) -> int:
        """The passes over a text of this many tokens."""
        # Counting tokens and not seconds gives one model on a fast machine and a slow one.
        return min(max(round(self.tokens / length), 1), self.most_epochs)

    def for_epochs(self, epochs: int) -> "Settings":
        """Past `tuned_epochs`, add dropout and slow down, or the text is learned by heart."""
        if not self.tuned_epochs or epochs <= self.tuned_epochs:
            return self
        dropout = self.model["dropout"] + _DROPOUT_AN_EPOCH * (
            epochs - self.tuned_epochs
        )
        lr = self.training["lr"] * (self.tuned_epochs / epochs) ** 0.5
        return replace(
            self,
            model=self.model | {"dropout": round(min(dropout, _MOST_DROPOUT), 2)},
            training=self.training | {"lr": lr},
        )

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
def _words(
    model: dict[str, Any], tokens: int, order: int | None = None, **training: float
) -> Settings:
    return Settings(model, training, tokens, order, most_epochs=10, tuned_epochs=4)


_WORDS = {"width": 96, "dropout": 0.08}
_CHARACTERS = {"width": 32, "hidden": 160, "dropout": 0.0, "tied": False}

KINDS: dict[str, Network | Counted] = {
    "ngram": Counted(kneser_ney),
    "feedforward": Network(
        FeedforwardLM,
        "feedforward",
        _words(_WORDS, 600_000, order=5, lr=0.006),
        Settings(_CHARACTERS, {"lr": 0.003}, 4_200_000, order=9),
    ),
    "rnn": Network(
        RecurrentLM,
        "recurrent",
        _words(_WORDS | {"cell": "rnn"}, 600_000, lr=0.006),
        Settings(_CHARACTERS | {"cell": "rnn"}, {"lr": 0.003, "steps": 32}, 4_600_000),
    ),
    "gru": Network(
        RecurrentLM,
        "recurrent",
        _words(_WORDS | {"cell": "gru"}, 700_000, lr=0.012, weight_decay=0.1),
        Settings(_CHARACTERS | {"cell": "gru"}, {"steps": 32}, 2_900_000),
    ),
    "lstm": Network(
        RecurrentLM,
        "recurrent",
        _words(_WORDS | {"cell": "lstm"}, 600_000, lr=0.016, weight_decay=0.1),
        Settings(_CHARACTERS | {"cell": "lstm"}, {"steps": 32}, 2_500_000),
    ),
    "transformer": Network(
        TransformerLM,
        "transformer",
        _words({"width": 80, "dropout": 0.0}, 600_000, lr=0.005, warmup=0.05),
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
