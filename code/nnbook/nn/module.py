"""`Module`: the base of every layer and model, which finds their parameters."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from nnbook.nn.tensor import Tensor, no_grad
from nnbook.nn.weight_files import Saved, read_weights, write_weights


class Module:
    """Define `forward`, and keep parameters and layers in attributes, lists or dicts.

    A parameter is a Tensor made with `requires_grad=True`. Any other Tensor or array that
    `__init__` puts in an attribute is a buffer: it is in the `state_dict`, but never trained.
    """

    training = True
    _buffer_names: frozenset[str] = frozenset()
    _first_numbers: frozenset[tuple[str, float]] = frozenset()

    def forward(self, *args: Any, **options: Any) -> Any:
        """Compute the output. The backward step follows from the operations used."""
        raise NotImplementedError(f"{type(self).__name__} needs a forward method.")

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.forward(*args, **options)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in vars(cls).keys() & {"__init__", "__post_init__"}:
            setattr(cls, name, _taking_stock(vars(cls)[name]))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "requires_grad":
            raise TypeError("To freeze a layer, call `layer.requires_grad_(False)`.")
        replaced = vars(self).get(name)
        if (
            _is_parameter(replaced)
            and not (_is_parameter(value) or value is None)
            # After `self.h = self.start`, h is only a second name for a parameter.
            and sum(held is replaced for held in vars(self).values()) == 1
        ):
            raise TypeError(
                f"`{name}` is a parameter, and what you put in its place would never be "
                f"trained. To change its numbers, assign to `{name}.data`. To use another "
                "layer's weights transposed or scaled, do that inside `forward`."
            )
        super().__setattr__(name, value)

    def named_parameters(self) -> dict[str, Tensor]:
        """Every parameter, by name. One that is shared between layers is listed once."""
        parts = _parts(self).items()
        return {name: part for name, part in parts if _is_parameter(part)}

    def parameters(self) -> list[Tensor]:
        """Every parameter, to hand to an optimiser."""
        return Parameters(self)

    def parameter_count(self) -> int:
        """How many numbers the parameters hold."""
        return sum(parameter.size for parameter in self.parameters())

    def named_modules(self) -> dict[str, "Module"]:
        """This module, whose name is empty, and all those inside it."""
        parts = _parts(self).items()
        return {name: part for name, part in parts if isinstance(part, Module)}

    def modules(self) -> list["Module"]:
        """This module and all those inside it."""
        return list(self.named_modules().values())

    def requires_grad_(self, wanted: bool = True) -> Self:
        """Let every parameter learn, or with False freeze them all."""
        for parameter in self.parameters():
            parameter.requires_grad, parameter.grad = wanted, None
        return self

    def zero_grad(self) -> None:
        """Forget the gradient of every parameter."""
        for parameter in self.parameters():
            parameter.grad = None

    def train(self, mode: bool = True) -> Self:
        """Switch to training mode, in which dropout is on."""
        for module in self.modules():
            module.training = mode
        return self

    def eval(self) -> Self:
        """Switch to evaluation mode, in which dropout is off."""
        return self.train(False)

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Inside a `with` block, switch off dropout and recording."""
        training = [module for module in self.modules() if module.training]
        for module in training:
            module.training = False
        try:
            with no_grad():
                yield
        finally:
            for module in training:
                module.training = True

    def predict(self, inputs: Any) -> np.ndarray:
        """The outputs as a plain array, with dropout and recording off."""
        with self.evaluating():
            return self(inputs).data

    def to(self, dtype: DTypeLike) -> Self:
        """Convert every tensor. `np.float32` is about twice as fast as the default."""
        if np.dtype(dtype).kind != "f":
            raise TypeError(f"A model works in np.float32 or np.float64, not {dtype}.")
        for part in _parts(self).values():
            if isinstance(part, Tensor):
                part.data, part.grad = part.data.astype(dtype, copy=False), None
        return self

    def state_dict(self) -> dict[str, np.ndarray]:
        """A copy of the numbers in each parameter and buffer, by name."""
        held: dict[str, Any] = dict(self.named_parameters())
        held |= {name: getattr(*place) for name, place in self._buffers().items()}
        return {
            name: np.array(value.data if isinstance(value, Tensor) else value)
            for name, value in held.items()
            if _is_numbers(value)
        }

    def load_state_dict(self, state: Mapping[str, np.ndarray]) -> None:
        """Copy numbers into the parameters and buffers. Nothing changes unless all fit."""
        parameters, buffers = self.named_parameters(), self._buffers()
        ours = {name: parameter.shape for name, parameter in parameters.items()}
        theirs = {name: np.shape(state[name]) for name in state.keys() - buffers.keys()}
        for name in sorted(ours.keys() | theirs.keys()):
            if ours.get(name) != theirs.get(name):
                raise ValueError(
                    f"These weights do not fit the model: {name} is {ours.get(name, 'absent')} "
                    f"in the model and {theirs.get(name, 'absent')} in the weights."
                )
        for name, parameter in parameters.items():
            parameter.data[...] = state[name]
            parameter.version += 1
        for name in buffers.keys() & state.keys():
            wrap = Tensor if isinstance(getattr(*buffers[name]), Tensor) else np.array
            setattr(*buffers[name], wrap(state[name]))

    def other_numbers(self) -> dict[str, np.ndarray]:
        """What attributes gained or changed after `__init__`, such as a fitted mean."""
        found = {}
        for prefix, module in self.named_modules().items():
            for name, value in vars(module).items():
                if _is_parameter(value) or name in module._buffer_names:
                    continue
                if isinstance(value, Tensor):
                    found[f"tensor/{prefix}/{name}"] = value.data
                elif _is_numbers(value):
                    found[f"array/{prefix}/{name}"] = value
                elif _is_number(value) and (name, value) not in module._first_numbers:
                    found[f"number/{prefix}/{name}"] = np.asarray(value)
        return found

    def load_other_numbers(self, found: Mapping[str, np.ndarray]) -> None:
        """Put back what `other_numbers` gave."""
        modules = self.named_modules()
        kinds: dict[str, Any] = {
            "tensor": Tensor,
            "array": np.array,
            "number": np.ndarray.item,
        }
        for key, values in found.items():
            kind, _, place = key.partition("/")
            prefix, _, name = place.rpartition("/")
            if prefix in modules:
                setattr(modules[prefix], name, kinds[kind](values))

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write all the model's numbers to one file, which appears whole or not at all."""
        saved = Saved(self.state_dict(), self.other_numbers(), self.training)
        write_weights(Path(path), saved, overwrite)

    def load(self, path: str | Path) -> Self:
        """Fill this model from a file that `save` wrote. Build it as you built the first."""
        state, others, training = read_weights(Path(path))
        self.load_state_dict(state)
        self.load_other_numbers(others)
        for name, parameter in self.named_parameters().items():
            parameter.data, parameter.grad = state[name], None  # as precise as saved
        return self.train(training)

    def _buffers(self) -> dict[str, tuple["Module", str]]:
        """For each buffer's full name, its module and attribute."""
        return {
            _joined(prefix, name): (part, name)
            for prefix, part in self.named_modules().items()
            for name, value in vars(part).items()
            if name in part._buffer_names and not _is_parameter(value)
        }


