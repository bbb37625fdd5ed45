"""Five functions have the name of their module, such as `nnbook.lm.perplexity`.

A package has one attribute of that name, and both uses must work:
`from nnbook.lm import perplexity` to call it, and `nnbook.lm.perplexity.perplexity`.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any


class Namesake(ModuleType):
    """A module that can be called in place of its function."""

    __wrapped__: Callable[..., Any]  # where `inspect` finds a signature and a source

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.__wrapped__(*args, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return import_module, (self.__name__,)  # so that it copies as a function does


def make_callable(*modules: ModuleType) -> None:
    """Let each module stand for the function of its own name."""
    for module in modules:
        function = getattr(module, module.__name__.rpartition(".")[2])
        module.__class__ = Namesake
        vars(module)["__wrapped__"] = function
