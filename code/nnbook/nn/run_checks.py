"""Slips that would let `fit` run, but train something other than what was meant."""

import warnings
from collections.abc import Callable, Mapping, Sized
from typing import Any

from nnbook.nn.graph import topological_order
from nnbook.nn.module import Module
from nnbook.nn.optimisers import Optimiser
from nnbook.nn.tensor import Tensor


def check_settings(
    train: object, validation: object, epochs: int, patience: int | None, metric: object
) -> None:
    """Raise an error for settings of `fit` that cannot go together."""
    if epochs < 1 or (patience is not None and patience < 1):
        raise ValueError("`epochs` and `patience` must be at least 1.")
    if validation is None and (patience or metric):
        raise ValueError("`patience` and `metric` need validation data.")
    for source in [train] if validation is None else [train, validation]:
        arrays = [source, *source] if isinstance(source, tuple) else [source]
        if not isinstance(source, Sized) or any(hasattr(a, "shape") for a in arrays):
            raise TypeError(
                "Give the data as `Batches(inputs, targets)`, or as a list of such pairs."
            )


def check_optimiser(model: Module, optimiser: Optimiser) -> None:
    """Raise an error if the optimiser was made for another model, or for an earlier one."""
    if not hasattr(optimiser, "parameters"):
        raise TypeError(
            "`fit` needs an optimiser such as `SGD(model.parameters(), lr=0.1)`. For a rule "
            "of your own, subclass Optimiser and define `change`."
        )
    held, own = set(optimiser.parameters), model.named_parameters()
    if not held & set(own.values()):
        raise ValueError(
            "The optimiser holds none of this model's parameters. "
            "After making a new model, make a new optimiser for it."
        )
    missed = [name for name, p in own.items() if p.requires_grad and p not in held]
    if missed and held - set(own.values()):
        raise ValueError(
            f"The optimiser lacks {missed[0]}, and holds a parameter that the model does "
            "not have. After replacing a layer, make a new optimiser."
        )


def watching_for_strays(
    loss: Callable[[Any, Any], Tensor], model: Module, optimiser: Optimiser
) -> Callable[[Any, Any], Tensor]:
    """The same loss. At its first use, it makes sure that no parameter was overlooked."""
    looked = False

    def watched(outputs: Any, targets: Any) -> Tensor:
        nonlocal looked
        cost = loss(outputs, targets)
        if not looked:
            looked, known = True, {*model.parameters(), *optimiser.parameters}
            for node in topological_order(
                outputs if isinstance(outputs, Tensor) else cost
            ):
                if node.is_parameter and node.requires_grad and node not in known:
                    raise ValueError(
                        f"`forward` uses a parameter of shape {node.shape} that the model "
                        "cannot find, so it would be neither trained nor saved. Make it in "
                        "`__init__`, and keep it in an attribute, list or dict of a Module. "
                        "If it is not meant to learn, set its requires_grad to False."
                    )
        return cost

    return watched


def warn_of_idle(model: Module, versions: Mapping[Tensor, int]) -> None:
    """Name the parameters that a whole run never moved. A spare layer is no error."""
    idle = [
        name
        for name, p in model.named_parameters().items()
        if p.requires_grad and versions.get(p) == p.version
    ]
    if idle:
        warnings.warn(
            f"No gradient ever reached {', '.join(idle)}. Is it unused in `forward`, or cut "
            "off by `.data` or `.detach()`? If that is meant, freeze it.",
            stacklevel=5,
        )


def own_state(optimiser: Optimiser) -> str:
    """A record of what a subclass keeps in attributes, to tell whether any of it changes."""
    usual = {"lr", "parameters", "memories", "_given"}
    own = [v for key, v in vars(optimiser).items() if key not in usual]
    return repr([v for v in own if not callable(v)])
