"""Showing the library's own source and documentation inside a notebook."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

_TAKE_NOTHING = {"ABC", "Module", "Protocol", "Tokeniser"}


@dataclass(frozen=True)
class Listing:
    """Markdown that a notebook displays."""

    title: str
    markdown: str

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_markdown_(self) -> str:
        return self.markdown


def show(*objects: Any) -> Listing:
    """Display the source code of functions or classes, exactly as it runs."""
    sources = [textwrap.dedent(inspect.getsource(item)).rstrip() for item in objects]
    code = "\n\n\n".join(sources)
    names = ", ".join(
        inspect.unwrap(getattr(i, "fget", i)).__qualname__ for i in objects
    )
    return Listing(f"Source of {names}", f"```python\n{code}\n```")


def describe(*modules: ModuleType, exported_by: ModuleType | None = None) -> Listing:
    """Display how to call the modules' functions and classes, or those that a package exports."""
    blocks = []
    for module in modules:
        source = Path(inspect.getfile(module)).read_text(encoding="utf-8")
        statements, heading = ast.parse(source).body, module.__name__
        if exported_by:
            public, heading = exported_by.__all__, exported_by.__name__
            statements = [s for s in statements if getattr(s, "name", "") in public]
        blocks += [f"**`{heading}`**: {inspect.getdoc(module)}", *_entries(statements)]
    names = ", ".join(module.__name__ for module in modules)
    return Listing(f"Reference for {names}", "\n\n".join(blocks))


def _entries(statements: list[ast.stmt], indent: str = "") -> Iterator[str]:
    for node in statements:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith(
            "_"
        ):
            continue
        if documentation := ast.get_docstring(node):
            entry = f"- `{node.name}{_parameters(node)}`<br>{' '.join(documentation.split())}"
            yield indent + entry
            if isinstance(node, ast.ClassDef):
                yield from _entries(node.body, indent + "  ")


def _parameters(node: ast.FunctionDef | ast.ClassDef) -> str:
    """The bracketed parameters, without the type annotations that would drown them."""
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return _parameters(member)
        fields = [
            ast.unparse(m.target) for m in node.body if isinstance(m, ast.AnnAssign)
        ]
        parents = [ast.unparse(base) for base in node.bases]
        if not fields and parents and parents[0] not in _TAKE_NOTHING:
            return f"(as for {parents[0]})"
        return f"({', '.join(fields)})"
    if any(ast.unparse(mark).endswith("property") for mark in node.decorator_list):
        return ""
    for part in ast.walk(node.args):
        if isinstance(part, ast.arg):
            part.annotation = None
    node.args.args = [arg for arg in node.args.args if arg.arg not in ("self", "cls")]
    return f"({ast.unparse(node.args)})"
