"""Carrying the reader's cells from a worked chapter into its new version."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nnbook.publish.copies import notebooks
from nnbook.publish.copies.notebooks import Json, checked, fingerprint, text
from nnbook.publish.readers_edition import CLAIM

_QUOTED = "**Your version of a cell that the book has since changed:**"
_ALIKE = 0.5  # the share of words in common that makes a cell with no id an edit


@dataclass
class _Cell:
    json: Json
    # A stand-in is a cell of unknown origin, found where one of the book's is missing.
    role: Literal["book", "edited", "stand-in", "added"] = "book"
    origin: str = ""  # the fingerprint of the book's cell that it is, or was
    place: int | None = None  # its counterpart in the new version

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", text(self.json)))

    @cached_property
    def exercise(self) -> str | None:
        return next(iter(checked(self.json)), None)


def carry(base: list[str], theirs: bytes, new: bytes) -> tuple[bytes, list[str]]:
    """The new chapter with their work on `base`, and a note of whatever did not fit."""
    worked = notebooks.read(theirs)
    old = _trace(base, notebooks.filled(worked))
    if all(cell.role == "book" for cell in old):
        return new, []
    # Imported here because it loads matplotlib.
    from nnbook.publish.stored_figures import put_to_sleep

    put_to_sleep(worked)
    notebook = notebooks.read(new)
    book = [_Cell(cell, origin=fingerprint(cell)) for cell in notebook["cells"]]
    _match_exactly(old, book)
    _match_by_likeness(old, book)

    notes: list[str] = []
    taken = {*base, *(cell.json["id"] for cell in book)}
    placed, current = {cell.place for cell in old}, {cell.origin for cell in book}
    after: defaultdict[int, list[Json]] = defaultdict(list)
    anchor = -1
    for cell in old:
        if cell.place is not None:
            anchor = cell.place
        if cell.role == "book":
            continue
        own = cell.json
        if cell.place is not None:
            twin = book[anchor]
            if twin.exercise or twin.origin in (*base, fingerprint(own)):
                notebook["cells"][anchor] = own | {"id": twin.json["id"]}
                continue
        if cell.exercise:
            if cell.exercise not in {each.exercise for each in book}:
                notes.append(
                    f"This chapter has no exercise {cell.exercise!r}. "
                    "Your answer is kept as a cell of your own."
                )
        elif cell.place is not None or (cell.origin and cell.origin not in current):
            notes.append(
                f"The book has changed a cell that you edited, {_opening(own)}. "
                "Yours is kept below it, as text."
            )
            own = _quoted(own)
        notebooks.give_id(own, taken)
        after[_end_of_code(anchor, book, placed)].append(own)

    rest = (each for i, c in enumerate(notebook["cells"]) for each in (c, *after[i]))
    notebook["cells"] = [*after[-1], *rest]
    return notebooks.written(notebook), notes


def _trace(base: list[str], cells: list[Json]) -> list[_Cell]:
    """Find what each cell was in the edition that the reader began with."""
    old = [_Cell(cell, "added") for cell in cells if not _is_claim(cell)]
    missing = Counter(base)
    for cell in old:
        if (own := fingerprint(cell.json)) in missing:
            cell.origin = own
            if missing[own]:
                cell.role, missing[own] = "book", missing[own] - 1
    for cell in old:
        if cell.role == "added" and missing[was := str(cell.json.get("id"))]:
            cell.role, cell.origin, missing[was] = "edited", was, missing[was] - 1
    following = dict(zip(["", *base], base, strict=False))
    previous = ""
    for cell in old:
        if cell.role != "added":
            previous = cell.origin
        elif missing[following.get(previous, "")]:
            cell.role = "stand-in"
    return old


def _is_claim(cell: Json) -> bool:
    """A chapter that was worked in a clone still has these."""
    return CLAIM in cell["metadata"].get("tags", []) and cell.get("id") == fingerprint(
        cell
    )


def _match_exactly(old: list[_Cell], book: list[_Cell]) -> None:
    """Pair the cells that the book has not changed, and then the answers by exercise."""
    free = dict(enumerate(book))
    traced = [cell for cell in old if cell.role in ("book", "edited")]
    for cell in traced:
        cell.place = next((i for i in free if free[i].origin == cell.origin), None)
        if cell.place is not None:
            del free[cell.place]
    starters = {cell.exercise: i for i, cell in free.items() if cell.exercise}
    for cell in [*traced, *old]:
        if cell.place is None and cell.exercise in starters:
            cell.place = starters.pop(cell.exercise)


def _match_by_likeness(old: list[_Cell], book: list[_Cell]) -> None:
    """Pair the rest, in order, so that the pairs have as much in common as they can."""
    placed = {cell.place for cell in old}
    gain = np.zeros((len(old), len(book)))
    for i, cell in enumerate(old):
        if cell.place is not None:
            gain[i, cell.place] = 10
        elif cell.role != "added":
            gain[i] = [
                0 if j in placed else _alike(cell, b) for j, b in enumerate(book)
            ]
    best = np.zeros((len(old) + 1, len(book) + 1))
    for i, row in enumerate(gain):
        best[i + 1, 1:] = np.maximum.accumulate(
            np.maximum(best[i, 1:], best[i, :-1] + row)
        )
    i, j = gain.shape
    while i and j:
        if best[i, j] == best[i, j - 1]:
            j -= 1
        elif best[i, j] == best[i - 1, j]:
            i -= 1
        else:
            i, j = i - 1, j - 1
            old[i].place = j


def _alike(cell: _Cell, new: _Cell) -> float:
    if cell.json["cell_type"] != new.json["cell_type"] or cell.exercise:
        return 0
    if new.exercise:  # it may be an answer that has lost its `check`
        name = notebooks.checked_name(new.json)
        return cell.role != "book" and notebooks.defines(text(cell.json), name)
    shared = len(cell.words & new.words) / max(len(cell.words | new.words), 1)
    return 0 if cell.role == "stand-in" and shared < _ALIKE else shared


def _end_of_code(anchor: int, book: list[_Cell], placed: set[int | None]) -> int:
    """Where a cell has been split in two, what followed it may need both halves."""
    for i, cell in enumerate(book[anchor + 1 :], anchor + 1):
        if i in placed or cell.json["cell_type"] != "code" or cell.exercise:
            return i - 1
    return len(book) - 1


def _quoted(cell: Json) -> Json:
    """As text, since old code that ran after the new would undo it or fail."""
    source = text(cell)
    if cell["cell_type"] == "code":
        fence = "```" + max(re.findall("`+", source), key=len, default="")
        cell = notebooks.new_cell("markdown", "")
        source = f"{fence}python\n{source}\n{fence}"
    return cell | {"source": f"{_QUOTED}\n\n{source}".splitlines(keepends=True)}


def _opening(cell: Json) -> str:
    return repr(text(cell).partition("\n")[0][:50])
