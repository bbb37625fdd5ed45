"""Reading the stored notebooks."""

import copy
import re
from functools import cache
from pathlib import Path

import nbformat
import pytest

from nnbook.figures.embedding import HOW_TO_WAKE
from nnbook.publish.stored_figures import put_to_sleep, shown, state_of

ROOT = Path(__file__).parents[1]
BOOK = ROOT / "book"
NOTEBOOKS = sorted(path.stem for path in BOOK.glob("*.ipynb"))
CHAPTERS = [name for name in NOTEBOOKS if name[0].isdigit()]
PAGES = sorted([*NOTEBOOKS, *(path.stem for path in BOOK.glob("*.md"))])

CHECK_CALL = re.compile(r'^check\("([\w-]+)", \w+\)\Z', re.MULTILINE)


@cache
def read(name):
    return nbformat.read(BOOK / f"{name}.ipynb", as_version=4)


def cells(name, kind):
    return [cell for cell in read(name).cells if cell.cell_type == kind]


def chapter_named(number):
    return next(name for name in CHAPTERS if int(name[:2]) == number)


def exercise_cells(name):
    """Map each exercise's id to its prompt and its starter, in reading order."""
    found = {}
    for before, cell in zip(read(name).cells, read(name).cells[1:], strict=False):
        if cell.cell_type == "code" and (call := CHECK_CALL.search(cell.source)):
            assert call[1] not in found
            found[call[1]] = before.source, cell.source
    return found


@cache
def figures(name):
    """The HTML of each output that can be woken."""
    notebook = copy.deepcopy(read(name))
    put_to_sleep(notebook)
    pages = (data.get("text/html", "") for data in shown(notebook))
    return [html for html in pages if HOW_TO_WAKE in html]


def live_figures(name):
    """The script, data, caption and alt text of each."""
    return [state for state in map(state_of, figures(name)) if state]


def has_experiment(name):
    return len(figures(name)) > len(live_figures(name))


def swept(names, always, what):
    """Parameters for a slow test, of which `make test` runs only those in `always`."""
    mark = pytest.mark.sweep(what)
    return [pytest.param(name, marks=[] if name in always else mark) for name in names]