class Parameters(list[Tensor]):
    """A module's parameters. It lets an optimiser notice that the module has gained more."""

    def __init__(self, module: Module) -> None:
        super().__init__(module.named_parameters().values())
        self._module, self._known = module, list(self)

    def require_complete(self) -> None:
        """Raise an error if the module now has a parameter to train that it had not then."""
        known = set(self._known)
        for name, parameter in self._module.named_parameters().items():
            if parameter.requires_grad and parameter not in known:
                raise ValueError(
                    f"The model gained the parameter {name} after the optimiser was made, so "
                    "it would never be trained. Make every layer in `__init__`, and after "
                    "changing the model, make a new optimiser."
                )


def _taking_stock(constructor: Callable[..., None]) -> Callable[..., None]:
    """After a constructor, note its buffers and refuse any would-be parameter."""

    @wraps(constructor)
    def construct(self: Module, *args: Any, **options: Any) -> None:
        constructor(self, *args, **options)
        own = vars(self)
        for name, part in _parts(self, nested=False).items():
            if isinstance(part, Tensor) and part.grad_fn is not None:
                raise TypeError(
                    f"`{name}` is the result of an operation, so it would never be trained. "
                    "Do the arithmetic first, as in `Tensor(0.1 * values, requires_grad=True)`, "
                    "or compute it inside `forward`."
                )
        self._buffer_names = frozenset(
            name for name, v in own.items() if _is_numbers(v) and not _is_parameter(v)
        )
        self._first_numbers = frozenset(i for i in own.items() if _is_number(i[1]))

    return construct


def _is_parameter(value: Any) -> bool:
    return isinstance(value, Tensor) and value.is_parameter


def _is_numbers(value: Any) -> bool:
    return isinstance(value, Tensor | np.ndarray) and value.dtype.kind in "biuf"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _joined(prefix: str, key: object) -> str:
    return f"{prefix}.{key}" if prefix else str(key)


_SEARCHED = (Tensor, Module, list, tuple, dict)


def _parts(module: Module, nested: bool = True) -> dict[str, Any]:
    """The module and each tensor and module in it, once, by name. Lists and dicts are opened."""
    found: dict[str, Any] = {"": module}
    seen = {id(module)}

    def visit(prefix: str, members: Iterable[tuple[Any, Any]]) -> None:
        for key, member in members:
            if not isinstance(member, _SEARCHED) or id(member) in seen:
                continue
            seen.add(id(member))
            name = f"{prefix}{key}"
            if isinstance(member, Tensor):
                found[name] = member
            elif not isinstance(member, Module):
                inside = (
                    member.items() if isinstance(member, dict) else enumerate(member)
                )
                visit(f"{name}.", inside)
            elif nested:
                found[name] = member
                visit(f"{name}.", vars(member).items())

    visit("", vars(module).items())
    return found
