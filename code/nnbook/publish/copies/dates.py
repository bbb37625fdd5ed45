"""When the reader last changed a cell, which a file's own date forgets once it is rewritten."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from nnbook.publish.copies.notebooks import Json, fingerprint

_SAVED = "nnbook_saved"  # in a cell's metadata: the date, and the source that it is of


def of_file(path: Path) -> datetime:
    """When the file was last saved."""
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def parse(date: str) -> datetime:
    """A date as the website writes it."""
    return datetime.fromisoformat(date).astimezone(UTC)


def of_cell(cell: Json, saved: datetime) -> datetime:
    """The date on a cell, or its file's if it has none or has been edited since."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        date, source = cell["metadata"][_SAVED]
        if source == fingerprint(cell):
            return parse(date)
    return saved


def stamp(cell: Json, date: datetime) -> None:
    """Put a date on the cell as it now is."""
    cell["metadata"][_SAVED] = [date.isoformat(), fingerprint(cell)]


def keep(notebook: Json, saved: datetime) -> None:
    """Date the reader's code, before a file that was `saved` then is rewritten."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cell.get("id") != fingerprint(cell):
            stamp(cell, of_cell(cell, saved))
