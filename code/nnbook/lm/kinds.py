"""The one table of models: what `train` builds under each name, and what a file calls it."""

from dataclasses import dataclass, field
from typing import Any

from nnbook.lm.feedforward import FeedforwardLM
from nnbook.lm.model import LanguageModel
from nnbook.lm.ngram import NgramModel
from nnbook.lm.recurrent import RecurrentLM
from nnbook.lm.transformer import TransformerLM


@dataclass(frozen=True)
class Kind:
    """A model that can be trained on a text and saved."""

    model_class: type[Any]
    stored_as: str  # written into model files, so it must never change
    settings: dict[str, Any] = field(default_factory=dict)


KINDS = {
    "ngram": Kind(NgramModel, "ngram"),
    "feedforward": Kind(FeedforwardLM, "feedforward"),
    "rnn": Kind(RecurrentLM, "recurrent", {"cell": "rnn"}),
    "gru": Kind(RecurrentLM, "recurrent", {"cell": "gru"}),
    "lstm": Kind(RecurrentLM, "recurrent", {"cell": "lstm"}),
    "transformer": Kind(TransformerLM, "transformer"),
}


def stored_name(model: LanguageModel) -> str:
    """What a model file calls this model's class."""
    for kind in KINDS.values():
        # A subclass would come back from the file as its parent, which is another model.
        if type(model) is kind.model_class:
            return kind.stored_as
    raise TypeError(
        f"A {type(model).__name__} cannot be saved until it has an entry in "
        "nnbook.lm.kinds.KINDS."
    )


def stored_classes() -> dict[str, type[Any]]:
    """The class that each name in a model file stands for."""
    return {kind.stored_as: kind.model_class for kind in KINDS.values()}
