"""A student who changes one thing in a chapter, or runs a cell twice, and reads on.

The reader's cells run in a child process. Each experiment forks from it just before the
cell in question, so the earlier cells run only once and nothing leaks between experiments.
"""

import ast
import contextlib
import io
import linecache
import os
import pickle
import re
import traceback
import warnings
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from nnbook.nn import Module
from tests.notebooks import cells

DRAWING = ContextVar("drawing", default=False)  # nbval draws the unchanged pictures


@dataclass(frozen=True)
class Change:
    """Replace `old`, which stands once among the reader's cells, with `new`.

    Every cell that depends on the change must then run, and some output must differ. What
    they show must match `says` and not `never_says`. If the new value makes no sense,
    `stops` matches the plain message with which the chapter may end.
    """

    old: str
    new: str
    says: str = ""
    never_says: str = ""
    stops: str = ""


@dataclass
class Cell:
    source: str
    timing: bool
    moves_on: bool = False  # it shows something that later cells change on purpose

    def names(self):
        return {
            n.id for n in ast.walk(ast.parse(self.source)) if isinstance(n, ast.Name)
        }

    def touched(self):
        """The names that it defines, or whose objects it may change."""
        found = set()
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found.add(node.name)
            elif isinstance(node, ast.alias):
                found.add(node.asname or node.name)
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                while isinstance(node, ast.Attribute | ast.Subscript):
                    node = node.value
                found.add(getattr(node, "id", ""))
        return found


def readers_cells(name, shrink, moves_on=()):
    """The code that a reader gets, with each (old, new) of `shrink` put in to save time."""
    found = []
    for cell in cells(name, "code"):
        tags = cell.metadata.get("tags", [])
        if "claim" not in tags:
            found.append(Cell(cell.source, "timing" in tags))
    for old, new in shrink:
        assert any(old in cell.source for cell in found), f"No cell has {old!r}."
        for cell in found:
            cell.source = cell.source.replace(old, new)
    for piece in moves_on:
        [cell] = [cell for cell in found if piece in cell.source]
        cell.moves_on = True
    return found


def run(source, names):
    """Run a cell as Jupyter would, and give what it shows, as text."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    body, screen = ast.parse(source).body, io.StringIO()
    last = body.pop().value if body and isinstance(body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(screen):
        exec(compile(ast.Module(body, []), file, "exec"), names)
        value = last and eval(compile(ast.Expression(last), file, "eval"), names)
    return screen.getvalue() + shown(value)


def shown(value):
    picture = getattr(value, "still", value)
    if hasattr(picture, "caption"):
        if DRAWING.get():
            picture.figure.draw_without_rendering()  # some faults wait for the layout
        drawn = [line.get_xydata() for ax in picture.figure.axes for line in ax.lines]
        lines = hash(b"".join(np.asarray(points, float).tobytes() for points in drawn))
        return f"{value!r}\n{picture.caption}\n{picture.alt}\n{lines}\n"
    return "" if value is None else f"{value!r}\n"


def in_a_fork(function, *arguments):
    """Give the function's result, or a list of one traceback. Its side effects are lost."""
    reading, writing = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter(
            "ignore", DeprecationWarning
        )  # of threads, which we leave
        child = os.fork()
    if child == 0:
        try:
            outcome = function(*arguments)
        except BaseException:
            outcome = [traceback.format_exc()]
        try:
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        outcome = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(outcome)


def is_plain(error):
    """Was it raised on purpose, by the book, in a whole sentence?"""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    ours = frame.filename.startswith("<cell") or "site-packages" not in frame.filename
    meant = frame.line.startswith(("raise", "assert"))
    return ours and meant and len(str(error).split()) >= 6


def weights(names):
    return {
        name: value.state_dict()
        for name, value in names.items()
        if isinstance(value, Module)
    }


