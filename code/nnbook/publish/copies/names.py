"""The names that a cell's code defines and needs. Nothing here runs it."""

import ast
import re
import symtable
import warnings
from contextlib import suppress
from typing import NamedTuple

from nnbook.publish.copies.notebooks import Json, text

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Names(NamedTuple):
    """`needed` are those that the code uses and does not define."""

    defined: set[str]
    needed: set[str]


def is_python(source: str) -> bool:
    """Whether the code would get as far as starting to run."""
    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
        compile(source, "<cell>", "exec", dont_inherit=True)
        return True
    return False


def _python(cell: Json) -> str:
    """The source less Jupyter's own commands, or nothing if it is not Python."""
    source = text(cell) if cell["cell_type"] == "code" else ""
    plain = re.sub(r"^( *)[%!].*", r"\1pass", source, flags=re.M)
    return next(filter(is_python, [source, plain]), "")


def in_cell(cell: Json) -> Names:
    """The names of a cell. Text, and code that is not Python, have none."""
    return in_code(_python(cell))


def in_code(source: str) -> Names:
    """The global names of valid Python, with those that its functions use."""
    with warnings.catch_warnings(action="ignore"):
        top = symtable.symtable(source, "<cell>", "exec")
    defined = {s.get_name() for s in top.get_symbols() if s.is_local()}
    used, scopes = set[str](), [top]
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
    return Names(defined, used - defined)


def definitions(cell: Json, wanted: set[str], taken: set[str]) -> str:
    """The lines that define wanted names, where they mean the same without the rest."""
    source = _python(cell)
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(source).body
    names = [in_code(ast.unparse(statement)) for statement in statements]
    kept: list[str] = []
    for statement, own in reversed([*zip(statements, names, strict=True)]):
        others = [each for each in names if each is not own]
        if own.defined & wanted and not own.defined & taken:
            rebound = any(own.defined & each.defined for each in others)
            used = any(own.defined & each.needed for each in others)
            if not rebound and _stands_alone(statement, used):
                decorators = getattr(statement, "decorator_list", [])
                lines = [f"@{ast.unparse(each)}" for each in decorators]
                kept[:0] = [*lines, ast.get_source_segment(source, statement) or ""]
                wanted = wanted | own.needed
    return "\n".join(kept)


def _stands_alone(statement: ast.stmt, used: bool) -> bool:
    """A computed value may depend on the lines around it, and a list be filled by them."""
    if not isinstance(statement, ast.Assign):
        kinds = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
        return isinstance(statement, kinds)
    with suppress(TypeError, *UNREADABLE):
        value = ast.literal_eval(statement.value)
        return not used or isinstance(value, int | float | str)
    return False
