"""Slips that would let `fit` run, but train something other than what was meant."""

from collections.abc import Callable, Sized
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