def run_twice(cell, names, first_output, earlier):
    """Faults met in running a cell again. `earlier` is what the cells before it defined."""
    models, before = {name: names[name] for name in weights(names)}, weights(names)
    try:
        output = run(cell.source, names)
    except Exception:
        return [traceback.format_exc()]
    faults = [
        f"It changed the model `{name}` further."
        for name, after in weights(models).items()
        if any(not np.array_equal(before[name].get(k), v) for k, v in after.items())
    ]
    draws = any(
        isinstance(earlier.get(name), np.random.Generator)
        and names[name] is earlier[name]
        for name in cell.names()
    )
    if output != first_output and not (cell.timing or draws):
        faults.append(f"It first showed\n{first_output}and then\n{output}")
    return faults


def go_back(cell, names, first_output):
    """Faults met in running a cell again after the last, as when a later cell reuses a name."""
    draws = any(isinstance(names.get(n), np.random.Generator) for n in cell.names())
    try:
        output = run(cell.source, names)
    except Exception:
        return [traceback.format_exc()]
    if output != first_output and not (cell.timing or draws or cell.moves_on):
        return [f"It first showed\n{first_output}and then\n{output}"]
    return []


def read_on(chapter, start, change, names):
    """Make the change, and run the cells that depend on it. Gives outputs by cell, or faults."""
    changed = Cell(chapter[start].source.replace(change.old, change.new), False)
    later = [changed, *chapter[start + 1 :]]
    affected, wanted = set(), []
    for place, cell in enumerate(later):
        if place == 0 or cell.names() & affected:
            affected |= cell.touched()
            wanted.append(place)
    # Those cells may also need what an unaffected cell between them defines.
    needed = set()
    for place in reversed(range(wanted[-1] + 1)):
        if place in wanted or later[place].touched() & needed:
            needed |= later[place].names()
            wanted.append(place)
    outputs = {}
    DRAWING.set(True)
    for place in sorted(set(wanted)):
        try:
            outputs[start + place] = run(later[place].source, names)
        except Exception as error:
            if change.stops and is_plain(error) and re.search(change.stops, str(error)):
                return outputs | {start + place: str(error), "stopped": ""}
            return [traceback.format_exc()]
    return outputs


def judge(change, outputs, usual, chapter):
    if isinstance(outputs, list):
        return outputs
    text, stopped = "".join(outputs.values()), outputs.pop("stopped", None) is not None
    problems = {
        "It was meant to stop with a message.": change.stops and not stopped,
        "No output changed.": all(
            chapter[i].timing or output == usual[i] for i, output in outputs.items()
        ),
        f"Nothing says {change.says!r}.": not re.search(change.says, text),
        f"Something says {change.never_says!r}.": change.never_says
        and re.search(change.never_says, text),
    }
    return [f"{problem}\n{text[:1500]}" for problem, found in problems.items() if found]


def play(chapter, changes, twice):
    """Every fault that the student meets in a list of cells."""
    starts = {}
    for change in changes:
        counts = [cell.source.count(change.old) for cell in chapter]
        assert sum(counts) == 1, f"{change.old!r} stands {sum(counts)} times."
        starts[change] = counts.index(1)
    names, usual, tried, faults = {"__name__": "__main__"}, [], {}, []
    for place, cell in enumerate(chapter):
        for change in [change for change in changes if starts[change] == place]:
            tried[change] = in_a_fork(read_on, chapter, place, change, names)
        earlier = dict(names)
        usual.append(run(cell.source, names))
        if twice:
            again = in_a_fork(run_twice, cell, names, usual[-1], earlier)
            faults += [f"Run twice:\n{cell.source}\n{fault}" for fault in again]
    for cell, output in zip(chapter, usual, strict=True) if twice else []:
        later = in_a_fork(go_back, cell, names, output)
        faults += [f"Run after the last:\n{cell.source}\n{fault}" for fault in later]
    for change, outputs in tried.items():
        faults += [
            f"{change}: {fault}" for fault in judge(change, outputs, usual, chapter)
        ]
    return faults
