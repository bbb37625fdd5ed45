"""The names that a release gives its readers, and whether they can still be used in the same way.

A name is written `module:imported.attribute`, for `from module import imported`.
"""

import ast
import importlib
import inspect
import re
from functools import reduce
from inspect import Parameter

from tests.notebooks import BOOK, NOTEBOOKS, ROOT, cells


def resolve(name):
    """Look a name up as a reader's program does."""
    module, _, path = name.partition(":")
    imported, *attributes = path.split(".")
    found = {}
    exec(f"from {module} import {imported}", found)
    return reduce(getattr, attributes, found[imported])


def usage(thing):
    """How to use it: "module", "value", or a list of parameters such as "(x, y=..., *, z)"."""
    if inspect.ismodule(thing):
        return "module"
    if not callable(thing):
        return "value"
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:  # a built-in, or an exception with a built-in's constructor
        return "value"
    bare = [
        Parameter(p.name, p.kind, default=p.empty if p.default is p.empty else ...)
        for p in parameters
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def check_usage(thing, released):
    """Raise TypeError unless whatever `released` allowed is allowed, and means the same."""
    if released == "module" and not inspect.ismodule(thing):
        raise TypeError("it is no longer a module")
    if not released.startswith("("):
        return
    then = inspect.signature(eval(f"lambda {released[1:-1]}: None")).parameters.values()
    now = inspect.signature(thing)
    named = [p for p in then if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    by_place = [p.name for p in named if p.kind != p.KEYWORD_ONLY]
    by_name = {p.name: p.name for p in named if p.kind == p.KEYWORD_ONLY}
    for name, given in now.bind(*by_place, **by_name).arguments.items():
        if isinstance(given, str) and given != name:
            raise TypeError(f"{name} has taken the place of {given}")
    now.bind(**{p.name: None for p in named if p.default is p.empty})
    now.bind(**{p.name: None for p in named})
    lost = {p.kind for p in then if p not in named}
    if lost - {p.kind for p in now.parameters.values()}:
        raise TypeError("it no longer takes any number of arguments")


def published():
    """Every name that the notebooks and docs import, or that the reference lists."""
    names = {*_listed(), *_exported()}
    for notebook in NOTEBOOKS:
        code = "\n".join(cell.source for cell in cells(notebook, "code"))
        names.update(_imported(code))
    prose = [cell.source for name in NOTEBOOKS for cell in cells(name, "markdown")]
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *BOOK.glob("*.md")]
    for text in [*prose, *(page.read_text(encoding="utf-8") for page in pages)]:
        for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            if "from nnbook" in code:
                names.update(_imported(code))
    return sorted(names)


def _imported(code):
    """What the code imports from the library, and the attributes that it takes from those."""
    nodes = list(ast.walk(ast.parse(code)))
    imports = [
        (alias.asname or alias.name, f"{node.module}:{alias.name}")
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("nnbook")
        for alias in node.names
    ]
    used = {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
    for local, name in imports:
        yield name
        # `used` may be about a variable of the same name, so ask the thing itself.
        yield from (f"{name}.{a}" for a in dir(resolve(name)) if f"{local}.{a}" in used)


def _listed():
    entries = r"^\*\*`([\w.]+)`\*\*|^- `(\w+)|^  - `(\w+)"
    for cell in cells("reference", "code"):
        for output in cell.outputs:
            listing = output.data["text/markdown"]
            for heading, entry, method in re.findall(entries, listing, re.MULTILINE):
                if heading:
                    module = heading
                elif entry:
                    yield (owner := f"{module}:{entry}")
                else:
                    yield f"{owner}.{method}"


def _exported():
    for package in ["", ".nn", ".text", ".lm", ".exercises", ".figures"]:
        module = importlib.import_module(f"nnbook{package}")
        yield from (f"{module.__name__}:{n}" for n in getattr(module, "__all__", []))
