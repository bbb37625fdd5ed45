"""A reader at work in a copy of the book."""

import json
import shutil
from functools import cache
from pathlib import Path

import nbformat

from nnbook.publish.edition import Edition, installed_edition

# Two real chapters of that release, less their outputs, and its contents.
OLD = Path(__file__).with_name("copy-0.2.0")
UNIT, DESCENT = "book/02-unit.ipynb", "book/07-gradient-descent.ipynb"

whole_edition = cache(installed_edition)


def small_edition():
    """Those chapters as they are today, and contents with one more page."""
    root, files = whole_edition()
    first = b"      - file: book/notation\n"
    contents = (OLD / "_toc.yml").read_bytes()
    contents = contents.replace(first, b"      - file: book/new-page\n" + first)
    return Edition(
        root, {"_toc.yml": contents, UNIT: files[UNIT], DESCENT: files[DESCENT]}
    )


def old_copy(folder):
    (folder / "book").mkdir(parents=True)
    shutil.copy(OLD / "_toc.yml", folder)
    for name in (UNIT, DESCENT):
        shutil.copy(OLD / f"{Path(name).stem}.json", folder / name)
    return folder


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


class Chapter:
    """Edits a notebook as Jupyter does: an edited cell keeps its id."""

    def __init__(self, path):
        self.path = path
        self.notebook = nbformat.reads(path.read_bytes().decode("utf-8-sig"), 4)
        self.cells = self.notebook.cells

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.notebook.metadata.setdefault("language_info", {"name": "python"})
        self.notebook.metadata.language_info["version"] = "3.12.1"
        self.path.write_text(json.dumps(self.notebook, indent=2), encoding="utf-8")

    @property
    def sources(self):
        return [cell.source for cell in self.cells]

    def index(self, words):
        [found] = [i for i, source in enumerate(self.sources) if words in source]
        return found

    def cell(self, words):
        return self.cells[self.index(words)]

    def answer(self, exercise_id, value):
        cell = self.cell(f'check("{exercise_id}"')
        cell.source = cell.source.replace("...", value, 1)
        return cell

    def add(self, after, source, kind="code"):
        cell = getattr(nbformat.v4, f"new_{kind}_cell")(source)
        self.cells.insert(self.index(after) + 1, cell)
        return cell

    def lose_ids(self):
        for number, cell in enumerate(self.cells):
            cell.id = f"cell-{number}"
